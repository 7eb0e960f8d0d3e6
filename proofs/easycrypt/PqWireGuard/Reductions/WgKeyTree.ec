(* The key schedule below one hidden secret, as a tree of calls to the KDF, and the reductions that
   make it random, one level at a time. Nothing here knows of sessions. *)
require import AllCore List Distr FMap.
require import WgPrimitives WgHandshake WgPlans WgAssumptions.

op walk (secret : key) (p : path) = foldl follow (used secret p.`1) p.`2.

op last_output (p : path) = last (oget (get_as_MixedInto p.`1)).`3 (unzip2 p.`2).

(* What may leave the tree: a gate key, any output but a chaining key, tk_i, and the C6 of a hidden
   pre-shared key, which leads to its second use. *)
op is_leaf (p : path) =
  get_as_GateFor p.`1 <> None \/ last_output p <> First \/ count (pred1 Nothing) (unzip1 p.`2) = 2 \/
  (size p.`2 = 1 /\ get_as_Ct2 (head witness p.`2).`1 <> None).

op ends_at_first_leaf (u : use) (above below : link list) =
  with below = [] => is_leaf (u, above)
  with below = l :: rest => !is_leaf (u, above) /\ ends_at_first_leaf u (rcons above l) rest.

(* Seven calls follow the one that mixes in shk1. *)
op height = 7.

op well_formed (p : path) = size p.`2 <= height /\ ends_at_first_leaf p.`1 [] p.`2.

(* ---- A user of the tree ----
   It asks for keys, and tests others, which are then real or random. It succeeds only if each
   tested key lies in the tree, is tested once, and is never asked for. *)

type place = [ Outside of key | Inside of path ].

module type Tree = {
  proc ask(at : place) : key
  proc test(at : place) : key
}.

module type TreeUser (T : Tree) = {
  proc main(p : plan, j : job) : bool
}.

module type Paths = {
  proc key_at(p : path) : key
}.

module TreeLog = {
  var real : bool
  var asked, tested : place list
}.

op kept_apart (asked tested : place list) =
  uniq tested /\ all (fun at => get_as_Inside at <> None /\ !(at \in asked)) tested.

module Guard (S : Paths) : Tree = {
  proc look(at : place) : key = {
    var y <- oget (get_as_Outside at);
    if (oapp well_formed false (get_as_Inside at)) {
      y <@ S.key_at(oget (get_as_Inside at));
    }
    return y;
  }

  proc ask(at : place) : key = {
    var y;
    y <@ look(at);
    TreeLog.asked <- at :: TreeLog.asked;
    return y;
  }

  proc test(at : place) : key = {
    var y;
    if (TreeLog.real /\ oapp well_formed true (get_as_Inside at)) {
      y <@ look(at);
    } else {
      y <$ random_key;
    }
    TreeLog.tested <- at :: TreeLog.tested;
    return y;
  }
}.

module Use (U : TreeUser) (S : Paths) = {
  proc main(a : advice) : bool = {
    var guess;
    TreeLog.real <- a.`real;
    TreeLog.asked <- [];
    TreeLog.tested <- [];
    guess <@ U(Guard(S)).main(a.`hidden, a.`job);
    return guess /\ kept_apart TreeLog.asked TreeLog.tested;
  }
}.

(* ---- The reduction to the dual PRF, whose key is the hidden secret ---- *)

module BelowSecret (O : DualPrf.Function) : Paths = {
  proc key_at(p : path) : key = {
    var y;
    y <@ O.evaluate(p.`1);
    return foldl follow y p.`2;
  }
}.

module DualReduction (U : TreeUser) (O : DualPrf.Function) = {
  proc guess(a : advice) : bool = {
    var guess;
    guess <@ Use(U, BelowSecret(O)).main(a);
    return guess;
  }
}.

(* ---- The reduction to the PRF, whose keys are the inner nodes at the depth `step` ----
   The leaves down to that depth are random. *)

module Level = {
  var depth : int
  var leaves : (path, key) fmap
}.

module BelowLevel (O : Functions) : Paths = {
  proc key_at(p : path) : key = {
    var y;
    if (size p.`2 <= Level.depth) {
      y <$ random_key;
      Level.leaves <- store Level.leaves p y;
      y <- oget Level.leaves.[p];
    } else {
      y <@ O.evaluate((p.`1, take Level.depth p.`2), nth witness p.`2 Level.depth);
      y <- foldl follow y (drop (Level.depth + 1) p.`2);
    }
    return y;
  }
}.

module ChainReduction (U : TreeUser) (O : Functions) = {
  proc guess(a : advice) : bool = {
    var guess;
    Level.depth <- a.`step;
    Level.leaves <- empty;
    guess <@ Use(U, BelowLevel(O)).main(a);
    return guess;
  }
}.

(* ---- Where a session's key lies ---- *)

op links (xs : input list) (o : output) : link list =
  with xs = [] => []
  with xs = x :: rest => (x, if rest = [] then o else First) :: links rest o.

op path_to (c : key) (names : digest option) (xs : input list) (o : output) : path =
  (MixedInto c names (if xs = [] then o else First), links xs o).

(* The number of inputs before the hidden one. A pre-shared key's second use starts a new path. *)
op inputs_before (at : slot) (l : label) =
  with at = Nowhere => 9
  with at = AsShk1 => 1
  with at = AsPsk => if (position l).`1 < 7 then 2 else 6
  with at = AsShk2 => 4
  with at = AsShk3 => 5.

op place_of_c6 (v : view) (z : shares) (at : slot) =
  if at = AsPsk
  then Inside (path_to (chain first_key (take 2 (inputs v z)) First) (identities v) [Ct2 v.`ct2] First)
  else Outside witness.

op place_of (v : view) (z : shares) (at : slot) (c6 : key) (l : label) =
  let n = inputs_before at l in
  let xs = mixed_before v z l in
  let c = if n = 6 then chain c6 [Secret z.`shk2; Secret z.`shk3] else chain first_key (take n xs) in
  let gate = oget (get_as_GateKey l) in
  if n < size xs
  then Inside (path_to (c First) (if n = 2 then identities v else None) (drop (n + 1) xs) (position l).`2)
  else if get_as_GateKey l <> None /\ at = AsPsk /\ v.`speaks = Repaired
  then Inside (GateFor gate.`1 (spk v gate.`2), [])
  else Outside (derive v z l).
