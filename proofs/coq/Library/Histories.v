(** Whatever a run is sent, it follows a path through the text of its role, with one value for each
    unknown. There are finitely many paths, so what holds of them all can be computed. *)

From KemProof Require Export Library.TermFacts Library.TraceFacts Library.Role.

Fixpoint each_unknown (test : string -> bool) (t : term) : bool :=
  match t with
  | Var x | KeyOf x => test x
  | SharedSecret _ _ a | Secret _ a | Pk a | Hash a => each_unknown test a
  | Pair a b | Seal a b | Extract a b | Hmac a b => each_unknown test a && each_unknown test b
  | Encaps a b c | Expand a b c => each_unknown test a && (each_unknown test b && each_unknown test c)
  | _ => true
  end.

Definition has_value (known : memory) (x : string) : bool := if recall known x then true else false.

Definition keeps (known more : memory) := forall x t, recall known x = Some t -> recall more x = Some t.

Lemma learn_keeps form : forall input known, keeps known (learn form input known).
Proof.
  unfold keeps. induction form; intros input known x t old; cbn [learn]; auto.
  all: match goal with |- context [if recall _ ?y then _ else _] =>
         destruct (recall known y) eqn:new; [exact old |]; cbn; destruct (String.eqb_spec x y); congruence
       end.
Qed.

Lemma fill_is_kept r known more t :
  keeps known more -> each_unknown (has_value known) t = true -> fill r (value_in more) t = fill r (value_in known) t.
Proof.
  intros kept. induction t; cbn [each_unknown fill]; rewrite ?andb_true_iff; try (intros; f_equal; tauto).
  all: unfold has_value, value_in; destruct (recall known _) eqn:old; [now rewrite (kept _ _ old) | easy].
Qed.

(** Which unknowns have a value does not depend on the inputs. *)
Lemma same_unknowns form : forall input input' known known',
  (forall x, has_value known x = has_value known' x) ->
  forall x, has_value (learn form input known) x = has_value (learn form input' known') x.
Proof.
  induction form; intros input input' known known' alike; cbn [learn]; auto.
  all: intros x; match goal with |- context [if recall _ ?y then _ else _] =>
         generalize (alike y), (alike x); unfold has_value;
         destruct (recall known y), (recall known' y); try easy; cbn; now destruct (String.eqb x y)
       end.
Qed.

Lemma each_unknown_alike test test' t : (forall x, test x = test' x) -> each_unknown test t = each_unknown test' t.
Proof. intros alike. induction t; cbn; congruence. Qed.

Section Histories.
  Context {report : Type}.

  Record rule := Rule { label : string; form : term; actions : list (string * action report) }.

  (** The steps that a run has taken, newest first. *)
  Definition history := list rule.

  Fixpoint histories (p : process report) (past : history) : list history :=
    match p with
    | Step label form actions next => let h := Rule label form actions :: past in h :: histories next h
    | Either first second => histories first past ++ histories second past
    | Stop => []
    end.

  Definition histories_of (roles : list (string * process report)) : list history :=
    flat_map (fun role => histories (snd role) []) roles.

  Definition unknowns_read (h : history) : memory := fold_right (fun s => learn (form s) nothing) [] h.

  Variable terms_in : report -> list term.

  Definition terms_of (a : string * action report) : list term :=
    match snd a with Send message => [message] | Report what | Verify what => terms_in what end.

  (** The newest step uses only unknowns that the run has read. *)
  Definition well_scoped (h : history) : bool :=
    match h with
    | s :: _ =>
        let test := each_unknown (has_value (unknowns_read h)) in
        test (form s) && forallb (fun a => forallb test (terms_of a)) (actions s)
    | [] => true
    end.

  Context {note compromise : Type} (instance : (term -> term) -> report -> note).
  Variable roles : list (string * process report).

  Definition events_of (r : run) (value : string -> term) (s : rule) : list (event note compromise) :=
    Received r (fill r value (form s)) :: map (By r) (map (perform instance (fill r value)) (actions s)).

  (** Among these events, run [r] has taken these steps, and perhaps later ones. *)
  Fixpoint follows (events : list (event note compromise)) r value (h : history) : Prop :=
    match h with
    | [] => True
    | s :: older => In h (histories_of roles) /\ incl (events_of r value s) events /\ follows events r value older
    end.

  Lemma follows_more events more r value h : incl events more -> follows events r value h -> follows more r value h.
  Proof. intros kept. induction h; cbn [follows]; intuition eauto using incl_tran. Qed.

  Lemma follows_until events r value h s :
    follows events r value h -> In s h -> exists older, follows events r value (s :: older).
  Proof. induction h; [easy |]. intros all [<- | ?]; [eauto | apply IHh; [apply all | assumption]]. Qed.

  Lemma step_happened events r value h s : follows events r value h -> In s h -> incl (events_of r value s) events.
  Proof. intros all member. now destruct (follows_until _ _ _ _ _ all member) as (? & _ & ? & _). Qed.

  Lemma step_taken r p known input next more done past :
    take_step instance r p known input = Some ((next, more), done) ->
    exists s, incl ((s :: past) :: histories next (s :: past)) (histories p past) /\
              more = learn (form s) input known /\
              Received r input :: map (By r) done = events_of r (value_in more) s.
  Proof.
    induction p as [l f a p _ | p IH q IH' |]; cbn [take_step histories]; [| | discriminate].
    - intros [fits [= <- <- <-]]%check_some. exists (Rule l f a). repeat split; [apply incl_refl |].
      unfold events_of. cbn [form actions]. now rewrite <- fits.
    - destruct (take_step _ _ p _ _); [intros (s & ? & ?)%IH | intros (s & ? & ?)%IH']; exists s;
        auto using incl_appl, incl_appr.
  Qed.

  Hypothesis instance_uses_terms :
    forall f g what, (forall t, In t (terms_in what) -> f t = g t) -> instance f what = instance g what.
  Hypothesis scoped : forallb well_scoped (histories_of roles) = true.

  Lemma events_are_kept r known more s older :
    In (s :: older) (histories_of roles) -> (forall x, has_value known x = has_value (unknowns_read (s :: older)) x) ->
    keeps known more -> events_of r (value_in more) s = events_of r (value_in known) s.
  Proof.
    intros [in_form in_actions]%(proj1 (forallb_forall _ _) scoped)%andb_true_iff alike kept.
    assert (equal : forall t, each_unknown (has_value (unknowns_read (s :: older))) t = true ->
                              fill r (value_in more) t = fill r (value_in known) t).
    { intros t ok. apply fill_is_kept; [exact kept | now rewrite (each_unknown_alike _ _ t alike)]. }
    unfold events_of. rewrite (equal _ in_form). do 2 f_equal. apply map_ext_in.
    intros [? a] ok%(proj1 (forallb_forall _ _) in_actions). rewrite forallb_forall in ok. unfold perform.
    destruct a; cbn [snd]; f_equal; [apply equal, ok; now left | auto ..].
  Qed.

  Context {allowed : list (event note compromise) -> compromise -> Prop} {loot : compromise -> term}.
  Notation P := (protocol_of instance roles allowed loot).

  Lemma ran_a_history r state events :
    ran P r state events ->
    exists h, incl (histories (fst state) h) (histories_of roles) /\
      (forall x, has_value (snd state) x = has_value (unknowns_read h) x) /\
      forall more, keeps (snd state) more ->
        follows events r (value_in more) h /\ incl events (flat_map (events_of r (value_in more)) h).
  Proof.
    induction 1 as [name | [p known] events input [next later] done _ (h & ahead & alike & so_far) stepped].
    - exists []. repeat split; [| apply incl_refl]. cbn. unfold role_named.
      destruct (find _ roles) as [role |] eqn:found; [| easy]. apply find_some in found as [? _].
      intros h ?. apply in_flat_map. eauto.
    - apply (step_taken _ _ _ _ _ _ _ h) in stepped as (s & within & learnt & ->). cbn [fst snd] in *.
      apply (fun H => incl_tran H ahead), incl_cons_inv in within as [member within].
      assert (alike' : forall x, has_value later x = has_value (unknowns_read (s :: h)) x)
        by (subst later; now apply same_unknowns).
      exists (s :: h). split; [exact within |]. split; [exact alike' |]. intros more kept.
      rewrite <- (events_are_kept r later more s h member alike' kept).
      destruct (so_far more) as [old all]; [intros x t ?; subst later; now apply kept, learn_keeps |].
      cbn [follows flat_map]. split; [split; [exact member | split] |].
      + apply incl_appr, incl_refl.
      + exact (follows_more _ _ _ _ _ (incl_appl _ (incl_refl _)) old).
      + apply incl_app; [now apply incl_appr | apply incl_appl, incl_refl].
  Qed.

  Theorem every_run_follows_its_role w r :
    reachable P w ->
    exists value h, follows (trace w) r value h /\
      forall done, In (By r done) (trace w) ->
        exists s a, In s h /\ In a (actions s) /\ done = perform instance (fill r value) a.
  Proof.
    intros ran_so%(each_run_ran P w r). cbv zeta in ran_so.
    assert (own : forall done, In (By r done) (trace w) -> In (By r done) (filter (is_of r) (trace w)))
      by (intros; apply filter_In; split; [assumption | apply Nat.eqb_refl]).
    destruct (runs w r) as [state |].
    - destruct (ran_a_history _ _ _ ran_so) as (h & _ & _ & so_far).
      destruct (so_far (snd state)) as [path all]; [easy |].
      exists (value_in (snd state)), h. split; [exact (follows_more _ _ _ _ _ (incl_filter _ _) path) |].
      intros done (s & ? & [[=] | (? & [= ->] & (a & <- & ?)%in_map_iff)%in_map_iff])%own%all%in_flat_map. eauto.
    - exists (fun _ => nothing), []. split; [exact I |]. intros done member%own. now rewrite ran_so in member.
  Qed.
End Histories.

Arguments rule : clear implicits.
Arguments history : clear implicits.
