(* One client and one server, and the handshake that they have if all messages pass unchanged. *)
require import AllCore List.
require import Session Primitives Variants Kemtls.

(* ---- Scenarios ---- *)

(* The two parties may be the same. The client may hold the server's certificate, another party's, or none. *)
type scenario = {
  client_party  : party;
  server_party  : party;
  client_config : config;
  server_config : config;
}.

op party_of (sc : scenario) (r : role) = if r = Client then sc.`client_party else sc.`server_party.
op config_for (sc : scenario) (r : role) = if r = Client then sc.`client_config else sc.`server_config.

(* The party whose certificate the client holds, or else the server's. *)
op first_peer (sc : scenario) = odflt sc.`server_party sc.`client_config.`cached.

(* A client means to reach the server, unless it holds another party's certificate. A server takes any client. *)
op intended_by (sc : scenario) (r : role) =
  if r = Client /\ first_peer sc = sc.`server_party then Some sc.`server_party else None.

(* What the two sessions should negotiate. *)
op flow_for (sc : scenario) =
  let c = sc.`client_config in let wanted = sc.`server_config.`wants in
  let taken = c.`cached = Some sc.`server_party /\ wanted <> (if c.`has_certificate then Off else Required) in
  {| offers = c.`cached <> None; announces = c.`cached <> None /\ c.`has_certificate; declines = !taken;
     asks = !taken /\ wanted <> Off; answers = !taken /\ wanted <> Off /\ c.`has_certificate |}.

(* The parties exist, the client has a certificate if it must, and it may fall back if it must. *)
op is_viable (sc : scenario) =
  is_party sc.`client_party /\ is_party sc.`server_party /\ is_party (first_peer sc) /\
  (sc.`server_config.`wants = Required => sc.`client_config.`has_certificate) /\
  (falls_back (flow_for sc) => fallback).

(* The flows of all viable scenarios. *)
op flows =
  let flow = fun offers announces declines asks answers =>
    {| offers = offers; announces = announces; declines = declines; asks = asks; answers = answers |} in
  [flow false false true  false false;   (* sauth *)
   flow false false true  true  false;   (* sauth, as the request is declined *)
   flow false false true  true  true;    (* mutual *)
   flow true  false false false false;   (* pdk-sauth *)
   flow true  true  false false false;   (* pdk-mutual *)
   flow true  false true  false false;   (* from pdk-sauth to sauth *)
   flow true  false true  true  false;   (* the same, and the request is declined *)
   flow true  true  true  false false;   (* from pdk-mutual to sauth *)
   flow true  true  true  true  true].   (* from pdk-mutual to mutual *)

(* The first stage that both sessions have. *)
op first_shared (f : flow) = if pdk f then 1 else 2.

(* A stage at which the client has wfs2, but has not checked the server's Finished. *)
op implicit_stage (f : flow) = if pdk f then 3 else 4.

(* ---- What is sent ---- *)

type line = role * kind * int.

(* After a fallback, the client's early certificate is sent but never read. *)
op drops (f : flow) = f.`announces /\ f.`declines.
op is_dropped (f : flow) (k : int) = drops f /\ k = 1.

op lines (f : flow) : line list =
  if drops f then (Client, Hello, 0) :: (Client, Identity, 1) :: behead (script f) else script f.

op line (f : flow) (k : int) = nth witness (lines f) k.

(* The number of lines that are sent up to stage i. Where there is no stage 1, the hello counts for it. *)
op lines_to (f : flow) (i : int) = if i <= 0 then 0 else stage_length f i + b2i (drops f /\ !early i).

(* All that the messages depend on. `tags r` is the MAC in the Finished of role r. *)
type exchange = {
  scenario : scenario;
  flow     : flow;
  values   : role -> public_values;
  tags     : role -> key;
}.

(* The party u with its key, as role r knows it. *)
op certified (h : exchange) (r : role) (u : party) = (u, (h.`values r).`certified_key u).

op certificate_of (h : exchange) (r : role) =
  let u = party_of h.`scenario r in Certificate u (certified h r u).`2.

op client_hello (h : exchange) =
  let me = h.`values Client in let to = certified h Client (first_peer h.`scenario) in
  if h.`flow.`offers then
    PdkClientHello me.`my_nonce me.`my_share
      {| cached_certificate = to; early_ciphertext = me.`my_ciphertext (LongTerm, false) to; names_suite = true;
         early_certificate = h.`flow.`announces |}
  else ClientHello me.`my_nonce me.`my_share.

op recipient_of (h : exchange) (s : source) =
  recipient_in s (if s = SsE \/ s = SsP then client_hello h else certificate_of h (opposite (encapsulator s))).

op ciphertext_of (h : exchange) (s : source) =
  (h.`values (encapsulator s)).`my_ciphertext (draw_for h.`flow s) (recipient_of h s).

op message_by (h : exchange) (r : role) (k : kind) : message =
  with k = Hello => client_hello h
  with k = Answer =>
    if pdk h.`flow then PdkServerHello (h.`values r).`my_nonce (ciphertext_of h SsE)
    else ServerHello (h.`values r).`my_nonce (ciphertext_of h SsE)
  with k = Extensions => EncryptedExtensions
  with k = Request => if h.`flow.`asks then CertificateRequest true else certificate_of h r
  with k = Identity => certificate_of h r
  with k = Response => if h.`flow.`answers then certificate_of h r else EmptyCertificate
  with k = Encapsulation =>
    if r = Client then ClientKemCiphertext (ciphertext_of h SsS) else ServerKemCiphertext (ciphertext_of h SsC)
  with k = Confirmation => Finished (h.`tags r).

op message_for (h : exchange) (l : line) = message_by h l.`1 l.`2.

(* Line k on the wire, if it is sealed under this key. *)
op wire_for (h : exchange) (key : key) (k : int) =
  let l = line h.`flow k in
  if l.`3 = 0 then Clear (message_for h l) else Sealed (seal key (k - b2i (drops h.`flow)) (message_for h l)).

(* ---- The attacker's moves ---- *)

(* The client's session is opened first. *)
op number (r : role) = if r = Client then 0 else 1.

(* One Send, whose output may be relayed to the other session. *)
type action = { mover : role; given : wire input; is_relayed : bool }.

op give (r : role) (m : wire input) = {| mover = r; given = m; is_relayed = false |}.

op pass_on (f : flow) (k : int) = [{| mover = (line f k).`1; given = Init; is_relayed = !is_dropped f k |}].

(* The moves from stage i - 1 to stage i, given those for each line. A session that is not paused ignores Continue. *)
op moves_to (f : flow) (for_line : int -> action list) (i : int) =
  give Client Continue :: give Server Continue :: flatten (map for_line (range (lines_to f (i - 1)) (lines_to f i))).

op moves_up_to (f : flow) (for_line : int -> action list) (i : int) =
  flatten (map (fun j => moves_to f for_line (j + 1)) (range 0 i)).
