(* The sum over the plans and the reasons, and what a failure of the ephemeral KEM costs. *)
require import AllCore List Distr StdBigop StdOrder.
require import SecurityGames WgPrimitives WgHandshake WgParties WgGame WgPlans WgAssumptions WgKeyTree.
require import WgSimulator WgReductions WgBound WgSetups WgPlaces WgBooks WgHops WgSimulation WgPlanning WgTesting
  WgTags WgForging WgBinding WgSessions WgWidth WgRandomTree.
import Bigreal.BRA RealOrder.

(* `gap xs` is the distance between two probabilities that an outcome is among xs. *)
lemma sum_of_gaps (gap : 'a list -> real) (bound : 'a -> real) xs :
  gap [] = 0%r => (forall x ys, gap (x :: ys) = (if x \in ys then 0%r else gap [x]) + gap ys) =>
  (forall x, x \in xs => `|gap [x]| <= bound x) => `|gap xs| <= big predT bound xs.
proof.
move=> none adds; elim: xs => [|x xs ih] each; first by rewrite none big_nil.
have := ih _; first by move=> y ?; apply each; right.
by rewrite (adds x xs) big_consT; have /= := each x; move: (gap _) (gap _) (big _ _ _); clear => /#.
qed.

lemma size_plans r : (size (plans r))%r = plan_count r.
proof.
rewrite /plans /plan_count /all_runs; case: (r = ByPsk) => _.
- by rewrite size_map size_range; smt(counts_positive).
case: (r = ByEphemeralSecret) => _; rewrite size_allpairs; first by rewrite size_runs fromintM.
rewrite /senders size_allpairs size_runs size_allpairs size_parties /wrong_partners /=.
by case: (r = ByBinding) => _; rewrite ?size_map ?size_runs /= !fromintM; ring.
qed.

lemma listed_plan r p : p \in plans r =>
  is_valid p /\ hides_sent p = uses_long_term r /\ hides_ephemeral p = (r = ByEphemeralSecret).
proof.
rewrite /plans /is_valid /hides_sent /hides_ephemeral /uses_long_term;
  case: (r = ByPsk) => [-> /mapP [n] [? ->]|_] /=.
- by rewrite mem_all_secrets.
case: (r = ByEphemeralSecret) => _ /allpairsP [[z w]] /= [#] + listed -> /=.
- by rewrite !mem_all_secrets /= listed.
move=> /allpairsP [[it x]] /= [#] is_run + -> /=.
move=> /allpairsP [[u sigma]] /= [#] ? _ -> /=; rewrite !mem_all_secrets; case: sigma => //=.
by move: is_run; rewrite /runs => /allpairsP [[v n]] /= [#] ? _ ->.
qed.

section.

declare module A <: Attacker {-Challenger, -Simulation, -Deception, -KnownKeys, -Embedding, -TreeLog,
  -Guarded.Tree, -Guarded.Levels, -HedgePrf.Oracle, -LongTerm.KemOracle, -DualPrf.Oracle, -ChainPrf.Oracles,
  -AeadOracle}.

declare axiom A_ends (O <: Queries {-A}) : islossless O.ask => islossless O.test => islossless A(O).guess.

local lemma simulator_ends (K <: KeyOracle {-Simulator(A)}) :
  islossless K.get => islossless K.test => islossless Simulator(A, K).main.
proof.
move=> get_ll test_ll; proc; sp; if.
- by call (impersonator_ends A A_ends K (ByTestedKey(K)) get_ll _ _) => //; islossless.
inline Distinguisher(A, K).main; wp; call (fetch_ends K get_ll).
by call (A_ends (Testing(K)) (testing_asks K get_ll) (testing_ends K get_ll test_ll)).
qed.

local lemma simulator_keeps_apart known :
  hoare [Simulator(A, KnownKeys).main : arg.`2 = known /\ KnownKeys.asked = [] /\ KnownKeys.tested = [] ==>
    res => marks_apart (marks known KnownKeys.keys KnownKeys.asked) (marks known KnownKeys.keys KnownKeys.tested)].
proof.
proc; sp; if; first by call (impersonator_keeps_apart A A_ends known).
by call (distinguisher_keeps_apart A A_ends known).
qed.

local lemma simulator_is_modest known ssk secret :
  hoare [Simulator(A, ByTree(RealPlaces)).main :
    (Embedding.kn, Embedding.ssk, Guarded.Tree.root) = (known, ssk, secret) /\ TreeLog.asked = [] /\
    TreeLog.tested = [] ==>
    exists m, are_placed known ssk secret m (TreeLog.asked ++ TreeLog.tested)].
proof.
have places : forall m m' ats, (forall x, is_seen m x => is_seen m' x) =>
  are_placed known ssk secret m ats => are_placed known ssk secret m' ats.
- by move=> m m' ats more placed at /placed [x l] [/more ? ?]; exists x l.
have found : forall m, hoare [ByTree(RealPlaces).find_place :
  is_seen m x /\ (Embedding.kn, Embedding.ssk, Guarded.Tree.root) = (known, ssk, secret) /\
  are_placed known ssk secret m (TreeLog.asked ++ TreeLog.tested) ==>
  are_placed known ssk secret m (res :: (TreeLog.asked ++ TreeLog.tested))].
- move=> m; proc; inline *; auto => |> &1 seen placed at /= [->|[->|/placed //]].
  - by exists x{1} (Some l{1}).
  by exists x{1} None.
conseq (few_sessions A (ByTree(RealPlaces))
  (fun (g : _ * bool * _ * _ * _ * _) m =>
     (g.`4, g.`5, g.`6) = (known, ssk, secret) /\ are_placed known ssk secret m (g.`1 ++ g.`3)) _ _ _) => /=.
- by move=> |>.
- by move=> &1 _ asked tested [m] [_ ?]; exists m.
- by move=> g m m' /places more [-> /more].
- by move=> m; proc; inline RealPlaces.ask; wp; call (found m); auto.
move=> m; proc; inline RealPlaces.test; auto; call (found m); auto => |> &1 _ _ at asked placed _ _ it among.
by apply placed; move: among; rewrite /= !mem_cat /=; clear => /#.
qed.

local lemma planned_adds j b p ps &m : Pr[Planned(A).main(j, b) @ &m : oapp (mem (p :: ps)) false res] =
  (if p \in ps then 0%r else Pr[Planned(A).main(j, b) @ &m : oapp (mem [p]) false res]) +
  Pr[Planned(A).main(j, b) @ &m : oapp (mem ps) false res].
proof.
rewrite Pr[mu_split (oapp (mem ps) false res)] RField.addrC; congr; last by rewrite Pr[mu_eq] // => &1;
  case: (res{1}) => /= /#.
case: (p \in ps) => ?; last by rewrite Pr[mu_eq] // => &1; case: (res{1}) => /= /#.
by rewrite (_ : 0%r = Pr[Planned(A).main(j, b) @ &m : false]) 1:Pr[mu_false] // Pr[mu_eq] // => &1;
  case: (res{1}) => /= /#.
qed.

local lemma reasons_add rs b r others &m :
  Pr[Secrecy(A).main(rs, b) @ &m : res /\ oapp (mem (r :: others)) false
    (first_reason rs Challenger.secrets Challenger.books)] =
  (if r \in others then 0%r
   else Pr[Secrecy(A).main(rs, b) @ &m : res /\
     oapp (mem [r]) false (first_reason rs Challenger.secrets Challenger.books)]) +
  Pr[Secrecy(A).main(rs, b) @ &m : res /\ oapp (mem others) false
    (first_reason rs Challenger.secrets Challenger.books)].
proof.
rewrite Pr[mu_split (oapp (mem others) false (first_reason rs Challenger.secrets Challenger.books))] RField.addrC.
congr; last by rewrite Pr[mu_eq] // => &1; case: (first_reason _ _ _) => /#.
case: (r \in others) => ?; last by rewrite Pr[mu_eq] // => &1; case: (first_reason _ _ _) => /#.
rewrite (_ : 0%r = Pr[Secrecy(A).main(rs, b) @ &m : false]) 1:Pr[mu_false] // Pr[mu_eq] // => &1.
by case: (first_reason _ _ _) => /#.
qed.

local lemma some_reason rs b &m : Pr[Secrecy(A).main(rs, b) @ &m : res] =
  Pr[Secrecy(A).main(rs, b) @ &m : res /\ oapp (mem rs) false
    (first_reason rs Challenger.secrets Challenger.books)].
proof.
byequiv => //; proc; call (: ={glob Challenger}); 1,2: by sim.
auto => |> s _ guess books _ [_ [_]]; rewrite /first_reason has_count -size_filter.
pose fits := applies _ _ _; have := first_applies fits rs.
by case: (filter fits rs) => //= r ? /(_ r).
qed.

local lemma unusable_bound (e : advantages) rs r b &m :
  Pr[KdfCollision(ToCollision(A)).main(b) @ &m : res] <= e.`collision =>
  (r = ByBinding => opens_what_is_sealed /\ Pr[HashCollision(ToHash(A)).main(b) @ &m : res] <= e.`hashing) =>
  Pr[Secrecy(A).main(rs, b) @ &m : is_unusable r Challenger.secrets Challenger.books] <= clash_loss e r.
proof.
move=> on_kdf; have spoilt : Pr[Secrecy(A).main(rs, b) @ &m : is_spoilt Challenger.secrets Challenger.books] <=
  repetition + e.`collision.
- by apply (ler_trans _ _ _ (spoilt_bound A A_ends rs b &m)); rewrite /repetition size_all_secrets /= ler_add2l.
rewrite /is_unusable /clash_loss; case: (r = ByBinding) => //= _ [opens on_hash].
rewrite Pr[mu_or]; apply/ler_naddr/ler_add => //; first by rewrite oppr_le0 Pr[mu_ge0].
by apply/(ler_trans _ _ _ (unbound_bound A rs b &m opens))/ler_add2l.
qed.

lemma secrecy_bound (e : advantages) rs &m :
  (has uses_long_term rs => forall a,
     `|Pr[HedgePrf.Game(ToHedge(A)).main(true, a) @ &m : res] -
       Pr[HedgePrf.Game(ToHedge(A)).main(false, a) @ &m : res]| <= e.`hedging /\
     `|Pr[LongTerm.Ind(ToLongTerm(A)).main((), Cca, true, a) @ &m : res] -
       Pr[LongTerm.Ind(ToLongTerm(A)).main((), Cca, false, a) @ &m : res]| <= e.`long_term) =>
  (ByEphemeralSecret \in rs => forall a,
     `|Pr[CpaOnSuccess(ToEphemeral(A)).main(true, a) @ &m : res] -
       Pr[CpaOnSuccess(ToEphemeral(A)).main(false, a) @ &m : res]| <= e.`ephemeral) =>
  (has needs_forgery rs => forall a, Pr[Forgery(ToAead(A)).main(a) @ &m : res] <= e.`forgery) =>
  (ByBinding \in rs =>
     opens_what_is_sealed /\ forall b, Pr[HashCollision(ToHash(A)).main(b) @ &m : res] <= e.`hashing) =>
  (forall a, `|Pr[DualPrf.Game(ToDual(A)).main(true, a) @ &m : res] -
               Pr[DualPrf.Game(ToDual(A)).main(false, a) @ &m : res]| <= e.`dual) =>
  (forall a, `|Pr[ChainPrf.MultiGame(ToChain(A)).main(true, a) @ &m : res] -
               Pr[ChainPrf.MultiGame(ToChain(A)).main(false, a) @ &m : res]| <= e.`chaining) =>
  (forall b, Pr[KdfCollision(ToCollision(A)).main(b) @ &m : res] <= e.`collision) =>
  `|Pr[Secrecy(A).main(rs, true) @ &m : res] - Pr[Secrecy(A).main(rs, false) @ &m : res]| <= big predT (loss e) rs.
proof.
move=> on_sent on_ephemeral on_aead on_hash on_dual on_chain on_kdf;
  rewrite (some_reason rs true &m) (some_reason rs false &m).
apply (sum_of_gaps (fun others =>
  Pr[Secrecy(A).main(rs, true) @ &m : res /\ oapp (mem others) false
    (first_reason rs Challenger.secrets Challenger.books)] -
  Pr[Secrecy(A).main(rs, false) @ &m : res /\ oapp (mem others) false
    (first_reason rs Challenger.secrets Challenger.books)])) => /=.
- suff none : forall b, Pr[Secrecy(A).main(rs, b) @ &m :
    res /\ oapp (mem []) false (first_reason rs Challenger.secrets Challenger.books)] = 0%r by rewrite !none.
  move=> b; rewrite (_ : 0%r = Pr[Secrecy(A).main(rs, b) @ &m : false]) 1:Pr[mu_false] // Pr[mu_eq] // => &1.
  by case: (first_reason _ _ _).
- by move=> r others; rewrite (reasons_add rs true r others &m) (reasons_add rs false r others &m);
    case: (r \in others) => _; ring.
move=> r among; pose job := fun b => {| reasons = rs; reason = r; bit = b /\ needs_forgery r |}.
have near : forall b,
  `|Pr[Planned(A).main(job b, b) @ &m : oapp (mem (plans r)) false res] -
    Pr[Secrecy(A).main(rs, b) @ &m : res /\ oapp (mem [r]) false
      (first_reason rs Challenger.secrets Challenger.books)]| <=
  clash_loss e r.
- move=> b; have := planned_distance A A_ends (job b) b &m; rewrite /job /=.
  rewrite (: Pr[Secrecy(A).main(rs, b) @ &m : res /\ first_reason rs Challenger.secrets Challenger.books = Some r] =
             Pr[Secrecy(A).main(rs, b) @ &m : res /\
               oapp (mem [r]) false (first_reason rs Challenger.secrets Challenger.books)]).
  - by rewrite Pr[mu_eq] // => &1; case: (first_reason _ _ _).
  by move=> distance; apply/(ler_trans _ _ _ distance)/(unusable_bound e rs r b &m (on_kdf b)) => ->>;
    have [-> ->] := on_hash among.
suff : `|Pr[Planned(A).main(job true, true) @ &m : oapp (mem (plans r)) false res] -
         Pr[Planned(A).main(job false, false) @ &m : oapp (mem (plans r)) false res]| <=
           plan_count r * plan_loss e r.
- by move: (near true) (near false); rewrite /loss; move: (plan_count r * _) (clash_loss e r); clear => /#.
rewrite -size_plans -count_predT -Bigreal.sumr_const.
apply (sum_of_gaps (fun ps => Pr[Planned(A).main(job true, true) @ &m : oapp (mem ps) false res] -
                              Pr[Planned(A).main(job false, false) @ &m : oapp (mem ps) false res])) => /=.
- suff none : forall b, Pr[Planned(A).main(job b, b) @ &m : oapp (mem []) false res] = 0%r by rewrite !none.
  by move=> b; rewrite (_ : 0%r = Pr[Planned(A).main(job b, b) @ &m : false]) 1:Pr[mu_false] // Pr[mu_eq] // => &1;
    case: (res{1}).
- by move=> p ps; rewrite (planned_adds _ true p ps &m) (planned_adds _ false p ps &m); case: (p \in ps) => _; ring.
move=> p /listed_plan [#] valid sent ephemeral.
have single : forall b, Pr[Planned(A).main(job b, b) @ &m : oapp (mem [p]) false res] =
                        Pr[Planned(A).main(job b, b) @ &m : res = Some p] by move=> b; rewrite Pr[mu_eq] // => &1;
                          case: (res{1}).
have hiding : forall j, `|Pr[Stage(Simulator(A)).main(at_step p j true 0) @ &m : res] -
                          Pr[Stage(Simulator(A)).main(at_step p j false 0) @ &m : res]| <= hiding_loss e p.
- move=> j; apply (hiding_bound (Simulator(A)) simulator_ends simulator_keeps_apart simulator_is_modest e p j &m
    valid _ _ on_dual on_chain).
  - by rewrite sent => ?; apply/on_sent/hasP; exists r.
  by rewrite ephemeral => is_r; apply on_ephemeral; rewrite -is_r.
rewrite !single; move: hiding; rewrite /hiding_loss sent ephemeral /uses_long_term.
case (needs_forgery r) => [is_r|secrecy] hiding; last first.
- rewrite (distinguisher_is_planned A A_ends _ p true &m) // (distinguisher_is_planned A A_ends _ p false &m) //.
  by move: (hiding (job false)); rewrite /job secrecy; case: (r) secrecy.
have each : forall b, 0%r <= Pr[Planned(A).main(job b, b) @ &m : res = Some p] <= plan_loss e r.
- move=> b; rewrite Pr[mu_ge0] /=; have := on_aead _ (at_step p (job b) false 0); first by apply/hasP; exists r.
  have := impersonator_is_planned A A_ends (job b) p &m _ _; [done | by rewrite sent; case: (r) is_r |].
  have := random_key_is_forged A A_ends (job b) p &m _; first done.
  move: (hiding (job b)); have [#] -> -> : (r <> ByPsk /\ r <> ByEphemeralSecret) = true /\
    plan_loss e r = sent_loss e + e.`forgery by case: (r) is_r.
  by rewrite /job is_r /=; move: (sent_loss e); clear => /#.
by move: (each true) (each false); move: (plan_loss e r); clear => /#.
qed.

end section.

(* ---- IND-CPA on success follows from IND-CPA, but for the KEM's error ---- *)

section.

declare module B <: Ephemeral.KemAttacker {-Ephemeral.KemOracle}.

local module Both = {
  proc main(real : bool, advice : advice) : bool * bool = {
    var esk, e, random, sent, guess;
    esk <$ random_key;
    e <$ random_key;
    random <$ random_key;
    sent <- encapsulate_ephemeral (ephemeral_key esk) e;
    guess <@ B(NoDecapsulation).guess(advice, ephemeral_key esk, sent.`1, if real then sent.`2 else random);
    return (guess, ephemeral_kem_works esk e);
  }
}.

local lemma failure_costs b a &m :
  0%r <= Pr[Ephemeral.Ind(B).main((), Cpa, b, a) @ &m : res] - Pr[CpaOnSuccess(B).main(b, a) @ &m : res] <=
  ephemeral_error.
proof.
have -> : Pr[Ephemeral.Ind(B).main((), Cpa, b, a) @ &m : res] = Pr[Both.main(b, a) @ &m : res.`1].
- byequiv => //; proc; call (: Ephemeral.KemOracle.attack{1} = Cpa); first by proc; auto.
  wp; do 2!rnd; rnd snd (fun k => (ephemeral_key k, k)); auto => |>.
  by have := key_pairs_match ephemeral_key; smt().
have -> : Pr[CpaOnSuccess(B).main(b, a) @ &m : res] = Pr[Both.main(b, a) @ &m : res.`1 /\ res.`2].
- by byequiv => //; proc; call (: true); [sim | auto].
have -> : Pr[Both.main(b, a) @ &m : res.`1] - Pr[Both.main(b, a) @ &m : res.`1 /\ res.`2] =
          Pr[Both.main(b, a) @ &m : res.`1 /\ !res.`2] by rewrite Pr[mu_split res.`2]; ring.
rewrite Pr[mu_ge0] /=; byphoare => //; proc.
seq 2 : (!ephemeral_kem_works esk e) ephemeral_error 1%r _ 0%r => //.
- rndsem* 0; rnd (fun (x : _ * _) => !ephemeral_kem_works x.`1 x.`2).
  by auto => |>; rewrite /ephemeral_error dprod_dlet.
by hoare; call (: true); auto => |>.
qed.

lemma success_bound a &m :
  `|Pr[CpaOnSuccess(B).main(true, a) @ &m : res] - Pr[CpaOnSuccess(B).main(false, a) @ &m : res]| <=
  `|Pr[Ephemeral.Ind(B).main((), Cpa, true, a) @ &m : res] -
    Pr[Ephemeral.Ind(B).main((), Cpa, false, a) @ &m : res]| +
  ephemeral_error.
proof. by move: (failure_costs true a &m) (failure_costs false a &m); move: ephemeral_error => /#. qed.

end section.
