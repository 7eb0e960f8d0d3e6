(* Attackers that show the game not to be empty. *)
require import AllCore List Distr.
require import WgPrimitives WgHandshake WgParties WgGame.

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

(* It lets two parties shake hands, leaks secrets, and tests one side, as is set beforehand.
   It guesses true if the Test is answered, and as it expects. *)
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

(* ---- Attackers of a broken AEAD, in the original profile. Each guesses true if its Test is answered. ---- *)

op aead_ignores_keys = forall k h k' h' t, seal k h t = seal k' h' t.

(* Whoever knows the coins can send the same secret to another key, as with Classic McEliece. *)
op secret_ignores_public_key = forall spk spk' coins, (encapsulate spk coins).`2 = (encapsulate spk' coins).`2.

op spk_in (a : answer) = oget (get_as_Published a).
op secret_in (a : answer) = head witness (oget (get_as_Keys a)).

op sent_to (spk : answer) (m : message) : packet = (m, mac (hash_to_key [Label M1; Spk (spk_in spk)]) m).

op made_up (spk : answer) = sent_to spk (RespHello witness witness witness witness (seal witness witness None)).

(* It answers an initiator in the responder's place. *)
module Impostor (O : Queries) = {
  proc guess() : bool = {
    var spk, a;
    spk <@ O.ask(PublicKey 0);
    a <@ O.ask(Initiate (run_of Initiator) (setting_for Original 1));
    a <@ O.ask(ReadResponse (run_of Initiator) (made_up spk));
    a <@ O.test(run_of Initiator);
    return a <> Refused;
  }
}.

op renamed (spk name a : answer) =
  let hello = as_hello (packet_in a) in
  sent_to spk (InitHello hello.`1 hello.`2 hello.`3 (seal witness witness (Some (name_of (spk_in name)))) hello.`5).

op redirected (spk sigma r a : answer) =
  let response = as_response (packet_in a) in
  let ct3 = (encapsulate (spk_in spk) (hedge (secret_in sigma) (secret_in r))).`1 in
  sent_to spk (RespHello response.`1 response.`2 response.`3 ct3 response.`5).

(* It makes the responder take party 0 for party 2, and sends the responder's secret on to party 0. *)
module Misbinder (O : Queries) = {
  proc guess() : bool = {
    var spk0, spk1, spk2, sigma, r, a;
    spk0 <@ O.ask(PublicKey 0);
    spk1 <@ O.ask(PublicKey 1);
    spk2 <@ O.ask(PublicKey 2);
    a <@ O.ask(Initiate (run_of Initiator) (setting_for Original 1));
    a <@ O.ask(Respond (run_of Responder) (setting_for Original 2) (renamed spk1 spk2 a) None);
    sigma <@ O.ask(Leak (Sigma 1));
    r <@ O.ask(Leak (R (run_of Responder)));
    a <@ O.ask(ReadResponse (run_of Initiator) (redirected spk0 sigma r a));
    a <@ O.test(run_of Initiator);
    return a <> Refused;
  }
}.
