(** A role as the extractor prints it, and the step function that it stands for. *)

From KemProof Require Export Library.Trace Library.Primitives.

(** * Unknowns *)

(** In the text of a role, each random value is made by the run that follows the text. *)
Definition this : run := 0.

Definition party_in (key : term) : party := match key with LongTermKey p => p | _ => 0 end.

(** What a term of a role's text is for run [r], given the value of each unknown. *)
Fixpoint fill (r : run) (value : string -> term) (t : term) : term :=
  match t with
  | Var x => value x
  | KeyOf x => LongTermKey (party_in (value x))
  | Const _ | Name _ | LongTermKey _ => t
  | EphemeralKey _ => EphemeralKey r
  | Nonce _ purpose => Nonce r purpose
  | SharedSecret _ purpose a => SharedSecret r purpose (fill r value a)
  | Secret purpose a => Secret purpose (fill r value a)
  | Pk a => Pk (fill r value a)
  | Hash a => Hash (fill r value a)
  | Pair a b => Pair (fill r value a) (fill r value b)
  | Seal a b => Seal (fill r value a) (fill r value b)
  | Extract a b => Extract (fill r value a) (fill r value b)
  | Hmac a b => Hmac (fill r value a) (fill r value b)
  | Encaps a b c => Encaps (fill r value a) (fill r value b) (fill r value c)
  | Expand a b c => Expand (fill r value a) (fill r value b) (fill r value c)
  end.

(** The values that a run has for its unknowns. *)
Definition memory := list (string * term).

Fixpoint recall (known : memory) (x : string) : option term :=
  match known with
  | [] => None
  | (y, t) :: older => if String.eqb x y then Some t else recall older x
  end.

Definition value_in (known : memory) (x : string) : term :=
  match recall known x with Some t => t | None => nothing end.

Definition argument (place : nat) (t : term) : term :=
  nth place match t with
            | SharedSecret _ _ a | Secret _ a | Pk a | Hash a => [a]
            | Pair a b | Seal a b | Extract a b | Hmac a b => [a; b]
            | Encaps a b c | Expand a b c => [a; b; c]
            | _ => []
            end nothing.

(** Each unknown that has no value yet takes what stands in its place in the input. *)
Fixpoint learn (form input : term) (known : memory) : memory :=
  match form with
  | Var x | KeyOf x => if recall known x then known else (x, input) :: known
  | SharedSecret _ _ a | Secret _ a | Pk a | Hash a => learn a (argument 0 input) known
  | Pair a b | Seal a b | Extract a b | Hmac a b =>
      learn b (argument 1 input) (learn a (argument 0 input) known)
  | Encaps a b c | Expand a b c =>
      learn c (argument 2 input) (learn b (argument 1 input) (learn a (argument 0 input) known))
  | _ => known
  end.

(** * Processes *)

Section Process.
  (** A [report] stands in a role's text. With its terms filled in, it is a [note] of the trace. *)
  Context {report note : Type} (instance : (term -> term) -> report -> note).

  (** A step reads an input of this form, which holds all of its checks, and then acts. Each action
      has the label that the specification gives it. *)
  Inductive process :=
    | Step (label : string) (form : term) (actions : list (string * action report)) (next : process)
    | Either (first second : process)
    | Stop.

  Definition perform (filled : term -> term) (a : string * action report) : action note :=
    match snd a with
    | Send message => Send (filled message)
    | Report what => Report (instance filled what)
    | Verify what => Verify (instance filled what)
    end.

  Fixpoint take_step (r : run) (p : process) (known : memory) (input : term) :=
    match p with
    | Step _ form actions next =>
        let known := learn form input known in
        let filled := fill r (value_in known) in
        require input == filled form in Some ((next, known), map (perform filled) actions)
    | Either first second =>
        match take_step r first known input with None => take_step r second known input | taken => taken end
    | Stop => None
    end.

  Definition role_named (roles : list (string * process)) (name : string) : process :=
    match find (fun role => String.eqb name (fst role)) roles with Some role => snd role | None => Stop end.

  (** The attacker starts runs of these roles, by their names. *)
  Definition protocol_of {compromise} roles allowed (loot : compromise -> term) :=
    {| start := fun name => (role_named roles name, [] : memory);
       step := fun r state => take_step r (fst state) (snd state);
       permits := fun _ _ => true; allowed := allowed; loot := loot |}.
End Process.

Arguments process : clear implicits.

Infix "<|>" := Either (at level 61, right associativity).
