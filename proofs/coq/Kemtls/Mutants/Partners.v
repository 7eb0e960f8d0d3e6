(** What the attacks on Match security share. *)

From KemProof Require Export Kemtls.Witnesses.Checks.

(** The run has accepted this stage of sauth, with a sid and a key that pass the test. *)
Definition accepts (w : World) (r : run) as_role stage (test : sid -> term -> bool) : bool :=
  some_acceptance w 0 Sauth as_role stage (fun r' id key => if (r' =? r)%nat then test id key else false).

Lemma has_accepted {w r as_role stage test} :
  accepts w r as_role stage test = true ->
  exists id key, accepted w r 0 Sauth as_role stage id key /\ test id key = true.
Proof.
  intros (r' & id & key & ? & found)%some_acceptance_iff.
  destruct (Nat.eqb_spec r' r) as [-> |]; [eauto | discriminate].
Qed.

(** Two acceptances have one sid, and keys that pass the test. *)
Lemma one_sid w a role_a stage_a b role_b stage_b (test : sid -> term -> term -> bool) :
  accepts w a role_a stage_a (fun id key =>
    accepts w b role_b stage_b (fun id' key' => same_id id id' && test id key key')) = true ->
  exists id key key', accepted w a 0 Sauth role_a stage_a id key /\ accepted w b 0 Sauth role_b stage_b id key' /\
                      test id key key' = true.
Proof.
  intros (id & key & ? & (? & key' & ? & [<-%same_id_eq ?]%andb_true_iff)%has_accepted)%has_accepted.
  now exists id, key, key'.
Qed.

Definition any_keys (_ : sid) (_ _ : term) := true.

(** No report of [a] and report of [b] pass the test. *)
Lemma no_reports w a b (test : note -> note -> bool) :
  some_report w
    (fun a' mine => some_report w (fun b' theirs => (a' =? a)%nat && (b' =? b)%nat && test mine theirs)) = false ->
  forall mine theirs, reported w a mine -> reported w b theirs -> test mine theirs <> true.
Proof.
  intros none%not_true_iff_false mine theirs ? ? passed. apply none, some_report_iff. exists a, mine.
  split; [assumption |].
  apply some_report_iff. exists b, theirs. now rewrite !Nat.eqb_refl.
Qed.

Ltac by_refutation := vm_cast_no_check (eq_refl false).
