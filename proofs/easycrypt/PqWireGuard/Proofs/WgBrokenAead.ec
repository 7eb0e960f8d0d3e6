(* The two reasons that need a forgery can apply: with a broken AEAD, an attacker reaches such a Test. *)
require import AllCore FMap List Distr StdOrder.
require import WgPrimitives WgHandshake WgParties WgGame WgSetups WgWitnesses WgHonestRun.
import RealOrder.

op answers (s : secrets) (b : books) (q : query) (after : books) (a : answer) = next s (b, Refused) q = (after, a).

lemma asks s b q after a : answers s b q after a =>
  hoare [Challenger.ask :
    arg = q /\ Challenger.secrets = s /\ Challenger.books = b ==> Challenger.books = after /\ res = a].
proof. by move=> same; proc; auto => &1 [#] -> -> ->; move: same; rewrite /answers /next. qed.

hoare tests b run : Challenger.test :
  it = run /\ Challenger.books = b /\ may_test b run ==> Challenger.books = note_test b run /\ res <> Refused.
proof. by proc; rcondt 2; auto. qed.

op published (s : secrets) (u : party) = Published (public_key (s (Ssk u))).

lemma publishes s u : answers s no_books (PublicKey u) no_books (published s u).
proof. by cbv delta. qed.

lemma leaks s b n : answers s b (Leak n) {| b with leaked = n :: b.`leaked |} (Keys [s n]).
proof. by cbv delta. qed.

op initiation = Initiate (run_of Initiator) (setting_for Original 1).

op initiated = {| no_books with sessions = empty.[(0, 0) <- waiting Original] |}.

lemma initiates s : 1 < max_parties => goes_well s => answers s no_books initiation initiated (Sent (hello s Original)).
proof.
move=> ^ two /runs_exist [first_run _] [_ differ].
have found : subject no_books initiation = Some (waiting Original).
- by rewrite /initiation /run_of /= /start /no_books /= first_run mem_empty.
rewrite /answers (next_is s _ _ _ _ _ found).
- by rewrite /initiation /setting_for /= party_is_resolved // /parties mem_range.
- by move: differ; cbv delta.
by rewrite /advance found -sends_hello; cbv delta.
qed.

op given (p : packet) = {| (waiting Original) with received = Some p |}.

(* The initiator accepts, and may be tested. *)
lemma accepts s b p : b.`sessions.[0, 0] = Some (waiting Original) => b.`tested = None =>
  takes_response (view_of (outputs_of s) (given p)) (keys_of s (given p)) =>
  exists after a, answers s b (ReadResponse (run_of Initiator) p) after a /\ may_test after (run_of Initiator) /\
    let final = note_test after (run_of Initiator) in
    final.`revealed = b.`revealed /\
    final.`tested = Some {| who = given p; keyed_before = b.`keyed; leaked_before = b.`leaked |}.
proof.
move=> waits untested passed; pose q := ReadResponse (run_of Initiator) p.
have found : subject b q = Some (given p) by rewrite /q /run_of /= /session_if waits /given /waiting.
exists (advance b q true) (reply (view_of (outputs_of s) (given p)) (keys_of s (given p)) q).
split; first exact (next_is s _ _ q _ _ found).
rewrite /may_test /note_test /advance found /q /accepts_keys /get_as_ReadResponse /get_as_Reveal /= untested.
by rewrite /run_of /given /waiting /= mem_set get_set_sameE.
qed.

lemma initiator_can_authenticate p leaked : 1 < max_parties => !(Ssk 1 \in leaked) => !(Sigma 0 \in leaked) =>
  sent_is_secret leaked (given p).
proof.
rewrite /sent_is_secret /given /waiting /setting_for /get_as_Party /host /is_secret /= !mem_all_secrets /=.
by rewrite /parties !mem_range /#.
qed.

lemma made_up_is_taken s : aead_ignores_keys => goes_well s =>
  takes_response (view_of (outputs_of s) (given (made_up (published s 0))))
                 (keys_of s (given (made_up (published s 0)))).
proof. by move=> broken [_]; cbv delta => -> /=; apply broken. qed.

lemma impostor_is_fresh b &m : aead_ignores_keys => 1 < max_parties =>
  1%r - (ephemeral_error + same_name) <= Pr[Secrecy(Impostor).main([ByAuthentication], b) @ &m : res].
proof.
move=> broken two; apply (ler_trans _ _ _ (mu_goes_well two)).
byphoare (: reasons = [ByAuthentication] ==> _) => //; proc.
seq 1 : (goes_well Challenger.secrets) (mu setups goes_well) 1%r _ 0%r (reasons = [ByAuthentication]) => //;
  [by auto | by rnd; auto | ].
conseq (: _ ==> true : = 1%r) (: _ ==> guess /\ fresh reasons Challenger.secrets Challenger.books) => //;
  last by islossless; apply random_key_lossless.
exlim Challenger.secrets => s; case @[ambient]: (goes_well s) => well; last by exfalso => &1 [#] <-; rewrite well.
have [after a] /= := accepts s initiated _ _ _ (made_up_is_taken s broken well);
  1,2: by rewrite /initiated /no_books /= ?get_set_sameE.
move=> [#] accepted may unrevealed is_tested; inline Impostor(Challenger).guess; wp.
call (tests after (run_of Initiator)); call (asks _ _ _ _ _ accepted); call (asks _ _ _ _ _ (initiates s two well)).
call (asks _ _ _ _ _ (publishes s 0)); auto => &1 [#] <- -> _ /= ? ? [-> ->] /=.
split=> // _ ? ? [-> _] /= ? ? [-> _]; rewrite may /= => ? ? [-> ->].
by rewrite /fresh unrevealed is_tested /initiated /no_books /partner /= initiator_can_authenticate.
qed.

(* ---- A wrong partner ---- *)

op misled (s : secrets) = {|
  run = (1, 0); role = Responder; setting = setting_for Original 2;
  received = Some (renamed (published s 1) (published s 2) (Sent (hello s Original)))
|}.

op misled_reply (s : secrets) = Sent (resp_hello (view_of (outputs_of s) (misled s)) (keys_of s (misled s))).

op forwarded (s : secrets) = redirected (published s 0) (Keys [s (Sigma 1)]) (Keys [s (R (1, 0))]) (misled_reply s).

op goes_astray (s : secrets) = goes_well s /\ name_of (public_key (s (Ssk 2))) <> name_of (public_key (s (Ssk 1))).

lemma misleads s : opens_what_is_sealed => aead_ignores_keys => 2 < max_parties => goes_astray s =>
  answers s initiated (Respond (run_of Responder) (setting_for Original 2) (oget (misled s).`received) None)
    {| initiated with sessions = initiated.`sessions.[(1, 0) <- misled s]; keyed = [misled s] |} (misled_reply s).
proof.
move=> opens broken three [_ differ]; have [_ second_run] := runs_exist _; first smt().
pose q := Respond _ _ _ _; have found : subject initiated q = Some (misled s).
- by rewrite /q /run_of /= /start /initiated /= second_run mem_set mem_empty /misled.
have any_key : forall k h k' h' t, unseal k h (seal k' h' (Some t)) = Some t.
- by move=> k h k' h' t; rewrite (broken k' h' k h) opens.
rewrite /answers (next_is s _ _ _ _ _ found).
- by rewrite /q /setting_for /= party_is_resolved // /parties mem_range.
- by move: differ; cbv delta => ->; rewrite !any_key.
by rewrite /advance found /q /derives_keys /accepts_keys /get_as_Respond /get_as_ReadResponse /get_as_ReadConfirmation
  /get_as_Reveal /get_as_Leak /misled_reply /initiated /no_books /=; rewrite /misled.
qed.

lemma forwarded_is_taken s : aead_ignores_keys => goes_well s =>
  takes_response (view_of (outputs_of s) (given (forwarded s))) (keys_of s (given (forwarded s))).
proof. by move=> broken [_]; cbv delta => -> /=; apply broken. qed.

lemma misled_is_partner s : secret_ignores_public_key => goes_well s =>
  identifier s (misled s) = identifier s (given (forwarded s)).
proof. by move=> unbound [+ _]; cbv delta; rewrite !long_term_kem_correct => -> /=; apply unbound. qed.

lemma mu_goes_astray : 2 < max_parties => 1%r - (ephemeral_error + 2%r * same_name) <= mu setups goes_astray.
proof.
move=> three; have := mu_goes_well _; first smt().
pose clashes := fun (s : secrets) => name_of (public_key (s (Ssk 2))) = name_of (public_key (s (Ssk 1))).
have : mu setups (predI goes_well clashes) <= same_name.
- rewrite /same_name -(mu_two_secrets (Ssk 2) (Ssk 1)) ?mem_all_secrets /= ?mem_range //; first smt().
  by apply mu_sub => s [].
rewrite (mu_split setups goes_well clashes) (: predI goes_well (predC clashes) = goes_astray) //.
by move: (mu setups goes_astray) (mu setups (predI _ _)) same_name ephemeral_error; clear => /#.
qed.

lemma misbinder_is_fresh b &m :
  opens_what_is_sealed => aead_ignores_keys => secret_ignores_public_key => 2 < max_parties =>
  1%r - (ephemeral_error + 2%r * same_name) <= Pr[Secrecy(Misbinder).main([ByBinding], b) @ &m : res].
proof.
move=> opens broken unbound three; apply (ler_trans _ _ _ (mu_goes_astray three)).
have two : 1 < max_parties by smt().
byphoare (: reasons = [ByBinding] ==> _) => //; proc.
seq 1 : (goes_astray Challenger.secrets) (mu setups goes_astray) 1%r _ 0%r (reasons = [ByBinding]) => //;
  [by auto | by rnd; auto | ].
conseq (: _ ==> true : = 1%r) (: _ ==> guess /\ fresh reasons Challenger.secrets Challenger.books) => //;
  last by islossless; apply random_key_lossless.
exlim Challenger.secrets => s; case @[ambient]: (goes_astray s) => [^ astray [well _]|other];
  last by exfalso => &1 [#] <-; rewrite other.
pose b2 := {| initiated with sessions = initiated.`sessions.[(1, 0) <- misled s]; keyed = [misled s] |}.
pose b3 := {| b2 with leaked = Sigma 1 :: b2.`leaked |}; pose b4 := {| b3 with leaked = R (1, 0) :: b3.`leaked |}.
have [after a] /= := accepts s b4 _ _ _ (forwarded_is_taken s broken well);
  1,2: by rewrite /b4 /b3 /b2 /initiated /no_books /= ?get_setE.
move=> [#] accepted may unrevealed is_tested; inline Misbinder(Challenger).guess; wp.
call (tests after (run_of Initiator)); call (asks _ _ _ _ _ accepted).
call (asks _ _ _ _ _ (leaks s b3 (R (1, 0)))); call (asks _ _ _ _ _ (leaks s b2 (Sigma 1))).
call (asks _ _ _ _ _ (misleads s opens broken three astray)); call (asks _ _ _ _ _ (initiates s two well)).
call (asks _ _ _ _ _ (publishes s 2)); call (asks _ _ _ _ _ (publishes s 1)); call (asks _ _ _ _ _ (publishes s 0)).
auto => &1 [#] <- -> _; rewrite /initiation /forwarded /run_of /=.
do 4!(move=> ? ? [-> ->] /=); rewrite {1}/misled /=; do 4!(move=> ? ? [-> ?]; subst => /=).
move: may; rewrite /run_of /= => -> /= ? ? [-> ->].
rewrite /fresh /same_identifier unrevealed is_tested /b4 /b3 /b2 /initiated /no_books /=.
rewrite /partner /= misled_is_partner // initiator_can_authenticate //.
by rewrite /predC /are_mutual /misled /given /waiting /setting_for /host.
qed.
