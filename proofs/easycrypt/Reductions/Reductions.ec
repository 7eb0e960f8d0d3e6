(* The reductions that the theorems name. Each draws a plan, puts a KEM's challenge where the plan
   says, and runs the simulator. *)
require import AllCore List Distr DList DBool.
require import Session Primitives Assumptions Variants Kemtls Simulator KeyTree.
import MRat.

(* ---- Plans ---- *)

(* The target is one session. On a passive route `other` is the session whose hello it received,
   and `serves` says that the target is a server. On the other routes `named` holds the long-term
   key. It is the target's peer; or, with `serves`, the target is its server and has taken an early
   stage from the client `other`. *)
type site = int * party * bool.

type plan = {
  branch : route; target : int; other : int; named : party; serves : bool; flip : bool; coin : bool
}.

op sites (r : route) : site list =
  if kem_of r = Ephemeral then allpairs (fun m b => (m, 0, b)) (range 0 max_sessions) [false; true]
  else
    let early_clients = range 0 (if pdk /\ r = Implicit then max_sessions else 0) in
    map (fun u => (0, u, false)) (range 0 max_parties) ++
    allpairs (fun m u => (m, u, true)) early_clients (range 0 max_parties).

op plan_at (r : route) (t : int) (s : site) (f c : bool) =
  {| branch = r; target = t; other = s.`1; named = s.`2; serves = s.`3; flip = f; coin = c |}.

op plans_at (r : route) (t : int) (s : site) =
  allpairs (plan_at r t s) [false; true] [false; true].

op plans (r : route) = flatten (allpairs (plans_at r) (range 0 max_sessions) (sites r)).

op attacked (p : plan) = kem_of p.`branch.

(* The challenge key pair is the holder's, and the challenge ciphertext is the sender's. *)
op holder (p : plan) =
  if attacked p = LongTerm then p.`named else if p.`serves then p.`other else p.`target.

op sender (p : plan) = if (attacked p = Ephemeral) = p.`serves then p.`target else p.`other.

(* For secrecy, `flip` says whether the target's Tests are random; those of earlier sessions are,
   and those of later ones are not. For authentication it says whether all Tests are. *)
op border_of (p : plan) =
  if forges p.`branch then b2i p.`flip * max_sessions else p.`target + b2i p.`flip.

op watched_of (p : plan) = if forges p.`branch then p.`target else nobody.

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
     ciphertexts = fun n k pk => (encapsulate k pk (coins_in w k n)).`1;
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

op embedded_view (p : plan) (w : world) (pk : pkey) (ct : ciphertext) =
  let v = real_view w in
  {| nonces = v.`nonces;
     public_key = fun k h => if k = attacked p /\ h = holder p then pk else v.`public_key k h;
     ciphertexts = fun n k pk =>
       if k = attacked p /\ n = sender p then ct else v.`ciphertexts n k pk;
     secret_keys = fun u =>
       if attacked p = LongTerm /\ u = holder p then witness else v.`secret_keys u |}.

op layer (w : want) =
  with w = StageKey i => stage_layer i
  with w = Tag _ => 2.

op depends_on (s : source) (r : request) = is_used s /\ layer_of s <= layer r.`want.

(* The one secret of session n that may be the challenge's. A party has one long-term key for both
   roles, so its clients may be given a challenge that was made for its servers, and the reverse. *)
op source_for (p : plan) (n : int) (side : role) =
  if attacked p = Ephemeral then SsE
  else if n = sender p /\ is_used (peer_source side) then peer_source side
  else peer_source (opposite side).

op in_play (p : plan) (r : request) = source_for p r.`asker r.`side.

op by_sender (p : plan) (r : request) =
  depends_on (in_play p r) r /\ r.`side = encapsulator (in_play p r) /\ r.`asker = sender p.

op by_holder (p : plan) (r : request) =
  depends_on (in_play p r) r /\ r.`side <> encapsulator (in_play p r) /\
  holder_for (attacked p) r = holder p.

op received (p : plan) (r : request) = kem_ciphertext (in_play p r) r.`seen.

(* The value comes from the challenge's shared secret. *)
op rooted (p : plan) (ct : ciphertext) (r : request) =
  by_sender p r \/ (by_holder p r /\ received p r = ct).

op value_with (p : plan) (w : world) (r : request) (ss : secret) =
  derive (fun s => if s = in_play p r then ss else real_secret w r s) r.`seen r.`want.

op embedded_value (p : plan) (w : world) (sk : skey) (ct : ciphertext) (root : secret) (r : request) =
  if rooted p ct r then value_with p w r root
  else if by_holder p r then value_with p w r (decapsulate (attacked p) sk (received p r))
  else real_value w r.

(* ---- Where a rooted value lies in the tree ---- *)

op next_salt = Expand (Derived, Some (hash [])).

(* The path from the secret s down to MS. It holds the other secrets. *)
op spine (s : source) (ss : source -> secret) =
  Salt (salt_at ss (layer_of s)) ::
  drop (2 * layer_of s) [next_salt; Secret (input ss 1); next_salt; Secret (input ss 2)].

op leaf (t : message list) (w : want) =
  with w = StageKey i => Expand (stage_label i, Some (hash t))
  with w = Tag sender => Expand (finished_label sender, None).

op address (p : plan) (w : world) (r : request) : path * digest =
  let s = in_play p r in
  let length = 2 * (layer r.`want - layer_of s) + 1 in
  (rcons (take length (spine s (real_secret w r))) (leaf r.`seen r.`want), hash r.`seen).

op tree_queries (p : plan) (w : world) (ct : ciphertext) (rs : request list) =
  map (address p w) (filter (rooted p ct) rs).

(* ---- What a reduction outputs ---- *)

op transcripts (g : books) =
  allpairs (fun n k => take k (session g n).`state) (range 0 (size g.`sessions)) (range 0 11).

op collisions (g : books) =
  filter collide (allpairs (fun a b => (a, b)) (transcripts g) (transcripts g)).

op origins (g : books) (n : int) = filter (heard_hello_of g n) (range 0 (size g.`sessions)).

(* The stage's key takes in a secret that the role encapsulated to its peer. *)
op is_implicit (r : role) (i : int) = is_used (peer_source r) /\ layer_of (peer_source r) <= stage_layer i.

(* The key owes its secrecy to a passive attacker or, if `wide`, to a party that is never corrupted. *)
op is_guarded (wide : bool) (g : books) (n i : int) =
  let x = session g n in
  (origins g n <> [] /\ (early i => wide /\ x.`role = Server /\ !(x.`owner \in g.`corrupted))) \/
  (wide /\ is_implicit x.`role i /\ !peer_corrupted g n).

(* No hash collides, and each tested key is unrevealed and guarded. *)
op covered (wide : bool) (g : books) =
  collisions g = [] /\ forall n i, is_tested g n i => !is_revealed g n i /\ is_guarded wide g n i.

(* The one site that a tested session belongs to. The long-term KEM that guards an early stage
   guards the later ones too. *)
op site_of (g : books) (t : int) : (kem * site) option =
  let x = session g t in
  let origin = head witness (origins g t) in
  let tested_early = pdk /\ is_tested g t 1 in
  if !(exists i, is_tested g t i) then None
  else if tested_early /\ x.`role = Server then Some (LongTerm, (origin, x.`owner, true))
  else if !tested_early /\ origins g t <> [] then Some (Ephemeral, (origin, 0, x.`role = Server))
  else Some (LongTerm, (0, oget (pid x), false)).

op as_planned (p : plan) (g : books) =
  covered (p.`branch <> PassiveOnly) g /\
  site_of g p.`target = Some (attacked p, (p.`other, p.`named, p.`serves)).

op bet (p : plan) (g : books) (guess : bool) =
  (if as_planned p g then guess else p.`coin) <> p.`flip.

op last_request (p : plan) (s : simulation) =
  request s.`ledger p.`target (Tag (opposite (checker p.`branch))).

op conclude (p : plan) (w : world) (ct : ciphertext) (s : simulation) (guess : bool) =
  let r = last_request p s in
  let bit =
    if forges p.`branch then
      s.`delivered <> None /\ awaits_finished s.`ledger p.`target /\
      r.`side = checker p.`branch /\ by_sender p r
    else bet p s.`ledger guess in
  (bit, address p w r, oget s.`delivered).

(* What Use.main makes of that conclusion, if the tree is real and has this root. *)
op verdict (p : plan) (w : world) (ct : ciphertext) (root : secret) (s : simulation) (guess : bool) =
  let c = conclude p w ct s guess in
  c.`1 /\
  (forges p.`branch =>
     !(c.`2 \in tree_queries p w ct s.`log) /\ c.`3 = finish c.`2 (grow root c.`2.`1)).

(* ---- The reductions ---- *)

op attack_on (k : kem) = if k = Ephemeral then OneCca else Cca.

module Embedding = {
  var plan : plan
  var world : world
  var challenge : ciphertext
  var root : secret
  var value : request -> key
  var cache : (ciphertext * secret) option
}.

(* It remembers its last decapsulation, so that one query is enough for an ephemeral key. *)
module KemKeyOracle (O : Decapsulation) : KeyOracle = {
  import var Embedding

  proc one(r : request) : key = {
    var y, ss;
    if (rooted plan challenge r) {
      y <- value_with plan world r root;
    } elif (by_holder plan r) {
      if (omap fst cache <> Some (received plan r)) {
        ss <@ O.decapsulate(received plan r);
        cache <- Some (received plan r, oget ss);
      }
      y <- value_with plan world r (oget cache).`2;
    } else {
      y <- real_value world r;
    }
    return y;
  }

  proc fetch(rs : request list) : key list = {
    var y;
    var values <- [];
    while (rs <> []) {
      y <@ one(last witness rs);
      values <- y :: values;
      rs <- take (size rs - 1) rs;
    }
    return values;
  }
}.

module KemReduction (D : Driver) (O : Decapsulation) = {
  import var Embedding

  proc guess(r : route, pk : pkey, ct : ciphertext, ss : secret) : bool = {
    var guess;
    plan <$ drat (plans r);
    world <$ random_world;
    challenge <- ct;
    root <- ss;
    cache <- None;
    guess <@ Simulator(D, KemKeyOracle(O)).play(
      embedded_view plan world pk ct, border_of plan, watched_of plan);
    return verdict plan world ct ss Simulation.now guess;
  }
}.

module TreeKeyOracle (S : Schedule) : KeyOracle = {
  import var Embedding

  proc one(r : request) : key = {
    var y;
    if (rooted plan challenge r) {
      y <@ S.ask(address plan world r);
    } else {
      y <- value r;
    }
    return y;
  }

  proc fetch(rs : request list) : key list = {
    var y;
    var values <- [];
    while (rs <> []) {
      y <@ one(last witness rs);
      values <- y :: values;
      rs <- take (size rs - 1) rs;
    }
    return values;
  }
}.

(* It makes the challenge itself, drops its shared secret, and takes rooted values from the tree. *)
module TreeUser (D : Driver) (S : Schedule) = {
  import var Embedding

  proc follow(chosen : plan) : bool * (path * digest) * key = {
    var pair, coins, guess;
    plan <- chosen;
    world <$ random_world;
    pair <$ keygen (attacked chosen);
    coins <$ random_kem_coins (attacked chosen);
    challenge <- (encapsulate (attacked chosen) pair.`1 coins).`1;
    value <- embedded_value chosen world pair.`2 challenge witness;
    guess <@ Simulator(D, TreeKeyOracle(S)).play(
      embedded_view chosen world pair.`1 challenge, border_of chosen, watched_of chosen);
    return conclude chosen world challenge Simulation.now guess;
  }

  proc main(r : route) : bool * (path * digest) * key = {
    var p, result;
    p <$ drat (plans r);
    result <@ follow(p);
    return result;
  }
}.

module ToKem (A : Attacker) = KemReduction(Front(A)).
module ToExtract (A : Attacker) = ExtractReduction(TreeUser(Front(A))).
module ToExtractDual (A : Attacker) = ExtractDualReduction(TreeUser(Front(A))).
module ToExpand (A : Attacker) = ExpandReduction(TreeUser(Front(A))).
module ToMac (A : Attacker) = MacReduction(TreeUser(Front(A))).

(* It plays the real game, and compares the hashes of all transcripts. *)
module ToHash (A : Attacker) : Collider = {
  proc find() : message list * message list = {
    Secrecy(A).main(predT);
    return head ([], []) (collisions Challenger.books);
  }
}.
