(** Conditions on a role's text that are decided by computation. One that fails says where, and why. *)

From Coq Require DecimalString.
From KemProof Require Export Library.Term.

(** [objection] is what to say of an item that does not pass the test. *)
Record Every {A} (items : list A) (test : A -> bool) (objection : A -> string) : Prop :=
  { all_pass :> forallb test items = true }.

Lemma for_each {A items} {test : A -> bool} {item} : forallb test items = true -> In item items -> test item = true.
Proof. intros all. now apply forallb_forall. Qed.

(** Unlike [implb], [andb] and [orb], these leave the second test out if the first settles the matter. *)
Notation "a ==> b" := (if a then b else true) (at level 55, right associativity, only parsing).
Notation "a &&& b" := (if a then b else false) (at level 40, left associativity, only parsing).
Notation "a ||| b" := (if a then true else b) (at level 50, left associativity, only parsing).

Lemma both_true (a b : bool) : a &&& b = true -> a = true /\ b = true.
Proof. now destruct a. Qed.

Definition words : list string -> string := String.concat " ".
Definition numeral (n : nat) : string := DecimalString.NilZero.string_of_uint (Nat.to_uint n).
Definition at_step (label : string) (text : list string) : string := words ("step" :: (label ++ ":")%string :: text).

Definition objections {A} (items : list A) (test : A -> bool) (objection : A -> string) : string :=
  String.concat "; " (nodup string_dec (map objection (filter (fun item => negb (test item)) items))).

Ltac by_inspection :=
  lazymatch goal with
  | |- Every ?items ?test ?objection =>
      lazymatch eval vm_compute in (objections items test objection) with
      | "" => constructor; vm_cast_no_check (eq_refl true)
      | ?text => fail 0 text
      end
  | |- _ => red; by_inspection
  end.
