(** The attacker's moves in the concrete traces. Run 0 is a client and run 1 a server. *)

From KemProof Require Export Kemtls.Witnesses.Checks Kemtls.Proofs.Session Kemtls.Conformance.

(** A session in which each role is either our run, or played by the attacker with its own values. *)
Definition session_with (v : variant) (real_client real_server : bool) : session :=
  let pk_e := Pk (if real_client then EphemeralKey 0 else Name 20) in
  {| variant_of := v; client := the_client; server := the_server;
     server_name := Name the_server; pk_e := pk_e;
     offer := Name algorithms; choice := Name algorithms; kems := Name algorithms;
     client_nonce := if real_client then nonce_of 0 else Name 21;
     session_id := if real_client then session_id_of 0 else Name 26;
     server_nonce := if real_server then nonce_of 1 else Name 22;
     ss_e := if real_server then SharedSecret 1 "ss_e" pk_e else Name 23;
     ss_S := if real_client then SharedSecret 0 "ss_S" (public_key the_server) else Name 24;
     ss_C := if real_server then SharedSecret 1 "ss_C" (public_key the_client) else Name 25;
     coins_e := Const "coins"; coins_S := Const "coins"; coins_C := Const "coins" |}.

Notation Move := (@attacker_move config compromise).

Definition begin (r : run) (as_role : role) (v : variant) : Move :=
  Begin r match as_role, is_pdk v with
          | Client, false => FullClient the_client the_server algorithms
          | Server, false => FullServer the_server (is_mutual v) algorithms algorithms
          | Client, true => PdkClient the_client the_server (is_mutual v) the_server algorithms
          | Server, true => PdkServer the_server algorithms
          end.

(** What a role must be handed to take each of its steps in this session. *)
Definition inputs (as_role : role) (s : session) : list Move :=
  flat_map (fun i => match i with Gets p => [Hand (run_of as_role) (wire s p)] | _ => [] end)
    (concat (script as_role (variant_of s))).

(** The first side takes so many steps, then the second, and so on. *)
Fixpoint take_turns (turns : list nat) (first second : list Move) : list Move :=
  match turns with
  | [] => []
  | steps :: turns => firstn steps first ++ take_turns turns second (skipn steps first)
  end.

(** The attacker passes on each message as it is. *)
Definition honest (v : variant) : list Move :=
  let s := session_with v true true in
  let turns := match v with
               | Sauth => [1; 2; 4; 4; 1]
               | Mutual => [1; 2; 4; 2; 2; 2; 1]
               | PdkSauth => [1; 4; 4; 1]
               | PdkMutual => [1; 5; 5; 1]
               end in
  [begin 0 Client v; begin 1 Server v] ++ take_turns turns (inputs Client s) (inputs Server s).

Definition last_message_dropped (v : variant) : list Move := removelast (honest v).

(** One honest run takes so many steps, and the attacker plays its peer. *)
Definition alone (as_role : role) (v : variant) (steps : nat) : list Move :=
  let s := session_with v (role_beq as_role Client) (role_beq as_role Server) in
  begin (run_of as_role) as_role v :: firstn steps (inputs as_role s).

Definition reveal_of (s : session) (stage : nat) := RevealKey (sid_at s stage) (key_at s stage).
