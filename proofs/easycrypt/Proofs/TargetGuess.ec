(* Which plans there are, and how a game that ends as planned links the target to the challenge. *)
require import AllCore List Distr DBool.
require import Sampling Session Primitives Assumptions Variants Kemtls Simulator KeyTree Reductions.
require import Invariant Partners.
import MRat.

op sites (r : route) : site list =
  if kem_of r = Ephemeral then pairs (range 0 max_sessions) [false; true] else [(0, false)].

(* The proof sums over this list. The reductions never make it. *)
op plans (r : route) =
  map (fun (x : _ * (_ * (_ * _))) => plan_at r x.`1 x.`2.`1 x.`2.`2.`1 x.`2.`2.`2)
    (pairs (range 0 max_handshakes) (pairs (sites r) (pairs [false; true] [false; true]))).

lemma random_plan_is_listed r : random_plan r = drat (plans r).
proof.
rewrite /random_plan /plans -drat_map -!drat_pairs /random_site /sites !drat_range drat_bools.
by case: (kem_of r = Ephemeral) => _; rewrite -?drat_pairs.
qed.

op is_site (r : route) (s : site) = if kem_of r = Ephemeral then 0 <= s.`1 < max_sessions else s = (0, false).

op is_plan (p : plan) = 0 <= p.`handshake < max_handshakes /\ is_site p.`branch (p.`other, p.`serves).

lemma sites_mem r (s : site) : s \in sites r <=> is_site r s.
proof. by rewrite /sites /is_site; case: (kem_of r = Ephemeral) => _ //; rewrite pairs_mem mem_range /#. qed.

lemma plans_mem r p : p \in plans r => p.`branch = r /\ is_plan p.
proof.
case/mapP=> x [+ ->]; rewrite !pairs_mem mem_range sites_mem /is_plan /plan_at /= => -[-> [+ _]].
by case: (x.`2.`1).
qed.

lemma planned_mem r p : p \in random_plan r => p.`branch = r /\ is_plan p.
proof. by rewrite random_plan_is_listed supp_drat; apply plans_mem. qed.

lemma guessed_mem r n (x : plan * int) : x \in random_plan r `*` drange 0 n =>
  x.`1.`branch = r /\ is_plan x.`1 /\ 0 <= x.`2 < n.
proof. by rewrite supp_dprod random_plan_is_listed supp_drat supp_drange => -[/plans_mem [-> ->]]. qed.

lemma forging_plan p : forges p.`branch => attacked p = LongTerm /\ sender p = target p /\
  drawn p = (LongTerm, again p).
proof. smt(). qed.

(* The recipient is not the holder, whose key is pk. *)
op misses (p : plan) (u : party) (pk : pkey) (to : party * pkey) =
  to.`2 <> pk \/ (attacked p = LongTerm /\ to.`1 <> u).

(* The sender has encapsulated the secret s to the holder's key, which is not corrupted. The target
   is the sender or has received its ciphertext, and each of its tested keys takes in s. *)
op is_linked (v : view) (p : plan) (g : books) (s : source) =
  let x = session g (target p) in let y = session g (sender p) in let u = peer_of p g in
  live g (sender p) /\ draw_for (flow_in y) s = drawn p /\ y.`role = encapsulator s /\ has_ciphertext s (messages y) /\
  !misses p u (v.`public_key (attacked p) (holder p u)) (recipient s (messages y)) /\
  0 <= u < parties p.`branch /\ (attacked p = LongTerm => !(u \in g.`corrupted)) /\
  (forall i, is_own_test g p.`handshake i => depends_on s (request g (target p) (StageKey i))) /\
  (target p = sender p \/
   (s = SsE /\ x.`role = Client /\ target p = receiver p /\
    kem_ciphertext s (messages x) = kem_ciphertext s (messages y))).

lemma hellos_hold t : has_ciphertext SsE t = has_hello Server t /\ has_recipient SsE t = has_hello Client t /\
  kem_ciphertext SsE t = ciphertext_in (hello Server t) /\ (recipient SsE t).`2 = share_in (hello Client t) /\
  (has_hello Server t => has_hello Client t).
proof. by rewrite /recipient /recipient_in /kem_ciphertext /hello; move: share_in ciphertext_in certificate_in;
  smt(). qed.

lemma passive_linked v p g i : in_order v g => is_own_test g p.`handshake i => !is_own_test g p.`handshake 1 =>
  heard_hello_of g (target p) p.`other => attacked p = Ephemeral =>
  p.`serves = ((session g (target p)).`role = Server) => is_linked v p g SsE.
proof.
move=> order ^ tested [[^ acc [alive staged] _] _] late + kem serves.
have depends : forall j, is_own_test g p.`handshake j => !early j /\ depends_on SsE (request g (target p) (StageKey j)).
- move=> j ^ mine [[[_ due] _] _]; have /= -> := request_depends v g _ (StageKey j) SsE order alive due.
  by move: mine late due; move: (is_own_test _ _) (session g _); clear; smt().
have /= -> := heard_hello g (target p) p.`other; case=> alive' heard.
have /= [greeted _] := stage_hello v g _ i Server order acc _; first by have [->] := depends i tested.
have := own_recipient _ _ SsE (own_messages_of v g _ order alive).
have := own_recipient _ _ SsE (own_messages_of v g _ order alive').
have := hellos_hold (messages (session g (target p))); have := hellos_hold (messages (session g p.`other)).
rewrite /is_linked /misses /peer_of /parties /sender /holder /receiver /drawn /is_right_key /draw_for.
rewrite /public_values_in -/(attacked p) /= kem serves /=; move: greeted heard depends alive alive'.
rewrite -/(target p); move: (is_own_test _ _) (request g) depends_on has_ciphertext has_recipient kem_ciphertext.
by move: recipient has_hello hello share_in ciphertext_in (live g) (target p); clear; smt().
qed.

lemma implicit_linked v p g i : in_order v g => is_own_test g p.`handshake i =>
  let x = session g (target p) in
  (forall j, is_own_test g p.`handshake j => is_implicit x j) => !peer_corrupted g (target p) i =>
  attacked p = LongTerm => is_linked v p g (long_term_source (flow_in x) x.`role (again p)).
proof.
move=> order ^ tested [[[alive staged] _] [_ renewed]] x implicit + kem.
pose s := long_term_source (flow_in x) x.`role (again p).
have source : forall j, is_own_test g p.`handshake j => peer_source (flow_in x) x.`role j = s.
- by move=> j [_ [_]]; rewrite /s /again => <-.
have depends : forall j, is_own_test g p.`handshake j => depends_on s (request g (target p) (StageKey j)).
- move=> j ^ mine [[acc _] _]; rewrite -(source j mine).
  exact (implicit_depends v g _ j order acc (implicit j mine)).
have now : current g (request g (target p) (StageKey i)) by rewrite current_request; split.
have /= [_ [_ [+ _]]] := request_messages v g _ s order now (depends i tested); rewrite /request /= -/x => sent.
 have named := ciphertext_has_recipient _ _ sent.
have [# lasting sends draws] : s <> SsE /\ x.`role = encapsulator s /\ draw_for (flow_in x) s = drawn p.
- by move: renewed; rewrite /s /drawn /again kem -/(target p) -/x; move: (is_second _); clear; smt().
have /= [party key] := known_peer v g _ s order alive lasting sends named.
rewrite /peer_corrupted /pid /= -/x (source i tested) named /= => honest.
move: alive party key; rewrite -/(target p) -/x => alive party key.
by rewrite /is_linked /misses /peer_of /parties /sender /holder -/(attacked p) /= kem /= -/x -/s alive key party draws
  sends sent honest.
qed.

lemma planned_linked v p g : in_order v g => as_planned p g => exists s, is_linked v p g s.
proof.
move=> order [[_ each]]; rewrite /site_of /= -/(target p).
case: (exists i, is_own_test g p.`handshake i) => //= -[i tested]; pose x := session g (target p).
have guarded : forall j, is_own_test g p.`handshake j => 1 <= j /\ is_renewed x j = again p /\
  ((origins g (target p) <> [] /\ !early j) \/ (is_implicit x j /\ !peer_corrupted g (target p) j)).
- move=> j [^ [[_ [+ _]] _] /each [_]]; rewrite /is_guarded /is_early_server /= -/(target p) -/x /again.
  by move: (origins _ _) (peer_corrupted _ _) (is_implicit x) (is_renewed x); clear; smt().
clear each; case _: (_ /\ origins g (target p) <> []) =>
  /= [[late /first_origin heard]|otherwise] [/eq_sym kem [origin serves]].
- by exists SsE; apply (passive_linked v p g i order tested) => //; [rewrite -origin | rewrite serves].
exists (long_term_source (flow_in x) x.`role (again p)).
case: (is_own_test g p.`handshake 1) => [first_|late].
- have [_ [renewed /= [[_ []] //|[implicit honest]]]] := guarded 1 first_.
  apply (implicit_linked v p g 1 order first_) => // j /guarded [positive [+ _]]; rewrite -renewed -/x.
  by move: positive implicit; clear; smt().
move: otherwise guarded; rewrite late /= => -> /= guarded; apply (implicit_linked v p g i order tested) => //.
- by move=> j /guarded [_ [_ [+ _]]]; rewrite /x.
by have [_ [_ []]] := guarded i tested.
qed.
