(* The challenger, as a reduction runs it: it keeps the same books, and asks a key oracle for each
   key at the moment of its use. *)
require import AllCore List Distr FMap.
require import WgPrimitives WgHandshake WgParties WgGame WgPlans WgAssumptions.

type request = session * label.

(* A tested key is real or random. *)
module type KeyOracle = {
  proc get(x : session, l : label) : key
  proc test(x : session, l : label) : key
}.

module type KeyUser (K : KeyOracle) = {
  proc main(j : job, kn : knowledge) : bool
}.

op hello_labels = [GateKey M1 Initiator; GateKey M1 Responder; Kappa3; Kappa4].

(* The keys that a query's checks use. The key of the peer's tag comes first. *)
op check_labels (q : query) =
  if get_as_Respond q <> None then hello_labels
  else if get_as_ReadResponse q <> None then Kappa9 :: Tau :: hello_labels
  else if get_as_ReadConfirmation q <> None then Kappa10 :: Kappa9 :: Tau :: hello_labels
  else [].

(* Those that its reply uses as well. *)
op reply_labels (q : query) =
  if get_as_Initiate q <> None then hello_labels
  else if get_as_Respond q <> None then [Tau; Kappa9]
  else if get_as_ReadResponse q <> None then [Kappa10]
  else if get_as_CookieKeys q <> None then [GateKey Cookie Initiator; GateKey Cookie Responder]
  else if get_as_Reveal q <> None then final_labels
  else [].

op requests (x : session) (ls : label list) : request list = map (fun l => (x, l)) ls.

op requests_if (condition : bool) (b : books) (q : query) (ls : label list) =
  if condition then requests (oget (subject b q)) ls else [].

op taus (xs : session list) : request list = map (fun x => (x, Tau)) xs.

module Simulation = {
  var job : job
  var kn : knowledge
  var books : books
}.

module Common (K : KeyOracle) = {
  import var Simulation

  (* Adds the wanted keys to those at hand. *)
  proc fetch(wanted : request list, keys : session -> schedule) : session -> schedule = {
    var r, y;
    while (wanted <> []) {
      r <- head witness wanted;
      y <@ K.get(r.`1, r.`2);
      keys <- fun x l => if (x, l) = r then y else keys x l;
      wanted <- behead wanted;
    }
    return keys;
  }

  proc ask(q : query) : answer = {
    var keys, success, answer;
    keys <@ fetch(requests_if (subject books q <> None) books q (check_labels q), witness);
    success <- succeeds (outputs_known kn) keys books q;
    keys <@ fetch(requests_if success books q (reply_labels q), keys);
    answer <- answer_to (outputs_known kn) keys books q success;
    books <- advance books q success;
    return answer;
  }
}.

(* ---- For secrecy: the Test is put to the key oracle ---- *)

module Testing (K : KeyOracle) : Queries = {
  import var Simulation

  proc ask = Common(K).ask

  proc test(it : run) : answer = {
    var a, keys, x, tk_i, tk_r, exported;
    var answer <- Refused;
    if (may_test books it) {
      books <- note_test books it;
      a <- oget books.`tested;
      keys <@ Common(K).fetch(taus (a.`who :: a.`keyed_before), witness);
      x <- source job (same_tau keys a.`who) a;
      tk_i <@ K.test(x, Final First);
      tk_r <@ K.test(x, Final Second);
      exported <@ K.test(x, Final Third);
      answer <- Keys [tk_i; tk_r; exported];
    }
    return answer;
  }
}.

(* The sessions that are compared with the tested one. *)
op compared (b : books) = (oget b.`tested).`who :: (oget b.`tested).`keyed_before ++ b.`revealed.

module Distinguisher (A : Attacker) (K : KeyOracle) = {
  import var Simulation

  proc main() : bool = {
    var guess, keys;
    guess <@ A(Testing(K)).guess();
    keys <@ Common(K).fetch(taus (compared books), witness);
    return guess /\ !has_failed kn books /\
      fitting_plan job (same_tau keys (oget books.`tested).`who) books = Some kn.`plan;
  }
}.

(* ---- For authentication: the plan's sender has another oracle check its peer's tag ----
   The simulation stops when a tag passes, so the books are those before the acceptance. *)

module type Checker = {
  proc check(x : session, l : label, associated : digest, tag : sealed) : bool
}.

op is_final_check (kn : knowledge) (b : books) (q : query) =
  hides_sent kn.`plan /\ accepts_keys q /\ subject b q <> None /\ (oget (subject b q)).`run = sender kn.`plan.

op passes_but_for_tag (v : view) (k : schedule) (q : query) =
  oapp (fun (it : _ * _ * _) => is_own_confirmation v k it.`2 it.`3) (is_own_response v k)
       (get_as_ReadConfirmation q).

(* The associated data of the peer's tag, and the tag that came. *)
op claimed_tag (v : view) (k : schedule) (q : query) =
  oapp (fun (it : _ * _ * _) => (h10 v k, (as_confirmation it.`2).`3)) (h9 v k, (as_response v.`incoming).`5)
       (get_as_ReadConfirmation q).

module Deception = {
  var victim : session option
  var tested_key : key option
}.

module Checking (K : KeyOracle) (C : Checker) : Queries = {
  import var Simulation Deception

  proc final_check(q : query) : unit = {
    var x, v, keys, claimed;
    var success <- false;
    x <- oget (subject books q);
    v <- view_known kn x;
    keys <@ Common(K).fetch(requests x (behead (check_labels q)), witness);
    if (passes_but_for_tag v (keys x) q) {
      claimed <- claimed_tag v (keys x) q;
      success <@ C.check(x, head witness (check_labels q), claimed.`1, claimed.`2);
    }
    if (success) {
      victim <- Some x;
    } else {
      books <- advance books q false;
    }
  }

  proc ask(q : query) : answer = {
    var answer <- Refused;
    if (victim = None) {
      if (is_final_check kn books q) {
        final_check(q);
      } else {
        answer <@ Common(K).ask(q);
      }
    }
    return answer;
  }

  proc test(it : run) : answer = {
    var x, keys, tk_i, tk_r, exported;
    var answer <- Refused;
    if (victim = None /\ may_test books it) {
      tk_i <$ random_key;
      tk_r <$ random_key;
      exported <$ random_key;
      books <- note_test books it;
      x <- (oget books.`tested).`who;
      keys <@ Common(K).fetch(requests x final_labels, witness);
      answer <- Keys (if job.`bit then map (keys x) final_labels else [tk_i; tk_r; exported]);
    }
    return answer;
  }
}.

op has_no_partner (keys : session -> schedule) (x : session) (keyed : session list) =
  !has (fun (y : session) => y.`role <> x.`role /\ same_tau keys x y) keyed.

module Impersonator (A : Attacker) (K : KeyOracle) (C : Checker) = {
  import var Simulation Deception

  proc main() : bool = {
    var guess, keys;
    victim <- None;
    guess <@ A(Checking(K, C)).guess();
    keys <@ Common(K).fetch(taus (oget victim :: books.`keyed), witness);
    return victim <> None /\ has_no_partner keys (oget victim) books.`keyed;
  }
}.

(* It checks tags under the tested key. *)
module ByTestedKey (K : KeyOracle) : Checker = {
  import var Deception

  proc check(x : session, l : label, associated : digest, tag : sealed) : bool = {
    var key;
    if (tested_key = None) {
      key <@ K.test(x, l);
      tested_key <- Some key;
    }
    return tag = seal (oget tested_key) associated None;
  }
}.

module Simulator (A : Attacker) (K : KeyOracle) = {
  proc main(j : job, kn : knowledge) : bool = {
    var result;
    Simulation.job <- j;
    Simulation.kn <- kn;
    Simulation.books <- no_books;
    Deception.tested_key <- None;
    if (j.`reason = ByAuthentication) {
      result <@ Impersonator(A, K, ByTestedKey(K)).main();
    } else {
      result <@ Distinguisher(A, K).main();
    }
    return result;
  }
}.
