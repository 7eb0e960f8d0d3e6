(* A client that accepts the server's Finished without a partner has taken a tag that no session
   asked the key tree for. *)
require import AllCore List.
require import Session Primitives Assumptions Sauth Simulator KeyTree Reductions.
require import Invariant Partners Addresses Planting.

(* Client t accepted stage 6 with peer u, who was honest until then, and has no partner. *)
op fooled (t : int) (u : party) (g : books) =
  collisions g = [] /\ accepted g t 6 /\ (session g t).`role = Client /\
    pid (session g t) = Some u /\
  !((t, 6, u) \in g.`preceded) /\ forall m, !partners g t m 6.

(* It is too late for that. pk is the key of u. *)
op safe (t : int) (u : party) (pk : pkey) (g : books) =
  collisions g <> [] \/
  (u \in g.`corrupted /\ (accepted g t 6 => (t, 6, u) \in g.`preceded)) \/
  (live g t /\ ((session g t).`role = Server \/ (session g t).`status = Rejected)) \/
  (exists other, other <> pk /\ live g t /\ has_encapsulated LongTerm (session g t) other) \/
  (exists m, partners g t m 6).

lemma grows_safe v t u pk g h : in_order v g => in_order v h => grows g h => safe t u pk g =>
  safe t u pk h.
proof.
move=> order order' growth
  [clash|[[gone early]|[[alive over]|[[other [differs [alive sent]]]|[m
  [[acc [acc' same]] opposite]]]]]].
- by left; move: clash; apply/contra/(grows_collisions v).
- right; left; case: growth => _ [_ [_ [_ [corrupted [preceded late]]]]].
  by rewrite corrupted //= => /(late _ _ _ gone) [/early /preceded|].
- right; right; left; have [-> [_ [role [_ [_ [_ [_ ended]]]]]]] /= :=
    grows_live g h t growth alive.
  by case: over => [<-|^ /ended -> ->]; rewrite ?role.
- by do 3!right; left; exists other; rewrite differs /=; apply (grows_encapsulated g).
do 4!right; exists m; rewrite /partners /same_sid.
have [-> ->] := grows_accepted v g h t 6 order growth acc;
  have [-> ->] := grows_accepted v g h m 6 order growth acc'.
have [_ [_ [-> _]]] := grows_live g h t growth _; first by case: acc.
by have [_ [_ [-> _]]] := grows_live g h m growth _; first by case: acc'.
qed.

lemma safe_not_fooled v t u g : in_order v g => fooled t u g =>
  !safe t u (v.`public_key LongTerm u) g.
proof.
move=> order [distinct [^ acc [alive staged] [client [peer [honest alone]]]]].
have [u' [+ [_ key]]] := client_peer v g t order alive client _; first by move: staged; clear;
  smt().
rewrite peer /= => <<-; have running : (session g t).`status <> Rejected.
- by have := shape_of v g t order alive; move: staged; clear; smt().
rewrite /safe distinct acc honest client running /has_encapsulated key /=.
by apply/negP => -[[other [+ [_ [_ [_ /eq_sym]]]]] //|[m]]; apply alone.
qed.

lemma serve_session v c value g k q n : live (serve v c value g k q).`1 n =>
  let y = session (serve v c value g k q).`1 n in
  y.`stage = 0 \/ (live g n /\ y = session g n) \/
  exists m, q = Send n m /\ may_send g n m /\
    y = after_step (session g n) (reaction_to v value g n m).
proof.
case: q => [u peer r|n' m|n' i|u|n' i] /=.
- case: (may_open g u) => /= [_|_ -> //];
    rewrite /live /session /open_session /= size_rcons nth_rcons.
  by move: (size _) => count; clear; smt().
- case: (may_send g n' m) => /= [^ may [alive _]|_ -> //];
    rewrite live_after_step session_after_step //.
  by case: (n' = n) => [<- _|_ -> //]; right; right; exists m.
- by rewrite /live /session /record_reveal; case: (accepted g n' i) => _ /= ->.
- by rewrite /live /session /record_corrupt; case: (is_party u) => _ /= ->.
by rewrite /live /session /record_test; case: (may_test g n' i) => _ /= ->.
qed.

(* Client t has not accepted stage 6, and each server that has ends with its own Finished. *)
op before_finished (t : int) (value : request -> key) (g : books) =
  forall n, live g n => (session g n).`stage = 6 =>
    if (session g n).`role = Client then n <> t
    else let r = request g n (Tag Server) in (session g n).`state = r.`seen ++ [Finished (value r)].

lemma serve_before_finished v c value t g k q : in_order v g => !stops t g q =>
  before_finished t value g => before_finished t value (serve v c value g k q).`1.
proof.
move=> order goes before n /serve_session /=; rewrite /request /=.
case=> [-> //|[[alive ->]|[m [is_send [[alive ready] ->]]]]]; first by have := before n alive;
  rewrite /request.
have shape := shape_of v g n order alive; rewrite /after_step /reaction_to /=.
pose tag := fun r => value (request g n (Tag r)); move=> staged.
have [fifth long] : (session g n).`stage = 5 /\ size (session g n).`state = 6.
- by move: staged ready shape; move: (react _ _ _ _ _) => r; clear; smt().
case: ((session g n).`role = Client) => [client|server].
- apply/negP => ->>; case: ((session g t).`status = Accepted) => [paused|waits].
  + by move: staged; rewrite /react /client_step client paused fifth /wait.
  apply goes; rewrite /stops is_send /input_of /get_as_Send /awaits_finished /= alive client fifth
    /=.
  by move: ready waits; clear; smt().
have /= := last_step (outfit_in v n) (key_from value g n) tag _ m shape fifth _ _;
  1,2: by move: ready shape fifth server; clear; smt().
rewrite (_ : (session g n).`role = Server) /=; first by move: server; case: ((session g n).`role).
case=> _ ->; rewrite take_size_cat // /tag /request /= take_oversize ?long //.
by move: server; case: ((session g n).`role).
qed.

lemma strays_safe v p pk value g : attacked p = LongTerm => in_order v g =>
  before_finished p.`target value g =>
  strays p pk g => safe p.`target p.`other pk g.
proof.
move=> kem order before; rewrite /strays /sender /holder kem /= => -[sent|gone];
  first by do 3!right; left.
case: (accepted g p.`target 6) => [[alive staged]|early]; last by right; left; rewrite gone early.
right; right; left; rewrite alive /=; left; have := before _ alive _;
  first by have := shape_of v g _ order alive; move: staged; clear; smt().
by case: ((session g p.`target).`role).
qed.

lemma same_place_same_value p w sk ct root r r' : rooted p ct r => rooted p ct r' => address p w r =
  address p w r' =>
  embedded_value p w sk ct root r = embedded_value p w sk ct root r'.
proof.
move=> one two place; rewrite /embedded_value one two /=.
by rewrite (address_value _ _ _ _ (rooted_depends _ _ _ one))
  (address_value _ _ _ _ (rooted_depends _ _ _ two)) place.
qed.

(* If the target's tag was asked for before, then it was by a server that sent it, after the same
   messages. *)
lemma asked_by_partner v p w sk ct root s :
  let value = embedded_value p w sk ct root in let mine = last_request p s in
  attacked p = LongTerm => sound v s => collisions s.`ledger = [] =>
    awaits_finished s.`ledger p.`target =>
  before_finished p.`target value s.`ledger => rooted p ct mine =>
    address p w mine \in tree_queries p w ct s.`log =>
  exists m, live s.`ledger m /\ (session s.`ledger m).`role = Server /\
    (session s.`ledger m).`stage = 6 /\
    (session s.`ledger m).`state = mine.`seen ++ [Finished (value mine)].
proof.
move=> /= kem [order logged] distinct [alive [client [staged waits]]] before root_mine.
case/queries_mem=> r [/logged [^ now [alive' [same _]] used] [root_r place]].
have wants : r.`want = Tag Server.
- have := address_leaf p w r; rewrite -place address_leaf /last_request /request /= /finished_label.
  by case: (r.`want) => //= -[].
have messages : (last_request p s).`seen = r.`seen.
- apply (same_hash v s.`ledger) => //;
    first by rewrite /last_request current_request alive /= staged.
  by move: place; rewrite /address /= => -[].
have [last_stage server] : (session s.`ledger r.`asker).`stage = 6 /\
  (session s.`ledger r.`asker).`role = Server.
- have side : r.`side = (session s.`ledger r.`asker).`role by rewrite {1}same /request.
  move: used root_r; rewrite wants /rooted /by_sender /by_holder /sender kem side /encapsulator /=.
  by move: staged waits; move: (depends_on _ _) (holder_for _ _) (holder p) (received _ _); clear;
    smt().
exists r.`asker; have := before _ alive' last_stage;
  rewrite alive' server last_stage /= -wants -same => ->.
by rewrite messages (same_place_same_value p w sk ct root _ _ root_mine root_r place).
qed.

(* The query at which the embedded machine stops. The real one checks the Finished. *)
lemma at_finished v v' p w sk ct root c pk s k q guess :
  let value = embedded_value p w sk ct root in
  p.`branch = Explicit => sound v s => s.`delivered = None => stops p.`target s.`ledger q =>
  before_finished p.`target value s.`ledger =>
  safe p.`target p.`other pk (serve v c value s.`ledger k q).`1 \/
  verdict p w ct root (advance v' c p.`target value s k q).`1 guess.
proof.
move=> value explicit ^ ok [order _] running ^ stopped
  [is_send [input ^ waits [alive [client [staged status]]]]] before.
have kem : attacked p = LongTerm by rewrite /attacked explicit.
have shape := shape_of v _ _ order alive.
have may : may_send s.`ledger p.`target (input_of q)
  by rewrite /may_send /= alive staged status input.
have root_mine : rooted p ct (last_request p s).
- by left; rewrite /by_sender /depends_on /last_request /request /sender /encapsulator /= kem
    client.
have order' := serve_in_order v c value _ k q order;
  have growth := serve_grows v c value s.`ledger k q.
case: (collisions s.`ledger = []) => [distinct|clash]; last by left;
  apply (grows_safe v _ _ _ _ _ order order' growth); left.
have ok' := advance_sound v c p.`target value s k q ok.
move: ok'; rewrite /advance /= running stopped /=; pose s' := mk_simulation _ _ _; move=> ok'.
have -> : (serve v c value s.`ledger k q).`1 =
  record_step s.`ledger p.`target (reaction_to v value s.`ledger p.`target (input_of q)).
- by rewrite {1}is_send /= may.
have /= := last_step (outfit_in v p.`target) (key_from value s.`ledger p.`target)
  (fun r => value (request s.`ledger p.`target (Tag r))) _ (input_of q) shape staged _ _;
    1,2: by rewrite status ?client.
rewrite client /= -/(reaction_to _ _ _ _ _) -/(last_request p s); move: (reaction_to _ _ _ _ _) =>
  r.
case: (opened (key_from value s.`ledger p.`target 4) 6 (input_of q) =
  Some (Finished (value (last_request p s)))) => [genuine [accepts next]|_ rejects]; last first.
- by left; right; right; left;
    rewrite live_after_step session_after_step //= alive /after_step /= rejects.
case: (address p w (last_request p s) \in tree_queries p w ct s'.`log) => [asked|new].
- have [m [alive' [server [last_stage state]]]] := asked_by_partner v p w sk ct root s' kem ok'
    distinct waits before root_mine asked.
  move: alive' server last_stage state; rewrite /last_request /s' /= -/(last_request p s) =>
    alive' server last_stage state.
  have other : p.`target <> m by apply/negP => same; move: server; rewrite -same client.
  have whole : (last_request p s).`seen = (session s.`ledger p.`target).`state.
  + by rewrite /last_request /request /=; apply take_oversize; move: shape staged; clear; smt().
  left; do 4!right; exists m;
    rewrite /partners /same_sid /accepted !live_after_step !session_after_step // other alive alive'
    /=.
  by rewrite /sid /stage_messages /after_step /= accepts next staged state whole last_stage client
    server b2i1.
right; rewrite /verdict /conclude /= explicit /=; have -> : last_request p s' = last_request p s
  by reflexivity.
rewrite new root_mine /s' /= genuine /get_as_Finished /accepted alive staged /= /value
  /embedded_value root_mine /=.
exact/address_value/(rooted_depends _ _ _ root_mine).
qed.
