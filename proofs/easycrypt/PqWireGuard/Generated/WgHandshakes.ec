(* Written by `make extract` from hacspec/. Do not edit.

   What each role of the specification does with any packets, in each setting.
*)
require import AllCore List WgPrimitives WgHandshake WgParties WgGame WgConformance.

(* OriginalSecretInitiator *)
op original_secret_initiator : program = fun it =>
  (* I1 *)
  let spk_i = public_key (own_ssk it) in
  provided (! (name_of (peers_spk it) = name_of spk_i)) (
  let epk = ephemeral_key (own_esk it) in
  let coins = kdf (own_sigma it) (Secret (own_r it)) First in
  let ct1 = fst (encapsulate (peers_spk it) coins) in
  let c_epk = kdf (hash_to_key [Construction]) (Epk epk) First in
  let shk1 = snd (encapsulate (peers_spk it) coins) in
  let kappa = kdf c_epk (Secret shk1) Second in
  let h = hash [Key (hash_to_key [Construction]); Identifier] in
  let h_spk_r = hash [Digest h; Spk (peers_spk it)] in
  let h_epk = hash [Digest h_spk_r; Public (Epk epk)] in
  let ltk = seal kappa h_epk (Some (name_of spk_i)) in
  let c_shk1 = kdf c_epk (Secret shk1) First in
  let kappa2 = kdf c_shk1 (Secret (configured_psk it)) Second in
  let h_ltk = hash [Digest h_epk; Sealed ltk] in
  let time2 = seal kappa2 h_ltk (Some it.`now) in
  let m1_key = hash_to_key [Label M1; Spk (peers_spk it)] in
  let body = InitHello it.`fresh_sid epk ct1 ltk time2 in
  let m1 = mac m1_key body in
  perform (Sent (hello_packet it.`fresh_sid epk ct1 ltk time2 m1)) (
  (* I2 *)
  receive (fun packet =>
  let body2 = fst packet in
  let m12 = snd packet in
  let sid_r = sid_r_in_response body2 in
  let sid_i = sid_i_in_response body2 in
  let ct2 = ct2_in body2 in
  let ct3 = ct3_in body2 in
  let zero = zero_in body2 in
  let m1_key2 = hash_to_key [Label M1; Spk spk_i] in
  let c_psk = kdf c_shk1 (Secret (configured_psk it)) First in
  let c_ct2 = kdf c_psk (Ct2 ct2) First in
  let shk2 = decapsulate_ephemeral (own_esk it) ct2 in
  let c_shk2 = kdf c_ct2 (Secret shk2) First in
  let shk3 = decapsulate (own_ssk it) ct3 in
  let c_shk3 = kdf c_shk2 (Secret shk3) First in
  let kappa3 = kdf c_shk3 (Secret (configured_psk it)) Third in
  let h_time = hash [Digest h_ltk; Sealed time2] in
  let h_ct2 = hash [Digest h_time; Public (Ct2 ct2)] in
  let h2 = hash [Digest h_ct2; Key (kdf c_shk3 (Secret (configured_psk it)) Second)] in
  provided (packet = (body2, m12) /\ body2 = RespHello sid_r sid_i ct2 ct3 zero /\ m12 = mac m1_key2 body2 /\ sid_i = it.`fresh_sid /\ zero = seal kappa3 h2 None) (
  let c_psk2 = kdf c_shk3 (Secret (configured_psk it)) First in
  let kappa4 = kdf c_psk2 Nothing Second in
  let h_zero = hash [Digest h2; Sealed zero] in
  let conf = seal kappa4 h_zero None in
  let body3 = InitConf it.`fresh_sid sid_r conf in
  let m13 = mac m1_key body3 in
  perform (Sent (confirmation_packet it.`fresh_sid sid_r conf m13)) (
  let c = kdf c_psk2 Nothing First in
  let tk_i = kdf c Nothing First in
  let tk_r = kdf c Nothing Second in
  let exported = kdf c Nothing Third in
  perform (accepted_keys tk_i tk_r exported) (
  complete)))))).

(* OriginalSecretResponder *)
op original_secret_responder : program = fun it =>
  (* R1 *)
  let spk_r = public_key (own_ssk it) in
  provided (! (name_of (peers_spk it) = name_of spk_r)) (
  receive (fun packet =>
  let body = fst packet in
  let m1 = snd packet in
  let sid_i = sid_in_hello body in
  let epk = epk_in body in
  let ct1 = ct1_in body in
  let ltk = ltk_in body in
  let time2 = time_in body in
  let m1_key = hash_to_key [Label M1; Spk spk_r] in
  let c_epk = kdf (hash_to_key [Construction]) (Epk epk) First in
  let shk1 = decapsulate (own_ssk it) ct1 in
  let kappa = kdf c_epk (Secret shk1) Second in
  let h = hash [Key (hash_to_key [Construction]); Identifier] in
  let h_spk_r = hash [Digest h; Spk spk_r] in
  let h_epk = hash [Digest h_spk_r; Public (Epk epk)] in
  let name = oget (unseal kappa h_epk ltk) in
  let c_shk1 = kdf c_epk (Secret shk1) First in
  let kappa2 = kdf c_shk1 (Secret (configured_psk it)) Second in
  let h_ltk = hash [Digest h_epk; Sealed ltk] in
  let timestamp = oget (unseal kappa2 h_ltk time2) in
  provided (packet = (body, m1) /\ body = InitHello sid_i epk ct1 ltk time2 /\ m1 = mac m1_key body /\ is_some (unseal kappa h_epk ltk) /\ name = name_of (peers_spk it) /\ is_some (unseal kappa2 h_ltk time2) /\ later timestamp it.`stored_first) (
  (* R2 *)
  let ct2 = fst (encapsulate_ephemeral epk (own_e it)) in
  let coins = kdf (own_sigma it) (Secret (own_r it)) First in
  let ct3 = fst (encapsulate (peers_spk it) coins) in
  let c_psk = kdf c_shk1 (Secret (configured_psk it)) First in
  let c_ct2 = kdf c_psk (Ct2 ct2) First in
  let shk2 = snd (encapsulate_ephemeral epk (own_e it)) in
  let c_shk2 = kdf c_ct2 (Secret shk2) First in
  let shk3 = snd (encapsulate (peers_spk it) coins) in
  let c_shk3 = kdf c_shk2 (Secret shk3) First in
  let kappa3 = kdf c_shk3 (Secret (configured_psk it)) Third in
  let h_time = hash [Digest h_ltk; Sealed time2] in
  let h_ct2 = hash [Digest h_time; Public (Ct2 ct2)] in
  let h2 = hash [Digest h_ct2; Key (kdf c_shk3 (Secret (configured_psk it)) Second)] in
  let zero = seal kappa3 h2 None in
  let m1_key2 = hash_to_key [Label M1; Spk (peers_spk it)] in
  let body2 = RespHello it.`fresh_sid sid_i ct2 ct3 zero in
  let m12 = mac m1_key2 body2 in
  perform (Sent (response_packet it.`fresh_sid sid_i ct2 ct3 zero m12)) (
  (* R3 *)
  receive (fun packet2 =>
  let body3 = fst packet2 in
  let m13 = snd packet2 in
  let sid_i2 = sid_i_in_confirmation body3 in
  let sid_r = sid_r_in_confirmation body3 in
  let conf = conf_in body3 in
  let c_psk2 = kdf c_shk3 (Secret (configured_psk it)) First in
  let kappa4 = kdf c_psk2 Nothing Second in
  let h_zero = hash [Digest h2; Sealed zero] in
  provided (packet2 = (body3, m13) /\ body3 = InitConf sid_i2 sid_r conf /\ m13 = mac m1_key body3 /\ sid_i2 = sid_i /\ sid_r = it.`fresh_sid /\ conf = seal kappa4 h_zero None /\ later timestamp it.`stored_then) (
  let c = kdf c_psk2 Nothing First in
  let tk_i = kdf c Nothing First in
  let tk_r = kdf c Nothing Second in
  let exported = kdf c Nothing Third in
  perform (accepted_keys tk_i tk_r exported) (
  complete))))))).

op original_secret_handshake : (role * program) list =
  [(Initiator, original_secret_initiator); (Responder, original_secret_responder)].

(* OriginalDefaultInitiator *)
op original_default_initiator : program = fun it =>
  (* I1 *)
  let spk_i = public_key (own_ssk it) in
  provided (! (name_of (peers_spk it) = name_of spk_i)) (
  let epk = ephemeral_key (own_esk it) in
  let coins = kdf (own_sigma it) (Secret (own_r it)) First in
  let ct1 = fst (encapsulate (peers_spk it) coins) in
  let c_epk = kdf (hash_to_key [Construction]) (Epk epk) First in
  let shk1 = snd (encapsulate (peers_spk it) coins) in
  let kappa = kdf c_epk (Secret shk1) Second in
  let h = hash [Key (hash_to_key [Construction]); Identifier] in
  let h_spk_r = hash [Digest h; Spk (peers_spk it)] in
  let h_epk = hash [Digest h_spk_r; Public (Epk epk)] in
  let ltk = seal kappa h_epk (Some (name_of spk_i)) in
  let c_shk1 = kdf c_epk (Secret shk1) First in
  let psk = hash_to_key [Xor spk_i (peers_spk it)] in
  let kappa2 = kdf c_shk1 (Secret psk) Second in
  let h_ltk = hash [Digest h_epk; Sealed ltk] in
  let time2 = seal kappa2 h_ltk (Some it.`now) in
  let m1_key = hash_to_key [Label M1; Spk (peers_spk it)] in
  let body = InitHello it.`fresh_sid epk ct1 ltk time2 in
  let m1 = mac m1_key body in
  perform (Sent (hello_packet it.`fresh_sid epk ct1 ltk time2 m1)) (
  (* I2 *)
  receive (fun packet =>
  let body2 = fst packet in
  let m12 = snd packet in
  let sid_r = sid_r_in_response body2 in
  let sid_i = sid_i_in_response body2 in
  let ct2 = ct2_in body2 in
  let ct3 = ct3_in body2 in
  let zero = zero_in body2 in
  let m1_key2 = hash_to_key [Label M1; Spk spk_i] in
  let c_psk = kdf c_shk1 (Secret psk) First in
  let c_ct2 = kdf c_psk (Ct2 ct2) First in
  let shk2 = decapsulate_ephemeral (own_esk it) ct2 in
  let c_shk2 = kdf c_ct2 (Secret shk2) First in
  let shk3 = decapsulate (own_ssk it) ct3 in
  let c_shk3 = kdf c_shk2 (Secret shk3) First in
  let kappa3 = kdf c_shk3 (Secret psk) Third in
  let h_time = hash [Digest h_ltk; Sealed time2] in
  let h_ct2 = hash [Digest h_time; Public (Ct2 ct2)] in
  let h2 = hash [Digest h_ct2; Key (kdf c_shk3 (Secret psk) Second)] in
  provided (packet = (body2, m12) /\ body2 = RespHello sid_r sid_i ct2 ct3 zero /\ m12 = mac m1_key2 body2 /\ sid_i = it.`fresh_sid /\ zero = seal kappa3 h2 None) (
  let c_psk2 = kdf c_shk3 (Secret psk) First in
  let kappa4 = kdf c_psk2 Nothing Second in
  let h_zero = hash [Digest h2; Sealed zero] in
  let conf = seal kappa4 h_zero None in
  let body3 = InitConf it.`fresh_sid sid_r conf in
  let m13 = mac m1_key body3 in
  perform (Sent (confirmation_packet it.`fresh_sid sid_r conf m13)) (
  let c = kdf c_psk2 Nothing First in
  let tk_i = kdf c Nothing First in
  let tk_r = kdf c Nothing Second in
  let exported = kdf c Nothing Third in
  perform (accepted_keys tk_i tk_r exported) (
  complete)))))).

(* OriginalDefaultResponder *)
op original_default_responder : program = fun it =>
  (* R1 *)
  let spk_r = public_key (own_ssk it) in
  provided (! (name_of (peers_spk it) = name_of spk_r)) (
  receive (fun packet =>
  let body = fst packet in
  let m1 = snd packet in
  let sid_i = sid_in_hello body in
  let epk = epk_in body in
  let ct1 = ct1_in body in
  let ltk = ltk_in body in
  let time2 = time_in body in
  let m1_key = hash_to_key [Label M1; Spk spk_r] in
  let c_epk = kdf (hash_to_key [Construction]) (Epk epk) First in
  let shk1 = decapsulate (own_ssk it) ct1 in
  let kappa = kdf c_epk (Secret shk1) Second in
  let h = hash [Key (hash_to_key [Construction]); Identifier] in
  let h_spk_r = hash [Digest h; Spk spk_r] in
  let h_epk = hash [Digest h_spk_r; Public (Epk epk)] in
  let name = oget (unseal kappa h_epk ltk) in
  let c_shk1 = kdf c_epk (Secret shk1) First in
  let psk = hash_to_key [Xor (peers_spk it) spk_r] in
  let kappa2 = kdf c_shk1 (Secret psk) Second in
  let h_ltk = hash [Digest h_epk; Sealed ltk] in
  let timestamp = oget (unseal kappa2 h_ltk time2) in
  provided (packet = (body, m1) /\ body = InitHello sid_i epk ct1 ltk time2 /\ m1 = mac m1_key body /\ is_some (unseal kappa h_epk ltk) /\ name = name_of (peers_spk it) /\ is_some (unseal kappa2 h_ltk time2) /\ later timestamp it.`stored_first) (
  (* R2 *)
  let ct2 = fst (encapsulate_ephemeral epk (own_e it)) in
  let coins = kdf (own_sigma it) (Secret (own_r it)) First in
  let ct3 = fst (encapsulate (peers_spk it) coins) in
  let c_psk = kdf c_shk1 (Secret psk) First in
  let c_ct2 = kdf c_psk (Ct2 ct2) First in
  let shk2 = snd (encapsulate_ephemeral epk (own_e it)) in
  let c_shk2 = kdf c_ct2 (Secret shk2) First in
  let shk3 = snd (encapsulate (peers_spk it) coins) in
  let c_shk3 = kdf c_shk2 (Secret shk3) First in
  let kappa3 = kdf c_shk3 (Secret psk) Third in
  let h_time = hash [Digest h_ltk; Sealed time2] in
  let h_ct2 = hash [Digest h_time; Public (Ct2 ct2)] in
  let h2 = hash [Digest h_ct2; Key (kdf c_shk3 (Secret psk) Second)] in
  let zero = seal kappa3 h2 None in
  let m1_key2 = hash_to_key [Label M1; Spk (peers_spk it)] in
  let body2 = RespHello it.`fresh_sid sid_i ct2 ct3 zero in
  let m12 = mac m1_key2 body2 in
  perform (Sent (response_packet it.`fresh_sid sid_i ct2 ct3 zero m12)) (
  (* R3 *)
  receive (fun packet2 =>
  let body3 = fst packet2 in
  let m13 = snd packet2 in
  let sid_i2 = sid_i_in_confirmation body3 in
  let sid_r = sid_r_in_confirmation body3 in
  let conf = conf_in body3 in
  let c_psk2 = kdf c_shk3 (Secret psk) First in
  let kappa4 = kdf c_psk2 Nothing Second in
  let h_zero = hash [Digest h2; Sealed zero] in
  provided (packet2 = (body3, m13) /\ body3 = InitConf sid_i2 sid_r conf /\ m13 = mac m1_key body3 /\ sid_i2 = sid_i /\ sid_r = it.`fresh_sid /\ conf = seal kappa4 h_zero None /\ later timestamp it.`stored_then) (
  let c = kdf c_psk2 Nothing First in
  let tk_i = kdf c Nothing First in
  let tk_r = kdf c Nothing Second in
  let exported = kdf c Nothing Third in
  perform (accepted_keys tk_i tk_r exported) (
  complete))))))).

op original_default_handshake : (role * program) list =
  [(Initiator, original_default_initiator); (Responder, original_default_responder)].

(* RepairedSecretInitiator *)
op repaired_secret_initiator : program = fun it =>
  (* I1 *)
  let spk_i = public_key (own_ssk it) in
  provided (! (name_of (peers_spk it) = name_of spk_i)) (
  let epk = ephemeral_key (own_esk it) in
  let coins = kdf (own_sigma it) (Secret (own_r it)) First in
  let ct1 = fst (encapsulate (peers_spk it) coins) in
  let c_epk = kdf (hash_to_key [Construction]) (Epk epk) First in
  let shk1 = snd (encapsulate (peers_spk it) coins) in
  let kappa = kdf c_epk (Secret shk1) Second in
  let h = hash [Key (hash_to_key [Construction]); Identifier] in
  let h_spk_r = hash [Digest h; Spk (peers_spk it)] in
  let h_epk = hash [Digest h_spk_r; Public (Epk epk)] in
  let ltk = seal kappa h_epk (Some (name_of spk_i)) in
  let c_shk1 = kdf c_epk (Secret shk1) First in
  let h_spk_r2 = hash [Spk spk_i; Spk (peers_spk it)] in
  let kappa2 = kdf c_shk1 (Paired (configured_psk it) h_spk_r2) Second in
  let h_ltk = hash [Digest h_epk; Sealed ltk] in
  let time2 = seal kappa2 h_ltk (Some it.`now) in
  let m1_key = hash_to_key [Label M1; Spk (peers_spk it); Key (configured_psk it)] in
  let body = InitHello it.`fresh_sid epk ct1 ltk time2 in
  let m1 = mac m1_key body in
  perform (Sent (hello_packet it.`fresh_sid epk ct1 ltk time2 m1)) (
  (* I2 *)
  receive (fun packet =>
  let body2 = fst packet in
  let m12 = snd packet in
  let sid_r = sid_r_in_response body2 in
  let sid_i = sid_i_in_response body2 in
  let ct2 = ct2_in body2 in
  let ct3 = ct3_in body2 in
  let zero = zero_in body2 in
  let m1_key2 = hash_to_key [Label M1; Spk spk_i; Key (configured_psk it)] in
  let c_psk = kdf c_shk1 (Paired (configured_psk it) h_spk_r2) First in
  let c_ct2 = kdf c_psk (Ct2 ct2) First in
  let shk2 = decapsulate_ephemeral (own_esk it) ct2 in
  let c_shk2 = kdf c_ct2 (Secret shk2) First in
  let shk3 = decapsulate (own_ssk it) ct3 in
  let c_shk3 = kdf c_shk2 (Secret shk3) First in
  let kappa3 = kdf c_shk3 (Secret (configured_psk it)) Third in
  let h_time = hash [Digest h_ltk; Sealed time2] in
  let h_ct2 = hash [Digest h_time; Public (Ct2 ct2)] in
  let h2 = hash [Digest h_ct2; Key (kdf c_shk3 (Secret (configured_psk it)) Second)] in
  provided (packet = (body2, m12) /\ body2 = RespHello sid_r sid_i ct2 ct3 zero /\ m12 = mac m1_key2 body2 /\ sid_i = it.`fresh_sid /\ zero = seal kappa3 h2 None) (
  let c_psk2 = kdf c_shk3 (Secret (configured_psk it)) First in
  let kappa4 = kdf c_psk2 Nothing Second in
  let h_zero = hash [Digest h2; Sealed zero] in
  let conf = seal kappa4 h_zero None in
  let body3 = InitConf it.`fresh_sid sid_r conf in
  let m13 = mac m1_key body3 in
  perform (Sent (confirmation_packet it.`fresh_sid sid_r conf m13)) (
  let c = kdf c_psk2 Nothing First in
  let tk_i = kdf c Nothing First in
  let tk_r = kdf c Nothing Second in
  let exported = kdf c Nothing Third in
  perform (accepted_keys tk_i tk_r exported) (
  complete)))))).

(* RepairedSecretResponder *)
op repaired_secret_responder : program = fun it =>
  (* R1 *)
  let spk_r = public_key (own_ssk it) in
  provided (! (name_of (peers_spk it) = name_of spk_r)) (
  receive (fun packet =>
  let body = fst packet in
  let m1 = snd packet in
  let sid_i = sid_in_hello body in
  let epk = epk_in body in
  let ct1 = ct1_in body in
  let ltk = ltk_in body in
  let time2 = time_in body in
  let m1_key = hash_to_key [Label M1; Spk spk_r; Key (configured_psk it)] in
  let c_epk = kdf (hash_to_key [Construction]) (Epk epk) First in
  let shk1 = decapsulate (own_ssk it) ct1 in
  let kappa = kdf c_epk (Secret shk1) Second in
  let h = hash [Key (hash_to_key [Construction]); Identifier] in
  let h_spk_r = hash [Digest h; Spk spk_r] in
  let h_epk = hash [Digest h_spk_r; Public (Epk epk)] in
  let name = oget (unseal kappa h_epk ltk) in
  let c_shk1 = kdf c_epk (Secret shk1) First in
  let h_spk_r2 = hash [Spk (peers_spk it); Spk spk_r] in
  let kappa2 = kdf c_shk1 (Paired (configured_psk it) h_spk_r2) Second in
  let h_ltk = hash [Digest h_epk; Sealed ltk] in
  let timestamp = oget (unseal kappa2 h_ltk time2) in
  provided (packet = (body, m1) /\ body = InitHello sid_i epk ct1 ltk time2 /\ m1 = mac m1_key body /\ is_some (unseal kappa h_epk ltk) /\ name = name_of (peers_spk it) /\ is_some (unseal kappa2 h_ltk time2) /\ later timestamp it.`stored_first) (
  (* R2 *)
  let ct2 = fst (encapsulate_ephemeral epk (own_e it)) in
  let coins = kdf (own_sigma it) (Secret (own_r it)) First in
  let ct3 = fst (encapsulate (peers_spk it) coins) in
  let c_psk = kdf c_shk1 (Paired (configured_psk it) h_spk_r2) First in
  let c_ct2 = kdf c_psk (Ct2 ct2) First in
  let shk2 = snd (encapsulate_ephemeral epk (own_e it)) in
  let c_shk2 = kdf c_ct2 (Secret shk2) First in
  let shk3 = snd (encapsulate (peers_spk it) coins) in
  let c_shk3 = kdf c_shk2 (Secret shk3) First in
  let kappa3 = kdf c_shk3 (Secret (configured_psk it)) Third in
  let h_time = hash [Digest h_ltk; Sealed time2] in
  let h_ct2 = hash [Digest h_time; Public (Ct2 ct2)] in
  let h2 = hash [Digest h_ct2; Key (kdf c_shk3 (Secret (configured_psk it)) Second)] in
  let zero = seal kappa3 h2 None in
  let m1_key2 = hash_to_key [Label M1; Spk (peers_spk it); Key (configured_psk it)] in
  let body2 = RespHello it.`fresh_sid sid_i ct2 ct3 zero in
  let m12 = mac m1_key2 body2 in
  perform (Sent (response_packet it.`fresh_sid sid_i ct2 ct3 zero m12)) (
  (* R3 *)
  receive (fun packet2 =>
  let body3 = fst packet2 in
  let m13 = snd packet2 in
  let sid_i2 = sid_i_in_confirmation body3 in
  let sid_r = sid_r_in_confirmation body3 in
  let conf = conf_in body3 in
  let c_psk2 = kdf c_shk3 (Secret (configured_psk it)) First in
  let kappa4 = kdf c_psk2 Nothing Second in
  let h_zero = hash [Digest h2; Sealed zero] in
  provided (packet2 = (body3, m13) /\ body3 = InitConf sid_i2 sid_r conf /\ m13 = mac m1_key body3 /\ sid_i2 = sid_i /\ sid_r = it.`fresh_sid /\ conf = seal kappa4 h_zero None /\ later timestamp it.`stored_then) (
  let c = kdf c_psk2 Nothing First in
  let tk_i = kdf c Nothing First in
  let tk_r = kdf c Nothing Second in
  let exported = kdf c Nothing Third in
  perform (accepted_keys tk_i tk_r exported) (
  complete))))))).

op repaired_secret_handshake : (role * program) list =
  [(Initiator, repaired_secret_initiator); (Responder, repaired_secret_responder)].

(* RepairedDefaultInitiator *)
op repaired_default_initiator : program = fun it =>
  (* I1 *)
  let spk_i = public_key (own_ssk it) in
  provided (! (name_of (peers_spk it) = name_of spk_i)) (
  let epk = ephemeral_key (own_esk it) in
  let coins = kdf (own_sigma it) (Secret (own_r it)) First in
  let ct1 = fst (encapsulate (peers_spk it) coins) in
  let c_epk = kdf (hash_to_key [Construction]) (Epk epk) First in
  let shk1 = snd (encapsulate (peers_spk it) coins) in
  let kappa = kdf c_epk (Secret shk1) Second in
  let h = hash [Key (hash_to_key [Construction]); Identifier] in
  let h_spk_r = hash [Digest h; Spk (peers_spk it)] in
  let h_epk = hash [Digest h_spk_r; Public (Epk epk)] in
  let ltk = seal kappa h_epk (Some (name_of spk_i)) in
  let c_shk1 = kdf c_epk (Secret shk1) First in
  let psk = hash_to_key [Xor spk_i (peers_spk it)] in
  let h_spk_r2 = hash [Spk spk_i; Spk (peers_spk it)] in
  let kappa2 = kdf c_shk1 (Paired psk h_spk_r2) Second in
  let h_ltk = hash [Digest h_epk; Sealed ltk] in
  let time2 = seal kappa2 h_ltk (Some it.`now) in
  let m1_key = hash_to_key [Label M1; Spk (peers_spk it); Key psk] in
  let body = InitHello it.`fresh_sid epk ct1 ltk time2 in
  let m1 = mac m1_key body in
  perform (Sent (hello_packet it.`fresh_sid epk ct1 ltk time2 m1)) (
  (* I2 *)
  receive (fun packet =>
  let body2 = fst packet in
  let m12 = snd packet in
  let sid_r = sid_r_in_response body2 in
  let sid_i = sid_i_in_response body2 in
  let ct2 = ct2_in body2 in
  let ct3 = ct3_in body2 in
  let zero = zero_in body2 in
  let m1_key2 = hash_to_key [Label M1; Spk spk_i; Key psk] in
  let c_psk = kdf c_shk1 (Paired psk h_spk_r2) First in
  let c_ct2 = kdf c_psk (Ct2 ct2) First in
  let shk2 = decapsulate_ephemeral (own_esk it) ct2 in
  let c_shk2 = kdf c_ct2 (Secret shk2) First in
  let shk3 = decapsulate (own_ssk it) ct3 in
  let c_shk3 = kdf c_shk2 (Secret shk3) First in
  let kappa3 = kdf c_shk3 (Secret psk) Third in
  let h_time = hash [Digest h_ltk; Sealed time2] in
  let h_ct2 = hash [Digest h_time; Public (Ct2 ct2)] in
  let h2 = hash [Digest h_ct2; Key (kdf c_shk3 (Secret psk) Second)] in
  provided (packet = (body2, m12) /\ body2 = RespHello sid_r sid_i ct2 ct3 zero /\ m12 = mac m1_key2 body2 /\ sid_i = it.`fresh_sid /\ zero = seal kappa3 h2 None) (
  let c_psk2 = kdf c_shk3 (Secret psk) First in
  let kappa4 = kdf c_psk2 Nothing Second in
  let h_zero = hash [Digest h2; Sealed zero] in
  let conf = seal kappa4 h_zero None in
  let body3 = InitConf it.`fresh_sid sid_r conf in
  let m13 = mac m1_key body3 in
  perform (Sent (confirmation_packet it.`fresh_sid sid_r conf m13)) (
  let c = kdf c_psk2 Nothing First in
  let tk_i = kdf c Nothing First in
  let tk_r = kdf c Nothing Second in
  let exported = kdf c Nothing Third in
  perform (accepted_keys tk_i tk_r exported) (
  complete)))))).

(* RepairedDefaultResponder *)
op repaired_default_responder : program = fun it =>
  (* R1 *)
  let spk_r = public_key (own_ssk it) in
  provided (! (name_of (peers_spk it) = name_of spk_r)) (
  receive (fun packet =>
  let body = fst packet in
  let m1 = snd packet in
  let sid_i = sid_in_hello body in
  let epk = epk_in body in
  let ct1 = ct1_in body in
  let ltk = ltk_in body in
  let time2 = time_in body in
  let psk = hash_to_key [Xor (peers_spk it) spk_r] in
  let m1_key = hash_to_key [Label M1; Spk spk_r; Key psk] in
  let c_epk = kdf (hash_to_key [Construction]) (Epk epk) First in
  let shk1 = decapsulate (own_ssk it) ct1 in
  let kappa = kdf c_epk (Secret shk1) Second in
  let h = hash [Key (hash_to_key [Construction]); Identifier] in
  let h_spk_r = hash [Digest h; Spk spk_r] in
  let h_epk = hash [Digest h_spk_r; Public (Epk epk)] in
  let name = oget (unseal kappa h_epk ltk) in
  let c_shk1 = kdf c_epk (Secret shk1) First in
  let h_spk_r2 = hash [Spk (peers_spk it); Spk spk_r] in
  let kappa2 = kdf c_shk1 (Paired psk h_spk_r2) Second in
  let h_ltk = hash [Digest h_epk; Sealed ltk] in
  let timestamp = oget (unseal kappa2 h_ltk time2) in
  provided (packet = (body, m1) /\ body = InitHello sid_i epk ct1 ltk time2 /\ m1 = mac m1_key body /\ is_some (unseal kappa h_epk ltk) /\ name = name_of (peers_spk it) /\ is_some (unseal kappa2 h_ltk time2) /\ later timestamp it.`stored_first) (
  (* R2 *)
  let ct2 = fst (encapsulate_ephemeral epk (own_e it)) in
  let coins = kdf (own_sigma it) (Secret (own_r it)) First in
  let ct3 = fst (encapsulate (peers_spk it) coins) in
  let c_psk = kdf c_shk1 (Paired psk h_spk_r2) First in
  let c_ct2 = kdf c_psk (Ct2 ct2) First in
  let shk2 = snd (encapsulate_ephemeral epk (own_e it)) in
  let c_shk2 = kdf c_ct2 (Secret shk2) First in
  let shk3 = snd (encapsulate (peers_spk it) coins) in
  let c_shk3 = kdf c_shk2 (Secret shk3) First in
  let kappa3 = kdf c_shk3 (Secret psk) Third in
  let h_time = hash [Digest h_ltk; Sealed time2] in
  let h_ct2 = hash [Digest h_time; Public (Ct2 ct2)] in
  let h2 = hash [Digest h_ct2; Key (kdf c_shk3 (Secret psk) Second)] in
  let zero = seal kappa3 h2 None in
  let m1_key2 = hash_to_key [Label M1; Spk (peers_spk it); Key psk] in
  let body2 = RespHello it.`fresh_sid sid_i ct2 ct3 zero in
  let m12 = mac m1_key2 body2 in
  perform (Sent (response_packet it.`fresh_sid sid_i ct2 ct3 zero m12)) (
  (* R3 *)
  receive (fun packet2 =>
  let body3 = fst packet2 in
  let m13 = snd packet2 in
  let sid_i2 = sid_i_in_confirmation body3 in
  let sid_r = sid_r_in_confirmation body3 in
  let conf = conf_in body3 in
  let c_psk2 = kdf c_shk3 (Secret psk) First in
  let kappa4 = kdf c_psk2 Nothing Second in
  let h_zero = hash [Digest h2; Sealed zero] in
  provided (packet2 = (body3, m13) /\ body3 = InitConf sid_i2 sid_r conf /\ m13 = mac m1_key body3 /\ sid_i2 = sid_i /\ sid_r = it.`fresh_sid /\ conf = seal kappa4 h_zero None /\ later timestamp it.`stored_then) (
  let c = kdf c_psk2 Nothing First in
  let tk_i = kdf c Nothing First in
  let tk_r = kdf c Nothing Second in
  let exported = kdf c Nothing Third in
  perform (accepted_keys tk_i tk_r exported) (
  complete))))))).

op repaired_default_handshake : (role * program) list =
  [(Initiator, repaired_default_initiator); (Responder, repaired_default_responder)].
