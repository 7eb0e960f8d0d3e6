(** Without the hash of both keys in step 4, the repaired profile has the original's unknown key share. *)

From KemProof Require Import PqWireGuard.Mutants.Refutation.

Definition sent : hello := alices_hello (Link Repaired (spk alice) outsider (made_up 0)).
Definition r : session :=
  bobs_session (Hello (Offer (Link Repaired outsider (spk bob) (made_up 0)) (epk sent) (shk1 sent)) the_time).
Definition i : session := Session sent (ct2 r) (shk2 r) (shk3 r).

Definition moves : list Move :=
  linked Initiator i AttackersChoice ++ linked Responder r AttackersChoice ++
  [Hand 0 the_time; hello_to_bob r (sid 0); Take (RevealEsk 0);
   Hand 0 (resp_hello i (sid 1) (sid 0) (Encaps (spk alice) (shk3 i) nothing)); Hand 1 (init_conf r (sid 0) (sid 1))].

Theorem uks_both : ~ UksBoth Repaired SecretPsk (fun _ _ => False).
Proof.
  intros claim.
  assert (sum : summary (played moves)
                  [Greets i; Greeted r; Answers r; Accepts Initiator i; Stores r; Accepts Responder r] [RevealEsk 0])
    by as_played.
  apply (claim (played moves) i r); [| discriminate ..].
  split; [exact (is_reachable sum) |]. split; [split; [reflexivity | now intros [[=] _]] |].
  split; [reflexivity |]. split; [exact (nth_noted sum 3 eq_refl) | exact (nth_noted sum 5 eq_refl)].
Qed.
