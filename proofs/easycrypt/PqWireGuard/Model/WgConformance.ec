(* What it means for the model to conform to the specification. Each side is a function from the
   packets that a run is given to its answers, and the two functions must be equal. *)
require import AllCore List.
require import WgPrimitives WgHandshake WgParties WgGame.

(* The profile, and whether a pre-shared key is configured. Only conformance fixes them. *)
op variant : profile * bool.

(* One run, with all that it is started with, and the timestamps that it finds stored in R1 and R3. *)
type context = {
  drawn : secrets;
  own_run : run;
  other : peer;
  psk_number : int;
  fresh_sid : sid;
  now : text;
  stored_first : text;
  stored_then : text
}.

(* All answers to these packets, up to the first refusal. The list may end anywhere. *)
type behaviour = packet list -> answer list.

op [opaque] complete : behaviour = fun _ => [].

op [opaque] perform (first : answer) (rest : behaviour) : behaviour = fun given => first :: rest given.

op [opaque] provided (checks : bool) (rest : behaviour) : behaviour =
  if checks then rest else perform Refused complete.

op [opaque] receive (rest : packet -> behaviour) : behaviour =
  fun given => if given = [] then [] else rest (head witness given) (behead given).

(* ---- The model's side: the checks and replies of the game's queries, and a Reveal at the end ---- *)

op setting_in (it : context) = {|
  profile = variant.`1; peer = it.`other; link_key = if variant.`2 then Configured it.`psk_number else Default;
  sid = it.`fresh_sid; timestamp = it.`now
|}.

op session_in (it : context) (r : role) (given : packet option) =
  {| run = it.`own_run; role = r; setting = setting_in it; received = given |}.

op checked (it : context) (x : session) (q : query) =
  provided (passes (view_of (outputs_of it.`drawn) x) (keys_of it.`drawn x) q).

op replied (it : context) (x : session) (q : query) =
  perform (reply (view_of (outputs_of it.`drawn) x) (keys_of it.`drawn x) q).

op as_initiator (it : context) =
  let waiting = session_in it Initiator None in
  let start = Initiate it.`own_run (setting_in it) in
  checked it waiting start (replied it waiting start (receive (fun response =>
  let x = session_in it Initiator (Some response) in
  let read = ReadResponse it.`own_run response in
  checked it x read (replied it x read (replied it x (Reveal it.`own_run) complete))))).

(* The specification refuses a peer with the host's own key before any packet comes. *)
op as_responder (it : context) =
  provided (has_peer (view_of (outputs_of it.`drawn) (session_in it Responder None))) (receive (fun hello =>
  let x = session_in it Responder (Some hello) in
  let respond = Respond it.`own_run (setting_in it) hello (Some it.`stored_first) in
  checked it x respond (replied it x respond (receive (fun confirmation =>
  checked it x (ReadConfirmation it.`own_run confirmation (Some it.`stored_then))
    (replied it x (Reveal it.`own_run) complete)))))).

(* ---- The specification's side: the words of Generated/WgHandshakes.ec ---- *)

op own_ssk (it : context) = it.`drawn (Ssk it.`own_run.`1).
op own_sigma (it : context) = it.`drawn (Sigma it.`own_run.`1).
op own_r (it : context) = it.`drawn (R it.`own_run).
op own_esk (it : context) = it.`drawn (Esk it.`own_run).
op own_e (it : context) = it.`drawn (E it.`own_run).
op configured_psk (it : context) = it.`drawn (Psk it.`psk_number).
op peers_spk (it : context) = key_of_peer (outputs_of it.`drawn) it.`other.

op hello_packet sid_i epk ct1 ltk sealed_time m1 : packet = (InitHello sid_i epk ct1 ltk sealed_time, m1).
op response_packet sid_r sid_i ct2 ct3 zero m1 : packet = (RespHello sid_r sid_i ct2 ct3 zero, m1).
op confirmation_packet sid_i sid_r conf m1 : packet = (InitConf sid_i sid_r conf, m1).

op sid_in_hello (m : message) = (oget (get_as_InitHello m)).`1.
op epk_in (m : message) = (oget (get_as_InitHello m)).`2.
op ct1_in (m : message) = (oget (get_as_InitHello m)).`3.
op ltk_in (m : message) = (oget (get_as_InitHello m)).`4.
op time_in (m : message) = (oget (get_as_InitHello m)).`5.

op sid_r_in_response (m : message) = (oget (get_as_RespHello m)).`1.
op sid_i_in_response (m : message) = (oget (get_as_RespHello m)).`2.
op ct2_in (m : message) = (oget (get_as_RespHello m)).`3.
op ct3_in (m : message) = (oget (get_as_RespHello m)).`4.
op zero_in (m : message) = (oget (get_as_RespHello m)).`5.

op sid_i_in_confirmation (m : message) = (oget (get_as_InitConf m)).`1.
op sid_r_in_confirmation (m : message) = (oget (get_as_InitConf m)).`2.
op conf_in (m : message) = (oget (get_as_InitConf m)).`3.

op accepted_keys (tk_i tk_r exported : key) = Keys [tk_i; tk_r; exported].

(* ---- Conformance ---- *)

type program = context -> behaviour.

op [opaque] behaviour_of (r : role) : program = if r = Initiator then as_initiator else as_responder.

op implements (r : role) (p : program) = forall it, behaviour_of r it = p it.

(* There is a program for each role. With any secrets, the role does what its program does. *)
op conforms (handshake : (role * program) list) =
  Initiator \in unzip1 handshake /\ Responder \in unzip1 handshake /\
  all (fun (it : _ * _) => implements it.`1 it.`2) handshake.
