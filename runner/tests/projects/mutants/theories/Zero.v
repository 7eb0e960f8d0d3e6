Require Import Generated.Double.

Theorem shrinks : ~ (forall n, n <= double n).
Proof. intros never. specialize (never 1). inversion never. Qed.
