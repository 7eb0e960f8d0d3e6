(** What the secrecy invariant needs of the specification's packets and keys. Coq decides each. *)

From KemProof Require Export PqWireGuard.Proofs.Schedule.

Definition sender (k : kind) (s : session) : note :=
  match k with Greeting => Greets s | Response => Answers s | Confirmation => Accepts Initiator s end.

Definition sent_at k := match k with Greeting => "I1" | Response => "R2" | Confirmation => "I2" end.
Definition read_at k := match k with Greeting => "R1" | Response => "I2" | Confirmation => "R3" end.

(** The values that a packet may give away. *)
Definition shown (k : kind) : list string :=
  "spk_i" :: "spk_r" :: "sid_i" ::
  match k with Greeting => ["epk"; "ct1"; "timestamp"] | Response => ["sid_r"; "ct2"; "ct3"] | Confirmation =>
    ["sid_r"] end.

(** Those that it takes to make one, and those on which its sender and its reader then agree. *)
Definition needed (k : kind) :
  list string := "psk" :: "shk1" :: match k with Greeting => [] | _ => ["shk2"; "shk3"] end.

Definition agreed (k : kind) : list string :=
  ["spk_i"; "spk_r"; "psk"; "epk"; "shk1"; "timestamp"] ++ match k with Greeting => [] | _ =>
    ["ct2"; "shk2"; "shk3"] end.

Fixpoint shows_only (names : list string) (t : term) : bool :=
  match t with
  | Const _ | Name _ | Pk _ | Hmac _ _ => true
  | Var x => listed names x
  | Pair a b => shows_only names a && shows_only names b
  | Hash a => shows_only names a
  | _ => false
  end.

Definition is_sealed (t : term) : bool := match t with Seal _ _ => true | _ => false end.

Lemma no_secret_is_sent :
  Every all_packets
    (fun '(k, p) => forallb (fun t => shows_only (shown k) match t with Seal _ m => m | _ => t end) (fields_of k p))
    (fun '(k, _) => at_step (sent_at k) ["the packet holds a value that may be secret"]).
Proof. by_inspection. Qed.

Definition coins_text : term := coins_from (Secret "sigma" (Var "party")) (Secret "r" (Var "run")).

Lemma hedged_form me r : hedged me r = fill this (value_in [("party", Name me); ("run", Nonce r "maker")]) coins_text.
Proof. reflexivity. Qed.

(** What goes into a key of the schedule. What can be revealed or given out passes on nothing. *)
Fixpoint ingredients (t : term) : list term :=
  match t with
  | Pair a b | Extract a b => ingredients a ++ ingredients b
  | Hash a => ingredients a
  | Expand secret _ _ => if forallb (never_equal t) (coins_text :: key_texts) then ingredients secret else []
  | _ => [t]
  end.

Definition takes_in (names : list string) (t : term) : bool :=
  let all := ingredients t in forallb (fun x => existsb (same (Var x)) all) names.

(** Only this kind of packet has such a field, and only with the same values. *)
Definition is_unique (k : kind) (p : profile) (field : term) : bool :=
  forallb (fun '(k', p') =>
    forallb (fun other => is_sealed other ==> if_equal field other (fun known =>
               kind_beq k k' &&& profile_beq p p' &&& binds (agreed k) known)) (fields_of k' p')) all_packets.

Lemma packets_are_authentic :
  Every all_packets
    (fun '(k, p) => existsb (fun t => match t with
                                      | Seal key _ => takes_in (needed k) key &&& is_unique k p t
                                      | _ => false
                                      end) (fields_of k p))
    (fun '(k, _) => at_step (read_at k)
       ("no sealed field of the packet binds the whole handshake under a key that takes in" :: needed k)).
Proof. by_inspection. Qed.

Lemma keys_are_secret :
  EveryProfile (fun _ d => forallb (fun n =>
      match key_number n d with
      | Expand secret _ _ as key => never_equal key coins_text &&& takes_in (needed Response) secret
      | _ => false
      end) [1; 2; 3])
    "step I2: a key of the session does not take in the psk and the three shared secrets, or comes from another key".
Proof. by_inspection. Qed.

Lemma identity_is_sealed :
  EveryProfile (fun _ d => takes_in ["shk1"] (ltk_key d)) "step I1: the key of ltk does not take in shk1".
Proof. by_inspection. Qed.

Lemma m1_takes_the_psk :
  Every [Initiator; Responder] (fun recipient => takes_in ["psk"] (m1_key_to recipient repaired))
    (fun recipient => at_step (if recipient then "R2" else "I1")
      ["the repaired profile's key of m1 does not take in the psk"]).
Proof. by_inspection. Qed.

Lemma secrets_are_no_keys :
  Every [coins_text; shared (Var "key") (Var "coins")] (fun t => forallb (never_equal t) key_texts)
    (fun _ => "step I2: a key of the session can be a KEM's coins or secret").
Proof. by_inspection. Qed.
