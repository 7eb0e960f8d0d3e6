(* The reductions from IND-CPA on success to Dagger's parts. Each gives the attacker a random secret, and
   says whether it asks for the hash of a certain message. *)
require import AllCore List.
require import WgPrimitives WgPlans WgDagger.

module Watching (B : HashAttacker) = {
  proc main(advice : advice, epk : ephemeral_pkey, ct : ephemeral_ciphertext) : unit = {
    var ss, guess;
    RandomOracle.init();
    Hashes.asked <- [];
    ss <$ random_key;
    guess <@ B(Limited(RandomOracle)).guess(advice, epk, ct, ss);
  }
}.

module ToExpansion (B : HashAttacker) = {
  proc guess(advice : advice, output : key * key) : bool = {
    var esk;
    esk <$ random_key;
    Watching(B).main(advice, ephemeral_key esk, encrypt (ephemeral_key esk) output.`1 output.`2);
    return output.`1 \in Hashes.asked;
  }
}.

module Choice = {
  var advice : advice
  var epk : ephemeral_pkey
  var message : key
}.

module ToEncryption (B : HashAttacker) = {
  proc choose(advice : advice, epk : ephemeral_pkey) : key * key = {
    var other;
    Choice.advice <- advice;
    Choice.epk <- epk;
    Choice.message <$ random_key;
    other <$ random_key;
    return (Choice.message, other);
  }

  proc guess(ct : ephemeral_ciphertext) : bool = {
    Watching(B).main(Choice.advice, Choice.epk, ct);
    return Choice.message \in Hashes.asked;
  }
}.
