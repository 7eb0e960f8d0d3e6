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

  proc ask(q : query) : answer = {
    var answer;
    answer <@ Common(K).ask(resolved (outputs_known kn) q);
    return answer;
  }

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

op compared_at_the_end (b : books) = if b.`tested = None then [] else compared b.

module Distinguisher (A : Attacker) (K : KeyOracle) = {
  import var Simulation

  proc main() : bool = {
    var guess, keys;
    guess <@ A(Testing(K)).guess();
    keys <@ Common(K).fetch(taus (compared_at_the_end books), witness);
    return guess /\ !has_failed kn books /\
      fitting_plan job (same_tau keys (oget books.`tested).`who) books = Some kn.`plan;
  }
}.

(* ---- For authentication: another oracle holds the key of the tag that the plan's sender checks ----
   It checks that tag, and seals the one of the wrong partner. The simulation stops when a new tag passes. *)

module type Checker = {
  proc seal(x : session, l : label, associated : digest) : sealed
  proc check(x : session, l : label, associated : digest, tag : sealed) : bool
}.

(* The key and the associated data of the tag that a role checks, and of the one that it sends. *)
op checked_label (r : role) = if r = Initiator then Kappa9 else Kappa10.
op sent_label (r : role) = if r = Initiator then Kappa10 else Kappa9.
op checked_data (v : view) (k : schedule) = if v.`side = Initiator then h9 v k else h10 v k.
op sent_data (v : view) (k : schedule) = if v.`side = Initiator then h10 v k else h9 v k.

op is_final_check (kn : knowledge) (b : books) (q : query) =
  hides_sent kn.`plan /\ accepts_keys q /\ subject b q <> None /\ (oget (subject b q)).`run = sender kn.`plan.

op passes_but_for_tag (v : view) (k : schedule) (q : query) =
  oapp (fun (it : _ * _ * _) => is_own_confirmation v k it.`2 it.`3) (is_own_response v k)
       (get_as_ReadConfirmation q).

(* The associated data of the peer's tag, and the tag that came. *)
op claimed_tag (v : view) (k : schedule) (q : query) =
  oapp (fun (it : _ * _ * _) => (h10 v k, (as_confirmation it.`2).`3)) (h9 v k, (as_response v.`incoming).`5)
       (get_as_ReadConfirmation q).

(* The wrong partner, if its keys depend on the hidden secret. *)
op [smt_opaque] is_heard (kn : knowledge) (x : session) =
  hides_sent kn.`plan /\ wrong_partner kn.`plan = Some x.`run /\ x.`run <> sender kn.`plan /\
  slot_of kn x <> Nowhere.

op uses_heard_tag (kn : knowledge) (b : books) (q : query) =
  subject b q <> None /\ is_heard kn (oget (subject b q)) /\ (derives_keys q \/ accepts_keys q).

(* The checks and the reply of a run that has its own tag, but not that tag's key. *)
op labels_but_sent (r : role) = checked_label r :: Tau :: hello_labels.

op passes_with (own : sealed) (v : view) (k : schedule) (q : query) =
  if derives_keys q then passes v k q
  else passes_but_for_tag v k q /\
       (claimed_tag v k q).`2 = seal (k Kappa10) (hash [Digest (h9 v k); Sealed own]) None.

op packet_with (own : sealed) (v : view) (k : schedule) =
  if v.`side = Initiator then stamp k Responder (InitConf v.`own_sid (as_response v.`incoming).`1 own)
  else stamp k Initiator (RespHello v.`own_sid (as_hello v.`incoming).`1 v.`ct2 v.`ct3 own).

(* `heard` is the wrong partner's associated data and tag. *)
module Deception = {
  var victim : session option
  var heard : (digest * sealed) option
  var tested_key : key option
}.

module Checking (K : KeyOracle) (C : Checker) = {
  import var Simulation Deception

  proc final_check(q : query) : unit = {
    var x, v, keys, claimed;
    var valid <- false;
    x <- oget (subject books q);
    v <- view_known kn x;
    keys <@ Common(K).fetch(requests x (behead (check_labels q)), witness);
    claimed <- claimed_tag v (keys x) q;
    if (passes_but_for_tag v (keys x) q) {
      valid <@ C.check(x, checked_label x.`role, claimed.`1, claimed.`2);
    }
    victim <- if valid /\ omap fst heard <> Some claimed.`1 then Some x else None;
    books <- advance books q false;
  }

  proc heard_step(q : query) : answer = {
    var x, v, keys, success, own;
    x <- oget (subject books q);
    v <- view_known kn x;
    keys <@ Common(K).fetch(requests x (labels_but_sent x.`role), witness);
    success <- passes_with (oget heard).`2 v (keys x) q;
    if (success /\ derives_keys q /\ heard = None) {
      own <@ C.seal(x, sent_label x.`role, sent_data v (keys x));
      heard <- Some (sent_data v (keys x), own);
    }
    books <- advance books q success;
    return if !success then Refused
           else if derives_keys q then Sent (packet_with (oget heard).`2 v (keys x)) else Accepted;
  }

  proc step(q : query) : answer = {
    var answer <- Refused;
    if (is_final_check kn books q) {
      final_check(q);
    } elif (uses_heard_tag kn books q) {
      answer <@ heard_step(q);
    } else {
      answer <@ Common(K).ask(q);
    }
    return answer;
  }

  proc ask(q : query) : answer = {
    var answer <- Refused;
    if (victim = None) {
      answer <@ step(resolved (outputs_known kn) q);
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

(* Only the wrong partner of the plan is a partner of x, and it is heard only if it is one. *)
op is_alone (kn : knowledge) (keys : session -> schedule) (x : session) (keyed : session list) =
  all (fun (y : session) =>
         if y.`role <> x.`role /\ same_tau keys x y then wrong_partner kn.`plan = Some y.`run else !is_heard kn y)
      keyed.

op victim_and_others (victim : session option) (b : books) = if victim = None then [] else oget victim :: b.`keyed.

module Impersonator (A : Attacker) (K : KeyOracle) (C : Checker) = {
  import var Simulation Deception

  proc main() : bool = {
    var guess, keys;
    victim <- None;
    heard <- None;
    guess <@ A(Checking(K, C)).guess();
    keys <@ Common(K).fetch(taus (victim_and_others victim books), witness);
    return victim <> None /\ is_alone kn keys (oget victim) books.`keyed;
  }
}.

(* It seals and checks under one key, which it tests at its first use. *)
module ByTestedKey (K : KeyOracle) = {
  import var Deception

  proc draw(x : session, l : label) : key = {
    var key;
    if (tested_key = None) {
      key <@ K.test(x, l);
      tested_key <- Some key;
    }
    return oget tested_key;
  }

  proc seal(x : session, l : label, associated : digest) : sealed = {
    var key;
    key <@ draw(x, l);
    return seal key associated None;
  }

  proc check(x : session, l : label, associated : digest, tag : sealed) : bool = {
    var key;
    key <@ draw(x, l);
    return tag = seal key associated None;
  }
}.

module Simulator (A : Attacker) (K : KeyOracle) = {
  proc main(j : job, kn : knowledge) : bool = {
    var result;
    Simulation.job <- j;
    Simulation.kn <- kn;
    Simulation.books <- no_books;
    Deception.tested_key <- None;
    if (needs_forgery j.`reason) {
      result <@ Impersonator(A, K, ByTestedKey(K)).main();
    } else {
      result <@ Distinguisher(A, K).main();
    }
    return result;
  }
}.
