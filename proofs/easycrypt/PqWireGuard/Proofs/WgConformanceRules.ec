(* One rule for each kind of line of a program. Generated/WgConforming.ec applies them in turn. *)
require import AllCore.
require import WgHandshake WgConformance.

lemma behaviour_starts r : behaviour_of r = if r = Initiator then as_initiator else as_responder.
proof. by rewrite /behaviour_of. qed.

lemma same_receive rest rest' : (forall p, rest p = rest' p) => receive rest = receive rest'.
proof. by move=> /fun_ext ->. qed.

lemma same_checks (checks checks' : bool) rest rest' :
  (checks <=> checks') => (checks => rest = rest') => provided checks rest = provided checks' rest'.
proof. by rewrite /provided => <-; case: checks. qed.

lemma same_action a rest rest' : rest = rest' => perform a rest = perform a rest'.
proof. by move=> ->. qed.
