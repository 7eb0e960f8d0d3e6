(** Without the second check at R3, a delayed InitConf sets the stored timestamp back. The InitHello of
    a newer handshake, which has finished, is then new again. *)

From KemProof Require Import PqWireGuard.Mutants.Refutation.

Definition newer : session := new_session 3 bob (new_hello 2 alice l (Name 4)).

Definition moves : list Move :=
  removelast (honest Original DefaultPsk) ++
  linked 2 Initiator l ByDefault ++ linked 3 Responder l ByDefault ++ linked 4 Responder l ByDefault ++
  [Hand 2 (timestamp newer); Hand 3 (greeting_of 2 newer);
   Hand 2 (resp_hello newer (sid 3) (sid 2) (ciphertext (spk alice) (hedged bob 3)));
   Hand 3 (init_conf newer (sid 2) (sid 3)); Hand 1 (init_conf s (sid 0) (sid 1)); Hand 4 (greeting_of 2 newer)].

Theorem replay : ~ Replay Original DefaultPsk X1.
Proof.
  intros claim.
  assert (sum : summary (played moves)
                  (firstn 4 (honest_notes s) ++ honest_notes newer ++ skipn 4 (honest_notes s) ++
                   [Greeted newer; Answers (new_session 4 bob newer)]) []) by as_played.
  destruct (nth_noted sum 4 eq_refl) as [r said].
  destruct (claim _ r newer newer (is_reachable sum) (honest_link_in_setting _ _) said
              (noted_in_order sum 9 12 eq_refl eq_refl) eq_refl eq_refl) as [excuse | [excuse _]]; had_not sum excuse.
Qed.
