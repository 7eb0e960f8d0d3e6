(** What the attacks on broken protocols share. Each of those compiles only with the edits of its
    mutant in claims/pq-wireguard/coq.toml. *)

From KemProof Require Export PqWireGuard.Witnesses.Played.

Definition l : link := honest_link Original DefaultPsk.
Definition s : session := honest_session Original DefaultPsk.
Definition honest_notes : list note := [Greets s; Greeted s; Answers s; Accepts Initiator s; Stores s; Accepts Responder s].

Definition hello_to_bob (h : hello) (sid_i : term) : Move := Hand 1 (init_hello h sid_i (Encaps (spk bob) (shk1 h) nothing)).

Ltac as_played := apply played_summary; vm_compute; reflexivity.
Ltac is_known := apply surely_knows_sound; by_computation.
Ltac first_key_is_known := eexists; split; [now left | is_known].

(** Closes a goal by [excuse : has w v a], where nothing that was given or revealed is that value. *)
Ltac had_not sum excuse :=
  let member := fresh in
  destruct excuse as [excuse | (? & member%(was_stolen sum) & excuse)];
  [ first [discriminate excuse | contradiction excuse | now apply excuse]
  | repeat (destruct member as [<- | member]; [contradiction excuse |]); destruct member ].
