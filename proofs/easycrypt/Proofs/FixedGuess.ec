(* For one plan, the real game and the embedded one end alike, unless the KEM fails. *)
require import AllCore List Distr StdOrder.
require import Session Primitives Assumptions Variants Kemtls Simulator KeyTree Reductions.
require import Invariant Partners TargetGuess SimulatorCorrectness KemHop ChallengeInjection.
require import Finished.
import RealOrder.

(* What a plan asks of the real game. *)
op aim (p : plan) (g : books) (guess : bool) =
  if forges p.`branch then unpartnered (checker p.`branch) p.`target p.`named g else bet p g guess.

lemma starts_on_plan p pk : !deviates p pk start.`ledger.
proof. by rewrite /deviates /start /no_books /live /= /#. qed.

section.

declare module D <: Driver {-Simulation, -Embedding}.
declare axiom D_ends (O <: QueryOracle {-D}) : islossless O.ask => islossless D(O).guess.

local lemma secrecy_injected p w pair x w' :
  injected p w pair x w' => !kem_fails (attacked p) pair x =>
  let sent = encapsulate (attacked p) pair.`1 x in
  equiv [Machine(D).play ~ Machine(D).play :
    ={glob D} /\ arg{1} = (real_view w', border_of p, nobody, real_value w') /\
    arg{2} = (embedded_view p w pair.`1 sent.`1, border_of p, nobody,
      embedded_value p w pair.`2 sent.`1 sent.`2) ==>
    bet p Simulation.now{1}.`ledger res{1} = bet p Simulation.now{2}.`ledger res{2}].
proof.
move=> is_injected correct sent; have keys := injected_keys p w pair x w' sent.`1 is_injected.
pose v := real_view w'; pose v' := embedded_view p w pair.`1 sent.`1;
  pose value := embedded_value p w pair.`2 sent.`1 sent.`2.
pose together := fun s => sound v s /\ sound v' s /\ s.`delivered = None /\
  !deviates p pair.`1 s.`ledger.
pose apart := fun s t => sound v s /\ sound v' t /\ deviates p pair.`1 s.`ledger /\
  deviates p pair.`1 t.`ledger.
conseq (machines_diverge D D_ends v (border_of p) nobody (real_value w') v' (border_of p) nobody
  value together apart _ _ _ _ _ _).
- move=> &1 &2 _ guess1 guess2 s t [[[-> ->] _] //|[[order _] [[order' _] [lost lost']]]].
  have key : v'.`public_key (attacked p) (holder p) = pair.`1 by rewrite /v' /embedded_view.
  rewrite /bet; have -> : !as_planned p s.`ledger by apply/negP =>
    /(planned_does_not_deviate v _ _ order); rewrite keys key.
  by have -> : !as_planned p t.`ledger by apply/negP => /(planned_does_not_deviate v' _ _ order');
    rewrite key.
- by rewrite keys.
- by rewrite /together !sound_start starts_on_plan /start.
- move=> s k q [ok [ok' [running on_plan]]].
  have after := advance_sound v (border_of p) nobody (real_value w') s k q ok.
  have after' := advance_sound v' (border_of p) nobody value s k q ok'.
  have /= := injected_advance p w pair x w' (border_of p) nobody s k q is_injected correct ok on_plan
    running (never_stops _ _).
  rewrite -/sent -/v -/v' -/value /together /apart after after' /=; case=> [same|-> //].
  by move: after; rewrite same => -> /=; rewrite {1}advance_serves ?never_stops // /=;
    case: (deviates _ _ _).
- by move=> s t [_ [_ [_ lost]]]; rewrite /together lost.
- move=> s t k q [ok [ok' [lost lost']]]; rewrite /apart advance_sound // ok' lost' /=.
  exact (grows_deviates _ _ _ _ (advance_grows _ _ _ _ _ _ _) lost).
move=> s t k q [ok [ok' [lost lost']]]; rewrite /apart advance_sound // ok lost /=.
exact (grows_deviates _ _ _ _ (advance_grows _ _ _ _ _ _ _) lost').
qed.

local lemma forgery_injected p w pair x w' :
  is_plan p => forges p.`branch => injected p w pair x w' => !kem_fails (attacked p) pair x =>
  let sent = encapsulate (attacked p) pair.`1 x in
  equiv [Machine(D).play ~ Machine(D).play :
    ={glob D} /\ arg{1} = (real_view w', border_of p, nobody, real_value w') /\
    arg{2} = (embedded_view p w pair.`1 sent.`1, border_of p, p.`target,
      embedded_value p w pair.`2 sent.`1 sent.`2) ==>
    unpartnered (checker p.`branch) p.`target p.`named Simulation.now{1}.`ledger =>
      verdict p w sent.`1 sent.`2 Simulation.now{2} res{2}].
proof.
move=> valid explicit is_injected correct sent; have keys := injected_keys p w pair x w' sent.`1 is_injected.
have [# kem _ holds] := forging_plan p valid explicit; pose c := checker p.`branch.
pose v := real_view w'; pose v' := embedded_view p w pair.`1 sent.`1;
  pose value := embedded_value p w pair.`2 sent.`1 sent.`2.
pose together := fun s => sound v s /\ sound v' s /\ s.`delivered = None /\
  !deviates p pair.`1 s.`ledger /\
  before_finished c p.`target value s.`ledger.
pose apart := fun s t => sound v s /\ (t.`delivered <> None \/ deviates p pair.`1 t.`ledger) /\
  (safe c p.`target p.`named pair.`1 s.`ledger \/ verdict p w sent.`1 sent.`2 t true).
conseq (machines_diverge D D_ends v (border_of p) nobody (real_value w') v' (border_of p) p.`target
  value together apart _ _ _ _ _ _).
- move=> &1 &2 _ guess1 guess2 s t
    [[[_ ->] [[order _] [_ [_ [_ before]]]]]|[[order _] [_ [is_safe|wins]]]] is_unpartnered.
  + case: is_unpartnered => checks [_ [^ acc [alive _] [role _]]].
    have [long _] := checker_knows_peer v c _ _ order checks acc role.
    by have := before _ alive long; rewrite role.
  + have := safe_not_unpartnered v _ _ _ _ order is_unpartnered.
    by rewrite keys /embedded_view /= holds kem /= is_safe.
  by move: wins; rewrite /verdict /conclude /= explicit.
- by rewrite keys.
- by rewrite /together !sound_start starts_on_plan /start /before_finished /live /no_books /= /#.
- move=> s k q [^ ok [order _] [ok' [running [on_plan before]]]].
  have after := advance_sound v (border_of p) nobody (real_value w') s k q ok.
  have after' := advance_sound v' (border_of p) p.`target value s k q ok'.
  have ledger_is : (advance v (border_of p) nobody (real_value w') s k q).`1.`ledger =
    (serve v (border_of p) value s.`ledger k q).`1.
  + rewrite advance_serves ?never_stops // /= (serve_ext v _ (real_value w') value) //.
    by move=> r /(requests_current _ _ _ _ order);
      apply (injected_value _ _ _ _ _ _ _ _ is_injected correct order on_plan).
  case: (stops p.`target s.`ledger q) => [stopped|goes].
  + right; split=> //; split; first by rewrite /advance /= running stopped.
    by rewrite ledger_is; apply (at_finished v v' p w pair.`2 sent.`1 sent.`2).
  have still := serve_before_finished v (border_of p) value c p.`target _ k q order goes before.
  have := deviates_safe v p pair.`1 value _ valid explicit (serve_in_order v (border_of p) value _ k q order)
    still.
  move: still; rewrite -ledger_is => still is_safe.
  have /= := injected_advance p w pair x w' (border_of p) p.`target s k q is_injected correct ok
    on_plan running goes.
  rewrite -/sent -/v -/v' -/value /together /apart after after' /=;
    case=> [same|[/is_safe -> -> //]].
  move: after still is_safe; rewrite same => -> -> /=; case: (deviates _ _ _) => /= [-> //|].
  by rewrite advance_serves.
- by move=> s t [_ [[+|+] _]]; rewrite /together => ->.
- move=> s t k q [^ ok [order _] [parted either]].
  have ^ after [order' _] := advance_sound v (border_of p) nobody (real_value w') s k q ok.
  rewrite /apart after parted /=; case: either => [is_safe|-> //]; left.
  exact (grows_safe v _ _ _ _ _ _ order order' (advance_grows _ _ _ _ _ _ _) is_safe).
move=> s t k q ^ before [ok [parted either]]; case: (t.`delivered = None) => [running|stopped];
  last by rewrite /advance /= stopped.
move: parted either; rewrite {1}/verdict /conclude /= explicit running /= => lost is_safe.
by rewrite /apart ok is_safe (grows_deviates _ _ _ _ (advance_grows _ _ _ _ _ _ _) lost).
qed.

local module Injected = {
  var fails : bool

  proc main(p : plan) : bool = {
    var w, pair, coins, w', guess;
    w <$ random_world;
    pair <$ keygen (attacked p);
    coins <$ random_kem_coins (attacked p);
    w' <- inject p w pair coins;
    fails <- kem_fails (attacked p) pair coins;
    guess <@ Machine(D).play(real_view w', border_of p, nobody, real_value w');
    return aim p Simulation.now.`ledger guess;
  }
}.

local lemma injected_is_real p0 &m : is_plan p0 =>
  Pr[Mixed(D).main(border_of p0) @ &m : aim p0 Simulation.now.`ledger res] =
    Pr[Injected.main(p0) @ &m : res].
proof.
move=> valid; byequiv => //; proc.
seq 1 4 : (={glob D} /\ w{1} = w'{2} /\ c{1} = border_of p0 /\ p{2} = p0); last first.
- by call (: ={arg, glob D} ==> ={res, Simulation.now}); [sim | auto].
rndsem* {2} 0; rnd; skip => &1 &2 [#] -> -> -> -> /=.
by have @/dmap @/(\o) -> := injection_keeps_world p0 valid.
qed.

local lemma rarely_fails p0 &m : Pr[Injected.main(p0) @ &m : Injected.fails] <=
  kem_error (attacked p0).
proof.
byphoare (: p = p0 ==> _) => //; proc;
  seq 1 : (p = p0) 1%r (kem_error (attacked p0)) 0%r 0%r (p = p0) => //; first by auto.
seq 2 : (kem_fails (attacked p) pair coins) (kem_error (attacked p0)) 1%r 1%r 0%r => //.
- rndsem 0; rnd (fun (x : _ * _) => kem_fails (attacked p0) x.`1 x.`2); skip => &1 [-> _] /=.
  by rewrite /kem_error dprod_dlet /dmap /(\o).
- by hoare; call (: true) => //; auto.
by hoare; auto.
qed.

local lemma injected_embedded p0 : is_plan p0 =>
  equiv [Injected.main ~ Embedded(D).main : ={glob D, p} /\ p{1} = p0 /\ real{2} ==>
    !Injected.fails{1} => (res{1} => res{2}) /\ (!forges p0.`branch => res{2} => res{1})].
proof.
move=> valid; proc.
seq 5 6 : (={glob D, p, w, pair, coins} /\ p{1} = p0 /\ injected p0 w{1} pair{1} coins{1} w'{1} /\
  Injected.fails{1} = kem_fails (attacked p0) pair{1} coins{1} /\
  ct{2} = (encapsulate (attacked p0) pair{1}.`1 coins{1}).`1 /\
    root{2} = (encapsulate (attacked p0) pair{1}.`1 coins{1}).`2).
- wp; rnd {2}; auto => &1 &2 [#] -> <- -> -> /= w ^ drawn -> pair /= -> x /= ->.
  by rewrite random_secret_lossless inject_is_injected.
exlim w{1}, pair{1}, coins{1}, w'{1} => w pair x w'.
have [[is_injected correct]|otherwise] :
  (injected p0 w pair x w' /\ !kem_fails (attacked p0) pair x) \/
  !(injected p0 w pair x w' /\ !kem_fails (attacked p0) pair x) by case: (_ /\ _).
- have [explicit|secrecy] : forges p0.`branch \/ !forges p0.`branch by case: (forges _).
  + call (forgery_injected p0 w pair x w' valid explicit is_injected correct); skip.
    by move=> &1 &2 [#] <<- <<- <<- <<- -> <<- <<- <<- <<- ->> _ _ ->> ->> @/watched_of @/aim;
      rewrite explicit /= => ? ? ? + _.
  call (secrecy_injected p0 w pair x w' is_injected correct); skip.
  move=> &1 &2 [#] <<- <<- <<- <<- -> <<- <<- <<- <<- ->> _ _ ->> ->> @/watched_of @/aim @/verdict
    @/conclude /=.
  by rewrite secrecy /= => ? ? ? ? ->.
call {1} (machine_ends D D_ends); call {2} (machine_ends D D_ends); skip.
by move=> &1 &2 [#] <- <- <- <- _ _ _ _ _ _ is_injected -> _ _; move: otherwise;
  rewrite is_injected /= => ->.
qed.

lemma aim_at_most p &m : is_plan p =>
  Pr[Mixed(D).main(border_of p) @ &m : aim p Simulation.now.`ledger res] <=
  Pr[Embedded(D).main(true, p) @ &m : res] + kem_error (attacked p).
proof.
move=> valid; rewrite (injected_is_real p &m valid) Pr[mu_split Injected.fails] RField.addrC ler_add.
- by byequiv (injected_embedded p valid) => // /#.
by apply (ler_trans _ _ _ _ (rarely_fails p &m)); rewrite Pr[mu_sub].
qed.

lemma aim_at_least p &m : is_plan p => !forges p.`branch =>
  Pr[Embedded(D).main(true, p) @ &m : res] <=
  Pr[Mixed(D).main(border_of p) @ &m : aim p Simulation.now.`ledger res] + kem_error (attacked p).
proof.
move=> valid secrecy; rewrite (injected_is_real p &m valid).
apply (ler_trans Pr[Injected.main(p) @ &m : res \/ Injected.fails]).
- byequiv (: ={glob D} /\ arg{1} = (true, p) /\ arg{2} = p ==>
    res{1} => res{2} \/ Injected.fails{2}) => //.
  by symmetry; conseq (injected_embedded p valid) => /#.
rewrite Pr[mu_or]; have := rarely_fails p &m; have : 0%r <= Pr[Injected.main(p) @ &m : res /\
  Injected.fails] by rewrite Pr[mu_ge0].
by clear; smt().
qed.

end section.
