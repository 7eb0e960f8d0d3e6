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

(* One choice of primitives meets all seven axioms, and the premises of the honest run. *)
lemma axioms_can_be_met :
  2 <= Instance.Toy.max_parties /\ 2 <= Instance.Toy.max_sessions /\
  is_lossless Instance.Toy.random_key /\ is_lossless Instance.Toy.random_nonce /\
  (forall k, is_lossless (Instance.Toy.keygen k) /\ is_lossless (Instance.Toy.random_kem_coins k) /\
             is_lossless (Instance.Toy.random_secret k) /\ Instance.Toy.kem_error k = 0%r) /\
  forall k n m, Instance.Toy.unseal k n (Instance.Toy.seal k n m) = Some m.
proof.
rewrite Instance.Toy.random_key_lossless Instance.Toy.random_nonce_lossless /=.
do 3!split=> //; move=> k.
by rewrite Instance.Toy.keygen_lossless Instance.Toy.random_kem_coins_lossless
  Instance.Toy.random_secret_lossless Instance.toy_kems_never_fail.
qed.

(* Unless a KEM fails, an honest run reaches a fresh Test at every stage, with either test bit. *)
lemma every_stage_can_be_tested real &m :
  opens_what_is_sealed => 2 <= max_sessions => (mutual => 2 <= max_parties) =>
  1%r - (kem_error Ephemeral + kem_error LongTerm + (if mutual then kem_error LongTerm else 0%r)) <=
  Pr[Play(TestsEveryStage).main(real) @ &m : every_stage_is_tested_and_fresh Challenger.books].
proof. exact (NonVacuity.honest_run_is_fresh real &m). qed.

(* The same holds of the games of kemtls_wfs1 and kemtls_wfs2, at the last stage. *)
lemma narrower_games_can_be_tested real &m :
  opens_what_is_sealed => 2 <= max_sessions => (mutual => 2 <= max_parties) =>
  1%r - (kem_error Ephemeral + kem_error LongTerm + (if mutual then kem_error LongTerm else 0%r)) <=
  Pr[Play(TestsTheLastStage).main(real) @ &m : is_fresh_in_the_narrower_games Challenger.books].
proof. exact (NonVacuity.last_stage_is_fresh real &m). qed.

(* An attacker that poses as the server always reaches a fresh Test, though it is not passive. *)
lemma active_attackers_can_test real &m :
  opens_what_is_sealed => 2 <= max_sessions => (mutual => 2 <= max_parties) =>
  Pr[Play(PosesAsServer).main(real) @ &m : is_fresh_without_a_partner Challenger.books] = 1%r.
proof. exact (Impersonation.active_test_is_fresh real &m). qed.

(* The exporter secret is the key of a stage, with the messages and the levels of SATS. *)
lemma exporter_is_a_stage :
  let sats = exporter_stage - 1 in
  1 <= sats /\ exporter_stage <= stages /\ stage_label sats = Sats /\ !internal exporter_stage /\
  (forall c x, let t = stage_messages x sats in
     stage_key c x exporter_stage = expand (secret_at (shared_secret c x.`role t) 2) Exporter (Some (hash t))) /\
  forall r j, exporter_stage <= j => secrecy r exporter_stage j = secrecy r sats j.
proof.
have [# length layer label] : stage_length exporter_stage = stage_length (exporter_stage - 1) /\
  stage_layer exporter_stage = 2 /\ stage_label exporter_stage = Exporter by smt().
by rewrite /stage_key /stage_messages /traffic_key /= length layer label /=; smt().
qed.

(* If the KEMs always fail, an attacker that only relays messages breaks Match security. *)
lemma failing_kems_break_match real &m :
  secrets_never_agree => 2 <= max_sessions => (mutual => 2 <= max_parties) =>
  Pr[MatchGame(RelaysTheFirstStage).main(real) @ &m : res] = 1%r.
proof. exact (NonVacuity.match_is_broken real &m). qed.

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
