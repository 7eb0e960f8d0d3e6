(* With its hash as a random oracle, Dagger is IND-CPA on success if its encryption is IND-CPA. The secret
   is random unless the attacker asks for the message, and that is unlikely whether decryption works or not. *)
require import AllCore List Distr FMap StdOrder.
require import Tables WgPrimitives WgPlans WgAssumptions WgDagger WgDaggerReductions.
import RealOrder.

lemma fixed_hash_game (B <: HashAttacker {-Hashes}) real a &m : ephemeral_kem_is_dagger =>
  Pr[DaggerOnSuccess(FixedHash, B).main(real, a) @ &m : res] =
  Pr[CpaOnSuccess(WithFixedHash(B)).main(real, a) @ &m : res].
proof.
move=> [encapsulates decapsulates]; byequiv => //; proc; inline *; wp; call (: ={Hashes.asked}); first by sim.
by auto => |> esk _ e _ random _; rewrite /ephemeral_kem_works /= decapsulates encapsulates.
qed.

section.

declare module B <: HashAttacker {-Hashes, -RandomOracle, -Choice}.

declare axiom B_ends (H <: Hash {-B}) : islossless H.hash => islossless B(H).guess.

(* The oracle knows nothing of the challenge. `spare` and `other` stand for the two hashes that the game takes. *)
local module Unrelated = {
  var message, ss, spare, other : key
  var decrypts : bool

  proc main(advice : advice) : bool = {
    var esk, e, ct, guess;
    RandomOracle.init();
    Hashes.asked <- [];
    esk <$ random_key;
    e <$ random_key;
    ss <$ random_key;
    spare <$ random_key;
    message <- (expand e).`1;
    ct <- encrypt (ephemeral_key esk) message (expand e).`2;
    decrypts <- decrypt esk ct = message;
    guess <@ B(Limited(RandomOracle)).guess(advice, ephemeral_key esk, ct, ss);
    other <$ random_key;
    return guess /\ decrypts /\ !(message \in Hashes.asked);
  }
}.

local lemma until_asked (b : bool) : equiv [DaggerOnSuccess(RandomOracle, B).main ~ Unrelated.main :
  ={glob B} /\ arg{1} = (b, arg{2}) ==>
  (res{2} => res{1}) /\
  (res{1} => (res \/ Unrelated.message \in Hashes.asked \/
              Unrelated.other = if b then Unrelated.ss else Unrelated.spare){2})].
proof.
have ll := random_key_lossless; proc; swap{2} 11 -4.
call (: !Unrelated.decrypts \/ Unrelated.message \in Hashes.asked,
        ={Hashes.asked} /\
        forall x, x <> Unrelated.message{2} => RandomOracle.table{1}.[x] = RandomOracle.table{2}.[x]).
- exact B_ends.
- by proc; sp; if => //; inline *; auto => |>; smt(store_get).
- by move=> &2 _; islossless.
- by move=> &1; proc; inline *; sp; if; auto => /#.
inline *; case @[ambient]: b => _ /=.
- by swap{2} 6 -1; auto => |> esk _ e _ random _ y _ y' _; rewrite !store_get !emptyE /=; smt(store_get emptyE).
by auto => |> esk _ e _ random _ y _ y' _; rewrite !store_get !emptyE /=; smt(store_get emptyE).
qed.

local lemma close_to_unrelated (b : bool) a &m :
  0%r <= Pr[DaggerOnSuccess(RandomOracle, B).main(b, a) @ &m : res] - Pr[Unrelated.main(a) @ &m : res] <=
  Pr[Unrelated.main(a) @ &m : Unrelated.message \in Hashes.asked] + p_max random_key.
proof.
have below : Pr[Unrelated.main(a) @ &m : res] <= Pr[DaggerOnSuccess(RandomOracle, B).main(b, a) @ &m : res].
- by byequiv => //; symmetry; conseq (until_asked b) => /#.
have above : Pr[DaggerOnSuccess(RandomOracle, B).main(b, a) @ &m : res] <=
  Pr[Unrelated.main(a) @ &m : res \/ Unrelated.message \in Hashes.asked \/
     Unrelated.other = if b then Unrelated.ss else Unrelated.spare] by byequiv (until_asked b) => /#.
have clash : Pr[Unrelated.main(a) @ &m : Unrelated.other = if b then Unrelated.ss else Unrelated.spare] <=
  p_max random_key.
- byphoare => //; proc; rnd (pred1 (if b then Unrelated.ss else Unrelated.spare)).
  by conseq (: _ ==> true) => // &1 _ *; rewrite pmax_upper_bound.
by move: below above clash; rewrite Pr[mu_or] Pr[mu_or]; clear; smt(ge0_mu).
qed.

local equiv same_run : B(Limited(RandomOracle)).guess ~ B(Limited(RandomOracle)).guess :
  ={arg, glob B, Hashes.asked, RandomOracle.table} ==> ={Hashes.asked}.
proof. by sim. qed.

local lemma real_expansion a &m :
  Pr[Unrelated.main(a) @ &m : Unrelated.message \in Hashes.asked] =
  Pr[ExpansionPrg(ToExpansion(B)).main(true, a) @ &m : res].
proof.
byequiv => //; proc; inline *; wp; rnd{1}; call same_run; wp; rnd{1}; swap{1} 4 -3.
by rnd; wp; rnd; wp; do 2!rnd{2}; auto => |>; rewrite random_key_lossless.
qed.

local lemma random_expansion a &m :
  Pr[ExpansionPrg(ToExpansion(B)).main(false, a) @ &m : res] =
  Pr[EncryptionCpa(ToEncryption(B)).main(true, a) @ &m : res].
proof.
byequiv => //; proc; inline *; wp; call same_run; swap{1} 6 -5; swap{1} 2 1.
by auto => |>.
qed.

(* The message that is looked for is not the encrypted one, so it may be drawn at the end. *)
local module Blind = {
  proc main(advice : advice) : bool = {
    var esk, other, coins, message;
    esk <$ random_key;
    other <$ random_key;
    coins <$ random_key;
    Watching(B).main(advice, ephemeral_key esk, encrypt (ephemeral_key esk) other coins);
    message <$ random_key;
    return message \in Hashes.asked;
  }
}.

local lemma other_message a &m : 0 <= max_hashes =>
  Pr[EncryptionCpa(ToEncryption(B)).main(false, a) @ &m : res] <= max_hashes%r * p_max random_key.
proof.
move=> some; have -> : Pr[EncryptionCpa(ToEncryption(B)).main(false, a) @ &m : res] = Pr[Blind.main(a) @ &m : res].
- by byequiv => //; proc; swap{2} 5 -3; inline *; wp; call same_run; auto => |>.
byphoare => //; proc; rnd (mem Hashes.asked); conseq (: _ ==> size Hashes.asked <= max_hashes).
- move=> &1 _ asked few /=; apply (ler_trans _ _ _ (mu_mem_le_mu1 _ asked _ (pmax_upper_bound random_key))).
  by apply ler_wpmul2r; [exact pmax_ge0 | exact/le_fromint].
inline *; call (: size Hashes.asked <= max_hashes); last by auto.
by proc; inline *; sp; if; auto => /#.
qed.

lemma on_success_bound a &m : 0 <= max_hashes =>
  `|Pr[DaggerOnSuccess(RandomOracle, B).main(true, a) @ &m : res] -
    Pr[DaggerOnSuccess(RandomOracle, B).main(false, a) @ &m : res]| <=
  `|Pr[EncryptionCpa(ToEncryption(B)).main(true, a) @ &m : res] -
    Pr[EncryptionCpa(ToEncryption(B)).main(false, a) @ &m : res]| +
  `|Pr[ExpansionPrg(ToExpansion(B)).main(true, a) @ &m : res] -
    Pr[ExpansionPrg(ToExpansion(B)).main(false, a) @ &m : res]| +
  (max_hashes + 1)%r * p_max random_key.
proof.
move=> /(other_message a &m); move: (close_to_unrelated true a &m) (close_to_unrelated false a &m).
rewrite (real_expansion a &m) (random_expansion a &m) fromintD RField.mulrDl /=.
by move: (max_hashes%r * p_max random_key) => guessing; clear => /#.
qed.

end section.
