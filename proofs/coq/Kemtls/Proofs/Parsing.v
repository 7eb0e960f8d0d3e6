(** What a role has learnt when it decodes a message or opens a record. *)

From KemProof Require Export Library.TermFacts Kemtls.Messages.

Lemma decode_some t m : decode t = Some m -> t = encode m.
Proof. intros [_ E]%find_some. symmetry. now apply same_eq. Qed.

Lemma read_record_some key input m : read_record key input = Some m -> input = record key m.
Proof. now intros (content & ->%open_some & ->%decode_some)%bind_some. Qed.

Lemma encode_injective m m' : encode m = encode m' -> m = m'.
Proof.
  destruct m, m'; try discriminate; try (injection 1; intros; subst); try reflexivity.
  now destruct certificate_follows, certificate_follows0.
Qed.

(** The roles are no fussier than they seem: every message and record that is well formed is read. *)
Lemma decode_encode m : decode (encode m) = Some m.
Proof.
  destruct (decode (encode m)) eqn:found.
  - now apply decode_some, encode_injective in found as ->.
  - enough (same (encode m) (encode m) = false) by now rewrite same_refl in *.
    apply (find_none _ _ found). destruct m as [| ? ? ? ? ? ? ? [] | | | | | | | |]; cbn; tauto.
Qed.

Lemma read_record_record key m : read_record key (record key m) = Some m.
Proof. unfold read_record, record, open, check. rewrite same_refl. apply decode_encode. Qed.

Lemma transcript_injective log : forall log', transcript log = transcript log' -> log = log'.
Proof.
  induction log as [| m log IH]; intros [| m' log'] E; try discriminate E; [reflexivity |].
  change (Hash (Pair (encode m) (encode_all log)) = Hash (Pair (encode m') (encode_all log'))) in E.
  f_equal; [apply encode_injective | apply IH; unfold transcript]; congruence.
Qed.

Lemma stage_key_injective secret name log secret' name' log' :
  stage_key secret name log = stage_key secret' name' log' -> name = name' /\ log = log'.
Proof.
  unfold stage_key. intros E. split; [| apply transcript_injective; congruence].
  assert (labels : label name = label name') by congruence. now destruct name, name'.
Qed.

Lemma finished_mac_injective MS sender log MS' sender' log' :
  finished_mac MS sender log = finished_mac MS' sender' log' -> sender = sender' /\ log = log'.
Proof.
  unfold finished_mac. intros E. split; [| apply transcript_injective; congruence].
  now destruct sender, sender'.
Qed.
