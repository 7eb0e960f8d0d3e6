(* The four variants of KEMTLS as data: who sends what, which secrets and stages there are, and
   what is claimed of each stage. The messages of a handshake decide its variant. *)
require import AllCore List.
require import Session Primitives.

type variant = [ Sauth | Mutual | PdkSauth | PdkMutual ].

op is_pdk (v : variant) = v = PdkSauth \/ v = PdkMutual.
op is_mutual (v : variant) = v = Mutual \/ v = PdkMutual.

op opposite (r : role) = if r = Client then Server else Client.

(* ---- What has been negotiated ---- *)

(* Each of these is false until the message that decides it. *)
type flow = {
  offers    : bool;  (* the client's hello offers a pre-distributed key *)
  announces : bool;  (* and says that a certificate follows *)
  declines  : bool;  (* the server's hello takes no such key *)
  asks      : bool;  (* the server has asked for a certificate *)
  answers   : bool;  (* and the client has sent one *)
}.

op offer_in (m : message) = omap (fun (it : _ * _ * _) => it.`3) (get_as_PdkClientHello m).

op [opaque smt_opaque] flow_of (t : message list) =
  let at = nth EncryptedExtensions t in
  {| offers = offer_in (at 0) <> None;
     announces = oapp early_certificate false (offer_in (at 0));
     declines = get_as_ServerHello (at 1) <> None;
     asks = get_as_CertificateRequest (at 3) <> None;
     answers = get_as_Certificate (at 6) <> None |}.

op pdk (f : flow) = f.`offers /\ !f.`declines.
op mutual (f : flow) = if pdk f then f.`announces else f.`asks /\ f.`answers.
op falls_back (f : flow) = f.`offers /\ f.`declines.

(* After a fallback, and where a request for a certificate is declined, the variant is what remains. *)
op variant_of (f : flow) =
  if pdk f then (if mutual f then PdkMutual else PdkSauth) else if mutual f then Mutual else Sauth.

(* ---- The messages ---- *)

type kind = [
  | Hello          (* ClientHello *)
  | Answer         (* ServerHello *)
  | Extensions     (* EncryptedExtensions *)
  | Request        (* CertificateRequest, or at once the server's certificate *)
  | Identity       (* Certificate *)
  | Response       (* the client's certificate, or an empty one *)
  | Encapsulation  (* a ciphertext for the peer's long-term key *)
  | Confirmation   (* Finished *)
].

(* Each message of the transcript with its author, and the stage whose key seals it. 0 is none. *)
op script (f : flow) : (role * kind * int) list =
  if pdk f /\ !mutual f then
    [(Client, Hello, 0); (Server, Answer, 0); (Server, Extensions, 3); (Server, Confirmation, 3);
     (Client, Confirmation, 2)]
  else if pdk f then
    [(Client, Hello, 0); (Client, Identity, 1); (Server, Answer, 0); (Server, Extensions, 3);
     (Server, Encapsulation, 3); (Server, Confirmation, 3); (Client, Confirmation, 2)]
  else
    [(Client, Hello, 0); (Server, Answer, 0); (Server, Extensions, 3); (Server, Request, 3)] ++
    (if !f.`asks then [(Client, Encapsulation, 2)]
     else [(Server, Identity, 3); (Client, Encapsulation, 2); (Client, Response, 4)] ++
       if f.`answers then [(Server, Encapsulation, 5)] else []) ++
    [(Client, Confirmation, 4); (Server, Confirmation, 5)].

(* A place is an index into the script, and so into a transcript. *)
op hello_place (f : flow) (r : role) = if r = Client then 0 else if pdk f /\ mutual f then 2 else 1.

op finished_place (f : flow) (r : role) =
  if pdk f then (if mutual f then 5 else 3) + b2i (r = Client)
  else (if mutual f then 8 else if f.`asks then 7 else 5) + b2i (r = Server).

(* ---- The shared secrets ---- *)

(* ss_e, the secret for a pre-distributed key, and those for the long-term keys of the server and
   of the client in their certificates. A client that falls back has made both SsP and SsS. *)
type source = [ SsE | SsP | SsS | SsC ].

op is_used (f : flow) (s : source) =
  if s = SsP then f.`offers else if s = SsS then !pdk f else s = SsE \/ mutual f.

op kem_for (s : source) = if s = SsE then Ephemeral else LongTerm.
op encapsulator (s : source) = if s = SsP \/ s = SsS then Client else Server.

(* The secret that a role encapsulates to a long-term key: at first, or again after a fallback. *)
op long_term_source (f : flow) (r : role) (again : bool) =
  if r = Server then SsC else if f.`offers /\ !again then SsP else SsS.

(* Which of its coins the encapsulator takes: those for the KEM, and whether it uses that again. *)
type draw = kem * bool.

op draw_for (f : flow) (s : source) : draw = (kem_for s, s = SsS /\ f.`offers).

(* Where the transcript has the public key, and the ciphertext. *)
op key_place (f : flow) (s : source) =
  if s = SsE \/ s = SsP then 0 else if s = SsS then 3 + b2i f.`asks else if pdk f then 1 else 6.

op ciphertext_place (f : flow) (s : source) =
  if s = SsE then hello_place f Server
  else if s = SsP then 0 else if pdk f /\ s = SsC then 4 else key_place f s + 1.

(* The key schedule has three layers, each of which takes in one secret. They are HS, AHS and MS,
   or with a pre-distributed key ES, HS and MS. *)
op server_source (f : flow) = if pdk f then SsP else SsS.

op is_input (f : flow) (s : source) = s = SsE \/ s = server_source f \/ (s = SsC /\ mutual f).

op layer_of (f : flow) (s : source) =
  if s = SsP then 0 else if s = SsE then b2i (pdk f) else if s = SsS then 1 else 2.

(* ---- The stages ---- *)

(* Stage 1 is that of a pre-distributed key, so a full handshake begins at 2, after a fallback too.
   The game takes the exporter secret for one more stage, which follows SATS at once. *)
op stages (f : flow) = if pdk f then 6 else 8.

op exporter_stage (f : flow) = if pdk f then 5 else 8.

(* The game's number for a stage of the table. *)
op stage_in (v : variant) (i : int) = if is_pdk v /\ i < 5 then i else i + 1.

(* The stage that comes before the ephemeral secret. *)
op early (i : int) = i <= 1.

op stage_label (f : flow) (i : int) =
  if early i then Ets else if i = 2 then Chts else if i = 3 then Shts
  else if i = exporter_stage f then Exporter else if i = 6 then Cats
  else if i = exporter_stage f - 1 then Sats else if i = 4 then Cahts else Sahts.

op stage_layer (f : flow) (i : int) =
  if early i then 0 else if i <= 3 then layer_of f SsE else if !pdk f /\ i <= 5 then 1 else 2.

(* The number of messages that a stage covers. *)
op stage_length (f : flow) (i : int) =
  if early i then 1
  else if stage_layer f i < 2 then ciphertext_place f (if i <= 3 then SsE else SsS) + 1
  else finished_place f (if i = 6 then Client else Server) + 1.

(* A client that has fallen back has a second handshake, to which this stage belongs. *)
op after_fallback (f : flow) (r : role) (i : int) = r = Client /\ falls_back f /\ !early i.

(* The secret that the role encapsulates to the peer that it has at this stage. *)
op peer_source (f : flow) (r : role) (i : int) = long_term_source f r (after_fallback f r i).

(* ---- The table ---- *)

(* Whether the role learns who its peer is, and the stage at which it checks the peer's Finished. *)
op authenticates_in (v : variant) (r : role) = r = Client \/ is_mutual v.

op checks_at_in (v : variant) (r : role) = if r = Server then 6 else if is_pdk v then 4 else 7.

op secrecy_in (v : variant) (r : role) (i j : int) =
  if early i then NoFs
  else if !authenticates_in v r then Wfs1
  else if checks_at_in v r <= j then Fs
  else if r = Client then (if is_pdk v \/ 4 <= i then Wfs2 else Wfs1)
  else if is_pdk v /\ 4 <= i then Wfs2 else Wfs1.

(* The early stage of a client that falls back is never authenticated. *)
op authenticated_in (v : variant) (r : role) (i : int) =
  if authenticates_in v r /\ (early i => is_pdk v) /\ i <= checks_at_in v r then Some (checks_at_in v r) else None.

(* Several servers may accept one client's early stage. *)
op replayable (r : role) (i : int) = r = Client /\ early i.
