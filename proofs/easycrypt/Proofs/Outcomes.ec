(* The game's outcomes as one distribution for each hybrid, and what is known of them. *)
require import AllCore List Distr DBool DList StdBigop StdOrder.
require import Session Primitives Assumptions Variants Kemtls Simulator KeyTree Reductions Bound.
require import Tables Sampling Invariant Partners SimulatorCorrectness Freshness HybridArgument.
require KemErrors Reflection.
import Bigreal.BRA RealOrder.

op has_charge (v : view) (t : int) (g : books) = exists n i, is_tested g n i /\ charged v.`nonces g n i = t.

lemma serve_untested v t value g k q :
  serve v t value g k q = serve v (t + 1) value g k q \/
  (has_charge v t (serve v t value g k q).`1 /\ has_charge v t (serve v (t + 1) value g k q).`1).
proof.
case: q => //= n i; case: (may_test g n i) => // -[acc _]; case: (charged v.`nonces g n i = t) => [mine|other].
- right; have tested : forall key, has_charge v t (record_test g n i key).
  + by move=> key; exists n i; have [-> _] /= := test_recorded g n i key acc; rewrite test_keeps_charges.
  by rewrite !tested.
left; move: other; move: (charged _ _ _ _) => m other.
by rewrite (_ : (m < t + 1) = (m < t)) //; move: other; clear; smt().
qed.

lemma repeated_in_world (w : world) : w \in random_world => uniq (map nonce_of w.`2) =>
  distinct_nonces (real_view w).`nonces.
proof.
move=> /world_sizes [_ sized] distinct; rewrite /distinct_nonces no_collisions_in =>
  m m' /mem_range within /mem_range within'.
rewrite /real_view /= -!(nth_map witness witness nonce_of) ?sized // => same.
by rewrite -(index_uniq witness m _ _ distinct) ?size_map ?sized // same index_uniq ?size_map ?sized.
qed.

lemma nonces_repeat_rarely : mu random_world (fun w => !distinct_nonces (real_view w).`nonces) <= nonce_collision.
proof.
apply (ler_trans (mu random_world (fun (w : world) => !uniq (map nonce_of w.`2)))).
- by apply mu_le => w /repeated_in_world /contra.
rewrite (dprodEr _ _ (fun s => !uniq (map nonce_of s))) dlist_ll 1:keygen_lossless /= /nonce_collision.
by rewrite -KemErrors.nonces_are_random; apply/birthday/IntOrder.ltrW/max_sessions_positive.
qed.

section.

declare module D <: Driver {-Simulation, -Embedding}.
declare axiom D_ends (O <: QueryOracle {-D}) : islossless O.ask => islossless D(O).guess.

local clone Reflection as Reflect with type Proc.a <- int, type Proc.r <- books * bool proof *.

local module Ending = {
  proc p(c : int) : books * bool = {
    var guess; guess <@ Mixed(D).main(c); return (Simulation.now.`ledger, guess);
  }
}.

lemma endings_exist &m : exists (ends : int -> ending distr),
  forall c event, chance (ends c) event = Pr[Mixed(D).main(c) @ &m :
    event Simulation.now.`ledger res].
proof.
have [d same] := Reflect.reflection_res Ending; exists (d (glob Ending){m}) => c event;
  rewrite /chance (same &m).
byequiv (: ={arg, glob D} ==> res{1} = (Simulation.now.`ledger, res){2}) => //.
by proc *; inline {1} 1; wp; call (: ={arg, glob D} ==> ={res, Simulation.now}); [sim | auto].
qed.

local hoare mixed_orderly : Mixed(D).main : true ==>
  (is_dated Simulation.now.`ledger /\ exists v, in_order v Simulation.now.`ledger) /\
    !repeated_hello Simulation.now.`ledger.
proof.
proc; seq 1 : true => //; exlim w, c => w0 c0.
call (machine_keeps D D_ends (real_view w0) c0 nobody (real_value w0) (fun (s : simulation) =>
  is_dated s.`ledger /\ !repeated_hello s.`ledger) _ _).
- by rewrite /is_dated /repeated_hello /has_greeted /live /start /no_books /=; move: own_hello; clear; smt().
- move=> s k q distinct ok /= [dated _]; have [order _] := advance_sound _ c0 nobody (real_value w0) s k q ok.
  rewrite (hellos_differ _ _ order distinct) /advance /=.
  by case: (s.`delivered = None) => //= _; case: (stops _ _ _) => //=; apply serve_dated.
by skip => &1 [#] <- <- /= s [[order _] [-> ->]] /=; exists (real_view w0).
qed.

lemma endings_orderly (ends : int -> ending distr) &m :
  (forall c event, chance (ends c) event = Pr[Mixed(D).main(c) @ &m :
    event Simulation.now.`ledger res]) =>
  forall c, is_orderly (ends c).
proof.
move=> same c; split.
- have := same c (fun _ _ => true); rewrite /chance /is_lossless /predT /= => ->.
  by byphoare => //; proc; call (machine_ends D D_ends); auto; rewrite random_world_lossless.
have : chance (ends c) (fun g _ => !(is_dated g /\ exists v, in_order v g)) = 0%r.
- by rewrite same /=; byphoare => //; hoare; conseq mixed_orderly => &1 _ s [->].
by move=> /eq0_mu never x /never.
qed.

lemma untested_alike wide t (event : books -> bool -> bool) &m : (forall g b, event g b => at_site wide t None g) =>
  Pr[Mixed(D).main(t) @ &m : event Simulation.now.`ledger res] =
  Pr[Mixed(D).main(t + 1) @ &m : event Simulation.now.`ledger res].
proof.
move=> untested; byequiv (: ={glob D} /\ arg{1} = t /\ arg{2} = t + 1 ==> _) => //; proc.
seq 1 1 : (#pre /\ ={w}); first by auto.
exlim w{2} => w; pose v := real_view w; pose tested := fun (s : simulation) => has_charge v t s.`ledger.
pose together := fun s => sound v s /\ s.`delivered = None /\ !tested s.
pose apart := fun s s' => distinct_nonces v.`nonces /\ sound v s /\ sound v s' /\ tested s /\ tested s'.
have stays : forall c s k q, sound v s => tested s => tested (advance v c nobody (real_value w) s k q).`1.
- move=> c s k q [order _] [n i [^ before [acc _] mine]]; exists n i;
    have growth := advance_grows v c nobody (real_value w) s k q.
  by rewrite (grows_charged v _ _ _ _ _ order growth acc); have [] := grows_tested v _ _ _ _ order growth before.
call (machines_diverge D D_ends v t nobody (real_value w) v (t + 1) nobody (real_value w) together apart _ _ _ _
  _ _ _).
- by rewrite /together /tested /has_charge sound_start /is_tested /start /no_books.
- move=> s k q distinct [ok [running _]].
  rewrite /together /apart distinct !advance_sound // /tested !advance_serves ?never_stops //=.
  by case: (serve_untested v t (real_value w) s.`ledger k q) => [->|-> //] /=; case: (has_charge _ _ _).
- by move=> s s' [_ [_ [_ [_ seen]]]]; rewrite /together seen.
- by move=> s s' k q [distinct [ok [ok' [seen seen']]]]; rewrite /apart distinct advance_sound // ok' seen' stays.
- by move=> s s' k q [distinct [ok [ok' [seen seen']]]]; rewrite /apart distinct advance_sound // ok seen stays.
skip => &1 &2 [#] <- -> -> -> -> /=.
split=> // _ b b' s s' [[[-> ->] _] //|[distinct [[order _] [[order' _] [@/tested /= seen seen']]]]].
have never : forall g b, in_order v g => has_charge v t g => !event g b.
- move=> g guess orderly [n i [some mine]]; apply/negP => /untested [cover].
  have /= [+ _] := charged_to v wide g n i orderly distinct cover some; rewrite mine => own.
  by rewrite /site_of /= (_ : exists i, is_own_test g t i) /=; [exists i | case: (_ /\ _)].
by rewrite !never.
qed.

lemma hellos_never_repeat c &m : Pr[Mixed(D).main(c) @ &m : repeated_hello Simulation.now.`ledger] = 0%r.
proof. by byphoare => //; hoare; conseq mixed_orderly. qed.

end section.

(* ---- The game itself ---- *)

section.

declare module A <: Attacker {-Challenger, -Simulation, -Embedding}.

declare axiom A_ends : islossless A(Challenger).guess.

local lemma rarely_aborts c &m :
  Pr[Mixed(Front(A)).main(c) @ &m : !distinct_nonces Simulation.view.`nonces] <= nonce_collision.
proof.
byphoare => //; proc.
seq 1 : (!distinct_nonces (real_view w).`nonces) nonce_collision 1%r 1%r 0%r => //.
- by rnd; skip => &1 _ /=; apply nonces_repeat_rarely.
by hoare; inline Machine(Front(A)).play; wp; sp; if; [call (: true ==> true) => // | ]; skip => &1 [#] !->>.
qed.

(* The simulator is the game, unless nonces collide. *)
local lemma play_is_mixed real (event : books -> bool -> bool) &m :
  let played = Pr[Play(A).main(real) @ &m : event Challenger.books res] in
  let mixed = Pr[Mixed(Front(A)).main(b2i (!real) * max_handshakes) @ &m : event Simulation.now.`ledger res] in
  `|played - mixed| <= nonce_collision /\ (!event no_books false => mixed <= played).
proof.
pose c := b2i (!real) * max_handshakes; move=> played mixed; have rare := rarely_aborts c &m.
pose both := Pr[Mixed(Front(A)).main(c) @ &m : event Simulation.now.`ledger res /\
  distinct_nonces Simulation.view.`nonces].
pose lost := Pr[Mixed(Front(A)).main(c) @ &m : event Simulation.now.`ledger res /\
  !distinct_nonces Simulation.view.`nonces].
have parts : mixed = both + lost by rewrite /mixed Pr[mu_split distinct_nonces Simulation.view.`nonces].
have above : played <= Pr[Mixed(Front(A)).main(c) @ &m : event Simulation.now.`ledger res \/
  !distinct_nonces Simulation.view.`nonces].
- rewrite /played; byequiv (game_is_mixed A A_ends) => // &1 &2.
  by case: (distinct_nonces _) => //= -[-> ->].
have below : forall (kept : bool), (kept => !event no_books false) =>
  Pr[Mixed(Front(A)).main(c) @ &m : event Simulation.now.`ledger res /\
    (kept \/ distinct_nonces Simulation.view.`nonces)] <= played.
- move=> kept never; rewrite /played; byequiv (: ={glob A} /\ arg{1} = c /\ arg{2} = real ==> _) => //; symmetry.
  conseq (game_is_mixed A A_ends) => [/> | &1 &2 _ b b' g s v];
    case: (distinct_nonces _) => /= [[-> ->] //|[-> ->]].
  by move: never; rewrite /start /=; case: kept => // _ ->.
split=> [|never]; last by have /= := below true; rewrite never /mixed.
have /= := below false; rewrite -/both.
have : lost <= Pr[Mixed(Front(A)).main(c) @ &m :
  !distinct_nonces Simulation.view.`nonces] by rewrite /lost Pr[mu_sub].
have : 0%r <= lost by rewrite /lost Pr[mu_ge0].
move: above; rewrite Pr[mu_or] -/mixed -/lost; move: rare parts.
by clear below; move: played mixed both lost nonce_collision; clear; smt().
qed.

local clone Average as Bits with
  type input <- (books -> bool) * (books -> bool -> bool), type t <- bool * bool proof *.

local module Given = {
  proc main(i : (books -> bool) * (books -> bool -> bool), x : bool * bool) : bool = {
    var guess;
    guess <@ Play(A).main(x.`1);
    return i.`2 Challenger.books (guessed i.`1 x.`1 x.`2 Challenger.books guess);
  }
}.

lemma game_mean (ends : int -> ending distr) counts (event : books -> bool -> bool) &m :
  (forall c event, chance (ends c) event = Pr[Mixed(Front(A)).main(c) @ &m :
    event Simulation.now.`ledger res]) =>
  let played = Pr[Secrecy(A).main(counts) @ &m : event Challenger.books res] in
  let mixed = mean ends (fun real coin g b => event g (guessed counts real coin g b)) in
  `|played - mixed| <= nonce_collision /\ ((forall b, !event no_books b) => mixed <= played).
proof.
move=> same /=.
have -> : Pr[Secrecy(A).main(counts) @ &m : event Challenger.books res] =
          Pr[Bits.Rand(Given).f({0,1} `*` {0,1}, (counts, event)) @ &m : res].
- byequiv (: ={glob A} /\ arg{1} = counts /\ arg{2} = ({0,1} `*` {0,1}, (counts, event)) ==>
    _) => //; proc; inline Given.main; wp.
  call (: ={arg, glob A} ==> ={res, Challenger.books}); first by sim.
  wp; conseq (: _ ==> x{2} = (real, coin){1}); first by move=> />.
  rndsem* {1} 0; rnd; skip => &1 &2 [#] _ _ -> _; rewrite dprod_dlet /dmap /(\o) /=.
  by case=> real coin ->.
rewrite (Bits.total_prob Given [(true, true); (true, false); (false, true); (false, false)]).
- by split=> // -[[] []]; rewrite supp_dprod /= !supp_dbool.
have given : forall real coin, let played = Pr[Given.main((counts, event), (real, coin)) @ &m : res] in
  let mixed = chance (ends (b2i (!real) * max_handshakes)) (fun g b => event g (guessed counts real coin g b)) in
  `|played - mixed| <= nonce_collision /\ ((forall b, !event no_books b) => mixed <= played).
- move=> real coin; rewrite same /=.
  have -> : Pr[Given.main((counts, event), (real, coin)) @ &m : res] =
    Pr[Play(A).main(real) @ &m : event Challenger.books (guessed counts real coin Challenger.books res)].
  + byequiv (: ={glob A} /\ arg{1} = ((counts, event), (real, coin)) /\ arg{2} = real ==> _) => //.
    by proc *; inline {1} 1; wp; call (: ={arg, glob A} ==> ={res, Challenger.books}); [sim | auto => />].
  have /= [-> less] /= := play_is_mixed real (fun g b => event g (guessed counts real coin g b)) &m.
  by move=> never; apply/less/never.
have := given true true; have := given true false; have := given false true; have := given false false.
rewrite !big_consT big_nil /= !dprod1E !dbool1E /mean /= b2i0 b2i1 /=; do 4!(move: (chance _ _) => ?).
by move: (forall b, !event no_books b) nonce_collision; clear; smt().
qed.

lemma hash_game &m :
  Pr[Collision(ToHash(A)).main() @ &m : res] = Pr[Secrecy(A).main(predT) @ &m :
    has_collision Challenger.books].
proof.
byequiv (: ={glob A} /\ arg{2} = predT ==> _) => //; proc *;
  inline Collision(ToHash(A)).main ToHash(A).find; wp.
call (: ={arg, glob A} ==> ={Challenger.books}); first by sim.
skip => &1 &2 [-> ->] /= g g' ->; rewrite /has_collision.
have : forall pair, pair \in collisions g' => collide pair by move=> pair /collisions_collide [? []].
by case: (collisions g') => [|pair rest /= -> //]; rewrite /collide.
qed.

lemma multi_stage_game (event : books -> bool -> bool) &m :
  Pr[MultiStage(A).main() @ &m : event Challenger.books res] =
  Pr[Secrecy(A).main(all_tests_fresh) @ &m :
    event Challenger.books (res \/ some_malicious_acceptance Challenger.books)].
proof.
byequiv (: ={glob A} /\ arg{2} = all_tests_fresh ==> _) => //; proc *; inline {1} 1; wp.
by call (: ={arg, glob A} ==> ={res, Challenger.books});
  [sim | skip => &1 &2 [-> ->] /= ? ? ? ? [-> ->]].
qed.

end section.
