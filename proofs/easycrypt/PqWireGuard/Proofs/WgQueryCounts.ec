(* How many queries the reductions make. *)
require import AllCore FMap List.
require import WgPrimitives WgHandshake WgParties WgGame WgPlans WgAssumptions WgKeyTree WgSimulator WgReductions.
require import WgCounters WgBooks WgHops WgSessions.

op runs_of (u : party) : run list = map (fun n => (u, n)) (range 0 max_runs).

lemma size_runs_of u : size (runs_of u) = max_runs.
proof. by rewrite size_map size_range; smt(counts_positive). qed.

lemma run_of_host (it : run) : it \in runs => it \in runs_of it.`1.
proof. by rewrite /runs => /allpairsP [[u n]] /= [#] _ ? -> /=; apply/mapP; exists n. qed.

lemma few_siblings p : size (siblings p) <= max_runs.
proof.
rewrite -(size_runs_of (sender p).`1); apply uniq_leq_size => [|it]; last first.
- by rewrite mem_siblings => [#] _ _ /run_of_host + <-.
rewrite /siblings; case: (hides_sent p /\ by_sigma p) => // _; apply/filter_uniq/allpairs_uniq => //.
- exact range_uniq.
exact range_uniq.
qed.

(* Each decapsulation so far is of another ciphertext, which a session of the recipient has been given. *)
op [smt_opaque] are_received (u : party) (m : sessions) (cts : ciphertext list) =
  uniq cts /\ forall ct, ct \in cts => exists x, is_seen m x /\ host x = u /\ ct = received_ct x.

lemma few_ciphertexts u m cts : are_received u m cts => size cts <= max_runs + 1.
proof.
move=> [distinct from]; have -> : max_runs + 1 =
  size ((as_response (oget None)).`4 :: map (fun it => received_ct (oget m.[it])) (runs_of u)).
- by rewrite /= size_map size_runs_of addzC.
apply uniq_leq_size => // ct /from [x] [#] [[/run_of_host listed role] later] <- -> /=.
case: (x.`received = None) => [waits|given]; first by left; rewrite /received_ct; move: role; rewrite waits;
  case: (x.`role).
by right; apply/mapP; exists x.`run; split=> //=; move: later; rewrite /goes_on given; case: (m.[x.`run]) => //= y <-.
qed.

section.

declare module A <: Attacker {-Simulation, -Deception, -KnownKeys, -Embedding, -Calls}.

lemma hedges (O <: HedgePrf.Function {-Calls}) :
  hoare [ToHedge(A, CountedHedge(O)).guess : Calls.count = 0 ==> Calls.count <= max_runs + 1].
proof.
proc; seq 6 : (#post); last by conseq (: _ ==> true).
inline *; wp; call (: true); wp; while (Calls.count + size rest <= max_runs).
- by wp; call (: true); auto => |> &1; case: (rest{1}) => //= /#.
by auto => |> &1 *; rewrite few_siblings /= /#.
qed.

lemma decapsulations (O <: LongTerm.Decapsulation {-A, -Simulation, -Deception, -Embedding, -Calls}) :
  hoare [ToLongTerm(A, CountedKem(O)).guess : Calls.count = 0 ==> Calls.count <= max_runs + 1].
proof.
have get : forall m, hoare [ByDecapsulation(CountedKem(O)).get :
  is_seen m x /\ Calls.count = size Embedding.cache /\
    are_received (recipient Embedding.kn.`plan) m (unzip1 Embedding.cache) ==>
  Calls.count = size Embedding.cache /\ are_received (recipient Embedding.kn.`plan) m (unzip1 Embedding.cache)].
- move=> m; proc; sp; if => //; wp; if => //; inline *; wp; call (: true).
  auto => &1 [#] _ seen -> [distinct from] [[_ hosted] _] unknown /=.
  have new : !(received_ct x{1} \in unzip1 Embedding.cache{1}) by rewrite -assocTP unknown.
  rewrite addzC /are_received /= new distinct /=.
  by move=> ct [->|/from //]; exists x{1}.
proc; seq 6 : (Calls.count = 0 /\ Embedding.cache = []); first by auto.
if; last by auto; smt(counts_positive).
call (few_sessions A (ByDecapsulation(CountedKem(O)))
  (fun (g : _ * _ * (ciphertext * key option) list * knowledge * _ * _) m =>
     g.`2 = size g.`3 /\ are_received (recipient g.`4.`plan) m (unzip1 g.`3)) _ _ _) => /=.
- by move=> g m m' more [-> [? from]] /=; split=> // ct /from [x] [/more ? ?]; exists x.
- by move=> m; proc; seq 1 : (#pre); [auto | if => //; call (get m)].
by auto => |> &1 _; split=> [|_ cache m /few_ciphertexts]; rewrite ?size_map // /are_received.
qed.

lemma seals_and_checks (O <: Aead {-Calls}) :
  hoare [ToAead(CountedAttacker(A), CountedAead(O)).forge :
    Calls.count = 0 /\ Calls.by_attacker = 0 ==> Calls.count <= Calls.by_attacker].
proof.
proc; inline Impersonator(CountedAttacker(A), KnownKeys, ByAead(CountedAead(O))).main; wp.
call (: true) => //; call (: Calls.count <= Calls.by_attacker); last by inline *; auto.
- proc; call (: Calls.count < Calls.by_attacker ==> Calls.count <= Calls.by_attacker); last by auto => /#.
  proc; sp; if; last by auto => /#.
  call (: Calls.count < Calls.by_attacker ==> Calls.count <= Calls.by_attacker) => //.
  proc; sp; if; [|if]; last by conseq (: _ ==> true) => // /#.
  - call (: Calls.count < Calls.by_attacker ==> Calls.count <= Calls.by_attacker) => //.
    proc; wp; seq 5 : (#pre); first by conseq (: _ ==> true).
    by if; [inline *; wp; call (: true)|]; auto => /#.
  call (: Calls.count < Calls.by_attacker ==> Calls.count <= Calls.by_attacker) => //.
  proc; wp; seq 4 : (#pre); first by conseq (: _ ==> true).
  by if; [inline *; wp; call (: true)|]; auto => /#.
by conseq (: _ ==> true).
qed.

end section.

(* The guard passes on at most max_queries queries, and each leads to at most one of the oracle. *)
op within_budget (count : int) (asked : (edge list * unit) list) = count <= size asked <= max_queries.

lemma one_more a q asked count : Guarded.admissible a (q :: asked) => within_budget count asked =>
  within_budget count (q :: asked) /\ within_budget (count + 1) (q :: asked).
proof. by case=> _ [_ [_]]; rewrite /within_budget /= /#. qed.

section.

declare module U <: Guarded.User {-Guarded.Tree, -Calls}.

lemma uses (O <: DualPrf.Function {-Guarded.Tree, -Calls}) :
  hoare [Guarded.Use(U, BelowSecret(CountedDual(O))).main : Calls.count = 0 ==> Calls.count <= max_queries].
proof.
proc; inline *; call (: within_budget Calls.count Guarded.Tree.asked); [| by proc | by auto; smt(counts_positive)].
by proc; if => //; inline *; wp; call (: true); auto; smt(one_more).
qed.

lemma links_under_many_keys (O <: ChainPrf.Functions {-Guarded.Tree, -Calls}) :
  hoare [Guarded.OneLevel(U, ByKdf(CountedChains(O))).guess : Calls.count = 0 ==> Calls.count <= max_queries].
proof.
proc; inline *; wp; call (: within_budget Calls.count Guarded.Tree.asked); [| by proc | by auto; smt(counts_positive)].
by proc; if => //; inline *; wp; sp; if; [wp; call (: true)|]; auto; smt(one_more).
qed.

lemma links_under_one_key (O <: ChainPrf.Function {-Guarded.Tree, -Calls}) :
  hoare [Guarded.OneLevel(U, ByKdf(ChainPrf.Among(CountedChain(O)))).guess :
    Calls.count = 0 ==> Calls.count <= max_queries].
proof.
proc; inline *; wp; call (: within_budget Calls.count Guarded.Tree.asked); [| by proc | by auto; smt(counts_positive)].
by proc; if => //; inline *; wp; sp; do ?(if; sp); do ?(wp; call (: true)); auto; smt(one_more).
qed.

end section.
