(* The key schedule below one hidden secret, as an instance of PrfTree.ec, and the reductions to the KDF. *)
require import AllCore List Distr.
require import WgPrimitives WgHandshake WgPlans WgAssumptions.
require PrfTree.

(* A use of the hidden secret, and the calls of the KDF that follow it. *)
type path = use * link list.

type edge = [ Root of use | Link of link ].

op edges (p : path) = Root p.`1 :: map Link p.`2.

op use_of (es : edge list) = oget (get_as_Root (head witness es)).

op descend (parent : key) (e : edge) = oapp (follow parent) parent (get_as_Link e).

(* Seven calls follow the one that mixes in shk1. *)
op height = 8.

op has_one_root (es : edge list) =
  es <> [] /\ get_as_Root (head witness es) <> None /\ all (fun e => get_as_Link e <> None) (behead es).

(* A run has twelve keys and C6, before it gets its packet and after. *)
op max_queries = 26 * (max_parties * max_runs).

clone PrfTree.GuardedTree as Guarded with
  type key <- key, type secret <- key, type context <- unit, type link <- edge, type route <- advice,
  op random_key <- random_key, op random_root <- fun _ => random_key,
  op sprout <- fun secret es => used secret (use_of es), op follow <- descend, op finish <- fun _ (leaf : key) => leaf,
  op well_formed <- fun _ es => has_one_root es /\ size es <= height, op max_height <- height,
  op width <- fun _ => max_chaining_keys, op is_modest <- fun _ _ => true, op max_queries <- max_queries
  proof *.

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

module TreeLog = {
  var real : bool
  var asked, tested : place list
}.

op kept_apart (asked tested : place list) =
  uniq tested /\ all (fun at => get_as_Inside at <> None /\ !(at \in asked)) tested.

module Logged (U : TreeUser) (T : Tree) = {
  proc main(a : advice) : bool = {
    var guess;
    TreeLog.real <- a.`real;
    TreeLog.asked <- [];
    TreeLog.tested <- [];
    guess <@ U(T).main(a.`hidden, a.`job);
    return guess /\ kept_apart TreeLog.asked TreeLog.tested;
  }
}.

op query_at (at : place) = (edges (oget (get_as_Inside at)), ()).

module Places (S : Guarded.Schedule) = {
  import var TreeLog

  proc look(at : place) : key = {
    var y <- oget (get_as_Outside at);
    if (get_as_Inside at <> None) {
      y <@ S.ask(query_at at);
    }
    return y;
  }

  proc ask(at : place) : key = {
    var y;
    y <@ look(at);
    asked <- at :: asked;
    return y;
  }

  (* If the guard refuses a tested key, that is random with either bit. *)
  proc test(at : place) : key = {
    var new, y, random;
    new <@ S.is_new(query_at at);
    y <@ look(at);
    random <$ random_key;
    y <- if real /\ (new \/ get_as_Inside at = None \/ at \in asked ++ tested) then y else random;
    tested <- at :: tested;
    return y;
  }
}.

module AsUser (U : TreeUser) (S : Guarded.Schedule) = Logged(U, Places(S)).

(* ---- The reduction to the dual PRF, whose key is the hidden secret ---- *)

module BelowSecret (O : DualPrf.Function) : Guarded.Source = {
  proc value(q : edge list * unit) : key = {
    var y;
    y <@ O.evaluate(use_of q.`1);
    return Guarded.walk y (drop 1 q.`1);
  }
}.

module DualReduction (U : TreeUser) (O : DualPrf.Function) = {
  proc guess(a : advice) : bool = {
    var guess;
    guess <@ Guarded.Use(AsUser(U), BelowSecret(O)).main(a);
    return guess;
  }
}.

(* ---- The reduction to the PRF, whose keys are the inner nodes at one depth ---- *)

module ByKdf (O : ChainPrf.Functions) = {
  proc child(i : int, e : edge) : key = {
    var y;
    y <@ O.evaluate(i, oget (get_as_Link e));
    return y;
  }
}.

module ChainReduction (U : TreeUser) (O : ChainPrf.Functions) = Guarded.OneLevel(AsUser(U), ByKdf(O)).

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
