(** What the claims mean. These are Definitions B.1, B.3 and B.4 of the KEMTLS paper, with
    the level "none" for pre-distributed keys and with reveal of ephemeral keys.

    [n] and [m] are attempts. A statement is about every attempt of a run, the one that it drops too,
    and never mixes the stages or the peer of one with those of another. *)

From KemProof Require Export Kemtls.Protocol.

Section InOneWorld.
  Variable w : World.

  Definition accepted (r : run) (n : attempt) (v : variant) (as_role : role) (stage : nat) (id : sid) (key : term) :=
    exists vs, In v vs /\ reported w r (Accept n vs as_role stage id key).

  (** No run with this sid, in either role, revealed its key (B.3, clauses 1 and 2). *)
  Definition unrevealed (id : sid) := forall key, ~ compromised w (RevealKey id key).

  (** The hello that the run heard, an honest run said. That run need not have accepted. *)
  Definition passive (r : run) :=
    forall hello pk_e, reported w r (Heard hello pk_e) -> exists sender, reported w sender (Said hello).

  Definition ephemeral_unrevealed (r : run) :=
    forall hello maker,
      reported w r (Heard hello (Pk (EphemeralKey maker))) -> ~ compromised w (RevealEphemeral maker).

  (** The key in the chain is a party's, and is not stolen. The name may be anyone's. *)
  Definition uncorrupted (chain : term) := exists name p, chain = chain_of name p /\ ~ compromised w (Corrupt p).

  Definition peer_uncorrupted (r : run) (n : attempt) := forall chain, reported w r (Peer n chain) -> uncorrupted chain.

  Definition owner_uncorrupted (r : run) := forall chain, reported w r (Owner chain) -> uncorrupted chain.

  (** The two agree on the name and on the key. *)
  Definition names_as_peer (r : run) (n : attempt) (partner : run) :=
    exists chain, reported w r (Peer n chain) /\ reported w partner (Owner chain).

  Definition uncompromised := forall c, ~ compromised w c.
End InOneWorld.

(** * The cells of the table *)

(** In every reachable world, an unrevealed key is unknown to the attacker if [fresh] holds. *)
Definition SecretIf v as_role stage (fresh : World -> run -> attempt -> Prop) :=
  forall w r n id key,
    reachable kemtls w -> accepted w r n v as_role stage id key -> unrevealed w id ->
    fresh w r n -> ~ knows kemtls w key.

(** The key is secret while the server's long-term key is; a server also needs an honest hello. *)
Definition LevelNone v as_role stage :=
  SecretIf v as_role stage (fun w r n =>
    match as_role with
    | Client => peer_uncorrupted w r n
    | Server => owner_uncorrupted w r /\ passive w r
    end).

(** The key is secret if the attacker was passive (B.3, clause 3). *)
Definition LevelWfs1 v as_role stage :=
  SecretIf v as_role stage (fun w r n => passive w r /\ ephemeral_unrevealed w r).

(** The key is also secret if the peer is never corrupted (B.3, clause 4). *)
Definition LevelWfs2 v as_role stage :=
  SecretIf v as_role stage (fun w r n => passive w r /\ ephemeral_unrevealed w r \/ peer_uncorrupted w r n).

(** Once the run has accepted the later stage, in the world [before], the key is secret if the
    attacker was passive or the peer was not corrupted by then (B.3, clause 5). *)
Definition ForwardSecretAt v as_role stage later :=
  forall before w r n later_id later_key any_variant id key,
    reachable kemtls before -> accepted before r n v as_role later later_id later_key ->
    evolves kemtls before w -> accepted w r n any_variant as_role stage id key ->
    unrevealed w id -> ephemeral_unrevealed w r ->
    passive w r \/ peer_uncorrupted before r n -> ~ knows kemtls w key.

(** A server may accept PDK stage 1 again, as nothing in it is the server's own. *)
Definition replayable (as_role : role) (id : sid) := as_role = Server /\ fst id = "ETS".

(** Once the run has accepted the later stage, with its peer not corrupted by then, a run of that
    peer has accepted this stage with the same sid and key, and no other run ever does (B.4). *)
Definition AuthenticatedAt v as_role stage later :=
  forall before r n later_id later_key any_variant id key,
    reachable kemtls before -> accepted before r n v as_role later later_id later_key ->
    accepted before r n any_variant as_role stage id key -> peer_uncorrupted before r n ->
    exists partner m,
      accepted before partner m v (other as_role) stage id key /\ names_as_peer before r n partner /\
      forall w third third_attempt third_variant third_key,
        evolves kemtls before w ->
        accepted w third third_attempt third_variant (other as_role) stage id third_key ->
        third = partner \/ replayable (other as_role) id.

(** * Match security (B.1), under any compromise *)

(** [Q] holds of any two acceptances of one sid, whatever their roles. *)
Definition ForRunsWithOneSid (Q : World -> sid -> nat ->
                                  run -> attempt -> variant -> role -> run -> attempt -> role -> Prop) :=
  forall w id stage a n v_a role_a key_a b m v_b role_b key_b,
    reachable kemtls w ->
    accepted w a n v_a role_a stage id key_a -> accepted w b m v_b role_b stage id key_b ->
    Q w id stage a n v_a role_a b m role_b.

(** 1. They have the same key at that stage and at every earlier one. *)
Definition MatchSameKeys := ForRunsWithOneSid (fun w _ stage a n _ role_a b m role_b =>
  forall earlier v id key v' id' key', earlier <= stage ->
    accepted w a n v role_a earlier id key -> accepted w b m v' role_b earlier id' key' -> key = key').

(** 2. They have opposite roles. *)
Definition MatchOppositeRoles := ForRunsWithOneSid (fun _ id _ a n _ role_a b m role_b =>
  role_a = role_b -> a = b \/ replayable role_a id).

(** 3. Each heard the hello that the other said. At PDK stage 1 there is no ServerHello yet. *)
Definition MatchContributivePartners := ForRunsWithOneSid (fun w id _ a n _ role_a b m role_b =>
  role_b = other role_a -> ~ replayable role_b id ->
  exists hello pk_e, reported w a (Heard hello pk_e) /\ reported w b (Said hello)).

(** The first stage whose sid holds the peer's certificate. No cell is authenticated before it. *)
Definition peer_named_from (v : variant) (as_role : role) : option nat :=
  match as_role, v with
  | Client, (Sauth | Mutual) => Some 3
  | Client, (PdkSauth | PdkMutual) => Some 1
  | Server, Mutual => Some 5
  | Server, PdkMutual => Some 2
  | Server, (Sauth | PdkSauth) => None
  end.

(** 4. From that stage on, a partner is a run of the peer. *)
Definition MatchRightPeer := ForRunsWithOneSid (fun w _ stage a n v role_a b m role_b =>
  forall first, role_b = other role_a -> peer_named_from v role_a = Some first -> first <= stage ->
    names_as_peer w a n b).

(** 5. Different stages never share a sid. *)
Definition MatchDistinctStages :=
  forall w id a n v_a role_a stage_a key_a b m v_b role_b stage_b key_b,
    reachable kemtls w ->
    accepted w a n v_a role_a stage_a id key_a -> accepted w b m v_b role_b stage_b id key_b ->
    stage_a = stage_b.

(** 6. No three runs share a sid, except at PDK stage 1. *)
Definition MatchNoThirdPartner := ForRunsWithOneSid (fun w id stage a _ _ _ b _ _ =>
  forall c n_c v_c role_c key_c, accepted w c n_c v_c role_c stage id key_c ->
    a = b \/ b = c \/ a = c \/ fst id = "ETS").

(** * Nothing is empty *)

Definition last_stage (v : variant) : nat := match v with Sauth | Mutual => 6 | _ => 5 end.

Definition EveryStageHasACell :=
  forall w r n vs as_role stage id key,
    reachable kemtls w -> reported w r (Accept n vs as_role stage id key) ->
    vs <> [] /\ forall v, In v vs -> 1 <= stage <= last_stage v.

(** A client and a server complete the variant in attempt [n], and every premise of every cell holds
    for both. So does [also], of each run and the messages of its last sid. *)
Definition Completes v n (also : World -> run -> term -> Prop) :=
  exists w (run_of : role -> run), reachable kemtls w /\ uncompromised w /\
    (forall as_role, let r := run_of as_role in
       passive w r /\ ephemeral_unrevealed w r /\ peer_uncorrupted w r n /\ owner_uncorrupted w r /\
       (peer_named_from v as_role <> None -> names_as_peer w r n (run_of (other as_role)))) /\
    forall stage, 1 <= stage <= last_stage v ->
      exists id key, unrevealed w id /\ forall as_role,
        accepted w (run_of as_role) n v as_role stage id key /\
        (stage = last_stage v -> also w (run_of as_role) (snd id)).

Definition HonestRun v := Completes v 0 (fun _ _ _ => True).

(** [early] is "yes" if the client had sent its certificate, and "no" if not. *)
Definition CompletesAfterFallback v (early : string) :=
  Completes v 1 (fun w r _ => reported w r (FallsBack (Const early))).

Fixpoint has_message (kind : string) (log : term) : bool :=
  match log with
  | Pair older message => same (argument 0 message) (Const kind) || has_message kind older
  | _ => false
  end.

(** In sauth, the client has then declined. *)
Definition CompletesAfterRequest v := Completes v 0 (fun _ _ log => has_message "CertificateRequest" log = true).

(** A key that a client and a server share becomes known through one compromise. *)
Definition YieldsAKey v stage (is_power : compromise -> Prop) :=
  exists w client server id key power,
    reachable kemtls w /\ accepted w client 0 v Client stage id key /\
    accepted w server 0 v Server stage id key /\ knows kemtls w key /\
    is_power power /\ forall c, compromised w c -> c = power.

(** A client takes a server's key under a name that the server does not have, and nothing is stolen. *)
Definition TakesAForeignCertificate :=
  exists w client server name its_name p,
    reachable kemtls w /\ uncompromised w /\ name <> its_name /\
    reported w client (Peer 0 (chain_of name p)) /\ reported w server (Owner (chain_of its_name p)).

(** * Claims that are false *)

(** Only one server run accepts an honest client's stage 1. *)
Definition FirstStageAcceptedOnce v :=
  forall w client a b id key,
    reachable kemtls w -> accepted w client 0 v Client 1 id key ->
    accepted w a 0 v Server 1 id key -> accepted w b 0 v Server 1 id key -> a = b.
