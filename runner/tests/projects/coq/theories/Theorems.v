From Doubling Require Import Definitions Facts.

Theorem never_shrinks : NeverShrinks.
Proof. intros n. apply plus_grows. Qed.

Theorem not_always_same : ~ (forall n, double n = n).
Proof. intros same. discriminate (same 1). Qed.

Theorem reaches_four : exists n, double n = 4.
Proof. now exists 2. Qed.
