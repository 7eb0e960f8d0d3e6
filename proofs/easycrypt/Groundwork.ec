(* The theorems that give the main ones their meaning: the protocol is the specification's, the
   axioms can be met, the game is not empty, and sessions match. *)
require import AllCore List Distr StdOrder.
require import Session Primitives Variants Kemtls HonestRun Conformance Handshakes Witnesses Match.
require Conforming Instance NonVacuity Impersonation Matching.

(* On any messages, each role sends, accepts and refuses as the covered paths of the specification's
   do, and some messages take it to its last stage. *)
lemma sauth_conforms : variant = Sauth => conforms sauth_handshake.
proof. exact Conforming.sauth_conforms. qed.

lemma mutual_conforms : variant = Mutual => conforms mutual_handshake.
proof. exact Conforming.mutual_conforms. qed.

lemma pdk_sauth_conforms : variant = PdkSauth => conforms pdk_sauth_handshake.
proof. exact Conforming.pdk_sauth_conforms. qed.

lemma pdk_mutual_conforms : variant = PdkMutual => conforms pdk_mutual_handshake.
proof. exact Conforming.pdk_mutual_conforms. qed.

(* One choice of primitives meets all six axioms, and the premises of the honest run. *)
lemma axioms_can_be_met :
  2 <= Instance.Toy.max_parties /\ 2 <= Instance.Toy.max_sessions /\
  is_lossless Instance.Toy.random_key /\ is_lossless Instance.Toy.random_nonce /\
  (forall k, is_lossless (Instance.Toy.keygen k) /\ is_lossless (Instance.Toy.random_kem_coins k) /\
             Instance.Toy.kem_error k = 0%r) /\
  forall k n m, Instance.Toy.unseal k n (Instance.Toy.seal k n m) = Some m.
proof.
rewrite Instance.Toy.random_key_lossless Instance.Toy.random_nonce_lossless /=.
do 3!split=> //; move=> k.
by rewrite Instance.Toy.keygen_lossless Instance.Toy.random_kem_coins_lossless Instance.toy_kems_never_fail.
qed.

(* Unless a KEM fails, an honest run reaches a fresh Test at every stage, with either test bit. *)
lemma every_stage_can_be_tested real &m :
  opens_what_is_sealed => 2 <= max_sessions => (mutual => 2 <= max_parties) =>
  1%r - (kem_error Ephemeral + kem_error LongTerm + (if mutual then kem_error LongTerm else 0%r)) <=
  Pr[Play(TestsEveryStage).main(real) @ &m : every_stage_is_tested_and_fresh Challenger.books].
proof. exact (NonVacuity.honest_run_is_fresh real &m). qed.

(* If the keys are constant, an attacker loses only when a random key is that constant. *)
lemma constant_keys_are_told_from_random &m :
  keys_are_constant => 2 <= max_sessions => (mutual => 2 <= max_parties) =>
  Pr[MultiStage(SpotsTheConstant).main() @ &m : res] = 1%r - mu1 random_key zero / 2%r.
proof. exact (NonVacuity.constant_key_is_spotted &m). qed.

(* If the MAC is constant too, an attacker always makes a client accept maliciously. *)
lemma constant_tags_allow_impersonation &m :
  keys_are_constant => tags_are_constant => opens_what_is_sealed =>
  2 <= max_sessions => (mutual => 2 <= max_parties) =>
  Pr[Play(ImpersonatesServer).main(true) @ &m : some_malicious_acceptance Challenger.books] = 1%r.
proof. exact (Impersonation.server_is_impersonated &m). qed.

(* With mutual authentication, the same can be done to a server. *)
lemma constant_tags_allow_client_impersonation &m :
  keys_are_constant => tags_are_constant => opens_what_is_sealed =>
  2 <= max_sessions => mutual => 2 <= max_parties =>
  Pr[Play(ImpersonatesClient).main(true) @ &m :
       maliciously_accepted Challenger.books (number Server) 1] = 1%r.
proof. exact (Impersonation.client_is_impersonated &m). qed.

(* Match security fails only if a KEM fails or two nonces collide (Theorem B.2). *)
lemma match_security (A <: Attacker {-Challenger}) real &m :
  Pr[MatchGame(A).main(real) @ &m : res] <=
  (max_sessions * max_sessions)%r * kem_error Ephemeral +
  (max_parties * max_sessions)%r * kem_error LongTerm +
  (max_sessions * max_sessions)%r * p_max random_nonce.
proof. exact (RealOrder.ler_trans _ _ _ (Matching.match_bound A real &m) Matching.mu_bad_setup). qed.
