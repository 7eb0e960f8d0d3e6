(* With the real hidden secret, the simulator answers as the challenger does, until its plan fails. *)
require import AllCore FMap List Distr.
require import WgPrimitives WgHandshake WgParties WgGame WgPlans WgSimulator WgReductions WgBooks WgHops.

(* ---- A query uses only the keys that are fetched for it ---- *)

op overlay (k : schedule) (ls : label list) (rest : schedule) : schedule =
  fun l => if l \in ls then k l else rest l.

lemma passes_by_labels v k rest q : passes v (overlay k (check_labels q) rest) q = passes v k q.
proof. by case: q => *; cbv delta. qed.

lemma reply_by_labels v k rest q :
  reply v (overlay k (reply_labels q) (overlay k (check_labels q) rest)) q = reply v k q.
proof. by case: q => *; cbv delta. qed.

op learn (f : session -> schedule) (wanted : request list) (keys : session -> schedule) =
  fun x l => if (x, l) \in wanted then f x l else keys x l.

lemma mem_requests x ls y l : ((y, l) \in requests x ls) = (y = x /\ l \in ls).
proof. by rewrite mapP /#. qed.

lemma mem_taus xs y l : ((y, l) \in taus xs) = (y \in xs /\ l = Tau).
proof. by rewrite mapP /#. qed.

lemma learn_requests f x ls keys : learn f (requests x ls) keys x = overlay (f x) ls (keys x).
proof. by apply fun_ext => l; rewrite /learn /overlay mem_requests. qed.

lemma learn_taus f xs keys x y : x \in xs => y \in xs => same_tau (learn f (taus xs) keys) x y = same_tau f x y.
proof. by rewrite /same_tau /learn !mem_taus => -> ->. qed.

hoare fetch_gives f w k log : Common(KnownKeys).fetch :
  wanted = w /\ keys = k /\ KnownKeys.keys = f /\ KnownKeys.asked = log ==>
  res = learn f w k /\ KnownKeys.asked = log ++ w.
proof.
proc; while (KnownKeys.keys = f /\ learn f wanted keys = learn f w k /\ KnownKeys.asked ++ wanted = log ++ w).
- inline *; auto => |> &1; case: (wanted{1}) => //= -[x l] rest <- <- /=; rewrite -catA /=.
  by apply fun_ext => y; apply fun_ext => l'; rewrite /learn /= /#.
by auto => &1 /= [#] -> -> -> -> /= asked keys wanted -> [<- <-]; rewrite cats0.
qed.

lemma fetch_ends (K <: KeyOracle) : islossless K.get => islossless Common(K).fetch.
proof.
move=> ends; proc; while true (size wanted); last by auto; smt(size_eq0 size_ge0).
by move=> n; wp; call ends; auto => |> &1; case: (wanted{1}) => // /#.
qed.

lemma ask_ends (K <: KeyOracle) : islossless K.get => islossless Common(K).ask.
proof. by move=> ends; proc; do 2!(wp; call (fetch_ends K ends)). qed.

lemma get_ends : islossless KnownKeys.get by islossless.

lemma fetches f w k log : phoare [Common(KnownKeys).fetch :
  wanted = w /\ keys = k /\ KnownKeys.keys = f /\ KnownKeys.asked = log ==>
  res = learn f w k /\ KnownKeys.asked = log ++ w] = 1%r.
proof. by conseq (fetch_ends KnownKeys get_ends) (fetch_gives f w k log). qed.

op requests_of (b : books) (q : query) (success : bool) =
  requests_if (subject b q <> None) b q (check_labels q) ++ requests_if success b q (reply_labels q).

hoare ask_gives known f b q' log : Common(KnownKeys).ask :
  q = q' /\ Simulation.kn = known /\ Simulation.books = b /\ KnownKeys.keys = f /\ KnownKeys.asked = log ==>
  res = answer_to (outputs_known known) f b q' (succeeds (outputs_known known) f b q') /\
  Simulation.books = advance b q' (succeeds (outputs_known known) f b q') /\
  KnownKeys.asked = log ++ requests_of b q' (succeeds (outputs_known known) f b q').
proof.
proc; wp; ecall (fetch_gives f (requests_if success b q' (reply_labels q')) keys KnownKeys.asked).
wp; call (fetch_gives f (requests_if (subject b q' <> None) b q' (check_labels q')) witness log).
auto => |>; rewrite /requests_of /succeeds /answer_to /requests_if -catA.
case: (subject b q') => //= x; rewrite learn_requests passes_by_labels /=.
by case: (passes _ _ _) => //=; rewrite !learn_requests reply_by_labels.
qed.

lemma asks known f b q' log : phoare [Common(KnownKeys).ask :
  q = q' /\ Simulation.kn = known /\ Simulation.books = b /\ KnownKeys.keys = f /\ KnownKeys.asked = log ==>
  res = answer_to (outputs_known known) f b q' (succeeds (outputs_known known) f b q') /\
  Simulation.books = advance b q' (succeeds (outputs_known known) f b q') /\
  KnownKeys.asked = log ++ requests_of b q' (succeeds (outputs_known known) f b q')] = 1%r.
proof. by conseq (ask_ends KnownKeys get_ends) (ask_gives known f b q' log). qed.

(* ---- A session that keeps to the plan has the challenger's values ---- *)

lemma plan_is_known p s : (real_knowledge p s).`plan = p.
proof. by rewrite /real_knowledge /knowledge_of. qed.

lemma resolved_agrees p s q : resolved (outputs_known (real_knowledge p s)) q = resolved (outputs_of s) q.
proof.
have keys : (outputs_known (real_knowledge p s)).`spk_of = (outputs_of s).`spk_of.
- apply fun_ext => u; rewrite /outputs_known /outputs_of /outputs_with /real_knowledge /knowledge_of.
  by rewrite /hides_sent /recipient /=; case: p => /= /#.
suff peers : forall it, resolved_peer (outputs_known (real_knowledge p s)) it = resolved_peer (outputs_of s) it.
- by case: q => //= *; rewrite peers.
by case=> *; rewrite /resolved_peer /= keys.
qed.

lemma view_agrees p s x : may_be_run x => !is_off_plan (real_knowledge p s) x =>
  view_known (real_knowledge p s) x = view_of (outputs_of s) x.
proof.
case: x => it role [profile peer link sid now] given.
rewrite /may_be_run /is_off_plan /uses_hidden_ephemeral /view_known /view_of /outputs_known /outputs_of.
rewrite /outputs_with /real_knowledge /knowledge_of /host /hides_sent /hides_ephemeral /sender /recipient.
rewrite /initiator /responder /=; move: (coins_of s) => coins.
by case: p => /=; case: role => /=; case: peer => /= /#.
qed.

lemma shares_agree p s x : suits p s => may_be_run x => !is_off_plan (real_knowledge p s) x =>
  let kn = real_knowledge p s in
  let z = fill (slot_of kn x) (hidden_value p s (coins_of s (sender p)))
               (shares_known kn (opened_by kn (hidden_ssk p s) x) x) in
  z = {| (shares_of s x) with shk2 = if x.`received = None then z.`shk2 else (shares_of s x).`shk2 |}.
proof.
move=> [_ works] may on; rewrite /shares_known /= view_agrees //; move: works may on.
rewrite /may_be_run /is_off_plan /slot_of /opened_by /needs_decapsulation /uses_hidden_ephemeral /uses_hidden_ssk.
rewrite /fill /shares_of /shares_with /view_of /outputs_of /outputs_with /hidden_ssk /ephemeral_kem_works.
rewrite /real_knowledge /knowledge_of /host /hides_sent /hides_ephemeral /sender /recipient /initiator /responder.
rewrite /received_ct /received_slot /sent_slot /get_as_HidePsk /get_as_Configured /=.
move: (coins_of s) (as_hello _) (as_response _) => coins hello response.
case: x => it role [profile peer link sid now] given /=.
by case: p => /=; case: role => /=; case: link => /=; smt(long_term_kem_correct).
qed.

lemma keys_agree p s x l : suits p s => may_be_run x => !is_off_plan (real_knowledge p s) x =>
  x.`received <> None \/ (position l).`1 <= 3 => real_keys p s x l = keys_of s x l.
proof.
move=> suited may on; have /= same := shares_agree p s x suited may on.
rewrite /real_keys /all_keys /keys_known /keys_of same view_agrees //; clear same.
move: (shares_of s x) (view_of _ x) (fill _ _ _) => [? ? ? ?] v z /=.
by case: (x.`received = None) => //= _; case: l => //= *; cbv delta.
qed.

lemma keyed_agree p s b x l : suits p s => in_order b => !has_failed (real_knowledge p s) b => x \in b.`keyed =>
  real_keys p s x l = keys_of s x l.
proof. by move=> ? order on /(keyed_on_plan _ _ _ order on) [#] ? given ?; rewrite keys_agree ?given. qed.

lemma labels_need_packet b q x l : in_order b => subject b q = Some x => l \in check_labels q ++ reply_labels q =>
  x.`received <> None \/ (position l).`1 <= 3.
proof.
move=> order /(subject_is _ _ _ order) [_ [_ [derives [is_keyed _]]]].
case: (x.`received = None) => //= waits; have unkeyed : !(x \in b.`keyed) by case: order => _ [keyed _] /#.
move: derives is_keyed; rewrite waits unkeyed /check_labels /reply_labels /derives_keys /accepts_keys.
rewrite /get_as_Initiate /get_as_Respond /get_as_ReadResponse /get_as_ReadConfirmation /get_as_CookieKeys.
by rewrite /get_as_Reveal /hello_labels; case: q => //= /#.
qed.

lemma step_agrees p s b q : suits p s => in_order b => !has_failed (real_knowledge p s) (advance b q false) =>
  let o = outputs_known (real_knowledge p s) in
  let success = succeeds (outputs_of s) (keys_of s) b q in
  succeeds o (real_keys p s) b q = success /\
  answer_to o (real_keys p s) b q success = answer_to (outputs_of s) (keys_of s) b q success.
proof.
move=> suited order on /=.
have -> : answer_to (outputs_known (real_knowledge p s)) (real_keys p s) b q = fun success =>
  if success then reply (view_known (real_knowledge p s) (oget (subject b q))) (real_keys p s (oget (subject b q)))
    q
  else answer_to (outputs_of s) (keys_of s) b q false.
- apply fun_ext => -[] //=; move: on; rewrite /has_failed /= negb_or => -[+ _].
  rewrite /answer_to /advance /outputs_known /outputs_of /outputs_with /real_knowledge /knowledge_of /=.
  rewrite /get_as_Leak /get_as_PublicKey /hides_sent /recipient; case: q => //= [u _|n /#].
  by case: p suited => /= /#.
rewrite /succeeds {2}/answer_to /=; case _: (subject b q) => [//|x found] /=.
have off := subject_on_plan _ _ _ _ order on found; have [may _] := subject_is _ _ _ order found.
have same : forall ls rest, (forall l, l \in ls => l \in check_labels q ++ reply_labels q) =>
  overlay (real_keys p s x) ls rest = overlay (keys_of s x) ls rest.
- move=> ls rest among; apply fun_ext => l; rewrite /overlay; case: (l \in ls) => // /among needed.
  by apply keys_agree => //; apply (labels_need_packet b q).
rewrite -/(view_known _ x) view_agrees // -(passes_by_labels _ _ witness) -(reply_by_labels _ _ witness).
rewrite !same; 1,2: by move=> l; rewrite mem_cat => ->.
by rewrite passes_by_labels reply_by_labels /=; case: (passes _ _ _).
qed.
