(** The runner adds a theorem here for what a harmless mutant keeps, in a copy that has the mutant's
    roles. claims/kemtls/mutation.toml names the claims that each states. *)

From KemProof Require Import Kemtls.Tactics Kemtls.Witnesses.Honest.

Ltac each_holds :=
  repeat lazymatch goal with |- _ /\ _ => split end;
  lazymatch goal with
  | |- EveryStageHasACell => exact stages_have_cells
  | |- MatchSameKeys => exact same_keys
  | |- MatchOppositeRoles => exact opposite_roles
  | |- MatchContributivePartners => exact contributive_partners
  | |- MatchRightPeer => exact right_peer
  | |- MatchDistinctStages => exact distinct_stages
  | |- MatchNoThirdPartner => exact no_third_partner
  | |- HonestRun _ => messages_are_passed_on
  | |- _ => cell
  end.
