(** The steps with a pre-distributed server key: variants pdk-sauth and pdk-mutual. *)

From KemProof Require Export Kemtls.State.

(** * Client *)

Definition PC1_send_hello (r : run) me server (mutual : bool) server_name offer input : result :=
  require input == continue in
  let ss_S := SharedSecret r "ss_S" (public_key server) in
  let CH := PdkClientHello (nonce_of r) (session_id_of r) (Name server_name) (Pk (EphemeralKey r))
              (Name offer) (certificate_hash server) (ciphertext (public_key server) ss_S) mutual in
  let ES := early_secret ss_S in
  let actions := [Report (Owner me); Report (Peer server); Send (encode CH); Report (Said [CH]);
                  accept [pdk mutual] Client 1 ES ETS [CH]] in
  if mutual
  then Some (AtPC2 me server mutual ES CH [Certificate me; CH],
             actions ++ [Send (record (stage_key ES ETS [CH]) (Certificate me))])
  else Some (AtPC2 me server mutual ES CH [CH], actions).

Definition PC2_read_hello (r : run) me server mutual ES CH before input : result :=
  match decode input with
  | Some (PdkServerHello _ echo ct_e _ hash as SH) =>
      require echo == session_id_of r in
      require hash == certificate_hash server in
      let? ss_e := decaps (EphemeralKey r) ct_e in
      let HS := handshake_secret ES ss_e in
      Some (AtPC3 me mutual (both_keys HS CHTS SHTS (SH :: before)),
            Report (Heard [SH; CH] (Pk (EphemeralKey r)))
            :: accept_both [pdk mutual] Client 2 HS CHTS SHTS (SH :: before))
  | _ => None
  end.

Definition PC3_read_extensions me (mutual : bool) (k : keys) input : result :=
  match read_record (server_key k) input with
  | Some EncryptedExtensions =>
      if mutual then Some (AtPC3AfterExtensions me (logged k [EncryptedExtensions]), [])
      else Some (AtPC4 PdkSauth (advance k (main_secret (secret k) zero) [EncryptedExtensions]), [])
  | _ => None
  end.

Definition PC3_read_ciphertext me (k : keys) input : result :=
  match read_record (server_key k) input with
  | Some (ServerKemCiphertext ct_C as SKC) =>
      let? ss_C := decaps (LongTermKey me) ct_C in
      Some (AtPC4 PdkMutual (advance k (main_secret (secret k) ss_C) [SKC]), [])
  | _ => None
  end.

Definition PC4_check_finished v k := check_finished v Client 4 k (AtPC5 v).

Definition PC5_send_finished v k := send_finished v Client 5 k (fun _ => Connected).

(** * Server *)

Definition PS1_read_hello me choice input : result :=
  match decode input with
  | Some (PdkClientHello _ session_id _ pk_e _ hash ct_S mutual as CH) =>
      require hash == certificate_hash me in
      let? ss_S := decaps (LongTermKey me) ct_S in
      let ES := early_secret ss_S in
      let a := {| chosen := choice; client_share := pk_e; echoed_id := session_id; echoed_hash := hash |} in
      Some (if mutual then AtPS2 a ES CH else AtPS3 a None ES CH [CH],
            [Report (Owner me); Report (Heard [CH] pk_e); accept [pdk mutual] Server 1 ES ETS [CH]])
  | _ => None
  end.

Definition PS2_read_certificate a ES CH input : result :=
  match read_record (stage_key ES ETS [CH]) input with
  | Some (Certificate client) =>
      Some (AtPS3 a (Some client) ES CH [Certificate client; CH], [Report (Peer client)])
  | _ => None
  end.

Definition PS3_send_hello (r : run) (a : answer) (client : option party) ES CH before input : result :=
  require input == continue in
  let ss_e := SharedSecret r "ss_e" (client_share a) in
  let SH := PdkServerHello (nonce_of r) (echoed_id a) (ciphertext (client_share a) ss_e)
                           (Name (chosen a)) (echoed_hash a) in
  let HS := handshake_secret ES ss_e in
  Some (AtPS4 client (both_keys HS CHTS SHTS (SH :: before)),
        [Send (encode SH); Report (Said [SH; CH])]
        ++ accept_both [if client then PdkMutual else PdkSauth] Server 2 HS CHTS SHTS (SH :: before)).

Definition PS4_send_extensions (r : run) (client : option party) (k : keys) input : result :=
  require input == continue in
  let send v ss_C flight :=
    Some (AtPS5 v (advance k (main_secret (secret k) ss_C) (rev flight)),
          map (fun m => Send (record (server_key k) m)) flight) in
  match client with
  | None => send PdkSauth zero [EncryptedExtensions]
  | Some client =>
      let ss_C := SharedSecret r "ss_C" (public_key client) in
      send PdkMutual ss_C [EncryptedExtensions; ServerKemCiphertext (ciphertext (public_key client) ss_C)]
  end.

Definition PS5_send_finished v k := send_finished v Server 4 k (AtPS6 v).

Definition PS6_check_finished v k := check_finished v Server 5 k (fun _ => Connected).
