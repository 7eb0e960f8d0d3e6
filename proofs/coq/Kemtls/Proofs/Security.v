(** One theorem for each kind of cell, for all variants, roles and stages at once. Each has a
    side condition on the script, which [Theorems.v] checks by computation for each cell. *)

From Coq Require Import Lia.
From KemProof Require Export Kemtls.Proofs.Invariant Kemtls.Proofs.Match.

(** The condition holds in each variant that a run which counts for [v] may really be of. *)
Definition for_runs_of v stage (condition : variant -> bool) : bool :=
  forallb condition (counts_for v stage).

Lemma for_this_run v actual stage condition :
  In v (counts_for actual stage) -> for_runs_of v stage condition = true -> condition actual = true.
Proof.
  intros counts all. apply (proj1 (forallb_forall _ _) all). unfold counts_for in *.
  destruct actual, (3 <=? stage)%nat; cbn in counts; intuition (subst; cbn; auto).
Qed.

(** * Secrecy *)

Definition has_ephemeral_secret stage v := negb (is_early v stage).

Definition has_peer_secret as_role stage v :=
  mixes v (other as_role) (name_at v stage) && entails as_role v (Accepts stage) NamesPeer.

Section OneKey.
  Context {w r v as_role stage id key s steps} (R : reachable kemtls w)
          (A : accepts_in w r v as_role stage id key s steps) (safe : unrevealed w id).

  Lemma key_ingredients :
    knows kemtls w key ->
    (has_ephemeral_secret stage (variant_of s) = true -> public (issued w) (ss_e s)) /\
    forall holder, mixes (variant_of s) holder (name_at (variant_of s) stage) = true ->
      public (issued w) (ss_for s holder).
  Proof.
    destruct A as [_ _ -> -> range _]. intros [ephemeral ?]%(known_key w R _ _ safe)%(public_ingredients w R).
    split; [| assumption]. intros late%negb_true_iff. apply ephemeral.
    intros early%(early_is_ETS s stage range). congruence.
  Qed.

  Lemma secret_if_passive :
    has_ephemeral_secret stage (variant_of s) = true ->
    passive w r -> ephemeral_unrevealed w r -> ~ knows kemtls w key.
  Proof.
    intros late passive unrevealed [ephemeral _]%key_ingredients. destruct A as [P _ _ _ range done].
    assert (heard : reported w r (Heard (hello_of s (other as_role)) (pk_e s))).
    { apply (also_did P _ Hears done), (hellos_come_first _ _ _ range). left. now apply negb_true_iff. }
    destruct (passive _ _ heard) as [sender said].
    exact (ephemeral_secret_is_safe w R P sender heard said unrevealed (ephemeral late)).
  Qed.

  Lemma secret_if_peer_uncorrupted :
    has_peer_secret as_role stage (variant_of s) = true -> peer_uncorrupted w r -> ~ knows kemtls w key.
  Proof.
    intros [mixed named]%andb_true_iff uncorrupted [_ long_term]%key_ingredients.
    destruct A as [P _ _ _ _ done].
    exact (peer_secret_is_safe w P (also_did P _ _ done named) uncorrupted (long_term _ mixed)).
  Qed.
End OneKey.

Theorem wfs1 v as_role stage :
  for_runs_of v stage (has_ephemeral_secret stage) = true -> LevelWfs1 v as_role stage.
Proof.
  intros ok w r id key R (s & steps & A)%(acceptance R) safe [].
  apply (secret_if_passive R A safe); [apply (for_this_run _ _ _ _ (counts A) ok) | ..];
    assumption.
Qed.

Theorem wfs2 v as_role stage :
  for_runs_of v stage (has_ephemeral_secret stage) = true ->
  for_runs_of v stage (has_peer_secret as_role stage) = true -> LevelWfs2 v as_role stage.
Proof.
  intros ephemeral ok w r id key R accept safe [passive | uncorrupted].
  - exact (wfs1 _ _ _ ephemeral w r id key R accept safe passive).
  - destruct (acceptance R accept) as (s & steps & A).
    apply (secret_if_peer_uncorrupted R A safe); [| exact uncorrupted].
    exact (for_this_run _ _ _ _ (counts A) ok).
Qed.

Theorem none v as_role : is_pdk v = true -> LevelNone v as_role 1.
Proof.
  intros is_v w r id key R (s & steps & A)%(acceptance R) safe fresh.
  assert (pdk : is_pdk (variant_of s) = true).
  { apply (for_this_run _ _ _ _ (counts A)). now destruct v. }
  destruct as_role.
  - apply (secret_if_peer_uncorrupted R A safe); [now destruct (variant_of s) | exact fresh].
  - intros [_ long_term]%(key_ingredients R A safe).
    destruct A as [P _ _ _ _ done], fresh as [uncorrupted passive].
    destruct (passive _ _ (also_did P _ Hears done ltac:(now destruct (variant_of s)))) as [sender said].
    apply (own_secret_is_safe w R sender pdk said).
    + apply uncorrupted, (also_did P _ Begins done). now destruct (variant_of s).
    + apply (long_term Server). now destruct (variant_of s).
Qed.

(** * Authentication *)

(** By this stage the run has checked a Finished that only its peer could have made. *)
Definition has_checked_peer as_role later v :=
  entails as_role v (Accepts later) (Gets (FinishedFrom (other as_role))) &&
  entails as_role v (Accepts later) NamesPeer && mixes v (other as_role) CATS.

Lemma finished_comes_after v sender stage :
  1 <= stage <= finished_stage v sender ->
  entails sender v (Sends (FinishedFrom sender)) (Accepts stage) = true /\ is_stage v stage.
Proof.
  intros H. destruct v, sender; each_stage stage H; (split; [reflexivity | unfold is_stage; cbn; lia]).
Qed.

(** The heart of the proof: such a run has a partner at every stage up to the peer's Finished. *)
Lemma finished_gives_a_partner {w r v as_role later later_id later_key s steps} :
  reachable kemtls w -> accepts_in w r v as_role later later_id later_key s steps ->
  has_checked_peer as_role later (variant_of s) = true -> peer_uncorrupted w r ->
  exists partner, forall stage v', 1 <= stage <= finished_stage (variant_of s) (other as_role) ->
    In v' (counts_for (variant_of s) stage) ->
    accepted w partner v' (other as_role) stage (sid_at s stage) (key_at s stage).
Proof.
  intros R [P _ _ _ _ done] [[got named]%andb_true_iff mixed]%andb_true_iff uncorrupted.
  apply (also_did P _ _ done) in got, named.
  apply (received_was_known kemtls _ _ _ R), (known_finished w R) in got as [honest | leaked].
  2: { destruct (peer_secret_is_safe w P named uncorrupted).
       now apply (public_ingredients w R s CATS leaked). }
  destruct honest as (partner & sender & s' & steps' & P' & macs & sent). exists partner.
  destruct (finished_mac_injective _ _ _ _ _ _ macs) as [<- logs]. set (sender := other as_role) in *.
  assert (whole : forall v, 1 <= finished_stage v sender <= finished_stage v sender)
    by (clearbody sender; destruct sender; intros []; cbn; lia).
  destruct (same_sid s s' (finished_stage (variant_of s) sender) (finished_stage (variant_of s') sender))
    as [last same]; try apply (finished_comes_after _ sender), whole.
  { now rewrite !sid_at_finished, macs, logs. }
  intros stage v' bounds counts. pose proof (same_earlier_sid _ _ _ same _ bounds) as sids.
  destruct (finished_comes_after _ _ _ bounds) as [_ range]. rewrite last in bounds.
  destruct (finished_comes_after _ _ _ bounds) as [after range'].
  destruct (same_sid _ _ _ _ range range' sids) as [_ [keys _ variants _ _ _]].
  rewrite sids, keys. rewrite variants in counts. eexists. split; [exact counts |].
  exact (also_did P' _ _ sent after).
Qed.

Lemma right_peer_by_then v as_role later stage :
  is_stage v later -> has_checked_peer as_role later v = true ->
  let last := finished_stage v (other as_role) in
  counts_for v last = [v] /\ counts_for v later = [v] /\ 2 <= last /\ is_early v last = false /\
  entails as_role v (Accepts later) (Accepts last) = true /\ In v (counts_for v stage) /\
  exists first, peer_named_from v as_role = Some first /\ first <= last.
Proof.
  intros H. destruct v, as_role; each_stage later H; try discriminate; intros _;
    repeat split; try (eexists; split; [reflexivity |]); try (cbn; lia).
  all: unfold counts_for; destruct (3 <=? stage)%nat; cbn; auto.
Qed.

Section Checked.
  Context {w r v as_role later later_id later_key} (R : reachable kemtls w)
          (accept : accepted w r v as_role later later_id later_key)
          (ok : for_runs_of v later (has_checked_peer as_role later) = true)
          (uncorrupted : peer_uncorrupted w r).

  Lemma partner_once_checked :
    exists s steps partner,
      plays w r as_role s steps /\ names_as_peer w r partner /\ passive w r /\
      forall stage, 1 <= stage <= finished_stage v (other as_role) ->
        accepted w partner v (other as_role) stage (sid_at s stage) (key_at s stage).
  Proof.
    destruct (acceptance R accept) as (s & steps & A). pose proof A as [P counts _ _ range done].
    pose proof (for_this_run _ _ _ _ counts ok) as checked.
    destruct (finished_gives_a_partner R A checked uncorrupted) as [partner partnered].
    pose proof (fun stage => right_peer_by_then _ _ _ stage range checked) as facts. cbv zeta in facts.
    destruct (facts 0)
      as (one_variant & own_variant & two & late & accepts_last & _ & first & from & reached).
    rewrite own_variant in counts. destruct counts as [<- | []].
    set (last := finished_stage (variant_of s) (other as_role)) in *.
    assert (mine : accepted w r (variant_of s) as_role last (sid_at s last) (key_at s last)).
    { eexists. split; [apply (facts last) | exact (also_did P _ _ done accepts_last)]. }
    pose proof (partnered last _ ltac:(lia) ltac:(apply (facts last))) as theirs.
    exists s, steps, partner. split; [exact P |]. split; [| split].
    - exact (right_peer _ _ _ _ _ _ _ _ _ _ _ R mine theirs first eq_refl from reached).
    - destruct (contributive_partners _ _ _ _ _ _ _ _ _ _ _ R mine theirs eq_refl)
        as (hello & ? & [-> _]%(report_is_in_script P) & said).
      { intros [_ early%early_is_ETS]; [congruence |].
        apply (finished_comes_after _ (other as_role)). fold last. lia. }
      intros hello' ? [-> _]%(report_is_in_script P). eauto.
    - intros stage bounds. apply partnered; [exact bounds | apply (facts stage)].
  Qed.
End Checked.

Theorem auth v as_role stage later :
  for_runs_of v later (has_checked_peer as_role later) = true ->
  (stage <=? finished_stage v (other as_role))%nat = true -> AuthenticatedAt v as_role stage later.
Proof.
  intros ok covered%Nat.leb_le before r later_id later_key v' id key R accept earlier uncorrupted.
  destruct (partner_once_checked R accept ok uncorrupted)
    as (s & steps & partner & P & named & _ & partnered).
  apply (acceptance_of P) in earlier as [_ [_ _ -> -> [positive _] _]].
  specialize (partnered stage (conj positive covered)).
  exists partner. split; [exact partnered |]. split; [exact named |].
  intros w third third_variant third_key since also.
  exact (opposite_roles _ _ _ _ _ _ _ _ _ _ _ (reachable_later _ _ _ R since) also
           (accepted_later _ _ _ _ _ _ _ _ since partnered) eq_refl).
Qed.

(** * Forward secrecy: a checked Finished shows that the attacker was passive. *)

Theorem fs v as_role stage later :
  for_runs_of v later (has_checked_peer as_role later) = true ->
  has_ephemeral_secret stage v = true -> ForwardSecretAt v as_role stage later.
Proof.
  intros ok late before w r later_id later_key v' id key R accept since earlier safe unrevealed fresh.
  pose proof (reachable_later _ _ _ R since) as R'. destruct (acceptance R' earlier) as (s & steps & A).
  pose proof A as [P _ _ _ _ _].
  destruct (acceptance_of P (accepted_later _ _ _ _ _ _ _ _ since accept)) as [_ [_ counts _ _ _ _]].
  apply (secret_if_passive R' A safe); [| | exact unrevealed].
  { apply (for_this_run _ _ _ _ counts). unfold for_runs_of, counts_for.
    destruct v, (3 <=? later)%nat; cbn [is_pdk orb forallb]; now rewrite ?late. }
  destruct fresh as [| uncorrupted]; [assumption |].
  destruct (partner_once_checked R accept ok uncorrupted) as (_ & _ & _ & _ & _ & was_passive & _).
  destruct (acceptance R accept) as (s0 & steps0 & [P0 counts0 _ _ range0 done0]).
  assert (heard : reported before r (Heard (hello_of s0 (other as_role)) (pk_e s0))).
  { apply (also_did P0 _ Hears done0). pose proof (for_this_run _ _ _ _ counts0 ok) as checked.
    revert checked. destruct (variant_of s0), as_role; each_stage later range0; easy. }
  destruct (was_passive _ _ heard) as [sender said].
  apply (evolves_keeps_events _ _ _ since) in heard, said.
  destruct (report_is_in_script P _ heard) as [E _].
  intros hello ? [-> _]%(report_is_in_script P). rewrite <- E. eauto.
Qed.

(** Proves one property of one cell. *)
Ltac cell :=
  lazymatch goal with
  | |- LevelNone _ _ _ => apply none
  | |- LevelWfs1 _ _ _ => apply wfs1
  | |- LevelWfs2 _ _ _ => apply wfs2
  | |- ForwardSecretAt _ _ _ _ => apply fs
  | |- AuthenticatedAt _ _ _ _ => apply auth
  end; reflexivity.
