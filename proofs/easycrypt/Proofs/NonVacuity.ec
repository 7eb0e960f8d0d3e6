(* What the attackers of Witnesses achieve by relaying messages. *)
require import AllCore List Distr DBool DList StdOrder.
require import Session Primitives Variants Kemtls HonestRun Match Witnesses NetworkStep.
require import HonestRunCorrectness KemErrors.
import RealOrder.

(* ---- The network ---- *)

lemma open_both_opens : 2 <= max_sessions => enough_parties =>
  phoare [Network(Challenger).open_both :
    Challenger.books = no_books ==> Challenger.books = two_sessions] = 1%r.
proof.
move=> room parties; have owners : forall r, is_party (party_of r) by have := max_parties_positive; smt().
proc; inline *; wp; skip => &hr -> /=; rewrite /may_open !owners /two_sessions /open_session /no_books /=.
by have [-> ->] : 0 < max_sessions /\ 1 < max_sessions by smt().
qed.

lemma make_moves (s : setup) (w : world) script :
  phoare [Network(Challenger).make :
    (Challenger.keys, Challenger.coins) = s /\ (Challenger.books, pending) = w /\ moves = script ==>
    Challenger.books = (after_moves s w script).`1] = 1%r.
proof.
proc; while ((Challenger.keys, Challenger.coins) = s /\
             after_moves s (Challenger.books, pending) moves = after_moves s w script) (size moves).
- move=> z; inline *; auto => &hr [# <- <- + <-].
  case: (moves{hr}) => // m later _; rewrite /after_moves /=; move: (foldl _) => rest.
  rewrite /after_move /answer_to /=.
  have -> : size later < 1 + size later by smt().
  by case: (may_send _ _ _) => /=; rewrite ?cats0.
auto => &hr [# <- <- <-] /= g later pending; split; first smt(size_ge0 size_eq0).
by move=> -> <-.
qed.

(* ---- The books while both sessions are paused at stage i ---- *)

abbrev messages_of s i = transcript s (stage_length i).

op paused s i tests =
  books_of (run_at Client i Accepted (messages_of s i)) (run_at Server i Accepted (messages_of s i)) tests.

op honest_name s k = (k, (stage_label k, messages_of s k)).

lemma paused_books s i tests : 1 <= i <= stages =>
  together s i (stage_length i) tests = (paused s i tests, []).
proof. by move=> ?; rewrite /together /facing /heading /status_at size_transcript 1:/# /b2i. qed.

lemma paused_session s i tests n : live (paused s i tests) n =>
  session (paused s i tests) n = run_at (if n = 0 then Client else Server) i Accepted (messages_of s i).
proof. by rewrite /live /session /paused /books_of /= /#. qed.

lemma paused_live s i tests n : live (paused s i tests) n = (n = 0 \/ n = 1).
proof. by rewrite /live /paused /books_of /= /#. qed.

lemma paused_accepted s i tests n k :
  accepted (paused s i tests) n k = ((n = 0 \/ n = 1) /\ 1 <= k <= i).
proof. by rewrite /accepted; have := paused_session s i tests n; rewrite paused_live /#. qed.

lemma paused_sid s i tests n k : i <= stages => accepted (paused s i tests) n k =>
  sid (session (paused s i tests) n) k = (stage_label k, messages_of s k).
proof.
move=> ? ^ [alive _]; rewrite paused_accepted paused_session // /sid /stage_messages /run_at /= => -[_ ?].
by rewrite take_transcript //; have := lengths_grow k i; smt().
qed.

lemma paused_partners s i tests n m k : i <= stages =>
  partners (paused s i tests) n m k = ((n = 0 \/ n = 1) /\ m = 1 - n /\ 1 <= k <= i).
proof.
move=> last_; have := paused_sid s i tests n k last_; have := paused_sid s i tests m k last_.
have := paused_session s i tests n; have := paused_session s i tests m.
rewrite /partners /same_sid !paused_accepted !paused_live.
by move: (session _ n) (session _ m) (messages_of s i) (messages_of s k) => x y t t' /#.
qed.

lemma partners_contribute g n m k : partners g n m k => contributive_partners g n m k.
proof. by case=> -[[_ +] [[alive +] same]] other; rewrite /contributive_partners /cid /= same => -> ->. qed.

lemma paused_is_fresh s i tests : i <= stages => all_tests_fresh (paused s i tests).
proof.
move=> ? n k [done_ _]; split; first by rewrite /is_revealed /paused /books_of.
exists k; rewrite done_ /=.
have : passive (paused s i tests) n k.
- exists (1 - n); left; apply partners_contribute.
  by move: done_; rewrite paused_partners // paused_accepted /#.
have nobody : (paused s i tests).`corrupted = [] by rewrite /paused /books_of.
by move=> heard; case: (secrecy _ _ _); rewrite /= heard //= /peer_corrupted nobody; case: (pid _).
qed.

lemma paused_is_partnered s i tests : i <= stages => !some_malicious_acceptance (paused s i tests).
proof.
move=> ?; apply/negP => -[n k [? [j [# due + alone _]]]]; rewrite paused_accepted => ?; apply alone.
have ? : k <= j by move: (session _ n).`role due => r /#.
exists (1 - n); rewrite paused_partners //; split; first smt().
by right=> m; rewrite paused_partners /#.
qed.

lemma paused_may_test s i tests : 1 <= i <= stages => !(honest_name s i \in unzip1 tests) =>
  may_test (paused s i tests) 0 i /\ name (paused s i tests) 0 i = honest_name s i.
proof.
move=> [? ?] untested; have done_ : accepted (paused s i tests) 0 i by rewrite paused_accepted.
have named : name (paused s i tests) 0 i = honest_name s i by rewrite /name paused_sid.
rewrite /may_test /is_tested named done_ {1}/paused /books_of /= untested /=.
by move=> _ m [_ [[alive _] _]]; rewrite paused_session // /has_moved_on /run_at.
qed.

(* ---- The honest run ---- *)

op tested_up_to s i (g : books) =
  g = (before_stage s (i + 1) g.`tests).`1 /\
  forall k, honest_name s k \in unzip1 g.`tests <=> 1 <= k <= i.

lemma nothing_pending s i tests : ((before_stage s i tests).`1, []) = before_stage s i tests.
proof. by rewrite /before_stage /together /facing. qed.

lemma test_next s i g : can_reach s (i + 1) => tested_up_to s i g =>
  let h = (after_moves s (g, []) (moves_to (i + 1))).`1 in
  may_test h 0 (i + 1) /\ forall k, tested_up_to s (i + 1) (record_test h 0 (i + 1) k).
proof.
move=> ^ reach [_ [range _]] []; move: (g.`tests) => tests -> so_far; rewrite nothing_pending next_stage //.
have [may named] := paused_may_test s (i + 1) tests range _; first by rewrite so_far /#.
rewrite paused_books //= may /= => k; rewrite /tested_up_to before_next 1:/# paused_books //=.
rewrite /record_test named /paused /books_of /= => j.
by rewrite so_far /honest_name; move: range; clear; smt().
qed.

lemma all_tested s g : tested_up_to s stages g => every_stage_is_tested_and_fresh g.
proof.
case; move: (g.`tests) => tests; rewrite before_next 1:/# paused_books 1:/# /= => -> every.
rewrite /every_stage_is_tested_and_fresh paused_is_fresh // paused_is_partnered // /number /= => i range.
rewrite partners_contribute 1:paused_partners // /is_tested /name !paused_sid ?paused_accepted //= range.
by move/every: range; rewrite /paused /books_of /honest_name /= => ->.
qed.

lemma relays_and_tests (s : setup) :
  opens_what_is_sealed => 2 <= max_sessions => enough_parties => kems_agree s =>
  phoare [TestsEveryStage(Challenger).guess :
    (Challenger.keys, Challenger.coins) = s /\ Challenger.books = no_books ==>
    every_stage_is_tested_and_fresh Challenger.books] = 1%r.
proof.
move=> opens room parties agree; proc.
while ((Challenger.keys, Challenger.coins) = s /\ 0 <= i <= stages /\ tested_up_to s i Challenger.books)
      (stages - i).
- move=> z; exlim Challenger.books, i => g j; inline Challenger.test; wp; rnd predT; wp.
  call (make_moves s (g, []) (moves_to (j + 1))); auto => &hr [# <- <- same ? _ so_far ? <-] /=.
  rewrite {1}same /= => h ->; rewrite random_key_lossless /= => k _.
  have /= [may next] := test_next s j g _ so_far; first by rewrite /can_reach parties opens agree /#.
  by rewrite /number /= may same !next /#.
call (open_both_opens room parties); auto => &hr [same ->] /= g ->; split.
- have untested : two_sessions.`tests = [] by rewrite /two_sessions /open_session /no_books.
  by rewrite same /= /tested_up_to untested /= before_first /#.
move=> h i; split=> [/#|? [# _ ? ?]].
by rewrite (_ : i = stages) 1:/#; apply all_tested.
qed.

lemma when_kems_agree (A <: Attacker {-Challenger}) (event : books -> bool) real &m :
  2 <= max_sessions => enough_parties =>
  (forall (s : setup), kems_agree s =>
     phoare [A(Challenger).guess :
       (Challenger.keys, Challenger.coins) = s /\ Challenger.books = no_books ==> event Challenger.books] = 1%r) =>
  1%r - (kem_error Ephemeral + kem_error LongTerm + (if mutual then kem_error LongTerm else 0%r)) <=
  Pr[Play(A).main(real) @ &m : event Challenger.books].
proof.
move=> room parties succeeds; apply (ler_trans (mu setups kems_agree)).
- have := mu_kems_disagree room parties; have := mu_not setups kems_agree.
  by rewrite setups_lossless /predC /#.
byphoare => //; proc; sp 1.
seq 2 : (kems_agree (Challenger.keys, Challenger.coins)) (mu setups kems_agree) 1%r _ 0%r => //.
- by rndsem* 0; rnd kems_agree; skip => &hr _ /=; rewrite /setups dprod_dlet; split=> [|_ []] //; apply lerr.
exlim Challenger.keys, Challenger.coins => keys coins.
conseq (: _ ==> _ : = 1%r); case @[ambient]: (kems_agree (keys, coins)) => agree.
- by call (succeeds (keys, coins) agree); auto.
by exfalso => &hr [# <- <-].
qed.

lemma honest_run_is_fresh real &m : opens_what_is_sealed => 2 <= max_sessions => enough_parties =>
  1%r - (kem_error Ephemeral + kem_error LongTerm + (if mutual then kem_error LongTerm else 0%r)) <=
  Pr[Play(TestsEveryStage).main(real) @ &m : every_stage_is_tested_and_fresh Challenger.books].
proof.
move=> opens room parties.
apply (when_kems_agree TestsEveryStage every_stage_is_tested_and_fresh real &m room parties) => s.
exact (relays_and_tests s).
qed.

(* ---- The narrower games ---- *)

lemma whole_run s : enough_parties => opens_what_is_sealed => kems_agree s =>
  after_moves s (two_sessions, []) all_moves = (paused s stages [], []).
proof.
move=> parties opens agree; have some : 1 <= stages by clear; smt().
rewrite -paused_books // -before_next // -(before_first s) /all_moves /moves_up_to.
apply (along (fun i w => w = before_stage s i [])) => //= [/#|i w within ->].
by rewrite next_stage ?before_next // /can_reach ?parties ?opens ?agree /#.
qed.

lemma last_test s k : let g = paused s stages [] in
  may_test g 0 stages /\ is_fresh_in_the_narrower_games (record_test g 0 stages k).
proof.
have some : 1 <= stages by smt().
simplify; have [-> named] /= := paused_may_test s stages [] _ _ => //.
have -> : record_test (paused s stages []) 0 stages k = paused s stages [(honest_name s stages, k)].
- by rewrite /record_test named /paused /books_of.
pose g := paused s stages _.
have each : forall n i, is_tested g n i => !is_revealed g n i /\ !early i /\ passive g n i.
- move=> n i [done_ listed]; split; first by rewrite /is_revealed /g /paused /books_of.
  have last_ : i = stages by move: listed; rewrite /name /g /paused /books_of /honest_name /=; clear; smt().
  split; first by move: last_; clear; smt().
  exists (1 - n); left; apply partners_contribute.
  by move: done_; rewrite paused_partners // paused_accepted; clear; smt().
split; first by rewrite /is_tested /name paused_sid ?paused_accepted // /g /paused /books_of /number.
split=> // n i /each [-> [late heard]] /=.
have : secrecy (session g n).`role i i <> NoFs by move: late; move: (session g n).`role; clear; smt().
by case: (secrecy _ _ _); rewrite /= ?heard.
qed.

lemma last_stage_is_fresh real &m : opens_what_is_sealed => 2 <= max_sessions => enough_parties =>
  1%r - (kem_error Ephemeral + kem_error LongTerm + (if mutual then kem_error LongTerm else 0%r)) <=
  Pr[Play(TestsTheLastStage).main(real) @ &m : is_fresh_in_the_narrower_games Challenger.books].
proof.
move=> opens room parties.
apply (when_kems_agree TestsTheLastStage is_fresh_in_the_narrower_games real &m room parties) => s agree.
proc; inline Challenger.test; wp; rnd predT; wp; call (make_moves s (two_sessions, []) all_moves).
call (open_both_opens room parties); skip => &1 [[-> ->] _] /= g -> /= h ->.
rewrite random_key_lossless whole_run // /number /predT /= => k _.
have /= [-> ->] := last_test s k; pose key := stage_key _ _ _.
by have /= [_ ->] := last_test s key.
qed.

(* ---- A KEM that always fails ---- *)

lemma first_keys_differ (s : setup) : secrets_never_agree =>
  stage_key (knows s Client) (run_at Client 1 Accepted (messages_of s 1)) 1 <>
  stage_key (knows s Server) (run_at Server 1 Accepted (messages_of s 1)) 1.
proof.
case=> fails [extracts expands]; pose src := if pdk then SsS else SsE.
have [# used before known layer] :
  is_used src /\ key_place src < stage_length 1 /\ ciphertext_place src < stage_length 1 /\ stage_layer 1 = 0.
- by rewrite /src; clear; smt().
have taken : forall ss, input ss 0 = ss src by rewrite /src /input; clear; smt().
rewrite /stage_key /stage_messages /run_at /= take_transcript; first by clear; smt().
rewrite /traffic_key layer /secret_at /salt_at /= !taken; apply/negP => /expands /extracts.
have [key _] := honest_public_key s src _ used before.
rewrite /shared_secret /= key honest_ciphertext //.
have := fails (kem_for src) (pair_for s src) (coins_for (kem_for src) (coins_of s (encapsulator src))).
rewrite /kem_fails /encapsulated /pair_for /knows /src /encapsulator /opposite /=.
by case: pdk => _ /=; rewrite // eq_sym.
qed.

lemma match_is_broken real &m : secrets_never_agree => 2 <= max_sessions => enough_parties =>
  Pr[MatchGame(RelaysTheFirstStage).main(real) @ &m : res] = 1%r.
proof.
move=> broken room parties; have some : 1 <= stages by clear; smt().
byphoare => //; proc; inline Play(RelaysTheFirstStage).main RelaysTheFirstStage(Challenger).guess; wp.
seq 6 : true 1%r 1%r 0%r 0%r (Challenger.books = no_books) => //; first by auto.
- by auto; rewrite -!/(is_lossless _) !dlist_ll ?keygen_lossless ?session_coins_lossless.
exlim Challenger.keys, Challenger.coins => keys coins.
call (make_moves (keys, coins) (two_sessions, []) (moves_to 1)); call (open_both_opens room parties).
skip => &1 [# <- <- ->] /= g -> /= h ->.
rewrite -(before_first (keys, coins)) next_stage // paused_books //=; pose g' := paused _ _ _.
have [same _] : partners g' 0 1 1 by rewrite paused_partners.
apply/negP => -[/(_ 0 1 1 _ same) // [/(_ 1 _) // + _] _].
have := first_keys_differ (keys, coins) broken.
have key : forall r, key_of (context_of keys coins g' (number r)) g' (number r) 1 =
  stage_key (knows (keys, coins) r) (run_at r 1 Accepted (messages_of (keys, coins) 1)) 1.
- move=> r; have own : session g' (number r) = run_at r 1 Accepted (messages_of (keys, coins) 1).
  + by rewrite paused_session ?paused_live /number; case: r.
  have untested : forall x, assoc g'.`tests x = None by move=> x; rewrite /g' /paused /books_of /= assoc_nil.
  by rewrite /key_of /key_in_use /context_of untested own /= /knows /run_at /long_term_pair /coins_of.
by rewrite -!key /number.
qed.

(* ---- A constant key ---- *)

lemma constant_stage_key c x i : keys_are_constant => stage_key c x i = zero.
proof. by move=> constant; rewrite /stage_key /traffic_key /= constant. qed.

lemma first_test s k : enough_parties =>
  let g = (after_moves s (two_sessions, []) (moves_to 1)).`1 in
  may_test g 0 1 /\ all_tests_fresh (record_test g 0 1 k) /\
  !some_malicious_acceptance (record_test g 0 1 k).
proof.
move=> parties; have some : 1 <= stages by smt().
rewrite -(before_first s) next_stage // paused_books //=.
have [-> _] /= := paused_may_test s 1 [] _ _ => //.
have -> : record_test (paused s 1 []) 0 1 k = paused s 1 [(name (paused s 1 []) 0 1, k)].
- by rewrite /record_test /paused /books_of.
by rewrite paused_is_fresh // paused_is_partnered.
qed.

module Comparison = {
  proc main() : bool = {
    var real, k;
    real <$ {0,1};
    k <$ random_key;
    return real \/ k <> zero;
  }
}.

lemma constant_key_is_spotted &m : keys_are_constant => 2 <= max_sessions => enough_parties =>
  Pr[MultiStage(SpotsTheConstant).main() @ &m : res] = 1%r - mu1 random_key zero / 2%r.
proof.
move=> constant room parties.
have -> : Pr[MultiStage(SpotsTheConstant).main() @ &m : res] = Pr[Comparison.main() @ &m : res].
- byequiv => //; proc; inline Secrecy(SpotsTheConstant).main Play(SpotsTheConstant).main.
  inline SpotsTheConstant(Challenger).guess Challenger.test; wp; rnd; wp.
  seq 10 1 : (counts{1} = all_tests_fresh /\ ={real} /\ Challenger.real{1} = real{2} /\
              Challenger.books{1} = two_sessions).
  + call {1} (open_both_opens room parties); wp; rnd {1}; rnd {1}; wp; rnd {1}; rnd; auto => />.
    by rewrite !dlist_ll ?keygen_lossless ?session_coins_lossless.
  exlim Challenger.keys{1}, Challenger.coins{1} => keys coins.
  call {1} (make_moves (keys, coins) (two_sessions, []) (moves_to 1)); skip.
  move=> &1 &2 [# <- <- -> -> -> ->] /= g -> k ^ _ -> /=.
  rewrite (constant_stage_key _ _ _ constant) /number /=.
  have /= [# -> -> ->] := first_test (keys, coins) k parties.
  have /= [# _ -> ->] := first_test (keys, coins) zero parties.
  by case: (real{2}) => //=; rewrite neqF.
byphoare => //; proc.
seq 1 : real (1%r / 2%r) 1%r (1%r / 2%r) (1%r - mu1 random_key zero) => //.
- by rnd; skip => /=; rewrite dboolE.
- by rnd; skip => &hr -> /=; apply random_key_lossless.
- by rnd; skip => /=; rewrite dboolE.
- by rnd (predC (pred1 zero)); skip => &hr -> /=; rewrite mu_not random_key_lossless.
smt().
qed.
