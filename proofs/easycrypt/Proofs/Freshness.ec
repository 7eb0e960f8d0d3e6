(* From the paper's freshness and malicious acceptance to the cases of the proof. *)
require import AllCore List.
require import Session Primitives Assumptions Sauth Simulator KeyTree Reductions Bound.
require import Invariant Partners Finished.

lemma passive_covered v g : in_order v g => collisions g = [] => all_tests_passive g =
  covered false g.
proof.
move=> order distinct; rewrite /covered distinct /= eq_iff; split=> each n i ^ tested [acc _];
by have := each n i tested; rewrite (passive_has_origin v g n i order acc).
qed.

lemma weakly_fresh_covered v g : in_order v g => collisions g = [] => all_tests_weakly_fresh g =
  covered true g.
proof.
move=> order distinct; rewrite /covered distinct /= eq_iff; split=> each n i ^ tested [acc _];
by have := each n i tested; rewrite (passive_has_origin v g n i order acc).
qed.

(* A party that was corrupted before some acceptance is corrupted. *)
op is_dated (g : books) = forall n j u, (n, j, u) \in g.`preceded => u \in g.`corrupted.

lemma serve_dated v c value g k q : is_dated g => is_dated (serve v c value g k q).`1.
proof.
move=> dated; case: q => [u p r|n m|n i|u|n i] /=.
- by case: (may_open g u) => _ /=; apply dated.
- case: (may_send g n m) => //= _ n' j u; rewrite /record_step /= mem_cat => -[|/dated //].
  by case: ((reaction_to v value g n m).`outcome = Accepted) =>
    // _ /mapP [u' [gone /= [#] _ _ ->]].
- by case: (accepted g n i) => _ /=; apply dated.
- by case: (is_party u) => //= _ n j u'; rewrite /record_corrupt /= => /dated ->.
by case: (may_test g n i) => _ /=; apply dated.
qed.

(* Where nothing was maliciously accepted, fs adds no fresh stage: the client has a partner. *)
lemma fresh_covered v g : in_order v g => is_dated g => collisions g = [] =>
  !some_malicious_acceptance g =>
  all_tests_fresh g = covered true g.
proof.
move=> order dated distinct honest; rewrite -(weakly_fresh_covered v) // eq_iff.
split=> each n i ^ tested [^ acc [alive staged] _]; have [unrevealed reason] := each n i tested.
- rewrite unrevealed /=; case: reason => j [later [acc']]; rewrite /secrecy.
  have [->|client] /= : (session g n).`role = Server \/ (session g n).`role = Client
    by case: ((session g n).`role).
  + done.
  rewrite client /=; case: (j = 6) => [->>|_] /=; last first.
  + by case: (i <= 2) => /= [_ -> //|]; rewrite -ltzNge ltzE /= => -> [] ->.
  case=> [-> //|uncorrupted]; left.
  have [m [partner _]] : has_due_partner g n i.
  + apply negbNE; move: honest; apply contra => alone; exists n i; split;
      first by move: staged later; clear; smt().
    by exists 6; rewrite /authenticated_at client acc' alone uncorrupted.
  by exists m; right; apply (partner_was_heard v g n m i).
split=> //; exists i; rewrite acc /secrecy /=; case: reason => [quiet|[-> [late uncorrupted]]] /=.
- by case: (_ = Server); case: (i = 6); case: (i <= 2); rewrite /= quiet.
case: (i = 6) => [->>|_] /=; last by rewrite ifF /= ?uncorrupted //; move: late; clear; smt().
right; move: uncorrupted; rewrite /peer_corrupted /peer_corrupted_before.
by case: (pid _) => //= u; apply/contra/dated.
qed.

(* Two servers sent the same ServerHello. *)
op repeated_hello (g : books) =
  exists m m', m <> m' /\ accepted g m 1 /\ accepted g m' 1 /\
    (session g m).`role = Server /\ (session g m').`role = Server /\
    nth witness (session g m).`state 1 = nth witness (session g m').`state 1.

lemma repeated_nonce v g : in_order v g => repeated_hello g =>
  exists m m', m <> m' /\ 0 <= m < max_sessions /\ 0 <= m' < max_sessions /\
    v.`nonces m = v.`nonces m'.
proof.
move=> ^ order [few _] [m m'
  [differ [[alive [_ staged]] [[alive' [_ staged']] [server [server' same]]]]]].
exists m m'; rewrite differ /=; do 2!(split; first by move: alive alive' few; clear; smt()).
have := own_messages_of v g m order alive; have := own_messages_of v g m' order alive'.
by rewrite /has_own_messages server server' staged staged' /outfit_in /= same => -[-> _] [] /= [->].
qed.

lemma malicious_is_fooled v g : in_order v g => collisions g = [] => !repeated_hello g =>
  some_malicious_acceptance g =>
  exists t u, 0 <= t < max_sessions /\ 0 <= u < max_parties /\ fooled t u g.
proof.
move=> ^ order [few _] distinct unique [t i [staged [j [+ [+ [alone uncorrupted]]]]]].
rewrite /authenticated_at; case: ((session g t).`role = Client) =>
  //= client <<- ^ acc [alive last_stage].
have [u [peer [party _]]] := client_peer v g t order alive client _; first by move: last_stage;
  clear; smt().
exists t u; split; first by move: alive few; clear; smt().
move: uncorrupted; rewrite party /fooled /peer_corrupted_before distinct acc client peer /= =>
  -> /= m.
move: alone; apply contra => -[[_ [[alive' last_stage'] [_ same]]] opposite].
have partner : partners g t m i.
- split=> //; do 2!(split; first by split=> //; move: staged last_stage last_stage'; clear; smt()).
  by rewrite /sid /=; apply (same_prefix _ _ _ _ same); clear; smt().
exists m; rewrite partner /=; right => m' partner'; apply negbNE; move: unique;
  apply contra => differ.
have /= [live1 [_]] := heard_hello v g t m order alive (partner_was_heard v _ _ _ _ order partner).
have /= [live2 [_]] := heard_hello v g t m' order alive (partner_was_heard v _ _ _ _ order
  partner').
rewrite client /= => -[server2 [staged2 [_ hello2]]] [server1 [staged1 [_ hello1]]].
by exists m' m; rewrite /accepted live1 live2 server1 server2 staged1 staged2 -hello1 -hello2.
qed.

(* The sites at which a covered attack can test session t. *)
op cases (wide : bool) : (kem * site) option list =
  None :: map (fun s => Some (Ephemeral, s)) (sites Passive) ++
  map (fun s => Some (LongTerm, s)) (if wide then sites Implicit else []).

lemma sites_uniq r : uniq (sites r).
proof.
rewrite /sites; case: (kem_of r = Ephemeral) => _; last by rewrite map_inj_in_uniq // range_uniq.
by apply allpairs_uniq => //; apply range_uniq.
qed.

lemma cases_uniq wide : uniq (cases wide).
proof.
rewrite /cases /= mem_cat !mapP /= cat_uniq !map_inj_in_uniq // sites_uniq /=; split.
- by apply/hasPn => x /mapP [s [_ ->]]; rewrite mapP.
by case: wide => // _; apply sites_uniq.
qed.

lemma covered_case v wide t g : in_order v g => covered wide g => site_of g t \in cases wide.
proof.
move=> ^ order [few _] [_ each]; rewrite /site_of /cases /=.
case: (exists i, is_tested g t i) => //= -[i ^ tested [[alive staged] _]]; rewrite mem_cat.
case: (origins g t = []) => /= [none|/first_origin [alive' _]].
- have := each t i tested; rewrite none /= => -[_ [-> [client [late _]]]] /=; right.
  have [u [-> [party _]]] := client_peer v g t order alive client _; first by move: late staged;
    clear; smt().
  by apply mapP; exists (u, false); rewrite sites_mem /kem_of.
left; apply mapP; exists (head witness (origins g t), (session g t).`role = Server).
by rewrite sites_mem /kem_of /=; move: alive' few; move: (head _ _); clear; smt().
qed.
