(* What it means for the protocol to conform to an honest run of the specification. *)
require import AllCore List.
require import Session Primitives Variants Kemtls HonestRun.

(* One thing that a role does. It takes its peer when the peer's certificate enters its transcript.
   An accepted stage has a number, a session identifier and a key. *)
type deed = [
  | Sent of wire
  | Read of wire
  | TookPeer of party
  | AcceptedStage of int & ident & key
].

op [opaque] deeds_in (s : setup) (w : world) (m : role * action) : deed list =
  let n = number m.`1 in
  let r = answer_to s w m in
  let x = session w.`1 n in
  let y = after_step x r in
  let c = context_of s.`1 s.`2 w.`1 n in
  let peer = peer_source m.`1 in
  (if m.`2 = Forward then [Read (head witness w.`2)] else []) ++
  (if is_used peer /\ size x.`state <= key_place peer < size y.`state then [TookPeer (oget (pid y))]
   else []) ++
  map Sent r.`output ++
  (if r.`outcome = Accepted then [AcceptedStage y.`stage (sid y y.`stage) (stage_key c y y.`stage)]
   else []).

op deeds_from (s : setup) (r : role) (w : world) (moves : (role * action) list) : deed list =
  with moves = [] => []
  with moves = m :: later =>
    (if m.`1 = r then deeds_in s w m else []) ++ deeds_from s r (after_move s w m) later.

(* Unless a KEM fails, each role sends, reads and accepts exactly this, in this order. *)
op conforms (handshake : setup -> role -> deed list) =
  opens_what_is_sealed => (mutual => 2 <= max_parties) => forall s r, kems_agree s =>
  deeds_from s r (two_sessions, []) all_moves = handshake s r.

(* ---- The specification's values and labels, in the words of the model ---- *)

op encapsulation (s : setup) (maker : role) (k : kem) (pk : pkey) =
  encapsulate k pk (coins_for k (coins_of s maker)).

op label_derived = Derived.
op label_c_e_traffic = Ets.
op label_c_hs_traffic = Chts.
op label_s_hs_traffic = Shts.
op label_c_ahs_traffic = Cahts.
op label_s_ahs_traffic = Sahts.
op label_c_ap_traffic = Cats.
op label_s_ap_traffic = Sats.
op label_client = ClientFinished.
op label_server = ServerFinished.
