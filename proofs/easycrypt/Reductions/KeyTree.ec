(* The key schedule below one shared secret, as a tree of calls to HKDF, and the reductions that
   replace it by random values, one level at a time. Nothing here knows of sessions. *)
require import AllCore List Distr FMap.
require import Tables Session Primitives Variants Assumptions.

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

(* The inner nodes at depth d that the queries pass through. *)
op node_at (d : int) (q : path * digest) = if d < size q.`1 then Some (take d q.`1) else None.
op nodes (d : int) = firsts (node_at d).

(* The Finished keys of the checker's peer that the queries end at. *)
op is_peer_tag (r : route) (p : path) =
  last witness p = Expand (if checker r = Client then ServerFinished else ClientFinished, None).

op tag_key_at (r : route) (q : path * digest) = if is_peer_tag r q.`1 then Some q.`1 else None.
op tag_keys (r : route) = firsts (tag_key_at r).

(* A session asks for at most seven keys, two tags and one salt. *)
op max_queries = 10 * max_sessions.

(* No query ends at an inner node, and there are few of everything. *)
op [smt_opaque] admissible (r : route) (asked : (path * digest) list) =
  (forall q, q \in asked => well_formed r q.`1 /\ !(q.`1 \in nodes (size q.`1) asked)) /\
  (forall d, 1 <= d < 6 => size (nodes d asked) <= width (r, d)) /\
  size (tag_keys r asked) <= max_sessions /\ size asked <= max_queries.

module type Source = {
  proc value(q : path * digest) : key
}.

module type Schedule = {
  proc ask(q : path * digest) : key
  proc is_new(q : path * digest) : bool
}.

module Tree = {
  var route : route
  var asked : (path * digest) list
  var answers : (path * digest, key) fmap
  var root : secret

  proc reset(r : route) = {
    route <- r;
    asked <- [];
    answers <- empty;
  }
}.

module RealTree : Source = {
  proc value(q : path * digest) : key = {
    return finish q (grow Tree.root q.`1);
  }
}.

(* It passes on each query once, and only while they are admissible. *)
module Guard (S : Source) : Schedule = {
  import var Tree

  proc ask(q : path * digest) : key = {
    var y;
    if (q \notin answers /\ admissible route (q :: asked)) {
      asked <- q :: asked;
      y <@ S.value(q);
      answers.[q] <- y;
    }
    return oget answers.[q];
  }

  proc is_new(q : path * digest) : bool = {
    return q \notin answers /\ admissible route (q :: asked);
  }
}.

(* ---- A user of the tree ---- *)

module type User (S : Schedule) = {
  proc main(r : route) : bool
}.

module Use (U : User) (S : Source) = {
  proc main(r : route) : bool = {
    var bit;
    Tree.reset(r);
    bit <@ U(Guard(S)).main(r);
    return bit;
  }
}.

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

(* ---- The hybrids: all nodes at `depth` are random, and so are all leaves above it ---- *)

module Levels = {
  var depth : int
  var table : (path, key) fmap

  proc reset(d : int) = {
    depth <- d;
    table <- empty;
  }

  proc value(q : path * digest) : key = {
    var y;
    y <$ random_key;
    table <- store table (take depth q.`1) y;
    return finish q (walk (oget table.[take depth q.`1]) (drop depth q.`1));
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
module type Children = {
  proc child(i : int, l : link) : key
}.

module Split (C : Children) : Source = {
  import var Levels

  proc value(q : path * digest) : key = {
    var y;
    if (depth < size q.`1) {
      y <@ C.child(index (take depth q.`1) (nodes depth Tree.asked), nth witness q.`1 depth);
      y <- finish q (walk y (drop (depth + 1) q.`1));
    } else {
      y <@ Levels.value(q);
    }
    return y;
  }
}.

module OneLevel (U : User) (C : Children) = {
  proc guess(advice : route * int) : bool = {
    var bit;
    Levels.reset(advice.`2);
    bit <@ Use(U, Split(C)).main(advice.`1);
    return bit;
  }
}.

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
