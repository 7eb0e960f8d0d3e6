(* An attacker that can seal messages for a session can lead it through the script alone: a client up
   to its first Finished, and with constant keys and a constant MAC either session to the end. *)
require import AllCore List Distr StdOrder.
require import Session Primitives Variants Kemtls HonestRun Witnesses KemErrors.
require import HonestMessages NetworkStep NetworkQueries HonestRunCorrectness.
import RealOrder.

(* The exchange as the victim has it. *)
op is_forged (s : setup) (victim : role) (h : exchange) =
  is_sound h /\ h.`tags = (fun _ => zero) /\ h.`values victim = public_values_of (knows s 0 h.`scenario victim) /\
  h.`values (opposite victim) = made_up (public_keys s.`1).

lemma forged_exchange (s : setup) sc victim : is_viable sc =>
  exists h, h.`scenario = sc /\ h.`flow = flow_for sc /\ is_forged s victim h.
proof.
move=> viable; pose own := public_values_of (knows s 0 sc victim).
exists {| scenario = sc; flow = flow_for sc; tags = fun _ => zero;
          values = fun r => if r = victim then own else made_up (public_keys s.`1) |}.
by rewrite /is_forged /is_sound /= viable /own; clear own; case: victim; cbv delta.
qed.

(* The forged messages do not depend on the victim's. *)
lemma forged_wire (s : setup) victim h key k : is_forged s victim h =>
  describes h.`flow k (line h.`flow k) => (line h.`flow k).`1 <> victim =>
  wire_for (forgery h.`scenario (public_keys s.`1)) key k = wire_for h key k.
proof.
case=> -[_ [flows_ _]] [tags_ [_ other]] [hello [answer _]] theirs; rewrite /wire_for /forgery /= -flows_.
pose made := {| scenario = h.`scenario; flow = h.`flow; values = fun _ => made_up (public_keys s.`1);
                tags = fun _ => zero |}.
suff -> : message_for made (line h.`flow k) = message_for h (line h.`flow k) by done.
move: hello answer theirs other; rewrite /made; case: (line _ _) => r what sealer.
by case: what; case: r; case: victim => //=; cbv delta => other; rewrite ?tags_ ?other.
qed.

(* The victim expects the MAC zero in line k, and reads it under this key. *)
op can_forge (s : setup) (victim : role) (h : exchange) (key : key) (i k : int) =
  let c = knows s 0 h.`scenario victim in let l = line h.`flow k in
  expects_tag h c victim k /\ (l.`1 <> victim => l.`3 <> 0 => key = key_for_line h c [] victim i k).

lemma forges (s : setup) victim h key i k : is_forged s victim h => opens_what_is_sealed =>
  leads_to h.`flow i k => can_forge s victim h key i k =>
  after_moves (knows s 0 h.`scenario) [] (progress_of h (pred1 victim) i k)
    (forge h.`scenario (public_keys s.`1) key victim k) =
  progress_of h (pred1 victim) i (k + 1).
proof.
move=> ^ forged [^ sound [_ [flows_ _]] [_ [mine _]]] opens leads [tag keyed].
have described := line_at h k sound (line_exists h i k sound leads).
rewrite /forge -flows_ /after_moves; case: ((line h.`flow k).`1 = victim) => turn /=.
- have /= [sent _] := sends h _ [] victim i k sound mine leads turn tag.
  by rewrite /after_move /give /update /progress_of /pred1 /= sent; apply fun_ext => r; case: (r = victim).
case: (is_dropped h.`flow k) => dropped /=.
- have -> : victim = Server by move: described turn => @/describes /= [# _ _ /(_ dropped) -> _ _]; case: (victim).
  by apply fun_ext => -[] @/progress_of @/pred1 //=; rewrite skips // sound_regular.
rewrite (forged_wire s victim) // /after_move /give /update /progress_of /pred1 /= reads //.
- by move=> sealed; rewrite opens keyed.
by apply fun_ext => r; case: (r = victim).
qed.

(* The impostor leads its victim to stage j, if the key zero serves so far. *)
lemma deceives (s : setup) r h j : is_forged s r h => opens_what_is_sealed => 2 <= max_sessions =>
  0 <= j <= stages h.`flow => (forall i k, i <= j => leads_to h.`flow i k => can_forge s r h zero i k) =>
  phoare [Impostor(Challenger).deceive :
    (Challenger.keys, Challenger.coins) = s /\ Challenger.books = no_books /\ Chosen.scenario = h.`scenario /\
    arg = (r, public_keys s.`1, j) ==>
    Challenger.books = placed no_books (reached h (pred1 r) j)] = 1%r.
proof.
move=> ^ forged [^ sound [_ [flows_ _]] _] opens room within each; proc.
pose moves := moves_up_to h.`flow (forge h.`scenario (public_keys s.`1) zero r) j.
call (make_moves s no_books (paused h 0) h.`scenario moves _ (paused_owners h 0)) => //.
call (open_both_opens no_books h sound room); skip => &hr [# -> -> -> -> -> ->] /= _ ->.
rewrite -flows_; split=> // _ _ ->; congr; rewrite /no_books /=; apply up_to_stage => // i k below leads.
by apply forges => //; apply each.
qed.

(* ---- The books while the victim is paused, and the other session has not moved ---- *)

lemma alone_accepted (g : books) h victim i n j : is_sound h => g.`sessions = [] => 0 <= i =>
  accepted (placed g (reached h (pred1 victim) i)) n j <=> n = place_of g victim /\ starts_at h.`flow victim <= j <= i.
proof.
move=> sound none positive; split=> [^ [/(placed_alone _ _ _ none) [r ->] _]|[-> within]];
  rewrite placed_accepted /reached /progress_of /pred1 /= -/(paused h i _); last by rewrite paused_stages.
by case: (r = victim) => [->|_]; rewrite paused_stages //; move: (h.`flow); clear; smt().
qed.

lemma alone_session g h victim i :
  session (placed g (reached h (pred1 victim) i)) (place_of g victim) = paused h i victim.
proof. by rewrite placed_session /reached /progress_of /pred1. qed.

lemma alone_is_active (g : books) h i j : is_sound h => g.`sessions = [] =>
  !passive (placed g (reached h (pred1 Client) i)) (place_of g Client) j.
proof.
move=> sound none; apply/negP => -[m]; rewrite /contributive_partners /heard_hello_of /= alone_session.
case: (live (placed g (reached h (pred1 Client) i)) m) => //= /(placed_alone _ _ _ none) [[] ->].
- by rewrite alone_session.
rewrite placed_session /reached /progress_of /pred1 /=.
suff [-> ->] : cid (paused h 0 Server) j = None /\ sent_hello (paused h 0 Server) = None.
- by case: (cid _ _ = None); case: (received_hello _ = None).
rewrite /cid paused_stages // /sent_hello /hello_of /has_hello /paused /heading /run_at /state_at /=.
rewrite /lines_to /length_at /= take0 /=.
by move: (h.`flow) (flow_of []) (sid _ _) (hello _ _) (hello _ _); clear; smt().
qed.

(* ---- A fresh Test under an active attacker ---- *)

(* Up to the implicit stage there is no Finished, and the server seals with the stage before it alone. *)
lemma before_implicit h i k : is_sound h => i <= implicit_stage h.`flow => leads_to h.`flow i k =>
  let l = line h.`flow k in
  l.`2 <> Confirmation /\
  (l.`1 <> Client => l.`3 <> 0 => i = implicit_stage h.`flow /\ l.`3 = i - 1).
proof.
move=> sound below leads /=; have := line_at h k sound (line_exists h i k sound leads).
by move: (line _ _) (sound_regular h sound) below leads; move: (h.`flow); clear; smt().
qed.

lemma implicit_within f : let i = implicit_stage f in
  1 <= i - 1 /\ 0 <= i - 1 <= stages f /\ i - 1 < stages f /\ starts_at f Client <= i - 1.
proof. smt(). qed.

op with_revealed (it : int * ident) = {| no_books with revealed = [it] |}.

(* The implicit stage has wfs2, so it is fresh as nobody is corrupted. *)
lemma implicit_test h it k : is_sound h =>
  let i = implicit_stage h.`flow in
  is_fresh_without_a_partner h.`flow
    (after_test (placed (with_revealed (i - 1, it)) (reached h (pred1 Client) i)) (number Client) i k).
proof.
move=> sound i; pose g := with_revealed _; pose w := reached _ _ _.
have [# positive has shared] : 0 <= i /\ starts_at h.`flow Client <= i /\ first_shared h.`flow <= i.
- by rewrite /i; move: (h.`flow); clear; smt().
have [none untested] : g.`sessions = [] /\ g.`tests = [] by rewrite /g /with_revealed /no_books.
rewrite /after_test ifT.
- rewrite (_ : number Client = place_of g Client) 1:none // /may_test /is_tested alone_accepted // has.
  rewrite {1}/placed /= untested /= => _ m [_ [+ _]].
  rewrite alone_accepted // => -[-> _]; rewrite alone_session /has_moved_on.
  by have [-> ->] := paused_status h i Client has.
rewrite placed_test untested; pose g' := with_tests _ _.
have none' : g'.`sessions = [] by rewrite /g' /with_tests.
have client : number Client = place_of g' Client by rewrite none'.
have tested_ : forall n j, is_tested (placed g' w) n j <=> n = place_of g' Client /\ j = i.
- move=> n j; rewrite /is_tested alone_accepted // -client.
  have -> : (name (placed g' w) n j \in unzip1 (placed g' w).`tests) =
            (name (placed g w) n j = name (placed g w) (number Client) i).
  + by rewrite /name /session /g' /with_tests /placed.
  by rewrite /name /=; split=> [[[-> _] [-> _]]|[-> ->]].
rewrite /is_fresh_without_a_partner client tested_ alone_is_active //=.
move=> n j /tested_ [-> ->]; split.
- by rewrite /is_revealed /name /placed /g' /with_tests /g /with_revealed /= negb_and; left; clear; smt().
exists i; rewrite alone_accepted // has alone_session /=.
have -> : secrecy (paused h i Client) i i = Wfs2.
- have [/(_ shared) + _] := paused_flow h i Client sound; rewrite /secrecy /variant_in.
  by move: (flow_in _); rewrite /paused /heading /run_at /i /=; move: (h.`flow); clear; smt().
by right; apply nobody_corrupted; rewrite /placed /g' /with_tests /g /with_revealed /no_books.
qed.

lemma reveals_key (s : setup) h i : is_sound h => 1 <= i => i <= stages h.`flow => starts_at h.`flow Client <= i =>
  let w = reached h (pred1 Client) i in let g = placed no_books w in
  accepted g (number Client) i /\
  key_of (context_of s.`1 s.`2 g (number Client)) g (number Client) i =
    key_at h (knows s 0 h.`scenario Client) [] Client i /\
  record_reveal g (number Client) i = placed (with_revealed (i, sid (paused h i Client) i)) w.
proof.
move=> sound begun last_ has /=; rewrite -first_place alone_accepted //; first by move: begun; clear; smt().
rewrite has (placed_context s _ _ h.`scenario); first exact progress_owners.
rewrite placed_keys /record_reveal /name alone_session.
by rewrite {1}/reached /progress_of /pred1 /= keys_used_at // /placed /with_revealed /no_books.
qed.

lemma poses_as_server (s : setup) h : is_forged s Client h => opens_what_is_sealed => 2 <= max_sessions =>
  phoare [PosesAsServer(Challenger).guess :
    (Challenger.keys, Challenger.coins) = s /\ Challenger.books = no_books /\ Chosen.scenario = h.`scenario /\
    arg = public_keys s.`1 ==> is_fresh_without_a_partner h.`flow Challenger.books] = 1%r.
proof.
move=> ^ forged [^ sound [_ [flows_ _]] _] opens room; pose j := implicit_stage h.`flow.
have /= := implicit_within h.`flow; rewrite -/j => -[begun [^ within [positive last_] [short has]]].
pose before := reached h (pred1 Client) (j - 1); pose g := with_revealed (j - 1, sid (paused h (j - 1) Client) (j - 1)).
pose key := key_at h (knows s 0 h.`scenario Client) [] Client (j - 1).
proc; call (test_tests (placed g (reached h (pred1 Client) j)) (number Client) j).
call (make_moves s g before h.`scenario (moves_to h.`flow (forge h.`scenario (public_keys s.`1) key Client) j) _
  (progress_owners h _ _ _)); first by rewrite /g /with_revealed /no_books.
inline Challenger.reveal; wp; call (deceives s Client h (j - 1) forged opens room within _).
- move=> i k below leads; have /= [running sealed] := before_implicit h i k sound _ leads.
  + by move: below => @/j; clear; smt().
  rewrite /can_forge /expects_tag /= running /= => theirs /(sealed theirs) [->> _].
  by move: below => @/j; clear; smt().
auto => &hr [# drawn -> -> ->] /=; rewrite -flows_ drawn /= => _ ->.
have /= := reveals_key s h (j - 1) sound begun last_ has; rewrite -{1 2}drawn /= -/j => -[-> [-> ->]] /=.
have [none untested] : g.`sessions = [] /\ g.`tests = [] by rewrite /g /with_revealed /no_books.
rewrite none untested /=; split=> [|_ _ ->]; first by rewrite /g /key.
rewrite /before (next_stage h _ _ _ _ (j - 1) sound) /=; first by rewrite positive short.
- move=> k leads; apply forges => //; have /= [running sealed] := before_implicit h j k sound _ leads => //.
  rewrite /can_forge /expects_tag /= running /= => theirs /(sealed theirs) [_ sealer].
  by rewrite /key_for_line sealer keys_used_at //; case: leads => _ [].
move=> _ [k ->]; have /= := implicit_test h (sid (paused h (j - 1) Client) (j - 1)) k sound.
by rewrite /g /j.
qed.

lemma active_test_is_fresh sc real &m :
  Chosen.scenario{m} = sc => is_viable sc => opens_what_is_sealed => 2 <= max_sessions =>
  Pr[Play(PosesAsServer).main(real) @ &m : is_fresh_without_a_partner (flow_for sc) Challenger.books] = 1%r.
proof.
move=> chosen viable opens room.
apply (on_all_setups PosesAsServer (is_fresh_without_a_partner (flow_for sc)) sc real &m chosen) => s.
by have [h [# <<- <- forged]] := forged_exchange s sc Client viable; apply (poses_as_server s h).
qed.

(* ---- Constant keys and a constant MAC ---- *)

op accepts_maliciously (f : flow) (r : role) (g : books) =
  accepted g (number r) (first_shared f) /\ maliciously_accepted g (number r) (first_shared f).

lemma accepts_alone h r : is_sound h => r = Client \/ mutual h.`flow =>
  accepts_maliciously h.`flow r (placed no_books (reached h (pred1 r) (stages h.`flow))).
proof.
move=> sound checks; have positive : 0 <= stages h.`flow by move: (h.`flow); clear; smt().
rewrite /accepts_maliciously -first_place alone_accepted //; split; first by move: (h.`flow); clear; smt().
exists (checks_at_in (variant_of h.`flow) r); rewrite alone_accepted // alone_session.
split.
- rewrite /authenticated_at /variant_in; have [_ -> //] := paused_flow h (stages h.`flow) r sound.
  by rewrite /paused /heading /run_at /=; move: (h.`flow) checks; clear; smt().
split; first by move: (h.`flow); clear; smt().
split; last by rewrite /peer_corrupted_before {1}/placed {1}/no_books /=; case: (pid _ _).
by apply/negP => -[m [[[_ [+ _]] +] _]]; rewrite alone_accepted // => -[->].
qed.

op can_impersonate = keys_are_constant /\ tags_are_constant /\ opens_what_is_sealed /\ 2 <= max_sessions.

lemma impersonates (s : setup) sc r : can_impersonate => is_viable sc => r = Client \/ mutual (flow_for sc) =>
  phoare [Impostor(Challenger).deceive :
    (Challenger.keys, Challenger.coins) = s /\ Challenger.books = no_books /\ Chosen.scenario = sc /\
    arg = (r, public_keys s.`1, stages (flow_for sc)) ==> accepts_maliciously (flow_for sc) r Challenger.books] = 1%r.
proof.
move=> [constant [tags_ [opens room]]] viable.
have [h [# <<- <- ^ forged [sound [zeros _]]]] := forged_exchange s sc r viable.
move=> checks; proc*; call (deceives s r h (stages h.`flow) forged opens room _ _).
- by move: (h.`flow); clear; smt().
- move=> i k _ _; rewrite /can_forge /expects_tag /finished_tag /= tags_ zeros.
  by rewrite /key_for_line /keys_used assoc_nil constant_stage_key.
by skip => &hr [# -> -> -> -> -> ->] /= _ ->; apply accepts_alone.
qed.

lemma server_is_impersonated sc &m : Chosen.scenario{m} = sc => is_viable sc =>
  keys_are_constant => tags_are_constant => opens_what_is_sealed => 2 <= max_sessions =>
  Pr[Play(ImpersonatesServer).main(true) @ &m : some_malicious_acceptance Challenger.books] = 1%r.
proof.
move=> chosen viable constant tags_ opens room.
apply (on_all_setups ImpersonatesServer some_malicious_acceptance sc true &m chosen) => s; proc.
call (impersonates s sc Client _ viable _) => //; skip => &hr [# -> -> -> ->] /= g deceived.
by exists (number Client) (first_shared (flow_for sc)).
qed.

lemma client_is_impersonated sc &m : Chosen.scenario{m} = sc => is_viable sc => mutual (flow_for sc) =>
  keys_are_constant => tags_are_constant => opens_what_is_sealed => 2 <= max_sessions =>
  Pr[Play(ImpersonatesClient).main(true) @ &m :
       maliciously_accepted Challenger.books (number Server) (first_shared (flow_for sc))] = 1%r.
proof.
move=> chosen viable both constant tags_ opens room.
apply (on_all_setups ImpersonatesClient (fun g => maliciously_accepted g (number Server) (first_shared (flow_for sc)))
  sc true &m chosen) => s; proc.
by call (impersonates s sc Server _ viable _) => //; skip => &hr [# -> -> -> ->] /= g [].
qed.
