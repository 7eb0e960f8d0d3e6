(* The machine with one challenge in it. With the real shared secret and with a random one, it is the
   KEM's game: the paper's A2 and B2. *)
require import AllCore List Distr.
require import Session Primitives Assumptions Variants Kemtls Simulator KeyTree Reductions.
require import Sampling Invariant Partners TargetGuess SimulatorCorrectness ChallengeInjection.

(* An average over a plan and one more guess. *)
clone Average as OverPlans with type input <- bool, type t <- plan * int proof *.

module Embedded (D : Driver) = {
  proc run(p : plan, u : party, w : world, ct : ciphertext, root : secret) : bool = {
    var value, guess;
    value <- embedded_value (one_challenge p w u ct) root;
    guess <@ Machine(D).play(
      narrow_view p w u (pair_in w (attacked p) (holder p u)).`1 ct, border_of p, watched_of p, value);
    return verdict p u value Simulation.now guess;
  }

  proc inside(real : bool, p : plan, u : party, w : world) : bool = {
    var coins, random, sent, bit;
    coins <$ random_kem_coins (attacked p);
    random <$ random_secret (attacked p);
    sent <- encapsulate (attacked p) (pair_in w (attacked p) (holder p u)).`1 coins;
    bit <@ run(p, u, w, sent.`1, if real then sent.`2 else random);
    return bit;
  }

  proc main(real : bool, x : plan * party) : bool = {
    var w, bit;
    w <$ random_world;
    bit <@ inside(real, x.`1, x.`2, w);
    return bit;
  }
}.

lemma split_last (rs : request list) : rs <> [] => rs = rcons (take (size rs - 1) rs) (last witness rs).
proof.
elim/last_ind: rs => // rs r _ _.
by rewrite size_rcons last_rcons -cats1 /= take_size_cat // cats1.
qed.

lemma no_more (rs : request list) : size rs <= 0 => rs = [].
proof. by rewrite -size_eq0; have := size_ge0 rs; clear; smt(). qed.

lemma move_last (rs tail : request list) : rs <> [] =>
  rs ++ tail = take (size rs - 1) rs ++ last witness rs :: tail /\ size (take (size rs - 1) rs) < size rs.
proof. by move/split_last=> same; rewrite -cat_rcons -same /= {3}same size_rcons ltzS. qed.

(* ---- The key oracle's memory ---- *)

op source_taken (p : plan) (x : run) =
  if attacked p = Ephemeral then SsE else if x.`role = Client then SsC else if x.`state.`has_early then SsP else SsS.

op ciphertext_taken (p : plan) (x : run) = kem_ciphertext (source_taken p x) (messages x).

op has_received (p : plan) (g : books) (n : int) (ct : ciphertext) =
  let x = session g n in
  live g n /\ has_ciphertext (source_taken p x) (messages x) /\ ct = ciphertext_taken p x.

lemma grows_received p g h n ct : grows g h => has_received p g n ct =>
  has_received p h n ct /\ (session h n).`owner = (session g n).`owner.
proof.
move=> growth [alive [held ->]]; have [alive' [-> [role [_ [_ [prefix [early_ _]]]]]]] := grows_live g h _ growth alive.
rewrite /has_received /ciphertext_taken /= alive' (_ : source_taken p (session h n) = source_taken p (session g n)).
- by rewrite /source_taken role early_ //; move: held; move: (source_taken _ _); clear; smt().
by have [-> [-> _]] := prefix_ciphertext _ _ _ prefix held.
qed.

lemma request_received v p g r : in_order v g => current g r => depends_on (taken p r) r =>
  has_received p g r.`asker (kem_ciphertext (taken p r) r.`seen).
proof.
move=> order ^ now [alive _] /(request_messages v g r _ order now) /= [# side _ held -> _ _ early_ late].
suff source : source_taken p (session g r.`asker) = taken p r by rewrite /has_received /ciphertext_taken /= source.
by move: side early_ late; move: (session g _); clear; smt().
qed.

(* It holds ciphertexts that sessions have received, each once. An ephemeral key has one session. *)
op remembers (p : plan) (g : books) (cache : (ciphertext * secret) list) =
  uniq (unzip1 cache) /\
  forall ct, ct \in unzip1 cache => exists n, has_received p g n ct /\ (attacked p = Ephemeral => n = receiver p).

lemma grows_remembers p g h cache : grows g h => remembers p g cache => remembers p h cache.
proof.
move=> growth [distinct from]; split=> // ct /from [n [/(grows_received _ _ h _ _ growth) [got _] one]].
by exists n.
qed.

lemma remembers_one_more v e u g r cache : let p = e.`plan_in in let ct =
  kem_ciphertext (taken p r) r.`seen in
  in_order v g => current g r => remembers p g cache => needs_oracle e u r => !(ct \in unzip1 cache) =>
  (attacked p = Ephemeral => cache = []) /\ forall ss, remembers p g ((ct, ss) :: cache).
proof.
move=> p ct order now [distinct from] [/(request_received v _ g _ order now) got [_ [holds _]]] new.
have one : attacked p = Ephemeral => r.`asker = receiver p by move=> kem; move: holds;
  rewrite /holder_for /holder kem.
split=> [kem|ss]; last first.
- by rewrite /remembers /= new distinct /= => ct' [->|/from //]; exists r.`asker; split; [apply got | apply one].
clear distinct; case: cache new from => // entry rest new /(_ entry.`1 _) // [n [got' /(_ kem) ->>]].
have other : ct <> entry.`1 by move: new => /= /negb_or [].
by move: got got' other; rewrite (one kem) /ct /p => -[_ [_ ->]] [_ [_ ->]].
qed.

op is_right (k : kem) (sk : skey) (cache : (ciphertext * secret) list) (asked : bool) =
  (asked => cache <> []) /\ forall ct, ct \in unzip1 cache => assoc cache ct = Some (decapsulate k sk ct).

(* The reduction's world w lacks only the holder's key pair of w'. *)
lemma value_is_embedded p u w pair w' ct root opened r : let e = one_challenge p w u ct in
  with_pair (attacked p) (holder p u) w pair w' =>
  (needs_oracle e u r => opened = decapsulate (attacked p) pair.`2 (kem_ciphertext (taken p r) r.`seen)) =>
  value_with e u root opened r = embedded_value (one_challenge p w' u ct) root r.
proof.
move=> e [_ [coins pairs]] right_; apply derive_ext => s depends /=.
have -> : is_root (one_challenge p w' u ct) r s = is_root e r s by rewrite /is_root /e /one_challenge.
have [input _] := depends; move: right_ depends input;
  rewrite /needs_oracle /real_secret /taken /e /one_challenge /= coins pairs.
by move: (is_root _ r) (depends_on) (attacked p) (holder p u) (recipient _ _) (kem_ciphertext) (pair_in w)
  (coins_in w); clear; smt().
qed.

lemma oracle_answers p u w ct r : 0 <= u < parties p.`branch => needs_oracle (one_challenge p w u ct) u r =>
  kem_ciphertext (taken p r) r.`seen <> ct.
proof.
rewrite /needs_oracle /is_root /taken /holder_for /holder /parties -/(attacked p) /one_challenge /=.
by move: (depends_on) (attacked p) (receiver p) (kem_ciphertext); clear; smt().
qed.

lemma same_narrow_view p u w pair w' ct : with_pair (attacked p) (holder p u) w pair w' =>
  (pair_in w' (attacked p) (holder p u)) = pair /\ narrow_view p w u pair.`1 ct = narrow_view p w' u pair.`1 ct.
proof.
case=> nonces [coins pairs]; rewrite pairs /narrow_view /real_view /=.
do !split; [apply fun_ext => n | apply fun_ext => k; apply fun_ext => h |
  apply fun_ext => n; apply fun_ext => d; apply fun_ext => to | apply fun_ext => h];
    rewrite ?nonces ?coins ?pairs //.
- by case: (_ /\ _).
by rewrite /holder; case: (attacked p) => //=; case: (h = u).
qed.

section.

declare module D <: Driver {-Simulation, -Embedding, -KemOracle}.

local lemma one_value v p u w pair w' ct0 root0 g r0 :
  0 <= u < parties p.`branch => with_pair (attacked p) (holder p u) w pair w' =>
  phoare [KemKeyOracle(KemOracle).one :
    r = r0 /\ in_order v g /\ current g r0 /\
    remembers p g Embedding.cache /\ is_right (attacked p) pair.`2 Embedding.cache KemOracle.asked /\
    (Embedding.at, Embedding.named, Embedding.root) = (one_challenge p w u ct0, u, root0) /\
    (KemOracle.kem, KemOracle.attack, KemOracle.sk, KemOracle.challenge) =
      (attacked p, attack_on (attacked p), pair.`2, ct0) ==>
    res = embedded_value (one_challenge p w' u ct0) root0 r0 /\
    remembers p g Embedding.cache /\ is_right (attacked p) pair.`2 Embedding.cache KemOracle.asked] = 1%r.
proof.
move=> party keyed; proc; inline *; wp; skip => &1 [#] ->> order now memory ^ right_ [once answers] !->> /=.
have value : forall opened, (needs_oracle (one_challenge p w u ct0) u r0 =>
    opened = decapsulate (attacked p) pair.`2 (kem_ciphertext (taken p r0) r0.`seen)) =>
  value_with (one_challenge p w u ct0) u root0 opened r0 = embedded_value (one_challenge p w' u ct0) root0 r0.
- by move=> opened; have /= := value_is_embedded p u w pair w' ct0 root0 opened r0 keyed.
have /= := remembers_one_more v (one_challenge p w u ct0) u g r0 Embedding.cache{1}.
have -> : (one_challenge p w u ct0).`plan_in = p by rewrite /one_challenge.
pose ct := kem_ciphertext _ _; move=> more.
case: (needs_oracle (one_challenge p w u ct0) u r0 /\ !(ct \in unzip1 Embedding.cache{1})) =>
  [[needs new]|known]; last first.
- by rewrite memory right_ /=; apply value => needs; rewrite answers //; move: known; rewrite needs.
have [first_ ->] := more order now memory needs new; rewrite (oracle_answers p u w ct0 r0 party needs) /=.
rewrite ifT; first by move: first_ once; rewrite /attack_on; clear; smt().
rewrite assoc_head /= value //= /is_right /= => ct' either; rewrite assoc_cons.
by case: (ct' = ct) => [-> //|other]; apply answers; move: either; rewrite other.
qed.

local lemma all_values v p u w pair w' ct0 root0 g rs0 :
  0 <= u < parties p.`branch => with_pair (attacked p) (holder p u) w pair w' =>
  phoare [KemKeyOracle(KemOracle).fetch :
    rs = rs0 /\ in_order v g /\ all (current g) rs0 /\
    remembers p g Embedding.cache /\ is_right (attacked p) pair.`2 Embedding.cache KemOracle.asked /\
    (Embedding.at, Embedding.named, Embedding.root) = (one_challenge p w u ct0, u, root0) /\
    (KemOracle.kem, KemOracle.attack, KemOracle.sk, KemOracle.challenge) =
      (attacked p, attack_on (attacked p), pair.`2, ct0) ==>
    res = map (embedded_value (one_challenge p w' u ct0) root0) rs0 /\
    remembers p g Embedding.cache /\ is_right (attacked p) pair.`2 Embedding.cache KemOracle.asked] = 1%r.
proof.
move=> party keyed; proc.
while (in_order v g /\ all (current g) rs0 /\
    remembers p g Embedding.cache /\ is_right (attacked p) pair.`2 Embedding.cache KemOracle.asked /\
    (Embedding.at, Embedding.named, Embedding.root) = (one_challenge p w u ct0, u, root0) /\
    (KemOracle.kem, KemOracle.attack, KemOracle.sk, KemOracle.challenge) =
      (attacked p, attack_on (attacked p), pair.`2, ct0) /\
    exists tail, rs0 = rs ++ tail /\ values = map (embedded_value (one_challenge p w' u ct0) root0) tail) (size rs);
  last first.
- wp; skip => &1 [#] ->> -> -> -> -> !->> /=; split=> [|? ? rs values]; first by exists []; rewrite cats0.
  by split=> [_|-> [-> [-> [tail [-> ->]]]] //]; apply no_more.
move=> z; wp; exlim rs => left_over; call (one_value v p u w pair w' ct0 root0 g (last witness left_over) party
  keyed).
skip => &1 [#] ->> -> ^ /allP now -> -> -> !->> [tail [whole ->]] /(move_last _ tail) [moved shorter] <- /=.
split=> [|_ y cache asked [#] -> -> -> /=]; first by apply now; rewrite whole moved mem_cat.
by rewrite shorter /=; exists (last witness rs{1} :: tail); rewrite whole moved.
qed.

local lemma follows p0 u0 w0 pair w' ct0 root0 :
  0 <= u0 < parties p0.`branch => with_pair (attacked p0) (holder p0 u0) w0 pair w' =>
  equiv [KemReduction(D, KemOracle).follow ~ Embedded(D).run :
    ={glob D} /\ arg{1} = (p0, u0, w0, pair.`1, ct0, root0) /\ arg{2} = (p0, u0, w', ct0, root0) /\
      !KemOracle.asked{1} /\
    (KemOracle.kem, KemOracle.attack, KemOracle.sk, KemOracle.challenge){1} =
      (attacked p0, attack_on (attacked p0), pair.`2, ct0) ==> ={res}].
proof.
move=> party keyed; have [own same_view] := same_narrow_view p0 u0 w0 pair w' ct0 keyed.
pose v := narrow_view p0 w' u0 pair.`1 ct0; pose f := embedded_value (one_challenge p0 w' u0 ct0) root0.
proc; seq 6 2 : (={guess, Simulation.now} /\ (p, u){1} = (p0, u0) /\ (p, u, value){2} = (p0, u0, f) /\
  sound v Simulation.now{1} /\ remembers p0 Simulation.now{1}.`ledger Embedding.cache{1} /\
  is_right (attacked p0) pair.`2 Embedding.cache{1} KemOracle.asked{1} /\
  (Embedding.at, Embedding.named, Embedding.root){1} = (one_challenge p0 w0 u0 ct0, u0, root0) /\
  (KemOracle.kem, KemOracle.attack, KemOracle.sk, KemOracle.challenge){1} =
    (attacked p0, attack_on (attacked p0), pair.`2, ct0)); last first.
- if {1}; last first.
  + skip => &1 &2 [#] !->> _ _ _ _ _ _ _ _ _ _; rewrite /verdict /bet /says /on_course.
    by case: (forges p0.`branch) => //= _ ->.
  exlim Simulation.now{1} => s; call {1} (one_value v p0 u0 w0 pair w' ct0 root0 s.`ledger (last_request p0 s)
    party keyed).
  by skip => &1 &2 [#] <<- ->> <<- !->> [-> _] -> -> !->> _ /attempt_is_current -> /= y cache asked [->].
inline Simulator(D, KemKeyOracle(KemOracle)).play Machine(D).play; wp; sp.
if; [by move=> &1 &2 [#] !->>; rewrite own same_view | |]; last first.
- by skip => &1 &2 [#] !->> /=; rewrite sound_start /remembers /is_right /= => -> [#] -> -> -> ->.
call (: ={Simulation.view, Simulation.border, Simulation.watched, Simulation.now} /\ Simulation.view{1} = v /\
  Embedding.value{2} = f /\
  sound v Simulation.now{1} /\ remembers p0 Simulation.now{1}.`ledger Embedding.cache{1} /\
  is_right (attacked p0) pair.`2 Embedding.cache{1} KemOracle.asked{1} /\
  (Embedding.at, Embedding.named, Embedding.root){1} = (one_challenge p0 w0 u0 ct0, u0, root0) /\
  (KemOracle.kem, KemOracle.attack, KemOracle.sk, KemOracle.challenge){1} =
    (attacked p0, attack_on (attacked p0), pair.`2, ct0)); last first.
- by skip => &1 &2 [#] !->> /=; rewrite own same_view sound_start /remembers /is_right /= =>
    -> [#] -> -> -> -> _ /= * /#.
proc; wp; rnd; exlim Simulation.now{1}, (wanted Simulation.watched Simulation.now q){1} => s rs.
call {1} (all_values v p0 u0 w0 pair w' ct0 root0 s.`ledger rs party keyed); wp; skip.
move=> &1 &2 [#] !->> ^ ok [order _] memory -> !->> /=; rewrite order memory /=.
split=> [|_ values cache asked [#] -> memory' -> k -> /=]; first by apply/allP => r; apply (wanted_current v).
by rewrite -/f (advance_lookup _ _ _ _ _ _ _ ok) (advance_sound _ _ _ _ _ _ _ ok) /=
  (grows_remembers _ _ _ _ (advance_grows _ _ _ _ _ _ _) memory').
qed.

local module Replaced = {
  proc main(real : bool, x : plan * party) : bool = {
    var w0, pair, w, bit;
    w0 <$ random_world;
    pair <$ keygen (attacked x.`1);
    w <- inject_pair (attacked x.`1) (holder x.`1 x.`2) w0 pair;
    bit <@ Embedded(D).inside(real, x.`1, x.`2, w);
    return bit;
  }
}.

lemma kem_game r0 b0 &m :
  Pr[Ind(KemReduction(D)).main(kem_of r0, attack_on (kem_of r0), b0, r0) @ &m : res] =
  Pr[OverPlans.Rand(Embedded(D)).f(random_plan r0 `*` drange 0 (parties r0), b0) @ &m : res].
proof.
pose guesses := random_plan r0 `*` drange 0 (parties r0).
have <- : Pr[OverPlans.Rand(Replaced).f(guesses, b0) @ &m : res] =
          Pr[OverPlans.Rand(Embedded(D)).f(guesses, b0) @ &m : res].
- byequiv (: ={arg, glob D} /\ dt{1} = guesses ==> _) => //; proc.
  call (: ={arg, glob D} /\ has_pair (attacked x{1}.`1) (holder x{1}.`1 x{1}.`2) ==> ={res}); last first.
  + auto => &1 &2 [#] <- -> -> -> /= x ^ /guessed_mem [<- [valid party]] -> /=.
    by have [] := plan_ends _ _ valid party.
  proc; call (: ={arg, glob D} ==> ={res}); first by sim.
  conseq (: _ ==> ={w}) => //; rndsem* {1} 0; rnd;
    skip => &1 &2 [#] _ _ _ /pair_redrawn @/redraws @/dmap @/(\o) /= ->.
  done.
byequiv (: ={glob D} /\ arg{1} = (kem_of r0, attack_on (kem_of r0), b0, r0) /\ arg{2} = (guesses, b0) ==>
  ={res}) => //.
proc; inline KemReduction(D, KemOracle).guess Replaced.main Embedded(D).inside; wp.
swap {1} 10 -9; swap {1} [14..15] -12.
seq 3 4 : (={glob D, real} /\ x{1} = x0{2} /\ w{1} = w0{2} /\ w{1} \in random_world /\ x{1} \in guesses /\
  kem{1} = attacked x{1}.`1 /\ attack{1} = attack_on (attacked x{1}.`1)).
- auto => &1 &2 [#] -> -> -> -> -> -> -> @/guesses /= x ^ /guessed_mem [branch _] -> /= w -> /=.
  by rewrite /attacked branch.
seq 3 8 : (={glob D, pair, coins, random} /\ real{1} = real0{2} /\ (p, u){2} = x{1} /\
  0 <= u{2} < parties p{2}.`branch /\
  with_pair (attacked p{2}) (holder p{2} u{2}) w{1} pair{1} w1{2} /\
  kem{1} = attacked p{2} /\ attack{1} = attack_on (attacked p{2})).
- auto => &1 &2 [#] -> -> <- <- drawn /guessed_mem [<- [valid party]] -> -> /= pair -> /= coins -> /= random -> /=.
  by have [_ within] := plan_ends _ _ valid party; rewrite -pairS party pair_injected.
exlim p{2}, u{2}, w{1}, pair{1}, w1{2}, (encapsulate kem pair.`1 coins){1}, real{1}, random{1} =>
  p u w pair w' sent is_real random.
case @[ambient]: (0 <= u < parties p.`branch /\ with_pair (attacked p) (holder p u) w pair w') =>
  [[party keyed]|otherwise];
  last by exfalso => &1 &2 [#] <- <- <- <- <- _ _ _ _ _ _ _ _ _; move: otherwise; clear; smt().
call (follows p u w pair w' sent.`1 (if is_real then sent.`2 else random) party keyed); wp; skip.
have [own _] := same_narrow_view p u w pair w' sent.`1 keyed.
by move=> &1 &2 [#] <- <- <- <- <- -> <- <- -> _ <- <- <- <- _ _ _ -> -> /=; rewrite own.
qed.

end section.
