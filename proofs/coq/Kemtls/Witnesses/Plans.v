(** What the attacker does in the concrete traces. It passes messages on, or makes up one of the form
    that a run waits for, so no plan names a message's fields. *)

From KemProof Require Export Library.Replay Kemtls.Properties.

Definition same_id (a b : sid) : bool := String.eqb (fst a) (fst b) && same (snd a) (snd b).

Lemma same_id_eq a b : same_id a b = true -> a = b.
Proof. destruct a, b. intros [?%String.eqb_eq ?%same_eq]%andb_true_iff. now f_equal. Qed.

Definition may_take_now (events : list (event note compromise)) (c : compromise) : bool :=
  match c with
  | RevealKey id key =>
      existsb (fun e => match e with
                        | By _ (Report (Accept _ _ _ _ id' key')) => same_id id id' && same key key'
                        | _ => false
                        end) events
  | _ => true
  end.

(** Each part of a plan picks its moves by what has happened. *)
Definition plan := list (World -> list (@attacker_move string compromise)).

Definition continued (w : World) (p : plan) : World :=
  fold_left (fun w moves => play kemtls may_take_now w (moves w)) p w.

Definition played : plan -> World := continued nothing_yet.

Lemma continued_evolves p : forall w, evolves kemtls w (continued w p).
Proof.
  induction p as [| moves p IH]; intros w; [constructor |]. eapply evolves_trans; [| apply IH].
  apply play_evolves. intros events [| | id key]; try constructor.
  intros ([| r done |] & happened & found)%existsb_exists; try discriminate found.
  destruct done as [| what |]; try discriminate found. destruct what; try discriminate found.
  apply andb_true_iff in found as [<-%same_id_eq <-%same_eq]. cbn. eauto 7.
Qed.

Lemma played_is_reachable p : reachable kemtls (played p).
Proof. apply continued_evolves. Qed.

(** * Parts of a plan *)

Definition the_client : party := 0.
Definition the_server : party := 1.

Fixpoint first_form (p : process) : term :=
  match p with Step _ form _ _ => form | Either first _ => first_form first | Stop => nothing end.

(** It serves as a name, a nonce and a key of the attacker's. *)
Definition any_value : term := Pk (Name 20).

(** Hands the run the first form that it waits for. Each party that is not yet settled is [someone],
    but for the run's own client, and every other unknown that is not [chosen] is [any_value]. *)
Definition forge_with (chosen : memory) (r : run) (someone : party) : plan :=
  [fun w => match runs w r with
            | Some (next, known) =>
                let all := known ++ chosen ++ [("client", LongTermKey the_client); ("server", LongTermKey someone)] in
                let is_certified x := existsb (fun stem => prefix stem x) ["certified_key"; "pk_S"; "pk_C"] in
                let value x := match recall all x with
                               | Some t => t
                               | None => if is_certified x then Pk (LongTermKey someone) else any_value
                               end in
                [Hand r (fill r value (first_form next))]
            | None => []
            end].

Definition forge := forge_with [].

(** Starts a run of this role. If it has a server's chain, that is the chain of [server]. *)
Definition begin (r : run) (role : string) (server : party) : plan := [fun _ => [Begin r role]] ++ forge r server.

(** Passes on what one run has sent since the other last read. *)
Definition pass_on (from to : run) : plan :=
  [fun w => fold_left (fun moves e => match e with
                                      | Received r _ => if (r =? to)%nat then [] else moves
                                      | By r (Send t) => if (r =? from)%nat then moves ++ [Hand to t] else moves
                                      | _ => moves
                                      end) (trace w) []].

Definition take (c : compromise) : plan := [fun _ => [Take c]].

Definition reveal (r : run) (stage : nat) : plan :=
  [fun w => flat_map (fun e => match e with
                               | By r' (Report (Accept _ _ _ stage' id key)) =>
                                   if (r =? r')%nat && (stage =? stage')%nat then [Take (RevealKey id key)] else []
                               | _ => []
                               end) (trace w)].

(** * Whole plans. Run 0 is a client and run 1 a server. *)

Definition run_of (as_role : role) : run := match as_role with Client => 0 | Server => 1 end.

Fixpoint flights (count : nat) (from to : run) : plan :=
  match count with 0 => [] | S fewer => pass_on from to ++ flights fewer to from end.

(** [held] is the server whose chain a client with a pre-distributed key has. *)
Definition handshake (client server : string) (held : party) (count : nat) : plan :=
  begin 1 server the_server ++ begin 0 client held ++ flights count 0 1.

Definition client_for (v : variant) : string :=
  match v with
  | Sauth => "AnonymousClient" | Mutual => "CertifiedClient"
  | PdkSauth => "AnonymousPdkClient" | PdkMutual => "CertifiedPdkClient"
  end.

Definition server_for (v : variant) : string :=
  match v with Sauth | PdkSauth => "ServerThatNeverAsks" | Mutual | PdkMutual => "ServerThatInsists" end.

Definition flights_in (v : variant) : nat := match v with Sauth => 4 | Mutual => 6 | _ => 3 end.

Definition first_flights (count : nat) (v : variant) : plan := handshake (client_for v) (server_for v) the_server count.
Definition honest (v : variant) : plan := first_flights (flights_in v) v.
Definition last_message_dropped (v : variant) : plan := first_flights (flights_in v - 1) v.

(** One honest run reads so many messages, and the attacker plays its peer. *)
Definition alone (as_role : role) (v : variant) (messages : nat) : plan :=
  match as_role with
  | Client => begin 0 (client_for v) the_server ++ concat (repeat (forge 0 the_server) messages)
  | Server => begin 1 (server_for v) the_server ++ concat (repeat (forge 1 the_client) messages)
  end.
