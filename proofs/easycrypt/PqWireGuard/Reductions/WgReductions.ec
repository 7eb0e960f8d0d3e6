(* The reductions. Each is the simulator with another key oracle. *)
require import AllCore List Distr FMap.
require import WgPrimitives WgHandshake WgParties WgGame WgPlans WgAssumptions WgKeyTree WgSimulator.

(* ---- The key oracle of a reduction that has a value for the hidden secret ----
   Only the proof reads the two lists. *)

module KnownKeys : KeyOracle = {
  var keys : session -> schedule
  var real : bool
  var asked, tested : request list

  proc start(all : session -> schedule, test_bit : bool) = {
    keys <- all;
    real <- test_bit;
    asked <- [];
    tested <- [];
  }

  proc get(x : session, l : label) : key = {
    asked <- asked ++ [(x, l)];
    return keys x l;
  }

  proc test(x : session, l : label) : key = {
    var y;
    y <$ random_key;
    tested <- (x, l) :: tested;
    return if real then keys x l else y;
  }
}.

op hidden_ssk (p : plan) (s : secrets) = if hides_sent p then s (Ssk (recipient p)) else witness.

op all_keys (kn : knowledge) (ssk secret : key) (x : session) = keys_known kn (opened_by kn ssk x) secret x.

op hidden_value (p : plan) (s : secrets) (coins : key) =
  with p = HidePsk n => s (Psk n)
  with p = HideSent _ u _ _ => (encapsulate (public_key (s (Ssk u))) coins).`2
  with p = HideEphemeral i r => (encapsulate_ephemeral (ephemeral_key (s (Esk i))) (s (E r))).`2.

(* With the coins and the secret of the game itself. *)
op [smt_opaque] real_knowledge (p : plan) (s : secrets) = knowledge_of p s (coins_of s (sender p)).

op [smt_opaque] real_keys (p : plan) (s : secrets) =
  all_keys (real_knowledge p s) (hidden_ssk p s) (hidden_value p s (coins_of s (sender p))).

module WithKeys (V : KeyUser) = {
  proc main(j : job, real : bool, kn : knowledge, ssk secret : key) : bool = {
    var result;
    KnownKeys.start(all_keys kn ssk secret, real);
    result <@ V(KnownKeys).main(j, kn);
    return result;
  }
}.

(* ---- To the hedge. With step = 0 the sender's coins are the PRF's, and else random. ---- *)

op other_hedge (p : plan) (s : secrets) = if by_sigma p then s (R (sender p)) else s (Sigma (sender p).`1).

module HedgeReduction (V : KeyUser) (O : HedgePrf.Function) = {
  proc guess(a : advice) : bool = {
    var p, s, all_coins, rest, y, coins, kn, result;
    p <- a.`hidden;
    s <$ setups;
    all_coins <- (knowledge_of p s witness).`known_coins;
    rest <- siblings p;
    while (rest <> []) {
      y <@ O.evaluate(s (R (head witness rest)));
      all_coins <- fun it => if it = head witness rest then y else all_coins it;
      rest <- behead rest;
    }
    y <@ O.evaluate(other_hedge p s);
    coins <$ random_key;
    coins <- if a.`step = 0 then y else coins;
    kn <- {| (knowledge_of p s coins) with known_coins = all_coins |};
    result <- false;
    if (has_own_r p s) {
      result <@ WithKeys(V).main(a.`job, a.`real, kn, hidden_ssk p s, (encapsulate kn.`given_spk coins).`2);
    }
    return result;
  }
}.

(* ---- To the long-term KEM ---- *)

module Embedding = {
  var kn : knowledge
  var ssk, secret : key
  var real : bool
  var cache : (ciphertext * key option) list
}.

module ByDecapsulation (O : LongTerm.Decapsulation) : KeyOracle = {
  import var Embedding

  proc get(x : session, l : label) : key = {
    var opened <- None;
    if (needs_decapsulation kn x) {
      if (assoc cache (received_ct x) = None) {
        opened <@ O.decapsulate(received_ct x);
        cache <- (received_ct x, opened) :: cache;
      }
      opened <- oget (assoc cache (received_ct x));
    }
    return keys_known kn opened secret x l;
  }

  proc test(x : session, l : label) : key = {
    var y;
    y <$ random_key;
    if (real) {
      y <@ get(x, l);
    }
    return y;
  }
}.

module LongTermReduction (V : KeyUser) (O : LongTerm.Decapsulation) = {
  proc guess(a : advice, pk : pkey, ct : ciphertext, ss : key) : bool = {
    var s;
    var result <- false;
    s <$ setups;
    Embedding.kn <- {| (knowledge_of a.`hidden s witness) with given_spk = pk; given_ct = ct |};
    Embedding.secret <- ss;
    Embedding.real <- a.`real;
    Embedding.cache <- [];
    if (has_own_r a.`hidden s) {
      result <@ V(ByDecapsulation(O)).main(a.`job, Embedding.kn);
    }
    return result;
  }
}.

(* ---- To the ephemeral KEM. It decapsulates nothing. ---- *)

module EphemeralReduction (V : KeyUser) (O : Ephemeral.Decapsulation) = {
  proc guess(a : advice, pk : ephemeral_pkey, ct : ephemeral_ciphertext, ss : key) : bool = {
    var s, kn, result;
    s <$ setups;
    kn <- {| (knowledge_of a.`hidden s witness) with given_epk = pk; given_ct2 = ct |};
    result <@ WithKeys(V).main(a.`job, a.`real, kn, witness, ss);
    return result;
  }
}.

(* ---- To the key tree ---- *)

(* The secrets do not spoil the plan: the sender has its own r, and the hidden ct2 can be decapsulated. *)
op [smt_opaque] suits (p : plan) (s : secrets) =
  has_own_r p s /\ (hides_ephemeral p => ephemeral_kem_works (s (Esk (initiator p))) (s (E (responder p)))).

module ByTree (T : Tree) : KeyOracle = {
  import var Embedding

  proc find_place(x : session, l : label) : place = {
    var z, c6;
    z <- shares_known kn (opened_by kn ssk x) x;
    c6 <@ T.ask(place_of_c6 (view_known kn x) z (slot_of kn x));
    return place_of (view_known kn x) z (slot_of kn x) c6 l;
  }

  proc get(x : session, l : label) : key = {
    var at, y;
    at <@ find_place(x, l);
    y <@ T.ask(at);
    return y;
  }

  proc test(x : session, l : label) : key = {
    var at, y;
    at <@ find_place(x, l);
    y <@ T.test(at);
    return y;
  }
}.

module OnTree (V : KeyUser) (T : Tree) = {
  proc main(p : plan, j : job) : bool = {
    var s, coins;
    var result <- false;
    s <$ setups;
    coins <$ random_key;
    Embedding.kn <- knowledge_of p s coins;
    Embedding.ssk <- hidden_ssk p s;
    if (suits p s) {
      result <@ V(ByTree(T)).main(j, Embedding.kn);
    }
    return result;
  }
}.

(* ---- The named reductions ---- *)

module ToHedge (A : Attacker) = HedgeReduction(Simulator(A)).
module ToLongTerm (A : Attacker) = LongTermReduction(Simulator(A)).
module ToEphemeral (A : Attacker) = EphemeralReduction(Simulator(A)).
module ToDual (A : Attacker) = DualReduction(OnTree(Simulator(A))).
module ToChain (A : Attacker) = ChainReduction(OnTree(Simulator(A))).
module ToOneChainingKey (A : Attacker) = ChainPrf.OneKey(ToChain(A)).

module ByAead (O : Aead) : Checker = {
  proc seal(x : session, l : label, associated : digest) : sealed = {
    var tag;
    tag <@ O.seal(associated);
    return tag;
  }

  proc check(x : session, l : label, associated : digest, tag : sealed) : bool = {
    var valid;
    valid <@ O.verify(associated, tag);
    return valid;
  }
}.

module ToAead (A : Attacker) (O : Aead) = {
  proc forge(a : advice) : unit = {
    var s, result;
    s <$ setups;
    Simulation.job <- a.`job;
    Simulation.kn <- real_knowledge a.`hidden s;
    Simulation.books <- no_books;
    KnownKeys.start(real_keys a.`hidden s, false);
    result <@ Impersonator(A, KnownKeys, ByAead(O)).main();
  }
}.

(* The first two calls that collide, as two chains go on with these pairs of inputs. *)
op clash (c d : key) (xs : (input * input) list) : kdf_call * kdf_call =
  with xs = [] => witness
  with xs = x :: rest =>
    if collide (c, x.`1) (d, x.`2) then ((c, x.`1), (d, x.`2))
    else clash (kdf c x.`1 First) (kdf d x.`2 First) rest.

(* The sessions that share tau with the tested one, but not its identifier. *)
op [smt_opaque] lookalikes (s : secrets) (b : books) =
  filter (fun y => same_tau (keys_of s) (oget b.`tested).`who y /\ !same_identifier s b y) (compared b).

module ToCollision (A : Attacker) = {
  import var Challenger

  proc find(test_bit : bool) : kdf_call * kdf_call = {
    var guess;
    guess <@ Secrecy(A).main([], test_bit);
    return clash first_key first_key
      (zip (identifier secrets (head witness (lookalikes secrets books)))
           (identifier secrets (oget books.`tested).`who));
  }
}.

(* What a session hashes, from its last tag back to the two public keys. *)
op hashed (v : view) (k : schedule) =
  let to_h2 = [Digest (hash [Key first_key; Identifier]); Spk v.`spk_r] in
  let to_h5 = [Digest (h4 v k); Sealed (sealed_time v k)] in
  let to_h6 = [Digest (hash to_h5); Public (Ct2 v.`ct2)] in [
    [Digest (h9 v k); Sealed (if v.`side = Initiator then (as_response v.`incoming).`5 else zero v k)];
    [Digest (hash to_h6); Key (k Tau)]; to_h6; to_h5; [Digest (h3 v); Sealed (ltk v k)];
    [Digest (hash to_h2); Public (Epk v.`epk)]; to_h2; [Spk v.`spk_i]
  ].

(* The places where the tested session and its partner have a collision. *)
op [smt_opaque] hash_collisions (s : secrets) (b : books) =
  let x = (oget b.`tested).`who in
  let y = oget (partner (same_identifier s b) (oget b.`tested)) in
  filter hashes_collide
    (zip (hashed (view_of (outputs_of s) x) (keys_of s x)) (hashed (view_of (outputs_of s) y) (keys_of s y))).

module ToHash (A : Attacker) = {
  proc find(test_bit : bool) : part list * part list = {
    var guess;
    guess <@ Secrecy(A).main([], test_bit);
    return head witness (hash_collisions Challenger.secrets Challenger.books);
  }
}.
