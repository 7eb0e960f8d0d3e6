(* In the random tree, a Finished that was never asked for is a forged MAC: the paper's
   game B8. *)
require import AllCore List Distr FMap.
require import Tables Session Primitives Variants Assumptions KeyTree LazySampling RandomTree.

(* The tables of the random tree and of the reduction, and what the MAC's oracle was asked. *)
op diverted asked (answers : (path * digest, key) fmap) whole (rest : (path, key) fmap) keys
    (tagged : (int * digest) list) =
  splits is_tag idfun (fun i _ => i) (tag_keys asked) whole rest keys /\
  (forall p, is_tag p => rest.[p] = None) /\
  forall i h, (i, h) \in tagged =>
    exists p, (p, h) \in answers /\ p \in tag_keys asked /\ index p (tag_keys asked) = i.

lemma tag_keys_cons  (q : path * digest) asked :
  tag_keys (q :: asked) = if is_tag q.`1 then enter (tag_keys asked) q.`1 else tag_keys asked.
proof. by rewrite /tag_keys /= /tag_key_at; case: (is_tag q.`1). qed.

lemma read_whole r (q : path * digest) asked : admissible r (q :: asked) =>
  take (height r) q.`1 = q.`1 /\ drop (height r) q.`1 = [].
proof. by case/newest_well_formed=> -[_ short] _; rewrite take_oversize ?drop_oversize. qed.

lemma diverted_inside (q : path * digest) asked answers whole rest keys tagged y :
  diverted asked answers whole rest keys tagged => is_tag q.`1 =>
  let i = index q.`1 (tag_keys (q :: asked)) in
  finish q (walk (oget (store whole q.`1 y).[q.`1]) []) = mac (oget (store keys i y).[i]) q.`2 /\
  forall z, diverted (q :: asked) answers.[q <- z] (store whole q.`1 y) rest (store keys i y) ((i,
    q.`2) :: tagged).
proof.
move=> [tables [free tags]] tag_path.
have entered := splits_enter _ _ _ _ _ _ _ q.`1 tables _; first by move=> p /free.
have /= [] := splits_inside _ _ _ _ _ _ _ q.`1 y entered tag_path _ _ => //; first by rewrite enter_mem.
rewrite /diverted tag_keys_cons tag_path /idfun /= => -> -> /=.
split=> [|z]; first by rewrite /finish /walk (_ : is_finished_key (last witness q.`1)) //; move: tag_path; clear;
  smt().
split=> // i h [[-> ->]|/tags [p [known [listed <-]]]].
- by exists q.`1; rewrite -pairS mem_set enter_mem.
by exists p; rewrite mem_set enter_mem enter_index // known listed.
qed.

lemma diverted_outside (q : path * digest) asked answers whole rest keys tagged y :
  diverted asked answers whole rest keys tagged => !is_tag q.`1 =>
  (store whole q.`1 y).[q.`1] = (store rest q.`1 y).[q.`1] /\
  forall z, diverted (q :: asked) answers.[q <- z] (store whole q.`1 y) (store rest q.`1 y) keys tagged.
proof.
move=> [tables [free tags]] other; have [] := splits_outside _ _ _ _ _ _ _ q.`1 y tables _; first by rewrite other.
rewrite /diverted tag_keys_cons other /= => -> -> /= z; split=> [p ^ mine /free|i h /tags [p [known rank]]].
- by rewrite store_get => ->; move: other mine; move: is_tag; clear; smt().
by exists p; rewrite mem_set known.
qed.

lemma diverted_fresh r (q : path * digest) asked answers whole rest keys tagged :
  diverted asked answers whole rest keys tagged => q \notin answers => admissible r (q :: asked) =>
  is_tag q.`1 =>
  let i = index q.`1 (tag_keys (q :: asked)) in !((i, q.`2) \in tagged) /\ 0 <= i < 2 * max_sessions.
proof.
move=> [_ [_ tags]] new [_ [_ [+ _]]] tag_path; rewrite tag_keys_cons tag_path /= => /entered_below -> /=.
apply/negP => /tags [p [known [listed]]]; rewrite -(enter_index _ q.`1 p listed) => same.
have equal : p = q.`1.
- by rewrite -(nth_index witness p (enter (tag_keys asked) q.`1)) ?enter_mem ?listed // -?same ?same nth_index
    ?enter_mem.
by move: known; rewrite equal -pairS.
qed.

lemma unforgeable (F <: Claimant {-Tree, -Levels, -MacOracles}) (route : subtree) &m : forges route.`1 =>
  Pr[Hybrid(Checked(F)).main(route, height route) @ &m : res] <=
  Pr[MultiEufCma(MacReduction(F)).main(route) @ &m : res].
proof.
move=> forging; byequiv => //; proc; inline *; wp.
seq 10 12 : (={q, Tree.asked} /\ tag{1} = tag0{2} /\ r2{1} = route /\ r{2} = route /\ Tree.route{1} = route /\
  Levels.depth{1} = height route /\
  diverted Tree.asked{1} Tree.answers{1} Levels.table{1} Levels.table{2} MacOracles.keys{2}
    MacOracles.tagged{2}).
- call (: ={Tree.route, Tree.asked, Tree.answers, Levels.depth} /\ Tree.route{1} = route /\
    Levels.depth{1} = height route /\
    diverted Tree.asked{1} Tree.answers{1} Levels.table{1} Levels.table{2} MacOracles.keys{2}
      MacOracles.tagged{2}); [| by proc; auto | by auto => />; smt(splits_empty emptyE)].
  proc; if => //; inline *; case: (is_tag q{1}.`1).
  + rcondt {2} ^if; first by auto => />.
    wp; rnd; wp; skip => &1 &2 [#] !->> before _ /read_whole [+ +] tag_path /= y -> /= => -> ->.
    by have /= [-> ->] := diverted_inside _ _ _ _ _ _ _ y before tag_path.
  rcondf {2} ^if; first by auto => />.
  wp; rnd; wp; skip => &1 &2 [#] !->> before _ /read_whole [+ _] other /= y -> /= => ->.
  by have [-> ->] := diverted_outside _ _ _ _ _ _ _ y before other.
have ? := random_key_lossless; if {1}; last by auto => &1 &2 [#] _ _ _ -> _ _ _ _; rewrite forging /= => ->.
case: (q{1} \notin Tree.answers{1} /\ admissible route (q{1} :: Tree.asked{1}) /\ is_tag q{1}.`1).
- rcondt {1} ^if; first by auto => />.
  wp; rnd; wp; skip => &1 &2 [#] !->> before _ _ new ^ ok /read_whole [+ +] tag_path /= y -> /= => -> ->.
  have /= [-> ->] := diverted_fresh _ _ _ _ _ _ _ _ before new ok tag_path.
  by have /= [<- _] := diverted_inside _ _ _ _ _ _ _ y before tag_path; rewrite get_set_sameE => />.
seq 2 0 : (!(new{1} /\ is_tag q{1}.`1)).
- by wp; skip => &1 &2 [[[#] _ _ _ -> _ -> _ _ _]]; rewrite andbA.
by sp; if {1}; auto => /> /#.
qed.
