(** The lists of a trace's notes and compromises hold just what happened. *)

From KemProof Require Export PqWireGuard.Protocol.

Lemma in_notes (w : World) n : In n (notes_in (trace w)) <-> exists r, reported w r n.
Proof.
  unfold notes_in. rewrite in_flat_map. split.
  - intros ([| r [] |] & ? & found); try contradiction. destruct found as [<- | []]. now exists r.
  - intros [r ?]. exists (By r (Report n)). cbn. auto.
Qed.

Lemma in_reveals (w : World) c : In c (reveals_in (trace w)) <-> compromised w c.
Proof.
  unfold reveals_in. rewrite in_flat_map. split.
  - intros ([] & ? & found); try contradiction. now destruct found as [<- | []].
  - intros ?. exists (Compromised c). cbn. auto.
Qed.

Lemma notes_in_app first second : notes_in (first ++ second) = notes_in first ++ notes_in second.
Proof. apply flat_map_app. Qed.
