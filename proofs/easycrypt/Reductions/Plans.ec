(* Where a reduction puts a KEM's challenge, and what it makes of the end of the game. *)
require import AllCore List Distr DBool.
require import Tables Session Primitives Assumptions Variants Kemtls Simulator KeyTree.

(* ---- Plans ---- *)

(* The target is one handshake of one session. On a passive route `other` is the session whose hello it
   received, and `serves` says that the target is a server. On the other routes the challenge is what the
   target encapsulates to its peer in that handshake. *)
type plan = { branch : route; handshake : int; other : int; serves : bool; flip : bool; coin : bool }.

op target (p : plan) = session_of p.`handshake.
op again (p : plan) = is_second p.`handshake.

type site = int * bool.

op random_site (r : route) : site distr =
  if kem_of r = Ephemeral then drange 0 max_sessions `*` {0,1} else dunit (0, false).

op plan_at (r : route) (t : int) (s : site) (f c : bool) =
  {| branch = r; handshake = t; other = s.`1; serves = s.`2; flip = f; coin = c |}.

op random_plan (r : route) : plan distr =
  dmap (drange 0 max_handshakes `*` (random_site r `*` ({0,1} `*` {0,1})))
    (fun (x : _ * (_ * (_ * _))) => plan_at r x.`1 x.`2.`1 x.`2.`2.`1 x.`2.`2.`2).

op attacked (p : plan) = kem_of p.`branch.

(* The coins that the challenge stands for. *)
op drawn (p : plan) : draw = (attacked p, attacked p = LongTerm /\ again p).

(* The challenge ciphertext is the sender's. It is for the ephemeral key of the session `receiver`,
   or for the long-term key of a party u. *)
op sender (p : plan) = if attacked p = Ephemeral /\ !p.`serves then p.`other else target p.
op receiver (p : plan) = if p.`serves then p.`other else target p.
op holder (p : plan) (u : party) = if attacked p = Ephemeral then receiver p else u.

(* The reduction to a KEM must guess u, and no other reduction does. *)
op parties (r : route) = if kem_of r = Ephemeral then 1 else max_parties.
op peer_of (p : plan) (g : books) =
  let x = session g (target p) in
  if attacked p = Ephemeral then 0 else (recipient (long_term_source (flow_in x) x.`role (again p)) (messages x)).`1.

(* For secrecy, `flip` says whether the target's Tests are random; those of earlier handshakes are,
   and those of later ones are not. For authentication it says whether all Tests are. *)
op border_of (p : plan) =
  if forges p.`branch then b2i p.`flip * max_handshakes else p.`handshake + b2i p.`flip.

op watched_of (p : plan) = if forges p.`branch then target p else nobody.

(* ---- A game that ends as planned, for secrecy ---- *)

op transcripts (g : books) =
  allpairs (fun n k => take k (messages (session g n))) (range 0 (size g.`sessions)) (range 0 11).

op collisions (g : books) = collisions_in hash (transcripts g).

op origins (g : books) (n : int) = filter (heard_hello_of g n) (range 0 (size g.`sessions)).

(* The stage's key takes in a secret that the session encapsulated to its peer. *)
op is_implicit (x : run) (i : int) =
  let f = flow_in x in let s = peer_source f x.`role i in is_used f s /\ layer_of f s <= stage_layer f i.

(* The key owes its secrecy to a passive attacker or, if `wide`, to a party that is never corrupted. *)
op is_guarded (wide : bool) (g : books) (n i : int) =
  let x = session g n in
  (origins g n <> [] /\ (early i => wide /\ x.`role = Server /\ !(x.`owner \in g.`corrupted))) \/
  (wide /\ is_implicit x i /\ !peer_corrupted g n i).

(* No hash collides, and each tested key is unrevealed and guarded. *)
op covered (wide : bool) (g : books) =
  collisions g = [] /\ forall n i, is_tested g n i => !is_revealed g n i /\ is_guarded wide g n i.

op is_own_test (g : books) (h i : int) =
  let t = session_of h in is_tested g t i /\ !is_early_server g t i /\ is_renewed (session g t) i = is_second h.

(* The one site that a tested handshake belongs to. The long-term KEM that guards an early stage
   guards the later ones of that handshake too. *)
op site_of (g : books) (h : int) : (kem * site) option =
  let t = session_of h in
  if !(exists i, is_own_test g h i) then None
  else if !is_own_test g h 1 /\ origins g t <> []
  then Some (Ephemeral, (head witness (origins g t), (session g t).`role = Server))
  else Some (LongTerm, (0, false)).

op as_planned (p : plan) (g : books) =
  covered (p.`branch <> PassiveOnly) g /\ site_of g p.`handshake = Some (attacked p, (p.`other, p.`serves)).

(* ---- And for authentication ---- *)

op last_request (p : plan) (s : simulation) =
  request s.`ledger (target p) (Tag (opposite (session s.`ledger (target p)).`role)).

(* A session of the other role has sent this Finished after the messages of session t. *)
op was_sent (g : books) (t : int) (tag : key) =
  let x = session g t in
  exists m, live g m /\ (session g m).`role <> x.`role /\
    take (size (messages x) + 1) (messages (session g m)) = rcons (messages x) (Finished tag).

(* The session authenticates its peer, in the plan's handshake. *)
op is_checker (p : plan) (x : run) = authenticates x /\ is_renewed x (checks_at x) = again p.

(* The target, whose peer is honest, is given a Finished that nobody sent. *)
op is_attempt (p : plan) (s : simulation) =
  let g = s.`ledger in let t = target p in
  s.`delivered <> None /\ awaits_finished g t /\ is_checker p (session g t) /\
  collisions g = [] /\ !(peer_of p g \in g.`corrupted) /\ !was_sent g t (oget s.`delivered).

(* ---- What a reduction outputs ---- *)

op on_course (p : plan) (s : simulation) = if forges p.`branch then is_attempt p s else as_planned p s.`ledger.

(* Where the end of the game does not count, the bet is lost, or for secrecy left to the coin. *)
op bet (p : plan) (counts says : bool) =
  if forges p.`branch then counts /\ says else (if counts then says else p.`coin) <> p.`flip.

(* The attacker's guess, or that it delivered the expected tag. *)
op says (p : plan) (s : simulation) (guess : bool) (expected : key) =
  if forges p.`branch then s.`delivered = Some expected else guess.
