(** Messages as terms. Cryptography is perfect: two terms are equal only if they
    are built in the same way, and [Attacker.v] lists all that can be done with them. *)

From Coq Require Export String Bool Arith List.
Export ListNotations.
Open Scope string_scope.
Open Scope list_scope.

Definition party := nat.
Definition run := nat.

Inductive term :=
  (* Known to all. *)
  | Const (text : string)
  | Name (n : nat)           (* a party, an algorithm, or a value that the attacker made up *)
  (* Random values. What tells them apart here is hidden from the roles and the attacker. *)
  | LongTermKey (owner : party)
  | EphemeralKey (maker : run)
  | Nonce (maker : run) (purpose : string)
  | SharedSecret (maker : run) (purpose : string) (encapsulated_to : term)
  | Secret (purpose : string) (holder : term)
  (* Operations. *)
  | Pair (first second : term)
  | Pk (secret_key : term)
  | Encaps (public_key secret coins : term)
  | Seal (key message : term)
  | Extract (salt secret : term)
  | Expand (secret label context : term)
  | Hmac (key message : term)
  | Hash (message : term)
  (* Unknowns, which stand only in the text of a role. [Role.v] fills them in. *)
  | Var (name : string)      (* any term *)
  | KeyOf (owner : string).  (* any party's long-term key *)

Definition tuple (items : list term) : term := fold_right Pair (Const "") items.

Fixpoint same (s t : term) : bool :=
  match s, t with
  | Const a, Const b | Var a, Var b | KeyOf a, KeyOf b => String.eqb a b
  | Name a, Name b | LongTermKey a, LongTermKey b | EphemeralKey a, EphemeralKey b => Nat.eqb a b
  | Nonce r p, Nonce r' p' => Nat.eqb r r' && String.eqb p p'
  | SharedSecret r p a, SharedSecret r' p' a' => Nat.eqb r r' && String.eqb p p' && same a a'
  | Secret p a, Secret p' a' => String.eqb p p' && same a a'
  | Pk a, Pk a' | Hash a, Hash a' => same a a'
  | Pair a b, Pair a' b' | Seal a b, Seal a' b'
  | Extract a b, Extract a' b' | Hmac a b, Hmac a' b' => same a a' && same b b'
  | Encaps a b c, Encaps a' b' c' | Expand a b c, Expand a' b' c' =>
      same b b' && same a a' && same c c'
  | _, _ => false
  end.

(** * What a role can do with a term that it receives. [None] is failure. *)

Definition bind {A B} (result : option A) (next : A -> option B) : option B :=
  match result with Some value => next value | None => None end.

Notation "'let?' x := e 'in' rest" := (bind e (fun x => rest))
  (at level 200, x name, e at level 200, rest at level 200).

Definition check {A} (found expected : term) (next : option A) : option A :=
  if same found expected then next else None.

Notation "'require' found == expected 'in' rest" := (check found expected rest)
  (at level 200, found at level 69, expected at level 69, rest at level 200).

Fixpoint items (t : term) : list term :=
  match t with Pair first rest => first :: items rest | _ => [] end.
