(* The rules by which Generated/Conforming.ec follows a program of the specification, one line at a
   time. Once the form of each message is known, their premises are settled by computation. *)
require import AllCore List.
require import Session Primitives Variants Kemtls Conformance.

(* ---- Computation ---- *)

(* Most of the work is to find flows, which these rules do without indices. *)
op flow_from (hello answer request response : message) =
  {| offers = match hello with | PdkClientHello _ _ _ => true | _ => false end;
     announces = match hello with | PdkClientHello _ _ o => o.`early_certificate | _ => false end;
     declines = match answer with | ServerHello _ _ => true | _ => false end;
     asks = match request with | CertificateRequest _ => true | _ => false end;
     answers = match response with | Certificate _ _ => true | _ => false end |}.

lemma flow_is t : flow_of t =
  let from_1 = behead t in let from_3 = behead (behead from_1) in
  flow_from (head EncryptedExtensions t) (head EncryptedExtensions from_1) (head EncryptedExtensions from_3)
    (head EncryptedExtensions (behead (behead (behead from_3)))).
proof.
rewrite /flow_of /flow_from /= -!nth0_head !nth_behead //=.
by do !split; case: (nth _ t _).
qed.

(* EasyCrypt computes the body of each function that is passed on, at great cost. So the model's keys and
   steps are restated here without such functions. *)
op layer_secret c (r : role) (t : message list) (j : int) =
  let f = flow_of t in
  let first = extract (first_salt f) (shared_secret c r t (if pdk f then SsP else SsE)) in
  if j = 0 then first else
  let second = extract (derived first) (shared_secret c r t (if pdk f then SsE else SsS)) in
  if j = 1 then second else extract (derived second) (if mutual f then shared_secret c r t SsC else no_secret).

lemma secret_at_is c r t j : 0 <= j <= 2 => secret_at (flow_of t) (shared_secret c r t) j = layer_secret c r t j.
proof.
rewrite /secret_at /salt_at /input /layer_secret /layer_of /server_source /b2i /=.
move=> ?; have [->|[->|->]] : j = 0 \/ j = 1 \/ j = 2 by smt().
- by case: (pdk _).
- by case: (pdk _).
by case: (pdk _).
qed.

lemma stage_key_is c x i : stage_key c x i =
  let t = stage_messages x i in let f = flow_of t in
  expand (layer_secret c x.`role t (stage_layer f i)) (stage_label f i) (Some (hash t)).
proof. by rewrite /stage_key /traffic_key /= secret_at_is //; move: (flow_of _) => f /#. qed.

(* The key that seals the next message, and its MAC if it is a Finished. *)
op due_key c (x : run) = if sealed_by x = 0 then None else Some (stage_key c x (sealed_by x)).

op due_tag c (x : run) =
  if kind_due x <> Confirmation then witness
  else mac (expand (layer_secret c x.`role (messages x) 2) (finished_label (author x)) None) (hash (messages x)).

op entered c (x : run) (m : message) = enter_message (public_values_of c) x m.

op own_reaction c (x : run) =
  if x.`status = Accepted then proceed x x.`state []
  else if lacks_peer x then reject x
  else let m = compose (public_values_of c) (due_tag c x) x (kind_due x) in
    proceed x (entered c x m) [on_wire (due_key c x) (size (messages x)) m].

lemma own_reaction_is c (x : run) m :
  x.`status = Accepted \/ author x = x.`role => step c (stage_key c x) x m = own_reaction c x.
proof.
rewrite /step /react /own_reaction /=; case: (x.`status = Accepted) => //= _ own_turn.
rewrite {1}own_turn /= /to_wire /on_wire /due_key /due_tag /finished_tag secret_at_is // /entered.
by case: (sealed_by x = 0); case: (kind_due x).
qed.

lemma no_own_steps n c (h : history) : has_ended h.`2 \/ waits h.`2 => own_steps_up_to n c h = h.
proof.
move=> idle; rewrite /own_steps_up_to; elim/natind: n => [n ?|n ? ih]; first exact iter0.
by rewrite iterS // ih /own_step /= idle.
qed.

lemma no_steps_left c h : own_steps_up_to 0 c h = h.
proof. by rewrite /own_steps_up_to iter0. qed.

lemma one_more_step n c (h : history) : 0 < n =>
  own_steps_up_to n c h =
  let (seen, x) = h in
  if has_ended x \/ waits x then (seen, x)
  else let later = observe c x (own_reaction c x) in own_steps_up_to (n - 1) c (seen ++ later.`1, later.`2).
proof.
case: h => seen x ? /=; case: (has_ended x \/ waits x) => [?|busy]; first exact no_own_steps.
rewrite /own_steps_up_to {1}(_ : n = n - 1 + 1) // iterSr 1:/# {2}/own_step /= busy /= /send_query own_reaction_is //.
by move: busy; rewrite /waits /has_ended; case: (x.`status) => /#.
qed.

(* A section that clones this locally computes by these rules. Stated here, they would reach every proof that
   requires this file. *)
abstract theory Computation.
hint simplify flow_is, stage_key_is, no_steps_left, one_more_step.
end Computation.

(* ---- The end ---- *)

lemma has_stopped c x : has_ended x => from_now c x = complete.
proof. by move=> ended; apply fun_ext; rewrite /from_now /complete; case=> //= w later; rewrite ended. qed.

lemma after_rejection c x : after c (observe c x (reject x)) = perform Refused complete.
proof.
have -> : observe c x (reject x) = ([Refused], after_step x (reject x)).
- by rewrite /observe /after_step /reject /peers_taken /has_fallen_back /=; smt().
have ended : has_ended (after_step x (reject x)) by rewrite /has_ended /after_step /reject.
by rewrite /after /own_steps no_own_steps /= ?ended // has_stopped.
qed.

(* ---- The start ---- *)

op first_hello c (x : run) =
  let m = compose (public_values_of c) witness x Hello in observe c x (proceed x (entered c x m) [Clear m]).

op starting (k : party_kind) c own peer =
  let x = new_run k own peer in
  if role_of k = Client then provided (!lacks_peer x) (after c (first_hello c x))
  else provided true (from_now c x).

lemma behaviour_starts k c own peer : behaviour_of k c own peer = starting k c own peer.
proof.
rewrite /behaviour_of /starting /provided /=; case: (role_of k = Client) => // client.
pose x := new_run k own peer.
have [# running role line] : x.`status = Running /\ x.`role = Client /\ next_line x = (Client, Hello, 0).
- by rewrite /x /new_run client /next_line /initial /= flow_is; cbv delta.
rewrite /send_query /step /react /to_wire /first_hello /= running role line /=.
by case: (lacks_peer x); rewrite ?after_rejection.
qed.

(* ---- One line ---- *)

op is_due c (x : run) (m : message) = is_valid (public_values_of c) (due_tag c x) x m (kind_due x).

op on_state c (x : run) (s : state) = after c (observe c x (proceed x s [])).

(* It is opaque, as nothing can be computed of it until the message has a form. *)
op [opaque] on_message c (x : run) (m : message) = on_state c x (entered c x m).

lemma performs_all seen rest given : foldr perform rest seen given = seen ++ rest given.
proof. by elim: seen => //= o seen <-; rewrite {1}/perform. qed.

(* A message in the clear is not bound to its place. *)
lemma same_receive c x under place rest :
  waits x /\ due_key c x = under /\ (under <> None => size (messages x) = place) =>
  (forall m, provided (is_due c x m) (on_message c x m) = rest m) => from_now c x = receive under place rest.
proof.
move=> [[going [running theirs]] [<- placed]] same; apply fun_ext; rewrite /from_now /receive.
case=> //= w later; rewrite going /=.
have -> : forall h, (own_steps c h).`1 ++ on_messages c (own_steps c h).`2 later = after c h later.
- by move=> h; rewrite /after /= performs_all /from_now.
rewrite /send_query /step /react /= running theirs /=.
have -> : from_wire (stage_key c x) x (Deliver w) = opened (due_key c x) place w.
- by move: placed; rewrite /from_wire /opened /due_key /=; case: (sealed_by x = 0) => //= _ ->.
case: (opened _ _ w) => [|m] /=; first by rewrite after_rejection.
have -> : is_valid (public_values_of c) (finished_tag (shared_secret c x.`role (messages x)) (author x) (messages x))
  x m (kind_due x) = is_due c x m by rewrite /is_due /due_tag /finished_tag secret_at_is //; case: (kind_due x).
rewrite -same /on_message /provided /=.
by case: (is_due c x m); rewrite ?after_rejection.
qed.

(* An arm that is not the last takes some of the messages that the model takes. *)
lemma same_fork (p q : bool) a b others :
  (q => p) => (q => a = b) => provided (p /\ !q) a = others => provided p a = either q b others.
proof. by rewrite /provided /either; case: q; case: p. qed.

(* The last takes all the rest. *)
lemma same_checks (p q : bool) a b : (p <=> q) => (q => a = b) => provided p a = provided q b.
proof. by rewrite /provided => ->; case: q. qed.

(* The program says whether the message is an offer that is taken. *)
lemma same_way (taken : bool) c x m rest :
  (entered c x m).`has_early = (x.`state.`has_early \/ taken) =>
  on_state c x {| (entered c x m) with has_early = (x.`state.`has_early \/ taken) |} = rest =>
  on_message c x m = rest.
proof. by rewrite /on_message => <- <-; case: (entered c x m). qed.

lemma same_action o a b : a = b => perform o a = perform o b.
proof. by done. qed.
