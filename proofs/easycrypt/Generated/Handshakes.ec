(* Written by `make extract` from hacspec/. Do not edit.

   What each role of the specification does with any messages, in each variant. Where a
   path of another variant parts from it, a program refuses. So it does for these paths,
   which the model does not cover. Those that complete are counted.
   - AnonymousClient goes on after a request for a certificate is declined: 2
   - CertifiedClient goes on after a request for a certificate is declined: 1
   - AnonymousPdkClient falls back from a pre-distributed key: 3
   - CertifiedPdkClient falls back from a pre-distributed key: 3
   - ServerThatNeverAsks falls back from a pre-distributed key: 4
   - ServerThatAsks falls back from a pre-distributed key: 8
   - ServerThatAsks goes on after a request for a certificate is declined: 1
   - ServerThatInsists falls back from a pre-distributed key: 4

   The model lacks these fields, and so the checks of them.
   - ClientHello.session_id
   - ClientHello.server_name
   - ClientHello.suites
   - ClientHello.key_shares.group
   - ClientHello.authentication
   - ClientHello.pdk.suite
   - ServerHello.session_id
   - ServerHello.suite
   - ServerHello.group
   - ServerHello.pdk
   - CertificateRequest.kems
*)
require import AllCore List Session Primitives Variants Kemtls Conformance.

(* AnonymousClient, CertifiedClient *)
op sauth_client : program = fun c own peer =>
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
  receive (Some shts) 3 (fun crt =>
  let chain = certificate_in crt in
  provided (crt = certificate chain /\ is_valid_chain c own (Some peer) chain) (
  perform (took_peer chain) (
  let pk_s = snd chain in
  let ct_s = fst (encapsulate LongTerm pk_s (coins_for LongTerm c.`own_coins)) in
  let ckc = ClientKemCiphertext ct_s in
  perform (Sent (on_wire (Some chts) 4 ckc)) (
  let salt2 = expand hs Derived (Some (hash [])) in
  let ss_s = snd (encapsulate LongTerm pk_s (coins_for LongTerm c.`own_coins)) in
  let ahs = extract salt2 ss_s in
  let cahts = expand ahs Cahts (Some (hash [ch; sh; ee; crt; ckc])) in
  perform (AcceptedStage 3 (Cahts, [ch; sh; ee; crt; ckc]) cahts) (
  let sahts = expand ahs Sahts (Some (hash [ch; sh; ee; crt; ckc])) in
  perform (AcceptedStage 4 (Sahts, [ch; sh; ee; crt; ckc]) sahts) (
  (* C5 *)
  let salt3 = expand ahs Derived (Some (hash [])) in
  let ms = extract salt3 no_secret in
  let finished_key = expand ms ClientFinished None in
  let verify_data = mac finished_key (hash [ch; sh; ee; crt; ckc]) in
  let cf = Finished verify_data in
  perform (Sent (on_wire (Some cahts) 5 cf)) (
  let cats = expand ms Cats (Some (hash [ch; sh; ee; crt; ckc; cf])) in
  perform (AcceptedStage 5 (Cats, [ch; sh; ee; crt; ckc; cf]) cats) (
  (* C6 *)
  receive (Some sahts) 6 (fun sf =>
  let tag = tag_in sf in
  let finished_key2 = expand ms ServerFinished None in
  let verify_data2 = mac finished_key2 (hash [ch; sh; ee; crt; ckc; cf]) in
  provided (sf = Finished tag /\ tag = verify_data2) (
  perform CheckedFinished (
  let sats = expand ms Sats (Some (hash [ch; sh; ee; crt; ckc; cf; sf])) in
  perform (AcceptedStage 6 (Sats, [ch; sh; ee; crt; ckc; cf; sf]) sats) (
  let exporter = expand ms Exporter (Some (hash [ch; sh; ee; crt; ckc; cf; sf])) in
  perform (Exported exporter) (
  complete))))))))))))))))))))).

(* ServerThatNeverAsks *)
op sauth_server : program = fun c own peer =>
  (* S1 *)
  provided true (
  receive None 0 (fun ch =>
  let nonce = nonce_in ch in
  let pk_e = share_in ch in
  provided (ch = ClientHello nonce pk_e) (
  let ct_e = fst (encapsulate Ephemeral pk_e (coins_for Ephemeral c.`own_coins)) in
  let sh = ServerHello (nonce_of c.`own_coins) ct_e in
  perform (Sent (on_wire None 1 sh)) (
  let es = extract zero no_secret in
  let salt = expand es Derived (Some (hash [])) in
  let ss_e = snd (encapsulate Ephemeral pk_e (coins_for Ephemeral c.`own_coins)) in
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
  complete))))))))))))))))))).

op sauth_handshake : (role * program) list =
  [(Client, sauth_client); (Server, sauth_server)].

(* CertifiedClient *)
op mutual_client : program = fun c own peer =>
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
  receive (Some shts) 3 (fun cr =>
  provided (cr = CertificateRequest) (
  receive (Some shts) 4 (fun crt =>
  let chain = certificate_in crt in
  provided (crt = certificate chain /\ is_valid_chain c own (Some peer) chain) (
  perform (took_peer chain) (
  let pk_s = snd chain in
  let ct_s = fst (encapsulate LongTerm pk_s (coins_for LongTerm c.`own_coins)) in
  let ckc = ClientKemCiphertext ct_s in
  perform (Sent (on_wire (Some chts) 5 ckc)) (
  let salt2 = expand hs Derived (Some (hash [])) in
  let ss_s = snd (encapsulate LongTerm pk_s (coins_for LongTerm c.`own_coins)) in
  let ahs = extract salt2 ss_s in
  let cahts = expand ahs Cahts (Some (hash [ch; sh; ee; cr; crt; ckc])) in
  perform (AcceptedStage 3 (Cahts, [ch; sh; ee; cr; crt; ckc]) cahts) (
  let sahts = expand ahs Sahts (Some (hash [ch; sh; ee; cr; crt; ckc])) in
  perform (AcceptedStage 4 (Sahts, [ch; sh; ee; cr; crt; ckc]) sahts) (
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
  let verify_data = mac finished_key (hash [ch; sh; ee; cr; crt; ckc; ccrt; skc]) in
  let cf = Finished verify_data in
  perform (Sent (on_wire (Some cahts) 8 cf)) (
  let cats = expand ms Cats (Some (hash [ch; sh; ee; cr; crt; ckc; ccrt; skc; cf])) in
  perform (AcceptedStage 5 (Cats, [ch; sh; ee; cr; crt; ckc; ccrt; skc; cf]) cats) (
  (* C6 *)
  receive (Some sahts) 9 (fun sf =>
  let tag = tag_in sf in
  let finished_key2 = expand ms ServerFinished None in
  let verify_data2 = mac finished_key2 (hash [ch; sh; ee; cr; crt; ckc; ccrt; skc; cf]) in
  provided (sf = Finished tag /\ tag = verify_data2) (
  perform CheckedFinished (
  let sats = expand ms Sats (Some (hash [ch; sh; ee; cr; crt; ckc; ccrt; skc; cf; sf])) in
  perform (AcceptedStage 6 (Sats, [ch; sh; ee; cr; crt; ckc; ccrt; skc; cf; sf]) sats) (
  let exporter = expand ms Exporter (Some (hash [ch; sh; ee; cr; crt; ckc; ccrt; skc; cf; sf])) in
  perform (Exported exporter) (
  complete)))))))))))))))))))))))))).

(* ServerThatAsks, ServerThatInsists *)
op mutual_server : program = fun c own peer =>
  (* S1 *)
  provided true (
  receive None 0 (fun ch =>
  let nonce = nonce_in ch in
  let pk_e = share_in ch in
  provided (ch = ClientHello nonce pk_e) (
  let ct_e = fst (encapsulate Ephemeral pk_e (coins_for Ephemeral c.`own_coins)) in
  let sh = ServerHello (nonce_of c.`own_coins) ct_e in
  perform (Sent (on_wire None 1 sh)) (
  let es = extract zero no_secret in
  let salt = expand es Derived (Some (hash [])) in
  let ss_e = snd (encapsulate Ephemeral pk_e (coins_for Ephemeral c.`own_coins)) in
  let hs = extract salt ss_e in
  let chts = expand hs Chts (Some (hash [ch; sh])) in
  perform (AcceptedStage 1 (Chts, [ch; sh]) chts) (
  let shts = expand hs Shts (Some (hash [ch; sh])) in
  perform (AcceptedStage 2 (Shts, [ch; sh]) shts) (
  (* S2 *)
  perform (Sent (on_wire (Some shts) 2 EncryptedExtensions)) (
  perform (Sent (on_wire (Some shts) 3 CertificateRequest)) (
  let crt = certificate (chain_of c own) in
  perform (Sent (on_wire (Some shts) 4 crt)) (
  (* S3 *)
  receive (Some chts) 5 (fun ckc =>
  let ct_s = ciphertext_in ckc in
  provided (ckc = ClientKemCiphertext ct_s) (
  let salt2 = expand hs Derived (Some (hash [])) in
  let ss_s = decapsulate LongTerm c.`own_key ct_s in
  let ahs = extract salt2 ss_s in
  let cahts = expand ahs Cahts (Some (hash [ch; sh; EncryptedExtensions; CertificateRequest; crt; ckc])) in
  perform (AcceptedStage 3 (Cahts, [ch; sh; EncryptedExtensions; CertificateRequest; crt; ckc]) cahts) (
  let sahts = expand ahs Sahts (Some (hash [ch; sh; EncryptedExtensions; CertificateRequest; crt; ckc])) in
  perform (AcceptedStage 4 (Sahts, [ch; sh; EncryptedExtensions; CertificateRequest; crt; ckc]) sahts) (
  (* S4 *)
  receive (Some cahts) 6 (fun ccrt =>
  let chain = certificate_in ccrt in
  provided (ccrt = certificate chain /\ is_valid_chain c own None chain) (
  perform (took_peer chain) (
  let pk_c = snd chain in
  let ct_c = fst (encapsulate LongTerm pk_c (coins_for LongTerm c.`own_coins)) in
  let skc = ServerKemCiphertext ct_c in
  perform (Sent (on_wire (Some sahts) 7 skc)) (
  (* S5 *)
  receive (Some cahts) 8 (fun cf =>
  let tag = tag_in cf in
  let salt3 = expand ahs Derived (Some (hash [])) in
  let ss_c = snd (encapsulate LongTerm pk_c (coins_for LongTerm c.`own_coins)) in
  let ms = extract salt3 ss_c in
  let finished_key = expand ms ClientFinished None in
  let verify_data = mac finished_key (hash [ch; sh; EncryptedExtensions; CertificateRequest; crt; ckc; ccrt; skc]) in
  provided (cf = Finished tag /\ tag = verify_data) (
  perform CheckedFinished (
  let cats = expand ms Cats (Some (hash [ch; sh; EncryptedExtensions; CertificateRequest; crt; ckc; ccrt; skc; cf])) in
  perform (AcceptedStage 5 (Cats, [ch; sh; EncryptedExtensions; CertificateRequest; crt; ckc; ccrt; skc; cf]) cats) (
  (* S6 *)
  let finished_key2 = expand ms ServerFinished None in
  let verify_data2 = mac finished_key2 (hash [ch; sh; EncryptedExtensions; CertificateRequest; crt; ckc; ccrt; skc; cf]) in
  let sf = Finished verify_data2 in
  perform (Sent (on_wire (Some sahts) 9 sf)) (
  let sats = expand ms Sats (Some (hash [ch; sh; EncryptedExtensions; CertificateRequest; crt; ckc; ccrt; skc; cf; sf])) in
  perform (AcceptedStage 6 (Sats, [ch; sh; EncryptedExtensions; CertificateRequest; crt; ckc; ccrt; skc; cf; sf]) sats) (
  let exporter = expand ms Exporter (Some (hash [ch; sh; EncryptedExtensions; CertificateRequest; crt; ckc; ccrt; skc; cf; sf])) in
  perform (Exported exporter) (
  complete)))))))))))))))))))))))).

op mutual_handshake : (role * program) list =
  [(Client, mutual_client); (Server, mutual_server)].

(* AnonymousPdkClient *)
op pdk_sauth_client : program = fun c own peer =>
  (* PC1 *)
  provided (is_valid_chain c own (Some peer) (chain_of c peer)) (
  perform (took_peer (chain_of c peer)) (
  let pk_e = fst (ephemeral_pair c.`own_coins) in
  let pk_s = snd (chain_of c peer) in
  let ct_s = fst (encapsulate LongTerm pk_s (coins_for LongTerm c.`own_coins)) in
  let ch = pdk_client_hello (nonce_of c.`own_coins) pk_e (chain_of c peer) ct_s false in
  perform (Sent (on_wire None 0 ch)) (
  let ss_s = snd (encapsulate LongTerm pk_s (coins_for LongTerm c.`own_coins)) in
  let es = extract zero ss_s in
  let ets = expand es Ets (Some (hash [ch])) in
  perform (AcceptedStage 1 (Ets, [ch]) ets) (
  (* C2 *)
  receive None 1 (fun sh =>
  let nonce = nonce_in sh in
  let ct_e = ciphertext_in sh in
  provided (sh = ServerHello nonce ct_e) (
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
  complete))))))))))))))))).

(* ServerThatNeverAsks, ServerThatAsks *)
op pdk_sauth_server : program = fun c own peer =>
  (* S1 *)
  provided true (
  receive None 0 (fun ch =>
  let nonce = nonce_in ch in
  let pk_e = share_in ch in
  let certificate_hash = certificate_in ch in
  let ct_s = ciphertext_in ch in
  provided (ch = pdk_client_hello nonce pk_e certificate_hash ct_s false /\ certificate_hash = chain_of c own) (
  (* PS1 *)
  let ss_s = decapsulate LongTerm c.`own_key ct_s in
  let es = extract zero ss_s in
  let ets = expand es Ets (Some (hash [ch])) in
  perform (AcceptedStage 1 (Ets, [ch]) ets) (
  (* PS3 *)
  let ct_e = fst (encapsulate Ephemeral pk_e (coins_for Ephemeral c.`own_coins)) in
  let sh = ServerHello (nonce_of c.`own_coins) ct_e in
  perform (Sent (on_wire None 1 sh)) (
  let salt = expand es Derived (Some (hash [])) in
  let ss_e = snd (encapsulate Ephemeral pk_e (coins_for Ephemeral c.`own_coins)) in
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
  complete))))))))))))))).

op pdk_sauth_handshake : (role * program) list =
  [(Client, pdk_sauth_client); (Server, pdk_sauth_server)].

(* CertifiedPdkClient *)
op pdk_mutual_client : program = fun c own peer =>
  (* PC1 *)
  provided (is_valid_chain c own (Some peer) (chain_of c peer)) (
  perform (took_peer (chain_of c peer)) (
  let pk_e = fst (ephemeral_pair c.`own_coins) in
  let pk_s = snd (chain_of c peer) in
  let ct_s = fst (encapsulate LongTerm pk_s (coins_for LongTerm c.`own_coins)) in
  let ch = pdk_client_hello (nonce_of c.`own_coins) pk_e (chain_of c peer) ct_s true in
  perform (Sent (on_wire None 0 ch)) (
  let ss_s = snd (encapsulate LongTerm pk_s (coins_for LongTerm c.`own_coins)) in
  let es = extract zero ss_s in
  let ets = expand es Ets (Some (hash [ch])) in
  perform (AcceptedStage 1 (Ets, [ch]) ets) (
  let ccrt = certificate (chain_of c own) in
  perform (Sent (on_wire (Some ets) 1 ccrt)) (
  (* C2 *)
  receive None 2 (fun sh =>
  let nonce = nonce_in sh in
  let ct_e = ciphertext_in sh in
  provided (sh = ServerHello nonce ct_e) (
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
  complete)))))))))))))))))))).

(* ServerThatAsks, ServerThatInsists *)
op pdk_mutual_server : program = fun c own peer =>
  (* S1 *)
  provided true (
  receive None 0 (fun ch =>
  let nonce = nonce_in ch in
  let pk_e = share_in ch in
  let certificate_hash = certificate_in ch in
  let ct_s = ciphertext_in ch in
  provided (ch = pdk_client_hello nonce pk_e certificate_hash ct_s true /\ certificate_hash = chain_of c own) (
  (* PS1 *)
  let ss_s = decapsulate LongTerm c.`own_key ct_s in
  let es = extract zero ss_s in
  let ets = expand es Ets (Some (hash [ch])) in
  perform (AcceptedStage 1 (Ets, [ch]) ets) (
  (* PS2 *)
  receive (Some ets) 1 (fun ccrt =>
  let chain = certificate_in ccrt in
  provided (ccrt = certificate chain /\ is_valid_chain c own None chain) (
  perform (took_peer chain) (
  (* PS3 *)
  let ct_e = fst (encapsulate Ephemeral pk_e (coins_for Ephemeral c.`own_coins)) in
  let sh = ServerHello (nonce_of c.`own_coins) ct_e in
  perform (Sent (on_wire None 2 sh)) (
  let salt = expand es Derived (Some (hash [])) in
  let ss_e = snd (encapsulate Ephemeral pk_e (coins_for Ephemeral c.`own_coins)) in
  let hs = extract salt ss_e in
  let chts = expand hs Chts (Some (hash [ch; ccrt; sh])) in
  perform (AcceptedStage 2 (Chts, [ch; ccrt; sh]) chts) (
  let shts = expand hs Shts (Some (hash [ch; ccrt; sh])) in
  perform (AcceptedStage 3 (Shts, [ch; ccrt; sh]) shts) (
  (* PS4 *)
  perform (Sent (on_wire (Some shts) 3 EncryptedExtensions)) (
  let pk_c = snd chain in
  let ct_c = fst (encapsulate LongTerm pk_c (coins_for LongTerm c.`own_coins)) in
  let skc = ServerKemCiphertext ct_c in
  perform (Sent (on_wire (Some shts) 4 skc)) (
  (* PS5 *)
  let salt2 = expand hs Derived (Some (hash [])) in
  let ss_c = snd (encapsulate LongTerm pk_c (coins_for LongTerm c.`own_coins)) in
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
  complete))))))))))))))))))).

op pdk_mutual_handshake : (role * program) list =
  [(Client, pdk_mutual_client); (Server, pdk_mutual_server)].
