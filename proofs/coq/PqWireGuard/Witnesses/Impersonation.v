(** One honest run, whose peer the attacker plays with values of its own. *)

From KemProof Require Export PqWireGuard.Witnesses.Sets.

Section Impersonation.
  Variables (p : profile) (mode : psk_mode) (set : list atom).
  Let l := honest_link p mode.
  Let stolen := map reveal_of set.

  (** * The attacker poses as Bob *)

  Let fooled := forged_session (alices_hello l).

  Definition poses_as_bob := gives_psk mode set && gives_X1 set && among [Psk; Ssk_r; Sigma_i; R_i] set.

  Lemma false_responder : poses_as_bob = true ->
    exists w, summary w [Greets fooled; Accepts Initiator fooled] stolen /\
              knows_a_key w fooled /\ ~ beyond mode set w (Whole fooled).
  Proof.
    intros [[psk x1]%andb_true_iff within]%andb_true_iff.
    assert (all : forall packets, derives (at_hand packets stolen) (alices_packet l) ->
                                  knows_session (at_hand packets stolen) fooled).
    { intros packets hello. pose proof (take_epk hello) as key.
      split; [split; [exact (learn_link p mode psk) |] |]; repeat split; try apply AnyName.
      - exact key.
      - exact (learn_shk1 x1 (take_ct1 hello)).
      - apply MakeEncaps; [exact key | apply AnyName | apply AnyConst]. }
    pose proof (alice_greets (reveal_first stolen) 0 l 0 eq_refl (honest_parties_link _ p mode Initiator) eq_refl)
      as greeted.
    assert (hello : derives (at_hand [alices_packet l] stolen) (alices_packet l)) by now apply (nth_packet 0).
    destruct (alice_accepts greeted fooled nothing nothing nothing eq_refl eq_refl) as [w built].
    { exact (make_resp_hello _ _ _ (all _ hello) (AnyConst _ _) (take_sid_i hello)). }
    exists w. split; [apply built |]. split.
    - now apply (opens_the_session _ built), all, (nth_packet 1).
    - apply (not_beyond built mode) with (p := p); [| reflexivity].
      subst fooled l. clear - within psk. destruct mode; each_reveal_fits within.
  Qed.

  Theorem attack_on_resp_hello : poses_as_bob = true -> ~ RespHello p mode (beyond mode set).
  Proof.
    intros (w & sum & _ & within)%false_responder claim. destruct (nth_noted sum 1 eq_refl) as [r accept].
    destruct (claim w r fooled (is_reachable sum) (honest_link_in_setting _ _) accept) as [partner%(noted sum) |];
      [no_such_note partner | contradiction].
  Qed.

  Theorem attack_on_initiator_key : poses_as_bob = true -> ~ InitiatorKey p mode (beyond mode set).
  Proof.
    intros (w & sum & known & within)%false_responder claim. destruct (nth_noted sum 1 eq_refl) as [r accept].
    exact (within (claim w r fooled (is_reachable sum) (honest_link_in_setting _ _) accept known)).
  Qed.

  (** * The attacker poses as Alice *)

  Let h := forged_hello l.
  Let s := bobs_session h.

  Lemma knows_its_own_hello packets : gives_psk mode set = true -> knows_hello (at_hand packets stolen) h.
  Proof. intros psk. split; [exact (learn_link p mode psk) |]. repeat split; try apply MakePk; apply AnyName. Qed.

  Lemma false_hello : gives_psk mode set = true ->
    possible [None; Some (AtR3 nothing s); None] [Greeted h; Answers s] [answer_of bob h nothing] stolen.
  Proof.
    intros psk.
    apply (host_answers (reveal_first stolen) 1 bob h nothing nothing eq_refl
      (honest_parties_link _ p mode Responder) eq_refl).
    exact (make_init_hello h _ (knows_its_own_hello _ psk) (AnyConst _ _)).
  Qed.

  Theorem attack_on_init_hello : gives_psk mode set && among [Psk] set = true -> ~ InitHello p mode (beyond mode set).
  Proof.
    intros [psk within]%andb_true_iff claim. destruct (false_hello psk) as [w built].
    destruct (nth_noted built 0 eq_refl) as [r said].
    destruct (claim w r h (is_reachable built) (honest_link_in_setting _ _) said) as [partner%(noted built) | excuse];
      [no_such_note partner | revert excuse].
    apply (not_beyond built mode) with (p := p); [| reflexivity].
    subst h l. clear - within psk. destruct mode; each_reveal_fits within.
  Qed.

  Definition poses_as_alice := gives_psk mode set && gives_X3 set && among [Psk; Ssk_i; Sigma_r; R_r] set.

  Lemma false_confirmation : poses_as_alice = true ->
    possible [None; Some Connected; None] (responders_notes s) [answer_of bob h nothing] stolen /\
    knows_session (at_hand [answer_of bob h nothing] stolen) s /\ fits set (Whole s).
  Proof.
    intros [[psk x3]%andb_true_iff within]%andb_true_iff. set (seen := at_hand [answer_of bob h nothing] stolen).
    assert (answer : derives seen (answer_of bob h nothing)) by apply last_packet.
    assert (all : knows_session seen s).
    { split; [exact (knows_its_own_hello _ psk) |]. split; [exact (take_ct2 answer) |]. split.
      - exact (TakeSecret _ _ _ _ (take_ct2 answer) (AnyName _ _)).
      - exact (learn_shk3 x3 (take_ct3 answer)). }
    split; [| split; [exact all |]].
    - exact (host_accepts (false_hello psk) nothing s eq_refl eq_refl
        (make_init_conf _ _ _ all (AnyConst _ _) (take_sid_r answer))).
    - subst s h l. clear - within psk. destruct mode; each_reveal_fits within.
  Qed.

  Lemma false_initiator : poses_as_alice = true ->
    exists w, summary w (responders_notes s) stolen /\
              knows_a_key w s /\ ~ beyond mode set w (Whole s).
  Proof.
    intros ([w built] & all & fitting)%false_confirmation. exists w. split; [apply built |]. split.
    - exact (opens_the_session _ built all).
    - exact (not_beyond built mode _ fitting p eq_refl).
  Qed.

  Theorem attack_on_init_conf : poses_as_alice = true -> ~ InitConf p mode (beyond mode set).
  Proof.
    intros (w & sum & _ & within)%false_initiator claim. destruct (nth_noted sum 3 eq_refl) as [r accept].
    destruct (claim w r s (is_reachable sum) (honest_link_in_setting _ _) accept) as [partner%(noted sum) |];
      [no_such_note partner | contradiction].
  Qed.

  Theorem attack_on_responder_key : poses_as_alice = true -> ~ ResponderKey p mode (beyond mode set).
  Proof.
    intros (w & sum & known & within)%false_initiator claim. destruct (nth_noted sum 3 eq_refl) as [r accept].
    exact (within (claim w r s (is_reachable sum) (honest_link_in_setting _ _) accept known)).
  Qed.
End Impersonation.
