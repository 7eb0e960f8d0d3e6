(* The failure formulas of the four properties of secrecy, in the words of the game. *)
require import AllCore List.
require import WgPrimitives WgHandshake WgParties WgGame.

type property = [ InitiatorKey | ResponderKey | SharedKey | ForwardSecrecy ].

(* What the attacker has, of one handshake. *)
type compromises = {
  has_psk : bool;
  has_ssk_i : bool; has_sigma_i : bool; has_r_i : bool; has_esk : bool;
  has_ssk_r : bool; has_sigma_r : bool; has_r_r : bool; has_e : bool
}.

op fails (it : property) (c : compromises) =
  let x1 = c.`has_ssk_r \/ (c.`has_sigma_i /\ c.`has_r_i) in
  let x3 = c.`has_ssk_i \/ (c.`has_sigma_r /\ c.`has_r_r) in
  c.`has_psk /\ (it <> ResponderKey => x1) /\ (it <> InitiatorKey => x3) /\
  (it = SharedKey \/ it = ForwardSecrecy => c.`has_esk \/ c.`has_e).

(* The tested run has an honest peer, and its keys are not revealed. For SharedKey, that peer has
   the run's partner, and takes the run's host for its own peer. For ForwardSecrecy the run need have no
   partner. No long-term secret may leak before it accepts, and it is enough that its own secret was safe then. *)
op is_about (it : property) (s : secrets) (b : books) =
  let x = (oget b.`tested).`who in
  b.`tested <> None /\ !has (same_identifier s b) b.`revealed /\ get_as_Party x.`setting.`peer <> None /\
  if it = SharedKey
  then oapp (are_mutual x) false (partner (same_identifier s b) (oget b.`tested))
  else if it = ForwardSecrecy then sent_is_secret (oget b.`tested).`leaked_before x
  else x.`role = if it = InitiatorKey then Initiator else Responder.

(* A pre-shared key that is the default one, or the attacker's choice, counts as had. *)
op compromises_in (s : secrets) (b : books) =
  let x = (oget b.`tested).`who in
  let far = (oget (get_as_Party x.`setting.`peer),
             (oget (partner (same_identifier s b) (oget b.`tested))).`run.`2) in
  let i = if x.`role = Initiator then x.`run else far in
  let r = if x.`role = Initiator then far else x.`run in
  let had = predC (is_secret b.`leaked) in {|
    has_psk = !psk_is_secret b.`leaked x;
    has_ssk_i = had (Ssk i.`1); has_sigma_i = had (Sigma i.`1); has_r_i = had (R i); has_esk = had (Esk i);
    has_ssk_r = had (Ssk r.`1); has_sigma_r = had (Sigma r.`1); has_r_r = had (R r); has_e = had (E r)
  |}.

(* For each of the 512 sets of compromises: if the property fails here, this formula holds. *)
op both (f : bool -> bool) = f true /\ f false.

op fails_only_if (it : property) (formula : compromises -> bool) =
  both (fun psk => both (fun ssk_i => both (fun sigma_i => both (fun r_i => both (fun esk =>
  both (fun ssk_r => both (fun sigma_r => both (fun r_r => both (fun e =>
    let c = {|
      has_psk = psk;
      has_ssk_i = ssk_i; has_sigma_i = sigma_i; has_r_i = r_i; has_esk = esk;
      has_ssk_r = ssk_r; has_sigma_r = sigma_r; has_r_r = r_r; has_e = e
    |} in
    fails it c => formula c))))))))).
