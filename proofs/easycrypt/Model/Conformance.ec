(* What it means for the protocol to conform to the specification. Each side is a function from the
   messages that a session is given to what it does, and the two functions must be equal. *)
require import AllCore List.
require import Session Primitives Variants Kemtls.

(* One thing that a session does. A fallback says whether the offer announced a certificate. An accepted
   stage has a number, a session identifier and a key. *)
type observation = [
  | Sent of wire
  | TookPeer of party
  | FellBack of bool
  | CheckedFinished
  | AcceptedStage of int & ident & key
  | Exported of key
  | Refused
].

(* All that a session does on these messages. The list may end anywhere. *)
type behaviour = wire list -> observation list.

op [opaque] perform (first : observation) (rest : behaviour) : behaviour =
  fun given => first :: rest given.

(* ---- The kinds of party ---- *)

type party_kind = [
  | AnonymousClient | CertifiedClient | AnonymousPdkClient | CertifiedPdkClient
  | ServerThatNeverAsks | ServerThatAsks | ServerThatInsists
].

op role_of (k : party_kind) =
  if k = ServerThatNeverAsks \/ k = ServerThatAsks \/ k = ServerThatInsists then Server else Client.

op holds_chain (k : party_kind) = k = AnonymousPdkClient \/ k = CertifiedPdkClient.
op is_certified (k : party_kind) = k = CertifiedClient \/ k = CertifiedPdkClient.

op demand_of (k : party_kind) =
  if k = ServerThatAsks then Optional else if k = ServerThatInsists then Required else Off.

op config_of (k : party_kind) (peer : party) =
  {| cached = if holds_chain k then Some peer else None; has_certificate = is_certified k; wants = demand_of k |}.

(* As in the specification, a client means to reach one server, and a server takes any client. *)
op new_run (k : party_kind) (own peer : party) : run =
  {| owner = own; intended = if role_of k = Client then Some peer else None; role = role_of k;
     stage = 0; status = Running; state = initial (config_of k peer) |}.

(* ---- The protocol's side ---- *)

(* What has been observed, and the session after it. *)
type history = observation list * run.

(* The specification numbers the stages as the table does, so this undoes `stage_in`. *)
op acceptance (c : knowledge) (y : run) =
  let i = y.`stage in let f = flow_in y in
  if i = exporter_stage f then Exported (stage_key c y i)
  else AcceptedStage (if pdk f /\ i < 5 then i else i - 1) (sid y i) (stage_key c y i).

(* How many long-term keys of peers the transcript holds. A client that falls back has a second. *)
op peers_taken (x : run) =
  count (fun s => has_recipient s (messages x)) (if x.`role = Client then [SsP; SsS] else [SsC]).

(* A client learns of a fallback from the server's hello, and the server decides on it. *)
op has_fallen_back (x : run) =
  if x.`role = Client then falls_back (flow_in x) else (flow_in x).`offers /\ !x.`state.`has_early.

op observe (c : knowledge) (x : run) (r : (state, wire) reaction) : history =
  let y = after_step x r in
  let accepts = r.`outcome = Accepted in
  ((if peers_taken x < peers_taken y then [TookPeer (oget (pid y y.`stage))] else []) ++
   (if has_fallen_back y /\ !has_fallen_back x then [FellBack (flow_in y).`announces] else []) ++
   map Sent r.`output ++
   (if accepts /\ y.`stage = checks_at y then [CheckedFinished] else []) ++
   (if accepts then [acceptance c y] else []) ++
   (if r.`outcome = Rejected then [Refused] else []),
   y).

(* One Send, in a game with no Test. *)
op send_query (c : knowledge) (x : run) (m : wire input) = observe c x (step c (stage_key c x) x m).

op has_ended (x : run) = x.`status = Rejected \/ last_stage x <= x.`stage.

op waits (x : run) = !has_ended x /\ x.`status = Running /\ author x <> x.`role.

(* A paused session is continued, and one whose turn it is sends. *)
op own_step (c : knowledge) (h : history) : history =
  let x = h.`2 in
  if has_ended x \/ waits x then h
  else let later = send_query c x (if x.`status = Accepted then Continue else Init) in
    (h.`1 ++ later.`1, later.`2).

op [opaque] own_steps_up_to (n : int) (c : knowledge) (h : history) = iter n (own_step c) h.

(* Each such step sends a message or ends a pause, and a session has at most 10 of the one and 8 of the other. *)
op own_steps (c : knowledge) (h : history) = own_steps_up_to 18 c h.

op on_messages (c : knowledge) (x : run) (given : wire list) : observation list =
  with given = [] => []
  with given = w :: later =>
    if has_ended x then []
    else let h = own_steps c (send_query c x (Deliver w)) in h.`1 ++ on_messages c h.`2 later.

op [opaque] from_now (c : knowledge) (x : run) : behaviour = on_messages c x.

op after (c : knowledge) (h : history) : behaviour =
  let all = own_steps c h in foldr perform (from_now c all.`2) all.`1.

op behaviour_of (k : party_kind) (c : knowledge) (own peer : party) : behaviour =
  let x = new_run k own peer in if role_of k = Client then after c (send_query c x Init) else from_now c x.

(* ---- The specification's side: the words of Generated/Handshakes.ec ---- *)

op [opaque] complete : behaviour = fun _ => [].

op [opaque] provided (checks : bool) (rest : behaviour) : behaviour =
  if checks then rest else perform Refused complete.

op [opaque] either (checks : bool) (rest otherwise : behaviour) : behaviour =
  if checks then rest else otherwise.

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
op is_valid_chain (c : knowledge) (peer : party option) (it : chain) =
  it.`2 = c.`directory it.`1 /\ is_party it.`1 /\ (peer = None \/ peer = Some it.`1).

op certificate (it : chain) = Certificate it.`1 it.`2.

op pdk_client_hello suite n pk (it : chain) ct early =
  PdkClientHello n pk
    {| cached_certificate = it; early_ciphertext = ct; names_suite = suite; early_certificate = early |}.

op took_peer (it : chain) = TookPeer it.`1.

op tag_in (m : message) = oget (get_as_Finished m).

(* ---- Conformance ---- *)

(* It takes the session's keys and coins, its own party, and the server that a client means. *)
type program = knowledge -> party -> party -> behaviour.

(* With any keys and coins, the role does what the program does. The specification's clients fall back. *)
op conforms_as (k : party_kind) (p : program) =
  (holds_chain k => fallback) => forall c own peer, behaviour_of k c own peer = p c own peer.

(* The flows of the complete handshakes that a kind of party can have. *)
op allows (k : party_kind) (f : flow) =
  (f.`announces => f.`offers) /\ (!f.`offers => f.`declines) /\ (f.`asks => !pdk f) /\ (f.`answers => f.`asks) /\
  if role_of k = Client then
    f.`offers = holds_chain k /\ f.`announces = (holds_chain k /\ is_certified k) /\ (f.`answers => is_certified k)
  else
    demand_of k <> (if mutual f then Off else Required) /\ (!pdk f => f.`asks = (demand_of k <> Off)).

(* The session accepts its last stage, with messages that have this flow. *)
op ends (f : flow) (o : observation) =
  omap (fun (it : _ * ident * _) => (it.`1, flow_of it.`2.`2)) (get_as_AcceptedStage o) =
  Some (if pdk f then 5 else 6, f).

op [opaque] reaches (f : flow) (b : behaviour) = exists given, has (ends f) (b given).

(* Some messages pass all checks on the way there, for party 0 with the peer 1. *)
op can_complete (p : program) (f : flow) =
  opens_what_is_sealed => 1 < max_parties => forall c, reaches f (p c 0 1).

(* Each handshake runs a variant from the start, or falls back, or has a request that is declined. *)
op declines_request (f : flow) = f.`asks /\ !f.`answers.
op runs (v : variant) (f : flow) = variant_of f = v /\ !falls_back f /\ !declines_request f.

(* Some client and some server allow such a handshake. Each kind that allows one does what its program does
   on any messages, whichever handshake they belong to, and that program can complete this one. *)
op conforms (programs : party_kind -> program) (such : flow -> bool) =
  (forall r, exists k f, role_of k = r /\ such f /\ allows k f) /\
  forall k f, such f => allows k f =>
    (forall c own peer, behaviour_of k c own peer = programs k c own peer) /\ can_complete (programs k) f.
