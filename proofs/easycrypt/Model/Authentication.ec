(* What a cell of the table means by "authenticated". *)
require import AllCore List.
require import Session Primitives Variants Kemtls.

(* Stage i of session n has a partner, which is a session of its peer and has the same key. It has
   no other, unless the stage can be replayed. *)
op is_authentic keys coins (g : books) (n i : int) =
  exists m, partners g n m i /\
    pid (session g n) i = Some (session g m).`owner /\
    key_of (context_of keys coins g n) g n i = key_of (context_of keys coins g m) g m i /\
    (replayable (session g n).`role i \/ forall m', partners g n m' i => m' = m).

(* The table authenticates a stage at j, which has accepted while the peer was not corrupted, and
   yet the stage is not authentic. *)
op authentication_fails keys coins (g : books) =
  exists n i j, 1 <= i /\ authenticated_at (session g n) i = Some j /\ accepted g n j /\
    !peer_corrupted_before g n j /\ !is_authentic keys coins g n i.
