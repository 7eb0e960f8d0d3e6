(* The attackers' queries in the game: two sessions in the challenger's books, after any earlier ones. *)
require import AllCore List Distr DList StdOrder.
require import Session Primitives Variants Kemtls HonestRun Witnesses Steps KemErrors HonestMessages NetworkStep.
import RealOrder.

(* ---- The books ---- *)

(* The books g with the two sessions added. *)
op placed (g : books) (w : world) = {| g with sessions = g.`sessions ++ [w Client; w Server] |}.

abbrev place_of (g : books) (r : role) = size g.`sessions + number r.

lemma first_place r : place_of no_books r = number r.
proof. by done. qed.

lemma placed_session g w r : session (placed g w) (place_of g r) = w r.
proof. by rewrite /session /placed /= nth_cat; case: r => @/number /=; smt(). qed.

lemma placed_live g w n : live (placed g w) n <=> live g n \/ exists r, n = place_of g r.
proof.
rewrite /live /placed /= size_cat /=; have := size_ge0 g.`sessions; move: (size _) => base ?.
split=> [?|[|[r ->]]]; 2,3: smt().
by case: (n < base) => ?; [left | right; exists (if n = base then Client else Server)]; smt().
qed.

lemma placed_accepted g w r i : accepted (placed g w) (place_of g r) i = (first_stage (w r) <= i <= (w r).`stage).
proof. by rewrite /accepted placed_session (_ : live _ _) // placed_live; right; exists r. qed.

lemma placed_earlier g w n : live g n => live (placed g w) n /\ session (placed g w) n = session g n.
proof. by rewrite placed_live => ^ [_ earlier] -> /=; rewrite /session /placed /= nth_cat earlier. qed.

(* Books with no earlier sessions have just the two. *)
lemma placed_alone (g : books) w n : g.`sessions = [] => live (placed g w) n => exists r, n = place_of g r.
proof. by move=> none /placed_live [|//]; rewrite /live none /#. qed.

(* The context of role r, if the client is session `base`. *)
op knows (s : setup) (base : int) (sc : scenario) (r : role) : knowledge =
  {| directory = public_keys s.`1; own_key = (nth witness s.`1 (party_of sc r)).`2;
     own_coins = nth witness s.`2 (base + number r) |}.

op has_owners (sc : scenario) (w : world) = forall r, (w r).`owner = party_of sc r.

lemma placed_context (s : setup) g (w : world) sc r : has_owners sc w =>
  context_of s.`1 s.`2 (placed g w) (place_of g r) = knows s (size g.`sessions) sc r.
proof. by rewrite /context_of placed_session => ->. qed.

lemma placed_keys c g w r : key_of c (placed g w) (place_of g r) = keys_used c g.`tests (w r).
proof. by apply fun_ext => i; rewrite /key_of /key_in_use /is_internal /name placed_session. qed.

lemma placed_step (g : books) w r reaction : g.`corrupted = [] =>
  record_step (placed g w) (place_of g r) reaction = placed g (update w r (after_step (w r) reaction)).
proof.
move=> nobody; rewrite /record_step placed_session /placed /= nobody /= put_cat ifF; first by case: r => /#.
by rewrite (_ : place_of g r - size g.`sessions = number r) 1:/# /update; case: r => @/number /=; rewrite /put.
qed.

(* ---- The queries ---- *)

lemma open_both_opens (g : books) h : is_sound h => size g.`sessions + 2 <= max_sessions =>
  phoare [Network(Challenger).open_both :
    sc = h.`scenario /\ Challenger.books = g ==> Challenger.books = placed g (paused h 0)] = 1%r.
proof.
move=> [[client [server _]] _] room; proc; inline *; wp; skip => &hr [-> ->] /=.
rewrite /may_open /party_of /= client server /open_session /= size_rcons.
have [-> ->] /= : size g.`sessions < max_sessions /\ size g.`sessions + 1 < max_sessions by move: room; clear; smt().
have running : forall r, !is_paused h.`flow r 0 0 /\ !starts_at h.`flow r < 0 by move: (h.`flow); clear; smt().
rewrite /placed -!cats1 -catA /paused /heading /lines_to /=.
by have [-> ->] := running Client; have [-> ->] := running Server; rewrite /run_at /state_at /length_at /= take0.
qed.

lemma send_sends (s : setup) (g : books) (w : world) sc r given : g.`corrupted = [] => has_owners sc w =>
  phoare [Challenger.send :
    (Challenger.keys, Challenger.coins) = s /\ Challenger.books = placed g w /\ n = place_of g r /\ m = given ==>
    let sent = after_send (knows s (size g.`sessions) sc r) g.`tests (w r) given in
    Challenger.books = placed g (update w r sent.`1) /\ oapp fst [] res = sent.`2] = 1%r.
proof.
move=> nobody owned; proc; wp; skip => &hr [# drawn -> -> ->] /=.
have := placed_context s g w sc r owned; rewrite -{1 2}drawn /= => ->.
have -> : may_send (placed g w) (place_of g r) given = is_ready (w r) given.
- by rewrite /may_send placed_session /= (_ : live _ _) // placed_live; right; exists r.
rewrite placed_keys placed_session placed_step // /after_send /=; case: (is_ready _ _) => //=.
by congr; apply fun_ext => r'; rewrite /update; case: (r' = r).
qed.

lemma owners_stay sc w r c tests m : has_owners sc w => has_owners sc (update w r (after_send c tests (w r) m).`1).
proof.
move=> owned r'; rewrite /update -owned; case: (r' = r) => // ->.
by rewrite /after_send /=; case: (is_ready _ _).
qed.

(* The network does to the books what `after_moves` does to the two sessions. *)
lemma make_moves (s : setup) (g : books) (w : world) sc script : g.`corrupted = [] => has_owners sc w =>
  phoare [Network(Challenger).make :
    (Challenger.keys, Challenger.coins) = s /\ Challenger.books = placed g w /\ base = size g.`sessions /\
    moves = script ==>
    Challenger.books = placed g (after_moves (knows s (size g.`sessions) sc) g.`tests w script)] = 1%r.
proof.
move=> nobody owned; pose cs := knows s (size g.`sessions) sc; proc.
while (exists v, (Challenger.keys, Challenger.coins) = s /\ base = size g.`sessions /\ Challenger.books = placed g v /\
         has_owners sc v /\ after_moves cs g.`tests v moves = after_moves cs g.`tests w script)
      (size moves); last first.
- skip => &hr [# -> -> -> ->]; split; first by exists w.
  by move=> books later; split=> [_|/= -> [v [# -> _ <-]]] //; smt(size_ge0 size_eq0).
move=> z; elim* => v; exlim moves => left_; case @[ambient]: (has_owners sc v) => mine; last by exfalso => /#.
case @[ambient]: left_ => [|next later]; first by exfalso => /#.
pose r := next.`mover; pose sent := after_send (cs r) g.`tests (v r) next.`given; pose v' := update v r sent.`1.
have still : has_owners sc v' by apply owners_stay.
wp; case @[ambient]: (next.`is_relayed) => relayed.
- rcondt 3; first by call (: true); auto => /> /#.
  call (send_sends s g v' sc (opposite r) (Deliver (head witness sent.`2)) nobody still).
  call (send_sends s g v sc r next.`given nobody mine); wp; skip => &hr [# <- -> -> -> _ <- _ <-] /=.
  move=> answer books [-> ->]; split=> // _ last_ books' [-> _]; split; last by clear; smt().
  exists (after_move cs g.`tests v next); rewrite {1 2}/after_move /= relayed /=.
  by split=> //; split=> //; apply (owners_stay sc v').
rcondf 3; first by call (: true); auto => /> /#.
call (send_sends s g v sc r next.`given nobody mine); wp; skip => &hr [# <- -> -> -> _ <- _ <-] /=.
move=> answer books [-> _]; split; last by clear; smt().
by exists (after_move cs g.`tests v next); rewrite {1 2}/after_move /= relayed.
qed.

lemma progress_owners h active i k : has_owners h.`scenario (progress_of h active i k).
proof. by move=> r; rewrite /progress_of /paused /heading /run_at; case: (active r). qed.

lemma paused_owners h i : has_owners h.`scenario (paused h i).
proof. by move=> r; rewrite /paused /heading /run_at. qed.

op after_test (g : books) (n i : int) (k : key) = if may_test g n i then record_test g n i k else g.

lemma test_tests (g : books) n0 i0 :
  phoare [Challenger.test : Challenger.books = g /\ n = n0 /\ i = i0 ==>
    exists k, Challenger.books = after_test g n0 i0 k] = 1%r.
proof.
proc; wp; rnd predT; wp; skip => &hr [# -> -> ->]; rewrite random_key_lossless /after_test /predT /= => k _.
by case: (may_test _ _ _) => //; case: (Challenger.real{hr}) => _; [pose own := stage_key _ _ _; exists own | exists k].
qed.

(* ---- The game ---- *)

(* An attacker that succeeds on every good setup succeeds at least as often as the setup is good. *)
lemma on_good_setups (A <: Attacker {-Challenger}) (good : setup -> bool) (event : books -> bool) sc real &m :
  Chosen.scenario{m} = sc =>
  (forall (s : setup), good s =>
     phoare [A(Challenger).guess :
       (Challenger.keys, Challenger.coins) = s /\ Challenger.books = no_books /\ Chosen.scenario = sc /\
       arg = public_keys s.`1 ==> event Challenger.books] = 1%r) =>
  mu setups good <= Pr[Play(A).main(real) @ &m : event Challenger.books].
proof.
move=> chosen succeeds; byphoare (: Chosen.scenario = sc ==> _) => //; proc; sp 1.
seq 2 : (good (Challenger.keys, Challenger.coins)) (mu setups good) 1%r _ 0%r (Chosen.scenario = sc) => //.
- by auto.
- by rndsem* 0; rnd good; skip => &hr _ /=; rewrite /setups dprod_dlet; split=> [|_ []] //; apply lerr.
exlim Challenger.keys, Challenger.coins => keys coins.
conseq (: _ ==> _ : = 1%r); case @[ambient]: (good (keys, coins)) => is_good.
- by call (succeeds (keys, coins) is_good); auto.
by exfalso => &hr [# <- <-].
qed.

lemma on_all_setups (A <: Attacker {-Challenger}) (event : books -> bool) sc real &m :
  Chosen.scenario{m} = sc =>
  (forall (s : setup),
     phoare [A(Challenger).guess :
       (Challenger.keys, Challenger.coins) = s /\ Challenger.books = no_books /\ Chosen.scenario = sc /\
       arg = public_keys s.`1 ==> event Challenger.books] = 1%r) =>
  Pr[Play(A).main(real) @ &m : event Challenger.books] = 1%r.
proof.
move=> chosen succeeds; rewrite eqr_le Pr[mu_le1] /= -setups_lossless.
by apply (on_good_setups A predT event sc real &m chosen) => s _; apply (succeeds s).
qed.
