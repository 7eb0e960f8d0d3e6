(** One theorem for each kind of cell, for all variants, roles and stages at once. Each has a condition
    on the roles' texts, which is decided for each cell. *)

From KemProof Require Export Kemtls.Proofs.Secrecy.

Definition EveryPlaceOf v as_role stage (test : history -> acceptance -> bool) :=
  EveryPlace (fun h a => (stage_of a =? stage)%nat &&& role_beq (side a) as_role &&& counts v a ==> test h a).

Lemma in_this_cell {v test objection w r value h a} :
  EveryPlaceOf v (side a) (stage_of a) test objection -> accepts_at w r value h a -> In v (counts_for a) ->
  test h a = true.
Proof.
  intros all A counted%counts_iff. pose proof (at_this_place all A) as passed. cbv beta in passed.
  now rewrite Nat.eqb_refl, (internal_role_dec_lb _ _ eq_refl), counted in passed.
Qed.

(** * Secrecy *)

Lemma secret_if v as_role stage test objection (fresh : World -> run -> attempt -> Prop) :
  EveryPlaceOf v as_role stage test objection ->
  (forall w r value h a, reachable kemtls w -> accepts_at w r value h a -> test h a = true ->
  fresh w r (in_attempt a) ->
                         ~ exposed w (fill r value (secret_in (key_of a)))) ->
  SecretIf v as_role stage fresh.
Proof.
  intros all safe w r n id key R
    (value & h & a & A & -> & counted & -> & -> & -> & ->)%(place_of R) unrevealed premise known.
  exact (safe _ _ _ _ _ R A (in_this_cell all A counted) premise (known_key w R A unrevealed known)).
Qed.

Definition too_early (_ : history) (_ : acceptance) := ["before there is an ephemeral secret"].

Definition RestsOnPeer v as_role stage :=
  EveryPlaceOf v as_role stage (fun h a => rests_on_peer h (in_attempt a) (secret_in (key_of a)))
    (fun _ _ => ["with a key that rests on no secret which it encapsulated to its peer's certified key"]).

Lemma secret_while_peer_is_honest v as_role stage :
  RestsOnPeer v as_role stage -> SecretIf v as_role stage peer_uncorrupted.
Proof. intros all. apply (secret_if _ _ _ _ _ _ all). intros * R A. exact (peer_keeps_secret R A). Qed.

Theorem wfs1 v as_role stage :
  EveryPlaceOf v as_role stage (fun _ a => negb (is_early a)) too_early -> LevelWfs1 v as_role stage.
Proof.
  intros all. apply (secret_if _ _ _ _ _ _ all). intros * R A late%negb_true_iff []. now apply (secret_if_passive R A).
Qed.

Theorem wfs2 v as_role stage : LevelWfs1 v as_role stage -> RestsOnPeer v as_role stage -> LevelWfs2 v as_role stage.
Proof.
  intros weaker peer%secret_while_peer_is_honest w r n id key R accept safe [? | ?]; [eapply weaker | eapply peer];
    eassumption.
Qed.

Theorem none_for_server v stage :
  EveryPlaceOf v Server stage (fun h a => rests_on_owner h (secret_in (key_of a)))
    (fun _ _ => ["with a key that rests on no secret which the client encapsulated to it"]) ->
  LevelNone v Server stage.
Proof.
  intros all. apply (secret_if _ _ _ _ _ _ all). intros * R A test []. now apply (owner_keeps_secret R A test).
Qed.

(** * Authentication *)

Definition macs_sent : list (history * term) :=
  flat_map (fun h => map (pair h)
    (filter (fun t => match t with Hmac _ _ => true | _ => false end) (fields_sent (newest h))))
    all_histories.

Definition mirrors (known : equations) v as_role (x y : acceptance) : bool :=
  (stage_of x =? stage_of y)%nat &&& role_beq (side y) (other as_role) &&& counts v y &&&
  String.eqb (key_name x) (key_name y) &&& equal_by known (log_of x) (log_of y) &&&
  equal_by known (key_of x) (key_of y).

(** The other run is one of the peer, said the hello, and has accepted each stage up to [last] alike. *)
Definition is_partner v last (h : history) (a : acceptance) (h' : history) (known : equations) : bool :=
  hears_the_other known h h' &&& names_the_other known h h' (in_attempt a) &&&
  forallb (fun x => (stage_of x <=? last)%nat ==> existsb (mirrors known v (side a) x) (acceptances h')) (up_to a h).

(** The run has read a MAC that only its peer can make, and the test passes wherever a role sends that MAC. *)
Definition has_checked_mac (h : history) (a : acceptance) (test : history -> equations -> bool) : bool :=
  existsb (fun field => match field with
                        | Hmac key _ => rests_on_peer h (in_attempt a) key &&&
                                        forallb (fun sent => if_equal field (snd sent) (test (fst sent))) macs_sent
                        | _ => false
                        end) (fields_read h).

(** A run that accepts the stage [later] has a partner at each stage up to [last]. *)
Definition HasPartner v as_role later last :=
  EveryPlaceOf v as_role later (fun h a => has_checked_mac h a (is_partner v last h a))
    (fun h a => if has_checked_mac h a (fun _ _ => true)
                then ["although the run whose MAC it has checked need not agree with it"]
                else ["without having checked a MAC that only its peer can make"]).

Lemma mac_gives_a_partner {w r value h a v last} :
  reachable kemtls w -> HasPartner v (side a) (stage_of a) last -> accepts_at w r value h a -> In v (counts_for a) ->
  peer_uncorrupted w r (in_attempt a) ->
  exists partner, (exists hello pk_e, reported w r (Heard hello pk_e) /\ reported w partner (Said hello)) /\
    names_as_peer w r (in_attempt a) partner /\
    forall x, In x (up_to a h) -> stage_of x <= last -> exists m,
      accepted w partner m v (other (side a)) (stage_of x) (key_name x, fill r value (log_of x))
        (fill r value (key_of x)).
Proof.
  intros R all A counted honest. pose proof (in_this_cell all A counted) as (mac & read & found)%existsb_exists.
  destruct mac; try discriminate found. apply both_true in found as [rests senders].
  destruct (received_mac w R A read)
    as [leaked | (partner & value' & h' & text & T' & is_history & sent & is_mac & equal)].
  { destruct (peer_keeps_secret R A rests honest leaked). }
  assert (listed : In (h', text) macs_sent).
  { apply in_flat_map. exists h'. split; [exact is_history |]. apply in_map, filter_In.
    destruct is_mac as (? & ? & ->). exact (conj sent eq_refl). }
  destruct (if_equal_sound (for_each senders listed) equal)
    as (known & held & [[hears names]%both_true stages]%both_true).
  exists partner. split; [| split; [exact (named_the_other _ _ _ held A T' _ names) |]].
  - exact (heard_the_other _ _ _ held A T' hears).
  - intros x member early%Nat.leb_le. pose proof (for_each stages member) as found. cbv beta in found.
    rewrite early in found.
    apply existsb_exists in found as (y & theirs & found). unfold mirrors in found.
    repeat (apply both_true in found as [found ?]). exists (in_attempt y).
    rewrite (equal_by_sound held (a := log_of x) (b := log_of y)),
      (equal_by_sound held (a := key_of x) (b := key_of y)),
      (proj1 (Nat.eqb_eq _ _) found), (proj1 (String.eqb_eq (key_name x) (key_name y))),
      <- (internal_role_dec_bl (side y) (other (side a))) by assumption.
    apply (was_accepted T' theirs), counts_iff. assumption.
Qed.

Theorem auth v as_role stage later last :
  HasPartner v as_role later last -> (stage <=? last)%nat && (stage <=? later)%nat = true ->
  AuthenticatedAt v as_role stage later.
Proof.
  intros all [covered%Nat.leb_le order%Nat.leb_le]%andb_true_iff.
  intros before r n later_id later_key v' id key R accept earlier honest.
  destruct (place_of_both R accept earlier order)
    as (value & h & a & x & A & (-> & counted & -> & -> & _) & member & (attempts & _ & _ & -> & -> & ->)).
  destruct (mac_gives_a_partner R all A counted honest) as (partner & _ & named & stages).
  destruct (stages x (is_up_to _ _ _ member attempts order) covered) as [m theirs].
  exists partner, m. split; [exact theirs |]. split; [exact named |]. intros w third ? ? ? since also.
  exact (opposite_roles _ _ _ _ _ _ _ _ _ _ _ _ _ (reachable_later _ _ _ R since) also
    (accepted_later since theirs) eq_refl).
Qed.

(** * Forward secrecy: a checked MAC shows that the attacker was passive. *)

Theorem fs v as_role stage later last :
  HasPartner v as_role later last -> (stage <=? later)%nat = true ->
  EveryPlaceOf v as_role later
    (fun h a => forallb (fun x => (stage_of x =? stage)%nat ==> negb (is_early x)) (up_to a h))
    (fun _ _ => ["after it has accepted stage"; numeral stage; "with no ephemeral secret"]) ->
  ForwardSecretAt v as_role stage later.
Proof.
  intros all order%Nat.leb_le late.
  intros before w r n later_id later_key v' id key R accept since earlier safe unrevealed fresh.
  pose proof (reachable_later _ _ _ R since) as R'.
  assert (was_passive : passive w r).
  { destruct fresh as [| honest]; [assumption |].
    destruct (place_of R accept) as (value & h & a & A & -> & counted & -> & -> & _).
    destruct (mac_gives_a_partner R all A counted honest) as (partner & (hello & pk_e & heard & said) & _).
    apply (evolves_keeps_events _ _ _ since) in heard, said. intros ? ? <-%(heard_once R' heard). eauto. }
  destruct (place_of_both R' (accepted_later since accept) earlier order)
    as (value & h & a & x & A & (-> & counted & -> & -> & _) & member & (attempts & _ & _ & -> & -> & ->)).
  pose proof (for_each (in_this_cell late A counted) (is_up_to _ _ _ member attempts order)) as not_early.
  cbv beta in not_early. rewrite Nat.eqb_refl, negb_true_iff in not_early.
  destruct (when_newest A member) as (h' & T & is_history & just).
  pose proof (Build_accepts_at _ _ _ _ _ T is_history just) as X.
  intros known. exact (secret_if_passive R' X not_early was_passive unrevealed (known_key w R' X safe known)).
Qed.
