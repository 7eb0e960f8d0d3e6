(* The reductions that the theorems name. Each draws a plan, puts a KEM's challenge where the plan
   says, and runs the simulator. *)
require import AllCore List Distr DList.
require import Session Primitives Assumptions Variants Kemtls Simulator KeyTree.
require export Plans Challenges.

module Embedding = {
  var at : embedding
  var named : party
  var echo : echo
  var root : secret
  var cache : (ciphertext * secret) list
  var value : request -> key  (* for the games of the proof alone *)
}.

(* ---- To a KEM ---- *)

op attack_on (k : kem) = if k = Ephemeral then OneCca else Cca.

(* The one secret that a request decapsulates with the attacked KEM. *)
op taken (p : plan) (r : request) =
  if attacked p = Ephemeral then SsE else if r.`side = Client then SsC else server_source (flow_seen r).

(* That secret needs the challenge's secret key. *)
op needs_oracle (e : embedding) (u : party) (r : request) =
  let p = e.`plan_in in let s = taken p r in
  depends_on s r /\ r.`side <> encapsulator s /\ holder_for (attacked p) r = holder p u /\ !is_root e r s.

op value_with (e : embedding) (u : party) (root opened : secret) (r : request) =
  derive (fun s =>
      if is_root e r s then root
      else if needs_oracle e u r /\ s = taken e.`plan_in r then opened
      else real_secret e.`world_in r s)
    r.`seen r.`want.

(* It asks about each ciphertext once, so one query is enough for an ephemeral key. *)
module KemKeyOracle (O : Decapsulation) = {
  import var Embedding

  proc one(r : request) : key = {
    var ct, ss;
    ct <- kem_ciphertext (taken at.`plan_in r) r.`seen;
    if (needs_oracle at named r /\ !(ct \in unzip1 cache)) {
      ss <@ O.decapsulate(ct);
      cache <- (ct, oget ss) :: cache;
    }
    return value_with at named root (oget (assoc cache ct)) r;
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

  proc follow(p : plan, u : party, w : world, pk : pkey, ct : ciphertext, ss : secret) : bool = {
    var guess;
    var expected <- witness;
    at <- one_challenge p w u ct;
    named <- u;
    root <- ss;
    cache <- [];
    guess <@ Simulator(D, KemKeyOracle(O)).play(narrow_view p w u pk ct, border_of p, watched_of p);
    if (forges p.`branch /\ is_attempt p Simulation.now) {
      expected <@ KemKeyOracle(O).one(last_request p Simulation.now);
    }
    return bet p (on_course p Simulation.now /\ peer_of p Simulation.now.`ledger = u)
      (says p Simulation.now guess expected);
  }

  proc guess(r : route, pk : pkey, ct : ciphertext, ss : secret) : bool = {
    var x, w, bit;
    x <$ random_plan r `*` drange 0 (parties r);
    w <$ random_world;
    bit <@ follow(x.`1, x.`2, w, pk, ct, ss);
    return bit;
  }
}.

(* ---- To HKDF and HMAC ---- *)

module TreeKeyOracle (S : Schedule) = {
  import var Embedding

  proc salt(r : request) : key = {
    var salt <- witness;
    if (is_cut at echo r) {
      salt <@ S.ask(salt_query at echo r);
    }
    return salt;
  }

  proc one(r : request) : key = {
    var salt, y;
    salt <@ salt(r);
    if (in_tree at echo r) {
      y <@ S.ask(address at echo salt r);
    } else {
      y <- outside at echo salt r;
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

(* It makes the challenges itself, drops their shared secrets, and takes values from the tree. *)
module TreeClaimant (D : Driver) (S : Schedule) = {
  import var Embedding

  proc follow(p : plan, expected : echo) : bool * (path * digest) * key = {
    var w, coins, guess, counts;
    var salt <- witness;
    w <$ random_world;
    coins <$ dlist (random_kem_coins (attacked p)) (parties p.`branch);
    at <- all_challenges p w coins;
    echo <- expected;
    guess <@ Simulator(D, TreeKeyOracle(S)).play(wide_view at, border_of p, watched_of p);
    counts <- on_course p Simulation.now /\ echo_in at Simulation.now.`ledger = echo;
    if (forges p.`branch /\ counts) {
      salt <@ TreeKeyOracle(S).salt(last_request p Simulation.now);
    }
    return (bet p counts (forges p.`branch \/ guess), address at echo salt (last_request p Simulation.now),
            oget Simulation.now.`delivered);
  }

  proc claim(r : subtree) : bool * (path * digest) * key = {
    var p, result;
    p <$ random_plan r.`1;
    result <@ follow(p, r.`2);
    return result;
  }
}.

module TreeUser (D : Driver) = Checked(TreeClaimant(D)).

(* ---- The named reductions ---- *)

module ToKem (A : Attacker) = KemReduction(Front(A)).
module ToExtract (A : Attacker) = ExtractReduction(TreeUser(Front(A))).

(* These three attack many keys at once. *)
module ToExtractDuals (A : Attacker) = ExtractDualReduction(TreeUser(Front(A))).
module ToExpands (A : Attacker) = ExpandReduction(TreeUser(Front(A))).
module ToMacs (A : Attacker) = MacReduction(TreeClaimant(Front(A))).

module ToExtractDual (A : Attacker) = ExtractDualPrf.OneKey(ToExtractDuals(A)).
module ToExpand (A : Attacker) = ExpandPrf.OneKey(ToExpands(A)).
module ToMac (A : Attacker) = OneMacKey(ToMacs(A)).

(* It plays the real game, and looks the hash of each transcript up in a table of them. *)
module ToHash (A : Attacker) : Collider = {
  proc find() : message list * message list = {
    Secrecy(A).main(predT);
    return head ([], []) (collisions Challenger.books);
  }
}.
