(** Replay and lockout. Both rest on the order of the reports. *)

From KemProof Require Export PqWireGuard.Proofs.Security PqWireGuard.Proofs.Events.

(** Each note meets the demand, given the notes before it. *)
Fixpoint in_turn (demand : list note -> note -> Prop) (past notes : list note) : Prop :=
  match notes with [] => True | n :: rest => demand past n /\ in_turn demand (past ++ [n]) rest end.

Lemma in_turn_app demand first second : forall past,
  in_turn demand past (first ++ second) <-> in_turn demand past first /\ in_turn demand (past ++ first) second.
Proof.
  induction first as [| n first IH]; intros past; cbn [app in_turn]; [rewrite app_nil_r | rewrite IH, <- app_assoc];
    cbn [app]; tauto.
Qed.

Lemma in_its_turn {demand notes n} :
  in_turn demand [] notes -> In n notes ->
  exists past after, notes = past ++ n :: after /\ in_turn demand [] past /\ demand past n.
Proof. intros all (past & after & ->)%in_split. apply in_turn_app in all as (? & ? & _). eauto. Qed.

Lemma same_link_iff a b : same_link a b = true <-> a = b.
Proof.
  unfold same_link. split; [| intros <-; destruct (profile_of a); apply same_refl].
  destruct a as [[]], b as [[]]; cbn [profile_of]; try discriminate; intros [=]%same_eq; cbn in *; congruence.
Qed.

Lemma has_more (w later : World) v a : incl (trace w) (trace later) -> has w v a -> has later v a.
Proof. intros kept [? | (c & ?%kept & ?)]; [now left | right; now exists c]. Qed.

Section Order.
  Context {w : World} (R : reachable pq_wireguard w).

  Definition on_time (past : list note) (n : note) : Prop :=
    match n with
    | Greets h => timestamp h = present past \/ has w (Early h) Clock
    | Greeted h => is_new past h = true
    | Stores s => is_new past s = true /\ (In (Greets s) past \/ with_psk X3 w (Whole s))
    | Accepts Responder s => In (Stores s) past
    | _ => True
    end.

  Lemma clock_was_set (earlier : World) h :
    incl (trace earlier) (trace w) -> existsb (sets_clock h) (reveals_in (trace earlier)) = true ->
    has w (Early h) Clock.
  Proof.
    intros kept (c & ?%in_reveals%kept & set)%existsb_exists. right. exists c. split; [assumption |].
    destruct c; try discriminate set. now apply andb_true_iff in set as [?%same_eq ?%same_eq].
  Qed.

  Lemma greeting_came_first {earlier r s} :
    reachable pq_wireguard earlier -> incl (trace earlier) (trace w) -> accepted earlier r Responder s ->
    In (Greets s) (notes_in (trace earlier)) \/ with_psk X3 w (Whole s).
  Proof.
    intros R' kept accept. destruct (responder_has_partner R' accept) as [[partner [said _]%(grounded R')] | all].
    - left. apply in_notes. eauto.
    - right. pose proof (responder_exposed R' accept all) as excuse.
      pose proof (has_more _ _ (Whole s) Psk kept). pose proof (has_more _ _ (Whole s) Ssk_i kept).
      pose proof (has_more _ _ (Whole s) Sigma_r kept). pose proof (has_more _ _ (Whole s) R_r kept).
      unfold with_psk, X3 in *. tauto.
  Qed.

  Theorem all_on_time : in_turn on_time [] (notes_in (trace w)).
  Proof.
    enough (forall earlier, reachable pq_wireguard earlier -> incl (trace earlier) (trace w) ->
                            in_turn on_time [] (notes_in (trace earlier))) by auto using incl_refl.
    induction 1 as [| before after R' IH moved]; intros kept; [exact I |].
    pose proof (Later _ _ _ _ R' moved) as R''. pose proof (incl_tran (move_keeps_events _ _ _ moved) kept) as kept'.
    destruct moved as [| r s input next actions running _ stepped permitted |];
      cbn [trace extend after_compromise]; rewrite notes_in_app; apply in_turn_app; (split; [exact (IH kept') |]);
      try exact I.
    pose proof (each_run_ran pq_wireguard _ r R') as history. cbv zeta in history. rewrite running in history.
    apply ran_its_course in history as (p & here & _).
    apply (step_is_transition _ _ _ _ _ _ here) in stepped as (p' & taken & _).
    clear here running s.
    destruct taken as [| me l now h | me h sid_i coins | | sid_i s];
      unfold I1_actions, R1_actions, I2_actions, R3_actions in *;
      cbn [forallb permits pq_wireguard keeps_time timely andb] in permitted; rewrite ?andb_true_r in permitted;
      cbn [notes_in flat_map map app in_turn on_time]; repeat split; try assumption.
    - apply orb_true_iff in permitted as [?%same_eq | ?]; eauto using clock_was_set.
    - destruct (greeting_came_first (r := r) (s := s) R'' kept) as [greeting |]; [| left | now right].
      + apply in_or_app. cbn. auto 6.
      + cbn [trace extend] in greeting. rewrite notes_in_app in greeting.
        now apply in_app_or in greeting as [| [| [|]]].
    - apply in_elt.
  Qed.

  (** R3 checks the timestamp again, so what is stored never goes back. *)
  Lemma stale_once_stored past (s : session) (h : hello) :
    in_turn on_time [] past -> In (Stores s) past -> link_of h = link_of s -> is_new past h = true ->
    instant s < instant h.
  Proof.
    revert h. induction past as [| n past IH] using rev_ind; [easy |].
    intros h (all & last & _)%in_turn_app member%in_app_or linked. unfold is_new, latest. rewrite fold_left_app.
    fold (latest past h). cbn [fold_left].
    destruct member as [member | [-> | []]]; [| rewrite (proj2 (same_link_iff _ _)) by easy; apply Nat.ltb_lt].
    destruct n as [| | | newer | |]; try exact (IH h all member linked).
    destruct (same_link newer h) eqn:alike; [apply same_link_iff in alike | exact (IH h all member linked)].
    intros later%Nat.ltb_lt. refine (Nat.lt_trans _ _ _ (IH newer all member _ (proj1 last)) later). congruence.
  Qed.

  Lemma in_order {n n'} : precedes w n n' -> exists past, In n past /\ in_turn on_time [] past /\ on_time past n'.
  Proof.
    intros (past & after & split & member). pose proof all_on_time as all. rewrite split in all.
    apply in_turn_app in all as (? & ? & _). eauto.
  Qed.

  Lemma second_was_reported {n n'} : precedes w n n' -> exists r, reported w r n'.
  Proof. intros (past & after & split & _). apply in_notes. rewrite split. apply in_elt. Qed.
End Order.

Theorem replay_holds p mode : Replay p mode (psk_and mode X1).
Proof.
  intros w r first h R _ said order linked again.
  assert (newer : instant first < instant h).
  { destruct (in_order R order) as (past & finished & all & new).
    destruct (in_its_turn all finished) as (earlier & ? & split & _ & stored).
    apply (stale_once_stored past first h all); [rewrite split; apply in_or_app | ..]; auto. }
  destruct (second_was_reported order) as [? (? & ? & packet)%(grounded R)].
  destruct (got_init_hello R packet) as [[r' said'] | [psk_public shk1_public]].
  - enough (r' = r) as ->.
    { destruct (one_handshake R said' said) as [_ equal]. cbn in equal. rewrite equal in newer.
      now apply Nat.lt_irrefl in newer. }
    apply (grounded R) in said as (? & _ & _ & made), said' as (? & _ & _ & made').
    rewrite made, made' in again. now injection again.
  - apply psk_and_intro; [now apply public_psk |]. rewrite again in shk1_public.
    pose proof (public_shk1 R r (Early first) said shk1_public) as excuse.
    unfold X1, has, revealed, reveals, given, beginning in *. now rewrite linked, again.
Qed.

Theorem lockout_holds p mode : Lockout p mode (fun w v => has w v Clock \/ psk_and mode X3 w v).
Proof.
  intros w s h R _ order _ right_clock stored refused.
  destruct (in_order R order) as (past & member & all & [now |]); [| contradiction].
  destruct (in_its_turn all member) as (before & ? & -> & all' & _ & [greeting | [? ?]]);
    [| right; now apply psk_and_intro].
  destruct (in_its_turn all' greeting) as (first & ? & -> & _ & [then_ | set]); [exfalso | now left].
  cbn [permits pq_wireguard keeps_time timely] in refused. unfold is_new in refused. rewrite stored in refused.
  apply Nat.ltb_nlt in refused. apply refused. unfold instant. rewrite now, then_. unfold present.
  rewrite <- app_assoc, app_length. apply Nat.lt_add_pos_r, Nat.lt_0_succ.
Qed.
