(** The key schedule, with the paper's numbers, and the three packets. *)

From KemProof Require Export PqWireGuard.Primitives.

Inductive profile := Original | Repaired.
Inductive role := Initiator | Responder.

(** What a run takes its handshake to be. Each record extends the one before it. *)
Record link := Link { profile_of : profile; spk_i : term; spk_r : term; psk : term }.
Record offer := Offer { link_of :> link; epk : term; shk1 : term }.
Record hello := Hello { offer_of :> offer; timestamp : term }.
Record session := Session { hello_of :> hello; ct2 : term; shk2 : term; shk3 : term }.

(** * Steps 1 to 5 *)

Definition C1 := hash [Const "Noise_IKpsk2_25519_ChaChaPoly_BLAKE2s"].
Definition H1 := hash [C1; Const "WireGuard v1 zx2c4 Jason@zx2c4.com"].

Definition C2 (o : offer) := kdf 1 C1 [epk o].
Definition H2 (o : offer) := hash [H1; spk_r o].

Definition step3 n (o : offer) := kdf n (C2 o) [shk1 o].
Definition C3 := step3 1.
Definition kappa3 := step3 2.
Definition H3 (o : offer) := hash [H2 o; epk o].
Definition ltk (o : offer) := seal (kappa3 o) (H3 o) (hash [spk_i o]).

Definition identities (l : link) : list term :=
  match profile_of l with Original => [] | Repaired => [hash [spk_i l; spk_r l]] end.

Definition step4 n (o : offer) := kdf n (C3 o) (psk o :: identities o).
Definition C4 := step4 1.
Definition kappa4 := step4 2.
Definition H4 (o : offer) := hash [H3 o; ltk o].
Definition time (h : hello) := seal (kappa4 h) (H4 h) (timestamp h).

Definition H5 (h : hello) := hash [H4 h; time h].

(** * Steps 6 to 10 *)

Definition C6 (s : session) := kdf 1 (C4 s) [ct2 s].
Definition H6 (s : session) := hash [H5 s; ct2 s].
Definition C7 (s : session) := kdf 1 (C6 s) [shk2 s].
Definition C8 (s : session) := kdf 1 (C7 s) [shk3 s].

Definition step9 n (s : session) := kdf n (C8 s) [psk s].
Definition C9 := step9 1.
Definition tau := step9 2.
Definition kappa9 := step9 3.
Definition H9 (s : session) := hash [H6 s; tau s].
Definition zero (s : session) := seal (kappa9 s) (H9 s) nothing.

Definition step10 n (s : session) := kdf n (C9 s) [].
Definition C10 := step10 1.
Definition kappa10 := step10 2.
Definition H10 (s : session) := hash [H9 s; zero s].
Definition conf (s : session) := seal (kappa10 s) (H10 s) nothing.

(** tk_i, tk_r and the exported key. *)
Definition session_key (s : session) (n : nat) : term := kdf n (C10 s) [].
Definition keys (s : session) : list term := map (session_key s) [1; 2; 3].

(** * Packets *)

Definition key_of (l : link) (as_role : role) : term :=
  match as_role with Initiator => spk_i l | Responder => spk_r l end.

Definition m1_key (l : link) (recipient : role) : term :=
  hash (Const "mac1----" :: key_of l recipient ::
        match profile_of l with Original => [] | Repaired => [psk l] end).

Definition message (kind : string) (fields : list term) : term := tuple (Const kind :: fields).

Definition packet (l : link) (recipient : role) (kind : string) (fields : list term) : term :=
  let body := message kind fields in Pair body (Hmac (m1_key l recipient) body).

(** The fields of a packet of this kind, if its m1 is right. *)
Definition screen (l : link) (recipient : role) (kind : string) (input : term) : option (list term) :=
  let fields := match input with Pair (Pair _ rest) _ => items rest | _ => [] end in
  require input == packet l recipient kind fields in Some fields.

Definition init_hello (h : hello) (sid_i ct1 : term) : term :=
  packet h Responder "InitHello" [sid_i; epk h; ct1; ltk h; time h].

Definition resp_hello (s : session) (sid_r sid_i ct3 : term) : term :=
  packet s Initiator "RespHello" [sid_r; sid_i; ct2 s; ct3; zero s].

Definition init_conf (s : session) (sid_i sid_r : term) : term :=
  packet s Responder "InitConf" [sid_i; sid_r; conf s].
