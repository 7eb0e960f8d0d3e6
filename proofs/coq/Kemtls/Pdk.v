(** The steps with a pre-distributed server key: variants pdk-sauth and pdk-mutual. *)

From KemProof Require Export Kemtls.State.

Definition certificate_hash (server : party) : term := Hash (encode (Certificate server)).

(** * Client *)

Definition PC1_send_hello (r : run) me server (mutual : bool) offer input : result :=
  require input == continue in
  let ss_S := SharedSecret r "ss_S" (public_key server) in
  let CH := PdkClientHello (Nonce r) (Pk (EphemeralKey r)) (Name offer) (certificate_hash server)
                           (ciphertext (public_key server) ss_S) mutual in
  let ES := early_secret ss_S in
  let actions := [Report (Owner me); Report (Peer server); Send (encode CH); Report (Said [CH]);
                  accept [pdk mutual] Client 1 ES ETS [CH]] in
  if mutual
  then Some (AtPC2 me mutual ES CH [Certificate me; CH],
             actions ++ [Send (record (stage_key ES ETS [CH]) [Certificate me])])
  else Some (AtPC2 me mutual ES CH [CH], actions).

Definition PC2_read_hello (r : run) me mutual ES CH before input : result :=
  match decode input with
  | Some (ServerHello _ ct_e _ as SH) =>
      let? ss_e := decaps (EphemeralKey r) ct_e in
      let HS := handshake_secret ES ss_e in
      Some (AtPC3 me mutual (both_keys HS CHTS SHTS (SH :: before)),
            Report (Heard [SH; CH] (Pk (EphemeralKey r)))
            :: accept_both [pdk mutual] Client 2 HS CHTS SHTS (SH :: before))
  | _ => None
  end.

Definition PC3_read_extensions me (mutual : bool) (k : keys) input : result :=
  match mutual, read_record (server_key k) input with
  | false, Some [EncryptedExtensions] =>
      Some (AtPC4 PdkSauth (advance k (main_secret (secret k) zero) [EncryptedExtensions]), [])
  | true, Some [EncryptedExtensions; ServerKemCiphertext ct_C as SKC] =>
      let? ss_C := decaps (LongTermKey me) ct_C in
      Some (AtPC4 PdkMutual (advance k (main_secret (secret k) ss_C) [SKC; EncryptedExtensions]), [])
  | _, _ => None
  end.

Definition PC4_check_finished v k := check_finished v Client 4 k (AtPC5 v).

Definition PC5_send_finished v k := send_finished v Client 5 k (fun _ => Connected).

(** * Server *)

Definition PS1_read_hello me choice input : result :=
  match decode input with
  | Some (PdkClientHello _ pk_e _ hash ct_S mutual as CH) =>
      require hash == certificate_hash me in
      let? ss_S := decaps (LongTermKey me) ct_S in
      let ES := early_secret ss_S in
      Some (if mutual then AtPS2 choice pk_e ES CH else AtPS3 choice None pk_e ES CH [CH],
            [Report (Owner me); Report (Heard [CH] pk_e); accept [pdk mutual] Server 1 ES ETS [CH]])
  | _ => None
  end.

Definition PS2_read_certificate choice pk_e ES CH input : result :=
  match read_record (stage_key ES ETS [CH]) input with
  | Some [Certificate client] =>
      Some (AtPS3 choice (Some client) pk_e ES CH [Certificate client; CH], [Report (Peer client)])
  | _ => None
  end.

Definition PS3_send_hello (r : run) choice (client : option party) pk_e ES CH before input : result :=
  require input == continue in
  let ss_e := SharedSecret r "ss_e" pk_e in
  let SH := ServerHello (Nonce r) (ciphertext pk_e ss_e) (Name choice) in
  let HS := handshake_secret ES ss_e in
  Some (AtPS4 client (both_keys HS CHTS SHTS (SH :: before)),
        [Send (encode SH); Report (Said [SH; CH])]
        ++ accept_both [if client then PdkMutual else PdkSauth] Server 2 HS CHTS SHTS (SH :: before)).

Definition PS4_send_extensions (r : run) (client : option party) (k : keys) input : result :=
  require input == continue in
  let send v ss_C flight :=
    Some (AtPS5 v (advance k (main_secret (secret k) ss_C) (rev flight)),
          [Send (record (server_key k) flight)]) in
  match client with
  | None => send PdkSauth zero [EncryptedExtensions]
  | Some client =>
      let ss_C := SharedSecret r "ss_C" (public_key client) in
      send PdkMutual ss_C [EncryptedExtensions; ServerKemCiphertext (ciphertext (public_key client) ss_C)]
  end.

Definition PS5_send_finished v k := send_finished v Server 4 k (AtPS6 v).

Definition PS6_check_finished v k := check_finished v Server 5 k (fun _ => Connected).
