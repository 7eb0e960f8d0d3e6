(* In the random tree, a Test of the target gives a fresh random key whether it is real or not. *)
require import AllCore List Distr FMap.
require import Session Primitives Assumptions Variants Kemtls Simulator KeyTree Reductions.
require import Invariant Partners TargetGuess SimulatorCorrectness LazySampling KeyTreePaths KemHop.

(* The attacker can no longer win at this site. *)
op [smt_opaque] invalidated (p : plan) (ct : ciphertext) (g : books) =
  collisions g <> [] \/
  exists i, is_tested g p.`target i /\
    (is_revealed g p.`target i \/ !rooted p ct (request g p.`target (StageKey i))).

(* The places of the target's tested keys, where the two trees differ. *)
op hidden (p : plan) (w : world) (g : books) (x : path) =
  exists i, is_tested g p.`target i /\ x = (address p w (request g p.`target (StageKey i))).`1.

(* A Test of the target's stage i that the attacker may still win with. *)
op is_challenge (p : plan) (ct : ciphertext) (g : books) (i : int) =
  may_test g p.`target i /\ !is_revealed g p.`target i /\
    rooted p ct (request g p.`target (StageKey i)).

op invalidates (p : plan) (ct : ciphertext) (g : books) (q : query) =
  exists i, (q = Test p.`target i /\ may_test g p.`target i /\ !is_challenge p ct g i) \/
            (exists n, q = Reveal n i /\ same_sid g p.`target n i /\ is_tested g p.`target i).

lemma grows_invalidated v p ct g h : in_order v g => in_order v h => grows g h => invalidated p ct g =>
  invalidated p ct h.
proof.
move=> order order' growth [clash|[i [tested lost]]].
- by left; move: clash; apply/contra/(grows_collisions v).
right; exists i; have [-> [same ->]] /= := grows_tested v g h _ _ order growth tested.
by case: lost => [|-> //]; rewrite /is_revealed same; case: growth => _ [_ [kept _]] /kept ->.
qed.

lemma grows_hidden v p w g h x : in_order v g => grows g h => hidden p w g x => hidden p w h x.
proof.
move=> order growth [i [tested ->]]; exists i.
by have [-> [_ ->]] := grows_tested v g h _ _ order growth tested.
qed.

lemma invalidates_invalidated v c value p ct g k q : invalidates p ct g q =>
  invalidated p ct (serve v c value g k q).`1.
proof.
case=> i [[-> [^ may [acc _]]]|[n [-> [[acc [acc' same]] [_ tested]]]]] /=.
- rewrite /is_challenge may /= negb_and /= => lost; right; exists i.
  by have [-> [-> ->]] := test_recorded g p.`target i (if p.`target < c then k
    else value (request g p.`target (StageKey i))) acc.
rewrite acc' /=; right; exists i; split; first by split; [apply acc | apply tested].
by left; move: same; rewrite /is_revealed /record_reveal /name /session /= => ->.
qed.

lemma border_elsewhere v t value g k q : (forall i, q = Test t i => !may_test g t i) =>
  serve v t value g k q = serve v (t + 1) value g k q.
proof.
case: q => //= n i /(_ i) /=; case: (n = t) => [-> -> //|elsewhere _].
by rewrite (_ : (n < t + 1) = (n < t)) //; move: elsewhere; clear; smt().
qed.

lemma not_invalidated_asks_nothing_hidden v p w ct g q r :
  in_order v g => collisions g = [] => !invalidates p ct g q => r \in requests g q =>
    !hidden p w g (address p w r).`1.
proof.
move=> order distinct harmless asked; apply/negP => -[i [^ tested [acc listed] place]].
have [wants ^ trees_agree [_ [acc' same]]] := same_address v p w g _ i r order distinct acc
  (requests_current v _ _ _ order asked) place.
have listed' : name g r.`asker i \in unzip1 g.`tests by rewrite /name -same.
case: q harmless asked => [u peer ro|n m|n j|u|n j] //= harmless.
- case: (may_send g n m) => // _; apply/negP => /mapP [x [+ ->>]]; move: wants listed';
    rewrite /request /= => -> listed'.
  rewrite mem_cat keys_wanted_mem /is_replaced /tags_wanted; move: listed';
    move: (unzip1 _) (name g n) internal; clear; smt().
- case _: (accepted g n j /\ _) => //= _; apply/negP => ->>; move: wants; rewrite /request /=;
    apply/negP => ->>.
  by apply harmless; exists i; right; exists n; move: trees_agree; rewrite /request /= tested.
case: (may_test g n j) => //= -[_ [untested _]]; apply/negP => ->>; move: wants;
  rewrite /request /=; apply/negP => ->>.
by apply untested; move: acc' listed'; rewrite /request /is_tested /= => -> ->.
qed.

(* Keys are read only when used, and Test refuses a key that was. So its leaf is not yet drawn. *)
lemma challenge_is_new v p w ct s i : sound v s => collisions s.`ledger = [] =>
  is_challenge p ct s.`ledger i =>
  !((address p w (request s.`ledger p.`target (StageKey i))).`1 \in unzip1
    (tree_queries p w ct s.`log)).
proof.
move=> [order logged] distinct [[acc [untested unused]] [unrevealed _]].
apply/negP => /mapP [q [/queries_mem [r [/logged [now used] [_ ->]]] /eq_sym place]].
have [wants ^ trees_agree [_ [_ same]]] := same_address v p w _ _ i r order distinct acc now place.
have not_tested : !(name s.`ledger r.`asker i \in unzip1 s.`ledger.`tests) by move: untested;
  rewrite /is_tested acc /name same.
have not_revealed : !is_revealed s.`ledger r.`asker i by move: unrevealed;
  rewrite /is_revealed /name same.
move: used; rewrite wants /=.
by rewrite not_tested not_revealed /= negb_and -implybE => /unused; apply.
qed.

lemma planned_is_not_invalidated p w pk ct g :
  in_order (embedded_view p w pk ct) g => as_planned p g => !invalidated p ct g.
proof.
move=> order ^ planned [[distinct each] _]; rewrite /invalidated distinct /=.
apply/negP => -[i [tested]]; have [-> _] /= := each _ _ tested.
have [s] := planned_linked _ p g order planned.
rewrite /is_linked /= => -[# alive used kem role long _ _ played /(_ i tested) above link].
have [_ seen] := request_messages g p.`target (StageKey i) s (layer_span s (StageKey i) used above).
have := own_ciphertext _ _ s (own_messages_of _ g _ order alive) used role long.
rewrite kem /public_values_in /embedded_view /= => challenge.
have source : in_play p (request g p.`target (StageKey i)) = s by rewrite /in_play /request.
rewrite /rooted /by_sender /by_holder /received source seen /depends_on /holder_for /request /= used above /=.
case: link => [->|[-> [<- ->]]] /=; first by rewrite role.
by rewrite challenge -kem /kem_for; case: (s).
qed.

(* Two trees that agree outside `differ`, and hold only the leaves of known queries. *)
op trees_agree (differ : path -> bool) (known asked : (path * digest) list) (t1 t2 : (path, key) fmap) =
  (forall q, q \in asked => q \in known) /\
  forall x, (!differ x => t1.[x] = t2.[x]) /\ (!(x \in unzip1 known) => t1.[x] = None /\
    t2.[x] = None).

lemma trees_agree_weaken (differ differ' : path -> bool) known known' asked t1 t2 :
  (forall x, differ x => differ' x) => (forall q, q \in known => q \in known') =>
  trees_agree differ known asked t1 t2 => trees_agree differ' known' asked t1 t2.
proof.
move=> wider more [from tables]; split=> [q /from /more //|x]; have [agree unset] := tables x.
split=> [|new]; first by move=> same; apply/agree; move: same; apply/contra/wider.
by apply unset; move: new; apply contra => /mapP [q [/more here ->]]; apply mapP; exists q.
qed.

lemma trees_agree_store differ known asked t1 t2 (q : path * digest) y1 y2 :
  trees_agree differ known asked t1 t2 => q \in known => (differ q.`1 \/ y1 = y2) =>
  trees_agree differ known (q :: asked) (store t1 q.`1 y1) (store t2 q.`1 y2).
proof.
move=> [from tables] here either; split=> [q' /= [->|/from] //|x]; rewrite !store_get.
have : q.`1 \in unzip1 known by apply mapP; exists q.
by have := tables x; move: either; move: (unzip1 known); clear; smt().
qed.

lemma queries_cat p w ct rs rs' : tree_queries p w ct (rs ++ rs') =
  tree_queries p w ct rs ++ tree_queries p w ct rs'.
proof. by rewrite /tree_queries filter_cat map_cat. qed.

lemma reads_leaf p w ct r asked : rooted p ct r =>
  let x = (address p w r).`1 in let d = height p.`branch in
  let reach = d + b2i (d < size x /\ rank d asked x < 0) in take reach x = x /\ drop reach x = [].
proof.
move=> /rooted_depends /(address_short p w) short /=.
by rewrite ltzNge short /= b2i0 /= take_oversize ?drop_oversize.
qed.

lemma leaf_is_key p w g n i y : finish (address p w (request g n (StageKey i))) (walk y []) = y.
proof. by rewrite /finish address_leaf /request /is_finished_key /walk. qed.

(* The same plan, with the target's Tests random. *)
op flipped (p : plan) = {| p with flip = true |}.

lemma flipped_rooted p : rooted (flipped p) = rooted p.
proof. reflexivity. qed.

lemma flipped_address p : address (flipped p) = address p.
proof. reflexivity. qed.

lemma random_key_oracle_ends : islossless TreeKeyOracle(Guard(Levels)).fetch.
proof.
proc; while true (size rs); last by auto; smt(no_more).
move=> z; wp; call (: true ==> true); first by islossless; apply random_key_lossless.
by skip => &1 [/(move_last _ []) [_ shorter] <-].
qed.

module Ideal (D : Driver) = {
  proc main(unused : bool, plan : plan) : bool = {
    var result;
    Levels.reset(height plan.`branch, 0);
    Tree.route <- plan.`branch;
    Tree.asked <- [];
    result <@ TreeUser(D, Guard(Levels)).follow(plan);
    return result.`1;
  }
}.

section.

declare module D <: Driver {-Simulation, -Embedding, -Tree, -Levels}.
declare axiom D_ends (O <: QueryOracle {-D}) : islossless O.ask => islossless D(O).guess.

declare op p : plan.
declare axiom for_secrecy : !forges p.`branch.
declare axiom unflipped : !p.`flip.

local equiv plain_fetch v w ct differ g rs0 log : TreeKeyOracle(Guard(Levels)).fetch ~
  TreeKeyOracle(Guard(Levels)).fetch :
  ={rs, Embedding.value, Tree.asked} /\ rs{1} = rs0 /\ in_order v g /\
    all (current g) (rs0 ++ log) /\
  all (fun r => !differ (address p w r).`1) rs0 /\
  (Embedding.plan, Embedding.world, Embedding.challenge, Tree.route, Levels.depth,
    Levels.settled){1} = (p, w, ct, p.`branch, height p.`branch, 0) /\
  (Embedding.plan, Embedding.world, Embedding.challenge, Tree.route, Levels.depth,
    Levels.settled){2} = (flipped p, w, ct, p.`branch, height p.`branch, 0) /\
  trees_agree differ (tree_queries p w ct (rs0 ++ log)) Tree.asked{1} Levels.table{1} Levels.table{2} ==>
  ={res, Tree.asked} /\ trees_agree differ (tree_queries p w ct (rs0 ++ log)) Tree.asked{1}
    Levels.table{1} Levels.table{2}.
proof.
proc; while (={rs, values, Embedding.value, Tree.asked} /\ (forall r, r \in rs{1} => r \in rs0) /\
  all (fun r => !differ (address p w r).`1) rs0 /\
  (Embedding.plan, Embedding.world, Embedding.challenge, Tree.route, Levels.depth,
    Levels.settled){1} = (p, w, ct, p.`branch, height p.`branch, 0) /\
  (Embedding.plan, Embedding.world, Embedding.challenge, Tree.route, Levels.depth,
    Levels.settled){2} = (flipped p, w, ct, p.`branch, height p.`branch, 0) /\
  trees_agree differ (tree_queries p w ct (rs0 ++ log)) Tree.asked{1} Levels.table{1} Levels.table{2});
    last first.
- by wp; skip => &1 &2 [#] !->> _ _ -> !->> -> /= a t1 r1 v1 a' t2 r2 v2 _ _ [#] _ -> -> _ ->.
wp; call (: ={r, Embedding.value, Tree.asked} /\ r{1} \in rs0 /\ !differ (address p w r{1}).`1 /\
  (Embedding.plan, Embedding.world, Embedding.challenge, Tree.route, Levels.depth,
    Levels.settled){1} = (p, w, ct, p.`branch, height p.`branch, 0) /\
  (Embedding.plan, Embedding.world, Embedding.challenge, Tree.route, Levels.depth,
    Levels.settled){2} = (flipped p, w, ct, p.`branch, height p.`branch, 0) /\
  trees_agree differ (tree_queries p w ct (rs0 ++ log)) Tree.asked{1} Levels.table{1} Levels.table{2} ==>
  ={res, Tree.asked} /\ trees_agree differ (tree_queries p w ct (rs0 ++ log)) Tree.asked{1}
    Levels.table{1} Levels.table{2}); last first.
- skip => &1 &2 [#] -> -> -> -> among ^ /allP plain -> !->> -> /split_last whole _ /=.
  have here : last witness rs{2} \in rs0 by apply among; rewrite {1}whole mem_rcons.
  by rewrite here plain //= => y1 y2 a1 t1 a2 t2 [#] -> -> -> /= r /mem_take /among.
proc; if; [by move=> &1 &2 [#] ->> _ _ _ _ !->> /=; rewrite flipped_rooted | | by auto].
inline {1} 1; inline {2} 1; wp.
seq 3 3 : (={q, y0, Tree.asked, Tree.route, Levels.depth, Levels.settled} /\
  Levels.depth{1} = height p.`branch /\ Levels.settled{1} = 0 /\
  q{1} = address p w r{1} /\ rooted p ct r{1} /\ !differ q{1}.`1 /\
    q{1} \in tree_queries p w ct (rs0 ++ log) /\
  exists older, Tree.asked{1} = q{1} :: older /\
    trees_agree differ (tree_queries p w ct (rs0 ++ log)) older Levels.table{1} Levels.table{2}).
- wp; skip => &1 &2 [#] ->> _ ->> here plain 12!->> before root /=.
  rewrite flipped_address root plain /=; split; last by exists Tree.asked{2}.
  by apply queries_mem; exists r{2}; rewrite mem_cat here.
if => //; last first.
- skip => &1 &2 [#] _ -> <- _ _ _ _ _ _ _ _ known [older [-> [from tables]]] _ /=.
  by split=> // q' /= [->|/from].
inline *; wp; rnd; wp; skip => &1 &2 [#] <- _ <- _ <- <- -> -> place root plain known
  [older [newest before]] _ /= y -> /=.
have /= := reads_leaf p w ct r{1} Tree.asked{1} root; rewrite -place => -[-> _].
have ^ [_ /(_ q{1}.`1) [/(_ plain) -> _]] := trees_agree_store _ _ _ _ _ q{1} y y before known _ => //.
by rewrite newest.
qed.

local op [smt_opaque] parted v ct (s1 s2 : simulation) =
  invalidated p ct s1.`ledger /\ invalidated p ct s2.`ledger /\ sound v s1 /\ sound v s2.

local op [smt_opaque] alike v w ct (s : simulation) asked t1 t2 =
  sound v s /\ s.`delivered = None /\
    trees_agree (hidden p w s.`ledger) (tree_queries p w ct s.`log) asked t1 t2.

local lemma still_alike v w ct c value (differ : path -> bool) s k q asked t1 t2 :
  sound v s => s.`delivered = None =>
  let s' = (advance v c nobody value s k q).`1 in
  (forall x, differ x => hidden p w s.`ledger x \/ hidden p w s'.`ledger x) =>
  trees_agree differ (tree_queries p w ct (wanted nobody s q ++ s.`log)) asked t1 t2 =>
  if invalidated p ct s'.`ledger then parted v ct s' s' else alike v w ct s' asked t1 t2.
proof.
move=> ^ ok [order _] running /= within before; rewrite /parted /alike advance_sound // advance_log.
case: (invalidated _ _ _) => //=; split; first by rewrite advance_serves // never_stops.
apply (trees_agree_weaken _ _ _ _ _ _ _ _ _ before) => // x /within [|//].
exact (grows_hidden v _ _ _ _ _ order (advance_grows _ _ _ _ _ _ _)).
qed.

local lemma wanted_when_running s q : s.`delivered = None => wanted nobody s q =
  requests s.`ledger q.
proof. by move=> running; rewrite /wanted /= running never_stops. qed.

(* A query invalidates the target's Test on both sides, or reads no tested key of the target, or is a
   Test of the target. In the last case the left side's new leaf is the right side's random key, and
   the reverse. *)
local equiv one_query v w ct :
  Simulator(D, TreeKeyOracle(Guard(Levels))).QueryOracle.ask ~
  Simulator(D, TreeKeyOracle(Guard(Levels))).QueryOracle.ask
    :
  ={q, Simulation.now, Embedding.value, Tree.asked} /\ !invalidated p ct Simulation.now{2}.`ledger /\
  alike v w ct Simulation.now{2} Tree.asked{2} Levels.table{1} Levels.table{2} /\
  (Simulation.view, Simulation.border, Simulation.watched){1} = (v, p.`target, nobody) /\
  (Simulation.view, Simulation.border, Simulation.watched){2} = (v, p.`target + 1, nobody) /\
  (Embedding.plan, Embedding.world, Embedding.challenge, Tree.route, Levels.depth,
    Levels.settled){1} = (p, w, ct, p.`branch, height p.`branch, 0) /\
  (Embedding.plan, Embedding.world, Embedding.challenge, Tree.route, Levels.depth,
    Levels.settled){2} = (flipped p, w, ct, p.`branch, height p.`branch, 0) ==>
  if invalidated p ct Simulation.now{2}.`ledger then parted v ct Simulation.now{1} Simulation.now{2}
  else ={res, Simulation.now, Tree.asked} /\
    alike v w ct Simulation.now{2} Tree.asked{2} Levels.table{1} Levels.table{2}.
proof.
proc; exlim Simulation.now{2}, q{2} => s q0.
case: (invalidates p ct s.`ledger q0).
- wp; rnd; call {1} random_key_oracle_ends; call {2} random_key_oracle_ends; wp; skip.
  move=> &1 &2 [#] <<- <<- ->> ->> _ _ _ [ok [running _]] 18!->> doomed.
  have lost : forall c value k, invalidated p ct (advance v c nobody value s k q0).`1.`ledger.
  + by move=> c value k; rewrite advance_serves ?never_stops // /= invalidates_invalidated.
  by move=> /= *; rewrite /parted !lost !advance_sound.
case: (exists i, q0 = Test p.`target i /\ may_test s.`ledger p.`target i); last first.
- wp; rnd; call (plain_fetch v w ct (hidden p w s.`ledger) s.`ledger (wanted nobody s q0) s.`log);
    wp; skip.
  move=> &1 &2 [#] <<- <<- !->> not_invalidated [^ ok [order _] [running before]] !->> harmless plain /=.
  split=> [|_ values1 values2 asked1 t1 asked2 t2 [#] -> -> after k -> /=].
  + rewrite order /=; split; first by apply/allP => r; apply (sound_current _ _ _ _ _ ok).
    split; last by apply (trees_agree_weaken _ _ _ _ _ _ _ _ _ before) => // x;
      rewrite queries_cat mem_cat => ->.
    apply/allP => r; rewrite wanted_when_running //;
      apply (not_invalidated_asks_nothing_hidden v _ _ ct) => //.
    by move: not_invalidated; rewrite /invalidated negb_or /= => -[].
  pose value := lookup _ _.
  have -> : advance v p.`target nobody value s k q0 = advance v (p.`target + 1) nobody value s k q0.
  + rewrite !advance_serves ?never_stops // (border_elsewhere v p.`target) // => i is_test.
    by move: plain; apply contra => may; exists i.
  by apply (still_alike v w ct _ _ _ _ _ _ _ _ _ ok running _ after) => x ->.
seq 1 1 : (exists i, q0 = Test p.`target i /\ is_challenge p ct s.`ledger i /\
  let r = request s.`ledger p.`target (StageKey i) in
  rs{1} = [r] /\ rs{2} = [r] /\ rooted p ct r /\ rooted (flipped p) ct r /\
  admissible p.`branch (address p w r :: Tree.asked{2}) /\
    admissible p.`branch (address (flipped p) w r :: Tree.asked{2}) /\
  ={q, Simulation.now, Tree.asked} /\ q{2} = q0 /\ Simulation.now{2} = s /\ collisions s.`ledger =
    [] /\
  alike v w ct s Tree.asked{2} Levels.table{1} Levels.table{2} /\
  (Simulation.view, Simulation.border, Simulation.watched){1} = (v, p.`target, nobody) /\
  (Simulation.view, Simulation.border, Simulation.watched){2} = (v, p.`target + 1, nobody) /\
  (Embedding.plan, Embedding.world, Embedding.challenge, Tree.route, Levels.depth,
    Levels.settled){1} = (p, w, ct, p.`branch, height p.`branch, 0) /\
  (Embedding.plan, Embedding.world, Embedding.challenge, Tree.route, Levels.depth,
    Levels.settled){2} = (flipped p, w, ct, p.`branch, height p.`branch, 0)).
- wp; skip => &1 &2 [#] <<- <<- !->> not_invalidated ^ before [^ ok [order _] [running [from _]]] !->>
    harmless [i [is_test may]].
  have challenge : is_challenge p ct s.`ledger i by apply/negbNE; move: harmless;
    apply contra => not_one; exists i; left.
  have [_ [_ root]] := challenge.
  exists i; rewrite /= flipped_rooted flipped_address challenge root before wanted_when_running //
    is_test /= may /= andbA andbb; split.
  + apply (queries_admissible v p w ct s.`ledger (request s.`ledger p.`target (StageKey i) ::
      s.`log) _ order).
    * by move=> r here; apply (sound_current v nobody s q0 _ ok);
        rewrite wanted_when_running // is_test /= may.
    by move=> x; rewrite queries_cons root /= => -[->|/from ->].
  by move: not_invalidated; rewrite /invalidated negb_or /= => -[].
elim* => i; inline *.
rcondt {1} ^while; first by auto => />.
rcondt {2} ^while; first by auto => />.
rcondt {1} ^if; first by auto => />.
rcondt {2} ^if; first by auto => />.
rcondt {1} ^if; first by auto => />.
rcondt {2} ^if; first by auto => />.
rcondf {1} ^while; first by auto => />.
rcondf {2} ^while; first by auto => />.
swap {2} 17 -9; wp; rnd; wp; rnd; wp; skip.
move=> &1 &2 /= [#] is_test challenge ->> ->> root _ _ _ ->> ->> ->> ->> ->> distinct
  [^ ok [order _] [running before]] !->> /= key -> /= other -> /=.
rewrite flipped_address; pose r := request _ _ _.
have /= [-> ->] := reads_leaf p w ct r (address p w r :: Tree.asked{2}) root.
have [_ /(_ (address p w r).`1) [_ /(_ (challenge_is_new v p w ct s i ok distinct challenge))
  [unset _]]] := before.
rewrite !leaf_is_key (store_get Levels.table{1}) unset /=; pose value := lookup _ [oget _].
have [^ may [acc _] _] := challenge.
have -> : advance v p.`target nobody (lookup [r] [key]) s other q0 =
  advance v (p.`target + 1) nobody value s key q0.
- by rewrite !advance_serves ?never_stops // is_test /= ?ltzz ltzS /= /lookup index_head.
pose differ := fun x => hidden p w s.`ledger x \/ x = (address p w r).`1.
simplify; apply (still_alike v w ct _ _ differ _ _ _ _ _ _ ok running).
- move=> x [-> //|->]; right; exists i;
    rewrite advance_serves ?never_stops // is_test /= may ltzS /=.
  by have [-> [_ ->]] := test_recorded s.`ledger p.`target i key acc.
rewrite wanted_when_running // is_test /= may /= queries_cons root /=; apply trees_agree_store => //;
  last exact mem_head.
by apply (trees_agree_weaken _ _ _ _ _ _ _ _ _ before) => [x ?|x /= ->] //; left.
qed.

local equiv flip_flips : Ideal(D).main ~ Ideal(D).main :
  ={glob D} /\ plan{1} = p /\ plan{2} = flipped p ==> res{1} = !res{2}.
proof.
proc; inline Levels.reset TreeUser(D, Guard(Levels)).follow Simulator(D,
  TreeKeyOracle(Guard(Levels))).play; wp.
seq 14 14 : (={glob D, pair, Embedding.world, Embedding.challenge, Embedding.value} /\
  chosen{1} = p /\ chosen{2} = flipped p /\
  Tree.asked{1} = [] /\ Tree.asked{2} = [] /\ Levels.table{1} = empty /\ Levels.table{2} = empty /\
  (Embedding.plan, Tree.route, Levels.depth, Levels.settled){1} = (p, p.`branch, height p.`branch,
    0) /\
  (Embedding.plan, Tree.route, Levels.depth, Levels.settled){2} =
    (flipped p, p.`branch, height p.`branch, 0)).
- by auto => &1 &2 [#] -> -> ->; rewrite (_ : attacked (flipped p) = attacked p) 1:/attacked
    1:/flipped //= => w -> /= pair -> /= coins -> /=.
exlim Embedding.world{2}, Embedding.challenge{2}, pair{2} => w ct pair0;
  pose v := embedded_view p w pair0.`1 ct.
call (: invalidated p ct Simulation.now.`ledger,
  ={Simulation.now, Embedding.value, Tree.asked} /\
    alike v w ct Simulation.now{2} Tree.asked{2} Levels.table{1} Levels.table{2} /\
  (Simulation.view, Simulation.border, Simulation.watched){1} = (v, p.`target, nobody) /\
  (Simulation.view, Simulation.border, Simulation.watched){2} = (v, p.`target + 1, nobody) /\
  (Embedding.plan, Embedding.world, Embedding.challenge, Tree.route, Levels.depth,
    Levels.settled){1} = (p, w, ct, p.`branch, height p.`branch, 0) /\
  (Embedding.plan, Embedding.world, Embedding.challenge, Tree.route, Levels.depth,
    Levels.settled){2} = (flipped p, w, ct, p.`branch, height p.`branch, 0),
  parted v ct Simulation.now{1} Simulation.now{2} /\ Simulation.view{1} = v /\
    Simulation.view{2} = v).
- exact D_ends.
- by conseq (one_query v w ct) => /#.
- move=> &2 _; proc; wp; rnd predT; call random_key_oracle_ends; wp; skip.
  move=> &1 [#] [lost [lost' [^ ok [order _] ok']]] -> -> /= values;
    rewrite random_key_lossless /predT /= => k _.
  have ^ ok'' [order' _] := advance_sound v Simulation.border{1} Simulation.watched{1}
    (lookup (wanted Simulation.watched{1} Simulation.now{1} q{1}) values) _ k q{1} ok.
  by rewrite /parted lost' ok' ok'' (grows_invalidated v _ _ _ _ order order'
    (advance_grows _ _ _ _ _ _ _) lost).
- move=> &1; proc; wp; rnd predT; call random_key_oracle_ends; wp; skip.
  move=> &2 [#] _ [lost' [lost [ok' ^ ok [order _]]]] -> -> /= values;
    rewrite random_key_lossless /predT /= => k _.
  have ^ ok'' [order' _] := advance_sound v Simulation.border{2} Simulation.watched{2}
    (lookup (wanted Simulation.watched{2} Simulation.now{2} q{2}) values) _ k q{2} ok.
  by rewrite /parted lost' ok' ok'' (grows_invalidated v _ _ _ _ order order'
    (advance_grows _ _ _ _ _ _ _) lost).
have not_invalidated : !invalidated p ct start.`ledger.
- by rewrite /invalidated no_collision /transcripts /is_tested /start /no_books /= range_geq //=
    /allpairs /=.
wp; skip => &1 &2 [#] <<- <<- <<- -> !->> /=.
have -> : embedded_view (flipped p) = embedded_view p by reflexivity.
rewrite not_invalidated /= /conclude /border_of /watched_of /bet.
have -> : as_planned (flipped p) = as_planned p by reflexivity.
rewrite /flipped /= for_secrecy unflipped b2i0 b2i1 /=; split.
- by rewrite /alike sound_start /start /trees_agree /v /= => x; rewrite emptyE.
move=> _ guess1 guess2 d1 t1 asked1 s1 d2 t2 asked2 s2; case: (invalidated p ct s2.`ledger) => _;
  last first.
- by move=> [#] -> _ -> _ _ _ _; case: (as_planned p s2.`ledger); case: guess2; case: (p.`coin).
case=> -[lost [lost' [[order _] [order' _]]]] _.
have -> : !as_planned p s1.`ledger by apply/negP => /(planned_is_not_invalidated _ _ _ _ _ order).
have -> : !as_planned p s2.`ledger by apply/negP => /(planned_is_not_invalidated _ _ _ _ _ order').
by case: (p.`coin).
qed.

lemma flips_add_up &m :
  Pr[Ideal(D).main(true, p) @ &m : res] + Pr[Ideal(D).main(true, flipped p) @ &m : res] = 1%r.
proof.
have -> : Pr[Ideal(D).main(true, p) @ &m : res] = Pr[Ideal(D).main(true, flipped p) @ &m : !res].
- by byequiv flip_flips => // &1 &2 ->.
rewrite Pr[mu_not] RField.subrK; byphoare => //; proc; inline *; wp.
call (D_ends (<: Simulator(D, TreeKeyOracle(Guard(Levels))).QueryOracle) _).
- by proc; wp; rnd predT; call random_key_oracle_ends; auto; rewrite random_key_lossless.
by auto => /> *; rewrite random_world_lossless keygen_lossless random_kem_coins_lossless.
qed.

end section.
