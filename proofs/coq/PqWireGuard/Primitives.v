(** PQ-WireGuard's KEMs, keys and random values, as terms. *)

From KemProof Require Export Library.Primitives.

(** Both KEMs. The coins give the secret away, and the ciphertext merely encrypts it. *)
Definition shared (key coins : term) : term := Expand coins (Const "shared secret") key.
Definition ciphertext (key coins : term) : term := Encaps key (shared key coins) coins.

(** * A party's values *)

Definition ssk (p : party) : term := LongTermKey p.
Definition spk (p : party) : term := Pk (ssk p).
Definition sigma (p : party) : term := Secret "sigma" (Name p).

(** * A run's values *)

Definition sid (r : run) : term := Nonce r "sid".
Definition esk (r : run) : term := EphemeralKey r.
Definition ephemeral_coins (r : run) : term := Secret "e" (Nonce r "maker").
Definition randomness (r : run) : term := Secret "r" (Nonce r "maker").

(** * A pair's values *)

Definition owner (key : term) : option party :=
  match key with Pk (LongTermKey p) => Some p | _ => None end.

(** The same term for [a], [b] as for [b], [a], if either is a party's key. One always is. *)
Definition unordered (a b : term) : term :=
  match owner a, owner b with
  | Some p, Some q => if (p <=? q)%nat then Pair a b else Pair b a
  | Some _, None => Pair a b
  | None, _ => Pair b a
  end.

Definition xor (a b : term) : term := Pair (Const "xor") (unordered a b).

Definition secret_psk (a b : term) : term := Secret "psk" (unordered a b).
