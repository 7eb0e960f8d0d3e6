(* The game's outcomes as one distribution for each hybrid, and what is known of them. *)
require import AllCore List Distr DBool DList StdBigop StdOrder.
require import Session Primitives Assumptions Variants Kemtls Simulator KeyTree Reductions Bound.
require import Sampling Invariant Partners SimulatorCorrectness Freshness HybridArgument.
require Reflection.
import Bigreal.BRA RealOrder.

lemma serve_untested v t value g k q :
  serve v t value g k q = serve v (t + 1) value g k q \/
  exists i, is_tested (serve v t value g k q).`1 t i /\
    is_tested (serve v (t + 1) value g k q).`1 t i.
proof.
case: q => //= n i; case: (may_test g n i) => // -[acc _]; case: (n = t) => [<-|other].
- right; exists i; have tested : forall key, is_tested (record_test g n i key) n i.
  + by move=> key; have [] := test_recorded g n i key acc.
  by rewrite !tested.
by left; rewrite (_ : (n < t + 1) = (n < t)) //; move: other; clear; smt().
qed.

lemma repeated_in_world (w : world) g : w \in random_world => in_order (real_view w) g =>
  repeated_hello g =>
  !uniq (map nonce_of w.`2).
proof.
move=> /world_sizes [_ sized] order /(repeated_nonce _ _ order) [m m' [differ [within [within']]]].
rewrite /real_view /= -!(nth_map witness witness nonce_of) ?sized // => same; move: differ;
  apply contra => distinct.
by rewrite -(index_uniq witness m _ _ distinct) ?size_map ?sized // same index_uniq ?size_map
  ?sized.
qed.

lemma nonces_repeat_rarely : mu random_world (fun (w : world) => !uniq (map nonce_of w.`2)) <=
  nonce_collision.
proof.
rewrite (dprodEr _ _ (fun s => !uniq (map nonce_of s))) dlist_ll 1:keygen_lossless /=
  /nonce_collision.
suff <- : dmap session_coins nonce_of = random_nonce
  by apply/birthday/IntOrder.ltrW/max_sessions_positive.
apply eq_distr => x; rewrite dmapE (dprodEl _ _ (pred1 x)).
suff -> : is_lossless (keygen Ephemeral `*` (random_kem_coins Ephemeral `*` random_kem_coins
  LongTerm)) by done.
by rewrite !dprod_ll keygen_lossless !random_kem_coins_lossless.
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
  is_dated Simulation.now.`ledger /\ exists v, in_order v Simulation.now.`ledger.
proof.
proc; inline *; wp; call (: sound Simulation.view Simulation.now /\
  is_dated Simulation.now.`ledger).
- proc; auto => &1 [ok dated] k _ /=; rewrite advance_sound //= /advance /=.
  by case: (Simulation.now{1}.`delivered = None) => //= _; case: (stops _ _ _) => //=;
    apply serve_dated.
wp; rnd; skip => &1 _ w _ /=; split=> [|_ s [[order _] ->]]; last by exists (real_view w).
by rewrite sound_start /is_dated /start /no_books.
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
- by rewrite same /=; byphoare => //; hoare; conseq mixed_orderly.
by move=> /eq0_mu never x /never.
qed.

lemma untested_alike t (event : books -> bool -> bool) &m :
  (forall g b, event g b => site_of g t = None) =>
  Pr[Mixed(D).main(t) @ &m : event Simulation.now.`ledger res] =
  Pr[Mixed(D).main(t + 1) @ &m : event Simulation.now.`ledger res].
proof.
move=> untested; byequiv (: ={glob D} /\ arg{1} = t /\ arg{2} = t + 1 ==> _) => //; proc.
seq 1 1 : (#pre /\ ={w}); first by auto.
exlim w{2} => w; pose v := real_view w; pose tested := fun (s : simulation) =>
  exists i, is_tested s.`ledger t i.
pose together := fun s => sound v s /\ s.`delivered = None /\ !tested s.
pose apart := fun s s' => sound v s /\ sound v s' /\ tested s /\ tested s'.
have stays : forall c s k q, sound v s => tested s =>
  tested (advance v c nobody (real_value w) s k q).`1.
- move=> c s k q [order _] [i before]; exists i.
  by have [] := grows_tested v _ _ _ _ order (advance_grows v c nobody (real_value w) s k q) before.
call (machines_diverge D D_ends v t nobody (real_value w) v (t + 1) nobody (real_value w) together
  apart _ _ _ _ _ _).
- by rewrite /together /tested sound_start /is_tested /start /no_books.
- move=> s k q [ok [running _]];
    rewrite /together /apart !advance_sound // /tested !advance_serves ?never_stops //=.
  case: (serve_untested v t (real_value w) s.`ledger k q) => [->|[i [one two]]] /=; last by right;
    split; exists i.
  by case: (exists i, is_tested _ t i).
- by move=> s s' [_ [_ [_ seen]]]; rewrite /together seen.
- by move=> s s' k q [ok [ok' [seen seen']]]; rewrite /apart advance_sound // ok' seen' stays.
- by move=> s s' k q [ok [ok' [seen seen']]]; rewrite /apart advance_sound // ok seen stays.
skip => &1 &2 [#] <- -> -> -> -> /=;
  split=> // _ b b' s s' [[[-> ->] _] //|[_ [_ [@/tested /= seen seen']]]].
have never : forall g b, (exists i, is_tested g t i) => !event g b.
- by move=> g guess some; apply/negP => /untested; rewrite /site_of /= some /=;
    do !case: (_ /\ _).
by rewrite !never.
qed.

lemma hellos_repeat_rarely c &m :
  Pr[Mixed(D).main(c) @ &m : repeated_hello Simulation.now.`ledger] <= nonce_collision.
proof.
byphoare => //; proc.
seq 1 : (!uniq (map nonce_of w.`2)) nonce_collision 1%r 1%r 0%r (w \in random_world) => //;
  first by auto.
- by rnd; skip => &1 _ /=; apply nonces_repeat_rarely.
hoare; exlim w => w0; call (machine_sound D D_ends (real_view w0));
  skip => &1 [#] <- drawn /= distinct s [order _].
by apply/negP => /(repeated_in_world _ _ drawn order).
qed.

end section.

(* ---- The game itself ---- *)

section.

declare module A <: Attacker {-Challenger, -Simulation, -Embedding}.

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
  Pr[Secrecy(A).main(counts) @ &m : event Challenger.books res] =
  mean ends (fun real coin g b => event g (guessed counts real coin g b)).
proof.
move=> same.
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
have given : forall real coin, Pr[Given.main((counts, event), (real, coin)) @ &m : res] =
  chance (ends (b2i (!real) * max_sessions)) (fun g b => event g (guessed counts real coin g b)).
- move=> real coin; rewrite same /=.
  byequiv (: ={glob A} /\ arg{1} = ((counts, event), (real, coin)) /\
    arg{2} = b2i (!real) * max_sessions ==> _) => //.
  by proc *; inline {1} 1; wp; call (game_is_mixed A); auto => />.
by rewrite !big_consT big_nil /= !given !dprod1E !dbool1E /mean /= b2i0 b2i1 /=; field.
qed.

lemma hash_game &m :
  Pr[Collision(ToHash(A)).main() @ &m : res] = Pr[Secrecy(A).main(predT) @ &m :
    has_collision Challenger.books].
proof.
byequiv (: ={glob A} /\ arg{2} = predT ==> _) => //; proc *;
  inline Collision(ToHash(A)).main ToHash(A).find; wp.
call (: ={arg, glob A} ==> ={Challenger.books}); first by sim.
skip => &1 &2 [-> ->] /= g g' ->; rewrite /has_collision.
have : forall pair, pair \in collisions g' => collide pair by move=> pair /mem_filter [].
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
