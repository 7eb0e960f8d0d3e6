(** What a run takes its handshake to be, and what it reports. *)

From KemProof Require Export Library.Role PqWireGuard.Primitives.

Inductive profile := Original | Repaired.
Inductive role := Initiator | Responder.

(** Each record extends the one before it. *)
Record link := Link { profile_of : profile; spk_i : term; spk_r : term; psk : term }.
Record offer := Offer { link_of :> link; epk : term; shk1 : term }.
Record hello := Hello { offer_of :> offer; timestamp : term }.
Record session := Session { hello_of :> hello; ct2 : term; shk2 : term; shk3 : term }.

(** What stands in a trace, for the sake of the claims. *)
Inductive note :=
  | Greets (h : hello)                          (* I1 *)
  | Greeted (h : hello)                         (* R1 *)
  | Answers (s : session)                       (* R2 *)
  | Stores (s : session)                        (* R3: its timestamp *)
  | Accepts (as_role : role) (s : session)      (* I2 and R3: its [keys] *)
  | NewTimestamp (h : hello).                   (* the condition that it is later than the stored one *)

(** What stands in a role's text. [Proofs/Transitions.v] shows that these keys are the session's [keys]. *)
Inductive report := Note (n : note) | Keys (as_role : role) (s : session) (all : term) | IsNew (h : hello).

Notation process := (process report).

Section Instance.
  Variable f : term -> term.

  Let in_hello (h : hello) : hello :=
    let l := Link (profile_of h) (f (spk_i h)) (f (spk_r h)) (f (psk h)) in
    Hello (Offer l (f (epk h)) (f (shk1 h))) (f (timestamp h)).

  Let in_session (s : session) : session := Session (in_hello s) (f (ct2 s)) (f (shk2 s)) (f (shk3 s)).

  Definition instance (what : report) : note :=
    match what with
    | Note (Greets h) => Greets (in_hello h)
    | Note (Greeted h) => Greeted (in_hello h)
    | Note (Answers s) => Answers (in_session s)
    | Note (Stores s) => Stores (in_session s)
    | Note (Accepts as_role s) | Keys as_role s _ => Accepts as_role (in_session s)
    | Note (NewTimestamp h) | IsNew h => NewTimestamp (in_hello h)
    end.
End Instance.

(** The packets and keys of a handshake, with an unknown for each of a [session]'s values, and for
    [sid_i], [sid_r], [ct1] and [ct3]. *)
Record description := Description {
  first_packet : term; second_packet : term; third_packet : term;
  ltk_key : term; m1_key_to_responder : term; m1_key_to_initiator : term;
  all_keys : term
}.
