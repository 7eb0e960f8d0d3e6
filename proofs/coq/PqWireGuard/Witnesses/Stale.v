(** The attacks on the stored timestamp. Each has a handshake end, and then another begin. *)

From KemProof Require Export PqWireGuard.Witnesses.Passive PqWireGuard.Witnesses.Impersonation.

Section Stale.
  Variables (p : profile) (mode : psk_mode) (set : list atom).
  Let l := honest_link p mode.

  (** The attacker opens Alice's InitHello, and sends its ct1 again with a later timestamp. *)
  Theorem attack_on_replay : poses_as_bob mode set = true -> ~ Replay p mode (beyond mode set).
  Proof.
    intros [[psk x1]%andb_true_iff within]%andb_true_iff claim.
    set (s := honest_session p mode). set (h := Hello s distant_future).
    destruct (host_answers (honest_handshake p mode (map reveal_of set)) 2 bob h nothing (hedged alice 0) eq_refl
                (honest_parties_link _ p mode Responder)) as [w built]; [now destruct p, mode | |].
    - assert (hello : derives (at_hand (packets_of s) (map reveal_of set)) (alices_packet l))
        by now apply (nth_packet 2).
      apply (make_init_hello_around h); [| apply AnyConst | exact (take_ct1 hello)].
      exact (conj (learn_link p mode psk)
        (conj (take_epk hello) (conj (learn_shk1 x1 (take_ct1 hello)) (AnyName _ _)))).
    - destruct (nth_noted built 0 eq_refl) as [r said].
      refine (not_beyond built mode (Early h) _ p eq_refl
                (claim w r s h (is_reachable built) (honest_link_in_setting _ _) said
                   (noted_in_order built 5 6 eq_refl eq_refl) eq_refl eq_refl)).
      subst h s. clear - within psk. destruct mode; each_reveal_fits within.
  Qed.

  Lemma clock_is_right {w notes} (h : hello) :
    summary w notes (map reveal_of set) -> timestamp h <> distant_future -> ~ has w (Early h) Clock.
  Proof. intros sum differs [[] | (c & ([] & <- & _)%(was_stolen sum)%in_map_iff & value)]; now destruct value. Qed.

  (** Once Bob has stored a time in the distant future, he refuses Alice's next InitHello. *)
  Lemma locked_out {states notes packets} (s : session) r place :
    possible states notes packets (map reveal_of set) -> nth_error states r = Some None ->
    link_of s = l -> fits set (Whole s) -> nth_error notes place = Some (Stores s) ->
    latest notes l = Some (instant s) -> timestamp s = distant_future -> (length notes <? 20)%nat = true ->
    ~ Lockout p mode (beyond mode set).
  Proof.
    intros before idle linked fitting stores%nth_error_In stored future short%Nat.ltb_lt claim.
    set (h := new_hello r alice l (present notes)).
    destruct (alice_greets before r l (length notes) idle (honest_parties_link _ p mode Initiator)) as [w built].
    { apply orb_true_iff. left. apply same_refl. }
    assert (still : latest (notes_in (trace w)) h = Some (instant s)).
    { rewrite (all_notes _ _ _ built). unfold latest. now rewrite fold_left_app. }
    apply (not_beyond built mode (Whole s) fitting p linked), (claim w s h (is_reachable built)); auto.
    - rewrite linked. apply honest_link_in_setting.
    - exists notes, []. split; [apply built | exact stores].
    - apply (clock_is_right h built). intros [= equal]. rewrite equal in short. now apply Nat.lt_irrefl in short.
    - change (is_new (notes_in (trace w)) h = false). unfold is_new. rewrite still. unfold instant. rewrite future.
      apply Nat.ltb_ge, Nat.lt_le_incl, short.
  Qed.

  (** The attacker poses as Alice, with a timestamp of its choice. *)
  Theorem attack_on_lockout : poses_as_alice mode set = true -> ~ Lockout p mode (beyond mode set).
  Proof.
    intros (before & _ & fitting)%(false_confirmation p).
    refine (locked_out _ 0 2 before eq_refl _ fitting eq_refl _ eq_refl eq_refl); [reflexivity | now destruct p, mode].
  Qed.
End Stale.

(** It sets Alice's clock forward for one handshake, and needs no secret. *)
Theorem attack_by_the_clock p mode : ~ Lockout p mode (beyond mode [Clock]).
Proof.
  refine (locked_out p mode [Clock] _ 2 4
    (handshake_at p mode 20 (map reveal_of [Clock]) eq_refl) eq_refl _ _ eq_refl _ _ eq_refl);
    [reflexivity | | now destruct p, mode | reflexivity].
  assert (within : among [Clock] [Clock] = true) by reflexivity. each_reveal_fits within.
Qed.
