(* Attackers which show that the game is not empty. *)
require import AllCore List.
require import Session Primitives Variants Kemtls HonestRun.

(* The scenario that an attacker plays. Nothing writes it, so a theorem for any memory holds for any scenario. *)
module Chosen = { var scenario : scenario }.

(* `base` is the number of the client's session. *)
module Network (O : Queries) = {
  proc open_both(sc : scenario) : unit = {
    O.new_session(party_of sc Client, intended_by sc Client, Client, config_for sc Client);
    O.new_session(party_of sc Server, intended_by sc Server, Server, config_for sc Server);
  }

  proc make(base : int, moves : action list) : unit = {
    var m, answer;
    while (moves <> []) {
      m <- head witness moves;
      answer <@ O.send(base + number m.`mover, m.`given);
      if (m.`is_relayed) {
        O.send(base + number (opposite m.`mover), Deliver (head witness (oapp fst [] answer)));
      }
      moves <- behead moves;
    }
  }

  (* Opens two sessions, and passes on their messages until both have accepted stage i. *)
  proc relay(base : int, sc : scenario, i : int) : unit = {
    open_both(sc);
    make(base, moves_up_to (flow_for sc) (pass_on (flow_for sc)) i);
  }

  proc test_last_stage(base : int, sc : scenario) : unit = {
    relay(base, sc, stages (flow_for sc));
    O.test(base + number Client, stages (flow_for sc));
  }
}.

(* ---- Honest runs ---- *)

(* Relays one handshake, and tests each stage of the client as soon as the server has had its messages. *)
module (TestsEveryStage : Attacker) (O : Queries) = {
  proc guess(directory : party -> pkey) : bool = {
    var f <- flow_for Chosen.scenario;
    var i <- 0;
    Network(O).open_both(Chosen.scenario);
    while (i < stages f) {
      i <- i + 1;
      Network(O).make(0, moves_to f (pass_on f) i);
      O.test(number Client, i);
    }
    return true;
  }
}.

(* Both sessions have the flow f and its variant. Each stage that they share is tested and has a contributive partner,
   and the client's early stage is tested after a fallback too. The attacker has neither spoilt a Test nor won by a
   malicious acceptance. *)
op every_stage_is_tested_and_fresh (f : flow) (g : books) =
  all_tests_fresh g /\ !some_malicious_acceptance g /\
  (forall r, flow_in (session g (number r)) = f /\ variant_in (session g (number r)) = variant_of f) /\
  (f.`offers => is_tested g (number Client) 1) /\
  forall i, first_shared f <= i <= stages f =>
    is_tested g (number Client) i /\ is_tested g (number Server) i /\
    contributive_partners g (number Client) (number Server) i.

(* Relays one handshake, and tests its last stage alone. *)
module (TestsTheLastStage : Attacker) (O : Queries) = {
  proc guess(directory : party -> pkey) : bool = {
    Network(O).test_last_stage(0, Chosen.scenario);
    return true;
  }
}.

op is_fresh_in_the_narrower_games (f : flow) (g : books) =
  is_tested g (number Client) (stages f) /\ all_tests_passive g /\ all_tests_weakly_fresh g.

(* A scenario with the flow f, in which party 0 serves party 1. To fall back, the client holds the wrong certificate. *)
op scenario_for (f : flow) =
  let c = {| cached = if f.`offers then Some (b2i f.`declines) else None;
             has_certificate = f.`announces \/ f.`answers;
             wants = if f.`declines /\ !f.`asks then Off else Optional |} in
  {| client_party = 1; server_party = 0; client_config = c; server_config = c |}.

(* Relays one handshake for each flow, all with the same server, and tests the last stage of each. *)
module (RunsEveryFlow : Attacker) (O : Queries) = {
  proc guess(directory : party -> pkey) : bool = {
    var k <- 0;
    while (k < size flows) {
      Network(O).test_last_stage(2 * k, scenario_for (nth witness flows k));
      k <- k + 1;
    }
    return true;
  }
}.

(* A server's session of party u has the flow f, and its last stage is tested and has a partner. *)
op has_served (g : books) (u : party) (f : flow) =
  exists n m, let x = session g n in
    x.`owner = u /\ x.`role = Server /\ flow_in x = f /\ partners g n m (stages f) /\ is_tested g n (stages f).

op has_served_every_flow (u : party) (g : books) =
  all_tests_fresh g /\ all (has_served g u) flows /\ forall v, exists f, variant_of f = v /\ has_served g u f.

(* ---- Broken primitives ---- *)

(* Decapsulation never gives the secret that was sent, and HKDF keeps different secrets apart. *)
op secrets_never_agree =
  (forall k pair coins, kem_fails k pair coins) /\
  (forall salt, injective (extract salt)) /\ forall l context, injective (fun k => expand k l context).

module (RelaysTheFirstStage : Attacker) (O : Queries) = {
  proc guess(directory : party -> pkey) : bool = {
    Network(O).relay(0, Chosen.scenario, first_shared (flow_for Chosen.scenario));
    return true;
  }
}.

op keys_are_constant = forall secret label context, expand secret label context = zero.
op tags_are_constant = forall k h, mac k h = zero.

(* Relays the first stage, and looks whether Test gives the constant. *)
module (SpotsTheConstant : Attacker) (O : Queries) = {
  proc guess(directory : party -> pkey) : bool = {
    var answer;
    Network(O).relay(0, Chosen.scenario, first_shared (flow_for Chosen.scenario));
    answer <@ O.test(number Client, first_shared (flow_for Chosen.scenario));
    return answer = Some zero;
  }
}.

(* Public values that are made with no secret. *)
op made_up (directory : party -> pkey) =
  {| my_nonce = witness; my_share = witness; my_ciphertext = fun _ _ => witness; certified_key = directory |}.

op forgery (sc : scenario) (directory : party -> pkey) =
  {| scenario = sc; flow = flow_for sc; values = fun _ => made_up directory; tags = fun _ => zero |}.

(* The victim sends line k, or is given it as made up and sealed under this key. *)
op forge (sc : scenario) (directory : party -> pkey) (key : key) (victim : role) (k : int) =
  if (line (flow_for sc) k).`1 = victim then [give victim Init]
  else if is_dropped (flow_for sc) k then []
  else [give victim (Deliver (wire_for (forgery sc directory) key k))].

(* Plays the other role's part towards the victim up to stage i, and corrupts nobody. *)
module Impostor (O : Queries) = {
  proc deceive(victim : role, directory : party -> pkey, i : int) : unit = {
    Network(O).open_both(Chosen.scenario);
    Network(O).make(0, moves_up_to (flow_for Chosen.scenario) (forge Chosen.scenario directory zero victim) i);
  }
}.

module (ImpersonatesServer : Attacker) (O : Queries) = {
  proc guess(directory : party -> pkey) : bool = {
    Impostor(O).deceive(Client, directory, stages (flow_for Chosen.scenario));
    return true;
  }
}.

module (ImpersonatesClient : Attacker) (O : Queries) = {
  proc guess(directory : party -> pkey) : bool = {
    Impostor(O).deceive(Server, directory, stages (flow_for Chosen.scenario));
    return true;
  }
}.

(* ---- An active attacker, against any primitives ---- *)

(* Answers the client itself, reveals a stage in order to seal a certificate, and tests the next. *)
module (PosesAsServer : Attacker) (O : Queries) = {
  proc guess(directory : party -> pkey) : bool = {
    var f <- flow_for Chosen.scenario;
    var k;
    Impostor(O).deceive(Client, directory, implicit_stage f - 1);
    k <@ O.reveal(number Client, implicit_stage f - 1);
    Network(O).make(0, moves_to f (forge Chosen.scenario directory (oget k) Client) (implicit_stage f));
    O.test(number Client, implicit_stage f);
    return true;
  }
}.

op is_fresh_without_a_partner (f : flow) (g : books) =
  is_tested g (number Client) (implicit_stage f) /\ all_tests_fresh g /\ !passive g (number Client) (implicit_stage f).
