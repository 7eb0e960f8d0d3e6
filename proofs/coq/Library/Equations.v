(** What two runs have in common if a term of one is a term of the other. It is computed from the
    texts of their roles, since terms are equal only if they are built in the same way. *)

From KemProof Require Export Library.TermFacts Library.Role.

(** Each has a term of the first run on its left, and one of the second on its right. *)
Definition equations := list (term * term).

Definition kind_of (t : term) : nat :=
  match t with
  | Const _ => 0 | Pair _ _ => 1 | Name _ => 2 | LongTermKey _ | KeyOf _ => 3 | EphemeralKey _ => 4
  | Nonce _ _ => 5 | SharedSecret _ _ _ => 6 | Secret _ _ => 7 | Pk _ => 8 | Encaps _ _ _ => 9
  | Seal _ _ => 10 | Extract _ _ => 11 | Expand _ _ _ => 12 | Hmac _ _ => 13 | Hash _ => 14 | Var _ => 15
  end.

Definition may_be_equal (a b : term) : bool :=
  match a, b with Var _, _ | _, Var _ => true | _, _ => Nat.eqb (kind_of a) (kind_of b) end.

(** Adds what follows if the two are equal. [None] says that they never are. *)
Fixpoint equate (a b : term) (found : equations) : option equations :=
  match a, b with
  | Const x, Const y => if String.eqb x y then Some found else None
  | Pk a, Pk b | Hash a, Hash b => equate a b found
  | Pair a a', Pair b b' | Seal a a', Seal b b' | Extract a a', Extract b b' | Hmac a a', Hmac b b' =>
      let? found := equate a b found in equate a' b' found
  | Encaps a a' a'', Encaps b b' b'' | Expand a a' a'', Expand b b' b'' =>
      let? found := equate a' b' found in let? found := equate a b found in equate a'' b'' found
  | _, _ => if may_be_equal a b then Some ((a, b) :: found) else None
  end.

(** The equations make the two equal. *)
Fixpoint equal_by (known : equations) (a b : term) : bool :=
  match a, b with
  | Const x, Const y => String.eqb x y
  | Pk a, Pk b | Hash a, Hash b => equal_by known a b
  | Pair a a', Pair b b' | Seal a a', Seal b b' | Extract a a', Extract b b' | Hmac a a', Hmac b b' =>
      equal_by known a b && equal_by known a' b'
  | Encaps a a' a'', Encaps b b' b'' | Expand a a' a'', Expand b b' b'' =>
      equal_by known a b && equal_by known a' b' && equal_by known a'' b''
  | _, _ => existsb (fun e => same a (fst e) && same b (snd e)) known
  end.

(** The test passes on what follows if the two are equal. *)
Definition if_equal (a b : term) (test : equations -> bool) : bool :=
  match equate a b [] with Some found => test found | None => true end.

Definition never_equal (a b : term) : bool := if_equal a b (fun _ => false).

(** Both runs have drawn one random value, so they are one run. *)
Definition one_run (known : equations) : bool :=
  existsb (fun e => match e with
                    | (Nonce _ _, Nonce _ _) | (EphemeralKey _, EphemeralKey _)
                    | (SharedSecret _ _ _, SharedSecret _ _ _) => true
                    | _ => false
                    end) known.

Section TwoRuns.
  Variables (r : run) (value : string -> term) (r' : run) (value' : string -> term).

  Definition hold (known : equations) : Prop :=
    forall a b, In (a, b) known -> fill r value a = fill r' value' b.

  Lemma none_hold : hold [].
  Proof. easy. Qed.

  Lemma equate_sound a : forall b found,
    fill r value a = fill r' value' b -> hold found -> exists more, equate a b found = Some more /\ hold more.
  Proof.
    assert (added : forall a b found, fill r value a = fill r' value' b -> hold found ->
                                      exists more, Some ((a, b) :: found) = Some more /\ hold more).
    { intros. eexists. split; [reflexivity |]. intros ? ? [[= <- <-] | ?]; auto. }
    induction a; intros b found equal held; destruct b; try discriminate equal;
      try exact (added _ _ _ equal held); cbn [equate]; injection equal as equal.
    1: subst; rewrite String.eqb_refl; eauto.
    all: repeat match goal with
         | IH : forall b found, fill r value ?a = _ -> _, held : hold ?found |- context [equate ?a ?b ?found] =>
             destruct (IH b found ltac:(assumption) held) as (? & -> & ?); cbn [bind]
         end; eauto.
  Qed.

  Lemma if_equal_sound a b test :
    if_equal a b test = true -> fill r value a = fill r' value' b -> exists known, hold known /\ test known = true.
  Proof.
    unfold if_equal. intros passed equal. destruct (equate_sound a b [] equal none_hold) as (known & found & ?).
    rewrite found in passed. eauto.
  Qed.

  Lemma never_equal_sound a b : never_equal a b = true -> fill r value a <> fill r' value' b.
  Proof. now intros apart (? & _ & ?)%(if_equal_sound _ _ _ apart). Qed.

  Lemma equal_by_sound known a : hold known -> forall b, equal_by known a b = true -> fill r value a = fill r' value' b.
  Proof.
    intros held.
    assert (listed : forall a b, existsb (fun e => same a (fst e) && same b (snd e)) known = true ->
                                 fill r value a = fill r' value' b).
    { intros ? ? ([] & ? & [->%same_eq ->%same_eq]%andb_true_iff)%existsb_exists. auto. }
    induction a; intros b; destruct b; try exact (listed _ _); cbn [equal_by fill];
      rewrite ?andb_true_iff, ?String.eqb_eq; intros; f_equal; intuition.
  Qed.

  Lemma one_run_sound known : hold known -> one_run known = true -> r = r'.
  Proof.
    intros held ([a b] & equal%held & drawn)%existsb_exists.
    destruct a; try discriminate drawn; destruct b; try discriminate drawn; now injection equal.
  Qed.
End TwoRuns.

Arguments never_equal_sound {r value r' value' a b}.
Arguments if_equal_sound {r value r' value' a b test}.
Arguments equal_by_sound {r value r' value' known a} _ {b}.
Arguments one_run_sound {r value r' value' known}.
