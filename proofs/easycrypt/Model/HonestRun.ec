(* One client and one server, between which all messages pass unchanged. *)
require import AllCore List.
require import Session Primitives Variants Kemtls.

(* The client is session 0 and the server session 1. Party 0 owns the server. It owns the client
   too, except with mutual authentication. *)
op number (r : role) = if r = Client then 0 else 1.
op party_of (r : role) : party = if r = Client /\ mutual then 1 else 0.

op two_sessions =
  let one = open_session no_books (party_of Client) (Some (party_of Server)) Client in
  open_session one (party_of Server) None Server.

(* Prompt makes a session send its next message. Forward delivers the oldest one that is on its way. *)
type action = [ Prompt | Resume | Forward ].

op input_for (m : action) (pending : wire list) : wire input =
  with m = Prompt => Init
  with m = Resume => Continue
  with m = Forward => Deliver (head witness pending).

op still_pending (m : action) (pending : wire list) =
  if m = Forward then behead pending else pending.

op pass_on (place : int) = [(author place, Prompt); (opposite (author place), Forward)].

op resumption (i : int) = if i = 1 then [] else [(Client, Resume); (Server, Resume)].

(* The number of messages that the stage before i covers. *)
op length_before (i : int) = if i = 1 then 0 else stage_length (i - 1).

(* The moves after which both sessions have just accepted stage i. *)
op moves_to (i : int) : (role * action) list =
  resumption i ++ flatten (map pass_on (range (length_before i) (stage_length i))).

op moves_up_to (i : int) = flatten (map moves_to (range 1 (i + 1))).

op all_moves = moves_up_to stages.

op opens_what_is_sealed = forall k n m, unseal k n (seal k n m) = Some m.

(* What the challenger draws at Setup. *)
type setup = (pkey * skey) list * coins list.

op long_term_pair (s : setup) (r : role) = nth witness s.`1 (party_of r).
op coins_of (s : setup) (r : role) = nth witness s.`2 (number r).

op kems_agree (s : setup) =
  !kem_fails Ephemeral (ephemeral_pair (coins_of s Client)) (coins_for Ephemeral (coins_of s Server)) /\
  !kem_fails LongTerm (long_term_pair s Server) (coins_for LongTerm (coins_of s Client)) /\
  (mutual => !kem_fails LongTerm (long_term_pair s Client) (coins_for LongTerm (coins_of s Server))).

(* ---- The run as a function of the setup ---- *)

type world = books * wire list.

(* What Send does with the move. *)
op [opaque] answer_to (s : setup) (w : world) (m : role * action) =
  let n = number m.`1 in let c = context_of s.`1 s.`2 w.`1 n in
  step c (key_of c w.`1 n) (session w.`1 n) (input_for m.`2 w.`2).

op [opaque] after_move (s : setup) (w : world) (m : role * action) : world =
  let r = answer_to s w m in
  if may_send w.`1 (number m.`1) (input_for m.`2 w.`2)
  then (record_step w.`1 (number m.`1) r, still_pending m.`2 w.`2 ++ r.`output)
  else (w.`1, still_pending m.`2 w.`2).

op after_moves (s : setup) (w : world) (moves : (role * action) list) = foldl (after_move s) w moves.
