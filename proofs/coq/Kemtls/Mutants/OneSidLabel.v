(** With one name in the sids of both handshake keys, a run's first two stages share a sid.
    This file compiles only with the edits of the mutant one-sid-label in claims/kemtls/mutants.toml. *)

From KemProof Require Import Kemtls.Mutants.Partners.

Definition moves : plan := alone Client Sauth 1.

Theorem match_distinct_stages : ~ MatchDistinctStages.
Proof.
  intros claim.
  destruct (one_sid (played moves) 0 Client 1 0 Client 2 any_keys) as (id & ? & ? & A & B & _); [by_computation |].
  discriminate (claim _ _ _ _ _ _ _ _ _ _ _ _ _ _ (played_is_reachable moves) A B).
Qed.
