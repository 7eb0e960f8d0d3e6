Require Import Lia Generated.Double.

Theorem never_shrinks : forall n, n <= double n.
Proof. unfold double. lia. Qed.

Theorem keeps_zero : double 0 = 0.
Proof. reflexivity. Qed.

Theorem reaches_four : exists n, double n = 4.
Proof. now exists 2. Qed.
