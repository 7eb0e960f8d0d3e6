(* In the random tree, a Test that counts against the target gives a fresh random key, whether it is
   real or not. *)
require import AllCore List Distr DList FMap.
require import Tables Session Primitives Assumptions Variants Kemtls Simulator KeyTree Reductions.
require import Invariant Partners TargetGuess SimulatorCorrectness LazySampling KeyTreePaths KemHop.

abbrev subtree_of (e : embedding) (echo : echo) = (e.`plan_in.`branch, echo).

op is_targeted (v : view) (e : embedding) (g : books) (n i : int) = charged v.`nonces g n i = e.`plan_in.`handshake.

(* The attacker can no longer win at this site. *)
op [smt_opaque] invalidated v e echo (g : books) =
  collisions g <> [] \/
  exists n i, is_tested g n i /\ is_targeted v e g n i /\
    (is_revealed g n i \/ !in_tree e echo (request g n (StageKey i))).

(* The leaves of the target's tested keys, where the two trees differ. *)
op hidden v e (g : books) (l : link) =
  exists n i, is_tested g n i /\ is_targeted v e g n i /\ l = leaf (request g n (StageKey i)).`seen (StageKey i).

(* A Test that the attacker may still win with. *)
op is_challenge e echo (g : books) (n i : int) =
  may_test g n i /\ !is_revealed g n i /\ in_tree e echo (request g n (StageKey i)).

op invalidates v e echo (g : books) (q : query) =
  exists n i, is_targeted v e g n i /\
    ((q = Test n i /\ may_test g n i /\ !is_challenge e echo g n i) \/
     (exists m, q = Reveal m i /\ same_sid g n m i /\ is_tested g n i)).

lemma grows_targeted v e g h n i : in_order v g => grows g h => is_tested g n i =>
  is_targeted v e h n i = is_targeted v e g n i.
proof. by move=> order growth [acc _]; rewrite /is_targeted (grows_charged v _ g h). qed.

lemma grows_invalidated v e echo g h : in_order v g => in_order v h => grows g h =>
  invalidated v e echo g => invalidated v e echo h.
proof.
move=> order order' growth [clash|[n i [tested [mine lost]]]].
- by left; move: clash; apply/contra/(grows_collisions v).
right; exists n i; rewrite (grows_targeted v e g h n i order growth tested) mine.
have [-> [same ->]] /= := grows_tested v g h _ _ order growth tested.
by case: lost => [|-> //]; rewrite /is_revealed same; case: growth => _ [_ [kept _]] /kept ->.
qed.

lemma grows_hidden v e g h l : in_order v g => grows g h => hidden v e g l => hidden v e h l.
proof.
move=> order growth [n i [tested [mine ->]]]; exists n i; rewrite (grows_targeted v e g h n i order growth tested) mine.
by have [-> [_ ->]] := grows_tested v g h _ _ order growth tested.
qed.

lemma invalidates_invalidated v c value e echo g k q : invalidates v e echo g q =>
  invalidated v e echo (serve v c value g k q).`1.
proof.
case=> n i [mine [[-> [^ may [acc _]]]|[m [-> [[acc [acc' same]] [_ tested]]]]]] /=.
- rewrite /is_challenge may /= negb_and /= => lost; right; exists n i; pose key := if _ then k else _.
  by have [-> [-> ->]] /= := test_recorded g n i key acc; rewrite /is_targeted test_keeps_charges.
rewrite acc' /=; right; exists n i; split; first by split; [apply acc | apply tested].
split; first by move: mine; rewrite /is_targeted /charged /is_early_server /session /record_reveal.
by left; move: same; rewrite /is_revealed /record_reveal /name /session /= => ->.
qed.

lemma border_elsewhere v t value g k q : (forall n i, q = Test n i => may_test g n i =>
  charged v.`nonces g n i <> t) =>
  serve v t value g k q = serve v (t + 1) value g k q.
proof.
case: q => //= n i /(_ n i) /=; case: (may_test g n i) => // _ /=; move: (charged _ _ _ _) => m elsewhere.
by rewrite (_ : (m < t + 1) = (m < t)) //; move: elsewhere; clear; smt().
qed.

lemma asks_nothing_hidden v e echo g q r : in_order v g => collisions g = [] => !invalidates v e echo g q =>
  r \in requests g q => !hidden v e g (leaf r.`seen r.`want).
proof.
move=> order distinct harmless asked; apply/negP => -[t i [^ tested [acc listed] [mine place]]].
have [wants ^ partner [_ [acc' same]]] := same_leaf v g t i r order distinct acc (requests_current v _ _ _ order
  asked) place.
have listed' : name g r.`asker i \in unzip1 g.`tests by rewrite /name -same.
case: q harmless asked => [u peer ro c|n m|n j|u|n j] //= harmless.
- case: (may_send g n m) => // _; apply/negP => /mapP [x [+ ->>]]; move: wants listed';
    rewrite /request /= => -> listed'.
  rewrite mem_cat keys_wanted_mem /is_replaced /tags_wanted; move: listed'.
  by move: (unzip1 _) (name g n) (is_internal g n) (accepted g n); clear; smt().
- case _: (accepted g n j /\ _) => //= _; apply/negP => ->>; move: wants; rewrite /request /=; apply/negP => ->>.
  by apply harmless; exists t i; split=> //; right; exists n; move: partner; rewrite /request /= tested.
case: (may_test g n j) => //= -[_ [untested _]]; apply/negP => ->>; move: wants; rewrite /request /=;
  apply/negP => ->>.
by apply untested; move: acc' listed'; rewrite /request /is_tested /= => -> ->.
qed.

op is_unread (l : link) (asked : (path * digest) list) = forall q, q \in asked => last witness q.`1 <> l.

(* Keys are read only when used, and Test refuses a key that was. So its leaf is not yet drawn. *)
lemma challenge_is_new v e echo s n i asked answers : sound v s => collisions s.`ledger = [] =>
  is_challenge e echo s.`ledger n i => kept e echo s.`log asked answers =>
  is_unread (leaf (request s.`ledger n (StageKey i)).`seen (StageKey i)) asked.
proof.
move=> [order logged] distinct [[acc [untested unused]] [unrevealed _]] [_ [_ from]] q /from
  [r [/logged [now used]]].
case=> [[cut ->]|[_ [salt [_ ->]]]]; first by rewrite salt_link // salt_is_no_leaf.
rewrite address_leaf; apply/negP => /(same_leaf v _ _ _ _ order distinct acc now) [wants ^ partner [_ [_ same]]].
have not_tested : !(name s.`ledger r.`asker i \in unzip1 s.`ledger.`tests).
- by move: untested; rewrite /is_tested acc /name same.
have not_revealed : !is_revealed s.`ledger r.`asker i by move: unrevealed; rewrite /is_revealed /name same.
by move: used; rewrite wants /= not_tested not_revealed /is_internal -same /= negb_and -implybE => /unused; apply.
qed.

lemma planned_is_not_invalidated p w coins g : let e = all_challenges p w coins in let v = wide_view e in
  in_order v g => distinct_nonces v.`nonces => as_planned p g => !invalidated v e (echo_in e g) g.
proof.
move=> e v order apart ^ planned [^ cover [distinct each] _]; rewrite /invalidated distinct /=.
have own : e.`plan_in = p by rewrite /e /all_challenges.
apply/negP => -[n i [^ tested [^ acc [alive' staged] _] [@/is_targeted + +]]]; have [-> _] /= := each _ _ tested.
rewrite own => charge; have /= := charged_to v _ g n i order apart cover tested; rewrite charge -/(target p).
case=> ^ mine [[^ acc_t [alive_t staged_t] _] _] shared; have [s] := planned_linked v p g order planned.
rewrite /is_linked /misses /= => -[# alive draws role held /negb_or [_ named] _ _ _ /(_ i mine) depends link].
have kem : kem_for s = attacked p by move: draws; rewrite /draw_for /drawn /= => -[].
have sent : Some (kem_ciphertext s (messages (session g (sender p)))) = e.`challenge (peer_of p g).
- rewrite (sent_ciphertext _ _ s (own_messages_of v g _ order alive) role held) /own_ciphertext draws.
  rewrite /public_values_in /v /wide_view /= own /e /all_challenges /=; move: named; rewrite /peer_of.
  by case: (attacked p) => //= ->.
have now : current g (request g n (StageKey i)) by rewrite current_request.
have now_t : current g (request g (target p) (StageKey i)) by rewrite current_request; split.
have /= := request_messages v g _ s order now_t depends; pose r := request g (target p) (StageKey i).
have asker : r.`asker = target p by rewrite /r /request.
rewrite asker => -[# side _ _ ciphertext to draw _ _].
case: shared => [->>|[[is_early server] [client same]]].
- apply (root_in_tree v _ _ _ s order now); last by rewrite own /sender /request /= => _ ->.
  rewrite /is_root /= own kem depends -/r side ciphertext draw asker /=.
  case: link => [->|[# ->> -> <- ->]]; first by rewrite role.
  by rewrite sent /peer_of -kem /kem_for /encapsulator.
have ->> : i = 1 by move: staged is_early; clear; smt().
have ->> : s = SsP by move: depends; rewrite (request_depends v g _ (StageKey 1) _ order alive_t staged_t).
have depends' : depends_on SsP (request g n (StageKey 1)) by rewrite (request_depends v g _ (StageKey 1) _ order alive'
  staged).
have seen : (request g n (StageKey 1)).`seen = r.`seen by rewrite /r /request; apply same.
have /= := request_messages v g _ SsP order now depends'; rewrite seen {1 2 3 4 5 6 7 8 9}/request /=.
move=> [# /ciphertext_has_recipient has_key _ to' _ early_].
have := own_recipient _ _ SsP (own_messages_of v g n order alive') has_key _; first by rewrite early_.
rewrite /is_right_key server /encapsulator /= -to' to => -[_ owner].
apply (root_in_tree v _ _ _ SsP order now); last by rewrite /request.
rewrite /is_root /= own kem depends' seen ciphertext /request /= server /encapsulator /=.
by move: sent named; rewrite /sender -kem /kem_for /= -owner => -> ->.
qed.

(* ---- Two random trees ---- *)

(* They agree outside the leaves `differ`, and hold only what was asked. *)
op twins e echo (differ : link -> bool) rs (asked : (path * digest) list) (a1 a2 : (path * digest, key) fmap)
    (t1 t2 : (path, key) fmap) =
  kept e echo rs asked a1 /\
  (forall q, (q \in a2 <=> q \in a1) /\ (!differ (last witness q.`1) => a1.[q] = a2.[q])) /\
  forall x, (!differ (last witness x) => t1.[x] = t2.[x]) /\ (!(x \in unzip1 asked) => t1.[x] = None /\
    t2.[x] = None).

lemma twins_weaken e echo (differ differ' : link -> bool) rs rs' asked a1 a2 t1 t2 :
  (forall l, differ l => differ' l) => twins e echo differ rs asked a1 a2 t1 t2 =>
  twins e echo differ' (rs' ++ rs) asked a1 a2 t1 t2.
proof.
move=> wider [/(kept_more _ _ _ rs') books [answers tables]]; split=> //.
by split=> [q|x]; [have := answers q | have := tables x]; move: wider; clear; smt().
qed.

lemma twins_next e echo differ rs asked a1 a2 t1 t2 r (q : path * digest) :
  coherent rs => r \in rs => twins e echo differ rs asked a1 a2 t1 t2 => leads_to e echo a1 r q => q \notin a1 =>
  let route = subtree_of e echo in
  q \notin a2 /\ admissible route (q :: asked) /\ take (height route) q.`1 = q.`1 /\ drop (height route) q.`1 =
    [] /\
  forall y1 y2 z1 z2, differ (last witness q.`1) \/ (y1 = y2 /\ z1 = z2) =>
    twins e echo differ rs (q :: asked) a1.[q <- z1] a2.[q <- z2] (store t1 q.`1 y1) (store t2 q.`1 y2).
proof.
move=> one_moment here [books [answers tables]] leads new /=; have [-> _] := answers q.
have [^ /newest_well_formed [[_ short] _] -> after] := kept_next _ _ _ _ _ _ _ one_moment books here leads new.
rewrite /= new take_oversize ?drop_oversize //= => y1 y2 z1 z2 either; split; first exact after.
split=> [q'|x]; first by rewrite !mem_set !get_setE; have := answers q'; move: either; clear; smt().
by rewrite !store_get /=; have := tables x; move: either; move: (unzip1 asked); clear; smt().
qed.

(* The same plan, with the target's Tests random. *)
op flipped (p : plan) = {| p with flip = true |}.
op flipped_in (e : embedding) = {| e with plan_in = flipped e.`plan_in |}.

lemma flipped_alike e :
  is_cut (flipped_in e) = is_cut e /\ salt_query (flipped_in e) = salt_query e /\ in_tree (flipped_in e) =
    in_tree e /\
  address (flipped_in e) = address e /\ outside (flipped_in e) = outside e /\ echo_in (flipped_in e) =
    echo_in e /\
  wide_view (flipped_in e) = wide_view e.
proof. by do !split; reflexivity. qed.

lemma twin_ask e echo differ rs0 r (q0 : path * digest) unread : coherent rs0 => r \in rs0 =>
  !differ (last witness q0.`1) =>
  unread <> Some (last witness q0.`1) =>
  equiv [Guard(Levels).ask ~ Guard(Levels).ask :
    ={q, Tree.asked, Tree.route, Levels.depth} /\ (q, Tree.route, Levels.depth){1} =
      (q0, subtree_of e echo, height (subtree_of e echo)) /\
    leads_to e echo Tree.answers{1} r q0 /\ twins e echo differ rs0 Tree.asked{1} Tree.answers{1} Tree.answers{2}
      Levels.table{1} Levels.table{2} /\
    (unread <> None => is_unread (oget unread) Tree.asked{1}) ==>
    ={res, Tree.asked} /\ Tree.answers{1}.[q0] = Some res{1} /\
      twins e echo differ rs0 Tree.asked{1} Tree.answers{1} Tree.answers{2} Levels.table{1} Levels.table{2} /\
    (unread <> None => is_unread (oget unread) Tree.asked{1})].
proof.
move=> one_moment here plain other; proc; case: (q0 \in Tree.answers{1}).
- rcondf {1} 1; first by auto => />.
  rcondf {2} 1; first by move=> &1; skip => &2 [#] <- _ _ _ -> _ _ _ [_ [/(_ q0) [-> _] _]] _ ->.
  skip => &1 &2 [#] <- <- _ _ -> _ _ _ ^ [_ [/(_ q0) [_ /(_ plain) <-] _]] -> ? /=.
  by rewrite domE; case: (Tree.answers{1}.[q0]).
if.
- move=> &1 &2 [#] <- <- <- _ -> -> _ leads before _ new.
  by have /= [# -> -> _] := twins_next _ _ _ _ _ _ _ _ _ _ _ one_moment here before leads new; rewrite new.
- inline *; wp; rnd; wp; skip => &1 &2 [#] <- <- _ <- -> _ -> leads before spared new _ _ /= y -> /=.
  have /= [# _ _ -> -> after] := twins_next _ _ _ _ _ _ _ _ _ _ _ one_moment here before leads new.
  have [_ [_ /(_ q0.`1) [/(_ plain) same _]]] := after y y y y _; first by right.
  rewrite !get_set_sameE same after //= => ^ some /spared old q /= [->|/old] //.
  by move: other some; clear; smt().
exfalso => &1 &2 [#] _ _ _ _ -> -> _ leads before _ new.
by have /= [# _ -> _] := twins_next _ _ _ _ _ _ _ _ _ _ _ one_moment here before leads new; rewrite new.
qed.

lemma twin_salt e echo differ rs0 r0 unread : coherent rs0 => r0 \in rs0 => !differ next_salt =>
  unread <> Some next_salt =>
  equiv [TreeKeyOracle(Guard(Levels)).salt ~ TreeKeyOracle(Guard(Levels)).salt :
    ={r, Tree.asked} /\ r{1} = r0 /\ (Embedding.at, Embedding.echo, Tree.route, Levels.depth){1} =
      (e, echo, subtree_of e echo, height (subtree_of e echo)) /\
    (Embedding.at, Embedding.echo, Tree.route, Levels.depth){2} =
      (flipped_in e, echo, subtree_of e echo, height (subtree_of e echo)) /\
    twins e echo differ rs0 Tree.asked{1} Tree.answers{1} Tree.answers{2} Levels.table{1} Levels.table{2} /\
      (unread <> None => is_unread (oget unread) Tree.asked{1}) ==>
    ={res, Tree.asked} /\ has_salt e echo Tree.answers{1} r0 res{1} /\
    twins e echo differ rs0 Tree.asked{1} Tree.answers{1} Tree.answers{2} Levels.table{1} Levels.table{2} /\
      (unread <> None => is_unread (oget unread) Tree.asked{1})].
proof.
move=> one_moment here plain other; have [cut [query _]] := flipped_alike e; proc; sp.
if; [by move=> &1 &2 [#] _ _ <- _ _ -> -> _ _ -> -> _ _ _ _; rewrite cut | |].
- case @[ambient]: (is_cut e echo r0) => cut_off; last by exfalso => &1 &2 [#] _ _ _ _ -> -> ->; rewrite cut_off.
  call (twin_ask e echo differ rs0 r0 (salt_query e echo r0) unread one_moment here _ _); rewrite ?salt_link //.
  skip => &1 &2 [#] _ _ <- <- 10!-> spared _ /=.
  by rewrite query /leads_to /has_salt cut_off.
by skip => &1 &2 [#] -> -> _ <- -> -> -> _ _ _ _ _ _ -> ? @/has_salt ->.
qed.

lemma twin_fetch e echo differ rs1 log : coherent (rs1 ++ log) => !differ next_salt =>
  (forall r, r \in rs1 => !differ (leaf r.`seen r.`want)) =>
  equiv [TreeKeyOracle(Guard(Levels)).fetch ~ TreeKeyOracle(Guard(Levels)).fetch :
    ={rs, Tree.asked} /\ rs{1} = rs1 /\ (Embedding.at, Embedding.echo, Tree.route, Levels.depth){1} =
      (e, echo, subtree_of e echo, height (subtree_of e echo)) /\
    (Embedding.at, Embedding.echo, Tree.route, Levels.depth){2} =
      (flipped_in e, echo, subtree_of e echo, height (subtree_of e echo)) /\
    twins e echo differ (rs1 ++ log) Tree.asked{1} Tree.answers{1} Tree.answers{2} Levels.table{1}
      Levels.table{2} ==>
    ={res, Tree.asked} /\ twins e echo differ (rs1 ++ log) Tree.asked{1} Tree.answers{1} Tree.answers{2}
      Levels.table{1} Levels.table{2}].
proof.
move=> one_moment no_salt plain; have [# _ _ inside place rest _ _] := flipped_alike e; pose rs0 := rs1 ++ log.
proc; while (={rs, values, Tree.asked} /\ (forall r, r \in rs{1} => r \in rs1) /\
    (Embedding.at, Embedding.echo, Tree.route, Levels.depth){1} =
      (e, echo, subtree_of e echo, height (subtree_of e echo)) /\
    (Embedding.at, Embedding.echo, Tree.route, Levels.depth){2} =
      (flipped_in e, echo, subtree_of e echo, height (subtree_of e echo)) /\
    twins e echo differ rs0 Tree.asked{1} Tree.answers{1} Tree.answers{2} Levels.table{1} Levels.table{2});
      last first.
- by wp; skip => &1 &2 [#] <- <- -> !-> /=.
wp; exlim (last witness rs{1}) => r0; case @[ambient]: (r0 \in rs1) => here; last first.
- exfalso => &1 &2 [#] is_last _ _ _ among _ _ _ _ _ _ _ _ _ /split_last whole _.
  by apply/here/among; rewrite whole -is_last mem_rcons.
have here' : r0 \in rs0 by rewrite mem_cat here.
call (: ={r, Tree.asked} /\ r{1} = r0 /\ (Embedding.at, Embedding.echo, Tree.route, Levels.depth){1} =
  (e, echo, subtree_of e echo, height (subtree_of e echo)) /\
    (Embedding.at, Embedding.echo, Tree.route, Levels.depth){2} =
      (flipped_in e, echo, subtree_of e echo, height (subtree_of e echo)) /\
    twins e echo differ rs0 Tree.asked{1} Tree.answers{1} Tree.answers{2} Levels.table{1} Levels.table{2} ==>
    ={res, Tree.asked} /\ twins e echo differ rs0 Tree.asked{1} Tree.answers{1} Tree.answers{2} Levels.table{1}
      Levels.table{2}); last first.
- by skip => &1 &2 [#] is_last <- <- <- among 9!-> _ _;
    rewrite -is_last /= => y1 y2 ? ? ? ? ? ? [#] -> -> -> /= r /mem_take /among.
proc; seq 1 1 : (#pre /\ ={salt} /\ has_salt e echo Tree.answers{1} r0 salt{1}).
- call (twin_salt e echo differ rs0 r0 None one_moment here' no_salt _) => //.
if; [by move=> &1 &2 [#] <- _ _ -> -> _ _ -> -> _ _ _ _ _; rewrite inside | |]; last first.
- by wp; skip => &1 &2 [#] <- <- _ -> -> _ _ -> -> _ _ -> <- _ _; rewrite rest.
exlim salt{1} => salt; call (twin_ask e echo differ rs0 r0 (address e echo salt r0) None one_moment here' _ _) =>
  //.
- by rewrite address_leaf plain.
skip => &1 &2 [#] <<- <- <- 10!-> <- known in_ /=; rewrite place /=.
split; first by right; split; [exact in_ | exists salt; split; [exact known | trivial]].
by move=> _ y1 y2 ? ? ? ? ? ? [#] -> -> _ ->.
qed.

lemma random_key_oracle_ends : islossless TreeKeyOracle(Guard(Levels)).fetch.
proof.
proc; while true (size rs); last by auto; smt(no_more).
move=> z; wp; call (: true ==> true); first by islossless; apply random_key_lossless.
by skip => &1 [/(move_last _ []) [_ shorter] <-].
qed.

module Ideal (D : Driver) = {
  proc main(expected : echo, x : plan) : bool = {
    var result;
    Levels.reset(height (x.`branch, expected));
    Tree.reset(x.`branch, expected);
    result <@ TreeClaimant(D, Guard(Levels)).follow(x, expected);
    return result.`1;
  }
}.

op [smt_opaque] parted v e echo (s1 s2 : simulation) =
  invalidated v e echo s1.`ledger /\ invalidated v e echo s2.`ledger /\ sound v s1 /\ sound v s2.

op [smt_opaque] alike v e echo (s : simulation) asked a1 a2 t1 t2 =
  sound v s /\ s.`delivered = None /\ twins e echo (hidden v e s.`ledger) s.`log asked a1 a2 t1 t2.

lemma still_alike v e echo c value (differ : link -> bool) s k q asked a1 a2 t1 t2 :
  sound v s => s.`delivered = None =>
  let s' = (advance v c nobody value s k q).`1 in
  (forall l, differ l => hidden v e s.`ledger l \/ hidden v e s'.`ledger l) =>
  twins e echo differ (wanted nobody s q ++ s.`log) asked a1 a2 t1 t2 =>
  if invalidated v e echo s'.`ledger then parted v e echo s' s' else alike v e echo s' asked a1 a2 t1 t2.
proof.
move=> ^ ok [order _] running /= within before; rewrite /parted /alike (advance_sound _ _ _ _ _ _ _ ok) advance_log.
case: (invalidated _ _ _ _) => /=; first trivial.
split; first by rewrite (advance_serves _ _ _ _ _ _ _ running (never_stops _ _)).
apply (twins_weaken _ _ _ _ _ [] _ _ _ _ _ _ before) => l /within [|//].
exact (grows_hidden v _ _ _ _ order (advance_grows _ _ _ _ _ _ _)).
qed.

lemma wanted_when_running s q : s.`delivered = None => wanted nobody s q = requests s.`ledger q.
proof. by move=> running; rewrite /wanted /= running never_stops. qed.

lemma salt_is_not_hidden v e g : !hidden v e g next_salt.
proof. by apply/negP => -[n i [_ [_]]]; rewrite salt_is_no_leaf. qed.

section.

declare module D <: Driver {-Simulation, -Embedding, -Tree, -Levels}.
declare axiom D_ends (O <: QueryOracle {-D}) : islossless O.ask => islossless D(O).guess.

(* The left side's new leaf is the right side's random key. *)
local lemma challenge_query v e echo s n i : sound v s => s.`delivered = None => collisions s.`ledger = [] =>
  is_targeted v e s.`ledger n i => is_challenge e echo s.`ledger n i =>
  equiv [Simulator(D, TreeKeyOracle(Guard(Levels))).QueryOracle.ask ~
    Simulator(D, TreeKeyOracle(Guard(Levels))).QueryOracle.ask :
    ={q, Simulation.now, Tree.asked} /\ (q, Simulation.now){1} = (Test n i, s) /\
    (Simulation.view, Simulation.border, Simulation.watched){1} = (v, e.`plan_in.`handshake, nobody) /\
    (Simulation.view, Simulation.border, Simulation.watched){2} = (v, e.`plan_in.`handshake + 1, nobody) /\
    (Embedding.at, Embedding.echo, Tree.route, Levels.depth){1} =
      (e, echo, subtree_of e echo, height (subtree_of e echo)) /\
    (Embedding.at, Embedding.echo, Tree.route, Levels.depth){2} =
      (flipped_in e, echo, subtree_of e echo, height (subtree_of e echo)) /\
    twins e echo (hidden v e s.`ledger) s.`log Tree.asked{1} Tree.answers{1} Tree.answers{2} Levels.table{1}
      Levels.table{2} ==>
    if invalidated v e echo Simulation.now{2}.`ledger then parted v e echo Simulation.now{1} Simulation.now{2}
    else ={res, Simulation.now, Tree.asked} /\
      alike v e echo Simulation.now{2} Tree.asked{1} Tree.answers{1} Tree.answers{2} Levels.table{1}
      Levels.table{2}].
proof.
move=> ok running distinct mine ^ challenge [^ may [acc _] [_ in_]]; have [# _ _ inside place _ _ _] :=
  flipped_alike e.
pose r0 := request s.`ledger n (StageKey i); pose l := leaf r0.`seen (StageKey i).
pose differ := fun x => hidden v e s.`ledger x \/ x = l; pose rs1 := [r0] ++ s.`log.
have asks : wanted nobody s (Test n i) = [r0] by rewrite wanted_when_running //= may.
have := coherent_wanted v nobody s (Test n i) ok; rewrite asks -/rs1 => one_moment.
have here : r0 \in rs1 by rewrite /rs1.
have is_leaf_ : forall salt, last witness (address e echo salt r0).`1 = l by move=> salt;
  rewrite address_leaf /r0 {2}/request.
have serves : forall c value k, advance v c nobody value s k (Test n i) =
  let key = if e.`plan_in.`handshake < c then k else value r0 in
  ({| ledger = record_test s.`ledger n i key; log = rs1; delivered = None |}, Key key).
- by move=> c value k; rewrite (advance_serves _ _ _ _ _ _ _ running (never_stops _ _)) /= may mine.
proc; seq 3 3 : (={q, Simulation.now, Tree.asked} /\ (q, Simulation.now, rs, values){1} =
  (Test n i, s, [r0], [random{2}]) /\
    (Simulation.view, Simulation.border, Simulation.watched){1} = (v, e.`plan_in.`handshake, nobody) /\
    (Simulation.view, Simulation.border, Simulation.watched){2} = (v, e.`plan_in.`handshake + 1, nobody) /\
    twins e echo differ rs1 Tree.asked{1} Tree.answers{1} Tree.answers{2} Levels.table{1} Levels.table{2});
      last first.
- wp; skip => &1 &2 [#] 13!->> after /=; pose value := lookup rs{2} _.
  have -> : advance v e.`plan_in.`handshake nobody (lookup [r0] [random{2}]) s random{1} (Test n i) =
    advance v (e.`plan_in.`handshake + 1) nobody value s random{2} (Test n i).
  + by rewrite !serves ltzz ltzS /= /lookup index_head.
  simplify; apply (still_alike v e echo _ _ differ _ _ _ _ _ _ _ _ ok running); last by rewrite asks; exact after.
  move=> x [old|->]; [by left | right; exists n i; rewrite serves ltzS /=].
  by have [-> [_ ->]] /= := test_recorded s.`ledger n i random{2} acc;
    rewrite /is_targeted test_keeps_charges /l /r0.
inline TreeKeyOracle(Guard(Levels)).fetch TreeKeyOracle(Guard(Levels)).one.
rcondt {1} ^while; first by move=> &2; wp; skip => &1 [#] _ _ _ -> -> _ _ ->; rewrite asks.
rcondt {2} ^while; first by move=> &1; wp; skip => &2 [#] <- <- _ -> -> _ _ _ _ _ ->; rewrite asks.
seq 5 5 : (={q, Simulation.now, Tree.asked, rs, rs0, values0, r, salt} /\
    (q, Simulation.now, rs, rs0, values0, r){1} = (Test n i, s, [r0], [r0], [], r0) /\
    (Simulation.view, Simulation.border, Simulation.watched){1} = (v, e.`plan_in.`handshake, nobody) /\
    (Simulation.view, Simulation.border, Simulation.watched){2} = (v, e.`plan_in.`handshake + 1, nobody) /\
    (Embedding.at, Embedding.echo, Tree.route, Levels.depth){1} =
      (e, echo, subtree_of e echo, height (subtree_of e echo)) /\
    (Embedding.at, Embedding.echo, Tree.route, Levels.depth){2} =
      (flipped_in e, echo, subtree_of e echo, height (subtree_of e echo)) /\
    twins e echo differ rs1 Tree.asked{1} Tree.answers{1} Tree.answers{2} Levels.table{1} Levels.table{2} /\
    is_unread l Tree.asked{1} /\ leads_to e echo Tree.answers{1} r0 (address e echo salt{1} r0) /\
    address e echo salt{1} r0 \notin Tree.answers{1} /\ address e echo salt{1} r0 \notin Tree.answers{2} /\
    admissible (subtree_of e echo) (address e echo salt{1} r0 :: Tree.asked{1})).
- call (twin_salt e echo differ rs1 r0 (Some l) one_moment _ _ _) => //.
  + by rewrite /differ /= salt_is_not_hidden salt_is_no_leaf.
  + by rewrite /= eq_sym salt_is_no_leaf.
  wp; skip => &1 &2 [#] <- <- <- !-> before; rewrite asks /=.
  have -> /= := twins_weaken _ _ _ differ _ [r0] _ _ _ _ _ _ before; first by move=> x @/differ ->.
  split=> [|_ salt _ t1 a1 asked t2 a2 _ [#] <- <- known ^ after -> ^ unread -> /=].
  + by case: before => books _; apply (challenge_is_new v e echo s n i _ _ ok distinct challenge books).
  have leads : leads_to e echo a1 r0 (address e echo salt r0) by right; split=> //; exists salt.
  have new : address e echo salt r0 \notin a1 by have [[-> _] _] := after; apply/negP => /unread; rewrite is_leaf_.
  by have /= [# -> -> _] := twins_next _ _ _ _ _ _ _ _ _ r0 _ one_moment here after leads new.
inline *.
seq 0 0 : (in_tree Embedding.at{1} Embedding.echo{1} r{1} /\ in_tree Embedding.at{2} Embedding.echo{2} r{2} /\
  address Embedding.at{1} Embedding.echo{1} salt{1} r{1} \notin Tree.answers{1} /\
  admissible Tree.route{1} (address Embedding.at{1} Embedding.echo{1} salt{1} r{1} :: Tree.asked{1}) /\
  address Embedding.at{2} Embedding.echo{2} salt{2} r{2} \notin Tree.answers{2} /\
  admissible Tree.route{2} (address Embedding.at{2} Embedding.echo{2} salt{2} r{2} :: Tree.asked{2}) /\
  rs0{1} = [r0] /\ rs0{2} = [r0] /\ #pre).
- skip => &1 &2 whole; do 8!(split; first by move: whole => [#] 28!->> _ _ _ new1 new2 allowed;
    rewrite ?inside ?place ?in_ ?new1 ?new2 ?allowed).
  exact whole.
rcondt {1} ^if; first by move=> &2; skip => &1 [+ _]; apply.
rcondt {2} ^if; first by move=> &1; skip => &2 [_ [+ _]]; apply.
rcondt {1} ^if; first by move=> &2; wp; skip => &1 /= [_ [_ [new [allowed _]]]]; split; [exact new | exact allowed].
rcondt {2} ^if; first by move=> &1; wp; skip => &2 /= [_ [_ [_ [_ [new [allowed _]]]]]]; split;
  [exact new | exact allowed].
rcondf {1} ^while; first by move=> &2; auto => &1 [_ [_ [_ [_ [_ [_ [-> _]]]]]]].
rcondf {2} ^while; first by move=> &1; auto => &2 [_ [_ [_ [_ [_ [_ [_ [-> _]]]]]]]].
wp; rnd {1}; wp; rnd; wp; rnd {2}; wp; skip => &1 &2 [#] _ _ _ _ _ _ _ _ 28!->> before unread leads new _ _.
rewrite /= random_key_lossless place /= => other _ key -> /= unused _.
have /= [# _ _ -> -> after] := twins_next _ _ _ _ _ _ _ _ _ r0 _ one_moment here before leads new.
pose q0 := address e echo salt{2} r0; have [_ [_ /(_ q0.`1) [_ /(_ _)]]] := before.
- by apply/negP => /mapP [q' [/unread + same]]; rewrite -same is_leaf_.
case=> unset _; split; last by apply after; left; rewrite is_leaf_.
by rewrite get_set_sameE store_get unset /= /finish is_leaf_ /l /is_finished_key /walk.
qed.

(* A query invalidates the target's Test on both sides, or reads no tested key of the target, or is a
   Test that counts against it. *)
local equiv one_query v e echo : Simulator(D, TreeKeyOracle(Guard(Levels))).QueryOracle.ask ~
  Simulator(D, TreeKeyOracle(Guard(Levels))).QueryOracle.ask :
    ={q, Simulation.now, Tree.asked} /\ !invalidated v e echo Simulation.now{2}.`ledger /\
    alike v e echo Simulation.now{2} Tree.asked{1} Tree.answers{1} Tree.answers{2} Levels.table{1}
      Levels.table{2} /\
    (Simulation.view, Simulation.border, Simulation.watched){1} = (v, e.`plan_in.`handshake, nobody) /\
    (Simulation.view, Simulation.border, Simulation.watched){2} = (v, e.`plan_in.`handshake + 1, nobody) /\
    (Embedding.at, Embedding.echo, Tree.route, Levels.depth){1} =
      (e, echo, subtree_of e echo, height (subtree_of e echo)) /\
    (Embedding.at, Embedding.echo, Tree.route, Levels.depth){2} =
      (flipped_in e, echo, subtree_of e echo, height (subtree_of e echo)) ==>
    if invalidated v e echo Simulation.now{2}.`ledger then parted v e echo Simulation.now{1} Simulation.now{2}
    else ={res, Simulation.now, Tree.asked} /\
      alike v e echo Simulation.now{2} Tree.asked{1} Tree.answers{1} Tree.answers{2} Levels.table{1}
      Levels.table{2}.
proof.
exlim Simulation.now{2}, q{2} => s q0.
case @[ambient]: (sound v s /\ s.`delivered = None /\ collisions s.`ledger = []) =>
  [[^ ok [order _] [running distinct]]|otherwise];
  last first.
- exfalso => &1 &2 [#] <- _ _ _ _ /negb_or [/= distinct _] [ok [running _]].
  by move: otherwise; rewrite ok running distinct.
case @[ambient]: (invalidates v e echo s.`ledger q0) => [doomed|harmless].
- proc; wp; rnd; call {1} random_key_oracle_ends; call {2} random_key_oracle_ends; wp; skip.
  move=> &1 &2 [#] <<- <<- ->> ->> _ _ _ !->>.
  have lost : forall c value k, invalidated v e echo (advance v c nobody value s k q0).`1.`ledger.
  + by move=> c value k; rewrite advance_serves ?never_stops // /= invalidates_invalidated.
  by move=> /= *; rewrite /parted !lost !advance_sound.
case @[ambient]: (exists n i, q0 = Test n i /\ may_test s.`ledger n i /\ is_targeted v e s.`ledger n i).
- case=> n i [is_test [may mine]]; conseq (challenge_query v e echo s n i ok running distinct mine _).
  + by move=> &1 &2 [#] <<- <<- -> -> -> _ [_ [_ ?]] !->.
  by apply/negbNE; move: harmless; apply contra => not_one; exists n i; split; [exact mine | left];
    rewrite is_test may not_one.
move=> plain; proc; wp; rnd.
call (twin_fetch e echo (hidden v e s.`ledger) (wanted nobody s q0) s.`log (coherent_wanted v _ _ _ ok)
  (salt_is_not_hidden _ _ _) _).
- by move=> r; rewrite wanted_when_running //; apply (asks_nothing_hidden v e echo).
wp; skip => &1 &2 [#] <<- <<- !->> _ [_ [_ before]] !->> /=.
split=> [|_ values1 values2 t1 a1 asked1 t2 a2 asked2 [#] -> -> after k -> /=].
- exact (twins_weaken _ _ _ _ _ _ _ _ _ _ _ _ before).
pose value := lookup _ _.
have -> : advance v e.`plan_in.`handshake nobody value s k q0 = advance v (e.`plan_in.`handshake + 1) nobody value s k
  q0.
- rewrite !(advance_serves _ _ _ _ _ _ _ running (never_stops _ _)).
  rewrite (border_elsewhere v e.`plan_in.`handshake) => [n i is_test may|]; last reflexivity.
  by move: plain; apply contra => mine; exists n i.
by apply (still_alike v e echo _ _ _ _ _ _ _ _ _ _ _ ok running _ after) => x ->.
qed.

local lemma flip_flips p echo : !forges p.`branch => !p.`flip =>
  equiv [Ideal(D).main ~ Ideal(D).main : ={glob D} /\ arg{1} = (echo, p) /\ arg{2} = (echo, flipped p) ==>
    res{1} = !res{2}].
proof.
move=> for_secrecy unflipped.
proc; inline Levels.reset Tree.reset TreeClaimant(D, Guard(Levels)).follow; wp.
seq 14 14 : (={glob D, w, coins} /\ p{!1} = p /\ p{!2} = flipped p /\
  (Tree.asked, Tree.answers, Levels.table){1} = ([], empty, empty) /\
    (Tree.asked, Tree.answers, Levels.table){2} = ([], empty, empty) /\
  (Embedding.at, Embedding.echo, Tree.route, Levels.depth){1} =
    (all_challenges p w{1} coins{1}, echo, (p.`branch, echo), height (p.`branch, echo)) /\
  (Embedding.at, Embedding.echo, Tree.route, Levels.depth){2} =
    (flipped_in (all_challenges p w{1} coins{1}), echo, (p.`branch, echo), height (p.`branch, echo))).
- have [# branch kem] : (flipped p).`branch = p.`branch /\
    attacked (flipped p) = attacked p by rewrite /attacked /flipped.
  auto => &1 &2 [#] -> -> -> -> -> /=; rewrite branch kem /= => w -> /= coins -> /=.
  by rewrite /flipped_in /all_challenges /= kem.
rcondf {1} 3; first by move=> &2; wp; call (: true ==> true) => //; skip => &1 [#] _ _ _ ->; rewrite for_secrecy.
rcondf {2} 3; first by move=> &1; wp; call (: true ==> true) => //; skip => &2 [#] _ _ _ _ ->;
  rewrite /flipped /= for_secrecy.
exlim w{1}, coins{1} => w coins; pose e := all_challenges p w coins; pose v := wide_view e.
have own : e.`plan_in = p by rewrite /e /all_challenges.
have [# _ _ _ _ _ echoed viewed] := flipped_alike e.
wp; call (: ={glob D} /\ arg{1} = (v, p.`handshake, nobody) /\ arg{2} = (v, p.`handshake + 1, nobody) /\
    (Tree.asked, Tree.answers, Levels.table){1} = ([], empty, empty) /\
      (Tree.asked, Tree.answers, Levels.table){2} = ([], empty, empty) /\
    (Embedding.at, Embedding.echo, Tree.route, Levels.depth){1} =
      (e, echo, subtree_of e echo, height (subtree_of e echo)) /\
    (Embedding.at, Embedding.echo, Tree.route, Levels.depth){2} =
      (flipped_in e, echo, subtree_of e echo, height (subtree_of e echo)) ==>
    ={res, Simulation.now} \/ (distinct_nonces v.`nonces /\
      parted v e echo Simulation.now{1} Simulation.now{2})); last first.
- skip => &1 &2 [#] <<- <<- -> _ _ !-> /=; rewrite -/e viewed echoed own /border_of /watched_of /bet /on_course.
  have -> : as_planned (flipped p) = as_planned p by reflexivity.
  rewrite /flipped /= for_secrecy unflipped b2i0 b2i1 /= =>
    guess1 guess2 s1 s2 [[-> ->]|[apart [lost [lost' [[order _] [order' _]]]]]].
  + by case: (_ /\ _); case: guess2; case: (p.`coin).
  have never : forall g, in_order v g => invalidated v e echo g => !(as_planned p g /\ echo_in e g = echo).
  + move=> g orderly; apply contraL => -[planned <-].
    by have /= := planned_is_not_invalidated p w coins g orderly apart planned.
  by rewrite !never //; case: (p.`coin).
proc; seq 5 5 : (={glob D, guess} /\ v{!1} = v /\ v{!2} = v /\ Simulation.now{1} = start /\
  Simulation.now{2} = start /\
    (Simulation.view, Simulation.border, Simulation.watched){1} = (v, p.`handshake, nobody) /\
    (Simulation.view, Simulation.border, Simulation.watched){2} = (v, p.`handshake + 1, nobody) /\
    (Tree.asked, Tree.answers, Levels.table){1} = ([], empty, empty) /\
      (Tree.asked, Tree.answers, Levels.table){2} = ([], empty, empty) /\
    (Embedding.at, Embedding.echo, Tree.route, Levels.depth){1} =
      (e, echo, subtree_of e echo, height (subtree_of e echo)) /\
    (Embedding.at, Embedding.echo, Tree.route, Levels.depth){2} =
      (flipped_in e, echo, subtree_of e echo, height (subtree_of e echo))).
- by wp; skip => &1 &2 [#] !->.
if; [by move=> &1 &2 [#] _ _ -> -> | | by skip => &1 &2 [#] _ -> _ _ -> ->].
call (: invalidated v e echo Simulation.now.`ledger,
  ={Simulation.now, Tree.asked} /\ alike v e echo Simulation.now{2} Tree.asked{1} Tree.answers{1} Tree.answers{2}
    Levels.table{1} Levels.table{2} /\
    (Simulation.view, Simulation.border, Simulation.watched){1} = (v, e.`plan_in.`handshake, nobody) /\
    (Simulation.view, Simulation.border, Simulation.watched){2} = (v, e.`plan_in.`handshake + 1, nobody) /\
    (Embedding.at, Embedding.echo, Tree.route, Levels.depth){1} =
      (e, echo, subtree_of e echo, height (subtree_of e echo)) /\
    (Embedding.at, Embedding.echo, Tree.route, Levels.depth){2} =
      (flipped_in e, echo, subtree_of e echo, height (subtree_of e echo)),
  parted v e echo Simulation.now{1} Simulation.now{2} /\ Simulation.view{1} = v /\ Simulation.view{2} = v).
- exact D_ends.
- conseq (one_query v e echo); first by move=> &1 &2 [#] !->.
  move=> &1 &2 [#] _ _ _ _ _ 14!-> /=.
  by move: (invalidated v e echo) (parted v e echo) (alike v e echo); clear; smt().
- move=> &2 _; proc; wp; rnd predT; call random_key_oracle_ends; wp; skip.
  move=> &1 [#] [lost [lost' [^ ok [order _] ok']]] -> -> /= values; rewrite random_key_lossless /predT /= => k _.
  have ^ ok'' [order' _] := advance_sound v Simulation.border{1} Simulation.watched{1}
    (lookup (wanted Simulation.watched{1} Simulation.now{1} q{1}) values) _ k q{1} ok.
  by rewrite /parted lost' ok' ok'' (grows_invalidated v _ _ _ _ order order' (advance_grows _ _ _ _ _ _ _) lost).
- move=> &1; proc; wp; rnd predT; call random_key_oracle_ends; wp; skip.
  move=> &2 [#] _ [lost' [lost [ok' ^ ok [order _]]]] -> -> /= values; rewrite random_key_lossless /predT /= => k _.
  have ^ ok'' [order' _] := advance_sound v Simulation.border{2} Simulation.watched{2}
    (lookup (wanted Simulation.watched{2} Simulation.now{2} q{2}) values) _ k q{2} ok.
  by rewrite /parted lost' ok' ok'' (grows_invalidated v _ _ _ _ order order' (advance_grows _ _ _ _ _ _ _) lost).
have not_invalidated : !invalidated v e echo start.`ledger.
- by rewrite /invalidated no_collision /transcripts /is_tested /start /no_books /= range_geq //= /allpairs /=.
skip => &1 &2 [#] -> _ 24!-> apart /=; rewrite not_invalidated own apart /=; split.
- by rewrite /alike sound_start /twins kept_nothing /start /= => x; rewrite emptyE.
by move=> _ guess1 guess2 d1 t1 s1 a1 q1 d2 t2 s2 a2 q2; case: (invalidated _ _ _ _) => /= [->|[#] -> _ -> _ _].
qed.

lemma flips_add_up p i &m : !forges p.`branch => !p.`flip =>
  Pr[Ideal(D).main(i, p) @ &m : res] + Pr[Ideal(D).main(i, flipped p) @ &m : res] = 1%r.
proof.
move=> for_secrecy unflipped.
have -> : Pr[Ideal(D).main(i, p) @ &m : res] = Pr[Ideal(D).main(i, flipped p) @ &m : !res].
- by byequiv (flip_flips p i for_secrecy unflipped) => // &1 &2 ->.
rewrite Pr[mu_not] RField.subrK; byphoare => //; conseq (: true ==> true); proc.
call (: true ==> true); last by inline *; auto.
proc; seq 6 : true 1%r 1%r 0%r 0%r => //; last by islossless; apply random_key_lossless.
call (: true ==> true); last by auto => /> *; rewrite random_world_lossless /= => *;
  apply/dlist_ll/random_kem_coins_lossless.
proc; sp; if => //; call (D_ends (<: Simulator(D, TreeKeyOracle(Guard(Levels))).QueryOracle) _) => //.
by proc; wp; rnd predT; call random_key_oracle_ends; auto; rewrite random_key_lossless.
qed.

end section.
