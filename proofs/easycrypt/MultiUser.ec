(* The multi-stage security of KEMTLS, if the long-term KEM too is secure with many keys at once.
   MultiUserKem.ec has that game, and ToKems.ec the reduction and its loss. *)
require import AllCore.
require import Primitives Assumptions Variants Kemtls Simulator KeyTree Reductions Bound Counters ToKems.
require Theorems MultiUserHop.

section.

(* Any attacker that ends, and shares no variable with the games and the reductions. *)
declare module A <: Attacker {-Challenger, -Simulation, -Embedding, -Tree, -Levels, -KemOracle,
  -MacOracle, -MacOracles, -AmongMacs, -ExtractPrf.Oracle, -ExtractDualPrf.Oracle, -ExtractDualPrf.Oracles,
  -ExpandPrf.Oracle, -ExpandPrf.Oracles, -KemOracles, -Learnt}.

declare axiom A_ends (O <: Queries {-A}) :
  islossless O.new_session => islossless O.send => islossless O.reveal =>
  islossless O.corrupt => islossless O.test => islossless A(O).guess.

(* Theorem B.6, in which no advantage has the number of parties as a factor. *)
lemma kemtls_multi_stage_multi_user &m :
  let a = {|
    on_kem = fun r =>
      `|Pr[Ind(ToKem(A)).main(kem_of r, attack_on (kem_of r), true, r) @ &m : res] -
        Pr[Ind(ToKem(A)).main(kem_of r, attack_on (kem_of r), false, r) @ &m : res]|;
    on_extract = fun x =>
      `|Pr[ExtractPrf.Game(ToExtract(A)).main(true, x) @ &m : res] -
        Pr[ExtractPrf.Game(ToExtract(A)).main(false, x) @ &m : res]|;
    on_extract_dual = fun x =>
      `|Pr[ExtractDualPrf.MultiGame(ToExtractDuals(A)).main(true, x) @ &m : res] -
        Pr[ExtractDualPrf.MultiGame(ToExtractDuals(A)).main(false, x) @ &m : res]|;
    on_expand = fun x =>
      `|Pr[ExpandPrf.MultiGame(ToExpands(A)).main(true, x) @ &m : res] -
        Pr[ExpandPrf.MultiGame(ToExpands(A)).main(false, x) @ &m : res]| |} in
  let on_users = fun r =>
    `|Pr[MultiInd(ToKems(A)).main(true, r) @ &m : res] - Pr[MultiInd(ToKems(A)).main(false, r) @ &m : res]| in
  `|Pr[MultiStage(A).main() @ &m : res] - 1%r / 2%r| <=
    Pr[Collision(ToHash(A)).main() @ &m : res] + nonce_collision + ephemeral_loss a Passive +
    multi_user_loss a on_users Implicit (fun _ => 0%r) +
    multi_user_loss a on_users Explicit (fun r => Pr[MultiEufCma(ToMacs(A)).main(r) @ &m : res]).
proof.
move=> a on_users; have cheaper := MultiUserHop.long_term_at_most A a on_users &m A_ends _ _; 1,2: by [].
have /= := Theorems.kemtls_multi_stage_multi_key A A_ends &m; rewrite -/a => /StdOrder.RealOrder.ler_trans; apply.
rewrite /secrecy_loss /authentication_loss RField.addrA; apply StdOrder.RealOrder.ler_add; last by apply cheaper.
by rewrite StdOrder.RealOrder.ler_add2l; apply cheaper.
qed.

end section.

(* The multi-user advantage of any attacker that ends is max_parties times that of a reduction to one key. *)
lemma multi_user_kem_from_one_key (B <: MultiUserAttacker {-KemOracle, -KemOracles, -AmongUsers}) r &m :
  (forall (O <: Users {-B}),
     islossless O.decapsulate => islossless O.corrupt => islossless O.test => islossless B(O).guess) =>
  Pr[MultiInd(B).main(true, r) @ &m : res] - Pr[MultiInd(B).main(false, r) @ &m : res] =
  max_parties%r * (Pr[Ind(OneUser(B)).main(LongTerm, Cca, true, r) @ &m : res] -
                   Pr[Ind(OneUser(B)).main(LongTerm, Cca, false, r) @ &m : res]).
proof.
move=> ends.
exact (one_user B ends (keygen_lossless LongTerm) (random_kem_coins_lossless LongTerm) max_parties_positive r &m).
qed.

(* Whatever the attacker and the oracles do, the reduction asks for at most one decapsulation for each session. *)
lemma multi_user_kem_queries :
  forall (A <: Attacker {-Simulation, -Embedding, -Learnt, -Calls})
    (O <: Users {-Simulation, -Embedding, -Learnt, -Calls}),
  hoare [ToKems(A, CountedUsers(O)).guess : Calls.count = 0 ==> Calls.count <= max_sessions].
proof. by move=> A O; apply (MultiUserHop.decapsulations (Front(A)) O). qed.
