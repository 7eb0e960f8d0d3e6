(* The rules by which Generated/Conforming.ec follows a program of the specification, one line at a
   time. Once the variant is known, the premises of each are settled by computation. *)
require import AllCore List.
require import Session Primitives Variants Kemtls HonestRun Conformance.

lemma iter_step n f (x : 'a) : 0 < n => iter n f x = f (iter (n - 1) f x).
proof. by move=> ?; rewrite -iterS 1:/#. qed.

hint simplify iter0, iter_step.

lemma performs_all seen rest given : foldr perform rest seen given = seen ++ rest given.
proof. by elim: seen => //= o seen <-; rewrite {1}/perform. qed.

lemma has_stopped c x : has_ended x => from_now c x = complete.
proof. by move=> ended; apply fun_ext; rewrite /from_now /complete; case=> //= w later; rewrite ended. qed.

lemma no_own_steps c (h : history) : has_ended h.`2 => own_steps c h = h.
proof.
move=> ended; rewrite /own_steps; elim/natind: (size script + stages) => [n ?|n ? ih].
- exact iter0.
by rewrite iterS // ih /own_step /= ended.
qed.

lemma after_rejection c x : after c (observe c x (reject x)) = perform Refused complete.
proof.
have -> : observe c x (reject x) = ([Refused], after_step x (reject x)).
- by rewrite /observe /after_step /reject /=; smt().
have ended : has_ended (after_step x (reject x)) by rewrite /has_ended /after_step /reject.
by rewrite /after no_own_steps //= has_stopped.
qed.

(* ---- The start ---- *)

op first_hello c (x : run) =
  let hello = compose (public_values_of c) witness x Hello in observe c x (proceed x [hello] [Clear hello]).

op starting (r : role) c own peer =
  let x = new_run Client own (Some peer) in
  if r = Client then provided (!lacks_peer x) (after c (first_hello c x))
  else provided true (from_now c (new_run r own None)).

lemma behaviour_starts r c own peer : behaviour_of r c own peer = starting r c own peer.
proof.
rewrite /behaviour_of /starting /provided; case: r => //=.
have [# by_client is_hello in_clear] : author 0 = Client /\ kind_at 0 = Hello /\ sealed_by 0 = 0.
- by rewrite /author /kind_at /sealed_by /script; case: pdk; case: mutual.
rewrite /send_query /step /react /to_wire /first_hello /new_run /=.
by rewrite by_client is_hello in_clear /=; case: (lacks_peer _); rewrite ?after_rejection.
qed.

(* ---- One line ---- *)

op reading_key c (x : run) =
  let i = sealed_by (size x.`state) in if i = 0 then None else Some (stage_key c x i).

op due_tag c (x : run) =
  finished_tag (shared_secret c x.`role x.`state) (author (size x.`state)) x.`state.

op on_message c (x : run) (m : message) =
  provided (is_valid (public_values_of c) (due_tag c x) x m (kind_at (size x.`state)))
    (after c (observe c x (proceed x (rcons x.`state m) []))).

lemma same_receive c x under place rest :
  waits x /\ reading_key c x = under /\ size x.`state = place =>
  (forall m, on_message c x m = rest m) => from_now c x = receive under place rest.
proof.
move=> [[going [running theirs]] [<- <-]] same; apply fun_ext; rewrite /from_now /receive.
case=> //= w later; rewrite going /=.
have -> : forall h, (own_steps c h).`1 ++ on_messages c (own_steps c h).`2 later = after c h later.
- by move=> h; rewrite /after /= performs_all /from_now.
rewrite /send_query /step /react /= running theirs /=.
have -> : from_wire (stage_key c x) (size x.`state) (Deliver w) = opened (reading_key c x) (size x.`state) w.
- by rewrite /from_wire /opened /reading_key /=; case: (sealed_by _ = 0).
case: (opened _ _ w) => [|m] /=; first by rewrite after_rejection.
by rewrite -same /on_message /due_tag /provided /=; case: (is_valid _ _ _ _ _); rewrite ?after_rejection.
qed.

lemma same_checks (p q : bool) a b : (p <=> q) => a = b => provided p a = provided q b.
proof. by move=> -> ->. qed.

lemma same_action o a b : a = b => perform o a = perform o b.
proof. by done. qed.

(* ---- The checks can be passed ---- *)

(* What party 1 would send, if it had the MAC that is due. *)
op acceptable c (x : run) =
  let other = {| x with owner = 1; intended = Some x.`owner; role = opposite x.`role |} in
  compose (public_values_of c) (due_tag c x) other (kind_at (size x.`state)).

lemma passes_receive c x : opens_what_is_sealed =>
  waits x /\ reaches_the_end (on_message c x (acceptable c x)) => reaches_the_end (from_now c x).
proof.
move=> opens [waiting]; rewrite (same_receive c x (reading_key c x) (size x.`state) (on_message c x)) //.
rewrite /reaches_the_end => -[given ends].
exists (on_wire (reading_key c x) (size x.`state) (acceptable c x) :: given).
rewrite /receive /opened /on_wire; case: (reading_key c x = None) => _ //=.
by rewrite /get_as_Sealed /= opens.
qed.

lemma passes_checks p b : p /\ reaches_the_end b => reaches_the_end (provided p b).
proof. by rewrite /provided => -[->]. qed.

lemma passes_action o b : is_last_stage o \/ reaches_the_end b => reaches_the_end (perform o b).
proof.
rewrite /reaches_the_end /perform /= => -[ends|[given ends]]; first by exists []; left.
by exists given; right.
qed.

lemma role_completes r p : implements r p =>
  (opens_what_is_sealed => 1 < max_parties => forall c, reaches_the_end (starting r c 0 1)) =>
  can_complete p.
proof. by move=> same ends opens two c; rewrite -same behaviour_starts; apply ends. qed.
