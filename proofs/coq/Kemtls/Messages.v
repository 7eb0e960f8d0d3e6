(** The messages of KEMTLS, its records, and its key schedule. *)

From KemProof Require Export Library.Term.

(** [offer], [choice] and [kems] stand for lists of algorithms, into which no role looks. *)
Inductive message :=
  | ClientHello (nonce session_id server_name pk_e offer : term)
  | PdkClientHello (nonce session_id server_name pk_e offer certificate_hash ct_S : term)
                   (certificate_follows : bool)
  | ServerHello (nonce session_id ct_e choice : term)
  | PdkServerHello (nonce session_id ct_e choice certificate_hash : term)
  | EncryptedExtensions
  | CertificateRequest (kems : term)
  | Certificate (owner : party)
  | ClientKemCiphertext (ct_S : term)
  | ServerKemCiphertext (ct_C : term)
  | Finished (mac : term).

(** A party has one key, which it uses in both roles and in every variant. *)
Definition public_key (owner : party) : term := Pk (LongTermKey owner).

Definition certificate (owner : party) : list term := [Name owner; public_key owner].

Definition certificate_hash (owner : party) : term := Hash (tuple (certificate owner)).

Definition encode (m : message) : term :=
  tuple match m with
  | ClientHello nonce session_id name pk_e offer =>
      [Const "ClientHello"; nonce; session_id; name; pk_e; offer]
  | PdkClientHello nonce session_id name pk_e offer hash ct_S follows =>
      [Const "PdkClientHello"; nonce; session_id; name; pk_e; offer; hash; ct_S;
       Const (if follows then "certificate follows" else "no certificate")]
  | ServerHello nonce session_id ct_e choice => [Const "ServerHello"; nonce; session_id; ct_e; choice]
  | PdkServerHello nonce session_id ct_e choice hash =>
      [Const "PdkServerHello"; nonce; session_id; ct_e; choice; hash]
  | EncryptedExtensions => [Const "EncryptedExtensions"]
  | CertificateRequest kems => [Const "CertificateRequest"; kems]
  | Certificate owner => Const "Certificate" :: certificate owner
  | ClientKemCiphertext ct_S => [Const "ClientKemCiphertext"; ct_S]
  | ServerKemCiphertext ct_C => [Const "ServerKemCiphertext"; ct_C]
  | Finished mac => [Const "Finished"; mac]
  end.

(** The message that encodes to [t]. A certificate with any other key than its owner's is none. *)
Definition decode (t : term) : option message :=
  let f n := nth n (items t) (Const "") in
  find (fun m => same (encode m) t)
    [ClientHello (f 1) (f 2) (f 3) (f 4) (f 5);
     PdkClientHello (f 1) (f 2) (f 3) (f 4) (f 5) (f 6) (f 7) false;
     PdkClientHello (f 1) (f 2) (f 3) (f 4) (f 5) (f 6) (f 7) true;
     ServerHello (f 1) (f 2) (f 3) (f 4); PdkServerHello (f 1) (f 2) (f 3) (f 4) (f 5);
     EncryptedExtensions; CertificateRequest (f 1);
     Certificate (match f 1 with Name owner => owner | _ => 0 end);
     ClientKemCiphertext (f 1); ServerKemCiphertext (f 1); Finished (f 1)].

Definition encode_all (ms : list message) : term := tuple (map encode ms).

(** Each message is sealed alone. A record has no number, so it can be dropped or moved unnoticed. *)
Definition record (key : term) (m : message) : term := Seal key (encode m).

Definition read_record (key input : term) : option message :=
  let? content := open key input in decode content.

(** * The random values of a run's hello *)

Definition nonce_of (r : run) : term := Nonce r "nonce".
Definition session_id_of (r : run) : term := Nonce r "session_id".

(** * The KEM, as honest runs use it. The secret is fresh, so the coins need not be. *)

Definition ciphertext (key ss : term) : term := Encaps key ss (Const "coins").

(** * The key schedule. A variant that lacks a shared secret passes [zero] for it. *)

Definition zero : term := Const "0".

(** A run's log is every handshake message that it has sent or received, newest first. *)
Definition transcript (log : list message) : term := Hash (encode_all log).

Definition next_secret (secret ss : term) : term :=
  Extract (Expand secret (Const "derived") (transcript [])) ss.

Definition early_secret (ss_S : term) : term := Extract zero ss_S.
Definition handshake_secret (ES ss_e : term) : term := next_secret ES ss_e.
Definition authenticated_secret (HS ss_S : term) : term := next_secret HS ss_S.
Definition main_secret (secret ss_C : term) : term := next_secret secret ss_C.

Inductive role := Client | Server.

Inductive key_name := ETS | CHTS | SHTS | CAHTS | SAHTS | CATS | SATS.

Definition label (name : key_name) : string :=
  match name with
  | ETS => "c e traffic"
  | CHTS => "c hs traffic" | SHTS => "s hs traffic"
  | CAHTS => "c ahs traffic" | SAHTS => "s ahs traffic"
  | CATS => "c ap traffic" | SATS => "s ap traffic"
  end.

Definition stage_key (secret : term) (name : key_name) (log : list message) : term :=
  Expand secret (Const (label name)) (transcript log).

Definition finished_mac (MS : term) (sender : role) (log : list message) : term :=
  let finished_label := match sender with Client => "client" | Server => "server" end in
  Hmac (Expand MS (Const finished_label) (Const "")) (transcript log).
