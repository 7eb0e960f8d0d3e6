(* A wrong partner takes a forgery, unless the hash collides or two runs or parties draw one public value. *)
require import AllCore FMap List Distr StdOrder.
require import WgPrimitives WgHandshake WgParties WgGame WgPlans WgAssumptions WgSimulator WgReductions WgBound.
require import WgSetups WgBooks WgPlanning.
import RealOrder.

(* ---- Twins ---- *)

op spk_in (s : secrets) (u : party) = public_key (s (Ssk u)).
op epk_in (s : secrets) (i : run) = ephemeral_key (s (Esk i)).
op ct2_in (s : secrets) (i r : run) = (encapsulate_ephemeral (epk_in s i) (s (E r))).`1.

op repeats (f : 'a -> 'b) (xs : 'a list) = has (fun x => has (fun y => x <> y /\ f x = f y) xs) xs.

op has_twins (s : secrets) =
  repeats (spk_in s) parties \/ repeats (epk_in s) runs \/ has (fun i => repeats (ct2_in s i) runs) runs.

lemma no_repeats (f : 'a -> 'b) xs x y : !repeats f xs => x \in xs => y \in xs => f x = f y => x = y.
proof. by move=> /hasPn each /each /= /hasPn others /others /= /#. qed.

lemma mu_repeats (f : secrets -> 'a -> 'b) xs chance : 0%r <= chance =>
  (forall x y, x \in xs => y \in xs => x <> y => mu setups (fun s => f s x = f s y) = chance) =>
  mu setups (fun s => repeats (f s) xs) <= (size xs)%r * ((size xs)%r * chance).
proof.
move=> ? each; apply (mu_has_leM (fun s x => has (fun y => x <> y /\ f s x = f s y) xs) setups) => x ? /=.
apply (mu_has_leM (fun s y => x <> y /\ f s x = f s y) setups) => y ? /=.
by case: (x = y) => [_|differ] /=; [rewrite mu0 | rewrite each].
qed.

lemma mu_twins : mu setups has_twins <= twins.
proof.
have either : forall (p q : secrets -> bool) x y,
  mu setups p <= x => mu setups q <= y => mu setups (fun s => p s \/ q s) <= x + y.
- move=> p q x y ? ?; rewrite (mu_or setups p q); apply/ler_naddr/ler_add => //.
  by rewrite oppr_le0 ge0_mu.
rewrite /twins /all_runs -size_runs -size_parties -RField.addrA.
apply (either (fun s => repeats (spk_in s) parties)).
- apply mu_repeats => [|u v ? ? ?]; first exact ge0_mu.
  by rewrite /same_spk -(mu_two_secrets (Ssk u) (Ssk v)) ?mem_all_secrets.
apply (either (fun s => repeats (epk_in s) runs)).
- apply mu_repeats => [|i j ? ? ?]; first exact ge0_mu.
  by rewrite /same_epk -(mu_two_secrets (Esk i) (Esk j)) ?mem_all_secrets.
apply (mu_has_leM (fun s i => repeats (ct2_in s i) runs) setups) => i ? /=.
apply (mu_repeats (fun s => ct2_in s i)) => [|r r' ? ? ?]; first exact ge0_mu.
by rewrite /same_ct2 -(mu_three_secrets (Esk i) (E r) (E r')) ?mem_all_secrets.
qed.

(* ---- What the challenger has made sure of ---- *)

op is_resolved (s : secrets) (it : peer) =
  forall u, u \in parties => spk_in s u = key_of_peer (outputs_of s) it => exists v, v \in parties /\ it = Party v.

lemma peer_is_resolved s it : is_resolved s (resolved_peer (outputs_of s) it).
proof.
rewrite /resolved_peer /=; pose owners := filter _ parties.
have named : forall p, p \in map Party owners => is_resolved s p.
- by move=> p /mapP [v] [/mem_filter [_ ?] ->] u _ _; exists v.
case: (it \in map Party owners) => [/named //|_]; case _: owners => [none|v rest some]; last by apply named;
  rewrite some.
by move=> u ? /= same; have : u \in owners; [rewrite mem_filter /= -same /outputs_of /outputs_with | rewrite none].
qed.

op names_initiator (v : view) (k : schedule) = unseal (k Kappa3) (h3 v) (ltk v k) = Some (name_of v.`spk_i).

op [smt_opaque] is_vetted (s : secrets) (b : books) =
  (forall it x, b.`sessions.[it] = Some x => is_resolved s x.`setting.`peer) /\
  forall x, x \in b.`keyed => names_initiator (view_of (outputs_of s) x) (keys_of s x).

lemma stays_vetted s b q : opens_what_is_sealed => in_order b => is_vetted s b =>
  let asked = resolved (outputs_of s) q in
  is_vetted s (advance b asked (succeeds (outputs_of s) (keys_of s) b asked)).
proof.
move=> opens order [peers names] /=; rewrite /is_vetted /advance /succeeds /=.
case _: (subject b _) => //= x found; split=> [it y|y].
- rewrite get_setE; case: (it = x.`run) => [_ /= <-|_ /peers //]; move: found.
  have old : forall it c z, session_if b it c = Some z => is_resolved s z.`setting.`peer.
  - by move=> it' c z; rewrite /session_if; case: (oapp c false b.`sessions.[it']) => // _ /peers.
  case: q => //= [it' c|it' c p|it' p|it'|it'|it']; rewrite /start /=.
  - by case: (_ /\ _) => //= <- /=; apply peer_is_resolved.
  - by case: (_ /\ _) => //= <- /=; apply peer_is_resolved.
  - by case _: (session_if _ _ _) => //= z /old ? <-.
  - exact old.
  - exact peers.
  exact old.
pose asked := resolved _ q; case: (passes (view_of (outputs_of s) x) (keys_of s x) asked /\ derives_keys asked) =>
  [[passed derives] [->|/names //]|_ /names //].
have [_ [_ [_ [_ [_ [+ _]]]]]] := subject_is _ _ _ order found; move: passed derives.
rewrite /derives_keys /get_as_Respond /get_as_ReadResponse; rewrite /asked; case: (resolved _ q) => //=.
- by move=> latest; rewrite /takes_hello => [#].
move=> _ initiates; rewrite /names_initiator /ltk (: (view_of (outputs_of s) x).`side = Initiator) /= ?opens //.
by rewrite /view_of.
qed.

(* ---- The associated data binds both public keys ---- *)

lemma data_binds v w k l : v.`side <> w.`side => k Kappa3 = l Kappa3 =>
  names_initiator v k => names_initiator w l => sent_data w l = checked_data v k =>
  !has hashes_collide (zip (hashed v k) (hashed w l)) => v.`spk_i = w.`spk_i /\ v.`spk_r = w.`spk_r.
proof.
move=> sides same named named' data.
have binds : forall m m', !hashes_collide (m, m') => hash m = hash m' => m = m' by rewrite /hashes_collide /#.
rewrite /hashed /= !negb_or => [#] /binds to10 /binds to9 /binds to6 /binds to5 /binds to4 /binds to3 /binds to2 names.
have same9 : h9 v k = h9 w l.
- move: data; rewrite /sent_data /checked_data (: (w.`side = Initiator) = !(v.`side = Initiator)).
  - by case: (v.`side) sides; case: (w.`side).
  case (v.`side = Initiator) => side; first by move=> /= ->.
  by move=> /= /eq_sym /to10 [#] /=.
have /= [/to6 /= [/to5 /= [/to4 /= [same3 sealed] _] _] _] := to9 same9.
have /= [/to2 /= -> _] := to3 same3; move: named named' names.
by rewrite /names_initiator same same3 sealed => -> /=; rewrite /hashes_collide /name_of /= => ->.
qed.

lemma one_partner s b x y z : in_order b => !has_twins s => x \in b.`keyed => y \in b.`keyed => z \in b.`keyed =>
  y.`role <> x.`role => z.`role <> x.`role => identifier s y = identifier s x =>
    identifier s z = identifier s x => z = y.
proof.
move=> order; rewrite /has_twins !negb_or => [#] _ epks /hasPn cts keyed_x keyed_y keyed_z role_y role_z same_y same_z.
have listed : forall w, w \in b.`keyed => w.`run \in runs.
- by case: order => sessions [keyed _] w /keyed [/sessions [_ []]].
apply (one_keyed_session b) => //; move: same_y same_z.
rewrite /identifier /inputs /= => [#] + _ _ + _ _ _ [#] + _ _ + _ _ _; rewrite /view_of /outputs_of /outputs_with /=.
case: (x.`role) role_y role_z; case: (y.`role) => //; case: (z.`role) => //=.
- move=> -> + -> => <- same; apply (no_repeats (ct2_in s x.`run) runs); rewrite ?listed //.
  exact/cts/listed.
by move=> <- _ same _; apply (no_repeats (epk_in s) runs); rewrite ?listed.
qed.

lemma unbound_collides s b : in_order b => is_vetted s b => is_unbound s b =>
  has_twins s \/ hashes_collide (head witness (hash_collisions s b)).
proof.
move=> order [peers names]; rewrite /is_unbound /hash_collisions /= => [#] is_tested.
have [keyed_x before] := tested_is_keyed b order is_tested; case: (has_twins s) => //= distinct.
case _: (partner _ _) => //= y /partner_is [#] /before keyed_y other same wrong [honest _] [data|[z]]; last first.
- by move=> [#] /before keyed_z role_z same_z; rewrite (one_partner s b _ y z order distinct keyed_x).
move: same keyed_x other wrong honest data; rewrite /same_identifier; move: (oget b.`tested).`who => x.
move=> same keyed_x other wrong honest data; pose pairs := zip _ _.
suff : has hashes_collide pairs.
- rewrite has_count -size_filter; have := filter_all hashes_collide pairs.
  by case: (filter hashes_collide pairs) => //= ? ? [].
apply: contraLR wrong => apart; have := data_binds _ _ _ _ _ _ (names x keyed_x) (names y keyed_y) data apart.
- by rewrite /view_of /= eq_sym.
- by rewrite (same_keys s y x).
case: order => sessions [keyed _]; have hosted : forall w, w \in b.`keyed => host w \in parties.
- by move=> w /keyed [/sessions [_ [+ _]] _]; rewrite /runs /host => /allpairsP [[u n]] /= [#] ? _ ->.
have [/peers resolved_y _] := keyed y keyed_y; move: distinct; rewrite /has_twins negb_or => -[distinct _] keys.
have [to_x to_y] : spk_in s (host x) = key_of_peer (outputs_of s) y.`setting.`peer /\
                   key_of_peer (outputs_of s) x.`setting.`peer = spk_in s (host y).
- move: keys other; rewrite /view_of /=; move: (key_of_peer _ x.`setting.`peer) (key_of_peer _ y.`setting.`peer).
  by rewrite /outputs_of /outputs_with /=; case: (x.`role); case: (y.`role) => //= ? ? [<- <-].
have [v [party_v is_v]] := resolved_y _ (hosted x keyed_x) to_x.
move: honest to_x to_y; rewrite /predC /are_mutual is_v /get_as_Party /is_secret /outputs_of /outputs_with.
case: (x.`setting.`peer) => //= u; rewrite mem_all_secrets /= => -[party_u _] to_x to_y.
by split; apply (no_repeats (spk_in s) parties) => //; rewrite ?hosted // to_x.
qed.

lemma unbound_bound (A <: Attacker {-Challenger}) rs b &m : opens_what_is_sealed =>
  Pr[Secrecy(A).main(rs, b) @ &m : is_unbound Challenger.secrets Challenger.books] <=
  twins + Pr[HashCollision(ToHash(A)).main(b) @ &m : res].
proof.
move=> opens; rewrite Pr[mu_split (has_twins Challenger.secrets)]; apply ler_add.
- apply (ler_trans _ _ _ _ mu_twins); byphoare => //; proc.
  seq 1 : (has_twins Challenger.secrets) (mu setups has_twins) 1%r _ 0%r => //; first by rnd.
  by hoare; call (: true); auto => |>.
byequiv => //; proc; inline *; wp.
call (: ={glob Challenger} /\ in_order Challenger.books{1} /\ is_vetted Challenger.secrets{1} Challenger.books{1}).
- by proc; auto => |> &2 order vetted; rewrite ask_keeps_order //=; apply (stays_vetted _ _ q{2} opens order vetted).
- by proc; sp; if => //; auto => |> *; rewrite test_in_order.
auto => |> s _; rewrite no_books_in_order /=; split; first by rewrite /is_vetted /no_books /= => it x; rewrite emptyE.
by move=> _ books order vetted /(unbound_collides _ _ order vetted) [->|].
qed.
