(** The steps of the full handshake: variants sauth and mutual. *)

From KemProof Require Export Kemtls.State.

(** * Client *)

Definition C1_send_hello (r : run) me server_name offer input : result :=
  require input == continue in
  let CH := ClientHello (nonce_of r) (session_id_of r) (Name server_name)
                        (Pk (EphemeralKey r)) (Name offer) in
  Some (AtC2 me CH, [Report (Owner me); Send (encode CH); Report (Said [CH])]).

Definition C2_read_hello (r : run) me CH input : result :=
  match decode input with
  | Some (ServerHello _ echo ct_e _ as SH) =>
      require echo == session_id_of r in
      let? ss_e := decaps (EphemeralKey r) ct_e in
      let HS := handshake_secret (early_secret zero) ss_e in
      Some (AtC3 me (both_keys HS CHTS SHTS [SH; CH]),
            Report (Heard [SH; CH] (Pk (EphemeralKey r)))
            :: accept_both [Sauth; Mutual] Client 1 HS CHTS SHTS [SH; CH])
  | _ => None
  end.

Definition C3_read_extensions me (k : keys) input : result :=
  match read_record (server_key k) input with
  | Some EncryptedExtensions => Some (AtC3AfterExtensions me (logged k [EncryptedExtensions]), [])
  | _ => None
  end.

(** A request may come first, once, and makes the handshake mutual. *)
Definition C3_read_certificate (r : run) me (mutual : bool) (k : keys) input : result :=
  match read_record (server_key k) input with
  | Some (CertificateRequest _ as CR) =>
      if mutual then None else Some (AtC3AfterRequest me (logged k [CR]), [])
  | Some (Certificate server) =>
      let ss_S := SharedSecret r "ss_S" (public_key server) in
      let CKC := ClientKemCiphertext (ciphertext (public_key server) ss_S) in
      let AHS := authenticated_secret (secret k) ss_S in
      let next := both_keys AHS CAHTS SAHTS (CKC :: Certificate server :: log k) in
      let actions := Report (Peer server) :: Send (record (client_key k) CKC)
                     :: accept_both [full mutual] Client 3 AHS CAHTS SAHTS (log next) in
      if mutual
      then Some (AtC4 me (logged next [Certificate me]),
                 actions ++ [Send (record (client_key next) (Certificate me))])
      else Some (AtC5 Sauth (advance next (main_secret AHS zero) []), actions)
  | _ => None
  end.

Definition C4_read_ciphertext me (k : keys) input : result :=
  match read_record (server_key k) input with
  | Some (ServerKemCiphertext ct_C as SKC) =>
      let? ss_C := decaps (LongTermKey me) ct_C in
      Some (AtC5 Mutual (advance k (main_secret (secret k) ss_C) [SKC]), [])
  | _ => None
  end.

Definition C5_send_finished v k := send_finished v Client 5 k (AtC6 v).

Definition C6_check_finished v k := check_finished v Client 6 k (fun _ => Connected).

(** * Server *)

Definition S1_answer_hello (r : run) me mutual choice kems input : result :=
  match decode input with
  | Some (ClientHello _ session_id _ pk_e _ as CH) =>
      let ss_e := SharedSecret r "ss_e" pk_e in
      let SH := ServerHello (nonce_of r) session_id (ciphertext pk_e ss_e) (Name choice) in
      let HS := handshake_secret (early_secret zero) ss_e in
      Some (AtS2 me mutual kems (both_keys HS CHTS SHTS [SH; CH]),
            [Report (Owner me); Report (Heard [CH] pk_e); Send (encode SH); Report (Said [SH; CH])]
            ++ accept_both [Sauth; Mutual] Server 1 HS CHTS SHTS [SH; CH])
  | _ => None
  end.

Definition S2_send_certificate me (mutual : bool) kems (k : keys) input : result :=
  require input == continue in
  let flight := if mutual then [EncryptedExtensions; CertificateRequest (Name kems); Certificate me]
                else [EncryptedExtensions; Certificate me] in
  Some (AtS3 me mutual (logged k (rev flight)), map (fun m => Send (record (server_key k) m)) flight).

Definition S3_read_ciphertext me mutual (k : keys) input : result :=
  match read_record (client_key k) input with
  | Some (ClientKemCiphertext ct_S as CKC) =>
      let? ss_S := decaps (LongTermKey me) ct_S in
      let AHS := authenticated_secret (secret k) ss_S in
      Some (AtS4 mutual (both_keys AHS CAHTS SAHTS (CKC :: log k)),
            accept_both [full mutual] Server 3 AHS CAHTS SAHTS (CKC :: log k))
  | _ => None
  end.

Definition S4_derive_main_secret (r : run) (mutual : bool) (k : keys) input : result :=
  if mutual then
    match read_record (client_key k) input with
    | Some (Certificate client) =>
        let ss_C := SharedSecret r "ss_C" (public_key client) in
        let SKC := ServerKemCiphertext (ciphertext (public_key client) ss_C) in
        Some (AtS5 Mutual (advance k (main_secret (secret k) ss_C) [SKC; Certificate client]),
              [Report (Peer client); Send (record (server_key k) SKC)])
    | _ => None
    end
  else
    require input == continue in
    Some (AtS5 Sauth (advance k (main_secret (secret k) zero) []), []).

Definition S5_check_finished v k := check_finished v Server 5 k (AtS6 v).

Definition S6_send_finished v k := send_finished v Server 6 k (fun _ => Connected).
