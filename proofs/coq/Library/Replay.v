(** Concrete traces. A list of moves is played against the real definitions, and each input is
    first checked to be something that the attacker can derive. *)

From KemProof Require Export Library.TermFacts Library.TraceFacts.

(** * A sound, and not complete, test for what the attacker can derive *)

Fixpoint can_build (known : list term) (t : term) : bool :=
  if existsb (same t) known then true else
  match t with
  | Const _ | Name _ | Pk (LongTermKey _) => true
  | Pk a | Hash a => can_build known a
  | Pair a b | Seal a b | Extract a b | Hmac a b => can_build known a && can_build known b
  | Encaps a b c | Expand a b c => can_build known a && can_build known b && can_build known c
  | _ => false
  end.

(** All that can be taken out of [t] with these terms at hand. *)
Fixpoint parts (known : list term) (t : term) : list term :=
  match t with
  | Const _ | Name _ => []
  | Pair a b => parts known a ++ parts known b
  | Seal key m => t :: if can_build known key then parts known m else []
  | Encaps (Pk sk) ss _ => t :: if can_build known sk then parts known ss else []
  | _ => [t]
  end.

Fixpoint analyse (rounds : nat) (seen : list term) : list term :=
  match rounds with 0 => [] | S fewer => let known := analyse fewer seen in flat_map (parts known) seen end.

Definition can_derive (seen : list term) (t : term) : bool :=
  can_build seen t || can_build (analyse 4 seen) t.

Section Soundness.
  Variable seen : term -> Prop.
  Let all_derived := Forall (derives seen).

  Lemma found_is_derived known t : all_derived known -> existsb (same t) known = true -> derives seen t.
  Proof. intros all (u & member & ->%same_eq)%existsb_exists. eapply Forall_forall; eassumption. Qed.

  Lemma can_build_sound known t : all_derived known -> can_build known t = true -> derives seen t.
  Proof.
    intros all. induction t; cbn [can_build];
      (destruct (existsb _ known) eqn:found; [intros _; exact (found_is_derived _ _ all found) |]);
      try discriminate; rewrite ?andb_true_iff; intros built.
    4: { destruct t; try apply AnyPublicKey; apply MakePk; auto. }
    all: decompose [and] built; constructor; solve [auto 2].
  Qed.

  Lemma parts_sound known t : all_derived known -> derives seen t -> all_derived (parts known t).
  Proof.
    intros all. unfold all_derived. induction t; intros derived; cbn [parts]; auto.
    - apply Forall_app. split; [eapply IHt1, TakeFirst | eapply IHt2, TakeSecond]; exact derived.
    - destruct t1; auto. constructor; [exact derived |].
      destruct (can_build known t1) eqn:key; [| constructor].
      exact (IHt2 (TakeSecret _ _ _ _ derived (can_build_sound _ _ all key))).
    - constructor; [exact derived |]. destruct (can_build known t1) eqn:key; [| constructor].
      exact (IHt2 (TakeMessage _ _ _ derived (can_build_sound _ _ all key))).
  Qed.

  Lemma can_derive_sound terms t : all_derived terms -> can_derive terms t = true -> derives seen t.
  Proof.
    intros all [direct | built]%orb_true_iff; [exact (can_build_sound _ _ all direct) |].
    revert built. apply can_build_sound. generalize 4. intros rounds. induction rounds; [constructor |].
    apply Forall_flat_map. eapply Forall_impl; [| exact all]. intros. now apply parts_sound.
  Qed.
End Soundness.

(** * Playing moves *)

Section Replay.
  Context {config state note compromise : Type} (P : protocol config state note compromise).
  Notation World := (world state note compromise).

  Variable is_allowed : list (event note compromise) -> compromise -> bool.
  Hypothesis is_allowed_sound : forall events c, is_allowed events c = true -> allowed P events c.

  Inductive attacker_move :=
    | Begin (r : run) (c : config)
    | Hand (r : run) (input : term)
    | Take (c : compromise).

  Definition terms_seen (w : World) : list term :=
    flat_map (fun e => match e with By _ (Send t) => [t] | Compromised c => [loot P c] | _ => [] end)
      (trace w).

  Definition surely_knows (w : World) (t : term) : bool := can_derive (terms_seen w) t.

  Lemma surely_knows_sound w t : surely_knows w t = true -> knows P w t.
  Proof.
    apply can_derive_sound, Forall_forall. intros u (e & happened & shown)%in_flat_map. apply Seen.
    destruct e as [| r [] | c]; try contradiction; destruct shown as [<- | []]; [left | right]; eauto.
  Qed.

  (** A move that the definitions do not permit changes nothing. *)
  Definition play_one (w : World) (m : attacker_move) : World :=
    match m with
    | Begin r c => match runs w r with None => extend w r (start P c) [] | Some _ => w end
    | Hand r input =>
        match (let? s := runs w r in if surely_knows w input then step P r s input else None) with
        | Some (next, actions) =>
            if forallb (permits P (trace w)) actions
            then extend w r next (Received r input :: map (By r) actions) else w
        | None => w
        end
    | Take c => if is_allowed (trace w) c then after_compromise w c else w
    end.

  Definition play (w : World) (moves : list attacker_move) : World := fold_left play_one moves w.

  Lemma play_one_evolves w m : evolves P w (play_one w m).
  Proof.
    assert (one : forall w', move P w w' -> evolves P w w') by (intros; econstructor; [constructor | easy]).
    destruct m as [r c | r input | c]; cbn [play_one].
    - destruct (runs w r) eqn:idle; [constructor | now apply one, Start].
    - destruct (runs w r) as [s |] eqn:running; [cbn [bind] | constructor].
      destruct (surely_knows w input) eqn:known; [| constructor].
      destruct (step P r s input) as [[next actions] |] eqn:stepped; [| constructor].
      destruct (forallb _ actions) eqn:permitted; [| constructor].
      eapply one, Deliver; eauto using surely_knows_sound.
    - destruct (is_allowed (trace w) c) eqn:ok; [| constructor]. apply one, Compromise. auto.
  Qed.

  Theorem play_evolves moves : forall w, evolves P w (play w moves).
  Proof.
    induction moves; intros w; [constructor |].
    eapply evolves_trans; [apply play_one_evolves | apply IHmoves].
  Qed.
End Replay.

(** Runs a test once, in the kernel. *)
Ltac by_computation := vm_cast_no_check (eq_refl true).
