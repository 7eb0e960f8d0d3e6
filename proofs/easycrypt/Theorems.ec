(* The multi-stage security of KEMTLS. Each theorem holds for each variant and any number of Test
   queries. Bound.ec spells out the losses, and the docs explain them. *)
require import AllCore.
require import Primitives Assumptions Variants Kemtls Authentication Simulator KeyTree Reductions Bound.
require Security Matching.

(* The theorems are of KEMTLS only if the model conforms, so their check includes that proof. *)
require Conforming.

section.

(* Any attacker that ends, and shares no variable with the games and the reductions. *)
declare module A <: Attacker {-Challenger, -Simulation, -Embedding, -Tree, -Levels, -Divert,
  -KemOracle, -MacOracle, -ExtractPrf.Oracle, -ExtractDualPrf.Oracle, -ExpandPrf.Oracle}.

declare axiom A_ends (O <: Queries {-A}) :
  islossless O.new_session => islossless O.send => islossless O.reveal =>
  islossless O.corrupt => islossless O.test => islossless A(O).guess.

(* All stages but an early one are wfs1, with no assumption on the long-term KEM or the MAC. *)
lemma kemtls_wfs1 &m :
  let a = {|
    on_kem = fun r =>
      `|Pr[Ind(ToKem(A)).main(kem_of r, attack_on (kem_of r), true, r) @ &m : res] -
        Pr[Ind(ToKem(A)).main(kem_of r, attack_on (kem_of r), false, r) @ &m : res]|;
    on_extract = fun x =>
      `|Pr[ExtractPrf.Game(ToExtract(A)).main(true, x) @ &m : res] -
        Pr[ExtractPrf.Game(ToExtract(A)).main(false, x) @ &m : res]|;
    on_extract_dual = fun x =>
      `|Pr[ExtractDualPrf.Game(ToExtractDual(A)).main(true, x) @ &m : res] -
        Pr[ExtractDualPrf.Game(ToExtractDual(A)).main(false, x) @ &m : res]|;
    on_expand = fun x =>
      `|Pr[ExpandPrf.Game(ToExpand(A)).main(true, x) @ &m : res] -
        Pr[ExpandPrf.Game(ToExpand(A)).main(false, x) @ &m : res]| |} in
  `|Pr[Secrecy(A).main(all_tests_passive) @ &m : res] - 1%r / 2%r| <=
    Pr[Collision(ToHash(A)).main() @ &m : res] + session_pairs * ephemeral_loss a PassiveOnly.
proof. by have /= [] := Security.all_bounds A A_ends &m. qed.

(* Each stage has its level on acceptance, up to wfs2, with no assumption on the MAC. *)
lemma kemtls_wfs2 &m :
  let a = {|
    on_kem = fun r =>
      `|Pr[Ind(ToKem(A)).main(kem_of r, attack_on (kem_of r), true, r) @ &m : res] -
        Pr[Ind(ToKem(A)).main(kem_of r, attack_on (kem_of r), false, r) @ &m : res]|;
    on_extract = fun x =>
      `|Pr[ExtractPrf.Game(ToExtract(A)).main(true, x) @ &m : res] -
        Pr[ExtractPrf.Game(ToExtract(A)).main(false, x) @ &m : res]|;
    on_extract_dual = fun x =>
      `|Pr[ExtractDualPrf.Game(ToExtractDual(A)).main(true, x) @ &m : res] -
        Pr[ExtractDualPrf.Game(ToExtractDual(A)).main(false, x) @ &m : res]|;
    on_expand = fun x =>
      `|Pr[ExpandPrf.Game(ToExpand(A)).main(true, x) @ &m : res] -
        Pr[ExpandPrf.Game(ToExpand(A)).main(false, x) @ &m : res]| |} in
  `|Pr[Secrecy(A).main(all_tests_weakly_fresh) @ &m : res] - 1%r / 2%r| <=
    Pr[Collision(ToHash(A)).main() @ &m : res] + secrecy_loss a.
proof. by have /= [_ []] := Security.all_bounds A A_ends &m. qed.

(* A session that has checked its peer's Finished has its due partner at each stage so far, which is
   a session of that peer and has the same key, unless the peer was corrupted before. *)
lemma kemtls_authentication &m :
  let a = {|
    on_kem = fun r =>
      `|Pr[Ind(ToKem(A)).main(kem_of r, attack_on (kem_of r), true, r) @ &m : res] -
        Pr[Ind(ToKem(A)).main(kem_of r, attack_on (kem_of r), false, r) @ &m : res]|;
    on_extract = fun x =>
      `|Pr[ExtractPrf.Game(ToExtract(A)).main(true, x) @ &m : res] -
        Pr[ExtractPrf.Game(ToExtract(A)).main(false, x) @ &m : res]|;
    on_extract_dual = fun x =>
      `|Pr[ExtractDualPrf.Game(ToExtractDual(A)).main(true, x) @ &m : res] -
        Pr[ExtractDualPrf.Game(ToExtractDual(A)).main(false, x) @ &m : res]|;
    on_expand = fun x =>
      `|Pr[ExpandPrf.Game(ToExpand(A)).main(true, x) @ &m : res] -
        Pr[ExpandPrf.Game(ToExpand(A)).main(false, x) @ &m : res]| |} in
  Pr[MultiStage(A).main() @ &m :
       authentication_fails Challenger.keys Challenger.coins Challenger.books] <=
    Pr[Collision(ToHash(A)).main() @ &m : res] +
    authentication_loss a (fun r => Pr[EufCma(ToMac(A)).main(r) @ &m : res]) + match_loss.
proof.
have /= [_ [_ [malicious _]]] := Security.all_bounds A A_ends &m.
apply (StdOrder.RealOrder.ler_trans _ _ _ (Matching.authentication_bound A &m)).
exact (StdOrder.RealOrder.ler_add _ _ _ _ malicious Matching.mu_bad_setup).
qed.

(* Theorem B.6: every stage has the secrecy and the authentication that the table gives it. *)
lemma kemtls_multi_stage &m :
  let a = {|
    on_kem = fun r =>
      `|Pr[Ind(ToKem(A)).main(kem_of r, attack_on (kem_of r), true, r) @ &m : res] -
        Pr[Ind(ToKem(A)).main(kem_of r, attack_on (kem_of r), false, r) @ &m : res]|;
    on_extract = fun x =>
      `|Pr[ExtractPrf.Game(ToExtract(A)).main(true, x) @ &m : res] -
        Pr[ExtractPrf.Game(ToExtract(A)).main(false, x) @ &m : res]|;
    on_extract_dual = fun x =>
      `|Pr[ExtractDualPrf.Game(ToExtractDual(A)).main(true, x) @ &m : res] -
        Pr[ExtractDualPrf.Game(ToExtractDual(A)).main(false, x) @ &m : res]|;
    on_expand = fun x =>
      `|Pr[ExpandPrf.Game(ToExpand(A)).main(true, x) @ &m : res] -
        Pr[ExpandPrf.Game(ToExpand(A)).main(false, x) @ &m : res]| |} in
  `|Pr[MultiStage(A).main() @ &m : res] - 1%r / 2%r| <=
    Pr[Collision(ToHash(A)).main() @ &m : res] + secrecy_loss a +
    authentication_loss a (fun r => Pr[EufCma(ToMac(A)).main(r) @ &m : res]).
proof. by have /= [_ [_ []]] := Security.all_bounds A A_ends &m. qed.

end section.
