(** Which values each sealed field and each key binds. The terms are large as trees, so each lemma
    takes off a few layers and leaves the rest folded. *)

From KemProof Require Export Library.TermFacts PqWireGuard.Messages.

Lemma tuple_injective a : forall b, tuple a = tuple b -> a = b.
Proof. induction a; intros [] [=]; f_equal; auto. Qed.

Lemma hash_injective a b : hash a = hash b -> a = b.
Proof. now intros [= ?%tuple_injective]. Qed.

Lemma hashed_pair a b a' b' : hash [a; b] = hash [a'; b'] -> a = a' /\ b = b'.
Proof. now intros [=]. Qed.

Lemma kdf_injective n key input key' input' : kdf n key input = kdf n key' input' -> key = key' /\ input = input'.
Proof. now intros [= ? ?%tuple_injective]. Qed.

Lemma mixed_in n key a key' a' : kdf n key [a] = kdf n key' [a'] -> key = key' /\ a = a'.
Proof. now intros [=]. Qed.

Lemma seal_injective key ad m key' ad' m' : seal key ad m = seal key' ad' m' -> key = key' /\ ad = ad' /\ m = m'.
Proof. now intros [=]. Qed.

Lemma step4_binds n o o' :
  step4 n o = step4 n o' ->
  epk o = epk o' /\ shk1 o = shk1 o' /\ psk o = psk o' /\ profile_of o = profile_of o' /\
  (profile_of o = Repaired -> spk_i o = spk_i o' /\ spk_r o = spk_r o').
Proof.
  intros [[[_ ?]%mixed_in ?]%mixed_in [= ? names]]%kdf_injective. unfold identities in names.
  destruct (profile_of o), (profile_of o'); try discriminate; [easy | now injection names].
Qed.

Lemma time_binds h h' : time h = time h' -> h = h'.
Proof.
  intros ((? & ? & ? & ? & _)%step4_binds & [hashed sealed]%hashed_pair & ?)%seal_injective.
  apply hashed_pair in hashed as [[_ ?]%hashed_pair _].
  apply seal_injective in sealed as (_ & _ & [= ?]).
  destruct h as [[[]]], h' as [[[]]]. cbn in *. now subst.
Qed.

Lemma step9_binds n s s' :
  step9 n s = step9 n s' -> C4 s = C4 s' /\ ct2 s = ct2 s' /\ shk2 s = shk2 s' /\ shk3 s = shk3 s'.
Proof. now intros [[[[? ?]%mixed_in ?]%mixed_in ?]%mixed_in _]%mixed_in. Qed.

Lemma zero_binds s s' : zero s = zero s' -> s = s'.
Proof.
  intros ((_ & ? & ? & ?)%step9_binds & [hashed _]%hashed_pair & _)%seal_injective.
  apply hashed_pair in hashed as [[_ ?%time_binds]%hashed_pair _].
  destruct s, s'. cbn in *. now subst.
Qed.

Lemma conf_binds s s' : conf s = conf s' -> s = s'.
Proof. now intros (_ & [_ ?%zero_binds]%hashed_pair & _)%seal_injective. Qed.

(** The keys do not take the hash, so in the original profile they bind neither party. *)
Lemma keys_bind s s' :
  keys s = keys s' ->
  epk s = epk s' /\ shk1 s = shk1 s' /\ shk2 s = shk2 s' /\ shk3 s = shk3 s' /\ psk s = psk s' /\
  (profile_of s = Repaired -> spk_i s = spk_i s' /\ spk_r s = spk_r s').
Proof.
  intros first%(f_equal (hd nothing)). change (kdf 1 (C10 s) [] = kdf 1 (C10 s') []) in first.
  apply kdf_injective in first as [[(?%step4_binds & _ & ? & ?)%step9_binds _]%kdf_injective _]. tauto.
Qed.

(** * Pairs of keys *)

Lemma owner_some key p : owner key = Some p -> key = spk p.
Proof. destruct key as [| | | | | | | | [] | | | | | | | |]; try discriminate. now intros [= ->]. Qed.

Lemma unordered_commutes p key : unordered (spk p) key = unordered key (spk p).
Proof.
  unfold unordered. destruct (owner key) as [q |] eqn:owned; [| reflexivity].
  apply owner_some in owned as ->. cbn.
  destruct (Nat.leb_spec p q), (Nat.leb_spec q p); try reflexivity;
    [now rewrite (Nat.le_antisymm p q) | now destruct (Nat.lt_asymm p q)].
Qed.

Lemma unordered_cases a b : unordered a b = Pair a b \/ unordered a b = Pair b a.
Proof. unfold unordered. destruct (owner a), (owner b); try destruct (_ <=? _)%nat; auto. Qed.

Lemma default_psk_binds a b a' b' : default_psk a b = default_psk a' b' -> a = a' <-> b = b'.
Proof.
  intros [= equal]. destruct (unordered_cases a b), (unordered_cases a' b'); split; congruence.
Qed.
