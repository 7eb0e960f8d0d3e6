(* The two roles of KEMTLS, and the game. Each session has a configuration of its own, and negotiates
   its variant. For `Sauth` this is Figure 4 and Appendix B.3 of the paper. *)
require import AllCore List Distr.
require import Session Primitives Variants.
require export Transcript.
require MultiStage.

type client_authentication = [ Off | Optional | Required ].

(* A client reads the first two, and a server the third. *)
type config = {
  cached          : party option;  (* the party whose certificate it holds beforehand *)
  has_certificate : bool;
  wants           : client_authentication;
}.

(* A session's secrets follow from its transcript and its context. *)
type state = {
  config     : config;
  transcript : message list;
  has_early  : bool;  (* it has made or taken an offer, and so has stage 1 *)
  sent_early : bool;  (* it has sent its certificate under that stage *)
}.

type run = state session.

abbrev messages (x : run) = x.`state.`transcript.
abbrev flow_in (x : run) = flow_of x.`state.`transcript.

op initial (c : config) = {| config = c; transcript = []; has_early = false; sent_early = false |}.

op first_stage (x : run) = if x.`state.`has_early then 1 else 2.
op last_stage (x : run) = stages (flow_in x).

(* The nonce, the client's ephemeral key pair, and the coins for the ephemeral KEM and, twice, for the other. *)
type coins = nonce * ((pkey * skey) * (kem_coins * (kem_coins * kem_coins))).

op session_coins : coins distr =
  random_nonce `*`
  (keygen Ephemeral `*` (random_kem_coins Ephemeral `*` (random_kem_coins LongTerm `*` random_kem_coins LongTerm))).

op nonce_of (c : coins) = c.`1.
op ephemeral_pair (c : coins) = c.`2.`1.

op coins_for (d : draw) (c : coins) =
  if d.`1 = Ephemeral then c.`2.`2.`1 else if d.`2 then c.`2.`2.`2.`2 else c.`2.`2.`2.`1.

type knowledge = (pkey, skey, coins) context.

(* ---- The keys ---- *)

op shared_secret (c : knowledge) (r : role) (t : message list) (s : source) : secret =
  let k = kem_for s in
  if r = encapsulator s then (encapsulate k (recipient s t).`2 (coins_for (draw_for (flow_of t) s) c.`own_coins)).`2
  else
    let sk = if s = SsE then (ephemeral_pair c.`own_coins).`2 else c.`own_key in
    decapsulate k sk (kem_ciphertext s t).

op stage_messages (x : run) (i : int) = take (stage_length (flow_in x) i) (messages x).

op stage_key (c : knowledge) (x : run) (i : int) =
  let t = stage_messages x i in traffic_key (shared_secret c x.`role t) i t.

(* ---- The two roles ---- *)

(* Who sends the next message, its kind, and the stage that seals it. After an offer that is the server's
   hello, unless the client has yet to send its certificate, or the server to read it. *)
op [smt_opaque] next_line (x : run) =
  let skips = if x.`role = Client then x.`state.`sent_early else !x.`state.`has_early in
  if size (messages x) = 1 /\ skips then (Server, Answer, 0)
  else nth witness (script (flow_in x)) (size (messages x)).

abbrev author (x : run) = (next_line x).`1.
abbrev kind_due (x : run) = (next_line x).`2.
abbrev sealed_by (x : run) = (next_line x).`3.

(* `key i` is the key of stage i. *)
op to_wire (key : int -> key) (x : run) (m : message) =
  if sealed_by x = 0 then Clear m else Sealed (seal (key (sealed_by x)) (size (messages x)) m).

op from_wire (key : int -> key) (x : run) (m : wire input) : message option =
  if sealed_by x = 0 then obind get_as_Clear (get_as_Deliver m)
  else obind (unseal (key (sealed_by x)) (size (messages x))) (obind get_as_Sealed (get_as_Deliver m)).

(* The public values that a session puts into its messages. *)
type public_values = {
  my_nonce      : nonce;
  my_share      : pkey;
  my_ciphertext : draw -> party * pkey -> ciphertext;
  certified_key : party -> pkey;
}.

op public_values_of (c : knowledge) =
  {| my_nonce = nonce_of c.`own_coins;
     my_share = (ephemeral_pair c.`own_coins).`1;
     my_ciphertext = fun (d : draw) (to : party * pkey) => (encapsulate d.`1 to.`2 (coins_for d c.`own_coins)).`1;
     certified_key = c.`directory |}.

(* A peer is the intended party, if there is one. It may be the session's own. *)
op may_be_peer (x : run) (v : party) = 0 <= v < max_parties /\ (x.`intended = None \/ x.`intended = Some v).

op own_certificate (me : public_values) (x : run) = Certificate x.`owner (me.`certified_key x.`owner).

(* A certificate is valid if it binds a party to that party's key. *)
op is_peer_certificate (me : public_values) (x : run) (m : message) =
  let v = (certificate_in m).`1 in m = Certificate v (me.`certified_key v) /\ may_be_peer x v.

op own_offer (me : public_values) (x : run) =
  let v = oget x.`state.`config.`cached in let to = (v, me.`certified_key v) in
  {| cached_certificate = to; early_ciphertext = me.`my_ciphertext (LongTerm, false) to; names_suite = true;
     early_certificate = x.`state.`config.`has_certificate |}.

(* A server takes an offer for its own key, if the client authenticates as it wants. *)
op takes_offer (me : public_values) (x : run) (o : offer) =
  o.`cached_certificate = (x.`owner, me.`certified_key x.`owner) /\ o.`names_suite /\
  x.`state.`config.`wants <> (if o.`early_certificate then Off else Required).

op own_ciphertext (me : public_values) (x : run) (s : source) =
  me.`my_ciphertext (draw_for (flow_in x) s) (recipient s (messages x)).

(* The message that a session sends. `tag` is the MAC that a Finished must hold at this place. *)
op compose (me : public_values) (tag : key) (x : run) (k : kind) : message =
  with k = Hello =>
    if x.`state.`config.`cached = None then ClientHello me.`my_nonce me.`my_share
    else PdkClientHello me.`my_nonce me.`my_share (own_offer me x)
  with k = Answer =>
    if x.`state.`has_early then PdkServerHello me.`my_nonce (own_ciphertext me x SsE)
    else ServerHello me.`my_nonce (own_ciphertext me x SsE)
  with k = Extensions => EncryptedExtensions
  with k = Request => if x.`state.`config.`wants = Off then own_certificate me x else CertificateRequest true
  with k = Identity => own_certificate me x
  with k = Response =>
    if x.`state.`config.`has_certificate /\ nth witness (messages x) 3 = CertificateRequest true
    then own_certificate me x else EmptyCertificate
  with k = Encapsulation =>
    if x.`role = Client then ClientKemCiphertext (own_ciphertext me x SsS)
    else ServerKemCiphertext (own_ciphertext me x SsC)
  with k = Confirmation => Finished tag.

(* The messages that it takes. *)
op is_valid (me : public_values) (tag : key) (x : run) (m : message) (k : kind) =
  with k = Hello => get_as_ClientHello m <> None \/ get_as_PdkClientHello m <> None
  with k = Answer =>
    (get_as_PdkServerHello m <> None /\ x.`state.`has_early) \/
    (get_as_ServerHello m <> None /\ (x.`state.`has_early => fallback))
  with k = Extensions => m = EncryptedExtensions
  with k = Request => get_as_CertificateRequest m <> None \/ is_peer_certificate me x m
  with k = Identity => is_peer_certificate me x m
  with k = Response => is_peer_certificate me x m \/ (m = EmptyCertificate /\ x.`state.`config.`wants <> Required)
  with k = Encapsulation => if x.`role = Client then get_as_ServerKemCiphertext m <> None
    else get_as_ClientKemCiphertext m <> None
  with k = Confirmation => m = Finished tag.

(* A client cannot start with a certificate that is not its peer's. *)
op lacks_peer (x : run) = messages x = [] /\ oapp (fun v => !may_be_peer x v) false x.`state.`config.`cached.

(* The state once m is sent or taken. An early certificate enters the client's transcript only when the
   server takes the offer. *)
op enter_message (me : public_values) (x : run) (m : message) : state =
  let s = x.`state in let t = s.`transcript in
  if t = [] then
    {| s with transcript = [m]; has_early = oapp (fun o => x.`role = Client \/ takes_offer me x o) false (offer_in m) |}
  else if size t = 1 /\ x.`role = Client /\ (flow_of t).`announces then
    if !s.`sent_early then {| s with sent_early = true |}
    else {| s with transcript = rcons (if get_as_ServerHello m = None then rcons t (own_certificate me x) else t) m |}
  else {| s with transcript = rcons t m |}.

(* The session goes on in the state s, and accepts its next stage if the transcript is long enough. *)
op proceed (x : run) (s : state) (sent : wire list) =
  let stage = max (x.`stage + 1) (first_stage {| x with state = s |}) in
  {| next = s; output = sent;
     outcome = if size s.`transcript = stage_length (flow_of s.`transcript) stage then Accepted else Running |}.

op reject (x : run) = {| next = x.`state; output = [<:wire>]; outcome = Rejected |}.

(* One step sends or reads one message, or ends a pause. Where it is the session's turn, any input
   makes it send. `tag r` is the MAC that role r must send after the messages so far. *)
op react (me : public_values) (key : int -> key) (tag : role -> key) (x : run) (m : wire input) =
  let due = tag (author x) in
  if x.`status = Accepted then proceed x x.`state []
  else if author x = x.`role then
    let own = compose me due x (kind_due x) in
    if lacks_peer x then reject x else proceed x (enter_message me x own) [to_wire key x own]
  else
    let got = from_wire key x m in
    if got <> None /\ is_valid me due x (oget got) (kind_due x)
    then proceed x (enter_message me x (oget got)) [] else reject x.

op step (c : knowledge) (key : int -> key) (x : run) (m : wire input) =
  let tag = fun sender => finished_tag (shared_secret c x.`role (messages x)) sender (messages x) in
  react (public_values_of c) key tag x m.

(* ---- Identifiers (B.3) ---- *)

type ident = label * message list.

op sid (x : run) (i : int) : ident = let t = stage_messages x i in (stage_label (flow_of t) i, t).

op cid (x : run) (i : int) : ident option =
  if first_stage x <= i <= x.`stage then Some (sid x i)
  else if i = 2 /\ messages x <> [] then Some (Chts, take 1 (messages x))
  else None.

(* After a fallback the peer may be another party than the one whose certificate the client held. *)
op pid (x : run) (i : int) : party option =
  let s = peer_source (flow_in x) x.`role i in
  if has_recipient s (messages x) then Some (recipient s (messages x)).`1 else x.`intended.

(* The hello of role r. The server's stands together with the client's. *)
op hello_of (x : run) (r : role) : ident option =
  if has_hello r (messages x) then Some (Chts, [hello Client (messages x); hello r (messages x)]) else None.

op sent_hello (x : run) = hello_of x x.`role.
op received_hello (x : run) = hello_of x (opposite x.`role).

(* The stages whose keys seal messages of the handshake. *)
op internal (it : ident) =
  it.`1 = Chts \/ it.`1 = Shts \/ it.`1 = Cahts \/ it.`1 = Sahts \/ (it.`1 = Ets /\ (flow_of it.`2).`announces).

(* ---- A session's row of the table is that of its variant ---- *)

op variant_in (x : run) = variant_of (flow_in x).

op authenticates (x : run) = authenticates_in (variant_in x) x.`role.
op checks_at (x : run) = checks_at_in (variant_in x) x.`role.
op secrecy (x : run) = secrecy_in (variant_in x) x.`role.
op authenticated_at (x : run) = authenticated_in (variant_in x) x.`role.

clone export MultiStage as Game with
  type pkey <- pkey, type skey <- skey, type coins <- coins, type key <- key,
  type config <- config, type state <- state, type wire <- wire, type ident <- ident,
  op max_parties <- max_parties, op max_sessions <- max_sessions,
  op long_term_keys <- keygen LongTerm, op session_coins <- session_coins,
  op random_key <- random_key,
  op initial <- initial, op first_stage <- first_stage, op last_stage <- last_stage,
  op step <- step, op stage_key <- stage_key,
  op sid <- sid, op cid <- cid, op pid <- pid,
  op sent_hello <- sent_hello, op received_hello <- received_hello,
  op internal <- internal, op replayable <- replayable,
  op secrecy <- secrecy, op authenticated_at <- authenticated_at
  proof *.

(* ---- Two narrower games, which count fewer Tests ---- *)

(* Every tested key is unrevealed and not early, and the attacker was passive. *)
op all_tests_passive (g : books) =
  forall n i, is_tested g n i => !is_revealed g n i /\ !early i /\ passive g n i.

(* Every tested key is unrevealed and has its level on acceptance, with wfs2 in place of fs. *)
op all_tests_weakly_fresh (g : books) =
  forall n i, is_tested g n i =>
    let level = secrecy (session g n) i i in
    !is_revealed g n i /\ meets g n i i (if level = Fs then Wfs2 else level).
