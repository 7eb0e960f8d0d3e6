(** If the sid lacks ServerHello, two servers answer one hello, the attacker answers it too, and all three
    runs share a sid. This file compiles only with the edits of the mutant server-hello-not-logged in
    claims/kemtls/mutants.toml. *)

From KemProof Require Import Kemtls.Mutants.Partners.

Definition moves : plan :=
  begin 2 (server_for Sauth) the_server ++ first_flights 1 Sauth ++ pass_on 0 2 ++ forge 0 the_server.

Notation w := (played moves).
Notation R := (played_is_reachable moves).

Definition is_late (id : sid) : bool := negb (String.eqb (fst id) "ETS").

Theorem match_same_keys : ~ MatchSameKeys.
Proof.
  intros claim.
  destruct (one_sid w 0 Client 1 1 Server 1 (fun _ key key' => negb (same key key')))
    as (id & key & key' & A & B & differ);
    [by_computation |].
  now rewrite (claim _ _ _ _ _ _ _ _ _ _ _ _ _ R A B 1 _ _ _ _ _ _ (le_n 1) A B), same_refl in differ.
Qed.

Theorem match_opposite_roles : ~ MatchOppositeRoles.
Proof.
  intros claim. destruct (one_sid w 1 Server 1 2 Server 1 (fun id _ _ => is_late id)) as (id & ? & ? & A & B & late);
    [by_computation |].
  destruct (claim _ _ _ _ _ _ _ _ _ _ _ _ _ R A B eq_refl) as [[=] | [_ early]]. unfold is_late in late.
  now rewrite early in late.
Qed.

Theorem match_contributive_partners : ~ MatchContributivePartners.
Proof.
  intros claim. destruct (one_sid w 0 Client 1 1 Server 1 (fun id _ _ => is_late id)) as (id & ? & ? & A & B & late);
    [by_computation |].
  destruct (claim _ _ _ _ _ _ _ _ _ _ _ _ _ R A B eq_refl) as (hello & ? & heard & said).
  - intros [_ early]. unfold is_late in late. now rewrite early in late.
  - refine (no_reports w 0 1 (fun a b => match a, b with Heard t _, Said t' => same t t' | _, _ => false end)
              _ _ _ heard said (same_refl _)).
    by_refutation.
Qed.

Theorem match_no_third_partner : ~ MatchNoThirdPartner.
Proof.
  intros claim.
  destruct (one_sid w 0 Client 1 1 Server 1
    (fun id _ _ => is_late id && accepts w 2 Server 1 (fun id' _ => same_id id id')))
    as (id & ? & ? & A & B & [late (? & ? & C & <-%same_id_eq)%has_accepted]%andb_true_iff); [by_computation |].
  destruct (claim _ _ _ _ _ _ _ _ _ _ _ _ _ R A B _ _ _ _ _ C) as [[=] | [[=] | [[=] | early]]].
  unfold is_late in late. now rewrite early in late.
Qed.
