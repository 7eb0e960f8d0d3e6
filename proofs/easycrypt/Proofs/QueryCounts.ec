(* How many queries the reductions make. *)
require import AllCore List Distr.
require import Session Primitives Assumptions Variants Kemtls Simulator KeyTree Reductions Counters.
require import Invariant TargetGuess ChallengeInjection KemHop.

lemma cache_is_small v p g cache : in_order v g => remembers p g cache =>
  size cache <= if attacked p = Ephemeral then 1 else max_sessions.
proof.
move=> [few _] [distinct from]; pose askers :=
  if attacked p = Ephemeral then [receiver p] else range 0 max_sessions.
have -> : (if attacked p = Ephemeral then 1 else max_sessions) =
  size (map (fun n => ciphertext_taken p (session g n)) askers).
- by rewrite size_map /askers (fun_if size) size_range /=; move: (attacked p); clear; smt(max_sessions_positive).
rewrite -(size_map fst cache); apply uniq_leq_size => // ct /from [n [[alive [_ ->]] one]]; apply/mapP;
  exists n => /=.
by rewrite /askers; case: (attacked p = Ephemeral) => [/one //|_]; rewrite mem_range; move: alive few; clear; smt().
qed.

(* Each query so far is one entry of the cache. *)
op counted v (s : simulation) (e : embedding) cache (count : int) =
  sound v s /\ remembers e.`plan_in s.`ledger cache /\ count = size cache.

section.

declare module A <: Attacker {-Simulation, -Embedding, -Calls}.
declare module O <: Decapsulation {-Simulation, -Embedding, -Calls}.

local hoare one_counted : KemKeyOracle(CountedKem(O)).one :
  current Simulation.now.`ledger r /\ counted Simulation.view Simulation.now Embedding.at Embedding.cache
    Calls.count ==>
  counted Simulation.view Simulation.now Embedding.at Embedding.cache Calls.count.
proof.
proc; sp; if => //; inline *; wp; call (: true); wp;
  skip => &1 [#] -> now [^ ok [order _] [memory ->]] needs new /= ss.
by rewrite /counted ok; have /= [_ ->] := remembers_one_more _ _ _ _ _ _ order now memory needs new; rewrite addzC.
qed.

local hoare query_counted : Simulator(Front(A), KemKeyOracle(CountedKem(O))).QueryOracle.ask :
  counted Simulation.view Simulation.now Embedding.at Embedding.cache Calls.count ==>
  counted Simulation.view Simulation.now Embedding.at Embedding.cache Calls.count.
proof.
proc; inline KemKeyOracle(CountedKem(O)).fetch; wp; rnd; wp.
while ((forall r, r \in rs0 => current Simulation.now.`ledger r) /\
  counted Simulation.view Simulation.now Embedding.at Embedding.cache Calls.count).
- wp; call one_counted; skip => &1 [#] now -> /split_last whole /=.
  by split=> [|_ cache count -> /= r /mem_take /now //]; apply now; rewrite {1}whole mem_rcons.
wp; skip => &1 ^ [[order _] _] -> /=; split=> [r|count cache rs values _ [_ [ok [memory ->]]] k _ /=].
- exact (wanted_current Simulation.view{1}).
by rewrite /counted advance_sound // (grows_remembers _ _ _ _ (advance_grows _ _ _ _ _ _ _) memory).
qed.

lemma decapsulations route :
  hoare [ToKem(A, CountedKem(O)).guess : arg.`1 = route /\ Calls.count = 0 ==>
    Calls.count <= if kem_of route = Ephemeral then 1 else max_sessions].
proof.
proc; inline KemReduction(Front(A), CountedKem(O)).follow; wp.
conseq (: _ ==> Embedding.at.`plan_in.`branch = route /\
  counted Simulation.view Simulation.now Embedding.at Embedding.cache Calls.count).
- by move=> &1 _ *; smt(cache_is_small).
seq 14 : (#post); last by if => //; call one_counted; skip => &1 [#] -> -> _ /attempt_is_current ->.
call (: Calls.count = 0 /\ Embedding.cache = [] ==>
  counted Simulation.view Simulation.now Embedding.at Embedding.cache Calls.count).
- proc; seq 5 : (#post); first by wp; skip => &1 [-> ->]; rewrite /counted sound_start /remembers.
  if => //; inline Front(A, Simulator(Front(A), KemKeyOracle(CountedKem(O))).QueryOracle).guess; wp.
  by call (: counted Simulation.view Simulation.now Embedding.at Embedding.cache Calls.count);
    [| | | | | auto]; proc; call query_counted.
by auto => &1 [-> ->] x /guessed_mem [+ _] w _ @/one_challenge /= => ->.
qed.

end section.

(* The guard passes on at most max_queries queries, and each leads to at most one of the oracle. *)
op [smt_opaque] within_budget (count : int) (asked : (path * digest) list) = count <= size asked <= max_queries.

lemma one_more r q asked count : within_budget count asked => admissible r (q :: asked) =>
  within_budget (count + 1) (q :: asked).
proof. by move=> + [_ [_ [_]]]; rewrite /within_budget /= /#. qed.

lemma one_less asked count : within_budget (count + 1) asked => within_budget count asked.
proof. by rewrite /within_budget /#. qed.

section.

declare module U <: User {-Tree, -Calls}.
declare module F <: Claimant {-Tree, -Calls}.

lemma extracts (O <: ExtractPrf.Function {-Tree, -Calls}) :
  hoare [ExtractReduction(U, CountedExtract(O)).guess : Calls.count = 0 ==> Calls.count <= 11 * max_sessions].
proof.
proc; inline *; wp; call (: within_budget Calls.count Tree.asked);
  [| by proc | by auto => @/within_budget; smt(max_sessions_positive)].
proc; if => //; seq 1 : (within_budget (Calls.count + 1) Tree.asked).
- by auto => &1 [within [_ /(one_more _ _ _ _ within)]].
inline *; wp; sp; do ?(if; sp); do ?(wp; call (: true)); auto; smt(one_less).
qed.

lemma dual_extracts (O <: ExtractDualPrf.Function {-Tree, -Calls}) :
  hoare [ExtractDualPrf.OneKey(ExtractDualReduction(U), CountedDual(O)).guess : Calls.count = 0 ==>
    Calls.count <= 11 * max_sessions].
proof.
proc; inline *; wp; call (: within_budget Calls.count Tree.asked);
  [| by proc | by auto => @/within_budget; smt(max_sessions_positive)].
proc; if => //; seq 1 : (within_budget (Calls.count + 1) Tree.asked).
- by auto => &1 [within [_ /(one_more _ _ _ _ within)]].
inline *; wp; sp; do ?(if; sp); do ?(wp; call (: true)); auto; smt(one_less).
qed.

lemma expands (O <: ExpandPrf.Function {-Tree, -Calls}) :
  hoare [ExpandPrf.OneKey(ExpandReduction(U), CountedExpand(O)).guess : Calls.count = 0 ==>
    Calls.count <= 11 * max_sessions].
proof.
proc; inline *; wp; call (: within_budget Calls.count Tree.asked);
  [| by proc | by auto => @/within_budget; smt(max_sessions_positive)].
proc; if => //; seq 1 : (within_budget (Calls.count + 1) Tree.asked).
- by auto => &1 [within [_ /(one_more _ _ _ _ within)]].
inline *; wp; sp; do ?(if; sp); do ?(wp; call (: true)); auto; smt(one_less).
qed.

lemma tags (O <: Tagging {-Tree, -Calls}) :
  hoare [OneMacKey(MacReduction(F), CountedMac(O)).forge : Calls.count = 0 ==> Calls.count <= 11 * max_sessions].
proof.
proc; inline *; wp; call (: within_budget Calls.count Tree.asked);
  [| by proc | by auto => @/within_budget; smt(max_sessions_positive)].
proc; if => //; seq 1 : (within_budget (Calls.count + 1) Tree.asked).
- by auto => &1 [within [_ /(one_more _ _ _ _ within)]].
inline *; wp; sp; do ?(if; sp); do ?(wp; call (: true)); auto; smt(one_less).
qed.

lemma multi_key_dual_extracts (O <: ExtractDualPrf.Functions {-Tree, -Calls}) :
  hoare [ExtractDualReduction(U, CountedDuals(O)).guess : Calls.count = 0 ==> Calls.count <= 11 * max_sessions].
proof.
proc; inline *; wp; call (: within_budget Calls.count Tree.asked);
  [| by proc | by auto => @/within_budget; smt(max_sessions_positive)].
proc; if => //; seq 1 : (within_budget (Calls.count + 1) Tree.asked).
- by auto => &1 [within [_ /(one_more _ _ _ _ within)]].
inline *; wp; sp; do ?(if; sp); do ?(wp; call (: true)); auto; smt(one_less).
qed.

lemma multi_key_expands (O <: ExpandPrf.Functions {-Tree, -Calls}) :
  hoare [ExpandReduction(U, CountedExpands(O)).guess : Calls.count = 0 ==> Calls.count <= 11 * max_sessions].
proof.
proc; inline *; wp; call (: within_budget Calls.count Tree.asked);
  [| by proc | by auto => @/within_budget; smt(max_sessions_positive)].
proc; if => //; seq 1 : (within_budget (Calls.count + 1) Tree.asked).
- by auto => &1 [within [_ /(one_more _ _ _ _ within)]].
inline *; wp; sp; do ?(if; sp); do ?(wp; call (: true)); auto; smt(one_less).
qed.

lemma multi_key_tags (O <: Taggings {-Tree, -Calls}) :
  hoare [MacReduction(F, CountedMacs(O)).forge : Calls.count = 0 ==> Calls.count <= 11 * max_sessions].
proof.
proc; inline *; wp; call (: within_budget Calls.count Tree.asked);
  [| by proc | by auto => @/within_budget; smt(max_sessions_positive)].
proc; if => //; seq 1 : (within_budget (Calls.count + 1) Tree.asked).
- by auto => &1 [within [_ /(one_more _ _ _ _ within)]].
inline *; wp; sp; do ?(if; sp); do ?(wp; call (: true)); auto; smt(one_less).
qed.

end section.
