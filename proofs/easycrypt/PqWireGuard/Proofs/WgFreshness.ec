(* A Test that a property is about is fresh, unless the property's formula holds. *)
require import AllCore List.
require import WgPrimitives WgHandshake WgParties WgGame WgFormulas WgPlanning.

lemma fresh_unless_it_fails it s b : is_about it s b =>
  fresh (if it = ForwardSecrecy then all_reasons else all_but_binding) s b \/ fails it (compromises_in s b).
proof.
rewrite /is_about /fresh /fails /compromises_in /all_reasons /all_but_binding (fun_if (has _)) /predC /= =>
  [#] -> -> /=.
have := partner_is (same_identifier s b) (oget b.`tested) (oget (partner (same_identifier s b) (oget b.`tested))).
move: (partner _ _) => found; move: (oget b.`tested) => a; move: (sent_is_secret a.`leaked_before _) => safe.
rewrite /sent_is_secret /ephemeral_is_secret /are_mutual /predC /host.
move: (psk_is_secret _ _) (is_secret b.`leaked) (same_identifier s b) => psk secret same.
have named : forall u, get_as_Party (Party u) = Some u by done.
by case: found => [|y] /=; case: (a.`who.`role) => /= /#.
qed.
