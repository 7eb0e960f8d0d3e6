Theorem add_zero : forall n, 0 + n = n.
Proof. reflexivity. Qed.
