(* Three attackers, which show that the game is not empty. *)
require import AllCore List.
require import Session Primitives Sauth HonestRun.

module Network (O : Queries) = {
  proc open_both() : unit = {
    O.new_session(0, Some 0, Client);
    O.new_session(0, None, Server);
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
    while (i < 6) {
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
  forall i, 1 <= i <= 6 =>
    is_tested g (number Client) i /\ is_tested g (number Server) i /\
    contributive_partners g (number Client) (number Server) i.

(* ---- Broken primitives ---- *)

op keys_are_constant = forall secret label context, expand secret label context = zero.
op tags_are_constant = forall k h, mac k h = zero.

(* Relays the hellos, and looks whether Test gives the constant. *)
module (SpotsTheConstant : Attacker) (O : Queries) = {
  proc guess(directory : party -> pkey) : bool = {
    var answer;
    Network(O).open_both();
    Network(O).make(moves_to 1, []);
    answer <@ O.test(number Client, 1);
    return answer = Some zero;
  }
}.

op forged_flight (pk : pkey) =
  [Clear (ServerHello witness witness); Sealed (seal zero 2 EncryptedExtensions);
   Sealed (seal zero 3 (Certificate 0 pk)); Sealed (seal zero 6 (Finished zero))].

op client_alone =
  map (fun a => (Client, a))
    [Start; Forward; Resume; Resume; Forward; Forward; Resume; Resume; Resume; Forward].

(* Plays the server's part towards the client, and corrupts nobody. *)
module (Impersonates : Attacker) (O : Queries) = {
  proc guess(directory : party -> pkey) : bool = {
    Network(O).open_both();
    Network(O).make(client_alone, forged_flight (directory 0));
    return true;
  }
}.
