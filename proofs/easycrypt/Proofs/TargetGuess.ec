(* Which plans there are, and how a game that ends as planned links the target to the challenge. *)
require import AllCore List.
require import Session Primitives Assumptions Variants Kemtls Simulator KeyTree Reductions.
require import Invariant Partners.

op is_site (r : route) (s : site) =
  if kem_of r = Ephemeral then 0 <= s.`1 < max_sessions /\ s.`2 = 0
  else 0 <= s.`2 < max_parties /\
    if s.`3 then pdk /\ r = Implicit /\ 0 <= s.`1 < max_sessions else s.`1 = 0.

op is_plan (p : plan) = 0 <= p.`target < max_sessions /\ is_site p.`branch (p.`other, p.`named, p.`serves).

lemma sites_mem r (s : site) : s \in sites r <=> is_site r s.
proof.
case: s => m u b; rewrite /sites /is_site; case: (kem_of r = Ephemeral) => _ /=.
- rewrite allpairsP; split=> [[x] /= [/mem_range ? [_ [-> [-> _]]]] //|?].
  by exists (m, b); rewrite /= mem_range /#.
rewrite mem_cat mapP allpairsP; split=> [[[x]|[x]] /=|?]; rewrite ?mem_range; 1,2: smt().
case: (b) => ?; [right; exists (m, u) | left; exists u]; rewrite /= !mem_range /#.
qed.

lemma plan_at_is_plan r t s f c : 0 <= t < max_sessions => s \in sites r =>
  is_plan (plan_at r t s f c).
proof. by move=> within /sites_mem; rewrite /is_plan /plan_at /= within; case: s. qed.

lemma plans_mem r p : p \in plans r => p.`branch = r /\ is_plan p.
proof.
case/flattenP=> ps [/allpairsP [ts [/mem_range ? [? ->]]]] /allpairsP [fc [_ [_ ->]]].
by rewrite /= plan_at_is_plan // /plan_at.
qed.

(* The sender has encapsulated the secret s to the holder's key, which is not corrupted. The target
   is the sender or has received its ciphertext, and each of its tested keys takes in s. *)
op is_linked (v : view) (p : plan) (g : books) (s : source) =
  let x = session g p.`target in let y = session g (sender p) in
  live g (sender p) /\ is_used s /\ kem_for s = attacked p /\
  y.`role = encapsulator s /\ ciphertext_place s < size y.`state /\
  kem_key s y.`state = v.`public_key (attacked p) (holder p) /\
  (attacked p = LongTerm => !(holder p \in g.`corrupted) /\ (mutual => y.`owner <> holder p)) /\
  source_for p p.`target x.`role = s /\
  (forall i, is_tested g p.`target i => layer_of s <= stage_layer i) /\
  (p.`target = sender p \/
   (x.`role <> encapsulator s /\ (if s = SsE then p.`target else x.`owner) = holder p /\
    kem_ciphertext s x.`state = kem_ciphertext s y.`state)).

lemma early_linked v p g : in_order v g => pdk => is_tested g p.`target 1 =>
  let x = session g p.`target in
  x.`role = Server => heard_hello_of g p.`target p.`other => !(x.`owner \in g.`corrupted) =>
  attacked p = LongTerm => p.`named = x.`owner => p.`serves => is_linked v p g SsS.
proof.
move=> order is_early [[alive _] _] /= server + honest kem host serves.
have /= -> := heard_hello g p.`target p.`other; rewrite server /opposite /=.
case=> alive' [^ client ->]; rewrite /hello_place /= => -[long [long' [same _]]].
have place : key_place SsS = 0 /\ ciphertext_place SsS = 0 by move: is_early; clear; smt().
have /= := own_certificate _ _ SsS (own_messages_of v g _ order alive) _ _ _; 1..3: smt().
have /= := own_certificate _ _ SsS (own_messages_of v g _ order alive') _ _ _; 1..3: smt().
rewrite /is_linked /source_for /sender /holder /= kem serves host /= client server alive' honest.
rewrite /kem_key /kem_ciphertext /key_holder /public_values_in; case: place => -> ->; rewrite same long' /=.
move: client server is_early; move: (nth _ _ _) (is_tested _ _); clear; smt().
qed.

lemma passive_linked v p g i : in_order v g => is_tested g p.`target i =>
  (forall j, is_tested g p.`target j => !early j) => heard_hello_of g p.`target p.`other =>
  attacked p = Ephemeral => p.`serves = ((session g p.`target).`role = Server) => is_linked v p g SsE.
proof.
move=> order ^ tested [[alive staged] _] late + kem serves.
have /= -> := heard_hello g p.`target p.`other; case=> alive' heard.
have := stage_fits _ i (shape_of v g _ order alive) staged; have := late i tested.
have := own_share _ _ (own_messages_of v g _ order alive).
have := own_share _ _ (own_messages_of v g _ order alive').
rewrite /is_linked /source_for /sender /holder /kem_key /kem_ciphertext /public_values_in /= kem serves /=.
move: heard late alive alive'; case _: ((session g p.`target).`role) => /= role; rewrite ?role /=;
  by move: role; move: (is_tested _ _) (key_in SsE) (live g) (session g _) (session g p.`other); clear; smt().
qed.

lemma implicit_linked v p g i : in_order v g => is_tested g p.`target i =>
  let x = session g p.`target in
  (forall j, is_tested g p.`target j => is_implicit x.`role j) => !peer_corrupted g p.`target =>
  attacked p = LongTerm => p.`named = oget (pid x) => !p.`serves => is_linked v p g (peer_source x.`role).
proof.
move=> order ^ tested [^ acc [alive _] _] /= implicit + kem peer serves; have [used _] := implicit i tested.
have /= [long [u [named_u [_ [another key]]]]] := implicit_peer v g _ i order acc (implicit i tested).
rewrite /peer_corrupted named_u /= => honest.
rewrite /is_linked /source_for /sender /holder /= kem serves /= peer named_u /= alive used key honest /=.
by move: implicit another long; move: (is_tested _ _) (session g _); clear; smt().
qed.

lemma planned_linked v p g : in_order v g => as_planned p g => exists s, is_linked v p g s.
proof.
move=> order [[_ each]]; rewrite /site_of /=.
case: (exists i, is_tested g p.`target i) => //= -[i tested].
have guarded : forall j, is_tested g p.`target j => 1 <= j /\ is_guarded true g p.`target j.
- move=> j ^ [[_ [-> _]] _] /each [_]; rewrite /is_guarded /=.
  by case=> [[-> early_]|[_ ->]] //=; left => /early_ [_ ->].
clear each; case: (pdk /\ is_tested g p.`target 1) => /= [[is_early first_]|late].
- have [_] := guarded 1 first_; rewrite /is_guarded /= (_ : early 1) //=.
  case: ((session g p.`target).`role = Server) => /= [server|client [implicit honest]].
  + case=> [[/first_origin heard honest]|[+ _]]; last by rewrite server; clear; smt().
    case=> /eq_sym kem [# origin /eq_sym host serves]; exists SsS.
    by apply (early_linked v p g order is_early first_ server) => //; [rewrite -origin | rewrite -serves].
  case=> /eq_sym kem [# _ /eq_sym peer serves]; exists (peer_source (session g p.`target).`role).
  apply (implicit_linked v p g i order tested) => //; last by rewrite -serves.
  by move=> j _; move: implicit; clear; smt().
case: (origins g p.`target = []) => /= [none|/first_origin heard] [/eq_sym kem [# origin peer serves]].
- exists (peer_source (session g p.`target).`role); apply (implicit_linked v p g i order tested) => //.
  + by move=> j /guarded [_]; rewrite /is_guarded /= none /= => -[].
  + by have [_] := guarded i tested; rewrite /is_guarded /= none /= => -[].
  + by rewrite peer.
  by rewrite -serves.
exists SsE; apply (passive_linked v p g i order tested) => //; [| by rewrite -origin | by rewrite serves].
by move=> j ^ /guarded [+ _]; move: late; move: (is_tested _ _); clear; smt().
qed.
