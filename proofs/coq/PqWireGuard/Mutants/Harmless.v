(** The runner adds a theorem here for what a harmless mutant keeps, in a copy that has the mutant's
    roles. claims/pq-wireguard/mutation.toml names the claims that each states. *)

From KemProof Require Import PqWireGuard.Tactics.

Ltac each_holds :=
  repeat lazymatch goal with |- _ /\ _ => split end;
  lazymatch goal with
  | |- Completes _ _ => run_completes
  | |- _ => formula_holds
  end.
