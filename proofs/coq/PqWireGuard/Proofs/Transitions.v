(** The step functions as a relation: a step is taken on these inputs, and on no others. *)

From KemProof Require Export Library.TermFacts PqWireGuard.Protocol.

Inductive transition (r : run) : state -> term -> state -> list (action note) -> Prop :=
  | Linking c peer chosen :
      same peer (spk (host c)) = false ->
      transition r (Unlinked c) (Pair peer chosen) (first_step c (link_to c peer chosen)) []
  | I1 me l now (h := new_hello r me l now) :
      transition r (AtI1 me l) now (AtI2 me h)
        [Send (init_hello h (sid r) (ciphertext (spk_r l) (hedged me r))); Report (Greets h)]
  | R1_R2 me (h : hello) sid_i coins (s := new_session r me h) :
      transition r (AtR1 me h) (init_hello h sid_i (Encaps (spk me) (shk1 h) coins)) (AtR3 sid_i s)
        [Report (Greeted h); Send (resp_hello s (sid r) sid_i (ciphertext (spk_i h) (hedged me r)));
         Report (Answers s)]
  | I2 me (s : session) sid_r coins2 coins3 :
      ct2 s = Encaps (Pk (esk r)) (shk2 s) coins2 ->
      transition r (AtI2 me s) (resp_hello s sid_r (sid r) (Encaps (spk me) (shk3 s) coins3)) Connected
        [Send (init_conf s (sid r) sid_r); Report (Accepts Initiator s)]
  | R3 sid_i s :
      transition r (AtR3 sid_i s) (init_conf s sid_i (sid r)) Connected
        [Report (Stores s); Report (Accepts Responder s)].

Lemma screen_some l recipient kind input fields :
  screen l recipient kind input = Some fields -> input = packet l recipient kind fields.
Proof. now intros [? [= <-]]%check_some. Qed.

Lemma screen_packet l recipient kind fields : screen l recipient kind (packet l recipient kind fields) = Some fields.
Proof.
  unfold screen. cbn [packet message tuple fold_right]. fold (tuple fields). rewrite items_tuple. apply check_same.
Qed.

Lemma results_equal (next next' : state) (actions actions' : list (action note)) :
  Some (next, actions) = Some (next', actions') -> next = next' /\ actions = actions'.
Proof. now intros [=]. Qed.

Lemma R1_some me l input sid_i h :
  R1_read_hello me l input = Some (sid_i, h) ->
  l = h /\ exists coins, input = init_hello h sid_i (Encaps (spk me) (shk1 h) coins).
Proof.
  unfold R1_read_hello.
  destruct (screen _ _ _ _) as [[| ? [| ? [| ? [| ? [| ? []]]]]] |] eqn:screened; try discriminate.
  apply screen_some in screened as ->. intros (? & [coins ->]%decaps_some & rest)%bind_some.
  apply bind_some in rest as (? & ->%open_some & [-> rest]%check_some).
  apply bind_some in rest as (? & ->%open_some & [= <- <-]). split; [| exists coins]; reflexivity.
Qed.

Theorem step_is_transition r s input next actions :
  next_step r s input = Some (next, actions) -> transition r s input next actions.
Proof.
  destruct s as [c | me l | me h | me l | sid_i s |]; cbn [next_step].
  - destruct input; try discriminate. unfold take_peer. destruct (same _ _) eqn:other; [discriminate |].
    intros [<- <-]%results_equal. now constructor.
  - intros [<- <-]%results_equal. constructor.
  - unfold I2_read_response.
    destruct (screen _ _ _ _) as [[| sid_r [| ? [| ? [| ? [| ? []]]]]] |] eqn:screened; try discriminate.
    apply screen_some in screened as ->. intros [-> (k2 & [coins2 ->]%decaps_some & rest)%bind_some]%check_some.
    apply bind_some in rest as (k3 & [coins3 ->]%decaps_some & [-> [<- <-]%results_equal]%check_some).
    exact (I2 r me (Session h _ k2 k3) sid_r coins2 coins3 eq_refl).
  - intros ([sid_i h] & (-> & coins & ->)%R1_some & [<- <-]%results_equal)%bind_some. apply R1_R2.
  - unfold R3_read_confirmation.
    destruct (screen _ _ _ _) as [[| ? [| ? [| ? []]]] |] eqn:screened; try discriminate.
    apply screen_some in screened as ->.
    intros [-> [-> [-> [<- <-]%results_equal]%check_some]%check_some]%check_some. apply R3.
  - discriminate.
Qed.

Lemma unseal_seal key associated m : unseal key associated (seal key associated m) = Some m.
Proof. apply check_same. Qed.

Theorem transition_is_step r s input next actions :
  transition r s input next actions -> next_step r s input = Some (next, actions).
Proof.
  intros [c peer chosen other | | me [[l key k1] now] sid_i coins | me [h c2 k2 k3] sid_r coins2 coins3 made |];
    cbn [next_step].
  - unfold take_peer. now rewrite other.
  - reflexivity.
  - unfold R1_read_hello, init_hello, ltk, time. rewrite screen_packet. unfold spk. rewrite decaps_encaps.
    cbn [bind link_of offer_of epk shk1]. rewrite unseal_seal. cbn [bind]. now rewrite check_same, unseal_seal.
  - cbn in made. subst c2. unfold I2_read_response, resp_hello, spk. rewrite screen_packet, check_same.
    cbn [ct2]. rewrite !decaps_encaps. apply check_same.
  - unfold R3_read_confirmation, init_conf. now rewrite screen_packet, !check_same.
Qed.
