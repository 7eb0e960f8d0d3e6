(* The honest run of any viable scenario, and the books while both sessions are paused. *)
require import AllCore List Distr StdOrder.
require import Session Primitives Variants Kemtls HonestRun Witnesses KemErrors.
require import HonestMessages NetworkStep NetworkQueries.
import RealOrder.

(* ---- The honest exchange ---- *)

op tag_by (c : knowledge) (r : role) (t : message list) = finished_tag (shared_secret c r t) r t.

(* Each role has the values of its session under the setup s, and sends the MAC that it works out. *)
op is_honest (s : setup) (base : int) (h : exchange) =
  is_sound h /\ forall r, let c = knows s base h.`scenario r in
    h.`values r = public_values_of c /\ h.`tags r = tag_by c r (take (finished_place h.`flow r) (transcript_of h)).

lemma honest_exchange s base sc : is_viable sc =>
  exists h, h.`scenario = sc /\ h.`flow = flow_for sc /\ is_honest s base h.
proof.
move=> viable; pose cs := knows s base sc.
have [h [# played flows_ own due]] :=
  tags_exist sc (fun r => public_values_of (cs r)) (fun r => tag_by (cs r) r) viable.
by exists h; rewrite /is_honest /is_sound played own viable; do !split=> //; move=> r /=; rewrite due.
qed.

(* ---- The KEMs ---- *)

(* The KEM fails on the key pair and the coins for this secret. *)
op fails_for (s : setup) (base : int) (sc : scenario) (src : source) =
  let pair = if src = SsE then ephemeral_pair (nth witness s.`2 base)
    else nth witness s.`1 (party_of sc (opposite (encapsulator src))) in
  kem_fails (kem_for src) pair
    (coins_for (draw_for (flow_for sc) src) (nth witness s.`2 (base + number (encapsulator src)))).

(* After a fallback, it does not matter what became of the early ciphertext. *)
op kems_agree (base : int) (sc : scenario) (s : setup) =
  forall src, is_input (flow_for sc) src => !fails_for s base sc src.

op failure (f : flow) = kem_error Ephemeral + kem_error LongTerm + (if mutual f then kem_error LongTerm else 0%r).

lemma mu_kems_disagree base sc : is_viable sc => 0 <= base => base + 2 <= max_sessions =>
  mu setups (fun s => !kems_agree base sc s) <= failure (flow_for sc).
proof.
move=> [client [server _]] positive room; pose f := flow_for sc.
have [first_ second] : 0 <= base < max_sessions /\ 0 <= base + 1 < max_sessions by move: positive room; clear; smt().
have ephemeral := mu_ephemeral_fails base (base + 1) first_ second.
have to_server := mu_long_term_fails sc.`server_party base (!pdk f /\ f.`offers) server first_.
have to_client : mu setups (fun s => mutual f /\ long_term_fails s sc.`client_party (base + 1) false) <=
  if mutual f then kem_error LongTerm else 0%r.
- by case: (mutual f) => /= _; [apply mu_long_term_fails | rewrite mu0].
apply (ler_trans _ _ _ _ (mu_either _ _ _ _ _ (mu_either _ _ _ _ _ ephemeral to_server) to_client)).
apply mu_le => s _ /=; apply contraR; rewrite !negb_or /ephemeral_fails (_ : base <> base + 1) 1:/# /long_term_fails.
move=> /= [# ? ? ?] src; rewrite /is_input /server_source /fails_for -/f.
rewrite /draw_for /kem_for /encapsulator /opposite /party_of /number.
by case: src => //=; smt().
qed.

lemma secrets_differ s base h src : is_honest s base h => is_input h.`flow src =>
  let cs = knows s base h.`scenario in
  (secrets_of h (cs Client) Client src <> secrets_of h (cs Server) Server src) = fails_for s base h.`scenario src.
proof.
case=> -[_ [flows_ _]] own used; have /= [client _] := own Client; have /= [server _] := own Server.
have held : src = SsP => h.`flow.`offers /\ first_peer h.`scenario = h.`scenario.`server_party.
- by move: used; rewrite flows_; move: (h.`scenario); clear; smt().
rewrite /= /secrets_of /fails_for /kem_fails /ciphertext_of /recipient_of /client_hello /certificate_of /certified.
rewrite /encapsulator /opposite -flows_; clear used own flows_.
case: src held => /=; [case: (h.`flow.`offers) => _ | case=> -> -> | idtac | idtac];
  by rewrite ?client ?server; cbv delta; rewrite // (eq_sym (decapsulate _ _ _)).
qed.

lemma same_layer s base h j : is_honest s base h => kems_agree base h.`scenario s =>
  secret_at h.`flow (secrets_of h (knows s base h.`scenario Client) Client) j =
  secret_at h.`flow (secrets_of h (knows s base h.`scenario Server) Server) j.
proof.
move=> ^ honest [[_ [flows_ _]] _] agree; pose mine := secrets_of _ _ Client; pose theirs := secrets_of _ _ Server.
have same : forall src, is_input h.`flow src => mine src = theirs src.
- by move=> src used; have /= := secrets_differ s base h src honest used; rewrite agree -?flows_ // neqF.
suff inputs : input h.`flow mine = input h.`flow theirs by rewrite /secret_at /salt_at inputs.
apply fun_ext => k; move: (same SsE) (same (server_source h.`flow)) (same SsC).
by move: (h.`flow) (mine) (theirs); clear; smt().
qed.

(* ---- From line to line ---- *)

(* The first stage needs no keys. *)
op can_reach (s : setup) (base : int) (h : exchange) (i : int) =
  is_honest s base h /\ 0 <= i <= stages h.`flow /\
  (i <= first_shared h.`flow \/ (opens_what_is_sealed /\ kems_agree base h.`scenario s)).

lemma can_reach_first s base h : is_honest s base h => can_reach s base h (first_shared h.`flow).
proof. by move=> honest; split=> //; split=> //; move: (h.`flow); clear; smt(). qed.

lemma can_reach_last s base h : is_honest s base h => opens_what_is_sealed => kems_agree base h.`scenario s =>
  can_reach s base h (stages h.`flow).
proof. by move=> *; split=> //; split; [move: (h.`flow); clear; smt() | right]. qed.

lemma tags_agree s base h r i k : is_honest s base h => leads_to h.`flow i k =>
  (line h.`flow k).`1 = r \/ ((line h.`flow k).`3 <> 0 => kems_agree base h.`scenario s) =>
  expects_tag h (knows s base h.`scenario r) r k.
proof.
move=> ^ honest [sound own] leads agree @/expects_tag /= finished.
have := line_at h k sound (line_exists h i k sound leads); have regular := sound_regular h sound.
move: (line _ _) finished agree => l finished agree described; have /= [_ ->] := own l.`1.
have [# long sealed covered] :
  length_at h.`flow r k = finished_place h.`flow l.`1 /\ l.`3 <> 0 /\ covers h.`flow (finished_place h.`flow l.`1) 2.
- by move: (h.`flow) regular described finished; clear; case: r; smt().
rewrite /state_at /= long /tag_by /finished_tag !layer_so_far //; case: agree => [-> //|/(_ sealed) agree].
by have := same_layer s base h 2 honest agree; case: (r); case: (l.`1) => // ->.
qed.

lemma keys_agree s base h tests r i : is_honest s base h => kems_agree base h.`scenario s =>
  first_shared h.`flow <= i <= stages h.`flow =>
  key_at h (knows s base h.`scenario r) tests r i =
  key_at h (knows s base h.`scenario (opposite r)) tests (opposite r) i.
proof.
move=> ^ honest [sound _] agree within; rewrite /key_at /= !key_so_far // /opposite.
by case: r; rewrite /= (same_layer s base h _ honest agree).
qed.

(* Each line takes both sessions one line further. *)
lemma passes_on s base h tests j i k : can_reach s base h j => i <= j => leads_to h.`flow i k =>
  after_moves (knows s base h.`scenario) tests (progress_of h predT i k) (pass_on h.`flow k) =
  progress_of h predT i (k + 1).
proof.
case=> ^ honest [sound own] [_ able] below leads; pose cs := knows _ _ _; pose r := (line h.`flow k).`1.
have regular := sound_regular h sound; have described := line_at h k sound (line_exists h i k sound leads).
have /= [mine _] := own r; have /= [theirs _] := own (opposite r).
have /= [sent output] := sends h (cs r) tests r i k sound mine leads _ _ => //; first exact (tags_agree s base h r i).
have other : forall r', r' = opposite r <=> r' <> r by rewrite /opposite; case: (r) => -[].
rewrite /after_moves /pass_on /after_move /update /progress_of /predT /= -/r sent.
case: (is_dropped h.`flow k) => dropped /=.
- have -> : r = Client by move: described => @/describes /= [# _ _ /(_ dropped)].
  by apply fun_ext; case=> /=; rewrite ?(skips h i k dropped leads regular).
have keyed : (line h.`flow k).`3 <> 0 => (opens_what_is_sealed /\ kems_agree base h.`scenario s) /\
  1 <= (line h.`flow k).`3 <= stages h.`flow /\ first_shared h.`flow <= (line h.`flow k).`3 /\
  lines_to h.`flow (line h.`flow k).`3 <= k.
- move: (_ /\ kems_agree _ _ _) able (line _ _) described below leads dropped regular.
  by move: (h.`flow); clear; smt().
have apart : opposite r <> r by rewrite -other.
rewrite apart (output dropped) /= (reads h _ tests _ i k _ sound theirs leads _ dropped); first by rewrite eq_sym.
- by apply (tags_agree s base h _ i k honest leads); right=> /keyed [# _].
- case/keyed=> -[-> agree] [within [shared long]] /=.
  rewrite /key_for_line !(keys_used_at h _ tests _ i k _ sound within long).
  by apply (keys_agree s base h tests r _ honest agree); rewrite shared; case: within.
by apply fun_ext => r'; rewrite /opposite; case: (r); case: r'.
qed.

lemma all_reached h i : reached h predT i = paused h i.
proof. by apply fun_ext. qed.

lemma relay_relays (s : setup) (g : books) h j : g.`corrupted = [] => size g.`sessions + 2 <= max_sessions =>
  can_reach s (size g.`sessions) h j =>
  phoare [Network(Challenger).relay :
    (Challenger.keys, Challenger.coins) = s /\ Challenger.books = g /\ arg = (size g.`sessions, h.`scenario, j) ==>
    Challenger.books = placed g (paused h j)] = 1%r.
proof.
move=> nobody room ^ able [[^ sound [_ [flows_ _]] _] [within _]]; proc.
call (make_moves s g (paused h 0) h.`scenario (moves_up_to h.`flow (pass_on h.`flow) j) nobody (paused_owners h 0)).
call (open_both_opens g h sound room); skip => &hr [# -> -> -> -> ->] /= _ ->; rewrite -flows_ /= => _ ->.
by rewrite (up_to_stage h _ _ predT) ?all_reached // => i k; apply passes_on.
qed.

lemma constant_stage_key c x i : keys_are_constant => stage_key c x i = zero.
proof. by move=> constant; rewrite /stage_key /traffic_key /= constant. qed.

(* ---- Both sessions are paused ---- *)

lemma paused_stages h i r j : is_sound h => 0 <= i =>
  (first_stage (paused h i r) <= j <= (paused h i r).`stage) = (starts_at h.`flow r <= j <= i).
proof.
by move/sound_regular; rewrite /first_stage /paused /heading /run_at /state_at /=; move: (h.`flow); clear; smt().
qed.

lemma paused_status h i r : starts_at h.`flow r <= i => (paused h i r).`stage = i /\ (paused h i r).`status = Accepted.
proof. by rewrite /paused /heading /run_at /is_paused => ->. qed.

lemma paused_sid h i r j : is_sound h => 1 <= j <= i => i <= stages h.`flow => sid (paused h i r) j = sid_of h j.
proof.
move=> ^ sound /sound_regular regular within last_; rewrite /paused /heading sid_at //.
- by move: within last_; clear; smt().
by have [] // := lines_grow _ j i regular _ last_; move: within; clear; smt().
qed.

lemma paused_flow h i r : is_sound h =>
  (first_shared h.`flow <= i => pdk (flow_in (paused h i r)) = pdk h.`flow) /\
  (i = stages h.`flow => flow_in (paused h i r) = h.`flow).
proof.
move=> ^ sound /sound_regular; rewrite /paused /heading /run_at /state_at /= flow_so_far //.
by move: (h.`flow); clear; smt().
qed.

lemma paused_partners g h i r j : is_sound h => first_shared h.`flow <= j <= i => i <= stages h.`flow =>
  partners (placed g (paused h i)) (place_of g r) (place_of g (opposite r)) j.
proof.
move=> sound within last_.
have [positive [below has]] : 0 <= i /\ 1 <= j <= i /\ forall r, starts_at h.`flow r <= j <= i.
- by move: (h.`flow) within; clear; smt().
rewrite /partners /same_sid !placed_accepted !placed_session !(paused_stages h i _ j sound positive) !has.
by rewrite !(paused_sid h i _ j sound below last_) /paused /heading /run_at /opposite /=; case: r.
qed.

lemma paused_tested (g : books) h i r j : is_sound h => starts_at h.`flow r <= j <= i => i <= stages h.`flow =>
  is_tested (placed g (paused h i)) (place_of g r) j = ((j, sid_of h j) \in unzip1 g.`tests).
proof.
move=> sound within last_.
have [positive below] : 0 <= i /\ 1 <= j <= i by move: (h.`flow) within; clear; smt().
rewrite /is_tested /name placed_accepted placed_session (paused_stages h i r j sound positive).
by rewrite (paused_sid h i r j sound below last_) within /placed.
qed.

(* An internal key can be tested if there are no earlier sessions. The last key is not internal. *)
lemma paused_may_test (g : books) h i : is_sound h => starts_at h.`flow Client <= i <= stages h.`flow =>
  g.`sessions = [] \/ i = stages h.`flow =>
  may_test (placed g (paused h i)) (place_of g Client) i = !((i, sid_of h i) \in unzip1 g.`tests).
proof.
move=> sound [begun last_] room; have [positive ?] : 0 <= i /\ 1 <= i by move: (h.`flow) begun; clear; smt().
rewrite /may_test (paused_tested g h i Client i sound _ last_); first by rewrite begun.
rewrite placed_accepted (paused_stages h i Client i sound positive) begun /=.
case: (mem _ _) => //=; rewrite eqT; case: room => [none _ m [_ [^ [alive _] + _]]|final].
- have [r ->] := placed_alone g _ m none alive; rewrite placed_accepted placed_session paused_stages //= => has.
  by rewrite /has_moved_on; have [-> ->] := paused_status h i r has.
suff -> : !is_internal (placed g (paused h i)) (place_of g Client) i by done.
rewrite /is_internal placed_session paused_sid // /sid_of /internal /= flow_so_far // final.
by move: (h.`flow) (sound_regular h sound); clear; smt().
qed.

op with_tests (g : books) (tests : tested) = {| g with tests = tests |}.

lemma placed_test g w n i k :
  record_test (placed g w) n i k = placed (with_tests g ((name (placed g w) n i, k) :: g.`tests)) w.
proof. by rewrite /record_test /placed /with_tests. qed.

(* The books g' are g with two more sessions, which are paused at stage i, and the client's Test of that stage. *)
op has_tested (g : books) (h : exchange) (i : int) (g' : books) = exists tests,
  g' = placed (with_tests g tests) (paused h i) /\
  forall it, it \in unzip1 tests <=> it \in unzip1 g.`tests \/ (starts_at h.`flow Client <= i /\ it = (i, sid_of h i)).

lemma paused_test (g : books) h i k : is_sound h => 0 <= i <= stages h.`flow =>
  g.`sessions = [] \/ i = stages h.`flow =>
  has_tested g h i (after_test (placed g (paused h i)) (place_of g Client) i k).
proof.
move=> sound [? last_] room; have same : with_tests g g.`tests = g by case: (g).
rewrite /after_test; case: (starts_at h.`flow Client <= i) => begun; last first.
- by rewrite /may_test placed_accepted paused_stages // begun /=; exists g.`tests; rewrite same begun.
rewrite paused_may_test //; case: ((i, sid_of h i) \in unzip1 g.`tests) => old /=.
- by exists g.`tests; rewrite same begun /= => it; split=> [->|[|->]].
rewrite placed_test /name placed_session paused_sid //; first by move: (h.`flow) begun; clear; smt().
by exists (((i, sid_of h i), k) :: g.`tests); rewrite begun /= => it; rewrite orbC.
qed.

(* ---- Freshness ---- *)

(* Nothing is revealed or corrupted, and each stage has a partner, but perhaps a client's early one. *)
op is_undisturbed (g : books) =
  g.`revealed = [] /\ g.`corrupted = [] /\
  forall n i, accepted g n i => ((session g n).`role = Client /\ early i) \/ exists m, partners g n m i.

lemma no_books_undisturbed : is_undisturbed no_books.
proof. by do 2!split=> //; move=> n i [@/live @/no_books /=]; smt(). qed.

lemma partners_stay g w tests n m i : partners g n m i =>
  partners (placed (with_tests g tests) w) n m i /\ session (placed (with_tests g tests) w) n = session g n.
proof.
move=> ^ [[[first_ _] [[second _] _]] _]; rewrite /partners /same_sid /accepted first_ second.
have [-> ->] := placed_earlier (with_tests g tests) w n first_.
by have [-> ->] := placed_earlier (with_tests g tests) w m second.
qed.

lemma stays_undisturbed g tests h i : is_sound h => first_shared h.`flow <= i <= stages h.`flow =>
  is_undisturbed g => is_undisturbed (placed (with_tests g tests) (paused h i)).
proof.
move=> sound [begun last_] [hidden [nobody each]]; split; first exact hidden.
split=> [|n j]; first exact nobody.
move=> ^ [/placed_live [earlier|[r ->>]] _].
- rewrite /accepted; have [-> ->] /= := placed_earlier _ (paused h i) n earlier.
  have [# alive ->] : live g n /\ session (with_tests g tests) n = session g n.
  + by move: earlier; rewrite /live /session /with_tests.
  move=> stage_; have [|[m partner]] := each n j _; [done | by move=> -> | right; exists m].
  by have [] := partners_stay g (paused h i) tests n m j partner.
rewrite placed_accepted placed_session paused_stages //; first by move: (h.`flow) begun; clear; smt().
case=> has below; case: (first_shared h.`flow <= j) => shared.
- by right; exists (place_of (with_tests g tests) (opposite r)); apply paused_partners.
by left; rewrite /paused /heading /run_at /=; move: (h.`flow) has shared; clear; smt().
qed.

lemma partners_contribute g n m i : partners g n m i => contributive_partners g n m i.
proof. by case=> -[[_ +] [[alive +] same]] other; rewrite /contributive_partners /cid /= same => -> ->. qed.

lemma partners_are_passive g n m i : partners g n m i => passive g n i.
proof. by move/partners_contribute => ?; exists m; left. qed.

lemma nobody_corrupted (g : books) n i : g.`corrupted = [] => !peer_corrupted g n i.
proof. by rewrite /peer_corrupted => ->; case: (pid _ _). qed.

lemma undisturbed_is_fresh g : is_undisturbed g => all_tests_fresh g.
proof.
case=> hidden [nobody each] n i [done_ _]; split; first by rewrite /is_revealed hidden.
exists i; rewrite done_ /=; have honest := nobody_corrupted g n i nobody.
have [[client first_]|[m /partners_are_passive heard]] := each n i done_.
- by rewrite /secrecy /secrecy_in first_ /= client.
by case: (secrecy _ _ _); rewrite /= heard //= honest nobody.
qed.

lemma paused_is_partnered (g : books) h i : is_sound h => g.`sessions = [] =>
  first_shared h.`flow <= i <= stages h.`flow => !some_malicious_acceptance (placed g (paused h i)).
proof.
move=> sound none [begun last_]; apply/negP => -[n k [^ [/(placed_alone _ _ _ none) [r ->>] _] + [j [# + _ alone _]]]].
rewrite placed_accepted placed_session paused_stages //; first by move: (h.`flow) begun; clear; smt().
move=> within due; apply alone; exists (place_of g (opposite r)); split.
- apply paused_partners => //; have [/(_ begun) + _] := paused_flow h i r sound.
  move: due within; rewrite /authenticated_at /variant_in.
  by move: (flow_in _) (paused _ _ _).`role (h.`flow); clear; smt().
right=> m [[_ [[/(placed_alone _ _ _ none) [r' ->] _] _]]].
by rewrite !placed_session /paused /heading /run_at /opposite /=; case: (r); case: r'.
qed.
