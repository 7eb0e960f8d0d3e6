(* Written by `make extract` from hacspec/. Do not edit.

   What each kind of client and server of the specification does with any messages, on all of its paths.

   The model lacks these fields, and so the checks of them.
   - ClientHello.session_id
   - ClientHello.server_name
   - ClientHello.suites
   - ClientHello.key_shares.group
   - ClientHello.authentication
   - ClientHello.pdk.suite, but for whether it is there
   - ServerHello.session_id
   - ServerHello.suite
   - ServerHello.group
   - ServerHello.pdk, but for whether it is there
   - CertificateRequest.kems, but for whether it is there
*)
require import AllCore List Session Primitives Variants Kemtls Conformance.

(* AnonymousClient *)
op anonymous_client : program = fun c own peer =>
  (* C1 *)
  provided true (
  let pk_e = fst (ephemeral_pair c.`own_coins) in
  let ch = ClientHello (nonce_of c.`own_coins) pk_e in
  perform (Sent (on_wire None 0 ch)) (
  (* C2 *)
  receive None 1 (fun sh =>
  let nonce = nonce_in sh in
  let ct_e = ciphertext_in sh in
  provided (sh = ServerHello nonce ct_e) (
  let es = extract zero no_secret in
  let salt = expand es Derived (Some (hash [])) in
  let sk_e = snd (ephemeral_pair c.`own_coins) in
  let ss_e = decapsulate Ephemeral sk_e ct_e in
  let hs = extract salt ss_e in
  let chts = expand hs Chts (Some (hash [ch; sh])) in
  perform (AcceptedStage 1 (Chts, [ch; sh]) chts) (
  let shts = expand hs Shts (Some (hash [ch; sh])) in
  perform (AcceptedStage 2 (Shts, [ch; sh]) shts) (
  (* C3 *)
  receive (Some shts) 2 (fun ee =>
  provided (ee = EncryptedExtensions) (
  receive (Some shts) 3 (fun received =>
  (* sauth, after a declined request *)
  either (received = CertificateRequest true) (
    receive (Some shts) 4 (fun crt =>
    let chain = certificate_in crt in
    provided (crt = certificate chain /\ is_valid_chain c (Some peer) chain) (
    perform (took_peer chain) (
    let pk_s = snd chain in
    let ct_s = fst (encapsulate LongTerm pk_s (coins_for (LongTerm, false) c.`own_coins)) in
    let ckc = ClientKemCiphertext ct_s in
    perform (Sent (on_wire (Some chts) 5 ckc)) (
    let salt2 = expand hs Derived (Some (hash [])) in
    let ss_s = snd (encapsulate LongTerm pk_s (coins_for (LongTerm, false) c.`own_coins)) in
    let ahs = extract salt2 ss_s in
    let cahts = expand ahs Cahts (Some (hash [ch; sh; ee; received; crt; ckc])) in
    perform (AcceptedStage 3 (Cahts, [ch; sh; ee; received; crt; ckc]) cahts) (
    let sahts = expand ahs Sahts (Some (hash [ch; sh; ee; received; crt; ckc])) in
    perform (AcceptedStage 4 (Sahts, [ch; sh; ee; received; crt; ckc]) sahts) (
    perform (Sent (on_wire (Some cahts) 6 EmptyCertificate)) (
    (* C5 *)
    let salt3 = expand ahs Derived (Some (hash [])) in
    let ms = extract salt3 no_secret in
    let finished_key = expand ms ClientFinished None in
    let verify_data = mac finished_key (hash [ch; sh; ee; received; crt; ckc; EmptyCertificate]) in
    let cf = Finished verify_data in
    perform (Sent (on_wire (Some cahts) 7 cf)) (
    let cats = expand ms Cats (Some (hash [ch; sh; ee; received; crt; ckc; EmptyCertificate; cf])) in
    perform (AcceptedStage 5 (Cats, [ch; sh; ee; received; crt; ckc; EmptyCertificate; cf]) cats) (
    (* C6 *)
    receive (Some sahts) 8 (fun sf =>
    let tag = tag_in sf in
    let finished_key2 = expand ms ServerFinished None in
    let verify_data2 = mac finished_key2 (hash [ch; sh; ee; received; crt; ckc; EmptyCertificate; cf]) in
    provided (sf = Finished tag /\ tag = verify_data2) (
    perform CheckedFinished (
    let sats = expand ms Sats (Some (hash [ch; sh; ee; received; crt; ckc; EmptyCertificate; cf; sf])) in
    perform (AcceptedStage 6 (Sats, [ch; sh; ee; received; crt; ckc; EmptyCertificate; cf; sf]) sats) (
    let exporter = expand ms Exporter (Some (hash [ch; sh; ee; received; crt; ckc; EmptyCertificate; cf; sf])) in
    perform (Exported exporter) (
    complete))))))))))))))
  ) (
  (* C3 *)
  (* sauth, after a declined request *)
  either (received = CertificateRequest false) (
    receive (Some shts) 4 (fun crt =>
    let chain = certificate_in crt in
    provided (crt = certificate chain /\ is_valid_chain c (Some peer) chain) (
    perform (took_peer chain) (
    let pk_s = snd chain in
    let ct_s = fst (encapsulate LongTerm pk_s (coins_for (LongTerm, false) c.`own_coins)) in
    let ckc = ClientKemCiphertext ct_s in
    perform (Sent (on_wire (Some chts) 5 ckc)) (
    let salt2 = expand hs Derived (Some (hash [])) in
    let ss_s = snd (encapsulate LongTerm pk_s (coins_for (LongTerm, false) c.`own_coins)) in
    let ahs = extract salt2 ss_s in
    let cahts = expand ahs Cahts (Some (hash [ch; sh; ee; received; crt; ckc])) in
    perform (AcceptedStage 3 (Cahts, [ch; sh; ee; received; crt; ckc]) cahts) (
    let sahts = expand ahs Sahts (Some (hash [ch; sh; ee; received; crt; ckc])) in
    perform (AcceptedStage 4 (Sahts, [ch; sh; ee; received; crt; ckc]) sahts) (
    perform (Sent (on_wire (Some cahts) 6 EmptyCertificate)) (
    (* C5 *)
    let salt3 = expand ahs Derived (Some (hash [])) in
    let ms = extract salt3 no_secret in
    let finished_key = expand ms ClientFinished None in
    let verify_data = mac finished_key (hash [ch; sh; ee; received; crt; ckc; EmptyCertificate]) in
    let cf = Finished verify_data in
    perform (Sent (on_wire (Some cahts) 7 cf)) (
    let cats = expand ms Cats (Some (hash [ch; sh; ee; received; crt; ckc; EmptyCertificate; cf])) in
    perform (AcceptedStage 5 (Cats, [ch; sh; ee; received; crt; ckc; EmptyCertificate; cf]) cats) (
    (* C6 *)
    receive (Some sahts) 8 (fun sf =>
    let tag = tag_in sf in
    let finished_key2 = expand ms ServerFinished None in
    let verify_data2 = mac finished_key2 (hash [ch; sh; ee; received; crt; ckc; EmptyCertificate; cf]) in
    provided (sf = Finished tag /\ tag = verify_data2) (
    perform CheckedFinished (
    let sats = expand ms Sats (Some (hash [ch; sh; ee; received; crt; ckc; EmptyCertificate; cf; sf])) in
    perform (AcceptedStage 6 (Sats, [ch; sh; ee; received; crt; ckc; EmptyCertificate; cf; sf]) sats) (
    let exporter = expand ms Exporter (Some (hash [ch; sh; ee; received; crt; ckc; EmptyCertificate; cf; sf])) in
    perform (Exported exporter) (
    complete))))))))))))))
  ) (
  (* C3 *)
  let chain = certificate_in received in
  (* sauth *)
  provided (received = certificate chain /\ is_valid_chain c (Some peer) chain) (
  perform (took_peer chain) (
  let pk_s = snd chain in
  let ct_s = fst (encapsulate LongTerm pk_s (coins_for (LongTerm, false) c.`own_coins)) in
  let ckc = ClientKemCiphertext ct_s in
  perform (Sent (on_wire (Some chts) 4 ckc)) (
  let salt2 = expand hs Derived (Some (hash [])) in
  let ss_s = snd (encapsulate LongTerm pk_s (coins_for (LongTerm, false) c.`own_coins)) in
  let ahs = extract salt2 ss_s in
  let cahts = expand ahs Cahts (Some (hash [ch; sh; ee; received; ckc])) in
  perform (AcceptedStage 3 (Cahts, [ch; sh; ee; received; ckc]) cahts) (
  let sahts = expand ahs Sahts (Some (hash [ch; sh; ee; received; ckc])) in
  perform (AcceptedStage 4 (Sahts, [ch; sh; ee; received; ckc]) sahts) (
  (* C5 *)
  let salt3 = expand ahs Derived (Some (hash [])) in
  let ms = extract salt3 no_secret in
  let finished_key = expand ms ClientFinished None in
  let verify_data = mac finished_key (hash [ch; sh; ee; received; ckc]) in
  let cf = Finished verify_data in
  perform (Sent (on_wire (Some cahts) 5 cf)) (
  let cats = expand ms Cats (Some (hash [ch; sh; ee; received; ckc; cf])) in
  perform (AcceptedStage 5 (Cats, [ch; sh; ee; received; ckc; cf]) cats) (
  (* C6 *)
  receive (Some sahts) 6 (fun sf =>
  let tag = tag_in sf in
  let finished_key2 = expand ms ServerFinished None in
  let verify_data2 = mac finished_key2 (hash [ch; sh; ee; received; ckc; cf]) in
  provided (sf = Finished tag /\ tag = verify_data2) (
  perform CheckedFinished (
  let sats = expand ms Sats (Some (hash [ch; sh; ee; received; ckc; cf; sf])) in
  perform (AcceptedStage 6 (Sats, [ch; sh; ee; received; ckc; cf; sf]) sats) (
  let exporter = expand ms Exporter (Some (hash [ch; sh; ee; received; ckc; cf; sf])) in
  perform (Exported exporter) (
  complete))))))))))))))))))))))).

(* CertifiedClient *)
op certified_client : program = fun c own peer =>
  (* C1 *)
  provided true (
  let pk_e = fst (ephemeral_pair c.`own_coins) in
  let ch = ClientHello (nonce_of c.`own_coins) pk_e in
  perform (Sent (on_wire None 0 ch)) (
  (* C2 *)
  receive None 1 (fun sh =>
  let nonce = nonce_in sh in
  let ct_e = ciphertext_in sh in
  provided (sh = ServerHello nonce ct_e) (
  let es = extract zero no_secret in
  let salt = expand es Derived (Some (hash [])) in
  let sk_e = snd (ephemeral_pair c.`own_coins) in
  let ss_e = decapsulate Ephemeral sk_e ct_e in
  let hs = extract salt ss_e in
  let chts = expand hs Chts (Some (hash [ch; sh])) in
  perform (AcceptedStage 1 (Chts, [ch; sh]) chts) (
  let shts = expand hs Shts (Some (hash [ch; sh])) in
  perform (AcceptedStage 2 (Shts, [ch; sh]) shts) (
  (* C3 *)
  receive (Some shts) 2 (fun ee =>
  provided (ee = EncryptedExtensions) (
  receive (Some shts) 3 (fun received =>
  (* mutual *)
  either (received = CertificateRequest true) (
    receive (Some shts) 4 (fun crt =>
    let chain = certificate_in crt in
    provided (crt = certificate chain /\ is_valid_chain c (Some peer) chain) (
    perform (took_peer chain) (
    let pk_s = snd chain in
    let ct_s = fst (encapsulate LongTerm pk_s (coins_for (LongTerm, false) c.`own_coins)) in
    let ckc = ClientKemCiphertext ct_s in
    perform (Sent (on_wire (Some chts) 5 ckc)) (
    let salt2 = expand hs Derived (Some (hash [])) in
    let ss_s = snd (encapsulate LongTerm pk_s (coins_for (LongTerm, false) c.`own_coins)) in
    let ahs = extract salt2 ss_s in
    let cahts = expand ahs Cahts (Some (hash [ch; sh; ee; received; crt; ckc])) in
    perform (AcceptedStage 3 (Cahts, [ch; sh; ee; received; crt; ckc]) cahts) (
    let sahts = expand ahs Sahts (Some (hash [ch; sh; ee; received; crt; ckc])) in
    perform (AcceptedStage 4 (Sahts, [ch; sh; ee; received; crt; ckc]) sahts) (
    let ccrt = certificate (chain_of c own) in
    perform (Sent (on_wire (Some cahts) 6 ccrt)) (
    (* C4 *)
    receive (Some sahts) 7 (fun skc =>
    let ct_c = ciphertext_in skc in
    provided (skc = ServerKemCiphertext ct_c) (
    (* C5 *)
    let salt3 = expand ahs Derived (Some (hash [])) in
    let ss_c = decapsulate LongTerm c.`own_key ct_c in
    let ms = extract salt3 ss_c in
    let finished_key = expand ms ClientFinished None in
    let verify_data = mac finished_key (hash [ch; sh; ee; received; crt; ckc; ccrt; skc]) in
    let cf = Finished verify_data in
    perform (Sent (on_wire (Some cahts) 8 cf)) (
    let cats = expand ms Cats (Some (hash [ch; sh; ee; received; crt; ckc; ccrt; skc; cf])) in
    perform (AcceptedStage 5 (Cats, [ch; sh; ee; received; crt; ckc; ccrt; skc; cf]) cats) (
    (* C6 *)
    receive (Some sahts) 9 (fun sf =>
    let tag = tag_in sf in
    let finished_key2 = expand ms ServerFinished None in
    let verify_data2 = mac finished_key2 (hash [ch; sh; ee; received; crt; ckc; ccrt; skc; cf]) in
    provided (sf = Finished tag /\ tag = verify_data2) (
    perform CheckedFinished (
    let sats = expand ms Sats (Some (hash [ch; sh; ee; received; crt; ckc; ccrt; skc; cf; sf])) in
    perform (AcceptedStage 6 (Sats, [ch; sh; ee; received; crt; ckc; ccrt; skc; cf; sf]) sats) (
    let exporter = expand ms Exporter (Some (hash [ch; sh; ee; received; crt; ckc; ccrt; skc; cf; sf])) in
    perform (Exported exporter) (
    complete))))))))))))))))
  ) (
  (* C3 *)
  (* sauth, after a declined request *)
  either (received = CertificateRequest false) (
    receive (Some shts) 4 (fun crt =>
    let chain = certificate_in crt in
    provided (crt = certificate chain /\ is_valid_chain c (Some peer) chain) (
    perform (took_peer chain) (
    let pk_s = snd chain in
    let ct_s = fst (encapsulate LongTerm pk_s (coins_for (LongTerm, false) c.`own_coins)) in
    let ckc = ClientKemCiphertext ct_s in
    perform (Sent (on_wire (Some chts) 5 ckc)) (
    let salt2 = expand hs Derived (Some (hash [])) in
    let ss_s = snd (encapsulate LongTerm pk_s (coins_for (LongTerm, false) c.`own_coins)) in
    let ahs = extract salt2 ss_s in
    let cahts = expand ahs Cahts (Some (hash [ch; sh; ee; received; crt; ckc])) in
    perform (AcceptedStage 3 (Cahts, [ch; sh; ee; received; crt; ckc]) cahts) (
    let sahts = expand ahs Sahts (Some (hash [ch; sh; ee; received; crt; ckc])) in
    perform (AcceptedStage 4 (Sahts, [ch; sh; ee; received; crt; ckc]) sahts) (
    perform (Sent (on_wire (Some cahts) 6 EmptyCertificate)) (
    (* C5 *)
    let salt3 = expand ahs Derived (Some (hash [])) in
    let ms = extract salt3 no_secret in
    let finished_key = expand ms ClientFinished None in
    let verify_data = mac finished_key (hash [ch; sh; ee; received; crt; ckc; EmptyCertificate]) in
    let cf = Finished verify_data in
    perform (Sent (on_wire (Some cahts) 7 cf)) (
    let cats = expand ms Cats (Some (hash [ch; sh; ee; received; crt; ckc; EmptyCertificate; cf])) in
    perform (AcceptedStage 5 (Cats, [ch; sh; ee; received; crt; ckc; EmptyCertificate; cf]) cats) (
    (* C6 *)
    receive (Some sahts) 8 (fun sf =>
    let tag = tag_in sf in
    let finished_key2 = expand ms ServerFinished None in
    let verify_data2 = mac finished_key2 (hash [ch; sh; ee; received; crt; ckc; EmptyCertificate; cf]) in
    provided (sf = Finished tag /\ tag = verify_data2) (
    perform CheckedFinished (
    let sats = expand ms Sats (Some (hash [ch; sh; ee; received; crt; ckc; EmptyCertificate; cf; sf])) in
    perform (AcceptedStage 6 (Sats, [ch; sh; ee; received; crt; ckc; EmptyCertificate; cf; sf]) sats) (
    let exporter = expand ms Exporter (Some (hash [ch; sh; ee; received; crt; ckc; EmptyCertificate; cf; sf])) in
    perform (Exported exporter) (
    complete))))))))))))))
  ) (
  (* C3 *)
  let chain = certificate_in received in
  (* sauth *)
  provided (received = certificate chain /\ is_valid_chain c (Some peer) chain) (
  perform (took_peer chain) (
  let pk_s = snd chain in
  let ct_s = fst (encapsulate LongTerm pk_s (coins_for (LongTerm, false) c.`own_coins)) in
  let ckc = ClientKemCiphertext ct_s in
  perform (Sent (on_wire (Some chts) 4 ckc)) (
  let salt2 = expand hs Derived (Some (hash [])) in
  let ss_s = snd (encapsulate LongTerm pk_s (coins_for (LongTerm, false) c.`own_coins)) in
  let ahs = extract salt2 ss_s in
  let cahts = expand ahs Cahts (Some (hash [ch; sh; ee; received; ckc])) in
  perform (AcceptedStage 3 (Cahts, [ch; sh; ee; received; ckc]) cahts) (
  let sahts = expand ahs Sahts (Some (hash [ch; sh; ee; received; ckc])) in
  perform (AcceptedStage 4 (Sahts, [ch; sh; ee; received; ckc]) sahts) (
  (* C5 *)
  let salt3 = expand ahs Derived (Some (hash [])) in
  let ms = extract salt3 no_secret in
  let finished_key = expand ms ClientFinished None in
  let verify_data = mac finished_key (hash [ch; sh; ee; received; ckc]) in
  let cf = Finished verify_data in
  perform (Sent (on_wire (Some cahts) 5 cf)) (
  let cats = expand ms Cats (Some (hash [ch; sh; ee; received; ckc; cf])) in
  perform (AcceptedStage 5 (Cats, [ch; sh; ee; received; ckc; cf]) cats) (
  (* C6 *)
  receive (Some sahts) 6 (fun sf =>
  let tag = tag_in sf in
  let finished_key2 = expand ms ServerFinished None in
  let verify_data2 = mac finished_key2 (hash [ch; sh; ee; received; ckc; cf]) in
  provided (sf = Finished tag /\ tag = verify_data2) (
  perform CheckedFinished (
  let sats = expand ms Sats (Some (hash [ch; sh; ee; received; ckc; cf; sf])) in
  perform (AcceptedStage 6 (Sats, [ch; sh; ee; received; ckc; cf; sf]) sats) (
  let exporter = expand ms Exporter (Some (hash [ch; sh; ee; received; ckc; cf; sf])) in
  perform (Exported exporter) (
  complete))))))))))))))))))))))).

(* AnonymousPdkClient *)
op anonymous_pdk_client : program = fun c own peer =>
  (* PC1 *)
  provided (is_valid_chain c (Some peer) (chain_of c peer)) (
  perform (took_peer (chain_of c peer)) (
  let pk_e = fst (ephemeral_pair c.`own_coins) in
  let pk_s = snd (chain_of c peer) in
  let ct_s = fst (encapsulate LongTerm pk_s (coins_for (LongTerm, false) c.`own_coins)) in
  let ch = pdk_client_hello true (nonce_of c.`own_coins) pk_e (chain_of c peer) ct_s false in
  perform (Sent (on_wire None 0 ch)) (
  let ss_s = snd (encapsulate LongTerm pk_s (coins_for (LongTerm, false) c.`own_coins)) in
  let es = extract zero ss_s in
  let ets = expand es Ets (Some (hash [ch])) in
  perform (AcceptedStage 1 (Ets, [ch]) ets) (
  (* C2 *)
  receive None 1 (fun sh =>
  let nonce = nonce_in sh in
  let ct_e = ciphertext_in sh in
  either (sh = ServerHello nonce ct_e) (
    perform (FellBack false) (
    let es2 = extract zero no_secret in
    let salt = expand es2 Derived (Some (hash [])) in
    let sk_e = snd (ephemeral_pair c.`own_coins) in
    let ss_e = decapsulate Ephemeral sk_e ct_e in
    let hs = extract salt ss_e in
    let chts = expand hs Chts (Some (hash [ch; sh])) in
    perform (AcceptedStage 1 (Chts, [ch; sh]) chts) (
    let shts = expand hs Shts (Some (hash [ch; sh])) in
    perform (AcceptedStage 2 (Shts, [ch; sh]) shts) (
    (* C3 *)
    receive (Some shts) 2 (fun ee =>
    provided (ee = EncryptedExtensions) (
    receive (Some shts) 3 (fun received =>
    (* sauth, after a fallback and a declined request *)
    either (received = CertificateRequest true) (
      receive (Some shts) 4 (fun crt =>
      let chain = certificate_in crt in
      provided (crt = certificate chain /\ is_valid_chain c (Some peer) chain) (
      perform (took_peer chain) (
      let pk_s2 = snd chain in
      let ct_s2 = fst (encapsulate LongTerm pk_s2 (coins_for (LongTerm, true) c.`own_coins)) in
      let ckc = ClientKemCiphertext ct_s2 in
      perform (Sent (on_wire (Some chts) 5 ckc)) (
      let salt2 = expand hs Derived (Some (hash [])) in
      let ss_s2 = snd (encapsulate LongTerm pk_s2 (coins_for (LongTerm, true) c.`own_coins)) in
      let ahs = extract salt2 ss_s2 in
      let cahts = expand ahs Cahts (Some (hash [ch; sh; ee; received; crt; ckc])) in
      perform (AcceptedStage 3 (Cahts, [ch; sh; ee; received; crt; ckc]) cahts) (
      let sahts = expand ahs Sahts (Some (hash [ch; sh; ee; received; crt; ckc])) in
      perform (AcceptedStage 4 (Sahts, [ch; sh; ee; received; crt; ckc]) sahts) (
      perform (Sent (on_wire (Some cahts) 6 EmptyCertificate)) (
      (* C5 *)
      let salt3 = expand ahs Derived (Some (hash [])) in
      let ms = extract salt3 no_secret in
      let finished_key = expand ms ClientFinished None in
      let verify_data = mac finished_key (hash [ch; sh; ee; received; crt; ckc; EmptyCertificate]) in
      let cf = Finished verify_data in
      perform (Sent (on_wire (Some cahts) 7 cf)) (
      let cats = expand ms Cats (Some (hash [ch; sh; ee; received; crt; ckc; EmptyCertificate; cf])) in
      perform (AcceptedStage 5 (Cats, [ch; sh; ee; received; crt; ckc; EmptyCertificate; cf]) cats) (
      (* C6 *)
      receive (Some sahts) 8 (fun sf =>
      let tag = tag_in sf in
      let finished_key2 = expand ms ServerFinished None in
      let verify_data2 = mac finished_key2 (hash [ch; sh; ee; received; crt; ckc; EmptyCertificate; cf]) in
      provided (sf = Finished tag /\ tag = verify_data2) (
      perform CheckedFinished (
      let sats = expand ms Sats (Some (hash [ch; sh; ee; received; crt; ckc; EmptyCertificate; cf; sf])) in
      perform (AcceptedStage 6 (Sats, [ch; sh; ee; received; crt; ckc; EmptyCertificate; cf; sf]) sats) (
      let exporter = expand ms Exporter (Some (hash [ch; sh; ee; received; crt; ckc; EmptyCertificate; cf; sf])) in
      perform (Exported exporter) (
      complete))))))))))))))
    ) (
    (* C3 *)
    (* sauth, after a fallback and a declined request *)
    either (received = CertificateRequest false) (
      receive (Some shts) 4 (fun crt =>
      let chain = certificate_in crt in
      provided (crt = certificate chain /\ is_valid_chain c (Some peer) chain) (
      perform (took_peer chain) (
      let pk_s2 = snd chain in
      let ct_s2 = fst (encapsulate LongTerm pk_s2 (coins_for (LongTerm, true) c.`own_coins)) in
      let ckc = ClientKemCiphertext ct_s2 in
      perform (Sent (on_wire (Some chts) 5 ckc)) (
      let salt2 = expand hs Derived (Some (hash [])) in
      let ss_s2 = snd (encapsulate LongTerm pk_s2 (coins_for (LongTerm, true) c.`own_coins)) in
      let ahs = extract salt2 ss_s2 in
      let cahts = expand ahs Cahts (Some (hash [ch; sh; ee; received; crt; ckc])) in
      perform (AcceptedStage 3 (Cahts, [ch; sh; ee; received; crt; ckc]) cahts) (
      let sahts = expand ahs Sahts (Some (hash [ch; sh; ee; received; crt; ckc])) in
      perform (AcceptedStage 4 (Sahts, [ch; sh; ee; received; crt; ckc]) sahts) (
      perform (Sent (on_wire (Some cahts) 6 EmptyCertificate)) (
      (* C5 *)
      let salt3 = expand ahs Derived (Some (hash [])) in
      let ms = extract salt3 no_secret in
      let finished_key = expand ms ClientFinished None in
      let verify_data = mac finished_key (hash [ch; sh; ee; received; crt; ckc; EmptyCertificate]) in
      let cf = Finished verify_data in
      perform (Sent (on_wire (Some cahts) 7 cf)) (
      let cats = expand ms Cats (Some (hash [ch; sh; ee; received; crt; ckc; EmptyCertificate; cf])) in
      perform (AcceptedStage 5 (Cats, [ch; sh; ee; received; crt; ckc; EmptyCertificate; cf]) cats) (
      (* C6 *)
      receive (Some sahts) 8 (fun sf =>
      let tag = tag_in sf in
      let finished_key2 = expand ms ServerFinished None in
      let verify_data2 = mac finished_key2 (hash [ch; sh; ee; received; crt; ckc; EmptyCertificate; cf]) in
      provided (sf = Finished tag /\ tag = verify_data2) (
      perform CheckedFinished (
      let sats = expand ms Sats (Some (hash [ch; sh; ee; received; crt; ckc; EmptyCertificate; cf; sf])) in
      perform (AcceptedStage 6 (Sats, [ch; sh; ee; received; crt; ckc; EmptyCertificate; cf; sf]) sats) (
      let exporter = expand ms Exporter (Some (hash [ch; sh; ee; received; crt; ckc; EmptyCertificate; cf; sf])) in
      perform (Exported exporter) (
      complete))))))))))))))
    ) (
    (* C3 *)
    let chain = certificate_in received in
    (* sauth, after a fallback *)
    provided (received = certificate chain /\ is_valid_chain c (Some peer) chain) (
    perform (took_peer chain) (
    let pk_s2 = snd chain in
    let ct_s2 = fst (encapsulate LongTerm pk_s2 (coins_for (LongTerm, true) c.`own_coins)) in
    let ckc = ClientKemCiphertext ct_s2 in
    perform (Sent (on_wire (Some chts) 4 ckc)) (
    let salt2 = expand hs Derived (Some (hash [])) in
    let ss_s2 = snd (encapsulate LongTerm pk_s2 (coins_for (LongTerm, true) c.`own_coins)) in
    let ahs = extract salt2 ss_s2 in
    let cahts = expand ahs Cahts (Some (hash [ch; sh; ee; received; ckc])) in
    perform (AcceptedStage 3 (Cahts, [ch; sh; ee; received; ckc]) cahts) (
    let sahts = expand ahs Sahts (Some (hash [ch; sh; ee; received; ckc])) in
    perform (AcceptedStage 4 (Sahts, [ch; sh; ee; received; ckc]) sahts) (
    (* C5 *)
    let salt3 = expand ahs Derived (Some (hash [])) in
    let ms = extract salt3 no_secret in
    let finished_key = expand ms ClientFinished None in
    let verify_data = mac finished_key (hash [ch; sh; ee; received; ckc]) in
    let cf = Finished verify_data in
    perform (Sent (on_wire (Some cahts) 5 cf)) (
    let cats = expand ms Cats (Some (hash [ch; sh; ee; received; ckc; cf])) in
    perform (AcceptedStage 5 (Cats, [ch; sh; ee; received; ckc; cf]) cats) (
    (* C6 *)
    receive (Some sahts) 6 (fun sf =>
    let tag = tag_in sf in
    let finished_key2 = expand ms ServerFinished None in
    let verify_data2 = mac finished_key2 (hash [ch; sh; ee; received; ckc; cf]) in
    provided (sf = Finished tag /\ tag = verify_data2) (
    perform CheckedFinished (
    let sats = expand ms Sats (Some (hash [ch; sh; ee; received; ckc; cf; sf])) in
    perform (AcceptedStage 6 (Sats, [ch; sh; ee; received; ckc; cf; sf]) sats) (
    let exporter = expand ms Exporter (Some (hash [ch; sh; ee; received; ckc; cf; sf])) in
    perform (Exported exporter) (
    complete))))))))))))))))))))
  ) (
  (* C2 *)
  (* pdk-sauth *)
  provided (sh = PdkServerHello nonce ct_e) (
  (* PC2 *)
  let salt = expand es Derived (Some (hash [])) in
  let sk_e = snd (ephemeral_pair c.`own_coins) in
  let ss_e = decapsulate Ephemeral sk_e ct_e in
  let hs = extract salt ss_e in
  let chts = expand hs Chts (Some (hash [ch; sh])) in
  perform (AcceptedStage 2 (Chts, [ch; sh]) chts) (
  let shts = expand hs Shts (Some (hash [ch; sh])) in
  perform (AcceptedStage 3 (Shts, [ch; sh]) shts) (
  (* PC3 *)
  receive (Some shts) 2 (fun ee =>
  provided (ee = EncryptedExtensions) (
  (* PC4 *)
  receive (Some shts) 3 (fun sf =>
  let tag = tag_in sf in
  let salt2 = expand hs Derived (Some (hash [])) in
  let ms = extract salt2 no_secret in
  let finished_key = expand ms ServerFinished None in
  let verify_data = mac finished_key (hash [ch; sh; ee]) in
  provided (sf = Finished tag /\ tag = verify_data) (
  perform CheckedFinished (
  let sats = expand ms Sats (Some (hash [ch; sh; ee; sf])) in
  perform (AcceptedStage 4 (Sats, [ch; sh; ee; sf]) sats) (
  let exporter = expand ms Exporter (Some (hash [ch; sh; ee; sf])) in
  perform (Exported exporter) (
  (* PC5 *)
  let finished_key2 = expand ms ClientFinished None in
  let verify_data2 = mac finished_key2 (hash [ch; sh; ee; sf]) in
  let cf = Finished verify_data2 in
  perform (Sent (on_wire (Some chts) 4 cf)) (
  let cats = expand ms Cats (Some (hash [ch; sh; ee; sf; cf])) in
  perform (AcceptedStage 5 (Cats, [ch; sh; ee; sf; cf]) cats) (
  complete)))))))))))))))))).

(* CertifiedPdkClient *)
op certified_pdk_client : program = fun c own peer =>
  (* PC1 *)
  provided (is_valid_chain c (Some peer) (chain_of c peer)) (
  perform (took_peer (chain_of c peer)) (
  let pk_e = fst (ephemeral_pair c.`own_coins) in
  let pk_s = snd (chain_of c peer) in
  let ct_s = fst (encapsulate LongTerm pk_s (coins_for (LongTerm, false) c.`own_coins)) in
  let ch = pdk_client_hello true (nonce_of c.`own_coins) pk_e (chain_of c peer) ct_s true in
  perform (Sent (on_wire None 0 ch)) (
  let ss_s = snd (encapsulate LongTerm pk_s (coins_for (LongTerm, false) c.`own_coins)) in
  let es = extract zero ss_s in
  let ets = expand es Ets (Some (hash [ch])) in
  perform (AcceptedStage 1 (Ets, [ch]) ets) (
  let ccrt = certificate (chain_of c own) in
  perform (Sent (on_wire (Some ets) 1 ccrt)) (
  (* C2 *)
  receive None 2 (fun sh =>
  let nonce = nonce_in sh in
  let ct_e = ciphertext_in sh in
  either (sh = ServerHello nonce ct_e) (
    perform (FellBack true) (
    let es2 = extract zero no_secret in
    let salt = expand es2 Derived (Some (hash [])) in
    let sk_e = snd (ephemeral_pair c.`own_coins) in
    let ss_e = decapsulate Ephemeral sk_e ct_e in
    let hs = extract salt ss_e in
    let chts = expand hs Chts (Some (hash [ch; sh])) in
    perform (AcceptedStage 1 (Chts, [ch; sh]) chts) (
    let shts = expand hs Shts (Some (hash [ch; sh])) in
    perform (AcceptedStage 2 (Shts, [ch; sh]) shts) (
    (* C3 *)
    receive (Some shts) 2 (fun ee =>
    provided (ee = EncryptedExtensions) (
    receive (Some shts) 3 (fun received =>
    (* mutual, after a fallback *)
    either (received = CertificateRequest true) (
      receive (Some shts) 4 (fun crt =>
      let chain = certificate_in crt in
      provided (crt = certificate chain /\ is_valid_chain c (Some peer) chain) (
      perform (took_peer chain) (
      let pk_s2 = snd chain in
      let ct_s2 = fst (encapsulate LongTerm pk_s2 (coins_for (LongTerm, true) c.`own_coins)) in
      let ckc = ClientKemCiphertext ct_s2 in
      perform (Sent (on_wire (Some chts) 5 ckc)) (
      let salt2 = expand hs Derived (Some (hash [])) in
      let ss_s2 = snd (encapsulate LongTerm pk_s2 (coins_for (LongTerm, true) c.`own_coins)) in
      let ahs = extract salt2 ss_s2 in
      let cahts = expand ahs Cahts (Some (hash [ch; sh; ee; received; crt; ckc])) in
      perform (AcceptedStage 3 (Cahts, [ch; sh; ee; received; crt; ckc]) cahts) (
      let sahts = expand ahs Sahts (Some (hash [ch; sh; ee; received; crt; ckc])) in
      perform (AcceptedStage 4 (Sahts, [ch; sh; ee; received; crt; ckc]) sahts) (
      perform (Sent (on_wire (Some cahts) 6 ccrt)) (
      (* C4 *)
      receive (Some sahts) 7 (fun skc =>
      let ct_c = ciphertext_in skc in
      provided (skc = ServerKemCiphertext ct_c) (
      (* C5 *)
      let salt3 = expand ahs Derived (Some (hash [])) in
      let ss_c = decapsulate LongTerm c.`own_key ct_c in
      let ms = extract salt3 ss_c in
      let finished_key = expand ms ClientFinished None in
      let verify_data = mac finished_key (hash [ch; sh; ee; received; crt; ckc; ccrt; skc]) in
      let cf = Finished verify_data in
      perform (Sent (on_wire (Some cahts) 8 cf)) (
      let cats = expand ms Cats (Some (hash [ch; sh; ee; received; crt; ckc; ccrt; skc; cf])) in
      perform (AcceptedStage 5 (Cats, [ch; sh; ee; received; crt; ckc; ccrt; skc; cf]) cats) (
      (* C6 *)
      receive (Some sahts) 9 (fun sf =>
      let tag = tag_in sf in
      let finished_key2 = expand ms ServerFinished None in
      let verify_data2 = mac finished_key2 (hash [ch; sh; ee; received; crt; ckc; ccrt; skc; cf]) in
      provided (sf = Finished tag /\ tag = verify_data2) (
      perform CheckedFinished (
      let sats = expand ms Sats (Some (hash [ch; sh; ee; received; crt; ckc; ccrt; skc; cf; sf])) in
      perform (AcceptedStage 6 (Sats, [ch; sh; ee; received; crt; ckc; ccrt; skc; cf; sf]) sats) (
      let exporter = expand ms Exporter (Some (hash [ch; sh; ee; received; crt; ckc; ccrt; skc; cf; sf])) in
      perform (Exported exporter) (
      complete))))))))))))))))
    ) (
    (* C3 *)
    (* sauth, after a fallback and a declined request *)
    either (received = CertificateRequest false) (
      receive (Some shts) 4 (fun crt =>
      let chain = certificate_in crt in
      provided (crt = certificate chain /\ is_valid_chain c (Some peer) chain) (
      perform (took_peer chain) (
      let pk_s2 = snd chain in
      let ct_s2 = fst (encapsulate LongTerm pk_s2 (coins_for (LongTerm, true) c.`own_coins)) in
      let ckc = ClientKemCiphertext ct_s2 in
      perform (Sent (on_wire (Some chts) 5 ckc)) (
      let salt2 = expand hs Derived (Some (hash [])) in
      let ss_s2 = snd (encapsulate LongTerm pk_s2 (coins_for (LongTerm, true) c.`own_coins)) in
      let ahs = extract salt2 ss_s2 in
      let cahts = expand ahs Cahts (Some (hash [ch; sh; ee; received; crt; ckc])) in
      perform (AcceptedStage 3 (Cahts, [ch; sh; ee; received; crt; ckc]) cahts) (
      let sahts = expand ahs Sahts (Some (hash [ch; sh; ee; received; crt; ckc])) in
      perform (AcceptedStage 4 (Sahts, [ch; sh; ee; received; crt; ckc]) sahts) (
      perform (Sent (on_wire (Some cahts) 6 EmptyCertificate)) (
      (* C5 *)
      let salt3 = expand ahs Derived (Some (hash [])) in
      let ms = extract salt3 no_secret in
      let finished_key = expand ms ClientFinished None in
      let verify_data = mac finished_key (hash [ch; sh; ee; received; crt; ckc; EmptyCertificate]) in
      let cf = Finished verify_data in
      perform (Sent (on_wire (Some cahts) 7 cf)) (
      let cats = expand ms Cats (Some (hash [ch; sh; ee; received; crt; ckc; EmptyCertificate; cf])) in
      perform (AcceptedStage 5 (Cats, [ch; sh; ee; received; crt; ckc; EmptyCertificate; cf]) cats) (
      (* C6 *)
      receive (Some sahts) 8 (fun sf =>
      let tag = tag_in sf in
      let finished_key2 = expand ms ServerFinished None in
      let verify_data2 = mac finished_key2 (hash [ch; sh; ee; received; crt; ckc; EmptyCertificate; cf]) in
      provided (sf = Finished tag /\ tag = verify_data2) (
      perform CheckedFinished (
      let sats = expand ms Sats (Some (hash [ch; sh; ee; received; crt; ckc; EmptyCertificate; cf; sf])) in
      perform (AcceptedStage 6 (Sats, [ch; sh; ee; received; crt; ckc; EmptyCertificate; cf; sf]) sats) (
      let exporter = expand ms Exporter (Some (hash [ch; sh; ee; received; crt; ckc; EmptyCertificate; cf; sf])) in
      perform (Exported exporter) (
      complete))))))))))))))
    ) (
    (* C3 *)
    let chain = certificate_in received in
    (* sauth, after a fallback *)
    provided (received = certificate chain /\ is_valid_chain c (Some peer) chain) (
    perform (took_peer chain) (
    let pk_s2 = snd chain in
    let ct_s2 = fst (encapsulate LongTerm pk_s2 (coins_for (LongTerm, true) c.`own_coins)) in
    let ckc = ClientKemCiphertext ct_s2 in
    perform (Sent (on_wire (Some chts) 4 ckc)) (
    let salt2 = expand hs Derived (Some (hash [])) in
    let ss_s2 = snd (encapsulate LongTerm pk_s2 (coins_for (LongTerm, true) c.`own_coins)) in
    let ahs = extract salt2 ss_s2 in
    let cahts = expand ahs Cahts (Some (hash [ch; sh; ee; received; ckc])) in
    perform (AcceptedStage 3 (Cahts, [ch; sh; ee; received; ckc]) cahts) (
    let sahts = expand ahs Sahts (Some (hash [ch; sh; ee; received; ckc])) in
    perform (AcceptedStage 4 (Sahts, [ch; sh; ee; received; ckc]) sahts) (
    (* C5 *)
    let salt3 = expand ahs Derived (Some (hash [])) in
    let ms = extract salt3 no_secret in
    let finished_key = expand ms ClientFinished None in
    let verify_data = mac finished_key (hash [ch; sh; ee; received; ckc]) in
    let cf = Finished verify_data in
    perform (Sent (on_wire (Some cahts) 5 cf)) (
    let cats = expand ms Cats (Some (hash [ch; sh; ee; received; ckc; cf])) in
    perform (AcceptedStage 5 (Cats, [ch; sh; ee; received; ckc; cf]) cats) (
    (* C6 *)
    receive (Some sahts) 6 (fun sf =>
    let tag = tag_in sf in
    let finished_key2 = expand ms ServerFinished None in
    let verify_data2 = mac finished_key2 (hash [ch; sh; ee; received; ckc; cf]) in
    provided (sf = Finished tag /\ tag = verify_data2) (
    perform CheckedFinished (
    let sats = expand ms Sats (Some (hash [ch; sh; ee; received; ckc; cf; sf])) in
    perform (AcceptedStage 6 (Sats, [ch; sh; ee; received; ckc; cf; sf]) sats) (
    let exporter = expand ms Exporter (Some (hash [ch; sh; ee; received; ckc; cf; sf])) in
    perform (Exported exporter) (
    complete))))))))))))))))))))
  ) (
  (* C2 *)
  (* pdk-mutual *)
  provided (sh = PdkServerHello nonce ct_e) (
  (* PC2 *)
  let salt = expand es Derived (Some (hash [])) in
  let sk_e = snd (ephemeral_pair c.`own_coins) in
  let ss_e = decapsulate Ephemeral sk_e ct_e in
  let hs = extract salt ss_e in
  let chts = expand hs Chts (Some (hash [ch; ccrt; sh])) in
  perform (AcceptedStage 2 (Chts, [ch; ccrt; sh]) chts) (
  let shts = expand hs Shts (Some (hash [ch; ccrt; sh])) in
  perform (AcceptedStage 3 (Shts, [ch; ccrt; sh]) shts) (
  (* PC3 *)
  receive (Some shts) 3 (fun ee =>
  provided (ee = EncryptedExtensions) (
  receive (Some shts) 4 (fun skc =>
  let ct_c = ciphertext_in skc in
  provided (skc = ServerKemCiphertext ct_c) (
  (* PC4 *)
  receive (Some shts) 5 (fun sf =>
  let tag = tag_in sf in
  let salt2 = expand hs Derived (Some (hash [])) in
  let ss_c = decapsulate LongTerm c.`own_key ct_c in
  let ms = extract salt2 ss_c in
  let finished_key = expand ms ServerFinished None in
  let verify_data = mac finished_key (hash [ch; ccrt; sh; ee; skc]) in
  provided (sf = Finished tag /\ tag = verify_data) (
  perform CheckedFinished (
  let sats = expand ms Sats (Some (hash [ch; ccrt; sh; ee; skc; sf])) in
  perform (AcceptedStage 4 (Sats, [ch; ccrt; sh; ee; skc; sf]) sats) (
  let exporter = expand ms Exporter (Some (hash [ch; ccrt; sh; ee; skc; sf])) in
  perform (Exported exporter) (
  (* PC5 *)
  let finished_key2 = expand ms ClientFinished None in
  let verify_data2 = mac finished_key2 (hash [ch; ccrt; sh; ee; skc; sf]) in
  let cf = Finished verify_data2 in
  perform (Sent (on_wire (Some chts) 6 cf)) (
  let cats = expand ms Cats (Some (hash [ch; ccrt; sh; ee; skc; sf; cf])) in
  perform (AcceptedStage 5 (Cats, [ch; ccrt; sh; ee; skc; sf; cf]) cats) (
  complete))))))))))))))))))))).

(* ServerThatNeverAsks *)
op server_that_never_asks : program = fun c own peer =>
  (* S1 *)
  provided true (
  receive None 0 (fun ch =>
  let nonce = nonce_in ch in
  let pk_e = share_in ch in
  (* sauth *)
  either (ch = ClientHello nonce pk_e) (
    let ct_e = fst (encapsulate Ephemeral pk_e (coins_for (Ephemeral, false) c.`own_coins)) in
    let sh = ServerHello (nonce_of c.`own_coins) ct_e in
    perform (Sent (on_wire None 1 sh)) (
    let es = extract zero no_secret in
    let salt = expand es Derived (Some (hash [])) in
    let ss_e = snd (encapsulate Ephemeral pk_e (coins_for (Ephemeral, false) c.`own_coins)) in
    let hs = extract salt ss_e in
    let chts = expand hs Chts (Some (hash [ch; sh])) in
    perform (AcceptedStage 1 (Chts, [ch; sh]) chts) (
    let shts = expand hs Shts (Some (hash [ch; sh])) in
    perform (AcceptedStage 2 (Shts, [ch; sh]) shts) (
    (* S2 *)
    perform (Sent (on_wire (Some shts) 2 EncryptedExtensions)) (
    let crt = certificate (chain_of c own) in
    perform (Sent (on_wire (Some shts) 3 crt)) (
    (* S3 *)
    receive (Some chts) 4 (fun ckc =>
    let ct_s = ciphertext_in ckc in
    provided (ckc = ClientKemCiphertext ct_s) (
    let salt2 = expand hs Derived (Some (hash [])) in
    let ss_s = decapsulate LongTerm c.`own_key ct_s in
    let ahs = extract salt2 ss_s in
    let cahts = expand ahs Cahts (Some (hash [ch; sh; EncryptedExtensions; crt; ckc])) in
    perform (AcceptedStage 3 (Cahts, [ch; sh; EncryptedExtensions; crt; ckc]) cahts) (
    let sahts = expand ahs Sahts (Some (hash [ch; sh; EncryptedExtensions; crt; ckc])) in
    perform (AcceptedStage 4 (Sahts, [ch; sh; EncryptedExtensions; crt; ckc]) sahts) (
    (* S5 *)
    receive (Some cahts) 5 (fun cf =>
    let tag = tag_in cf in
    let salt3 = expand ahs Derived (Some (hash [])) in
    let ms = extract salt3 no_secret in
    let finished_key = expand ms ClientFinished None in
    let verify_data = mac finished_key (hash [ch; sh; EncryptedExtensions; crt; ckc]) in
    provided (cf = Finished tag /\ tag = verify_data) (
    perform CheckedFinished (
    let cats = expand ms Cats (Some (hash [ch; sh; EncryptedExtensions; crt; ckc; cf])) in
    perform (AcceptedStage 5 (Cats, [ch; sh; EncryptedExtensions; crt; ckc; cf]) cats) (
    (* S6 *)
    let finished_key2 = expand ms ServerFinished None in
    let verify_data2 = mac finished_key2 (hash [ch; sh; EncryptedExtensions; crt; ckc; cf]) in
    let sf = Finished verify_data2 in
    perform (Sent (on_wire (Some sahts) 6 sf)) (
    let sats = expand ms Sats (Some (hash [ch; sh; EncryptedExtensions; crt; ckc; cf; sf])) in
    perform (AcceptedStage 6 (Sats, [ch; sh; EncryptedExtensions; crt; ckc; cf; sf]) sats) (
    let exporter = expand ms Exporter (Some (hash [ch; sh; EncryptedExtensions; crt; ckc; cf; sf])) in
    perform (Exported exporter) (
    complete))))))))))))))))
  ) (
  (* S1 *)
  let certificate_hash = certificate_in ch in
  let ct_s = ciphertext_in ch in
  (* sauth, after a fallback *)
  either (ch = pdk_client_hello false nonce pk_e certificate_hash ct_s false) (
    perform (FellBack false) (
    let ct_e = fst (encapsulate Ephemeral pk_e (coins_for (Ephemeral, false) c.`own_coins)) in
    let sh = ServerHello (nonce_of c.`own_coins) ct_e in
    perform (Sent (on_wire None 1 sh)) (
    let es = extract zero no_secret in
    let salt = expand es Derived (Some (hash [])) in
    let ss_e = snd (encapsulate Ephemeral pk_e (coins_for (Ephemeral, false) c.`own_coins)) in
    let hs = extract salt ss_e in
    let chts = expand hs Chts (Some (hash [ch; sh])) in
    perform (AcceptedStage 1 (Chts, [ch; sh]) chts) (
    let shts = expand hs Shts (Some (hash [ch; sh])) in
    perform (AcceptedStage 2 (Shts, [ch; sh]) shts) (
    (* S2 *)
    perform (Sent (on_wire (Some shts) 2 EncryptedExtensions)) (
    let crt = certificate (chain_of c own) in
    perform (Sent (on_wire (Some shts) 3 crt)) (
    (* S3 *)
    receive (Some chts) 4 (fun ckc =>
    let ct_s2 = ciphertext_in ckc in
    provided (ckc = ClientKemCiphertext ct_s2) (
    let salt2 = expand hs Derived (Some (hash [])) in
    let ss_s = decapsulate LongTerm c.`own_key ct_s2 in
    let ahs = extract salt2 ss_s in
    let cahts = expand ahs Cahts (Some (hash [ch; sh; EncryptedExtensions; crt; ckc])) in
    perform (AcceptedStage 3 (Cahts, [ch; sh; EncryptedExtensions; crt; ckc]) cahts) (
    let sahts = expand ahs Sahts (Some (hash [ch; sh; EncryptedExtensions; crt; ckc])) in
    perform (AcceptedStage 4 (Sahts, [ch; sh; EncryptedExtensions; crt; ckc]) sahts) (
    (* S5 *)
    receive (Some cahts) 5 (fun cf =>
    let tag = tag_in cf in
    let salt3 = expand ahs Derived (Some (hash [])) in
    let ms = extract salt3 no_secret in
    let finished_key = expand ms ClientFinished None in
    let verify_data = mac finished_key (hash [ch; sh; EncryptedExtensions; crt; ckc]) in
    provided (cf = Finished tag /\ tag = verify_data) (
    perform CheckedFinished (
    let cats = expand ms Cats (Some (hash [ch; sh; EncryptedExtensions; crt; ckc; cf])) in
    perform (AcceptedStage 5 (Cats, [ch; sh; EncryptedExtensions; crt; ckc; cf]) cats) (
    (* S6 *)
    let finished_key2 = expand ms ServerFinished None in
    let verify_data2 = mac finished_key2 (hash [ch; sh; EncryptedExtensions; crt; ckc; cf]) in
    let sf = Finished verify_data2 in
    perform (Sent (on_wire (Some sahts) 6 sf)) (
    let sats = expand ms Sats (Some (hash [ch; sh; EncryptedExtensions; crt; ckc; cf; sf])) in
    perform (AcceptedStage 6 (Sats, [ch; sh; EncryptedExtensions; crt; ckc; cf; sf]) sats) (
    let exporter = expand ms Exporter (Some (hash [ch; sh; EncryptedExtensions; crt; ckc; cf; sf])) in
    perform (Exported exporter) (
    complete)))))))))))))))))
  ) (
  (* S1 *)
  (* sauth, after a fallback *)
  either (ch = pdk_client_hello false nonce pk_e certificate_hash ct_s true) (
    perform (FellBack true) (
    let ct_e = fst (encapsulate Ephemeral pk_e (coins_for (Ephemeral, false) c.`own_coins)) in
    let sh = ServerHello (nonce_of c.`own_coins) ct_e in
    perform (Sent (on_wire None 1 sh)) (
    let es = extract zero no_secret in
    let salt = expand es Derived (Some (hash [])) in
    let ss_e = snd (encapsulate Ephemeral pk_e (coins_for (Ephemeral, false) c.`own_coins)) in
    let hs = extract salt ss_e in
    let chts = expand hs Chts (Some (hash [ch; sh])) in
    perform (AcceptedStage 1 (Chts, [ch; sh]) chts) (
    let shts = expand hs Shts (Some (hash [ch; sh])) in
    perform (AcceptedStage 2 (Shts, [ch; sh]) shts) (
    (* S2 *)
    perform (Sent (on_wire (Some shts) 2 EncryptedExtensions)) (
    let crt = certificate (chain_of c own) in
    perform (Sent (on_wire (Some shts) 3 crt)) (
    (* S3 *)
    receive (Some chts) 4 (fun ckc =>
    let ct_s2 = ciphertext_in ckc in
    provided (ckc = ClientKemCiphertext ct_s2) (
    let salt2 = expand hs Derived (Some (hash [])) in
    let ss_s = decapsulate LongTerm c.`own_key ct_s2 in
    let ahs = extract salt2 ss_s in
    let cahts = expand ahs Cahts (Some (hash [ch; sh; EncryptedExtensions; crt; ckc])) in
    perform (AcceptedStage 3 (Cahts, [ch; sh; EncryptedExtensions; crt; ckc]) cahts) (
    let sahts = expand ahs Sahts (Some (hash [ch; sh; EncryptedExtensions; crt; ckc])) in
    perform (AcceptedStage 4 (Sahts, [ch; sh; EncryptedExtensions; crt; ckc]) sahts) (
    (* S5 *)
    receive (Some cahts) 5 (fun cf =>
    let tag = tag_in cf in
    let salt3 = expand ahs Derived (Some (hash [])) in
    let ms = extract salt3 no_secret in
    let finished_key = expand ms ClientFinished None in
    let verify_data = mac finished_key (hash [ch; sh; EncryptedExtensions; crt; ckc]) in
    provided (cf = Finished tag /\ tag = verify_data) (
    perform CheckedFinished (
    let cats = expand ms Cats (Some (hash [ch; sh; EncryptedExtensions; crt; ckc; cf])) in
    perform (AcceptedStage 5 (Cats, [ch; sh; EncryptedExtensions; crt; ckc; cf]) cats) (
    (* S6 *)
    let finished_key2 = expand ms ServerFinished None in
    let verify_data2 = mac finished_key2 (hash [ch; sh; EncryptedExtensions; crt; ckc; cf]) in
    let sf = Finished verify_data2 in
    perform (Sent (on_wire (Some sahts) 6 sf)) (
    let sats = expand ms Sats (Some (hash [ch; sh; EncryptedExtensions; crt; ckc; cf; sf])) in
    perform (AcceptedStage 6 (Sats, [ch; sh; EncryptedExtensions; crt; ckc; cf; sf]) sats) (
    let exporter = expand ms Exporter (Some (hash [ch; sh; EncryptedExtensions; crt; ckc; cf; sf])) in
    perform (Exported exporter) (
    complete)))))))))))))))))
  ) (
  (* S1 *)
  (* pdk-sauth *)
  either (ch = pdk_client_hello true nonce pk_e certificate_hash ct_s false /\ certificate_hash = chain_of c own) (
    (* PS1 *)
    let ss_s = decapsulate LongTerm c.`own_key ct_s in
    let es = extract zero ss_s in
    let ets = expand es Ets (Some (hash [ch])) in
    perform (AcceptedStage 1 (Ets, [ch]) ets) (
    (* PS3 *)
    let ct_e = fst (encapsulate Ephemeral pk_e (coins_for (Ephemeral, false) c.`own_coins)) in
    let sh = PdkServerHello (nonce_of c.`own_coins) ct_e in
    perform (Sent (on_wire None 1 sh)) (
    let salt = expand es Derived (Some (hash [])) in
    let ss_e = snd (encapsulate Ephemeral pk_e (coins_for (Ephemeral, false) c.`own_coins)) in
    let hs = extract salt ss_e in
    let chts = expand hs Chts (Some (hash [ch; sh])) in
    perform (AcceptedStage 2 (Chts, [ch; sh]) chts) (
    let shts = expand hs Shts (Some (hash [ch; sh])) in
    perform (AcceptedStage 3 (Shts, [ch; sh]) shts) (
    (* PS4 *)
    perform (Sent (on_wire (Some shts) 2 EncryptedExtensions)) (
    (* PS5 *)
    let salt2 = expand hs Derived (Some (hash [])) in
    let ms = extract salt2 no_secret in
    let finished_key = expand ms ServerFinished None in
    let verify_data = mac finished_key (hash [ch; sh; EncryptedExtensions]) in
    let sf = Finished verify_data in
    perform (Sent (on_wire (Some shts) 3 sf)) (
    let sats = expand ms Sats (Some (hash [ch; sh; EncryptedExtensions; sf])) in
    perform (AcceptedStage 4 (Sats, [ch; sh; EncryptedExtensions; sf]) sats) (
    let exporter = expand ms Exporter (Some (hash [ch; sh; EncryptedExtensions; sf])) in
    perform (Exported exporter) (
    (* PS6 *)
    receive (Some chts) 4 (fun cf =>
    let tag = tag_in cf in
    let finished_key2 = expand ms ClientFinished None in
    let verify_data2 = mac finished_key2 (hash [ch; sh; EncryptedExtensions; sf]) in
    provided (cf = Finished tag /\ tag = verify_data2) (
    perform CheckedFinished (
    let cats = expand ms Cats (Some (hash [ch; sh; EncryptedExtensions; sf; cf])) in
    perform (AcceptedStage 5 (Cats, [ch; sh; EncryptedExtensions; sf; cf]) cats) (
    complete))))))))))))
  ) (
  (* S1 *)
  (* sauth, after a fallback *)
  either (ch = pdk_client_hello true nonce pk_e certificate_hash ct_s false /\ ! (certificate_hash = chain_of c own)) (
    perform (FellBack false) (
    let ct_e = fst (encapsulate Ephemeral pk_e (coins_for (Ephemeral, false) c.`own_coins)) in
    let sh = ServerHello (nonce_of c.`own_coins) ct_e in
    perform (Sent (on_wire None 1 sh)) (
    let es = extract zero no_secret in
    let salt = expand es Derived (Some (hash [])) in
    let ss_e = snd (encapsulate Ephemeral pk_e (coins_for (Ephemeral, false) c.`own_coins)) in
    let hs = extract salt ss_e in
    let chts = expand hs Chts (Some (hash [ch; sh])) in
    perform (AcceptedStage 1 (Chts, [ch; sh]) chts) (
    let shts = expand hs Shts (Some (hash [ch; sh])) in
    perform (AcceptedStage 2 (Shts, [ch; sh]) shts) (
    (* S2 *)
    perform (Sent (on_wire (Some shts) 2 EncryptedExtensions)) (
    let crt = certificate (chain_of c own) in
    perform (Sent (on_wire (Some shts) 3 crt)) (
    (* S3 *)
    receive (Some chts) 4 (fun ckc =>
    let ct_s2 = ciphertext_in ckc in
    provided (ckc = ClientKemCiphertext ct_s2) (
    let salt2 = expand hs Derived (Some (hash [])) in
    let ss_s = decapsulate LongTerm c.`own_key ct_s2 in
    let ahs = extract salt2 ss_s in
    let cahts = expand ahs Cahts (Some (hash [ch; sh; EncryptedExtensions; crt; ckc])) in
    perform (AcceptedStage 3 (Cahts, [ch; sh; EncryptedExtensions; crt; ckc]) cahts) (
    let sahts = expand ahs Sahts (Some (hash [ch; sh; EncryptedExtensions; crt; ckc])) in
    perform (AcceptedStage 4 (Sahts, [ch; sh; EncryptedExtensions; crt; ckc]) sahts) (
    (* S5 *)
    receive (Some cahts) 5 (fun cf =>
    let tag = tag_in cf in
    let salt3 = expand ahs Derived (Some (hash [])) in
    let ms = extract salt3 no_secret in
    let finished_key = expand ms ClientFinished None in
    let verify_data = mac finished_key (hash [ch; sh; EncryptedExtensions; crt; ckc]) in
    provided (cf = Finished tag /\ tag = verify_data) (
    perform CheckedFinished (
    let cats = expand ms Cats (Some (hash [ch; sh; EncryptedExtensions; crt; ckc; cf])) in
    perform (AcceptedStage 5 (Cats, [ch; sh; EncryptedExtensions; crt; ckc; cf]) cats) (
    (* S6 *)
    let finished_key2 = expand ms ServerFinished None in
    let verify_data2 = mac finished_key2 (hash [ch; sh; EncryptedExtensions; crt; ckc; cf]) in
    let sf = Finished verify_data2 in
    perform (Sent (on_wire (Some sahts) 6 sf)) (
    let sats = expand ms Sats (Some (hash [ch; sh; EncryptedExtensions; crt; ckc; cf; sf])) in
    perform (AcceptedStage 6 (Sats, [ch; sh; EncryptedExtensions; crt; ckc; cf; sf]) sats) (
    let exporter = expand ms Exporter (Some (hash [ch; sh; EncryptedExtensions; crt; ckc; cf; sf])) in
    perform (Exported exporter) (
    complete)))))))))))))))))
  ) (
  (* S1 *)
  (* sauth, after a fallback *)
  provided (ch = pdk_client_hello true nonce pk_e certificate_hash ct_s true) (
  perform (FellBack true) (
  let ct_e = fst (encapsulate Ephemeral pk_e (coins_for (Ephemeral, false) c.`own_coins)) in
  let sh = ServerHello (nonce_of c.`own_coins) ct_e in
  perform (Sent (on_wire None 1 sh)) (
  let es = extract zero no_secret in
  let salt = expand es Derived (Some (hash [])) in
  let ss_e = snd (encapsulate Ephemeral pk_e (coins_for (Ephemeral, false) c.`own_coins)) in
  let hs = extract salt ss_e in
  let chts = expand hs Chts (Some (hash [ch; sh])) in
  perform (AcceptedStage 1 (Chts, [ch; sh]) chts) (
  let shts = expand hs Shts (Some (hash [ch; sh])) in
  perform (AcceptedStage 2 (Shts, [ch; sh]) shts) (
  (* S2 *)
  perform (Sent (on_wire (Some shts) 2 EncryptedExtensions)) (
  let crt = certificate (chain_of c own) in
  perform (Sent (on_wire (Some shts) 3 crt)) (
  (* S3 *)
  receive (Some chts) 4 (fun ckc =>
  let ct_s2 = ciphertext_in ckc in
  provided (ckc = ClientKemCiphertext ct_s2) (
  let salt2 = expand hs Derived (Some (hash [])) in
  let ss_s = decapsulate LongTerm c.`own_key ct_s2 in
  let ahs = extract salt2 ss_s in
  let cahts = expand ahs Cahts (Some (hash [ch; sh; EncryptedExtensions; crt; ckc])) in
  perform (AcceptedStage 3 (Cahts, [ch; sh; EncryptedExtensions; crt; ckc]) cahts) (
  let sahts = expand ahs Sahts (Some (hash [ch; sh; EncryptedExtensions; crt; ckc])) in
  perform (AcceptedStage 4 (Sahts, [ch; sh; EncryptedExtensions; crt; ckc]) sahts) (
  (* S5 *)
  receive (Some cahts) 5 (fun cf =>
  let tag = tag_in cf in
  let salt3 = expand ahs Derived (Some (hash [])) in
  let ms = extract salt3 no_secret in
  let finished_key = expand ms ClientFinished None in
  let verify_data = mac finished_key (hash [ch; sh; EncryptedExtensions; crt; ckc]) in
  provided (cf = Finished tag /\ tag = verify_data) (
  perform CheckedFinished (
  let cats = expand ms Cats (Some (hash [ch; sh; EncryptedExtensions; crt; ckc; cf])) in
  perform (AcceptedStage 5 (Cats, [ch; sh; EncryptedExtensions; crt; ckc; cf]) cats) (
  (* S6 *)
  let finished_key2 = expand ms ServerFinished None in
  let verify_data2 = mac finished_key2 (hash [ch; sh; EncryptedExtensions; crt; ckc; cf]) in
  let sf = Finished verify_data2 in
  perform (Sent (on_wire (Some sahts) 6 sf)) (
  let sats = expand ms Sats (Some (hash [ch; sh; EncryptedExtensions; crt; ckc; cf; sf])) in
  perform (AcceptedStage 6 (Sats, [ch; sh; EncryptedExtensions; crt; ckc; cf; sf]) sats) (
  let exporter = expand ms Exporter (Some (hash [ch; sh; EncryptedExtensions; crt; ckc; cf; sf])) in
  perform (Exported exporter) (
  complete))))))))))))))))))))))))).

(* ServerThatAsks *)
op server_that_asks : program = fun c own peer =>
  (* S1 *)
  provided true (
  receive None 0 (fun ch =>
  let nonce = nonce_in ch in
  let pk_e = share_in ch in
  either (ch = ClientHello nonce pk_e) (
    let ct_e = fst (encapsulate Ephemeral pk_e (coins_for (Ephemeral, false) c.`own_coins)) in
    let sh = ServerHello (nonce_of c.`own_coins) ct_e in
    perform (Sent (on_wire None 1 sh)) (
    let es = extract zero no_secret in
    let salt = expand es Derived (Some (hash [])) in
    let ss_e = snd (encapsulate Ephemeral pk_e (coins_for (Ephemeral, false) c.`own_coins)) in
    let hs = extract salt ss_e in
    let chts = expand hs Chts (Some (hash [ch; sh])) in
    perform (AcceptedStage 1 (Chts, [ch; sh]) chts) (
    let shts = expand hs Shts (Some (hash [ch; sh])) in
    perform (AcceptedStage 2 (Shts, [ch; sh]) shts) (
    (* S2 *)
    perform (Sent (on_wire (Some shts) 2 EncryptedExtensions)) (
    perform (Sent (on_wire (Some shts) 3 (CertificateRequest true))) (
    let crt = certificate (chain_of c own) in
    perform (Sent (on_wire (Some shts) 4 crt)) (
    (* S3 *)
    receive (Some chts) 5 (fun ckc =>
    let ct_s = ciphertext_in ckc in
    provided (ckc = ClientKemCiphertext ct_s) (
    let salt2 = expand hs Derived (Some (hash [])) in
    let ss_s = decapsulate LongTerm c.`own_key ct_s in
    let ahs = extract salt2 ss_s in
    let cahts = expand ahs Cahts (Some (hash [ch; sh; EncryptedExtensions; CertificateRequest true; crt; ckc])) in
    perform (AcceptedStage 3 (Cahts, [ch; sh; EncryptedExtensions; CertificateRequest true; crt; ckc]) cahts) (
    let sahts = expand ahs Sahts (Some (hash [ch; sh; EncryptedExtensions; CertificateRequest true; crt; ckc])) in
    perform (AcceptedStage 4 (Sahts, [ch; sh; EncryptedExtensions; CertificateRequest true; crt; ckc]) sahts) (
    (* S4 *)
    receive (Some cahts) 6 (fun ccrt =>
    (* sauth, after a declined request *)
    either (ccrt = EmptyCertificate) (
      (* S5 *)
      receive (Some cahts) 7 (fun cf =>
      let tag = tag_in cf in
      let salt3 = expand ahs Derived (Some (hash [])) in
      let ms = extract salt3 no_secret in
      let finished_key = expand ms ClientFinished None in
      let verify_data = mac finished_key (hash [ch; sh; EncryptedExtensions; CertificateRequest true; crt; ckc; ccrt]) in
      provided (cf = Finished tag /\ tag = verify_data) (
      perform CheckedFinished (
      let cats = expand ms Cats (Some (hash [ch; sh; EncryptedExtensions; CertificateRequest true; crt; ckc; ccrt; cf])) in
      perform (AcceptedStage 5 (Cats, [ch; sh; EncryptedExtensions; CertificateRequest true; crt; ckc; ccrt; cf]) cats) (
      (* S6 *)
      let finished_key2 = expand ms ServerFinished None in
      let verify_data2 = mac finished_key2 (hash [ch; sh; EncryptedExtensions; CertificateRequest true; crt; ckc; ccrt; cf]) in
      let sf = Finished verify_data2 in
      perform (Sent (on_wire (Some sahts) 8 sf)) (
      let sats = expand ms Sats (Some (hash [ch; sh; EncryptedExtensions; CertificateRequest true; crt; ckc; ccrt; cf; sf])) in
      perform (AcceptedStage 6 (Sats, [ch; sh; EncryptedExtensions; CertificateRequest true; crt; ckc; ccrt; cf; sf]) sats) (
      let exporter = expand ms Exporter (Some (hash [ch; sh; EncryptedExtensions; CertificateRequest true; crt; ckc; ccrt; cf; sf])) in
      perform (Exported exporter) (
      complete)))))))
    ) (
    (* S4 *)
    let chain = certificate_in ccrt in
    (* mutual *)
    provided (ccrt = certificate chain /\ is_valid_chain c None chain) (
    perform (took_peer chain) (
    let pk_c = snd chain in
    let ct_c = fst (encapsulate LongTerm pk_c (coins_for (LongTerm, false) c.`own_coins)) in
    let skc = ServerKemCiphertext ct_c in
    perform (Sent (on_wire (Some sahts) 7 skc)) (
    (* S5 *)
    receive (Some cahts) 8 (fun cf =>
    let tag = tag_in cf in
    let salt3 = expand ahs Derived (Some (hash [])) in
    let ss_c = snd (encapsulate LongTerm pk_c (coins_for (LongTerm, false) c.`own_coins)) in
    let ms = extract salt3 ss_c in
    let finished_key = expand ms ClientFinished None in
    let verify_data = mac finished_key (hash [ch; sh; EncryptedExtensions; CertificateRequest true; crt; ckc; ccrt; skc]) in
    provided (cf = Finished tag /\ tag = verify_data) (
    perform CheckedFinished (
    let cats = expand ms Cats (Some (hash [ch; sh; EncryptedExtensions; CertificateRequest true; crt; ckc; ccrt; skc; cf])) in
    perform (AcceptedStage 5 (Cats, [ch; sh; EncryptedExtensions; CertificateRequest true; crt; ckc; ccrt; skc; cf]) cats) (
    (* S6 *)
    let finished_key2 = expand ms ServerFinished None in
    let verify_data2 = mac finished_key2 (hash [ch; sh; EncryptedExtensions; CertificateRequest true; crt; ckc; ccrt; skc; cf]) in
    let sf = Finished verify_data2 in
    perform (Sent (on_wire (Some sahts) 9 sf)) (
    let sats = expand ms Sats (Some (hash [ch; sh; EncryptedExtensions; CertificateRequest true; crt; ckc; ccrt; skc; cf; sf])) in
    perform (AcceptedStage 6 (Sats, [ch; sh; EncryptedExtensions; CertificateRequest true; crt; ckc; ccrt; skc; cf; sf]) sats) (
    let exporter = expand ms Exporter (Some (hash [ch; sh; EncryptedExtensions; CertificateRequest true; crt; ckc; ccrt; skc; cf; sf])) in
    perform (Exported exporter) (
    complete))))))))))))))))))))))
  ) (
  (* S1 *)
  let certificate_hash = certificate_in ch in
  let ct_s = ciphertext_in ch in
  either (ch = pdk_client_hello false nonce pk_e certificate_hash ct_s false) (
    perform (FellBack false) (
    let ct_e = fst (encapsulate Ephemeral pk_e (coins_for (Ephemeral, false) c.`own_coins)) in
    let sh = ServerHello (nonce_of c.`own_coins) ct_e in
    perform (Sent (on_wire None 1 sh)) (
    let es = extract zero no_secret in
    let salt = expand es Derived (Some (hash [])) in
    let ss_e = snd (encapsulate Ephemeral pk_e (coins_for (Ephemeral, false) c.`own_coins)) in
    let hs = extract salt ss_e in
    let chts = expand hs Chts (Some (hash [ch; sh])) in
    perform (AcceptedStage 1 (Chts, [ch; sh]) chts) (
    let shts = expand hs Shts (Some (hash [ch; sh])) in
    perform (AcceptedStage 2 (Shts, [ch; sh]) shts) (
    (* S2 *)
    perform (Sent (on_wire (Some shts) 2 EncryptedExtensions)) (
    perform (Sent (on_wire (Some shts) 3 (CertificateRequest true))) (
    let crt = certificate (chain_of c own) in
    perform (Sent (on_wire (Some shts) 4 crt)) (
    (* S3 *)
    receive (Some chts) 5 (fun ckc =>
    let ct_s2 = ciphertext_in ckc in
    provided (ckc = ClientKemCiphertext ct_s2) (
    let salt2 = expand hs Derived (Some (hash [])) in
    let ss_s = decapsulate LongTerm c.`own_key ct_s2 in
    let ahs = extract salt2 ss_s in
    let cahts = expand ahs Cahts (Some (hash [ch; sh; EncryptedExtensions; CertificateRequest true; crt; ckc])) in
    perform (AcceptedStage 3 (Cahts, [ch; sh; EncryptedExtensions; CertificateRequest true; crt; ckc]) cahts) (
    let sahts = expand ahs Sahts (Some (hash [ch; sh; EncryptedExtensions; CertificateRequest true; crt; ckc])) in
    perform (AcceptedStage 4 (Sahts, [ch; sh; EncryptedExtensions; CertificateRequest true; crt; ckc]) sahts) (
    (* S4 *)
    receive (Some cahts) 6 (fun ccrt =>
    (* sauth, after a fallback and a declined request *)
    either (ccrt = EmptyCertificate) (
      (* S5 *)
      receive (Some cahts) 7 (fun cf =>
      let tag = tag_in cf in
      let salt3 = expand ahs Derived (Some (hash [])) in
      let ms = extract salt3 no_secret in
      let finished_key = expand ms ClientFinished None in
      let verify_data = mac finished_key (hash [ch; sh; EncryptedExtensions; CertificateRequest true; crt; ckc; ccrt]) in
      provided (cf = Finished tag /\ tag = verify_data) (
      perform CheckedFinished (
      let cats = expand ms Cats (Some (hash [ch; sh; EncryptedExtensions; CertificateRequest true; crt; ckc; ccrt; cf])) in
      perform (AcceptedStage 5 (Cats, [ch; sh; EncryptedExtensions; CertificateRequest true; crt; ckc; ccrt; cf]) cats) (
      (* S6 *)
      let finished_key2 = expand ms ServerFinished None in
      let verify_data2 = mac finished_key2 (hash [ch; sh; EncryptedExtensions; CertificateRequest true; crt; ckc; ccrt; cf]) in
      let sf = Finished verify_data2 in
      perform (Sent (on_wire (Some sahts) 8 sf)) (
      let sats = expand ms Sats (Some (hash [ch; sh; EncryptedExtensions; CertificateRequest true; crt; ckc; ccrt; cf; sf])) in
      perform (AcceptedStage 6 (Sats, [ch; sh; EncryptedExtensions; CertificateRequest true; crt; ckc; ccrt; cf; sf]) sats) (
      let exporter = expand ms Exporter (Some (hash [ch; sh; EncryptedExtensions; CertificateRequest true; crt; ckc; ccrt; cf; sf])) in
      perform (Exported exporter) (
      complete)))))))
    ) (
    (* S4 *)
    let chain = certificate_in ccrt in
    (* mutual, after a fallback *)
    provided (ccrt = certificate chain /\ is_valid_chain c None chain) (
    perform (took_peer chain) (
    let pk_c = snd chain in
    let ct_c = fst (encapsulate LongTerm pk_c (coins_for (LongTerm, false) c.`own_coins)) in
    let skc = ServerKemCiphertext ct_c in
    perform (Sent (on_wire (Some sahts) 7 skc)) (
    (* S5 *)
    receive (Some cahts) 8 (fun cf =>
    let tag = tag_in cf in
    let salt3 = expand ahs Derived (Some (hash [])) in
    let ss_c = snd (encapsulate LongTerm pk_c (coins_for (LongTerm, false) c.`own_coins)) in
    let ms = extract salt3 ss_c in
    let finished_key = expand ms ClientFinished None in
    let verify_data = mac finished_key (hash [ch; sh; EncryptedExtensions; CertificateRequest true; crt; ckc; ccrt; skc]) in
    provided (cf = Finished tag /\ tag = verify_data) (
    perform CheckedFinished (
    let cats = expand ms Cats (Some (hash [ch; sh; EncryptedExtensions; CertificateRequest true; crt; ckc; ccrt; skc; cf])) in
    perform (AcceptedStage 5 (Cats, [ch; sh; EncryptedExtensions; CertificateRequest true; crt; ckc; ccrt; skc; cf]) cats) (
    (* S6 *)
    let finished_key2 = expand ms ServerFinished None in
    let verify_data2 = mac finished_key2 (hash [ch; sh; EncryptedExtensions; CertificateRequest true; crt; ckc; ccrt; skc; cf]) in
    let sf = Finished verify_data2 in
    perform (Sent (on_wire (Some sahts) 9 sf)) (
    let sats = expand ms Sats (Some (hash [ch; sh; EncryptedExtensions; CertificateRequest true; crt; ckc; ccrt; skc; cf; sf])) in
    perform (AcceptedStage 6 (Sats, [ch; sh; EncryptedExtensions; CertificateRequest true; crt; ckc; ccrt; skc; cf; sf]) sats) (
    let exporter = expand ms Exporter (Some (hash [ch; sh; EncryptedExtensions; CertificateRequest true; crt; ckc; ccrt; skc; cf; sf])) in
    perform (Exported exporter) (
    complete)))))))))))))))))))))))
  ) (
  (* S1 *)
  either (ch = pdk_client_hello false nonce pk_e certificate_hash ct_s true) (
    perform (FellBack true) (
    let ct_e = fst (encapsulate Ephemeral pk_e (coins_for (Ephemeral, false) c.`own_coins)) in
    let sh = ServerHello (nonce_of c.`own_coins) ct_e in
    perform (Sent (on_wire None 1 sh)) (
    let es = extract zero no_secret in
    let salt = expand es Derived (Some (hash [])) in
    let ss_e = snd (encapsulate Ephemeral pk_e (coins_for (Ephemeral, false) c.`own_coins)) in
    let hs = extract salt ss_e in
    let chts = expand hs Chts (Some (hash [ch; sh])) in
    perform (AcceptedStage 1 (Chts, [ch; sh]) chts) (
    let shts = expand hs Shts (Some (hash [ch; sh])) in
    perform (AcceptedStage 2 (Shts, [ch; sh]) shts) (
    (* S2 *)
    perform (Sent (on_wire (Some shts) 2 EncryptedExtensions)) (
    perform (Sent (on_wire (Some shts) 3 (CertificateRequest true))) (
    let crt = certificate (chain_of c own) in
    perform (Sent (on_wire (Some shts) 4 crt)) (
    (* S3 *)
    receive (Some chts) 5 (fun ckc =>
    let ct_s2 = ciphertext_in ckc in
    provided (ckc = ClientKemCiphertext ct_s2) (
    let salt2 = expand hs Derived (Some (hash [])) in
    let ss_s = decapsulate LongTerm c.`own_key ct_s2 in
    let ahs = extract salt2 ss_s in
    let cahts = expand ahs Cahts (Some (hash [ch; sh; EncryptedExtensions; CertificateRequest true; crt; ckc])) in
    perform (AcceptedStage 3 (Cahts, [ch; sh; EncryptedExtensions; CertificateRequest true; crt; ckc]) cahts) (
    let sahts = expand ahs Sahts (Some (hash [ch; sh; EncryptedExtensions; CertificateRequest true; crt; ckc])) in
    perform (AcceptedStage 4 (Sahts, [ch; sh; EncryptedExtensions; CertificateRequest true; crt; ckc]) sahts) (
    (* S4 *)
    receive (Some cahts) 6 (fun ccrt =>
    (* sauth, after a fallback and a declined request *)
    either (ccrt = EmptyCertificate) (
      (* S5 *)
      receive (Some cahts) 7 (fun cf =>
      let tag = tag_in cf in
      let salt3 = expand ahs Derived (Some (hash [])) in
      let ms = extract salt3 no_secret in
      let finished_key = expand ms ClientFinished None in
      let verify_data = mac finished_key (hash [ch; sh; EncryptedExtensions; CertificateRequest true; crt; ckc; ccrt]) in
      provided (cf = Finished tag /\ tag = verify_data) (
      perform CheckedFinished (
      let cats = expand ms Cats (Some (hash [ch; sh; EncryptedExtensions; CertificateRequest true; crt; ckc; ccrt; cf])) in
      perform (AcceptedStage 5 (Cats, [ch; sh; EncryptedExtensions; CertificateRequest true; crt; ckc; ccrt; cf]) cats) (
      (* S6 *)
      let finished_key2 = expand ms ServerFinished None in
      let verify_data2 = mac finished_key2 (hash [ch; sh; EncryptedExtensions; CertificateRequest true; crt; ckc; ccrt; cf]) in
      let sf = Finished verify_data2 in
      perform (Sent (on_wire (Some sahts) 8 sf)) (
      let sats = expand ms Sats (Some (hash [ch; sh; EncryptedExtensions; CertificateRequest true; crt; ckc; ccrt; cf; sf])) in
      perform (AcceptedStage 6 (Sats, [ch; sh; EncryptedExtensions; CertificateRequest true; crt; ckc; ccrt; cf; sf]) sats) (
      let exporter = expand ms Exporter (Some (hash [ch; sh; EncryptedExtensions; CertificateRequest true; crt; ckc; ccrt; cf; sf])) in
      perform (Exported exporter) (
      complete)))))))
    ) (
    (* S4 *)
    let chain = certificate_in ccrt in
    (* mutual, after a fallback *)
    provided (ccrt = certificate chain /\ is_valid_chain c None chain) (
    perform (took_peer chain) (
    let pk_c = snd chain in
    let ct_c = fst (encapsulate LongTerm pk_c (coins_for (LongTerm, false) c.`own_coins)) in
    let skc = ServerKemCiphertext ct_c in
    perform (Sent (on_wire (Some sahts) 7 skc)) (
    (* S5 *)
    receive (Some cahts) 8 (fun cf =>
    let tag = tag_in cf in
    let salt3 = expand ahs Derived (Some (hash [])) in
    let ss_c = snd (encapsulate LongTerm pk_c (coins_for (LongTerm, false) c.`own_coins)) in
    let ms = extract salt3 ss_c in
    let finished_key = expand ms ClientFinished None in
    let verify_data = mac finished_key (hash [ch; sh; EncryptedExtensions; CertificateRequest true; crt; ckc; ccrt; skc]) in
    provided (cf = Finished tag /\ tag = verify_data) (
    perform CheckedFinished (
    let cats = expand ms Cats (Some (hash [ch; sh; EncryptedExtensions; CertificateRequest true; crt; ckc; ccrt; skc; cf])) in
    perform (AcceptedStage 5 (Cats, [ch; sh; EncryptedExtensions; CertificateRequest true; crt; ckc; ccrt; skc; cf]) cats) (
    (* S6 *)
    let finished_key2 = expand ms ServerFinished None in
    let verify_data2 = mac finished_key2 (hash [ch; sh; EncryptedExtensions; CertificateRequest true; crt; ckc; ccrt; skc; cf]) in
    let sf = Finished verify_data2 in
    perform (Sent (on_wire (Some sahts) 9 sf)) (
    let sats = expand ms Sats (Some (hash [ch; sh; EncryptedExtensions; CertificateRequest true; crt; ckc; ccrt; skc; cf; sf])) in
    perform (AcceptedStage 6 (Sats, [ch; sh; EncryptedExtensions; CertificateRequest true; crt; ckc; ccrt; skc; cf; sf]) sats) (
    let exporter = expand ms Exporter (Some (hash [ch; sh; EncryptedExtensions; CertificateRequest true; crt; ckc; ccrt; skc; cf; sf])) in
    perform (Exported exporter) (
    complete)))))))))))))))))))))))
  ) (
  (* S1 *)
  (* pdk-sauth *)
  either (ch = pdk_client_hello true nonce pk_e certificate_hash ct_s false /\ certificate_hash = chain_of c own) (
    (* PS1 *)
    let ss_s = decapsulate LongTerm c.`own_key ct_s in
    let es = extract zero ss_s in
    let ets = expand es Ets (Some (hash [ch])) in
    perform (AcceptedStage 1 (Ets, [ch]) ets) (
    (* PS3 *)
    let ct_e = fst (encapsulate Ephemeral pk_e (coins_for (Ephemeral, false) c.`own_coins)) in
    let sh = PdkServerHello (nonce_of c.`own_coins) ct_e in
    perform (Sent (on_wire None 1 sh)) (
    let salt = expand es Derived (Some (hash [])) in
    let ss_e = snd (encapsulate Ephemeral pk_e (coins_for (Ephemeral, false) c.`own_coins)) in
    let hs = extract salt ss_e in
    let chts = expand hs Chts (Some (hash [ch; sh])) in
    perform (AcceptedStage 2 (Chts, [ch; sh]) chts) (
    let shts = expand hs Shts (Some (hash [ch; sh])) in
    perform (AcceptedStage 3 (Shts, [ch; sh]) shts) (
    (* PS4 *)
    perform (Sent (on_wire (Some shts) 2 EncryptedExtensions)) (
    (* PS5 *)
    let salt2 = expand hs Derived (Some (hash [])) in
    let ms = extract salt2 no_secret in
    let finished_key = expand ms ServerFinished None in
    let verify_data = mac finished_key (hash [ch; sh; EncryptedExtensions]) in
    let sf = Finished verify_data in
    perform (Sent (on_wire (Some shts) 3 sf)) (
    let sats = expand ms Sats (Some (hash [ch; sh; EncryptedExtensions; sf])) in
    perform (AcceptedStage 4 (Sats, [ch; sh; EncryptedExtensions; sf]) sats) (
    let exporter = expand ms Exporter (Some (hash [ch; sh; EncryptedExtensions; sf])) in
    perform (Exported exporter) (
    (* PS6 *)
    receive (Some chts) 4 (fun cf =>
    let tag = tag_in cf in
    let finished_key2 = expand ms ClientFinished None in
    let verify_data2 = mac finished_key2 (hash [ch; sh; EncryptedExtensions; sf]) in
    provided (cf = Finished tag /\ tag = verify_data2) (
    perform CheckedFinished (
    let cats = expand ms Cats (Some (hash [ch; sh; EncryptedExtensions; sf; cf])) in
    perform (AcceptedStage 5 (Cats, [ch; sh; EncryptedExtensions; sf; cf]) cats) (
    complete))))))))))))
  ) (
  (* S1 *)
  either (ch = pdk_client_hello true nonce pk_e certificate_hash ct_s false /\ ! (certificate_hash = chain_of c own)) (
    perform (FellBack false) (
    let ct_e = fst (encapsulate Ephemeral pk_e (coins_for (Ephemeral, false) c.`own_coins)) in
    let sh = ServerHello (nonce_of c.`own_coins) ct_e in
    perform (Sent (on_wire None 1 sh)) (
    let es = extract zero no_secret in
    let salt = expand es Derived (Some (hash [])) in
    let ss_e = snd (encapsulate Ephemeral pk_e (coins_for (Ephemeral, false) c.`own_coins)) in
    let hs = extract salt ss_e in
    let chts = expand hs Chts (Some (hash [ch; sh])) in
    perform (AcceptedStage 1 (Chts, [ch; sh]) chts) (
    let shts = expand hs Shts (Some (hash [ch; sh])) in
    perform (AcceptedStage 2 (Shts, [ch; sh]) shts) (
    (* S2 *)
    perform (Sent (on_wire (Some shts) 2 EncryptedExtensions)) (
    perform (Sent (on_wire (Some shts) 3 (CertificateRequest true))) (
    let crt = certificate (chain_of c own) in
    perform (Sent (on_wire (Some shts) 4 crt)) (
    (* S3 *)
    receive (Some chts) 5 (fun ckc =>
    let ct_s2 = ciphertext_in ckc in
    provided (ckc = ClientKemCiphertext ct_s2) (
    let salt2 = expand hs Derived (Some (hash [])) in
    let ss_s = decapsulate LongTerm c.`own_key ct_s2 in
    let ahs = extract salt2 ss_s in
    let cahts = expand ahs Cahts (Some (hash [ch; sh; EncryptedExtensions; CertificateRequest true; crt; ckc])) in
    perform (AcceptedStage 3 (Cahts, [ch; sh; EncryptedExtensions; CertificateRequest true; crt; ckc]) cahts) (
    let sahts = expand ahs Sahts (Some (hash [ch; sh; EncryptedExtensions; CertificateRequest true; crt; ckc])) in
    perform (AcceptedStage 4 (Sahts, [ch; sh; EncryptedExtensions; CertificateRequest true; crt; ckc]) sahts) (
    (* S4 *)
    receive (Some cahts) 6 (fun ccrt =>
    (* sauth, after a fallback and a declined request *)
    either (ccrt = EmptyCertificate) (
      (* S5 *)
      receive (Some cahts) 7 (fun cf =>
      let tag = tag_in cf in
      let salt3 = expand ahs Derived (Some (hash [])) in
      let ms = extract salt3 no_secret in
      let finished_key = expand ms ClientFinished None in
      let verify_data = mac finished_key (hash [ch; sh; EncryptedExtensions; CertificateRequest true; crt; ckc; ccrt]) in
      provided (cf = Finished tag /\ tag = verify_data) (
      perform CheckedFinished (
      let cats = expand ms Cats (Some (hash [ch; sh; EncryptedExtensions; CertificateRequest true; crt; ckc; ccrt; cf])) in
      perform (AcceptedStage 5 (Cats, [ch; sh; EncryptedExtensions; CertificateRequest true; crt; ckc; ccrt; cf]) cats) (
      (* S6 *)
      let finished_key2 = expand ms ServerFinished None in
      let verify_data2 = mac finished_key2 (hash [ch; sh; EncryptedExtensions; CertificateRequest true; crt; ckc; ccrt; cf]) in
      let sf = Finished verify_data2 in
      perform (Sent (on_wire (Some sahts) 8 sf)) (
      let sats = expand ms Sats (Some (hash [ch; sh; EncryptedExtensions; CertificateRequest true; crt; ckc; ccrt; cf; sf])) in
      perform (AcceptedStage 6 (Sats, [ch; sh; EncryptedExtensions; CertificateRequest true; crt; ckc; ccrt; cf; sf]) sats) (
      let exporter = expand ms Exporter (Some (hash [ch; sh; EncryptedExtensions; CertificateRequest true; crt; ckc; ccrt; cf; sf])) in
      perform (Exported exporter) (
      complete)))))))
    ) (
    (* S4 *)
    let chain = certificate_in ccrt in
    (* mutual, after a fallback *)
    provided (ccrt = certificate chain /\ is_valid_chain c None chain) (
    perform (took_peer chain) (
    let pk_c = snd chain in
    let ct_c = fst (encapsulate LongTerm pk_c (coins_for (LongTerm, false) c.`own_coins)) in
    let skc = ServerKemCiphertext ct_c in
    perform (Sent (on_wire (Some sahts) 7 skc)) (
    (* S5 *)
    receive (Some cahts) 8 (fun cf =>
    let tag = tag_in cf in
    let salt3 = expand ahs Derived (Some (hash [])) in
    let ss_c = snd (encapsulate LongTerm pk_c (coins_for (LongTerm, false) c.`own_coins)) in
    let ms = extract salt3 ss_c in
    let finished_key = expand ms ClientFinished None in
    let verify_data = mac finished_key (hash [ch; sh; EncryptedExtensions; CertificateRequest true; crt; ckc; ccrt; skc]) in
    provided (cf = Finished tag /\ tag = verify_data) (
    perform CheckedFinished (
    let cats = expand ms Cats (Some (hash [ch; sh; EncryptedExtensions; CertificateRequest true; crt; ckc; ccrt; skc; cf])) in
    perform (AcceptedStage 5 (Cats, [ch; sh; EncryptedExtensions; CertificateRequest true; crt; ckc; ccrt; skc; cf]) cats) (
    (* S6 *)
    let finished_key2 = expand ms ServerFinished None in
    let verify_data2 = mac finished_key2 (hash [ch; sh; EncryptedExtensions; CertificateRequest true; crt; ckc; ccrt; skc; cf]) in
    let sf = Finished verify_data2 in
    perform (Sent (on_wire (Some sahts) 9 sf)) (
    let sats = expand ms Sats (Some (hash [ch; sh; EncryptedExtensions; CertificateRequest true; crt; ckc; ccrt; skc; cf; sf])) in
    perform (AcceptedStage 6 (Sats, [ch; sh; EncryptedExtensions; CertificateRequest true; crt; ckc; ccrt; skc; cf; sf]) sats) (
    let exporter = expand ms Exporter (Some (hash [ch; sh; EncryptedExtensions; CertificateRequest true; crt; ckc; ccrt; skc; cf; sf])) in
    perform (Exported exporter) (
    complete)))))))))))))))))))))))
  ) (
  (* S1 *)
  (* pdk-mutual *)
  either (ch = pdk_client_hello true nonce pk_e certificate_hash ct_s true /\ certificate_hash = chain_of c own) (
    (* PS1 *)
    let ss_s = decapsulate LongTerm c.`own_key ct_s in
    let es = extract zero ss_s in
    let ets = expand es Ets (Some (hash [ch])) in
    perform (AcceptedStage 1 (Ets, [ch]) ets) (
    (* PS2 *)
    receive (Some ets) 1 (fun ccrt =>
    let chain = certificate_in ccrt in
    provided (ccrt = certificate chain /\ is_valid_chain c None chain) (
    perform (took_peer chain) (
    (* PS3 *)
    let ct_e = fst (encapsulate Ephemeral pk_e (coins_for (Ephemeral, false) c.`own_coins)) in
    let sh = PdkServerHello (nonce_of c.`own_coins) ct_e in
    perform (Sent (on_wire None 2 sh)) (
    let salt = expand es Derived (Some (hash [])) in
    let ss_e = snd (encapsulate Ephemeral pk_e (coins_for (Ephemeral, false) c.`own_coins)) in
    let hs = extract salt ss_e in
    let chts = expand hs Chts (Some (hash [ch; ccrt; sh])) in
    perform (AcceptedStage 2 (Chts, [ch; ccrt; sh]) chts) (
    let shts = expand hs Shts (Some (hash [ch; ccrt; sh])) in
    perform (AcceptedStage 3 (Shts, [ch; ccrt; sh]) shts) (
    (* PS4 *)
    perform (Sent (on_wire (Some shts) 3 EncryptedExtensions)) (
    let pk_c = snd chain in
    let ct_c = fst (encapsulate LongTerm pk_c (coins_for (LongTerm, false) c.`own_coins)) in
    let skc = ServerKemCiphertext ct_c in
    perform (Sent (on_wire (Some shts) 4 skc)) (
    (* PS5 *)
    let salt2 = expand hs Derived (Some (hash [])) in
    let ss_c = snd (encapsulate LongTerm pk_c (coins_for (LongTerm, false) c.`own_coins)) in
    let ms = extract salt2 ss_c in
    let finished_key = expand ms ServerFinished None in
    let verify_data = mac finished_key (hash [ch; ccrt; sh; EncryptedExtensions; skc]) in
    let sf = Finished verify_data in
    perform (Sent (on_wire (Some shts) 5 sf)) (
    let sats = expand ms Sats (Some (hash [ch; ccrt; sh; EncryptedExtensions; skc; sf])) in
    perform (AcceptedStage 4 (Sats, [ch; ccrt; sh; EncryptedExtensions; skc; sf]) sats) (
    let exporter = expand ms Exporter (Some (hash [ch; ccrt; sh; EncryptedExtensions; skc; sf])) in
    perform (Exported exporter) (
    (* PS6 *)
    receive (Some chts) 6 (fun cf =>
    let tag = tag_in cf in
    let finished_key2 = expand ms ClientFinished None in
    let verify_data2 = mac finished_key2 (hash [ch; ccrt; sh; EncryptedExtensions; skc; sf]) in
    provided (cf = Finished tag /\ tag = verify_data2) (
    perform CheckedFinished (
    let cats = expand ms Cats (Some (hash [ch; ccrt; sh; EncryptedExtensions; skc; sf; cf])) in
    perform (AcceptedStage 5 (Cats, [ch; ccrt; sh; EncryptedExtensions; skc; sf; cf]) cats) (
    complete))))))))))))))))
  ) (
  (* S1 *)
  provided (ch = pdk_client_hello true nonce pk_e certificate_hash ct_s true /\ ! (certificate_hash = chain_of c own)) (
  perform (FellBack true) (
  let ct_e = fst (encapsulate Ephemeral pk_e (coins_for (Ephemeral, false) c.`own_coins)) in
  let sh = ServerHello (nonce_of c.`own_coins) ct_e in
  perform (Sent (on_wire None 1 sh)) (
  let es = extract zero no_secret in
  let salt = expand es Derived (Some (hash [])) in
  let ss_e = snd (encapsulate Ephemeral pk_e (coins_for (Ephemeral, false) c.`own_coins)) in
  let hs = extract salt ss_e in
  let chts = expand hs Chts (Some (hash [ch; sh])) in
  perform (AcceptedStage 1 (Chts, [ch; sh]) chts) (
  let shts = expand hs Shts (Some (hash [ch; sh])) in
  perform (AcceptedStage 2 (Shts, [ch; sh]) shts) (
  (* S2 *)
  perform (Sent (on_wire (Some shts) 2 EncryptedExtensions)) (
  perform (Sent (on_wire (Some shts) 3 (CertificateRequest true))) (
  let crt = certificate (chain_of c own) in
  perform (Sent (on_wire (Some shts) 4 crt)) (
  (* S3 *)
  receive (Some chts) 5 (fun ckc =>
  let ct_s2 = ciphertext_in ckc in
  provided (ckc = ClientKemCiphertext ct_s2) (
  let salt2 = expand hs Derived (Some (hash [])) in
  let ss_s = decapsulate LongTerm c.`own_key ct_s2 in
  let ahs = extract salt2 ss_s in
  let cahts = expand ahs Cahts (Some (hash [ch; sh; EncryptedExtensions; CertificateRequest true; crt; ckc])) in
  perform (AcceptedStage 3 (Cahts, [ch; sh; EncryptedExtensions; CertificateRequest true; crt; ckc]) cahts) (
  let sahts = expand ahs Sahts (Some (hash [ch; sh; EncryptedExtensions; CertificateRequest true; crt; ckc])) in
  perform (AcceptedStage 4 (Sahts, [ch; sh; EncryptedExtensions; CertificateRequest true; crt; ckc]) sahts) (
  (* S4 *)
  receive (Some cahts) 6 (fun ccrt =>
  (* sauth, after a fallback and a declined request *)
  either (ccrt = EmptyCertificate) (
    (* S5 *)
    receive (Some cahts) 7 (fun cf =>
    let tag = tag_in cf in
    let salt3 = expand ahs Derived (Some (hash [])) in
    let ms = extract salt3 no_secret in
    let finished_key = expand ms ClientFinished None in
    let verify_data = mac finished_key (hash [ch; sh; EncryptedExtensions; CertificateRequest true; crt; ckc; ccrt]) in
    provided (cf = Finished tag /\ tag = verify_data) (
    perform CheckedFinished (
    let cats = expand ms Cats (Some (hash [ch; sh; EncryptedExtensions; CertificateRequest true; crt; ckc; ccrt; cf])) in
    perform (AcceptedStage 5 (Cats, [ch; sh; EncryptedExtensions; CertificateRequest true; crt; ckc; ccrt; cf]) cats) (
    (* S6 *)
    let finished_key2 = expand ms ServerFinished None in
    let verify_data2 = mac finished_key2 (hash [ch; sh; EncryptedExtensions; CertificateRequest true; crt; ckc; ccrt; cf]) in
    let sf = Finished verify_data2 in
    perform (Sent (on_wire (Some sahts) 8 sf)) (
    let sats = expand ms Sats (Some (hash [ch; sh; EncryptedExtensions; CertificateRequest true; crt; ckc; ccrt; cf; sf])) in
    perform (AcceptedStage 6 (Sats, [ch; sh; EncryptedExtensions; CertificateRequest true; crt; ckc; ccrt; cf; sf]) sats) (
    let exporter = expand ms Exporter (Some (hash [ch; sh; EncryptedExtensions; CertificateRequest true; crt; ckc; ccrt; cf; sf])) in
    perform (Exported exporter) (
    complete)))))))
  ) (
  (* S4 *)
  let chain = certificate_in ccrt in
  (* mutual, after a fallback *)
  provided (ccrt = certificate chain /\ is_valid_chain c None chain) (
  perform (took_peer chain) (
  let pk_c = snd chain in
  let ct_c = fst (encapsulate LongTerm pk_c (coins_for (LongTerm, false) c.`own_coins)) in
  let skc = ServerKemCiphertext ct_c in
  perform (Sent (on_wire (Some sahts) 7 skc)) (
  (* S5 *)
  receive (Some cahts) 8 (fun cf =>
  let tag = tag_in cf in
  let salt3 = expand ahs Derived (Some (hash [])) in
  let ss_c = snd (encapsulate LongTerm pk_c (coins_for (LongTerm, false) c.`own_coins)) in
  let ms = extract salt3 ss_c in
  let finished_key = expand ms ClientFinished None in
  let verify_data = mac finished_key (hash [ch; sh; EncryptedExtensions; CertificateRequest true; crt; ckc; ccrt; skc]) in
  provided (cf = Finished tag /\ tag = verify_data) (
  perform CheckedFinished (
  let cats = expand ms Cats (Some (hash [ch; sh; EncryptedExtensions; CertificateRequest true; crt; ckc; ccrt; skc; cf])) in
  perform (AcceptedStage 5 (Cats, [ch; sh; EncryptedExtensions; CertificateRequest true; crt; ckc; ccrt; skc; cf]) cats) (
  (* S6 *)
  let finished_key2 = expand ms ServerFinished None in
  let verify_data2 = mac finished_key2 (hash [ch; sh; EncryptedExtensions; CertificateRequest true; crt; ckc; ccrt; skc; cf]) in
  let sf = Finished verify_data2 in
  perform (Sent (on_wire (Some sahts) 9 sf)) (
  let sats = expand ms Sats (Some (hash [ch; sh; EncryptedExtensions; CertificateRequest true; crt; ckc; ccrt; skc; cf; sf])) in
  perform (AcceptedStage 6 (Sats, [ch; sh; EncryptedExtensions; CertificateRequest true; crt; ckc; ccrt; skc; cf; sf]) sats) (
  let exporter = expand ms Exporter (Some (hash [ch; sh; EncryptedExtensions; CertificateRequest true; crt; ckc; ccrt; skc; cf; sf])) in
  perform (Exported exporter) (
  complete)))))))))))))))))))))))))))))))).

(* ServerThatInsists *)
op server_that_insists : program = fun c own peer =>
  (* S1 *)
  provided true (
  receive None 0 (fun ch =>
  let nonce = nonce_in ch in
  let pk_e = share_in ch in
  (* mutual *)
  either (ch = ClientHello nonce pk_e) (
    let ct_e = fst (encapsulate Ephemeral pk_e (coins_for (Ephemeral, false) c.`own_coins)) in
    let sh = ServerHello (nonce_of c.`own_coins) ct_e in
    perform (Sent (on_wire None 1 sh)) (
    let es = extract zero no_secret in
    let salt = expand es Derived (Some (hash [])) in
    let ss_e = snd (encapsulate Ephemeral pk_e (coins_for (Ephemeral, false) c.`own_coins)) in
    let hs = extract salt ss_e in
    let chts = expand hs Chts (Some (hash [ch; sh])) in
    perform (AcceptedStage 1 (Chts, [ch; sh]) chts) (
    let shts = expand hs Shts (Some (hash [ch; sh])) in
    perform (AcceptedStage 2 (Shts, [ch; sh]) shts) (
    (* S2 *)
    perform (Sent (on_wire (Some shts) 2 EncryptedExtensions)) (
    perform (Sent (on_wire (Some shts) 3 (CertificateRequest true))) (
    let crt = certificate (chain_of c own) in
    perform (Sent (on_wire (Some shts) 4 crt)) (
    (* S3 *)
    receive (Some chts) 5 (fun ckc =>
    let ct_s = ciphertext_in ckc in
    provided (ckc = ClientKemCiphertext ct_s) (
    let salt2 = expand hs Derived (Some (hash [])) in
    let ss_s = decapsulate LongTerm c.`own_key ct_s in
    let ahs = extract salt2 ss_s in
    let cahts = expand ahs Cahts (Some (hash [ch; sh; EncryptedExtensions; CertificateRequest true; crt; ckc])) in
    perform (AcceptedStage 3 (Cahts, [ch; sh; EncryptedExtensions; CertificateRequest true; crt; ckc]) cahts) (
    let sahts = expand ahs Sahts (Some (hash [ch; sh; EncryptedExtensions; CertificateRequest true; crt; ckc])) in
    perform (AcceptedStage 4 (Sahts, [ch; sh; EncryptedExtensions; CertificateRequest true; crt; ckc]) sahts) (
    (* S4 *)
    receive (Some cahts) 6 (fun ccrt =>
    let chain = certificate_in ccrt in
    provided (ccrt = certificate chain /\ is_valid_chain c None chain) (
    perform (took_peer chain) (
    let pk_c = snd chain in
    let ct_c = fst (encapsulate LongTerm pk_c (coins_for (LongTerm, false) c.`own_coins)) in
    let skc = ServerKemCiphertext ct_c in
    perform (Sent (on_wire (Some sahts) 7 skc)) (
    (* S5 *)
    receive (Some cahts) 8 (fun cf =>
    let tag = tag_in cf in
    let salt3 = expand ahs Derived (Some (hash [])) in
    let ss_c = snd (encapsulate LongTerm pk_c (coins_for (LongTerm, false) c.`own_coins)) in
    let ms = extract salt3 ss_c in
    let finished_key = expand ms ClientFinished None in
    let verify_data = mac finished_key (hash [ch; sh; EncryptedExtensions; CertificateRequest true; crt; ckc; ccrt; skc]) in
    provided (cf = Finished tag /\ tag = verify_data) (
    perform CheckedFinished (
    let cats = expand ms Cats (Some (hash [ch; sh; EncryptedExtensions; CertificateRequest true; crt; ckc; ccrt; skc; cf])) in
    perform (AcceptedStage 5 (Cats, [ch; sh; EncryptedExtensions; CertificateRequest true; crt; ckc; ccrt; skc; cf]) cats) (
    (* S6 *)
    let finished_key2 = expand ms ServerFinished None in
    let verify_data2 = mac finished_key2 (hash [ch; sh; EncryptedExtensions; CertificateRequest true; crt; ckc; ccrt; skc; cf]) in
    let sf = Finished verify_data2 in
    perform (Sent (on_wire (Some sahts) 9 sf)) (
    let sats = expand ms Sats (Some (hash [ch; sh; EncryptedExtensions; CertificateRequest true; crt; ckc; ccrt; skc; cf; sf])) in
    perform (AcceptedStage 6 (Sats, [ch; sh; EncryptedExtensions; CertificateRequest true; crt; ckc; ccrt; skc; cf; sf]) sats) (
    let exporter = expand ms Exporter (Some (hash [ch; sh; EncryptedExtensions; CertificateRequest true; crt; ckc; ccrt; skc; cf; sf])) in
    perform (Exported exporter) (
    complete)))))))))))))))))))))
  ) (
  (* S1 *)
  let certificate_hash = certificate_in ch in
  let ct_s = ciphertext_in ch in
  (* mutual, after a fallback *)
  either (ch = pdk_client_hello false nonce pk_e certificate_hash ct_s false) (
    perform (FellBack false) (
    let ct_e = fst (encapsulate Ephemeral pk_e (coins_for (Ephemeral, false) c.`own_coins)) in
    let sh = ServerHello (nonce_of c.`own_coins) ct_e in
    perform (Sent (on_wire None 1 sh)) (
    let es = extract zero no_secret in
    let salt = expand es Derived (Some (hash [])) in
    let ss_e = snd (encapsulate Ephemeral pk_e (coins_for (Ephemeral, false) c.`own_coins)) in
    let hs = extract salt ss_e in
    let chts = expand hs Chts (Some (hash [ch; sh])) in
    perform (AcceptedStage 1 (Chts, [ch; sh]) chts) (
    let shts = expand hs Shts (Some (hash [ch; sh])) in
    perform (AcceptedStage 2 (Shts, [ch; sh]) shts) (
    (* S2 *)
    perform (Sent (on_wire (Some shts) 2 EncryptedExtensions)) (
    perform (Sent (on_wire (Some shts) 3 (CertificateRequest true))) (
    let crt = certificate (chain_of c own) in
    perform (Sent (on_wire (Some shts) 4 crt)) (
    (* S3 *)
    receive (Some chts) 5 (fun ckc =>
    let ct_s2 = ciphertext_in ckc in
    provided (ckc = ClientKemCiphertext ct_s2) (
    let salt2 = expand hs Derived (Some (hash [])) in
    let ss_s = decapsulate LongTerm c.`own_key ct_s2 in
    let ahs = extract salt2 ss_s in
    let cahts = expand ahs Cahts (Some (hash [ch; sh; EncryptedExtensions; CertificateRequest true; crt; ckc])) in
    perform (AcceptedStage 3 (Cahts, [ch; sh; EncryptedExtensions; CertificateRequest true; crt; ckc]) cahts) (
    let sahts = expand ahs Sahts (Some (hash [ch; sh; EncryptedExtensions; CertificateRequest true; crt; ckc])) in
    perform (AcceptedStage 4 (Sahts, [ch; sh; EncryptedExtensions; CertificateRequest true; crt; ckc]) sahts) (
    (* S4 *)
    receive (Some cahts) 6 (fun ccrt =>
    let chain = certificate_in ccrt in
    provided (ccrt = certificate chain /\ is_valid_chain c None chain) (
    perform (took_peer chain) (
    let pk_c = snd chain in
    let ct_c = fst (encapsulate LongTerm pk_c (coins_for (LongTerm, false) c.`own_coins)) in
    let skc = ServerKemCiphertext ct_c in
    perform (Sent (on_wire (Some sahts) 7 skc)) (
    (* S5 *)
    receive (Some cahts) 8 (fun cf =>
    let tag = tag_in cf in
    let salt3 = expand ahs Derived (Some (hash [])) in
    let ss_c = snd (encapsulate LongTerm pk_c (coins_for (LongTerm, false) c.`own_coins)) in
    let ms = extract salt3 ss_c in
    let finished_key = expand ms ClientFinished None in
    let verify_data = mac finished_key (hash [ch; sh; EncryptedExtensions; CertificateRequest true; crt; ckc; ccrt; skc]) in
    provided (cf = Finished tag /\ tag = verify_data) (
    perform CheckedFinished (
    let cats = expand ms Cats (Some (hash [ch; sh; EncryptedExtensions; CertificateRequest true; crt; ckc; ccrt; skc; cf])) in
    perform (AcceptedStage 5 (Cats, [ch; sh; EncryptedExtensions; CertificateRequest true; crt; ckc; ccrt; skc; cf]) cats) (
    (* S6 *)
    let finished_key2 = expand ms ServerFinished None in
    let verify_data2 = mac finished_key2 (hash [ch; sh; EncryptedExtensions; CertificateRequest true; crt; ckc; ccrt; skc; cf]) in
    let sf = Finished verify_data2 in
    perform (Sent (on_wire (Some sahts) 9 sf)) (
    let sats = expand ms Sats (Some (hash [ch; sh; EncryptedExtensions; CertificateRequest true; crt; ckc; ccrt; skc; cf; sf])) in
    perform (AcceptedStage 6 (Sats, [ch; sh; EncryptedExtensions; CertificateRequest true; crt; ckc; ccrt; skc; cf; sf]) sats) (
    let exporter = expand ms Exporter (Some (hash [ch; sh; EncryptedExtensions; CertificateRequest true; crt; ckc; ccrt; skc; cf; sf])) in
    perform (Exported exporter) (
    complete))))))))))))))))))))))
  ) (
  (* S1 *)
  (* mutual, after a fallback *)
  either (ch = pdk_client_hello false nonce pk_e certificate_hash ct_s true) (
    perform (FellBack true) (
    let ct_e = fst (encapsulate Ephemeral pk_e (coins_for (Ephemeral, false) c.`own_coins)) in
    let sh = ServerHello (nonce_of c.`own_coins) ct_e in
    perform (Sent (on_wire None 1 sh)) (
    let es = extract zero no_secret in
    let salt = expand es Derived (Some (hash [])) in
    let ss_e = snd (encapsulate Ephemeral pk_e (coins_for (Ephemeral, false) c.`own_coins)) in
    let hs = extract salt ss_e in
    let chts = expand hs Chts (Some (hash [ch; sh])) in
    perform (AcceptedStage 1 (Chts, [ch; sh]) chts) (
    let shts = expand hs Shts (Some (hash [ch; sh])) in
    perform (AcceptedStage 2 (Shts, [ch; sh]) shts) (
    (* S2 *)
    perform (Sent (on_wire (Some shts) 2 EncryptedExtensions)) (
    perform (Sent (on_wire (Some shts) 3 (CertificateRequest true))) (
    let crt = certificate (chain_of c own) in
    perform (Sent (on_wire (Some shts) 4 crt)) (
    (* S3 *)
    receive (Some chts) 5 (fun ckc =>
    let ct_s2 = ciphertext_in ckc in
    provided (ckc = ClientKemCiphertext ct_s2) (
    let salt2 = expand hs Derived (Some (hash [])) in
    let ss_s = decapsulate LongTerm c.`own_key ct_s2 in
    let ahs = extract salt2 ss_s in
    let cahts = expand ahs Cahts (Some (hash [ch; sh; EncryptedExtensions; CertificateRequest true; crt; ckc])) in
    perform (AcceptedStage 3 (Cahts, [ch; sh; EncryptedExtensions; CertificateRequest true; crt; ckc]) cahts) (
    let sahts = expand ahs Sahts (Some (hash [ch; sh; EncryptedExtensions; CertificateRequest true; crt; ckc])) in
    perform (AcceptedStage 4 (Sahts, [ch; sh; EncryptedExtensions; CertificateRequest true; crt; ckc]) sahts) (
    (* S4 *)
    receive (Some cahts) 6 (fun ccrt =>
    let chain = certificate_in ccrt in
    provided (ccrt = certificate chain /\ is_valid_chain c None chain) (
    perform (took_peer chain) (
    let pk_c = snd chain in
    let ct_c = fst (encapsulate LongTerm pk_c (coins_for (LongTerm, false) c.`own_coins)) in
    let skc = ServerKemCiphertext ct_c in
    perform (Sent (on_wire (Some sahts) 7 skc)) (
    (* S5 *)
    receive (Some cahts) 8 (fun cf =>
    let tag = tag_in cf in
    let salt3 = expand ahs Derived (Some (hash [])) in
    let ss_c = snd (encapsulate LongTerm pk_c (coins_for (LongTerm, false) c.`own_coins)) in
    let ms = extract salt3 ss_c in
    let finished_key = expand ms ClientFinished None in
    let verify_data = mac finished_key (hash [ch; sh; EncryptedExtensions; CertificateRequest true; crt; ckc; ccrt; skc]) in
    provided (cf = Finished tag /\ tag = verify_data) (
    perform CheckedFinished (
    let cats = expand ms Cats (Some (hash [ch; sh; EncryptedExtensions; CertificateRequest true; crt; ckc; ccrt; skc; cf])) in
    perform (AcceptedStage 5 (Cats, [ch; sh; EncryptedExtensions; CertificateRequest true; crt; ckc; ccrt; skc; cf]) cats) (
    (* S6 *)
    let finished_key2 = expand ms ServerFinished None in
    let verify_data2 = mac finished_key2 (hash [ch; sh; EncryptedExtensions; CertificateRequest true; crt; ckc; ccrt; skc; cf]) in
    let sf = Finished verify_data2 in
    perform (Sent (on_wire (Some sahts) 9 sf)) (
    let sats = expand ms Sats (Some (hash [ch; sh; EncryptedExtensions; CertificateRequest true; crt; ckc; ccrt; skc; cf; sf])) in
    perform (AcceptedStage 6 (Sats, [ch; sh; EncryptedExtensions; CertificateRequest true; crt; ckc; ccrt; skc; cf; sf]) sats) (
    let exporter = expand ms Exporter (Some (hash [ch; sh; EncryptedExtensions; CertificateRequest true; crt; ckc; ccrt; skc; cf; sf])) in
    perform (Exported exporter) (
    complete))))))))))))))))))))))
  ) (
  (* S1 *)
  (* mutual, after a fallback *)
  either (ch = pdk_client_hello true nonce pk_e certificate_hash ct_s false) (
    perform (FellBack false) (
    let ct_e = fst (encapsulate Ephemeral pk_e (coins_for (Ephemeral, false) c.`own_coins)) in
    let sh = ServerHello (nonce_of c.`own_coins) ct_e in
    perform (Sent (on_wire None 1 sh)) (
    let es = extract zero no_secret in
    let salt = expand es Derived (Some (hash [])) in
    let ss_e = snd (encapsulate Ephemeral pk_e (coins_for (Ephemeral, false) c.`own_coins)) in
    let hs = extract salt ss_e in
    let chts = expand hs Chts (Some (hash [ch; sh])) in
    perform (AcceptedStage 1 (Chts, [ch; sh]) chts) (
    let shts = expand hs Shts (Some (hash [ch; sh])) in
    perform (AcceptedStage 2 (Shts, [ch; sh]) shts) (
    (* S2 *)
    perform (Sent (on_wire (Some shts) 2 EncryptedExtensions)) (
    perform (Sent (on_wire (Some shts) 3 (CertificateRequest true))) (
    let crt = certificate (chain_of c own) in
    perform (Sent (on_wire (Some shts) 4 crt)) (
    (* S3 *)
    receive (Some chts) 5 (fun ckc =>
    let ct_s2 = ciphertext_in ckc in
    provided (ckc = ClientKemCiphertext ct_s2) (
    let salt2 = expand hs Derived (Some (hash [])) in
    let ss_s = decapsulate LongTerm c.`own_key ct_s2 in
    let ahs = extract salt2 ss_s in
    let cahts = expand ahs Cahts (Some (hash [ch; sh; EncryptedExtensions; CertificateRequest true; crt; ckc])) in
    perform (AcceptedStage 3 (Cahts, [ch; sh; EncryptedExtensions; CertificateRequest true; crt; ckc]) cahts) (
    let sahts = expand ahs Sahts (Some (hash [ch; sh; EncryptedExtensions; CertificateRequest true; crt; ckc])) in
    perform (AcceptedStage 4 (Sahts, [ch; sh; EncryptedExtensions; CertificateRequest true; crt; ckc]) sahts) (
    (* S4 *)
    receive (Some cahts) 6 (fun ccrt =>
    let chain = certificate_in ccrt in
    provided (ccrt = certificate chain /\ is_valid_chain c None chain) (
    perform (took_peer chain) (
    let pk_c = snd chain in
    let ct_c = fst (encapsulate LongTerm pk_c (coins_for (LongTerm, false) c.`own_coins)) in
    let skc = ServerKemCiphertext ct_c in
    perform (Sent (on_wire (Some sahts) 7 skc)) (
    (* S5 *)
    receive (Some cahts) 8 (fun cf =>
    let tag = tag_in cf in
    let salt3 = expand ahs Derived (Some (hash [])) in
    let ss_c = snd (encapsulate LongTerm pk_c (coins_for (LongTerm, false) c.`own_coins)) in
    let ms = extract salt3 ss_c in
    let finished_key = expand ms ClientFinished None in
    let verify_data = mac finished_key (hash [ch; sh; EncryptedExtensions; CertificateRequest true; crt; ckc; ccrt; skc]) in
    provided (cf = Finished tag /\ tag = verify_data) (
    perform CheckedFinished (
    let cats = expand ms Cats (Some (hash [ch; sh; EncryptedExtensions; CertificateRequest true; crt; ckc; ccrt; skc; cf])) in
    perform (AcceptedStage 5 (Cats, [ch; sh; EncryptedExtensions; CertificateRequest true; crt; ckc; ccrt; skc; cf]) cats) (
    (* S6 *)
    let finished_key2 = expand ms ServerFinished None in
    let verify_data2 = mac finished_key2 (hash [ch; sh; EncryptedExtensions; CertificateRequest true; crt; ckc; ccrt; skc; cf]) in
    let sf = Finished verify_data2 in
    perform (Sent (on_wire (Some sahts) 9 sf)) (
    let sats = expand ms Sats (Some (hash [ch; sh; EncryptedExtensions; CertificateRequest true; crt; ckc; ccrt; skc; cf; sf])) in
    perform (AcceptedStage 6 (Sats, [ch; sh; EncryptedExtensions; CertificateRequest true; crt; ckc; ccrt; skc; cf; sf]) sats) (
    let exporter = expand ms Exporter (Some (hash [ch; sh; EncryptedExtensions; CertificateRequest true; crt; ckc; ccrt; skc; cf; sf])) in
    perform (Exported exporter) (
    complete))))))))))))))))))))))
  ) (
  (* S1 *)
  (* pdk-mutual *)
  either (ch = pdk_client_hello true nonce pk_e certificate_hash ct_s true /\ certificate_hash = chain_of c own) (
    (* PS1 *)
    let ss_s = decapsulate LongTerm c.`own_key ct_s in
    let es = extract zero ss_s in
    let ets = expand es Ets (Some (hash [ch])) in
    perform (AcceptedStage 1 (Ets, [ch]) ets) (
    (* PS2 *)
    receive (Some ets) 1 (fun ccrt =>
    let chain = certificate_in ccrt in
    provided (ccrt = certificate chain /\ is_valid_chain c None chain) (
    perform (took_peer chain) (
    (* PS3 *)
    let ct_e = fst (encapsulate Ephemeral pk_e (coins_for (Ephemeral, false) c.`own_coins)) in
    let sh = PdkServerHello (nonce_of c.`own_coins) ct_e in
    perform (Sent (on_wire None 2 sh)) (
    let salt = expand es Derived (Some (hash [])) in
    let ss_e = snd (encapsulate Ephemeral pk_e (coins_for (Ephemeral, false) c.`own_coins)) in
    let hs = extract salt ss_e in
    let chts = expand hs Chts (Some (hash [ch; ccrt; sh])) in
    perform (AcceptedStage 2 (Chts, [ch; ccrt; sh]) chts) (
    let shts = expand hs Shts (Some (hash [ch; ccrt; sh])) in
    perform (AcceptedStage 3 (Shts, [ch; ccrt; sh]) shts) (
    (* PS4 *)
    perform (Sent (on_wire (Some shts) 3 EncryptedExtensions)) (
    let pk_c = snd chain in
    let ct_c = fst (encapsulate LongTerm pk_c (coins_for (LongTerm, false) c.`own_coins)) in
    let skc = ServerKemCiphertext ct_c in
    perform (Sent (on_wire (Some shts) 4 skc)) (
    (* PS5 *)
    let salt2 = expand hs Derived (Some (hash [])) in
    let ss_c = snd (encapsulate LongTerm pk_c (coins_for (LongTerm, false) c.`own_coins)) in
    let ms = extract salt2 ss_c in
    let finished_key = expand ms ServerFinished None in
    let verify_data = mac finished_key (hash [ch; ccrt; sh; EncryptedExtensions; skc]) in
    let sf = Finished verify_data in
    perform (Sent (on_wire (Some shts) 5 sf)) (
    let sats = expand ms Sats (Some (hash [ch; ccrt; sh; EncryptedExtensions; skc; sf])) in
    perform (AcceptedStage 4 (Sats, [ch; ccrt; sh; EncryptedExtensions; skc; sf]) sats) (
    let exporter = expand ms Exporter (Some (hash [ch; ccrt; sh; EncryptedExtensions; skc; sf])) in
    perform (Exported exporter) (
    (* PS6 *)
    receive (Some chts) 6 (fun cf =>
    let tag = tag_in cf in
    let finished_key2 = expand ms ClientFinished None in
    let verify_data2 = mac finished_key2 (hash [ch; ccrt; sh; EncryptedExtensions; skc; sf]) in
    provided (cf = Finished tag /\ tag = verify_data2) (
    perform CheckedFinished (
    let cats = expand ms Cats (Some (hash [ch; ccrt; sh; EncryptedExtensions; skc; sf; cf])) in
    perform (AcceptedStage 5 (Cats, [ch; ccrt; sh; EncryptedExtensions; skc; sf; cf]) cats) (
    complete))))))))))))))))
  ) (
  (* S1 *)
  (* mutual, after a fallback *)
  provided (ch = pdk_client_hello true nonce pk_e certificate_hash ct_s true /\ ! (certificate_hash = chain_of c own)) (
  perform (FellBack true) (
  let ct_e = fst (encapsulate Ephemeral pk_e (coins_for (Ephemeral, false) c.`own_coins)) in
  let sh = ServerHello (nonce_of c.`own_coins) ct_e in
  perform (Sent (on_wire None 1 sh)) (
  let es = extract zero no_secret in
  let salt = expand es Derived (Some (hash [])) in
  let ss_e = snd (encapsulate Ephemeral pk_e (coins_for (Ephemeral, false) c.`own_coins)) in
  let hs = extract salt ss_e in
  let chts = expand hs Chts (Some (hash [ch; sh])) in
  perform (AcceptedStage 1 (Chts, [ch; sh]) chts) (
  let shts = expand hs Shts (Some (hash [ch; sh])) in
  perform (AcceptedStage 2 (Shts, [ch; sh]) shts) (
  (* S2 *)
  perform (Sent (on_wire (Some shts) 2 EncryptedExtensions)) (
  perform (Sent (on_wire (Some shts) 3 (CertificateRequest true))) (
  let crt = certificate (chain_of c own) in
  perform (Sent (on_wire (Some shts) 4 crt)) (
  (* S3 *)
  receive (Some chts) 5 (fun ckc =>
  let ct_s2 = ciphertext_in ckc in
  provided (ckc = ClientKemCiphertext ct_s2) (
  let salt2 = expand hs Derived (Some (hash [])) in
  let ss_s = decapsulate LongTerm c.`own_key ct_s2 in
  let ahs = extract salt2 ss_s in
  let cahts = expand ahs Cahts (Some (hash [ch; sh; EncryptedExtensions; CertificateRequest true; crt; ckc])) in
  perform (AcceptedStage 3 (Cahts, [ch; sh; EncryptedExtensions; CertificateRequest true; crt; ckc]) cahts) (
  let sahts = expand ahs Sahts (Some (hash [ch; sh; EncryptedExtensions; CertificateRequest true; crt; ckc])) in
  perform (AcceptedStage 4 (Sahts, [ch; sh; EncryptedExtensions; CertificateRequest true; crt; ckc]) sahts) (
  (* S4 *)
  receive (Some cahts) 6 (fun ccrt =>
  let chain = certificate_in ccrt in
  provided (ccrt = certificate chain /\ is_valid_chain c None chain) (
  perform (took_peer chain) (
  let pk_c = snd chain in
  let ct_c = fst (encapsulate LongTerm pk_c (coins_for (LongTerm, false) c.`own_coins)) in
  let skc = ServerKemCiphertext ct_c in
  perform (Sent (on_wire (Some sahts) 7 skc)) (
  (* S5 *)
  receive (Some cahts) 8 (fun cf =>
  let tag = tag_in cf in
  let salt3 = expand ahs Derived (Some (hash [])) in
  let ss_c = snd (encapsulate LongTerm pk_c (coins_for (LongTerm, false) c.`own_coins)) in
  let ms = extract salt3 ss_c in
  let finished_key = expand ms ClientFinished None in
  let verify_data = mac finished_key (hash [ch; sh; EncryptedExtensions; CertificateRequest true; crt; ckc; ccrt; skc]) in
  provided (cf = Finished tag /\ tag = verify_data) (
  perform CheckedFinished (
  let cats = expand ms Cats (Some (hash [ch; sh; EncryptedExtensions; CertificateRequest true; crt; ckc; ccrt; skc; cf])) in
  perform (AcceptedStage 5 (Cats, [ch; sh; EncryptedExtensions; CertificateRequest true; crt; ckc; ccrt; skc; cf]) cats) (
  (* S6 *)
  let finished_key2 = expand ms ServerFinished None in
  let verify_data2 = mac finished_key2 (hash [ch; sh; EncryptedExtensions; CertificateRequest true; crt; ckc; ccrt; skc; cf]) in
  let sf = Finished verify_data2 in
  perform (Sent (on_wire (Some sahts) 9 sf)) (
  let sats = expand ms Sats (Some (hash [ch; sh; EncryptedExtensions; CertificateRequest true; crt; ckc; ccrt; skc; cf; sf])) in
  perform (AcceptedStage 6 (Sats, [ch; sh; EncryptedExtensions; CertificateRequest true; crt; ckc; ccrt; skc; cf; sf]) sats) (
  let exporter = expand ms Exporter (Some (hash [ch; sh; EncryptedExtensions; CertificateRequest true; crt; ckc; ccrt; skc; cf; sf])) in
  perform (Exported exporter) (
  complete)))))))))))))))))))))))))))))).

op specification (k : party_kind) : program =
  with k = AnonymousClient => anonymous_client
  with k = CertifiedClient => certified_client
  with k = AnonymousPdkClient => anonymous_pdk_client
  with k = CertifiedPdkClient => certified_pdk_client
  with k = ServerThatNeverAsks => server_that_never_asks
  with k = ServerThatAsks => server_that_asks
  with k = ServerThatInsists => server_that_insists.
