(* The two roles of KEMTLS, which follow the script of their variant, and the game. For `Sauth` this
   is Figure 4 and Appendix B.3 of the paper. *)
require import AllCore List Distr.
require import Session Primitives Variants.
require MultiStage.

(* A session's state is its transcript. Its secrets follow from that and from its context. *)
type run = message list session.

(* The nonce, the client's ephemeral key pair, and the coins to encapsulate with each KEM. *)
type coins = nonce * ((pkey * skey) * (kem_coins * kem_coins)).

op session_coins : coins distr =
  random_nonce `*`
  (keygen Ephemeral `*` (random_kem_coins Ephemeral `*` random_kem_coins LongTerm)).

op nonce_of (c : coins) = c.`1.
op ephemeral_pair (c : coins) = c.`2.`1.
op coins_for (k : kem) (c : coins) = if k = Ephemeral then c.`2.`2.`1 else c.`2.`2.`2.

type knowledge = (pkey, skey, coins) context.

(* ---- Messages ---- *)

op nonce_in (m : message) : nonce =
  match m with
  | ClientHello n _ => n             | PdkClientHello n _ _ _ _ _ => n  | ServerHello n _ => n
  | EncryptedExtensions => witness   | CertificateRequest => witness    | Certificate _ _ => witness
  | ClientKemCiphertext _ => witness | ServerKemCiphertext _ => witness | Finished _ => witness
  end.

(* The ephemeral key that a message holds. *)
op share_in (m : message) : pkey =
  match m with
  | ClientHello _ pk => pk           | PdkClientHello _ pk _ _ _ _ => pk | ServerHello _ _ => witness
  | EncryptedExtensions => witness   | CertificateRequest => witness    | Certificate _ _ => witness
  | ClientKemCiphertext _ => witness | ServerKemCiphertext _ => witness | Finished _ => witness
  end.

(* The party and the long-term key that a message names. *)
op certificate_in (m : message) : party * pkey =
  match m with
  | ClientHello _ _ => witness       | PdkClientHello _ _ u pk _ _ => (u, pk) | ServerHello _ _ => witness
  | EncryptedExtensions => witness   | CertificateRequest => witness    | Certificate u pk => (u, pk)
  | ClientKemCiphertext _ => witness | ServerKemCiphertext _ => witness | Finished _ => witness
  end.

op ciphertext_in (m : message) : ciphertext =
  match m with
  | ClientHello _ _ => witness       | PdkClientHello _ _ _ _ ct _ => ct | ServerHello _ ct => ct
  | EncryptedExtensions => witness   | CertificateRequest => witness    | Certificate _ _ => witness
  | ClientKemCiphertext ct => ct     | ServerKemCiphertext ct => ct     | Finished _ => witness
  end.

op key_in (s : source) (m : message) = if s = SsE then share_in m else (certificate_in m).`2.

op kem_key (s : source) (t : message list) = key_in s (nth witness t (key_place s)).
op kem_ciphertext (s : source) (t : message list) = ciphertext_in (nth witness t (ciphertext_place s)).
op key_holder (s : source) (t : message list) = (certificate_in (nth witness t (key_place s))).`1.

(* The key that the secret s is encapsulated to, and for a long-term key its party. *)
op recipient (s : source) (t : message list) = (key_holder s t, kem_key s t).

(* In what follows, `key i` is the key of stage i. *)
op to_wire (key : int -> key) (place : int) (m : message) =
  if sealed_by place = 0 then Clear m else Sealed (seal (key (sealed_by place)) place m).

op from_wire (key : int -> key) (place : int) (m : wire input) : message option =
  if sealed_by place = 0 then obind get_as_Clear (get_as_Deliver m)
  else obind (unseal (key (sealed_by place)) place) (obind get_as_Sealed (get_as_Deliver m)).

(* ---- The key schedule ---- *)

op shared_secret (c : knowledge) (r : role) (t : message list) (s : source) : secret =
  let k = kem_for s in
  if r = encapsulator s then (encapsulate k (kem_key s t) (coins_for k c.`own_coins)).`2
  else
    let sk = if s = SsE then (ephemeral_pair c.`own_coins).`2 else c.`own_key in
    decapsulate k sk (kem_ciphertext s t).

op derived (k : key) = expand k Derived (Some (hash [])).

op first_salt = if pdk then zero else derived (extract zero no_secret).

(* What layer j takes in. *)
op input (ss : source -> secret) (j : int) =
  if j = layer_of SsE then ss SsE else if j = layer_of SsS then ss SsS
  else if mutual then ss SsC else no_secret.

(* The salt of layer j, and its secret. *)
op salt_at (ss : source -> secret) (j : int) =
  let second = derived (extract first_salt (input ss 0)) in
  if j = 0 then first_salt else if j = 1 then second else derived (extract second (input ss 1)).

op secret_at (ss : source -> secret) (j : int) = extract (salt_at ss j) (input ss j).

op traffic_key (ss : source -> secret) (i : int) (t : message list) =
  expand (secret_at ss (stage_layer i)) (stage_label i) (Some (hash t)).

op finished_label (sender : role) = if sender = Client then ClientFinished else ServerFinished.

op finished_tag (ss : source -> secret) (sender : role) (t : message list) =
  mac (expand (secret_at ss 2) (finished_label sender) None) (hash t).

op stage_messages (x : run) (i : int) = take (stage_length i) x.`state.

op stage_key (c : knowledge) (x : run) (i : int) =
  let t = stage_messages x i in traffic_key (shared_secret c x.`role t) i t.

(* ---- The two roles ---- *)

(* The public values that a session puts into its messages. *)
type public_values = {
  my_nonce      : nonce;
  my_share      : pkey;
  my_ciphertext : kem -> party * pkey -> ciphertext;
  certified_key : party -> pkey;
}.

op public_values_of (c : knowledge) =
  {| my_nonce = nonce_of c.`own_coins;
     my_share = (ephemeral_pair c.`own_coins).`1;
     my_ciphertext = fun k (to : party * pkey) => (encapsulate k to.`2 (coins_for k c.`own_coins)).`1;
     certified_key = c.`directory |}.

(* A peer is the intended party, if there is one. It may be the session's own. *)
op may_be_peer (x : run) (v : party) = 0 <= v < max_parties /\ (x.`intended = None \/ x.`intended = Some v).

op kem_message (sender : role) (ct : ciphertext) =
  if sender = Client then ClientKemCiphertext ct else ServerKemCiphertext ct.

(* The message that a session sends. `tag` is the MAC that a Finished must hold at this place. *)
op compose (me : public_values) (tag : key) (x : run) (k : kind) : message =
  with k = Hello =>
    let v = oget x.`intended in let pk = me.`certified_key v in
    if pdk then PdkClientHello me.`my_nonce me.`my_share v pk (me.`my_ciphertext LongTerm (v, pk)) mutual
    else ClientHello me.`my_nonce me.`my_share
  with k = Answer => ServerHello me.`my_nonce (me.`my_ciphertext Ephemeral (recipient SsE x.`state))
  with k = Extensions => EncryptedExtensions
  with k = Request => CertificateRequest
  with k = Identity => Certificate x.`owner (me.`certified_key x.`owner)
  with k = Encapsulation =>
    kem_message x.`role (me.`my_ciphertext LongTerm (recipient (peer_source x.`role) x.`state))
  with k = Confirmation => Finished tag.

(* The messages that it takes. A certificate is valid if it binds a party to that party's key. *)
op is_valid (me : public_values) (tag : key) (x : run) (m : message) (k : kind) =
  with k = Hello =>
    let u = x.`owner in
    if pdk then m = PdkClientHello (nonce_in m) (share_in m) u (me.`certified_key u) (ciphertext_in m) mutual
    else m = ClientHello (nonce_in m) (share_in m)
  with k = Answer => m = ServerHello (nonce_in m) (ciphertext_in m)
  with k = Extensions => m = EncryptedExtensions
  with k = Request => m = CertificateRequest
  with k = Identity =>
    let v = (certificate_in m).`1 in m = Certificate v (me.`certified_key v) /\ may_be_peer x v
  with k = Encapsulation => m = kem_message (opposite x.`role) (ciphertext_in m)
  with k = Confirmation => m = Finished tag.

(* A client with a pre-distributed key cannot start without a peer. *)
op lacks_peer (x : run) =
  pdk /\ size x.`state = 0 /\ (x.`intended = None \/ !may_be_peer x (oget x.`intended)).

(* The session goes on with the transcript t, and accepts its next stage if t is long enough. *)
op proceed (x : run) (t : message list) (sent : wire list) =
  {| next = t; output = sent; outcome = if size t = stage_length (x.`stage + 1) then Accepted else Running |}.

op reject (x : run) = {| next = x.`state; output = [<:wire>]; outcome = Rejected |}.

(* One step sends or reads one message, or ends a pause. Where it is the session's turn, any input
   makes it send. `tag r` is the MAC that role r must send after the messages so far. *)
op react (me : public_values) (key : int -> key) (tag : role -> key) (x : run) (m : wire input) =
  let place = size x.`state in
  let due = tag (author place) in
  if x.`status = Accepted then proceed x x.`state []
  else if author place = x.`role then
    let own = compose me due x (kind_at place) in
    if lacks_peer x then reject x else proceed x (rcons x.`state own) [to_wire key place own]
  else
    let got = from_wire key place m in
    if got <> None /\ is_valid me due x (oget got) (kind_at place)
    then proceed x (rcons x.`state (oget got)) [] else reject x.

op step (c : knowledge) (key : int -> key) (x : run) (m : wire input) =
  let tag = fun sender => finished_tag (shared_secret c x.`role x.`state) sender x.`state in
  react (public_values_of c) key tag x m.

(* ---- Identifiers (B.3) ---- *)

type ident = label * message list.

op sid (x : run) (i : int) : ident = (stage_label i, stage_messages x i).

op cid (x : run) (i : int) : ident option =
  if 1 <= i <= x.`stage then Some (sid x i)
  else if i = 1 + b2i pdk /\ x.`state <> [] then Some (Chts, take 1 x.`state)
  else None.

op pid (x : run) : party option =
  let s = peer_source x.`role in
  if is_used s /\ key_place s < size x.`state then Some (key_holder s x.`state) else x.`intended.

(* The hello of role r. The server's stands together with the client's. *)
op hello_of (x : run) (r : role) : ident option =
  if hello_place r < size x.`state
  then Some (Chts, [nth witness x.`state 0; nth witness x.`state (hello_place r)])
  else None.

op sent_hello (x : run) = hello_of x x.`role.
op received_hello (x : run) = hello_of x (opposite x.`role).

clone export MultiStage as Game with
  type pkey <- pkey, type skey <- skey, type coins <- coins, type key <- key,
  type state <- message list, type wire <- wire, type ident <- ident,
  op max_parties <- max_parties, op max_sessions <- max_sessions, op stages <- stages,
  op long_term_keys <- keygen LongTerm, op session_coins <- session_coins,
  op random_key <- random_key,
  op initial <- [], op step <- step, op stage_key <- stage_key,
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
    let level = secrecy (session g n).`role i i in
    !is_revealed g n i /\ meets g n i i (if level = Fs then Wfs2 else level).
