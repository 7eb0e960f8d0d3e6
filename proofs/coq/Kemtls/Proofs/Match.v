(** Match security, from what two sessions with one sid have in common. *)

From Coq Require Import Lia.
From KemProof Require Export Kemtls.Proofs.Runs.

Lemma two_acceptances {w a b v_a v_b role_a role_b stage_a stage_b id key_a key_b} :
  reachable kemtls w ->
  accepted w a v_a role_a stage_a id key_a -> accepted w b v_b role_b stage_b id key_b ->
  stage_a = stage_b /\ exists s n s' n',
    accepts_in w a v_a role_a stage_a id key_a s n /\ accepts_in w b v_b role_b stage_b id key_b s' n' /\
    agree s s' stage_a.
Proof.
  intros R (s & n & A)%(acceptance R) (s' & n' & B)%(acceptance R).
  destruct (same_sid s s' stage_a stage_b) as [? ?]; [apply A | apply B | | eauto 8].
  destruct A, B. congruence.
Qed.

Theorem distinct_stages : MatchDistinctStages.
Proof. intros w id a v_a role_a i key_a b v_b role_b j key_b R A B. apply (two_acceptances R A B). Qed.

Ltac for_runs_with_one_sid :=
  intros w id stage a v_a role_a key_a b v_b role_b key_b R accepted_a accepted_b;
  destruct (two_acceptances R accepted_a accepted_b)
    as (_ & s & n & s' & n' & [Pa counts_a sid_a _ range_a did_a] & [Pb _ sid_b _ range_b did_b] & same).

Theorem same_keys : MatchSameKeys.
Proof.
  for_runs_with_one_sid. intros earlier v id1 key1 v' id2 key2 before A B.
  apply (acceptance_of Pa) in A as [_ [_ _ _ -> range1 _]].
  apply (acceptance_of Pb) in B as [_ [_ _ _ -> range2 _]].
  apply (same_sid s s' earlier earlier range1 range2), same. unfold is_stage in range1. lia.
Qed.

Lemma not_early s stage :
  is_stage (variant_of s) stage -> fst (sid_at s stage) <> ETS -> is_early (variant_of s) stage = false.
Proof. intros range late. apply not_true_is_false. now rewrite early_is_ETS. Qed.

Theorem opposite_roles : MatchOppositeRoles.
Proof.
  for_runs_with_one_sid. intros <-. destruct Pa as [_ own_a _ _], Pb as [_ own_b _ _], role_a.
  - destruct (same_client_values _ _ (same_client_hello _ _ _ same)), own_a, own_b.
    unfold nonce_of in *. left. congruence.
  - destruct (is_early (variant_of s) stage) eqn:early.
    + right. subst id. split; [reflexivity | now apply early_is_ETS].
    + destruct (same_server_values _ _ (same_server_hello _ _ _ same early)), own_a, own_b.
      unfold nonce_of in *. left. congruence.
Qed.

Theorem no_third_partner : MatchNoThirdPartner.
Proof.
  intros w id stage a v_a role_a key_a b v_b role_b key_b R A B c v_c role_c key_c C.
  pose proof (opposite_roles _ _ _ _ _ _ _ _ _ _ _ R A B) as ab.
  pose proof (opposite_roles _ _ _ _ _ _ _ _ _ _ _ R B C) as bc.
  pose proof (opposite_roles _ _ _ _ _ _ _ _ _ _ _ R A C) as ac.
  unfold replayable in *. cbv beta in *. clear A B C R.
  destruct role_a, role_b, role_c;
    first [destruct (ab eq_refl) | destruct (bc eq_refl) | destruct (ac eq_refl)];
    tauto.
Qed.

Lemma hellos_come_first v as_role stage :
  is_stage v stage ->
  (is_early v stage = false \/ as_role = Server -> entails as_role v (Accepts stage) Hears = true) /\
  (is_early v stage = false \/ as_role = Client -> entails as_role v (Accepts stage) Says = true).
Proof. intros H. destruct v, as_role; each_stage stage H; split; now intros []. Qed.

Theorem contributive_partners : MatchContributivePartners.
Proof.
  for_runs_with_one_sid. intros -> fresh.
  assert (cases : role_a = Server \/ fst id <> ETS).
  { destruct role_a; [right | now left]. intros early. now apply fresh. }
  assert (late : role_a = Server \/
                 is_early (variant_of s) stage = false /\ is_early (variant_of s') stage = false).
  { destruct cases; [now left | right]. split; apply not_early; congruence. }
  exists (hello_of s (other role_a)), (pk_e s). split.
  - apply (also_did Pa _ Hears did_a), (hellos_come_first _ _ _ range_a). tauto.
  - replace (hello_of s (other role_a)) with (hello_of s' (other role_a)).
    + apply (also_did Pb _ Says did_b), (hellos_come_first _ _ _ range_b).
      destruct late as [-> | []]; auto.
    + destruct role_a; cbn [hello_of other]; rewrite (same_client_hello _ _ _ same); [| reflexivity].
      destruct late as [| [early _]]; [discriminate |]. now rewrite (same_server_hello _ _ _ same early).
Qed.

Lemma names_come_first v as_role stage :
  is_stage v stage ->
  entails as_role v (Accepts stage) Begins = true /\
  (names_peer v as_role stage = true -> entails as_role v (Accepts stage) NamesPeer = true).
Proof. intros H. destruct v, as_role; each_stage stage H; now split. Qed.

(** A run that counts for a variant is of that variant, except at the first stages of the full
    handshake, of which the same holds in both. So it is enough to check the variant itself. *)
Lemma in_its_own_variant (holds : variant -> bool) v actual stage :
  In v (counts_for actual stage) -> holds v = true ->
  (stage <= 2 -> holds Sauth = holds Mutual) -> holds actual = true.
Proof.
  unfold counts_for. intros counts ok alike. destruct (Nat.leb_spec 3 stage) as [late | early].
  - rewrite orb_true_r in counts. now destruct counts as [-> | []].
  - specialize (alike ltac:(lia)). destruct actual; cbn in counts; intuition congruence.
Qed.

Theorem right_peer : MatchRightPeer.
Proof.
  for_runs_with_one_sid. intros first -> from reached.
  assert (named : names_peer (variant_of s) role_a stage = true).
  { apply (in_its_own_variant (fun v => names_peer v role_a stage) _ _ _ counts_a).
    - unfold names_peer. rewrite from. now apply Nat.leb_le.
    - intros early. destruct role_a, stage as [| [| [|]]]; reflexivity || lia. }
  exists (party_of s (other role_a)). split.
  - now apply (also_did Pa _ NamesPeer did_a), (names_come_first _ _ _ range_a).
  - rewrite (same_peer _ _ _ same _ named).
    apply (also_did Pb _ Begins did_b), (names_come_first _ _ _ range_b).
Qed.

Theorem stages_have_cells : EveryStageHasACell.
Proof.
  intros w r vs as_role stage id key R A. destruct (every_run_plays w r R) as (? & s & ? & P).
  destruct (report_is_in_script P _ A) as (-> & _ & _ & _ & range & _). unfold counts_for, is_stage in *.
  destruct (variant_of s), (3 <=? stage)%nat; (split; [discriminate |]); cbn in *; intuition (subst; auto).
Qed.
