(* The honest run, move by move, whatever keys have been tested. *)
require import AllCore List.
require import Session Primitives Sauth HonestRun.

type tested = ((int * ident) * key) list.

op knows (s : setup) (r : role) : knowledge =
  {| directory = public_keys s.`1; own_key = (server_pair s).`2; own_coins = coins_of s r |}.

op run_at (r : role) (i : int) (st : status) (t : message list) : run =
  {| owner = 0; intended = if r = Client then Some 0 else None; role = r;
     stage = i; status = st; state = t |}.

op books_of (c v : run) (tests : tested) =
  {| sessions = [c; v]; revealed = []; tests = tests; corrupted = []; preceded = [] |}.

(* The client's stage, status and transcript, and then the server's. *)
op [opaque] both_at i st t j st' t' tests (pending : wire list) : world =
  (books_of (run_at Client i st t) (run_at Server j st' t') tests, pending).

op [opaque] keys_used (s : setup) (tests : tested) (r : role) (t : message list) (i : int) =
  let own = stage_key (knows s r) (run_at r 0 Running t) i in
  if internal i then odflt own (assoc tests (i, (stage_label i, take (stage_length i) t))) else own.

lemma answer_at s i st t j st' t' tests p r a :
  answer_to s (both_at i st t j st' t' tests p) (r, a) =
  if r = Client then step (knows s r) (keys_used s tests r t) (run_at r i st t) (input_for a p)
  else step (knows s r) (keys_used s tests r t') (run_at r j st' t') (input_for a p).
proof.
pose g := books_of (run_at Client i st t) (run_at Server j st' t') tests.
have known : context_of s.`1 s.`2 g (number r) = knows s r by case: r; cbv delta.
have own : session g (number r) = if r = Client then run_at r i st t else run_at r j st' t'.
- by rewrite /session /g /books_of /number; case: (r).
have used : key_of (knows s r) g (number r) = keys_used s tests r (if r = Client then t else t').
- apply fun_ext => k; rewrite /keys_used /key_of /key_in_use /name own.
  by case: (r = Client) => _; rewrite /stage_key /sid /stage_messages /run_at /g /books_of.
by rewrite /answer_to /both_at /= -/g known own used; case: (r = Client).
qed.

op takes (i : int) (st : status) (a : action) =
  i < 6 /\ st <> Rejected /\ (st = Accepted) = (a = Resume).

lemma after_at s i st t j st' t' tests p r a :
  (if r = Client then takes i st a else takes j st' a) =>
  after_move s (both_at i st t j st' t' tests p) (r, a) =
  let o = answer_to s (both_at i st t j st' t' tests p) (r, a) in
  let gain = b2i (o.`outcome = Accepted) in
  let p' = still_pending a p ++ o.`output in
  if r = Client then both_at (i + gain) o.`outcome o.`next j st' t' tests p'
  else both_at i st t (j + gain) o.`outcome o.`next tests p'.
proof.
rewrite /after_move /=; move: (answer_to _ _ _) => o.
rewrite /both_at /may_send /record_step /live /session /books_of /number /takes /run_at /after_step.
have resumes : (input_for a p = Continue) = (a = Resume) by case: a.
by case: r => /= ready; rewrite resumes ifT 1:/# /put /=.
qed.

(* ---- The honest messages and keys ---- *)

abbrev me s r = outfit_of (knows s r).
abbrev ch s = ClientHello (me s Client).`my_nonce (me s Client).`my_share.
abbrev sh s =
  ServerHello (me s Server).`my_nonce ((me s Server).`my_ciphertext Ephemeral (me s Client).`my_share).
abbrev crt s = Certificate 0 ((me s Server).`certified_key 0).
abbrev ckc s =
  ClientKemCiphertext ((me s Client).`my_ciphertext LongTerm ((me s Server).`certified_key 0)).

op secrets (s : setup) (k : kem) =
  let pk = if k = Ephemeral then (ephemeral_pair (coins_of s Client)).`1 else (server_pair s).`1 in
  (encapsulate k pk (coins_for k (coins_of s (encapsulator k)))).`2.

op [opaque] tag_of s = finished_tag (secrets s).

abbrev cf s = Finished (tag_of s Client [ch s; sh s; EncryptedExtensions; crt s; ckc s]).
abbrev sf s = Finished (tag_of s Server [ch s; sh s; EncryptedExtensions; crt s; ckc s; cf s]).

op transcript s = [ch s; sh s; EncryptedExtensions; crt s; ckc s; cf s; sf s].
op messages_of s i = take (stage_length i) (transcript s).
op honest_key s i = traffic_key (secrets s) i (messages_of s i).

op [opaque] shared_key s (tests : tested) i =
  odflt (honest_key s i) (assoc tests (i, (stage_label i, messages_of s i))).

lemma ephemeral_secret s r t : kems_agree s =>
  shared_secret (knows s r) r (ch s :: sh s :: t) Ephemeral = secrets s Ephemeral.
proof. by case=> + _; case: r; cbv delta. qed.

lemma both_secrets s r t : kems_agree s =>
  shared_secret (knows s r) r (ch s :: sh s :: EncryptedExtensions :: crt s :: ckc s :: t) = secrets s.
proof.
move=> agree; apply fun_ext; case; first exact ephemeral_secret.
by case: agree => _; case: r; cbv delta.
qed.

lemma honest_stage_key s (x : run) i : kems_agree s => 1 <= i <= 6 =>
  stage_messages x i = messages_of s i => stage_key (knows s x.`role) x i = honest_key s i.
proof.
move=> agree range same; rewrite /stage_key /honest_key same /= /messages_of /transcript.
have : i = 1 \/ i = 2 \/ i = 3 \/ i = 4 \/ i = 5 \/ i = 6 by smt().
case=> [->|[->|]]; 1,2: by rewrite /stage_length /traffic_key /handshake_secret /= ephemeral_secret.
by do 3?case; move=> ->; rewrite /stage_length /= both_secrets.
qed.

lemma honest_key_used s tests r t i : kems_agree s => 1 <= i <= 4 =>
  take (stage_length i) t = messages_of s i => keys_used s tests r t i = shared_key s tests i.
proof.
move=> agree range same; rewrite /keys_used /shared_key /= (_ : internal i) 1:/# /= same.
have := honest_stage_key s (run_at r 0 Running t) i agree _ _; 1: smt().
- by rewrite /stage_messages /run_at.
by rewrite {1}/run_at /= => ->.
qed.

(* ---- What the steps compute ---- *)

abbrev up_to_ckc s t = ch s :: sh s :: EncryptedExtensions :: crt s :: ckc s :: t.

lemma opened_seal : opens_what_is_sealed =>
  forall k n m, opened k n (Deliver (Sealed (seal k n m))) = Some m.
proof. by move=> opens k n m; move: (opens k n m); cbv delta. qed.

lemma honest_values s tests : opens_what_is_sealed => kems_agree s =>
  (forall r t, keys_used s tests r (ch s :: sh s :: t) 1 = shared_key s tests 1) /\
  (forall r t, keys_used s tests r (ch s :: sh s :: t) 2 = shared_key s tests 2) /\
  (forall r t, keys_used s tests r (up_to_ckc s t) 3 = shared_key s tests 3) /\
  (forall r t, keys_used s tests r (up_to_ckc s t) 4 = shared_key s tests 4) /\
  (forall r t, finished_tag (shared_secret (knows s r) r (up_to_ckc s t)) = tag_of s) /\
  (forall k n m, opened k n (Deliver (Sealed (seal k n m))) = Some m).
proof.
move=> opens agree.
do 4!(split; first by move=> r t; rewrite honest_key_used // /messages_of /transcript /stage_length /= take0).
by split=> [r t|]; [rewrite both_secrets // /tag_of | apply opened_seal].
qed.

lemma honest_certificate s i st t : valid_certificate (me s Client) (run_at Client i st t) (crt s).
proof. by rewrite /valid_certificate /subject_of /run_at /= max_parties_positive. qed.

abbrev sealed_as s tests i place m = Sealed (seal (shared_key s tests i) place m).
abbrev does (t : message list) (sent : wire list) result = {| next = t; output = sent; outcome = result |}.

(* The steps of a role whose transcript is the honest one so far. *)
op [opaque] step_at s tests r i st t m = step (knows s r) (keys_used s tests r t) (run_at r i st t) m.

lemma plain_steps s tests :
  step_at s tests Client 0 Running [] Init = does [ch s] [Clear (ch s)] Running /\
  step_at s tests Server 0 Running [] (Deliver (Clear (ch s))) =
    does [ch s; sh s] [Clear (sh s)] Accepted /\
  step_at s tests Client 0 Running [ch s] (Deliver (Clear (sh s))) = does [ch s; sh s] [] Accepted /\
  (forall r t, step_at s tests r 1 Accepted t Continue = does t [] Accepted) /\
  (forall r t, step_at s tests r 3 Accepted t Continue = does t [] Accepted) /\
  (forall t, step_at s tests Client 2 Accepted t Continue = does t [] Running) /\
  (forall t, step_at s tests Server 4 Accepted t Continue = does t [] Running) /\
  (forall t, step_at s tests Client 5 Accepted t Continue = does t [] Running).
proof.
rewrite /step_at /step /react /client_step /server_step /run_at /accept /wait /=.
rewrite /in_clear /is_client_hello /is_server_hello /key_in /=.
by do !split; move=> *; rewrite cats0.
qed.

lemma sealed_steps s tests : opens_what_is_sealed => kems_agree s =>
  let ee = EncryptedExtensions in
  step_at s tests Server 2 Accepted [ch s; sh s] Continue =
    does [ch s; sh s; ee; crt s] [sealed_as s tests 2 2 ee; sealed_as s tests 2 3 (crt s)] Running /\
  step_at s tests Client 2 Running [ch s; sh s] (Deliver (sealed_as s tests 2 2 ee)) =
    does [ch s; sh s; ee] [] Running /\
  step_at s tests Client 2 Running [ch s; sh s; ee] (Deliver (sealed_as s tests 2 3 (crt s))) =
    does (up_to_ckc s []) [sealed_as s tests 1 4 (ckc s)] Accepted /\
  step_at s tests Server 2 Running [ch s; sh s; ee; crt s] (Deliver (sealed_as s tests 1 4 (ckc s))) =
    does (up_to_ckc s []) [] Accepted /\
  step_at s tests Client 4 Accepted (up_to_ckc s []) Continue =
    does (up_to_ckc s [cf s]) [sealed_as s tests 3 5 (cf s)] Accepted /\
  step_at s tests Server 4 Running (up_to_ckc s []) (Deliver (sealed_as s tests 3 5 (cf s))) =
    does (up_to_ckc s [cf s]) [] Accepted /\
  step_at s tests Server 5 Accepted (up_to_ckc s [cf s]) Continue =
    does (up_to_ckc s [cf s; sf s]) [sealed_as s tests 4 6 (sf s)] Accepted /\
  step_at s tests Client 5 Running (up_to_ckc s [cf s]) (Deliver (sealed_as s tests 4 6 (sf s))) =
    does (up_to_ckc s [cf s; sf s]) [] Accepted.
proof.
move=> opens agree; have [# key1 key2 key3 key4 tags unsealed] := honest_values s tests opens agree.
have := honest_certificate s 2 Running [ch s; sh s; EncryptedExtensions].
rewrite /step_at /step /react /client_step /server_step /run_at /accept /wait /= => valid.
by rewrite !key1 !key2 !key3 !key4 !tags !unsealed /= valid /is_kem_ciphertext /key_in.
qed.

lemma answer_is_step s i st t j st' t' tests p r a :
  answer_to s (both_at i st t j st' t' tests p) (r, a) =
  if r = Client then step_at s tests r i st t (input_for a p)
  else step_at s tests r j st' t' (input_for a p).
proof. by rewrite answer_at /step_at. qed.

(* ---- From stage to stage ---- *)

op paused_at s i tests =
  if i = 0 then both_at 0 Running [] 0 Running [] tests []
  else both_at i Accepted (messages_of s i) i Accepted (messages_of s i) tests [].

lemma at_the_start s : paused_at s 0 [] = (two_sessions, []).
proof. by rewrite /paused_at /both_at; cbv delta. qed.

lemma first_stage s tests : after_moves s (paused_at s 0 tests) (moves_to 1) = paused_at s 1 tests.
proof.
have [# c1 s1 c2 _ _ _ _ _] := plain_steps s tests.
rewrite /after_moves /paused_at /moves_to /messages_of /transcript /stage_length /=.
by do 3!(rewrite after_at 1:// answer_is_step /= ?(c1, s1, c2) /b2i /still_pending /=).
qed.

lemma next_stage s tests i : opens_what_is_sealed => kems_agree s => 1 <= i <= 6 =>
  after_moves s (paused_at s (i - 1) tests) (moves_to i) = paused_at s i tests.
proof.
move=> opens agree range; have [# _ _ _ p1 p2 p3 p4 p5] := plain_steps s tests.
have /= [# q1 q2 q3 q4 q5 q6 q7 q8] := sealed_steps s tests opens agree.
have [-> /=|] : i = 1 \/ i = 2 \/ i = 3 \/ i = 4 \/ i = 5 \/ i = 6 by smt().
- exact first_stage.
do 4?case; move=> ->; rewrite /after_moves /paused_at /moves_to /messages_of /transcript /stage_length /=;
  by do !(rewrite after_at 1:// answer_is_step /= ?(p1, p2, p3, p4, p5, q1, q2, q3, q4, q5, q6, q7, q8)
            /b2i /still_pending /=).
qed.
