(* The routes and the sums, put together. *)
require import AllCore List Distr StdBigop StdOrder.
require import Session Primitives Assumptions Variants Kemtls Simulator KeyTree Reductions Bound.
require import Partners TargetGuess SimulatorCorrectness KemHop FixedGuess Freshness HybridArgument.
require import GameHops Outcomes.
require Forgery.
import Bigreal.BRA RealOrder.

lemma sum_at_most (f g : plan -> real) r error :
  (forall p, p \in plans r => f p <= g p + error) =>
  big predT f (plans r) <= big predT g (plans r) + 4%r * guesses r * error.
proof.
move=> each; rewrite -count_plans -count_predT -Bigreal.sumr_const sumrD.
by apply Bigreal.ler_sum_seq => p /each.
qed.

(* Two facts of arithmetic, kept apart so that the solvers see only linear goals. *)
lemma scaled (n sum x bound : real) : 0%r < n => `|sum / n - x| <= bound => `|sum - n * x| <=
  n * bound.
proof.
move=> positive close; have -> : sum - n * x = n * (sum / n - x) by field; apply gtr_eqF.
by rewrite normrM gtr0_norm // ler_pmul2l.
qed.

lemma chained (n total sum error ideal loss forgery : real) : 0%r < n =>
  total <= sum + 4%r * n * error => `|sum - 4%r * n * ideal| <= 4%r * n * (loss - error) =>
    ideal <= forgery =>
  total <= 4%r * (n * (loss + forgery)).
proof.
move=> /ltrW positive + + /(ler_wpmul2l n positive);
  rewrite -!RField.mulrA RField.mulrBr (RField.mulrDr n).
by move: (n * error) (n * ideal) (n * loss) (n * forgery); clear; smt().
qed.

section.

declare module A <: Attacker {-Challenger, -Simulation, -Embedding, -Tree, -Levels, -Divert,
  -KemOracle, -MacOracle,
  -ExtractPrf.Oracle, -ExtractDualPrf.Oracle, -ExpandPrf.Oracle}.
declare axiom A_ends (O <: Queries {-A}) :
  islossless O.new_session => islossless O.send => islossless O.reveal => islossless O.corrupt =>
    islossless O.test =>
  islossless A(O).guess.

local lemma front_ends (O <: QueryOracle {-Front(A)}) : islossless O.ask => islossless Front(A, O).guess.
proof.
move=> ask; proc; call (A_ends (<: Front(A, O).Queries) _ _ _ _ _) => //; by proc; call ask.
qed.

lemma all_bounds &m :
  let a = {|
    on_kem = fun r => `|Pr[Ind(ToKem(A)).main(kem_of r, attack_on (kem_of r), true, r) @ &m : res] -
                        Pr[Ind(ToKem(A)).main(kem_of r, attack_on (kem_of r), false, r) @ &m :
                          res]|;
    on_extract = fun x => `|Pr[ExtractPrf.Game(ToExtract(A)).main(true, x) @ &m : res] -
                            Pr[ExtractPrf.Game(ToExtract(A)).main(false, x) @ &m : res]|;
    on_extract_dual = fun x => `|Pr[ExtractDualPrf.Game(ToExtractDual(A)).main(true, x) @ &m :
      res] -
                                 Pr[ExtractDualPrf.Game(ToExtractDual(A)).main(false, x) @ &m :
                                   res]|;
    on_expand = fun x => `|Pr[ExpandPrf.Game(ToExpand(A)).main(true, x) @ &m : res] -
                           Pr[ExpandPrf.Game(ToExpand(A)).main(false, x) @ &m : res]| |} in
  let on_hash = Pr[Collision(ToHash(A)).main() @ &m : res] in
  let on_mac = fun r => Pr[EufCma(ToMac(A)).main(r) @ &m : res] in
  `|Pr[Secrecy(A).main(all_tests_passive) @ &m : res] - 1%r / 2%r| <=
    on_hash + session_pairs * ephemeral_loss a PassiveOnly /\
  `|Pr[Secrecy(A).main(all_tests_weakly_fresh) @ &m : res] - 1%r / 2%r| <=
    on_hash + secrecy_loss a /\
  Pr[MultiStage(A).main() @ &m : some_malicious_acceptance Challenger.books] <=
    on_hash + authentication_loss a on_mac /\
  `|Pr[MultiStage(A).main() @ &m : res] - 1%r / 2%r| <=
    on_hash + secrecy_loss a + authentication_loss a on_mac.
proof.
move=> a on_hash on_mac; have [ends same] := endings_exist (Front(A)) front_ends &m.
have orderly := endings_orderly (Front(A)) front_ends ends &m same.
pose embedded := fun p => Pr[Embedded(Front(A)).main(true, p) @ &m : res].
(* Each route: the real game is near the embedded one, and that is near the random tree. *)
have route : forall r, `|big predT embedded (plans r) -
    4%r * guesses r * Pr[RandomTree.Hybrid(TreeUser(Front(A))).main((r, height r), 0) @ &m :
      res]| <=
    4%r * guesses r * (loss a r - kem_error (kem_of r)).
- move=> r; apply scaled; first by rewrite mulr_gt0 // guesses_positive.
  by apply (hops (Front(A)) front_ends a r &m); rewrite /a.
have above : forall r, total ends r <= big predT embedded (plans r) + 4%r * guesses r * kem_error
  (kem_of r).
- move=> r; apply sum_at_most => p /plans_mem [<- valid] /=; rewrite same.
  exact (aim_at_most (Front(A)) front_ends p &m valid).
have secrecy : forall r, !forges r => `|total ends r - 2%r * guesses r| <=
  4%r * (guesses r * loss a r).
- move=> r not_explicit; have : big predT embedded (plans r) <=
    total ends r + 4%r * guesses r * kem_error (kem_of r).
  + apply sum_at_most => p /plans_mem [<<- valid] /=; rewrite same.
    exact (aim_at_least (Front(A)) front_ends p &m valid not_explicit).
  have := route r; have := above r;
    rewrite (random_tree_is_fair (Front(A)) front_ends) // RField.mulrBr -!RField.mulrA.
  by move: (big _ _ _) (total _ _) (guesses r * loss a r) (guesses r * kem_error _); clear; smt().
have forgery : forall c, total ends (Explicit c) <= 4%r * forgery_loss a on_mac c.
- move=> c; have := chained _ _ _ _ _ _ _ (guesses_positive (Explicit c)) (above (Explicit c))
    (route (Explicit c)) (Forgery.unforgeable (Explicit c) _ (TreeUser(Front(A))) &m); first done.
  by rewrite /loss /guesses /kem_of.
(* The sums over all plans. *)
have untested : forall wide t, step_at ends wide t None = 0%r.
- move=> wide t; rewrite /step_at /bias !same.
  rewrite (untested_alike (Front(A)) front_ends t (fun g b => at_site wide t None g /\ b));
    first by move=> g b [[]].
  by rewrite (untested_alike (Front(A)) front_ends t (fun g b => at_site wide t None g /\ !b));
    first by move=> g b [[]].
have hash : on_hash = mean ends (happens has_collision).
- by rewrite /on_hash (hash_game A) (game_mean A ends predT (fun g _ => has_collision g) &m same);
    reflexivity.
have wrong : mean ends (happens goes_wrong) <= on_hash + authentication_loss a on_mac.
- have := authentication_sum ends orderly _; first by move=> c; rewrite same;
    apply (hellos_repeat_rarely (Front(A)) front_ends).
  have := forgery Client; have := forgery Server; rewrite -hash /authentication_loss.
  by move: (forgery_loss a on_mac) (mean _ _) (total ends); clear; smt().
have narrow : `|mean ends (guessed (covered false)) - 1%r / 2%r| <=
  session_pairs * ephemeral_loss a PassiveOnly.
- rewrite (secrecy_sum ends orderly false (untested false)) /=; have := secrecy PassiveOnly _ => //.
  by rewrite /loss /guesses /kem_of /=; move: (session_pairs * _) (total _ _); clear; smt().
have wide : `|mean ends (guessed (covered true)) - 1%r / 2%r| <= secrecy_loss a.
- rewrite (secrecy_sum ends orderly true (untested true)) /=; have := secrecy Passive _ => //;
    have := secrecy Implicit _ => //.
  rewrite /secrecy_loss /loss /guesses /kem_of /=; move: (session_pairs * _) (implicit_guesses * _).
  by do 2!(move: (total _ _) => ?); clear; smt().
have plain : forall counts, Pr[Secrecy(A).main(counts) @ &m : res] = mean ends (guessed counts).
- by move=> counts; rewrite (game_mean A ends counts (fun _ b => b) &m same).
(* The four games differ from a covered attack only by a collision or a malicious acceptance. *)
split; last split; last split.
- rewrite plain hash; apply/(ler_trans _ _ _ (ler_dist_add (mean ends (guessed (covered false))) _
    _))/ler_add => //.
  apply (mean_close ends orderly) => v g real coin b order _ /negbNE distinct.
  by rewrite /guessed (passive_covered v).
- rewrite plain hash; apply/(ler_trans _ _ _ (ler_dist_add (mean ends (guessed (covered true))) _
    _))/ler_add => //.
  apply (mean_close ends orderly) => v g real coin b order _ /negbNE distinct.
  by rewrite /guessed (weakly_fresh_covered v).
- apply (ler_trans Pr[MultiStage(A).main() @ &m : goes_wrong Challenger.books]);
    first by rewrite Pr[mu_sub] // => &1 malicious; right.
  rewrite (multi_stage_game A (fun g _ => goes_wrong g)) (game_mean A ends _ (fun g _ =>
    goes_wrong g) &m same).
  exact wrong.
rewrite (multi_stage_game A (fun _ b => b)) (game_mean A ends _ (fun g b => b \/
  some_malicious_acceptance g) &m same).
rewrite (_ : on_hash + secrecy_loss a + _ = on_hash + authentication_loss a on_mac + secrecy_loss a)
  1:#ring.
apply/(ler_trans _ _ _ (ler_dist_add (mean ends (guessed (covered true))) _ _))/ler_add => //.
apply/(ler_trans _ _ _ _ wrong)/(mean_close ends orderly) =>
  v g real coin b order dated /negb_or [/negbNE distinct honest].
by rewrite /guessed /= honest (fresh_covered v).
qed.

end section.
