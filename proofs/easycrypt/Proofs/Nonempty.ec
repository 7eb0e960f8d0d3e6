(* What the three attackers of Witnesses achieve. *)
require import AllCore List Distr DBool DList StdOrder.
require import Session Primitives Sauth HonestRun Witnesses Relaying KemErrors.
import RealOrder.

(* ---- The network ---- *)

lemma open_both_opens : 2 <= max_sessions =>
  phoare [Network(Challenger).open_both :
    Challenger.books = no_books ==> Challenger.books = two_sessions] = 1%r.
proof.
move=> room; proc; inline *; auto => />.
rewrite /may_open /is_party /two_sessions max_parties_positive /open_session /no_books /=.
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

op paused s i tests =
  books_of (run_at Client i Accepted (messages_of s i)) (run_at Server i Accepted (messages_of s i)) tests.

op honest_name s k = (k, (stage_label k, messages_of s k)).

lemma paused_books s i tests : i <> 0 => paused_at s i tests = (paused s i tests, []).
proof. by rewrite /paused_at /both_at => ->. qed.

lemma paused_session s i tests n : live (paused s i tests) n =>
  session (paused s i tests) n = run_at (if n = 0 then Client else Server) i Accepted (messages_of s i).
proof. by rewrite /live /session /paused /books_of /= /#. qed.

lemma paused_live s i tests n : live (paused s i tests) n = (n = 0 \/ n = 1).
proof. by rewrite /live /paused /books_of /= /#. qed.

lemma paused_accepted s i tests n k :
  accepted (paused s i tests) n k = ((n = 0 \/ n = 1) /\ 1 <= k <= i).
proof. by rewrite /accepted; have := paused_session s i tests n; rewrite paused_live /#. qed.

lemma paused_sid s i tests n k : accepted (paused s i tests) n k =>
  sid (session (paused s i tests) n) k = (stage_label k, messages_of s k).
proof.
move=> ^ [alive _]; rewrite paused_accepted paused_session // /sid /stage_messages /run_at /= => -[_ ?].
by rewrite /messages_of take_take ifT 1:/#.
qed.

lemma paused_partners s i tests n m k :
  partners (paused s i tests) n m k = ((n = 0 \/ n = 1) /\ m = 1 - n /\ 1 <= k <= i).
proof.
have := paused_sid s i tests n k; have := paused_sid s i tests m k.
have := paused_session s i tests n; have := paused_session s i tests m.
rewrite /partners /same_sid !paused_accepted !paused_live.
by move: (session _ n) (session _ m) (messages_of s i) (messages_of s k) => x y t t' /#.
qed.

lemma partners_contribute g n m k : partners g n m k => contributive_partners g n m k.
proof. by case=> -[[_ +] [[alive +] same]] other; rewrite /contributive_partners /cid /= same => -> ->. qed.

lemma paused_is_fresh s i tests : all_tests_fresh (paused s i tests).
proof.
move=> n k [done_ _]; split; first by rewrite /is_revealed /paused /books_of.
exists k; rewrite done_ /=.
have : passive (paused s i tests) n k.
- by exists (1 - n); left; apply partners_contribute; move: done_; rewrite paused_partners paused_accepted /#.
have : secrecy (session (paused s i tests) n).`role k k <> NoFs by smt().
by case: (secrecy _ _ _) => //= ->.
qed.

lemma paused_is_partnered s i tests : !some_malicious_acceptance (paused s i tests).
proof.
apply/negP => -[n k [? [j [# due + alone _]]]]; rewrite paused_accepted => ?; apply alone.
have ? : j = 6 by move: due; rewrite /authenticated_at; case: (_ = Client).
exists (1 - n); rewrite paused_partners; split; first smt().
by right=> m; rewrite paused_partners /#.
qed.

lemma paused_may_test s i tests : 1 <= i => !(honest_name s i \in unzip1 tests) =>
  may_test (paused s i tests) 0 i /\ name (paused s i tests) 0 i = honest_name s i.
proof.
move=> ? untested; have done_ : accepted (paused s i tests) 0 i by rewrite paused_accepted.
have named : name (paused s i tests) 0 i = honest_name s i by rewrite /name paused_sid.
rewrite /may_test /is_tested named done_ {1}/paused /books_of /= untested /=.
by move=> _ m [_ [[alive _] _]]; rewrite paused_session // /has_moved_on /run_at.
qed.

(* ---- The honest run ---- *)

op tested_up_to s i (g : books) =
  g = (paused_at s i g.`tests).`1 /\
  forall k, honest_name s k \in unzip1 g.`tests <=> 1 <= k <= i.

lemma paused_tests s i tests : (paused_at s i tests).`1.`tests = tests.
proof. by rewrite /paused_at /both_at /books_of; case: (i = 0). qed.

lemma nothing_pending s i tests : ((paused_at s i tests).`1, []) = paused_at s i tests.
proof. by rewrite /paused_at /both_at; case: (i = 0). qed.

lemma test_next s i g : opens_what_is_sealed => kems_agree s => 0 <= i < 6 => tested_up_to s i g =>
  let h = (after_moves s (g, []) (moves_to (i + 1))).`1 in
  may_test h 0 (i + 1) /\ forall k, tested_up_to s (i + 1) (record_test h 0 (i + 1) k).
proof.
move=> opens agree ? []; move: (g.`tests) => tests -> so_far; rewrite nothing_pending.
have /= -> := next_stage s tests (i + 1) opens agree _; first smt().
have [may named] := paused_may_test s (i + 1) tests _ _; 1,2: by rewrite ?so_far /#.
have later : i + 1 <> 0 by smt().
rewrite paused_books //= may /= => k; rewrite /tested_up_to paused_books //=.
by rewrite /record_test named /paused /books_of /= => j; rewrite so_far /honest_name /#.
qed.

lemma all_tested s g : tested_up_to s 6 g => every_stage_is_tested_and_fresh g.
proof.
case; move: (g.`tests) => tests; rewrite paused_books //= => -> all_six.
rewrite /every_stage_is_tested_and_fresh paused_is_fresh paused_is_partnered /number /= => i range.
rewrite partners_contribute 1:paused_partners // /is_tested /name !paused_sid ?paused_accepted //= range.
by move/all_six: range; rewrite /paused /books_of /honest_name /= => ->.
qed.

lemma relays_and_tests (s : setup) : opens_what_is_sealed => 2 <= max_sessions => kems_agree s =>
  phoare [TestsEveryStage(Challenger).guess :
    (Challenger.keys, Challenger.coins) = s /\ Challenger.books = no_books ==>
    every_stage_is_tested_and_fresh Challenger.books] = 1%r.
proof.
move=> opens room agree; proc.
while ((Challenger.keys, Challenger.coins) = s /\ 0 <= i <= 6 /\ tested_up_to s i Challenger.books) (6 - i).
- move=> z; exlim Challenger.books, i => g j; inline Challenger.test; wp; rnd predT; wp.
  call (make_moves s (g, []) (moves_to (j + 1))); auto => &hr [# <- <- same ? _ so_far ? <-] /=.
  rewrite {1}same /= => h ->; rewrite random_key_lossless /= => k _.
  have /= [may next] := test_next s j g opens agree _ so_far; first smt().
  by rewrite /number /= may same !next /#.
call (open_both_opens room); auto => &hr [same ->] /= g ->; split.
- have untested : two_sessions.`tests = [] by rewrite /two_sessions /open_session /no_books.
  by rewrite same /= /tested_up_to untested at_the_start /#.
move=> h i; split=> [/#|? [# _ ? ?]].
by rewrite (_ : i = 6) 1:/#; apply all_tested.
qed.

lemma honest_run_is_fresh real &m : opens_what_is_sealed => 2 <= max_sessions =>
  1%r - (kem_error Ephemeral + kem_error LongTerm) <=
  Pr[Play(TestsEveryStage).main(real) @ &m : every_stage_is_tested_and_fresh Challenger.books].
proof.
move=> opens room; apply (ler_trans (mu setups kems_agree)).
- have := mu_kems_disagree room; have := mu_not setups kems_agree.
  by rewrite setups_lossless /predC /#.
byphoare => //; proc; sp 1.
seq 2 : (kems_agree (Challenger.keys, Challenger.coins)) (mu setups kems_agree) 1%r _ 0%r => //.
- by rndsem* 0; rnd kems_agree; skip => /> *; rewrite /setups dprod_dlet; apply lerr.
exlim Challenger.keys, Challenger.coins => keys coins.
conseq (: _ ==> _ : = 1%r); case @[ambient]: (kems_agree (keys, coins)) => agree.
- by call (relays_and_tests (keys, coins) opens room agree); auto.
by exfalso => &hr [# <- <-].
qed.

(* ---- A constant key ---- *)

lemma constant_stage_key c x i : keys_are_constant => stage_key c x i = zero.
proof. by move=> constant; rewrite /stage_key /traffic_key /= constant. qed.

lemma first_test s k :
  let g = (after_moves s (two_sessions, []) (moves_to 1)).`1 in
  may_test g 0 1 /\ all_tests_fresh (record_test g 0 1 k) /\
  !some_malicious_acceptance (record_test g 0 1 k).
proof.
rewrite -(at_the_start s) first_stage paused_books //=.
have [-> _] /= := paused_may_test s 1 [] _ _ => //.
have -> : record_test (paused s 1 []) 0 1 k = paused s 1 [(name (paused s 1 []) 0 1, k)].
- by rewrite /record_test /paused /books_of.
by rewrite paused_is_fresh paused_is_partnered.
qed.

module Comparison = {
  proc main() : bool = {
    var real, k;
    real <$ {0,1};
    k <$ random_key;
    return real \/ k <> zero;
  }
}.

lemma constant_key_is_spotted &m : keys_are_constant => 2 <= max_sessions =>
  Pr[MultiStage(SpotsTheConstant).main() @ &m : res] = 1%r - mu1 random_key zero / 2%r.
proof.
move=> constant room.
have -> : Pr[MultiStage(SpotsTheConstant).main() @ &m : res] = Pr[Comparison.main() @ &m : res].
- byequiv => //; proc; inline Secrecy(SpotsTheConstant).main Play(SpotsTheConstant).main.
  inline SpotsTheConstant(Challenger).guess Challenger.test; wp; rnd; wp.
  seq 10 1 : (counts{1} = all_tests_fresh /\ ={real} /\ Challenger.real{1} = real{2} /\
              Challenger.books{1} = two_sessions).
  + call {1} (open_both_opens room); wp; rnd {1}; rnd {1}; wp; rnd {1}; rnd; auto => />.
    by rewrite !dlist_ll ?keygen_lossless ?session_coins_lossless.
  exlim Challenger.keys{1}, Challenger.coins{1} => keys coins.
  call {1} (make_moves (keys, coins) (two_sessions, []) (moves_to 1)); skip.
  move=> &1 &2 [# <- <- -> -> -> ->] /= g -> k ^ _ -> /=.
  rewrite (constant_stage_key _ _ _ constant) /number /=.
  have /= [# -> -> ->] := first_test (keys, coins) k.
  have /= [# _ -> ->] := first_test (keys, coins) zero.
  by case: (real{2}) => //=; rewrite neqF.
byphoare => //; proc.
seq 1 : real (1%r / 2%r) 1%r (1%r / 2%r) (1%r - mu1 random_key zero) => //.
- by rnd; skip => /=; rewrite dboolE.
- by rnd; skip => &hr -> /=; apply random_key_lossless.
- by rnd; skip => /=; rewrite dboolE.
- by rnd (predC (pred1 zero)); skip => &hr -> /=; rewrite mu_not random_key_lossless.
smt().
qed.

(* ---- A constant key and a constant MAC ---- *)

lemma forged_steps s : keys_are_constant => tags_are_constant => opens_what_is_sealed =>
  let hello = ServerHello witness witness in
  let ee = EncryptedExtensions in
  let t = [ch s; hello; ee; crt s; ckc s; Finished zero] in
  step_at s [] Client 0 Running [ch s] (Deliver (Clear hello)) = does [ch s; hello] [] Accepted /\
  step_at s [] Client 2 Running [ch s; hello] (Deliver (Sealed (seal zero 2 ee))) =
    does [ch s; hello; ee] [] Running /\
  step_at s [] Client 2 Running [ch s; hello; ee] (Deliver (Sealed (seal zero 3 (crt s)))) =
    does [ch s; hello; ee; crt s; ckc s] [Sealed (seal zero 4 (ckc s))] Accepted /\
  step_at s [] Client 4 Accepted [ch s; hello; ee; crt s; ckc s] Continue =
    does t [Sealed (seal zero 5 (Finished zero))] Accepted /\
  step_at s [] Client 5 Running t (Deliver (Sealed (seal zero 6 (Finished zero)))) =
    does (t ++ [Finished zero]) [] Accepted.
proof.
move=> constant tags opens.
have keys : forall t i, keys_used s [] Client t i = zero.
- by move=> t i; rewrite /keys_used /= constant_stage_key.
have := honest_certificate s 2 Running [ch s; ServerHello witness witness; EncryptedExtensions].
rewrite /step_at /step /react /client_step /run_at /accept /wait /finished_tag /= => valid.
by rewrite !keys !tags !(opened_seal opens) /= valid /in_clear /is_server_hello /key_in.
qed.

lemma impersonation (s : setup) : keys_are_constant => tags_are_constant => opens_what_is_sealed =>
  some_malicious_acceptance
    (after_moves s (two_sessions, forged_flight (public_keys s.`1 0)) client_alone).`1.
proof.
move=> constant tags opens; have [# c1 _ _ p1 p2 p3 _ p5] := plain_steps s [].
have /= [# f1 f2 f3 f4 f5] := forged_steps s constant tags opens.
have -> : public_keys s.`1 = (me s Server).`certified_key by rewrite /outfit_of /knows.
have -> : forall p, (two_sessions, p) = both_at 0 Running [] 0 Running [] [] p.
- by move=> p; rewrite /both_at /two_sessions /open_session /no_books /books_of /run_at.
rewrite /after_moves /client_alone /forged_flight /=.
do 10!(rewrite after_at 1:// answer_is_step /= ?(c1, p1, p2, p3, p5, f1, f2, f3, f4, f5)
  /b2i /still_pending /=).
clear c1 p1 p2 p3 p5 f1 f2 f3 f4 f5.
rewrite /both_at /=; move: (ch s :: _) => t; exists 0 1 => /=; exists 6.
rewrite /has_due_partner /partners /same_sid /accepted /live /peer_corrupted_before.
by rewrite /session /books_of /run_at /authenticated_at /pid /= /#.
qed.

lemma impersonation_wins &m :
  keys_are_constant => tags_are_constant => opens_what_is_sealed => 2 <= max_sessions =>
  Pr[Play(Impersonates).main(true) @ &m : some_malicious_acceptance Challenger.books] = 1%r.
proof.
move=> constant tags opens room; byphoare => //; proc; inline Impersonates(Challenger).guess; wp.
seq 6 : (directory = public_keys Challenger.keys /\ Challenger.books = two_sessions) 1%r 1%r 0%r _ => //.
- call (open_both_opens room); auto => />.
  by rewrite -!/(is_lossless _) !dlist_ll ?keygen_lossless ?session_coins_lossless.
- exlim Challenger.keys, Challenger.coins => keys coins.
  call (make_moves (keys, coins) (two_sessions, forged_flight (public_keys keys 0)) client_alone).
  by skip => &hr [# <- <- -> ->] /= g ->; apply (impersonation (keys, coins)).
hoare; call (: Challenger.books = no_books ==> Challenger.books = two_sessions); last by auto.
by conseq (open_both_opens room).
qed.
