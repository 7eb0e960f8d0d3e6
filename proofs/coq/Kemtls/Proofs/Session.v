(** One description of all four variants. A session is the values of one handshake; its
    messages, sids and keys follow from them. A script lists what a role does in it.
    [Scripted.v] proves that every run, whatever it is sent, follows a script. *)

From KemProof Require Export Kemtls.Properties.

Record session := {
  variant_of : variant; client : party; server : party;
  client_nonce : term; session_id : term; server_name : term; pk_e : term; offer : term;
  server_nonce : term; choice : term; kems : term;
  ss_e : term; coins_e : term;
  ss_S : term; coins_S : term;
  ss_C : term; coins_C : term
}.

Definition is_pdk v := match v with PdkSauth | PdkMutual => true | _ => false end.
Definition is_mutual v := match v with Mutual | PdkMutual => true | _ => false end.

(** The stage at which a role's Finished enters the sid. *)
Definition finished_stage v sender :=
  match sender with Client => 5 | Server => if is_pdk v then 4 else 6 end.

Definition name_at v stage :=
  nth (stage - 1)
    (if is_pdk v then [ETS; CHTS; SHTS; SATS; CATS] else [CHTS; SHTS; CAHTS; SAHTS; CATS; SATS]) SATS.

Definition counts_for v stage := if is_pdk v || (3 <=? stage)%nat then [v] else [Sauth; Mutual].

Section OneSession.
  Variable s : session.
  Let v := variant_of s.

  Definition party_of as_role := match as_role with Client => client s | Server => server s end.

  Definition ct_S := Encaps (public_key (server s)) (ss_S s) (coins_S s).

  Definition CH :=
    if is_pdk v
    then PdkClientHello (client_nonce s) (session_id s) (server_name s) (pk_e s) (offer s)
                        (certificate_hash (server s)) ct_S (is_mutual v)
    else ClientHello (client_nonce s) (session_id s) (server_name s) (pk_e s) (offer s).

  Definition SH :=
    let ct_e := Encaps (pk_e s) (ss_e s) (coins_e s) in
    if is_pdk v
    then PdkServerHello (server_nonce s) (session_id s) ct_e (choice s) (certificate_hash (server s))
    else ServerHello (server_nonce s) (session_id s) ct_e (choice s).

  Definition CKC := ClientKemCiphertext ct_S.
  Definition SKC := ServerKemCiphertext (Encaps (public_key (client s)) (ss_C s) (coins_C s)).

  Definition hello_of sender := match sender with Client => [CH] | Server => [SH; CH] end.

  (** What the server sends right after its hello, oldest first. *)
  Definition flight :=
    match v with
    | Sauth => [EncryptedExtensions; Certificate (server s)]
    | Mutual => [EncryptedExtensions; CertificateRequest (kems s); Certificate (server s)]
    | PdkSauth => [EncryptedExtensions]
    | PdkMutual => [EncryptedExtensions; SKC]
    end.

  Definition ES := early_secret (if is_pdk v then ss_S s else zero).
  Definition HS := handshake_secret ES (ss_e s).
  Definition AHS := authenticated_secret HS (ss_S s).
  Definition MS := main_secret (if is_pdk v then HS else AHS) (if is_mutual v then ss_C s else zero).

  Definition to_SH := match v with PdkMutual => [SH; Certificate (client s); CH] | _ => [SH; CH] end.
  Definition to_CKC := CKC :: rev flight ++ to_SH.

  Definition to_first_finished :=
    match v with
    | Sauth => to_CKC
    | Mutual => SKC :: Certificate (client s) :: to_CKC
    | _ => rev flight ++ to_SH
    end.

  Definition before_finished sender :=
    match sender, is_pdk v with
    | Client, false | Server, true => to_first_finished
    | _, _ => Finished (finished_mac MS (other sender) to_first_finished) :: to_first_finished
    end.

  Definition mac_of sender := finished_mac MS sender (before_finished sender).

  Definition log_for name :=
    match name with
    | ETS => [CH]
    | CHTS | SHTS => to_SH
    | CAHTS | SAHTS => to_CKC
    | CATS => Finished (mac_of Client) :: before_finished Client
    | SATS => Finished (mac_of Server) :: before_finished Server
    end.

  Definition secret_for name :=
    match name with ETS => ES | CHTS | SHTS => HS | CAHTS | SAHTS => AHS | CATS | SATS => MS end.

  Definition key_for name := stage_key (secret_for name) name (log_for name).

  Definition sid_at stage : sid := (name_at v stage, log_for (name_at v stage)).
  Definition key_at stage := key_for (name_at v stage).

  Definition finished_key_name sender :=
    match sender with
    | Client => if is_pdk v then CHTS else CAHTS
    | Server => if is_pdk v then SHTS else SAHTS
    end.
End OneSession.

(** * Scripts *)

Inductive packet :=
  | Go | HelloFrom (sender : role) | Extensions | Request | ServerCertificate
  | ClientCiphertext | ClientCertificate | ServerCiphertext | FinishedFrom (sender : role).

Inductive item :=
  | Gets (p : packet) | Sends (p : packet) | Accepts (stage : nat)
  | Begins | NamesPeer | Says | Hears.

Definition wire (s : session) (p : packet) : term :=
  match p with
  | Go => continue
  | HelloFrom Client => encode (CH s)
  | HelloFrom Server => encode (SH s)
  | Extensions => record (key_for s SHTS) EncryptedExtensions
  | Request => record (key_for s SHTS) (CertificateRequest (kems s))
  | ServerCertificate => record (key_for s SHTS) (Certificate (server s))
  | ClientCiphertext => record (key_for s CHTS) (CKC s)
  | ClientCertificate =>
      record (key_for s (if is_pdk (variant_of s) then ETS else CAHTS)) (Certificate (client s))
  | ServerCiphertext => record (key_for s (if is_pdk (variant_of s) then SHTS else SAHTS)) (SKC s)
  | FinishedFrom sender => record (key_for s (finished_key_name s sender)) (Finished (mac_of s sender))
  end.

Definition meaning (r : run) (as_role : role) (s : session) (i : item) : event note compromise :=
  match i with
  | Gets p => Received r (wire s p)
  | Sends p => By r (Send (wire s p))
  | Accepts stage =>
      By r (Report (Accept (counts_for (variant_of s) stage) as_role stage (sid_at s stage) (key_at s stage)))
  | Begins => By r (Report (Owner (party_of s as_role)))
  | NamesPeer => By r (Report (Peer (party_of s (other as_role))))
  | Says => By r (Report (Said (hello_of s as_role)))
  | Hears => By r (Report (Heard (hello_of s (other as_role)) (pk_e s)))
  end.

(** One list for each step. *)
Definition script (as_role : role) (v : variant) : list (list item) :=
  let if_mutual {A} (items : list A) := if is_mutual v then items else [] in
  let finish sender :=
    match as_role, sender with
    | Client, Client | Server, Server => [Gets Go; Sends (FinishedFrom sender)]
    | _, _ => [Gets (FinishedFrom sender)]
    end ++ [Accepts (finished_stage v sender)] in
  match as_role, is_pdk v with
  | Client, false =>
      [[Gets Go; Begins; Sends (HelloFrom Client); Says];
       [Gets (HelloFrom Server); Hears; Accepts 1; Accepts 2];
       [Gets Extensions]]
      ++ if_mutual [[Gets Request]]
      ++ [[Gets ServerCertificate; NamesPeer; Sends ClientCiphertext; Accepts 3; Accepts 4]
            ++ if_mutual [Sends ClientCertificate]]
      ++ if_mutual [[Gets ServerCiphertext]] ++ [finish Client; finish Server]
  | Server, false =>
      [[Gets (HelloFrom Client); Begins; Hears; Sends (HelloFrom Server); Says; Accepts 1; Accepts 2];
       [Gets Go; Sends Extensions] ++ if_mutual [Sends Request] ++ [Sends ServerCertificate];
       [Gets ClientCiphertext; Accepts 3; Accepts 4];
       if is_mutual v then [Gets ClientCertificate; NamesPeer; Sends ServerCiphertext] else [Gets Go];
       finish Client; finish Server]
  | Client, true =>
      [[Gets Go; Begins; NamesPeer; Sends (HelloFrom Client); Says; Accepts 1]
         ++ if_mutual [Sends ClientCertificate];
       [Gets (HelloFrom Server); Hears; Accepts 2; Accepts 3];
       [Gets Extensions]]
      ++ if_mutual [[Gets ServerCiphertext]] ++ [finish Server; finish Client]
  | Server, true =>
      [[Gets (HelloFrom Client); Begins; Hears; Accepts 1]]
      ++ if_mutual [[Gets ClientCertificate; NamesPeer]]
      ++ [[Gets Go; Sends (HelloFrom Server); Says; Accepts 2; Accepts 3];
          [Gets Go; Sends Extensions] ++ if_mutual [Sends ServerCiphertext]; finish Server; finish Client]
  end.

Definition done (as_role : role) (v : variant) (steps : nat) : list item :=
  concat (firstn steps (script as_role v)).

(** The values of the session that this run made itself. *)
Definition owns (r : run) (as_role : role) (s : session) : Prop :=
  match as_role with
  | Client =>
      client_nonce s = nonce_of r /\ pk_e s = Pk (EphemeralKey r) /\
      (session_id s = session_id_of r /\ exists m n, server_name s = Name m /\ offer s = Name n) /\
      ss_S s = SharedSecret r "ss_S" (public_key (server s)) /\ coins_S s = Const "coins"
  | Server =>
      server_nonce s = nonce_of r /\ (exists m n, choice s = Name m /\ kems s = Name n) /\
      ss_e s = SharedSecret r "ss_e" (pk_e s) /\ coins_e s = Const "coins" /\
      ss_C s = SharedSecret r "ss_C" (public_key (client s)) /\ coins_C s = Const "coins"
  end.
