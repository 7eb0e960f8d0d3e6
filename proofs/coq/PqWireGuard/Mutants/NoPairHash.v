(** Without the hash of both keys in step 4, the repaired profile has the original's unknown key shares. *)

From KemProof Require Import PqWireGuard.Mutants.Refutation.

Section InTheMiddle.
  (** Alice takes her peer to be [callee], and Bob takes his to be [caller]. *)
  Variables callee caller : term.
  Let sent : hello := alices_hello (Link Repaired (spk alice) callee (made_up 0)).

  Definition r : session :=
    bobs_session (Hello (Offer (Link Repaired caller (spk bob) (made_up 0)) (epk sent) (shk1 sent)) the_time).
  Definition i : session := Session sent (ct2 r) (shk2 r) (shk3 r).

  Definition stolen : list compromise := [RevealEsk 0; RevealSsk alice; RevealSsk bob].

  Definition in_the_middle : World :=
    played (map Take stolen ++ linked 0 Initiator i AttackersChoice ++ linked 1 Responder r AttackersChoice ++
      [Hand 0 the_time; hello_to_bob 1 r (sid 0);
       Hand 0 (resp_hello i (sid 1) (sid 0) (Encaps (spk alice) (shk3 i) nothing));
       Hand 1 (init_conf r (sid 0) (sid 1))]).

  Definition share_a_key :
    summary in_the_middle [Greets i; Greeted r; Answers r; Accepts Initiator i; Stores r; Accepts Responder r] stolen ->
    keys i = keys r -> same_keys Repaired SecretPsk in_the_middle i r.
  Proof. intros sum. apply (both_accepted sum). split; [reflexivity | now intros [[=] _]]. Qed.
End InTheMiddle.

Ltac refute callee caller :=
  let claim := fresh in
  intros claim; refine (claim _ _ _ (share_a_key callee caller _ _) _ _); [as_played | reflexivity | easy ..].

Theorem uks_initiator : ~ UksInitiator Repaired SecretPsk (fun _ _ => False).
Proof. refute outsider (spk alice). Qed.

Theorem uks_responder : ~ UksResponder Repaired SecretPsk (fun _ _ => False).
Proof. refute (spk bob) outsider. Qed.

Theorem uks_both : ~ UksBoth Repaired SecretPsk (fun _ _ => False).
Proof. refute outsider outsider. Qed.
