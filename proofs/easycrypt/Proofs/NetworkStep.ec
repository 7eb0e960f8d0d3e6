(* What one move of the network does to one of the two sessions, whatever its transcript. *)
require import AllCore List StdOrder.
require import Session Primitives Variants Kemtls HonestRun MessageOrder.
import IntOrder.

type tested = ((int * ident) * key) list.

op enough_parties = mutual => 2 <= max_parties.

op knows (s : setup) (r : role) : knowledge =
  {| directory = public_keys s.`1; own_key = (long_term_pair s r).`2; own_coins = coins_of s r |}.

abbrev me s r = public_values_of (knows s r).

op run_at (r : role) (i : int) (st : status) (t : message list) : run =
  {| owner = party_of r; intended = if r = Client then Some (party_of Server) else None; role = r;
     stage = i; status = st; state = t |}.

op status_at (i : int) (t : message list) = if size t = stage_length i then Accepted else Running.

(* A session on its way to stage i, or paused there. *)
op heading r i t = run_at r (i - 1 + b2i (size t = stage_length i)) (status_at i t) t.

op books_of (c v : run) (tests : tested) =
  {| sessions = [c; v]; revealed = []; tests = tests; corrupted = []; preceded = [] |}.

(* The session x has the role r, and y the other. *)
op [opaque] facing r x y tests (pending : wire list) : world =
  (if r = Client then books_of x y tests else books_of y x tests, pending).

op [opaque] keys_used (s : setup) (tests : tested) (r : role) (t : message list) (i : int) =
  let own = stage_key (knows s r) (run_at r 0 Running t) i in
  if internal i then odflt own (assoc tests (i, (stage_label i, take (stage_length i) t))) else own.

op tag_due s r t = finished_tag (shared_secret (knows s r) r t) (author (size t)) t.

(* ---- The stages ---- *)

lemma lengths_grow i j : 1 <= i <= j => j <= stages => 0 < stage_length i <= stage_length j.
proof. smt(). qed.

lemma lengths_within i : 1 <= i <= stages => 0 <= length_before i <= stage_length i <= message_count.
proof. by have := lengths_grow (i - 1) i; have := lengths_grow i stages; rewrite /length_before /#. qed.

(* ---- One move ---- *)

lemma facing_sym r x y tests p : facing r x y tests p = facing (opposite r) y x tests p.
proof. by rewrite /facing /opposite; case: r. qed.

lemma facing_session r x y tests p : session (facing r x y tests p).`1 (number r) = x.
proof. by rewrite /facing /session /books_of /number; case: r. qed.

lemma facing_context (s : setup) r i st t y tests p :
  context_of s.`1 s.`2 (facing r (run_at r i st t) y tests p).`1 (number r) = knows s r.
proof. by rewrite /context_of facing_session /run_at. qed.

lemma at_the_start r p : (two_sessions, p) = facing r (heading r 1 []) (heading (opposite r) 1 []) [] p.
proof.
have empty : 0 <> stage_length 1 by smt().
by rewrite /facing /heading /status_at /= empty /two_sessions /open_session /no_books /opposite; case: r.
qed.

lemma answer_at s r i st t y tests p a :
  answer_to s (facing r (run_at r i st t) y tests p) (r, a) =
  react (me s r) (keys_used s tests r t) (fun sender => finished_tag (shared_secret (knows s r) r t) sender t)
    (run_at r i st t) (input_for a p).
proof.
rewrite /answer_to /= facing_context facing_session /step /=; congr; [|by rewrite /run_at|by rewrite /facing].
apply fun_ext => k; rewrite /keys_used /key_of /key_in_use /name facing_session /facing.
by case: (r = Client) => _; rewrite /stage_key /sid /stage_messages /run_at /books_of.
qed.

(* With the move a, the session of role r sends this, and then heads for stage j with the transcript t'. *)
op does s r i t y tests p a (sent : wire list) j t' =
  let w = facing r (heading r i t) y tests p in
  (heading r i t).`stage = j - 1 /\
  answer_to s w (r, a) = {| next = t'; output = sent; outcome = status_at j t' |} /\
  after_move s w (r, a) = facing r (heading r j t') y tests (still_pending a p ++ sent).

lemma proceeds s r i t y tests p a sent j t' :
  j <= stages => j = i + b2i (a = Resume) => (size t = stage_length i) = (a = Resume) =>
  answer_to s (facing r (heading r i t) y tests p) (r, a) = proceed (heading r i t) t' sent =>
  does s r i t y tests p a sent j t'.
proof.
move=> last next paused.
have before : (heading r i t).`stage = j - 1 by rewrite /heading /run_at /= paused /#.
rewrite /does /after_move /proceed before /= -/(status_at j t') => -> /=.
have pending : (facing r (heading r i t) y tests p).`2 = p by rewrite /facing.
rewrite pending ifT.
- rewrite /may_send facing_session /= before; split; first by rewrite /facing /live /books_of; case: (r).
  by rewrite /heading /run_at /status_at paused; case: (a) => /= /#.
have after :
  after_step (heading r i t) {| next = t'; output = sent; outcome = status_at j t' |} = heading r j t'.
- by rewrite /after_step before /heading /run_at /status_at /=; case: (size t' = _).
by rewrite /record_step facing_session after /facing /books_of /number; case: (r) => /=; rewrite /put.
qed.

lemma resumes s r i t y tests p : i < stages => size t = stage_length i =>
  does s r i t y tests p Resume [] (i + 1) t.
proof.
move=> ? paused; apply proceeds; rewrite ?paused //; first smt().
by rewrite /heading answer_at /react /status_at paused /run_at.
qed.

op next_message (me : public_values) (tag : key) (t : message list) =
  compose me tag (run_at (author (size t)) 0 Running t) (kind_at (size t)).

lemma sends s r i t y tests p : enough_parties => 1 <= i <= stages => size t < stage_length i =>
  author (size t) = r =>
  let m = next_message (me s r) (tag_due s r t) t in
  does s r i t y tests p Prompt [to_wire (keys_used s tests r t) (size t) m] i (rcons t m).
proof.
move=> parties range /ltr_eqF running turn /=; apply proceeds; rewrite ?running //; first smt().
rewrite /heading answer_at /react /status_at running /next_message /tag_due /=.
pose x := run_at r (i - 1 + b2i false) Running t.
have -> : lacks_peer x = false.
- have := script_at 0 _; first smt().
  by have := max_parties_positive; rewrite /lacks_peer /may_be_peer /x /run_at /party_of /= /#.
by rewrite /x /run_at /= turn /=; case: (kind_at _).
qed.

(* The message is composed with any public values that have the true directory. *)
lemma valid_message s r other tag tag' i t t' : enough_parties => 0 <= size t < message_count =>
  size t' = size t => author (size t) = opposite r => other.`certified_key = (me s r).`certified_key =>
  (kind_at (size t) = Confirmation => tag = tag') =>
  is_valid (me s r) tag (run_at r i Running t) (next_message other tag' t') (kind_at (size t)).
proof.
move=> parties /script_at place; rewrite /next_message => -> turn directory; move: place; rewrite turn.
case: (kind_at _) => //=; rewrite /run_at /= ?directory.
- move=> place; have -> : r = Server by smt().
  by rewrite /opposite /=; case: pdk.
- move=> place; rewrite /certificate_in /may_be_peer /party_of /opposite /=.
  have : r = Server => mutual by smt().
  by have := max_parties_positive; move: parties; rewrite /enough_parties; case: (r) => /= /#.
by rewrite /kem_message; case: (opposite r = Client).
qed.

lemma reads s r i t y tests p w other tag t' :
  enough_parties => 1 <= i <= stages => size t < stage_length i =>
  size t' = size t => author (size t) = opposite r => other.`certified_key = (me s r).`certified_key =>
  (kind_at (size t) = Confirmation => tag_due s r t = tag) =>
  from_wire (keys_used s tests r t) (size t) (Deliver w) = Some (next_message other tag t') =>
  does s r i t y tests (w :: p) Forward [] i (rcons t (next_message other tag t')).
proof.
move=> parties range ^ short /ltr_eqF running same turn directory tags opened.
have := valid_message s r other _ _ (i - 1 + b2i false) t t' parties _ same turn directory tags.
- by have := lengths_within i range; rewrite size_ge0 /#.
move=> valid; apply proceeds; rewrite ?running //; first smt().
have others : author (size t) <> r by rewrite turn /opposite; case: (r).
move: valid; rewrite /heading answer_at /react /status_at running /tag_due /run_at /=.
by rewrite others opened /= => ->.
qed.

lemma opened_wire key place m : sealed_by place = 0 \/ opens_what_is_sealed =>
  from_wire key place (Deliver (to_wire key place m)) = Some m.
proof.
rewrite /from_wire /to_wire; case: (sealed_by place = 0) => _ /=; first by cbv delta.
by move=> /(_ (key (sealed_by place)) place m) <-; cbv delta.
qed.

(* ---- Many moves ---- *)

lemma after_both s w earlier later :
  after_moves s w (earlier ++ later) = after_moves s (after_moves s w earlier) later.
proof. exact foldl_cat. qed.

lemma along (holds : int -> world -> bool) s moves a b w : a <= b =>
  (forall k v, a <= k < b => holds k v => holds (k + 1) (after_moves s v (moves k))) =>
  holds a w => holds b (after_moves s w (flatten (map moves (range a b)))).
proof.
move=> + + start; have -> : b = a + (b - a) by ring.
move: (b - a) => n; rewrite lez_addl; elim: n => [|n ? ih each]; first by rewrite range_geq.
by rewrite addzA rangeSr 1:/# map_rcons flatten_rcons after_both each 1:/# ih /#.
qed.
