(** The three reasons why a stage key is secret: an honest hello, an honest peer, and an honest owner. *)

From KemProof Require Export Kemtls.Proofs.Invariant Kemtls.Proofs.Match.

(** The term is a shared secret that this run, or the other one, encapsulated to the key. *)
Definition is_for (known : equations) (key t : term) : bool :=
  match t with SharedSecret _ _ to => same to key | _ => false end |||
  existsb (fun e => match snd e with SharedSecret _ _ to => same (fst e) t &&&
    equal_by known key to | _ => false end) known.

Definition rests_on (known : equations) (secret key : term) : bool := existsb (is_for known key) (ingredients secret).

(** The test passes on the public key in this chain. *)
Definition on_key (chain : term) (test : term -> bool) : bool :=
  let (name, key) := (argument 0 (argument 1 chain), argument 1 (argument 1 chain)) in
  same chain (certificate name key) &&& test key.

Lemma key_is_safe {w r value chain test} :
  on_key chain test = true -> uncorrupted w (fill r value chain) ->
  exists key p, test key = true /\ fill r value key = Pk (LongTermKey p) /\ ~ compromised w (Corrupt p).
Proof. intros [form%same_eq ?]%both_true (? & p & equal & ?). rewrite form in equal. injection equal. eauto 6. Qed.

Definition is_ephemeral (known : equations) (key : term) : bool :=
  same key (Pk (EphemeralKey this)) ||| equal_by known key (Pk (EphemeralKey this)).

Definition hellos_said : list term :=
  flat_map (fun h => flat_map (fun what => match what with Said hello => [hello] | _ => [] end) (notes (newest h)))
    all_histories.

(** The run has heard a hello, and the test passes whichever honest run said it. *)
Definition if_passive (h : history) (test : term -> equations -> bool) : bool :=
  existsb (fun what => match what with
                       | Heard hello pk_e => forallb (fun said => if_equal hello said (test pk_e)) hellos_said
                       | _ => false
                       end) (notes h).

Definition rests_on_peer (h : history) (n : attempt) (secret : term) : bool :=
  existsb (fun what => match what with Peer m chain => (m =? n)%nat &&&
    on_key chain (rests_on [] secret) | _ => false end)
    (notes h).

Definition rests_on_owner (h : history) (secret : term) : bool :=
  if_passive h (fun _ known =>
    existsb (fun what => match what with Owner chain => on_key chain (rests_on known secret) | _ => false end)
      (notes h)).

Lemma keys_take_the_ephemeral_secret :
  EveryPlace (fun h a => is_early a |||
                         if_passive h (fun pk_e known => is_ephemeral known pk_e &&&
                           rests_on known (secret_in (key_of a)) pk_e))
             (fun _ _ => ["with a key that does not rest on the ephemeral secret of the hellos"]).
Proof. by_inspection. Qed.

Section OneRun.
  Context {w r value h} (R : reachable kemtls w) (T : took w r value h).

  Lemma key_is_exposed {r' value' known secret key sk} :
    hold r value r' value' known -> rests_on known secret key = true -> exposed w (fill r value secret) ->
    fill r value key = Pk sk -> exposed w sk.
  Proof.
    intros held (i & member & found)%existsb_exists whole public.
    pose proof (exposed_ingredient w R _ _ _ whole _ member) as part. unfold is_for in found.
    destruct (match i with SharedSecret _ _ _ => _ | _ => _ end) eqn:own.
    - destruct i; try discriminate own. apply same_eq in own as ->. cbn in part. now rewrite public in part.
    - apply existsb_exists in found as ([mine theirs] & equal%held & found). destruct theirs; try discriminate found.
      apply both_true in found as [<-%same_eq to%(equal_by_sound held)]. cbn [fst] in part. rewrite equal in part.
      cbn in part. now rewrite <- to, public in part.
  Qed.

  Lemma hello_was_said {test} :
    passive w r -> if_passive h test = true ->
    exists hello pk_e r' value' known,
      reported w r (Heard hello (fill r value pk_e)) /\ hold r value r' value' known /\ test pk_e known = true.
  Proof.
    intros passive ([] & heard%(was_reported T) & all)%existsb_exists; try discriminate all.
    destruct (passive _ _ heard) as [r' said]. destruct (all_reports R r') as (value' & whole & T' & texts & _).
    destruct (texts _ said) as ([| | text | | |] & member & equal); try discriminate equal. injection equal as equal.
    destruct (when_newest T' member) as (h' & _ & is_history & in_step).
    assert (listed : In text hellos_said).
    { apply in_flat_map. exists h'. split; [exact is_history |]. apply in_flat_map. exists (Said text). cbn [In]. auto.
      }
    destruct (if_equal_sound (for_each all listed) equal) as (known & ? & ?). eauto 8.
  Qed.

  Lemma peer_keeps_secret {n secret} :
    rests_on_peer h n secret = true -> peer_uncorrupted w r n -> ~ exposed w (fill r value secret).
  Proof.
    intros ([] & named%(was_reported T) & found)%existsb_exists safe whole; try discriminate found.
    apply both_true in found as [->%Nat.eqb_eq found].
    destruct (key_is_safe found (safe _ named)) as (key & p & rests & public & kept).
    exact (kept (key_is_exposed (none_hold _ _ r value) rests whole public)).
  Qed.

  Lemma owner_keeps_secret {secret} :
    rests_on_owner h secret = true -> passive w r -> owner_uncorrupted w r -> ~ exposed w (fill r value secret).
  Proof.
    intros test passive safe whole.
    destruct (hello_was_said passive test) as (_ & _ & r' & value' & known & _ & held & found).
    apply existsb_exists in found as ([] & named%(was_reported T) & found); try discriminate found.
    destruct (key_is_safe found (safe _ named)) as (key & p & rests & public & kept).
    exact (kept (key_is_exposed held rests whole public)).
  Qed.
End OneRun.

Theorem secret_if_passive {w r value h a} :
  reachable kemtls w -> accepts_at w r value h a -> is_early a = false -> passive w r -> ephemeral_unrevealed w r ->
  ~ exposed w (fill r value (secret_in (key_of a))).
Proof.
  intros R A late passive safe whole. pose proof (at_this_place keys_take_the_ephemeral_secret A) as test.
  cbv beta in test. rewrite late in test.
  destruct (hello_was_said R A passive test)
    as (hello & pk_e & r' & value' & known & heard & held & [fresh rests]%both_true).
  assert (exists maker, fill r value pk_e = Pk (EphemeralKey maker)) as [maker public].
  { unfold is_ephemeral in fresh. destruct (same pk_e _) eqn:own.
    - apply same_eq in own as ->. now exists r.
    - exists r'. exact (equal_by_sound held fresh). }
  rewrite public in heard. exact (safe _ _ heard (key_is_exposed R held rests whole public)).
Qed.
