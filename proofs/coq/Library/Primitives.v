(** The functions of the specifications that are made of several operations on terms. *)

From KemProof Require Export Library.Term.

(** An empty list, or an absent part of a message. *)
Definition nothing : term := tuple [].

Definition hash (parts : list term) : term := Hash (tuple parts).

(** Output [n] of HKDF. *)
Definition kdf (n : nat) (key : term) (input : list term) : term :=
  Expand (Extract key (tuple input)) (Name n) nothing.

Definition seal (key associated plaintext : term) : term := Seal (Pair key associated) plaintext.

(** The messages so far, with one more. *)
Definition logged (log message : term) : term := Pair log message.

(** The CA asks for no proof of possession: any term may be certified as a key, under any name. *)
Definition certificate (name public_key : term) : term := Pair (Const "certificate") (Pair name public_key).
