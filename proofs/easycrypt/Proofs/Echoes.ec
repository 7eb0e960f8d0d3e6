(* But for the early one, a session's requests lie along one path. So a game has one kind of echo, or none. *)
require import AllCore List.
require import Session Primitives Assumptions Variants Kemtls Simulator KeyTree Reductions.
require import Invariant Partners KeyTreeValues.

op is_late (g : books) (r : request) = current g r /\ r.`want <> StageKey 1.

lemma late_request v g r : in_order v g => is_late g r =>
  let f = flow_in (session g r.`asker) in
  pdk (flow_seen r) = pdk f /\ (layer_wanted r = 2 => mutual (flow_seen r) = mutual f) /\
  flow_seen (latest g r.`asker) = f /\ layer_wanted (latest g r.`asker) = 2 /\
  forall s, depends_on s r = (layer_of f s <= layer_wanted r /\ depends_on s (latest g r.`asker)).
proof.
move=> order [[alive [same due]] late]; have /= := request_flow v g _ _ order alive due.
have := layer_range (flow_seen r) r.`want; rewrite -same late /depends_on /layer_wanted /latest /request /=.
by move: (layer (flow_seen r) _) (layer (flow_in (session g _)) _); clear; smt().
qed.

lemma secret_latest v g w r s : in_order v g => current g r => depends_on s r =>
  real_secret w r s = real_secret w (latest g r.`asker) s.
proof.
move=> order now /(request_messages v g r s order now) /= [# side host _ ciphertext to draws _ _].
by rewrite /real_secret /holder_for /= side host ciphertext to draws /latest /request.
qed.

lemma root_latest v e g r s : in_order v g => is_late g r =>
  is_root e r s = (layer_of (flow_in (session g r.`asker)) s <= layer_wanted r /\ is_root e (latest g r.`asker) s).
proof.
move=> order ^ late [now _]; have /= [# _ _ _ _ /(_ s) depends] := late_request v g r order late.
rewrite /is_root /=; case: (depends_on s r) => [^ /(request_messages v g r s order now) /= [# -> -> _ -> _ -> _ _]|].
- by rewrite depends => -[-> ->]; rewrite /latest /request.
by rewrite depends negb_and => -[] ->.
qed.

lemma input_latest v g w r j : in_order v g => is_late g r => 0 <= j <= layer_wanted r =>
  input (flow_seen r) (real_secret w r) j = input (flow_in (session g r.`asker)) (real_secret w (latest g r.`asker)) j.
proof.
move=> order ^ late [now _] below; have /= [+ _] := roots_of witness r; move=> [_ three].
rewrite (input_ext _ _ (real_secret w (latest g r.`asker)) (layer_wanted r)); first by move: below three; clear; smt().
- by move=> s ? ?; apply (secret_latest v).
have /= [# + + _ _ _] := late_request v g r order late.
by move: below three; move: (layer_wanted r) (real_secret _ _); clear; smt().
qed.

lemma spine_prefix v e g r s d : in_order v g => is_late g r => layer_of (flow_seen r) s <= layer_wanted r =>
  d <= 2 * (layer_wanted r - layer_of (flow_seen r) s) + 1 =>
    take d (spine e r s) = take d (spine e (latest g r.`asker) s).
proof.
move=> order late; have each := input_latest v g e.`world_in r; have := each 0 order late; have := each 1 order late.
have := each 2 order late; have /= [+ _] := roots_of e r; have /= [# same _ flow _ _] := late_request v g r order late.
rewrite /spine /descent /salt_at /first_salt /= flow (_ : layer_of (flow_in _) s = layer_of (flow_seen r) s).
- by rewrite /layer_of same.
rewrite same; move: (layer_wanted r) => top; do 6!(move: (input _ _ _) => ?); move: derived.
by case: (source_range (flow_seen r) s) => [|[]] -> /=; clear; smt().
qed.

lemma early_request v e echo g r : in_order v g => current g r => !is_late g r =>
  pdk (flow_seen r) /\ layer_wanted r = 0 /\ !is_cut e echo r.
proof.
move=> order ^ now [alive [same due]]; rewrite /is_late now /= => first_.
have /= [# _ _ + _] := request_flow v g _ _ order alive due; rewrite -same first_ /= => ^ offered ->.
by rewrite /is_cut /layer_wanted first_ /=; move: (is_rooted_at_server e r); clear; smt().
qed.

lemma cut_is_late v e echo g r : in_order v g => current g r => is_cut e echo r => is_late g r.
proof. by move=> order now; apply contraLR => /(early_request v e echo g r order now) [_ []]. qed.

lemma salt_latest v e echo g r : in_order v g => current g r => is_cut e echo r =>
  salt_query e echo r = salt_query e echo (latest g r.`asker).
proof.
move=> order now ^ /(cut_is_late v _ _ g _ order now) late [_ beyond].
have /= [# same _ flow _ _] := late_request v g r order late.
rewrite /salt_query /= flow {2}/server_source -same -/(server_source _).
by apply (spine_prefix v) => //; move: beyond; move: (layer_wanted r); clear; smt().
qed.

lemma doubled_is_senders e r : is_doubled e r => r.`asker = sender e.`plan_in.
proof.
by rewrite /is_doubled /is_rooted_at_server /is_root /=; move: (depends_on) (sender _) (attacked _) (drawn _); clear;
  smt().
qed.

(* ---- Echoes ---- *)

lemma doubled_is_echoed v e g r : in_order v g => current g r => is_doubled e r => echo_in e g = echo_for (flow_seen r).
proof.
move=> order ^ now [alive _] ^ /doubled_is_senders sends [one two];
  have /= [_ [_ [_ /(_ two) [# _ _ last_]]]] := roots_of e r.
have late : is_late g r by apply/negbNE/negP => /(early_request v e NoEcho g r order now) [_ []]; rewrite last_.
have /= [# same _ flow _ _] := late_request v g r order late; have [_ [depends _]] := two.
have /= [_ [_ [held _]]] := request_messages v g r SsC order now depends.
move: one two; rewrite /echo_in /is_doubled /is_rooted_at_server /echo_for /server_source /= -sends alive held flow
  same.
by rewrite !(root_latest v e g r _ order late) => -[_ ->] [_ ->].
qed.

lemma grows_echoed e g h : grows g h => echo_in e g <> NoEcho => echo_in e h = echo_in e g.
proof.
move=> growth; rewrite {1 3}/echo_in /=; case _: (live g _ /\ _) => //= -[alive [held twice]] _.
have [alive' ^ /continues_flow [_ flow] ^ /continues_prefix prefix [owner [role _]]] := grows_live g h _ growth alive.
pose x := session g (sender e.`plan_in); pose y := session h (sender e.`plan_in).
have [# same inputs earlier] : pdk (flow_in y) = pdk (flow_in x) /\ mutual (flow_in y) = mutual (flow_in x) /\
  has_ciphertext (server_source (flow_in x)) (messages x) by move: flow held; rewrite -/x -/y; clear; smt().
have [# held' one _ draw] := prefix_ciphertext _ _ _ prefix held.
have [# _ two _ draw'] := prefix_ciphertext _ _ _ prefix earlier.
rewrite /echo_in /echo_for /= alive' held' -/y same /= ifT //; move: twice.
rewrite /is_doubled /is_rooted_at_server /is_root /depends_on /layer_wanted /latest /request /= -/x -/y.
have -> : server_source (flow_in y) = server_source (flow_in x) by rewrite /server_source same.
have [# -> ->] : is_input (flow_in y) = is_input (flow_in x) /\ layer_of (flow_in y) = layer_of (flow_in x).
- by rewrite /is_input /layer_of /server_source same inputs.
by move: two draw'; rewrite /x /y owner role one draw => -> ->.
qed.

(* If the echo was guessed rightly, a value that takes in the root is in the tree. *)
lemma root_in_tree v e g r s : in_order v g => current g r => is_root e r s =>
  (r.`want <> StageKey 1 => attacked e.`plan_in = LongTerm => r.`asker = sender e.`plan_in) =>
  in_tree e (echo_in e g) r.
proof.
move=> order now /top_is_root rooted sends; rewrite /in_tree rooted; case _: (is_cut _ _ _) => /=; last trivial.
move=> ^ cut [at_server].
have ^ late [_ /sends] := cut_is_late v _ _ g _ order now cut;
  have /= [layered [_ [/(_ at_server) [-> _] _]]] := roots_of e r.
have /= [# same _ _ _ _] := late_request v g r order late.
rewrite (root_latest v e g r _ order late) /cut_layer /echo_in /is_doubled /= => <-; move: same layered.
by move: (is_root e (latest g _)) (is_rooted_at_server e _) (layer_wanted r) (live g _) has_ciphertext; clear; smt().
qed.
