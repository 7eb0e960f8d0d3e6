(** From a report in a reachable world to the place in a role's text that made it. *)

From KemProof Require Export Library.Histories Library.Equations Library.Decide Kemtls.Properties.

Notation history := (history note).

Definition all_histories : list history := histories_of roles.

Definition newest (h : history) : history := firstn 1 h.
Definition last_label (h : history) : string := match h with s :: _ => label s | [] => "" end.

(** What [pick] finds among the actions of these steps. *)
Definition among {A} (pick : string * action note -> list A) (h : history) : list A :=
  flat_map (fun s => flat_map pick (actions s)) h.

Definition notes : history -> list note := among (fun a => match snd a with Report what => [what] | _ => [] end).

Record acceptance := Acceptance {
  at_label : string; in_attempt : attempt; counts_for : list variant; side : role; stage_of : nat;
  key_name : string; log_of : term; key_of : term
}.

Definition acceptances : history -> list acceptance :=
  among (fun a => match a with
                  | (label, Report (Accept n vs as_role stage (name, log) key)) =>
                      [Acceptance label n vs as_role stage name log key]
                  | _ => []
                  end).

Definition note_of (a : acceptance) : note :=
  Accept (in_attempt a) (counts_for a) (side a) (stage_of a) (key_name a, log_of a) (key_of a).

(** Each place where a role accepts a stage, with the steps that lead there. *)
Definition places : list (history * acceptance) :=
  flat_map (fun h => map (pair h) (acceptances (newest h))) all_histories.

Definition EveryPlace (test : history -> acceptance -> bool) (objection : history -> acceptance -> list string) :=
  Every places (fun p => test (fst p) (snd p))
    (fun '(h, a) => at_step (at_label a)
       ((if side a then "the client" else "the server") :: "accepts stage" :: numeral (stage_of a) :: objection h a)).

Definition EveryHistory (test : history -> bool) (objection : string) :=
  Every all_histories test (fun h => at_step (last_label h) [objection]).

Definition counts (v : variant) (a : acceptance) : bool := existsb (variant_beq v) (counts_for a).

Lemma counts_iff v a : counts v a = true <-> In v (counts_for a).
Proof.
  unfold counts. rewrite existsb_exists. split; [now intros (? & ? & <-%internal_variant_dec_bl) |].
  eauto using internal_variant_dec_lb.
Qed.

(** * The form of a run *)

Definition terms_in (what : note) : list term :=
  match what with
  | Owner t | Peer _ t | Said t | FallsBack t => [t]
  | Heard hello pk_e => [hello; pk_e]
  | Accept _ _ _ _ id key => [snd id; key]
  end.

Lemma unknowns_are_read : EveryHistory (well_scoped terms_in) "the run uses a value that it has not read".
Proof. by_inspection. Qed.

Definition in_order (h : history) : bool :=
  forallb (fun a => forallb (fun b => (in_attempt b =? in_attempt a) ==> (stage_of b <? stage_of a))%nat
                      (acceptances (tl h))) (acceptances (newest h)).

Lemma stages_are_in_order : EveryHistory in_order "the run accepts a stage again, or after a later one".
Proof. by_inspection. Qed.

Definition hellos_heard (h : history) :=
  filter (fun what => match what with Heard _ _ => true | _ => false end) (notes h).

Lemma one_hello_is_heard : EveryHistory (fun h => length (hellos_heard h) <=? 1)%nat "the run reads a second hello".
Proof. by_inspection. Qed.

(** * Reports *)

Definition took (w : World) : run -> (string -> term) -> history -> Prop := follows instance roles (trace w).

Lemma took_is_history {w r value s older} : took w r value (s :: older) -> In (s :: older) all_histories.
Proof. now intros []. Qed.

Lemma in_among {A} (pick : _ -> list A) h x :
  In x (among pick h) <-> exists s a, In s h /\ In a (actions s) /\ In x (pick a).
Proof.
  unfold among. rewrite in_flat_map. split.
  - intros (s & ? & (a & ?)%in_flat_map). eauto.
  - intros (s & a & ? & ?). exists s. rewrite in_flat_map. eauto.
Qed.

Lemma among_split {A} (pick : _ -> list A) s older : among pick (s :: older) = among pick [s] ++ among pick older.
Proof. cbn. now rewrite app_nil_r. Qed.

Lemma when_newest {A} {pick : _ -> list A} {w r value h x} :
  took w r value h -> In x (among pick h) ->
  exists h', took w r value h' /\ In h' all_histories /\ In x (among pick (newest h')).
Proof.
  intros T (s & a & member & ?)%in_among. destruct (follows_until _ _ _ _ _ _ _ T member) as [older T'].
  exists (s :: older). split; [exact T' |]. split; [exact (took_is_history T') |].
  apply in_among. exists s, a. cbn. auto.
Qed.

Lemma acceptance_is_noted {h a} : In a (acceptances h) -> In (note_of a) (notes h).
Proof.
  intros (s & [l done] & ? & ? & found)%in_among. apply in_among. exists s, (l, done).
  destruct done as [| [| | | | | ? ? ? ? []] |]; try easy. destruct found as [<- | []]. cbn. auto.
Qed.

Lemma was_reported {w r value h what} :
  took w r value h -> In what (notes h) -> reported w r (instance (fill r value) what).
Proof.
  intros T (s & [l done] & taken & member & found)%in_among. destruct done; try easy. destruct found as [<- | []].
  apply (step_happened _ _ _ _ _ _ _ T taken). right. exact (in_map _ _ _ (in_map (perform _ _) _ _ member)).
Qed.

(** Run [r] has just accepted this, at [a] after the steps [h]. *)
Record accepts_at w r value (h : history) (a : acceptance) : Prop := {
  its_steps :> took w r value h;
  its_history : In h all_histories;
  just_now : In a (acceptances (newest h))
}.

Lemma is_a_place {w r value h a} : accepts_at w r value h a -> In (h, a) places.
Proof. intros []. apply in_flat_map. exists h. auto using in_map. Qed.

Lemma at_this_place {test objection w r value h a} :
  EveryPlace test objection -> accepts_at w r value h a -> test h a = true.
Proof. intros all A. exact (for_each all (is_a_place A)). Qed.

Definition stands_for r value (a : acceptance) n v as_role stage (id : sid) key : Prop :=
  n = in_attempt a /\ In v (counts_for a) /\ as_role = side a /\ stage = stage_of a /\
  id = (key_name a, fill r value (log_of a)) /\ key = fill r value (key_of a).

Lemma was_accepted {w r value h a v} :
  took w r value h -> In a (acceptances h) -> In v (counts_for a) ->
  accepted w r (in_attempt a) v (side a) (stage_of a) (key_name a, fill r value (log_of a)) (fill r value (key_of a)).
Proof.
  intros T member ?. exists (counts_for a). split; [assumption | exact (was_reported T (acceptance_is_noted member))].
Qed.

Lemma accepted_later {w w' r n v as_role stage id key} :
  evolves kemtls w w' -> accepted w r n v as_role stage id key -> accepted w' r n v as_role stage id key.
Proof. intros E (vs & ? & ?). exists vs. split; [| apply (evolves_keeps_events _ _ _ E)]; assumption. Qed.

Section Reports.
  Context {w : World} (R : reachable kemtls w).

  Lemma whole_run r : exists value h, took w r value h /\ forall done, In (By r done) (trace w) ->
    exists s a, In s h /\ In a (actions s) /\ done = perform instance (fill r value) a.
  Proof.
    refine (every_run_follows_its_role terms_in instance roles _ unknowns_are_read w r R).
    intros f g [] alike; cbn in *; rewrite ?alike; auto.
  Qed.

  Lemma all_reports r : exists value h, took w r value h /\
    (forall what, reported w r what -> exists text, In text (notes h) /\ what = instance (fill r value) text) /\
    forall n vs as_role stage id key, reported w r (Accept n vs as_role stage id key) ->
      exists a, In a (acceptances h) /\ Accept n vs as_role stage id key = instance (fill r value) (note_of a).
  Proof.
    destruct (whole_run r) as (value & h & T & all). exists value, h. split; [exact T |]. split.
    - intros what (s & [l done] & ? & ? & equal)%all. destruct done as [| text |]; try discriminate equal.
      injection equal as ->. exists text. split; [| reflexivity]. apply in_among. exists s, (l, Report text). cbn. auto.
    - intros * (s & [l done] & ? & member & equal)%all.
      destruct done as [| [| | | | | n' vs' role' stage' [name log] key'] |]; try discriminate equal.
      exists (Acceptance l n' vs' role' stage' name log key'). split; [| now injection equal as -> -> -> -> -> ->].
      apply in_among. eexists s, _. split; [| split; [exact member | now left]]. assumption.
  Qed.

  Lemma place_of_report {r n vs as_role stage id key} :
    reported w r (Accept n vs as_role stage id key) ->
    exists value h a, accepts_at w r value h a /\
    Accept n vs as_role stage id key = instance (fill r value) (note_of a).
  Proof.
    destruct (all_reports r) as (value & h & T & _ & all). intros (a & member & ?)%all.
    destruct (when_newest T member) as (h' & ? & ? & ?). now exists value, h', a.
  Qed.

  Lemma place_of {r n v as_role stage id key} :
    accepted w r n v as_role stage id key ->
    exists value h a, accepts_at w r value h a /\ stands_for r value a n v as_role stage id key.
  Proof. intros (vs & ? & (value & h & a & ? & [= -> -> -> -> -> ->])%place_of_report). now exists value, h, a. Qed.

  Lemma earlier_stage_came_first {r value h a b} :
    took w r value h -> In a (acceptances h) -> In b (acceptances h) ->
    in_attempt b = in_attempt a -> stage_of b <= stage_of a ->
    exists h', accepts_at w r value h' a /\ In b (acceptances h').
  Proof.
    induction h as [| s older IH]; [easy |]. intros T in_a in_b attempts stages. pose proof in_b as somewhere.
    unfold acceptances in in_a, in_b. rewrite among_split in in_a, in_b. apply in_app_or in in_a as [new | old].
    - exists (s :: older). split; [exact (Build_accepts_at _ _ _ _ _ T (took_is_history T) new) | exact somewhere].
    - apply in_app_or in in_b as [new | ?]; [exfalso | apply IH; auto; apply T].
      pose proof (for_each (for_each (for_each stages_are_in_order (took_is_history T)) new) old) as order.
      cbv beta in order. rewrite attempts, Nat.eqb_refl, Nat.ltb_lt in order.
      exact (proj1 (Nat.le_ngt _ _) stages order).
  Qed.

  Lemma place_of_both {r n v as_role stage id key v' role' earlier id' key'} :
    accepted w r n v as_role stage id key -> accepted w r n v' role' earlier id' key' -> earlier <= stage ->
    exists value h a b, accepts_at w r value h a /\ stands_for r value a n v as_role stage id key /\
                        In b (acceptances h) /\ stands_for r value b n v' role' earlier id' key'.
  Proof.
    destruct (all_reports r) as (value & h & T & _ & all).
    intros (vs & ? & (a & in_a & [= -> -> -> -> -> ->])%all)
      (vs' & ? & (b & in_b & [= alike -> -> -> -> ->])%all) order.
    destruct (earlier_stage_came_first T in_a in_b (eq_sym alike) order) as (h' & ? & ?). now exists value, h', a, b.
  Qed.

  Lemma heard_once {r hello pk_e hello' pk_e'} :
    reported w r (Heard hello pk_e) -> reported w r (Heard hello' pk_e') -> hello = hello'.
  Proof.
    destruct (all_reports r) as (value & h & T & all & _). intros (a & in_a & Ea)%all (b & in_b & Eb)%all.
    destruct h as [| s older]; [easy |]. pose proof (for_each one_hello_is_heard (took_is_history T)) as few.
    assert (both : In a (hellos_heard (s :: older)) /\ In b (hellos_heard (s :: older))).
    { split; apply filter_In; [now destruct a | now destruct b]. }
    cbv beta in few. destruct (hellos_heard _) as [| ? []]; try easy. destruct both as [[<- | []] [<- | []]].
    congruence.
  Qed.
End Reports.
