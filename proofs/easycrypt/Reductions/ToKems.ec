(* The reduction to the long-term KEM with all parties' keys at once, and the terms of its bound. It guesses
   the plan, but not the peer: each party has a challenge, and it tests the party whose challenge is used. *)
require import AllCore List Distr DList.
require import Session Primitives Assumptions Variants Kemtls Simulator KeyTree Reductions Bound Counters.

(* The answer to the one test, and those to decapsulations. *)
module Learnt = {
  var root : secret option
  var cache : ((party * ciphertext) * secret) list
}.

(* The party whose challenge a request takes in. *)
op challenged (e : embedding) (r : request) =
  let s = top e r in if r.`side = encapsulator s then (recipient s r.`seen).`1 else r.`host.

module UsersKeyOracle (O : Users) = {
  import var Embedding

  proc one(r : request) : key = {
    var x, ss;
    if (is_root at r (top at r) /\ Learnt.root = None) {
      ss <@ O.test(challenged at r);
      Learnt.root <- Some (oget ss);
    }
    x <- (r.`host, kem_ciphertext (taken at.`plan_in r) r.`seen);
    if (needs_oracle at r.`host r /\ !(x \in unzip1 Learnt.cache)) {
      ss <@ O.decapsulate(x.`1, x.`2);
      Learnt.cache <- (x, oget ss) :: Learnt.cache;
    }
    return value_with at r.`host (oget Learnt.root) (oget (assoc Learnt.cache x)) r;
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

(* The simulator has no long-term secret key. Where it would give one away, the game is asked for it. *)
module Corrupting (D : Driver) (O : Users) (S : QueryOracle) = {
  module QueryOracle = {
    proc ask(q : query) : answer = {
      var a, sk;
      a <@ S.ask(q);
      if (get_as_SecretKey a <> None) {
        sk <@ O.corrupt(oget (get_as_Corrupt q));
        a <- SecretKey (oget sk);
      }
      return a;
    }
  }

  proc guess(directory : party -> pkey) : bool = {
    var guess;
    guess <@ D(QueryOracle).guess(directory);
    return guess;
  }
}.

(* Its world has the sessions' coins alone. *)
op given_challenges (p : plan) (coins : coins list) (challenges : party -> ciphertext) =
  {| plan_in = p; world_in = ([], coins); challenge = fun u => Some (challenges u) |}.

op keyless_view (e : embedding) (directory : party -> pkey) =
  let v = wide_view e in
  {| v with public_key = fun k h => if k = LongTerm then directory h else v.`public_key k h;
            secret_keys = fun _ => witness |}.

module UsersReduction (D : Driver) (O : Users) = {
  import var Embedding

  proc follow(p : plan, coins : coins list, directory : party -> pkey, challenges : party -> ciphertext) : bool = {
    var guess;
    var expected <- witness;
    at <- given_challenges p coins challenges;
    Learnt.root <- None;
    Learnt.cache <- [];
    guess <@ Simulator(Corrupting(D, O), UsersKeyOracle(O)).play(keyless_view at directory, border_of p, watched_of p);
    if (forges p.`branch /\ is_attempt p Simulation.now) {
      expected <@ UsersKeyOracle(O).one(last_request p Simulation.now);
    }
    return says p Simulation.now guess expected;
  }

  proc guess(r : route, directory : party -> pkey, challenges : party -> ciphertext) : bool = {
    var p, coins, said;
    p <$ random_plan r;
    coins <$ dlist session_coins max_sessions;
    said <@ follow(p, coins, directory, challenges);
    return bet p (on_course p Simulation.now) said;
  }
}.

module ToKems (A : Attacker) = UsersReduction(Front(A)).

(* The game's oracles, with a count of the decapsulations. *)
module CountedUsers (O : Users) = {
  proc decapsulate(i : int, ct : ciphertext) = {
    var y; Calls.count <- Calls.count + 1; y <@ O.decapsulate(i, ct); return y;
  }
  proc corrupt = O.corrupt
  proc test = O.test
}.

(* `long_term_loss`, with the advantage `on_users` against all parties' keys in place of that against one. *)
op multi_user_loss (a : advantages) (on_users : route -> real) (r : route) (forgery : subtree -> real) =
  let below = fun echo => tree_loss a (r, echo) + forgery (r, echo) in
  max_handshakes%r *
  (on_users r + max_parties%r * (kem_error LongTerm + 3%r * max_sessions%r * ciphertext_guess) +
   (below NoEcho + below FullEcho + below PdkEcho)).
