(* The theorems that give the main ones their meaning: the model is the specification's, the
   axioms can be met, and the game is not empty. *)
require import AllCore List Distr StdOrder.
require import WgPrimitives WgHandshake WgParties WgGame WgConformance WgHandshakes WgWitnesses.
require WgConforming WgInstance WgHonestRun WgBrokenAead.

(* On any packets, each role sends, accepts and refuses as the specification's does. *)
lemma original_secret_conforms : variant = (Original, true) => conforms original_secret_handshake.
proof. exact WgConforming.original_secret_conforms. qed.

lemma original_default_conforms : variant = (Original, false) => conforms original_default_handshake.
proof. exact WgConforming.original_default_conforms. qed.

lemma repaired_secret_conforms : variant = (Repaired, true) => conforms repaired_secret_handshake.
proof. exact WgConforming.repaired_secret_conforms. qed.

lemma repaired_default_conforms : variant = (Repaired, false) => conforms repaired_default_handshake.
proof. exact WgConforming.repaired_default_conforms. qed.

(* One choice of primitives meets all three axioms, and its ephemeral KEM and AEAD work. *)
lemma axioms_can_be_met :
  1 < WgInstance.Toy.max_parties /\ 0 < WgInstance.Toy.max_runs /\ 0 < WgInstance.Toy.max_psks /\
  is_lossless WgInstance.Toy.random_key /\ WgInstance.Toy.ephemeral_error = 0%r /\
  (forall ssk coins, let sent = WgInstance.Toy.encapsulate (WgInstance.Toy.public_key ssk) coins in
     WgInstance.Toy.decapsulate ssk sent.`1 = sent.`2) /\
  forall k h t, WgInstance.Toy.unseal k h (WgInstance.Toy.seal k h (Some t)) = Some t.
proof.
rewrite WgInstance.Toy.random_key_lossless WgInstance.toy_kem_never_fails /=.
by do !split=> //; exact WgInstance.Toy.long_term_kem_correct.
qed.

(* In either profile and role, an honest handshake reaches a Test that is fresh for the given reason,
   though every secret may leak that this reason does not need. *)
lemma honest_run_is_fresh r real &m :
  opens_what_is_sealed => 1 < max_parties => !needs_forgery r =>
  !has (mem Script.leaks{m}) (spared r Script.tested{m}) => Script.expects{m} = predT =>
  1%r - (ephemeral_error + same_name) <= Pr[Secrecy(Eavesdropper).main([r], real) @ &m : res].
proof. by move=> ? ? ? ? expects; apply WgHonestRun.honest_run => // s x; rewrite expects; case: real. qed.

(* If the KDF is constant, an eavesdropper tells the keys from random, for each of those reasons. *)
lemma constant_keys_are_told_from_random r constant &m :
  opens_what_is_sealed => 1 < max_parties => !needs_forgery r => (forall c x o, kdf c x o = constant) =>
  Script.leaks{m} = [] => Script.expects{m} = pred1 (Keys [constant; constant; constant]) =>
  1%r - (ephemeral_error + same_name) - mu1 random_key constant <=
  Pr[Secrecy(Eavesdropper).main([r], true) @ &m : res] - Pr[Secrecy(Eavesdropper).main([r], false) @ &m : res].
proof.
move=> opens two secrecy broken unleaked expects.
apply RealOrder.ler_sub; last exact WgHonestRun.random_is_not_constant.
apply WgHonestRun.honest_run => //; first by rewrite unleaked hasPn.
move=> s x; rewrite expects /keys_of; move: (view_of _ _) (shares_of _ _) => v z.
by cbv delta; rewrite !broken.
qed.

(* With an AEAD that ignores its key, a run accepts with no partner, and its Test counts. *)
lemma authentication_can_apply :
  forall real &m, aead_ignores_keys => 1 < max_parties =>
  1%r - (ephemeral_error + same_name) <= Pr[Secrecy(Impostor).main([ByAuthentication], real) @ &m : res].
proof. exact WgBrokenAead.impostor_is_fresh. qed.

(* If a secret can also be sent again to another key, a run accepts with a wrong partner. *)
lemma binding_can_apply :
  forall real &m, opens_what_is_sealed => aead_ignores_keys => secret_ignores_public_key => 2 < max_parties =>
  1%r - (ephemeral_error + 2%r * same_name) <= Pr[Secrecy(Misbinder).main([ByBinding], real) @ &m : res].
proof. exact WgBrokenAead.misbinder_is_fresh. qed.
