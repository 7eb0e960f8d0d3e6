(* An attacker that lets two parties shake hands, leaks secrets, and tests one side. *)
require import AllCore List Distr.
require import WgPrimitives WgHandshake WgParties WgGame.

op opens_what_is_sealed = forall k h t, unseal k h (seal k h (Some t)) = Some t.

(* The chance that two parties have the same name, and so refuse each other. *)
op same_name =
  mu (random_key `*` random_key) (fun (x : _ * _) => name_of (public_key x.`1) = name_of (public_key x.`2)).

op run_of (r : role) : run = (if r = Initiator then 0 else 1, 0).

op setting_for (it : profile) (other : party) =
  {| profile = it; peer = Party other; link_key = Configured 0; sid = witness; timestamp = witness |}.

op packet_in (a : answer) = oget (get_as_Sent a).

(* The secrets that must not leak if this reason is to apply to this role. All others may. *)
op spared (r : reason) (tested : role) =
  let sender = if r = BySentSecret then tested else if tested = Initiator then Responder else Initiator in
  if r = ByPsk then [Psk 0]
  else if r = ByEphemeralSecret then [Esk (run_of Initiator); E (run_of Responder)]
  else [Ssk (if sender = Initiator then 1 else 0); R (run_of sender)].

(* What it does is set beforehand. It guesses true if the Test is answered, and as it expects. *)
module Script = {
  var profile : profile
  var tested : role
  var leaks : secret list
  var expects : answer -> bool
}.

module Eavesdropper (O : Queries) = {
  import var Script

  proc guess() : bool = {
    var a, rest;
    a <@ O.ask(Initiate (run_of Initiator) (setting_for profile 1));
    a <@ O.ask(Respond (run_of Responder) (setting_for profile 0) (packet_in a) None);
    a <@ O.ask(ReadResponse (run_of Initiator) (packet_in a));
    a <@ O.ask(ReadConfirmation (run_of Responder) (packet_in a) None);
    rest <- leaks;
    while (rest <> []) {
      a <@ O.ask(Leak (head witness rest));
      rest <- behead rest;
    }
    a <@ O.test(run_of tested);
    return a <> Refused /\ expects a;
  }
}.
