(** What two sessions have in common if they share a sid. No trace is involved. *)

From Coq Require Import Lia.
From KemProof Require Export Kemtls.Proofs.Parsing Kemtls.Proofs.Session.

Definition is_stage v stage := 1 <= stage <= last_stage v.

(** Proves a goal for each of the stages 1 to 6 in turn. *)
Ltac each_stage stage H :=
  destruct stage as [| [| [| [| [| [| [| stage]]]]]]];
  try (exfalso; clear - H; unfold is_stage in H; cbn in H; lia).

Definition is_early v stage := is_pdk v && (stage =? 1)%nat.

Definition names_peer v as_role stage :=
  match peer_named_from v as_role with Some first => (first <=? stage)%nat | None => false end.

Record agree (s s' : session) (stage : nat) : Prop := {
  same_key : key_at s stage = key_at s' stage;
  same_earlier_sid : forall earlier, 1 <= earlier <= stage -> sid_at s earlier = sid_at s' earlier;
  same_variants : counts_for (variant_of s) stage = counts_for (variant_of s') stage;
  same_client_hello : CH s = CH s';
  same_server_hello : is_early (variant_of s) stage = false -> SH s = SH s';
  same_peer : forall as_role, names_peer (variant_of s) as_role stage = true ->
                party_of s (other as_role) = party_of s' (other as_role)
}.

Theorem same_sid s s' stage stage' :
  is_stage (variant_of s) stage -> is_stage (variant_of s') stage' ->
  sid_at s stage = sid_at s' stage' -> stage = stage' /\ agree s s' stage.
Proof.
  destruct s as [v], s' as [v']. cbn [variant_of]. intros H H' E.
  pose proof (f_equal fst E) as names. pose proof (f_equal snd E) as logs. clear E.
  destruct v; each_stage stage H; destruct v'; each_stage stage' H'; try discriminate names;
    cbv -[finished_mac public_key] in logs; try discriminate logs.
  (* A Finished follows from the messages before it, so only those need to be compared. *)
  all: repeat match type of logs with
              | Finished _ :: _ = _ => apply (f_equal (@tl _)) in logs; cbn [tl] in logs
              end.
  all: injection logs; intros; subst; split; [reflexivity |]; split; try reflexivity.
  all: try (intros []; (discriminate || reflexivity)); try discriminate.
  all: intros earlier bounds; each_stage earlier bounds; reflexivity.
Qed.

Lemma early_is_ETS s stage :
  is_stage (variant_of s) stage -> is_early (variant_of s) stage = true <-> fst (sid_at s stage) = ETS.
Proof. unfold sid_at. intros H. destruct (variant_of s); each_stage stage H; now cbv. Qed.

Lemma same_client_values s s' :
  CH s = CH s' -> client_nonce s = client_nonce s' /\ pk_e s = pk_e s' /\
  (is_pdk (variant_of s) = true -> server s = server s' /\ ss_S s = ss_S s').
Proof. unfold CH. destruct (is_pdk _), (is_pdk _); intros [=]; intuition congruence. Qed.

Lemma same_server_values s s' :
  SH s = SH s' -> server_nonce s = server_nonce s' /\ pk_e s = pk_e s' /\ ss_e s = ss_e s'.
Proof. unfold SH. destruct (is_pdk _), (is_pdk _); now intros [=]. Qed.

Lemma sid_at_finished s sender :
  sid_at s (finished_stage (variant_of s) sender) =
  (traffic sender, Finished (mac_of s sender) :: before_finished s sender).
Proof. unfold sid_at. now destruct (variant_of s), sender. Qed.
