(* The four variants of KEMTLS as data: who sends what, which secrets and stages there are, and
   what is claimed of each stage. *)
require import AllCore List.
require import Session Primitives.

type variant = [ Sauth | Mutual | PdkSauth | PdkMutual ].

op is_pdk (v : variant) = v = PdkSauth \/ v = PdkMutual.
op is_mutual (v : variant) = v = Mutual \/ v = PdkMutual.

(* The variant that all sessions run. It is left open, so each theorem holds for all four. *)
op variant : variant.

op pdk = is_pdk variant.
op mutual = is_mutual variant.

op opposite (r : role) = if r = Client then Server else Client.

(* ---- The messages ---- *)

(* ClientHello, ServerHello, EncryptedExtensions, CertificateRequest, Certificate, a KEM ciphertext
   for the peer's long-term key, and Finished. *)
type kind = [ Hello | Answer | Extensions | Request | Identity | Encapsulation | Confirmation ].

(* Each message with its author, and the stage whose key seals it. 0 is none. *)
op script : (role * kind * int) list =
  if !pdk /\ !mutual then
    [(Client, Hello, 0); (Server, Answer, 0); (Server, Extensions, 2); (Server, Identity, 2);
     (Client, Encapsulation, 1); (Client, Confirmation, 3); (Server, Confirmation, 4)]
  else if !pdk then
    [(Client, Hello, 0); (Server, Answer, 0); (Server, Extensions, 2); (Server, Request, 2);
     (Server, Identity, 2); (Client, Encapsulation, 1); (Client, Identity, 3);
     (Server, Encapsulation, 4); (Client, Confirmation, 3); (Server, Confirmation, 4)]
  else if !mutual then
    [(Client, Hello, 0); (Server, Answer, 0); (Server, Extensions, 3); (Server, Confirmation, 3);
     (Client, Confirmation, 2)]
  else
    [(Client, Hello, 0); (Client, Identity, 1); (Server, Answer, 0); (Server, Extensions, 3);
     (Server, Encapsulation, 3); (Server, Confirmation, 3); (Client, Confirmation, 2)].

(* A place is an index into the script, and so into a transcript. *)
op [smt_opaque] author (place : int) = (nth witness script place).`1.
op [smt_opaque] kind_at (place : int) = (nth witness script place).`2.
op [smt_opaque] sealed_by (place : int) = (nth witness script place).`3.

op hello_place (r : role) = if r = Client then 0 else if pdk /\ mutual then 2 else 1.

op finished_place (r : role) =
  if pdk then (if mutual then 5 else 3) + b2i (r = Client)
  else (if mutual then 8 else 5) + b2i (r = Server).

(* ---- The shared secrets ---- *)

(* ss_e, and the secrets for the long-term keys of the server and of the client. *)
type source = [ SsE | SsS | SsC ].

op is_used (s : source) = s <> SsC \/ mutual.
op kem_for (s : source) = if s = SsE then Ephemeral else LongTerm.
op encapsulator (s : source) = if s = SsS then Client else Server.

(* The secret that a role encapsulates to its peer's long-term key. *)
op peer_source (r : role) = if r = Client then SsS else SsC.

(* Where the transcript has the public key, and the ciphertext. *)
op key_place (s : source) =
  if s = SsE then 0
  else if s = SsS then (if pdk then 0 else if mutual then 4 else 3)
  else if pdk then 1 else 6.

op ciphertext_place (s : source) =
  if s = SsE then hello_place Server
  else if pdk then (if s = SsS then 0 else 4)
  else key_place s + 1.

(* The key schedule has three layers, each of which takes in one secret. They are HS, AHS and MS,
   or with a pre-distributed key ES, HS and MS. *)
op layer_of (s : source) = if s = SsC then 2 else if (s = SsS) = pdk then 0 else 1.

(* ---- The stages ---- *)

(* The game takes the exporter secret for one more stage, which follows SATS at once. *)
op stages = if pdk then 6 else 7.

op exporter_stage = if pdk then 5 else 7.

(* The game's number for a stage of the table, which does not count the exporter. *)
op stage_in (v : variant) (i : int) = if is_pdk v /\ i = 5 then 6 else i.

op stage_label (i : int) =
  if pdk then
    if i <= 1 then Ets else if i = 2 then Chts else if i = 3 then Shts
    else if i = 4 then Sats else if i = 5 then Exporter else Cats
  else
    if i <= 1 then Chts else if i = 2 then Shts else if i = 3 then Cahts
    else if i = 4 then Sahts else if i = 5 then Cats else if i = 6 then Sats else Exporter.

op stage_layer (i : int) =
  if pdk then (if i <= 1 then 0 else if i <= 3 then 1 else 2)
  else if i <= 2 then 0 else if i <= 4 then 1 else 2.

(* The number of messages that a stage covers. *)
op stage_length (i : int) =
  if stage_layer i < 2 then ciphertext_place (if stage_layer i = layer_of SsE then SsE else SsS) + 1
  else finished_place (if (i <= 5) = pdk then Server else Client) + 1.

(* The stage that comes before the ephemeral secret. *)
op early (i : int) = pdk /\ i <= 1.

(* The stages whose keys seal messages of the handshake. *)
op internal (i : int) = stage_layer i < 2 /\ (early i => mutual).

(* ---- The table ---- *)

(* Whether the role learns who its peer is, and the stage at which it checks the peer's Finished. *)
op authenticates_in (v : variant) (r : role) = r = Client \/ is_mutual v.

op checks_at_in (v : variant) (r : role) =
  if r = Server then stage_in v 5 else if is_pdk v then 4 else 6.

op secrecy_in (v : variant) (r : role) (i j : int) =
  if is_pdk v /\ i = 1 then NoFs
  else if !authenticates_in v r then Wfs1
  else if checks_at_in v r <= j then Fs
  else if r = Client then (if is_pdk v \/ 3 <= i then Wfs2 else Wfs1)
  else if is_pdk v /\ 4 <= i then Wfs2 else Wfs1.

op authenticated_in (v : variant) (r : role) (i : int) =
  if authenticates_in v r /\ i <= checks_at_in v r then Some (checks_at_in v r) else None.

(* Several servers may accept one client's early stage. *)
op replayable_in (v : variant) (r : role) (i : int) = is_pdk v /\ r = Client /\ i <= 1.

op authenticates = authenticates_in variant.
op checks_at = checks_at_in variant.
op secrecy = secrecy_in variant.
op authenticated_at = authenticated_in variant.
op replayable = replayable_in variant.
