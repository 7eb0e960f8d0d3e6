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

op coins_in (w : world) (k : kem) (n : int) = coins_for k (nth witness w.`2 n).

op real_view (w : world) =
  {| nonces = fun n => nonce_of (nth witness w.`2 n);
     public_key = fun k h => (pair_in w k h).`1;
     ciphertexts = fun n k (to : party * pkey) => (encapsulate k to.`2 (coins_in w k n)).`1;
     secret_keys = fun u => (pair_in w LongTerm u).`2 |}.

op holder_for (k : kem) (r : request) = if k = Ephemeral then r.`asker else r.`host.

op real_secret (w : world) (r : request) (s : source) =
  let k = kem_for s in
  if r.`side = encapsulator s then (encapsulate k (kem_key s r.`seen) (coins_in w k r.`asker)).`2
  else decapsulate k (pair_in w k (holder_for k r)).`2 (kem_ciphertext s r.`seen).

op derive (ss : source -> secret) (t : message list) (w : want) =
  with w = StageKey i => traffic_key ss i t
  with w = Tag sender => finished_tag ss sender t.

op real_value (w : world) (r : request) = derive (real_secret w r) r.`seen r.`want.

(* ---- The same, with a challenge in it ---- *)

(* `challenge u` is the ciphertext that stands for the root, to the key of `holder plan u`. *)
type embedding = { plan_in : plan; world_in : world; challenge : party -> ciphertext option }.

op layer (w : want) =
  with w = StageKey i => stage_layer i
  with w = Tag _ => 2.

op depends_on (s : source) (r : request) = is_used s /\ layer_of s <= layer r.`want.

(* The request's secret s is the root. A party has one long-term key for both roles, so its clients
   may be given a challenge that was made for its servers, and the reverse. *)
op is_root (e : embedding) (r : request) (s : source) =
  let p = e.`plan_in in
  kem_for s = attacked p /\ depends_on s r /\
  if r.`side = encapsulator s then r.`asker = sender p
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
     ciphertexts = fun n k to => if k = attacked p /\ n = sender p then ct else v.`ciphertexts n k to;
     secret_keys = fun h => if attacked p = LongTerm /\ h = u then witness else v.`secret_keys h |}.

(* The other reductions make one challenge for each party, and the sender uses its peer's. *)
op all_challenges (p : plan) (w : world) (coins : kem_coins list) =
  let k = attacked p in
  {| plan_in = p; world_in = w;
     challenge = fun u => Some (encapsulate k (pair_in w k (holder p u)).`1 (nth witness coins u)).`1 |}.

op wide_view (e : embedding) =
  let p = e.`plan_in in let v = real_view e.`world_in in
  {| v with ciphertexts = fun n k (to : party * pkey) =>
       if k = attacked p /\ n = sender p then oget (e.`challenge (if k = Ephemeral then 0 else to.`1))
       else v.`ciphertexts n k to |}.

(* ---- Where a value lies in the tree ---- *)

(* The first secret of the request that is the root, if one is. *)
op top (e : embedding) (r : request) = if is_root e r SsE then SsE else if is_root e r SsS then SsS else SsC.

op next_salt = Expand (Derived, Some (hash [])).

(* The path from the secret s down to MS. It holds the other secrets. *)
op spine (s : source) (ss : source -> secret) =
  Salt (salt_at ss (layer_of s)) ::
  drop (2 * layer_of s) [next_salt; Secret (input ss 1); next_salt; Secret (input ss 2)].

op leaf (t : message list) (w : want) =
  with w = StageKey i => Expand (stage_label i, Some (hash t))
  with w = Tag sender => Expand (finished_label sender, None).

(* A sender that is its own peer may be given its own ciphertext back. That echo makes the root both
   ss_S and ss_C, and no path can hold it. A reduction that expects an echo cuts the tree off above
   MS: it asks for the salt of MS, and starts again from the root with that salt. *)
op is_doubled (e : embedding) (r : request) = is_root e r SsS /\ is_root e r SsC.

op is_echoed (e : embedding) (g : books) =
  let n = sender e.`plan_in in
  live g n /\ ciphertext_place SsC < size (session g n).`state /\ is_doubled e (request g n (Tag Client)).

(* The number of guesses of whether there is an echo. *)
op echoes (r : route) = if kem_of r = LongTerm /\ mutual then 2 else 1.

op is_cut (e : embedding) (echo : bool) (r : request) = echo /\ is_root e r SsS /\ layer r.`want = 2.

op salt_query (e : embedding) (r : request) : path * digest =
  (take (2 * (2 - layer_of SsS)) (spine SsS (real_secret e.`world_in r)), hash []).

op in_tree (e : embedding) (echo : bool) (r : request) =
  if is_cut e echo r then is_root e r SsC else is_root e r (top e r).

op trunk (e : embedding) (r : request) =
  take (2 * (layer r.`want - layer_of (top e r)) + 1) (spine (top e r) (real_secret e.`world_in r)).

op address (e : embedding) (echo : bool) (salt : key) (r : request) : path * digest =
  (rcons (if is_cut e echo r then [Salt salt] else trunk e r) (leaf r.`seen r.`want), hash r.`seen).

(* A value that is not in the tree. *)
op outside (e : embedding) (echo : bool) (salt : key) (r : request) =
  let q = address e echo salt r in
  if is_cut e echo r then finish q (grow (input (real_secret e.`world_in r) 2) q.`1)
  else real_value e.`world_in r.
