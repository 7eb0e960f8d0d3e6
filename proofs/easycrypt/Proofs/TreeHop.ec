(* The machine with a challenge for each party is a user of the real key tree. *)
require import AllCore List Distr FMap.
require import Session Primitives Assumptions Variants Kemtls Simulator KeyTree Reductions.
require import Invariant Partners TargetGuess SimulatorCorrectness ChallengeInjection Finished KeyTreePaths.
require import RandomTree KemHop Widening.

op really_kept e echo root rs asked (answers : (path * digest, key) fmap) =
  kept e echo rs asked answers /\ forall q, q \in answers => answers.[q] = Some (real_answer root q).

lemma really_kept_more e echo root rs rs' asked answers :
  really_kept e echo root rs asked answers => really_kept e echo root (rs' ++ rs) asked answers.
proof. by case=> /(kept_more _ _ _ rs'). qed.

(* ---- The key oracle ---- *)

(* `fresh` is a query that has not been made, and is not made now. *)
op is_spared (fresh : (path * digest) option) (answers : (path * digest, key) fmap) =
  fresh <> None => oget fresh \notin answers.

lemma real_ask e echo root0 rs0 r q0 fresh : coherent rs0 => r \in rs0 => fresh <> Some q0 =>
  phoare [Guard(RealTree).ask :
    q = q0 /\ (Tree.route, Tree.root) = ((e.`plan_in.`branch, echo), root0) /\ leads_to e echo Tree.answers r q0 /\
    really_kept e echo root0 rs0 Tree.asked Tree.answers /\ is_spared fresh Tree.answers ==>
    res = real_answer root0 q0 /\ Tree.answers.[q0] = Some res /\
    really_kept e echo root0 rs0 Tree.asked Tree.answers /\ is_spared fresh Tree.answers] = 1%r.
proof.
move=> one_moment here other; proc; inline *; wp; skip => &1 [#] !->> leads ^ so_far [books real] spared /=.
case: (q0 \in Tree.answers{1}) => /= [/real ->|new]; first done.
have [-> after] /= := kept_next _ _ _ _ _ _ _ one_moment books here leads new.
rewrite -/(real_answer _ _) get_set_sameE /really_kept after /=; split=> [q|].
- by rewrite mem_set get_setE; case: (q = q0) => [-> //|_ /= /real].
by move: spared other; rewrite /is_spared mem_set; clear; smt().
qed.

lemma real_salt e echo root0 rs0 r0 fresh : coherent rs0 => r0 \in rs0 =>
  (is_cut e echo r0 => fresh <> Some (salt_query e echo r0)) =>
  phoare [TreeKeyOracle(Guard(RealTree)).salt :
    r = r0 /\ (Tree.route, Tree.root) = ((e.`plan_in.`branch, echo), root0) /\ (Embedding.at, Embedding.echo) =
      (e, echo) /\
    really_kept e echo root0 rs0 Tree.asked Tree.answers /\ is_spared fresh Tree.answers ==>
    let q = address e echo (real_answer root0 (salt_query e echo r0)) r0 in
    address e echo res r0 = q /\ (in_tree e echo r0 => leads_to e echo Tree.answers r0 q) /\
    (if in_tree e echo r0 then real_answer root0 q else outside e echo res r0) = tree_value e echo root0 r0 /\
    really_kept e echo root0 rs0 Tree.asked Tree.answers /\ is_spared fresh Tree.answers] = 1%r.
proof.
move=> one_moment here other; proc; sp; if.
- case @[ambient]: (is_cut e echo r0) => [/other spares|whole]; last by exfalso => &1 [#] _ -> _ _ -> ->.
  call (real_ask e echo root0 rs0 r0 (salt_query e echo r0) fresh one_moment here spares); skip.
  move=> &1 [[_ [->> [[->> ->>] [[->> ->>] [so_far spared]]]]] cut] /=.
  split=> [|_ y answers asked [#] ->> known so_far' spared']; first by rewrite so_far spared /=; left.
  rewrite so_far' spared' /=.
  split=> [inside|]; last by rewrite /tree_value.
  by right; split=> //; exists (real_answer root0 (salt_query e echo r0)); rewrite /has_salt known.
skip => &1 [[_ [->> [[->> ->>] [[->> ->>] [so_far spared]]]]] whole]; rewrite so_far spared /=.
have [-> ->] := salt_unused e echo salt{1} (real_answer root0 (salt_query e echo r0)) r0 _; first by rewrite whole.
by rewrite /tree_value /= => inside; right; split=> //; exists (real_answer root0 (salt_query e echo r0));
  rewrite /has_salt whole.
qed.

lemma real_one e echo root0 rs0 r0 : coherent rs0 => r0 \in rs0 =>
  phoare [TreeKeyOracle(Guard(RealTree)).one :
    r = r0 /\ (Tree.route, Tree.root) = ((e.`plan_in.`branch, echo), root0) /\ (Embedding.at, Embedding.echo) =
      (e, echo) /\
    really_kept e echo root0 rs0 Tree.asked Tree.answers ==>
    res = tree_value e echo root0 r0 /\ really_kept e echo root0 rs0 Tree.asked Tree.answers] = 1%r.
proof.
move=> one_moment here; proc; case @[ambient]: (in_tree e echo r0) => inside; last first.
- rcondf 2; first by call (: true ==> true) => //; skip => &1 [#] -> _ _ -> ->.
  wp; call (real_salt e echo root0 rs0 r0 None one_moment here _) => //.
  by skip => &1 [#] !->> -> @/is_spared /= salt answers asked; rewrite inside /= => -[#] _ -> ->.
rcondt 2; first by call (: true ==> true) => //; skip => &1 [#] -> _ _ -> ->.
call (real_ask e echo root0 rs0 r0 (address e echo (real_answer root0 (salt_query e echo r0)) r0) None one_moment here
  _) => //.
call (real_salt e echo root0 rs0 r0 None one_moment here _) => //.
by skip => &1 [#] !->> -> @/is_spared /= salt answers asked; rewrite inside /= => -[#] -> -> -> ->.
qed.

lemma real_fetch e echo root0 rs1 log : coherent (rs1 ++ log) =>
  phoare [TreeKeyOracle(Guard(RealTree)).fetch :
    rs = rs1 /\ (Tree.route, Tree.root) = ((e.`plan_in.`branch, echo), root0) /\ (Embedding.at, Embedding.echo) =
      (e, echo) /\
    really_kept e echo root0 (rs1 ++ log) Tree.asked Tree.answers ==>
    res = map (tree_value e echo root0) rs1 /\ really_kept e echo root0 (rs1 ++ log) Tree.asked Tree.answers] = 1%r.
proof.
move=> one_moment; proc.
while ((Tree.route, Tree.root) = ((e.`plan_in.`branch, echo), root0) /\ (Embedding.at, Embedding.echo) = (e, echo) /\
    really_kept e echo root0 (rs1 ++ log) Tree.asked Tree.answers /\
    exists tail, rs1 = rs ++ tail /\ values = map (tree_value e echo root0) tail) (size rs); last first.
- wp; skip => &1 [#] !->> -> /=; split=> [|? ? rs values]; first by exists []; rewrite cats0.
  by split=> [_|-> [-> [tail [-> ->]]] //]; apply no_more.
move=> z; wp; exlim rs => left_over; case @[ambient]: (last witness left_over \in rs1 ++ log) => here; last first.
- exfalso => &1 [#] <- _ _ _ _ _ [tail [whole _]] /(move_last _ tail) [moved _] _.
  by move: here; rewrite whole moved !mem_cat.
call (real_one e echo root0 (rs1 ++ log) (last witness left_over) one_moment here).
skip => &1 [#] !->> -> [tail [whole ->]] /(move_last _ tail) [moved shorter] <- /= y answers asked [-> ->] /=.
by rewrite shorter /=; exists (last witness rs{1} :: tail); rewrite whole moved.
qed.

(* ---- The tag of an attempt was never asked for ---- *)

lemma attempt_is_new v p e echo root s asked answers salt :
  let value = tree_value e echo root in let mine = last_request p s in
  sound v s => distinct_nonces v.`nonces => is_attempt p s =>
  before_finished (target p) value s.`ledger => really_kept e echo root s.`log asked answers =>
  s.`delivered = Some (real_answer root (address e echo salt mine)) => address e echo salt mine \notin answers.
proof.
move=> value mine [order logged] distinct ^ /attempt_is_current now [_ [[alive [place running]] [_ [apart [_ +]]]]].
move=> + before [[dom [_ from]] real] tag; apply contra;
  rewrite tag dom /= => /from [r [/logged [^ now' [alive' [same due]] used]]].
case=> [[cut equal]|[inside [salt' [known equal]]]].
- by have := salt_link e echo r cut; rewrite -equal address_leaf eq_sym salt_is_no_leaf.
pose x := session s.`ledger (target p); pose y := session s.`ledger r.`asker; pose sender := opposite x.`role.
have wants : r.`want = Tag sender.
- have := address_leaf e echo salt' r; rewrite -equal address_leaf /mine /last_request {2}/request /= -/x -/sender.
  by case: (r.`want) => //= other; clear; smt().
have /= [prefix [sized flow]] := due_prefix _ _ (shape_of v _ _ order alive') due.
have seen : take (finished_place (flow_in y) sender) (messages y) = messages x.
- have := same_hash v s.`ledger mine r order apart now now' _; first by move: equal; rewrite /address /= => -[].
  by rewrite same wants /mine /last_request /request /= -/x -/y -place take_size => ->.
move: prefix sized used; rewrite wants /= -/y seen => prefix sized used; clear flow.
have other : y.`role <> x.`role.
- apply/negP => alike; suff equal_sessions : r.`asker = target p.
  + by move: used sized running; rewrite /y equal_sessions -/x; move: (finished_place _ _); clear; smt().
  have greeted : has_hello x.`role (messages x) by move: place; rewrite -/x; clear; smt().
  apply (same_nonce v s.`ledger) => //; first by case: order => + _; move: alive'; clear; smt().
  have := own_nonce _ _ (own_messages_of v _ _ order alive) greeted;
    have := own_nonce _ _ (own_messages_of v _ _ order alive').
  by rewrite -/x -/y alike; have [-> ->] := prefix_hello _ _ _ prefix greeted; rewrite /public_values_in /= => <- <-.
have role : y.`role = sender by move: other; rewrite /sender; clear; smt().
move: used; rewrite role /= => long; exists r.`asker; rewrite alive' -/x -/y other sized /=.
rewrite (take_nth witness) ?long ?seen /=; first by clear; smt().
have /= [_] := before _ alive'; rewrite -/y role long /= -wants -same => ->; do 2!congr.
rewrite /value /tree_value /= inside equal /=; congr.
have [-> //] := salt_unused e echo (real_answer root (salt_query e echo r)) salt' r _.
by move=> /known found; have := real (salt_query e echo r); rewrite domE found.
qed.

lemma attempt_in_tree v p w coins s : let e = all_challenges p w coins in
  in_order v s.`ledger => forges p.`branch => is_attempt p s => in_tree e (echo_in e s.`ledger) (last_request p s).
proof.
move=> e order /forging_plan [# kem is_sender draws] ^ /attempt_is_current ^ now [alive [_ due]] [_ [_ [checks _]]].
pose x := session s.`ledger (target p); apply (root_in_tree v _ _ _ (long_term_source (flow_in x) x.`role (again p))) =>
  //;
  last by rewrite /e /all_challenges /last_request /request /= is_sender.
move: alive due; rewrite /last_request {1 2 3}/request /= -/x => alive due.
have /= [offers _] := request_flow v _ _ (Tag (opposite x.`role)) order alive due.
have /= depends := request_depends v _ _ (Tag (opposite x.`role)) (long_term_source (flow_in x) x.`role (again p)) order
  alive due.
rewrite /is_root /= depends /draw_for offers /e /all_challenges /request /=.
by rewrite kem is_sender draws; move: checks; rewrite /is_checker -/x; move: (again p); clear; smt().
qed.

section.

declare module D <: Driver {-Simulation, -Embedding, -Tree}.
declare axiom D_ends (O <: QueryOracle {-D}) : islossless O.ask => islossless D(O).guess.

(* The game up to the attacker's last query. *)
local lemma plays p e echo root0 : e.`plan_in = p =>
  equiv [Simulator(D, TreeKeyOracle(Guard(RealTree))).play ~ Machine(D).play :
    ={glob D} /\ arg{1} = (wide_view e, border_of p, watched_of p) /\
    arg{2} = (wide_view e, border_of p, watched_of p, tree_value e echo root0) /\
    (Tree.route, Tree.root, Tree.asked, Tree.answers, Embedding.at, Embedding.echo){1} =
      ((p.`branch, echo), root0, [], empty, e, echo) ==>
    ={res, Simulation.now} /\ really_kept e echo root0 Simulation.now{2}.`log Tree.asked{1} Tree.answers{1}].
proof.
move=> <<-; have nothing : really_kept e echo root0 start.`log [] empty by split=> [|q];
  rewrite ?kept_nothing ?mem_empty.
proc; seq 5 6 : (={glob D, guess, v, Simulation.view, Simulation.border, Simulation.watched, Simulation.now} /\
  Embedding.value{2} = tree_value e echo root0 /\ (Tree.route, Tree.root){1} = ((e.`plan_in.`branch, echo), root0) /\
  (Embedding.at, Embedding.echo){1} = (e, echo) /\ sound Simulation.view{2} Simulation.now{2} /\
  really_kept e echo root0 Simulation.now{2}.`log Tree.asked{1} Tree.answers{1}).
- by wp; skip => &1 &2 [#] !-> /=; rewrite sound_start nothing.
if; [by move=> &1 &2 [#] _ _ -> | | by skip => &1 &2 [#] _ -> _ _ _ _ ->].
call (: ={Simulation.view, Simulation.border, Simulation.watched, Simulation.now} /\
  Embedding.value{2} = tree_value e echo root0 /\ (Tree.route, Tree.root){1} = ((e.`plan_in.`branch, echo), root0) /\
  (Embedding.at, Embedding.echo){1} = (e, echo) /\ sound Simulation.view{2} Simulation.now{2} /\
  really_kept e echo root0 Simulation.now{2}.`log Tree.asked{1} Tree.answers{1}); last first.
- by skip => &1 &2 [#] -> _ !-> _ /= b b' ? ? ? ? ? ? [#] -> _ ->.
proc; wp; rnd; exlim Simulation.view{2}, Simulation.now{2}, Simulation.watched{2}, q{2} => v s w q0.
case @[ambient]: (sound v s) => ok; last by exfalso => &1 &2 [#] <- <-; rewrite ok.
call {1} (real_fetch e echo root0 (wanted w s q0) s.`log (coherent_wanted v w s q0 ok)); wp; skip.
move=> &1 &2 [#] <<- <<- <<- <<- !->> _ /(really_kept_more _ _ _ _ (wanted w s q0)) -> /= values answers asked
  [-> after] k -> /=.
by rewrite (advance_lookup _ _ _ _ _ _ _ ok) (advance_sound _ _ _ _ _ _ _ ok) advance_log after.
qed.

local lemma finishes p v value : hoare [Machine(D).play : arg = (v, border_of p, watched_of p, value) ==>
  sound v Simulation.now /\ (forges p.`branch =>
    (Simulation.now.`delivered <> None => distinct_nonces v.`nonces) /\
    before_finished (target p) value Simulation.now.`ledger)].
proof.
apply (machine_keeps D D_ends v (border_of p) (watched_of p) value (fun (s : simulation) => forges p.`branch =>
  (s.`delivered <> None => distinct_nonces v.`nonces) /\
    before_finished (target p) value s.`ledger)) => /=.
- by rewrite /start /before_finished /live /no_books /=; clear; smt().
move=> s k q -> [order _] + forging => /(_ forging) [_ before]; rewrite /advance /watched_of forging /=.
case: (s.`delivered = None) => //= _; case _: (stops _ _ _) => //= goes.
exact (serve_before_finished v).
qed.

lemma tree_game route echo &m :
  Pr[WithRealTree(TreeUser(D)).main(route, echo) @ &m : res] =
  Pr[ForEcho.Rand(Wide(D)).f(random_plan route, echo) @ &m : res].
proof.
byequiv (: ={glob D} /\ arg{1} = (route, echo) /\ arg{2} = (random_plan route, echo) ==> ={res}) => //.
proc; inline Use(TreeUser(D), RealTree).main TreeUser(D, Guard(RealTree)).main Tree.reset.
inline TreeClaimant(D, Guard(RealTree)).claim TreeClaimant(D, Guard(RealTree)).follow Wide(D).main Wide(D).play
  Wide(D).run.
swap {1} 1 13; wp.
seq 16 14 : (={glob D} /\ r2{1} = (route, echo) /\ p0{1}.`branch = route /\ p1{2} = p0{1} /\ p{2} = p0{1} /\
  Embedding.echo{1} = echo /\ echo{!2} = echo /\ e{2} = Embedding.at{1} /\ e{2} = (all_challenges p0 w coins){1} /\
  value{2} = tree_value e{2} echo Tree.root{1} /\ (Tree.route, Tree.asked, Tree.answers){1} =
    ((route, echo), [], empty)).
- auto => &1 &2 [#] -> -> -> -> /= x ^ /planned_mem [branch _] -> /= w -> /= coins ->.
  by rewrite /attacked branch.
exlim p0{1}, w{1}, coins{1}, Tree.root{1} => p w coins root0.
pose e := all_challenges p w coins; pose f := tree_value e echo root0.
seq 1 1 : (={guess, Simulation.now} /\ (r2{1}, p0{1}, Tree.route{1}, Tree.root{1}, Embedding.at{1}, Embedding.echo{1}) =
    ((p.`branch, echo), p, (p.`branch, echo), root0, e, echo) /\
  (p1{2}, p{!2}, echo{!2}, e{!2}, value{2}) = (p, p, echo, e, f) /\
  really_kept e echo root0 Simulation.now{2}.`log Tree.asked{1} Tree.answers{1} /\
  sound (wide_view e) Simulation.now{2} /\ (forges p.`branch =>
    (Simulation.now{2}.`delivered <> None => distinct_nonces (wide_view e).`nonces) /\
    before_finished (target p) f Simulation.now{2}.`ledger)).
- call (: ={glob D} /\ arg{1} = (wide_view e, border_of p, watched_of p) /\
    arg{2} = (wide_view e, border_of p, watched_of p, f) /\
    (Tree.route, Tree.root, Tree.asked, Tree.answers, Embedding.at, Embedding.echo){1} =
      ((p.`branch, echo), root0, [], empty, e, echo) ==>
    ={res, Simulation.now} /\ really_kept e echo root0 Simulation.now{2}.`log Tree.asked{1} Tree.answers{1} /\
    sound (wide_view e) Simulation.now{2} /\ (forges p.`branch =>
      (Simulation.now{2}.`delivered <> None => distinct_nonces (wide_view e).`nonces) /\
      before_finished (target p) f Simulation.now{2}.`ledger)).
  + by conseq (plays p e echo root0 _) _ (finishes p (wide_view e) f) => //; rewrite /e /all_challenges.
  skip => &1 &2 [#] is_p is_w is_coins is_root_ -> -> <- -> -> -> -> is_e is_e' -> -> -> ->.
  by rewrite -is_e is_e' -is_p -is_w -is_coins -is_root_ -/e -/f /=.
exlim Simulation.now{2}, Tree.answers{1} => s answers; sp 1 0.
have own : e.`plan_in = p by rewrite /e /all_challenges.
if {1}; last first.
- rcondf {1} ^if; first by move=> &2; wp; skip => &1 [#] -> _ _ _ _ -> -> _ _ _ _ _ _ _ _ _ _ _ _ @/bet /=;
    case: (forges p.`branch).
  wp; skip => &1 &2 [#] -> <- _ -> -> _ -> _ _ 7!-> _ _ _; rewrite /= /bet /says.
  by case: (forges p.`branch) => //= _ ->.
rcondt {1} ^if; first by move=> &2; wp; call (: true ==> true) => //;
  skip => &1 [#] _ _ _ _ _ -> -> _ _ _ _ _ _ _ _ _ _ _ _ @/bet /= -> ->.
pose r := last_request p s; pose q := address e echo (real_answer root0 (salt_query e echo r)) r.
case @[ambient]: (sound (wide_view e) s /\ is_attempt p s) => [[^ ok [order logged] attempt]|otherwise]; last first.
- by exfalso => &1 &2 [#] -> <- _ _ -> _ -> _ _ _ _ _ _ _ _ _ _ ok _ forging; move: otherwise;
    rewrite /on_course forging ok /= => ->.
have one_moment : coherent (r :: s.`log).
- by exists (wide_view e) s.`ledger; split=> // r' /= [->|/logged []] //; apply attempt_is_current.
pose fresh := if q \in answers then None else Some q.
have other : is_cut e echo r => fresh <> Some (salt_query e echo r).
- move=> cut; rewrite /fresh; case: (q \in answers) => _ /=; first trivial.
  by apply/negP => equal; have := salt_link e echo r cut; rewrite -equal address_leaf eq_sym salt_is_no_leaf.
have unrelated : None <> Some q by done.
wp; call {1} (real_ask e echo root0 (r :: s.`log) r q None one_moment (mem_head r s.`log) unrelated).
inline Guard(RealTree).is_new; wp; call {1} (real_salt e echo root0 (r :: s.`log) r fresh one_moment
  (mem_head r s.`log) other).
skip => &1 &2 [#] -> <- <- _ -> _ 10!-> so_far _ + forging [_ guessed] => /(_ forging) [running before].
have /= := attempt_in_tree _ p w coins s order forging attempt; rewrite -/e guessed -/r => inside.
rewrite own (really_kept_more _ _ _ _ [r] _ _ so_far) /is_spared /= -/q inside.
split=> [|_ salt answers' asked [#] -> /= leads value ^ [books _] -> spared]; first by rewrite /fresh;
  case: (q \in answers).
rewrite leads /= => y _ _ [-> _]; rewrite /bet /says /on_course forging attempt /f -value /=.
have -> /= : is_tag q.`1.
- by rewrite /is_tag address_leaf /r /last_request /request /=; case: (opposite _).
have [given _] := attempt; case: (s.`delivered = Some (real_answer root0 q)) => [^ tag ->|]; last first.
- by move: given; move: (real_answer _ _) (s.`delivered); clear; smt().
have /= new := attempt_is_new _ p e echo root0 s _ _ (real_answer root0 (salt_query e echo r)) ok (running given)
  attempt before so_far tag.
move: spared; rewrite /fresh new /= => ^ still -> /=.
by have [+ _] := kept_next _ _ _ _ _ r q one_moment books (mem_head r s.`log) leads still; rewrite own => ->.
qed.

end section.
