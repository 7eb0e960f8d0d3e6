(* The secrecy of PQ-WireGuard's keys, in both profiles. WgBound.ec spells out the losses. Each
   premise names a reduction, and says that `e` holds a number which its advantage does not pass. *)
require import AllCore List StdBigop.
require import SecurityGames WgPrimitives WgGame WgAssumptions WgKeyTree WgSimulator WgReductions WgBound
  WgFormulas.
require WgSecurity WgFreshness.

(* The theorems are of PQ-WireGuard only if the model conforms, so their check includes that proof. *)
require WgConforming.

import Bigreal.BRA.

section.

(* Any attacker that ends, and shares no variable with the games and the reductions. *)
declare module A <: Attacker {-Challenger, -Simulation, -Deception, -KnownKeys, -Embedding, -TreeLog, -Level,
  -HedgePrf.Oracle, -LongTerm.KemOracle, -DualPrf.Oracle, -ChainOracle, -AeadOracle}.

declare axiom A_ends (O <: Queries {-A}) : islossless O.ask => islossless O.test => islossless A(O).guess.

(* While the pre-shared key is secret. Nothing is assumed of the KEMs or the AEAD. *)
lemma psk_secrecy (e : advantages) &m :
  (forall a, `|Pr[DualPrf.Game(ToDual(A)).main(true, a) @ &m : res] -
               Pr[DualPrf.Game(ToDual(A)).main(false, a) @ &m : res]| <= e.`dual) =>
  (forall a, `|Pr[ChainPrf(ToChain(A)).main(true, a) @ &m : res] -
               Pr[ChainPrf(ToChain(A)).main(false, a) @ &m : res]| <= e.`chaining) =>
  (forall b, Pr[KdfCollision(ToCollision(A)).main(b) @ &m : res] <= e.`collision) =>
  `|Pr[Secrecy(A).main([ByPsk], true) @ &m : res] -
    Pr[Secrecy(A).main([ByPsk], false) @ &m : res]| <=
  loss e ByPsk.
proof.
move=> on_dual on_chain on_kdf.
have := WgSecurity.secrecy_bound A A_ends e [ByPsk] &m _ _ _ on_dual on_chain on_kdf => //.
by rewrite /= /WgSecurity.uses_long_term.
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
  (forall a, `|Pr[ChainPrf(ToChain(A)).main(true, a) @ &m : res] -
               Pr[ChainPrf(ToChain(A)).main(false, a) @ &m : res]| <= e.`chaining) =>
  (forall b, Pr[KdfCollision(ToCollision(A)).main(b) @ &m : res] <= e.`collision) =>
  `|Pr[Secrecy(A).main([BySentSecret], true) @ &m : res] -
    Pr[Secrecy(A).main([BySentSecret], false) @ &m : res]| <=
  loss e BySentSecret.
proof.
move=> on_hedge on_kem on_dual on_chain on_kdf.
have := WgSecurity.secrecy_bound A A_ends e [BySentSecret] &m _ _ _ on_dual on_chain on_kdf => //.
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
  (forall a, `|Pr[ChainPrf(ToChain(A)).main(true, a) @ &m : res] -
               Pr[ChainPrf(ToChain(A)).main(false, a) @ &m : res]| <= e.`chaining) =>
  (forall b, Pr[KdfCollision(ToCollision(A)).main(b) @ &m : res] <= e.`collision) =>
  `|Pr[Secrecy(A).main([ByEphemeralSecret; ByAuthentication], true) @ &m : res] -
    Pr[Secrecy(A).main([ByEphemeralSecret; ByAuthentication], false) @ &m : res]| <=
  loss e ByEphemeralSecret + loss e ByAuthentication.
proof.
move=> on_hedge on_kem on_ephemeral on_aead on_dual on_chain on_kdf.
have := WgSecurity.secrecy_bound A A_ends e [ByEphemeralSecret; ByAuthentication] &m _ _ _ on_dual on_chain on_kdf
  => //.
by move=> _ a; rewrite on_hedge on_kem.
qed.

(* For whichever reason applies at the end. One does, unless the failure formula holds. *)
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
  (forall a, `|Pr[ChainPrf(ToChain(A)).main(true, a) @ &m : res] -
               Pr[ChainPrf(ToChain(A)).main(false, a) @ &m : res]| <= e.`chaining) =>
  (forall b, Pr[KdfCollision(ToCollision(A)).main(b) @ &m : res] <= e.`collision) =>
  `|Pr[Secrecy(A).main(all_reasons, true) @ &m : res] -
    Pr[Secrecy(A).main(all_reasons, false) @ &m : res]| <=
  loss e ByPsk + loss e BySentSecret + loss e ByPartnersSecret +
  loss e ByEphemeralSecret + loss e ByAuthentication /\
  forall it s b, is_about it s b => fresh all_reasons s b \/ fails it (compromises_in s b).
proof.
move=> on_hedge on_kem on_ephemeral on_aead on_dual on_chain on_kdf; split;
  last exact WgFreshness.fresh_unless_it_fails.
have := WgSecurity.secrecy_bound A A_ends e all_reasons &m _ _ _ on_dual on_chain on_kdf => //.
- by move=> _ a; rewrite on_hedge on_kem.
by rewrite /all_reasons !big_consT big_nil /= ?RField.addrA.
qed.

end section.

(* The one place where the ephemeral KEM's error enters. *)
lemma cpa_on_success (B <: Ephemeral.KemAttacker {-Ephemeral.KemOracle}) a &m :
  `|Pr[CpaOnSuccess(B).main(true, a) @ &m : res] - Pr[CpaOnSuccess(B).main(false, a) @ &m : res]| <=
  `|Pr[Ephemeral.Ind(B).main((), Cpa, true, a) @ &m : res] -
    Pr[Ephemeral.Ind(B).main((), Cpa, false, a) @ &m : res]| +
  ephemeral_error.
proof. exact (WgSecurity.success_bound B a &m). qed.
