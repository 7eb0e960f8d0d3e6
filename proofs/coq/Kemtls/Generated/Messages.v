(** Written by `make extract` from hacspec/. Do not edit.

    The messages of the specification, and the structures within them. *)

From KemProof Require Export Library.Primitives.

Definition msg_Certificate (chain : term) : term :=
  tuple [Const "Certificate"; chain].

Definition msg_CertificateRequest (kems : term) : term :=
  tuple [Const "CertificateRequest"; kems].

Definition msg_ClientHello (nonce session_id server_name suites key_shares authentication pdk : term) : term
    :=
  tuple [Const "ClientHello"; nonce; session_id; server_name; suites; key_shares; authentication; pdk].

Definition msg_ClientKemCiphertext (ct_s : term) : term :=
  tuple [Const "ClientKemCiphertext"; ct_s].

Definition msg_EncryptedExtensions : term :=
  tuple [Const "EncryptedExtensions"].

Definition msg_Finished (tag : term) : term :=
  tuple [Const "Finished"; tag].

Definition msg_KeyShare (group key : term) : term :=
  tuple [Const "KeyShare"; group; key].

Definition msg_PdkOffer (certificate_hash ciphertext suite early_certificate : term) : term :=
  tuple [Const "PdkOffer"; certificate_hash; ciphertext; suite; early_certificate].

Definition msg_ServerHello (nonce session_id suite group ciphertext pdk : term) : term :=
  tuple [Const "ServerHello"; nonce; session_id; suite; group; ciphertext; pdk].

Definition msg_ServerKemCiphertext (ct_c : term) : term :=
  tuple [Const "ServerKemCiphertext"; ct_c].
