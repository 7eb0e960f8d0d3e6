(* The key schedule below one shared secret, as a tree of calls to HKDF, and the reductions that
   replace it by random values, one level at a time. Nothing here knows of sessions. *)
require import AllCore List Distr FMap.
require import Session Primitives Variants Assumptions.
import MRat.

(* A link derives a child from its parent. It holds the other arguments of the call. *)
type link = [ Salt of key | Secret of secret | Expand of (label * digest option) ].
type path = link list.

(* The root is a shared secret and no key, so Salt is a path's first link and no other. *)
op follow (parent : key) (l : link) =
  with l = Salt _ => parent
  with l = Secret ss => extract parent ss
  with l = Expand x => expand parent x.`1 x.`2.

op walk (node : key) (p : path) = foldl follow node p.

op salt_of (p : path) = oget (get_as_Salt (head witness p)).

op grow (root : secret) (p : path) = walk (extract (salt_of p) root) (drop 1 p).

(* A Finished key never leaves the tree: only its MAC of the digest does. *)
op is_finished_key (l : link) = l = Expand (ClientFinished, None) \/
  l = Expand (ServerFinished, None).

op finish (q : path * digest) (leaf : key) =
  if is_finished_key (last witness q.`1) then mac leaf q.`2 else leaf.

module type Schedule = {
  proc ask(q : path * digest) : key
}.

(* ---- The queries that a handshake can make ---- *)

op fits_level (d : int) (l : link) =
  if d = 0 then get_as_Salt l <> None
  else if d = 2 \/ d = 4 then get_as_Secret l <> None
  else get_as_Expand l <> None.

op is_leaf (l : link) = oapp (fun (x : _ * _) => x.`1 <> Derived) false (get_as_Expand l).

op well_formed (p : path) =
  0 < size p /\
  forall d, 0 <= d < size p =>
    fits_level d (nth witness p d) /\ (is_leaf (nth witness p d) <=> d = size p - 1).

(* The inner nodes at depth d that the queries pass through, oldest first. *)
op nodes (d : int) (asked : (path * digest) list) : path list =
  with asked = [] => []
  with asked = q :: older =>
    if d < size q.`1 /\ !(take d q.`1 \in nodes d older) then rcons (nodes d older) (take d q.`1)
    else nodes d older.

op forges (r : route) = get_as_Explicit r <> None.
op checker (r : route) = oget (get_as_Explicit r).

(* A tree has two levels for each layer from its root's on. *)
op height (r : route) = if (kem_of r = Ephemeral) = pdk then 4 else 6.

(* The two sessions that share ss_e may differ in every other secret. Any number of sessions may get
   a ciphertext for a long-term key, each with its own salt. *)
op width (r : route) (d : int) =
  if kem_of r = Ephemeral then (if d < (if pdk then 1 else 3) then 1 else 2)
  else if d < 1 then 1 else max_sessions.

op admissible (r : route) (asked : (path * digest) list) =
  all (fun (q : path * digest) => well_formed q.`1) asked /\
  forall d, 0 <= d < 6 => size (nodes d asked) <= width r d.

module Tree = {
  var route : route
  var asked : (path * digest) list
  var root : secret
}.

module RealTree : Schedule = {
  proc ask(q : path * digest) : key = {
    return finish q (grow Tree.root q.`1);
  }
}.

module Guard (S : Schedule) : Schedule = {
  proc ask(q : path * digest) : key = {
    var y <- witness;
    Tree.asked <- q :: Tree.asked;
    if (admissible Tree.route Tree.asked) {
      y <@ S.ask(q);
    }
    return y;
  }
}.

(* ---- A user of the tree ----
   It ends with a bit. On a route that forges it also gives a query and a tag, and succeeds only if
   that is the peer's Finished for a query that it never made. *)

module type User (S : Schedule) = {
  proc main(r : route) : bool * (path * digest) * key
}.

(* The depth of the peer's Finished key, below the secret that the checker encapsulated. *)
op tag_depth (r : route) = 6 - 2 * layer_of (peer_source (checker r)).

op is_peer_tag (r : route) (p : path) =
  size p = tag_depth r /\
  last witness p = Expand (if checker r = Client then ServerFinished else ClientFinished, None).

module Use (U : User) (S : Schedule) = {
  proc attempt(r : route) : bool * (path * digest) * key = {
    var result;
    Tree.route <- r;
    Tree.asked <- [];
    result <@ U(Guard(S)).main(r);
    return result;
  }

  proc main(r : route) : bool = {
    var bit, q, tag, expected;
    (bit, q, tag) <@ attempt(r);
    if (bit /\ forges r) {
      bit <- is_peer_tag r q.`1 /\ !(q \in Tree.asked) /\ admissible r (q :: Tree.asked);
      expected <@ Guard(S).ask(q);
      bit <- bit /\ tag = expected;
    }
    return bit;
  }
}.

(* ---- The hybrids ----
   All nodes at `depth` are random, and so are the children of the first `settled` of them. *)

op rank (d : int) (asked : (path * digest) list) (p : path) = index (take d p) (nodes d asked).

op store (table : ('a, key) fmap) (x : 'a) (y : key) =
  if x \in table then table else table.[x <- y].

module Levels : Schedule = {
  var depth, settled : int
  var table : (path, key) fmap

  proc reset(d j : int) = {
    depth <- d;
    settled <- j;
    table <- empty;
  }

  proc ask(q : path * digest) : key = {
    var d, y;
    d <- depth + b2i (depth < size q.`1 /\ rank depth Tree.asked q.`1 < settled);
    y <$ random_key;
    table <- store table (take d q.`1) y;
    return finish q (walk (oget table.[take d q.`1]) (drop d q.`1));
  }
}.

(* ---- The reductions to the PRFs ----
   The advice names the route and the depth. One node at that depth, chosen at random, stands for
   the PRF's key. *)

module type Children = {
  proc child(l : link) : key
}.

module Split (C : Children) : Schedule = {
  import var Levels

  proc ask(q : path * digest) : key = {
    var y;
    if (depth < size q.`1 /\ rank depth Tree.asked q.`1 = settled) {
      y <@ C.child(nth witness q.`1 depth);
      y <- finish q (walk y (drop (depth + 1) q.`1));
    } else {
      y <@ Levels.ask(q);
    }
    return y;
  }
}.

module OneLevel (U : User) (C : Children) = {
  proc guess(advice : route * int) : bool = {
    var j, bit;
    j <$ drat (range 0 (width advice.`1 advice.`2));
    Levels.reset(advice.`2, j);
    bit <@ Use(U, Split(C)).main(advice.`1);
    return bit;
  }
}.

module BySecret (O : ExtractDualPrf.Function) = {
  proc child(l : link) = { var y; y <@ O.evaluate(oget (get_as_Secret l)); return y; }
}.

module ByLabel (O : ExpandPrf.Function) = {
  proc child(l : link) = { var y; y <@ O.evaluate(oget (get_as_Expand l)); return y; }
}.

(* The root is the only node at depth 0. *)
module BySalt (O : ExtractPrf.Function) : Schedule = {
  proc ask(q : path * digest) : key = {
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
module ExtractDualReduction (U : User) (O : ExtractDualPrf.Function) = OneLevel(U, BySecret(O)).
module ExpandReduction (U : User) (O : ExpandPrf.Function) = OneLevel(U, ByLabel(O)).

(* ---- The reduction to the MAC ----
   The peer's Finished key below one MS, chosen at random, stands for the MAC's key. *)

module Divert (O : Tagging) : Schedule = {
  var chosen : int

  proc ask(q : path * digest) : key = {
    var y;
    if (is_peer_tag Tree.route q.`1 /\ rank (tag_depth Tree.route - 1) Tree.asked q.`1 = chosen) {
      y <@ O.tag(q.`2);
    } else {
      y <@ Levels.ask(q);
    }
    return y;
  }
}.

module MacReduction (U : User) (O : Tagging) = {
  proc forge(r : route) : digest * key = {
    var bit, q, tag;
    Divert.chosen <$ duniform (range 0 max_sessions);
    Levels.reset(height r, 0);
    (bit, q, tag) <@ Use(U, Divert(O)).attempt(r);
    return (q.`2, tag);
  }
}.
