(* The theorems that give the main ones their meaning: the protocol is the specification's, the
   axioms can be met, the game is not empty, and sessions match. *)
require import AllCore List Distr StdOrder.
require import Session Primitives Variants Kemtls HonestRun Conformance Handshakes Witnesses Match.
require Completion Instance NonVacuity Impersonation Matching.

(* On any messages, each kind of party that can run such a handshake sends, accepts and refuses as the
   specification's does, and some messages make it complete that handshake. *)
lemma sauth_conforms : conforms specification (runs Sauth).
proof. exact Completion.sauth_conforms. qed.

lemma mutual_conforms : conforms specification (runs Mutual).
proof. exact Completion.mutual_conforms. qed.

lemma pdk_sauth_conforms : fallback => conforms specification (runs PdkSauth).
proof. exact Completion.pdk_sauth_conforms. qed.

lemma pdk_mutual_conforms : fallback => conforms specification (runs PdkMutual).
proof. exact Completion.pdk_mutual_conforms. qed.

lemma fallback_conforms : fallback => conforms specification falls_back.
proof. exact Completion.fallback_conforms. qed.

lemma declined_request_conforms : fallback => conforms specification declines_request.
proof. exact Completion.declined_request_conforms. qed.

(* One choice of primitives meets all seven axioms, and the premises of the honest runs. *)
lemma axioms_can_be_met :
  2 <= Instance.Toy.max_parties /\ 18 <= Instance.Toy.max_sessions /\ Instance.Toy.fallback /\
  is_lossless Instance.Toy.random_key /\ is_lossless Instance.Toy.random_nonce /\
  (forall k, is_lossless (Instance.Toy.keygen k) /\ is_lossless (Instance.Toy.random_kem_coins k) /\
             is_lossless (Instance.Toy.random_secret k) /\ Instance.Toy.kem_error k = 0%r) /\
  forall k n m, Instance.Toy.unseal k n (Instance.Toy.seal k n m) = Some m.
proof.
rewrite Instance.Toy.random_key_lossless Instance.Toy.random_nonce_lossless /=.
do 4!split=> //; move=> k.
by rewrite Instance.Toy.keygen_lossless Instance.Toy.random_kem_coins_lossless
  Instance.Toy.random_secret_lossless Instance.toy_kems_never_fail.
qed.

(* Unless a KEM fails, an honest run of any viable scenario negotiates what it should, and reaches a fresh Test at
   every stage, with either test bit. *)
lemma every_stage_can_be_tested sc real &m :
  Chosen.scenario{m} = sc => is_viable sc => opens_what_is_sealed => 2 <= max_sessions =>
  let f = flow_for sc in
  1%r - (kem_error Ephemeral + kem_error LongTerm + (if mutual f then kem_error LongTerm else 0%r)) <=
  Pr[Play(TestsEveryStage).main(real) @ &m : every_stage_is_tested_and_fresh f Challenger.books].
proof. exact (NonVacuity.honest_run_is_fresh sc real &m). qed.

(* The same holds of the games of kemtls_wfs1 and kemtls_wfs2, at the last stage. *)
lemma narrower_games_can_be_tested sc real &m :
  Chosen.scenario{m} = sc => is_viable sc => opens_what_is_sealed => 2 <= max_sessions =>
  let f = flow_for sc in
  1%r - (kem_error Ephemeral + kem_error LongTerm + (if mutual f then kem_error LongTerm else 0%r)) <=
  Pr[Play(TestsTheLastStage).main(real) @ &m : is_fresh_in_the_narrower_games f Challenger.books].
proof. exact (NonVacuity.last_stage_is_fresh sc real &m). qed.

(* In one game, one party serves all four variants, a declined request and each fallback, with a fresh Test in each. *)
lemma one_server_runs_every_flow real &m :
  opens_what_is_sealed => fallback => 2 <= max_parties => 18 <= max_sessions =>
  1%r - 9%r * (kem_error Ephemeral + 2%r * kem_error LongTerm) <=
  Pr[Play(RunsEveryFlow).main(real) @ &m : has_served_every_flow 0 Challenger.books].
proof. exact (NonVacuity.every_flow_is_served real &m). qed.

(* An attacker that poses as the server always reaches a fresh Test, though it is not passive. *)
lemma active_attackers_can_test sc real &m :
  Chosen.scenario{m} = sc => is_viable sc => opens_what_is_sealed => 2 <= max_sessions =>
  Pr[Play(PosesAsServer).main(real) @ &m : is_fresh_without_a_partner (flow_for sc) Challenger.books] = 1%r.
proof. exact (Impersonation.active_test_is_fresh sc real &m). qed.

(* In every flow the exporter secret is the key of a stage, with the messages and the levels of SATS. *)
lemma exporter_is_a_stage (x : run) :
  let exporter = exporter_stage (flow_in x) in let sats = exporter - 1 in let t = stage_messages x sats in
  first_stage x <= sats /\ exporter <= last_stage x /\ sid x sats = (Sats, t) /\ !internal (sid x exporter) /\
  (forall c, stage_key c x exporter =
     expand (secret_at (flow_of t) (shared_secret c x.`role t) 2) Exporter (Some (hash t))) /\
  forall j, exporter <= j => secrecy x exporter j = secrecy x sats j.
proof.
move=> exporter sats t.
have [length two] : stage_length (flow_in x) exporter = stage_length (flow_in x) sats /\
  2 <= stage_length (flow_in x) sats by rewrite /sats /exporter; move: (flow_in x); clear; smt().
have same : pdk (flow_of t) = pdk (flow_in x).
- rewrite /t /stage_messages; move: (stage_length (flow_in x) sats) two => n two.
  have [# ? ? ?] : 0 <= n /\ 0 < n /\ 1 < n by move: two; clear; smt().
  by rewrite /pdk /flow_of /= (nth_take _ n _ 0) // (nth_take _ n _ 1).
have [# layer label label'] :
  stage_layer (flow_of t) exporter = 2 /\ stage_label (flow_of t) exporter = Exporter /\
  stage_label (flow_of t) sats = Sats by rewrite /sats /exporter; move: (flow_of t) (flow_in x) same; clear; smt().
rewrite /stage_key /sid /traffic_key /= (_ : stage_messages x exporter = t) 1:/stage_messages 1:length // -/t.
rewrite layer label label' /internal /secrecy /variant_in /last_stage /sats /exporter /=.
by move: (flow_in x); clear; smt().
qed.

(* If the KEMs always fail, an attacker that only relays messages breaks Match security. *)
lemma failing_kems_break_match sc real &m :
  Chosen.scenario{m} = sc => is_viable sc => secrets_never_agree => 2 <= max_sessions =>
  Pr[MatchGame(RelaysTheFirstStage).main(real) @ &m : res] = 1%r.
proof. exact (NonVacuity.match_is_broken sc real &m). qed.

(* If the keys are constant, an attacker loses only when a random key is that constant. *)
lemma constant_keys_are_told_from_random sc &m :
  Chosen.scenario{m} = sc => is_viable sc => keys_are_constant => 2 <= max_sessions =>
  Pr[MultiStage(SpotsTheConstant).main() @ &m : res] = 1%r - mu1 random_key zero / 2%r.
proof. exact (NonVacuity.constant_key_is_spotted sc &m). qed.

(* If the MAC is constant too, an attacker always makes a client accept maliciously. *)
lemma constant_tags_allow_impersonation sc &m :
  Chosen.scenario{m} = sc => is_viable sc =>
  keys_are_constant => tags_are_constant => opens_what_is_sealed => 2 <= max_sessions =>
  Pr[Play(ImpersonatesServer).main(true) @ &m : some_malicious_acceptance Challenger.books] = 1%r.
proof. exact (Impersonation.server_is_impersonated sc &m). qed.

(* With mutual authentication, the same can be done to a server. *)
lemma constant_tags_allow_client_impersonation sc &m :
  Chosen.scenario{m} = sc => is_viable sc => mutual (flow_for sc) =>
  keys_are_constant => tags_are_constant => opens_what_is_sealed => 2 <= max_sessions =>
  Pr[Play(ImpersonatesClient).main(true) @ &m :
       maliciously_accepted Challenger.books (number Server) (first_shared (flow_for sc))] = 1%r.
proof. exact (Impersonation.client_is_impersonated sc &m). qed.

(* Match security fails only if a KEM fails or two nonces collide (Theorem B.2). *)
lemma match_security (A <: Attacker {-Challenger}) real &m :
  Pr[MatchGame(A).main(real) @ &m : res] <=
  (max_sessions * max_sessions)%r * kem_error Ephemeral +
  (max_parties * max_handshakes)%r * kem_error LongTerm +
  (max_sessions * max_sessions)%r * p_max random_nonce.
proof. exact (RealOrder.ler_trans _ _ _ (Matching.match_bound A real &m) Matching.mu_bad_setup). qed.
