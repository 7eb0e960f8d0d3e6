(** Clocks, and the timestamp that a responder stores. Both outlast a run, so both are read from all
    that runs have reported so far. *)

From KemProof Require Export PqWireGuard.Values.

(** A timestamp is a number. Any other term counts as the earliest. *)
Definition instant (h : hello) : nat := match timestamp h with Name n => n | _ => 0 end.

(** What a right clock reads. Each report takes one tick. *)
Definition present (past : list note) : term := Name (length past).

Definition same_link (a b : link) : bool :=
  match profile_of a, profile_of b with
  | Original, Original | Repaired, Repaired => same (tuple [spk_i a; spk_r a; psk a]) (tuple [spk_i b; spk_r b; psk b])
  | _, _ => false
  end.

(** What the responder stored last for this peer. *)
Definition latest (past : list note) (l : link) : option nat :=
  fold_left (fun kept n => match n with
                           | Stores s => if same_link s l then Some (instant s) else kept
                           | _ => kept
                           end) past None.

Definition is_new (past : list note) (h : hello) : bool :=
  match latest past h with Some stored => (stored <? instant h)%nat | None => true end.
