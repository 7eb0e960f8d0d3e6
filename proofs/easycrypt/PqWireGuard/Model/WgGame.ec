(* The game. The attacker runs the network, and leaks secrets and reveals keys in any order. It is
   to tell the three keys of one run from random ones. *)
require import AllCore List Distr FMap.
require import WgPrimitives WgHandshake WgParties.

(* The attacker also says which timestamp a responder has stored. *)
type query = [
  | Initiate of run & setting                             (* I1 *)
  | Respond of run & setting & packet & text option       (* R1 and R2 *)
  | ReadResponse of run & packet                          (* I2 *)
  | ReadConfirmation of run & packet & text option        (* R3 *)
  | CookieKeys of run
  | Reveal of run
  | PublicKey of party
  | Leak of secret
].

type answer = [ Refused | Accepted | Sent of packet | Keys of key list | Published of pkey ].

type acceptance = { who : session; keyed_before : session list; leaked_before : secret list }.

(* A responder is keyed once it has sent RespHello, and an initiator once it has accepted. *)
type books = {
  sessions : (run, session) fmap;
  keyed : session list;
  accepted : (run, acceptance) fmap;
  revealed : session list;
  leaked : secret list;
  tested : acceptance option
}.

op no_books =
  {| sessions = empty; keyed = []; accepted = empty; revealed = []; leaked = []; tested = None |}.

(* ---- Queries ---- *)

op resolved (o : outputs) (q : query) =
  with q = Initiate it c => Initiate it {| c with peer = resolved_peer o c.`peer |}
  with q = Respond it c p latest => Respond it {| c with peer = resolved_peer o c.`peer |} p latest
  with q = ReadResponse _ _ => q
  with q = ReadConfirmation _ _ _ => q
  with q = CookieKeys _ => q
  with q = Reveal _ => q
  with q = PublicKey _ => q
  with q = Leak _ => q.

op start (b : books) (x : session) = if x.`run \in runs /\ x.`run \notin b.`sessions then Some x else None.

op session_if (b : books) (it : run) (condition : session -> bool) =
  if oapp condition false b.`sessions.[it] then b.`sessions.[it] else None.

(* The session that a query is for, if it may be asked. A run takes one InitHello or one RespHello,
   whether it passes or not. A responder takes any number of InitConfs, until one passes. *)
op subject (b : books) (q : query) : session option =
  with q = Initiate it c => start b {| run = it; role = Initiator; setting = c; received = None |}
  with q = Respond it c p _ => start b {| run = it; role = Responder; setting = c; received = Some p |}
  with q = ReadResponse it p =>
    omap (fun (x : session) => {| x with received = Some p |})
         (session_if b it (fun x => x.`role = Initiator /\ x.`received = None))
  with q = ReadConfirmation it _ _ =>
    session_if b it (fun x => x.`role = Responder /\ x \in b.`keyed /\ it \notin b.`accepted)
  with q = CookieKeys it => b.`sessions.[it]
  with q = Reveal it => session_if b it (mem b.`keyed)
  with q = PublicKey _ => None
  with q = Leak _ => None.

op passes (v : view) (k : schedule) (q : query) =
  with q = Initiate _ _ => has_peer v
  with q = Respond _ _ _ latest => takes_hello v k latest
  with q = ReadResponse _ _ => takes_response v k
  with q = ReadConfirmation _ p latest => takes_confirmation v k p latest
  with q = CookieKeys _ => true
  with q = Reveal _ => true
  with q = PublicKey _ => true
  with q = Leak _ => true.

op final_labels = [Final First; Final Second; Final Third].

op reply (v : view) (k : schedule) (q : query) =
  with q = Initiate _ _ => Sent (init_hello v k)
  with q = Respond _ _ _ _ => Sent (resp_hello v k)
  with q = ReadResponse _ _ => Sent (init_conf v k)
  with q = ReadConfirmation _ _ _ => Accepted
  with q = CookieKeys _ => Keys [k (GateKey Cookie Initiator); k (GateKey Cookie Responder)]
  with q = Reveal _ => Keys (map k final_labels)
  with q = PublicKey _ => Refused
  with q = Leak _ => Refused.

op [smt_opaque] succeeds (o : outputs) (keys : session -> schedule) (b : books) (q : query) =
  oapp (fun x => passes (view_of o x) (keys x) q) false (subject b q).

op [smt_opaque] answer_to (o : outputs) (keys : session -> schedule) (b : books) (q : query) (success : bool) =
  let x = oget (subject b q) in
  if success then reply (view_of o x) (keys x) q
  else if get_as_PublicKey q <> None then Published (o.`spk_of (oget (get_as_PublicKey q)))
  else if get_as_Leak q <> None then Keys [o.`told (oget (get_as_Leak q))]
  else Refused.

op derives_keys (q : query) = get_as_Respond q <> None \/ get_as_ReadResponse q <> None.
op accepts_keys (q : query) = get_as_ReadResponse q <> None \/ get_as_ReadConfirmation q <> None.

op [smt_opaque] advance (b : books) (q : query) (success : bool) =
  let x = oget (subject b q) in {|
    sessions = if subject b q = None then b.`sessions else b.`sessions.[x.`run <- x];
    keyed = if success /\ derives_keys q then x :: b.`keyed else b.`keyed;
    accepted =
      if success /\ accepts_keys q
      then b.`accepted.[x.`run <- {| who = x; keyed_before = b.`keyed; leaked_before = b.`leaked |}]
      else b.`accepted;
    revealed = if success /\ get_as_Reveal q <> None then x :: b.`revealed else b.`revealed;
    leaked = if get_as_Leak q = None then b.`leaked else oget (get_as_Leak q) :: b.`leaked;
    tested = b.`tested
  |}.

op may_test (b : books) (it : run) = b.`tested = None /\ it \in b.`accepted.

op note_test (b : books) (it : run) = {| b with tested = b.`accepted.[it] |}.

(* ---- Freshness. `same` says which sessions have the identifier of the tested one. ---- *)

op is_secret (leaked : secret list) (n : secret) = n \in all_secrets /\ !(n \in leaked).

op psk_is_secret (leaked : secret list) (x : session) =
  oapp (fun n => is_secret leaked (Psk n)) false (get_as_Configured x.`setting.`link_key).

(* Not X1 for an initiator, which sends shk1. Not X3 for a responder, which sends shk3. *)
op sent_is_secret (leaked : secret list) (x : session) =
  oapp (fun u => is_secret leaked (Ssk u)) false (get_as_Party x.`setting.`peer) /\
  (is_secret leaked (Sigma (host x)) \/ is_secret leaked (R x.`run)).

(* Not X2. *)
op ephemeral_is_secret (leaked : secret list) (x y : session) =
  if x.`role = Initiator then is_secret leaked (Esk x.`run) /\ is_secret leaked (E y.`run)
  else is_secret leaked (Esk y.`run) /\ is_secret leaked (E x.`run).

(* The last session of the other role that was keyed with the same identifier before the acceptance. *)
op partner (same : session -> bool) (a : acceptance) =
  ohead (filter (fun (y : session) => y.`role <> a.`who.`role /\ same y) a.`keyed_before).

(* Each is a run of the other's peer. *)
op are_mutual (x y : session) = x.`setting.`peer = Party (host y) /\ y.`setting.`peer = Party (host x).

(* The reasons why keys may be secret. The last two ask nothing of leaks after the acceptance. They say
   that the run accepted while it could still authenticate its peer: with no partner, or with a wrong one. *)
type reason = [ ByPsk | BySentSecret | ByPartnersSecret | ByEphemeralSecret | ByAuthentication | ByBinding ].

op needs_forgery (r : reason) =
  with r = ByPsk => false
  with r = BySentSecret => false
  with r = ByPartnersSecret => false
  with r = ByEphemeralSecret => false
  with r = ByAuthentication => true
  with r = ByBinding => true.

op all_but_binding = [ByPsk; BySentSecret; ByPartnersSecret; ByEphemeralSecret; ByAuthentication].
op all_reasons = rcons all_but_binding ByBinding.

op [smt_opaque] applies (same : session -> bool) (leaked : secret list) (a : acceptance) (r : reason) =
  with r = ByPsk => psk_is_secret leaked a.`who
  with r = BySentSecret => sent_is_secret leaked a.`who
  with r = ByPartnersSecret => oapp (sent_is_secret leaked) false (partner same a)
  with r = ByEphemeralSecret => oapp (ephemeral_is_secret leaked a.`who) false (partner same a)
  with r = ByAuthentication => partner same a = None /\ sent_is_secret a.`leaked_before a.`who
  with r = ByBinding =>
    oapp (predC (are_mutual a.`who)) false (partner same a) /\ sent_is_secret a.`leaked_before a.`who.

op same_identifier (s : secrets) (b : books) (y : session) =
  identifier s y = identifier s (oget b.`tested).`who.

(* A run was tested, its keys were not revealed at any run, and one of these reasons applies. *)
op fresh (reasons : reason list) (s : secrets) (b : books) =
  b.`tested <> None /\ !has (same_identifier s b) b.`revealed /\
  has (applies (same_identifier s b) b.`leaked (oget b.`tested)) reasons.

(* ---- The game. The advantage is the distance between Pr[res] with real = true and real = false. ---- *)

module type Queries = {
  proc ask(q : query) : answer
  proc test(it : run) : answer
}.

module type Attacker (O : Queries) = {
  proc guess() : bool
}.

module Challenger : Queries = {
  var secrets : secrets
  var real : bool
  var books : books

  proc ask(q : query) : answer = {
    var success, answer;
    q <- resolved (outputs_of secrets) q;
    success <- succeeds (outputs_of secrets) (keys_of secrets) books q;
    answer <- answer_to (outputs_of secrets) (keys_of secrets) books q success;
    books <- advance books q success;
    return answer;
  }

  proc test(it : run) : answer = {
    var tk_i, tk_r, exported;
    var answer <- Refused;
    if (may_test books it) {
      tk_i <$ random_key;
      tk_r <$ random_key;
      exported <$ random_key;
      books <- note_test books it;
      answer <- Keys (if real then map (keys_of secrets (oget books.`tested).`who) final_labels
                      else [tk_i; tk_r; exported]);
    }
    return answer;
  }
}.

module Secrecy (A : Attacker) = {
  proc main(reasons : reason list, real : bool) : bool = {
    var guess;
    Challenger.secrets <$ setups;
    Challenger.real <- real;
    Challenger.books <- no_books;
    guess <@ A(Challenger).guess();
    return guess /\ fresh reasons Challenger.secrets Challenger.books;
  }
}.
