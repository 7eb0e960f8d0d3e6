(* Written by `make extract` from hacspec/. Do not edit.

   The model does what each program of WgHandshakes.ec does, line by line. *)
require import AllCore List WgPrimitives WgHandshake WgParties WgGame WgConformance WgHandshakes WgConformanceRules.

section.
declare axiom chosen : variant = (Original, true).
hint simplify chosen.

local lemma original_secret_initiator_conforms : implements Initiator original_secret_initiator.
proof.
move=> it; rewrite behaviour_starts; cbv delta.
(* On failure: in step I1 of the original-secret initiator, the specification does not make the same checks as the model. *)
apply same_checks => [|has_peer]; first by cbv delta => /#.
(* On failure: in step I1 of the original-secret initiator, the specification sends Packet, and the model differs. *)
apply same_action.
(* On failure: in step I2 of the original-secret initiator, the model reads no message, or reads it under another key than the specification. *)
apply same_receive => m1.
(* On failure: in step I2 of the original-secret initiator, the specification does not make the same checks as the model. *)
apply same_checks => [|passed_m1]; first by case: m1 => -[] *; cbv delta => /#.
(* On failure: in step I2 of the original-secret initiator, the specification sends Packet, and the model differs. *)
apply same_action.
(* On failure: in step I2 of the original-secret initiator, the specification reports `keys`, and the model differs. *)
apply same_action.
(* On failure: in step I2 of the original-secret initiator, the specification completes, and the model goes on. *)
done.
qed.

local lemma original_secret_responder_conforms : implements Responder original_secret_responder.
proof.
move=> it; rewrite behaviour_starts; cbv delta.
(* On failure: in step R1 of the original-secret responder, the specification does not make the same checks as the model. *)
apply same_checks => [|has_peer]; first by cbv delta => /#.
(* On failure: in step R1 of the original-secret responder, the model reads no message, or reads it under another key than the specification. *)
apply same_receive => m1.
(* On failure: in step R1 of the original-secret responder, the specification does not make the same checks as the model. *)
apply same_checks => [|passed_m1]; first by case: m1 => -[] *; cbv delta => /#.
(* On failure: in step R2 of the original-secret responder, the specification sends Packet, and the model differs. *)
apply same_action.
(* On failure: in step R3 of the original-secret responder, the model reads no message, or reads it under another key than the specification. *)
apply same_receive => m2.
(* On failure: in step R3 of the original-secret responder, the specification does not make the same checks as the model. *)
apply same_checks => [|passed_m2]; first by case: m2 => -[] *; cbv delta => /#.
(* On failure: in step R3 of the original-secret responder, the specification reports `keys`, and the model differs. *)
apply same_action.
(* On failure: in step R3 of the original-secret responder, the specification completes, and the model goes on. *)
done.
qed.

lemma original_secret_conforms : conforms original_secret_handshake.
proof.
by rewrite /conforms /original_secret_handshake /= original_secret_initiator_conforms original_secret_responder_conforms.
qed.
end section.

section.
declare axiom chosen : variant = (Original, false).
hint simplify chosen.

local lemma original_default_initiator_conforms : implements Initiator original_default_initiator.
proof.
move=> it; rewrite behaviour_starts; cbv delta.
(* On failure: in step I1 of the original-default initiator, the specification does not make the same checks as the model. *)
apply same_checks => [|has_peer]; first by cbv delta => /#.
(* On failure: in step I1 of the original-default initiator, the specification sends Packet, and the model differs. *)
apply same_action.
(* On failure: in step I2 of the original-default initiator, the model reads no message, or reads it under another key than the specification. *)
apply same_receive => m1.
(* On failure: in step I2 of the original-default initiator, the specification does not make the same checks as the model. *)
apply same_checks => [|passed_m1]; first by case: m1 => -[] *; cbv delta => /#.
(* On failure: in step I2 of the original-default initiator, the specification sends Packet, and the model differs. *)
apply same_action.
(* On failure: in step I2 of the original-default initiator, the specification reports `keys`, and the model differs. *)
apply same_action.
(* On failure: in step I2 of the original-default initiator, the specification completes, and the model goes on. *)
done.
qed.

local lemma original_default_responder_conforms : implements Responder original_default_responder.
proof.
move=> it; rewrite behaviour_starts; cbv delta.
(* On failure: in step R1 of the original-default responder, the specification does not make the same checks as the model. *)
apply same_checks => [|has_peer]; first by cbv delta => /#.
(* On failure: in step R1 of the original-default responder, the model reads no message, or reads it under another key than the specification. *)
apply same_receive => m1.
(* On failure: in step R1 of the original-default responder, the specification does not make the same checks as the model. *)
apply same_checks => [|passed_m1]; first by case: m1 => -[] *; cbv delta => /#.
(* On failure: in step R2 of the original-default responder, the specification sends Packet, and the model differs. *)
apply same_action.
(* On failure: in step R3 of the original-default responder, the model reads no message, or reads it under another key than the specification. *)
apply same_receive => m2.
(* On failure: in step R3 of the original-default responder, the specification does not make the same checks as the model. *)
apply same_checks => [|passed_m2]; first by case: m2 => -[] *; cbv delta => /#.
(* On failure: in step R3 of the original-default responder, the specification reports `keys`, and the model differs. *)
apply same_action.
(* On failure: in step R3 of the original-default responder, the specification completes, and the model goes on. *)
done.
qed.

lemma original_default_conforms : conforms original_default_handshake.
proof.
by rewrite /conforms /original_default_handshake /= original_default_initiator_conforms original_default_responder_conforms.
qed.
end section.

section.
declare axiom chosen : variant = (Repaired, true).
hint simplify chosen.

local lemma repaired_secret_initiator_conforms : implements Initiator repaired_secret_initiator.
proof.
move=> it; rewrite behaviour_starts; cbv delta.
(* On failure: in step I1 of the repaired-secret initiator, the specification does not make the same checks as the model. *)
apply same_checks => [|has_peer]; first by cbv delta => /#.
(* On failure: in step I1 of the repaired-secret initiator, the specification sends Packet, and the model differs. *)
apply same_action.
(* On failure: in step I2 of the repaired-secret initiator, the model reads no message, or reads it under another key than the specification. *)
apply same_receive => m1.
(* On failure: in step I2 of the repaired-secret initiator, the specification does not make the same checks as the model. *)
apply same_checks => [|passed_m1]; first by case: m1 => -[] *; cbv delta => /#.
(* On failure: in step I2 of the repaired-secret initiator, the specification sends Packet, and the model differs. *)
apply same_action.
(* On failure: in step I2 of the repaired-secret initiator, the specification reports `keys`, and the model differs. *)
apply same_action.
(* On failure: in step I2 of the repaired-secret initiator, the specification completes, and the model goes on. *)
done.
qed.

local lemma repaired_secret_responder_conforms : implements Responder repaired_secret_responder.
proof.
move=> it; rewrite behaviour_starts; cbv delta.
(* On failure: in step R1 of the repaired-secret responder, the specification does not make the same checks as the model. *)
apply same_checks => [|has_peer]; first by cbv delta => /#.
(* On failure: in step R1 of the repaired-secret responder, the model reads no message, or reads it under another key than the specification. *)
apply same_receive => m1.
(* On failure: in step R1 of the repaired-secret responder, the specification does not make the same checks as the model. *)
apply same_checks => [|passed_m1]; first by case: m1 => -[] *; cbv delta => /#.
(* On failure: in step R2 of the repaired-secret responder, the specification sends Packet, and the model differs. *)
apply same_action.
(* On failure: in step R3 of the repaired-secret responder, the model reads no message, or reads it under another key than the specification. *)
apply same_receive => m2.
(* On failure: in step R3 of the repaired-secret responder, the specification does not make the same checks as the model. *)
apply same_checks => [|passed_m2]; first by case: m2 => -[] *; cbv delta => /#.
(* On failure: in step R3 of the repaired-secret responder, the specification reports `keys`, and the model differs. *)
apply same_action.
(* On failure: in step R3 of the repaired-secret responder, the specification completes, and the model goes on. *)
done.
qed.

lemma repaired_secret_conforms : conforms repaired_secret_handshake.
proof.
by rewrite /conforms /repaired_secret_handshake /= repaired_secret_initiator_conforms repaired_secret_responder_conforms.
qed.
end section.

section.
declare axiom chosen : variant = (Repaired, false).
hint simplify chosen.

local lemma repaired_default_initiator_conforms : implements Initiator repaired_default_initiator.
proof.
move=> it; rewrite behaviour_starts; cbv delta.
(* On failure: in step I1 of the repaired-default initiator, the specification does not make the same checks as the model. *)
apply same_checks => [|has_peer]; first by cbv delta => /#.
(* On failure: in step I1 of the repaired-default initiator, the specification sends Packet, and the model differs. *)
apply same_action.
(* On failure: in step I2 of the repaired-default initiator, the model reads no message, or reads it under another key than the specification. *)
apply same_receive => m1.
(* On failure: in step I2 of the repaired-default initiator, the specification does not make the same checks as the model. *)
apply same_checks => [|passed_m1]; first by case: m1 => -[] *; cbv delta => /#.
(* On failure: in step I2 of the repaired-default initiator, the specification sends Packet, and the model differs. *)
apply same_action.
(* On failure: in step I2 of the repaired-default initiator, the specification reports `keys`, and the model differs. *)
apply same_action.
(* On failure: in step I2 of the repaired-default initiator, the specification completes, and the model goes on. *)
done.
qed.

local lemma repaired_default_responder_conforms : implements Responder repaired_default_responder.
proof.
move=> it; rewrite behaviour_starts; cbv delta.
(* On failure: in step R1 of the repaired-default responder, the specification does not make the same checks as the model. *)
apply same_checks => [|has_peer]; first by cbv delta => /#.
(* On failure: in step R1 of the repaired-default responder, the model reads no message, or reads it under another key than the specification. *)
apply same_receive => m1.
(* On failure: in step R1 of the repaired-default responder, the specification does not make the same checks as the model. *)
apply same_checks => [|passed_m1]; first by case: m1 => -[] *; cbv delta => /#.
(* On failure: in step R2 of the repaired-default responder, the specification sends Packet, and the model differs. *)
apply same_action.
(* On failure: in step R3 of the repaired-default responder, the model reads no message, or reads it under another key than the specification. *)
apply same_receive => m2.
(* On failure: in step R3 of the repaired-default responder, the specification does not make the same checks as the model. *)
apply same_checks => [|passed_m2]; first by case: m2 => -[] *; cbv delta => /#.
(* On failure: in step R3 of the repaired-default responder, the specification reports `keys`, and the model differs. *)
apply same_action.
(* On failure: in step R3 of the repaired-default responder, the specification completes, and the model goes on. *)
done.
qed.

lemma repaired_default_conforms : conforms repaired_default_handshake.
proof.
by rewrite /conforms /repaired_default_handshake /= repaired_default_initiator_conforms repaired_default_responder_conforms.
qed.
end section.
