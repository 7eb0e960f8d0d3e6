(* Written by `make extract` from hacspec/. Do not edit.

   The model does what each program of Handshakes.ec does, line by line. *)
require import AllCore List Session Primitives Variants Kemtls Conformance Handshakes ConformanceRules.

section.
local clone import Computation as Rules.

local lemma anonymous_client_conforms : conforms_as AnonymousClient anonymous_client.
proof.
move=> may_fall_back c own peer; rewrite behaviour_starts; cbv delta.
(* On failure: in step C1 of AnonymousClient, the specification does not make the same checks as the model. *)
apply same_checks; first by cbv delta => // /#.
(* On failure: in step C1 of AnonymousClient, the specification and the model go different ways. *)
move=> _.
(* On failure: in step C1 of AnonymousClient, the specification sends ClientHello, and the model differs. *)
apply same_action.
(* On failure: in step C2 of AnonymousClient, the model reads no message, or reads it under another key than the specification. *)
apply same_receive; [by cbv delta | move=> m1].
(* On failure: in step C2 of AnonymousClient, the specification does not make the same checks as the model. *)
apply same_checks; first by cbv delta; case: m1 => *; cbv delta => // /#.
(* On failure: in step C2 of AnonymousClient, the specification and the model go different ways. *)
move=> [#] -> *; apply (same_way false); [by cbv delta => // /# | cbv delta].
(* On failure: in step C2 of AnonymousClient, the specification accepts stage 1, and the model differs. *)
apply same_action.
(* On failure: in step C2 of AnonymousClient, the specification accepts stage 2, and the model differs. *)
apply same_action.
(* On failure: in step C3 of AnonymousClient, the model reads no message, or reads it under another key than the specification. *)
apply same_receive; [by cbv delta | move=> m2].
(* On failure: in step C3 of AnonymousClient, the specification does not make the same checks as the model. *)
apply same_checks; first by cbv delta; case: m2 => *; cbv delta => // /#.
(* On failure: in step C3 of AnonymousClient, the specification and the model go different ways. *)
move=> [#] -> *; apply (same_way false); [by cbv delta => // /# | cbv delta].
(* On failure: in step C3 of AnonymousClient, the model reads no message, or reads it under another key than the specification. *)
apply same_receive; [by cbv delta | move=> m3].
(* On failure: in step C3 of AnonymousClient, the specification does not make the same checks as the model. *)
apply same_fork; first by cbv delta; case: m3 => *; cbv delta => // /#.
(* On failure: in step C3 of AnonymousClient (sauth, after a declined request), the specification and the model go different ways. *)
move=> [#] -> *; apply (same_way false); [by cbv delta => // /# | cbv delta].
(* On failure: in step C3 of AnonymousClient (sauth, after a declined request), the model reads no message, or reads it under another key than the specification. *)
apply same_receive; [by cbv delta | move=> m4].
(* On failure: in step C3 of AnonymousClient (sauth, after a declined request), the specification does not make the same checks as the model. *)
apply same_checks; first by cbv delta; case: m4 => *; cbv delta => // /#.
(* On failure: in step C3 of AnonymousClient (sauth, after a declined request), the specification and the model go different ways. *)
move=> [#] -> *; apply (same_way false); [by cbv delta => // /# | cbv delta].
(* On failure: in step C3 of AnonymousClient (sauth, after a declined request), the specification reports `take_peer`, and the model differs. *)
apply same_action.
(* On failure: in step C3 of AnonymousClient (sauth, after a declined request), the specification sends ClientKemCiphertext, and the model differs. *)
apply same_action.
(* On failure: in step C3 of AnonymousClient (sauth, after a declined request), the specification accepts stage 3, and the model differs. *)
apply same_action.
(* On failure: in step C3 of AnonymousClient (sauth, after a declined request), the specification accepts stage 4, and the model differs. *)
apply same_action.
(* On failure: in step C3 of AnonymousClient (sauth, after a declined request), the specification sends Certificate, and the model differs. *)
apply same_action.
(* On failure: in step C5 of AnonymousClient (sauth, after a declined request), the specification sends Finished, and the model differs. *)
apply same_action.
(* On failure: in step C5 of AnonymousClient (sauth, after a declined request), the specification accepts stage 5, and the model differs. *)
apply same_action.
(* On failure: in step C6 of AnonymousClient (sauth, after a declined request), the model reads no message, or reads it under another key than the specification. *)
apply same_receive; [by cbv delta | move=> m5].
(* On failure: in step C6 of AnonymousClient (sauth, after a declined request), the specification does not make the same checks as the model. *)
apply same_checks; first by cbv delta; case: m5 => *; cbv delta => // /#.
(* On failure: in step C6 of AnonymousClient (sauth, after a declined request), the specification and the model go different ways. *)
move=> [#] -> *; apply (same_way false); [by cbv delta => // /# | cbv delta].
(* On failure: in step C6 of AnonymousClient (sauth, after a declined request), the specification reports `peer_finished`, and the model differs. *)
apply same_action.
(* On failure: in step C6 of AnonymousClient (sauth, after a declined request), the specification accepts stage 6, and the model differs. *)
apply same_action.
(* On failure: in step C6 of AnonymousClient (sauth, after a declined request), the specification reports `export`, and the model differs. *)
apply same_action.
(* On failure: in step C6 of AnonymousClient (sauth, after a declined request), the specification completes, and the model goes on. *)
by apply has_stopped; cbv delta.
(* On failure: in step C3 of AnonymousClient, the specification does not make the same checks as the model. *)
apply same_fork; first by cbv delta; case: m3 => *; cbv delta => // /#.
(* On failure: in step C3 of AnonymousClient (sauth, after a declined request), the specification and the model go different ways. *)
move=> [#] -> *; apply (same_way false); [by cbv delta => // /# | cbv delta].
(* On failure: in step C3 of AnonymousClient (sauth, after a declined request), the model reads no message, or reads it under another key than the specification. *)
apply same_receive; [by cbv delta | move=> m4].
(* On failure: in step C3 of AnonymousClient (sauth, after a declined request), the specification does not make the same checks as the model. *)
apply same_checks; first by cbv delta; case: m4 => *; cbv delta => // /#.
(* On failure: in step C3 of AnonymousClient (sauth, after a declined request), the specification and the model go different ways. *)
move=> [#] -> *; apply (same_way false); [by cbv delta => // /# | cbv delta].
(* On failure: in step C3 of AnonymousClient (sauth, after a declined request), the specification reports `take_peer`, and the model differs. *)
apply same_action.
(* On failure: in step C3 of AnonymousClient (sauth, after a declined request), the specification sends ClientKemCiphertext, and the model differs. *)
apply same_action.
(* On failure: in step C3 of AnonymousClient (sauth, after a declined request), the specification accepts stage 3, and the model differs. *)
apply same_action.
(* On failure: in step C3 of AnonymousClient (sauth, after a declined request), the specification accepts stage 4, and the model differs. *)
apply same_action.
(* On failure: in step C3 of AnonymousClient (sauth, after a declined request), the specification sends Certificate, and the model differs. *)
apply same_action.
(* On failure: in step C5 of AnonymousClient (sauth, after a declined request), the specification sends Finished, and the model differs. *)
apply same_action.
(* On failure: in step C5 of AnonymousClient (sauth, after a declined request), the specification accepts stage 5, and the model differs. *)
apply same_action.
(* On failure: in step C6 of AnonymousClient (sauth, after a declined request), the model reads no message, or reads it under another key than the specification. *)
apply same_receive; [by cbv delta | move=> m5].
(* On failure: in step C6 of AnonymousClient (sauth, after a declined request), the specification does not make the same checks as the model. *)
apply same_checks; first by cbv delta; case: m5 => *; cbv delta => // /#.
(* On failure: in step C6 of AnonymousClient (sauth, after a declined request), the specification and the model go different ways. *)
move=> [#] -> *; apply (same_way false); [by cbv delta => // /# | cbv delta].
(* On failure: in step C6 of AnonymousClient (sauth, after a declined request), the specification reports `peer_finished`, and the model differs. *)
apply same_action.
(* On failure: in step C6 of AnonymousClient (sauth, after a declined request), the specification accepts stage 6, and the model differs. *)
apply same_action.
(* On failure: in step C6 of AnonymousClient (sauth, after a declined request), the specification reports `export`, and the model differs. *)
apply same_action.
(* On failure: in step C6 of AnonymousClient (sauth, after a declined request), the specification completes, and the model goes on. *)
by apply has_stopped; cbv delta.
(* On failure: in step C3 of AnonymousClient, the specification does not make the same checks as the model. *)
apply same_checks; first by cbv delta; case: m3 => *; cbv delta => // /#.
(* On failure: in step C3 of AnonymousClient (sauth), the specification and the model go different ways. *)
move=> [#] -> *; apply (same_way false); [by cbv delta => // /# | cbv delta].
(* On failure: in step C3 of AnonymousClient (sauth), the specification reports `take_peer`, and the model differs. *)
apply same_action.
(* On failure: in step C3 of AnonymousClient (sauth), the specification sends ClientKemCiphertext, and the model differs. *)
apply same_action.
(* On failure: in step C3 of AnonymousClient (sauth), the specification accepts stage 3, and the model differs. *)
apply same_action.
(* On failure: in step C3 of AnonymousClient (sauth), the specification accepts stage 4, and the model differs. *)
apply same_action.
(* On failure: in step C5 of AnonymousClient (sauth), the specification sends Finished, and the model differs. *)
apply same_action.
(* On failure: in step C5 of AnonymousClient (sauth), the specification accepts stage 5, and the model differs. *)
apply same_action.
(* On failure: in step C6 of AnonymousClient (sauth), the model reads no message, or reads it under another key than the specification. *)
apply same_receive; [by cbv delta | move=> m4].
(* On failure: in step C6 of AnonymousClient (sauth), the specification does not make the same checks as the model. *)
apply same_checks; first by cbv delta; case: m4 => *; cbv delta => // /#.
(* On failure: in step C6 of AnonymousClient (sauth), the specification and the model go different ways. *)
move=> [#] -> *; apply (same_way false); [by cbv delta => // /# | cbv delta].
(* On failure: in step C6 of AnonymousClient (sauth), the specification reports `peer_finished`, and the model differs. *)
apply same_action.
(* On failure: in step C6 of AnonymousClient (sauth), the specification accepts stage 6, and the model differs. *)
apply same_action.
(* On failure: in step C6 of AnonymousClient (sauth), the specification reports `export`, and the model differs. *)
apply same_action.
(* On failure: in step C6 of AnonymousClient (sauth), the specification completes, and the model goes on. *)
by apply has_stopped; cbv delta.
qed.

local lemma certified_client_conforms : conforms_as CertifiedClient certified_client.
proof.
move=> may_fall_back c own peer; rewrite behaviour_starts; cbv delta.
(* On failure: in step C1 of CertifiedClient, the specification does not make the same checks as the model. *)
apply same_checks; first by cbv delta => // /#.
(* On failure: in step C1 of CertifiedClient, the specification and the model go different ways. *)
move=> _.
(* On failure: in step C1 of CertifiedClient, the specification sends ClientHello, and the model differs. *)
apply same_action.
(* On failure: in step C2 of CertifiedClient, the model reads no message, or reads it under another key than the specification. *)
apply same_receive; [by cbv delta | move=> m1].
(* On failure: in step C2 of CertifiedClient, the specification does not make the same checks as the model. *)
apply same_checks; first by cbv delta; case: m1 => *; cbv delta => // /#.
(* On failure: in step C2 of CertifiedClient, the specification and the model go different ways. *)
move=> [#] -> *; apply (same_way false); [by cbv delta => // /# | cbv delta].
(* On failure: in step C2 of CertifiedClient, the specification accepts stage 1, and the model differs. *)
apply same_action.
(* On failure: in step C2 of CertifiedClient, the specification accepts stage 2, and the model differs. *)
apply same_action.
(* On failure: in step C3 of CertifiedClient, the model reads no message, or reads it under another key than the specification. *)
apply same_receive; [by cbv delta | move=> m2].
(* On failure: in step C3 of CertifiedClient, the specification does not make the same checks as the model. *)
apply same_checks; first by cbv delta; case: m2 => *; cbv delta => // /#.
(* On failure: in step C3 of CertifiedClient, the specification and the model go different ways. *)
move=> [#] -> *; apply (same_way false); [by cbv delta => // /# | cbv delta].
(* On failure: in step C3 of CertifiedClient, the model reads no message, or reads it under another key than the specification. *)
apply same_receive; [by cbv delta | move=> m3].
(* On failure: in step C3 of CertifiedClient, the specification does not make the same checks as the model. *)
apply same_fork; first by cbv delta; case: m3 => *; cbv delta => // /#.
(* On failure: in step C3 of CertifiedClient (mutual), the specification and the model go different ways. *)
move=> [#] -> *; apply (same_way false); [by cbv delta => // /# | cbv delta].
(* On failure: in step C3 of CertifiedClient (mutual), the model reads no message, or reads it under another key than the specification. *)
apply same_receive; [by cbv delta | move=> m4].
(* On failure: in step C3 of CertifiedClient (mutual), the specification does not make the same checks as the model. *)
apply same_checks; first by cbv delta; case: m4 => *; cbv delta => // /#.
(* On failure: in step C3 of CertifiedClient (mutual), the specification and the model go different ways. *)
move=> [#] -> *; apply (same_way false); [by cbv delta => // /# | cbv delta].
(* On failure: in step C3 of CertifiedClient (mutual), the specification reports `take_peer`, and the model differs. *)
apply same_action.
(* On failure: in step C3 of CertifiedClient (mutual), the specification sends ClientKemCiphertext, and the model differs. *)
apply same_action.
(* On failure: in step C3 of CertifiedClient (mutual), the specification accepts stage 3, and the model differs. *)
apply same_action.
(* On failure: in step C3 of CertifiedClient (mutual), the specification accepts stage 4, and the model differs. *)
apply same_action.
(* On failure: in step C3 of CertifiedClient (mutual), the specification sends Certificate, and the model differs. *)
apply same_action.
(* On failure: in step C4 of CertifiedClient (mutual), the model reads no message, or reads it under another key than the specification. *)
apply same_receive; [by cbv delta | move=> m5].
(* On failure: in step C4 of CertifiedClient (mutual), the specification does not make the same checks as the model. *)
apply same_checks; first by cbv delta; case: m5 => *; cbv delta => // /#.
(* On failure: in step C4 of CertifiedClient (mutual), the specification and the model go different ways. *)
move=> [#] -> *; apply (same_way false); [by cbv delta => // /# | cbv delta].
(* On failure: in step C5 of CertifiedClient (mutual), the specification sends Finished, and the model differs. *)
apply same_action.
(* On failure: in step C5 of CertifiedClient (mutual), the specification accepts stage 5, and the model differs. *)
apply same_action.
(* On failure: in step C6 of CertifiedClient (mutual), the model reads no message, or reads it under another key than the specification. *)
apply same_receive; [by cbv delta | move=> m6].
(* On failure: in step C6 of CertifiedClient (mutual), the specification does not make the same checks as the model. *)
apply same_checks; first by cbv delta; case: m6 => *; cbv delta => // /#.
(* On failure: in step C6 of CertifiedClient (mutual), the specification and the model go different ways. *)
move=> [#] -> *; apply (same_way false); [by cbv delta => // /# | cbv delta].
(* On failure: in step C6 of CertifiedClient (mutual), the specification reports `peer_finished`, and the model differs. *)
apply same_action.
(* On failure: in step C6 of CertifiedClient (mutual), the specification accepts stage 6, and the model differs. *)
apply same_action.
(* On failure: in step C6 of CertifiedClient (mutual), the specification reports `export`, and the model differs. *)
apply same_action.
(* On failure: in step C6 of CertifiedClient (mutual), the specification completes, and the model goes on. *)
by apply has_stopped; cbv delta.
(* On failure: in step C3 of CertifiedClient, the specification does not make the same checks as the model. *)
apply same_fork; first by cbv delta; case: m3 => *; cbv delta => // /#.
(* On failure: in step C3 of CertifiedClient (sauth, after a declined request), the specification and the model go different ways. *)
move=> [#] -> *; apply (same_way false); [by cbv delta => // /# | cbv delta].
(* On failure: in step C3 of CertifiedClient (sauth, after a declined request), the model reads no message, or reads it under another key than the specification. *)
apply same_receive; [by cbv delta | move=> m4].
(* On failure: in step C3 of CertifiedClient (sauth, after a declined request), the specification does not make the same checks as the model. *)
apply same_checks; first by cbv delta; case: m4 => *; cbv delta => // /#.
(* On failure: in step C3 of CertifiedClient (sauth, after a declined request), the specification and the model go different ways. *)
move=> [#] -> *; apply (same_way false); [by cbv delta => // /# | cbv delta].
(* On failure: in step C3 of CertifiedClient (sauth, after a declined request), the specification reports `take_peer`, and the model differs. *)
apply same_action.
(* On failure: in step C3 of CertifiedClient (sauth, after a declined request), the specification sends ClientKemCiphertext, and the model differs. *)
apply same_action.
(* On failure: in step C3 of CertifiedClient (sauth, after a declined request), the specification accepts stage 3, and the model differs. *)
apply same_action.
(* On failure: in step C3 of CertifiedClient (sauth, after a declined request), the specification accepts stage 4, and the model differs. *)
apply same_action.
(* On failure: in step C3 of CertifiedClient (sauth, after a declined request), the specification sends Certificate, and the model differs. *)
apply same_action.
(* On failure: in step C5 of CertifiedClient (sauth, after a declined request), the specification sends Finished, and the model differs. *)
apply same_action.
(* On failure: in step C5 of CertifiedClient (sauth, after a declined request), the specification accepts stage 5, and the model differs. *)
apply same_action.
(* On failure: in step C6 of CertifiedClient (sauth, after a declined request), the model reads no message, or reads it under another key than the specification. *)
apply same_receive; [by cbv delta | move=> m5].
(* On failure: in step C6 of CertifiedClient (sauth, after a declined request), the specification does not make the same checks as the model. *)
apply same_checks; first by cbv delta; case: m5 => *; cbv delta => // /#.
(* On failure: in step C6 of CertifiedClient (sauth, after a declined request), the specification and the model go different ways. *)
move=> [#] -> *; apply (same_way false); [by cbv delta => // /# | cbv delta].
(* On failure: in step C6 of CertifiedClient (sauth, after a declined request), the specification reports `peer_finished`, and the model differs. *)
apply same_action.
(* On failure: in step C6 of CertifiedClient (sauth, after a declined request), the specification accepts stage 6, and the model differs. *)
apply same_action.
(* On failure: in step C6 of CertifiedClient (sauth, after a declined request), the specification reports `export`, and the model differs. *)
apply same_action.
(* On failure: in step C6 of CertifiedClient (sauth, after a declined request), the specification completes, and the model goes on. *)
by apply has_stopped; cbv delta.
(* On failure: in step C3 of CertifiedClient, the specification does not make the same checks as the model. *)
apply same_checks; first by cbv delta; case: m3 => *; cbv delta => // /#.
(* On failure: in step C3 of CertifiedClient (sauth), the specification and the model go different ways. *)
move=> [#] -> *; apply (same_way false); [by cbv delta => // /# | cbv delta].
(* On failure: in step C3 of CertifiedClient (sauth), the specification reports `take_peer`, and the model differs. *)
apply same_action.
(* On failure: in step C3 of CertifiedClient (sauth), the specification sends ClientKemCiphertext, and the model differs. *)
apply same_action.
(* On failure: in step C3 of CertifiedClient (sauth), the specification accepts stage 3, and the model differs. *)
apply same_action.
(* On failure: in step C3 of CertifiedClient (sauth), the specification accepts stage 4, and the model differs. *)
apply same_action.
(* On failure: in step C5 of CertifiedClient (sauth), the specification sends Finished, and the model differs. *)
apply same_action.
(* On failure: in step C5 of CertifiedClient (sauth), the specification accepts stage 5, and the model differs. *)
apply same_action.
(* On failure: in step C6 of CertifiedClient (sauth), the model reads no message, or reads it under another key than the specification. *)
apply same_receive; [by cbv delta | move=> m4].
(* On failure: in step C6 of CertifiedClient (sauth), the specification does not make the same checks as the model. *)
apply same_checks; first by cbv delta; case: m4 => *; cbv delta => // /#.
(* On failure: in step C6 of CertifiedClient (sauth), the specification and the model go different ways. *)
move=> [#] -> *; apply (same_way false); [by cbv delta => // /# | cbv delta].
(* On failure: in step C6 of CertifiedClient (sauth), the specification reports `peer_finished`, and the model differs. *)
apply same_action.
(* On failure: in step C6 of CertifiedClient (sauth), the specification accepts stage 6, and the model differs. *)
apply same_action.
(* On failure: in step C6 of CertifiedClient (sauth), the specification reports `export`, and the model differs. *)
apply same_action.
(* On failure: in step C6 of CertifiedClient (sauth), the specification completes, and the model goes on. *)
by apply has_stopped; cbv delta.
qed.

local lemma anonymous_pdk_client_conforms : conforms_as AnonymousPdkClient anonymous_pdk_client.
proof.
move=> may_fall_back c own peer; rewrite behaviour_starts; cbv delta.
(* On failure: in step PC1 of AnonymousPdkClient, the specification does not make the same checks as the model. *)
apply same_checks; first by cbv delta => // /#.
(* On failure: in step PC1 of AnonymousPdkClient, the specification and the model go different ways. *)
move=> _.
(* On failure: in step PC1 of AnonymousPdkClient, the specification reports `take_peer`, and the model differs. *)
apply same_action.
(* On failure: in step PC1 of AnonymousPdkClient, the specification sends ClientHello, and the model differs. *)
apply same_action.
(* On failure: in step PC1 of AnonymousPdkClient, the specification accepts stage 1, and the model differs. *)
apply same_action.
(* On failure: in step C2 of AnonymousPdkClient, the model reads no message, or reads it under another key than the specification. *)
apply same_receive; [by cbv delta | move=> m1].
(* On failure: in step C2 of AnonymousPdkClient, the specification does not make the same checks as the model. *)
apply same_fork; first by cbv delta; case: m1 => *; cbv delta => // /#.
(* On failure: in step C2 of AnonymousPdkClient, the specification and the model go different ways. *)
move=> [#] -> *; apply (same_way false); [by cbv delta => // /# | cbv delta].
(* On failure: in step C2 of AnonymousPdkClient, the specification reports `fall_back`, and the model differs. *)
apply same_action.
(* On failure: in step C2 of AnonymousPdkClient, the specification accepts stage 1, and the model differs. *)
apply same_action.
(* On failure: in step C2 of AnonymousPdkClient, the specification accepts stage 2, and the model differs. *)
apply same_action.
(* On failure: in step C3 of AnonymousPdkClient, the model reads no message, or reads it under another key than the specification. *)
apply same_receive; [by cbv delta | move=> m2].
(* On failure: in step C3 of AnonymousPdkClient, the specification does not make the same checks as the model. *)
apply same_checks; first by cbv delta; case: m2 => *; cbv delta => // /#.
(* On failure: in step C3 of AnonymousPdkClient, the specification and the model go different ways. *)
move=> [#] -> *; apply (same_way false); [by cbv delta => // /# | cbv delta].
(* On failure: in step C3 of AnonymousPdkClient, the model reads no message, or reads it under another key than the specification. *)
apply same_receive; [by cbv delta | move=> m3].
(* On failure: in step C3 of AnonymousPdkClient, the specification does not make the same checks as the model. *)
apply same_fork; first by cbv delta; case: m3 => *; cbv delta => // /#.
(* On failure: in step C3 of AnonymousPdkClient (sauth, after a fallback and a declined request), the specification and the model go different ways. *)
move=> [#] -> *; apply (same_way false); [by cbv delta => // /# | cbv delta].
(* On failure: in step C3 of AnonymousPdkClient (sauth, after a fallback and a declined request), the model reads no message, or reads it under another key than the specification. *)
apply same_receive; [by cbv delta | move=> m4].
(* On failure: in step C3 of AnonymousPdkClient (sauth, after a fallback and a declined request), the specification does not make the same checks as the model. *)
apply same_checks; first by cbv delta; case: m4 => *; cbv delta => // /#.
(* On failure: in step C3 of AnonymousPdkClient (sauth, after a fallback and a declined request), the specification and the model go different ways. *)
move=> [#] -> *; apply (same_way false); [by cbv delta => // /# | cbv delta].
(* On failure: in step C3 of AnonymousPdkClient (sauth, after a fallback and a declined request), the specification reports `take_peer`, and the model differs. *)
apply same_action.
(* On failure: in step C3 of AnonymousPdkClient (sauth, after a fallback and a declined request), the specification sends ClientKemCiphertext, and the model differs. *)
apply same_action.
(* On failure: in step C3 of AnonymousPdkClient (sauth, after a fallback and a declined request), the specification accepts stage 3, and the model differs. *)
apply same_action.
(* On failure: in step C3 of AnonymousPdkClient (sauth, after a fallback and a declined request), the specification accepts stage 4, and the model differs. *)
apply same_action.
(* On failure: in step C3 of AnonymousPdkClient (sauth, after a fallback and a declined request), the specification sends Certificate, and the model differs. *)
apply same_action.
(* On failure: in step C5 of AnonymousPdkClient (sauth, after a fallback and a declined request), the specification sends Finished, and the model differs. *)
apply same_action.
(* On failure: in step C5 of AnonymousPdkClient (sauth, after a fallback and a declined request), the specification accepts stage 5, and the model differs. *)
apply same_action.
(* On failure: in step C6 of AnonymousPdkClient (sauth, after a fallback and a declined request), the model reads no message, or reads it under another key than the specification. *)
apply same_receive; [by cbv delta | move=> m5].
(* On failure: in step C6 of AnonymousPdkClient (sauth, after a fallback and a declined request), the specification does not make the same checks as the model. *)
apply same_checks; first by cbv delta; case: m5 => *; cbv delta => // /#.
(* On failure: in step C6 of AnonymousPdkClient (sauth, after a fallback and a declined request), the specification and the model go different ways. *)
move=> [#] -> *; apply (same_way false); [by cbv delta => // /# | cbv delta].
(* On failure: in step C6 of AnonymousPdkClient (sauth, after a fallback and a declined request), the specification reports `peer_finished`, and the model differs. *)
apply same_action.
(* On failure: in step C6 of AnonymousPdkClient (sauth, after a fallback and a declined request), the specification accepts stage 6, and the model differs. *)
apply same_action.
(* On failure: in step C6 of AnonymousPdkClient (sauth, after a fallback and a declined request), the specification reports `export`, and the model differs. *)
apply same_action.
(* On failure: in step C6 of AnonymousPdkClient (sauth, after a fallback and a declined request), the specification completes, and the model goes on. *)
by apply has_stopped; cbv delta.
(* On failure: in step C3 of AnonymousPdkClient, the specification does not make the same checks as the model. *)
apply same_fork; first by cbv delta; case: m3 => *; cbv delta => // /#.
(* On failure: in step C3 of AnonymousPdkClient (sauth, after a fallback and a declined request), the specification and the model go different ways. *)
move=> [#] -> *; apply (same_way false); [by cbv delta => // /# | cbv delta].
(* On failure: in step C3 of AnonymousPdkClient (sauth, after a fallback and a declined request), the model reads no message, or reads it under another key than the specification. *)
apply same_receive; [by cbv delta | move=> m4].
(* On failure: in step C3 of AnonymousPdkClient (sauth, after a fallback and a declined request), the specification does not make the same checks as the model. *)
apply same_checks; first by cbv delta; case: m4 => *; cbv delta => // /#.
(* On failure: in step C3 of AnonymousPdkClient (sauth, after a fallback and a declined request), the specification and the model go different ways. *)
move=> [#] -> *; apply (same_way false); [by cbv delta => // /# | cbv delta].
(* On failure: in step C3 of AnonymousPdkClient (sauth, after a fallback and a declined request), the specification reports `take_peer`, and the model differs. *)
apply same_action.
(* On failure: in step C3 of AnonymousPdkClient (sauth, after a fallback and a declined request), the specification sends ClientKemCiphertext, and the model differs. *)
apply same_action.
(* On failure: in step C3 of AnonymousPdkClient (sauth, after a fallback and a declined request), the specification accepts stage 3, and the model differs. *)
apply same_action.
(* On failure: in step C3 of AnonymousPdkClient (sauth, after a fallback and a declined request), the specification accepts stage 4, and the model differs. *)
apply same_action.
(* On failure: in step C3 of AnonymousPdkClient (sauth, after a fallback and a declined request), the specification sends Certificate, and the model differs. *)
apply same_action.
(* On failure: in step C5 of AnonymousPdkClient (sauth, after a fallback and a declined request), the specification sends Finished, and the model differs. *)
apply same_action.
(* On failure: in step C5 of AnonymousPdkClient (sauth, after a fallback and a declined request), the specification accepts stage 5, and the model differs. *)
apply same_action.
(* On failure: in step C6 of AnonymousPdkClient (sauth, after a fallback and a declined request), the model reads no message, or reads it under another key than the specification. *)
apply same_receive; [by cbv delta | move=> m5].
(* On failure: in step C6 of AnonymousPdkClient (sauth, after a fallback and a declined request), the specification does not make the same checks as the model. *)
apply same_checks; first by cbv delta; case: m5 => *; cbv delta => // /#.
(* On failure: in step C6 of AnonymousPdkClient (sauth, after a fallback and a declined request), the specification and the model go different ways. *)
move=> [#] -> *; apply (same_way false); [by cbv delta => // /# | cbv delta].
(* On failure: in step C6 of AnonymousPdkClient (sauth, after a fallback and a declined request), the specification reports `peer_finished`, and the model differs. *)
apply same_action.
(* On failure: in step C6 of AnonymousPdkClient (sauth, after a fallback and a declined request), the specification accepts stage 6, and the model differs. *)
apply same_action.
(* On failure: in step C6 of AnonymousPdkClient (sauth, after a fallback and a declined request), the specification reports `export`, and the model differs. *)
apply same_action.
(* On failure: in step C6 of AnonymousPdkClient (sauth, after a fallback and a declined request), the specification completes, and the model goes on. *)
by apply has_stopped; cbv delta.
(* On failure: in step C3 of AnonymousPdkClient, the specification does not make the same checks as the model. *)
apply same_checks; first by cbv delta; case: m3 => *; cbv delta => // /#.
(* On failure: in step C3 of AnonymousPdkClient (sauth, after a fallback), the specification and the model go different ways. *)
move=> [#] -> *; apply (same_way false); [by cbv delta => // /# | cbv delta].
(* On failure: in step C3 of AnonymousPdkClient (sauth, after a fallback), the specification reports `take_peer`, and the model differs. *)
apply same_action.
(* On failure: in step C3 of AnonymousPdkClient (sauth, after a fallback), the specification sends ClientKemCiphertext, and the model differs. *)
apply same_action.
(* On failure: in step C3 of AnonymousPdkClient (sauth, after a fallback), the specification accepts stage 3, and the model differs. *)
apply same_action.
(* On failure: in step C3 of AnonymousPdkClient (sauth, after a fallback), the specification accepts stage 4, and the model differs. *)
apply same_action.
(* On failure: in step C5 of AnonymousPdkClient (sauth, after a fallback), the specification sends Finished, and the model differs. *)
apply same_action.
(* On failure: in step C5 of AnonymousPdkClient (sauth, after a fallback), the specification accepts stage 5, and the model differs. *)
apply same_action.
(* On failure: in step C6 of AnonymousPdkClient (sauth, after a fallback), the model reads no message, or reads it under another key than the specification. *)
apply same_receive; [by cbv delta | move=> m4].
(* On failure: in step C6 of AnonymousPdkClient (sauth, after a fallback), the specification does not make the same checks as the model. *)
apply same_checks; first by cbv delta; case: m4 => *; cbv delta => // /#.
(* On failure: in step C6 of AnonymousPdkClient (sauth, after a fallback), the specification and the model go different ways. *)
move=> [#] -> *; apply (same_way false); [by cbv delta => // /# | cbv delta].
(* On failure: in step C6 of AnonymousPdkClient (sauth, after a fallback), the specification reports `peer_finished`, and the model differs. *)
apply same_action.
(* On failure: in step C6 of AnonymousPdkClient (sauth, after a fallback), the specification accepts stage 6, and the model differs. *)
apply same_action.
(* On failure: in step C6 of AnonymousPdkClient (sauth, after a fallback), the specification reports `export`, and the model differs. *)
apply same_action.
(* On failure: in step C6 of AnonymousPdkClient (sauth, after a fallback), the specification completes, and the model goes on. *)
by apply has_stopped; cbv delta.
(* On failure: in step C2 of AnonymousPdkClient, the specification does not make the same checks as the model. *)
apply same_checks; first by cbv delta; case: m1 => *; cbv delta => // /#.
(* On failure: in step C2 of AnonymousPdkClient (pdk-sauth), the specification and the model go different ways. *)
move=> [#] -> *; apply (same_way false); [by cbv delta => // /# | cbv delta].
(* On failure: in step PC2 of AnonymousPdkClient (pdk-sauth), the specification accepts stage 2, and the model differs. *)
apply same_action.
(* On failure: in step PC2 of AnonymousPdkClient (pdk-sauth), the specification accepts stage 3, and the model differs. *)
apply same_action.
(* On failure: in step PC3 of AnonymousPdkClient (pdk-sauth), the model reads no message, or reads it under another key than the specification. *)
apply same_receive; [by cbv delta | move=> m2].
(* On failure: in step PC3 of AnonymousPdkClient (pdk-sauth), the specification does not make the same checks as the model. *)
apply same_checks; first by cbv delta; case: m2 => *; cbv delta => // /#.
(* On failure: in step PC3 of AnonymousPdkClient (pdk-sauth), the specification and the model go different ways. *)
move=> [#] -> *; apply (same_way false); [by cbv delta => // /# | cbv delta].
(* On failure: in step PC4 of AnonymousPdkClient (pdk-sauth), the model reads no message, or reads it under another key than the specification. *)
apply same_receive; [by cbv delta | move=> m3].
(* On failure: in step PC4 of AnonymousPdkClient (pdk-sauth), the specification does not make the same checks as the model. *)
apply same_checks; first by cbv delta; case: m3 => *; cbv delta => // /#.
(* On failure: in step PC4 of AnonymousPdkClient (pdk-sauth), the specification and the model go different ways. *)
move=> [#] -> *; apply (same_way false); [by cbv delta => // /# | cbv delta].
(* On failure: in step PC4 of AnonymousPdkClient (pdk-sauth), the specification reports `peer_finished`, and the model differs. *)
apply same_action.
(* On failure: in step PC4 of AnonymousPdkClient (pdk-sauth), the specification accepts stage 4, and the model differs. *)
apply same_action.
(* On failure: in step PC4 of AnonymousPdkClient (pdk-sauth), the specification reports `export`, and the model differs. *)
apply same_action.
(* On failure: in step PC5 of AnonymousPdkClient (pdk-sauth), the specification sends Finished, and the model differs. *)
apply same_action.
(* On failure: in step PC5 of AnonymousPdkClient (pdk-sauth), the specification accepts stage 5, and the model differs. *)
apply same_action.
(* On failure: in step PC5 of AnonymousPdkClient (pdk-sauth), the specification completes, and the model goes on. *)
by apply has_stopped; cbv delta.
qed.

local lemma certified_pdk_client_conforms : conforms_as CertifiedPdkClient certified_pdk_client.
proof.
move=> may_fall_back c own peer; rewrite behaviour_starts; cbv delta.
(* On failure: in step PC1 of CertifiedPdkClient, the specification does not make the same checks as the model. *)
apply same_checks; first by cbv delta => // /#.
(* On failure: in step PC1 of CertifiedPdkClient, the specification and the model go different ways. *)
move=> _.
(* On failure: in step PC1 of CertifiedPdkClient, the specification reports `take_peer`, and the model differs. *)
apply same_action.
(* On failure: in step PC1 of CertifiedPdkClient, the specification sends ClientHello, and the model differs. *)
apply same_action.
(* On failure: in step PC1 of CertifiedPdkClient, the specification accepts stage 1, and the model differs. *)
apply same_action.
(* On failure: in step PC1 of CertifiedPdkClient, the specification sends Certificate, and the model differs. *)
apply same_action.
(* On failure: in step C2 of CertifiedPdkClient, the model reads no message, or reads it under another key than the specification. *)
apply same_receive; [by cbv delta | move=> m1].
(* On failure: in step C2 of CertifiedPdkClient, the specification does not make the same checks as the model. *)
apply same_fork; first by cbv delta; case: m1 => *; cbv delta => // /#.
(* On failure: in step C2 of CertifiedPdkClient, the specification and the model go different ways. *)
move=> [#] -> *; apply (same_way false); [by cbv delta => // /# | cbv delta].
(* On failure: in step C2 of CertifiedPdkClient, the specification reports `fall_back`, and the model differs. *)
apply same_action.
(* On failure: in step C2 of CertifiedPdkClient, the specification accepts stage 1, and the model differs. *)
apply same_action.
(* On failure: in step C2 of CertifiedPdkClient, the specification accepts stage 2, and the model differs. *)
apply same_action.
(* On failure: in step C3 of CertifiedPdkClient, the model reads no message, or reads it under another key than the specification. *)
apply same_receive; [by cbv delta | move=> m2].
(* On failure: in step C3 of CertifiedPdkClient, the specification does not make the same checks as the model. *)
apply same_checks; first by cbv delta; case: m2 => *; cbv delta => // /#.
(* On failure: in step C3 of CertifiedPdkClient, the specification and the model go different ways. *)
move=> [#] -> *; apply (same_way false); [by cbv delta => // /# | cbv delta].
(* On failure: in step C3 of CertifiedPdkClient, the model reads no message, or reads it under another key than the specification. *)
apply same_receive; [by cbv delta | move=> m3].
(* On failure: in step C3 of CertifiedPdkClient, the specification does not make the same checks as the model. *)
apply same_fork; first by cbv delta; case: m3 => *; cbv delta => // /#.
(* On failure: in step C3 of CertifiedPdkClient (mutual, after a fallback), the specification and the model go different ways. *)
move=> [#] -> *; apply (same_way false); [by cbv delta => // /# | cbv delta].
(* On failure: in step C3 of CertifiedPdkClient (mutual, after a fallback), the model reads no message, or reads it under another key than the specification. *)
apply same_receive; [by cbv delta | move=> m4].
(* On failure: in step C3 of CertifiedPdkClient (mutual, after a fallback), the specification does not make the same checks as the model. *)
apply same_checks; first by cbv delta; case: m4 => *; cbv delta => // /#.
(* On failure: in step C3 of CertifiedPdkClient (mutual, after a fallback), the specification and the model go different ways. *)
move=> [#] -> *; apply (same_way false); [by cbv delta => // /# | cbv delta].
(* On failure: in step C3 of CertifiedPdkClient (mutual, after a fallback), the specification reports `take_peer`, and the model differs. *)
apply same_action.
(* On failure: in step C3 of CertifiedPdkClient (mutual, after a fallback), the specification sends ClientKemCiphertext, and the model differs. *)
apply same_action.
(* On failure: in step C3 of CertifiedPdkClient (mutual, after a fallback), the specification accepts stage 3, and the model differs. *)
apply same_action.
(* On failure: in step C3 of CertifiedPdkClient (mutual, after a fallback), the specification accepts stage 4, and the model differs. *)
apply same_action.
(* On failure: in step C3 of CertifiedPdkClient (mutual, after a fallback), the specification sends Certificate, and the model differs. *)
apply same_action.
(* On failure: in step C4 of CertifiedPdkClient (mutual, after a fallback), the model reads no message, or reads it under another key than the specification. *)
apply same_receive; [by cbv delta | move=> m5].
(* On failure: in step C4 of CertifiedPdkClient (mutual, after a fallback), the specification does not make the same checks as the model. *)
apply same_checks; first by cbv delta; case: m5 => *; cbv delta => // /#.
(* On failure: in step C4 of CertifiedPdkClient (mutual, after a fallback), the specification and the model go different ways. *)
move=> [#] -> *; apply (same_way false); [by cbv delta => // /# | cbv delta].
(* On failure: in step C5 of CertifiedPdkClient (mutual, after a fallback), the specification sends Finished, and the model differs. *)
apply same_action.
(* On failure: in step C5 of CertifiedPdkClient (mutual, after a fallback), the specification accepts stage 5, and the model differs. *)
apply same_action.
(* On failure: in step C6 of CertifiedPdkClient (mutual, after a fallback), the model reads no message, or reads it under another key than the specification. *)
apply same_receive; [by cbv delta | move=> m6].
(* On failure: in step C6 of CertifiedPdkClient (mutual, after a fallback), the specification does not make the same checks as the model. *)
apply same_checks; first by cbv delta; case: m6 => *; cbv delta => // /#.
(* On failure: in step C6 of CertifiedPdkClient (mutual, after a fallback), the specification and the model go different ways. *)
move=> [#] -> *; apply (same_way false); [by cbv delta => // /# | cbv delta].
(* On failure: in step C6 of CertifiedPdkClient (mutual, after a fallback), the specification reports `peer_finished`, and the model differs. *)
apply same_action.
(* On failure: in step C6 of CertifiedPdkClient (mutual, after a fallback), the specification accepts stage 6, and the model differs. *)
apply same_action.
(* On failure: in step C6 of CertifiedPdkClient (mutual, after a fallback), the specification reports `export`, and the model differs. *)
apply same_action.
(* On failure: in step C6 of CertifiedPdkClient (mutual, after a fallback), the specification completes, and the model goes on. *)
by apply has_stopped; cbv delta.
(* On failure: in step C3 of CertifiedPdkClient, the specification does not make the same checks as the model. *)
apply same_fork; first by cbv delta; case: m3 => *; cbv delta => // /#.
(* On failure: in step C3 of CertifiedPdkClient (sauth, after a fallback and a declined request), the specification and the model go different ways. *)
move=> [#] -> *; apply (same_way false); [by cbv delta => // /# | cbv delta].
(* On failure: in step C3 of CertifiedPdkClient (sauth, after a fallback and a declined request), the model reads no message, or reads it under another key than the specification. *)
apply same_receive; [by cbv delta | move=> m4].
(* On failure: in step C3 of CertifiedPdkClient (sauth, after a fallback and a declined request), the specification does not make the same checks as the model. *)
apply same_checks; first by cbv delta; case: m4 => *; cbv delta => // /#.
(* On failure: in step C3 of CertifiedPdkClient (sauth, after a fallback and a declined request), the specification and the model go different ways. *)
move=> [#] -> *; apply (same_way false); [by cbv delta => // /# | cbv delta].
(* On failure: in step C3 of CertifiedPdkClient (sauth, after a fallback and a declined request), the specification reports `take_peer`, and the model differs. *)
apply same_action.
(* On failure: in step C3 of CertifiedPdkClient (sauth, after a fallback and a declined request), the specification sends ClientKemCiphertext, and the model differs. *)
apply same_action.
(* On failure: in step C3 of CertifiedPdkClient (sauth, after a fallback and a declined request), the specification accepts stage 3, and the model differs. *)
apply same_action.
(* On failure: in step C3 of CertifiedPdkClient (sauth, after a fallback and a declined request), the specification accepts stage 4, and the model differs. *)
apply same_action.
(* On failure: in step C3 of CertifiedPdkClient (sauth, after a fallback and a declined request), the specification sends Certificate, and the model differs. *)
apply same_action.
(* On failure: in step C5 of CertifiedPdkClient (sauth, after a fallback and a declined request), the specification sends Finished, and the model differs. *)
apply same_action.
(* On failure: in step C5 of CertifiedPdkClient (sauth, after a fallback and a declined request), the specification accepts stage 5, and the model differs. *)
apply same_action.
(* On failure: in step C6 of CertifiedPdkClient (sauth, after a fallback and a declined request), the model reads no message, or reads it under another key than the specification. *)
apply same_receive; [by cbv delta | move=> m5].
(* On failure: in step C6 of CertifiedPdkClient (sauth, after a fallback and a declined request), the specification does not make the same checks as the model. *)
apply same_checks; first by cbv delta; case: m5 => *; cbv delta => // /#.
(* On failure: in step C6 of CertifiedPdkClient (sauth, after a fallback and a declined request), the specification and the model go different ways. *)
move=> [#] -> *; apply (same_way false); [by cbv delta => // /# | cbv delta].
(* On failure: in step C6 of CertifiedPdkClient (sauth, after a fallback and a declined request), the specification reports `peer_finished`, and the model differs. *)
apply same_action.
(* On failure: in step C6 of CertifiedPdkClient (sauth, after a fallback and a declined request), the specification accepts stage 6, and the model differs. *)
apply same_action.
(* On failure: in step C6 of CertifiedPdkClient (sauth, after a fallback and a declined request), the specification reports `export`, and the model differs. *)
apply same_action.
(* On failure: in step C6 of CertifiedPdkClient (sauth, after a fallback and a declined request), the specification completes, and the model goes on. *)
by apply has_stopped; cbv delta.
(* On failure: in step C3 of CertifiedPdkClient, the specification does not make the same checks as the model. *)
apply same_checks; first by cbv delta; case: m3 => *; cbv delta => // /#.
(* On failure: in step C3 of CertifiedPdkClient (sauth, after a fallback), the specification and the model go different ways. *)
move=> [#] -> *; apply (same_way false); [by cbv delta => // /# | cbv delta].
(* On failure: in step C3 of CertifiedPdkClient (sauth, after a fallback), the specification reports `take_peer`, and the model differs. *)
apply same_action.
(* On failure: in step C3 of CertifiedPdkClient (sauth, after a fallback), the specification sends ClientKemCiphertext, and the model differs. *)
apply same_action.
(* On failure: in step C3 of CertifiedPdkClient (sauth, after a fallback), the specification accepts stage 3, and the model differs. *)
apply same_action.
(* On failure: in step C3 of CertifiedPdkClient (sauth, after a fallback), the specification accepts stage 4, and the model differs. *)
apply same_action.
(* On failure: in step C5 of CertifiedPdkClient (sauth, after a fallback), the specification sends Finished, and the model differs. *)
apply same_action.
(* On failure: in step C5 of CertifiedPdkClient (sauth, after a fallback), the specification accepts stage 5, and the model differs. *)
apply same_action.
(* On failure: in step C6 of CertifiedPdkClient (sauth, after a fallback), the model reads no message, or reads it under another key than the specification. *)
apply same_receive; [by cbv delta | move=> m4].
(* On failure: in step C6 of CertifiedPdkClient (sauth, after a fallback), the specification does not make the same checks as the model. *)
apply same_checks; first by cbv delta; case: m4 => *; cbv delta => // /#.
(* On failure: in step C6 of CertifiedPdkClient (sauth, after a fallback), the specification and the model go different ways. *)
move=> [#] -> *; apply (same_way false); [by cbv delta => // /# | cbv delta].
(* On failure: in step C6 of CertifiedPdkClient (sauth, after a fallback), the specification reports `peer_finished`, and the model differs. *)
apply same_action.
(* On failure: in step C6 of CertifiedPdkClient (sauth, after a fallback), the specification accepts stage 6, and the model differs. *)
apply same_action.
(* On failure: in step C6 of CertifiedPdkClient (sauth, after a fallback), the specification reports `export`, and the model differs. *)
apply same_action.
(* On failure: in step C6 of CertifiedPdkClient (sauth, after a fallback), the specification completes, and the model goes on. *)
by apply has_stopped; cbv delta.
(* On failure: in step C2 of CertifiedPdkClient, the specification does not make the same checks as the model. *)
apply same_checks; first by cbv delta; case: m1 => *; cbv delta => // /#.
(* On failure: in step C2 of CertifiedPdkClient (pdk-mutual), the specification and the model go different ways. *)
move=> [#] -> *; apply (same_way false); [by cbv delta => // /# | cbv delta].
(* On failure: in step PC2 of CertifiedPdkClient (pdk-mutual), the specification accepts stage 2, and the model differs. *)
apply same_action.
(* On failure: in step PC2 of CertifiedPdkClient (pdk-mutual), the specification accepts stage 3, and the model differs. *)
apply same_action.
(* On failure: in step PC3 of CertifiedPdkClient (pdk-mutual), the model reads no message, or reads it under another key than the specification. *)
apply same_receive; [by cbv delta | move=> m2].
(* On failure: in step PC3 of CertifiedPdkClient (pdk-mutual), the specification does not make the same checks as the model. *)
apply same_checks; first by cbv delta; case: m2 => *; cbv delta => // /#.
(* On failure: in step PC3 of CertifiedPdkClient (pdk-mutual), the specification and the model go different ways. *)
move=> [#] -> *; apply (same_way false); [by cbv delta => // /# | cbv delta].
(* On failure: in step PC3 of CertifiedPdkClient (pdk-mutual), the model reads no message, or reads it under another key than the specification. *)
apply same_receive; [by cbv delta | move=> m3].
(* On failure: in step PC3 of CertifiedPdkClient (pdk-mutual), the specification does not make the same checks as the model. *)
apply same_checks; first by cbv delta; case: m3 => *; cbv delta => // /#.
(* On failure: in step PC3 of CertifiedPdkClient (pdk-mutual), the specification and the model go different ways. *)
move=> [#] -> *; apply (same_way false); [by cbv delta => // /# | cbv delta].
(* On failure: in step PC4 of CertifiedPdkClient (pdk-mutual), the model reads no message, or reads it under another key than the specification. *)
apply same_receive; [by cbv delta | move=> m4].
(* On failure: in step PC4 of CertifiedPdkClient (pdk-mutual), the specification does not make the same checks as the model. *)
apply same_checks; first by cbv delta; case: m4 => *; cbv delta => // /#.
(* On failure: in step PC4 of CertifiedPdkClient (pdk-mutual), the specification and the model go different ways. *)
move=> [#] -> *; apply (same_way false); [by cbv delta => // /# | cbv delta].
(* On failure: in step PC4 of CertifiedPdkClient (pdk-mutual), the specification reports `peer_finished`, and the model differs. *)
apply same_action.
(* On failure: in step PC4 of CertifiedPdkClient (pdk-mutual), the specification accepts stage 4, and the model differs. *)
apply same_action.
(* On failure: in step PC4 of CertifiedPdkClient (pdk-mutual), the specification reports `export`, and the model differs. *)
apply same_action.
(* On failure: in step PC5 of CertifiedPdkClient (pdk-mutual), the specification sends Finished, and the model differs. *)
apply same_action.
(* On failure: in step PC5 of CertifiedPdkClient (pdk-mutual), the specification accepts stage 5, and the model differs. *)
apply same_action.
(* On failure: in step PC5 of CertifiedPdkClient (pdk-mutual), the specification completes, and the model goes on. *)
by apply has_stopped; cbv delta.
qed.

local lemma server_that_never_asks_conforms : conforms_as ServerThatNeverAsks server_that_never_asks.
proof.
move=> may_fall_back c own peer; rewrite behaviour_starts; cbv delta.
(* On failure: in step S1 of ServerThatNeverAsks, the specification does not make the same checks as the model. *)
apply same_checks; first by cbv delta => // /#.
(* On failure: in step S1 of ServerThatNeverAsks, the specification and the model go different ways. *)
move=> _.
(* On failure: in step S1 of ServerThatNeverAsks, the model reads no message, or reads it under another key than the specification. *)
apply same_receive; [by cbv delta | move=> m1].
(* On failure: in step S1 of ServerThatNeverAsks, the specification does not make the same checks as the model. *)
apply same_fork; first by cbv delta; case: m1 => *; cbv delta => // /#.
(* On failure: in step S1 of ServerThatNeverAsks (sauth), the specification and the model go different ways. *)
move=> [#] -> *; apply (same_way false); [by cbv delta => // /# | cbv delta].
(* On failure: in step S1 of ServerThatNeverAsks (sauth), the specification sends ServerHello, and the model differs. *)
apply same_action.
(* On failure: in step S1 of ServerThatNeverAsks (sauth), the specification accepts stage 1, and the model differs. *)
apply same_action.
(* On failure: in step S1 of ServerThatNeverAsks (sauth), the specification accepts stage 2, and the model differs. *)
apply same_action.
(* On failure: in step S2 of ServerThatNeverAsks (sauth), the specification sends EncryptedExtensions, and the model differs. *)
apply same_action.
(* On failure: in step S2 of ServerThatNeverAsks (sauth), the specification sends Certificate, and the model differs. *)
apply same_action.
(* On failure: in step S3 of ServerThatNeverAsks (sauth), the model reads no message, or reads it under another key than the specification. *)
apply same_receive; [by cbv delta | move=> m2].
(* On failure: in step S3 of ServerThatNeverAsks (sauth), the specification does not make the same checks as the model. *)
apply same_checks; first by cbv delta; case: m2 => *; cbv delta => // /#.
(* On failure: in step S3 of ServerThatNeverAsks (sauth), the specification and the model go different ways. *)
move=> [#] -> *; apply (same_way false); [by cbv delta => // /# | cbv delta].
(* On failure: in step S3 of ServerThatNeverAsks (sauth), the specification accepts stage 3, and the model differs. *)
apply same_action.
(* On failure: in step S3 of ServerThatNeverAsks (sauth), the specification accepts stage 4, and the model differs. *)
apply same_action.
(* On failure: in step S5 of ServerThatNeverAsks (sauth), the model reads no message, or reads it under another key than the specification. *)
apply same_receive; [by cbv delta | move=> m3].
(* On failure: in step S5 of ServerThatNeverAsks (sauth), the specification does not make the same checks as the model. *)
apply same_checks; first by cbv delta; case: m3 => *; cbv delta => // /#.
(* On failure: in step S5 of ServerThatNeverAsks (sauth), the specification and the model go different ways. *)
move=> [#] -> *; apply (same_way false); [by cbv delta => // /# | cbv delta].
(* On failure: in step S5 of ServerThatNeverAsks (sauth), the specification reports `peer_finished`, and the model differs. *)
apply same_action.
(* On failure: in step S5 of ServerThatNeverAsks (sauth), the specification accepts stage 5, and the model differs. *)
apply same_action.
(* On failure: in step S6 of ServerThatNeverAsks (sauth), the specification sends Finished, and the model differs. *)
apply same_action.
(* On failure: in step S6 of ServerThatNeverAsks (sauth), the specification accepts stage 6, and the model differs. *)
apply same_action.
(* On failure: in step S6 of ServerThatNeverAsks (sauth), the specification reports `export`, and the model differs. *)
apply same_action.
(* On failure: in step S6 of ServerThatNeverAsks (sauth), the specification completes, and the model goes on. *)
by apply has_stopped; cbv delta.
(* On failure: in step S1 of ServerThatNeverAsks, the specification does not make the same checks as the model. *)
apply same_fork; first by cbv delta; case: m1 => *; cbv delta => // /#.
(* On failure: in step S1 of ServerThatNeverAsks (sauth, after a fallback), the specification and the model go different ways. *)
move=> [#] -> *; apply (same_way false); [by cbv delta => // /# | cbv delta].
(* On failure: in step S1 of ServerThatNeverAsks (sauth, after a fallback), the specification reports `fall_back`, and the model differs. *)
apply same_action.
(* On failure: in step S1 of ServerThatNeverAsks (sauth, after a fallback), the specification sends ServerHello, and the model differs. *)
apply same_action.
(* On failure: in step S1 of ServerThatNeverAsks (sauth, after a fallback), the specification accepts stage 1, and the model differs. *)
apply same_action.
(* On failure: in step S1 of ServerThatNeverAsks (sauth, after a fallback), the specification accepts stage 2, and the model differs. *)
apply same_action.
(* On failure: in step S2 of ServerThatNeverAsks (sauth, after a fallback), the specification sends EncryptedExtensions, and the model differs. *)
apply same_action.
(* On failure: in step S2 of ServerThatNeverAsks (sauth, after a fallback), the specification sends Certificate, and the model differs. *)
apply same_action.
(* On failure: in step S3 of ServerThatNeverAsks (sauth, after a fallback), the model reads no message, or reads it under another key than the specification. *)
apply same_receive; [by cbv delta | move=> m2].
(* On failure: in step S3 of ServerThatNeverAsks (sauth, after a fallback), the specification does not make the same checks as the model. *)
apply same_checks; first by cbv delta; case: m2 => *; cbv delta => // /#.
(* On failure: in step S3 of ServerThatNeverAsks (sauth, after a fallback), the specification and the model go different ways. *)
move=> [#] -> *; apply (same_way false); [by cbv delta => // /# | cbv delta].
(* On failure: in step S3 of ServerThatNeverAsks (sauth, after a fallback), the specification accepts stage 3, and the model differs. *)
apply same_action.
(* On failure: in step S3 of ServerThatNeverAsks (sauth, after a fallback), the specification accepts stage 4, and the model differs. *)
apply same_action.
(* On failure: in step S5 of ServerThatNeverAsks (sauth, after a fallback), the model reads no message, or reads it under another key than the specification. *)
apply same_receive; [by cbv delta | move=> m3].
(* On failure: in step S5 of ServerThatNeverAsks (sauth, after a fallback), the specification does not make the same checks as the model. *)
apply same_checks; first by cbv delta; case: m3 => *; cbv delta => // /#.
(* On failure: in step S5 of ServerThatNeverAsks (sauth, after a fallback), the specification and the model go different ways. *)
move=> [#] -> *; apply (same_way false); [by cbv delta => // /# | cbv delta].
(* On failure: in step S5 of ServerThatNeverAsks (sauth, after a fallback), the specification reports `peer_finished`, and the model differs. *)
apply same_action.
(* On failure: in step S5 of ServerThatNeverAsks (sauth, after a fallback), the specification accepts stage 5, and the model differs. *)
apply same_action.
(* On failure: in step S6 of ServerThatNeverAsks (sauth, after a fallback), the specification sends Finished, and the model differs. *)
apply same_action.
(* On failure: in step S6 of ServerThatNeverAsks (sauth, after a fallback), the specification accepts stage 6, and the model differs. *)
apply same_action.
(* On failure: in step S6 of ServerThatNeverAsks (sauth, after a fallback), the specification reports `export`, and the model differs. *)
apply same_action.
(* On failure: in step S6 of ServerThatNeverAsks (sauth, after a fallback), the specification completes, and the model goes on. *)
by apply has_stopped; cbv delta.
(* On failure: in step S1 of ServerThatNeverAsks, the specification does not make the same checks as the model. *)
apply same_fork; first by cbv delta; case: m1 => *; cbv delta => // /#.
(* On failure: in step S1 of ServerThatNeverAsks (sauth, after a fallback), the specification and the model go different ways. *)
move=> [#] -> *; apply (same_way false); [by cbv delta => // /# | cbv delta].
(* On failure: in step S1 of ServerThatNeverAsks (sauth, after a fallback), the specification reports `fall_back`, and the model differs. *)
apply same_action.
(* On failure: in step S1 of ServerThatNeverAsks (sauth, after a fallback), the specification sends ServerHello, and the model differs. *)
apply same_action.
(* On failure: in step S1 of ServerThatNeverAsks (sauth, after a fallback), the specification accepts stage 1, and the model differs. *)
apply same_action.
(* On failure: in step S1 of ServerThatNeverAsks (sauth, after a fallback), the specification accepts stage 2, and the model differs. *)
apply same_action.
(* On failure: in step S2 of ServerThatNeverAsks (sauth, after a fallback), the specification sends EncryptedExtensions, and the model differs. *)
apply same_action.
(* On failure: in step S2 of ServerThatNeverAsks (sauth, after a fallback), the specification sends Certificate, and the model differs. *)
apply same_action.
(* On failure: in step S3 of ServerThatNeverAsks (sauth, after a fallback), the model reads no message, or reads it under another key than the specification. *)
apply same_receive; [by cbv delta | move=> m2].
(* On failure: in step S3 of ServerThatNeverAsks (sauth, after a fallback), the specification does not make the same checks as the model. *)
apply same_checks; first by cbv delta; case: m2 => *; cbv delta => // /#.
(* On failure: in step S3 of ServerThatNeverAsks (sauth, after a fallback), the specification and the model go different ways. *)
move=> [#] -> *; apply (same_way false); [by cbv delta => // /# | cbv delta].
(* On failure: in step S3 of ServerThatNeverAsks (sauth, after a fallback), the specification accepts stage 3, and the model differs. *)
apply same_action.
(* On failure: in step S3 of ServerThatNeverAsks (sauth, after a fallback), the specification accepts stage 4, and the model differs. *)
apply same_action.
(* On failure: in step S5 of ServerThatNeverAsks (sauth, after a fallback), the model reads no message, or reads it under another key than the specification. *)
apply same_receive; [by cbv delta | move=> m3].
(* On failure: in step S5 of ServerThatNeverAsks (sauth, after a fallback), the specification does not make the same checks as the model. *)
apply same_checks; first by cbv delta; case: m3 => *; cbv delta => // /#.
(* On failure: in step S5 of ServerThatNeverAsks (sauth, after a fallback), the specification and the model go different ways. *)
move=> [#] -> *; apply (same_way false); [by cbv delta => // /# | cbv delta].
(* On failure: in step S5 of ServerThatNeverAsks (sauth, after a fallback), the specification reports `peer_finished`, and the model differs. *)
apply same_action.
(* On failure: in step S5 of ServerThatNeverAsks (sauth, after a fallback), the specification accepts stage 5, and the model differs. *)
apply same_action.
(* On failure: in step S6 of ServerThatNeverAsks (sauth, after a fallback), the specification sends Finished, and the model differs. *)
apply same_action.
(* On failure: in step S6 of ServerThatNeverAsks (sauth, after a fallback), the specification accepts stage 6, and the model differs. *)
apply same_action.
(* On failure: in step S6 of ServerThatNeverAsks (sauth, after a fallback), the specification reports `export`, and the model differs. *)
apply same_action.
(* On failure: in step S6 of ServerThatNeverAsks (sauth, after a fallback), the specification completes, and the model goes on. *)
by apply has_stopped; cbv delta.
(* On failure: in step S1 of ServerThatNeverAsks, the specification does not make the same checks as the model. *)
apply same_fork; first by cbv delta; case: m1 => *; cbv delta => // /#.
(* On failure: in step S1 of ServerThatNeverAsks (pdk-sauth), the specification and the model go different ways. *)
move=> [#] -> *; apply (same_way true); [by cbv delta => // /# | cbv delta].
(* On failure: in step PS1 of ServerThatNeverAsks (pdk-sauth), the specification accepts stage 1, and the model differs. *)
apply same_action.
(* On failure: in step PS3 of ServerThatNeverAsks (pdk-sauth), the specification sends ServerHello, and the model differs. *)
apply same_action.
(* On failure: in step PS3 of ServerThatNeverAsks (pdk-sauth), the specification accepts stage 2, and the model differs. *)
apply same_action.
(* On failure: in step PS3 of ServerThatNeverAsks (pdk-sauth), the specification accepts stage 3, and the model differs. *)
apply same_action.
(* On failure: in step PS4 of ServerThatNeverAsks (pdk-sauth), the specification sends EncryptedExtensions, and the model differs. *)
apply same_action.
(* On failure: in step PS5 of ServerThatNeverAsks (pdk-sauth), the specification sends Finished, and the model differs. *)
apply same_action.
(* On failure: in step PS5 of ServerThatNeverAsks (pdk-sauth), the specification accepts stage 4, and the model differs. *)
apply same_action.
(* On failure: in step PS5 of ServerThatNeverAsks (pdk-sauth), the specification reports `export`, and the model differs. *)
apply same_action.
(* On failure: in step PS6 of ServerThatNeverAsks (pdk-sauth), the model reads no message, or reads it under another key than the specification. *)
apply same_receive; [by cbv delta | move=> m2].
(* On failure: in step PS6 of ServerThatNeverAsks (pdk-sauth), the specification does not make the same checks as the model. *)
apply same_checks; first by cbv delta; case: m2 => *; cbv delta => // /#.
(* On failure: in step PS6 of ServerThatNeverAsks (pdk-sauth), the specification and the model go different ways. *)
move=> [#] -> *; apply (same_way false); [by cbv delta => // /# | cbv delta].
(* On failure: in step PS6 of ServerThatNeverAsks (pdk-sauth), the specification reports `peer_finished`, and the model differs. *)
apply same_action.
(* On failure: in step PS6 of ServerThatNeverAsks (pdk-sauth), the specification accepts stage 5, and the model differs. *)
apply same_action.
(* On failure: in step PS6 of ServerThatNeverAsks (pdk-sauth), the specification completes, and the model goes on. *)
by apply has_stopped; cbv delta.
(* On failure: in step S1 of ServerThatNeverAsks, the specification does not make the same checks as the model. *)
apply same_fork; first by cbv delta; case: m1 => *; cbv delta => // /#.
(* On failure: in step S1 of ServerThatNeverAsks (sauth, after a fallback), the specification and the model go different ways. *)
move=> [#] -> *; apply (same_way false); [by cbv delta => // /# | cbv delta].
(* On failure: in step S1 of ServerThatNeverAsks (sauth, after a fallback), the specification reports `fall_back`, and the model differs. *)
apply same_action.
(* On failure: in step S1 of ServerThatNeverAsks (sauth, after a fallback), the specification sends ServerHello, and the model differs. *)
apply same_action.
(* On failure: in step S1 of ServerThatNeverAsks (sauth, after a fallback), the specification accepts stage 1, and the model differs. *)
apply same_action.
(* On failure: in step S1 of ServerThatNeverAsks (sauth, after a fallback), the specification accepts stage 2, and the model differs. *)
apply same_action.
(* On failure: in step S2 of ServerThatNeverAsks (sauth, after a fallback), the specification sends EncryptedExtensions, and the model differs. *)
apply same_action.
(* On failure: in step S2 of ServerThatNeverAsks (sauth, after a fallback), the specification sends Certificate, and the model differs. *)
apply same_action.
(* On failure: in step S3 of ServerThatNeverAsks (sauth, after a fallback), the model reads no message, or reads it under another key than the specification. *)
apply same_receive; [by cbv delta | move=> m2].
(* On failure: in step S3 of ServerThatNeverAsks (sauth, after a fallback), the specification does not make the same checks as the model. *)
apply same_checks; first by cbv delta; case: m2 => *; cbv delta => // /#.
(* On failure: in step S3 of ServerThatNeverAsks (sauth, after a fallback), the specification and the model go different ways. *)
move=> [#] -> *; apply (same_way false); [by cbv delta => // /# | cbv delta].
(* On failure: in step S3 of ServerThatNeverAsks (sauth, after a fallback), the specification accepts stage 3, and the model differs. *)
apply same_action.
(* On failure: in step S3 of ServerThatNeverAsks (sauth, after a fallback), the specification accepts stage 4, and the model differs. *)
apply same_action.
(* On failure: in step S5 of ServerThatNeverAsks (sauth, after a fallback), the model reads no message, or reads it under another key than the specification. *)
apply same_receive; [by cbv delta | move=> m3].
(* On failure: in step S5 of ServerThatNeverAsks (sauth, after a fallback), the specification does not make the same checks as the model. *)
apply same_checks; first by cbv delta; case: m3 => *; cbv delta => // /#.
(* On failure: in step S5 of ServerThatNeverAsks (sauth, after a fallback), the specification and the model go different ways. *)
move=> [#] -> *; apply (same_way false); [by cbv delta => // /# | cbv delta].
(* On failure: in step S5 of ServerThatNeverAsks (sauth, after a fallback), the specification reports `peer_finished`, and the model differs. *)
apply same_action.
(* On failure: in step S5 of ServerThatNeverAsks (sauth, after a fallback), the specification accepts stage 5, and the model differs. *)
apply same_action.
(* On failure: in step S6 of ServerThatNeverAsks (sauth, after a fallback), the specification sends Finished, and the model differs. *)
apply same_action.
(* On failure: in step S6 of ServerThatNeverAsks (sauth, after a fallback), the specification accepts stage 6, and the model differs. *)
apply same_action.
(* On failure: in step S6 of ServerThatNeverAsks (sauth, after a fallback), the specification reports `export`, and the model differs. *)
apply same_action.
(* On failure: in step S6 of ServerThatNeverAsks (sauth, after a fallback), the specification completes, and the model goes on. *)
by apply has_stopped; cbv delta.
(* On failure: in step S1 of ServerThatNeverAsks, the specification does not make the same checks as the model. *)
apply same_checks; first by cbv delta; case: m1 => *; cbv delta => // /#.
(* On failure: in step S1 of ServerThatNeverAsks (sauth, after a fallback), the specification and the model go different ways. *)
move=> [#] -> *; apply (same_way false); [by cbv delta => // /# | cbv delta].
(* On failure: in step S1 of ServerThatNeverAsks (sauth, after a fallback), the specification reports `fall_back`, and the model differs. *)
apply same_action.
(* On failure: in step S1 of ServerThatNeverAsks (sauth, after a fallback), the specification sends ServerHello, and the model differs. *)
apply same_action.
(* On failure: in step S1 of ServerThatNeverAsks (sauth, after a fallback), the specification accepts stage 1, and the model differs. *)
apply same_action.
(* On failure: in step S1 of ServerThatNeverAsks (sauth, after a fallback), the specification accepts stage 2, and the model differs. *)
apply same_action.
(* On failure: in step S2 of ServerThatNeverAsks (sauth, after a fallback), the specification sends EncryptedExtensions, and the model differs. *)
apply same_action.
(* On failure: in step S2 of ServerThatNeverAsks (sauth, after a fallback), the specification sends Certificate, and the model differs. *)
apply same_action.
(* On failure: in step S3 of ServerThatNeverAsks (sauth, after a fallback), the model reads no message, or reads it under another key than the specification. *)
apply same_receive; [by cbv delta | move=> m2].
(* On failure: in step S3 of ServerThatNeverAsks (sauth, after a fallback), the specification does not make the same checks as the model. *)
apply same_checks; first by cbv delta; case: m2 => *; cbv delta => // /#.
(* On failure: in step S3 of ServerThatNeverAsks (sauth, after a fallback), the specification and the model go different ways. *)
move=> [#] -> *; apply (same_way false); [by cbv delta => // /# | cbv delta].
(* On failure: in step S3 of ServerThatNeverAsks (sauth, after a fallback), the specification accepts stage 3, and the model differs. *)
apply same_action.
(* On failure: in step S3 of ServerThatNeverAsks (sauth, after a fallback), the specification accepts stage 4, and the model differs. *)
apply same_action.
(* On failure: in step S5 of ServerThatNeverAsks (sauth, after a fallback), the model reads no message, or reads it under another key than the specification. *)
apply same_receive; [by cbv delta | move=> m3].
(* On failure: in step S5 of ServerThatNeverAsks (sauth, after a fallback), the specification does not make the same checks as the model. *)
apply same_checks; first by cbv delta; case: m3 => *; cbv delta => // /#.
(* On failure: in step S5 of ServerThatNeverAsks (sauth, after a fallback), the specification and the model go different ways. *)
move=> [#] -> *; apply (same_way false); [by cbv delta => // /# | cbv delta].
(* On failure: in step S5 of ServerThatNeverAsks (sauth, after a fallback), the specification reports `peer_finished`, and the model differs. *)
apply same_action.
(* On failure: in step S5 of ServerThatNeverAsks (sauth, after a fallback), the specification accepts stage 5, and the model differs. *)
apply same_action.
(* On failure: in step S6 of ServerThatNeverAsks (sauth, after a fallback), the specification sends Finished, and the model differs. *)
apply same_action.
(* On failure: in step S6 of ServerThatNeverAsks (sauth, after a fallback), the specification accepts stage 6, and the model differs. *)
apply same_action.
(* On failure: in step S6 of ServerThatNeverAsks (sauth, after a fallback), the specification reports `export`, and the model differs. *)
apply same_action.
(* On failure: in step S6 of ServerThatNeverAsks (sauth, after a fallback), the specification completes, and the model goes on. *)
by apply has_stopped; cbv delta.
qed.

local lemma server_that_asks_conforms : conforms_as ServerThatAsks server_that_asks.
proof.
move=> may_fall_back c own peer; rewrite behaviour_starts; cbv delta.
(* On failure: in step S1 of ServerThatAsks, the specification does not make the same checks as the model. *)
apply same_checks; first by cbv delta => // /#.
(* On failure: in step S1 of ServerThatAsks, the specification and the model go different ways. *)
move=> _.
(* On failure: in step S1 of ServerThatAsks, the model reads no message, or reads it under another key than the specification. *)
apply same_receive; [by cbv delta | move=> m1].
(* On failure: in step S1 of ServerThatAsks, the specification does not make the same checks as the model. *)
apply same_fork; first by cbv delta; case: m1 => *; cbv delta => // /#.
(* On failure: in step S1 of ServerThatAsks, the specification and the model go different ways. *)
move=> [#] -> *; apply (same_way false); [by cbv delta => // /# | cbv delta].
(* On failure: in step S1 of ServerThatAsks, the specification sends ServerHello, and the model differs. *)
apply same_action.
(* On failure: in step S1 of ServerThatAsks, the specification accepts stage 1, and the model differs. *)
apply same_action.
(* On failure: in step S1 of ServerThatAsks, the specification accepts stage 2, and the model differs. *)
apply same_action.
(* On failure: in step S2 of ServerThatAsks, the specification sends EncryptedExtensions, and the model differs. *)
apply same_action.
(* On failure: in step S2 of ServerThatAsks, the specification sends CertificateRequest, and the model differs. *)
apply same_action.
(* On failure: in step S2 of ServerThatAsks, the specification sends Certificate, and the model differs. *)
apply same_action.
(* On failure: in step S3 of ServerThatAsks, the model reads no message, or reads it under another key than the specification. *)
apply same_receive; [by cbv delta | move=> m2].
(* On failure: in step S3 of ServerThatAsks, the specification does not make the same checks as the model. *)
apply same_checks; first by cbv delta; case: m2 => *; cbv delta => // /#.
(* On failure: in step S3 of ServerThatAsks, the specification and the model go different ways. *)
move=> [#] -> *; apply (same_way false); [by cbv delta => // /# | cbv delta].
(* On failure: in step S3 of ServerThatAsks, the specification accepts stage 3, and the model differs. *)
apply same_action.
(* On failure: in step S3 of ServerThatAsks, the specification accepts stage 4, and the model differs. *)
apply same_action.
(* On failure: in step S4 of ServerThatAsks, the model reads no message, or reads it under another key than the specification. *)
apply same_receive; [by cbv delta | move=> m3].
(* On failure: in step S4 of ServerThatAsks, the specification does not make the same checks as the model. *)
apply same_fork; first by cbv delta; case: m3 => *; cbv delta => // /#.
(* On failure: in step S4 of ServerThatAsks (sauth, after a declined request), the specification and the model go different ways. *)
move=> [#] -> *; apply (same_way false); [by cbv delta => // /# | cbv delta].
(* On failure: in step S5 of ServerThatAsks (sauth, after a declined request), the model reads no message, or reads it under another key than the specification. *)
apply same_receive; [by cbv delta | move=> m4].
(* On failure: in step S5 of ServerThatAsks (sauth, after a declined request), the specification does not make the same checks as the model. *)
apply same_checks; first by cbv delta; case: m4 => *; cbv delta => // /#.
(* On failure: in step S5 of ServerThatAsks (sauth, after a declined request), the specification and the model go different ways. *)
move=> [#] -> *; apply (same_way false); [by cbv delta => // /# | cbv delta].
(* On failure: in step S5 of ServerThatAsks (sauth, after a declined request), the specification reports `peer_finished`, and the model differs. *)
apply same_action.
(* On failure: in step S5 of ServerThatAsks (sauth, after a declined request), the specification accepts stage 5, and the model differs. *)
apply same_action.
(* On failure: in step S6 of ServerThatAsks (sauth, after a declined request), the specification sends Finished, and the model differs. *)
apply same_action.
(* On failure: in step S6 of ServerThatAsks (sauth, after a declined request), the specification accepts stage 6, and the model differs. *)
apply same_action.
(* On failure: in step S6 of ServerThatAsks (sauth, after a declined request), the specification reports `export`, and the model differs. *)
apply same_action.
(* On failure: in step S6 of ServerThatAsks (sauth, after a declined request), the specification completes, and the model goes on. *)
by apply has_stopped; cbv delta.
(* On failure: in step S4 of ServerThatAsks, the specification does not make the same checks as the model. *)
apply same_checks; first by cbv delta; case: m3 => *; cbv delta => // /#.
(* On failure: in step S4 of ServerThatAsks (mutual), the specification and the model go different ways. *)
move=> [#] -> *; apply (same_way false); [by cbv delta => // /# | cbv delta].
(* On failure: in step S4 of ServerThatAsks (mutual), the specification reports `take_peer`, and the model differs. *)
apply same_action.
(* On failure: in step S4 of ServerThatAsks (mutual), the specification sends ServerKemCiphertext, and the model differs. *)
apply same_action.
(* On failure: in step S5 of ServerThatAsks (mutual), the model reads no message, or reads it under another key than the specification. *)
apply same_receive; [by cbv delta | move=> m4].
(* On failure: in step S5 of ServerThatAsks (mutual), the specification does not make the same checks as the model. *)
apply same_checks; first by cbv delta; case: m4 => *; cbv delta => // /#.
(* On failure: in step S5 of ServerThatAsks (mutual), the specification and the model go different ways. *)
move=> [#] -> *; apply (same_way false); [by cbv delta => // /# | cbv delta].
(* On failure: in step S5 of ServerThatAsks (mutual), the specification reports `peer_finished`, and the model differs. *)
apply same_action.
(* On failure: in step S5 of ServerThatAsks (mutual), the specification accepts stage 5, and the model differs. *)
apply same_action.
(* On failure: in step S6 of ServerThatAsks (mutual), the specification sends Finished, and the model differs. *)
apply same_action.
(* On failure: in step S6 of ServerThatAsks (mutual), the specification accepts stage 6, and the model differs. *)
apply same_action.
(* On failure: in step S6 of ServerThatAsks (mutual), the specification reports `export`, and the model differs. *)
apply same_action.
(* On failure: in step S6 of ServerThatAsks (mutual), the specification completes, and the model goes on. *)
by apply has_stopped; cbv delta.
(* On failure: in step S1 of ServerThatAsks, the specification does not make the same checks as the model. *)
apply same_fork; first by cbv delta; case: m1 => *; cbv delta => // /#.
(* On failure: in step S1 of ServerThatAsks, the specification and the model go different ways. *)
move=> [#] -> *; apply (same_way false); [by cbv delta => // /# | cbv delta].
(* On failure: in step S1 of ServerThatAsks, the specification reports `fall_back`, and the model differs. *)
apply same_action.
(* On failure: in step S1 of ServerThatAsks, the specification sends ServerHello, and the model differs. *)
apply same_action.
(* On failure: in step S1 of ServerThatAsks, the specification accepts stage 1, and the model differs. *)
apply same_action.
(* On failure: in step S1 of ServerThatAsks, the specification accepts stage 2, and the model differs. *)
apply same_action.
(* On failure: in step S2 of ServerThatAsks, the specification sends EncryptedExtensions, and the model differs. *)
apply same_action.
(* On failure: in step S2 of ServerThatAsks, the specification sends CertificateRequest, and the model differs. *)
apply same_action.
(* On failure: in step S2 of ServerThatAsks, the specification sends Certificate, and the model differs. *)
apply same_action.
(* On failure: in step S3 of ServerThatAsks, the model reads no message, or reads it under another key than the specification. *)
apply same_receive; [by cbv delta | move=> m2].
(* On failure: in step S3 of ServerThatAsks, the specification does not make the same checks as the model. *)
apply same_checks; first by cbv delta; case: m2 => *; cbv delta => // /#.
(* On failure: in step S3 of ServerThatAsks, the specification and the model go different ways. *)
move=> [#] -> *; apply (same_way false); [by cbv delta => // /# | cbv delta].
(* On failure: in step S3 of ServerThatAsks, the specification accepts stage 3, and the model differs. *)
apply same_action.
(* On failure: in step S3 of ServerThatAsks, the specification accepts stage 4, and the model differs. *)
apply same_action.
(* On failure: in step S4 of ServerThatAsks, the model reads no message, or reads it under another key than the specification. *)
apply same_receive; [by cbv delta | move=> m3].
(* On failure: in step S4 of ServerThatAsks, the specification does not make the same checks as the model. *)
apply same_fork; first by cbv delta; case: m3 => *; cbv delta => // /#.
(* On failure: in step S4 of ServerThatAsks (sauth, after a fallback and a declined request), the specification and the model go different ways. *)
move=> [#] -> *; apply (same_way false); [by cbv delta => // /# | cbv delta].
(* On failure: in step S5 of ServerThatAsks (sauth, after a fallback and a declined request), the model reads no message, or reads it under another key than the specification. *)
apply same_receive; [by cbv delta | move=> m4].
(* On failure: in step S5 of ServerThatAsks (sauth, after a fallback and a declined request), the specification does not make the same checks as the model. *)
apply same_checks; first by cbv delta; case: m4 => *; cbv delta => // /#.
(* On failure: in step S5 of ServerThatAsks (sauth, after a fallback and a declined request), the specification and the model go different ways. *)
move=> [#] -> *; apply (same_way false); [by cbv delta => // /# | cbv delta].
(* On failure: in step S5 of ServerThatAsks (sauth, after a fallback and a declined request), the specification reports `peer_finished`, and the model differs. *)
apply same_action.
(* On failure: in step S5 of ServerThatAsks (sauth, after a fallback and a declined request), the specification accepts stage 5, and the model differs. *)
apply same_action.
(* On failure: in step S6 of ServerThatAsks (sauth, after a fallback and a declined request), the specification sends Finished, and the model differs. *)
apply same_action.
(* On failure: in step S6 of ServerThatAsks (sauth, after a fallback and a declined request), the specification accepts stage 6, and the model differs. *)
apply same_action.
(* On failure: in step S6 of ServerThatAsks (sauth, after a fallback and a declined request), the specification reports `export`, and the model differs. *)
apply same_action.
(* On failure: in step S6 of ServerThatAsks (sauth, after a fallback and a declined request), the specification completes, and the model goes on. *)
by apply has_stopped; cbv delta.
(* On failure: in step S4 of ServerThatAsks, the specification does not make the same checks as the model. *)
apply same_checks; first by cbv delta; case: m3 => *; cbv delta => // /#.
(* On failure: in step S4 of ServerThatAsks (mutual, after a fallback), the specification and the model go different ways. *)
move=> [#] -> *; apply (same_way false); [by cbv delta => // /# | cbv delta].
(* On failure: in step S4 of ServerThatAsks (mutual, after a fallback), the specification reports `take_peer`, and the model differs. *)
apply same_action.
(* On failure: in step S4 of ServerThatAsks (mutual, after a fallback), the specification sends ServerKemCiphertext, and the model differs. *)
apply same_action.
(* On failure: in step S5 of ServerThatAsks (mutual, after a fallback), the model reads no message, or reads it under another key than the specification. *)
apply same_receive; [by cbv delta | move=> m4].
(* On failure: in step S5 of ServerThatAsks (mutual, after a fallback), the specification does not make the same checks as the model. *)
apply same_checks; first by cbv delta; case: m4 => *; cbv delta => // /#.
(* On failure: in step S5 of ServerThatAsks (mutual, after a fallback), the specification and the model go different ways. *)
move=> [#] -> *; apply (same_way false); [by cbv delta => // /# | cbv delta].
(* On failure: in step S5 of ServerThatAsks (mutual, after a fallback), the specification reports `peer_finished`, and the model differs. *)
apply same_action.
(* On failure: in step S5 of ServerThatAsks (mutual, after a fallback), the specification accepts stage 5, and the model differs. *)
apply same_action.
(* On failure: in step S6 of ServerThatAsks (mutual, after a fallback), the specification sends Finished, and the model differs. *)
apply same_action.
(* On failure: in step S6 of ServerThatAsks (mutual, after a fallback), the specification accepts stage 6, and the model differs. *)
apply same_action.
(* On failure: in step S6 of ServerThatAsks (mutual, after a fallback), the specification reports `export`, and the model differs. *)
apply same_action.
(* On failure: in step S6 of ServerThatAsks (mutual, after a fallback), the specification completes, and the model goes on. *)
by apply has_stopped; cbv delta.
(* On failure: in step S1 of ServerThatAsks, the specification does not make the same checks as the model. *)
apply same_fork; first by cbv delta; case: m1 => *; cbv delta => // /#.
(* On failure: in step S1 of ServerThatAsks, the specification and the model go different ways. *)
move=> [#] -> *; apply (same_way false); [by cbv delta => // /# | cbv delta].
(* On failure: in step S1 of ServerThatAsks, the specification reports `fall_back`, and the model differs. *)
apply same_action.
(* On failure: in step S1 of ServerThatAsks, the specification sends ServerHello, and the model differs. *)
apply same_action.
(* On failure: in step S1 of ServerThatAsks, the specification accepts stage 1, and the model differs. *)
apply same_action.
(* On failure: in step S1 of ServerThatAsks, the specification accepts stage 2, and the model differs. *)
apply same_action.
(* On failure: in step S2 of ServerThatAsks, the specification sends EncryptedExtensions, and the model differs. *)
apply same_action.
(* On failure: in step S2 of ServerThatAsks, the specification sends CertificateRequest, and the model differs. *)
apply same_action.
(* On failure: in step S2 of ServerThatAsks, the specification sends Certificate, and the model differs. *)
apply same_action.
(* On failure: in step S3 of ServerThatAsks, the model reads no message, or reads it under another key than the specification. *)
apply same_receive; [by cbv delta | move=> m2].
(* On failure: in step S3 of ServerThatAsks, the specification does not make the same checks as the model. *)
apply same_checks; first by cbv delta; case: m2 => *; cbv delta => // /#.
(* On failure: in step S3 of ServerThatAsks, the specification and the model go different ways. *)
move=> [#] -> *; apply (same_way false); [by cbv delta => // /# | cbv delta].
(* On failure: in step S3 of ServerThatAsks, the specification accepts stage 3, and the model differs. *)
apply same_action.
(* On failure: in step S3 of ServerThatAsks, the specification accepts stage 4, and the model differs. *)
apply same_action.
(* On failure: in step S4 of ServerThatAsks, the model reads no message, or reads it under another key than the specification. *)
apply same_receive; [by cbv delta | move=> m3].
(* On failure: in step S4 of ServerThatAsks, the specification does not make the same checks as the model. *)
apply same_fork; first by cbv delta; case: m3 => *; cbv delta => // /#.
(* On failure: in step S4 of ServerThatAsks (sauth, after a fallback and a declined request), the specification and the model go different ways. *)
move=> [#] -> *; apply (same_way false); [by cbv delta => // /# | cbv delta].
(* On failure: in step S5 of ServerThatAsks (sauth, after a fallback and a declined request), the model reads no message, or reads it under another key than the specification. *)
apply same_receive; [by cbv delta | move=> m4].
(* On failure: in step S5 of ServerThatAsks (sauth, after a fallback and a declined request), the specification does not make the same checks as the model. *)
apply same_checks; first by cbv delta; case: m4 => *; cbv delta => // /#.
(* On failure: in step S5 of ServerThatAsks (sauth, after a fallback and a declined request), the specification and the model go different ways. *)
move=> [#] -> *; apply (same_way false); [by cbv delta => // /# | cbv delta].
(* On failure: in step S5 of ServerThatAsks (sauth, after a fallback and a declined request), the specification reports `peer_finished`, and the model differs. *)
apply same_action.
(* On failure: in step S5 of ServerThatAsks (sauth, after a fallback and a declined request), the specification accepts stage 5, and the model differs. *)
apply same_action.
(* On failure: in step S6 of ServerThatAsks (sauth, after a fallback and a declined request), the specification sends Finished, and the model differs. *)
apply same_action.
(* On failure: in step S6 of ServerThatAsks (sauth, after a fallback and a declined request), the specification accepts stage 6, and the model differs. *)
apply same_action.
(* On failure: in step S6 of ServerThatAsks (sauth, after a fallback and a declined request), the specification reports `export`, and the model differs. *)
apply same_action.
(* On failure: in step S6 of ServerThatAsks (sauth, after a fallback and a declined request), the specification completes, and the model goes on. *)
by apply has_stopped; cbv delta.
(* On failure: in step S4 of ServerThatAsks, the specification does not make the same checks as the model. *)
apply same_checks; first by cbv delta; case: m3 => *; cbv delta => // /#.
(* On failure: in step S4 of ServerThatAsks (mutual, after a fallback), the specification and the model go different ways. *)
move=> [#] -> *; apply (same_way false); [by cbv delta => // /# | cbv delta].
(* On failure: in step S4 of ServerThatAsks (mutual, after a fallback), the specification reports `take_peer`, and the model differs. *)
apply same_action.
(* On failure: in step S4 of ServerThatAsks (mutual, after a fallback), the specification sends ServerKemCiphertext, and the model differs. *)
apply same_action.
(* On failure: in step S5 of ServerThatAsks (mutual, after a fallback), the model reads no message, or reads it under another key than the specification. *)
apply same_receive; [by cbv delta | move=> m4].
(* On failure: in step S5 of ServerThatAsks (mutual, after a fallback), the specification does not make the same checks as the model. *)
apply same_checks; first by cbv delta; case: m4 => *; cbv delta => // /#.
(* On failure: in step S5 of ServerThatAsks (mutual, after a fallback), the specification and the model go different ways. *)
move=> [#] -> *; apply (same_way false); [by cbv delta => // /# | cbv delta].
(* On failure: in step S5 of ServerThatAsks (mutual, after a fallback), the specification reports `peer_finished`, and the model differs. *)
apply same_action.
(* On failure: in step S5 of ServerThatAsks (mutual, after a fallback), the specification accepts stage 5, and the model differs. *)
apply same_action.
(* On failure: in step S6 of ServerThatAsks (mutual, after a fallback), the specification sends Finished, and the model differs. *)
apply same_action.
(* On failure: in step S6 of ServerThatAsks (mutual, after a fallback), the specification accepts stage 6, and the model differs. *)
apply same_action.
(* On failure: in step S6 of ServerThatAsks (mutual, after a fallback), the specification reports `export`, and the model differs. *)
apply same_action.
(* On failure: in step S6 of ServerThatAsks (mutual, after a fallback), the specification completes, and the model goes on. *)
by apply has_stopped; cbv delta.
(* On failure: in step S1 of ServerThatAsks, the specification does not make the same checks as the model. *)
apply same_fork; first by cbv delta; case: m1 => *; cbv delta => // /#.
(* On failure: in step S1 of ServerThatAsks (pdk-sauth), the specification and the model go different ways. *)
move=> [#] -> *; apply (same_way true); [by cbv delta => // /# | cbv delta].
(* On failure: in step PS1 of ServerThatAsks (pdk-sauth), the specification accepts stage 1, and the model differs. *)
apply same_action.
(* On failure: in step PS3 of ServerThatAsks (pdk-sauth), the specification sends ServerHello, and the model differs. *)
apply same_action.
(* On failure: in step PS3 of ServerThatAsks (pdk-sauth), the specification accepts stage 2, and the model differs. *)
apply same_action.
(* On failure: in step PS3 of ServerThatAsks (pdk-sauth), the specification accepts stage 3, and the model differs. *)
apply same_action.
(* On failure: in step PS4 of ServerThatAsks (pdk-sauth), the specification sends EncryptedExtensions, and the model differs. *)
apply same_action.
(* On failure: in step PS5 of ServerThatAsks (pdk-sauth), the specification sends Finished, and the model differs. *)
apply same_action.
(* On failure: in step PS5 of ServerThatAsks (pdk-sauth), the specification accepts stage 4, and the model differs. *)
apply same_action.
(* On failure: in step PS5 of ServerThatAsks (pdk-sauth), the specification reports `export`, and the model differs. *)
apply same_action.
(* On failure: in step PS6 of ServerThatAsks (pdk-sauth), the model reads no message, or reads it under another key than the specification. *)
apply same_receive; [by cbv delta | move=> m2].
(* On failure: in step PS6 of ServerThatAsks (pdk-sauth), the specification does not make the same checks as the model. *)
apply same_checks; first by cbv delta; case: m2 => *; cbv delta => // /#.
(* On failure: in step PS6 of ServerThatAsks (pdk-sauth), the specification and the model go different ways. *)
move=> [#] -> *; apply (same_way false); [by cbv delta => // /# | cbv delta].
(* On failure: in step PS6 of ServerThatAsks (pdk-sauth), the specification reports `peer_finished`, and the model differs. *)
apply same_action.
(* On failure: in step PS6 of ServerThatAsks (pdk-sauth), the specification accepts stage 5, and the model differs. *)
apply same_action.
(* On failure: in step PS6 of ServerThatAsks (pdk-sauth), the specification completes, and the model goes on. *)
by apply has_stopped; cbv delta.
(* On failure: in step S1 of ServerThatAsks, the specification does not make the same checks as the model. *)
apply same_fork; first by cbv delta; case: m1 => *; cbv delta => // /#.
(* On failure: in step S1 of ServerThatAsks, the specification and the model go different ways. *)
move=> [#] -> *; apply (same_way false); [by cbv delta => // /# | cbv delta].
(* On failure: in step S1 of ServerThatAsks, the specification reports `fall_back`, and the model differs. *)
apply same_action.
(* On failure: in step S1 of ServerThatAsks, the specification sends ServerHello, and the model differs. *)
apply same_action.
(* On failure: in step S1 of ServerThatAsks, the specification accepts stage 1, and the model differs. *)
apply same_action.
(* On failure: in step S1 of ServerThatAsks, the specification accepts stage 2, and the model differs. *)
apply same_action.
(* On failure: in step S2 of ServerThatAsks, the specification sends EncryptedExtensions, and the model differs. *)
apply same_action.
(* On failure: in step S2 of ServerThatAsks, the specification sends CertificateRequest, and the model differs. *)
apply same_action.
(* On failure: in step S2 of ServerThatAsks, the specification sends Certificate, and the model differs. *)
apply same_action.
(* On failure: in step S3 of ServerThatAsks, the model reads no message, or reads it under another key than the specification. *)
apply same_receive; [by cbv delta | move=> m2].
(* On failure: in step S3 of ServerThatAsks, the specification does not make the same checks as the model. *)
apply same_checks; first by cbv delta; case: m2 => *; cbv delta => // /#.
(* On failure: in step S3 of ServerThatAsks, the specification and the model go different ways. *)
move=> [#] -> *; apply (same_way false); [by cbv delta => // /# | cbv delta].
(* On failure: in step S3 of ServerThatAsks, the specification accepts stage 3, and the model differs. *)
apply same_action.
(* On failure: in step S3 of ServerThatAsks, the specification accepts stage 4, and the model differs. *)
apply same_action.
(* On failure: in step S4 of ServerThatAsks, the model reads no message, or reads it under another key than the specification. *)
apply same_receive; [by cbv delta | move=> m3].
(* On failure: in step S4 of ServerThatAsks, the specification does not make the same checks as the model. *)
apply same_fork; first by cbv delta; case: m3 => *; cbv delta => // /#.
(* On failure: in step S4 of ServerThatAsks (sauth, after a fallback and a declined request), the specification and the model go different ways. *)
move=> [#] -> *; apply (same_way false); [by cbv delta => // /# | cbv delta].
(* On failure: in step S5 of ServerThatAsks (sauth, after a fallback and a declined request), the model reads no message, or reads it under another key than the specification. *)
apply same_receive; [by cbv delta | move=> m4].
(* On failure: in step S5 of ServerThatAsks (sauth, after a fallback and a declined request), the specification does not make the same checks as the model. *)
apply same_checks; first by cbv delta; case: m4 => *; cbv delta => // /#.
(* On failure: in step S5 of ServerThatAsks (sauth, after a fallback and a declined request), the specification and the model go different ways. *)
move=> [#] -> *; apply (same_way false); [by cbv delta => // /# | cbv delta].
(* On failure: in step S5 of ServerThatAsks (sauth, after a fallback and a declined request), the specification reports `peer_finished`, and the model differs. *)
apply same_action.
(* On failure: in step S5 of ServerThatAsks (sauth, after a fallback and a declined request), the specification accepts stage 5, and the model differs. *)
apply same_action.
(* On failure: in step S6 of ServerThatAsks (sauth, after a fallback and a declined request), the specification sends Finished, and the model differs. *)
apply same_action.
(* On failure: in step S6 of ServerThatAsks (sauth, after a fallback and a declined request), the specification accepts stage 6, and the model differs. *)
apply same_action.
(* On failure: in step S6 of ServerThatAsks (sauth, after a fallback and a declined request), the specification reports `export`, and the model differs. *)
apply same_action.
(* On failure: in step S6 of ServerThatAsks (sauth, after a fallback and a declined request), the specification completes, and the model goes on. *)
by apply has_stopped; cbv delta.
(* On failure: in step S4 of ServerThatAsks, the specification does not make the same checks as the model. *)
apply same_checks; first by cbv delta; case: m3 => *; cbv delta => // /#.
(* On failure: in step S4 of ServerThatAsks (mutual, after a fallback), the specification and the model go different ways. *)
move=> [#] -> *; apply (same_way false); [by cbv delta => // /# | cbv delta].
(* On failure: in step S4 of ServerThatAsks (mutual, after a fallback), the specification reports `take_peer`, and the model differs. *)
apply same_action.
(* On failure: in step S4 of ServerThatAsks (mutual, after a fallback), the specification sends ServerKemCiphertext, and the model differs. *)
apply same_action.
(* On failure: in step S5 of ServerThatAsks (mutual, after a fallback), the model reads no message, or reads it under another key than the specification. *)
apply same_receive; [by cbv delta | move=> m4].
(* On failure: in step S5 of ServerThatAsks (mutual, after a fallback), the specification does not make the same checks as the model. *)
apply same_checks; first by cbv delta; case: m4 => *; cbv delta => // /#.
(* On failure: in step S5 of ServerThatAsks (mutual, after a fallback), the specification and the model go different ways. *)
move=> [#] -> *; apply (same_way false); [by cbv delta => // /# | cbv delta].
(* On failure: in step S5 of ServerThatAsks (mutual, after a fallback), the specification reports `peer_finished`, and the model differs. *)
apply same_action.
(* On failure: in step S5 of ServerThatAsks (mutual, after a fallback), the specification accepts stage 5, and the model differs. *)
apply same_action.
(* On failure: in step S6 of ServerThatAsks (mutual, after a fallback), the specification sends Finished, and the model differs. *)
apply same_action.
(* On failure: in step S6 of ServerThatAsks (mutual, after a fallback), the specification accepts stage 6, and the model differs. *)
apply same_action.
(* On failure: in step S6 of ServerThatAsks (mutual, after a fallback), the specification reports `export`, and the model differs. *)
apply same_action.
(* On failure: in step S6 of ServerThatAsks (mutual, after a fallback), the specification completes, and the model goes on. *)
by apply has_stopped; cbv delta.
(* On failure: in step S1 of ServerThatAsks, the specification does not make the same checks as the model. *)
apply same_fork; first by cbv delta; case: m1 => *; cbv delta => // /#.
(* On failure: in step S1 of ServerThatAsks (pdk-mutual), the specification and the model go different ways. *)
move=> [#] -> *; apply (same_way true); [by cbv delta => // /# | cbv delta].
(* On failure: in step PS1 of ServerThatAsks (pdk-mutual), the specification accepts stage 1, and the model differs. *)
apply same_action.
(* On failure: in step PS2 of ServerThatAsks (pdk-mutual), the model reads no message, or reads it under another key than the specification. *)
apply same_receive; [by cbv delta | move=> m2].
(* On failure: in step PS2 of ServerThatAsks (pdk-mutual), the specification does not make the same checks as the model. *)
apply same_checks; first by cbv delta; case: m2 => *; cbv delta => // /#.
(* On failure: in step PS2 of ServerThatAsks (pdk-mutual), the specification and the model go different ways. *)
move=> [#] -> *; apply (same_way false); [by cbv delta => // /# | cbv delta].
(* On failure: in step PS2 of ServerThatAsks (pdk-mutual), the specification reports `take_peer`, and the model differs. *)
apply same_action.
(* On failure: in step PS3 of ServerThatAsks (pdk-mutual), the specification sends ServerHello, and the model differs. *)
apply same_action.
(* On failure: in step PS3 of ServerThatAsks (pdk-mutual), the specification accepts stage 2, and the model differs. *)
apply same_action.
(* On failure: in step PS3 of ServerThatAsks (pdk-mutual), the specification accepts stage 3, and the model differs. *)
apply same_action.
(* On failure: in step PS4 of ServerThatAsks (pdk-mutual), the specification sends EncryptedExtensions, and the model differs. *)
apply same_action.
(* On failure: in step PS4 of ServerThatAsks (pdk-mutual), the specification sends ServerKemCiphertext, and the model differs. *)
apply same_action.
(* On failure: in step PS5 of ServerThatAsks (pdk-mutual), the specification sends Finished, and the model differs. *)
apply same_action.
(* On failure: in step PS5 of ServerThatAsks (pdk-mutual), the specification accepts stage 4, and the model differs. *)
apply same_action.
(* On failure: in step PS5 of ServerThatAsks (pdk-mutual), the specification reports `export`, and the model differs. *)
apply same_action.
(* On failure: in step PS6 of ServerThatAsks (pdk-mutual), the model reads no message, or reads it under another key than the specification. *)
apply same_receive; [by cbv delta | move=> m3].
(* On failure: in step PS6 of ServerThatAsks (pdk-mutual), the specification does not make the same checks as the model. *)
apply same_checks; first by cbv delta; case: m3 => *; cbv delta => // /#.
(* On failure: in step PS6 of ServerThatAsks (pdk-mutual), the specification and the model go different ways. *)
move=> [#] -> *; apply (same_way false); [by cbv delta => // /# | cbv delta].
(* On failure: in step PS6 of ServerThatAsks (pdk-mutual), the specification reports `peer_finished`, and the model differs. *)
apply same_action.
(* On failure: in step PS6 of ServerThatAsks (pdk-mutual), the specification accepts stage 5, and the model differs. *)
apply same_action.
(* On failure: in step PS6 of ServerThatAsks (pdk-mutual), the specification completes, and the model goes on. *)
by apply has_stopped; cbv delta.
(* On failure: in step S1 of ServerThatAsks, the specification does not make the same checks as the model. *)
apply same_checks; first by cbv delta; case: m1 => *; cbv delta => // /#.
(* On failure: in step S1 of ServerThatAsks, the specification and the model go different ways. *)
move=> [#] -> *; apply (same_way false); [by cbv delta => // /# | cbv delta].
(* On failure: in step S1 of ServerThatAsks, the specification reports `fall_back`, and the model differs. *)
apply same_action.
(* On failure: in step S1 of ServerThatAsks, the specification sends ServerHello, and the model differs. *)
apply same_action.
(* On failure: in step S1 of ServerThatAsks, the specification accepts stage 1, and the model differs. *)
apply same_action.
(* On failure: in step S1 of ServerThatAsks, the specification accepts stage 2, and the model differs. *)
apply same_action.
(* On failure: in step S2 of ServerThatAsks, the specification sends EncryptedExtensions, and the model differs. *)
apply same_action.
(* On failure: in step S2 of ServerThatAsks, the specification sends CertificateRequest, and the model differs. *)
apply same_action.
(* On failure: in step S2 of ServerThatAsks, the specification sends Certificate, and the model differs. *)
apply same_action.
(* On failure: in step S3 of ServerThatAsks, the model reads no message, or reads it under another key than the specification. *)
apply same_receive; [by cbv delta | move=> m2].
(* On failure: in step S3 of ServerThatAsks, the specification does not make the same checks as the model. *)
apply same_checks; first by cbv delta; case: m2 => *; cbv delta => // /#.
(* On failure: in step S3 of ServerThatAsks, the specification and the model go different ways. *)
move=> [#] -> *; apply (same_way false); [by cbv delta => // /# | cbv delta].
(* On failure: in step S3 of ServerThatAsks, the specification accepts stage 3, and the model differs. *)
apply same_action.
(* On failure: in step S3 of ServerThatAsks, the specification accepts stage 4, and the model differs. *)
apply same_action.
(* On failure: in step S4 of ServerThatAsks, the model reads no message, or reads it under another key than the specification. *)
apply same_receive; [by cbv delta | move=> m3].
(* On failure: in step S4 of ServerThatAsks, the specification does not make the same checks as the model. *)
apply same_fork; first by cbv delta; case: m3 => *; cbv delta => // /#.
(* On failure: in step S4 of ServerThatAsks (sauth, after a fallback and a declined request), the specification and the model go different ways. *)
move=> [#] -> *; apply (same_way false); [by cbv delta => // /# | cbv delta].
(* On failure: in step S5 of ServerThatAsks (sauth, after a fallback and a declined request), the model reads no message, or reads it under another key than the specification. *)
apply same_receive; [by cbv delta | move=> m4].
(* On failure: in step S5 of ServerThatAsks (sauth, after a fallback and a declined request), the specification does not make the same checks as the model. *)
apply same_checks; first by cbv delta; case: m4 => *; cbv delta => // /#.
(* On failure: in step S5 of ServerThatAsks (sauth, after a fallback and a declined request), the specification and the model go different ways. *)
move=> [#] -> *; apply (same_way false); [by cbv delta => // /# | cbv delta].
(* On failure: in step S5 of ServerThatAsks (sauth, after a fallback and a declined request), the specification reports `peer_finished`, and the model differs. *)
apply same_action.
(* On failure: in step S5 of ServerThatAsks (sauth, after a fallback and a declined request), the specification accepts stage 5, and the model differs. *)
apply same_action.
(* On failure: in step S6 of ServerThatAsks (sauth, after a fallback and a declined request), the specification sends Finished, and the model differs. *)
apply same_action.
(* On failure: in step S6 of ServerThatAsks (sauth, after a fallback and a declined request), the specification accepts stage 6, and the model differs. *)
apply same_action.
(* On failure: in step S6 of ServerThatAsks (sauth, after a fallback and a declined request), the specification reports `export`, and the model differs. *)
apply same_action.
(* On failure: in step S6 of ServerThatAsks (sauth, after a fallback and a declined request), the specification completes, and the model goes on. *)
by apply has_stopped; cbv delta.
(* On failure: in step S4 of ServerThatAsks, the specification does not make the same checks as the model. *)
apply same_checks; first by cbv delta; case: m3 => *; cbv delta => // /#.
(* On failure: in step S4 of ServerThatAsks (mutual, after a fallback), the specification and the model go different ways. *)
move=> [#] -> *; apply (same_way false); [by cbv delta => // /# | cbv delta].
(* On failure: in step S4 of ServerThatAsks (mutual, after a fallback), the specification reports `take_peer`, and the model differs. *)
apply same_action.
(* On failure: in step S4 of ServerThatAsks (mutual, after a fallback), the specification sends ServerKemCiphertext, and the model differs. *)
apply same_action.
(* On failure: in step S5 of ServerThatAsks (mutual, after a fallback), the model reads no message, or reads it under another key than the specification. *)
apply same_receive; [by cbv delta | move=> m4].
(* On failure: in step S5 of ServerThatAsks (mutual, after a fallback), the specification does not make the same checks as the model. *)
apply same_checks; first by cbv delta; case: m4 => *; cbv delta => // /#.
(* On failure: in step S5 of ServerThatAsks (mutual, after a fallback), the specification and the model go different ways. *)
move=> [#] -> *; apply (same_way false); [by cbv delta => // /# | cbv delta].
(* On failure: in step S5 of ServerThatAsks (mutual, after a fallback), the specification reports `peer_finished`, and the model differs. *)
apply same_action.
(* On failure: in step S5 of ServerThatAsks (mutual, after a fallback), the specification accepts stage 5, and the model differs. *)
apply same_action.
(* On failure: in step S6 of ServerThatAsks (mutual, after a fallback), the specification sends Finished, and the model differs. *)
apply same_action.
(* On failure: in step S6 of ServerThatAsks (mutual, after a fallback), the specification accepts stage 6, and the model differs. *)
apply same_action.
(* On failure: in step S6 of ServerThatAsks (mutual, after a fallback), the specification reports `export`, and the model differs. *)
apply same_action.
(* On failure: in step S6 of ServerThatAsks (mutual, after a fallback), the specification completes, and the model goes on. *)
by apply has_stopped; cbv delta.
qed.

local lemma server_that_insists_conforms : conforms_as ServerThatInsists server_that_insists.
proof.
move=> may_fall_back c own peer; rewrite behaviour_starts; cbv delta.
(* On failure: in step S1 of ServerThatInsists, the specification does not make the same checks as the model. *)
apply same_checks; first by cbv delta => // /#.
(* On failure: in step S1 of ServerThatInsists, the specification and the model go different ways. *)
move=> _.
(* On failure: in step S1 of ServerThatInsists, the model reads no message, or reads it under another key than the specification. *)
apply same_receive; [by cbv delta | move=> m1].
(* On failure: in step S1 of ServerThatInsists, the specification does not make the same checks as the model. *)
apply same_fork; first by cbv delta; case: m1 => *; cbv delta => // /#.
(* On failure: in step S1 of ServerThatInsists (mutual), the specification and the model go different ways. *)
move=> [#] -> *; apply (same_way false); [by cbv delta => // /# | cbv delta].
(* On failure: in step S1 of ServerThatInsists (mutual), the specification sends ServerHello, and the model differs. *)
apply same_action.
(* On failure: in step S1 of ServerThatInsists (mutual), the specification accepts stage 1, and the model differs. *)
apply same_action.
(* On failure: in step S1 of ServerThatInsists (mutual), the specification accepts stage 2, and the model differs. *)
apply same_action.
(* On failure: in step S2 of ServerThatInsists (mutual), the specification sends EncryptedExtensions, and the model differs. *)
apply same_action.
(* On failure: in step S2 of ServerThatInsists (mutual), the specification sends CertificateRequest, and the model differs. *)
apply same_action.
(* On failure: in step S2 of ServerThatInsists (mutual), the specification sends Certificate, and the model differs. *)
apply same_action.
(* On failure: in step S3 of ServerThatInsists (mutual), the model reads no message, or reads it under another key than the specification. *)
apply same_receive; [by cbv delta | move=> m2].
(* On failure: in step S3 of ServerThatInsists (mutual), the specification does not make the same checks as the model. *)
apply same_checks; first by cbv delta; case: m2 => *; cbv delta => // /#.
(* On failure: in step S3 of ServerThatInsists (mutual), the specification and the model go different ways. *)
move=> [#] -> *; apply (same_way false); [by cbv delta => // /# | cbv delta].
(* On failure: in step S3 of ServerThatInsists (mutual), the specification accepts stage 3, and the model differs. *)
apply same_action.
(* On failure: in step S3 of ServerThatInsists (mutual), the specification accepts stage 4, and the model differs. *)
apply same_action.
(* On failure: in step S4 of ServerThatInsists (mutual), the model reads no message, or reads it under another key than the specification. *)
apply same_receive; [by cbv delta | move=> m3].
(* On failure: in step S4 of ServerThatInsists (mutual), the specification does not make the same checks as the model. *)
apply same_checks; first by cbv delta; case: m3 => *; cbv delta => // /#.
(* On failure: in step S4 of ServerThatInsists (mutual), the specification and the model go different ways. *)
move=> [#] -> *; apply (same_way false); [by cbv delta => // /# | cbv delta].
(* On failure: in step S4 of ServerThatInsists (mutual), the specification reports `take_peer`, and the model differs. *)
apply same_action.
(* On failure: in step S4 of ServerThatInsists (mutual), the specification sends ServerKemCiphertext, and the model differs. *)
apply same_action.
(* On failure: in step S5 of ServerThatInsists (mutual), the model reads no message, or reads it under another key than the specification. *)
apply same_receive; [by cbv delta | move=> m4].
(* On failure: in step S5 of ServerThatInsists (mutual), the specification does not make the same checks as the model. *)
apply same_checks; first by cbv delta; case: m4 => *; cbv delta => // /#.
(* On failure: in step S5 of ServerThatInsists (mutual), the specification and the model go different ways. *)
move=> [#] -> *; apply (same_way false); [by cbv delta => // /# | cbv delta].
(* On failure: in step S5 of ServerThatInsists (mutual), the specification reports `peer_finished`, and the model differs. *)
apply same_action.
(* On failure: in step S5 of ServerThatInsists (mutual), the specification accepts stage 5, and the model differs. *)
apply same_action.
(* On failure: in step S6 of ServerThatInsists (mutual), the specification sends Finished, and the model differs. *)
apply same_action.
(* On failure: in step S6 of ServerThatInsists (mutual), the specification accepts stage 6, and the model differs. *)
apply same_action.
(* On failure: in step S6 of ServerThatInsists (mutual), the specification reports `export`, and the model differs. *)
apply same_action.
(* On failure: in step S6 of ServerThatInsists (mutual), the specification completes, and the model goes on. *)
by apply has_stopped; cbv delta.
(* On failure: in step S1 of ServerThatInsists, the specification does not make the same checks as the model. *)
apply same_fork; first by cbv delta; case: m1 => *; cbv delta => // /#.
(* On failure: in step S1 of ServerThatInsists (mutual, after a fallback), the specification and the model go different ways. *)
move=> [#] -> *; apply (same_way false); [by cbv delta => // /# | cbv delta].
(* On failure: in step S1 of ServerThatInsists (mutual, after a fallback), the specification reports `fall_back`, and the model differs. *)
apply same_action.
(* On failure: in step S1 of ServerThatInsists (mutual, after a fallback), the specification sends ServerHello, and the model differs. *)
apply same_action.
(* On failure: in step S1 of ServerThatInsists (mutual, after a fallback), the specification accepts stage 1, and the model differs. *)
apply same_action.
(* On failure: in step S1 of ServerThatInsists (mutual, after a fallback), the specification accepts stage 2, and the model differs. *)
apply same_action.
(* On failure: in step S2 of ServerThatInsists (mutual, after a fallback), the specification sends EncryptedExtensions, and the model differs. *)
apply same_action.
(* On failure: in step S2 of ServerThatInsists (mutual, after a fallback), the specification sends CertificateRequest, and the model differs. *)
apply same_action.
(* On failure: in step S2 of ServerThatInsists (mutual, after a fallback), the specification sends Certificate, and the model differs. *)
apply same_action.
(* On failure: in step S3 of ServerThatInsists (mutual, after a fallback), the model reads no message, or reads it under another key than the specification. *)
apply same_receive; [by cbv delta | move=> m2].
(* On failure: in step S3 of ServerThatInsists (mutual, after a fallback), the specification does not make the same checks as the model. *)
apply same_checks; first by cbv delta; case: m2 => *; cbv delta => // /#.
(* On failure: in step S3 of ServerThatInsists (mutual, after a fallback), the specification and the model go different ways. *)
move=> [#] -> *; apply (same_way false); [by cbv delta => // /# | cbv delta].
(* On failure: in step S3 of ServerThatInsists (mutual, after a fallback), the specification accepts stage 3, and the model differs. *)
apply same_action.
(* On failure: in step S3 of ServerThatInsists (mutual, after a fallback), the specification accepts stage 4, and the model differs. *)
apply same_action.
(* On failure: in step S4 of ServerThatInsists (mutual, after a fallback), the model reads no message, or reads it under another key than the specification. *)
apply same_receive; [by cbv delta | move=> m3].
(* On failure: in step S4 of ServerThatInsists (mutual, after a fallback), the specification does not make the same checks as the model. *)
apply same_checks; first by cbv delta; case: m3 => *; cbv delta => // /#.
(* On failure: in step S4 of ServerThatInsists (mutual, after a fallback), the specification and the model go different ways. *)
move=> [#] -> *; apply (same_way false); [by cbv delta => // /# | cbv delta].
(* On failure: in step S4 of ServerThatInsists (mutual, after a fallback), the specification reports `take_peer`, and the model differs. *)
apply same_action.
(* On failure: in step S4 of ServerThatInsists (mutual, after a fallback), the specification sends ServerKemCiphertext, and the model differs. *)
apply same_action.
(* On failure: in step S5 of ServerThatInsists (mutual, after a fallback), the model reads no message, or reads it under another key than the specification. *)
apply same_receive; [by cbv delta | move=> m4].
(* On failure: in step S5 of ServerThatInsists (mutual, after a fallback), the specification does not make the same checks as the model. *)
apply same_checks; first by cbv delta; case: m4 => *; cbv delta => // /#.
(* On failure: in step S5 of ServerThatInsists (mutual, after a fallback), the specification and the model go different ways. *)
move=> [#] -> *; apply (same_way false); [by cbv delta => // /# | cbv delta].
(* On failure: in step S5 of ServerThatInsists (mutual, after a fallback), the specification reports `peer_finished`, and the model differs. *)
apply same_action.
(* On failure: in step S5 of ServerThatInsists (mutual, after a fallback), the specification accepts stage 5, and the model differs. *)
apply same_action.
(* On failure: in step S6 of ServerThatInsists (mutual, after a fallback), the specification sends Finished, and the model differs. *)
apply same_action.
(* On failure: in step S6 of ServerThatInsists (mutual, after a fallback), the specification accepts stage 6, and the model differs. *)
apply same_action.
(* On failure: in step S6 of ServerThatInsists (mutual, after a fallback), the specification reports `export`, and the model differs. *)
apply same_action.
(* On failure: in step S6 of ServerThatInsists (mutual, after a fallback), the specification completes, and the model goes on. *)
by apply has_stopped; cbv delta.
(* On failure: in step S1 of ServerThatInsists, the specification does not make the same checks as the model. *)
apply same_fork; first by cbv delta; case: m1 => *; cbv delta => // /#.
(* On failure: in step S1 of ServerThatInsists (mutual, after a fallback), the specification and the model go different ways. *)
move=> [#] -> *; apply (same_way false); [by cbv delta => // /# | cbv delta].
(* On failure: in step S1 of ServerThatInsists (mutual, after a fallback), the specification reports `fall_back`, and the model differs. *)
apply same_action.
(* On failure: in step S1 of ServerThatInsists (mutual, after a fallback), the specification sends ServerHello, and the model differs. *)
apply same_action.
(* On failure: in step S1 of ServerThatInsists (mutual, after a fallback), the specification accepts stage 1, and the model differs. *)
apply same_action.
(* On failure: in step S1 of ServerThatInsists (mutual, after a fallback), the specification accepts stage 2, and the model differs. *)
apply same_action.
(* On failure: in step S2 of ServerThatInsists (mutual, after a fallback), the specification sends EncryptedExtensions, and the model differs. *)
apply same_action.
(* On failure: in step S2 of ServerThatInsists (mutual, after a fallback), the specification sends CertificateRequest, and the model differs. *)
apply same_action.
(* On failure: in step S2 of ServerThatInsists (mutual, after a fallback), the specification sends Certificate, and the model differs. *)
apply same_action.
(* On failure: in step S3 of ServerThatInsists (mutual, after a fallback), the model reads no message, or reads it under another key than the specification. *)
apply same_receive; [by cbv delta | move=> m2].
(* On failure: in step S3 of ServerThatInsists (mutual, after a fallback), the specification does not make the same checks as the model. *)
apply same_checks; first by cbv delta; case: m2 => *; cbv delta => // /#.
(* On failure: in step S3 of ServerThatInsists (mutual, after a fallback), the specification and the model go different ways. *)
move=> [#] -> *; apply (same_way false); [by cbv delta => // /# | cbv delta].
(* On failure: in step S3 of ServerThatInsists (mutual, after a fallback), the specification accepts stage 3, and the model differs. *)
apply same_action.
(* On failure: in step S3 of ServerThatInsists (mutual, after a fallback), the specification accepts stage 4, and the model differs. *)
apply same_action.
(* On failure: in step S4 of ServerThatInsists (mutual, after a fallback), the model reads no message, or reads it under another key than the specification. *)
apply same_receive; [by cbv delta | move=> m3].
(* On failure: in step S4 of ServerThatInsists (mutual, after a fallback), the specification does not make the same checks as the model. *)
apply same_checks; first by cbv delta; case: m3 => *; cbv delta => // /#.
(* On failure: in step S4 of ServerThatInsists (mutual, after a fallback), the specification and the model go different ways. *)
move=> [#] -> *; apply (same_way false); [by cbv delta => // /# | cbv delta].
(* On failure: in step S4 of ServerThatInsists (mutual, after a fallback), the specification reports `take_peer`, and the model differs. *)
apply same_action.
(* On failure: in step S4 of ServerThatInsists (mutual, after a fallback), the specification sends ServerKemCiphertext, and the model differs. *)
apply same_action.
(* On failure: in step S5 of ServerThatInsists (mutual, after a fallback), the model reads no message, or reads it under another key than the specification. *)
apply same_receive; [by cbv delta | move=> m4].
(* On failure: in step S5 of ServerThatInsists (mutual, after a fallback), the specification does not make the same checks as the model. *)
apply same_checks; first by cbv delta; case: m4 => *; cbv delta => // /#.
(* On failure: in step S5 of ServerThatInsists (mutual, after a fallback), the specification and the model go different ways. *)
move=> [#] -> *; apply (same_way false); [by cbv delta => // /# | cbv delta].
(* On failure: in step S5 of ServerThatInsists (mutual, after a fallback), the specification reports `peer_finished`, and the model differs. *)
apply same_action.
(* On failure: in step S5 of ServerThatInsists (mutual, after a fallback), the specification accepts stage 5, and the model differs. *)
apply same_action.
(* On failure: in step S6 of ServerThatInsists (mutual, after a fallback), the specification sends Finished, and the model differs. *)
apply same_action.
(* On failure: in step S6 of ServerThatInsists (mutual, after a fallback), the specification accepts stage 6, and the model differs. *)
apply same_action.
(* On failure: in step S6 of ServerThatInsists (mutual, after a fallback), the specification reports `export`, and the model differs. *)
apply same_action.
(* On failure: in step S6 of ServerThatInsists (mutual, after a fallback), the specification completes, and the model goes on. *)
by apply has_stopped; cbv delta.
(* On failure: in step S1 of ServerThatInsists, the specification does not make the same checks as the model. *)
apply same_fork; first by cbv delta; case: m1 => *; cbv delta => // /#.
(* On failure: in step S1 of ServerThatInsists (mutual, after a fallback), the specification and the model go different ways. *)
move=> [#] -> *; apply (same_way false); [by cbv delta => // /# | cbv delta].
(* On failure: in step S1 of ServerThatInsists (mutual, after a fallback), the specification reports `fall_back`, and the model differs. *)
apply same_action.
(* On failure: in step S1 of ServerThatInsists (mutual, after a fallback), the specification sends ServerHello, and the model differs. *)
apply same_action.
(* On failure: in step S1 of ServerThatInsists (mutual, after a fallback), the specification accepts stage 1, and the model differs. *)
apply same_action.
(* On failure: in step S1 of ServerThatInsists (mutual, after a fallback), the specification accepts stage 2, and the model differs. *)
apply same_action.
(* On failure: in step S2 of ServerThatInsists (mutual, after a fallback), the specification sends EncryptedExtensions, and the model differs. *)
apply same_action.
(* On failure: in step S2 of ServerThatInsists (mutual, after a fallback), the specification sends CertificateRequest, and the model differs. *)
apply same_action.
(* On failure: in step S2 of ServerThatInsists (mutual, after a fallback), the specification sends Certificate, and the model differs. *)
apply same_action.
(* On failure: in step S3 of ServerThatInsists (mutual, after a fallback), the model reads no message, or reads it under another key than the specification. *)
apply same_receive; [by cbv delta | move=> m2].
(* On failure: in step S3 of ServerThatInsists (mutual, after a fallback), the specification does not make the same checks as the model. *)
apply same_checks; first by cbv delta; case: m2 => *; cbv delta => // /#.
(* On failure: in step S3 of ServerThatInsists (mutual, after a fallback), the specification and the model go different ways. *)
move=> [#] -> *; apply (same_way false); [by cbv delta => // /# | cbv delta].
(* On failure: in step S3 of ServerThatInsists (mutual, after a fallback), the specification accepts stage 3, and the model differs. *)
apply same_action.
(* On failure: in step S3 of ServerThatInsists (mutual, after a fallback), the specification accepts stage 4, and the model differs. *)
apply same_action.
(* On failure: in step S4 of ServerThatInsists (mutual, after a fallback), the model reads no message, or reads it under another key than the specification. *)
apply same_receive; [by cbv delta | move=> m3].
(* On failure: in step S4 of ServerThatInsists (mutual, after a fallback), the specification does not make the same checks as the model. *)
apply same_checks; first by cbv delta; case: m3 => *; cbv delta => // /#.
(* On failure: in step S4 of ServerThatInsists (mutual, after a fallback), the specification and the model go different ways. *)
move=> [#] -> *; apply (same_way false); [by cbv delta => // /# | cbv delta].
(* On failure: in step S4 of ServerThatInsists (mutual, after a fallback), the specification reports `take_peer`, and the model differs. *)
apply same_action.
(* On failure: in step S4 of ServerThatInsists (mutual, after a fallback), the specification sends ServerKemCiphertext, and the model differs. *)
apply same_action.
(* On failure: in step S5 of ServerThatInsists (mutual, after a fallback), the model reads no message, or reads it under another key than the specification. *)
apply same_receive; [by cbv delta | move=> m4].
(* On failure: in step S5 of ServerThatInsists (mutual, after a fallback), the specification does not make the same checks as the model. *)
apply same_checks; first by cbv delta; case: m4 => *; cbv delta => // /#.
(* On failure: in step S5 of ServerThatInsists (mutual, after a fallback), the specification and the model go different ways. *)
move=> [#] -> *; apply (same_way false); [by cbv delta => // /# | cbv delta].
(* On failure: in step S5 of ServerThatInsists (mutual, after a fallback), the specification reports `peer_finished`, and the model differs. *)
apply same_action.
(* On failure: in step S5 of ServerThatInsists (mutual, after a fallback), the specification accepts stage 5, and the model differs. *)
apply same_action.
(* On failure: in step S6 of ServerThatInsists (mutual, after a fallback), the specification sends Finished, and the model differs. *)
apply same_action.
(* On failure: in step S6 of ServerThatInsists (mutual, after a fallback), the specification accepts stage 6, and the model differs. *)
apply same_action.
(* On failure: in step S6 of ServerThatInsists (mutual, after a fallback), the specification reports `export`, and the model differs. *)
apply same_action.
(* On failure: in step S6 of ServerThatInsists (mutual, after a fallback), the specification completes, and the model goes on. *)
by apply has_stopped; cbv delta.
(* On failure: in step S1 of ServerThatInsists, the specification does not make the same checks as the model. *)
apply same_fork; first by cbv delta; case: m1 => *; cbv delta => // /#.
(* On failure: in step S1 of ServerThatInsists (pdk-mutual), the specification and the model go different ways. *)
move=> [#] -> *; apply (same_way true); [by cbv delta => // /# | cbv delta].
(* On failure: in step PS1 of ServerThatInsists (pdk-mutual), the specification accepts stage 1, and the model differs. *)
apply same_action.
(* On failure: in step PS2 of ServerThatInsists (pdk-mutual), the model reads no message, or reads it under another key than the specification. *)
apply same_receive; [by cbv delta | move=> m2].
(* On failure: in step PS2 of ServerThatInsists (pdk-mutual), the specification does not make the same checks as the model. *)
apply same_checks; first by cbv delta; case: m2 => *; cbv delta => // /#.
(* On failure: in step PS2 of ServerThatInsists (pdk-mutual), the specification and the model go different ways. *)
move=> [#] -> *; apply (same_way false); [by cbv delta => // /# | cbv delta].
(* On failure: in step PS2 of ServerThatInsists (pdk-mutual), the specification reports `take_peer`, and the model differs. *)
apply same_action.
(* On failure: in step PS3 of ServerThatInsists (pdk-mutual), the specification sends ServerHello, and the model differs. *)
apply same_action.
(* On failure: in step PS3 of ServerThatInsists (pdk-mutual), the specification accepts stage 2, and the model differs. *)
apply same_action.
(* On failure: in step PS3 of ServerThatInsists (pdk-mutual), the specification accepts stage 3, and the model differs. *)
apply same_action.
(* On failure: in step PS4 of ServerThatInsists (pdk-mutual), the specification sends EncryptedExtensions, and the model differs. *)
apply same_action.
(* On failure: in step PS4 of ServerThatInsists (pdk-mutual), the specification sends ServerKemCiphertext, and the model differs. *)
apply same_action.
(* On failure: in step PS5 of ServerThatInsists (pdk-mutual), the specification sends Finished, and the model differs. *)
apply same_action.
(* On failure: in step PS5 of ServerThatInsists (pdk-mutual), the specification accepts stage 4, and the model differs. *)
apply same_action.
(* On failure: in step PS5 of ServerThatInsists (pdk-mutual), the specification reports `export`, and the model differs. *)
apply same_action.
(* On failure: in step PS6 of ServerThatInsists (pdk-mutual), the model reads no message, or reads it under another key than the specification. *)
apply same_receive; [by cbv delta | move=> m3].
(* On failure: in step PS6 of ServerThatInsists (pdk-mutual), the specification does not make the same checks as the model. *)
apply same_checks; first by cbv delta; case: m3 => *; cbv delta => // /#.
(* On failure: in step PS6 of ServerThatInsists (pdk-mutual), the specification and the model go different ways. *)
move=> [#] -> *; apply (same_way false); [by cbv delta => // /# | cbv delta].
(* On failure: in step PS6 of ServerThatInsists (pdk-mutual), the specification reports `peer_finished`, and the model differs. *)
apply same_action.
(* On failure: in step PS6 of ServerThatInsists (pdk-mutual), the specification accepts stage 5, and the model differs. *)
apply same_action.
(* On failure: in step PS6 of ServerThatInsists (pdk-mutual), the specification completes, and the model goes on. *)
by apply has_stopped; cbv delta.
(* On failure: in step S1 of ServerThatInsists, the specification does not make the same checks as the model. *)
apply same_checks; first by cbv delta; case: m1 => *; cbv delta => // /#.
(* On failure: in step S1 of ServerThatInsists (mutual, after a fallback), the specification and the model go different ways. *)
move=> [#] -> *; apply (same_way false); [by cbv delta => // /# | cbv delta].
(* On failure: in step S1 of ServerThatInsists (mutual, after a fallback), the specification reports `fall_back`, and the model differs. *)
apply same_action.
(* On failure: in step S1 of ServerThatInsists (mutual, after a fallback), the specification sends ServerHello, and the model differs. *)
apply same_action.
(* On failure: in step S1 of ServerThatInsists (mutual, after a fallback), the specification accepts stage 1, and the model differs. *)
apply same_action.
(* On failure: in step S1 of ServerThatInsists (mutual, after a fallback), the specification accepts stage 2, and the model differs. *)
apply same_action.
(* On failure: in step S2 of ServerThatInsists (mutual, after a fallback), the specification sends EncryptedExtensions, and the model differs. *)
apply same_action.
(* On failure: in step S2 of ServerThatInsists (mutual, after a fallback), the specification sends CertificateRequest, and the model differs. *)
apply same_action.
(* On failure: in step S2 of ServerThatInsists (mutual, after a fallback), the specification sends Certificate, and the model differs. *)
apply same_action.
(* On failure: in step S3 of ServerThatInsists (mutual, after a fallback), the model reads no message, or reads it under another key than the specification. *)
apply same_receive; [by cbv delta | move=> m2].
(* On failure: in step S3 of ServerThatInsists (mutual, after a fallback), the specification does not make the same checks as the model. *)
apply same_checks; first by cbv delta; case: m2 => *; cbv delta => // /#.
(* On failure: in step S3 of ServerThatInsists (mutual, after a fallback), the specification and the model go different ways. *)
move=> [#] -> *; apply (same_way false); [by cbv delta => // /# | cbv delta].
(* On failure: in step S3 of ServerThatInsists (mutual, after a fallback), the specification accepts stage 3, and the model differs. *)
apply same_action.
(* On failure: in step S3 of ServerThatInsists (mutual, after a fallback), the specification accepts stage 4, and the model differs. *)
apply same_action.
(* On failure: in step S4 of ServerThatInsists (mutual, after a fallback), the model reads no message, or reads it under another key than the specification. *)
apply same_receive; [by cbv delta | move=> m3].
(* On failure: in step S4 of ServerThatInsists (mutual, after a fallback), the specification does not make the same checks as the model. *)
apply same_checks; first by cbv delta; case: m3 => *; cbv delta => // /#.
(* On failure: in step S4 of ServerThatInsists (mutual, after a fallback), the specification and the model go different ways. *)
move=> [#] -> *; apply (same_way false); [by cbv delta => // /# | cbv delta].
(* On failure: in step S4 of ServerThatInsists (mutual, after a fallback), the specification reports `take_peer`, and the model differs. *)
apply same_action.
(* On failure: in step S4 of ServerThatInsists (mutual, after a fallback), the specification sends ServerKemCiphertext, and the model differs. *)
apply same_action.
(* On failure: in step S5 of ServerThatInsists (mutual, after a fallback), the model reads no message, or reads it under another key than the specification. *)
apply same_receive; [by cbv delta | move=> m4].
(* On failure: in step S5 of ServerThatInsists (mutual, after a fallback), the specification does not make the same checks as the model. *)
apply same_checks; first by cbv delta; case: m4 => *; cbv delta => // /#.
(* On failure: in step S5 of ServerThatInsists (mutual, after a fallback), the specification and the model go different ways. *)
move=> [#] -> *; apply (same_way false); [by cbv delta => // /# | cbv delta].
(* On failure: in step S5 of ServerThatInsists (mutual, after a fallback), the specification reports `peer_finished`, and the model differs. *)
apply same_action.
(* On failure: in step S5 of ServerThatInsists (mutual, after a fallback), the specification accepts stage 5, and the model differs. *)
apply same_action.
(* On failure: in step S6 of ServerThatInsists (mutual, after a fallback), the specification sends Finished, and the model differs. *)
apply same_action.
(* On failure: in step S6 of ServerThatInsists (mutual, after a fallback), the specification accepts stage 6, and the model differs. *)
apply same_action.
(* On failure: in step S6 of ServerThatInsists (mutual, after a fallback), the specification reports `export`, and the model differs. *)
apply same_action.
(* On failure: in step S6 of ServerThatInsists (mutual, after a fallback), the specification completes, and the model goes on. *)
by apply has_stopped; cbv delta.
qed.

lemma each_kind_conforms k : conforms_as k (specification k).
proof.
case: k => /=.
- exact anonymous_client_conforms.
- exact certified_client_conforms.
- exact anonymous_pdk_client_conforms.
- exact certified_pdk_client_conforms.
- exact server_that_never_asks_conforms.
- exact server_that_asks_conforms.
- exact server_that_insists_conforms.
qed.
end section.
