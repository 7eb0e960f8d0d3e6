(* KEMTLS with server authentication (Figure 4 and Appendix B.3 of the paper), and its game.
   The labels C1 to C6 and S1 to S6 are those of the specification. *)
require import AllCore List Distr.
require import Session Primitives.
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

op key_in (m : message) : pkey =
  match m with
  | ClientHello _ pk => pk      | ServerHello _ _ => witness       | EncryptedExtensions => witness
  | Certificate _ pk => pk      | ClientKemCiphertext _ => witness | Finished _ => witness
  end.

op ciphertext_in (m : message) : ciphertext =
  match m with
  | ClientHello _ _ => witness  | ServerHello _ ct => ct           | EncryptedExtensions => witness
  | Certificate _ _ => witness  | ClientKemCiphertext ct => ct     | Finished _ => witness
  end.

op subject_of (m : message) : party = (oget (get_as_Certificate m)).`1.

op is_client_hello (m : message) = get_as_ClientHello m <> None.
op is_server_hello (m : message) = get_as_ServerHello m <> None.
op is_kem_ciphertext (m : message) = get_as_ClientKemCiphertext m <> None.

op in_clear (m : wire input) : message option = obind get_as_Clear (get_as_Deliver m).

op opened (k : key) (place : int) (m : wire input) : message option =
  obind (unseal k place) (obind get_as_Sealed (get_as_Deliver m)).

(* ---- The key schedule ---- *)

(* The transcript is ClientHello, ServerHello, EncryptedExtensions, Certificate,
   ClientKemCiphertext, the client's Finished and the server's. A KEM's ciphertext comes right
   after its public key. *)
op key_place (k : kem) = if k = Ephemeral then 0 else 3.
op kem_key (k : kem) (t : message list) = key_in (nth witness t (key_place k)).
op kem_ciphertext (k : kem) (t : message list) = ciphertext_in (nth witness t (key_place k + 1)).

op encapsulator (k : kem) = if k = Ephemeral then Server else Client.

op shared_secret (c : knowledge) (r : role) (t : message list) (k : kem) : key =
  if r = encapsulator k then (encapsulate k (kem_key k t) (coins_for k c.`own_coins)).`2
  else
    let sk = if k = Ephemeral then (ephemeral_pair c.`own_coins).`2 else c.`own_key in
    decapsulate k sk (kem_ciphertext k t).

op derived (secret : key) = expand secret Derived (Some (hash [])).

op early_secret = extract zero zero.
op handshake_secret (ss : kem -> key) = extract (derived early_secret) (ss Ephemeral).
op authenticated_secret (ss : kem -> key) = extract (derived (handshake_secret ss)) (ss LongTerm).
op main_secret (ss : kem -> key) = extract (derived (authenticated_secret ss)) zero.

op stage_label (i : int) =
  if i = 1 then Chts else if i = 2 then Shts else if i = 3 then Cahts
  else if i = 4 then Sahts else if i = 5 then Cats else Sats.

(* The number of messages that a stage covers. *)
op stage_length (i : int) = if i <= 2 then 2 else if i <= 4 then 5 else if i = 5 then 6 else 7.

op traffic_key (ss : kem -> key) (i : int) (t : message list) =
  let secret =
    if i <= 2 then handshake_secret ss
    else if i <= 4 then authenticated_secret ss
    else main_secret ss in
  expand secret (stage_label i) (Some (hash t)).

op finished_label (sender : role) = if sender = Client then ClientFinished else ServerFinished.

op finished_tag (ss : kem -> key) (sender : role) (t : message list) =
  mac (expand (main_secret ss) (finished_label sender) None) (hash t).

op stage_messages (x : run) (i : int) = take (stage_length i) x.`state.

op stage_key (c : knowledge) (x : run) (i : int) =
  let t = stage_messages x i in traffic_key (shared_secret c x.`role t) i t.

(* ---- The two roles ---- *)

(* The public values that a session puts into its messages. *)
type outfit = {
  my_nonce      : nonce;
  my_share      : pkey;
  my_ciphertext : kem -> pkey -> ciphertext;
  certified_key : party -> pkey;
}.

op outfit_of (c : knowledge) =
  {| my_nonce = nonce_of c.`own_coins;
     my_share = (ephemeral_pair c.`own_coins).`1;
     my_ciphertext = fun k pk => (encapsulate k pk (coins_for k c.`own_coins)).`1;
     certified_key = c.`directory |}.

(* The session adds messages to its transcript, sends, and then accepts a stage or waits. *)
op accept (x : run) (added : message list) (sent : wire list) =
  {| next = x.`state ++ added; output = sent; outcome = Accepted |}.

op wait (x : run) (added : message list) (sent : wire list) =
  {| next = x.`state ++ added; output = sent; outcome = Running |}.

op reject (x : run) = {| next = x.`state; output = [<:wire>]; outcome = Rejected |}.

(* A certificate is valid if it binds a party to that party's key, and names the intended peer. *)
op valid_certificate (me : outfit) (x : run) (m : message) =
  let v = subject_of m in
  m = Certificate v (me.`certified_key v) /\ 0 <= v < max_parties /\
  (x.`intended = None \/ x.`intended = Some v).

(* In both roles, `key i` is the key of stage i, and `tag r` is the Finished that role r must send
   after the messages so far. *)
op client_step (me : outfit) (key : int -> key) (tag : role -> key) (x : run) (m : wire input) =
  if x.`status = Accepted then
    if x.`stage = 1 \/ x.`stage = 3 then accept x [] []
    else if x.`stage = 4 then (* C5 *)
      let finished = Finished (tag Client) in
      accept x [finished] [Sealed (seal (key 3) 5 finished)]
    else wait x [] []
  else if size x.`state = 0 then (* C1 *)
    let hello = ClientHello me.`my_nonce me.`my_share in
    if m = Init then wait x [hello] [Clear hello] else reject x
  else if size x.`state = 1 then (* C2 *)
    let hello = in_clear m in
    if oapp is_server_hello false hello then accept x [oget hello] [] else reject x
  else if size x.`state = 2 then (* C3 *)
    if opened (key 2) 2 m = Some EncryptedExtensions then wait x [EncryptedExtensions] []
    else reject x
  else if size x.`state = 3 then (* C3 *)
    let certificate = opened (key 2) 3 m in
    if oapp (valid_certificate me x) false certificate then
      let ct = ClientKemCiphertext (me.`my_ciphertext LongTerm (key_in (oget certificate))) in
      accept x [oget certificate; ct] [Sealed (seal (key 1) 4 ct)]
    else reject x
  else (* C6 *)
    let finished = Finished (tag Server) in
    if opened (key 4) 6 m = Some finished then accept x [finished] [] else reject x.

op server_step (me : outfit) (key : int -> key) (tag : role -> key) (x : run) (m : wire input) =
  if x.`status = Accepted then
    if x.`stage = 1 \/ x.`stage = 3 then accept x [] []
    else if x.`stage = 2 then (* S2 *)
      let certificate = Certificate x.`owner (me.`certified_key x.`owner) in
      wait x [EncryptedExtensions; certificate]
        [Sealed (seal (key 2) 2 EncryptedExtensions); Sealed (seal (key 2) 3 certificate)]
    else if x.`stage = 4 then (* S4 *) wait x [] []
    else (* S6 *)
      let finished = Finished (tag Server) in
      accept x [finished] [Sealed (seal (key 4) 6 finished)]
  else if x.`stage = 0 then (* S1 *)
    let hello = in_clear m in
    if oapp is_client_hello false hello then
      let answer = ServerHello me.`my_nonce (me.`my_ciphertext Ephemeral (key_in (oget hello))) in
      accept x [oget hello; answer] [Clear answer]
    else reject x
  else if x.`stage = 2 then (* S3 *)
    let ct = opened (key 1) 4 m in
    if oapp is_kem_ciphertext false ct then accept x [oget ct] [] else reject x
  else (* S5 *)
    let finished = Finished (tag Client) in
    if opened (key 3) 5 m = Some finished then accept x [finished] [] else reject x.

op react (me : outfit) (key : int -> key) (tag : role -> key) (x : run) (m : wire input) =
  if x.`role = Client then client_step me key tag x m else server_step me key tag x m.

op step (c : knowledge) (key : int -> key) (x : run) (m : wire input) =
  let tag = fun sender => finished_tag (shared_secret c x.`role x.`state) sender x.`state in
  react (outfit_of c) key tag x m.

(* ---- Identifiers and the table (B.3) ---- *)

type ident = label * message list.

op sid (x : run) (i : int) : ident = (stage_label i, stage_messages x i).

op cid (x : run) (i : int) : ident option =
  if 1 <= i <= x.`stage then Some (sid x i)
  else if i = 1 /\ x.`state <> [] then Some (Chts, take 1 x.`state)
  else None.

op pid (x : run) : party option =
  if x.`role = Client /\ 3 <= x.`stage then Some (subject_of (nth witness x.`state 3))
  else x.`intended.

op first_messages (x : run) (n : int) : ident option =
  if n <= size x.`state then Some (Chts, take n x.`state) else None.

op sent_hello (x : run) = first_messages x (if x.`role = Client then 1 else 2).
op received_hello (x : run) = first_messages x (if x.`role = Client then 2 else 1).

op internal (i : int) = i <= 4.

op secrecy (r : role) (i j : int) =
  if r = Server then Wfs1 else if j = 6 then Fs else if i <= 2 then Wfs1 else Wfs2.

op authenticated_at (r : role) (i : int) = if r = Client then Some 6 else None.

clone export MultiStage as Game with
  type pkey <- pkey, type skey <- skey, type coins <- coins, type key <- key,
  type state <- message list, type wire <- wire, type ident <- ident,
  op max_parties <- max_parties, op max_sessions <- max_sessions, op stages <- 6,
  op long_term_keys <- keygen LongTerm, op session_coins <- session_coins,
  op random_key <- random_key,
  op initial <- [], op step <- step, op stage_key <- stage_key,
  op sid <- sid, op cid <- cid, op pid <- pid,
  op sent_hello <- sent_hello, op received_hello <- received_hello,
  op internal <- internal, op replayable <- pred0,
  op secrecy <- secrecy, op authenticated_at <- authenticated_at
  proof *.
