(** Any protocol, run by any number of parties any number of times, on a network that
    belongs to the attacker. *)

From KemProof Require Export Library.Attacker.

Section Trace.
  (** A protocol says how a run can start, what it remembers, what it reports for the
      sake of the claims, and what the attacker may ask to be given. *)
  Context {config state note compromise : Type}.

  (** [Verify] is a condition of the step, on what outlasts a run. *)
  Inductive action := Send (message : term) | Report (what : note) | Verify (condition : note).

  Inductive event :=
    | Received (actor : run) (message : term)
    | By (actor : run) (what : action)
    | Compromised (what : compromise).

  Record protocol := {
    start : config -> state;
    (** A run takes one message. If a check fails there is no step, and the attacker may retry. *)
    step : run -> state -> term -> option (state * list action);
    (** A check against what outlasts a run, such as a clock. It too must pass, for each action of a step. *)
    permits : list event -> action -> bool;
    allowed : list event -> compromise -> Prop;
    loot : compromise -> term
  }.

  Record world := { runs : run -> option state; trace : list event }.

  Definition nothing_yet : world := {| runs := fun _ => None; trace := [] |}.

  Definition extend (w : world) (r : run) (s : state) (events : list event) : world :=
    {| runs := fun other => if Nat.eqb other r then Some s else runs w other;
       trace := trace w ++ events |}.

  Definition after_compromise (w : world) (c : compromise) : world :=
    {| runs := runs w; trace := trace w ++ [Compromised c] |}.

  Variable P : protocol.

  Definition seen (w : world) (t : term) : Prop :=
    (exists r, In (By r (Send t)) (trace w)) \/
    (exists c, In (Compromised c) (trace w) /\ t = loot P c).

  Definition knows (w : world) : term -> Prop := derives (seen w).

  (** The attacker starts runs, hands them any term that it knows, and compromises. *)
  Inductive move (w : world) : world -> Prop :=
    | Start r c :
        runs w r = None ->
        move w (extend w r (start P c) [])
    | Deliver r s input next actions :
        runs w r = Some s -> knows w input -> step P r s input = Some (next, actions) ->
        forallb (permits P (trace w)) actions = true ->
        move w (extend w r next (Received r input :: map (By r) actions))
    | Compromise c :
        allowed P (trace w) c ->
        move w (after_compromise w c).

  Inductive evolves (w : world) : world -> Prop :=
    | Now : evolves w w
    | Later w1 w2 : evolves w w1 -> move w1 w2 -> evolves w w2.

  Definition reachable : world -> Prop := evolves nothing_yet.

  Definition reported (w : world) (r : run) (what : note) : Prop := In (By r (Report what)) (trace w).

  Definition compromised (w : world) (c : compromise) : Prop := In (Compromised c) (trace w).
End Trace.

Arguments action : clear implicits.
Arguments event : clear implicits.
Arguments protocol : clear implicits.
Arguments world : clear implicits.
