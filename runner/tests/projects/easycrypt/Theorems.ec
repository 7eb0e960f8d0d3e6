require import Definitions.

lemma never_wins (A <: Attacker {-Game}) &m : Pr[Game(A).main() @ &m : res] = 0%r.
proof. by byphoare => //; hoare; proc; wp; call (: true). qed.

lemma not_empty : size <> 0 by smt(size_positive).
