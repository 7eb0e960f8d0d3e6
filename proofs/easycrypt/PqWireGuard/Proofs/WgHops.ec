(* For any user of keys that keeps its tests apart, the tested keys cannot be told from random. The
   hops make the sender's coins random, then the hidden secret, and then the tree below it. *)
require import AllCore List Distr FMap.
require import SecurityGames WgPrimitives WgHandshake WgParties WgPlans WgAssumptions.
require import WgKeyTree WgSimulator WgReductions WgBound WgSetups WgPlaces WgBooks WgWidth
  WgRandomTree.

op is_valid (p : plan) = all (mem all_secrets) (hidden_secrets p).

(* At step 0 all is real. From step 1 on the coins are random, and at step 2 the secret is. *)
module Stage (V : KeyUser) = {
  proc with_secrets(s : secrets, a : advice) : bool = {
    var coins, secret;
    var result <- false;
    coins <$ random_key;
    secret <$ random_key;
    coins <- if a.`step = 0 then coins_of s (sender a.`hidden) else coins;
    secret <- if a.`step = 2 then secret else hidden_value a.`hidden s coins;
    if (suits a.`hidden s) {
      result <@ WithKeys(V).main(a.`job, a.`real, knowledge_of a.`hidden s coins, hidden_ssk a.`hidden s, secret);
    }
    return result;
  }

  proc main(a : advice) : bool = {
    var s, result;
    s <$ setups;
    result <@ with_secrets(s, a);
    return result;
  }
}.

op at_step (p : plan) (j : job) (real : bool) (n : int) = {| hidden = p; job = j; real = real; step = n |}.

op hiding_loss (e : advantages) (p : plan) =
  if hides_sent p then sent_loss e else if hides_ephemeral p then ephemeral_loss e else tree_loss e.

lemma sent_parts it u sigma wrong : get_as_HideSent (HideSent it u sigma wrong) = Some (it, u, sigma, wrong) by done.
lemma ephemeral_parts i r : get_as_HideEphemeral (HideEphemeral i r) = Some (i, r) by done.
lemma sent_is_not_ephemeral it u sigma wrong : get_as_HideEphemeral (HideSent it u sigma wrong) = None by done.
lemma ephemeral_is_not_sent i r : get_as_HideSent (HideEphemeral i r) = None by done.
lemma psk_is_not_sent n : get_as_HideSent (HidePsk n) = None by done.
lemma psk_is_not_ephemeral n : get_as_HideEphemeral (HidePsk n) = None by done.

hint simplify sent_parts, ephemeral_parts, sent_is_not_ephemeral, ephemeral_is_not_sent, psk_is_not_sent,
  psk_is_not_ephemeral.

lemma mem_siblings p it :
  (it \in siblings p) = (hides_sent p /\ by_sigma p /\ it \in runs /\ it.`1 = (sender p).`1 /\ it <> sender p).
proof. by rewrite /siblings; case: (hides_sent p /\ by_sigma p) => ?; rewrite ?mem_filter /#. qed.

lemma own_r_kept p s n k : get_as_R n = None \/ !by_sigma p => has_own_r p (set s n k) = has_own_r p s.
proof. by rewrite /has_own_r !allP /set /=; smt(mem_siblings). qed.

section.

declare module V <: KeyUser {-KnownKeys, -Embedding, -TreeLog, -Guarded.Tree, -Guarded.Levels,
  -ChainPrf.Oracles, -DualPrf.Oracle, -HedgePrf.Oracle, -LongTerm.KemOracle}.

declare axiom V_ends (K <: KeyOracle {-V}) : islossless K.get => islossless K.test => islossless V(K).main.

declare axiom V_keeps_apart (known : knowledge) :
  hoare [V(KnownKeys).main : arg.`2 = known /\ KnownKeys.asked = [] /\ KnownKeys.tested = [] ==>
    res => marks_apart (marks known KnownKeys.keys KnownKeys.asked) (marks known KnownKeys.keys KnownKeys.tested)].

(* The places that V asks for are those of few sessions. *)
declare axiom V_is_modest known ssk secret :
  hoare [V(ByTree(RealPlaces)).main :
    (Embedding.kn, Embedding.ssk, Guarded.Tree.root) = (known, ssk, secret) /\ TreeLog.asked = [] /\
    TreeLog.tested = [] ==>
    exists m, are_placed known ssk secret m (TreeLog.asked ++ TreeLog.tested)].

local module Redrawn = {
  proc one(n : secret, a : advice) : bool = {
    var k, s, result;
    k <$ random_key;
    s <$ setups;
    s <- set s n k;
    result <@ Stage(V).with_secrets(s, a);
    return result;
  }

  proc two(n m : secret, a : advice) : bool = {
    var k, l, s, result;
    k <$ random_key;
    l <$ random_key;
    s <$ setups;
    s <- set (set s m l) n k;
    result <@ Stage(V).with_secrets(s, a);
    return result;
  }
}.

local lemma one_redrawn n' a' &m : n' \in all_secrets =>
  Pr[Stage(V).main(a') @ &m : res] = Pr[Redrawn.one(n', a') @ &m : res].
proof.
move=> drawn; byequiv => //; proc; seq 1 3 : (={glob V, s, a}); last by sim.
by rndsem*{2} 0; auto => |>; rewrite redraw.
qed.

local lemma two_redrawn n' m' a' &m : n' \in all_secrets => m' \in all_secrets =>
  Pr[Stage(V).main(a') @ &m : res] = Pr[Redrawn.two(n', m', a') @ &m : res].
proof.
move=> ? ?; byequiv => //; proc; seq 1 4 : (={glob V, s, a}); last by sim.
by rndsem*{2} 0; auto => |>; rewrite redraw_two.
qed.

local equiv same_user : WithKeys(V).main ~ WithKeys(V).main : ={glob V, arg} ==> ={res}.
proof. by sim. qed.

(* ---- The coins ---- *)

local lemma coins_unused p' j r &m : !hides_sent p' =>
  Pr[Stage(V).main(at_step p' j r 0) @ &m : res] = Pr[Stage(V).main(at_step p' j r 1) @ &m : res].
proof.
move=> other; byequiv => //; proc; inline Stage(V).with_secrets; wp.
seq 8 8 : (={glob V, result0, s0, secret} /\ a0{1} = at_step p' j r 0 /\ a0{2} = at_step p' j r 1).
- by auto => |> *; move: other; rewrite /at_step /hides_sent; case: p'.
if; [by move=> |> | | by auto]; call same_user; auto => |> *.
by rewrite /at_step /knowledge_of /= other.
qed.

local lemma real_hedge it u sigma wrong j r n' &m : let p' = HideSent it u sigma wrong in is_valid p' => n' <> 2 =>
  Pr[Stage(V).main(at_step p' j r n') @ &m : res] =
  Pr[HedgePrf.Game(HedgeReduction(V)).main(true, at_step p' j r n') @ &m : res].
proof.
move=> p' [_ [drawn _]] early; pose hider := if sigma then Sigma it.`1 else R it.
have [plain [drawing pairing]] : hides_sent p' /\ sender p' = it /\ by_sigma p' = sigma by cbv delta.
rewrite (one_redrawn hider _ &m) //; byequiv => //; proc.
inline Stage(V).with_secrets HedgeReduction(V, HedgePrf.Oracle).guess; wp.
seq 1 2 : (={glob V} /\ n{1} = hider /\ a{1} = at_step p' j r n' /\ advice{2} = a{1} /\
           HedgePrf.Oracle.real{2} /\ HedgePrf.Oracle.key{2} = (sigma, k{1})).
- rnd (fun k => (sigma, k)) snd; auto => |>; rewrite /at_step /= pairing.
  by have /= := key_pairs_match (fun _ => sigma); smt().
seq 4 7 : (={glob V} /\ a0{1} = at_step p' j r n' /\ a{2} = a0{1} /\ p{2} = p' /\ s0{1} = set s{2} hider k{1} /\
           HedgePrf.Oracle.real{2} /\ HedgePrf.Oracle.key{2} = (sigma, k{1}) /\
           all_coins{2} = (knowledge_of p' s0{1} witness).`known_coins).
- while{2} (HedgePrf.Oracle.real{2} /\ HedgePrf.Oracle.key{2} = (sigma, k{1}) /\
            (forall x, x \in rest{2} => x \in siblings p') /\
            forall x, !(x \in rest{2}) =>
              all_coins{2} x = (knowledge_of p' (set s{2} hider k{1}) witness).`known_coins x) (size rest{2}).
  - move=> &1 size_rest; inline *; rcondt 2; first by auto.
    auto => |> &2; case: (rest{2}) => //= x xs _ among same; split; last smt().
    split=> [/#|x']; case: (x' = x) => [-> _|/#]; have := among x.
    by rewrite mem_siblings /knowledge_of /coins_of /keyed_hedge /set /hider /= /#.
  auto => |> &1 &2 _ s _; rewrite /at_step /=; split=> [x|]; last by smt(size_eq0 size_ge0 fun_ext).
  by rewrite mem_siblings /knowledge_of /coins_of /set /hider /= /#.
inline HedgePrf.Oracle.evaluate; rcondt{2} 2; first by auto.
seq 5 7 : (={glob V} /\ a0{1} = at_step p' j r n' /\ a{2} = a0{1} /\ p{2} = p' /\ !result0{1} /\ !result{2} /\
           s0{1} = set s{2} hider k{1} /\ kn{2} = knowledge_of p' s0{1} coins{1} /\
           secret{1} = (encapsulate kn{2}.`given_spk coins{2}).`2).
- wp; rnd{1}; auto => |> &1 &2 _ coins _; rewrite random_key_lossless /at_step /= early /=.
  have -> : keyed_hedge (sigma, k{1}) (other_hedge p' s{2}) = coins_of (set s{2} hider k{1}) (sender p').
  - by rewrite /keyed_hedge /other_hedge /coins_of /set /hider /= /#.
  have same : forall v, set s{2} hider k{1} (Ssk v) = s{2} (Ssk v) by rewrite /set /hider /#.
  move=> ? _; rewrite /knowledge_of /= plain /= !same /p' /hides_ephemeral /recipient /= same /=.
  by apply fun_ext => n; rewrite /set /hider /= /#.
if; last by auto => /#.
- by move=> |> &1 &2 *; rewrite /suits /at_step /= own_r_kept /hider /#.
by call same_user; auto => |> *; rewrite /hidden_ssk /at_step /set /hider /= /#.
qed.

local lemma random_hedge p' j r &m :
  Pr[HedgePrf.Game(HedgeReduction(V)).main(false, at_step p' j r 0) @ &m : res] =
  Pr[HedgePrf.Game(HedgeReduction(V)).main(false, at_step p' j r 1) @ &m : res].
proof.
byequiv => //; proc; inline HedgeReduction(V, HedgePrf.Oracle).guess; wp.
seq 9 9 : (={glob V, p, s, all_coins} /\ a{1} = at_step p' j r 0 /\ a{2} = at_step p' j r 1 /\
           !HedgePrf.Oracle.real{1} /\ !HedgePrf.Oracle.real{2} /\
           (has_own_r p{1} s{1} => other_hedge p{1} s{1} \notin HedgePrf.Oracle.table{1})).
- while (={p, s, all_coins, rest, HedgePrf.Oracle.table} /\ !HedgePrf.Oracle.real{1} /\ !HedgePrf.Oracle.real{2} /\
         (forall x, x \in rest{1} => x \in siblings p{1}) /\
         (has_own_r p{1} s{1} => other_hedge p{1} s{1} \notin HedgePrf.Oracle.table{1})).
  - inline *; rcondf{1} 2; first by auto.
    rcondf{2} 2; first by auto.
    auto => |> &1 &2; case: (rest{2}) => //= x xs; rewrite /has_own_r allP /other_hedge /=.
    by smt(mem_siblings mem_set).
  by auto => |>; smt(mem_empty).
inline HedgePrf.Oracle.evaluate; rcondf{1} 2; first by auto.
rcondf{2} 2; first by auto.
seq 9 9 : (={glob V, p, s, result} /\ a{1} = at_step p' j r 0 /\ a{2} = at_step p' j r 1 /\
           (has_own_r p{1} s{1} => ={kn, coins})); last by if => //; call same_user; auto => /#.
wp; rnd{1}; wp; rnd; wp; rnd{2}; auto => |> &1 &2 _ _ unused.
by rewrite random_key_lossless /at_step /=; smt(get_set_sameE).
qed.

(* ---- The secret ---- *)

local lemma random_psk i j r &m : is_valid (HidePsk i) =>
  Pr[Stage(V).main(at_step (HidePsk i) j r 1) @ &m : res] =
  Pr[Stage(V).main(at_step (HidePsk i) j r 2) @ &m : res].
proof.
move=> [drawn _]; rewrite (one_redrawn (Psk i) _ &m) //; byequiv => //; proc; inline Stage(V).with_secrets.
rcondt{1} 11; first by auto => |>; cbv delta.
rcondt{2} 9; first by auto => |>; cbv delta.
swap{2} 6 -5; wp; call same_user; wp; rnd{1}; auto => |> k _ s _ coins _.
rewrite random_key_lossless /at_step /knowledge_of /hidden_ssk /hides_sent /hides_ephemeral /coins_of /set /=.
by move=> _ _; apply fun_ext => n /#.
qed.

local lemma long_term_challenge it u sigma wrong j r (b : bool) &m :
  let p' = HideSent it u sigma wrong in is_valid p' =>
  Pr[Stage(V).main(at_step p' j r (if b then 1 else 2)) @ &m : res] =
  Pr[LongTerm.Ind(LongTermReduction(V)).main((), Cca, b, at_step p' j r 0) @ &m : res].
proof.
move=> p' [drawn _]; rewrite (one_redrawn (Ssk u) _ &m) //; byequiv => //; proc.
inline Stage(V).with_secrets LongTermReduction(V, LongTerm.KemOracle).guess; wp.
seq 1 1 : (={glob V} /\ n{1} = Ssk u /\ a{1} = at_step p' j r (if b then 1 else 2) /\
           advice{2} = at_step p' j r 0 /\ attack{2} = Cca /\ real{2} = b /\ pair{2} = (public_key k{1}, k{1})).
- by rnd (fun k => (public_key k, k)) snd; auto => |>; have := key_pairs_match public_key; smt().
seq 9 18 : (={glob V} /\ a0{1} = at_step p' j r (if b then 1 else 2) /\ a{2} = at_step p' j r 0 /\
            !result0{1} /\ !result{2} /\ s0{1} = set s{2} (Ssk u) LongTerm.KemOracle.sk{2} /\
            Embedding.kn{2} = knowledge_of p' s0{1} coins{1} /\ Embedding.secret{2} = secret{1} /\
            Embedding.real{2} = r /\ Embedding.cache{2} = [] /\ LongTerm.KemOracle.attack{2} = Cca /\
            LongTerm.KemOracle.challenge{2} = Embedding.kn{2}.`given_ct).
- swap{2} 14 -13; auto => |> &1 s _ coins _ secret _.
  rewrite /at_step /knowledge_of /p' /hides_sent /hides_ephemeral /recipient /coins_of /set /=.
  by case: b => /= _; apply fun_ext => n /#.
if; last by auto => /#.
- by move=> |> *; rewrite /suits /at_step /= own_r_kept /p' /hides_ephemeral.
inline *; wp.
call (: KnownKeys.keys{1} = all_keys Embedding.kn{2} LongTerm.KemOracle.sk{2} Embedding.secret{2} /\
        KnownKeys.real{1} = Embedding.real{2} /\ LongTerm.KemOracle.attack{2} = Cca /\
        LongTerm.KemOracle.challenge{2} = Embedding.kn{2}.`given_ct /\
        forall ct y, assoc Embedding.cache{2} ct = Some y => y = Some (decapsulate LongTerm.KemOracle.sk{2} ct));
  first last; first last.
- by auto => |> *; rewrite /at_step /hidden_ssk /p' /hides_sent /recipient /set.
- by proc; inline *; auto => |> &2; rewrite /all_keys /opened_by /needs_decapsulation; smt(assoc_cons).
by proc; inline *; auto => |> &2; rewrite /all_keys /opened_by /needs_decapsulation; smt(assoc_cons).
qed.

local lemma ephemeral_challenge i r' j r (b : bool) &m : let p' = HideEphemeral i r' in is_valid p' =>
  Pr[Stage(V).main(at_step p' j r (if b then 1 else 2)) @ &m : res] =
  Pr[CpaOnSuccess(EphemeralReduction(V)).main(b, at_step p' j r 0) @ &m : res].
proof.
move=> p' [? [? _]]; rewrite (two_redrawn (Esk i) (E r') _ &m) //; byequiv => //; proc.
inline Stage(V).with_secrets EphemeralReduction(V, NoDecapsulation).guess; wp.
seq 11 10 : (={glob V} /\ a0{1} = at_step p' j r (if b then 1 else 2) /\ a{2} = at_step p' j r 0 /\
             !result0{1} /\ kn{2} = knowledge_of p' s0{1} coins{1} /\ ss{2} = secret{1} /\
             suits p' s0{1} = ephemeral_kem_works esk{2} e{2}).
- swap{1} 9 -6; wp; rnd{1}; auto => |> esk _ e _ secret _ s _; rewrite random_key_lossless /= => coins _.
  rewrite /at_step /suits /has_own_r /siblings /knowledge_of /p' /hides_sent /hides_ephemeral.
  rewrite /initiator /responder /coins_of /set /=.
  by case: b => /= _; apply fun_ext => n /#.
if{1}; first by call same_user; auto => /#.
call{2} (: true ==> true); last by auto => /#.
by proc; call (V_ends KnownKeys); islossless; apply random_key_lossless.
qed.

(* ---- The tree ---- *)

local lemma place_is_found x' l' known ssk secret log : phoare [ByTree(RealPlaces).find_place :
  x = x' /\ l = l' /\ Embedding.kn = known /\ Embedding.ssk = ssk /\ Guarded.Tree.root = secret /\
  TreeLog.asked = log ==>
  key_in secret res = all_keys known ssk secret x' l' /\
  mark_in secret res = mark_of (slot_of known x') (all_keys known ssk secret x') l' /\
  forall at, at \in TreeLog.asked => at \in log \/ mark_in secret at = None] = 1%r.
proof.
pose v := view_known known x'; pose z := shares_known known (opened_by known ssk x') x'.
have [_ unmarked] := c6_is_placed secret v z (slot_of known x').
have /= [#] _ ? ? := key_is_placed secret v z (slot_of known x') l'.
proc; inline *; auto => |>.
by move=> at [-> //|->]; rewrite ?unmarked.
qed.

local lemma on_the_tree p' j' r &m :
  Pr[Stage(V).main(at_step p' j' r 2) @ &m : res] = Pr[Unguarded(OnTree(V)).main(at_step p' j' r 0) @ &m : res].
proof.
byequiv => //; proc; inline Stage(V).with_secrets Logged(OnTree(V), RealPlaces).main OnTree(V, RealPlaces).main.
seq 8 12 : (={glob V, s} /\ s0{1} = s{1} /\ a0{1} = at_step p' j' r 2 /\ p{2} = p' /\ j{2} = j' /\
            !result0{1} /\ !result{2} /\ secret{1} = Guarded.Tree.root{2} /\
            Embedding.kn{2} = knowledge_of p' s{1} coins{1} /\ Embedding.ssk{2} = hidden_ssk p' s{1} /\
            TreeLog.real{2} = r /\ TreeLog.asked{2} = [] /\ TreeLog.tested{2} = []).
- swap{1} 6 -5; auto => |>.
  by rewrite /at_step.
wp; if; [by move=> |> *; rewrite /at_step | | by auto => |> /#].
inline WithKeys(V).main KnownKeys.start; wp; exlim Embedding.kn{2} => known.
pose logs := fun secret keys (asked tested : request list) (seen tried : place list) =>
  all (fun at => mark_in secret at \in None :: marks known keys asked) seen /\
  map (mark_in secret) tried = marks known keys tested.
have same : equiv [V(KnownKeys).main ~ V(ByTree(RealPlaces)).main :
  ={glob V, arg} /\ Embedding.kn{2} = known /\ KnownKeys.real{1} = TreeLog.real{2} /\
  KnownKeys.keys{1} = all_keys known Embedding.ssk{2} Guarded.Tree.root{2} /\
  logs Guarded.Tree.root{2} KnownKeys.keys{1} KnownKeys.asked{1} KnownKeys.tested{1}
       TreeLog.asked{2} TreeLog.tested{2} ==>
  ={res} /\ logs Guarded.Tree.root{2} KnownKeys.keys{1} KnownKeys.asked{1} KnownKeys.tested{1}
                 TreeLog.asked{2} TreeLog.tested{2}].
- proc (Embedding.kn{2} = known /\ KnownKeys.real{1} = TreeLog.real{2} /\
        KnownKeys.keys{1} = all_keys known Embedding.ssk{2} Guarded.Tree.root{2} /\
        logs Guarded.Tree.root{2} KnownKeys.keys{1} KnownKeys.asked{1} KnownKeys.tested{1}
             TreeLog.asked{2} TreeLog.tested{2}) => //.
  - proc; inline RealPlaces.ask; wp.
    ecall{2} (place_is_found x{2} l{2} known Embedding.ssk{2} Guarded.Tree.root{2} TreeLog.asked{2}).
    auto => &1 &2 [#] -> -> -> -> -> [seen tried] /= at log [#] <- marked inner /=.
    rewrite /logs tried /marks map_cat /= mem_cat /= marked /=; move: seen; rewrite !allP /marks /=.
    by move=> seen it /inner; rewrite mem_cat; have := seen it; clear => /#.
  proc; seq 0 1 : (={x, l} /\ Embedding.kn{2} = known /\ KnownKeys.real{1} = TreeLog.real{2} /\
    KnownKeys.keys{1} = all_keys known Embedding.ssk{2} Guarded.Tree.root{2} /\
    logs Guarded.Tree.root{2} KnownKeys.keys{1} KnownKeys.asked{1} ((x, l) :: KnownKeys.tested){1}
         TreeLog.asked{2} (at :: TreeLog.tested){2} /\
    key_in Guarded.Tree.root{2} at{2} = KnownKeys.keys{1} x{1} l{1}).
  - ecall{2} (place_is_found x{2} l{2} known Embedding.ssk{2} Guarded.Tree.root{2} TreeLog.asked{2}).
    auto => &1 &2 [#] -> -> -> -> -> [seen tried] /= at log [#] -> marked inner /=.
    rewrite /logs /= tried marked {3}/marks /=; move: seen; rewrite !allP /=.
    by move=> seen; split=> // it /inner; have := seen it; clear => /#.
  by inline *; auto => |> &1 &2 _ ->.
call (: ={glob V, arg} /\ arg{1}.`2 = known /\ Embedding.kn{2} = known /\ KnownKeys.real{1} = TreeLog.real{2} /\
        KnownKeys.keys{1} = all_keys known Embedding.ssk{2} Guarded.Tree.root{2} /\
        KnownKeys.asked{1} = [] /\ KnownKeys.tested{1} = [] /\ TreeLog.asked{2} = [] /\ TreeLog.tested{2} = [] ==>
        ={res} /\ (res{1} => kept_apart TreeLog.asked{2} TreeLog.tested{2})); last by auto => |> /#.
conseq same (V_keeps_apart known) _; first by move=> |>.
move=> &1 &2 _ result result' asked tested seen tried [[-> [covered <-]] apart] /= /apart.
exact places_apart.
qed.

local lemma tree_is_small a : hoare [OnTree(V, RealPlaces).main :
  TreeLog.asked = [] /\ TreeLog.tested = [] ==> are_admissible a (TreeLog.asked ++ TreeLog.tested)].
proof.
proc; seq 5 : (#pre); first by auto.
if; last by auto => |> *; apply (placed_are_admissible a witness witness witness empty []).
ecall (V_is_modest Embedding.kn Embedding.ssk Guarded.Tree.root); auto => |> &1 _ asked tested m.
exact placed_are_admissible.
qed.

lemma hiding_bound (e : advantages) p j &m : is_valid p =>
  (hides_sent p => forall a,
     `|Pr[HedgePrf.Game(HedgeReduction(V)).main(true, a) @ &m : res] -
       Pr[HedgePrf.Game(HedgeReduction(V)).main(false, a) @ &m : res]| <= e.`hedging /\
     `|Pr[LongTerm.Ind(LongTermReduction(V)).main((), Cca, true, a) @ &m : res] -
       Pr[LongTerm.Ind(LongTermReduction(V)).main((), Cca, false, a) @ &m : res]| <= e.`long_term) =>
  (hides_ephemeral p => forall a,
     `|Pr[CpaOnSuccess(EphemeralReduction(V)).main(true, a) @ &m : res] -
       Pr[CpaOnSuccess(EphemeralReduction(V)).main(false, a) @ &m : res]| <= e.`ephemeral) =>
  (forall a, `|Pr[DualPrf.Game(DualReduction(OnTree(V))).main(true, a) @ &m : res] -
               Pr[DualPrf.Game(DualReduction(OnTree(V))).main(false, a) @ &m : res]| <= e.`dual) =>
  (forall a, `|Pr[ChainPrf.MultiGame(ChainReduction(OnTree(V))).main(true, a) @ &m : res] -
               Pr[ChainPrf.MultiGame(ChainReduction(OnTree(V))).main(false, a) @ &m : res]| <= e.`chaining) =>
  `|Pr[Stage(V).main(at_step p j true 0) @ &m : res] - Pr[Stage(V).main(at_step p j false 0) @ &m : res]| <=
  hiding_loss e p.
proof.
move=> valid on_sent on_ephemeral on_dual on_chain.
have tree : `|Pr[Stage(V).main(at_step p j true 2) @ &m : res] -
              Pr[Stage(V).main(at_step p j false 2) @ &m : res]| <= 2%r * (e.`dual + 7%r * e.`chaining).
- rewrite (on_the_tree p j true &m) (on_the_tree p j false &m).
  have := tree_bound (OnTree(V)) _ tree_is_small _ _ (at_step p j true 0) &m on_dual on_chain;
    last by rewrite /at_step.
  move=> T ask_ends test_ends; islossless; rewrite ?random_key_lossless ?setups_lossless //.
  by apply (V_ends (ByTree(T))); islossless.
suff : forall r, `|Pr[Stage(V).main(at_step p j r 0) @ &m : res] - Pr[Stage(V).main(at_step p j r 2) @ &m : res]| <=
  if hides_sent p then 2%r * e.`hedging + e.`long_term else if hides_ephemeral p then e.`ephemeral else 0%r.
- by move=> each; move: (each true) (each false) tree; rewrite /hiding_loss /sent_loss /ephemeral_loss /tree_loss;
    clear => /#.
clear on_dual on_chain tree; case: p valid on_sent on_ephemeral => [i|it u sigma wrong|i r'];
  rewrite /hides_sent /hides_ephemeral /= => valid.
- by move=> r; rewrite (coins_unused _ j r &m) // (random_psk i j r &m).
- move=> on r; move: (on (at_step (HideSent it u sigma wrong) j r 0)) (on (at_step (HideSent it u sigma wrong) j r 1)).
  rewrite -(long_term_challenge it u sigma wrong j r true &m) //
    -(long_term_challenge it u sigma wrong j r false &m) //=.
  rewrite -(real_hedge it u sigma wrong j r 0 &m) // -(real_hedge it u sigma wrong j r 1 &m) //.
  by rewrite (random_hedge _ j r &m); clear => /#.
move=> on r; have := on (at_step (HideEphemeral i r') j r 0).
rewrite -(ephemeral_challenge i r' j r true &m) // -(ephemeral_challenge i r' j r false &m) //=.
by rewrite (coins_unused _ j r &m).
qed.

end section.
