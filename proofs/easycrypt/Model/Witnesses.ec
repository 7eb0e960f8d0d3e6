(* Attackers which show that the game is not empty. *)
require import AllCore List.
require import Session Primitives Variants Kemtls HonestRun.

module Network (O : Queries) = {
  proc open_both() : unit = {
    O.new_session(party_of Client, Some (party_of Server), Client);
    O.new_session(party_of Server, None, Server);
  }

  proc make(moves : (role * action) list, pending : wire list) : unit = {
    var m, answer;
    while (moves <> []) {
      m <- head witness moves;
      answer <@ O.send(number m.`1, input_for m.`2 pending);
      pending <- still_pending m.`2 pending ++ oapp fst [] answer;
      moves <- behead moves;
    }
  }
}.

(* Relays one handshake, and tests each stage as soon as both sessions have accepted it. *)
module (TestsEveryStage : Attacker) (O : Queries) = {
  proc guess(directory : party -> pkey) : bool = {
    var i <- 0;
    Network(O).open_both();
    while (i < stages) {
      i <- i + 1;
      Network(O).make(moves_to i, []);
      O.test(number Client, i);
    }
    return true;
  }
}.

(* Each stage of both sessions is tested and has a contributive partner, and the attacker has
   neither spoilt a Test nor won by a malicious acceptance. *)
op every_stage_is_tested_and_fresh (g : books) =
  all_tests_fresh g /\ !some_malicious_acceptance g /\
  forall i, 1 <= i <= stages =>
    is_tested g (number Client) i /\ is_tested g (number Server) i /\
    contributive_partners g (number Client) (number Server) i.

(* Relays one handshake, and tests its last stage alone. *)
module (TestsTheLastStage : Attacker) (O : Queries) = {
  proc guess(directory : party -> pkey) : bool = {
    Network(O).open_both();
    Network(O).make(all_moves, []);
    O.test(number Client, stages);
    return true;
  }
}.

op is_fresh_in_the_narrower_games (g : books) =
  is_tested g (number Client) stages /\ all_tests_passive g /\ all_tests_weakly_fresh g.

(* ---- Broken primitives ---- *)

(* Decapsulation never gives the secret that was sent, and HKDF keeps different secrets apart. *)
op secrets_never_agree =
  (forall k pair coins, kem_fails k pair coins) /\
  (forall salt, injective (extract salt)) /\ forall l context, injective (fun k => expand k l context).

module (RelaysTheFirstStage : Attacker) (O : Queries) = {
  proc guess(directory : party -> pkey) : bool = {
    Network(O).open_both();
    Network(O).make(moves_to 1, []);
    return true;
  }
}.

op keys_are_constant = forall secret label context, expand secret label context = zero.
op tags_are_constant = forall k h, mac k h = zero.

(* Relays the first stage, and looks whether Test gives the constant. *)
module (SpotsTheConstant : Attacker) (O : Queries) = {
  proc guess(directory : party -> pkey) : bool = {
    var answer;
    Network(O).open_both();
    Network(O).make(moves_to 1, []);
    answer <@ O.test(number Client, 1);
    return answer = Some zero;
  }
}.

(* A message that claims to come from its author, and is made with no secret. *)
op forged (directory : party -> pkey) (place : int) =
  let guessed =
    {| my_nonce = witness; my_share = witness; my_ciphertext = fun _ _ => witness;
       certified_key = directory |} in
  compose guessed zero (session two_sessions (number (author place))) (kind_at place).

(* All that the victim expects to read from this place on, sealed under the key k. *)
op forged_flight (directory : party -> pkey) (k : key) (victim : role) (start : int) =
  map (fun place => to_wire (fun _ => k) place (forged directory place))
    (filter (fun place => author place <> victim) (range start (size script))).

op moves_of (r : role) (moves : (role * action) list) = filter (fun (m : _ * _) => m.`1 = r) moves.

(* Plays the other role's part towards the victim, and corrupts nobody. *)
module Impostor (O : Queries) = {
  proc deceive(victim : role, directory : party -> pkey) : unit = {
    Network(O).open_both();
    Network(O).make(moves_of victim all_moves, forged_flight directory zero victim 0);
  }
}.

module (ImpersonatesServer : Attacker) (O : Queries) = {
  proc guess(directory : party -> pkey) : bool = {
    Impostor(O).deceive(Client, directory);
    return true;
  }
}.

module (ImpersonatesClient : Attacker) (O : Queries) = {
  proc guess(directory : party -> pkey) : bool = {
    Impostor(O).deceive(Server, directory);
    return true;
  }
}.

(* ---- An active attacker, against any primitives ---- *)

(* Answers the client itself, reveals stage 2 in order to seal a certificate, and tests stage 3. *)
module (PosesAsServer : Attacker) (O : Queries) = {
  proc guess(directory : party -> pkey) : bool = {
    var k;
    Network(O).open_both();
    Network(O).make(moves_of Client (moves_up_to 2), forged_flight directory zero Client 0);
    k <@ O.reveal(number Client, 2);
    Network(O).make(moves_of Client (moves_to 3), forged_flight directory (oget k) Client (stage_length 2));
    O.test(number Client, 3);
    return true;
  }
}.

op is_fresh_without_a_partner (g : books) =
  is_tested g (number Client) 3 /\ all_tests_fresh g /\ !passive g (number Client) 3.
