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
    (pairs (range 0 max_sessions) (pairs (sites r) (pairs [false; true] [false; true]))).

lemma random_plan_is_listed r : random_plan r = drat (plans r).
proof.
rewrite /random_plan /plans -drat_map -!drat_pairs /random_site /sites drat_range drat_bools.
by case: (kem_of r = Ephemeral) => _; rewrite -?drat_pairs.
qed.

op is_site (r : route) (s : site) = if kem_of r = Ephemeral then 0 <= s.`1 < max_sessions else s = (0, false).

op is_plan (p : plan) = 0 <= p.`target < max_sessions /\ is_site p.`branch (p.`other, p.`serves).

lemma sites_mem r (s : site) : s \in sites r <=> is_site r s.
proof. by rewrite /sites /is_site; case: (kem_of r = Ephemeral) => _ //; rewrite pairs_mem mem_range /#. qed.

lemma plans_mem r p : p \in plans r => p.`branch = r /\ is_plan p.
proof.
case/mapP=> x [+ ->]; rewrite !pairs_mem mem_range sites_mem /is_plan /plan_at /= => -[-> [+ _]].
by case: (x.`2.`1).
qed.

lemma guessed_mem r n (x : plan * int) : x \in random_plan r `*` drange 0 n =>
  x.`1.`branch = r /\ is_plan x.`1 /\ 0 <= x.`2 < n.
proof. by rewrite supp_dprod random_plan_is_listed supp_drat supp_drange => -[/plans_mem [-> ->]]. qed.

lemma forging_plan p : forges p.`branch => attacked p = LongTerm /\ sender p = p.`target.
proof. smt(). qed.

(* The recipient is not the holder, whose key is pk. *)
op misses (p : plan) (u : party) (pk : pkey) (to : party * pkey) =
  to.`2 <> pk \/ (attacked p = LongTerm /\ to.`1 <> u).

(* The sender has encapsulated the secret s to the holder's key, which is not corrupted. The target
   is the sender or has received its ciphertext, and each of its tested keys takes in s. *)
op is_linked (v : view) (p : plan) (g : books) (s : source) =
  let x = session g p.`target in let y = session g (sender p) in let u = peer_of p g in
  live g (sender p) /\ is_used s /\ kem_for s = attacked p /\
  y.`role = encapsulator s /\ ciphertext_place s < size y.`state /\
  !misses p u (v.`public_key (attacked p) (holder p u)) (recipient s y.`state) /\
  0 <= u < parties p.`branch /\ (attacked p = LongTerm => !(u \in g.`corrupted)) /\
  (forall i, is_own_test g p.`target i => layer_of s <= stage_layer i) /\
  (p.`target = sender p \/
   (s = SsE /\ x.`role = Client /\ p.`target = receiver p /\ kem_ciphertext s x.`state =
     kem_ciphertext s y.`state)).

lemma passive_linked v p g i : in_order v g => is_own_test g p.`target i =>
  (forall j, is_own_test g p.`target j => !early j) => heard_hello_of g p.`target p.`other =>
  attacked p = Ephemeral => p.`serves = ((session g p.`target).`role = Server) => is_linked v p g SsE.
proof.
move=> order ^ tested [[[alive staged] _] _] late + kem serves.
have /= -> := heard_hello g p.`target p.`other; case=> alive' heard.
have := stage_fits _ i (shape_of v g _ order alive) staged; have := late i tested.
have := own_share _ _ (own_messages_of v g _ order alive).
have := own_share _ _ (own_messages_of v g _ order alive').
rewrite /is_linked /misses /peer_of /parties /sender /holder /receiver /recipient /kem_key /kem_ciphertext.
rewrite /public_values_in -/(attacked p) /= kem serves /=.
move: heard late alive alive'; case _: ((session g p.`target).`role) => /= role; rewrite ?role /=;
  by move: role; move: (is_own_test _ _) (key_in SsE) (live g) (session g _) (session g p.`other); clear; smt().
qed.

lemma implicit_linked v p g i : in_order v g => is_own_test g p.`target i =>
  let x = session g p.`target in
  (forall j, is_own_test g p.`target j => is_implicit x.`role j) => !peer_corrupted g p.`target =>
  attacked p = LongTerm => is_linked v p g (peer_source x.`role).
proof.
move=> order ^ tested [[^ acc [alive _] _] _] /= implicit + kem; have [used _] := implicit i tested.
have /= [long [u [named_u [party key]]]] := implicit_peer v g _ i order acc (implicit i tested).
rewrite /peer_corrupted named_u /= => honest.
rewrite /is_linked /misses /peer_of /parties /sender /holder -/(attacked p) /= kem /= named_u /= alive used key
  honest /=.
by move: implicit party long; move: (is_own_test _ _) (session g _); clear; smt().
qed.

lemma planned_linked v p g : in_order v g => as_planned p g => exists s, is_linked v p g s.
proof.
move=> order [[_ each]]; rewrite /site_of /=.
case: (exists i, is_own_test g p.`target i) => //= -[i tested].
have guarded : forall j, is_own_test g p.`target j => 1 <= j /\
  ((origins g p.`target <> [] /\ !early j) \/ (is_implicit (session g p.`target).`role j /\
    !peer_corrupted g p.`target)).
- move=> j [^ [[_ [-> _]] _] /each [_]]; rewrite /is_guarded /is_early_server /=.
  by move: (origins _ _) (peer_corrupted _ _) (session g _); clear; smt().
clear each; case _: (_ /\ origins g p.`target <> []) =>
  /= [[late /first_origin heard]|otherwise] [/eq_sym kem [origin serves]].
- exists SsE; apply (passive_linked v p g i order tested) => //; [| by rewrite -origin | by rewrite serves].
  by move=> j ^ /guarded [+ _]; move: late; move: (is_own_test _ _); clear; smt().
exists (peer_source (session g p.`target).`role).
have := guarded 1; move: guarded otherwise tested; pose own := is_own_test g p.`target.
move=> guarded otherwise tested first_; apply (implicit_linked v p g i order tested) => //; rewrite -?/own.
- move=> j mine; have := guarded j mine; move: first_ otherwise.
  by move: (own 1) (origins _ _) (peer_corrupted _ _) (session g _); clear; smt().
have := guarded i tested; move: first_ otherwise.
by move: (own 1) (origins _ _) (peer_corrupted _ _) (session g _); clear; smt().
qed.
