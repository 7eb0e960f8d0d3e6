(** An honest handshake, and the attacks that only listen to one and reveal afterwards. *)

From KemProof Require Export PqWireGuard.Witnesses.Sets.

Section Passive.
  Variables (p : profile) (mode : psk_mode).
  Let l := honest_link p mode.

  Definition packets_of (s : session) := [init_conf s (sid 0) (sid 1); answer_of bob s (sid 0); greeting_of 0 s].

  Lemma handshake_at now stolen (s := bobs_session (new_hello 0 alice l (Name now))) :
    timely [] stolen (Report (Greets s)) = true ->
    possible [Some Connected; Some Connected; None] (honest_notes s) (packets_of s) stolen.
  Proof.
    intros clock.
    pose proof (alice_greets (reveal_first stolen) 0 l now eq_refl (honest_parties_link _ p mode Initiator) clock)
      as greeted.
    pose proof (host_answers greeted 1 bob s (sid 0) (hedged alice 0) eq_refl (honest_parties_link _ p mode Responder)
                  eq_refl (last_packet _)) as answered.
    pose proof (alice_accepts answered s (sid 1) (ephemeral_coins 1) (hedged bob 1) eq_refl eq_refl (last_packet _))
      as confirmed.
    exact (host_accepts confirmed (sid 0) s eq_refl eq_refl (last_packet _)).
  Qed.

  Let s := honest_session p mode.
  Let notes := honest_notes s.
  Let packets := packets_of s.

  Lemma honest_handshake stolen : possible [Some Connected; Some Connected; None] notes packets stolen.
  Proof. now apply (handshake_at 0). Qed.

  Lemma both_accept {w stolen} : summary w notes stolen -> same_keys p mode w s s.
  Proof. intros sum. exact (both_accepted sum (honest_link_in_setting _ _) eq_refl). Qed.

  Theorem completes : Completes p mode.
  Proof.
    destruct (honest_handshake []) as [w set]. exists w, s. split; [exact (both_accept set) |].
    split; [intros c []%(was_stolen set) |]. repeat split; [discriminate .. |].
    subst s. intros -> other. now apply other.
  Qed.

  Definition opens_all set :=
    gives_psk mode set && gives_X1 set && gives_X2 set && gives_X3 set &&
    among [Psk; Ssk_i; Ssk_r; Sigma_i; Sigma_r; R_i; R_r; Esk; E] set.

  Lemma all_is_opened {w states set} :
    so_far w states notes packets (map reveal_of set) -> opens_all set = true ->
    knows_a_key w s /\ ~ beyond mode set w (Whole s).
  Proof.
    intros built [[[[psk x1]%andb_true_iff x2]%andb_true_iff x3]%andb_true_iff within]%andb_true_iff. split.
    - apply (opens_the_session _ built).
      assert (hello : derives (at_hand packets (map reveal_of set)) (alices_packet l)) by now apply (nth_packet 2).
      assert (answer : derives (at_hand packets (map reveal_of set)) (answer_of bob s (sid 0)))
        by now apply (nth_packet 1).
      pose proof (take_epk hello) as key. pose proof (take_ct2 answer) as ct2.
      exact (conj (conj (learn_link p mode psk) (conj key (conj (learn_shk1 x1 (take_ct1 hello)) (AnyName _ _))))
               (conj ct2 (conj (learn_shk2 x2 key ct2) (learn_shk3 x3 (take_ct3 answer))))).
    - apply (not_beyond built mode) with (p := p); [| reflexivity].
      subst s. clear - within psk. destruct mode; each_reveal_fits within.
  Qed.

  Theorem attack_on_shared_key set : opens_all set = true -> ~ SharedKey p mode (beyond mode set).
  Proof.
    intros enough claim. destruct (honest_handshake (map reveal_of set)) as [w built].
    destruct (all_is_opened built enough) as [known within].
    exact (within (claim w s s (both_accept built) eq_refl eq_refl known)).
  Qed.

  Theorem attack_on_forward_secrecy set : opens_all set = true -> ~ ForwardSecrecy p mode (beyond mode set).
  Proof.
    intros enough claim. destruct (honest_handshake []) as [w calm].
    destruct (reveal (map reveal_of set) calm) as (later & since & built).
    destruct (all_is_opened built enough) as [known within], (nth_noted calm 3 eq_refl) as [r accept].
    exact (within (claim w later r _ s (is_reachable calm) (honest_link_in_setting _ _) accept
                     (no_leak_yet p mode calm) since known)).
  Qed.

  Theorem attack_on_identity_key set :
    gives_X1 set && among [Ssk_r; Sigma_i; R_i] set = true -> ~ IdentityKey p mode (beyond mode set).
  Proof.
    intros [x1 within]%andb_true_iff claim. destruct (honest_handshake (map reveal_of set)) as [w built].
    destruct (nth_noted built 0 eq_refl) as [r said].
    apply (not_beyond built mode (Early s)) with (p := p); [each_reveal_fits within | reflexivity |].
    apply (claim w r s (is_reachable built) (honest_link_in_setting _ _) said), (at_hand_is_known built).
    assert (hello : derives (at_hand packets (map reveal_of set)) (alices_packet l)) by now apply (nth_packet 2).
    exact (make_kappa3 s (AnyPublicKey _ _) (AnyPublicKey _ _) (take_epk hello) (learn_shk1 x1 (take_ct1 hello))).
  Qed.

  (** In the original profile, the recipient's public key is all that it takes. *)
  Theorem attack_on_m1_key set :
    match p with Original => among [] set | Repaired => gives_psk mode set && among [Psk] set end = true ->
    ~ M1Key p mode (beyond mode set).
  Proof.
    intros enough claim. destruct (honest_handshake (map reveal_of set)) as [w built].
    destruct (nth_noted built 0 eq_refl) as [r said].
    apply (not_beyond built mode (Early s)) with (p := p); [| reflexivity |].
    - subst s. clear - enough. destruct p; [each_reveal_fits enough |].
      apply andb_true_iff in enough as [psk within]. destruct mode; each_reveal_fits within.
    - apply (claim w r s Responder (is_reachable built) (honest_link_in_setting _ _) (or_introl said)).
      apply (at_hand_is_known built), make_m1_key; [apply AnyPublicKey .. |]. intros repaired.
      change (p = Repaired) in repaired.
      rewrite repaired in enough. apply andb_true_iff in enough as [psk _]. apply (learn_link p mode psk).
  Qed.
End Passive.
