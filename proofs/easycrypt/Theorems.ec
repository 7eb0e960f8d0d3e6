(* The multi-stage security of KEMTLS with server authentication. Each theorem holds for any
   number of Test queries. Bound.ec spells out the losses, and docs/easycrypt.md explains them. *)
require import AllCore.
require import Primitives Assumptions Sauth Simulator KeyTree Reductions Bound.
require Security.

section.

(* Any attacker that ends, and shares no variable with the games and the reductions. *)
declare module A <: Attacker {-Challenger, -Simulation, -Embedding, -Tree, -Levels, -Divert,
  -KemOracle, -MacOracle, -ExtractPrf.Oracle, -ExtractDualPrf.Oracle, -ExpandPrf.Oracle}.

declare axiom A_ends (O <: Queries {-A}) :
  islossless O.new_session => islossless O.send => islossless O.reveal =>
  islossless O.corrupt => islossless O.test => islossless A(O).guess.

(* All six stages of both roles are wfs1, with no assumption on the long-term KEM or the MAC. *)
lemma sauth_wfs1 &m :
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

(* The client's stages 3 to 6 are also wfs2, with no assumption on the MAC. *)
lemma sauth_wfs2 &m :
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

(* A client that accepts stage 6 has exactly one partner at every stage, unless its peer was
   corrupted before. *)
lemma sauth_authentication &m :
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
  Pr[MultiStage(A).main() @ &m : some_malicious_acceptance Challenger.books] <=
    Pr[Collision(ToHash(A)).main() @ &m : res] +
    authentication_loss a Pr[EufCma(ToMac(A)).main() @ &m : res].
proof. by have /= [_ [_ []]] := Security.all_bounds A A_ends &m. qed.

(* Theorem B.6: every stage has the secrecy and the authentication that the table gives it. *)
lemma sauth_multi_stage &m :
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
    authentication_loss a Pr[EufCma(ToMac(A)).main() @ &m : res].
proof. by have /= [_ [_ []]] := Security.all_bounds A A_ends &m. qed.

end section.
