(* The key schedule of KEMTLS below one shared secret, as an instance of PrfTree.ec, and the reductions
   to HKDF and HMAC. Nothing here knows of sessions. *)
require import AllCore List Distr FMap.
require import Tables Session Primitives Variants Assumptions.
require PrfTree.

(* A link derives a child from its parent. It holds the other arguments of the call. *)
type link = [ Salt of key | Secret of secret | Expand of (label * digest option) ].
type path = link list.

(* The root is a shared secret and no key, so Salt is a path's first link and no other. *)
op follow (parent : key) (l : link) =
  with l = Salt _ => parent
  with l = Secret ss => extract parent ss
  with l = Expand x => expand parent x.`1 x.`2.

op salt_of (p : path) = oget (get_as_Salt (head witness p)).

(* A Finished key never leaves the tree: only its MAC of the digest does. *)
op is_finished_key (l : link) = l = Expand (ClientFinished, None) \/ l = Expand (ServerFinished, None).

op finish (q : path * digest) (leaf : key) =
  if is_finished_key (last witness q.`1) then mac leaf q.`2 else leaf.

(* ---- The queries that a handshake can make ---- *)

op forges (r : route) = get_as_Explicit r <> None.
op checker (r : route) = oget (get_as_Explicit r).

(* A tree has two levels for each layer from its root's on. *)
op height (r : route) = if (kem_of r = Ephemeral) = pdk then 4 else 6.

op fits_level (d : int) (l : link) =
  if d = 0 then get_as_Salt l <> None
  else if d = 2 \/ d = 4 then get_as_Secret l <> None
  else get_as_Expand l <> None.

op well_formed (r : route) (p : path) =
  0 < size p <= height r /\ forall d, 0 <= d < size p => fits_level d (nth witness p d).

(* The Finished keys of the checker's peer that the queries end at. *)
op is_peer_tag (r : route) (p : path) =
  last witness p = Expand (if checker r = Client then ServerFinished else ClientFinished, None).

op tag_key_at (r : route) (q : path * digest) = if is_peer_tag r q.`1 then Some q.`1 else None.
op tag_keys (r : route) = firsts (tag_key_at r).

(* A session asks for at most seven keys, two tags and one salt. *)
op max_queries = 10 * max_sessions.

clone include PrfTree.GuardedTree with
  type key <- key, type secret <- secret, type context <- digest, type link <- link, type path <- path,
  type route <- route,
  op random_key <- random_key, op random_root <- fun r => random_secret (kem_of r),
  op sprout <- fun root p => extract (salt_of p) root, op follow <- follow, op finish <- finish,
  op well_formed <- well_formed, op max_height <- 6, op width <- width,
  op is_modest <- fun r asked => size (tag_keys r asked) <= max_sessions, op max_queries <- max_queries
  proof *.

(* ---- A user that may forge ---- *)

module type Claimant (S : Schedule) = {
  proc claim(r : route) : bool * (path * digest) * key
}.

(* A claimant ends with a bit. On a route that forges it also gives a query and a tag, and succeeds
   only if that is the peer's Finished for a query that it never made. *)
module (Checked (F : Claimant) : User) (S : Schedule) = {
  proc main(r : route) : bool = {
    var bit, q, tag, new, expected;
    (bit, q, tag) <@ F(S).claim(r);
    if (bit /\ forges r) {
      new <@ S.is_new(q);
      expected <@ S.ask(q);
      bit <- new /\ is_peer_tag r q.`1 /\ tag = expected;
    }
    return bit;
  }
}.

(* ---- The reductions to the PRFs. The advice names the route and the depth. ---- *)

(* The root is the only node at depth 0. *)
module BySalt (O : ExtractPrf.Function) : Source = {
  proc value(q : path * digest) : key = {
    var y;
    y <@ O.evaluate(salt_of q.`1);
    return finish q (walk y (drop 1 q.`1));
  }
}.

module ExtractReduction (U : User) (O : ExtractPrf.Function) = {
  proc guess(advice : route * int) : bool = {
    var bit;
    bit <@ Use(U, BySalt(O)).main(advice.`1);
    return bit;
  }
}.

(* Further down, each inner node at the depth is one of the PRF's keys. *)
module BySecret (O : ExtractDualPrf.Functions) = {
  proc child(i : int, l : link) = { var y; y <@ O.evaluate(i, oget (get_as_Secret l)); return y; }
}.

module ByLabel (O : ExpandPrf.Functions) = {
  proc child(i : int, l : link) = { var y; y <@ O.evaluate(i, oget (get_as_Expand l)); return y; }
}.

module ExtractDualReduction (U : User) (O : ExtractDualPrf.Functions) = OneLevel(U, BySecret(O)).
module ExpandReduction (U : User) (O : ExpandPrf.Functions) = OneLevel(U, ByLabel(O)).

(* ---- The reduction to the MAC. Each Finished key of the peer is one of the MAC's keys. ---- *)

module Divert (O : Taggings) : Source = {
  proc value(q : path * digest) : key = {
    var y;
    if (is_peer_tag Tree.route q.`1) {
      y <@ O.tag(index q.`1 (tag_keys Tree.route Tree.asked), q.`2);
    } else {
      y <@ Levels.value(q);
    }
    return y;
  }
}.

module MacReduction (F : Claimant) (O : Taggings) = {
  proc forge(r : route) : int * digest * key = {
    var bit, q, tag;
    Levels.reset(height r);
    Tree.reset(r);
    (bit, q, tag) <@ F(Guard(Divert(O))).claim(r);
    return (index q.`1 (tag_keys r (q :: Tree.asked)), q.`2, tag);
  }
}.
