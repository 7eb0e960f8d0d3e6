(* What it means for the protocol to conform to the specification. Each side is a function from the
   messages that a session is given to what it does, and the two functions must be equal. *)
require import AllCore List.
require import Session Primitives Variants Kemtls HonestRun.

(* One thing that a session does. An accepted stage has a number, a session identifier and a key. *)
type observation = [
  | Sent of wire
  | TookPeer of party
  | CheckedFinished
  | AcceptedStage of int & ident & key
  | Exported of key
  | Refused
].

(* All that a session does on these messages. The list may end anywhere. *)
type behaviour = wire list -> observation list.

op [opaque] perform (first : observation) (rest : behaviour) : behaviour =
  fun given => first :: rest given.

(* ---- The protocol's side ---- *)

(* What has been observed, and the session after it. *)
type history = observation list * run.

(* The specification numbers the stages as the table does. *)
op acceptance (c : knowledge) (y : run) =
  let i = y.`stage in
  if i = exporter_stage then Exported (stage_key c y i)
  else AcceptedStage (if exporter_stage < i then i - 1 else i) (sid y i) (stage_key c y i).

(* A session takes its peer when the peer's certificate enters its transcript. *)
op observe (c : knowledge) (x : run) (r : (message list, wire) reaction) : history =
  let y = after_step x r in
  let peer = peer_source x.`role in
  let accepts = r.`outcome = Accepted in
  ((if is_used peer /\ size x.`state <= key_place peer < size y.`state then [TookPeer (oget (pid y))]
    else []) ++
   map Sent r.`output ++
   (if accepts /\ y.`stage = checks_at x.`role then [CheckedFinished] else []) ++
   (if accepts then [acceptance c y] else []) ++
   (if r.`outcome = Rejected then [Refused] else []),
   y).

(* One Send, in a game with no Test. *)
op send_query (c : knowledge) (x : run) (m : wire input) = observe c x (step c (stage_key c x) x m).

op has_ended (x : run) = x.`status = Rejected \/ stages <= x.`stage.

op waits (x : run) = !has_ended x /\ x.`status = Running /\ author (size x.`state) <> x.`role.

(* A paused session is continued, and one whose turn it is sends. *)
op own_step (c : knowledge) (h : history) : history =
  let x = h.`2 in
  if has_ended x \/ waits x then h
  else let later = send_query c x (if x.`status = Accepted then Continue else Init) in
    (h.`1 ++ later.`1, later.`2).

(* Each such step adds a message or ends a pause. *)
op own_steps (c : knowledge) (h : history) = iter (size script + stages) (own_step c) h.

op on_messages (c : knowledge) (x : run) (given : wire list) : observation list =
  with given = [] => []
  with given = w :: later =>
    if has_ended x then []
    else let h = own_steps c (send_query c x (Deliver w)) in h.`1 ++ on_messages c h.`2 later.

op [opaque] from_now (c : knowledge) (x : run) : behaviour = on_messages c x.

op after (c : knowledge) (h : history) : behaviour =
  let all = own_steps c h in foldr perform (from_now c all.`2) all.`1.

op new_run (r : role) (own : party) (peer : party option) : run =
  {| owner = own; intended = peer; role = r; stage = 0; status = Running; state = [] |}.

(* As in the specification, a client means to reach one server, and a server takes any client. *)
op behaviour_of (r : role) (c : knowledge) (own peer : party) : behaviour =
  if r = Client then after c (send_query c (new_run r own (Some peer)) Init)
  else from_now c (new_run r own None).

(* ---- The specification's side: the words of Generated/Handshakes.ec ---- *)

op [opaque] complete : behaviour = fun _ => [].

op [opaque] provided (checks : bool) (rest : behaviour) : behaviour =
  if checks then rest else perform Refused complete.

(* `under` is the key, or None in the clear. `place` counts the messages before this one. *)
op on_wire (under : key option) (place : int) (m : message) =
  if under = None then Clear m else Sealed (seal (oget under) place m).

op opened (under : key option) (place : int) (w : wire) =
  if under = None then get_as_Clear w else obind (unseal (oget under) place) (get_as_Sealed w).

op [opaque] receive (under : key option) (place : int) (rest : message -> behaviour) : behaviour =
  fun given =>
    if given = [] then []
    else oapp rest (perform Refused complete) (opened under place (head witness given)) (behead given).

(* A chain is a party and a key. *)
type chain = party * pkey.

op chain_of (c : knowledge) (u : party) : chain = (u, c.`directory u).

(* The specification leaves it to its caller which chains are valid. Here a valid one binds a party
   to its key, and names the peer if one is asked for. That may be the session's own party. *)
op is_valid_chain (c : knowledge) (own : party) (peer : party option) (it : chain) =
  it.`2 = c.`directory it.`1 /\ is_party it.`1 /\ (peer = None \/ peer = Some it.`1).

op certificate (it : chain) = Certificate it.`1 it.`2.

op pdk_client_hello n pk (it : chain) ct early = PdkClientHello n pk it.`1 it.`2 ct early.

op took_peer (it : chain) = TookPeer it.`1.

op tag_in (m : message) = oget (get_as_Finished m).

(* ---- Conformance ---- *)

(* It takes the session's keys and coins, its own party, and the server that a client means. *)
type program = knowledge -> party -> party -> behaviour.

op implements (r : role) (p : program) = forall c own peer, behaviour_of r c own peer = p c own peer.

op is_last_stage (o : observation) =
  omap (fun (it : _ * _ * _) => it.`1) (get_as_AcceptedStage o) = Some (stages - 1).

op [opaque] reaches_the_end (b : behaviour) = exists given, has is_last_stage (b given).

(* Some messages pass all of the program's checks, as party 0 with the peer 1. *)
op can_complete (p : program) =
  opens_what_is_sealed => 1 < max_parties => forall c, reaches_the_end (p c 0 1).

(* There is a program for each role. With any keys and coins, the role does what its program does. *)
op conforms (handshake : (role * program) list) =
  Client \in unzip1 handshake /\ Server \in unzip1 handshake /\
  all (fun (it : _ * _) => implements it.`1 it.`2 /\ can_complete it.`2) handshake.
