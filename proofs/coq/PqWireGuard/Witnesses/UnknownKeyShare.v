(** The attacker stands between two runs whose links differ in their parties, but not in their psk.
    It learns each shared secret, and encapsulates shk1 and shk3 again for the other run. *)

From KemProof Require Export PqWireGuard.Witnesses.Sets.

Section InTheMiddle.
  (** Alice takes her peer to be [callee], and [me] takes its peer to be [caller]. *)
  Variables (set : list atom) (me : party) (callee caller common_psk : term).
  Let outbound := Link Original (spk alice) callee common_psk.
  Let inbound := Link Original caller (spk me) common_psk.
  Let sent := alices_hello outbound.
  Let passed_on := Hello (Offer inbound (epk sent) (shk1 sent)) the_time.

  Definition responders_view := new_session 1 me passed_on.
  Definition initiators_view := Session sent (ct2 responders_view) (shk2 responders_view) (shk3 responders_view).

  Notation seen packets := (at_hand packets (map reveal_of set)).

  Definition can_open (key coins : term) : Prop :=
    forall packets, derives (seen packets) (ciphertext key coins) -> derives (seen packets) (shared key coins).

  Lemma in_the_middle mode :
    both_in_setting Original mode outbound inbound ->
    (forall packets, can_link (seen packets) alice Initiator outbound /\
                     can_link (seen packets) me Responder inbound) ->
    (forall packets, derives (seen packets) callee /\ derives (seen packets) caller /\
                     derives (seen packets) common_psk) ->
    can_open callee (hedged alice 0) -> gives_X2 set = true -> can_open caller (hedged me 1) ->
    exists w notes, summary w notes (map reveal_of set) /\ same_keys Original mode w initiators_view responders_view.
  Proof.
    intros setting linking public open1 x2 open3.
    assert (hellos : forall packets, derives (seen packets) (alices_packet outbound) ->
                       knows_hello (seen packets) sent /\ knows_hello (seen packets) passed_on).
    { intros packets hello. destruct (public packets) as (? & ? & ?).
      pose proof (take_epk hello). pose proof (open1 _ (take_ct1 hello)).
      repeat split; first [assumption | apply AnyPublicKey | apply AnyName]. }
    assert (sessions : forall packets, derives (seen packets) (alices_packet outbound) ->
                         derives (seen packets) (answer_of me passed_on (sid 0)) ->
                         knows_session (seen packets) initiators_view /\ knows_session (seen packets) responders_view).
    { intros packets hello answer. destruct (hellos _ hello) as [first second]. pose proof (take_ct2 answer) as ct2.
      pose proof (conj ct2 (conj (learn_shk2 x2 (take_epk hello) ct2) (open3 _ (take_ct3 answer)))) as rest.
      exact (conj (conj first rest) (conj second rest)). }
    pose proof (alice_greets (reveal_first _) 0 outbound 0 eq_refl (proj1 (linking _)) eq_refl) as greeted.
    unshelve epose proof (host_answers greeted 1 me passed_on (sid 0) nothing eq_refl (proj2 (linking _)) eq_refl _)
      as answered.
    { apply (make_init_hello passed_on);
        [apply hellos, last_packet | exact (take_sid_i (last_packet (alices_packet outbound)))]. }
    unshelve epose proof (alice_accepts answered initiators_view (sid 1)
      (ephemeral_coins 1) nothing eq_refl eq_refl _) as confirmed.
    { set (packets := _ :: _).
      assert (answer : derives (seen packets) (answer_of me passed_on (sid 0))) by apply last_packet.
      apply (make_resp_hello initiators_view); [| exact (take_sid_r answer) | exact (take_echo answer)].
      apply sessions; [now apply (nth_packet 1) | exact answer]. }
    destruct (host_accepts confirmed (sid 0) responders_view eq_refl eq_refl) as [w built].
    { set (packets := _ :: _).
      assert (answer : derives (seen packets) (answer_of me passed_on (sid 0))) by now apply (nth_packet 1).
      apply make_init_conf; [| exact (take_echo answer) | exact (take_sid_r answer)].
      apply sessions; [now apply (nth_packet 2) | exact answer]. }
    exists w. eexists. split; [apply built |].
    exact (both_accepted (i := initiators_view) (r := responders_view) built setting eq_refl).
  Qed.

  Lemma opens_its_own coins : can_open outsider coins.
  Proof. intros packets ct. exact (TakeSecret _ _ _ _ ct (AnyName _ _)). Qed.
End InTheMiddle.

Ltac public_values :=
  repeat first [ assumption | apply AnyPublicKey | apply AnyName | apply AnyConst | apply make_default_psk
               | apply MakePair | apply MakePk | split ].

(** * One side is wrong

    Alice and Bob have a psk of this mode, and the attacker has it configured on a link of its own.
    So the pair of links is never in the default setting. *)

Definition psk_of (mode : psk_mode) : term := psk (honest_link Original mode).

Lemma knows_their_psk mode set packets :
  gives_psk mode set = true -> derives (at_hand packets (map reveal_of set)) (psk_of mode).
Proof. intros given. apply (learn_link Original mode given). Qed.

(** The excuse that the run's link is in the other mode, or that the attacker has more than the set. *)
Definition beyond_in (mode : psk_mode) (set : list atom) : formula :=
  match mode with
  | SecretPsk => beyond mode set
  | DefaultPsk => fun w v => ~ uses_default (beginning v) \/ beyond mode set w v
  end.

Lemma not_beyond_in {w notes set} mode v :
  summary w notes (map reveal_of set) -> fits set v -> link_of (beginning v) = honest_link Original mode ->
  ~ beyond_in mode set w v.
Proof.
  intros sum fitting honest. pose proof (not_beyond sum mode v fitting Original honest) as within.
  destruct mode; [exact within |]. intros [other |]; [apply other; now rewrite honest | contradiction].
Qed.

(** Alice calls the attacker, and Bob answers Alice. *)
Theorem attack_on_uks_initiator mode set :
  gives_psk mode set && gives_X2 set && gives_X3 set && among [Psk; Ssk_i; Sigma_r; R_r; Esk; E] set = true ->
  ~ UksInitiator Original SecretPsk (beyond_in mode set).
Proof.
  intros [[[psk x2]%andb_true_iff x3]%andb_true_iff within]%andb_true_iff claim.
  destruct (in_the_middle set bob outsider (spk alice) (psk_of mode) SecretPsk) as (w & notes & sum & pair);
    [| | | apply opens_its_own | exact x2 | intros ?; exact (learn_shk3 x3) |].
  - split; [reflexivity |]. destruct mode; now intros [[=] _].
  - intros packets. pose proof (knows_their_psk _ _ packets psk).
    split; [exists AttackersChoice, (psk_of mode); public_values |].
    exact (honest_parties_link _ Original mode Responder).
  - intros packets. pose proof (knows_their_psk _ _ packets psk). public_values.
  - refine (not_beyond_in mode _ sum _ _ (claim _ _ _ pair eq_refl _)); [| reflexivity | discriminate].
    clear - within psk. destruct mode; each_reveal_fits within.
Qed.

(** Alice calls Bob, and Bob answers the attacker. *)
Theorem attack_on_uks_responder mode set :
  gives_psk mode set && gives_X1 set && gives_X2 set && among [Psk; Ssk_r; Sigma_i; R_i; Esk; E] set = true ->
  ~ UksResponder Original SecretPsk (beyond_in mode set).
Proof.
  intros [[[psk x1]%andb_true_iff x2]%andb_true_iff within]%andb_true_iff claim.
  destruct (in_the_middle set bob (spk bob) outsider (psk_of mode) SecretPsk) as (w & notes & sum & pair);
    [| | | intros ?; exact (learn_shk1 x1) | exact x2 | apply opens_its_own |].
  - split; [reflexivity |]. destruct mode; now intros [_ [=]].
  - intros packets. pose proof (knows_their_psk _ _ packets psk).
    split; [exact (honest_parties_link _ Original mode Initiator) |].
    exists AttackersChoice, (psk_of mode). public_values.
  - intros packets. pose proof (knows_their_psk _ _ packets psk). public_values.
  - refine (not_beyond_in mode _ sum _ _ (claim _ _ _ pair _ eq_refl)); [| reflexivity | discriminate].
    clear - within psk. destruct mode; each_reveal_fits within.
Qed.

(** * Both sides are wrong *)

(** The attacker is a peer of Alice and of Bob, with one psk at both. It cannot have that with the
    default psk. But that one commutes, so Alice calls it and answers it, and shares a key with herself. *)
Theorem attack_on_uks_both mode set :
  gives_X2 set && among [Esk; E] set = true -> ~ UksBoth Original mode (revealed_beyond mode set).
Proof.
  intros [x2 within]%andb_true_iff claim.
  destruct (in_the_middle set (if mode then bob else alice) outsider outsider
              (if mode then made_up 0 else default_psk (spk alice) outsider) mode) as (w & notes & sum & pair);
    [| | | apply opens_its_own | exact x2 | apply opens_its_own |].
  - split; [reflexivity |]. destruct mode; [now intros [[=] _] | now split].
  - destruct mode; split;
      [exists AttackersChoice, (made_up 0) .. | exists ByDefault, nothing | exists ByDefault, nothing];
      public_values.
  - intros ?. destruct mode; public_values.
  - refine (not_revealed_beyond sum mode _ _ (claim _ _ _ pair _ _)); [each_reveal_fits within | discriminate ..].
Qed.
