(* The routes and the sums, put together. *)
require import AllCore List Distr StdBigop StdOrder.
require import Session Primitives Assumptions Variants Kemtls Simulator KeyTree Reductions Bound.
require import Partners SimulatorCorrectness Freshness HybridArgument GameHops Outcomes.
require Forgery.
import Bigreal.BRA RealOrder.

lemma ephemeral_route a r : kem_of r = Ephemeral => 4%r * guesses r * loss a r = 4%r * ephemeral_loss a r.
proof. by move=> kem; rewrite /guesses /loss /parties /echoes /guessing_loss /ephemeral_loss kem /= big_seq1 /=;
  ring. qed.

lemma long_term_route a r (forgery : subtree -> real) : kem_of r = LongTerm =>
  4%r * guesses r * (loss a r + big predT (fun echo => forgery (r, echo)) (echoes r)) =
    4%r * long_term_loss a r forgery.
proof.
by move=> kem; rewrite /guesses /loss /parties /echoes /guessing_loss /long_term_loss kem /= !big_consT !big_nil /=;
  ring.
qed.

section.

declare module A <: Attacker {-Challenger, -Simulation, -Embedding, -Tree, -Levels, -KemOracle,
  -MacOracle, -MacOracles, -AmongMacs, -ExtractPrf.Oracle, -ExtractDualPrf.Oracle, -ExtractDualPrf.Oracles,
  -ExpandPrf.Oracle, -ExpandPrf.Oracles}.
declare axiom A_ends (O <: Queries {-A}) :
  islossless O.new_session => islossless O.send => islossless O.reveal =>
  islossless O.corrupt => islossless O.test => islossless A(O).guess.

local lemma front_ends (O <: QueryOracle {-Front(A)}) : islossless O.ask => islossless Front(A, O).guess.
proof. by move=> ask; proc; call (A_ends (<: Front(A, O).Queries) _ _ _ _ _) => //; proc; call ask. qed.

local lemma attacker_ends : islossless A(Challenger).guess.
proof. by apply (A_ends Challenger); islossless; apply random_key_lossless. qed.

local lemma all_bounds (a : advantages) (on_mac : subtree -> real) &m :
  (forall r, a.`on_kem r =
    `|Pr[Ind(KemReduction(Front(A))).main(kem_of r, attack_on (kem_of r), true, r) @ &m : res] -
      Pr[Ind(KemReduction(Front(A))).main(kem_of r, attack_on (kem_of r), false, r) @ &m : res]|) =>
  (forall x, a.`on_extract x =
    `|Pr[ExtractPrf.Game(ExtractReduction(TreeUser(Front(A)))).main(true, x) @ &m : res] -
      Pr[ExtractPrf.Game(ExtractReduction(TreeUser(Front(A)))).main(false, x) @ &m : res]|) =>
  (forall x, a.`on_extract_dual x =
    `|Pr[ExtractDualPrf.MultiGame(ExtractDualReduction(TreeUser(Front(A)))).main(true, x) @ &m : res] -
      Pr[ExtractDualPrf.MultiGame(ExtractDualReduction(TreeUser(Front(A)))).main(false, x) @ &m : res]|) =>
  (forall x, a.`on_expand x =
    `|Pr[ExpandPrf.MultiGame(ExpandReduction(TreeUser(Front(A)))).main(true, x) @ &m : res] -
      Pr[ExpandPrf.MultiGame(ExpandReduction(TreeUser(Front(A)))).main(false, x) @ &m : res]|) =>
  (forall r, Pr[MultiEufCma(ToMacs(A)).main(r) @ &m : res] <= on_mac r) =>
  `|Pr[Secrecy(A).main(all_tests_passive) @ &m : res] - 1%r / 2%r| <=
    Pr[Collision(ToHash(A)).main() @ &m : res] + nonce_collision + ephemeral_loss a PassiveOnly /\
  `|Pr[Secrecy(A).main(all_tests_weakly_fresh) @ &m : res] - 1%r / 2%r| <=
    Pr[Collision(ToHash(A)).main() @ &m : res] + nonce_collision + secrecy_loss a /\
  Pr[MultiStage(A).main() @ &m : some_malicious_acceptance Challenger.books] <=
    Pr[Collision(ToHash(A)).main() @ &m : res] + nonce_collision + authentication_loss a on_mac /\
  `|Pr[MultiStage(A).main() @ &m : res] - 1%r / 2%r| <=
    Pr[Collision(ToHash(A)).main() @ &m : res] + nonce_collision + secrecy_loss a + authentication_loss a on_mac.
proof.
have [# passive_only passive implicit] : !forges PassiveOnly /\ !forges Passive /\ !forges Implicit by done.
have [# kem_passive_only kem_passive kem_implicit] :
  kem_of PassiveOnly = Ephemeral /\ kem_of Passive = Ephemeral /\ kem_of Implicit = LongTerm by done.
move=> kem extracts duals expands macs; pose on_hash := Pr[Collision(ToHash(A)).main() @ &m : res].
have [ends same] := endings_exist (Front(A)) front_ends &m.
have orderly := endings_orderly (Front(A)) front_ends ends &m same.
have route : forall r, if forges r then
    total ends r <=
    4%r * guesses r * (loss a r +
      big predT (fun echo => Pr[KeyTree.Hybrid(TreeUser(Front(A))).main((r, echo), height (r, echo)) @ &m : res])
        (echoes r))
  else `|total ends r - 2%r * guesses r| <= 4%r * guesses r * loss a r.
- by move=> r; apply (hops (Front(A)) front_ends a ends r &m).
have forgery : total ends Explicit <= 4%r * authentication_loss a on_mac.
- have forging : forges Explicit by done.
  have := route Explicit; rewrite forging /authentication_loss -long_term_route //= => /ler_trans; apply.
  apply ler_wpmul2l; first by have := guesses_positive Explicit; move: (guesses _); clear; smt().
  rewrite ler_add2l; apply Bigreal.ler_sum => echo _ /=.
  exact (ler_trans _ _ _ (Forgery.unforgeable (TreeClaimant(Front(A))) (Explicit, echo) &m forging) (macs _)).
(* The sums over all plans. *)
have untested : forall wide t, step_at ends wide t None = 0%r.
- move=> wide t; rewrite /step_at /bias !same.
  rewrite (untested_alike (Front(A)) front_ends wide t (fun g b => at_site wide t None g /\ b));
    first by move=> g b [].
  by rewrite (untested_alike (Front(A)) front_ends wide t (fun g b => at_site wide t None g /\ !b));
    first by move=> g b [].
have hash : mean ends (happens has_collision) <= on_hash.
- rewrite /on_hash /happens (hash_game A attacker_ends);
    have /= [_] := game_mean A attacker_ends ends predT (fun g _ => has_collision g) &m same; apply.
  by rewrite /has_collision /= no_collision /transcripts /no_books /= (range_geq 0 0) // allpairs0l.
have wrong : mean ends (happens goes_wrong) <= on_hash + authentication_loss a on_mac.
- have := authentication_sum ends orderly _; first by move=> c; rewrite same;
    apply (hellos_never_repeat (Front(A)) front_ends).
  by move: forgery hash; move: on_hash (authentication_loss a) (mean ends) (total ends); clear; smt().
have narrow : `|mean ends (guessed (covered false)) - 1%r / 2%r| <= ephemeral_loss a PassiveOnly.
- rewrite (secrecy_sum ends orderly false (untested false)) /=; have := route PassiveOnly.
  by rewrite passive_only /= (ephemeral_route a PassiveOnly kem_passive_only);
    move: (ephemeral_loss _ _) (total _ _) (guesses _); clear; smt().
have wide : `|mean ends (guessed (covered true)) - 1%r / 2%r| <= secrecy_loss a.
- rewrite (secrecy_sum ends orderly true (untested true)) /=; have := route Passive; have := route Implicit.
  have /= := long_term_route a Implicit (fun _ => 0%r) kem_implicit; rewrite big1 //= => long_term.
  rewrite passive implicit /= long_term (ephemeral_route a Passive kem_passive) /secrecy_loss.
  by move: (ephemeral_loss _ _) (long_term_loss _ _ _) (total ends) guesses; clear; smt().
have near : forall counts (event : books -> bool -> bool),
  `|Pr[Secrecy(A).main(counts) @ &m : event Challenger.books res] -
    mean ends (fun real coin g b => event g (guessed counts real coin g b))| <= nonce_collision.
- by move=> counts event; have /= [] := game_mean A attacker_ends ends counts event &m same.
clear kem extracts duals expands macs route forgery untested same.
(* The four games differ from a covered attack only by a collision or a malicious acceptance. *)
split; last split; last split.
- have /= := near all_tests_passive (fun _ b => b); move: narrow hash.
  have := mean_close ends orderly (fun real coin g b =>
    guessed all_tests_passive real coin g b) (guessed (covered false)) has_collision _.
  + by move=> v g real coin b order _ /negbNE distinct /=; rewrite /guessed (passive_covered v).
  by do 3!(move: (mean ends _) => ?); move: (ephemeral_loss _ _) nonce_collision; clear; smt().
- have /= := near all_tests_weakly_fresh (fun _ b => b); move: wide hash.
  have := mean_close ends orderly (fun real coin g b => guessed all_tests_weakly_fresh real coin g b)
    (guessed (covered true)) has_collision _.
  + by move=> v g real coin b order _ /negbNE distinct /=; rewrite /guessed (weakly_fresh_covered v).
  by do 3!(move: (mean ends _) => ?); move: (secrecy_loss _) nonce_collision; clear; smt().
- apply (ler_trans Pr[MultiStage(A).main() @ &m : goes_wrong Challenger.books]).
  + by rewrite Pr[mu_sub] // => &1 malicious; right.
  rewrite (multi_stage_game A attacker_ends (fun g _ => goes_wrong g));
    have /= := near all_tests_fresh (fun g _ => goes_wrong g).
  by move: wrong; rewrite /happens; move: (mean ends _) (authentication_loss _ _) nonce_collision; clear; smt().
rewrite (multi_stage_game A attacker_ends (fun _ b => b));
  have /= := near all_tests_fresh (fun g b => b \/ some_malicious_acceptance g).
have := mean_close ends orderly (fun real coin g b => guessed all_tests_fresh real coin g b \/
  some_malicious_acceptance g)
  (guessed (covered true)) goes_wrong _.
- by move=> v g real coin b order dated /negb_or [/negbNE distinct honest];
    rewrite /guessed /= honest (fresh_covered v).
move: wide wrong; do 3!(move: (mean ends _) => ?).
by move: (secrecy_loss _) (authentication_loss _ _) nonce_collision; clear; smt().
qed.

lemma multi_key_bounds &m :
  let a = {|
    on_kem = fun r =>
      `|Pr[Ind(ToKem(A)).main(kem_of r, attack_on (kem_of r), true, r) @ &m : res] -
        Pr[Ind(ToKem(A)).main(kem_of r, attack_on (kem_of r), false, r) @ &m : res]|;
    on_extract = fun x =>
      `|Pr[ExtractPrf.Game(ToExtract(A)).main(true, x) @ &m : res] -
        Pr[ExtractPrf.Game(ToExtract(A)).main(false, x) @ &m : res]|;
    on_extract_dual = fun x =>
      `|Pr[ExtractDualPrf.MultiGame(ToExtractDuals(A)).main(true, x) @ &m : res] -
        Pr[ExtractDualPrf.MultiGame(ToExtractDuals(A)).main(false, x) @ &m : res]|;
    on_expand = fun x =>
      `|Pr[ExpandPrf.MultiGame(ToExpands(A)).main(true, x) @ &m : res] -
        Pr[ExpandPrf.MultiGame(ToExpands(A)).main(false, x) @ &m : res]| |} in
  let on_mac = fun r => Pr[MultiEufCma(ToMacs(A)).main(r) @ &m : res] in
  `|Pr[Secrecy(A).main(all_tests_passive) @ &m : res] - 1%r / 2%r| <=
    Pr[Collision(ToHash(A)).main() @ &m : res] + nonce_collision + ephemeral_loss a PassiveOnly /\
  `|Pr[Secrecy(A).main(all_tests_weakly_fresh) @ &m : res] - 1%r / 2%r| <=
    Pr[Collision(ToHash(A)).main() @ &m : res] + nonce_collision + secrecy_loss a /\
  Pr[MultiStage(A).main() @ &m : some_malicious_acceptance Challenger.books] <=
    Pr[Collision(ToHash(A)).main() @ &m : res] + nonce_collision + authentication_loss a on_mac /\
  `|Pr[MultiStage(A).main() @ &m : res] - 1%r / 2%r| <=
    Pr[Collision(ToHash(A)).main() @ &m : res] + nonce_collision + secrecy_loss a + authentication_loss a on_mac.
proof. by move=> a on_mac; apply (all_bounds a on_mac &m); rewrite /a /on_mac. qed.

lemma single_key_bounds &m :
  let a = from_single_keys {|
    on_kem = fun r =>
      `|Pr[Ind(ToKem(A)).main(kem_of r, attack_on (kem_of r), true, r) @ &m : res] -
        Pr[Ind(ToKem(A)).main(kem_of r, attack_on (kem_of r), false, r) @ &m : res]|;
    on_extract = fun x =>
      `|Pr[ExtractPrf.Game(ToExtract(A)).main(true, x) @ &m : res] -
        Pr[ExtractPrf.Game(ToExtract(A)).main(false, x) @ &m : res]|;
    on_extract_dual = fun x =>
      `|Pr[ExtractDualPrf.Game(ToExtractDual(A)).main(true, x) @ &m : res] -
        Pr[ExtractDualPrf.Game(ToExtractDual(A)).main(false, x) @ &m : res]|;
    on_expand = fun x =>
      `|Pr[ExpandPrf.Game(ToExpand(A)).main(true, x) @ &m : res] -
        Pr[ExpandPrf.Game(ToExpand(A)).main(false, x) @ &m : res]| |} in
  let on_mac = fun r => (2 * max_sessions)%r * Pr[EufCma(ToMac(A)).main(r) @ &m : res] in
  `|Pr[Secrecy(A).main(all_tests_passive) @ &m : res] - 1%r / 2%r| <=
    Pr[Collision(ToHash(A)).main() @ &m : res] + nonce_collision + ephemeral_loss a PassiveOnly /\
  `|Pr[Secrecy(A).main(all_tests_weakly_fresh) @ &m : res] - 1%r / 2%r| <=
    Pr[Collision(ToHash(A)).main() @ &m : res] + nonce_collision + secrecy_loss a /\
  Pr[MultiStage(A).main() @ &m : some_malicious_acceptance Challenger.books] <=
    Pr[Collision(ToHash(A)).main() @ &m : res] + nonce_collision + authentication_loss a on_mac /\
  `|Pr[MultiStage(A).main() @ &m : res] - 1%r / 2%r| <=
    Pr[Collision(ToHash(A)).main() @ &m : res] + nonce_collision + secrecy_loss a + authentication_loss a on_mac.
proof.
have some : forall x, 0 < width x by smt(max_sessions_positive).
have scale : forall x y, `|(width x)%r * y| = (width x)%r * `|y|.
- by move=> x y; rewrite normrM ger0_norm // le_fromint IntOrder.ltrW some.
move=> a on_mac; apply (all_bounds a on_mac &m); rewrite /a /on_mac /from_single_keys //= => x.
- by rewrite (ExtractDualPrf.one_key (ToExtractDuals(A)) x &m _ (some x)) ?scale //= random_key_lossless.
- by rewrite (ExpandPrf.one_key (ToExpands(A)) x &m _ (some x)) ?scale //= random_key_lossless.
by apply (one_mac_key (ToMacs(A)) random_key_lossless _ x &m); smt(max_sessions_positive).
qed.

end section.
