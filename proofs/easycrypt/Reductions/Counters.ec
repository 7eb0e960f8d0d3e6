(* The oracles of the assumptions, with a count of the queries that they are asked. *)
require import AllCore.
require import Primitives Assumptions.

module Calls = { var count : int }.

module CountedKem (O : Decapsulation) = {
  proc decapsulate(ct : ciphertext) = { var y; Calls.count <- Calls.count + 1; y <@ O.decapsulate(ct); return y; }
}.

module CountedExtract (O : ExtractPrf.Function) = {
  proc evaluate(x : key) = { var y; Calls.count <- Calls.count + 1; y <@ O.evaluate(x); return y; }
}.

module CountedDual (O : ExtractDualPrf.Function) = {
  proc evaluate(x : secret) = { var y; Calls.count <- Calls.count + 1; y <@ O.evaluate(x); return y; }
}.

module CountedDuals (O : ExtractDualPrf.Functions) = {
  proc evaluate(i : int, x : secret) = { var y; Calls.count <- Calls.count + 1; y <@ O.evaluate(i, x); return y; }
}.

module CountedExpand (O : ExpandPrf.Function) = {
  proc evaluate(x : label * digest option) = { var y; Calls.count <- Calls.count + 1; y <@ O.evaluate(x);
    return y; }
}.

module CountedExpands (O : ExpandPrf.Functions) = {
  proc evaluate(i : int, x : label * digest option) = { var y; Calls.count <- Calls.count + 1;
    y <@ O.evaluate(i, x); return y; }
}.

module CountedMac (O : Tagging) = {
  proc tag(h : digest) = { var y; Calls.count <- Calls.count + 1; y <@ O.tag(h); return y; }
}.

module CountedMacs (O : Taggings) = {
  proc tag(i : int, h : digest) = { var y; Calls.count <- Calls.count + 1; y <@ O.tag(i, h); return y; }
}.
