(* The machine with a challenge in it. With the real shared secret and with a random one, it is the
   KEM's game (the paper's A2 and B2); with a random one it is also a user of the real key tree. *)
require import AllCore List Distr FMap.
require import Session Primitives Assumptions Variants Kemtls Simulator KeyTree Reductions.
require import Sampling Invariant Partners TargetGuess SimulatorCorrectness KeyTreePaths RandomTree.
import MRat.

clone Average as OverPlans with type input <- bool, type t <- plan proof *.

module Embedded (D : Driver) = {
  proc main(real : bool, p : plan) : bool = {
    var w, pair, coins, random, ct, root, guess;
    w <$ random_world;
    pair <$ keygen (attacked p);
    coins <$ random_kem_coins (attacked p);
    random <$ random_secret (attacked p);
    ct <- (encapsulate (attacked p) pair.`1 coins).`1;
    root <- if real then (encapsulate (attacked p) pair.`1 coins).`2 else random;
    guess <@ Machine(D).play(embedded_view p w pair.`1 ct, border_of p, watched_of p,
      embedded_value p w pair.`2 ct root);
    return verdict p w ct root Simulation.now guess;
  }
}.

lemma split_last (rs : request list) : rs <> [] =>
  rs = rcons (take (size rs - 1) rs) (last witness rs).
proof.
elim/last_ind: rs => // rs r _ _.
by rewrite size_rcons last_rcons -cats1 /= take_size_cat // cats1.
qed.

lemma no_more (rs : request list) : size rs <= 0 => rs = [].
proof. by rewrite -size_eq0; have := size_ge0 rs; clear; smt(). qed.

lemma move_last (rs tail : request list) : rs <> [] =>
  rs ++ tail = take (size rs - 1) rs ++ last witness rs :: tail /\
    size (take (size rs - 1) rs) < size rs.
proof. by move/split_last=> same; rewrite -cat_rcons -same /= {3}same size_rcons ltzS. qed.

op has_received (g : books) (n : int) (ct : ciphertext) =
  live g n /\ ciphertext_place SsE < size (session g n).`state /\
    ct = kem_ciphertext SsE (session g n).`state.

(* The key oracle's memory is right, and for an ephemeral key it holds the one ciphertext that the
   holder will ever receive. *)
op remembers (p : plan) (sk : skey) (g : books) (cache : (ciphertext * secret) option) (asked : bool) =
  if cache = None then !asked
  else (oget cache).`2 = decapsulate (attacked p) sk (oget cache).`1 /\
       (attacked p = Ephemeral =>
          has_received g (holder p) (oget cache).`1).

lemma grows_remembers p sk g h cache asked :
  grows g h => remembers p sk g cache asked => remembers p sk h cache asked.
proof.
move=> growth; rewrite /remembers; case: (cache = None) => // _ [-> once] /= /once [alive [long ->]].
have [alive' later] := grows_live g h _ growth alive.
rewrite /has_received alive' /kem_ciphertext (continues_nth _ _ _ later long) /=.
exact (StdOrder.IntOrder.ltr_le_trans _ _ _ long (continues_size _ _ later)).
qed.

lemma holder_received v p g r : in_order v g => current g r => by_holder p r => attacked p = Ephemeral =>
  has_received g (holder p) (received p r).
proof.
move=> order [alive [same due]] [/depends_span + [_ +]] kem.
rewrite /received /in_play /source_for kem /holder_for /= => long <-.
rewrite /has_received alive {2}same; have [_ ->] /= := request_messages g r.`asker _ _ long.
exact (StdOrder.IntOrder.ltr_le_trans _ _ _ long (due_fits _ _ (shape_of v g _ order alive) due)).
qed.

lemma wanted_all_current v w s q : sound v s => all (current s.`ledger) (wanted w s q).
proof. by case=> order _; apply/allP => r; apply (wanted_current v). qed.

(* The checks that Use.main makes of a forgery's query always pass. *)
lemma conclusion_checked v p w ct s guess : sound v s =>
  let c = conclude p w ct s guess in let asked = tree_queries p w ct s.`log in
  if c.`1 /\ forges p.`branch then
    admissible p.`branch (c.`2 :: asked) /\ is_peer_tag p.`branch c.`2.`1
  else true.
proof.
move=> [order logged] /=; rewrite /conclude /=; case: (forges p.`branch) => //= explicit.
move=> [_ [[alive [place _]] [side ^ sends [depends [encapsulates _]]]]].
have root_here : rooted p ct (last_request p s) by left.
split.
- apply (queries_admissible v p w ct s.`ledger (last_request p s :: s.`log) _ order);
    last by rewrite queries_cons root_here.
  move=> r /= [->|/logged [] //]; rewrite /last_request current_request alive /= place.
  by rewrite -side /last_request /request.
rewrite /is_peer_tag address_leaf address_size // /tag_depth.
have := in_play_kem p (last_request p s); move: encapsulates; rewrite side; move: (in_play _ _) => source.
by rewrite /last_request /request /attacked /=; move: explicit; move: (p.`branch) => route; clear; smt().
qed.

section.

declare module D <: Driver {-Simulation, -Embedding, -KemOracle, -Tree, -Levels}.

(* ---- The KEM ---- *)

local lemma kem_key_oracle v p w sk0 ct root0 g rs0 : in_order v g =>
  phoare [KemKeyOracle(KemOracle).fetch :
    rs = rs0 /\ all (current g) rs0 /\ remembers p sk0 g Embedding.cache KemOracle.asked /\
    (Embedding.plan, Embedding.world, Embedding.challenge, Embedding.root) = (p, w, ct, root0) /\
    (KemOracle.kem, KemOracle.attack, KemOracle.sk, KemOracle.challenge) =
      (attacked p, attack_on (attacked p), sk0, ct) ==>
    res = map (embedded_value p w sk0 ct root0) rs0 /\
      remembers p sk0 g Embedding.cache KemOracle.asked] = 1%r.
proof.
move=> order; proc.
while (all (current g) rs0 /\ remembers p sk0 g Embedding.cache KemOracle.asked /\
    (Embedding.plan, Embedding.world, Embedding.challenge, Embedding.root) = (p, w, ct, root0) /\
    (KemOracle.kem, KemOracle.attack, KemOracle.sk, KemOracle.challenge) =
      (attacked p, attack_on (attacked p), sk0, ct) /\
    exists tail, rs0 = rs ++ tail /\ values = map (embedded_value p w sk0 ct root0) tail) (size rs);
      last first.
- wp; skip => &1 [#] ->> -> -> !->> /=; split=> [|? ? rs values]; first by exists []; rewrite cats0.
  by split=> [_|-> [-> [tail [-> ->]]] //]; apply no_more.
move=> z; wp; exlim rs => left_over.
call (: r = last witness left_over /\ current g r /\
  remembers p sk0 g Embedding.cache KemOracle.asked /\
    (Embedding.plan, Embedding.world, Embedding.challenge, Embedding.root) = (p, w, ct, root0) /\
    (KemOracle.kem, KemOracle.attack, KemOracle.sk, KemOracle.challenge) =
      (attacked p, attack_on (attacked p), sk0, ct) ==>
    res = embedded_value p w sk0 ct root0 (last witness left_over) /\
      remembers p sk0 g Embedding.cache KemOracle.asked).
- proc; inline *; wp; skip => &1 [#] <- now memory !->> /=.
  have := holder_received v p g r{1} order now; move: memory;
    rewrite /embedded_value /rooted /remembers /attack_on.
  move: (by_sender _ _) (by_holder _ _) (received _ _) (value_with _ _ _) (real_value _ _)
    (attacked p).
  rewrite /has_received; move: (live _ _) (ciphertext_place _) (kem_ciphertext _ _).
  by clear; case: (Embedding.cache{1}) => /= /#.
skip => &1 [#] ->> ^ /allP now -> -> !->> [tail [whole ->]] /(move_last _ tail) [moved shorter] <-
  /=.
split=> [|_ y cache asked [-> ->] /=]; first by apply now; rewrite whole moved mem_cat.
by rewrite shorter /=; exists (last witness rs{1} :: tail); rewrite whole moved.
qed.

lemma kem_game r0 real0 &m :
  Pr[Ind(KemReduction(D)).main(kem_of r0, attack_on (kem_of r0), real0, r0) @ &m : res] =
  Pr[OverPlans.Rand(Embedded(D)).f(drat (plans r0), real0) @ &m : res].
proof.
byequiv (: ={glob D} /\ arg{1} = (kem_of r0, attack_on (kem_of r0), real0, r0) /\
  arg{2} = (drat (plans r0), real0) ==> ={res}) => //.
proc; inline KemReduction(D, KemOracle).guess Embedded(D).main; swap {1} 10 -9;
  swap {1} [14..15] -12.
seq 3 4 : (={glob D} /\ Embedding.plan{1} = p{2} /\ Embedding.world{1} = w{2} /\ ={real} /\
  kem{1} = attacked p{2} /\ attack{1} = attack_on (attacked p{2})).
- by auto => /> p /supp_drat /plans_mem [<- _].
seq 3 3 : (#pre /\ ={pair, coins, random}); first by auto => />.
inline *; wp.
call (: ={Simulation.view, Simulation.border, Simulation.watched, Simulation.now} /\
  sound Simulation.view{1} Simulation.now{1} /\
  remembers Embedding.plan{1} KemOracle.sk{1} Simulation.now{1}.`ledger Embedding.cache{1}
    KemOracle.asked{1} /\
  KemOracle.kem{1} = attacked Embedding.plan{1} /\
    KemOracle.attack{1} = attack_on (attacked Embedding.plan{1}) /\
  KemOracle.challenge{1} = Embedding.challenge{1} /\
  Embedding.value{2} = (embedded_value Embedding.plan Embedding.world KemOracle.sk
    Embedding.challenge Embedding.root){1}); last first.
- by auto => &1 &2 [#] -> -> -> -> -> -> -> -> -> /=; rewrite sound_start /remembers /= =>
    r1 r2 d1 a c s1 d2 s2 [#] -> _ ->.
proc; wp; rnd.
exlim Simulation.view{1}, Embedding.plan{1}, Embedding.world{1}, KemOracle.sk{1}, Embedding.challenge{1},
  Embedding.root{1},
  Simulation.now{1}, (wanted Simulation.watched Simulation.now q){1} => v p w sk ct root s rs.
case @[ambient]: (in_order v s.`ledger) => order; last by exfalso => &1 &2 [#] !->> [].
call {1} (kem_key_oracle v p w sk ct root s.`ledger rs order); wp; skip.
move=> &1 &2 [#] !->> ok memory !->> /=.
rewrite memory (wanted_all_current _ _ _ _ ok) /= => values cache asked [-> memory'] k -> /=;
  rewrite advance_lookup // advance_sound //=.
by apply (grows_remembers _ _ _ _ _ _ (advance_grows _ _ _ _ _ _ _)).
qed.

(* ---- The real tree ---- *)

local lemma tree_key_oracle v p w sk ct root0 g rs0 log0 :
  phoare [TreeKeyOracle(Guard(RealTree)).fetch :
    rs = rs0 /\ in_order v g /\ all (current g) (rs0 ++ log0) /\
      Tree.asked = tree_queries p w ct log0 /\
    (Embedding.plan, Embedding.world, Embedding.challenge, Embedding.value, Tree.route, Tree.root) =
      (p, w, ct, embedded_value p w sk ct witness, p.`branch, root0) ==>
    res = map (embedded_value p w sk ct root0) rs0 /\
      Tree.asked = tree_queries p w ct (rs0 ++ log0)] = 1%r.
proof.
proc.
while (in_order v g /\ all (current g) (rs0 ++ log0) /\
    (Embedding.plan, Embedding.world, Embedding.challenge, Embedding.value, Tree.route, Tree.root) =
      (p, w, ct, embedded_value p w sk ct witness, p.`branch, root0) /\
    exists tail, rs0 = rs ++ tail /\ values = map (embedded_value p w sk ct root0) tail /\
      Tree.asked = tree_queries p w ct (tail ++ log0)) (size rs); last first.
- wp; skip => &1 [#] ->> -> -> !->> /=; split=> [|asked rs values]; first by exists [];
    rewrite cats0.
  by split=> [_|-> [tail [-> [-> ->]]] //]; apply no_more.
move=> z; inline *; wp; skip => &1 [#] ^ order -> ^ /allP now -> !->> /=.
move=> [tail [whole [-> ->]]] /(move_last _ tail) [moved shorter] <-; rewrite shorter /=.
pose r := last witness rs{1}; case: (rooted p ct r) => root; last first.
- by exists (r :: tail); rewrite whole moved /= queries_cons /embedded_value root.
have -> /= : admissible p.`branch (address p w r :: tree_queries p w ct (tail ++ log0)).
- apply (queries_admissible v p w ct g (r :: (tail ++ log0)) _ order);
    last by rewrite queries_cons root.
  by move=> r' here; apply now; rewrite whole moved -catA mem_cat cat_cons here.
exists (r :: tail); rewrite whole moved /= queries_cons root /= /embedded_value root /=.
by rewrite address_value // (rooted_depends _ _ _ root).
qed.

lemma tree_game route &m :
  Pr[WithRealTree(TreeUser(D)).main(route) @ &m : res] =
  Pr[OverPlans.Rand(Embedded(D)).f(drat (plans route), false) @ &m : res].
proof.
byequiv (: ={glob D} /\ arg{1} = route /\ arg{2} = (drat (plans route), false) ==> ={res}) => //.
proc; inline Use(TreeUser(D), RealTree).main Use(TreeUser(D), RealTree).attempt.
inline TreeUser(D, Guard(RealTree)).main TreeUser(D, Guard(RealTree)).follow Embedded(D).main.
swap {1} 1 11.
seq 12 7 : (={glob D, pair, coins} /\ r0{1} = route /\ Tree.route{1} = route /\
  p{2}.`branch = route /\ Tree.asked{1} = [] /\
  chosen{1} = p{2} /\ Embedding.plan{1} = p{2} /\ Embedding.world{1} = w{2} /\
    Tree.root{1} = random{2} /\ !real{2}).
- auto => &1 &2 [#] -> -> -> -> /= p ^ /supp_drat /plans_mem [branch _] -> /= w -> /=.
  by move=> pair -> /= coins ->; rewrite /attacked branch /=; split=> // _ random ->.
seq 3 3 : (={guess, Simulation.now} /\ r0{1} = route /\ Tree.route{1} = route /\
  p{2}.`branch = route /\ chosen{1} = p{2} /\
  Embedding.world{1} = w{2} /\ Embedding.challenge{1} = ct{2} /\ Tree.root{1} = root{2} /\
  sound Simulation.view{1} Simulation.now{2} /\
    Tree.asked{1} = tree_queries p{2} w{2} ct{2} Simulation.now{2}.`log); last first.
- inline *; wp; skip => &1 &2 [#] ->> ->> ->> ->> <<- ->> ->> ->> ->> ok ->> /=.
  have /= := conclusion_checked _ p{2} w{2} ct{2} _ guess{2} ok; rewrite /verdict /=.
  move: (conclude _ _ _ _ _) (tree_queries _ _ _ _) => c asked.
  by move: (admissible _ _) (is_peer_tag _ _) (forges _) (finish _ _) (c.`2 \in asked); clear; smt().
inline Simulator(D, TreeKeyOracle(Guard(RealTree))).play Machine(D).play; wp.
exlim pair{1} => pair0.
call (: ={Simulation.view, Simulation.border, Simulation.watched, Simulation.now} /\
  sound Simulation.view{1} Simulation.now{1} /\
  Tree.asked{1} = (tree_queries Embedding.plan Embedding.world Embedding.challenge
    Simulation.now.`log){1} /\
  Tree.route{1} = Embedding.plan{1}.`branch /\
  Embedding.value{1} = (embedded_value Embedding.plan Embedding.world pair0.`2 Embedding.challenge
    witness){1} /\
  Embedding.value{2} = (embedded_value Embedding.plan Embedding.world pair0.`2 Embedding.challenge
    Tree.root){1}); last first.
- wp; skip => &1 &2 [#] ->> -> ->> ->> ->> ->> <<- !->> -> /=; rewrite sound_start /=.
  by split=> // _ r1 r2 d1 a s1 d2 s2 [#] -> _ -> -> ->.
proc; wp; rnd.
exlim Simulation.view{1}, Embedding.plan{1}, Embedding.world{1}, Embedding.challenge{1},
  Tree.root{1},
  Simulation.now{1}, (wanted Simulation.watched Simulation.now q){1} => v p w ct root s rs.
call {1} (tree_key_oracle v p w pair0.`2 ct root s.`ledger rs s.`log); wp; skip.
move=> &1 &2 [#] !->> ^ ok [-> _] !->> /=.
split=> [|_ values asked [-> ->] k -> /=]; first by apply/allP => r;
  apply (sound_current _ _ _ _ _ ok).
by rewrite advance_lookup // advance_sound // advance_log.
qed.

end section.
