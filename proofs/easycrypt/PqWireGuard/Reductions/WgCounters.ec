(* The oracles of the assumptions, and the attacker's, with a count of the queries that they are asked. *)
require import AllCore.
require import WgPrimitives WgGame WgAssumptions.

module Calls = { var count, by_attacker : int }.

module CountedHedge (O : HedgePrf.Function) = {
  proc evaluate(x : key) = { var y; Calls.count <- Calls.count + 1; y <@ O.evaluate(x); return y; }
}.

module CountedKem (O : LongTerm.Decapsulation) = {
  proc decapsulate(ct : ciphertext) = { var y; Calls.count <- Calls.count + 1; y <@ O.decapsulate(ct); return y; }
}.

module CountedDual (O : DualPrf.Function) = {
  proc evaluate(x : use) = { var y; Calls.count <- Calls.count + 1; y <@ O.evaluate(x); return y; }
}.

module CountedChain (O : ChainPrf.Function) = {
  proc evaluate(x : link) = { var y; Calls.count <- Calls.count + 1; y <@ O.evaluate(x); return y; }
}.

module CountedChains (O : ChainPrf.Functions) = {
  proc evaluate(i : int, x : link) = { var y; Calls.count <- Calls.count + 1; y <@ O.evaluate(i, x); return y; }
}.

module CountedAead (O : Aead) = {
  proc seal(h : digest) = { var y; Calls.count <- Calls.count + 1; y <@ O.seal(h); return y; }
  proc verify(h : digest, tag : sealed) = { var y; Calls.count <- Calls.count + 1; y <@ O.verify(h, tag); return y; }
}.

module CountedQueries (O : Queries) = {
  proc ask(q : query) = { var y; Calls.by_attacker <- Calls.by_attacker + 1; y <@ O.ask(q); return y; }
  proc test = O.test
}.

module CountedAttacker (A : Attacker) (O : Queries) = A(CountedQueries(O)).
