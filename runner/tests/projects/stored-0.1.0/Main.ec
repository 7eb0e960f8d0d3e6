require import AllCore.

op size : int.
axiom size_positive : 0 < size.

lemma add_zero : 0 + size = size.
proof. trivial. qed.
