(* The game, with tau in place of the identifier, and ending in the plan that fits. It differs from
   the game only if the KDF collides or two secrets are equal. *)
require import AllCore FMap List Distr StdOrder.
require import WgPrimitives WgHandshake WgParties WgGame WgPlans WgAssumptions WgSimulator WgReductions.
require import WgSetups WgBooks WgHops.
import RealOrder.

op [smt_opaque] senders =
  allpairs (fun it (x : _ * _) => (it, x.`1, x.`2)) runs (allpairs (fun u sigma => (u, sigma)) parties [true; false]).

op wrong_partners (r : reason) = if r = ByBinding then map Some runs else [None].

op [smt_opaque] plans (r : reason) =
  if r = ByPsk then map HidePsk (range 0 max_psks)
  else if r = ByEphemeralSecret then allpairs HideEphemeral runs runs
  else allpairs (fun (x : _ * _ * _) wrong => HideSent x.`1 x.`2 x.`3 wrong) senders (wrong_partners r).

op uses_long_term (r : reason) = r <> ByPsk /\ r <> ByEphemeralSecret.

op by_tau (s : secrets) (b : books) = same_tau (keys_of s) (oget b.`tested).`who.

op is_spoilt (s : secrets) (b : books) = has_repeat s \/ (b.`tested <> None /\ lookalikes s b <> []).

(* The tested run has a wrong partner, and yet no forgery of a one-time key: that partner's tag has the
   associated data that the run checks, or a second partner has used the key too. *)
op [smt_opaque] is_unbound (s : secrets) (b : books) =
  let a = oget b.`tested in
  let y = oget (partner (same_identifier s b) a) in
  b.`tested <> None /\ applies (same_identifier s b) b.`leaked a ByBinding /\
  (sent_data (view_of (outputs_of s) y) (keys_of s y) =
    checked_data (view_of (outputs_of s) a.`who) (keys_of s a.`who) \/
   exists z, z \in a.`keyed_before /\ z.`role <> a.`who.`role /\ same_identifier s b z /\ z <> y).

op is_unusable (r : reason) (s : secrets) (b : books) = is_spoilt s b \/ (r = ByBinding /\ is_unbound s b).

op [smt_opaque] usable_plan (j : job) (s : secrets) (b : books) =
  let p = oget (fitting_plan j (by_tau s b) b) in
  if suits p s /\ (needs_forgery j.`reason \/ !has_failed (real_knowledge p s) b) /\
     (j.`reason = ByBinding => !is_unusable ByBinding s b)
  then fitting_plan j (by_tau s b) b else None.

module FromSource : Queries = {
  import var Challenger

  proc ask = Challenger.ask

  proc test(it : run) : answer = {
    var x, tk_i, tk_r, exported;
    var answer <- Refused;
    if (may_test books it) {
      tk_i <$ random_key;
      tk_r <$ random_key;
      exported <$ random_key;
      books <- note_test books it;
      x <- source Simulation.job (by_tau secrets books) (oget books.`tested);
      answer <- Keys (if real then map (keys_of secrets x) final_labels else [tk_i; tk_r; exported]);
    }
    return answer;
  }
}.

module Planned (A : Attacker) = {
  proc main(j : job, real : bool) : plan option = {
    var guess;
    Challenger.secrets <$ setups;
    Challenger.real <- real;
    Challenger.books <- no_books;
    Simulation.job <- j;
    guess <@ A(FromSource).guess();
    return if guess then usable_plan j Challenger.secrets Challenger.books else None;
  }
}.

(* ---- Which sessions are compared ---- *)

lemma partner_is same a y : partner same a = Some y => y \in a.`keyed_before /\ y.`role <> a.`who.`role /\ same y.
proof.
rewrite /partner; pose fits := fun (y : session) => y.`role <> a.`who.`role /\ same y.
by have := mem_filter fits y a.`keyed_before; case: (List.filter _ _) => //= /#.
qed.

lemma no_partner same a :
  (partner same a = None) = !has (fun (y : session) => y.`role <> a.`who.`role /\ same y) a.`keyed_before.
proof. by rewrite /partner has_count -size_filter; case: (List.filter _ _) => //=; smt(size_ge0). qed.

lemma same_partner same same' a :
  (forall y, y \in a.`keyed_before => same y = same' y) => partner same a = partner same' a.
proof. by move=> alike; rewrite /partner; congr; apply eq_in_filter => y /alike /= ->. qed.

lemma same_plan j same same' b : (b.`tested <> None => forall y, y \in compared b => same y = same' y) =>
  fitting_plan j same b = fitting_plan j same' b.
proof.
rewrite /fitting_plan /compared /=; case: (b.`tested) => //= a alike.
have one : partner same a = partner same' a by apply same_partner; smt(mem_cat).
have -> : has same b.`revealed = has same' b.`revealed by rewrite !hasP; smt(mem_cat).
have -> : applies same b.`leaked a = applies same' b.`leaked a by apply fun_ext => -[] //=; rewrite one.
by case: (j.`reason) => //=; rewrite one.
qed.

lemma first_applies (fits : reason -> bool) rs r : ohead (filter fits rs) = Some r => fits r /\ r \in rs.
proof. by have := mem_filter fits r rs; case: (List.filter _ _) => //= /#. qed.

lemma fitting_is j same b p : fitting_plan j same b = Some p =>
  b.`tested <> None /\ !has same b.`revealed /\ applies same b.`leaked (oget b.`tested) j.`reason /\
  p = plan_for same b.`leaked (oget b.`tested) j.`reason.
proof.
have := first_applies (applies same b.`leaked (oget b.`tested)) j.`reasons j.`reason.
by rewrite /fitting_plan /=; move: (ohead _) => found /#.
qed.

(* ---- Sessions with one identifier ---- *)

lemma same_keys s x y l : identifier s x = identifier s y => get_as_GateKey l = None => keys_of s x l =
  keys_of s y l.
proof. by rewrite /keys_of /derive /mixed_before /identifier => -> ->. qed.

lemma sent_plan_fits s b x leaked wrong : in_order b => x \in b.`keyed => sent_is_secret leaked x =>
  let p = sent_plan leaked x wrong in
  (forall r, uses_long_term r => wrong \in wrong_partners r => p \in plans r) /\
  !has (mem (hidden_secrets p)) leaked /\ !is_off_plan (real_knowledge p s) x /\ (!has_repeat s => suits p s).
proof.
move=> [sessions [keyed _]] /keyed [#] /sessions [_ [is_run _]] _.
rewrite /sent_is_secret /sent_plan /get_as_Party; case _: (x.`setting.`peer) => //= u peer other [ssk hedged].
do !split.
- rewrite /plans /uses_long_term => r [-> ->] listed /=; apply/allpairsP.
  exists ((x.`run, u, is_secret leaked (Sigma (host x))), wrong); rewrite /= listed /=.
  apply/allpairsP; exists (x.`run, (u, is_secret leaked (Sigma (host x)))).
  rewrite /= is_run /=; apply/allpairsP; exists (u, is_secret leaked (Sigma (host x))).
  by case: ssk; rewrite mem_all_secrets /= => -> _ /=; case: (is_secret _ _).
- by rewrite hasP; move: ssk hedged; rewrite /is_secret /host /#.
- rewrite /is_off_plan /uses_hidden_ephemeral /real_knowledge /knowledge_of /hides_ephemeral /recipient /=.
  by rewrite peer /#.
move=> distinct; rewrite /suits /hides_ephemeral /has_own_r /= allP => it /=; rewrite mem_siblings /sender /=.
move=> [#] _ _ sibling _ differs; move: distinct; apply contra => equal.
by exists (R it) (R x.`run); rewrite !mem_all_secrets.
qed.

op is_good (s : secrets) (b : books) (r : reason) (p : plan) =
  p \in plans r /\ suits p s /\ (needs_forgery r \/ !has_failed (real_knowledge p s) b).

lemma sent_plan_is_good s b x : in_order b => !has_repeat s => x \in b.`keyed => sent_is_secret b.`leaked x =>
  is_good s b BySentSecret (sent_plan b.`leaked x None).
proof.
move=> order distinct is_keyed secret.
have /= [#] listed unleaked on suited := sent_plan_fits s b x _ None order is_keyed secret.
rewrite /is_good listed // suited //= failedE // negb_or; split; first by rewrite /real_knowledge /knowledge_of.
apply/negP => -[it y] [found off].
have : y.`run = x.`run.
- move: off; rewrite /is_off_plan /uses_hidden_ephemeral /real_knowledge /knowledge_of /sent_plan.
  by rewrite /hides_ephemeral /sender /= => [#] _ ->.
by case: order => sessions [keyed _]; have := keyed x is_keyed; have := sessions it y found; smt().
qed.

lemma ephemeral_plan_is_good s b x y : in_order b => x \in b.`keyed => y \in b.`keyed =>
  x.`role = Initiator => y.`role = Responder => identifier s x = identifier s y =>
  is_secret b.`leaked (Esk x.`run) => is_secret b.`leaked (E y.`run) =>
  is_good s b ByEphemeralSecret (HideEphemeral x.`run y.`run).
proof.
move=> order keyed_x keyed_y initiates responds.
rewrite /identifier /inputs /shares_of /shares_with /view_of /outputs_of /outputs_with /= initiates responds /=.
move=> [#] same_epk _ _ same_ct2 same_shk2 _ _; rewrite /is_secret !mem_all_secrets /= => -[? ?] [? ?].
split; first by rewrite /plans /=; apply/allpairsP; exists (x.`run, y.`run).
split; first by rewrite /suits /has_own_r /siblings /hides_sent /ephemeral_kem_works /initiator /responder /= /#.
rewrite /= failedE // negb_or /real_knowledge /knowledge_of /= hasP; split; first smt().
rewrite /is_off_plan /uses_hidden_ephemeral /hides_sent /hides_ephemeral /initiator /responder /=.
case: order => sessions [keyed _]; have [found_x _] := keyed x keyed_x; have [found_y _] := keyed y keyed_y.
apply/negP => -[it z] [found [run_z [_]]]; have [place _] := sessions it z found.
suff : z = if z.`role = Initiator then x else y.
- by case: (z.`role = Initiator) => _ ->; rewrite ?same_ct2 ?same_epk.
by move: found found_x found_y place run_z; clear => /#.
qed.

lemma fitting_is_good j s b p : in_order b => !has_repeat s =>
  fitting_plan j (same_identifier s b) b = Some p => is_good s b j.`reason p.
proof.
move=> order distinct /fitting_is [#] is_tested _ + ->; have [is_keyed before] := tested_is_keyed b order is_tested.
have := partner_is (same_identifier s b) (oget b.`tested); rewrite {2}/same_identifier.
move: (oget b.`tested) is_keyed before => a is_keyed before found; case: (j.`reason) => /=.
- rewrite /psk_is_secret; case: (get_as_Configured _) => //= n []; rewrite mem_all_secrets /= => drawn unleaked.
  split; first by rewrite /plans /= map_f.
  rewrite /= failedE // /suits /has_own_r /siblings /is_off_plan /uses_hidden_ephemeral /real_knowledge.
  by rewrite /knowledge_of /hides_sent /hides_ephemeral /= hasP /#.
- exact sent_plan_is_good.
- by case: (partner _ _) found => //= y /(_ y) /= [/before ? _]; apply (sent_plan_is_good s b y).
- case: (partner _ _) found => //= y /(_ y) /= [#] /before ? other same; rewrite /ephemeral_is_secret.
  by case: (a.`who.`role = Initiator) => side [? ?]; apply ephemeral_plan_is_good => //; smt().
- move=> [_ secret]; have /= [#] listed _ _ suited := sent_plan_fits s b _ _ None order is_keyed secret.
  by rewrite /is_good listed // suited.
case: (partner _ _) found => //= y /(_ y) /= [/before keyed_y _] [_ secret].
have /= [#] listed _ _ suited := sent_plan_fits s b _ _ (Some y.`run) order is_keyed secret.
rewrite /is_good suited //= listed // /wrong_partners /= map_f.
by case: order => sessions [/(_ y keyed_y) [/sessions [_ []]]].
qed.

(* ---- From the game to the planned game ---- *)

op first_reason (reasons : reason list) (s : secrets) (b : books) =
  ohead (filter (applies (same_identifier s b) b.`leaked (oget b.`tested)) reasons).

op is_lookalike (s : secrets) (b : books) (y : session) = by_tau s b y /\ !same_identifier s b y.

lemma has_lookalike s b : (lookalikes s b <> []) = has (is_lookalike s b) (compared b).
proof.
rewrite has_count -size_filter (: lookalikes s b = filter (is_lookalike s b) (compared b)) //.
by case: (List.filter _ _) => //=; smt(size_ge0).
qed.

lemma tau_tells s b y : !is_spoilt s b => b.`tested <> None => y \in compared b =>
  by_tau s b y = same_identifier s b y.
proof.
rewrite /is_spoilt has_lookalike negb_or => -[_ +] is_tested among; rewrite is_tested /= hasPn => /(_ y among).
by have := same_keys s y (oget b.`tested).`who Tau; rewrite /is_lookalike /by_tau /same_tau /same_identifier /#.
qed.

lemma fresh_is_planned j s b : in_order b => !is_unusable j.`reason s b =>
  (fresh j.`reasons s b /\ first_reason j.`reasons s b = Some j.`reason) =
  oapp (mem (plans j.`reason)) false (usable_plan j s b).
proof.
move=> order usable; have : !is_spoilt s b by apply: contra usable => ?; left.
move=> ^ unspoilt; rewrite {1}/is_spoilt negb_or => -[distinct _].
rewrite /usable_plan (same_plan j _ (same_identifier s b)) /=; first by move=> ? y ?; apply tau_tells.
rewrite (: (j.`reason = ByBinding => !is_unusable ByBinding s b) = true) /=; first by rewrite eqT => <-.
have -> : (fresh j.`reasons s b /\ first_reason j.`reasons s b = Some j.`reason) =
          (fitting_plan j (same_identifier s b) b <> None).
- rewrite /fresh /first_reason /fitting_plan /= (hasP _ j.`reasons).
  have := first_applies (applies (same_identifier s b) b.`leaked (oget b.`tested)) j.`reasons j.`reason.
  case: (ohead _ = _) => //= -[? ?]; rewrite (: exists r, r \in j.`reasons /\ applies _ _ _ r) /=.
  - by exists j.`reason.
  by case: (b.`tested <> None /\ !has (same_identifier s b) b.`revealed).
have := fitting_is_good j s b; rewrite order distinct /=.
by case: (fitting_plan _ _ _) => //= p /(_ p) /= [listed [-> ->]] /=; rewrite listed.
qed.

(* The Test was answered from a session that may have other keys. *)
op was_misled (s : secrets) (b : books) =
  b.`tested <> None /\ has (is_lookalike s b) (oget b.`tested).`keyed_before.

lemma stays_misled s b q success : was_misled s (advance b q success) = was_misled s b.
proof. done. qed.

lemma misled_is_spoilt r s b : was_misled s b => is_unusable r s b.
proof. by rewrite /was_misled /is_unusable /is_spoilt has_lookalike /compared /= has_cat => -[-> ->]. qed.

lemma source_has_the_keys j s b : b.`tested <> None => !was_misled s b =>
  map (keys_of s (source j (by_tau s b) (oget b.`tested))) final_labels =
  map (keys_of s (oget b.`tested).`who) final_labels.
proof.
rewrite /was_misled /source => -> /=; case: (j.`reason = ByPartnersSecret) => // _ /hasPn alike.
case _: (partner _ _) => //= y /partner_is [#] /alike + _ same; rewrite /is_lookalike same /= => equal.
by rewrite /final_labels /= !(same_keys s y (oget b.`tested).`who).
qed.

lemma clash_collides xs ys c d : size xs = size ys => xs <> [] => (c, xs) <> (d, ys) =>
  chain c xs Second = chain d ys Second => collide (clash c d (zip xs ys)).`1 (clash c d (zip xs ys)).`2.
proof.
elim: xs ys c d => // x xs ih [|y ys] c d /=; first smt(size_ge0).
move=> /addzI sizes differ; case: (collide (c, x) (d, y)) => //= apart.
have onward : forall k z zs, zs <> [] => chain k (z :: zs) = chain (kdf k z First) zs by move=> k z [].
case: (xs = []) => [empty|more].
- have none : ys = [] by smt(size_eq0).
  by move: differ apart; rewrite empty none /chain /collide /= /#.
rewrite !onward //; first smt(size_eq0).
by apply ih => //; move: apart; rewrite /collide /= /#.
qed.

lemma lookalike_collides s b : lookalikes s b <> [] =>
  let calls = clash first_key first_key
    (zip (identifier s (head witness (lookalikes s b))) (identifier s (oget b.`tested).`who)) in
  collide calls.`1 calls.`2.
proof.
move=> /(mem_head_behead witness) /(_ (head witness (lookalikes s b))) /=.
by rewrite {1}/lookalikes mem_filter /= => [#] same differ _; apply clash_collides.
qed.

lemma ask_keeps_order b s q : in_order b => in_order (advance b q (succeeds (outputs_of s) (keys_of s) b q)).
proof. by move=> order; apply/advance_in_order/succeeds_may. qed.

section.

declare module A <: Attacker {-Challenger, -Simulation}.

declare axiom A_ends (O <: Queries {-A}) : islossless O.ask => islossless O.test => islossless A(O).guess.

lemma spoilt_bound rs b &m :
  Pr[Secrecy(A).main(rs, b) @ &m : is_spoilt Challenger.secrets Challenger.books] <=
  (size all_secrets * size all_secrets)%r * p_max random_key + Pr[KdfCollision(ToCollision(A)).main(b) @ &m : res].
proof.
apply (ler_trans (Pr[Secrecy(A).main(rs, b) @ &m : has_repeat Challenger.secrets] +
                  Pr[Secrecy(A).main(rs, b) @ &m : lookalikes Challenger.secrets Challenger.books <> []])).
- apply (ler_trans Pr[Secrecy(A).main(rs, b) @ &m :
    has_repeat Challenger.secrets \/ lookalikes Challenger.secrets Challenger.books <> []]).
  - by rewrite Pr[mu_sub] // /is_spoilt /#.
  by rewrite Pr[mu_or]; smt(ge0_mu).
apply ler_add.
- apply (ler_trans _ _ _ _ mu_repeat); byphoare => //; proc.
  seq 1 : (has_repeat Challenger.secrets) (mu setups has_repeat) 1%r _ 0%r => //; first by rnd.
  by hoare; call (: true); auto.
byequiv => //; proc; inline *; wp; call (: ={glob Challenger}); 1,2: by sim.
by auto => |> s _ books; apply lookalike_collides.
qed.

lemma planned_distance j' b &m :
  `|Pr[Planned(A).main(j', b) @ &m : oapp (mem (plans j'.`reason)) false res] -
    Pr[Secrecy(A).main(j'.`reasons, b) @ &m :
         res /\ first_reason j'.`reasons Challenger.secrets Challenger.books = Some j'.`reason]| <=
  Pr[Secrecy(A).main(j'.`reasons, b) @ &m : is_unusable j'.`reason Challenger.secrets Challenger.books].
proof.
byequiv : (is_unusable j'.`reason Challenger.secrets Challenger.books) => //; proc.
call (: was_misled Challenger.secrets Challenger.books,
        ={glob Challenger} /\ in_order Challenger.books{2},
        was_misled Challenger.secrets{1} Challenger.books{1}).
- exact A_ends.
- by proc; auto => |> *; rewrite ask_keeps_order.
- by move=> &2 _; proc; auto => |> *; rewrite stays_misled.
- by move=> &1; proc; auto => |> *; rewrite stays_misled.
- proc; sp; if => //; auto => |> &1 &2 _ order [_ accepted] *; rewrite test_in_order //=.
  by rewrite source_has_the_keys // /note_test /= -domE.
- by move=> &2 _; proc; rcondf 2; auto => /#.
- by move=> &1; proc; rcondf 2; auto => /#.
auto => |> s _; rewrite no_books_in_order /= => *.
by smt(misled_is_spoilt fresh_is_planned).
qed.

end section.
