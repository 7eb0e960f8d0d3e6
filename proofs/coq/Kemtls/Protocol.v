(** KEMTLS: all four variants side by side on the same keys, and what can be stolen from them. *)

From KemProof Require Export Kemtls.Full Kemtls.Pdk.

(** The attacker starts runs, and picks their parties, algorithms and server names. *)
Inductive config :=
  | FullClient (me : party) (server_name offer : nat)
  | FullServer (me : party) (mutual : bool) (choice kems : nat)
  | PdkClient (me server : party) (mutual : bool) (server_name offer : nat)
  | PdkServer (me : party) (choice : nat).

Definition first_state (c : config) : state :=
  match c with
  | FullClient me name offer => AtC1 me name offer
  | FullServer me mutual choice kems => AtS1 me mutual choice kems
  | PdkClient me server mutual name offer => AtPC1 me server mutual name offer
  | PdkServer me choice => AtPS1 me choice
  end.

Definition next_step (r : run) (s : state) : term -> result :=
  match s with
  | AtC1 me name offer => C1_send_hello r me name offer
  | AtC2 me CH => C2_read_hello r me CH
  | AtC3 me k => C3_read_extensions me k
  | AtC3AfterExtensions me k => C3_read_certificate r me false k
  | AtC3AfterRequest me k => C3_read_certificate r me true k
  | AtC4 me k => C4_read_ciphertext me k
  | AtC5 v k => C5_send_finished v k
  | AtC6 v k => C6_check_finished v k
  | AtS1 me mutual choice kems => S1_answer_hello r me mutual choice kems
  | AtS2 me mutual kems k => S2_send_certificate me mutual kems k
  | AtS3 me mutual k => S3_read_ciphertext me mutual k
  | AtS4 mutual k => S4_derive_main_secret r mutual k
  | AtS5 v k => S5_check_finished v k
  | AtS6 v k => S6_send_finished v k
  | AtPC1 me server mutual name offer => PC1_send_hello r me server mutual name offer
  | AtPC2 me server mutual ES CH before => PC2_read_hello r me server mutual ES CH before
  | AtPC3 me mutual k => PC3_read_extensions me mutual k
  | AtPC3AfterExtensions me k => PC3_read_ciphertext me k
  | AtPC4 v k => PC4_check_finished v k
  | AtPC5 v k => PC5_send_finished v k
  | AtPS1 me choice => PS1_read_hello me choice
  | AtPS2 a ES CH => PS2_read_certificate a ES CH
  | AtPS3 a client ES CH before => PS3_send_hello r a client ES CH before
  | AtPS4 client k => PS4_send_extensions r client k
  | AtPS5 v k => PS5_send_finished v k
  | AtPS6 v k => PS6_check_finished v k
  | Connected => fun _ => None
  end.

Inductive compromise :=
  | Corrupt (p : party)
  | RevealEphemeral (r : run)
  | RevealKey (id : sid) (key : term).

(** Any party and any ephemeral key at any time, and any stage key once a run has accepted it. *)
Definition may_take (events : list (event note compromise)) (c : compromise) : Prop :=
  match c with
  | RevealKey id key => exists r vs role stage, In (By r (Report (Accept vs role stage id key))) events
  | _ => True
  end.

Definition taken (c : compromise) : term :=
  match c with
  | Corrupt p => LongTermKey p
  | RevealEphemeral r => EphemeralKey r
  | RevealKey _ key => key
  end.

Definition kemtls : protocol config state note compromise :=
  {| start := first_state; step := next_step; permits := fun _ _ => true; allowed := may_take; loot := taken |}.
