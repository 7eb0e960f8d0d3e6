(** Written by `make extract` from hacspec/. Do not edit.

    The description of a handshake that the proof follows. *)

From KemProof Require Export PqWireGuard.Reports PqWireGuard.Generated.Messages.

(** The default psk, from the xor of the two public keys. *)
Definition psk_from (keys : term) : term :=
  hash [keys].

(** The coins of ct1 or ct3. *)
Definition coins_from (sigma r : term) : term :=
  kdf 1 sigma [r].

(** A handshake in the original profile. *)
Definition original : description :=
  let sid_i := Var "sid_i" in
  let epk := Var "epk" in
  let ct1 := Var "ct1" in
  let C_epk := kdf 1 (hash [Const "Noise_IKpsk2_25519_ChaChaPoly_BLAKE2s"]) [epk] in
  let shk1 := Var "shk1" in
  let kappa := kdf 2 C_epk [shk1] in
  let H := hash [hash [Const "Noise_IKpsk2_25519_ChaChaPoly_BLAKE2s"]; Const
      "WireGuard v1 zx2c4 Jason@zx2c4.com"] in
  let spk_r := Var "spk_r" in
  let H_spk_r := hash [H; spk_r] in
  let H_epk := hash [H_spk_r; epk] in
  let spk_i := Var "spk_i" in
  let name := hash [spk_i] in
  let ltk := seal kappa H_epk name in
  let C_shk1 := kdf 1 C_epk [shk1] in
  let psk := Var "psk" in
  let kappa_2 := kdf 2 C_shk1 [psk] in
  let H_ltk := hash [H_epk; ltk] in
  let timestamp := Var "timestamp" in
  let time := seal kappa_2 H_ltk timestamp in
  let body := msg_InitHello sid_i epk ct1 ltk time in
  let m1_key := hash [Const "mac1----"; spk_r] in
  let m1 := Hmac m1_key body in
  let packet := msg_Packet body m1 in
  let sid_r := Var "sid_r" in
  let ct2 := Var "ct2" in
  let ct3 := Var "ct3" in
  let C_psk := kdf 1 C_shk1 [psk] in
  let C_ct2 := kdf 1 C_psk [ct2] in
  let shk2 := Var "shk2" in
  let C_shk2 := kdf 1 C_ct2 [shk2] in
  let shk3 := Var "shk3" in
  let C_shk3 := kdf 1 C_shk2 [shk3] in
  let kappa_3 := kdf 3 C_shk3 [psk] in
  let H_time := hash [H_ltk; time] in
  let H_ct2 := hash [H_time; ct2] in
  let H_2 := hash [H_ct2; kdf 2 C_shk3 [psk]] in
  let zero := seal kappa_3 H_2 nothing in
  let body_2 := msg_RespHello sid_r sid_i ct2 ct3 zero in
  let m1_key_2 := hash [Const "mac1----"; spk_i] in
  let m1_2 := Hmac m1_key_2 body_2 in
  let packet_2 := msg_Packet body_2 m1_2 in
  let C_psk_2 := kdf 1 C_shk3 [psk] in
  let kappa_4 := kdf 2 C_psk_2 [] in
  let H_zero := hash [H_2; zero] in
  let conf := seal kappa_4 H_zero nothing in
  let body_3 := msg_InitConf sid_i sid_r conf in
  let m1_3 := Hmac m1_key body_3 in
  let packet_3 := msg_Packet body_3 m1_3 in
  let C := kdf 1 C_psk_2 [] in
  let tk_i := kdf 1 C [] in
  let tk_r := kdf 2 C [] in
  let exported := kdf 3 C [] in
  Description packet packet_2 packet_3 kappa m1_key m1_key_2 (tuple [tk_i; tk_r; exported]).

(** A handshake in the repaired profile. *)
Definition repaired : description :=
  let sid_i := Var "sid_i" in
  let epk := Var "epk" in
  let ct1 := Var "ct1" in
  let C_epk := kdf 1 (hash [Const "Noise_IKpsk2_25519_ChaChaPoly_BLAKE2s"]) [epk] in
  let shk1 := Var "shk1" in
  let kappa := kdf 2 C_epk [shk1] in
  let H := hash [hash [Const "Noise_IKpsk2_25519_ChaChaPoly_BLAKE2s"]; Const
      "WireGuard v1 zx2c4 Jason@zx2c4.com"] in
  let spk_r := Var "spk_r" in
  let H_spk_r := hash [H; spk_r] in
  let H_epk := hash [H_spk_r; epk] in
  let spk_i := Var "spk_i" in
  let name := hash [spk_i] in
  let ltk := seal kappa H_epk name in
  let C_shk1 := kdf 1 C_epk [shk1] in
  let psk := Var "psk" in
  let H_spk_r_2 := hash [spk_i; spk_r] in
  let kappa_2 := kdf 2 C_shk1 [psk; H_spk_r_2] in
  let H_ltk := hash [H_epk; ltk] in
  let timestamp := Var "timestamp" in
  let time := seal kappa_2 H_ltk timestamp in
  let body := msg_InitHello sid_i epk ct1 ltk time in
  let m1_key := hash [Const "mac1----"; spk_r; psk] in
  let m1 := Hmac m1_key body in
  let packet := msg_Packet body m1 in
  let sid_r := Var "sid_r" in
  let ct2 := Var "ct2" in
  let ct3 := Var "ct3" in
  let C_psk := kdf 1 C_shk1 [psk; H_spk_r_2] in
  let C_ct2 := kdf 1 C_psk [ct2] in
  let shk2 := Var "shk2" in
  let C_shk2 := kdf 1 C_ct2 [shk2] in
  let shk3 := Var "shk3" in
  let C_shk3 := kdf 1 C_shk2 [shk3] in
  let kappa_3 := kdf 3 C_shk3 [psk] in
  let H_time := hash [H_ltk; time] in
  let H_ct2 := hash [H_time; ct2] in
  let H_2 := hash [H_ct2; kdf 2 C_shk3 [psk]] in
  let zero := seal kappa_3 H_2 nothing in
  let body_2 := msg_RespHello sid_r sid_i ct2 ct3 zero in
  let m1_key_2 := hash [Const "mac1----"; spk_i; psk] in
  let m1_2 := Hmac m1_key_2 body_2 in
  let packet_2 := msg_Packet body_2 m1_2 in
  let C_psk_2 := kdf 1 C_shk3 [psk] in
  let kappa_4 := kdf 2 C_psk_2 [] in
  let H_zero := hash [H_2; zero] in
  let conf := seal kappa_4 H_zero nothing in
  let body_3 := msg_InitConf sid_i sid_r conf in
  let m1_3 := Hmac m1_key body_3 in
  let packet_3 := msg_Packet body_3 m1_3 in
  let C := kdf 1 C_psk_2 [] in
  let tk_i := kdf 1 C [] in
  let tk_r := kdf 2 C [] in
  let exported := kdf 3 C [] in
  Description packet packet_2 packet_3 kappa m1_key m1_key_2 (tuple [tk_i; tk_r; exported]).
