(** Which values go into each packet and key, and which each binds. All of it is read off the
    specification's description of a handshake. *)

From KemProof Require Export Library.Equations Library.Decide PqWireGuard.Values.

Scheme Equality for profile.

Definition profiles : list profile := [Original; Repaired].

Lemma each_profile p : In p profiles.
Proof. destruct p; cbn; auto. Qed.

Definition EveryProfile (test : profile -> description -> bool) (objection : string) :=
  Every profiles (fun p => test p (described p)) (fun _ => objection).

Lemma in_profile {test objection} : EveryProfile test objection -> forall p, test p (described p) = true.
Proof. intros all p. exact (for_each all (each_profile p)). Qed.

Definition listed (names : list string) (x : string) : bool := existsb (String.eqb x) names.

Lemma listed_value (claim : string -> Prop) names x : Forall claim names -> listed names x = true -> claim x.
Proof. intros all (? & member & <-%String.eqb_eq)%existsb_exists. exact (proj1 (Forall_forall _ _) all _ member). Qed.

Definition binds (names : list string) (known : equations) : bool :=
  forallb (fun x => equal_by known (Var x) (Var x)) names.

Lemma bound_values {value value' known names} :
  hold this value this value' known -> binds names known = true -> map value names = map value' names.
Proof. intros held all. apply map_ext_in. intros x equal%(for_each all). exact (equal_by_sound held equal). Qed.

(** * Packets *)

Inductive kind := Greeting | Response | Confirmation.
Scheme Equality for kind.

Definition text_of (k : kind) : description -> term :=
  match k with Greeting => first_packet | Response => second_packet | Confirmation => third_packet end.

Definition all_packets : list (kind * profile) := list_prod [Greeting; Response; Confirmation] profiles.

Lemma each_packet k p : In (k, p) all_packets.
Proof. apply in_prod; [destruct k; cbn; auto | apply each_profile]. Qed.

Fixpoint fields (t : term) : list term := match t with Pair a b => fields a ++ fields b | _ => [t] end.

Definition fields_of (k : kind) (p : profile) : list term := fields (text_of k (described p)).

(** The packet has this value as a field, in the clear. *)
Definition has_field (k : kind) (x : string) :
  bool := forallb (fun p => existsb (same (Var x)) (fields_of k p)) profiles.

Lemma is_a_field {k x} p : has_field k x = true -> In (Var x) (fields_of k p).
Proof.
  intros all. pose proof (for_each all (each_profile p)) as found.
  now apply existsb_exists in found as (? & ? & <-%same_eq).
Qed.

(** * Keys *)

Definition key_texts : list term := flat_map (fun p => items (all_keys (described p))) profiles.

Lemma keys_are_derived :
  Every key_texts (fun t => match t with Expand _ _ _ => true | _ => false end)
    (fun _ => "step I2: a key of the session is no output of the KDF").
Proof. by_inspection. Qed.

Lemma session_key_form s n :
  session_key s n = nothing \/
  exists a b c, In (Expand a b c) key_texts /\ session_key s n = fill this (value_of s []) (Expand a b c).
Proof.
  unfold session_key, part, key_number.
  destruct (nth_in_or_default (n - 1) (items (all_keys (described (profile_of s)))) nothing) as [member | ->];
    [right | now left].
  assert (listed : In (nth (n - 1) (items (all_keys (described (profile_of s)))) nothing) key_texts)
    by (apply in_flat_map; eauto using each_profile).
  pose proof (for_each keys_are_derived listed) as form. destruct (nth _ _ _); try discriminate form. eauto.
Qed.

Lemma keys_take_the_secrets :
  EveryProfile (fun p d => forallb (fun p' => if_equal (key_number 1 d) (key_number 1 (described p')) (fun known =>
      binds ["epk"; "shk1"; "shk2"; "shk3"; "psk"] known &&&
      (profile_beq p Repaired ==> binds ["spk_i"; "spk_r"] known))) profiles)
    "step I2: the keys do not bind epk, the three shared secrets, the psk, and in the repaired profile both parties".
Proof. by_inspection. Qed.

(** The keys do not take the hash, so in the original profile they bind neither party. *)
Lemma keys_bind s s' :
  keys s = keys s' ->
  epk s = epk s' /\ shk1 s = shk1 s' /\ shk2 s = shk2 s' /\ shk3 s = shk3 s' /\ psk s = psk s' /\
  (profile_of s = Repaired -> spk_i s = spk_i s' /\ spk_r s = spk_r s').
Proof.
  intros first%(f_equal (hd nothing)).
  destruct (if_equal_sound
    (for_each (in_profile keys_take_the_secrets (profile_of s)) (each_profile (profile_of s'))) first)
    as (known & held & [secrets%(bound_values held) parties]%both_true).
  injection secrets as ? ? ? ? ?. repeat (split; [assumption |]). intros repaired. rewrite repaired in parties.
  apply (bound_values held) in parties. now injection parties.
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
