(* Once the challenge's secret is random, the guess of the peer can be dropped: each party gets a
   challenge, and nobody sees those of the other parties. Then the guess of an echo is added. *)
require import AllCore List Distr DList RealFLub StdBigop StdOrder.
require import Session Primitives Assumptions Variants Kemtls Simulator KeyTree Reductions Bound.
require import Sampling KemErrors Invariant Partners TargetGuess SimulatorCorrectness ChallengeInjection KemHop
  KeyTreePaths.
require Reflection.
import Bigreal.BRA RealOrder.

(* ---- A bet splits by any property of the outcome ---- *)

op idle (p : plan) = b2r (bet p false false).

lemma bet_excess p (d : 'o distr) (counted yes : 'o -> bool) : is_lossless d =>
  mu d (fun o => bet p (counted o) (yes o)) - idle p =
  (1%r - 2%r * idle p) * mu d (fun o => counted o /\ bet p true (yes o) <> bet p false false).
proof.
move=> ll; have off : forall b, bet p false b = bet p false false by move=> b; apply idle_bet.
move: off; rewrite /idle; move: (bet p false false) => [] off @/b2r /=.
- rewrite (mu_eq _ _ (predC (fun o => counted o /\ bet p true (yes o) <> true))); last by rewrite mu_not ll; ring.
  by move=> o @/predC /=; case: (counted o) => _ /=; rewrite ?off //; case: (bet _ _ _).
by apply mu_eq => o /=; case: (counted o) => _ /=; rewrite ?off //; case: (bet _ _ _).
qed.

lemma mu_cases (d : 'o distr) (event : 'o -> bool) (f : 'o -> 'x) xs : uniq xs =>
  mu d (fun o => event o /\ f o \in xs) = big predT (fun x => mu d (fun o => event o /\ f o = x)) xs.
proof.
elim: xs => [|x xs ih [new distinct]]; first by rewrite big_nil mu0_false.
rewrite big_consT /= -(ih distinct) -mu_disjoint; last by apply mu_eq => /#.
by move=> o; move: new; clear; smt().
qed.

lemma bet_cases p (d : 'o distr) (counted yes : 'o -> bool) (f : 'o -> 'x) xs : is_lossless d => uniq xs =>
  (forall o, o \in d => counted o => f o \in xs) =>
  mu d (fun o => bet p (counted o) (yes o)) - idle p =
  big predT (fun i => mu d (fun o => bet p (counted o /\ f o = i) (yes o)) - idle p) xs.
proof.
move=> ll distinct within; pose wins := fun o => counted o /\ bet p true (yes o) <> bet p false false.
rewrite bet_excess // -/wins (mu_eq_support _ _ (fun o => wins o /\ f o \in xs)).
- by move=> o /within @/wins /=; case: (counted o) => //= _ ->.
rewrite mu_cases // mulr_sumr; apply eq_bigr => i _ /=.
by rewrite (bet_excess p d (fun o => counted o /\ f o = i)) //; congr; apply mu_eq => o @/wins /=; rewrite andbAC.
qed.

(* ---- The machine with a challenge for each party ---- *)

type outcome = { counted : bool; said : bool; peer : int; echoed : echo }.

(* An average over the plan, for one kind of echo. *)
clone Average as ForEcho with type input <- echo, type t <- plan proof *.

module Wide (D : Driver) = {
  (* With a guess of the echo, it has the values of the key tree. *)
  proc run(p : plan, echo : echo option, w : world, coins : kem_coins list) : outcome = {
    var root, e, value, guess;
    root <$ random_secret (attacked p);
    e <- all_challenges p w coins;
    value <- if echo = None then embedded_value e root else tree_value e (oget echo) root;
    guess <@ Machine(D).play(wide_view e, border_of p, watched_of p, value);
    return {| counted = on_course p Simulation.now;
              said = says p Simulation.now guess (value (last_request p Simulation.now));
              peer = peer_of p Simulation.now.`ledger; echoed = echo_in e Simulation.now.`ledger |};
  }

  proc play(p : plan, echo : echo option) : outcome = {
    var w, coins, o;
    w <$ random_world;
    coins <$ dlist (random_kem_coins (attacked p)) (parties p.`branch);
    o <@ run(p, echo, w, coins);
    return o;
  }

  proc main(echo : echo, p : plan) : bool = {
    var o;
    o <@ play(p, Some echo);
    return bet p (o.`counted /\ o.`echoed = echo) o.`said;
  }
}.

(* ---- The other parties' challenges ---- *)

(* A session of another party than u has received that party's challenge. *)
op is_guessed (p : plan) (u : party) (w : world) (coins : kem_coins list) (g : books) =
  attacked p = LongTerm /\ exists n, 0 <= n < max_sessions /\
    let h = (session g n).`owner in
    is_party h /\ h <> u /\ has_received p g n (encapsulate LongTerm (pair_in w LongTerm h).`1
      (nth witness coins h)).`1.

lemma grows_guessed p u w coins g h : grows g h => is_guessed p u w coins g => is_guessed p u w coins h.
proof.
move=> growth [kem [n [within [party [other /(grows_received _ _ h _ _ growth) [got owner]]]]]].
by split=> //; exists n; rewrite /= owner.
qed.

lemma hard_to_guess pair ct : pair \in keygen LongTerm =>
  mu (random_kem_coins LongTerm) (fun x => (encapsulate LongTerm pair.`1 x).`1 = ct) <= ciphertext_guess.
proof.
move=> generated; rewrite /ciphertext_guess; pose chance := fun (pair : pkey * skey) => if pair \in keygen LongTerm
  then p_max (dmap (random_kem_coins LongTerm) (fun coins => (encapsulate LongTerm pair.`1 coins).`1)) else 0%r.
apply (ler_trans (chance pair)); last first.
- by apply flub_upper_bound; exists 1%r => x @/chance /=; case: (x \in keygen LongTerm) => // _; apply pmax_le1.
by rewrite /chance /= generated /=; apply (ler_trans _ _ _ _ (pmax_upper_bound _ ct)); rewrite dmap1E.
qed.

lemma guess_is_not_negative : 0%r <= ciphertext_guess.
proof.
have /witness_support [pair [_ generated]] : 0%r < weight (keygen LongTerm) by rewrite keygen_lossless.
exact (ler_trans _ _ _ (ge0_mu _ _) (hard_to_guess pair witness generated)).
qed.

lemma rarely_guessed p u w g : w \in random_world =>
  mu (dlist (random_kem_coins (attacked p)) (parties p.`branch)) (fun coins => is_guessed p u w coins g) <=
  guessing_loss p.`branch.
proof.
move=> /supp_dprod [+ _]; rewrite supp_dlist 1:IntOrder.ltrW 1:max_parties_positive => -[sized /allP generated].
rewrite /is_guessed /guessing_loss /parties -/(attacked p); case: (attacked p) => /=; first by rewrite mu0.
pose hits := fun (coins : kem_coins list) n => let h = (session g n).`owner in
  is_party h /\ (encapsulate LongTerm (pair_in w LongTerm h).`1 (nth witness coins h)).`1 =
    ciphertext_taken p (session g n).
have {2}-> : max_sessions = size (range 0 max_sessions) by rewrite size_range; smt(max_sessions_positive).
apply (ler_trans _ _ _ _ (mu_has_leM hits (dlist (random_kem_coins LongTerm) max_parties) (range 0 max_sessions)
  ciphertext_guess _)).
- by apply mu_le => coins _ /= [n [within [party [_ [_ [_ same]]]]]]; apply hasP; exists n; rewrite mem_range.
move=> n _ @/hits /=; move: (session g n).`owner (ciphertext_taken _ _) => h ct.
case: (is_party h) => /= [party|_]; last by rewrite mu0 guess_is_not_negative.
apply (ler_trans _ _ _ _ (hard_to_guess (pair_in w LongTerm h) ct _)); last by apply generated;
  rewrite /pair_in /= mem_nth sized.
by rewrite -{2}(one_entry (random_kem_coins LongTerm) max_parties h) 1:random_kem_coins_lossless // dmapE.
qed.

lemma wide_resembles p u w coins x : 0 <= u < parties p.`branch => size coins = parties p.`branch =>
  let pk = (pair_in w (attacked p) (holder p u)).`1 in
  resembles p u pk (wide_view (all_challenges p w (put coins u x)))
    (narrow_view p w u pk (encapsulate (attacked p) pk x).`1).
proof.
move=> party sized; rewrite /resembles /narrow_view /wide_view /all_challenges /real_view /misses /=.
do !split; [by apply fun_ext => k; apply fun_ext => h; case _: (_ /\ _) => //= -[-> ->] | move=> n d to _ |
  by move=> h; case: (_ /\ _)].
rewrite nth_put ?sized //; move: party; rewrite /parties -/(attacked p).
by move: (attacked p) (drawn p) (sender p) (holder p) (pair_in w) (coins_in w); clear; smt().
qed.

lemma same_roots v p u w coins x root g r : 0 <= u < parties p.`branch => size coins = parties p.`branch =>
  in_order v g => !is_guessed p u w coins g => current g r =>
  embedded_value (all_challenges p w (put coins u x)) root r =
  embedded_value (one_challenge p w u (encapsulate (attacked p) (pair_in w (attacked p) (holder p u)).`1 x).`1)
    root r.
proof.
move=> party sized ^ order [few _] unseen ^ now [alive [same _]]; apply derive_ext => s depends /=.
congr; last by rewrite /all_challenges /one_challenge.
have owner : (session g r.`asker).`owner = r.`host by rewrite {2}same /request.
have [input _] := depends.
have : attacked p = LongTerm => s = taken p r => r.`host <> u =>
  (encapsulate LongTerm (pair_in w LongTerm r.`host).`1 (nth witness coins r.`host)).`1 <> kem_ciphertext s r.`seen.
- move=> kem ->> other; move: unseen; apply contra => hit; split=> //; exists r.`asker.
  rewrite /= (owner_is_party v) // owner other hit (request_received v) //=.
  by move: alive few; clear; smt().
rewrite /is_root /all_challenges /one_challenge /= !nth_put ?sized //; move: party;
  rewrite /parties /taken /holder -/(attacked p).
by move: input (depends_on s r) (attacked p) (drawn p) (sender p) (receiver p) (pair_in w) (kem_ciphertext s _); clear;
  smt().
qed.

(* The game of the reduction to the KEM, and whether a session was given another party's challenge. *)
module Narrow (D : Driver) = {
  proc main(real : bool, p : plan, u : party) : bool * bool = {
    var w, bit, coins;
    w <$ random_world;
    bit <@ Embedded(D).inside(real, p, u, w);
    coins <$ dlist (random_kem_coins (attacked p)) (parties p.`branch);
    return (bit, is_guessed p u w coins Simulation.now.`ledger);
  }
}.

section.

declare module D <: Driver {-Simulation, -Embedding}.
declare axiom D_ends (O <: QueryOracle {-D}) : islossless O.ask => islossless D(O).guess.

(* A game that differs from it only after such a guess is near it. *)
lemma near_narrow b pl ul (x : real) &m :
  x <= Pr[Narrow(D).main(b, pl, ul) @ &m : res.`1 \/ res.`2] =>
  Pr[Narrow(D).main(b, pl, ul) @ &m : res.`1 /\ !res.`2] <= x =>
  `|Pr[Embedded(D).main(b, (pl, ul)) @ &m : res] - x| <= guessing_loss pl.`branch.
proof.
have -> : Pr[Embedded(D).main(b, (pl, ul)) @ &m : res] = Pr[Narrow(D).main(b, pl, ul) @ &m : res.`1].
- byequiv => //; proc; rnd {2}; call (: ={arg, glob D} ==> ={res}); first by sim.
  by auto => /> *; rewrite dlist_ll random_kem_coins_lossless.
have : Pr[Narrow(D).main(b, pl, ul) @ &m : res.`2] <= `|guessing_loss pl.`branch|.
- byphoare (: p = pl ==> _) => //; proc.
  seq 2 : true 1%r `|guessing_loss pl.`branch| 0%r 0%r (p = pl /\ w \in random_world) => //.
  + by call (: true ==> true) => //; auto.
  rnd; skip => &1 [#] -> drawn /=.
  exact (ler_trans _ _ _ (rarely_guessed pl u{1} w{1} Simulation.now{1}.`ledger drawn) (ler_norm _)).
have : Pr[Narrow(D).main(b, pl, ul) @ &m : res.`1 /\ res.`2] <= Pr[Narrow(D).main(b, pl, ul) @ &m : res.`2].
- by rewrite Pr[mu_sub].
have : 0%r <= Pr[Narrow(D).main(b, pl, ul) @ &m : res.`1 /\ res.`2] by rewrite Pr[mu_ge0].
have : Pr[Narrow(D).main(b, pl, ul) @ &m : res.`1] =
  Pr[Narrow(D).main(b, pl, ul) @ &m : res.`1 /\ res.`2] + Pr[Narrow(D).main(b, pl, ul) @ &m : res.`1 /\ !res.`2].
- by rewrite Pr[mu_split res.`2].
rewrite Pr[mu_or] ger0_norm; last by move: (guessing_loss _); clear; smt().
rewrite /guessing_loss; case: (kem_of pl.`branch = Ephemeral) => // _.
by rewrite mulr_ge0 ?guess_is_not_negative le_fromint IntOrder.ltrW max_sessions_positive.
qed.

local module Redrawn = {
  proc main(p : plan, u : party) : outcome = {
    var w, others, x, coins, o;
    w <$ random_world;
    others <$ dlist (random_kem_coins (attacked p)) (parties p.`branch);
    x <$ random_kem_coins (attacked p);
    coins <- put others u x;
    o <@ Wide(D).run(p, None, w, coins);
    return o;
  }
}.

local lemma redrawn_is_narrow pl ul : 0 <= ul < parties pl.`branch =>
  equiv [Redrawn.main ~ Narrow(D).main : ={glob D} /\ arg{1} = (pl, ul) /\ arg{2} = (false, pl, ul) ==>
    !res{2}.`2 => bet pl (res{1}.`counted /\ res{1}.`peer = ul) res{1}.`said = res{2}.`1].
proof.
move=> party; proc; swap {2} 3 -1; inline Wide(D).run Embedded(D).inside Embedded(D).run; wp.
seq 9 8 : (={glob D, w} /\ (p0, u0, w0){2} = (pl, ul, w{2}) /\ (p, u){2} = (pl, ul) /\ !real0{2} /\
  (p0, echo, w0){1} = (pl, None, w{1}) /\ coins0{1} = put coins{2} ul coins0{2} /\ root{1} = random{2} /\
  size coins{2} = parties pl.`branch).
- auto => &1 &2 [#] -> -> -> -> -> -> /= w -> /= coins ^ drawn -> /= x -> /= root -> /=.
  by apply (supp_dlist_size _ _ _ _ drawn); move: party; clear; smt().
exlim w{2}, coins{2}, coins0{2}, random{2} => w coins x root.
case @[ambient]: (size coins = parties pl.`branch) => sized; last by exfalso => &1 &2 [#] _ <-; rewrite sized.
pose pk := (pair_in w (attacked pl) (holder pl ul)).`1; pose ct := (encapsulate (attacked pl) pk x).`1.
pose e := all_challenges pl w (put coins ul x); have /= alike := wide_resembles pl ul w coins x party sized.
call (resembling_machines D pl ul pk (wide_view e) (narrow_view pl w ul pk ct) (border_of pl) (watched_of pl)
  (embedded_value e root) (embedded_value (one_challenge pl w ul ct) root) (is_guessed pl ul w coins) D_ends
    alike _ _ _).
- by rewrite /is_guessed /has_received /live /no_books /=; move: (session _); clear; smt().
- by move=> g h; apply grows_guessed.
- by move=> g r order _; apply (same_roots (wide_view e)).
wp; skip => &1 &2 [#] <<- <<- <<- <<- -> !->> -> !->> _ @/verdict @/e @/ct @/pk /=.
done.
qed.

(* The game of the reduction to the KEM, with a random secret, is the wide one when the peer is u. *)
local lemma narrow_is_wide pl ul &m : 0 <= ul < parties pl.`branch =>
  `|Pr[Embedded(D).main(false, (pl, ul)) @ &m : res] -
    Pr[Wide(D).play(pl, None) @ &m : bet pl (res.`counted /\ res.`peer = ul) res.`said]| <=
      guessing_loss pl.`branch.
proof.
move=> party; pose wins := fun (o : outcome) => bet pl (o.`counted /\ o.`peer = ul) o.`said.
have -> : Pr[Wide(D).play(pl, None) @ &m : bet pl (res.`counted /\ res.`peer = ul) res.`said] =
  Pr[Redrawn.main(pl, ul) @ &m : wins res].
- byequiv (: ={glob D} /\ arg{1} = (pl, None) /\ arg{2} = (pl, ul) ==> ={res});
    [| by [] | by move=> &1 &2 -> @/wins].
  proc; call (: ={arg, glob D} ==> ={res}); first by sim.
  seq 1 1 : (#pre /\ ={w}); first by auto.
  conseq (: _ ==> ={coins}); first by move=> />.
  rndsem* {2} 0; rnd; skip => &1 &2 [#] _ -> _ -> -> _ /=.
  by have @/redraws @/dmap @/(\o) /= -> :=
    redraws_entry _ _ _ _ _ (redraws_whole _ (random_kem_coins_lossless (attacked pl))) party.
apply near_narrow.
- by byequiv (redrawn_is_narrow pl ul party) => // &1 &2 @/wins /=; case: (res{2}.`2) => //= _ ->.
byequiv (: ={glob D} /\ arg{1} = (false, pl, ul) /\ arg{2} = (pl, ul) ==>
  res{1}.`1 /\ !res{1}.`2 => wins res{2}) => //.
by symmetry; conseq (redrawn_is_narrow pl ul party) => [/# | &1 &2 _ o x @/wins /=]; case: (x.`2) => //= _ ->.
qed.

(* The key tree has the right values unless there is an echo that was not expected. *)
local lemma guess_of_echo pl i &m :
  Pr[Wide(D).play(pl, None) @ &m : bet pl (res.`counted /\ res.`echoed = i) res.`said] =
  Pr[Wide(D).main(i, pl) @ &m : res].
proof.
byequiv (: ={glob D} /\ arg{1} = (pl, None) /\ arg{2} = (i, pl) ==> _) => //.
proc; inline Wide(D).play Wide(D).run; wp.
seq 8 10 : (={glob D, root, e} /\ (p0, echo0){1} = (pl, None) /\ (p1, echo1, echo, p){2} = (pl, Some i, i, pl)).
- by auto => />.
exlim e{1}, root{1} => e root; pose v := wide_view e; pose f := embedded_value e root; pose f' := tree_value e i root.
pose lost := fun (s : simulation) => echo_in e s.`ledger <> NoEcho /\ echo_in e s.`ledger <> i.
have same : forall s r, sound v s => !lost s => current s.`ledger r => f r = f' r.
- move=> s r [order _] fine now; rewrite /f' tree_value_is_embedded // => /(doubled_is_echoed v e _ r order now) found.
  by move: fine; rewrite /lost found; clear; smt().
have stays : forall c w value s k q, lost s => lost (advance v c w value s k q).`1.
- by move=> c w value s k q ^ + [/(grows_echoed e _ _ (advance_grows v c w value s k q)) kept _]; rewrite /lost kept.
call (machines_diverge D D_ends v (border_of pl) (watched_of pl) f v (border_of pl) (watched_of pl) f'
  (fun s => sound v s /\ !lost s) (fun s t => lost s /\ lost t) _ _ _ _ _ _ _); simplify.
- by rewrite sound_start /lost /echo_in /= (_ : !live start.`ledger _) // /live /start /no_books /=; move: (sender _);
    clear; smt().
- move=> s k q _ [^ ok [order _] fine]; rewrite (advance_ext v _ _ f f' s k q ok).
  + by move=> r /(wanted_current _ _ _ _ _ order); apply (same s r ok fine).
  by rewrite (advance_sound _ _ _ _ _ _ _ ok) /=; case: (lost _).
- by move=> s t [_ ->].
- by move=> s t k q [one ->]; rewrite stays.
- by move=> s t k q [-> two]; rewrite stays.
wp; skip => &1 &2 [#] <<- <<- -> <<- <<- !->> /= b b' s t [[[-> ->] [ok fine]]|[[_ ->] [_ ->]]]; last by rewrite /bet.
have := same_bet pl (echo_in e t.`ledger = i) f f' t b' _; first by move=> _ r; apply (same t r ok fine).
by rewrite /f /f' => ->.
qed.

local clone Reflection as Reflect with type Proc.a <- plan, type Proc.r <- outcome proof *.

local module Exact = { proc p(p : plan) : outcome = { var o; o <@ Wide(D).play(p, None); return o; } }.

local lemma wide_in_range pl : hoare [Wide(D).play : p = pl ==>
  res.`echoed \in echoes pl.`branch /\ (res.`counted => 0 <= res.`peer < parties pl.`branch)].
proof.
proc; inline Wide(D).run; wp; seq 9 : (p0 = pl /\ e.`plan_in = pl); first by auto => @/all_challenges />.
exlim e, value => e f; call (machine_keeps D D_ends (wide_view e) (border_of pl) (watched_of pl) f predT _ _) => //.
skip => &1 [#] <- <- -> own /= s [[order _] _]; split; last by move=> /(course_is_plan _ _ _ order) [].
rewrite /echoes /echo_in -/(attacked pl) -own /=; case _: (live _ _ /\ _) => [[_ [_ [_ [_ [kem _]]]]]|_] /=.
- by rewrite -kem /kem_for /echo_for /=; case: (pdk _).
by case: (attacked _).
qed.

(* The guesses of the peer add up to the guesses of the echo. *)
lemma widening pl &m :
  `|bigi predT (fun u => Pr[Embedded(D).main(false, (pl, u)) @ &m : res] - idle pl) 0 (parties pl.`branch) -
    big predT (fun i => Pr[Wide(D).main(i, pl) @ &m : res] - idle pl) (echoes pl.`branch)| <=
  (parties pl.`branch)%r * guessing_loss pl.`branch.
proof.
have [all_ends same] := Reflect.reflection_res Exact; pose d := all_ends (glob Exact){m} pl.
have chance : forall event, mu d event = Pr[Wide(D).play(pl, None) @ &m : event res].
- move=> event; rewrite /d (same &m); byequiv (: ={glob D} /\ arg{2} = (arg{1}, None) ==> ={res}) => //.
  by proc *; inline {1} 1; wp; call (: ={arg, glob D} ==> ={res}); [sim | auto].
have ll : is_lossless d.
- rewrite /is_lossless chance /predT /=; byphoare => //; proc; inline Wide(D).run; wp; call (machine_ends D D_ends).
  by auto => /> *; rewrite random_world_lossless dlist_ll ?random_kem_coins_lossless /= => *;
    rewrite random_secret_lossless.
have : mu d (fun (o : outcome) => !(o.`echoed \in echoes pl.`branch /\
  (o.`counted => 0 <= o.`peer < parties pl.`branch))) = 0%r.
- by rewrite chance /=; byphoare (: p = pl ==> _) => //; hoare; conseq (wide_in_range pl).
move=> /eq0_mu /= within; have some : 0 <= parties pl.`branch by clear; smt(max_parties_positive).
have by_peer := bet_cases pl d counted said peer _ ll (range_uniq 0 (parties pl.`branch)) _.
- by move=> o /within []; rewrite mem_range.
have := bet_cases pl d counted said echoed (echoes pl.`branch) ll _ _;
  [by rewrite /echoes; case: (kem_of _) | by move=> o /within [] |].
rewrite (eq_bigr _ _ (fun i => Pr[Wide(D).main(i, pl) @ &m : res] - idle pl)).
- by move=> i _ /=; rewrite chance /= guess_of_echo.
move=> <-; rewrite by_peer sumrB /=; apply (ler_trans _ _ _ (Bigreal.big_normr _ _ _)).
apply (ler_trans (bigi predT (fun _ => guessing_loss pl.`branch) 0 (parties pl.`branch))); last first.
- by rewrite Bigreal.sumr_const count_predT size_range /= IntOrder.ler_maxr.
apply Bigreal.ler_sum_seq => u /mem_range party _ /=; rewrite chance /=.
by have := narrow_is_wide pl u &m party; move: (guessing_loss _) (idle pl); clear; smt().
qed.

end section.
