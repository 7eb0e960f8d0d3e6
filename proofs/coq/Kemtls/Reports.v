(** What a run reports. The roles say what they do, and make no claim themselves. *)

From KemProof Require Export Library.Role.

Inductive role := Client | Server.

Definition other (r : role) : role := match r with Client => Server | Server => Client end.

Inductive variant := Sauth | Mutual | PdkSauth | PdkMutual.

Scheme Equality for role.
Scheme Equality for variant.

(** A stage's sid is the name of its key and the messages so far. *)
Definition sid : Type := string * term.
Definition Sid (name : string) (log : term) : sid := (name, log).

(** A run that falls back from a pre-distributed key drops its peer and its stages, and numbers the
    stages from 1 again. So each belongs to an attempt: 0 at first, and 1 after a fallback. *)
Definition attempt := nat.

Inductive note :=
  | Owner (chain : term)                 (* whose run this is; an anonymous client says nothing *)
  | Peer (n : attempt) (chain : term)    (* whose certificate it has taken *)
  | Said (hello : term)                  (* it sent [CH], or [CH; SH] in answer to CH *)
  | Heard (hello pk_e : term)            (* it received one, and uses this ephemeral key *)
  | FallsBack (early_certificate : term)
  (* A stage counts for each variant that the run can still complete with it. *)
  | Accept (n : attempt) (counts_for : list variant) (as_role : role) (stage : nat) (id : sid) (key : term).

Definition instance (filled : term -> term) (what : note) : note :=
  match what with
  | Owner chain => Owner (filled chain)
  | Peer n chain => Peer n (filled chain)
  | Said hello => Said (filled hello)
  | Heard hello pk_e => Heard (filled hello) (filled pk_e)
  | FallsBack early => FallsBack (filled early)
  | Accept n vs as_role stage id key => Accept n vs as_role stage (fst id, filled (snd id)) (filled key)
  end.

Notation process := (process note).
