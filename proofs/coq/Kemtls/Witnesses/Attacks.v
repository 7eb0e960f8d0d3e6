(** Concrete attacks on the five over-claims, and the replay of PDK stage 1. *)

From KemProof Require Export Kemtls.Witnesses.Checks.

(** The attacker plays a client, and shows the certificate of a party that is never corrupted. *)
Definition false_client := alone Server Mutual 3.

Example false_client_is_taken_for_the_client :
  some_report (played false_client)
    (fun _ n => match n with Peer _ chain => is_chain_of the_client chain | _ => false end) = true.
Proof. by_computation. Qed.

Ltac known_to_a_false_client := apply (refute_wfs2 false_client); by_computation.
Ltac accepted_from_a_false_client := apply (refute_authentication false_client); by_computation.

(** Whoever sends the last Finished never learns whether it arrived. *)
Ltac last_finished_is_dropped v := apply (refute_authentication (last_message_dropped v)); by_computation.

(** Stage 1 rests on the server's long-term key alone, which opens it however late it is stolen. *)
Ltac server_is_corrupted_afterwards v :=
  apply (refute_forward_secrecy (honest v) (take (Corrupt the_server))); by_computation.

(** The client's hello goes to a second server run as well. *)
Definition replayed (v : variant) : plan := begin 2 (server_for v) the_server ++ first_flights 1 v ++ pass_on 0 2.

Lemma refute_accepted_once v :
  (let w := played (replayed v) in
   some_acceptance w 0 v Client 1 (fun _ id key =>
     forallb (fun run => some_acceptance w 0 v Server 1 (fun r id' key' =>
                           (run =? r)%nat && same_id id id' && same key key')) [1; 2])) = true ->
  ~ FirstStageAcceptedOnce v.
Proof.
  intros (c & id & key & C & servers)%some_acceptance_iff claim. rewrite forallb_forall in servers.
  assert (S : forall r, In r [1; 2] -> accepted (played (replayed v)) r 0 v Server 1 id key).
  { intros r (? & ? & ? & A & found)%servers%some_acceptance_iff. rewrite !andb_true_iff in found.
    now destruct found as [[<-%Nat.eqb_eq <-%same_id_eq] <-%same_eq]. }
  enough (1 = 2) by discriminate.
  apply (claim _ c 1 2 id key (played_is_reachable _) C); apply S; cbn; auto.
Qed.

Ltac hello_is_replayed := apply refute_accepted_once; by_computation.
