(** From an event in a reachable world to the script and session of the run behind it. *)

From Coq Require Import Lia.
From KemProof Require Export Kemtls.Proofs.Scripted Kemtls.Proofs.Agreement.

Notation World := (world state note compromise).

Definition did as_role v steps (i : item) := In i (done as_role v steps).

(** In this world, run [r] has taken so many steps of its role in session [s], and no more. *)
Record plays (w : World) (r : run) (as_role : role) (s : session) (steps : nat) : Prop := {
  few_steps : steps <= 8;
  own_values : owns r as_role s;
  in_trace : forall i, did as_role (variant_of s) steps i -> In (meaning r as_role s i) (trace w);
  in_script : forall a, In (By r a) (trace w) ->
                exists i, did as_role (variant_of s) steps i /\ By r a = meaning r as_role s i
}.

Theorem every_run_plays w r : reachable kemtls w -> exists as_role s steps, plays w r as_role s steps.
Proof.
  intros R. pose proof (each_run_ran kemtls w r R) as history. cbv zeta in history.
  assert (scripted r (filter (is_of r) (trace w))) as (as_role & s & steps & events & ? & ?).
  { destruct (runs w r); [eapply every_run_is_scripted, history | rewrite history].
    apply (every_run_is_scripted r _ _ (Started kemtls r (FullClient 0 0 0))). }
  exists as_role, s, steps. split; auto.
  - intros i done. apply (incl_filter (is_of r)). rewrite events. now apply in_map.
  - intros a happened. assert (own : In (By r a) (filter (is_of r) (trace w))).
    { apply filter_In. split; [exact happened | apply Nat.eqb_refl]. }
    rewrite events in own. apply in_map_iff in own as (i & <- & ?). eauto.
Qed.

(** * The order of a script, by computation *)

Definition item_eq_dec (a b : item) : {a = b} + {a <> b}.
Proof. repeat decide equality. Defined.

Definition has (i : item) (items : list item) : bool := if in_dec item_eq_dec i items then true else false.

(** A run that has done [a] has also done [b]. *)
Definition entails as_role v (a b : item) : bool :=
  forallb (fun steps => implb (has a (done as_role v steps)) (has b (done as_role v steps))) (seq 0 9).

Lemma entailed w r as_role s steps a b :
  plays w r as_role s steps -> did as_role (variant_of s) steps a ->
  entails as_role (variant_of s) a b = true -> did as_role (variant_of s) steps b.
Proof.
  intros [few _ _ _] done_a all. unfold entails in all. rewrite forallb_forall in all.
  specialize (all steps ltac:(apply in_seq; lia)). unfold has, did in *.
  destruct (in_dec _ a _), (in_dec _ b _); easy.
Qed.

Lemma did_is_in_script as_role v steps i : did as_role v steps i -> In i (concat (script as_role v)).
Proof.
  intros H. rewrite <- (firstn_skipn steps (script as_role v)), concat_app. apply in_or_app. now left.
Qed.

Definition well_placed as_role v (i : item) : Prop :=
  match i with
  | Accepts stage => is_stage v stage
  | Sends (HelloFrom sender) | Sends (FinishedFrom sender) => sender = as_role
  | Sends ClientCiphertext | Sends ClientCertificate => as_role = Client
  | Sends Extensions | Sends Request | Sends ServerCertificate | Sends ServerCiphertext => as_role = Server
  | _ => True
  end.

Lemma did_well_placed as_role v steps i : did as_role v steps i -> well_placed as_role v i.
Proof.
  intros H%did_is_in_script. revert i H. apply Forall_forall.
  destruct as_role, v; repeat constructor.
Qed.

(** * Reports *)

Section Reports.
  Context {w r as_role s steps} (playing : plays w r as_role s steps).

  Lemma report_is_in_script what :
    reported w r what ->
    match what with
    | Owner p => p = party_of s as_role
    | Peer p => p = party_of s (other as_role)
    | Said hello => hello = hello_of s as_role
    | Heard hello key => hello = hello_of s (other as_role) /\ key = pk_e s
    | Accept vs role stage id key =>
        vs = counts_for (variant_of s) stage /\ role = as_role /\ id = sid_at s stage /\
        key = key_at s stage /\ is_stage (variant_of s) stage /\
        did as_role (variant_of s) steps (Accepts stage)
    end.
  Proof.
    intros (i & done & E)%(in_script _ _ _ _ _ playing).
    destruct i; try discriminate E; injection E as ->; auto.
    repeat (split; [reflexivity |]). split; [exact (did_well_placed _ _ _ _ done) | exact done].
  Qed.

  (** A run that has done [a] has the event for [b] in the trace. *)
  Lemma also_did a b :
    did as_role (variant_of s) steps a -> entails as_role (variant_of s) a b = true ->
    In (meaning r as_role s b) (trace w).
  Proof. intros. eapply in_trace, entailed; eassumption. Qed.
End Reports.

(** An acceptance, with the session that it belongs to. *)
Record accepts_in (w : World) r v as_role stage id key (s : session) (steps : nat) : Prop := {
  playing : plays w r as_role s steps;
  counts : In v (counts_for (variant_of s) stage);
  its_sid : id = sid_at s stage;
  its_key : key = key_at s stage;
  in_range : is_stage (variant_of s) stage;
  has_accepted : did as_role (variant_of s) steps (Accepts stage)
}.

Arguments counts {w r v as_role stage id key s steps}.

Lemma acceptance_of {w r as_role s steps v role stage id key} :
  plays w r as_role s steps -> accepted w r v role stage id key ->
  role = as_role /\ accepts_in w r v as_role stage id key s steps.
Proof.
  intros P (vs & ? & (-> & -> & ? & ? & ? & ?)%(report_is_in_script P)). now split.
Qed.

Lemma acceptance {w r v as_role stage id key} :
  reachable kemtls w -> accepted w r v as_role stage id key ->
  exists s steps, accepts_in w r v as_role stage id key s steps.
Proof.
  intros R A. destruct (every_run_plays w r R) as (role & s & steps & P).
  destruct (acceptance_of P A) as [-> ?]. eauto.
Qed.

Lemma accepted_later w w' r v as_role stage id key :
  evolves kemtls w w' -> accepted w r v as_role stage id key -> accepted w' r v as_role stage id key.
Proof. intros E (vs & ? & ?). exists vs. split; [| apply (evolves_keeps_events _ _ _ E)]; assumption. Qed.

(** Whoever said a hello made the random values in it. *)
Lemma said_by_its_owner w sender s as_role :
  reachable kemtls w -> reported w sender (Said (hello_of s as_role)) ->
  exists s', owns sender as_role s' /\ hello_of s as_role = hello_of s' as_role.
Proof.
  intros R said. destruct (every_run_plays w sender R) as (role & s' & steps & P).
  apply (report_is_in_script P) in said. exists s'.
  destruct as_role, role; try discriminate said; (split; [apply P | exact said]).
Qed.
