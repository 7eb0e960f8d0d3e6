(** Tests on a concrete world, each of which implies a premise of [Properties.v] or refutes a claim. *)

From KemProof Require Export Kemtls.Witnesses.Plans.

Definition name_in (chain : term) : term := argument 0 (argument 1 chain).
Definition holder_in (chain : term) : party := party_in (argument 0 (argument 1 (argument 1 chain))).
Definition is_chain_of (p : party) (chain : term) : bool := same chain (chain_of (name_in chain) p).

Section Checks.
  Variable w : World.

  Definition some_report (test : run -> note -> bool) : bool :=
    existsb (fun e => match e with By r (Report n) => test r n | _ => false end) (trace w).

  Lemma some_report_iff test : some_report test = true <-> exists r n, reported w r n /\ test r n = true.
  Proof.
    unfold some_report. rewrite existsb_exists. split.
    - intros ([| r done |] & ? & ?); try discriminate. destruct done; try discriminate. eauto.
    - intros (r & n & ? & ?). now exists (By r (Report n)).
  Qed.

  Definition some_acceptance n v as_role stage (test : run -> sid -> term -> bool) : bool :=
    some_report (fun r what =>
      match what with
      | Accept n' vs role' stage' id key =>
          if (n =? n')%nat && existsb (variant_beq v) vs && role_beq as_role role' && (stage =? stage')%nat
          then test r id key else false
      | _ => false
      end).

  Lemma some_acceptance_iff n v as_role stage test :
    some_acceptance n v as_role stage test = true <->
    exists r id key, accepted w r n v as_role stage id key /\ test r id key = true.
  Proof.
    unfold some_acceptance. rewrite some_report_iff. split.
    - intros (r & [] & report & found); try discriminate found.
      destruct (_ && _) eqn:E; [| discriminate]. rewrite !andb_true_iff, existsb_exists, !Nat.eqb_eq in E.
      destruct E as [[[<- (? & ? & <-%internal_variant_dec_bl)] <-%internal_role_dec_bl] <-].
      unfold accepted. eauto 8.
    - intros (r & id & key & (vs & counts & report) & found). eexists r, _. split; [exact report |].
      cbn. rewrite !Nat.eqb_refl, (internal_role_dec_lb _ _ eq_refl), (proj2 (existsb_exists _ _));
        eauto using internal_variant_dec_lb.
  Qed.

  Definition never (test : compromise -> bool) : bool :=
    forallb (fun e => match e with Compromised c => negb (test c) | _ => true end) (trace w).

  Lemma never_happened test c : never test = true -> test c = true -> ~ compromised w c.
  Proof.
    intros all found happened. apply (proj1 (forallb_forall _ _) all) in happened.
    now rewrite found in happened.
  Qed.

  (** Each chain that a run has, or has taken, is for a party's key. *)
  Definition parties_keys_alone : bool :=
    negb (some_report (fun _ what => match what with
                                     | Owner chain | Peer _ chain => negb (is_chain_of (holder_in chain) chain)
                                     | _ => false
                                     end)).

  Definition no_corruption :=
    never (fun c => match c with Corrupt _ => true | _ => false end) && parties_keys_alone.
  Definition no_ephemeral_reveal := never (fun c => match c with RevealEphemeral _ => true | _ => false end).
  Definition no_key_reveal := never (fun c => match c with RevealKey _ _ => true | _ => false end).

  Definition all_hellos_honest : bool :=
    negb (some_report (fun _ heard =>
      match heard with
      | Heard hello _ =>
          negb (some_report (fun _ said => match said with Said h => same hello h | _ => false end))
      | _ => false
      end)).

  Lemma passive_if r : all_hellos_honest = true -> passive w r.
  Proof.
    intros all%negb_true_iff hello pk_e heard.
    destruct (some_report (fun _ said => match said with Said h => same hello h | _ => false end)) eqn:E.
    - apply some_report_iff in E as (sender & [] & said & found); try discriminate found.
      apply same_eq in found as ->. eauto.
    - apply not_true_iff_false in all. destruct all. apply some_report_iff.
      eexists r, _. split; [exact heard |]. now apply negb_true_iff.
  Qed.

  Lemma unrevealed_if id : no_key_reveal = true -> unrevealed w id.
  Proof. intros none key. now apply (never_happened _ _ none). Qed.

  Lemma ephemeral_unrevealed_if r : no_ephemeral_reveal = true -> ephemeral_unrevealed w r.
  Proof. intros none hello maker _. now apply (never_happened _ _ none). Qed.

  Lemma uncorrupted_if r n : no_corruption = true -> peer_uncorrupted w r n /\ owner_uncorrupted w r.
  Proof.
    intros [none parties%negb_true_iff%not_true_iff_false]%andb_true_iff.
    split; intros chain taken; exists (name_in chain), (holder_in chain).
    all: split; [| now apply (never_happened _ _ none)].
    all: apply same_eq, not_false_iff_true; intros foreign; apply parties, some_report_iff.
    all: eexists r, _; split; [exact taken | now apply negb_true_iff].
  Qed.

  (** A key of this stage is known to the attacker, and no stage key was revealed. *)
  Definition leaks v as_role stage (of_run : run -> bool) : bool :=
    no_key_reveal && some_acceptance 0 v as_role stage (fun r _ key => of_run r && surely_knows kemtls w key).

  Lemma leaked v as_role stage of_run :
    leaks v as_role stage of_run = true ->
    exists r id key,
      accepted w r 0 v as_role stage id key /\ unrevealed w id /\ knows kemtls w key /\ of_run r = true.
  Proof.
    intros [? (r & id & key & ? & [? ?]%andb_true_iff)%some_acceptance_iff]%andb_true_iff.
    eauto 10 using unrevealed_if, surely_knows_sound.
  Qed.
End Checks.

(** * Refutations *)

Definition leaks_although (test : World -> bool) (moves : plan) v as_role stage : bool :=
  let w := played moves in test w && leaks w v as_role stage (fun _ => true).

Lemma refute_secrecy test moves v as_role stage (fresh : _ -> run -> attempt -> Prop) :
  (forall w r, test w = true -> fresh w r 0) ->
  leaks_although test moves v as_role stage = true -> ~ SecretIf v as_role stage fresh.
Proof.
  intros sound [ok (r & id & key & A & safe & known & _)%leaked]%andb_true_iff claim.
  exact (claim _ r 0 id key (played_is_reachable moves) A safe (sound _ r ok) known).
Qed.

Lemma refute_none moves v as_role stage :
  leaks_although (fun w => no_corruption w && all_hellos_honest w) moves v as_role stage = true ->
  ~ LevelNone v as_role stage.
Proof.
  apply refute_secrecy. intros w r [[]%(uncorrupted_if w r 0) ?%(passive_if w r)]%andb_true_iff.
  now destruct as_role.
Qed.

Lemma refute_wfs1 moves v as_role stage :
  leaks_although (fun w => all_hellos_honest w && no_ephemeral_reveal w) moves v as_role stage = true ->
  ~ LevelWfs1 v as_role stage.
Proof. apply refute_secrecy. intros w r []%andb_true_iff. auto using passive_if, ephemeral_unrevealed_if. Qed.

Lemma refute_wfs2 moves v as_role stage :
  leaks_although no_corruption moves v as_role stage = true -> ~ LevelWfs2 v as_role stage.
Proof. apply refute_secrecy. intros w r none. right. now apply uncorrupted_if. Qed.

(** Nobody is corrupted until the run has accepted the later stage. *)
Lemma refute_forward_secrecy first afterwards v as_role stage later :
  (let before := played first in let w := continued before afterwards in
   no_corruption before && no_ephemeral_reveal w &&
   leaks w v as_role stage (fun r =>
     some_acceptance before 0 v as_role later (fun r' _ _ => r =? r')%nat)) = true ->
  ~ ForwardSecretAt v as_role stage later.
Proof.
  intros [[none ephemeral]%andb_true_iff leak]%andb_true_iff claim.
  apply leaked in leak as (r & id & key & A & safe & known & upgraded).
  apply some_acceptance_iff in upgraded as (? & later_id & later_key & L & <-%Nat.eqb_eq).
  apply (claim _ _ _ _ _ _ _ _ _ (played_is_reachable first) L (continued_evolves afterwards _) A safe);
    [now apply ephemeral_unrevealed_if | right; now apply uncorrupted_if | exact known].
Qed.

(** Nobody is corrupted, and no run in the other role has accepted the stage at all. *)
Lemma refute_authentication moves v as_role stage later :
  (let w := played moves in
   no_corruption w && negb (some_report w (fun _ what =>
     match what with Accept _ _ side stage' _ _ => role_beq side (other as_role) &&
     (stage' =? stage)%nat | _ => false end)) &&
   some_acceptance w 0 v as_role later (fun r _ _ =>
     some_acceptance w 0 v as_role stage (fun r' _ _ => r =? r')%nat)) = true ->
  ~ AuthenticatedAt v as_role stage later.
Proof.
  intros [[none alone%negb_true_iff]%andb_true_iff found]%andb_true_iff claim.
  apply some_acceptance_iff in found as (r & ? & ? & L & earlier).
  apply some_acceptance_iff in earlier as (? & id & key & A & <-%Nat.eqb_eq).
  destruct (claim _ _ _ _ _ _ _ _ (played_is_reachable moves) L A) as (partner & m & (vs & _ & B) & _);
    [now apply uncorrupted_if |].
  apply not_true_iff_false in alone. apply alone, some_report_iff. eexists _, _. split; [exact B |].
  cbv beta iota. now rewrite (internal_role_dec_lb _ _ eq_refl), Nat.eqb_refl.
Qed.
