(** If the keys come from C4, the responder adds nothing to them, and an initiator can have them twice. *)

From KemProof Require Import PqWireGuard.Mutants.Refutation.

Definition outsiders_link : link := Link Original outsider (spk bob) (default_psk outsider (spk bob)).
Definition answer (r : run) : session := new_session r bob (Hello (forged_hello outsiders_link) (Name r)).
Definition handshake (r : run) : list Move :=
  linked r Responder outsiders_link ByDefault ++
  [hello_to_bob r (answer r) nothing; Hand r (init_conf (answer r) nothing (sid r))].

Definition twice : World := played (handshake 1 ++ handshake 2).

Definition both_accept : forall r, r = 1 \/ r = 2 -> accepted twice r Responder (answer r).
Proof.
  intros r [-> | ->]; [apply (nth_error_In _ 9) | apply (nth_error_In _ 19)]; vm_compute; reflexivity.
Qed.

Theorem key_uniqueness : ~ KeyUniqueness Original DefaultPsk (fun _ _ => False).
Proof.
  intros claim.
  destruct (claim twice 1 2 Responder (answer 1) (answer 2) (played_is_reachable _)) as [[=] | []];
    [now repeat split | apply both_accept; auto .. | reflexivity].
Qed.
