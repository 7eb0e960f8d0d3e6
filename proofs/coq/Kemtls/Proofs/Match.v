(** Match security, from what any two places in the roles' texts have in common if their sids are equal. *)

From KemProof Require Export Kemtls.Proofs.Runs.

Definition is_early (a : acceptance) : bool := String.eqb (key_name a) "ETS".

Definition is_replayable (a : acceptance) : bool := if side a then false else is_early a.

Lemma replayable_if a log : is_replayable a = true -> replayable (side a) (key_name a, log).
Proof. unfold is_replayable. destruct (side a); [easy | now intros ?%String.eqb_eq]. Qed.

Section TwoHistories.
  Variables (known : equations) (h h' : history).

  Definition hears_the_other : bool :=
    existsb (fun mine => match mine with
      | Heard hello _ => existsb (fun theirs => match theirs with Said t => equal_by known hello t | _ => false end)
        (notes h')
      | _ => false
      end) (notes h).

  Definition names_the_other (n : attempt) : bool :=
    existsb (fun mine => match mine with
      | Peer m chain => (m =? n)%nat &&&
          existsb (fun theirs => match theirs with Owner t => equal_by known chain t | _ => false end) (notes h')
      | _ => false
      end) (notes h).

  Definition up_to (a : acceptance) (steps : history) : list acceptance :=
    filter (fun x => (in_attempt x =? in_attempt a) && (stage_of x <=? stage_of a))%nat (acceptances steps).

  Definition keys_agree (a b : acceptance) : bool :=
    forallb (fun x => forallb (fun y => (stage_of x =? stage_of y)%nat ==> equal_by known (key_of x) (key_of y))
                        (up_to b h')) (up_to a h).

  Definition must_name (a : acceptance) : bool :=
    existsb (fun v => match peer_named_from v (side a) with Some first =>
      (first <=? stage_of a)%nat | None => false end)
      (counts_for a).

  (** What Match security asks of two acceptances of one sid, each with what to say if it fails. *)
  Definition demands (a b : acceptance) : list (bool * string) :=
    let alike := role_beq (side a) (side b) in
    [((stage_of a =? stage_of b)%nat, "with a sid that another stage has too");
     (alike ==> (is_replayable a || one_run known), "with a sid that a second run in its role can have too");
     (negb alike ==> negb (is_replayable b) ==> hears_the_other,
       "although a partner need not have sent the hello that it read");
     (negb alike ==> must_name a ==> names_the_other (in_attempt a),
       "although a partner need not be a run of its peer");
     (keys_agree a b, "although a partner can have another key, at this stage or an earlier one")].

  Context {w r value r' value'} (held : hold r value r' value' known) (T : took w r value h) (T' : took w r' value' h').

  Lemma heard_the_other :
    hears_the_other = true -> exists hello pk_e, reported w r (Heard hello pk_e) /\ reported w r' (Said hello).
  Proof.
    intros ([] & mine%(was_reported T) & found)%existsb_exists; try discriminate found.
    apply existsb_exists in found as ([] & theirs%(was_reported T') & equal); try discriminate equal.
    cbn in mine, theirs. rewrite <- (equal_by_sound held equal) in theirs. eauto.
  Qed.

  Lemma named_the_other n : names_the_other n = true -> names_as_peer w r n r'.
  Proof.
    intros ([] & mine%(was_reported T) & found)%existsb_exists; try discriminate found.
    apply both_true in found as [->%Nat.eqb_eq found].
    apply existsb_exists in found as ([] & theirs%(was_reported T') & equal); try discriminate equal.
    cbn in mine, theirs. rewrite <- (equal_by_sound held equal) in theirs. red. eauto.
  Qed.
End TwoHistories.

Definition with_each_partner (test : list (bool * string) -> bool) (h : history) (a : acceptance) : bool :=
  forallb (fun '(h', b) => String.eqb (key_name a) (key_name b) ==>
             if_equal (log_of a) (log_of b) (fun known => test (demands known h h' a b))) places.

Definition unmet_demand (h : history) (a : acceptance) : list string :=
  let is_met n := with_each_partner (fun all => fst (nth n all (true, ""))) h a in
  map (fun n => snd (nth n (demands [] [] [] a a) (true, ""))) (firstn 1 (filter (fun n => negb (is_met n)) (seq 0 5))).

Lemma partners_match : EveryPlace (with_each_partner (forallb fst)) unmet_demand.
Proof. by_inspection. Qed.

Lemma stages_are_in_the_table :
  EveryPlace (fun _ a => (0 <? length (counts_for a)) &&
                         forallb (fun v => (1 <=? stage_of a) && (stage_of a <=? last_stage v)) (counts_for a))%nat
             (fun _ _ => ["although the table has no such stage"]).
Proof. by_inspection. Qed.

(** Demand number [n] of two acceptances of one sid. *)
Lemma demand n {w r value h a r' value' h' b} :
  accepts_at w r value h a -> accepts_at w r' value' h' b ->
  (key_name a, fill r value (log_of a)) = (key_name b, fill r' value' (log_of b)) ->
  exists known, hold r value r' value' known /\ fst (nth n (demands known h h' a b) (true, "")) = true.
Proof.
  intros A B [= names logs]. pose proof (for_each (at_this_place partners_match A) (is_a_place B)) as met.
  cbv beta iota in met. rewrite names, String.eqb_refl in met.
  destruct (if_equal_sound met logs) as (known & ? & all). exists known. split; [assumption |].
  destruct (nth_in_or_default n (demands known h h' a b) (true, "")) as [member | ->]; [| reflexivity].
  exact (for_each all member).
Qed.

(** Introduces two acceptances of one sid, and demand number [n] of them. *)
Ltac two_places n R accepted_a accepted_b :=
  destruct (place_of R accepted_a) as (value & h & x & A & -> & counted & -> & stage_x & -> & _);
  destruct (place_of R accepted_b) as (value' & h' & y & B & -> & _ & -> & stage_y & sids & _);
  destruct (demand n A B sids) as (known & held & met); cbn [demands nth fst] in met.

Theorem distinct_stages : MatchDistinctStages.
Proof.
  intros w id a n v_a role_a i key_a b m v_b role_b j key_b R accepted_a accepted_b.
  two_places 0 R accepted_a accepted_b. subst. now apply Nat.eqb_eq.
Qed.

Theorem opposite_roles : MatchOppositeRoles.
Proof.
  intros w id stage a n v_a role_a key_a b m v_b role_b key_b R accepted_a accepted_b.
  two_places 1 R accepted_a accepted_b. intros alike%internal_role_dec_lb. rewrite alike in met.
  apply orb_true_iff in met as [? | one]; [right; now apply replayable_if | left; exact (one_run_sound held one)].
Qed.

Theorem contributive_partners : MatchContributivePartners.
Proof.
  intros w id stage a n v_a role_a key_a b m v_b role_b key_b R accepted_a accepted_b.
  two_places 2 R accepted_a accepted_b. intros opposite fresh. apply (heard_the_other _ _ _ held A B).
  destruct (is_replayable y) eqn:early; [destruct fresh; rewrite sids; now apply replayable_if |].
  rewrite opposite in met. now destruct (side x).
Qed.

Theorem right_peer : MatchRightPeer.
Proof.
  intros w id stage a n v_a role_a key_a b m v_b role_b key_b R accepted_a accepted_b.
  two_places 3 R accepted_a accepted_b. intros first opposite from reached. apply (named_the_other _ _ _ held A B).
  replace (must_name x) with true in met; [rewrite opposite in met; now destruct (side x) |].
  symmetry. apply existsb_exists. exists v_a. now rewrite from, Nat.leb_le, <- stage_x.
Qed.

Lemma is_up_to a h x :
  In x (acceptances h) -> in_attempt a = in_attempt x -> stage_of x <= stage_of a -> In x (up_to a h).
Proof. intros ? alike ?. apply filter_In. now rewrite alike, Nat.eqb_refl, leb_correct. Qed.

Theorem same_keys : MatchSameKeys.
Proof.
  intros w id stage a n v_a role_a key_a b m v_b role_b key_b R accepted_a accepted_b.
  intros earlier v id1 key1 v' id2 key2 order earlier_a earlier_b.
  destruct (place_of_both R accepted_a earlier_a order)
    as (value & h & x & x' & A & (-> & _ & _ & stage_x & -> & _) & in_h & (attempts & _ & _ & stage_x' & _ & ->)).
  destruct (place_of_both R accepted_b earlier_b order)
    as (value' & h' & y & y' & B & (-> & _ & _ & stage_y & sids & _) & in_h' & (attempts' & _ & _ & stage_y' & _ & ->)).
  destruct (demand 4 A B sids) as (known & held & met). apply (equal_by_sound held).
  apply (is_up_to x) in in_h; [| congruence ..]. apply (is_up_to y) in in_h'; [| congruence ..].
  pose proof (for_each (for_each met in_h) in_h') as equal. cbv beta in equal.
  now rewrite <- stage_x', <- stage_y', Nat.eqb_refl in equal.
Qed.

Theorem no_third_partner : MatchNoThirdPartner.
Proof.
  intros w id stage a n v_a role_a key_a b m v_b role_b key_b R A B c n_c v_c role_c key_c C.
  pose proof (opposite_roles _ _ _ _ _ _ _ _ _ _ _ _ _ R A B) as ab.
  pose proof (opposite_roles _ _ _ _ _ _ _ _ _ _ _ _ _ R B C) as bc.
  pose proof (opposite_roles _ _ _ _ _ _ _ _ _ _ _ _ _ R A C) as ac.
  unfold replayable in *. cbv beta in *. clear A B C R.
  destruct role_a, role_b, role_c;
    first [destruct (ab eq_refl) | destruct (bc eq_refl) | destruct (ac eq_refl)];
    tauto.
Qed.

Theorem stages_have_cells : EveryStageHasACell.
Proof.
  intros w r n vs as_role stage id key R (value & h & a & A & [= _ -> _ -> _ _])%(place_of_report R).
  apply (at_this_place stages_are_in_the_table), andb_true_iff in A as [some all].
  split; [now destruct (counts_for a) |]. now intros v [?%Nat.leb_le ?%Nat.leb_le]%(for_each all)%andb_true_iff.
Qed.
