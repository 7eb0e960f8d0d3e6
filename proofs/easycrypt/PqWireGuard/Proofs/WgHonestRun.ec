(* The game is not empty: an honest handshake reaches a fresh Test, and constant keys are spotted. *)
require import AllCore FMap List Distr StdOrder.
require import WgPrimitives WgHandshake WgParties WgGame WgSetups WgWitnesses.
import RealOrder.

(* ---- The values of the handshake ---- *)

op sent_by (s : secrets) (r : role) =
  encapsulate (public_key (s (Ssk (if r = Initiator then 1 else 0)))) (coins_of s (run_of r)).

op sent_ephemeral (s : secrets) = encapsulate_ephemeral (ephemeral_key (s (Esk (0, 0)))) (s (E (1, 0))).

op whole_view (s : secrets) (it : profile) (r : role) (given : packet) = {|
  side = r; speaks = it; own_sid = witness; own_timestamp = witness; incoming = given;
  spk_i = public_key (s (Ssk 0)); spk_r = public_key (s (Ssk 1)); epk = ephemeral_key (s (Esk (0, 0)));
  ct1 = (sent_by s Initiator).`1; ct2 = (sent_ephemeral s).`1; ct3 = (sent_by s Responder).`1
|}.

op whole_shares (s : secrets) =
  {| psk = s (Psk 0); shk1 = (sent_by s Initiator).`2; shk2 = (sent_ephemeral s).`2;
    shk3 = (sent_by s Responder).`2 |}.

op [opaque] shared (s : secrets) (it : profile) = derive (whole_view s it Initiator witness) (whole_shares s).

op hello s it = init_hello (whole_view s it Initiator witness) (shared s it).
op response s it = resp_hello (whole_view s it Responder (hello s it)) (shared s it).
op confirmation s it = init_conf (whole_view s it Initiator (response s it)) (shared s it).

op waiting (it : profile) = {| run = (0, 0); role = Initiator; setting = setting_for it 1; received = None |}.

op session_of (s : secrets) (it : profile) (r : role) =
  if r = Initiator then {| (waiting it) with received = Some (response s it) |}
  else {| run = (1, 0); role = Responder; setting = setting_for it 0; received = Some (hello s it) |}.

op goes_well (s : secrets) =
  ephemeral_kem_works (s (Esk (0, 0))) (s (E (1, 0))) /\
    name_of (public_key (s (Ssk 0))) <> name_of (public_key (s (Ssk 1))).

lemma has_whole_view s it r : view_of (outputs_of s) (session_of s it r) =
  whole_view s it r (if r = Initiator then response s it else hello s it).
proof. by case: r; cbv delta. qed.

lemma has_whole_shares s it r : goes_well s => shares_of s (session_of s it r) = whole_shares s.
proof.
case=> + _; rewrite /shares_of has_whole_view.
by case: r; cbv delta; rewrite long_term_kem_correct // => ->.
qed.

lemma has_shared_keys s it r : goes_well s => keys_of s (session_of s it r) = shared s it.
proof. by move=> well; rewrite /keys_of has_whole_view has_whole_shares // /shared; cbv delta. qed.

lemma has_one_identifier s it : goes_well s =>
  identifier s (session_of s it Responder) = identifier s (session_of s it Initiator).
proof. by move=> well; rewrite /identifier !has_whole_view !has_whole_shares //; cbv delta. qed.

lemma sends_hello s it : init_hello (view_of (outputs_of s) (waiting it)) (keys_of s (waiting it)) = hello s it.
proof. by rewrite /hello /shared; cbv delta. qed.

lemma all_pass s it : opens_what_is_sealed => goes_well s =>
  has_peer (view_of (outputs_of s) (waiting it)) /\
  takes_hello (whole_view s it Responder (hello s it)) (shared s it) None /\
  takes_response (whole_view s it Initiator (response s it)) (shared s it) /\
  takes_confirmation (whole_view s it Responder (hello s it)) (shared s it) (confirmation s it) None.
proof. by move=> opens [_]; cbv delta => ->; rewrite !opens. qed.

(* ---- The books ---- *)

op next (s : secrets) (it : books * answer) (q : query) =
  let asked = resolved (outputs_of s) q in
  let success = succeeds (outputs_of s) (keys_of s) it.`1 asked in
  (advance it.`1 asked success, answer_to (outputs_of s) (keys_of s) it.`1 asked success).

op after_handshake (s : secrets) (it : profile) =
  let i1 = next s (no_books, Refused) (Initiate (run_of Initiator) (setting_for it 1)) in
  let r2 = next s i1 (Respond (run_of Responder) (setting_for it 0) (packet_in i1.`2) None) in
  let i2 = next s r2 (ReadResponse (run_of Initiator) (packet_in r2.`2)) in
  (next s i2 (ReadConfirmation (run_of Responder) (packet_in i2.`2) None)).`1.

op acceptance_of (s : secrets) (it : profile) (r : role) = {|
  who = session_of s it r;
  keyed_before = (if r = Initiator then [] else [session_of s it Initiator]) ++ [session_of s it Responder];
  leaked_before = []
|}.

op both_accepted (s : secrets) (it : profile) (b : books) =
  b.`tested = None /\ b.`revealed = [] /\ forall r, b.`accepted.[run_of r] = Some (acceptance_of s it r).

lemma party_is_resolved o u : u \in parties => resolved_peer o (Party u) = Party u.
proof. by move=> listed; rewrite /resolved_peer /= map_f // mem_filter. qed.

lemma next_is s b a q x : resolved (outputs_of s) q = q =>
  subject b q = Some x => passes (view_of (outputs_of s) x) (keys_of s x) q =>
  next s (b, a) q = (advance b q true, reply (view_of (outputs_of s) x) (keys_of s x) q).
proof. by rewrite /next /succeeds /answer_to /= => -> -> /= ->. qed.

lemma runs_exist : 1 < max_parties => (0, 0) \in runs /\ (1, 0) \in runs.
proof.
move=> two; rewrite /runs /parties; split; apply/allpairsP; [exists (0, 0) | exists (1, 0)];
  rewrite /= !mem_range; smt(counts_positive).
qed.

lemma handshake_completes s it : opens_what_is_sealed => 1 < max_parties => goes_well s =>
  both_accepted s it (after_handshake s it) /\ (after_handshake s it).`leaked = [].
proof.
move=> opens ^ two /runs_exist [first_run second_run] well; have [#] i1 r1 i2 r3 := all_pass s it opens well.
pose x := session_of s it Initiator; pose y := session_of s it Responder.
have [#] run_x role_x run_y role_y : x.`run = (0, 0) /\ x.`role = Initiator /\ y.`run = (1, 0) /\ y.`role =
  Responder.
- by rewrite /x /y /session_of /waiting.
pose q1 := Initiate (0, 0) (setting_for it 1); pose b1 := advance no_books q1 true.
pose q2 := Respond (1, 0) (setting_for it 0) (hello s it) None; pose b2 := advance b1 q2 true.
pose q3 := ReadResponse (0, 0) (response s it); pose b3 := advance b2 q3 true.
pose q4 := ReadConfirmation (1, 0) (confirmation s it) None.
have s1 : subject no_books q1 = Some (waiting it) by rewrite /q1 /= /start /no_books /= first_run mem_empty.
have s2 : subject b1 q2 = Some y.
- by rewrite /b1 /advance s1 /q2 /= /start /no_books /waiting /= second_run mem_set mem_empty.
have s3 : subject b2 q3 = Some x.
- by rewrite /b2 /advance s2 /b1 /advance s1 /q3 /= /session_if /= run_y /x /session_of /waiting /= !get_setE.
have s4 : subject b3 q4 = Some y.
- rewrite /b3 /advance s3 /b2 /advance s2 /b1 /advance s1 /q1 /q2 /q3 /q4 /= /session_if /= run_x run_y !get_setE /=
    role_y.
  by rewrite /derives_keys /accepts_keys /get_as_Respond /get_as_ReadResponse /get_as_ReadConfirmation /no_books /=
    mem_set mem_empty.
have [? ?] : resolved (outputs_of s) q1 = q1 /\ resolved (outputs_of s) q2 = q2.
- by rewrite /q1 /q2 /setting_for /= !party_is_resolved // /parties mem_range /#.
have n1 : next s (no_books, Refused) q1 = (b1, Sent (hello s it)).
- by rewrite (next_is s _ _ q1 _ _ s1) // -sends_hello.
have n2 : next s (b1, Sent (hello s it)) q2 = (b2, Sent (response s it)).
- by rewrite (next_is s _ _ q2 _ _ s2) // /y has_whole_view has_shared_keys.
have n3 : next s (b2, Sent (response s it)) q3 = (b3, Sent (confirmation s it)).
- by rewrite (next_is s _ _ q3 _ _ s3) // /x has_whole_view has_shared_keys.
have -> : after_handshake s it = advance b3 q4 true.
- have sent : forall p, packet_in (Sent p) = p by done.
  rewrite /after_handshake /run_of /= n1 /= sent n2 /= sent n3 /= sent.
  by rewrite (next_is s _ _ q4 _ _ s4) // /y has_whole_view has_shared_keys.
rewrite /advance s4 /b3 /advance s3 /b2 /advance s2 /b1 /advance s1 /q1 /q2 /q3 /q4 /both_accepted /no_books /=.
rewrite /derives_keys /accepts_keys /get_as_Respond /get_as_ReadResponse /get_as_ReadConfirmation /get_as_Reveal.
by rewrite /get_as_Leak /= run_x run_y /run_of /acceptance_of => -[] /=; rewrite !get_setE.
qed.

lemma test_is_fresh s it b r tested : 1 < max_parties => goes_well s => both_accepted s it b =>
  !needs_forgery r => !has (mem b.`leaked) (spared r tested) => fresh [r] s (note_test b (run_of tested)).
proof.
rewrite /both_accepted => two well [#] _ unrevealed accepted secrecy; have [first_run second_run] := runs_exist two.
have [#] first_party second_party first_psk : 0 \in parties /\ 1 \in parties /\ 0 \in range 0 max_psks.
- by rewrite /parties !mem_range; smt(counts_positive).
rewrite /fresh /note_test /= unrevealed accepted /=; pose same := same_identifier _ _.
have found : partner same (acceptance_of s it tested) =
             Some (session_of s it (if tested = Initiator then Responder else Initiator)).
- rewrite /partner /same /same_identifier /acceptance_of; have := has_one_identifier s it well.
  have [] : (session_of s it Initiator).`role = Initiator /\ (session_of s it Responder).`role = Responder.
  - by rewrite /session_of /waiting.
  by case: (tested) => /= -> -> ->.
move: found; move: same => same found.
by case: r secrecy => //=; rewrite ?found; case: (tested);
  rewrite /spared /acceptance_of /session_of /waiting /setting_for /run_of /psk_is_secret /sent_is_secret
          /ephemeral_is_secret /get_as_Configured /get_as_Party /host /is_secret /= !mem_all_secrets /= /#.
qed.

(* ---- The probabilities ---- *)

lemma mu_goes_well : 1 < max_parties => 1%r - (ephemeral_error + same_name) <= mu setups goes_well.
proof.
move=> two; have [? ?] := runs_exist two.
have [? ?] : 0 \in parties /\ 1 \in parties by rewrite /parties !mem_range /#.
pose fails := fun (s : secrets) => !ephemeral_kem_works (s (Esk (0, 0))) (s (E (1, 0))).
pose clashes := fun (s : secrets) => name_of (public_key (s (Ssk 0))) = name_of (public_key (s (Ssk 1))).
have -> : ephemeral_error = mu setups fails.
- by rewrite /ephemeral_error -(mu_two_secrets (Esk (0, 0)) (E (1, 0))) ?mem_all_secrets.
have -> : same_name = mu setups clashes by rewrite /same_name -(mu_two_secrets (Ssk 0) (Ssk 1)) ?mem_all_secrets.
rewrite (mu_eq _ goes_well (predC (predU fails clashes))); first by move=> s; rewrite /predC /predU negb_or.
rewrite (mu_not setups (predU fails clashes)) (mu_or setups fails clashes) setups_lossless.
by have := ge0_mu setups (predI fails clashes); move: (mu setups fails) => /#.
qed.

lemma eavesdropper_ends (O <: Queries {-Script}) :
  islossless O.ask => islossless O.test => islossless Eavesdropper(O).guess.
proof.
move=> ask_ll test_ll; islossless; while true (size rest); last by auto; smt(size_eq0 size_ge0).
by move=> n; wp; call ask_ll; auto => |> &1; case: (rest{1}) => // /#.
qed.

(* What the attacker expects holds of any answer that it can get. *)
op is_expected (expects : answer -> bool) (real : bool) (k : schedule) =
  if real then expects (Keys (map k final_labels)) else forall keys, expects (Keys keys).

lemma honest_run r b &m : opens_what_is_sealed => 1 < max_parties => !needs_forgery r =>
  !has (mem Script.leaks{m}) (spared r Script.tested{m}) =>
  (forall s x, is_expected Script.expects{m} b (keys_of s x)) =>
  1%r - (ephemeral_error + same_name) <= Pr[Secrecy(Eavesdropper).main([r], b) @ &m : res].
proof.
move=> opens two secrecy spares expected; apply (ler_trans _ _ _ (mu_goes_well two)).
byphoare (: reasons = [r] /\ real = b /\ glob Script = (glob Script){m} ==> _) => //; proc.
seq 1 : (goes_well Challenger.secrets) (mu setups goes_well) 1%r _ 0%r
  (reasons = [r] /\ real = b /\ glob Script = (glob Script){m}) => //; [by auto | by rnd; auto | ].
conseq (: _ ==> true : = 1%r) (: _ ==> guess /\ fresh reasons Challenger.secrets Challenger.books) => //;
  last first.
- by call (eavesdropper_ends Challenger _ _); [islossless | islossless; apply random_key_lossless | auto].
inline Eavesdropper(Challenger).guess Challenger.test; wp.
seq 8 : (reasons = [r] /\ Challenger.real = b /\ glob Script = (glob Script){m} /\ goes_well Challenger.secrets /\
         both_accepted Challenger.secrets Script.profile Challenger.books /\
         all (mem Script.leaks) Challenger.books.`leaked).
- while (both_accepted Challenger.secrets Script.profile Challenger.books /\
         all (mem Script.leaks) Challenger.books.`leaked /\ all (mem Script.leaks) rest).
  - inline *; auto => |> &1; case: (rest{1}) => //= n ns.
    by rewrite /both_accepted /succeeds /advance /get_as_Leak.
  inline *; auto => &1 [#] -> -> -> -> -> -> well.
  have := handshake_completes _ Script.profile{m} opens two well; rewrite /after_handshake /next /= => -[-> ->] /=.
  by rewrite well /= allP.
sp; rcondt 1; first by auto => |> &1 _ [untested [_ accepted]]; rewrite /may_test untested domE accepted.
auto => |> &1 well accepted /allP leaked tk_i _ tk_r _ exported _; split.
- by have := expected Challenger.secrets{1} (oget
    (note_test Challenger.books{1} (run_of Script.tested{m})).`tested).`who;
    rewrite /is_expected; case: (b) => //= /#.
by apply (test_is_fresh _ Script.profile{m}) => //; move: spares; rewrite !hasPn => spares n /spares;
  apply/contra/leaked.
qed.

lemma random_is_not_constant rs constant &m : Script.expects{m} = pred1 (Keys [constant; constant; constant]) =>
  Pr[Secrecy(Eavesdropper).main(rs, false) @ &m : res] <= mu1 random_key constant.
proof.
move=> expects; byphoare (: !real /\ Script.expects = Script.expects{m} ==> _) => //; proc.
inline Eavesdropper(Challenger).guess Challenger.test; wp.
seq 11 : true 1%r (mu1 random_key constant) 0%r _
  (!Challenger.real /\ Script.expects = Script.expects{m} /\ answer = Refused) => //.
- by wp; while true; inline *; auto.
if; last by hoare; auto.
wp; seq 1 : (tk_i = constant) (mu1 random_key constant) 1%r _ 0%r
  (!Challenger.real /\ Script.expects = Script.expects{m}) => //; [by auto | by rnd; auto | ].
by hoare; auto => &1 [#] -> -> differs /= *; rewrite expects /pred1 /= differs.
qed.
