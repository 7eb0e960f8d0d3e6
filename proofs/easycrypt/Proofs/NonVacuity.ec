(* What the attackers of Witnesses achieve by relaying messages. *)
require import AllCore List Distr DBool DList StdOrder.
require import Session Primitives Variants Kemtls HonestRun Match Witnesses KemErrors.
require import HonestMessages NetworkStep NetworkQueries HonestRunCorrectness.
import RealOrder.

lemma mu_at_least (good : setup -> bool) p : mu setups (fun s => !good s) <= p => 1%r - p <= mu setups good.
proof. by have := mu_not setups good; rewrite setups_lossless /predC /#. qed.

(* ---- Every stage ---- *)

(* Each stage of the client up to i is tested. *)
op is_tested_up_to (h : exchange) (i : int) (tests : tested) =
  forall j, starts_at h.`flow Client <= j <= i => (j, sid_of h j) \in unzip1 tests.

lemma all_tested h tests : is_sound h => is_tested_up_to h (stages h.`flow) tests =>
  every_stage_is_tested_and_fresh h.`flow (placed (with_tests no_books tests) (paused h (stages h.`flow))).
proof.
move=> sound every; pose g := with_tests no_books tests.
have within : first_shared h.`flow <= stages h.`flow <= stages h.`flow by move: (h.`flow); clear; smt().
have [none listed] : g.`sessions = [] /\ g.`tests = tests by rewrite /g /with_tests /no_books.
have at : number = fun r => place_of g r by rewrite none.
rewrite /every_stage_is_tested_and_fresh (paused_is_partnered g h _ sound none within).
rewrite (undisturbed_is_fresh _ (stays_undisturbed _ tests h _ sound within no_books_undisturbed)) at /=.
split=> [r|].
- by rewrite placed_session /variant_in; have [_ ->] := paused_flow h (stages h.`flow) r sound.
split=> [offered|i shared].
- have early_ : starts_at h.`flow Client <= 1 <= stages h.`flow by move: (h.`flow) offered; clear; smt().
  by rewrite paused_tested // listed; apply every.
have has : forall r, starts_at h.`flow r <= i <= stages h.`flow by move: (h.`flow) shared; clear; smt().
rewrite !(paused_tested g h _ _ i sound (has _) (lezz _)) listed (every i (has Client)) /=.
exact (partners_contribute _ _ _ _ (paused_partners g h _ Client i sound shared (lezz _))).
qed.

lemma relays_and_tests (s : setup) h : 2 <= max_sessions => can_reach s 0 h (stages h.`flow) =>
  phoare [TestsEveryStage(Challenger).guess :
    (Challenger.keys, Challenger.coins) = s /\ Challenger.books = no_books /\ Chosen.scenario = h.`scenario ==>
    every_stage_is_tested_and_fresh h.`flow Challenger.books] = 1%r.
proof.
move=> room ^ able [[^ sound [_ [flows_ _]] _] [[? _] _]]; proc.
while (exists tests, (Challenger.keys, Challenger.coins) = s /\ f = h.`flow /\ 0 <= i <= stages f /\
         Challenger.books = placed (with_tests no_books tests) (paused h i) /\ is_tested_up_to h i tests)
      (stages f - i); last first.
- call (open_both_opens no_books h sound room); auto => &hr [# -> -> ->] /= _ ->; rewrite -flows_; split.
  + by exists []; split=> //; split=> //; move: (h); clear; smt().
  move=> g i; split=> [_|? [tests [# _ _ ? ->]]]; first by clear; smt().
  by rewrite (_ : i = stages h.`flow) 1:/#; apply all_tested.
move=> z; elim* => tests; exlim i => j; pose g := with_tests no_books tests.
have [none listed] : g.`sessions = [] /\ g.`tests = tests by rewrite /g /with_tests /no_books.
call (test_tests (placed g (paused h (j + 1))) (place_of g Client) (j + 1)).
call (make_moves s g (paused h j) h.`scenario (moves_to h.`flow (pass_on h.`flow) (j + 1)) _ (paused_owners h j)).
- by rewrite /g /with_tests /no_books.
auto => &hr [# <- -> -> positive _ -> so_far short <-]; rewrite none /= => _ ->.
rewrite -{1}(all_reached h j) (next_stage h _ _ _ _ j sound); first by rewrite positive short.
- by move=> k; apply (passes_on s 0 h _ _ _ k able); rewrite -ltzE.
rewrite all_reached /=.
move=> _ [k ->]; split; last by clear; smt().
have within : 0 <= j + 1 <= stages h.`flow by move: positive short; clear; smt().
have := paused_test g h (j + 1) k sound within _; first by left.
rewrite none /= => -[tests' [-> more]].
exists tests'; rewrite within /g /with_tests /= => i has; rewrite more listed.
by have := so_far i; move: has; move: (starts_at h.`flow Client) (sid_of h); clear; smt().
qed.

lemma honest_run_is_fresh sc real &m :
  Chosen.scenario{m} = sc => is_viable sc => opens_what_is_sealed => 2 <= max_sessions =>
  1%r - failure (flow_for sc) <=
  Pr[Play(TestsEveryStage).main(real) @ &m : every_stage_is_tested_and_fresh (flow_for sc) Challenger.books].
proof.
move=> chosen viable opens room; apply (ler_trans _ _ _ (mu_at_least _ _ (mu_kems_disagree 0 sc viable _ room))) => //.
apply (on_good_setups TestsEveryStage _ (every_stage_is_tested_and_fresh (flow_for sc)) sc real &m chosen) => s agree.
have [h [# <<- <- honest]] := honest_exchange s 0 sc viable.
by conseq (relays_and_tests s h room (can_reach_last s 0 h honest opens agree)).
qed.

(* ---- The last stage ---- *)

lemma tests_last_stage (s : setup) (g : books) sc0 :
  is_viable sc0 => opens_what_is_sealed => kems_agree (size g.`sessions) sc0 s => g.`corrupted = [] =>
  size g.`sessions + 2 <= max_sessions =>
  phoare [Network(Challenger).test_last_stage :
    (Challenger.keys, Challenger.coins) = s /\ Challenger.books = g /\ arg = (size g.`sessions, sc0) ==>
    exists h, is_sound h /\ h.`scenario = sc0 /\ has_tested g h (stages h.`flow) Challenger.books] = 1%r.
proof.
move=> viable opens agree nobody room.
have [h [# <<- flows_ honest]] := honest_exchange s (size g.`sessions) sc0 viable.
have ^ able [[sound _] [within _]] := can_reach_last s _ h honest opens agree.
proc; call (test_tests (placed g (paused h (stages h.`flow))) (place_of g Client) (stages h.`flow)).
call (relay_relays s g h (stages h.`flow) nobody room able); skip => &hr [# -> -> -> ->] /=.
by rewrite -flows_ /= => _ -> /= _ [k ->]; exists h; rewrite sound paused_test.
qed.

lemma last_is_late f r : starts_at f r <= stages f /\ first_shared f <= stages f /\ !early (stages f).
proof. smt(). qed.

lemma last_test h g : is_sound h => has_tested no_books h (stages h.`flow) g =>
  is_fresh_in_the_narrower_games h.`flow g.
proof.
move=> sound [tests [books_ only]]; have [# has shared late] := last_is_late h.`flow Client.
have [hidden [_ partnered]] : is_undisturbed g by rewrite books_ stays_undisturbed // no_books_undisturbed.
have each : all_tests_passive g.
- move=> n i [done_ listed]; rewrite /is_revealed hidden /=.
  have own : g.`tests = tests by rewrite books_ /placed /with_tests.
  have ->> : i = stages h.`flow by move: listed; rewrite own only /name /no_books /=; clear; smt().
  by have := partnered n _ done_; rewrite late /= => -[m /partners_are_passive].
split.
- have := paused_tested (with_tests no_books tests) h (stages h.`flow) Client (stages h.`flow) sound _ _ => //.
  by rewrite -books_ /with_tests /= only has /no_books /= => ->.
split=> // n i /each [-> [later heard]] /=.
have : secrecy (session g n) i i <> NoFs.
- by rewrite /secrecy; move: (variant_in _) (session g n).`role later; clear; smt().
by case: (secrecy _ _ _); rewrite /= ?heard.
qed.

lemma last_stage_is_fresh sc real &m :
  Chosen.scenario{m} = sc => is_viable sc => opens_what_is_sealed => 2 <= max_sessions =>
  1%r - failure (flow_for sc) <=
  Pr[Play(TestsTheLastStage).main(real) @ &m : is_fresh_in_the_narrower_games (flow_for sc) Challenger.books].
proof.
move=> chosen viable opens room; apply (ler_trans _ _ _ (mu_at_least _ _ (mu_kems_disagree 0 sc viable _ room))) => //.
apply (on_good_setups TestsTheLastStage _ (is_fresh_in_the_narrower_games (flow_for sc)) sc real &m chosen) => s agree.
proc; call (tests_last_stage s no_books sc viable opens agree _ room) => //; skip => &hr [# -> -> -> _] /=.
split; first by rewrite /no_books.
by move=> _ g [h [^ sound [_ [+ _]] [<-]]] => <-; apply (last_test h g sound).
qed.

(* ---- Every flow, with one server ---- *)

(* So `flows` has no entry too many, and viable scenarios exist. *)
lemma flow_is_played f : f \in flows => fallback => 2 <= max_parties =>
  is_viable (scenario_for f) /\ flow_for (scenario_for f) = f.
proof. by rewrite /flows /=; do 8?case; move=> ->; cbv delta; smt(). qed.

(* One more handshake leaves the earlier ones as they are. *)
lemma serves_one_more g h g' : is_sound h => has_tested g h (stages h.`flow) g' => is_undisturbed g =>
  is_undisturbed g' /\ size g'.`sessions = size g.`sessions + 2 /\ has_served g' h.`scenario.`server_party h.`flow /\
  forall u f, has_served g u f => has_served g' u f.
proof.
move=> sound [tests [-> more]] calm; have [# has shared _] := last_is_late h.`flow Client.
have [has' _] := last_is_late h.`flow Server.
rewrite stays_undisturbed //=; split; first by rewrite /placed /= size_cat.
split=> [|u f [n m /= [# owner role_ flows_ partner [_ listed]]]].
- pose before := with_tests g tests; exists (place_of before Server) (place_of before Client).
  rewrite /= placed_session (paused_partners before h _ Server _ sound _ (lezz _)); first by rewrite shared.
  rewrite (paused_tested _ h _ _ _ sound _ (lezz _)); first by rewrite has'.
  have [_ -> //] := paused_flow h (stages h.`flow) Server sound.
  by rewrite /before /with_tests /= more has /paused /heading /run_at.
have [^ still [[done_ _] _] same] := partners_stay g (paused h (stages h.`flow)) tests n m _ partner.
by exists n m; rewrite /= /is_tested /name same still done_ /placed /with_tests /= more listed.
qed.

op all_kems_agree (n : int) (s : setup) =
  forall k, 0 <= k < n => kems_agree (2 * k) (scenario_for (nth witness flows k)) s.

lemma mu_some_kem_disagrees n : fallback => 2 <= max_parties => 0 <= n => n <= size flows => 2 * n <= max_sessions =>
  mu setups (fun s => !all_kems_agree n s) <= n%r * (kem_error Ephemeral + 2%r * kem_error LongTerm).
proof.
move=> falls parties; elim: n => [_ _|n positive ih listed room]; first by rewrite mu0_false // => s _ /= k /#.
have [viable _] := flow_is_played (nth witness flows n) _ falls parties; first by apply mem_nth; rewrite ltzE.
have := mu_either _ _ _ _ _ (ih _ _) (mu_kems_disagree (2 * n) _ viable _ _);
  1..4: by move: (size flows) positive listed room; clear; smt().
pose p := mu _ _; move=> sum; apply (ler_trans p); last first.
- have : 0%r <= kem_error LongTerm by apply ge0_mu.
  by move: sum; rewrite /failure fromintD; move: (p) (mutual _) (kem_error _) (kem_error _); clear; smt().
apply mu_le => s _ /=; apply contraR; rewrite negb_or /= => -[earlier last_] k within.
by case: (k = n) => [-> //|?]; apply earlier => /#.
qed.

lemma runs_every_flow (s : setup) : opens_what_is_sealed => fallback => 2 <= max_parties =>
  2 * size flows <= max_sessions => all_kems_agree (size flows) s =>
  phoare [RunsEveryFlow(Challenger).guess :
    (Challenger.keys, Challenger.coins) = s /\ Challenger.books = no_books ==>
    has_served_every_flow 0 Challenger.books] = 1%r.
proof.
move=> opens falls parties room agree; proc.
pose so_far := fun k (g : books) => 0 <= k <= size flows /\ is_undisturbed g /\ size g.`sessions = 2 * k /\
  forall j, 0 <= j < k => has_served g 0 (nth witness flows j).
while ((Challenger.keys, Challenger.coins) = s /\ so_far k Challenger.books) (size flows - k); last first.
- auto => &hr [-> ->] /=; split.
  + by rewrite /so_far no_books_undisturbed size_ge0 /no_books /= => j; rewrite lez_lt_asym.
  move=> g k; split=> [_|]; first by move: (size flows); clear; smt().
  move=> /lezNgt ended [_ [calm [_ served]]].
  have every : all (has_served g 0) flows.
  + by apply/(all_nthP _ _ witness) => j within; apply served; move: (size flows) ended within; clear; smt().
  rewrite /has_served_every_flow (undisturbed_is_fresh g calm) every /= => v.
  have /hasP [f [listed found]] : has (fun f => variant_of f = v) flows by case: v; cbv delta.
  by exists f; move/allP: every => ->.
move=> z; exlim Challenger.books, k => g j; case @[ambient]: (so_far j g /\ j < size flows); last first.
- by move=> stuck; exfalso => &hr [# <- <- _ holds short _]; apply stuck.
case=> -[[positive _] [^ calm [_ [nobody _]] [count served]]] short.
have [viable flows_] := flow_is_played (nth witness flows j) _ falls parties; first exact mem_nth.
wp; call (tests_last_stage s g _ viable opens _ nobody _).
- by rewrite count; apply agree.
- by rewrite count; move: (size flows) short room; clear; smt().
skip => &hr [# <- <- -> _ _ <-]; rewrite count /= => g' [h [^ sound [_ [own _]] [played tested_]]].
have [# calm' count' + kept] := serves_one_more g h g' sound tested_ calm; rewrite own played flows_ => new.
split; last by move: (size flows); clear; smt().
split; first by move: (size flows) positive short; clear; smt().
rewrite calm' count' count /=; split=> [|i within]; first by ring.
case: (i = j) => [->|other]; first by move: new; rewrite /scenario_for.
by apply/kept/served; move: within other; clear; smt().
qed.

lemma every_flow_is_served real &m : opens_what_is_sealed => fallback => 2 <= max_parties => 18 <= max_sessions =>
  1%r - 9%r * (kem_error Ephemeral + 2%r * kem_error LongTerm) <=
  Pr[Play(RunsEveryFlow).main(real) @ &m : has_served_every_flow 0 Challenger.books].
proof.
move=> opens falls parties room; have nine : size flows = 9 by done.
apply (ler_trans _ _ _ (mu_at_least _ _ (mu_some_kem_disagrees 9 falls parties _ _ room))) => //.
apply (on_good_setups RunsEveryFlow _ (has_served_every_flow 0) Chosen.scenario{m} real &m) => // s agree.
by conseq (runs_every_flow s opens falls parties _ _); rewrite ?nine.
qed.

(* ---- A KEM that always fails ---- *)

lemma first_keys_differ (s : setup) h : secrets_never_agree => is_honest s 0 h =>
  key_at h (knows s 0 h.`scenario Client) [] Client (first_shared h.`flow) <>
  key_at h (knows s 0 h.`scenario Server) [] Server (first_shared h.`flow).
proof.
case=> fails [extracts expands] ^ honest [sound _]; pose src := if pdk h.`flow then SsP else SsE.
have [# used ? layer taken] : is_input h.`flow src /\ first_shared h.`flow <= stages h.`flow /\
  stage_layer h.`flow (first_shared h.`flow) = 0 /\ forall ss, input h.`flow ss 0 = ss src.
- by rewrite /src; move: (h.`flow); clear; smt().
rewrite /key_at /= !assoc_nil /= !key_so_far // layer /secret_at /salt_at /= !taken.
apply/negP => /expands /extracts; have /= := secrets_differ s 0 h src honest used.
by rewrite /fails_for /= fails eqT.
qed.

lemma first_mismatch (s : setup) h : secrets_never_agree => is_honest s 0 h =>
  !sessions_match s.`1 s.`2 (placed no_books (paused h (first_shared h.`flow))).
proof.
move=> broken ^ honest [sound _]; pose i := first_shared h.`flow.
have [positive last_] : 1 <= i /\ i <= stages h.`flow by rewrite /i; move: (h.`flow); clear; smt().
have [^ same [client [server _]] _] := paused_partners no_books h i Client i sound _ last_; first by rewrite /i.
have apart : place_of no_books Client <> place_of no_books (opposite Client) by cbv delta.
apply/negP => -[/(_ _ _ i apart same) [/(_ i (lezz i) client server) + _] _].
rewrite !placed_keys !(placed_context s _ _ h.`scenario) 1,2:paused_owners /paused.
have within : 1 <= i <= stages h.`flow by rewrite positive last_.
rewrite !(keys_used_at h _ _ _ i _ i sound within (lezz _)) /no_books /opposite /=.
exact (first_keys_differ s h broken honest).
qed.

lemma match_is_broken sc real &m :
  Chosen.scenario{m} = sc => is_viable sc => secrets_never_agree => 2 <= max_sessions =>
  Pr[MatchGame(RelaysTheFirstStage).main(real) @ &m : res] = 1%r.
proof.
move=> chosen viable broken room; byphoare (: Chosen.scenario = sc ==> _) => //; proc.
inline Play(RelaysTheFirstStage).main RelaysTheFirstStage(Challenger).guess; wp.
seq 6 : true 1%r 1%r 0%r 0%r (Challenger.books = no_books /\ Chosen.scenario = sc) => //; first by auto.
- by auto; rewrite -!/(is_lossless _) !dlist_ll ?keygen_lossless ?session_coins_lossless.
exlim Challenger.keys, Challenger.coins => keys coins.
have [h [# <<- flows_ honest]] := honest_exchange (keys, coins) 0 sc viable.
call (relay_relays (keys, coins) no_books h _ _ room (can_reach_first _ 0 h honest)).
skip => &hr [# <- <- -> ->]; rewrite -flows_ /=; split=> [|_ _ ->]; first by rewrite /no_books.
exact (first_mismatch (keys, coins)).
qed.

(* ---- A constant key ---- *)

lemma first_test h k : is_sound h =>
  let i = first_shared h.`flow in let g = placed no_books (paused h i) in
  may_test g 0 i /\ all_tests_fresh (record_test g 0 i k) /\ !some_malicious_acceptance (record_test g 0 i k).
proof.
move=> sound /=; have [? ?] : starts_at h.`flow Client <= first_shared h.`flow <= stages h.`flow.
- by move: (h.`flow); clear; smt().
rewrite (paused_may_test no_books) // placed_test paused_is_partnered //; first by rewrite /with_tests /no_books.
by rewrite undisturbed_is_fresh // stays_undisturbed // no_books_undisturbed.
qed.

module Comparison = {
  proc main() : bool = {
    var real, k;
    real <$ {0,1};
    k <$ random_key;
    return real \/ k <> zero;
  }
}.

lemma constant_key_is_spotted sc &m :
  Chosen.scenario{m} = sc => is_viable sc => keys_are_constant => 2 <= max_sessions =>
  Pr[MultiStage(SpotsTheConstant).main() @ &m : res] = 1%r - mu1 random_key zero / 2%r.
proof.
move=> chosen viable constant room.
have -> : Pr[MultiStage(SpotsTheConstant).main() @ &m : res] = Pr[Comparison.main() @ &m : res].
- byequiv (: Chosen.scenario{1} = sc ==> _) => //; proc.
  inline Secrecy(SpotsTheConstant).main Play(SpotsTheConstant).main SpotsTheConstant(Challenger).guess Challenger.test.
  wp; rnd; wp.
  seq 9 1 : (counts{1} = all_tests_fresh /\ ={real} /\ Challenger.real{1} = real{2} /\
             Challenger.books{1} = no_books /\ Chosen.scenario{1} = sc).
  + wp; rnd {1}; rnd {1}; wp; rnd {1}; rnd; auto => />.
    by rewrite !dlist_ll ?keygen_lossless ?session_coins_lossless.
  exlim Challenger.keys{1}, Challenger.coins{1} => keys coins.
  have [h [# <<- flows_ ^ honest [sound _]]] := honest_exchange (keys, coins) 0 sc viable.
  call {1} (relay_relays (keys, coins) no_books h _ _ room (can_reach_first _ 0 h honest)).
  skip => &1 &2 [# <- <- -> -> -> -> ->]; rewrite -flows_ /=; split; first by rewrite /no_books.
  move=> _ _ -> k ^ _ -> /=.
  rewrite (constant_stage_key _ _ _ constant) /number /=.
  have /= [# -> -> ->] := first_test h k sound; have /= [# _ -> ->] := first_test h zero sound.
  by case: (real{2}) => //=; rewrite neqF.
byphoare => //; proc.
seq 1 : real (1%r / 2%r) 1%r (1%r / 2%r) (1%r - mu1 random_key zero) => //.
- by rnd; skip => /=; rewrite dboolE.
- by rnd; skip => &hr -> /=; apply random_key_lossless.
- by rnd; skip => /=; rewrite dboolE.
- by rnd (predC (pred1 zero)); skip => &hr -> /=; rewrite mu_not random_key_lossless.
smt().
qed.
