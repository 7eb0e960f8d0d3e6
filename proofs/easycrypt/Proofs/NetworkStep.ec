(* What the attacker's moves do to two sessions that follow an exchange, whatever keys have been tested. *)
require import AllCore List.
require import Session Primitives Variants Kemtls HonestRun MessageOrder Steps HonestMessages.

type tested = ((int * ident) * key) list.

(* ---- Send, as a function ---- *)

op keys_used (c : knowledge) (tests : tested) (x : run) (i : int) =
  if internal (sid x i) then odflt (stage_key c x i) (assoc tests (i, sid x i)) else stage_key c x i.

(* The session after Send, and its output. *)
op [opaque smt_opaque] after_send (c : knowledge) (tests : tested) (x : run) (m : wire input) =
  let r = step c (keys_used c tests x) x m in if is_ready x m then (after_step x r, r.`output) else (x, []).

(* The two sessions. *)
type world = role -> run.

op update (w : world) (r : role) (x : run) : world = fun r' => if r' = r then x else w r'.

op after_move (cs : role -> knowledge) (tests : tested) (w : world) (m : action) : world =
  let r = m.`mover in let sent = after_send (cs r) tests (w r) m.`given in
  let v = update w r sent.`1 in let other = opposite r in
  if m.`is_relayed then update v other (after_send (cs other) tests (v other) (Deliver (head witness sent.`2))).`1
  else v.

op after_moves cs tests (w : world) (moves : action list) = foldl (after_move cs tests) w moves.

(* ---- One session ---- *)

op is_paused (f : flow) (r : role) (i k : int) = k = lines_to f i /\ starts_at f r <= i.

(* A session after k lines, on its way to stage i or paused there. *)
op heading (h : exchange) (r : role) (i k : int) =
  run_at h r k (if is_paused h.`flow r i k then i else if starts_at h.`flow r < i then i - 1 else 0)
    (if is_paused h.`flow r i k then Accepted else Running).

op paused (h : exchange) (i : int) (r : role) = heading h r i (lines_to h.`flow i).

(* Line k is sent on the way to stage i. *)
op leads_to (f : flow) (i k : int) = 1 <= i <= stages f /\ lines_to f (i - 1) <= k < lines_to f i.

lemma lines_grow f i j : is_regular f => 0 <= i <= j => j <= stages f => 0 <= lines_to f i <= lines_to f j.
proof. smt(). qed.

lemma line_exists h i k : is_sound h => leads_to h.`flow i k => 0 <= k < size (lines h.`flow).
proof.
move=> ^ /sizes [-> _] /sound_regular regular; rewrite /leads_to.
have := lines_grow _ (i - 1) i regular; have := lines_grow _ i (stages h.`flow) regular.
by move: (lines_to h.`flow) (stages h.`flow); clear; smt().
qed.

lemma transcript_at h r k : is_sound h => 0 <= k <= lines_to h.`flow (stages h.`flow) =>
  size (state_at h r k).`transcript = length_at h.`flow r k /\
  flow_of (state_at h r k).`transcript = known (length_at h.`flow r k) h.`flow.
proof.
move=> ^ sound /sizes [_ whole] within; rewrite /state_at /= flow_so_far //= size_takel // whole.
by move: (h.`flow) within; clear; smt().
qed.

(* The session goes on to k' lines and heads for stage j: by one more line, or as it is resumed. *)
lemma proceeds h r i k j k' sent : is_sound h =>
  (leads_to h.`flow i k /\ j = i /\ k' = k + 1) \/
  (is_paused h.`flow r i k /\ i < stages h.`flow /\ j = i + 1 /\ k' = k) =>
  let x = heading h r i k in
  x.`stage < last_stage x /\ after_step x (proceed x (state_at h r k') sent) = heading h r j k'.
proof.
move=> ^ sound /sound_regular regular goes /=.
have [within within'] : 0 <= k <= lines_to h.`flow (stages h.`flow) /\ 0 <= k' <= lines_to h.`flow (stages h.`flow).
- by move: (h.`flow) regular goes; clear; smt().
have [_ before] := transcript_at h r k sound within; have [long after] := transcript_at h r k' sound within'.
rewrite /last_stage /after_step /proceed /next_stage /first_stage /heading /run_at /= before long after /state_at /=.
by move: (h.`flow) regular goes; clear; move=> f regular []; case: r; smt().
qed.

(* Continue, whether or not the session has stage i. *)
lemma resumes h c tests r i : is_sound h => 0 <= i < stages h.`flow =>
  (after_send c tests (paused h i r) Continue).`1 = heading h r (i + 1) (lines_to h.`flow i).
proof.
move=> sound within; rewrite /after_send /is_ready /step /react /paused /=; pose k := lines_to _ i.
case: (is_paused h.`flow r i k) => stopped.
- have [-> ->] : (heading h r i k).`status = Accepted /\ (heading h r i k).`state = state_at h r k.
  + by rewrite /heading /run_at stopped.
  by have /= [-> ->] := proceeds h r i k (i + 1) k [] sound _; first by right; case: within.
rewrite {3 4}/heading /run_at stopped /= /heading stopped /=.
by congr; move: stopped within; rewrite /k; move: (h.`flow); clear; smt().
qed.

lemma is_running h r i k : leads_to h.`flow i k => (heading h r i k).`status = Running.
proof. by case=> _ [_ /StdOrder.IntOrder.ltr_eqF short]; rewrite /heading /run_at /is_paused short. qed.

(* If line k is a Finished, it holds the MAC that the session works out. *)
op expects_tag (h : exchange) (c : knowledge) (r : role) (k : int) =
  let l = line h.`flow k in let t = (state_at h r k).`transcript in
  l.`2 = Confirmation => finished_tag (shared_secret c r t) l.`1 t = h.`tags l.`1.

op key_for_line (h : exchange) c tests r i k = keys_used c tests (heading h r i k) (line h.`flow k).`3.

lemma sealed_at h r i k : is_sound h => leads_to h.`flow i k => (line h.`flow k).`3 <> 0 => !is_dropped h.`flow k =>
  size (state_at h r k).`transcript = k - b2i (drops h.`flow).
proof.
move=> sound /(line_exists _ _ _ sound) ^ within /(line_at _ _ sound) @/describes /= [# _ _ _ _ at] sealed read.
have [client [server _]] := at sealed read; have [long _] := sizes h sound.
by have [-> _] := transcript_at h r k sound _; [rewrite -long; case: within => -> /ltzW | case: r].
qed.

(* The author of line k sends it. *)
lemma sends h c tests r i k : is_sound h => h.`values r = public_values_of c => leads_to h.`flow i k =>
  (line h.`flow k).`1 = r => expects_tag h c r k =>
  let sent = after_send c tests (heading h r i k) Init in
  sent.`1 = heading h r i (k + 1) /\
  (!is_dropped h.`flow k => sent.`2 = [wire_for h (key_for_line h c tests r i k) k]).
proof.
move=> sound mine leads turn tag; have within := line_exists h i k sound leads; pose x := heading h r i k.
have [# role_ state_] : x.`role = r /\ x.`state = state_at h r k by rewrite /x /heading /run_at.
have := follows_line h r x.`stage x.`status k sound within _.
- by have @/describes /= [# _ _ + _ _] := line_at h k sound within; rewrite turn; case: (is_dropped _ _) => // ->.
rewrite /follows (_ : run_at h r k x.`stage x.`status = x) 1:/x 1:/heading 1:/run_at //= turn /=.
case=> due [entered [peer composed]].
rewrite /after_send /is_ready /step /react /= (is_running h r i k leads) /= due role_ turn peer -mine /= state_.
have -> : forall own, (line h.`flow k).`2 <> Confirmation \/ own = h.`tags r =>
  compose (h.`values r) own x (line h.`flow k).`2 = message_for h (line h.`flow k).
- by rewrite -composed => own [|-> //]; case: (line _ _).`2.
- by move: tag; rewrite /expects_tag /= turn; case: (_ = Confirmation).
rewrite entered; pose sent := [_]; have /= [-> ->] /= := proceeds h r i k i (k + 1) sent sound _; first by left.
move=> read; rewrite /proceed /sent /to_wire /wire_for /= due state_; case: ((line h.`flow k).`3 = 0) => // sealed.
by rewrite (sealed_at h r i k).
qed.

(* The other session takes it. *)
lemma reads h c tests r i k key : is_sound h => h.`values r = public_values_of c => leads_to h.`flow i k =>
  (line h.`flow k).`1 <> r => !is_dropped h.`flow k => expects_tag h c r k =>
  ((line h.`flow k).`3 <> 0 => opens_what_is_sealed /\ key = key_for_line h c tests r i k) =>
  (after_send c tests (heading h r i k) (Deliver (wire_for h key k))).`1 = heading h r i (k + 1).
proof.
move=> sound mine leads turn read tag opens; have within := line_exists h i k sound leads; pose x := heading h r i k.
have [# role_ state_] : x.`role = r /\ x.`state = state_at h r k by rewrite /x /heading /run_at.
have := follows_line h r x.`stage x.`status k sound within _; first by rewrite read.
rewrite /follows (_ : run_at h r k x.`stage x.`status = x) 1:/x 1:/heading 1:/run_at //= turn /=.
case=> due [entered valid].
rewrite /after_send /is_ready /step /react /= (is_running h r i k leads) /= due role_ turn -mine /= state_.
have -> /= : from_wire (keys_used c tests x) x (Deliver (wire_for h key k)) = Some (message_for h (line h.`flow k)).
- rewrite /from_wire /wire_for /= due state_; move: (message_for _ _) => m.
  case: ((line h.`flow k).`3 = 0) => [_|^ sealed /opens [opened ->]].
  + by rewrite /get_as_Deliver /= /get_as_Clear.
  by rewrite (sealed_at h r i k) // /get_as_Deliver /= /get_as_Sealed /= opened.
have -> /= : forall own, (line h.`flow k).`2 <> Confirmation \/ own = h.`tags (line h.`flow k).`1 =>
  is_valid (h.`values r) own x (message_for h (line h.`flow k)) (line h.`flow k).`2.
- by move=> own [|-> //]; move: valid; case: (line _ _).`2.
- by move: tag; rewrite /expects_tag /=; case: (_ = Confirmation).
by rewrite entered; have /= [-> ->] /= := proceeds h r i k i (k + 1) [] sound _; first by left.
qed.

(* The server need not see a line that is dropped. *)
lemma skips h i k : is_dropped h.`flow k => leads_to h.`flow i k => is_regular h.`flow =>
  heading h Server i (k + 1) = heading h Server i k.
proof.
rewrite /heading /run_at /state_at /=; move: (h.`flow) => f ? ? ?.
by have -> : length_at f Server (k + 1) = length_at f Server k; smt().
qed.

(* The key that a session uses for stage i, once it has the messages. *)
op key_at (h : exchange) (c : knowledge) (tests : tested) (r : role) (i : int) =
  let own = traffic_key (shared_secret c r (messages_to h i)) i (messages_to h i) in
  if internal (sid_of h i) then odflt own (assoc tests (i, sid_of h i)) else own.

lemma keys_used_at h c tests r j k i : is_sound h => 1 <= i <= stages h.`flow => lines_to h.`flow i <= k =>
  keys_used c tests (heading h r j k) i = key_at h c tests r i.
proof. by move=> ? ? ?; rewrite /keys_used /stage_key /heading /= sid_at // stage_messages_at // /run_at. qed.

(* ---- From stage to stage ---- *)

(* The sessions that take part are on their way to stage i, and the others have not moved. *)
op progress_of (h : exchange) (active : role -> bool) (i k : int) : world =
  fun r => if active r then heading h r i k else paused h 0 r.

op reached (h : exchange) (active : role -> bool) (i : int) = progress_of h active i (lines_to h.`flow i).

lemma along cs tests (w : int -> world) moves a b : a <= b =>
  (forall k, a <= k < b => after_moves cs tests (w k) (moves k) = w (k + 1)) =>
  after_moves cs tests (w a) (flatten (map moves (range a b))) = w b.
proof.
have -> : b = a + (b - a) by ring.
move: (b - a) => n; rewrite lez_addl; elim: n => [|n positive ih each]; first by rewrite range_geq.
rewrite addzA rangeSr 1:lez_addl // map_rcons flatten_rcons /after_moves foldl_cat -!/(after_moves _ _ _ _).
by rewrite ih => [k within|]; apply each; [move: within | move: positive]; clear; smt().
qed.

(* Moves that take the sessions from line to line take them from stage to stage. *)
lemma next_stage h cs tests active for_line i : is_sound h => 0 <= i < stages h.`flow =>
  (forall k, leads_to h.`flow (i + 1) k =>
     after_moves cs tests (progress_of h active (i + 1) k) (for_line k) = progress_of h active (i + 1) (k + 1)) =>
  after_moves cs tests (reached h active i) (moves_to h.`flow for_line (i + 1)) = reached h active (i + 1).
proof.
move=> ^ sound /sound_regular regular within each.
pose w := progress_of h active (i + 1).
rewrite /reached -/w -(along cs tests w for_line (lines_to h.`flow i) (lines_to h.`flow (i + 1))).
- by have [] // := lines_grow _ i (i + 1) regular _ _; move: within; clear; smt().
- by move=> k ?; apply each; split=> //; move: within; clear; smt().
rewrite /w /moves_to /after_moves /=; congr; apply fun_ext => r.
have idle : forall c r, (after_send c tests (paused h 0 r) Continue).`1 = paused h 0 r.
- move=> c r'; have running : !is_paused h.`flow r' 0 (lines_to h.`flow 0) by move: (h.`flow); clear; smt().
  by rewrite /after_send /is_ready /paused /heading running /run_at.
rewrite /after_move /give /update /progress_of /= -!/(paused h i _).
by case: r => /=; [case: (active Client) | case: (active Server)] => _; rewrite ?idle ?resumes.
qed.

lemma up_to_stage h cs tests active for_line j : is_sound h => 0 <= j <= stages h.`flow =>
  (forall i k, i <= j => leads_to h.`flow i k =>
     after_moves cs tests (progress_of h active i k) (for_line k) = progress_of h active i (k + 1)) =>
  after_moves cs tests (paused h 0) (moves_up_to h.`flow for_line j) = reached h active j.
proof.
move=> sound [? last_] each; have -> : paused h 0 = reached h active 0.
- by apply fun_ext => r; rewrite /reached /progress_of /paused.
apply (along cs tests (reached h active)) => //= i within.
by apply next_stage => // [|k]; [|apply each]; move: within last_; clear; smt().
qed.
