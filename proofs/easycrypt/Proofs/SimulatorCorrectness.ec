(* The simulator with a fixed function in place of its key oracle, and its equality with the game. *)
require import AllCore List Distr DList.
require import Session Primitives Assumptions Variants Kemtls Simulator Reductions Invariant.
require import Partners.
require KemErrors.

module Machine (D : Driver) = {
  import var Simulation

  module QueryOracle = {
    proc ask(q : query) : answer = {
      var random, result;
      random <$ random_key;
      result <- advance view border watched Embedding.value now random q;
      now <- result.`1;
      return result.`2;
    }
  }

  proc play(v : view, c w : int, value : request -> key) : bool = {
    var guess <- false;
    view <- v;
    border <- c;
    watched <- w;
    Embedding.value <- value;
    now <- start;
    if (distinct_nonces v.`nonces) {
      guess <@ D(QueryOracle).guess(v.`public_key LongTerm);
    }
    return guess;
  }
}.

(* The game in which Test is random for the handshakes below c, and real for the others. *)
module Mixed (D : Driver) = {
  proc main(c : int) : bool = {
    var w, guess;
    w <$ random_world;
    guess <@ Machine(D).play(real_view w, c, nobody, real_value w);
    return guess;
  }
}.

lemma random_world_lossless : is_lossless random_world.
proof. by rewrite dprod_ll !dlist_ll ?keygen_lossless ?KemErrors.session_coins_lossless. qed.

lemma world_sizes (w : world) : w \in random_world => size w.`1 = max_parties /\
  size w.`2 = max_sessions.
proof.
case/supp_dprod=> keys coins;
  rewrite (supp_dlist_size _ _ _ _ keys) ?(supp_dlist_size _ _ _ _ coins) //.
- exact/ltzW/max_parties_positive.
exact/ltzW/max_sessions_positive.
qed.

section.

declare module D <: Driver {-Simulation, -Embedding}.
declare axiom D_ends (O <: QueryOracle {-D}) : islossless O.ask => islossless D(O).guess.

lemma machine_ends : islossless Machine(D).play.
proof.
proc; sp; if => //; call (D_ends (<: Machine(D).QueryOracle) _); last by auto.
by proc; auto; rewrite random_key_lossless.
qed.

(* What every query keeps holds at the end. *)
lemma machine_keeps v0 c0 w0 f (holds : simulation -> bool) : holds start =>
  (forall s k q, distinct_nonces v0.`nonces => sound v0 s => holds s => holds (advance v0 c0 w0 f s k q).`1) =>
  hoare [Machine(D).play : arg = (v0, c0, w0, f) ==> sound v0 Simulation.now /\ holds Simulation.now].
proof.
move=> first_state step; proc; sp; if; last by skip => &1 [#] _ _ _ _ _ -> _ _ _ _ _; rewrite sound_start.
call (: (Simulation.view, Simulation.border, Simulation.watched, Embedding.value) = (v0, c0, w0, f) /\
  distinct_nonces v0.`nonces /\ sound v0 Simulation.now /\ holds Simulation.now).
- by proc; auto => &1 [#] !->> distinct ok before k _ /=; rewrite distinct advance_sound // step.
by skip => &1 [#] !->> -> /=; rewrite sound_start.
qed.

(* Two machines agree while `together` holds, and once they part `apart` holds for good. *)
lemma machines_diverge v1 c1 w1 f1 v2 c2 w2 f2 (together : simulation -> bool) apart :
  v1.`nonces = v2.`nonces => v1.`public_key LongTerm = v2.`public_key LongTerm => together start =>
  (forall s k q, distinct_nonces v2.`nonces => together s =>
     (advance v1 c1 w1 f1 s k q = advance v2 c2 w2 f2 s k q /\
       together (advance v2 c2 w2 f2 s k q).`1) \/
     apart (advance v1 c1 w1 f1 s k q).`1 (advance v2 c2 w2 f2 s k q).`1) =>
  (forall s t, apart s t => !together t) =>
  (forall s t k q, apart s t => apart (advance v1 c1 w1 f1 s k q).`1 t) =>
  (forall s t k q, apart s t => apart s (advance v2 c2 w2 f2 t k q).`1) =>
  equiv [Machine(D).play ~ Machine(D).play :
    ={glob D} /\ arg{1} = (v1, c1, w1, f1) /\ arg{2} = (v2, c2, w2, f2) ==>
    (={res, Simulation.now} /\ together Simulation.now{2}) \/
      apart Simulation.now{1} Simulation.now{2}].
proof.
move=> nonces directory first_state steps parted stays1 stays2; proc.
case @[ambient]: (distinct_nonces v2.`nonces) => distinct; last first.
- rcondf {1} ^if; first by auto => />; rewrite nonces.
  rcondf {2} ^if; first by auto => />.
  by wp; skip => &1 &2 _ /=; left.
rcondt {1} ^if; first by auto => />; rewrite nonces.
rcondt {2} ^if; first by auto => />.
call (: !together Simulation.now,
  ={Simulation.now} /\
  (Simulation.view, Simulation.border, Simulation.watched, Embedding.value){1} = (v1, c1, w1, f1) /\
  (Simulation.view, Simulation.border, Simulation.watched, Embedding.value){2} = (v2, c2, w2, f2),
  apart Simulation.now{1} Simulation.now{2} /\
  (Simulation.view, Simulation.border, Simulation.watched, Embedding.value){1} = (v1, c1, w1, f1) /\
  (Simulation.view, Simulation.border, Simulation.watched, Embedding.value){2} = (v2, c2, w2, f2)).
- exact D_ends.
- proc; auto => /> &2 before k _.
  by case: (steps _ k q{2} distinct before) => [[-> ->] //|^ /parted -> ->].
- move=> &2 _; proc; auto => /> &1 before _ _ _ _; rewrite random_key_lossless /= => k _ _.
  exact stays1.
- move=> &1; proc; auto => /> &2 _ before _ _ _ _; rewrite random_key_lossless /= => k _ _.
  by have ^ /parted -> -> := stays2 _ _ k q{2} before.
auto => &1 &2 [#] -> /= [#] -> -> -> -> [#] -> -> -> ->; rewrite directory first_state /=.
by move=> r1 r2 d1 s1 d2 s2; case: (together s2) => />.
qed.

end section.

(* ---- The game is the machine ---- *)

lemma context_secret keys coins g n w :
  shared_secret (context_of keys coins g n) (session g n).`role (request g n w).`seen =
  real_secret (keys, coins) (request g n w).
proof.
by apply fun_ext => s; rewrite /shared_secret /real_secret /context_of /request /pair_in /coins_in
  /holder_for /kem_for; case: s.
qed.

lemma context_key keys coins g n i :
  stage_key (context_of keys coins g n) (session g n) i =
    real_value (keys, coins) (request g n (StageKey i)).
proof. by rewrite /real_value -context_secret /stage_key /stage_messages /request. qed.

lemma context_key_of keys coins g n :
  key_of (context_of keys coins g n) g n = key_from (real_value (keys, coins)) g n.
proof. by apply fun_ext => i; rewrite /key_of context_key. qed.

lemma context_step v keys coins g n m : in_order v g => may_send g n m =>
  step (context_of keys coins g n) (key_of (context_of keys coins g n) g n) (session g n) m =
  reaction_to (real_view (keys, coins)) (real_value (keys, coins)) g n m.
proof.
move=> order [alive ready]; have shape := shape_of v g n order alive.
rewrite /step /reaction_to context_key_of /=.
have -> : public_values_of (context_of keys coins g n) = public_values_in (real_view (keys, coins)) n.
- by rewrite /public_values_of /public_values_in /context_of /real_view /pair_in /coins_in /public_keys.
apply react_ext => // r asked /=; rewrite /real_value -context_secret.
suff -> : (request g n (Tag r)).`seen = messages (session g n) by rewrite /request.
by case/(tags_wanted_mem _ _ shape): asked => sender [/= -> [_ place]]; rewrite /request /= -place take_size.
qed.

op mirrors (real : bool) keys coins (g : books) v c w value (s : simulation) =
  v = real_view (keys, coins) /\ c = b2i (!real) * max_handshakes /\ w = nobody /\
  value = real_value (keys, coins) /\ s.`delivered = None /\ s.`ledger = g /\ in_order v g.

lemma mirrors_step real keys coins g v c w value s k q : mirrors real keys coins g v c w value s =>
  let served = serve (real_view (keys, coins)) (b2i (!real) * max_handshakes)
    (real_value (keys, coins)) g k q in
  (advance v c w value s k q).`2 = served.`2 /\
  mirrors real keys coins served.`1 v c w value (advance v c w value s k q).`1.
proof.
move=> @/mirrors [#] -> -> -> -> running <- order;
  rewrite (advance_serves _ _ _ _ _ _ _ running (never_stops _ _)).
by rewrite /=; apply serve_in_order.
qed.

lemma game_is_mixed (A <: Attacker {-Challenger, -Simulation, -Embedding}) : islossless A(Challenger).guess =>
  equiv [Play(A).main ~ Mixed(Front(A)).main :
    ={glob A} /\ arg{2} = b2i (!arg{1}) * max_handshakes ==>
    if distinct_nonces Simulation.view{2}.`nonces then ={res} /\ Challenger.books{1} = Simulation.now{2}.`ledger
    else !res{2} /\ Simulation.now{2} = start].
proof.
move=> ends; proc; inline *; wp.
seq 3 1 : (={glob A} /\ c{2} = b2i (!real{1}) * max_handshakes /\ Challenger.real{1} = real{1} /\
  w{2} = (Challenger.keys, Challenger.coins){1}).
- conseq (: _ ==> w{2} = (Challenger.keys, Challenger.coins){1} /\ Challenger.real{1} = real{1});
    first by move=> />.
  rndsem* {1} 1; rnd; wp; skip => &1 &2 _; rewrite /random_world dprod_dlet /dmap /(\o) /=.
  by case=> keys coins ->.
case: (distinct_nonces (real_view w{2}).`nonces); last first.
- rcondf {2} ^if; first by auto.
  by call {1} ends; wp; skip => &1 &2 [_ ->].
rcondt {2} ^if; first by auto.
wp; call (: mirrors Challenger.real{1} Challenger.keys{1} Challenger.coins{1} Challenger.books{1}
  Simulation.view{2} Simulation.border{2} Simulation.watched{2} Embedding.value{2}
    Simulation.now{2}).
- proc; inline *; wp; rnd {2}; wp; skip => &1 &2 [[#] -> -> -> -> before];
    rewrite random_key_lossless /= => k _.
  have /= [->] := mirrors_step _ _ _ _ _ _ _ _ _ k (NewSession u{2} v{2} r{2} c{2}) before.
  by case: (may_open _ _).
- proc; inline *; wp; rnd {2}; wp; skip => &1 &2 [[#] -> -> before];
    rewrite random_key_lossless /= => k _.
  have /= [->] := mirrors_step _ _ _ _ _ _ _ _ _ k (Send n{2} m{2}) before.
  case: (may_send Challenger.books{1} n{2} m{2}) => /= [may|_ ->]; last trivial.
  by move: before => @/mirrors [#] _ _ _ _ _ _ order; rewrite (context_step _ _ _ _ _ _ order may) => ->.
- proc; inline *; wp; rnd {2}; wp; skip => &1 &2 [[#] -> -> before];
    rewrite random_key_lossless /= => k _.
  have /= [->] := mirrors_step _ _ _ _ _ _ _ _ _ k (Reveal n{2} i{2}) before.
  by rewrite context_key_of; case: (accepted _ _ _).
- proc; inline *; wp; rnd {2}; wp; skip => &1 &2 [-> before]; rewrite random_key_lossless /= => k _.
  have /= [->] := mirrors_step _ _ _ _ _ _ _ _ _ k (Corrupt u{2}) before.
  by rewrite /real_view /pair_in; case: (is_party _).
- proc; inline *; wp; rnd; wp; skip => &1 &2 [[#] -> -> before] /= k -> /=.
  have /= [->] := mirrors_step _ _ _ _ _ _ _ _ _ k (Test n{2} i{2}) before.
  case: (may_test Challenger.books{1} n{2} i{2}) => /= [[[alive _] _]|_ ->]; last trivial.
  pose t := charged _ _ _ _; have -> : (t < b2i (!Challenger.real{1}) * max_handshakes) = !Challenger.real{1}.
  + have : 0 <= t < max_handshakes.
    * by move: before => @/mirrors [#] _ _ _ _ _ _ order; apply (charged_range _ _ _ _ _ order alive).
    by move: t max_handshakes; clear; smt().
  by rewrite context_key; case: (Challenger.real{1}).
wp; skip => &1 &2 [#] -> -> -> ->> distinct @/mirrors /=.
split=> [|_ r1 r2 a1 g a2 s [#] -> _ _ ->]; last by rewrite distinct.
by rewrite /start /= in_order_start /real_view /pair_in /public_keys.
qed.
