(* The multi-stage security of KEMTLS. In one game, sessions run any variants on the same keys, fall back, and
   decline to authenticate. Each theorem holds for any number of Test queries. Bound.ec spells out
   the losses, and the docs explain them. *)
require import AllCore.
require import Primitives Assumptions Variants Kemtls Authentication Simulator KeyTree Reductions Bound Counters.
require Security Matching QueryCounts.

(* The theorems are of KEMTLS only if the model conforms, so their check includes that proof. *)
require Conforming.

section.

(* Any attacker that ends, and shares no variable with the games and the reductions. *)
declare module A <: Attacker {-Challenger, -Simulation, -Embedding, -Tree, -Levels, -KemOracle,
  -MacOracle, -MacOracles, -AmongMacs, -ExtractPrf.Oracle, -ExtractDualPrf.Oracle, -ExtractDualPrf.Oracles,
  -ExpandPrf.Oracle, -ExpandPrf.Oracles}.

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
    on_extract_dual = fun x => (width x)%r *
      `|Pr[ExtractDualPrf.Game(ToExtractDual(A)).main(true, x) @ &m : res] -
        Pr[ExtractDualPrf.Game(ToExtractDual(A)).main(false, x) @ &m : res]|;
    on_expand = fun x => (width x)%r *
      `|Pr[ExpandPrf.Game(ToExpand(A)).main(true, x) @ &m : res] -
        Pr[ExpandPrf.Game(ToExpand(A)).main(false, x) @ &m : res]| |} in
  `|Pr[Secrecy(A).main(all_tests_passive) @ &m : res] - 1%r / 2%r| <=
    Pr[Collision(ToHash(A)).main() @ &m : res] + nonce_collision + ephemeral_loss a PassiveOnly.
proof. by have := Security.single_key_bounds A A_ends &m; rewrite /from_single_keys /= => -[]. qed.

(* Each stage has its level on acceptance, up to wfs2, with no assumption on the MAC. *)
lemma kemtls_wfs2 &m :
  let a = {|
    on_kem = fun r =>
      `|Pr[Ind(ToKem(A)).main(kem_of r, attack_on (kem_of r), true, r) @ &m : res] -
        Pr[Ind(ToKem(A)).main(kem_of r, attack_on (kem_of r), false, r) @ &m : res]|;
    on_extract = fun x =>
      `|Pr[ExtractPrf.Game(ToExtract(A)).main(true, x) @ &m : res] -
        Pr[ExtractPrf.Game(ToExtract(A)).main(false, x) @ &m : res]|;
    on_extract_dual = fun x => (width x)%r *
      `|Pr[ExtractDualPrf.Game(ToExtractDual(A)).main(true, x) @ &m : res] -
        Pr[ExtractDualPrf.Game(ToExtractDual(A)).main(false, x) @ &m : res]|;
    on_expand = fun x => (width x)%r *
      `|Pr[ExpandPrf.Game(ToExpand(A)).main(true, x) @ &m : res] -
        Pr[ExpandPrf.Game(ToExpand(A)).main(false, x) @ &m : res]| |} in
  `|Pr[Secrecy(A).main(all_tests_weakly_fresh) @ &m : res] - 1%r / 2%r| <=
    Pr[Collision(ToHash(A)).main() @ &m : res] + nonce_collision + secrecy_loss a.
proof. by have := Security.single_key_bounds A A_ends &m; rewrite /from_single_keys /= => -[_ []]. qed.

(* A session that has checked its peer's Finished has its due partner at each stage so far, which is
   a session of that peer and has the same key, unless the peer was corrupted before. After a fallback,
   the client's early stage is not among them. *)
lemma kemtls_authentication &m :
  let a = {|
    on_kem = fun r =>
      `|Pr[Ind(ToKem(A)).main(kem_of r, attack_on (kem_of r), true, r) @ &m : res] -
        Pr[Ind(ToKem(A)).main(kem_of r, attack_on (kem_of r), false, r) @ &m : res]|;
    on_extract = fun x =>
      `|Pr[ExtractPrf.Game(ToExtract(A)).main(true, x) @ &m : res] -
        Pr[ExtractPrf.Game(ToExtract(A)).main(false, x) @ &m : res]|;
    on_extract_dual = fun x => (width x)%r *
      `|Pr[ExtractDualPrf.Game(ToExtractDual(A)).main(true, x) @ &m : res] -
        Pr[ExtractDualPrf.Game(ToExtractDual(A)).main(false, x) @ &m : res]|;
    on_expand = fun x => (width x)%r *
      `|Pr[ExpandPrf.Game(ToExpand(A)).main(true, x) @ &m : res] -
        Pr[ExpandPrf.Game(ToExpand(A)).main(false, x) @ &m : res]| |} in
  Pr[MultiStage(A).main() @ &m : authentication_fails Challenger.keys Challenger.coins Challenger.books] <=
    Pr[Collision(ToHash(A)).main() @ &m : res] + nonce_collision +
    authentication_loss a (fun r => (2 * max_sessions)%r * Pr[EufCma(ToMac(A)).main(r) @ &m : res]) + match_loss.
proof.
have := Security.single_key_bounds A A_ends &m; rewrite /from_single_keys /= => -[_ [_ [malicious _]]].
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
    on_extract_dual = fun x => (width x)%r *
      `|Pr[ExtractDualPrf.Game(ToExtractDual(A)).main(true, x) @ &m : res] -
        Pr[ExtractDualPrf.Game(ToExtractDual(A)).main(false, x) @ &m : res]|;
    on_expand = fun x => (width x)%r *
      `|Pr[ExpandPrf.Game(ToExpand(A)).main(true, x) @ &m : res] -
        Pr[ExpandPrf.Game(ToExpand(A)).main(false, x) @ &m : res]| |} in
  `|Pr[MultiStage(A).main() @ &m : res] - 1%r / 2%r| <=
    Pr[Collision(ToHash(A)).main() @ &m : res] + nonce_collision + secrecy_loss a +
    authentication_loss a (fun r => (2 * max_sessions)%r * Pr[EufCma(ToMac(A)).main(r) @ &m : res]).
proof. by have := Security.single_key_bounds A A_ends &m; rewrite /from_single_keys /= => -[_ [_ []]]. qed.

(* The same, if HKDF and HMAC are secure with many keys at once. *)
lemma kemtls_multi_stage_multi_key &m :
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
  `|Pr[MultiStage(A).main() @ &m : res] - 1%r / 2%r| <=
    Pr[Collision(ToHash(A)).main() @ &m : res] + nonce_collision + secrecy_loss a +
    authentication_loss a (fun r => Pr[MultiEufCma(ToMacs(A)).main(r) @ &m : res]).
proof. by have /= [_ [_ []]] := Security.multi_key_bounds A A_ends &m. qed.

end section.

(* Whatever the attacker and the oracle do, the reduction to a KEM asks for at most one decapsulation
   for each session, and one in all with an ephemeral key. *)
lemma kem_queries :
  forall (A <: Attacker {-Simulation, -Embedding, -Calls}) (O <: Decapsulation {-Simulation, -Embedding,
    -Calls}) route,
  hoare [ToKem(A, CountedKem(O)).guess : arg.`1 = route /\ Calls.count = 0 ==>
    Calls.count <= if kem_of route = Ephemeral then 1 else max_sessions].
proof. by move=> A O route; apply (QueryCounts.decapsulations A O). qed.

(* Each reduction to HKDF or HMAC makes at most eleven queries for each session. *)
lemma key_schedule_queries :
  forall (A <: Attacker {-Tree, -Calls}),
  (forall (O <: ExtractPrf.Function {-Tree, -Calls}),
     hoare [ToExtract(A, CountedExtract(O)).guess : Calls.count = 0 ==> Calls.count <= 11 * max_sessions]) /\
  (forall (O <: ExtractDualPrf.Function {-Tree, -Calls}),
     hoare [ToExtractDual(A, CountedDual(O)).guess : Calls.count = 0 ==> Calls.count <= 11 * max_sessions]) /\
  (forall (O <: ExpandPrf.Function {-Tree, -Calls}),
     hoare [ToExpand(A, CountedExpand(O)).guess : Calls.count = 0 ==> Calls.count <= 11 * max_sessions]) /\
  (forall (O <: Tagging {-Tree, -Calls}),
     hoare [ToMac(A, CountedMac(O)).forge : Calls.count = 0 ==> Calls.count <= 11 * max_sessions]) /\
  (forall (O <: ExtractDualPrf.Functions {-Tree, -Calls}),
     hoare [ToExtractDuals(A, CountedDuals(O)).guess : Calls.count = 0 ==> Calls.count <= 11 * max_sessions]) /\
  (forall (O <: ExpandPrf.Functions {-Tree, -Calls}),
     hoare [ToExpands(A, CountedExpands(O)).guess : Calls.count = 0 ==> Calls.count <= 11 * max_sessions]) /\
  (forall (O <: Taggings {-Tree, -Calls}),
     hoare [ToMacs(A, CountedMacs(O)).forge : Calls.count = 0 ==> Calls.count <= 11 * max_sessions]).
proof.
move=> A; do !split; move=> O.
- exact (QueryCounts.extracts (TreeUser(Front(A))) O).
- exact (QueryCounts.dual_extracts (TreeUser(Front(A))) O).
- exact (QueryCounts.expands (TreeUser(Front(A))) O).
- exact (QueryCounts.tags (TreeClaimant(Front(A))) O).
- exact (QueryCounts.multi_key_dual_extracts (TreeUser(Front(A))) O).
- exact (QueryCounts.multi_key_expands (TreeUser(Front(A))) O).
exact (QueryCounts.multi_key_tags (TreeClaimant(Front(A))) O).
qed.
