(* Written by `make extract` from hacspec/. Do not edit.

   The model does what each program of Handshakes.ec does, line by line. *)
require import AllCore List Session Primitives Variants Kemtls Conformance Handshakes ConformanceRules.

section.
declare axiom chosen : variant = Sauth.
hint simplify chosen.

local lemma sauth_client_conforms : implements Client sauth_client.
proof.
move=> c own peer; rewrite behaviour_starts; cbv delta.
(* On failure: in step C1 of the sauth client, the specification does not make the same checks as the model. *)
apply same_checks; first by cbv delta => // /#.
(* On failure: in step C1 of the sauth client, the specification sends ClientHello, and the model differs. *)
apply same_action.
(* On failure: in step C2 of the sauth client, the model reads no message, or reads it under another key than the specification. *)
apply same_receive; [by cbv delta | move=> m1; cbv delta].
(* On failure: in step C2 of the sauth client, the specification does not make the same checks as the model. *)
apply same_checks; first by case: m1 => *; cbv delta => // /#.
(* On failure: in step C2 of the sauth client, the specification accepts stage 1, and the model differs. *)
apply same_action.
(* On failure: in step C2 of the sauth client, the specification accepts stage 2, and the model differs. *)
apply same_action.
(* On failure: in step C3 of the sauth client, the model reads no message, or reads it under another key than the specification. *)
apply same_receive; [by cbv delta | move=> m2; cbv delta].
(* On failure: in step C3 of the sauth client, the specification does not make the same checks as the model. *)
apply same_checks; first by case: m2 => *; cbv delta => // /#.
(* On failure: in step C3 of the sauth client, the model reads no message, or reads it under another key than the specification. *)
apply same_receive; [by cbv delta | move=> m3; cbv delta].
(* On failure: in step C3 of the sauth client, the specification does not make the same checks as the model. *)
apply same_checks; first by case: m3 => *; cbv delta => // /#.
(* On failure: in step C3 of the sauth client, the specification reports `take_peer`, and the model differs. *)
apply same_action.
(* On failure: in step C3 of the sauth client, the specification sends ClientKemCiphertext, and the model differs. *)
apply same_action.
(* On failure: in step C3 of the sauth client, the specification accepts stage 3, and the model differs. *)
apply same_action.
(* On failure: in step C3 of the sauth client, the specification accepts stage 4, and the model differs. *)
apply same_action.
(* On failure: in step C5 of the sauth client, the specification sends Finished, and the model differs. *)
apply same_action.
(* On failure: in step C5 of the sauth client, the specification accepts stage 5, and the model differs. *)
apply same_action.
(* On failure: in step C6 of the sauth client, the model reads no message, or reads it under another key than the specification. *)
apply same_receive; [by cbv delta | move=> m4; cbv delta].
(* On failure: in step C6 of the sauth client, the specification does not make the same checks as the model. *)
apply same_checks; first by case: m4 => *; cbv delta => // /#.
(* On failure: in step C6 of the sauth client, the specification reports `peer_finished`, and the model differs. *)
apply same_action.
(* On failure: in step C6 of the sauth client, the specification accepts stage 6, and the model differs. *)
apply same_action.
(* On failure: in step C6 of the sauth client, the specification reports `export`, and the model differs. *)
apply same_action.
(* On failure: in step C6 of the sauth client, the specification completes, and the model goes on. *)
by apply has_stopped; cbv delta.
qed.

local lemma sauth_client_completes : can_complete sauth_client.
proof.
apply (role_completes Client _ sauth_client_conforms) => opens two c; cbv delta.
by do !((apply passes_action || apply passes_checks || apply (passes_receive _ _ opens));
        cbv delta; rewrite ?two /=).
qed.

local lemma sauth_server_conforms : implements Server sauth_server.
proof.
move=> c own peer; rewrite behaviour_starts; cbv delta.
(* On failure: in step S1 of the sauth server, the specification does not make the same checks as the model. *)
apply same_checks; first by cbv delta => // /#.
(* On failure: in step S1 of the sauth server, the model reads no message, or reads it under another key than the specification. *)
apply same_receive; [by cbv delta | move=> m1; cbv delta].
(* On failure: in step S1 of the sauth server, the specification does not make the same checks as the model. *)
apply same_checks; first by case: m1 => *; cbv delta => // /#.
(* On failure: in step S1 of the sauth server, the specification sends ServerHello, and the model differs. *)
apply same_action.
(* On failure: in step S1 of the sauth server, the specification accepts stage 1, and the model differs. *)
apply same_action.
(* On failure: in step S1 of the sauth server, the specification accepts stage 2, and the model differs. *)
apply same_action.
(* On failure: in step S2 of the sauth server, the specification sends EncryptedExtensions, and the model differs. *)
apply same_action.
(* On failure: in step S2 of the sauth server, the specification sends Certificate, and the model differs. *)
apply same_action.
(* On failure: in step S3 of the sauth server, the model reads no message, or reads it under another key than the specification. *)
apply same_receive; [by cbv delta | move=> m2; cbv delta].
(* On failure: in step S3 of the sauth server, the specification does not make the same checks as the model. *)
apply same_checks; first by case: m2 => *; cbv delta => // /#.
(* On failure: in step S3 of the sauth server, the specification accepts stage 3, and the model differs. *)
apply same_action.
(* On failure: in step S3 of the sauth server, the specification accepts stage 4, and the model differs. *)
apply same_action.
(* On failure: in step S5 of the sauth server, the model reads no message, or reads it under another key than the specification. *)
apply same_receive; [by cbv delta | move=> m3; cbv delta].
(* On failure: in step S5 of the sauth server, the specification does not make the same checks as the model. *)
apply same_checks; first by case: m3 => *; cbv delta => // /#.
(* On failure: in step S5 of the sauth server, the specification reports `peer_finished`, and the model differs. *)
apply same_action.
(* On failure: in step S5 of the sauth server, the specification accepts stage 5, and the model differs. *)
apply same_action.
(* On failure: in step S6 of the sauth server, the specification sends Finished, and the model differs. *)
apply same_action.
(* On failure: in step S6 of the sauth server, the specification accepts stage 6, and the model differs. *)
apply same_action.
(* On failure: in step S6 of the sauth server, the specification reports `export`, and the model differs. *)
apply same_action.
(* On failure: in step S6 of the sauth server, the specification completes, and the model goes on. *)
by apply has_stopped; cbv delta.
qed.

local lemma sauth_server_completes : can_complete sauth_server.
proof.
apply (role_completes Server _ sauth_server_conforms) => opens two c; cbv delta.
by do !((apply passes_action || apply passes_checks || apply (passes_receive _ _ opens));
        cbv delta; rewrite ?two /=).
qed.

lemma sauth_conforms : conforms sauth_handshake.
proof.
by rewrite /conforms /sauth_handshake /= sauth_client_conforms sauth_client_completes sauth_server_conforms sauth_server_completes.
qed.
end section.

section.
declare axiom chosen : variant = Mutual.
hint simplify chosen.

local lemma mutual_client_conforms : implements Client mutual_client.
proof.
move=> c own peer; rewrite behaviour_starts; cbv delta.
(* On failure: in step C1 of the mutual client, the specification does not make the same checks as the model. *)
apply same_checks; first by cbv delta => // /#.
(* On failure: in step C1 of the mutual client, the specification sends ClientHello, and the model differs. *)
apply same_action.
(* On failure: in step C2 of the mutual client, the model reads no message, or reads it under another key than the specification. *)
apply same_receive; [by cbv delta | move=> m1; cbv delta].
(* On failure: in step C2 of the mutual client, the specification does not make the same checks as the model. *)
apply same_checks; first by case: m1 => *; cbv delta => // /#.
(* On failure: in step C2 of the mutual client, the specification accepts stage 1, and the model differs. *)
apply same_action.
(* On failure: in step C2 of the mutual client, the specification accepts stage 2, and the model differs. *)
apply same_action.
(* On failure: in step C3 of the mutual client, the model reads no message, or reads it under another key than the specification. *)
apply same_receive; [by cbv delta | move=> m2; cbv delta].
(* On failure: in step C3 of the mutual client, the specification does not make the same checks as the model. *)
apply same_checks; first by case: m2 => *; cbv delta => // /#.
(* On failure: in step C3 of the mutual client, the model reads no message, or reads it under another key than the specification. *)
apply same_receive; [by cbv delta | move=> m3; cbv delta].
(* On failure: in step C3 of the mutual client, the specification does not make the same checks as the model. *)
apply same_checks; first by case: m3 => *; cbv delta => // /#.
(* On failure: in step C3 of the mutual client, the model reads no message, or reads it under another key than the specification. *)
apply same_receive; [by cbv delta | move=> m4; cbv delta].
(* On failure: in step C3 of the mutual client, the specification does not make the same checks as the model. *)
apply same_checks; first by case: m4 => *; cbv delta => // /#.
(* On failure: in step C3 of the mutual client, the specification reports `take_peer`, and the model differs. *)
apply same_action.
(* On failure: in step C3 of the mutual client, the specification sends ClientKemCiphertext, and the model differs. *)
apply same_action.
(* On failure: in step C3 of the mutual client, the specification accepts stage 3, and the model differs. *)
apply same_action.
(* On failure: in step C3 of the mutual client, the specification accepts stage 4, and the model differs. *)
apply same_action.
(* On failure: in step C3 of the mutual client, the specification sends Certificate, and the model differs. *)
apply same_action.
(* On failure: in step C4 of the mutual client, the model reads no message, or reads it under another key than the specification. *)
apply same_receive; [by cbv delta | move=> m5; cbv delta].
(* On failure: in step C4 of the mutual client, the specification does not make the same checks as the model. *)
apply same_checks; first by case: m5 => *; cbv delta => // /#.
(* On failure: in step C5 of the mutual client, the specification sends Finished, and the model differs. *)
apply same_action.
(* On failure: in step C5 of the mutual client, the specification accepts stage 5, and the model differs. *)
apply same_action.
(* On failure: in step C6 of the mutual client, the model reads no message, or reads it under another key than the specification. *)
apply same_receive; [by cbv delta | move=> m6; cbv delta].
(* On failure: in step C6 of the mutual client, the specification does not make the same checks as the model. *)
apply same_checks; first by case: m6 => *; cbv delta => // /#.
(* On failure: in step C6 of the mutual client, the specification reports `peer_finished`, and the model differs. *)
apply same_action.
(* On failure: in step C6 of the mutual client, the specification accepts stage 6, and the model differs. *)
apply same_action.
(* On failure: in step C6 of the mutual client, the specification reports `export`, and the model differs. *)
apply same_action.
(* On failure: in step C6 of the mutual client, the specification completes, and the model goes on. *)
by apply has_stopped; cbv delta.
qed.

local lemma mutual_client_completes : can_complete mutual_client.
proof.
apply (role_completes Client _ mutual_client_conforms) => opens two c; cbv delta.
by do !((apply passes_action || apply passes_checks || apply (passes_receive _ _ opens));
        cbv delta; rewrite ?two /=).
qed.

local lemma mutual_server_conforms : implements Server mutual_server.
proof.
move=> c own peer; rewrite behaviour_starts; cbv delta.
(* On failure: in step S1 of the mutual server, the specification does not make the same checks as the model. *)
apply same_checks; first by cbv delta => // /#.
(* On failure: in step S1 of the mutual server, the model reads no message, or reads it under another key than the specification. *)
apply same_receive; [by cbv delta | move=> m1; cbv delta].
(* On failure: in step S1 of the mutual server, the specification does not make the same checks as the model. *)
apply same_checks; first by case: m1 => *; cbv delta => // /#.
(* On failure: in step S1 of the mutual server, the specification sends ServerHello, and the model differs. *)
apply same_action.
(* On failure: in step S1 of the mutual server, the specification accepts stage 1, and the model differs. *)
apply same_action.
(* On failure: in step S1 of the mutual server, the specification accepts stage 2, and the model differs. *)
apply same_action.
(* On failure: in step S2 of the mutual server, the specification sends EncryptedExtensions, and the model differs. *)
apply same_action.
(* On failure: in step S2 of the mutual server, the specification sends CertificateRequest, and the model differs. *)
apply same_action.
(* On failure: in step S2 of the mutual server, the specification sends Certificate, and the model differs. *)
apply same_action.
(* On failure: in step S3 of the mutual server, the model reads no message, or reads it under another key than the specification. *)
apply same_receive; [by cbv delta | move=> m2; cbv delta].
(* On failure: in step S3 of the mutual server, the specification does not make the same checks as the model. *)
apply same_checks; first by case: m2 => *; cbv delta => // /#.
(* On failure: in step S3 of the mutual server, the specification accepts stage 3, and the model differs. *)
apply same_action.
(* On failure: in step S3 of the mutual server, the specification accepts stage 4, and the model differs. *)
apply same_action.
(* On failure: in step S4 of the mutual server, the model reads no message, or reads it under another key than the specification. *)
apply same_receive; [by cbv delta | move=> m3; cbv delta].
(* On failure: in step S4 of the mutual server, the specification does not make the same checks as the model. *)
apply same_checks; first by case: m3 => *; cbv delta => // /#.
(* On failure: in step S4 of the mutual server, the specification reports `take_peer`, and the model differs. *)
apply same_action.
(* On failure: in step S4 of the mutual server, the specification sends ServerKemCiphertext, and the model differs. *)
apply same_action.
(* On failure: in step S5 of the mutual server, the model reads no message, or reads it under another key than the specification. *)
apply same_receive; [by cbv delta | move=> m4; cbv delta].
(* On failure: in step S5 of the mutual server, the specification does not make the same checks as the model. *)
apply same_checks; first by case: m4 => *; cbv delta => // /#.
(* On failure: in step S5 of the mutual server, the specification reports `peer_finished`, and the model differs. *)
apply same_action.
(* On failure: in step S5 of the mutual server, the specification accepts stage 5, and the model differs. *)
apply same_action.
(* On failure: in step S6 of the mutual server, the specification sends Finished, and the model differs. *)
apply same_action.
(* On failure: in step S6 of the mutual server, the specification accepts stage 6, and the model differs. *)
apply same_action.
(* On failure: in step S6 of the mutual server, the specification reports `export`, and the model differs. *)
apply same_action.
(* On failure: in step S6 of the mutual server, the specification completes, and the model goes on. *)
by apply has_stopped; cbv delta.
qed.

local lemma mutual_server_completes : can_complete mutual_server.
proof.
apply (role_completes Server _ mutual_server_conforms) => opens two c; cbv delta.
by do !((apply passes_action || apply passes_checks || apply (passes_receive _ _ opens));
        cbv delta; rewrite ?two /=).
qed.

lemma mutual_conforms : conforms mutual_handshake.
proof.
by rewrite /conforms /mutual_handshake /= mutual_client_conforms mutual_client_completes mutual_server_conforms mutual_server_completes.
qed.
end section.

section.
declare axiom chosen : variant = PdkSauth.
hint simplify chosen.

local lemma pdk_sauth_client_conforms : implements Client pdk_sauth_client.
proof.
move=> c own peer; rewrite behaviour_starts; cbv delta.
(* On failure: in step PC1 of the pdk-sauth client, the specification does not make the same checks as the model. *)
apply same_checks; first by cbv delta => // /#.
(* On failure: in step PC1 of the pdk-sauth client, the specification reports `take_peer`, and the model differs. *)
apply same_action.
(* On failure: in step PC1 of the pdk-sauth client, the specification sends ClientHello, and the model differs. *)
apply same_action.
(* On failure: in step PC1 of the pdk-sauth client, the specification accepts stage 1, and the model differs. *)
apply same_action.
(* On failure: in step C2 of the pdk-sauth client, the model reads no message, or reads it under another key than the specification. *)
apply same_receive; [by cbv delta | move=> m1; cbv delta].
(* On failure: in step C2 of the pdk-sauth client, the specification does not make the same checks as the model. *)
apply same_checks; first by case: m1 => *; cbv delta => // /#.
(* On failure: in step PC2 of the pdk-sauth client, the specification accepts stage 2, and the model differs. *)
apply same_action.
(* On failure: in step PC2 of the pdk-sauth client, the specification accepts stage 3, and the model differs. *)
apply same_action.
(* On failure: in step PC3 of the pdk-sauth client, the model reads no message, or reads it under another key than the specification. *)
apply same_receive; [by cbv delta | move=> m2; cbv delta].
(* On failure: in step PC3 of the pdk-sauth client, the specification does not make the same checks as the model. *)
apply same_checks; first by case: m2 => *; cbv delta => // /#.
(* On failure: in step PC4 of the pdk-sauth client, the model reads no message, or reads it under another key than the specification. *)
apply same_receive; [by cbv delta | move=> m3; cbv delta].
(* On failure: in step PC4 of the pdk-sauth client, the specification does not make the same checks as the model. *)
apply same_checks; first by case: m3 => *; cbv delta => // /#.
(* On failure: in step PC4 of the pdk-sauth client, the specification reports `peer_finished`, and the model differs. *)
apply same_action.
(* On failure: in step PC4 of the pdk-sauth client, the specification accepts stage 4, and the model differs. *)
apply same_action.
(* On failure: in step PC4 of the pdk-sauth client, the specification reports `export`, and the model differs. *)
apply same_action.
(* On failure: in step PC5 of the pdk-sauth client, the specification sends Finished, and the model differs. *)
apply same_action.
(* On failure: in step PC5 of the pdk-sauth client, the specification accepts stage 5, and the model differs. *)
apply same_action.
(* On failure: in step PC5 of the pdk-sauth client, the specification completes, and the model goes on. *)
by apply has_stopped; cbv delta.
qed.

local lemma pdk_sauth_client_completes : can_complete pdk_sauth_client.
proof.
apply (role_completes Client _ pdk_sauth_client_conforms) => opens two c; cbv delta.
by do !((apply passes_action || apply passes_checks || apply (passes_receive _ _ opens));
        cbv delta; rewrite ?two /=).
qed.

local lemma pdk_sauth_server_conforms : implements Server pdk_sauth_server.
proof.
move=> c own peer; rewrite behaviour_starts; cbv delta.
(* On failure: in step S1 of the pdk-sauth server, the specification does not make the same checks as the model. *)
apply same_checks; first by cbv delta => // /#.
(* On failure: in step S1 of the pdk-sauth server, the model reads no message, or reads it under another key than the specification. *)
apply same_receive; [by cbv delta | move=> m1; cbv delta].
(* On failure: in step S1 of the pdk-sauth server, the specification does not make the same checks as the model. *)
apply same_checks; first by case: m1 => *; cbv delta => // /#.
(* On failure: in step PS1 of the pdk-sauth server, the specification accepts stage 1, and the model differs. *)
apply same_action.
(* On failure: in step PS3 of the pdk-sauth server, the specification sends ServerHello, and the model differs. *)
apply same_action.
(* On failure: in step PS3 of the pdk-sauth server, the specification accepts stage 2, and the model differs. *)
apply same_action.
(* On failure: in step PS3 of the pdk-sauth server, the specification accepts stage 3, and the model differs. *)
apply same_action.
(* On failure: in step PS4 of the pdk-sauth server, the specification sends EncryptedExtensions, and the model differs. *)
apply same_action.
(* On failure: in step PS5 of the pdk-sauth server, the specification sends Finished, and the model differs. *)
apply same_action.
(* On failure: in step PS5 of the pdk-sauth server, the specification accepts stage 4, and the model differs. *)
apply same_action.
(* On failure: in step PS5 of the pdk-sauth server, the specification reports `export`, and the model differs. *)
apply same_action.
(* On failure: in step PS6 of the pdk-sauth server, the model reads no message, or reads it under another key than the specification. *)
apply same_receive; [by cbv delta | move=> m2; cbv delta].
(* On failure: in step PS6 of the pdk-sauth server, the specification does not make the same checks as the model. *)
apply same_checks; first by case: m2 => *; cbv delta => // /#.
(* On failure: in step PS6 of the pdk-sauth server, the specification reports `peer_finished`, and the model differs. *)
apply same_action.
(* On failure: in step PS6 of the pdk-sauth server, the specification accepts stage 5, and the model differs. *)
apply same_action.
(* On failure: in step PS6 of the pdk-sauth server, the specification completes, and the model goes on. *)
by apply has_stopped; cbv delta.
qed.

local lemma pdk_sauth_server_completes : can_complete pdk_sauth_server.
proof.
apply (role_completes Server _ pdk_sauth_server_conforms) => opens two c; cbv delta.
by do !((apply passes_action || apply passes_checks || apply (passes_receive _ _ opens));
        cbv delta; rewrite ?two /=).
qed.

lemma pdk_sauth_conforms : conforms pdk_sauth_handshake.
proof.
by rewrite /conforms /pdk_sauth_handshake /= pdk_sauth_client_conforms pdk_sauth_client_completes pdk_sauth_server_conforms pdk_sauth_server_completes.
qed.
end section.

section.
declare axiom chosen : variant = PdkMutual.
hint simplify chosen.

local lemma pdk_mutual_client_conforms : implements Client pdk_mutual_client.
proof.
move=> c own peer; rewrite behaviour_starts; cbv delta.
(* On failure: in step PC1 of the pdk-mutual client, the specification does not make the same checks as the model. *)
apply same_checks; first by cbv delta => // /#.
(* On failure: in step PC1 of the pdk-mutual client, the specification reports `take_peer`, and the model differs. *)
apply same_action.
(* On failure: in step PC1 of the pdk-mutual client, the specification sends ClientHello, and the model differs. *)
apply same_action.
(* On failure: in step PC1 of the pdk-mutual client, the specification accepts stage 1, and the model differs. *)
apply same_action.
(* On failure: in step PC1 of the pdk-mutual client, the specification sends Certificate, and the model differs. *)
apply same_action.
(* On failure: in step C2 of the pdk-mutual client, the model reads no message, or reads it under another key than the specification. *)
apply same_receive; [by cbv delta | move=> m1; cbv delta].
(* On failure: in step C2 of the pdk-mutual client, the specification does not make the same checks as the model. *)
apply same_checks; first by case: m1 => *; cbv delta => // /#.
(* On failure: in step PC2 of the pdk-mutual client, the specification accepts stage 2, and the model differs. *)
apply same_action.
(* On failure: in step PC2 of the pdk-mutual client, the specification accepts stage 3, and the model differs. *)
apply same_action.
(* On failure: in step PC3 of the pdk-mutual client, the model reads no message, or reads it under another key than the specification. *)
apply same_receive; [by cbv delta | move=> m2; cbv delta].
(* On failure: in step PC3 of the pdk-mutual client, the specification does not make the same checks as the model. *)
apply same_checks; first by case: m2 => *; cbv delta => // /#.
(* On failure: in step PC3 of the pdk-mutual client, the model reads no message, or reads it under another key than the specification. *)
apply same_receive; [by cbv delta | move=> m3; cbv delta].
(* On failure: in step PC3 of the pdk-mutual client, the specification does not make the same checks as the model. *)
apply same_checks; first by case: m3 => *; cbv delta => // /#.
(* On failure: in step PC4 of the pdk-mutual client, the model reads no message, or reads it under another key than the specification. *)
apply same_receive; [by cbv delta | move=> m4; cbv delta].
(* On failure: in step PC4 of the pdk-mutual client, the specification does not make the same checks as the model. *)
apply same_checks; first by case: m4 => *; cbv delta => // /#.
(* On failure: in step PC4 of the pdk-mutual client, the specification reports `peer_finished`, and the model differs. *)
apply same_action.
(* On failure: in step PC4 of the pdk-mutual client, the specification accepts stage 4, and the model differs. *)
apply same_action.
(* On failure: in step PC4 of the pdk-mutual client, the specification reports `export`, and the model differs. *)
apply same_action.
(* On failure: in step PC5 of the pdk-mutual client, the specification sends Finished, and the model differs. *)
apply same_action.
(* On failure: in step PC5 of the pdk-mutual client, the specification accepts stage 5, and the model differs. *)
apply same_action.
(* On failure: in step PC5 of the pdk-mutual client, the specification completes, and the model goes on. *)
by apply has_stopped; cbv delta.
qed.

local lemma pdk_mutual_client_completes : can_complete pdk_mutual_client.
proof.
apply (role_completes Client _ pdk_mutual_client_conforms) => opens two c; cbv delta.
by do !((apply passes_action || apply passes_checks || apply (passes_receive _ _ opens));
        cbv delta; rewrite ?two /=).
qed.

local lemma pdk_mutual_server_conforms : implements Server pdk_mutual_server.
proof.
move=> c own peer; rewrite behaviour_starts; cbv delta.
(* On failure: in step S1 of the pdk-mutual server, the specification does not make the same checks as the model. *)
apply same_checks; first by cbv delta => // /#.
(* On failure: in step S1 of the pdk-mutual server, the model reads no message, or reads it under another key than the specification. *)
apply same_receive; [by cbv delta | move=> m1; cbv delta].
(* On failure: in step S1 of the pdk-mutual server, the specification does not make the same checks as the model. *)
apply same_checks; first by case: m1 => *; cbv delta => // /#.
(* On failure: in step PS1 of the pdk-mutual server, the specification accepts stage 1, and the model differs. *)
apply same_action.
(* On failure: in step PS2 of the pdk-mutual server, the model reads no message, or reads it under another key than the specification. *)
apply same_receive; [by cbv delta | move=> m2; cbv delta].
(* On failure: in step PS2 of the pdk-mutual server, the specification does not make the same checks as the model. *)
apply same_checks; first by case: m2 => *; cbv delta => // /#.
(* On failure: in step PS2 of the pdk-mutual server, the specification reports `take_peer`, and the model differs. *)
apply same_action.
(* On failure: in step PS3 of the pdk-mutual server, the specification sends ServerHello, and the model differs. *)
apply same_action.
(* On failure: in step PS3 of the pdk-mutual server, the specification accepts stage 2, and the model differs. *)
apply same_action.
(* On failure: in step PS3 of the pdk-mutual server, the specification accepts stage 3, and the model differs. *)
apply same_action.
(* On failure: in step PS4 of the pdk-mutual server, the specification sends EncryptedExtensions, and the model differs. *)
apply same_action.
(* On failure: in step PS4 of the pdk-mutual server, the specification sends ServerKemCiphertext, and the model differs. *)
apply same_action.
(* On failure: in step PS5 of the pdk-mutual server, the specification sends Finished, and the model differs. *)
apply same_action.
(* On failure: in step PS5 of the pdk-mutual server, the specification accepts stage 4, and the model differs. *)
apply same_action.
(* On failure: in step PS5 of the pdk-mutual server, the specification reports `export`, and the model differs. *)
apply same_action.
(* On failure: in step PS6 of the pdk-mutual server, the model reads no message, or reads it under another key than the specification. *)
apply same_receive; [by cbv delta | move=> m3; cbv delta].
(* On failure: in step PS6 of the pdk-mutual server, the specification does not make the same checks as the model. *)
apply same_checks; first by case: m3 => *; cbv delta => // /#.
(* On failure: in step PS6 of the pdk-mutual server, the specification reports `peer_finished`, and the model differs. *)
apply same_action.
(* On failure: in step PS6 of the pdk-mutual server, the specification accepts stage 5, and the model differs. *)
apply same_action.
(* On failure: in step PS6 of the pdk-mutual server, the specification completes, and the model goes on. *)
by apply has_stopped; cbv delta.
qed.

local lemma pdk_mutual_server_completes : can_complete pdk_mutual_server.
proof.
apply (role_completes Server _ pdk_mutual_server_conforms) => opens two c; cbv delta.
by do !((apply passes_action || apply passes_checks || apply (passes_receive _ _ opens));
        cbv delta; rewrite ?two /=).
qed.

lemma pdk_mutual_conforms : conforms pdk_mutual_handshake.
proof.
by rewrite /conforms /pdk_mutual_handshake /= pdk_mutual_client_conforms pdk_mutual_client_completes pdk_mutual_server_conforms pdk_mutual_server_completes.
qed.
end section.
