Definition double (n : nat) : nat := n + n.

Definition NeverShrinks : Prop := forall n, n <= double n.
