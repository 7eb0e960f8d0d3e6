(* The secrecy of PQ-WireGuard's keys, in both profiles. WgBound.ec spells out the losses. Each
   premise names a reduction, and says that `e` holds a number which its advantage does not pass. *)
require import AllCore List Distr StdBigop.
require import SecurityGames WgPrimitives WgGame WgAssumptions WgKeyTree WgSimulator WgReductions WgBound
  WgFormulas WgCounters WgDagger WgDaggerReductions.
require WgSecurity WgFreshness WgQueryCounts WgRandomOracle.

(* The theorems are of PQ-WireGuard only if the model conforms, so their check includes that proof. *)
require WgConforming.

import Bigreal.BRA.

section.

(* Any attacker that ends, and shares no variable with the games and the reductions. *)
declare module A <: Attacker {-Challenger, -Simulation, -Deception, -KnownKeys, -Embedding, -TreeLog,
  -Guarded.Tree, -Guarded.Levels, -HedgePrf.Oracle, -LongTerm.KemOracle, -DualPrf.Oracle, -ChainPrf.Oracles,
  -AeadOracle}.

declare axiom A_ends (O <: Queries {-A}) : islossless O.ask => islossless O.test => islossless A(O).guess.

(* While the pre-shared key is secret. Nothing is assumed of the KEMs or the AEAD. *)
lemma psk_secrecy (e : advantages) &m :
  (forall a, `|Pr[DualPrf.Game(ToDual(A)).main(true, a) @ &m : res] -
               Pr[DualPrf.Game(ToDual(A)).main(false, a) @ &m : res]| <= e.`dual) =>
  (forall a, `|Pr[ChainPrf.MultiGame(ToChain(A)).main(true, a) @ &m : res] -
               Pr[ChainPrf.MultiGame(ToChain(A)).main(false, a) @ &m : res]| <= e.`chaining) =>
  (forall b, Pr[KdfCollision(ToCollision(A)).main(b) @ &m : res] <= e.`collision) =>
  `|Pr[Secrecy(A).main([ByPsk], true) @ &m : res] -
    Pr[Secrecy(A).main([ByPsk], false) @ &m : res]| <=
  loss e ByPsk.
proof.
move=> on_dual on_chain on_kdf.
have := WgSecurity.secrecy_bound A A_ends e [ByPsk] &m _ _ _ _ on_dual on_chain on_kdf => //.
by rewrite /= /WgPlanning.uses_long_term.
qed.

(* While shk1 is secret for an initiator, or shk3 for a responder. Nothing is assumed of the ephemeral
   KEM or the AEAD. *)
lemma long_term_secrecy (e : advantages) &m :
  (forall a, `|Pr[HedgePrf.Game(ToHedge(A)).main(true, a) @ &m : res] -
               Pr[HedgePrf.Game(ToHedge(A)).main(false, a) @ &m : res]| <= e.`hedging) =>
  (forall a, `|Pr[LongTerm.Ind(ToLongTerm(A)).main((), Cca, true, a) @ &m : res] -
               Pr[LongTerm.Ind(ToLongTerm(A)).main((), Cca, false, a) @ &m : res]| <= e.`long_term) =>
  (forall a, `|Pr[DualPrf.Game(ToDual(A)).main(true, a) @ &m : res] -
               Pr[DualPrf.Game(ToDual(A)).main(false, a) @ &m : res]| <= e.`dual) =>
  (forall a, `|Pr[ChainPrf.MultiGame(ToChain(A)).main(true, a) @ &m : res] -
               Pr[ChainPrf.MultiGame(ToChain(A)).main(false, a) @ &m : res]| <= e.`chaining) =>
  (forall b, Pr[KdfCollision(ToCollision(A)).main(b) @ &m : res] <= e.`collision) =>
  `|Pr[Secrecy(A).main([BySentSecret], true) @ &m : res] -
    Pr[Secrecy(A).main([BySentSecret], false) @ &m : res]| <=
  loss e BySentSecret.
proof.
move=> on_hedge on_kem on_dual on_chain on_kdf.
have := WgSecurity.secrecy_bound A A_ends e [BySentSecret] &m _ _ _ _ on_dual on_chain on_kdf => //.
by move=> _ a; rewrite on_hedge on_kem.
qed.

(* Whatever leaks after the acceptance, but the ephemeral secrets of the run and its partner. *)
lemma forward_secrecy (e : advantages) &m :
  (forall a, `|Pr[HedgePrf.Game(ToHedge(A)).main(true, a) @ &m : res] -
               Pr[HedgePrf.Game(ToHedge(A)).main(false, a) @ &m : res]| <= e.`hedging) =>
  (forall a, `|Pr[LongTerm.Ind(ToLongTerm(A)).main((), Cca, true, a) @ &m : res] -
               Pr[LongTerm.Ind(ToLongTerm(A)).main((), Cca, false, a) @ &m : res]| <= e.`long_term) =>
  (forall a, `|Pr[CpaOnSuccess(ToEphemeral(A)).main(true, a) @ &m : res] -
               Pr[CpaOnSuccess(ToEphemeral(A)).main(false, a) @ &m : res]| <= e.`ephemeral) =>
  (forall a, Pr[Forgery(ToAead(A)).main(a) @ &m : res] <= e.`forgery) =>
  (forall a, `|Pr[DualPrf.Game(ToDual(A)).main(true, a) @ &m : res] -
               Pr[DualPrf.Game(ToDual(A)).main(false, a) @ &m : res]| <= e.`dual) =>
  (forall a, `|Pr[ChainPrf.MultiGame(ToChain(A)).main(true, a) @ &m : res] -
               Pr[ChainPrf.MultiGame(ToChain(A)).main(false, a) @ &m : res]| <= e.`chaining) =>
  (forall b, Pr[KdfCollision(ToCollision(A)).main(b) @ &m : res] <= e.`collision) =>
  `|Pr[Secrecy(A).main([ByEphemeralSecret; ByAuthentication], true) @ &m : res] -
    Pr[Secrecy(A).main([ByEphemeralSecret; ByAuthentication], false) @ &m : res]| <=
  loss e ByEphemeralSecret + loss e ByAuthentication.
proof.
move=> on_hedge on_kem on_ephemeral on_aead on_dual on_chain on_kdf.
have := WgSecurity.secrecy_bound A A_ends e [ByEphemeralSecret; ByAuthentication] &m _ _ _ _ on_dual on_chain
  on_kdf => //.
by move=> _ a; rewrite on_hedge on_kem.
qed.

(* For whichever of the first five reasons applies at the end. One does, unless the failure formula holds. *)
lemma key_secrecy (e : advantages) &m :
  (forall a, `|Pr[HedgePrf.Game(ToHedge(A)).main(true, a) @ &m : res] -
               Pr[HedgePrf.Game(ToHedge(A)).main(false, a) @ &m : res]| <= e.`hedging) =>
  (forall a, `|Pr[LongTerm.Ind(ToLongTerm(A)).main((), Cca, true, a) @ &m : res] -
               Pr[LongTerm.Ind(ToLongTerm(A)).main((), Cca, false, a) @ &m : res]| <= e.`long_term) =>
  (forall a, `|Pr[CpaOnSuccess(ToEphemeral(A)).main(true, a) @ &m : res] -
               Pr[CpaOnSuccess(ToEphemeral(A)).main(false, a) @ &m : res]| <= e.`ephemeral) =>
  (forall a, Pr[Forgery(ToAead(A)).main(a) @ &m : res] <= e.`forgery) =>
  (forall a, `|Pr[DualPrf.Game(ToDual(A)).main(true, a) @ &m : res] -
               Pr[DualPrf.Game(ToDual(A)).main(false, a) @ &m : res]| <= e.`dual) =>
  (forall a, `|Pr[ChainPrf.MultiGame(ToChain(A)).main(true, a) @ &m : res] -
               Pr[ChainPrf.MultiGame(ToChain(A)).main(false, a) @ &m : res]| <= e.`chaining) =>
  (forall b, Pr[KdfCollision(ToCollision(A)).main(b) @ &m : res] <= e.`collision) =>
  `|Pr[Secrecy(A).main(all_but_binding, true) @ &m : res] -
    Pr[Secrecy(A).main(all_but_binding, false) @ &m : res]| <=
  loss e ByPsk + loss e BySentSecret + loss e ByPartnersSecret +
  loss e ByEphemeralSecret + loss e ByAuthentication /\
  forall it s b, it <> ForwardSecrecy => is_about it s b => fresh all_but_binding s b \/ fails it (compromises_in s b).
proof.
move=> on_hedge on_kem on_ephemeral on_aead on_dual on_chain on_kdf; split;
  last by move=> it s b other /WgFreshness.fresh_unless_it_fails; rewrite other.
have := WgSecurity.secrecy_bound A A_ends e all_but_binding &m _ _ _ _ on_dual on_chain on_kdf => //.
- by move=> _ a; rewrite on_hedge on_kem.
- by rewrite /all_but_binding.
by rewrite /all_but_binding !big_consT big_nil /= ?RField.addrA.
qed.

(* For whichever of all six applies. One does, unless the formula of forward secrecy holds. *)
lemma secrecy_for_all_reasons (e : advantages) &m : opens_what_is_sealed =>
  (forall a, `|Pr[HedgePrf.Game(ToHedge(A)).main(true, a) @ &m : res] -
               Pr[HedgePrf.Game(ToHedge(A)).main(false, a) @ &m : res]| <= e.`hedging) =>
  (forall a, `|Pr[LongTerm.Ind(ToLongTerm(A)).main((), Cca, true, a) @ &m : res] -
               Pr[LongTerm.Ind(ToLongTerm(A)).main((), Cca, false, a) @ &m : res]| <= e.`long_term) =>
  (forall a, `|Pr[CpaOnSuccess(ToEphemeral(A)).main(true, a) @ &m : res] -
               Pr[CpaOnSuccess(ToEphemeral(A)).main(false, a) @ &m : res]| <= e.`ephemeral) =>
  (forall a, Pr[Forgery(ToAead(A)).main(a) @ &m : res] <= e.`forgery) =>
  (forall a, `|Pr[DualPrf.Game(ToDual(A)).main(true, a) @ &m : res] -
               Pr[DualPrf.Game(ToDual(A)).main(false, a) @ &m : res]| <= e.`dual) =>
  (forall a, `|Pr[ChainPrf.MultiGame(ToChain(A)).main(true, a) @ &m : res] -
               Pr[ChainPrf.MultiGame(ToChain(A)).main(false, a) @ &m : res]| <= e.`chaining) =>
  (forall b, Pr[KdfCollision(ToCollision(A)).main(b) @ &m : res] <= e.`collision) =>
  (forall b, Pr[HashCollision(ToHash(A)).main(b) @ &m : res] <= e.`hashing) =>
  `|Pr[Secrecy(A).main(all_reasons, true) @ &m : res] -
    Pr[Secrecy(A).main(all_reasons, false) @ &m : res]| <=
  loss e ByPsk + loss e BySentSecret + loss e ByPartnersSecret +
  loss e ByEphemeralSecret + loss e ByAuthentication + loss e ByBinding /\
  forall s b, is_about ForwardSecrecy s b => fresh all_reasons s b \/ fails ForwardSecrecy (compromises_in s b).
proof.
move=> opens on_hedge on_kem on_ephemeral on_aead on_dual on_chain on_kdf on_hash; split;
  last by move=> s b /WgFreshness.fresh_unless_it_fails.
have := WgSecurity.secrecy_bound A A_ends e all_reasons &m _ _ _ _ on_dual on_chain on_kdf => //.
- by move=> _ a; rewrite on_hedge on_kem.
by rewrite /all_reasons /all_but_binding /= !big_consT big_nil /= ?RField.addrA.
qed.

end section.

(* For any KEM, IND-CPA gives IND-CPA on success at the cost of its error. *)
lemma cpa_on_success (B <: Ephemeral.KemAttacker {-Ephemeral.KemOracle}) a &m :
  `|Pr[CpaOnSuccess(B).main(true, a) @ &m : res] - Pr[CpaOnSuccess(B).main(false, a) @ &m : res]| <=
  `|Pr[Ephemeral.Ind(B).main((), Cpa, true, a) @ &m : res] -
    Pr[Ephemeral.Ind(B).main((), Cpa, false, a) @ &m : res]| +
  ephemeral_error.
proof. exact (WgSecurity.success_bound B a &m). qed.

(* For Dagger, with the hash of its secret as a random oracle, it costs nothing of the kind. *)
lemma dagger_on_success :
  forall (B <: HashAttacker {-Hashes, -RandomOracle, -Choice}),
  (forall (H <: Hash {-B}), islossless H.hash => islossless B(H).guess) =>
  forall a &m, 0 <= max_hashes =>
  `|Pr[DaggerOnSuccess(RandomOracle, B).main(true, a) @ &m : res] -
    Pr[DaggerOnSuccess(RandomOracle, B).main(false, a) @ &m : res]| <=
  `|Pr[EncryptionCpa(ToEncryption(B)).main(true, a) @ &m : res] -
    Pr[EncryptionCpa(ToEncryption(B)).main(false, a) @ &m : res]| +
  `|Pr[ExpansionPrg(ToExpansion(B)).main(true, a) @ &m : res] -
    Pr[ExpansionPrg(ToExpansion(B)).main(false, a) @ &m : res]| +
  (max_hashes + 1)%r * p_max random_key.
proof. by move=> B ends a &m; apply (WgRandomOracle.on_success_bound B ends a &m). qed.

(* With the hash itself in the oracle's place, that game is the one that the theorems above assume. *)
lemma dagger_with_its_hash :
  forall (B <: HashAttacker {-Hashes}) real a &m, ephemeral_kem_is_dagger =>
  Pr[DaggerOnSuccess(FixedHash, B).main(real, a) @ &m : res] =
  Pr[CpaOnSuccess(WithFixedHash(B)).main(real, a) @ &m : res].
proof. by move=> B real a &m; apply (WgRandomOracle.fixed_hash_game B real a &m). qed.

(* The KDF under many chaining keys, from the KDF under one. *)
lemma one_chaining_key :
  forall (A <: Attacker {-ChainPrf.Oracle, -ChainPrf.Oracles}) a &m,
  `|Pr[ChainPrf.MultiGame(ToChain(A)).main(true, a) @ &m : res] -
    Pr[ChainPrf.MultiGame(ToChain(A)).main(false, a) @ &m : res]| <=
  (4 * (max_parties * max_runs))%r *
  `|Pr[ChainPrf.Game(ToOneChainingKey(A)).main(true, a) @ &m : res] -
    Pr[ChainPrf.Game(ToOneChainingKey(A)).main(false, a) @ &m : res]|.
proof.
move=> A a &m; have some : 0 < max_chaining_keys by smt(counts_positive).
rewrite (ChainPrf.one_key (ToChain(A)) a &m _ some); first by move=> _; apply random_key_lossless.
by rewrite StdOrder.RealOrder.normrM StdOrder.RealOrder.ger0_norm // le_fromint ltzW.
qed.

(* Whatever the attacker and the oracle do, each reduction makes at most so many queries. *)
lemma reduction_queries :
  forall (A <: Attacker {-Simulation, -Deception, -KnownKeys, -Embedding, -Guarded.Tree, -Calls}),
  (forall (O <: HedgePrf.Function {-Calls}),
     hoare [ToHedge(A, CountedHedge(O)).guess : Calls.count = 0 ==> Calls.count <= max_runs + 1]) /\
  (forall (O <: LongTerm.Decapsulation {-A, -Simulation, -Deception, -Embedding, -Calls}),
     hoare [ToLongTerm(A, CountedKem(O)).guess : Calls.count = 0 ==> Calls.count <= max_runs + 1]) /\
  (forall (O <: DualPrf.Function {-Guarded.Tree, -Calls}),
     hoare [ToDual(A, CountedDual(O)).guess : Calls.count = 0 ==> Calls.count <= 26 * (max_parties * max_runs)]) /\
  (forall (O <: ChainPrf.Functions {-Guarded.Tree, -Calls}),
     hoare [ToChain(A, CountedChains(O)).guess : Calls.count = 0 ==> Calls.count <= 26 * (max_parties * max_runs)]) /\
  (forall (O <: ChainPrf.Function {-Guarded.Tree, -Calls}),
     hoare [ToOneChainingKey(A, CountedChain(O)).guess :
       Calls.count = 0 ==> Calls.count <= 26 * (max_parties * max_runs)]) /\
  (forall (O <: Aead {-Calls}),
     hoare [ToAead(CountedAttacker(A), CountedAead(O)).forge :
       Calls.count = 0 /\ Calls.by_attacker = 0 ==> Calls.count <= Calls.by_attacker]).
proof.
move=> A; do !split; move=> O.
- exact (WgQueryCounts.hedges A O).
- exact (WgQueryCounts.decapsulations A O).
- by proc; call (WgQueryCounts.uses (AsUser(OnTree(Simulator(A)))) O).
- exact (WgQueryCounts.links_under_many_keys (AsUser(OnTree(Simulator(A)))) O).
- by proc; call (WgQueryCounts.links_under_one_key (AsUser(OnTree(Simulator(A)))) O); inline *; auto.
exact (WgQueryCounts.seals_and_checks A O).
qed.
