(* The values of the sessions when some shared secrets are a challenge's, and where those values lie
   in the key tree. *)
require import AllCore List Distr DList.
require import Session Primitives Assumptions Variants Kemtls Simulator KeyTree Plans.

(* ---- The honest parties' secrets ---- *)

type world = (pkey * skey) list * coins list.

op random_world : world distr =
  dlist (keygen LongTerm) max_parties `*` dlist session_coins max_sessions.

op pair_in (w : world) (k : kem) (h : int) =
  if k = Ephemeral then ephemeral_pair (nth witness w.`2 h) else nth witness w.`1 h.

op coins_in (w : world) (d : draw) (n : int) = coins_for d (nth witness w.`2 n).

op real_view (w : world) =
  {| nonces = fun n => nonce_of (nth witness w.`2 n);
     public_key = fun k h => (pair_in w k h).`1;
     ciphertexts = fun n (d : draw) (to : party * pkey) => (encapsulate d.`1 to.`2 (coins_in w d n)).`1;
     secret_keys = fun u => (pair_in w LongTerm u).`2 |}.

abbrev flow_seen (r : request) = flow_of r.`seen.

op holder_for (k : kem) (r : request) = if k = Ephemeral then r.`asker else r.`host.

op real_secret (w : world) (r : request) (s : source) =
  let k = kem_for s in
  if r.`side = encapsulator s
  then (encapsulate k (recipient s r.`seen).`2 (coins_in w (draw_for (flow_seen r) s) r.`asker)).`2
  else decapsulate k (pair_in w k (holder_for k r)).`2 (kem_ciphertext s r.`seen).

op derive (ss : source -> secret) (t : message list) (w : want) =
  with w = StageKey i => traffic_key ss i t
  with w = Tag sender => finished_tag ss sender t.

op real_value (w : world) (r : request) = derive (real_secret w r) r.`seen r.`want.

(* ---- The same, with a challenge in it ---- *)

(* `challenge u` is the ciphertext that stands for the root, to the key of `holder plan u`. *)
type embedding = { plan_in : plan; world_in : world; challenge : party -> ciphertext option }.

op layer (f : flow) (w : want) =
  with w = StageKey i => stage_layer f i
  with w = Tag _ => 2.

op layer_wanted (r : request) = layer (flow_seen r) r.`want.

op depends_on (s : source) (r : request) = is_input (flow_seen r) s /\ layer_of (flow_seen r) s <= layer_wanted r.

(* The request's secret s is the root. A party has one long-term key for both roles, so its clients
   may be given a challenge that was made for its servers, and the reverse. *)
op is_root (e : embedding) (r : request) (s : source) =
  let p = e.`plan_in in
  kem_for s = attacked p /\ depends_on s r /\
  if r.`side = encapsulator s then r.`asker = sender p /\ draw_for (flow_seen r) s = drawn p
  else if s = SsE then r.`asker = receiver p /\ e.`challenge 0 = Some (kem_ciphertext s r.`seen)
  else e.`challenge r.`host = Some (kem_ciphertext s r.`seen).

op embedded_value (e : embedding) (root : secret) (r : request) =
  derive (fun s => if is_root e r s then root else real_secret e.`world_in r s) r.`seen r.`want.

(* The reduction to a KEM has one challenge, and lacks its secret key. *)
op one_challenge (p : plan) (w : world) (u : party) (ct : ciphertext) =
  {| plan_in = p; world_in = w; challenge = fun v => if v = u then Some ct else None |}.

op narrow_view (p : plan) (w : world) (u : party) (pk : pkey) (ct : ciphertext) =
  let v = real_view w in
  {| nonces = v.`nonces;
     public_key = fun k h => if k = attacked p /\ h = holder p u then pk else v.`public_key k h;
     ciphertexts = fun n d to => if d = drawn p /\ n = sender p then ct else v.`ciphertexts n d to;
     secret_keys = fun h => if attacked p = LongTerm /\ h = u then witness else v.`secret_keys h |}.

(* The other reductions make one challenge for each party, and the sender uses its peer's. *)
op all_challenges (p : plan) (w : world) (coins : kem_coins list) =
  let k = attacked p in
  {| plan_in = p; world_in = w;
     challenge = fun u => Some (encapsulate k (pair_in w k (holder p u)).`1 (nth witness coins u)).`1 |}.

op wide_view (e : embedding) =
  let p = e.`plan_in in let v = real_view e.`world_in in
  {| v with ciphertexts = fun n d (to : party * pkey) =>
       if d = drawn p /\ n = sender p then oget (e.`challenge (if attacked p = Ephemeral then 0 else to.`1))
       else v.`ciphertexts n d to |}.

(* ---- Where a value lies in the tree ---- *)

op is_rooted_at_server (e : embedding) (r : request) = is_root e r (server_source (flow_seen r)).

(* The first secret of the request that is the root, if one is. *)
op top (e : embedding) (r : request) =
  if is_root e r SsE then SsE else if is_rooted_at_server e r then server_source (flow_seen r) else SsC.

op next_salt = Expand (Derived, Some (hash [])).

(* The path from layer j, which has this salt, down to MS. It holds the later secrets. *)
op descent (f : flow) (ss : source -> secret) (j : int) (salt : key) =
  Salt salt :: drop (2 * j) [next_salt; Secret (input f ss 1); next_salt; Secret (input f ss 2)].

op spine (e : embedding) (r : request) (s : source) =
  let f = flow_seen r in let ss = real_secret e.`world_in r in
  descent f ss (layer_of f s) (salt_at f ss (layer_of f s)).

op leaf (t : message list) (w : want) =
  with w = StageKey i => Expand (stage_label (flow_of t) i, Some (hash t))
  with w = Tag sender => Expand (finished_label sender, None).

(* A sender that is its own peer may be given its own ciphertext back. That echo makes the root both
   the server's secret and the client's, and no path can hold it. A reduction that expects an echo cuts the
   tree off above the sender's MS: it asks for the salt of MS, and starts again from the root with that salt. *)
op is_doubled (e : embedding) (r : request) = is_rooted_at_server e r /\ is_root e r SsC.

(* A request for the last layer that has seen all the session's messages. *)
op latest (g : books) (n : int) =
  let r = request g n (Tag Client) in {| r with seen = messages (session g n) |}.

op echo_for (f : flow) = if pdk f then PdkEcho else FullEcho.

op echo_in (e : embedding) (g : books) =
  let n = sender e.`plan_in in let x = session g n in
  if live g n /\ has_ciphertext SsC (messages x) /\ is_doubled e (latest g n) then echo_for (flow_in x) else NoEcho.

op echoes (r : route) = if kem_of r = LongTerm then [NoEcho; FullEcho; PdkEcho] else [NoEcho].

(* The first layer of the request that lies beyond the cut. The cut is at one depth for all sessions. *)
op cut_layer (echo : echo) (r : request) = layer_of (flow_seen r) (server_source (flow_seen r)) + layers echo.

op is_cut (e : embedding) (echo : echo) (r : request) = is_rooted_at_server e r /\ cut_layer echo r <= layer_wanted r.

op salt_query (e : embedding) (echo : echo) (r : request) : path * digest =
  (take (2 * layers echo) (spine e r (server_source (flow_seen r))), hash []).

op in_tree (e : embedding) (echo : echo) (r : request) =
  if is_cut e echo r then cut_layer echo r = 2 /\ is_root e r SsC else is_root e r (top e r).

(* The part of a path from layer j that leads to the layer of the request. *)
op down_from (j : int) (r : request) (p : path) = take (2 * (layer_wanted r - j) + 1) p.

op trunk (e : embedding) (echo : echo) (salt : key) (r : request) =
  let f = flow_seen r in let j = cut_layer echo r in
  if is_cut e echo r then down_from j r (descent f (real_secret e.`world_in r) j salt)
  else down_from (layer_of f (top e r)) r (spine e r (top e r)).

op address (e : embedding) (echo : echo) (salt : key) (r : request) : path * digest =
  (rcons (trunk e echo salt r) (leaf r.`seen r.`want), hash r.`seen).

(* A value that is not in the tree. *)
op outside (e : embedding) (echo : echo) (salt : key) (r : request) =
  let q = address e echo salt r in
  if is_cut e echo r then finish q (grow (input (flow_seen r) (real_secret e.`world_in r) (cut_layer echo r)) q.`1)
  else real_value e.`world_in r.
