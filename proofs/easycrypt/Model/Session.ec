(* The words that the multi-stage game and a protocol have in common (Appendix B.1 of the
   KEMTLS paper). *)
require import AllCore List.

type party = int.

type role = [ Client | Server ].

(* A session that is Accepted has just accepted a stage, and is paused until Continue. *)
type status = [ Running | Accepted | Rejected ].

(* The levels of forward secrecy. NoFs is for the first stage with a pre-distributed key. *)
type level = [ NoFs | Wfs1 | Wfs2 | Fs ].

(* What Send takes. *)
type 'wire input = [ Init | Continue | Deliver of 'wire ].

type 'state session = {
  owner    : party;
  intended : party option;  (* None is the paper's wildcard *)
  role     : role;
  stage    : int;           (* the last stage accepted *)
  status   : status;
  state    : 'state;
}.

(* All that a session knows from the start. *)
type ('pkey, 'skey, 'coins) context = {
  directory : party -> 'pkey;
  own_key   : 'skey;
  own_coins : 'coins;
}.

(* What one step of a session does. With the outcome Accepted it accepts its next stage. *)
type ('state, 'wire) reaction = {
  next    : 'state;
  output  : 'wire list;
  outcome : status;
}.
