require export Int Real.

op size : int.
axiom size_positive : 0 < size.

op stages (is_client : bool) = if is_client then 2 else 1.

module type Attacker = { proc guess() : bool }.

module Game (A : Attacker) = {
  var won : bool

  proc main() = {
    A.guess();
    won <- false;
    return won;
  }
}.
