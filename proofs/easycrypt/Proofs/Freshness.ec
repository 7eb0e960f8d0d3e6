(* From the paper's freshness and malicious acceptance to the cases of the proof. *)
require import AllCore List.
require import Sampling Session Primitives Assumptions Variants Kemtls Simulator KeyTree Reductions Bound.
require import Invariant Partners TargetGuess ChallengeInjection Finished.

lemma passive_covered v g : in_order v g => collisions g = [] => all_tests_passive g = covered false g.
proof.
move=> order distinct; rewrite /covered /is_guarded distinct /= eq_iff.
by split=> each n i ^ tested [acc _]; have := each n i tested; have := passive_has_origin v g n i order acc;
  case: (early i) => //= _ ->.
qed.

lemma meets_by_level g n i j l : meets g n i j l =
  if l = NoFs then
    if (session g n).`role = Client then !peer_corrupted g n i
    else passive g n i /\ !((session g n).`owner \in g.`corrupted)
  else passive g n i \/ (l = Wfs2 /\ !peer_corrupted g n i) \/ (l = Fs /\ !peer_corrupted_before g n j).
proof. by case: l. qed.

(* The table gives a stage more than wfs1 on acceptance exactly where the proof can. *)
lemma weakly_fresh_guarded v g n i : in_order v g => accepted g n i =>
  let level = secrecy (session g n) i i in
  meets g n i i (if level = Fs then Wfs2 else level) = is_guarded true g n i.
proof.
move=> order ^ acc [alive staged]; have := passive_has_origin v g n i order acc.
have := shape_of v g n order alive; move: staged.
rewrite /is_guarded /= meets_by_level.
by move: (passive _ _ _) (origins _ _) (peer_corrupted _ _ _) (session g n); clear; smt().
qed.

lemma weakly_fresh_covered v g : in_order v g => collisions g = [] =>
  all_tests_weakly_fresh g = covered true g.
proof.
move=> order distinct; rewrite /covered distinct /= eq_iff.
by split=> each n i ^ tested [acc _]; have := each n i tested;
  have /= <- := weakly_fresh_guarded v g n i order acc.
qed.

(* A party that was corrupted before some acceptance is corrupted, and was before each later one. *)
op is_dated (g : books) = forall n j u, (n, j, u) \in g.`preceded =>
  u \in g.`corrupted /\ forall j', 2 <= j <= j' => live g n => j' <= (session g n).`stage => (n, j', u) \in g.`preceded.

lemma serve_dated v c value g k q : is_dated g => is_dated (serve v c value g k q).`1.
proof.
move=> dated n j u; have [_ [_ [_ [_ [corrupted [preceded late]]]]]] := serve_grows v c value g k q.
case: ((n, j, u) \in g.`preceded) => [/dated [gone after] _|new].
- rewrite corrupted //= => j' later alive staged.
  have [[before reached]|//] := late n j' u gone alive _; first by move: later staged; clear; smt().
  exact/preceded/after.
clear corrupted preceded late; case: q => [u' p r cf|n' m|n' i|u'|n' i] /=.
- by case: (may_open g u') => _ /=; rewrite /open_session /= new.
- case: (may_send g n' m) => /= [[alive _]|_]; last by rewrite new.
  move: (reaction_to _ _ _ _ _) => r; rewrite {1}/record_step /= mem_cat new /=.
  case: (r.`outcome = Accepted) => // accepts ^ listed /mapP [u' [gone /= [#] <<- stage <<-]].
  split=> [|j' later _]; first by rewrite /record_step.
  rewrite session_after_step //= -stage => earlier; rewrite (_ : j' = j) 1:/#.
  by rewrite /record_step /= accepts mem_cat listed.
- by case: (accepted g n' i) => _ /=; rewrite /record_reveal /= new.
- by case: (is_party u') => _ /=; rewrite /record_corrupt /= new.
by case: (may_test g n' i) => _ /=; rewrite /record_test /= new.
qed.

(* Where nothing was maliciously accepted, fs adds no fresh stage: the session has a partner. *)
lemma honest_peer_was_heard v g n j : in_order v g => is_dated g => !some_malicious_acceptance g =>
  let x = session g n in
  authenticates x => checks_at x <= j => accepted g n j => !peer_corrupted_before g n j =>
  exists m, heard_hello_of g n m.
proof.
move=> order dated honest x checks later [alive staged] uncorrupted.
have late : 4 <= checks_at x by clear; smt().
have acc : accepted g n (checks_at x) by split=> //; move: late later staged; rewrite -/x; move: (checks_at x); clear;
  smt().
have [m [partner _]] : has_due_partner g n (checks_at x).
- apply negbNE; move: honest; apply contra => alone; exists n (checks_at x); split=> //.
  exists (checks_at x); rewrite alone acc /=; split; first by move: checks; rewrite -/x; clear; smt().
  move: uncorrupted; apply contra; rewrite /peer_corrupted_before -/x (same_peer x j (checks_at x)).
  + by move: late later; move: (checks_at x); clear; smt().
  by case: (pid _ _) => //= u /dated [_]; apply => //; move: late later staged; move: (checks_at x); clear; smt().
by exists m; apply (partner_was_heard v g n m (checks_at x) order) => //; move: late; move: (checks_at x); clear; smt().
qed.

lemma fresh_covered v g : in_order v g => is_dated g => collisions g = [] =>
  !some_malicious_acceptance g => all_tests_fresh g = covered true g.
proof.
move=> order dated distinct honest; rewrite -(weakly_fresh_covered v) // eq_iff.
split=> each n i ^ tested [^ acc [alive staged] _]; have /= [unrevealed reason] := each n i tested.
- rewrite unrevealed /=; case: reason => j [later [acc']].
  have /= := honest_peer_was_heard v g n j order dated honest; rewrite acc' /=.
  have : (exists m, heard_hello_of g n m) => passive g n i by case=> m heard; exists m; right.
  rewrite !meets_by_level.
  move: later; move: (passive _ _ _) (exists m, heard_hello_of g n m) (peer_corrupted _ _ _).
  by move: (peer_corrupted_before _ _ _) (session g n); clear; smt().
split=> //; exists i; rewrite acc /=; move: reason; case: (secrecy _ _ _) => //= -[-> //|uncorrupted].
right; move: uncorrupted; rewrite /peer_corrupted /peer_corrupted_before.
by case: (pid _ _) => //= u; apply contra => /dated [].
qed.

op has_greeted (g : books) (n : int) = live g n /\ has_hello (session g n).`role (messages (session g n)).

op own_hello (g : books) (n : int) = hello (session g n).`role (messages (session g n)).

(* Two sessions sent the same hello. *)
op repeated_hello (g : books) =
  exists m m', m <> m' /\ has_greeted g m /\ has_greeted g m' /\ own_hello g m = own_hello g m'.

lemma hellos_differ v g : in_order v g => distinct_nonces v.`nonces => !repeated_hello g.
proof.
move=> ^ order [few _] distinct; apply/negP => -[m m' [differ [[alive long] [[alive' long'] same]]]].
apply/differ/(same_nonce v g) => //; first by move: alive few; clear; smt().
have := own_nonce _ _ (own_messages_of v g m order alive) long.
have := own_nonce _ _ (own_messages_of v g m' order alive') long'.
by move: same; rewrite /own_hello /public_values_in /= => -> -> ->.
qed.

op is_deceived_in (h : int) = is_deceived (plan_at Explicit h (0, false) false false).

lemma malicious_is_unpartnered v g : in_order v g => collisions g = [] => !repeated_hello g =>
  some_malicious_acceptance g => exists h, 0 <= h < max_handshakes /\ is_deceived_in h g.
proof.
move=> order distinct unique [t i [^ [alive staged] _ [j [due [+ [alone uncorrupted]]]]]]; pose x := session g t.
have [checks [->> [earlier kept]]] : authenticates x /\ j = checks_at x /\ i <= checks_at x /\
  (early i => pdk (flow_in x)).
- by move: due; rewrite -/x; clear; smt().
case=> _ [_ reached]; have [_ [_ /iffRL /(_ reached) checked]] := checking_stage x (shape_of v g t order alive).
have /= := handshake_range v g t (checks_at x) order alive; rewrite -/x; move: (handshake_of _ _) =>
  h [within [own second]].
exists h; split; first exact within.
pose p := plan_at Explicit h (0, false) false false.
have [# mine checker] : target p = t /\ is_checker p x by rewrite /is_checker /target /again /p /plan_at /= own second.
have /= := checker_knows_peer v p g order _; first by rewrite /attacked /p /plan_at.
rewrite mine -/x alive checker (ltzW _ _ checked) /= => -[_ [peer _]].
move: uncorrupted; rewrite /is_deceived_in -/p /is_deceived /peer_corrupted_before /= mine -/x peer /= => ->.
rewrite distinct alive checked checker /= => m; move: alone; apply contra => -[same differ].
have partner : partners g t m i.
- split; last exact differ.
  apply (earlier_sid v _ _ _ _ _ order same) => [|/kept]; last by rewrite /x => ->.
  by move: staged earlier; move: (checks_at x); clear; smt().
exists m; split=> //; case: (replayable (session g t).`role i) => once; [by left | right => m' partner'].
have late : early i => (session g t).`role = Server by move: once; clear; smt().
apply negbNE; move: unique; apply contra => two; exists m' m; rewrite two /has_greeted /own_hello.
have := partner_was_heard v _ _ _ _ order late partner; have := partner_was_heard v _ _ _ _ order late partner'.
have /= -> := heard_hello g t m; have /= -> := heard_hello g t m'.
by move=> [# -> role _ -> _ <-] [# -> role' _ -> _ <-]; rewrite role role'.
qed.

(* The sites at which a covered attack can test a handshake. *)
op cases (wide : bool) : (kem * site) option list =
  None :: map (fun s => Some (Ephemeral, s)) (sites Passive) ++
  map (fun s => Some (LongTerm, s)) (if wide then sites Implicit else []).

lemma sites_uniq r : uniq (sites r).
proof. by rewrite /sites; case: (kem_of r = Ephemeral) => // _; apply allpairs_uniq => //; apply range_uniq. qed.

lemma cases_uniq wide : uniq (cases wide).
proof.
rewrite /cases /= mem_cat !mapP /= cat_uniq !map_inj_in_uniq // sites_uniq /=; split.
- by apply/hasPn => x /mapP [s [_ ->]]; rewrite mapP.
by case: wide => // _; apply sites_uniq.
qed.

lemma covered_case v wide h g : in_order v g => covered wide g => site_of g h \in cases wide.
proof.
move=> ^ order [few _] [_ each]; rewrite /site_of /cases /=; pose t := session_of h.
case: (exists i, is_own_test g h i) => //= -[i own]; rewrite mem_cat.
case: (!is_own_test g h 1 /\ origins g t <> []) => /= [[_ /first_origin [alive _]]|otherwise].
- left; apply/mapP; exists (head witness (origins g t), (session g t).`role = Server).
  by rewrite sites_mem /is_site /kem_of /=; move: alive few; move: (head _ _); clear; smt().
right; suff -> : wide by done.
have := each t 1; have := each t i; move: own otherwise; rewrite /is_own_test /is_guarded /is_early_server /= -/t.
by move: (is_tested g t) (is_revealed g t) (origins g t) (peer_corrupted g t) is_implicit is_renewed; clear; smt().
qed.
