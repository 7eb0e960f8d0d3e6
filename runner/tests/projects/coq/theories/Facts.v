From Doubling Require Import Definitions.

Lemma plus_grows n m : m <= n + m.
Proof. induction n; simpl; auto. Qed.
