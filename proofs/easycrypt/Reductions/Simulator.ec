(* One simulator of the KEMTLS game, which every reduction runs. It keeps the challenger's books
   and holds no secret of the key schedule: it asks a key oracle for each key and MAC at its use. *)
require import AllCore List Distr FMap.
require import Tables Session Primitives Variants Kemtls.

(* ---- The five oracles as one ---- *)

type query = [
  | NewSession of party & party option & role & config
  | Send of int & wire input
  | Reveal of int & int
  | Corrupt of party
  | Test of int & int
].

type answer = [
  | Refused
  | Opened of int
  | Sent of (wire list * status)
  | Key of key
  | SecretKey of skey
].

module type QueryOracle = {
  proc ask(q : query) : answer
}.

module type Driver (O : QueryOracle) = {
  proc guess(directory : party -> pkey) : bool
}.

module Front (A : Attacker) (O : QueryOracle) = {
  module Queries = {
    proc new_session(u : party, v : party option, r : role, c : config) = {
      var a; a <@ O.ask(NewSession u v r c); return get_as_Opened a;
    }
    proc send(n : int, m : wire input) = { var a; a <@ O.ask(Send n m); return get_as_Sent a; }
    proc reveal(n i : int) = { var a; a <@ O.ask(Reveal n i); return get_as_Key a; }
    proc corrupt(u : party) = { var a; a <@ O.ask(Corrupt u); return get_as_SecretKey a; }
    proc test(n i : int) = { var a; a <@ O.ask(Test n i); return get_as_Key a; }
  }

  proc guess(directory : party -> pkey) : bool = {
    var guess;
    guess <@ A(Queries).guess(directory);
    return guess;
  }
}.

(* ---- What the simulator knows, and what it asks for ---- *)

(* An ephemeral public key is listed under its session, and a long-term one under its party. *)
type view = {
  nonces      : int -> nonce;
  public_key  : kem -> int -> pkey;
  ciphertexts : int -> draw -> party * pkey -> ciphertext;
  secret_keys : party -> skey;
}.

op public_values_in (v : view) (n : int) =
  {| my_nonce = v.`nonces n; my_share = v.`public_key Ephemeral n;
     my_ciphertext = v.`ciphertexts n; certified_key = v.`public_key LongTerm |}.

type want = [ StageKey of int | Tag of role ].

op span (f : flow) (w : want) =
  with w = StageKey i => stage_length f i
  with w = Tag sender => finished_place f sender.

(* A session wants a value, which depends on the messages seen. *)
type request = { asker : int; side : role; host : party; want : want; seen : message list }.

op request (g : books) (n : int) (w : want) =
  let x = session g n in
  {| asker = n; side = x.`role; host = x.`owner; want = w; seen = take (span (flow_in x) w) (messages x) |}.

module type KeyOracle = {
  proc fetch(wanted : request list) : key list
}.

(* ---- One query ---- *)

op is_replaced (g : books) (n i : int) = is_internal g n i /\ name g n i \in unzip1 g.`tests.

op keys_wanted (g : books) (n : int) =
  map StageKey (filter (fun i => accepted g n i /\ is_internal g n i /\ !is_replaced g n i) (range 1 6)).

op tags_wanted (x : run) = if x.`status <> Accepted /\ kind_due x = Confirmation then [Tag (author x)] else [].

op requests (g : books) (q : query) : request list =
  with q = NewSession _ _ _ _ => []
  with q = Send n m =>
    if may_send g n m then map (request g n) (keys_wanted g n ++ tags_wanted (session g n)) else []
  with q = Reveal n i =>
    if accepted g n i /\ !is_replaced g n i then [request g n (StageKey i)] else []
  with q = Corrupt _ => []
  with q = Test n i => if may_test g n i then [request g n (StageKey i)] else [].

op key_from (value : request -> key) (g : books) (n i : int) =
  key_in_use g n i (value (request g n (StageKey i))).

op [opaque] reaction_to (v : view) (value : request -> key) (g : books) (n : int) (m : wire input) =
  react (public_values_in v n) (key_from value g n) (fun r => value (request g n (Tag r))) (session g n) m.

op [opaque smt_opaque] distinct_nonces (nonces : int -> nonce) = collisions_in nonces (range 0 max_sessions) = [].

op is_early_server (g : books) (n i : int) = early i /\ (session g n).`role = Server.

(* A session's first handshake has the session's number. Those after a fallback come after all of them. *)
op handshake_of (n : int) (again : bool) = if again then max_sessions + n else n.
op is_second (h : int) = max_sessions <= h.
op session_of (h : int) = if is_second h then h - max_sessions else h.

op is_renewed (x : run) (i : int) = after_fallback (flow_in x) x.`role i.

(* The handshake that a Test counts against. Any number of servers may take one early stage, so that
   counts against the client whose nonce its hello has. *)
op [opaque smt_opaque] charged (nonces : int -> nonce) (g : books) (n i : int) =
  let x = session g n in
  if is_early_server g n i
  then odflt n (index_by nonces (range 0 max_sessions)).[nonce_in (hello Client (messages x))]
  else handshake_of n (is_renewed x i).

(* Test gives the random key if it counts against a handshake below `border`, and else the real one. *)
op serve (v : view) (border : int) (value : request -> key) (g : books) (random : key) (q : query) =
  with q = NewSession u peer r c =>
    if may_open g u then (open_session g u peer r c, Opened (size g.`sessions)) else (g, Refused)
  with q = Send n m =>
    let r = reaction_to v value g n m in
    if may_send g n m then (record_step g n r, Sent (r.`output, r.`outcome)) else (g, Refused)
  with q = Reveal n i =>
    if accepted g n i then (record_reveal g n i, Key (key_from value g n i)) else (g, Refused)
  with q = Corrupt u =>
    if is_party u then (record_corrupt g u, SecretKey (v.`secret_keys u)) else (g, Refused)
  with q = Test n i =>
    let k = if charged v.`nonces g n i < border then random else value (request g n (StageKey i)) in
    if may_test g n i then (record_test g n i k, Key k) else (g, Refused).

(* ---- The simulator ----
   It does not start if two nonces collide. It can stop for good where the session `watched` is about to
   check its peer's Finished. It then keeps the tag that was delivered. *)

type simulation = { ledger : books; log : request list; delivered : key option }.

op start = {| ledger = no_books; log = []; delivered = None |}.

op nobody = -1.

op awaits_finished (g : books) (n : int) =
  let x = session g n in
  live g n /\ size (messages x) = finished_place (flow_in x) (opposite x.`role) /\ x.`status = Running.

op input_of (q : query) = (oget (get_as_Send q)).`2.

op stops (watched : int) (g : books) (q : query) =
  q = Send watched (input_of q) /\ input_of q <> Continue /\ awaits_finished g watched.

op wanted (watched : int) (s : simulation) (q : query) =
  let g = s.`ledger in
  if s.`delivered <> None then []
  else if stops watched g q then map (request g watched) (keys_wanted g watched)
  else requests g q.

op advance (v : view) (border watched : int) (value : request -> key)
    (s : simulation) (random : key) (q : query) =
  let g = s.`ledger in
  let log = wanted watched s q ++ s.`log in
  if s.`delivered <> None then (s, Refused)
  else if stops watched g q then
    let finished = from_wire (key_from value g watched) (session g watched) (input_of q) in
    ({| ledger = g; log = log; delivered = Some (oget (obind get_as_Finished finished)) |}, Refused)
  else
    let served = serve v border value g random q in
    ({| ledger = served.`1; log = log; delivered = None |}, served.`2).

op lookup (rs : request list) (values : key list) (r : request) = nth witness values (index r rs).

module Simulation = {
  var view : view
  var border, watched : int
  var now : simulation
}.

module Simulator (D : Driver) (V : KeyOracle) = {
  import var Simulation

  module QueryOracle = {
    proc ask(q : query) : answer = {
      var rs, values, random, result;
      rs <- wanted watched now q;
      values <@ V.fetch(rs);
      random <$ random_key;
      result <- advance view border watched (lookup rs values) now random q;
      now <- result.`1;
      return result.`2;
    }
  }

  proc play(v : view, c w : int) : bool = {
    var guess <- false;
    view <- v;
    border <- c;
    watched <- w;
    now <- start;
    if (distinct_nonces v.`nonces) {
      guess <@ D(QueryOracle).guess(v.`public_key LongTerm);
    }
    return guess;
  }
}.
