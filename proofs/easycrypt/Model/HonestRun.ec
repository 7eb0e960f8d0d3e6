(* One client and one server, between which all messages pass unchanged. *)
require import AllCore List.
require import Session Primitives Sauth.

(* The client is session 0 and the server session 1. Party 0 owns both. *)
op number (r : role) = if r = Client then 0 else 1.

op two_sessions =
  open_session (open_session no_books 0 (Some 0) Client) 0 None Server.

(* Forward delivers the oldest message that is on its way. *)
type action = [ Start | Resume | Forward ].

op input_for (m : action) (pending : wire list) : wire input =
  with m = Start => Init
  with m = Resume => Continue
  with m = Forward => Deliver (head witness pending).

op still_pending (m : action) (pending : wire list) =
  if m = Forward then behead pending else pending.

(* The moves after which both sessions have just accepted stage i. *)
op moves_to (i : int) : (role * action) list =
  if i = 1 then [(Client, Start); (Server, Forward); (Client, Forward)]
  else if i = 2 \/ i = 4 then [(Client, Resume); (Server, Resume)]
  else if i = 3 then
    [(Client, Resume); (Server, Resume); (Client, Forward); (Client, Forward); (Server, Forward)]
  else if i = 5 then [(Client, Resume); (Server, Resume); (Server, Forward)]
  else [(Client, Resume); (Server, Resume); (Client, Forward)].

op opens_what_is_sealed = forall k n m, unseal k n (seal k n m) = Some m.

(* What the challenger draws at Setup. *)
type setup = (pkey * skey) list * coins list.

op server_pair (s : setup) = nth witness s.`1 0.
op coins_of (s : setup) (r : role) = nth witness s.`2 (number r).

op kems_agree (s : setup) =
  !kem_fails Ephemeral (ephemeral_pair (coins_of s Client)) (coins_for Ephemeral (coins_of s Server)) /\
  !kem_fails LongTerm (server_pair s) (coins_for LongTerm (coins_of s Client)).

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
