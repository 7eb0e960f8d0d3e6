(* The reduction to all parties' keys does at once what the reduction to one key does for each guess of
   the peer. They differ only if a session is given a challenge that nobody has seen. *)
require import AllCore List Distr DList StdBigop StdOrder.
require import Session Primitives Assumptions Variants Kemtls Simulator KeyTree Reductions Bound Counters ToKems.
require import Sampling KemErrors Invariant Partners TargetGuess SimulatorCorrectness ChallengeInjection KemHop.
require import KeyTreePaths Widening HybridArgument GameHops.
require Reflection.
import Bigreal.BRA RealOrder.

(* ---- Doing without the long-term secret keys ---- *)

op keyless (e : embedding) = {| e with world_in = ([], e.`world_in.`2) |}.
op hidden (v : view) = {| v with secret_keys = fun _ => witness |}.

lemma keyless_is_hidden (e : embedding) :
  keyless_view (keyless e) (directory_of e.`world_in.`1) = hidden (wide_view e).
proof.
rewrite /keyless_view /hidden /wide_view /keyless /real_view /coins_in /=.
by do !split; apply fun_ext => k; apply fun_ext => h; case: k.
qed.

lemma hidden_advance v c w f s k q :
  let own = advance (hidden v) c w f s k q in let whole = advance v c w f s k q in let h = oget (get_as_Corrupt q) in
  own.`1 = whole.`1 /\
  if get_as_SecretKey own.`2 = None then own.`2 = whole.`2
  else is_party h /\ h \in whole.`1.`ledger.`corrupted /\ whole.`2 = SecretKey (v.`secret_keys h).
proof.
rewrite /advance /=; case: (s.`delivered = None) => //= _; case: (stops _ _ _) => //=.
case: q => /= [u peer r cf|n m|n i|h|n i].
- by case: (may_open _ _).
- have -> : reaction_to (hidden v) f s.`ledger n m = reaction_to v f s.`ledger n m.
  + by rewrite /reaction_to /public_values_in /hidden.
  by case: (may_send _ _ _).
- by case: (accepted _ _ _).
- by case: (is_party h) => //= party; rewrite /get_as_Corrupt /record_corrupt.
by rewrite /hidden /=; case: (may_test _ _ _).
qed.

lemma keyless_roots e : is_root (keyless e) = is_root e /\ top (keyless e) = top e /\
  challenged (keyless e) = challenged e /\ needs_oracle (keyless e) = needs_oracle e /\
  (keyless e).`plan_in = e.`plan_in.
proof.
have roots : is_root (keyless e) = is_root e by apply fun_ext => r; apply fun_ext => s; rewrite /is_root /keyless.
by rewrite /challenged /needs_oracle /top /is_rooted_at_server roots /keyless.
qed.

op opening (w : world) (x : party * ciphertext) = decapsulate LongTerm (pair_in w LongTerm x.`1).`2 x.`2.

lemma keyless_value (e : embedding) root known opened r : attacked e.`plan_in = LongTerm =>
  (is_root e r (top e r) => known = root) =>
  (needs_oracle e r.`host r => opened = opening e.`world_in (r.`host, kem_ciphertext (taken e.`plan_in r) r.`seen)) =>
  value_with (keyless e) r.`host known opened r = embedded_value e root r.
proof.
move=> kem learnt right_; apply derive_ext => s depends /=; have [# -> _ _ -> ->] := keyless_roots e.
case: (is_root e r s) => [/top_is_root //|other]; have [input _] := depends; move: right_ depends input other.
rewrite /needs_oracle /opening /real_secret /taken /holder /keyless /pair_in /coins_in /= kem /=.
by move: (is_root e r) depends_on (recipient _ _) kem_ciphertext coins_for; clear; smt().
qed.

lemma not_the_challenge (e : embedding) r : attacked e.`plan_in = LongTerm => needs_oracle e r.`host r =>
  e.`challenge r.`host <> Some (kem_ciphertext (taken e.`plan_in r) r.`seen).
proof.
by move=> kem; rewrite /needs_oracle /is_root /taken /= kem /=; move: depends_on kem_ciphertext; clear; smt().
qed.

(* ---- While all goes as planned, the only challenge in use is that of u ---- *)

op is_for (e : embedding) (u : party) (r : request) = is_party r.`host /\ (is_root e r (top e r) => challenged e r = u).

lemma current_is_for v p u pk w coins x g r : attacked p = LongTerm => 0 <= u < size coins =>
  in_order v g => !deviates p u pk g => !is_guessed p u w coins g => current g r =>
  is_for (all_challenges p w (put coins u x)) u r.
proof.
move=> kem party ^ order [few _] on_plan unseen ^ now [alive [same _]]; pose e := all_challenges _ _ _.
have owner : (session g r.`asker).`owner = r.`host by rewrite {2}same /request.
have host : is_party r.`host by rewrite -owner (owner_is_party v).
split=> //; rewrite /challenged /=; move: (top e r) => s; rewrite /is_root /e /all_challenges /holder /= kem /=.
move=> [lasting [^ depends [input _]]]; case: (r.`side = encapsulator s) => [+ [asker]|side].
- have /= [# -> _ held _ -> -> _ _] := request_messages v g r s order now depends; move=> side draws.
  apply negbNE; move: on_plan; apply contra => differs; left; exists (recipient s (messages (session g r.`asker))).
  by rewrite -asker alive /misses kem differs /=; exists s.
have [-> source] /= : s <> SsE /\ s = taken p r by move: lasting input side kem; clear; smt().
rewrite nth_put // => hit; apply negbNE; move: unseen; apply contra => other; split=> //; exists r.`asker.
move: hit; rewrite /= owner host (eq_sym u) other /= => ->; rewrite source (request_received v) -?source //=.
by move: alive few; clear; smt().
qed.

(* The game has the keys and the challenges of e, and would answer a test of u with the root. *)
op is_enrolled (e : embedding) (u : party) (root : secret) at pairs challenges secrets =
  at = keyless e /\ pairs = e.`world_in.`1 /\ (forall h, e.`challenge h = Some (challenges h)) /\ secrets u = root.

op has_learnt (w : world) (u : party) (root : secret) tested known cache =
  (if known = None then tested = None else tested = Some u /\ known = Some root) /\
  forall x, x \in unzip1 cache => assoc cache x = Some (opening w x).

lemma one_ends : islossless UsersKeyOracle(KemOracles).one.
proof. by islossless. qed.

lemma fetch_ends : islossless UsersKeyOracle(KemOracles).fetch.
proof.
proc; while true (size rs); last by auto => &1 ?; apply no_more.
by move=> z; wp; call one_ends; skip => &1 [#] /(move_last _ []) [_ +] <-.
qed.

lemma one_value (e : embedding) u root r0 : attacked e.`plan_in = LongTerm => is_party u =>
  phoare [UsersKeyOracle(KemOracles).one : r = r0 /\ is_for e u r0 /\ !(u \in KemOracles.corrupted) /\
    is_enrolled e u root Embedding.at KemOracles.pairs KemOracles.challenges KemOracles.secrets /\
    has_learnt e.`world_in u root KemOracles.tested Learnt.root Learnt.cache ==>
    res = embedded_value e root r0 /\ has_learnt e.`world_in u root KemOracles.tested Learnt.root Learnt.cache] = 1%r.
proof.
move=> kem party; have [# roots tops parties_ needs plans_] := keyless_roots e; conseq one_ends (: _ ==> _) => //; proc.
seq 1 : (#pre /\ (is_root e r0 (top e r0) => oget Learnt.root = root)).
- inline *; wp; skip => &1 [#] -> ^ [_ own] -> honest ^ [-> [_ [_ secret]]] -> ^ learnt [state answers] /=.
  rewrite roots tops parties_ learnt ?honest; case: (is_root e r0 _) own => //= ->; move: state.
  by case: (Learnt.root{1} = None) => /= [_ ->|_ [_ ->] //]; rewrite (_ : is_user u) // honest secret /has_learnt.
inline *; wp; skip => &1 [#] -> [host _] _ [-> [-> [given _]]] ^ learnt [state answers] known /=.
rewrite needs plans_; pose x := (r0.`host, _).
case: (needs_oracle e r0.`host r0 /\ !(x \in unzip1 Learnt.cache{1})) => [[asks new]|old]; last first.
- by rewrite learnt /=; apply keyless_value => // asks; rewrite answers //; move: old; rewrite asks.
have := not_the_challenge e r0 kem asks; rewrite given /= eq_sym (_ : is_user r0.`host) // => -> /=.
rewrite assoc_head (keyless_value e root) //= /has_learnt state /= => y either; rewrite assoc_cons.
by case: (y = x) => [-> //|other]; apply answers; move: either; rewrite other.
qed.

lemma all_values (e : embedding) u root rs0 : attacked e.`plan_in = LongTerm => is_party u =>
  phoare [UsersKeyOracle(KemOracles).fetch : rs = rs0 /\ all (is_for e u) rs0 /\ !(u \in KemOracles.corrupted) /\
    is_enrolled e u root Embedding.at KemOracles.pairs KemOracles.challenges KemOracles.secrets /\
    has_learnt e.`world_in u root KemOracles.tested Learnt.root Learnt.cache ==>
    res = map (embedded_value e root) rs0 /\
    has_learnt e.`world_in u root KemOracles.tested Learnt.root Learnt.cache] = 1%r.
proof.
move=> kem party; proc.
while (all (is_for e u) rs0 /\ !(u \in KemOracles.corrupted) /\
    is_enrolled e u root Embedding.at KemOracles.pairs KemOracles.challenges KemOracles.secrets /\
    has_learnt e.`world_in u root KemOracles.tested Learnt.root Learnt.cache /\
    exists tail, rs0 = rs ++ tail /\ values = map (embedded_value e root) tail) (size rs); last first.
- wp; skip => &1 [#] ->> -> -> -> -> /=; split=> [|? ? ? rs values]; first by exists []; rewrite cats0.
  by split=> [_|-> [-> [tail [-> ->]]] //]; apply no_more.
move=> z; wp; exlim rs => left_over; call (one_value e u root (last witness left_over) kem party).
skip => &1 [#] ->> ^ /allP own -> -> -> -> [tail [whole ->]] /(move_last _ tail) [moved shorter] <- /=.
split=> [|_ y ? ? ? [#] -> -> /=]; first by apply own; rewrite whole moved mem_cat.
by rewrite shorter /=; exists (last witness rs{1} :: tail); rewrite whole moved.
qed.

(* An average over the plan. *)
clone Average as ByPlan with type input <- bool, type t <- plan proof *.

section.

declare module D <: Driver {-Simulation, -Embedding, -Learnt, -KemOracle, -KemOracles}.
declare axiom D_ends (O <: QueryOracle {-D}) : islossless O.ask => islossless D(O).guess.

local module Keyless = Simulator(Corrupting(D, KemOracles), UsersKeyOracle(KemOracles)).
local module Asked = Corrupting(D, KemOracles, Keyless.QueryOracle).QueryOracle.

local lemma ask_ends : islossless Asked.ask.
proof.
by proc; inline KemOracles.corrupt Keyless.QueryOracle.ask; auto; call fetch_ends; auto; rewrite random_key_lossless.
qed.

(* Whatever the game answers, the books stay in order and grow. *)
local lemma ask_grows v g : hoare [Asked.ask :
  Simulation.view = hidden v /\ sound v Simulation.now /\ Simulation.now.`ledger = g ==>
  sound v Simulation.now /\ grows g Simulation.now.`ledger].
proof.
proc; seq 1 : #post; last by inline *; auto.
inline Keyless.QueryOracle.ask; wp; rnd; call (: true ==> true) => //; wp; skip => &1 [#] -> ok <- /= values k _.
pose f := lookup _ _.
have /= [-> _] := hidden_advance v Simulation.border{1} Simulation.watched{1} f Simulation.now{1} k q{1}.
by rewrite (advance_sound _ _ _ _ _ _ _ ok) advance_grows.
qed.

(* The two reductions agree until the attacker deviates, when neither bet counts, or guesses a challenge. *)
local lemma follows p0 u0 (w0 : world) rest x root0 :
  attacked p0 = LongTerm => is_party u0 => size rest = max_parties =>
  equiv [UsersReduction(D, KemOracles).follow ~ Embedded(D).run :
    ={glob D} /\ arg{1} = (p0, w0.`2, directory_of w0.`1, KemOracles.challenges{1}) /\
    arg{2} = (p0, u0, w0, (encapsulate (attacked p0) (pair_in w0 (attacked p0) (holder p0 u0)).`1 x).`1, root0) /\
    is_enrolled (all_challenges p0 w0 (put rest u0 x)) u0 root0 (given_challenges p0 w0.`2 KemOracles.challenges{1})
      KemOracles.pairs{1} KemOracles.challenges{1} KemOracles.secrets{1} /\
    KemOracles.corrupted{1} = [] /\ KemOracles.tested{1} = None ==>
    !is_guessed p0 u0 w0 rest Simulation.now{2}.`ledger =>
    bet p0 (on_course p0 Simulation.now{1} /\ peer_of p0 Simulation.now{1}.`ledger = u0) res{1} = res{2}].
proof.
move=> kem party sized; have all_parties : parties p0.`branch = max_parties by rewrite /parties -/(attacked p0) kem.
pose pk := (pair_in w0 (attacked p0) (holder p0 u0)).`1; pose ct0 := (encapsulate (attacked p0) pk x).`1.
pose e := all_challenges p0 w0 (put rest u0 x); pose v := wide_view e; pose v' := narrow_view p0 w0 u0 pk ct0.
pose f := embedded_value e root0; pose f' := embedded_value (one_challenge p0 w0 u0 ct0) root0.
have alike : resembles p0 u0 pk v v' by apply (wide_resembles p0 u0 w0 rest x); rewrite all_parties.
have [nonces [keys [key _]]] := alike.
have [own_plan own_world] : attacked e.`plan_in = LongTerm /\ e.`world_in = w0 by rewrite /e /all_challenges.
pose lost := fun g => deviates p0 u0 pk g \/ is_guessed p0 u0 w0 rest g.
pose apart := fun g h => is_guessed p0 u0 w0 rest h \/ (deviates p0 u0 pk g /\ deviates p0 u0 pk h).
have fine : forall g r, in_order v g => !lost g => current g r => is_for e u0 r /\ f r = f' r.
- move=> g r order /negb_or [on_plan unseen] now; rewrite (current_is_for v p0 u0 pk w0 rest x g) ?sized //=.
  by apply (same_roots v p0 u0 w0 rest x root0 g); rewrite ?all_parties.
proc; seq 5 2 : (p{1} = p0 /\ (p, u, value){2} = (p0, u0, f') /\
  sound v Simulation.now{1} /\ sound v' Simulation.now{2} /\
  if lost Simulation.now{2}.`ledger then apart Simulation.now{1}.`ledger Simulation.now{2}.`ledger
  else ={guess, Simulation.now} /\ !(u0 \in KemOracles.corrupted{1}) /\
    (is_enrolled e u0 root0 Embedding.at KemOracles.pairs KemOracles.challenges KemOracles.secrets /\
     has_learnt w0 u0 root0 KemOracles.tested Learnt.root Learnt.cache){1}); last first.
- case: (lost Simulation.now{2}.`ledger).
  + conseq (: _ ==> true); last by if {1}; [call {1} one_ends |].
    move=> &1 &2 [[#] -> -> -> -> [order _] [order' _] + gone]; rewrite gone /= => -[-> //|[off off'] expected _].
    have /= := course_is_plan v p0 _ order; have /= := course_is_plan v' p0 _ order'; rewrite /verdict /bet keys.
    move: key off off'; move: (on_course p0) (peer_of p0) (deviates p0) (holder p0) (says _ _ _ _) (says _ _ _ _).
    by clear; smt().
  if {1}; last first.
  + skip => &1 &2 [[[#] -> -> -> -> _ _ + on_plan]]; rewrite on_plan /= => -[#] -> -> _ _ _ + _.
    by rewrite /verdict /bet /says /on_course; case: (forges p0.`branch) => //= _ ->.
  exlim Simulation.now{1} => s; call {1} (one_value e u0 root0 (last_request p0 s) own_plan party).
  skip => &1 &2 [<- [[[#] -> -> -> -> [order _] _ + on_plan]]]; rewrite on_plan own_world /= => -[#] -> <<- -> -> ->.
  by move=> [_ /attempt_is_current /(fine _ _ order on_plan) [-> same]] /= y ? ? ? [-> _] _; rewrite /verdict -same.
call (: ={glob D} /\ arg{1} = (hidden v, border_of p0, watched_of p0) /\
    arg{2} = (v', border_of p0, watched_of p0, f') /\ !(u0 \in KemOracles.corrupted{1}) /\
    (is_enrolled e u0 root0 Embedding.at KemOracles.pairs KemOracles.challenges KemOracles.secrets /\
     has_learnt w0 u0 root0 KemOracles.tested Learnt.root Learnt.cache){1} ==>
  sound v Simulation.now{1} /\ sound v' Simulation.now{2} /\
  if lost Simulation.now{2}.`ledger then apart Simulation.now{1}.`ledger Simulation.now{2}.`ledger
  else ={res, Simulation.now} /\ !(u0 \in KemOracles.corrupted{1}) /\
    has_learnt w0 u0 root0 KemOracles.tested{1} Learnt.root{1} Learnt.cache{1}); last first.
- wp; skip => &1 &2 [#] -> !->> /= ^ [same _] -> -> -> /=; rewrite same -keyless_is_hidden own_world /has_learnt /=.
  by rewrite /v' /f' /pk.
have begins : !lost start.`ledger.
- by rewrite /lost starts_on_plan /is_guessed /has_received /live /start /no_books /=; move: (session _); clear; smt().
proc; sp; if; [by move=> &1 &2 [#] !->>; rewrite /hidden /= nonces | |]; last first.
- by skip => &1 &2 [#] !->> /=; rewrite !sound_start begins.
inline Corrupting(D, KemOracles, Keyless.QueryOracle).guess; wp.
call (: lost Simulation.now.`ledger,
  ={Simulation.now, Simulation.border, Simulation.watched} /\ Simulation.view{1} = hidden v /\
  (Simulation.view, Embedding.value){2} = (v', f') /\ sound v Simulation.now{1} /\ sound v' Simulation.now{2} /\
  !(u0 \in KemOracles.corrupted{1}) /\
  (is_enrolled e u0 root0 Embedding.at KemOracles.pairs KemOracles.challenges KemOracles.secrets /\
   has_learnt w0 u0 root0 KemOracles.tested Learnt.root Learnt.cache){1},
  Simulation.view{1} = hidden v /\ Simulation.view{2} = v' /\ sound v Simulation.now{1} /\ sound v' Simulation.now{2} /\
  apart Simulation.now{1}.`ledger Simulation.now{2}.`ledger).
- exact D_ends.
- proc; inline KemOracles.corrupt Keyless.QueryOracle.ask; wp; rnd.
  exlim Simulation.now{1}, Simulation.border{1}, Simulation.watched{1}, q{1} => s c w q.
  call {1} (all_values e u0 root0 (wanted w s q) own_plan party); wp; skip.
  move=> &1 &2 [#] <<- <<- <<- <<- on_plan <<- <<- <<- <<- !->> ^ ok [order _] ok' honest ^ enrolled -> learnt /=.
  have each : forall r, r \in wanted w s q => is_for e u0 r /\ f r = f' r.
  + by move=> r /(wanted_current _ _ _ _ _ order); apply fine.
  rewrite own_world honest learnt /=; split=> [|_ values tested known cache [-> ^ learnt' ->] k -> /=].
  + by apply/allP => r /each [].
  rewrite -/f; pose g := lookup _ _; have /= [-> +] := hidden_advance v c w g s k q.
  have -> : advance v c w g s k q = advance v c w f' s k q.
  + by rewrite /g (advance_lookup v c w f s k q ok); apply (advance_ext v c w f f' s k q ok) => r /each [].
  rewrite (advance_sound v c w f' s k q ok) (advance_sound v' c w f' s k q ok') /=.
  have := resembling_advance p0 u0 pk v v' c w f' s k q alike order.
  have : forall h, v.`secret_keys h = (nth witness KemOracles.pairs{1} h).`2.
  + by case: enrolled => _ [-> _] h; rewrite /v /wide_view /real_view /pair_in.
  have : forall (g : books), u0 \in g.`corrupted => deviates p0 u0 pk g by move=> g' gone; right.
  have : tested = None \/ tested = Some u0 by case: learnt' => + _; clear; smt().
  pose a := advance (hidden v) c w g s k q; pose b := advance v c w f' s k q; pose b' := advance v' c w f' s k q.
  rewrite /lost /apart /is_user /is_party; move: a b b' (deviates p0 u0 pk) (is_guessed p0 u0 w0 rest).
  by move: v.`secret_keys (oget (get_as_Corrupt q)); clear; smt().
- move=> &2 _; conseq ask_ends (: _ ==> _) => //; exlim Simulation.now => s.
  conseq (ask_grows v s.`ledger); first by move=> &1 [#] <- -> _ ->.
  move=> &1 [#] <- -> -> _ -> either t [-> /(grows_deviates p0 u0 pk) stays] /=.
  by case: either => [guessed|[/stays off off']]; [left | right].
- move=> &1; proc; wp; rnd predT; skip => &2 [#] gone -> ->> -> ok either /=.
  rewrite random_key_lossless /= => k _.
  have := advance_grows v' Simulation.border{2} Simulation.watched{2} Embedding.value{2} Simulation.now{2} k q{2}.
  rewrite (advance_sound _ _ _ _ _ _ _ ok) /= => ^ /(grows_deviates p0 u0 pk) + /(grows_guessed p0 u0 w0 rest).
  move: gone either; rewrite /lost /apart.
  by move: (advance _ _ _ _ _ _ _) (deviates _ _ _) (is_guessed _ _ _ _); clear; smt().
wp; skip => &1 &2 [#] !->> honest enrolled learnt _ /=; rewrite !sound_start begins honest enrolled learnt /=.
split=> [|_ ? ? ? ? ? ? ? ? ? s]; first by rewrite /hidden /= keys.
by move: (lost s.`ledger) (apart _ _) (sound v _) (sound v' s) (has_learnt _ _ _ _ _ _); clear; smt().
qed.

(* The game against all parties' keys, for one plan. *)
local module Planned = {
  proc run(real : bool, p : plan, w : world, coins : kem_coins list) : bool * bool * party = {
    var random, said;
    random <$ random_secret LongTerm;
    Enrol.users(w.`1, fun i => (encapsulation_for w.`1 coins i).`1,
      fun i => if real then (encapsulation_for w.`1 coins i).`2 else random);
    said <@ UsersReduction(D, KemOracles).follow(p, w.`2, directory_of w.`1, KemOracles.challenges);
    return (on_course p Simulation.now, said, peer_of p Simulation.now.`ledger);
  }

  proc p(x : bool * plan) : bool * bool * party = {
    var w, coins, o;
    w <$ random_world;
    coins <$ dlist (random_kem_coins LongTerm) max_parties;
    o <@ run(x.`1, x.`2, w, coins);
    return o;
  }

  proc main(real : bool, plan : plan) : bool = {
    var o;
    o <@ p(real, plan);
    return bet plan o.`1 o.`2;
  }
}.

local module Redrawn = {
  proc main(real : bool, p : plan, u : party) : bool = {
    var w, others, x, coins, o;
    w <$ random_world;
    others <$ dlist (random_kem_coins LongTerm) max_parties;
    x <$ random_kem_coins LongTerm;
    coins <- put others u x;
    o <@ Planned.run(real, p, w, coins);
    return bet p (o.`1 /\ o.`3 = u) o.`2;
  }
}.

local lemma redrawn_is_narrow b pl ul : attacked pl = LongTerm => is_party ul =>
  equiv [Redrawn.main ~ Narrow(D).main : ={arg, glob D} /\ arg{1} = (b, pl, ul) ==> !res{2}.`2 => res{1} = res{2}.`1].
proof.
move=> kem party; proc; swap {2} 3 -1; inline Planned.run Enrol.users Embedded(D).inside; wp.
seq 3 7 : (={glob D, w} /\ (real, p, u){1} = (b, pl, ul) /\ (p, u){2} = (pl, ul) /\
  (real0, p0, u0, w0){2} = (b, pl, ul, w{2}) /\ others{1} = coins{2} /\ x{1} = coins0{2} /\
  size coins{2} = max_parties).
- auto => &1 &2 [#] <- <- <- -> -> -> -> /=; rewrite /parties -/(attacked pl) kem /=.
  move=> w -> /= coins ^ drawn -> /= x -> /=.
  exact (supp_dlist_size _ _ _ (ltzW _ _ max_parties_positive) drawn).
seq 6 1 : (#pre /\ ={random} /\ (real0, p0, w0, coins0){1} = (b, pl, w, put others ul x){1}).
- by auto => />; rewrite kem.
exlim w{2}, coins{2}, coins0{2}, random{2} => w rest x random.
case @[ambient]: (size rest = max_parties) => sized; last by exfalso => &1 &2 [#] _ <-; rewrite sized.
call (follows pl ul w rest x (if b then (encapsulate LongTerm (nth witness w.`1 ul).`1 x).`2 else random)
  kem party sized).
wp; skip => &1 &2 [#] <<- <<- <<- <<- -> !->> _ !->> /=.
rewrite /is_enrolled /given_challenges /keyless /all_challenges /encapsulation_for /directory_of.
by rewrite /holder /pair_in /= kem /= nth_put ?sized.
qed.

(* The game of the reduction to one key is the one with all keys when the peer is u. *)
local lemma narrow_is_planned b pl ul &m : attacked pl = LongTerm => is_party ul =>
  `|Pr[Embedded(D).main(b, (pl, ul)) @ &m : res] -
    Pr[Planned.p(b, pl) @ &m : bet pl (res.`1 /\ res.`3 = ul) res.`2]| <= guessing_loss pl.`branch.
proof.
move=> kem party.
have <- : Pr[Redrawn.main(b, pl, ul) @ &m : res] = Pr[Planned.p(b, pl) @ &m : bet pl (res.`1 /\ res.`3 = ul) res.`2].
- byequiv (: ={glob D} /\ arg{1} = (b, pl, ul) /\ arg{2} = (b, pl) ==> _) => //.
  proc; call (: ={arg, glob D} ==> ={res}); first by sim.
  seq 1 1 : (#pre /\ ={w}); first by auto.
  conseq (: _ ==> ={coins}); first by move=> />.
  rndsem* {1} 0; rnd; skip => &1 &2 [#] _ _ _ -> _ _ /=.
  by have @/redraws @/dmap @/(\o) /= -> :=
    redraws_entry _ _ _ _ _ (redraws_whole _ (random_kem_coins_lossless LongTerm)) party.
apply (near_narrow D D_ends); first by byequiv (redrawn_is_narrow b pl ul kem party) => // /#.
byequiv (: ={arg, glob D} /\ arg{1} = (b, pl, ul) ==> res{1}.`1 /\ !res{1}.`2 => res{2}) => //.
by symmetry; conseq (redrawn_is_narrow b pl ul kem party) => /#.
qed.

(* It ends, and if it ends on course the peer is a party. *)
local lemma planned_in_range pl : attacked pl = LongTerm =>
  phoare [Planned.p : x.`2 = pl ==> res.`1 => is_party res.`3] = 1%r.
proof.
move=> kem; conseq (: true ==> true) (: _ ==> _) => //; proc; inline Planned.run; wp; last first.
- call (: true ==> true); last first.
  + by inline *; auto => />; rewrite random_world_lossless dlist_ll ?random_kem_coins_lossless random_secret_lossless.
  proc; seq 5 : true => //; last by if => //; call one_ends.
  inline Keyless.play Corrupting(D, KemOracles, Keyless.QueryOracle).guess; wp; sp; if => //.
  by wp; call (D_ends Asked ask_ends); auto.
call (: true ==> sound Simulation.view Simulation.now); last first.
- inline *; auto => &1 -> /= w _ coins _ random _ s v [order _] /(course_is_plan _ _ _ order) /= [+ _].
  by rewrite /parties -/(attacked pl) kem.
proc; seq 5 : #post; last by if => //; call (: true ==> true).
inline Keyless.play Corrupting(D, KemOracles, Keyless.QueryOracle).guess; wp.
seq 12 : #post; first by wp; skip => &1 _ /=; apply sound_start.
if => //; wp; call (: sound Simulation.view Simulation.now); last by auto.
proc; inline KemOracles.corrupt Keyless.QueryOracle.ask; auto; call (: true ==> true) => //.
by wp; skip => &1 ok /= values k _; rewrite (advance_sound _ _ _ _ _ _ _ ok).
qed.

local clone Reflection as Reflect with type Proc.a <- bool * plan, type Proc.r <- bool * bool * party proof *.

(* The guesses of the peer add up to no guess. *)
local lemma all_peers b pl &m : attacked pl = LongTerm =>
  `|bigi predT (fun u => Pr[Embedded(D).main(b, (pl, u)) @ &m : res] - idle pl) 0 max_parties -
    (Pr[Planned.main(b, pl) @ &m : res] - idle pl)| <= max_parties%r * guessing_loss pl.`branch.
proof.
move=> kem; have [all_ends same] := Reflect.reflection_res Planned; pose d := all_ends (glob Planned){m} (b, pl).
have chance : forall event, mu d event = Pr[Planned.p(b, pl) @ &m : event res] by move=> event; rewrite /d (same &m).
have -> : Pr[Planned.main(b, pl) @ &m : res] = mu d (fun (o : _ * _ * _) => bet pl o.`1 o.`2).
- rewrite chance; byequiv (: ={arg, glob D} /\ arg{1} = (b, pl) ==> _) => //.
  by proc *; inline {1} 1; wp; call (: ={arg, glob D} ==> ={res}); [sim | auto].
have sure : mu d (fun (o : _ * _ * _) => o.`1 => is_party o.`3) = 1%r.
- by rewrite chance; byphoare (planned_in_range pl kem).
have ll : is_lossless d by apply/ler_anti; rewrite le1_mu -sure mu_sub.
rewrite (bet_cases pl d (fun (o : _ * _ * _) => o.`1) (fun (o : _ * _ * _) => o.`2) (fun (o : _ * _ * _) => o.`3) _ ll
  (range_uniq 0 max_parties)).
- move=> o drawn /=; rewrite mem_range.
  by apply (mu_in_weight (fun (o : _ * _ * _) => o.`1 => is_party o.`3) d o _ drawn); rewrite sure ll.
rewrite sumrB /=; apply (ler_trans _ _ _ (Bigreal.big_normr _ _ _)).
apply (ler_trans (bigi predT (fun _ => guessing_loss pl.`branch) 0 max_parties)); last first.
- by rewrite Bigreal.sumr_const count_predT size_range /= IntOrder.ler_maxr // ltzW max_parties_positive.
apply Bigreal.ler_sum_seq => u /mem_range party _ /=; rewrite chance /=.
by have := narrow_is_planned b pl u &m kem party; move: (guessing_loss _) (idle pl); clear; smt().
qed.

local lemma users_game r b &m :
  Pr[MultiInd(UsersReduction(D)).main(b, r) @ &m : res] = Pr[ByPlan.Rand(Planned).f(random_plan r, b) @ &m : res].
proof.
byequiv (: ={glob D} /\ arg{1} = (b, r) /\ arg{2} = (random_plan r, b) ==> ={res}) => //; proc.
inline MultiInd(UsersReduction(D)).play UsersReduction(D, KemOracles).guess Planned.main Planned.p Planned.run
  Enrol.users.
wp; call (: ={arg, glob D, glob KemOracles} ==> ={res, Simulation.now}); first by sim.
swap {1} 20 -18; swap {1} 5 -4; swap {1} 17 -15; swap {1} 20 -17.
seq 3 4 : (={glob D} /\ p{1} = plan{2} /\ x0{2} = (real, p){1}); first by auto.
seq 2 1 : (#pre /\ (pairs, coins1){1} = w{2}); last by auto => />.
conseq (: _ ==> (pairs, coins1){1} = w{2}) => //; rndsem* {1} 0; rnd; skip => &1 &2 _.
by rewrite /random_world dprod_dlet /dmap /(\o) /=; case=> pairs coins ->.
qed.

(* The advantage against all keys is, but for guessed challenges, at least max_parties times that against one. *)
lemma without_guess r &m : kem_of r = LongTerm =>
  max_parties%r * `|Pr[Ind(KemReduction(D)).main(kem_of r, attack_on (kem_of r), true, r) @ &m : res] -
                    Pr[Ind(KemReduction(D)).main(kem_of r, attack_on (kem_of r), false, r) @ &m : res]| <=
  `|Pr[MultiInd(UsersReduction(D)).main(true, r) @ &m : res] -
    Pr[MultiInd(UsersReduction(D)).main(false, r) @ &m : res]| + 2%r * (max_parties%r * guessing_loss r).
proof.
move=> kem; have near : forall b,
  `|max_parties%r * (Pr[Ind(KemReduction(D)).main(kem_of r, attack_on (kem_of r), b, r) @ &m : res] - base r) -
    (Pr[MultiInd(UsersReduction(D)).main(b, r) @ &m : res] - base r)| <= max_parties%r * guessing_loss r.
- move=> b; have positive : 0%r < 4%r * guesses r by rewrite mulr_gt0 // guesses_positive.
  rewrite (kem_game D) users_game (_ : parties r = max_parties) 1:/parties 1:kem //.
  rewrite -(ler_pmul2l _ positive) -{1}(gtr0_norm _ positive) -normrM RField.mulrBr.
  rewrite -(over_guesses (Embedded(D))) 1:max_parties_positive.
  have <- : big predT (fun p => Pr[Planned.main(b, p) @ &m : res] - idle p) (plans r) =
    4%r * guesses r * (Pr[ByPlan.Rand(Planned).f(random_plan r, b) @ &m : res] - base r).
  + rewrite random_plan_is_listed (ByPlan.average Planned) count_plans -sumrB sum_idle; have := guesses_positive r.
    by move: (big _ _ (plans r)) (guesses r) => sum count some; field; move: some; clear; smt().
  rewrite sumrB -count_plans -count_predT -Bigreal.sumr_const; apply (ler_trans _ _ _ (Bigreal.big_normr _ _ _)).
  by apply Bigreal.ler_sum_seq => p /plans_mem [<<- _] _ /=; apply all_peers.
rewrite -{1}(gtr0_norm max_parties%r) 1:lt_fromint 1:max_parties_positive -normrM.
move: (near true) (near false); rewrite !RField.mulrBr.
by do 4!(move: (max_parties%r * _) => ?); move: (base r); clear; smt().
qed.

end section.

(* So on either route the loss with one key is at most that with all of them. *)
lemma long_term_at_most (A <: Attacker {-Simulation, -Embedding, -Learnt, -KemOracle, -KemOracles})
    (a : advantages) on_users &m :
  (forall (O <: Queries {-A}), islossless O.new_session => islossless O.send => islossless O.reveal =>
     islossless O.corrupt => islossless O.test => islossless A(O).guess) =>
  (forall r, a.`on_kem r =
    `|Pr[Ind(ToKem(A)).main(kem_of r, attack_on (kem_of r), true, r) @ &m : res] -
      Pr[Ind(ToKem(A)).main(kem_of r, attack_on (kem_of r), false, r) @ &m : res]|) =>
  (forall r, on_users r =
    `|Pr[MultiInd(ToKems(A)).main(true, r) @ &m : res] - Pr[MultiInd(ToKems(A)).main(false, r) @ &m : res]|) =>
  forall r forgery, kem_of r = LongTerm => long_term_loss a r forgery <= multi_user_loss a on_users r forgery.
proof.
move=> ends one many r forgery kem; have := without_guess (Front(A)) _ r &m kem.
- by move=> O ask; proc; call (ends (<: Front(A, O).Queries) _ _ _ _ _) => //; proc; call ask.
rewrite -one -many /guessing_loss kem /long_term_loss /multi_user_loss /= => cheaper.
apply ler_wpmul2l; first by rewrite le_fromint ltzW max_handshakes_positive.
rewrite ler_add2r -subr_ge0; move: cheaper; rewrite -subr_ge0 => /ler_trans; apply; apply lerr_eq; ring.
qed.

(* ---- How many decapsulations it asks for ---- *)

(* Each so far is one entry of the cache, which holds what some session has received, and its owner. *)
op is_counted (v : view) (s : simulation) (e : embedding) (cache : ((party * ciphertext) * secret) list) count =
  let g = s.`ledger in
  sound v s /\ count = size cache /\ uniq (unzip1 cache) /\
  forall x, x \in unzip1 cache => exists n, has_received e.`plan_in g n x.`2 /\ (session g n).`owner = x.`1.

lemma few_entries v s e cache count : is_counted v s e cache count => count <= max_sessions.
proof.
move=> [[[few _] _] [-> [distinct from]]]; pose g := s.`ledger.
have -> : max_sessions =
  size (map (fun n => ((session g n).`owner, ciphertext_taken e.`plan_in (session g n))) (range 0 max_sessions)).
- by rewrite size_map size_range; clear; smt(max_sessions_positive).
rewrite -(size_map fst cache); apply uniq_leq_size => // -[h ct] /from /= [n [[alive [_ ->]] <-]].
by apply/mapP; exists n; rewrite mem_range /=; move: alive few; clear; smt().
qed.

section.

declare module D <: Driver {-Simulation, -Embedding, -Learnt, -Calls}.
declare module O <: Users {-Simulation, -Embedding, -Learnt, -Calls}.

local module Keyless = Simulator(Corrupting(D, CountedUsers(O)), UsersKeyOracle(CountedUsers(O))).

local hoare one_counted : UsersKeyOracle(CountedUsers(O)).one : current Simulation.now.`ledger r /\
  is_counted Simulation.view Simulation.now Embedding.at Learnt.cache Calls.count ==>
  is_counted Simulation.view Simulation.now Embedding.at Learnt.cache Calls.count.
proof.
proc; seq 1 : #pre; first by if => //; wp; call (: true).
sp; if => //; inline *; wp; call (: true); wp.
skip => &1 [#] -> ^ now [_ [same _]] [^ ok [order _] [-> [distinct from]]] [depends _] new ss.
rewrite /is_counted /= ok new distinct addzC /= => x [->|/from //]; exists r{1}.`asker.
by rewrite /= (request_received _ _ _ _ order now depends) {2}same /request.
qed.

local hoare query_counted : Corrupting(D, CountedUsers(O), Keyless.QueryOracle).QueryOracle.ask :
  is_counted Simulation.view Simulation.now Embedding.at Learnt.cache Calls.count ==>
  is_counted Simulation.view Simulation.now Embedding.at Learnt.cache Calls.count.
proof.
proc; seq 1 : #post; last by if => //; wp; call (: true).
inline Keyless.QueryOracle.ask UsersKeyOracle(CountedUsers(O)).fetch; wp; rnd; wp.
while ((forall r, r \in rs0 => current Simulation.now.`ledger r) /\
  is_counted Simulation.view Simulation.now Embedding.at Learnt.cache Calls.count).
- wp; call one_counted; skip => &1 [#] now -> /split_last whole /=.
  by split=> [|_ cache count -> /= r /mem_take /now //]; apply now; rewrite {1}whole mem_rcons.
wp; skip => &1 ^ [[order _] _] -> /=; split=> [r|count cache rs values _ [_ [ok [-> [distinct from]]]] k _ /=].
- exact (wanted_current Simulation.view{1}).
rewrite /is_counted /= (advance_sound _ _ _ _ _ _ _ ok) distinct /= => x /from [n [got <-]]; exists n.
exact (grows_received _ _ _ _ _ (advance_grows _ _ _ _ _ _ _) got).
qed.

lemma decapsulations :
  hoare [UsersReduction(D, CountedUsers(O)).guess : Calls.count = 0 ==> Calls.count <= max_sessions].
proof.
proc; call (: Calls.count = 0 ==> is_counted Simulation.view Simulation.now Embedding.at Learnt.cache Calls.count);
  last by auto => &1 -> /= p _ coins _ ? ? ? ? ? /few_entries.
proc; seq 5 : #post; last by if => //; call one_counted; skip => &1 [#] -> _ /attempt_is_current ->.
inline Keyless.play Corrupting(D, CountedUsers(O), Keyless.QueryOracle).guess; wp.
seq 12 : #post; first by wp; skip => &1 ->; rewrite /is_counted /= sound_start.
if => //; wp; call (: is_counted Simulation.view Simulation.now Embedding.at Learnt.cache Calls.count); last by auto.
exact query_counted.
qed.

end section.
