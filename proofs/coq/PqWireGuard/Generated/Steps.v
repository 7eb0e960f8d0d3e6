(** Written by `make extract` from hacspec/. Do not edit.

    The roles of the specification. Read from the end: Coq wants each step before its first use.
    A run takes the first of its next steps that the input fits. *)

From KemProof Require Export PqWireGuard.Reports PqWireGuard.Generated.Messages.

Definition I2_read_RespHello (sid_i epk spk_i C_shk1 psk H_ltk time m1_key_2 spk_r shk1 timestamp : term) :
    process :=
  let sid_r := Var "sid_r" in
  let shk2 := Var "secret_of_ct2" in
  let ct2 := Encaps epk shk2 (Var "coins_of_secret_of_ct2") in
  let shk3 := Var "secret_of_ct3" in
  let ct3 := Encaps spk_i shk3 (Var "coins_of_secret_of_ct3") in
  let C_psk := kdf 1 C_shk1 [psk] in
  let C_ct2 := kdf 1 C_psk [ct2] in
  let C_shk2 := kdf 1 C_ct2 [shk2] in
  let C_shk3 := kdf 1 C_shk2 [shk3] in
  let kappa := kdf 3 C_shk3 [psk] in
  let H_time := hash [H_ltk; time] in
  let H_ct2 := hash [H_time; ct2] in
  let H := hash [H_ct2; kdf 2 C_shk3 [psk]] in
  let zero := seal kappa H nothing in
  let body := msg_RespHello sid_r sid_i ct2 ct3 zero in
  let m1_key := hash [Const "mac1----"; spk_i] in
  let m1 := Hmac m1_key body in
  let packet := msg_Packet body m1 in
  let C_psk_2 := kdf 1 C_shk3 [psk] in
  let kappa_2 := kdf 2 C_psk_2 [] in
  let H_zero := hash [H; zero] in
  let conf := seal kappa_2 H_zero nothing in
  let body_2 := msg_InitConf sid_i sid_r conf in
  let m1_2 := Hmac m1_key_2 body_2 in
  let C := kdf 1 C_psk_2 [] in
  let tk_i := kdf 1 C [] in
  let tk_r := kdf 2 C [] in
  let exported := kdf 3 C [] in
  Step "I2" packet
    [("I2", Send (msg_Packet body_2 m1_2));
     ("I2", Report (Keys Initiator (Session (Hello (Offer (Link Original spk_i spk_r psk) epk shk1) timestamp)
         ct2 shk2 shk3) (tuple [tk_i; tk_r; exported])))]
    Stop.

Definition I1_begin : process :=
  let timestamp := Var "timestamp" in
  let sid_i := sid this in
  let esk := EphemeralKey this in
  let epk := Pk esk in
  let spk_r := Var "spk_r" in
  let sigma_i := Var "sigma_i" in
  let r_i := randomness this in
  let coins := kdf 1 sigma_i [r_i] in
  let shk1 := shared spk_r coins in
  let ct1 := Encaps spk_r shk1 coins in
  let C_epk := kdf 1 (hash [Const "Noise_IKpsk2_25519_ChaChaPoly_BLAKE2s"]) [epk] in
  let kappa := kdf 2 C_epk [shk1] in
  let H := hash [hash [Const "Noise_IKpsk2_25519_ChaChaPoly_BLAKE2s"]; Const
      "WireGuard v1 zx2c4 Jason@zx2c4.com"] in
  let H_spk_r := hash [H; spk_r] in
  let H_epk := hash [H_spk_r; epk] in
  let ssk_i := Var "ssk_i" in
  let spk_i := Pk ssk_i in
  let ltk := seal kappa H_epk (hash [spk_i]) in
  let C_shk1 := kdf 1 C_epk [shk1] in
  let psk := Var "psk" in
  let kappa_2 := kdf 2 C_shk1 [psk] in
  let H_ltk := hash [H_epk; ltk] in
  let time := seal kappa_2 H_ltk timestamp in
  let body := msg_InitHello sid_i epk ct1 ltk time in
  let m1_key := hash [Const "mac1----"; spk_r] in
  let m1 := Hmac m1_key body in
  Step "I1" timestamp
    [("I1", Send (msg_Packet body m1));
     ("I1", Report (Note (Greets (Hello (Offer (Link Original spk_i spk_r psk) epk shk1) timestamp))))]
    (I2_read_RespHello sid_i epk spk_i C_shk1 psk H_ltk time m1_key spk_r shk1 timestamp).

(** The initiator in the original profile. *)
Definition OriginalInitiator : process :=
  I1_begin.

Definition R3_read_InitConf (sid_i sid_r C_shk3 psk H zero m1_key spk_i spk_r epk shk1 timestamp ct2 shk2 shk3
    : term) : process :=
  let C_psk := kdf 1 C_shk3 [psk] in
  let kappa := kdf 2 C_psk [] in
  let H_zero := hash [H; zero] in
  let conf := seal kappa H_zero nothing in
  let body := msg_InitConf sid_i sid_r conf in
  let m1 := Hmac m1_key body in
  let packet := msg_Packet body m1 in
  let C := kdf 1 C_psk [] in
  let tk_i := kdf 1 C [] in
  let tk_r := kdf 2 C [] in
  let exported := kdf 3 C [] in
  Step "R3" packet
    [("R3", Verify (IsNew (Hello (Offer (Link Original spk_i spk_r psk) epk shk1) timestamp)));
     ("R3", Report (Note (Stores (Session (Hello (Offer (Link Original spk_i spk_r psk) epk shk1) timestamp)
         ct2 shk2 shk3))));
     ("R3", Report (Keys Responder (Session (Hello (Offer (Link Original spk_i spk_r psk) epk shk1) timestamp)
         ct2 shk2 shk3) (tuple [tk_i; tk_r; exported])))]
    Stop.

Definition R1_read_InitHello : process :=
  let sid_i := Var "sid_i" in
  let epk := Var "epk" in
  let ssk_r := Var "ssk_r" in
  let spk_r := Pk ssk_r in
  let shk1 := Var "secret_of_ct1" in
  let ct1 := Encaps spk_r shk1 (Var "coins_of_secret_of_ct1") in
  let C_epk := kdf 1 (hash [Const "Noise_IKpsk2_25519_ChaChaPoly_BLAKE2s"]) [epk] in
  let kappa := kdf 2 C_epk [shk1] in
  let H := hash [hash [Const "Noise_IKpsk2_25519_ChaChaPoly_BLAKE2s"]; Const
      "WireGuard v1 zx2c4 Jason@zx2c4.com"] in
  let H_spk_r := hash [H; spk_r] in
  let H_epk := hash [H_spk_r; epk] in
  let spk_i := Var "spk_i" in
  let name := hash [spk_i] in
  let ltk := seal kappa H_epk name in
  let C_shk1 := kdf 1 C_epk [shk1] in
  let psk := Var "psk" in
  let kappa_2 := kdf 2 C_shk1 [psk] in
  let H_ltk := hash [H_epk; ltk] in
  let timestamp := Var "plaintext 2" in
  let time := seal kappa_2 H_ltk timestamp in
  let body := msg_InitHello sid_i epk ct1 ltk time in
  let m1_key := hash [Const "mac1----"; spk_r] in
  let m1 := Hmac m1_key body in
  let packet := msg_Packet body m1 in
  let sid_r := sid this in
  let e := ephemeral_coins this in
  let shk2 := shared epk e in
  let ct2 := Encaps epk shk2 e in
  let sigma_r := Var "sigma_r" in
  let r_r := randomness this in
  let coins := kdf 1 sigma_r [r_r] in
  let shk3 := shared spk_i coins in
  let ct3 := Encaps spk_i shk3 coins in
  let C_psk := kdf 1 C_shk1 [psk] in
  let C_ct2 := kdf 1 C_psk [ct2] in
  let C_shk2 := kdf 1 C_ct2 [shk2] in
  let C_shk3 := kdf 1 C_shk2 [shk3] in
  let kappa_3 := kdf 3 C_shk3 [psk] in
  let H_time := hash [H_ltk; time] in
  let H_ct2 := hash [H_time; ct2] in
  let H_2 := hash [H_ct2; kdf 2 C_shk3 [psk]] in
  let zero := seal kappa_3 H_2 nothing in
  let body_2 := msg_RespHello sid_r sid_i ct2 ct3 zero in
  let m1_key_2 := hash [Const "mac1----"; spk_i] in
  let m1_2 := Hmac m1_key_2 body_2 in
  Step "R1" packet
    [("R1", Verify (IsNew (Hello (Offer (Link Original spk_i spk_r psk) epk shk1) timestamp)));
     ("R1", Report (Note (Greeted (Hello (Offer (Link Original spk_i spk_r psk) epk shk1) timestamp))));
     ("R2", Send (msg_Packet body_2 m1_2));
     ("R2", Report (Note (Answers (Session (Hello (Offer (Link Original spk_i spk_r psk) epk shk1) timestamp)
         ct2 shk2 shk3))))]
    (R3_read_InitConf sid_i sid_r C_shk3 psk H_2 zero m1_key spk_i spk_r epk shk1 timestamp ct2 shk2 shk3).

(** The responder in the original profile. *)
Definition OriginalResponder : process :=
  R1_read_InitHello.

Definition I2_read_RespHello_2 (sid_i epk spk_i C_shk1 psk H_spk_r H_ltk time m1_key_2 spk_r shk1 timestamp :
    term) : process :=
  let sid_r := Var "sid_r" in
  let shk2 := Var "secret_of_ct2" in
  let ct2 := Encaps epk shk2 (Var "coins_of_secret_of_ct2") in
  let shk3 := Var "secret_of_ct3" in
  let ct3 := Encaps spk_i shk3 (Var "coins_of_secret_of_ct3") in
  let C_psk := kdf 1 C_shk1 [psk; H_spk_r] in
  let C_ct2 := kdf 1 C_psk [ct2] in
  let C_shk2 := kdf 1 C_ct2 [shk2] in
  let C_shk3 := kdf 1 C_shk2 [shk3] in
  let kappa := kdf 3 C_shk3 [psk] in
  let H_time := hash [H_ltk; time] in
  let H_ct2 := hash [H_time; ct2] in
  let H := hash [H_ct2; kdf 2 C_shk3 [psk]] in
  let zero := seal kappa H nothing in
  let body := msg_RespHello sid_r sid_i ct2 ct3 zero in
  let m1_key := hash [Const "mac1----"; spk_i; psk] in
  let m1 := Hmac m1_key body in
  let packet := msg_Packet body m1 in
  let C_psk_2 := kdf 1 C_shk3 [psk] in
  let kappa_2 := kdf 2 C_psk_2 [] in
  let H_zero := hash [H; zero] in
  let conf := seal kappa_2 H_zero nothing in
  let body_2 := msg_InitConf sid_i sid_r conf in
  let m1_2 := Hmac m1_key_2 body_2 in
  let C := kdf 1 C_psk_2 [] in
  let tk_i := kdf 1 C [] in
  let tk_r := kdf 2 C [] in
  let exported := kdf 3 C [] in
  Step "I2" packet
    [("I2", Send (msg_Packet body_2 m1_2));
     ("I2", Report (Keys Initiator (Session (Hello (Offer (Link Repaired spk_i spk_r psk) epk shk1) timestamp)
         ct2 shk2 shk3) (tuple [tk_i; tk_r; exported])))]
    Stop.

Definition I1_begin_2 : process :=
  let timestamp := Var "timestamp" in
  let sid_i := sid this in
  let esk := EphemeralKey this in
  let epk := Pk esk in
  let spk_r := Var "spk_r" in
  let sigma_i := Var "sigma_i" in
  let r_i := randomness this in
  let coins := kdf 1 sigma_i [r_i] in
  let shk1 := shared spk_r coins in
  let ct1 := Encaps spk_r shk1 coins in
  let C_epk := kdf 1 (hash [Const "Noise_IKpsk2_25519_ChaChaPoly_BLAKE2s"]) [epk] in
  let kappa := kdf 2 C_epk [shk1] in
  let H := hash [hash [Const "Noise_IKpsk2_25519_ChaChaPoly_BLAKE2s"]; Const
      "WireGuard v1 zx2c4 Jason@zx2c4.com"] in
  let H_spk_r := hash [H; spk_r] in
  let H_epk := hash [H_spk_r; epk] in
  let ssk_i := Var "ssk_i" in
  let spk_i := Pk ssk_i in
  let ltk := seal kappa H_epk (hash [spk_i]) in
  let C_shk1 := kdf 1 C_epk [shk1] in
  let psk := Var "psk" in
  let H_spk_r_2 := hash [spk_i; spk_r] in
  let kappa_2 := kdf 2 C_shk1 [psk; H_spk_r_2] in
  let H_ltk := hash [H_epk; ltk] in
  let time := seal kappa_2 H_ltk timestamp in
  let body := msg_InitHello sid_i epk ct1 ltk time in
  let m1_key := hash [Const "mac1----"; spk_r; psk] in
  let m1 := Hmac m1_key body in
  Step "I1" timestamp
    [("I1", Send (msg_Packet body m1));
     ("I1", Report (Note (Greets (Hello (Offer (Link Repaired spk_i spk_r psk) epk shk1) timestamp))))]
    (I2_read_RespHello_2 sid_i epk spk_i C_shk1 psk H_spk_r_2 H_ltk time m1_key spk_r shk1 timestamp).

(** The initiator in the repaired profile. *)
Definition RepairedInitiator : process :=
  I1_begin_2.

Definition R3_read_InitConf_2 (sid_i sid_r C_shk3 psk H zero m1_key spk_i spk_r epk shk1 timestamp ct2 shk2
    shk3 : term) : process :=
  let C_psk := kdf 1 C_shk3 [psk] in
  let kappa := kdf 2 C_psk [] in
  let H_zero := hash [H; zero] in
  let conf := seal kappa H_zero nothing in
  let body := msg_InitConf sid_i sid_r conf in
  let m1 := Hmac m1_key body in
  let packet := msg_Packet body m1 in
  let C := kdf 1 C_psk [] in
  let tk_i := kdf 1 C [] in
  let tk_r := kdf 2 C [] in
  let exported := kdf 3 C [] in
  Step "R3" packet
    [("R3", Verify (IsNew (Hello (Offer (Link Repaired spk_i spk_r psk) epk shk1) timestamp)));
     ("R3", Report (Note (Stores (Session (Hello (Offer (Link Repaired spk_i spk_r psk) epk shk1) timestamp)
         ct2 shk2 shk3))));
     ("R3", Report (Keys Responder (Session (Hello (Offer (Link Repaired spk_i spk_r psk) epk shk1) timestamp)
         ct2 shk2 shk3) (tuple [tk_i; tk_r; exported])))]
    Stop.

Definition R1_read_InitHello_2 : process :=
  let sid_i := Var "sid_i" in
  let epk := Var "epk" in
  let ssk_r := Var "ssk_r" in
  let spk_r := Pk ssk_r in
  let shk1 := Var "secret_of_ct1" in
  let ct1 := Encaps spk_r shk1 (Var "coins_of_secret_of_ct1") in
  let C_epk := kdf 1 (hash [Const "Noise_IKpsk2_25519_ChaChaPoly_BLAKE2s"]) [epk] in
  let kappa := kdf 2 C_epk [shk1] in
  let H := hash [hash [Const "Noise_IKpsk2_25519_ChaChaPoly_BLAKE2s"]; Const
      "WireGuard v1 zx2c4 Jason@zx2c4.com"] in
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
  let timestamp := Var "plaintext 2" in
  let time := seal kappa_2 H_ltk timestamp in
  let body := msg_InitHello sid_i epk ct1 ltk time in
  let m1_key := hash [Const "mac1----"; spk_r; psk] in
  let m1 := Hmac m1_key body in
  let packet := msg_Packet body m1 in
  let sid_r := sid this in
  let e := ephemeral_coins this in
  let shk2 := shared epk e in
  let ct2 := Encaps epk shk2 e in
  let sigma_r := Var "sigma_r" in
  let r_r := randomness this in
  let coins := kdf 1 sigma_r [r_r] in
  let shk3 := shared spk_i coins in
  let ct3 := Encaps spk_i shk3 coins in
  let C_psk := kdf 1 C_shk1 [psk; H_spk_r_2] in
  let C_ct2 := kdf 1 C_psk [ct2] in
  let C_shk2 := kdf 1 C_ct2 [shk2] in
  let C_shk3 := kdf 1 C_shk2 [shk3] in
  let kappa_3 := kdf 3 C_shk3 [psk] in
  let H_time := hash [H_ltk; time] in
  let H_ct2 := hash [H_time; ct2] in
  let H_2 := hash [H_ct2; kdf 2 C_shk3 [psk]] in
  let zero := seal kappa_3 H_2 nothing in
  let body_2 := msg_RespHello sid_r sid_i ct2 ct3 zero in
  let m1_key_2 := hash [Const "mac1----"; spk_i; psk] in
  let m1_2 := Hmac m1_key_2 body_2 in
  Step "R1" packet
    [("R1", Verify (IsNew (Hello (Offer (Link Repaired spk_i spk_r psk) epk shk1) timestamp)));
     ("R1", Report (Note (Greeted (Hello (Offer (Link Repaired spk_i spk_r psk) epk shk1) timestamp))));
     ("R2", Send (msg_Packet body_2 m1_2));
     ("R2", Report (Note (Answers (Session (Hello (Offer (Link Repaired spk_i spk_r psk) epk shk1) timestamp)
         ct2 shk2 shk3))))]
    (R3_read_InitConf_2 sid_i sid_r C_shk3 psk H_2 zero m1_key spk_i spk_r epk shk1 timestamp ct2 shk2 shk3).

(** The responder in the repaired profile. *)
Definition RepairedResponder : process :=
  R1_read_InitHello_2.

Definition roles : list (string * process) :=
  [("OriginalInitiator", OriginalInitiator);
   ("OriginalResponder", OriginalResponder);
   ("RepairedInitiator", RepairedInitiator);
   ("RepairedResponder", RepairedResponder)].
