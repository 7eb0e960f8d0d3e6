(** Builds a trace of up to three runs, step by step. Its values may be variables, so that one trace serves
    every setting and every set of compromises. *)

From KemProof Require Export PqWireGuard.Witnesses.Forging PqWireGuard.Proofs.Transitions.

(** The attacker has seen these packets, and these reveals. *)
Definition at_hand (packets : list term) (stolen : list compromise) (t : term) : Prop :=
  In t packets \/ In t (map taken stolen).

Definition is_at (r : run) (p : option position) (s : option state) : Prop :=
  match p with Some p => exists s', s = Some s' /\ stands r p s' | None => s = None end.

(** A trace so far. [states] says where runs 0, 1 and 2 stand. *)
Record so_far (w : World) (states : list (option position)) (notes : list note) (packets : list term) stolen : Prop := {
  summed :> summary w notes stolen;
  running : forall r s, nth_error states r = Some s -> is_at r s (runs w r);
  were_sent : forall t, In t packets -> exists sender, In (By sender (Send t)) (trace w)
}.

Lemma at_hand_is_known {w states notes packets stolen t} :
  so_far w states notes packets stolen -> derives (at_hand packets stolen) t -> knows pq_wireguard w t.
Proof.
  intros set. apply derives_more. intros u [sent | (c & <- & ?%(was_stolen set))%in_map_iff].
  - left. exact (were_sent _ _ _ _ _ set _ sent).
  - right. now exists c.
Qed.

Lemma empty_trace : so_far nothing_yet [None; None; None] [] [] [].
Proof. repeat split; [constructor | now intros r s [<- | [<- | [<- | []]]]%nth_error_In | intros ? []]. Qed.

Lemma summary_after w w' notes stolen events :
  summary w notes stolen -> move pq_wireguard w w' -> trace w' = trace w ++ events ->
  summary w' (notes ++ notes_in events) (stolen ++ reveals_in events).
Proof. intros [R <- <-] moved longer. split; [now apply (Later _ _ w) | rewrite longer; apply flat_map_app ..]. Qed.

Lemma reveal more : forall {w states notes packets stolen}, so_far w states notes packets stolen ->
  exists later, evolves pq_wireguard w later /\ so_far later states notes packets (stolen ++ more).
Proof.
  induction more as [| c more IH] using rev_ind; intros * set.
  - exists w. rewrite app_nil_r. split; [constructor | exact set].
  - destruct (IH _ _ _ _ _ set) as (w' & since & [sum running sent]).
    pose proof (Compromise pq_wireguard w' c I) as moved. exists (after_compromise w' c).
    split; [exact (Later _ _ _ _ since moved) |]. split; [| exact running |].
    + rewrite app_assoc, <- (app_nil_r notes). exact (summary_after _ _ _ _ [Compromised c] sum moved eq_refl).
    + intros t [sender ?]%sent. exists sender. apply in_or_app. now left.
Qed.

Definition possible states notes packets stolen : Prop := exists w, so_far w states notes packets stolen.

Lemma reveal_first stolen : possible [None; None; None] [] [] stolen.
Proof. destruct (reveal stolen empty_trace) as (w & _ & set). now exists w. Qed.

Definition packets_in (actions : list (action note)) : list term :=
  flat_map (fun a => match a with Send t => [t] | _ => [] end) actions.

Fixpoint put (r : run) (s : position) (states : list (option position)) : list (option position) :=
  match states, r with
  | [], _ => []
  | _ :: rest, 0 => Some s :: rest
  | other :: rest, S r => other :: put r s rest
  end.

Lemma put_twice s s' states : forall r, put r s' (put r s states) = put r s' states.
Proof. induction states; intros []; cbn; f_equal; auto. Qed.

Lemma nth_put s states : forall r other,
  nth_error (put r s states) other =
  option_map (fun old => if (other =? r)%nat then Some s else old) (nth_error states other).
Proof. induction states as [| ? rest IH]; intros [] [| other]; cbn; auto. now destruct (nth_error rest other). Qed.

Section Moves.
  Context {states : list (option position)} {notes : list note} {packets : list term} {stolen : list compromise}.

  Lemma extended {w} r p s events : so_far w states notes packets stolen -> stands r p s ->
    forall other found, nth_error (put r p states) other = Some found ->
    is_at other found (runs (extend w r s events) other).
  Proof.
    intros set here other found. rewrite nth_put.
    destruct (nth_error states other) eqn:old; [intros [= <-] | discriminate].
    cbn [runs extend].
    destruct (Nat.eqb_spec other r) as [-> |]; [now exists s | exact (running _ _ _ _ _ set _ _ old)].
  Qed.

  Hypothesis before : possible states notes packets stolen.

  Lemma begin r c : nth_error states r = Some None -> possible (put r (AtStart c) states) notes packets stolen.
  Proof.
    destruct before as [w set]. intros idle%(running _ _ _ _ _ set).
    pose proof (summary_after _ _ _ _ [] set (Start pq_wireguard w r c idle) eq_refl) as sum. rewrite !app_nil_r in sum.
    eexists. split; [exact sum | exact (extended _ _ _ _ set (StandsAtStart r c)) |]. cbn. rewrite app_nil_r. apply set.
  Qed.

  Lemma deliver {r s input next actions} :
    transition r s input next actions -> nth_error states r = Some (Some s) ->
    forallb (timely notes stolen) actions = true -> derives (at_hand packets stolen) input ->
    possible (put r next states) (notes ++ notes_in (map (By r) actions)) (packets_in actions ++ packets) stolen.
  Proof.
    destruct before as [w set].
    intros taken (state & waiting & here)%(running _ _ _ _ _ set) permitted known%(at_hand_is_known set).
    destruct (transition_is_step _ _ _ _ _ _ here taken) as (state' & stepped & there).
    rewrite <- (all_notes _ _ _ set), <- (all_reveals _ _ _ set) in permitted.
    pose proof (summary_after _ _ _ _ _ set
      (Deliver pq_wireguard _ _ _ _ _ _ waiting known stepped permitted) eq_refl) as sum.
    replace (reveals_in _) with (@nil compromise) in sum by (clear; now induction actions).
    rewrite app_nil_r in sum. eexists. split; [exact sum | exact (extended _ _ _ _ set there) |].
    intros t [([] & ? & found)%in_flat_map | [sender ?]%(were_sent _ _ _ _ _ set)]%in_app_or; try contradiction.
    - destruct found as [<- | []]. eexists. apply in_or_app. right. right. now apply in_map.
    - exists sender. apply in_or_app. now left.
  Qed.
End Moves.

(** The attacker can have this host take this link, in this role. *)
Definition can_link (seen : term -> Prop) (me : party) (as_role : role) (l : link) : Prop :=
  exists source chosen,
    let peer := match as_role with Initiator => spk_r l | Responder => spk_i l end in
    link_to (Config me as_role (profile_of l) source) peer chosen = l /\ same peer (spk me) = false /\
    derives seen (Pair peer chosen).

Section Steps.
  Context {states : list (option position)} {notes : list note} {packets : list term} {stolen : list compromise}.
  Hypothesis before : possible states notes packets stolen.
  Notation seen := (at_hand packets stolen).

  (** A new run takes its link, and then its first step. *)
  Lemma opening {r me as_role l input next actions} :
    nth_error states r = Some None -> can_link seen me as_role l ->
    transition r (if as_role then AtI1 me l else AtR1 me l) input next actions ->
    forallb (timely notes stolen) actions = true -> derives seen input ->
    possible (put r next states) (notes ++ notes_in (map (By r) actions)) (packets_in actions ++ packets) stolen.
  Proof.
    intros idle (source & chosen & linked & other & known) stepped. set (c := Config _ _ _ _) in linked.
    assert (found : forall s, nth_error (put r s states) r = Some (Some s)).
    { intros s. now rewrite nth_put, idle, Nat.eqb_refl. }
    pose proof (deliver (begin before r c idle) (Linking _ c _ chosen other) (found _) eq_refl known) as ready.
    rewrite linked, app_nil_r, put_twice in ready. rewrite <- (put_twice (first_step c l)).
    apply (deliver ready stepped). rewrite found. now destruct as_role.
  Qed.

  Lemma alice_greets r l now (h := new_hello r alice l (Name now)) :
    nth_error states r = Some None -> can_link seen alice Initiator l ->
    timely notes stolen (Report (Greets h)) = true ->
    possible (put r (AtI2 alice h) states) (notes ++ [Greets h]) (greeting_of r h :: packets) stolen.
  Proof.
    intros idle linking clock. apply (opening idle linking (I1 r alice l (Name now))); [| apply AnyName].
    apply andb_true_iff. split; [reflexivity | apply andb_true_iff; now split].
  Qed.

  Lemma host_answers r me (h : hello) sid_i coins (s := new_session r me h) :
    nth_error states r = Some None -> can_link seen me Responder h -> is_new notes h = true ->
    derives seen (init_hello h sid_i (Encaps (spk me) (shk1 h) coins)) ->
    possible (put r (AtR3 sid_i s) states) (notes ++ [Greeted h; Answers s])
      (resp_hello s (sid r) sid_i (ciphertext (spk_i h) (hedged me r)) :: packets) stolen.
  Proof.
    intros idle linking new. apply (opening idle linking (R1_R2 r me h sid_i coins)), andb_true_iff. now split.
  Qed.

  Lemma alice_accepts (s : session) sid_r coins2 coins3 :
    nth_error states 0 = Some (Some (AtI2 alice s)) -> ct2 s = Encaps (Pk (esk 0)) (shk2 s) coins2 ->
    derives seen (resp_hello s sid_r (sid 0) (Encaps (spk alice) (shk3 s) coins3)) ->
    possible (put 0 Connected states) (notes ++ [Accepts Initiator s]) (init_conf s (sid 0) sid_r :: packets) stolen.
  Proof. intros waiting made. exact (deliver before (I2 _ alice s sid_r coins2 coins3 made) waiting eq_refl). Qed.

  Lemma host_accepts sid_i (s : session) :
    nth_error states 1 = Some (Some (AtR3 sid_i s)) -> is_new notes s = true ->
    derives seen (init_conf s sid_i (sid 1)) ->
    possible (put 1 Connected states) (notes ++ [Stores s; Accepts Responder s]) packets stolen.
  Proof. intros waiting new. apply (deliver before (R3 _ sid_i s) waiting), andb_true_iff. now split. Qed.
End Steps.

Lemma nth_packet place {packets stolen t} : nth_error packets place = Some t -> derives (at_hand packets stolen) t.
Proof. intros ?%nth_error_In. apply Seen. now left. Qed.

Lemma last_packet t {packets stolen} : derives (at_hand (t :: packets) stolen) t.
Proof. now apply (nth_packet 0). Qed.

Lemma honest_parties_link seen p mode as_role : can_link seen (party_of as_role) as_role (honest_link p mode).
Proof.
  exists (source_of mode), nothing.
  destruct mode, as_role; repeat split; (apply MakePair; [apply AnyPublicKey | apply AnyConst]).
Qed.
