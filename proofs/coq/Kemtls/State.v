(** What a run remembers between its steps, and what it reports. *)

From KemProof Require Export Library.Trace Kemtls.Messages.

Inductive variant := Sauth | Mutual | PdkSauth | PdkMutual.

(** A stage's sid is the name of its key and the messages so far. *)
Definition sid : Type := key_name * list message.

(** The roles report what they do, and make no claim themselves. *)
Inductive note :=
  | Owner (p : party)                            (* whose run this is *)
  | Peer (p : party)                             (* whose certificate it has taken *)
  | Said (hello : list message)                  (* it sent [CH], or [SH; CH] in answer to CH *)
  | Heard (hello : list message) (pk_e : term)   (* it received one, and uses this ephemeral key *)
  | Accept (counts_for : list variant) (r : role) (stage : nat) (id : sid) (key : term).

(** The latest secret of the chain, the keys of each side's next record, and the log. *)
Record keys := { secret : term; client_key : term; server_key : term; log : list message }.

(** What a PDK server keeps for its hello: its choice, and three fields of the client's. *)
Record answer := { chosen : nat; client_share : term; echoed_id : term; echoed_hash : term }.

(** Each state is named for the step that comes next. The client of the full handshake
    learns its variant only from the message after EncryptedExtensions. *)
Inductive state :=
  | AtC1 (me : party) (server_name offer : nat)
  | AtC2 (me : party) (CH : message)
  | AtC3 (me : party) (k : keys)
  | AtC3AfterExtensions (me : party) (k : keys)
  | AtC3AfterRequest (me : party) (k : keys)
  | AtC4 (me : party) (k : keys)
  | AtC5 (v : variant) (k : keys)
  | AtC6 (v : variant) (k : keys)
  | AtS1 (me : party) (mutual : bool) (choice kems : nat)
  | AtS2 (me : party) (mutual : bool) (kems : nat) (k : keys)
  | AtS3 (me : party) (mutual : bool) (k : keys)
  | AtS4 (mutual : bool) (k : keys)
  | AtS5 (v : variant) (k : keys)
  | AtS6 (v : variant) (k : keys)
  | AtPC1 (me server : party) (mutual : bool) (server_name offer : nat)
  | AtPC2 (me server : party) (mutual : bool) (ES : term) (CH : message) (before : list message)
  | AtPC3 (me : party) (mutual : bool) (k : keys)
  | AtPC3AfterExtensions (me : party) (k : keys)
  | AtPC4 (v : variant) (k : keys)
  | AtPC5 (v : variant) (k : keys)
  | AtPS1 (me : party) (choice : nat)
  | AtPS2 (a : answer) (ES : term) (CH : message)
  | AtPS3 (a : answer) (client : option party) (ES : term) (CH : message) (before : list message)
  | AtPS4 (client : option party) (k : keys)
  | AtPS5 (v : variant) (k : keys)
  | AtPS6 (v : variant) (k : keys)
  | Connected.

Definition result : Type := option (state * list (action note)).

(** The input to a step that waits for no message, so that the attacker decides when it runs. *)
Definition continue : term := Const "continue".

Definition full (mutual : bool) : variant := if mutual then Mutual else Sauth.
Definition pdk (mutual : bool) : variant := if mutual then PdkMutual else PdkSauth.

Definition accept vs r stage (secret : term) (name : key_name) (log : list message) : action note :=
  Report (Accept vs r stage (name, log) (stage_key secret name log)).

(** Two stages at once: a key for each direction, from one secret and one log. *)
Definition accept_both vs r stage (secret : term) (c s : key_name) (log : list message) :=
  [accept vs r stage secret c log; accept vs r (stage + 1) secret s log].

Definition both_keys (secret : term) (c s : key_name) (log : list message) : keys :=
  {| secret := secret; log := log;
     client_key := stage_key secret c log; server_key := stage_key secret s log |}.

(** The same record keys, with these messages logged (newest first), and this secret. *)
Definition advance (k : keys) (next : term) (newest : list message) : keys :=
  {| secret := next; client_key := client_key k; server_key := server_key k; log := newest ++ log k |}.

Definition logged (k : keys) (newest : list message) : keys := advance k (secret k) newest.

Definition key_of (sender : role) : keys -> term :=
  match sender with Client => client_key | Server => server_key end.

(** Every variant sends and checks Finished in the same way, and accepts a stage after it. *)
Definition traffic (sender : role) : key_name := match sender with Client => CATS | Server => SATS end.

Definition send_finished v (me : role) stage (k : keys) (next : keys -> state) input : result :=
  require input == continue in
  let F := Finished (finished_mac (secret k) me (log k)) in
  Some (next (logged k [F]),
        [Send (record (key_of me k) F); accept [v] me stage (secret k) (traffic me) (F :: log k)]).

Definition other (r : role) : role := match r with Client => Server | Server => Client end.

Definition check_finished v (me : role) stage (k : keys) (next : keys -> state) input : result :=
  match read_record (key_of (other me) k) input with
  | Some (Finished mac) =>
      require mac == finished_mac (secret k) (other me) (log k) in
      Some (next (logged k [Finished mac]),
            [accept [v] me stage (secret k) (traffic (other me)) (Finished mac :: log k)])
  | _ => None
  end.
