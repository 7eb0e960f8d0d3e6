(* For one plan and one guess of the peer, the real game and the embedded one end alike, unless the
   KEM fails. *)
require import AllCore List Distr DList StdOrder.
require import Session Primitives Assumptions Variants Kemtls Simulator KeyTree Reductions.
require import Sampling KemErrors Invariant Partners TargetGuess SimulatorCorrectness KemHop ChallengeInjection
  Finished.
import RealOrder.

(* What a plan asks of the real game. *)
op counts (p : plan) (g : books) =
  if forges p.`branch then is_deceived p g else as_planned p g.

op aim (p : plan) (g : books) (guess : bool) = bet p (counts p g) (forges p.`branch \/ guess).

op aim_at (p : plan) (u : party) (g : books) (guess : bool) =
  bet p (counts p g /\ peer_of p g = u) (forges p.`branch \/ guess).

lemma counted_peer v p g : in_order v g => counts p g => 0 <= peer_of p g < parties p.`branch.
proof.
move=> order; rewrite /counts; case: (forges p.`branch) =>
  [/forging_plan [kem _] /(deceived_is_not_safe v _ _ order kem)|_].
- by rewrite /parties -/(attacked p) kem => -[].
by move=> /(planned_linked v _ _ order) [s] @/is_linked /= [# _ _ _ _ _ -> ->].
qed.

lemma pair_is_generated k h : has_pair k h => dmap random_world (fun w => pair_in w k h) = keygen k.
proof.
rewrite /has_pair /pair_in; case: k => /= within.
- rewrite (second_of _ _ (fun coins => ephemeral_pair (nth witness coins h))) 1:dlist_ll 1:keygen_lossless.
  by rewrite -pairs_are_generated -{2}(one_entry session_coins max_sessions h) 1:session_coins_lossless //
    dmap_comp.
by rewrite (first_of _ _ (fun keys => nth witness keys h)) ?one_entry ?dlist_ll ?session_coins_lossless
  ?keygen_lossless.
qed.

section.

declare module D <: Driver {-Simulation, -Embedding}.
declare axiom D_ends (O <: QueryOracle {-D}) : islossless O.ask => islossless D(O).guess.

(* Until the attacker deviates, the machine with the view v' and the values `value` is the real one. *)
local op imitates p u pk (w : world) v' (value : request -> key) =
  resembles p u pk (real_view w) v' /\
  forall g r, in_order (real_view w) g => !deviates p u pk g => current g r => real_value w r = value r.

local lemma secrecy_injected p u pk w v' value : !forges p.`branch => imitates p u pk w v' value =>
  equiv [Machine(D).play ~ Machine(D).play :
    ={glob D} /\ arg{1} = (real_view w, border_of p, nobody, real_value w) /\
    arg{2} = (v', border_of p, watched_of p, value) ==>
    aim_at p u Simulation.now{1}.`ledger res{1} = verdict p u value Simulation.now{2} res{2}].
proof.
move=> secrecy [alike same]; rewrite /watched_of secrecy /=.
conseq (resembling_machines D p u pk (real_view w) v' (border_of p) nobody (real_value w) value pred0 D_ends
  alike _ _ _).
- by move=> &1 &2 _ b b' s s' @/pred0 /= <-; rewrite /aim_at /verdict /counts /on_course /says secrecy.
- by rewrite /pred0.
- by rewrite /pred0.
by move=> g r order on_plan _; apply same.
qed.

local lemma forgery_injected p u pk w v' value : forges p.`branch => imitates p u pk w v' value =>
  equiv [Machine(D).play ~ Machine(D).play :
    ={glob D} /\ arg{1} = (real_view w, border_of p, nobody, real_value w) /\
    arg{2} = (v', border_of p, watched_of p, value) ==>
    aim_at p u Simulation.now{1}.`ledger res{1} => verdict p u value Simulation.now{2} res{2}].
proof.
move=> explicit [^ alike [nonces [keys [key _]]] same]; rewrite /watched_of explicit /=.
have [kem _] := forging_plan p explicit;  pose v := real_view w.
pose together := fun s => sound v s /\ s.`delivered = None /\ !deviates p u pk s.`ledger /\
  before_finished (target p) value s.`ledger.
pose apart := fun s t => sound v s /\ (t.`delivered <> None \/ deviates p u pk t.`ledger) /\
  (safe p u pk s.`ledger \/ verdict p u value t true).
conseq (machines_diverge D D_ends v (border_of p) nobody (real_value w) v' (border_of p) (target p)
  value together apart nonces _ _ _ _ _ _).
- move=> &1 &2 _ guess1 guess2 s t ending; rewrite /aim_at /bet /counts explicit /= => -[deceived peer].
  case: ending => [[[_ ->>] [_ [_ [_ before]]]]|[[order _] [_ [is_safe|wins]]]].
  + by case: deceived => _ [/before /= [->]].
  + have [_] := deceived_is_not_safe v _ _ order kem deceived.
    by move: key; rewrite /holder kem keys peer /= => ->; rewrite is_safe.
  by move: wins; rewrite /verdict /says explicit.
- by rewrite keys.
- by rewrite /together !sound_start starts_on_plan /start /before_finished /live /no_books /= /#.
- move=> s k q _ [^ ok [order _] [running [on_plan before]]].
  have after := advance_sound v (border_of p) nobody (real_value w) s k q ok.
  move: after; rewrite (advance_ext v _ _ (real_value w) value s k q ok).
  + by move=> r /(wanted_current _ _ _ _ _ order); apply (same _ r order on_plan).
  move=> after; have ledger_is : (advance v (border_of p) nobody value s k q).`1.`ledger =
    (serve v (border_of p) value s.`ledger k q).`1.
  + by rewrite (advance_serves _ _ _ _ _ _ _ running (never_stops _ _)).
  case: (stops (target p) s.`ledger q) => [stopped|goes].
  + right; split; first exact after.
    split; first by rewrite /advance /= running stopped.
    by rewrite ledger_is; apply (at_finished v v' p u value _ pk s k q true explicit ok running stopped on_plan).
  have still := serve_before_finished v (border_of p) value (target p) _ k q order goes before.
  have := deviates_safe p u pk value _ explicit still.
  move: still; rewrite -ledger_is => still is_safe.
  have -> : advance v' (border_of p) (target p) value s k q = advance v' (border_of p) nobody value s k q.
  + by rewrite (advance_serves _ _ _ _ _ _ _ running goes) (advance_serves _ _ _ _ _ _ _ running (never_stops _ _)).
  rewrite /together /apart after /=.
  have [<-|[/is_safe -> -> //]] := resembling_advance p u pk v v' (border_of p) nobody value s k q alike order.
  rewrite after still /=; move: is_safe; case: (deviates _ _ _ _) => /= [-> //|].
  by rewrite (advance_serves _ _ _ _ _ _ _ running (never_stops _ _)).
- by move=> s t [_ [[+|+] _]]; rewrite /together => ->.
- move=> s t k q [^ ok [order _] [parted either]].
  have ^ after [order' _] := advance_sound v (border_of p) nobody (real_value w) s k q ok.
  rewrite /apart after parted /=; case: either => [is_safe|-> //]; left.
  exact (grows_safe v _ _ _ _ _ order order' (advance_grows _ _ _ _ _ _ _) is_safe).
move=> s t k q ^ before [ok [parted either]]; case: (t.`delivered = None) => [running|stopped];
  last by rewrite /advance /= stopped.
move: parted either; rewrite {1}/verdict /bet /says explicit running /= => lost is_safe.
by rewrite /apart ok is_safe (grows_deviates _ _ _ _ _ (advance_grows _ _ _ _ _ _ _) lost).
qed.

local module Injected = {
  var fails : bool

  proc main(p : plan, u : party) : bool = {
    var w, coins, w', guess;
    w <$ random_world;
    coins <$ random_kem_coins (attacked p);
    w' <- inject_coins (drawn p) (sender p) w coins;
    fails <- kem_fails (attacked p) (pair_in w (attacked p) (holder p u)) coins;
    guess <@ Machine(D).play(real_view w', border_of p, nobody, real_value w');
    return aim_at p u Simulation.now.`ledger guess;
  }
}.

local lemma injected_is_real pl ul &m : is_plan pl => 0 <= ul < parties pl.`branch =>
  Pr[Mixed(D).main(border_of pl) @ &m : aim_at pl ul Simulation.now.`ledger res] =
    Pr[Injected.main(pl, ul) @ &m : res].
proof.
move=> valid party; have [within _] := plan_ends pl ul valid party; byequiv => //; proc.
seq 1 3 : (={glob D} /\ w{1} = w'{2} /\ c{1} = border_of pl /\ (p, u){2} = (pl, ul)); last first.
- by call (: ={arg, glob D} ==> ={res, Simulation.now}); [sim | auto].
rndsem* {2} 0; rnd; skip => &1 &2 [#] -> -> -> -> /=.
by have @/redraws @/dmap @/(\o) -> := coins_redrawn (drawn pl) _ within.
qed.

local lemma rarely_fails pl ul &m : is_plan pl => 0 <= ul < parties pl.`branch =>
  Pr[Injected.main(pl, ul) @ &m : Injected.fails] <= kem_error (attacked pl).
proof.
move=> valid party; have [_ within] := plan_ends pl ul valid party; byphoare (: arg = (pl, ul) ==> _) => //; proc.
seq 2 : (kem_fails (attacked p) (pair_in w (attacked p) (holder p u)) coins) (kem_error (attacked pl)) 1%r 1%r
  0%r => //.
- rndsem 0; rnd (fun (x : _ * _) => kem_fails (attacked pl) (pair_in x.`1 (attacked pl) (holder pl ul)) x.`2).
  skip => &1 [[-> ->] _] /=; rewrite /kem_error -(pair_is_generated _ _ within) dmap_dprodL dmapE dprod_dlet.
  by rewrite /dmap /(\o).
by hoare; call (: true) => //; auto.
qed.

local lemma injected_embedded pl ul : is_plan pl => 0 <= ul < parties pl.`branch =>
  equiv [Injected.main ~ Embedded(D).main :
  ={glob D} /\ arg{1} = (pl, ul) /\ arg{2} = (true, (pl, ul)) ==>
  !Injected.fails{1} => (res{1} => res{2}) /\ (!forges pl.`branch => res{2} => res{1})].
proof.
move=> valid party; have [within _] := plan_ends pl ul valid party; proc;
  inline Embedded(D).inside Embedded(D).run; wp.
pose pair := fun w => pair_in w (attacked pl) (holder pl ul).
pose sent := fun w => encapsulate (attacked pl) (pair w).`1.
seq 4 14 : (={glob D} /\ (p, u){1} = (pl, ul) /\ (p0, u0){2} = (pl, ul) /\
  (!Injected.fails{1} =>
   imitates pl ul (pair w1{2}).`1 w'{1} (narrow_view pl w1{2} ul (pair w1{2}).`1 ct{2}) value{2})).
- wp; rnd {2}; auto => &1 &2 [#] -> -> -> -> -> /= w ^ sampled -> /= x -> /=.
  rewrite random_secret_lossless /= => _ _ correct;
    have injected := coins_injected pl w x within sampled.
  rewrite /imitates /pair /=; split; first by have /= := injected_view pl ul w x _ injected.
  move=> g r.
  by have /= := injected_value (real_view (inject_coins (drawn pl) (sender pl) w x)) pl ul w x _ g r party
    injected correct.
exlim w'{1}, w1{2}, ct{2}, value{2} => w' w ct value.
case @[ambient]: (imitates pl ul (pair w).`1 w' (narrow_view pl w ul (pair w).`1 ct) value) => alike; last first.
- call {1} (machine_ends D D_ends); call {2} (machine_ends D D_ends); skip.
  by move=> &1 &2 [#] <- <- <- <- _ _ _ _ _; rewrite alike /= => ->.
case @[ambient]: (forges pl.`branch) => explicit.
- call (forgery_injected pl ul _ _ _ _ explicit alike); skip.
  by move=> &1 &2 [#] <- <- <- <- -> -> -> -> -> _ @/pair /= ? ? ? ? + _.
call (secrecy_injected pl ul _ _ _ _ explicit alike); skip.
by move=> &1 &2 [#] <- <- <- <- -> -> -> -> -> _ @/pair /= ? ? ? ? ->.
qed.

lemma aim_at_most pl ul &m : is_plan pl => 0 <= ul < parties pl.`branch =>
  Pr[Mixed(D).main(border_of pl) @ &m : aim_at pl ul Simulation.now.`ledger res] <=
  Pr[Embedded(D).main(true, (pl, ul)) @ &m : res] + kem_error (attacked pl).
proof.
move=> valid party; rewrite (injected_is_real pl ul &m valid party) Pr[mu_split Injected.fails] RField.addrC
  ler_add.
- by byequiv (injected_embedded pl ul valid party) => // /#.
by apply (ler_trans _ _ _ _ (rarely_fails pl ul &m valid party)); rewrite Pr[mu_sub].
qed.

lemma aim_at_least pl ul &m : is_plan pl => 0 <= ul < parties pl.`branch => !forges pl.`branch =>
  Pr[Embedded(D).main(true, (pl, ul)) @ &m : res] <=
  Pr[Mixed(D).main(border_of pl) @ &m : aim_at pl ul Simulation.now.`ledger res] + kem_error (attacked pl).
proof.
move=> valid party secrecy; rewrite (injected_is_real pl ul &m valid party).
apply (ler_trans Pr[Injected.main(pl, ul) @ &m : res \/ Injected.fails]).
- byequiv (: ={glob D} /\ arg{1} = (true, (pl, ul)) /\ arg{2} = (pl, ul) ==> res{1} => res{2} \/
    Injected.fails{2}) => //.
  by symmetry; conseq (injected_embedded pl ul valid party) => /#.
rewrite Pr[mu_or]; have := rarely_fails pl ul &m valid party.
have : 0%r <= Pr[Injected.main(pl, ul) @ &m : res /\ Injected.fails] by rewrite Pr[mu_ge0].
by clear; smt().
qed.

end section.
