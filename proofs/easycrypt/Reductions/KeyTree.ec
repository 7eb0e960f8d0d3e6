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

(* A tree has two levels for each layer from its root's on, but none for the layer of an echo. *)
op layers (e : echo) = if e = NoEcho then 3 else if e = PdkEcho then 2 else 1.
op height (r : subtree) = if kem_of r.`1 = Ephemeral then 6 else 2 * layers r.`2.

op fits_level (d : int) (l : link) =
  if d = 0 then get_as_Salt l <> None
  else if d = 2 \/ d = 4 then get_as_Secret l <> None
  else get_as_Expand l <> None.

op well_formed (r : subtree) (p : path) =
  0 < size p <= height r /\ forall d, 0 <= d < size p => fits_level d (nth witness p d).

(* The Finished keys that the queries end at. *)
op is_tag (p : path) = is_finished_key (last witness p).

op tag_key_at (q : path * digest) = if is_tag q.`1 then Some q.`1 else None.
op tag_keys = firsts tag_key_at.

(* A session asks for at most eight keys, two tags and one salt. *)
op max_queries = 11 * max_sessions.

clone include PrfTree.GuardedTree with
  type key <- key, type secret <- secret, type context <- digest, type link <- link, type path <- path,
  type route <- subtree,
  op random_key <- random_key, op random_root <- fun (r : subtree) => random_secret (kem_of r.`1),
  op sprout <- fun root p => extract (salt_of p) root, op follow <- follow, op finish <- finish,
  op well_formed <- well_formed, op max_height <- 6, op width <- width,
  op is_modest <- fun _ asked => size (tag_keys asked) <= 2 * max_sessions, op max_queries <- max_queries
  proof *.

(* ---- A user that may forge ---- *)

module type Claimant (S : Schedule) = {
  proc claim(r : subtree) : bool * (path * digest) * key
}.

(* A claimant ends with a bit. On a route that forges it also gives a query and a tag, and succeeds
   only if that is a Finished for a query that it never made. *)
module (Checked (F : Claimant) : User) (S : Schedule) = {
  proc main(r : subtree) : bool = {
    var bit, q, tag, new, expected;
    (bit, q, tag) <@ F(S).claim(r);
    if (bit /\ forges r.`1) {
      new <@ S.is_new(q);
      expected <@ S.ask(q);
      bit <- new /\ is_tag q.`1 /\ tag = expected;
    }
    return bit;
  }
}.

(* ---- The reductions to the PRFs. The advice names the subtree and the depth. ---- *)

(* The root is the only node at depth 0. *)
module BySalt (O : ExtractPrf.Function) : Source = {
  proc value(q : path * digest) : key = {
    var y;
    y <@ O.evaluate(salt_of q.`1);
    return finish q (walk y (drop 1 q.`1));
  }
}.

module ExtractReduction (U : User) (O : ExtractPrf.Function) = {
  proc guess(advice : subtree * int) : bool = {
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

(* ---- The reduction to the MAC. Each Finished key is one of the MAC's keys. ---- *)

module Divert (O : Taggings) : Source = {
  proc value(q : path * digest) : key = {
    var y;
    if (is_tag q.`1) {
      y <@ O.tag(index q.`1 (tag_keys Tree.asked), q.`2);
    } else {
      y <@ Levels.value(q);
    }
    return y;
  }
}.

module MacReduction (F : Claimant) (O : Taggings) = {
  proc forge(r : subtree) : int * digest * key = {
    var bit, q, tag;
    Levels.reset(height r);
    Tree.reset(r);
    (bit, q, tag) <@ F(Guard(Divert(O))).claim(r);
    return (index q.`1 (tag_keys (q :: Tree.asked)), q.`2, tag);
  }
}.
