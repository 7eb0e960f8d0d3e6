(* Facts of probability: drawing a part of a sample again, the birthday bound, and averages. *)
require import AllCore List Distr DBool DList Finite RealSeries StdBigop StdOrder.
require TotalProb.
import Bigreal.BRA RealOrder MRat.

(* Overwriting a part of a sample from d with a sample from e leaves it a sample from d. *)
op redraws (d : 'a distr) (e : 'b distr) (set : 'a -> 'b -> 'a) =
  dlet d (fun a => dmap e (set a)) = d.

lemma redraws_whole (d : 'a distr) : is_lossless d => redraws d d (fun _ b => b).
proof. by move=> ll; rewrite /redraws /= dmap_id dlet_cst. qed.

lemma redraws_image (d : 'a distr) (e : 'b distr) set (f : 'a -> 'c) set' :
  redraws d e set => (forall a b, set' (f a) b = f (set a b)) => redraws (dmap d f) e set'.
proof.
rewrite /redraws => same commute; rewrite -{2}same dlet_dmap dmap_dlet; apply eq_dlet => // a /=.
by rewrite dmap_comp; congr; apply fun_ext => b; rewrite commute.
qed.

lemma redraws_second (d1 : 'a distr) (d2 : 'c distr) (e : 'b distr) set :
  redraws d2 e set => redraws (d1 `*` d2) e (fun (p : _ * _) b => (p.`1, set p.`2 b)).
proof.
move=> inner; rewrite /redraws dprod_dlet dlet_dlet; apply eq_dlet => // a /=.
exact (redraws_image d2 e set (fun c => (a, c)) (fun (p : _ * _) b => (p.`1, set p.`2 b)) inner).
qed.

lemma redraws_first (d1 : 'a distr) (d2 : 'c distr) (e : 'b distr) set :
  redraws d1 e set => redraws (d1 `*` d2) e (fun (p : _ * _) b => (set p.`1 b, p.`2)).
proof.
by move=> inner; rewrite dprodC; apply (redraws_image _ _ _ _ _ (redraws_second d2 d1 e set inner)).
qed.

lemma redraws_entry (d : 'a distr) (e : 'b distr) set n i : redraws d e set => 0 <= i < n =>
  redraws (dlist d n) e (fun s b => put s i (set (nth witness s i) b)).
proof.
move=> inner; elim/natind: n i => [/#|n ge0_n ih i within]; rewrite dlistS // dapply_dmap.
case: (i = 0) => [->|later].
- apply (redraws_image _ _ _ _ _ (redraws_first d (dlist d n) e set inner)) => a b /=.
  by rewrite put_cons0.
have rest := ih (i - 1) _; first smt().
apply (redraws_image _ _ _ _ _ (redraws_second d _ e _ rest)) => a b /=.
by rewrite put_consS // later.
qed.

lemma mu_dlet_bounded (d : 'a distr) (f : 'a -> 'b distr) event bound :
  0%r <= bound => (forall a, a \in d => mu (f a) event <= bound) => mu (dlet d f) event <= bound.
proof.
move=> ge0_bound each; rewrite dletE; apply (ler_trans (sum (fun a => bound * mu1 d a))).
- apply ler_sum_pos; last exact/summableZ/summable_mu1.
  move=> a /=; rewrite mulr_ge0 ?ge0_mu /=; case: (a \in d) => [/each|/supportPn -> //].
  by rewrite (RField.mulrC bound); apply/ler_wpmul2l/ge0_mu.
by rewrite sumZ -weightE ler_pimulr // le1_mu.
qed.

lemma birthday (d : 'a distr) (f : 'a -> 'b) n : 0 <= n =>
  mu (dlist d n) (fun s => !uniq (map f s)) <= (n * n)%r * p_max (dmap d f).
proof.
have ge0_p := pmax_ge0 (dmap d f); elim: n => [|n ge0_n ih]; first by rewrite dlist0E.
pose repeats := fun (p : 'a * 'a list) => f p.`1 \in map f p.`2.
pose earlier := fun (p : 'a * 'a list) => !uniq (map f p.`2).
rewrite dlistS // dapply_dmap dmapE (mu_eq _ _ (predU repeats earlier)).
- by move=> p; rewrite /(\o) /predU /repeats /earlier /= negb_and.
rewrite mu_or.
have : mu (d `*` dlist d n) earlier <= mu (dlist d n) (fun s => !uniq (map f s)).
- by rewrite (dprodEr d (dlist d n) (fun s => !uniq (map f s))) ler_pimulr ?ge0_mu le1_mu.
have : mu (d `*` dlist d n) repeats <= n%r * p_max (dmap d f).
- rewrite -(dmap_id (d `*` _)) dmap_dprodE_swap; apply mu_dlet_bounded => [/#|s].
  move=> /(supp_dlist_size _ _ _ ge0_n) <- /=; rewrite -(size_map f).
  have := mu_mem_le_mu1 (dmap d f) (map f s) _ (pmax_upper_bound (dmap d f)).
  by rewrite !dmapE.
have := ge0_mu (d `*` dlist d n) (predI repeats earlier); move: ih ge0_p.
have -> : ((n + 1) * (n + 1))%r * p_max (dmap d f) =
  (n * n)%r * p_max (dmap d f) + 2%r * (n%r * p_max (dmap d f)) + p_max (dmap d f)
    by rewrite !fromintM !fromintD; ring.
have := mulr_ge0 n%r (p_max (dmap d f)) _ (pmax_ge0 _); first exact/le_fromint.
move: (n%r * p_max (dmap d f)) ((n * n)%r * p_max (dmap d f)) => once square.
by move: (p_max (dmap d f)) (mu (dlist d n) _) (mu (d `*` dlist d n)); clear; smt().
qed.

(* ---- Distributions that are given by lists ---- *)

op pairs (s : 'a list) (t : 'b list) = allpairs (fun a b => (a, b)) s t.

lemma pairs_mem (s : 'a list) (t : 'b list) x : x \in pairs s t <=> x.`1 \in s /\ x.`2 \in t.
proof. by rewrite allpairsP; split=> [[y [? [? ->]]] //|[? ?]]; exists x; rewrite /= -pairS. qed.

lemma sum_pairs (s : 'a list) (t : 'b list) f :
  big predT f (pairs s t) = big predT (fun a => big predT (fun b => f (a, b)) t) s.
proof. exact big_allpairs. qed.

lemma drat_pairs (s : 'a list) (t : 'b list) : drat s `*` drat t = drat (pairs s t).
proof.
apply eq_distr => -[a b]; rewrite dprod1E !dratE size_allpairs.
have -> : count (pred1 (a, b)) (pairs s t) = count (pred1 a) s * count (pred1 b) t.
- rewrite /pairs; elim: s => [|x s ih]; rewrite ?allpairs0l // allpairs_consl count_cat ih count_map /=.
  rewrite /preim /pred1 /=; case: (x = a) => _ /=; first by rewrite b2i1; ring.
  by rewrite count_pred0 b2i0.
by rewrite !fromintM RField.invfM; ring.
qed.

lemma drat_map (s : 'a list) (f : 'a -> 'b) : dmap (drat s) f = drat (map f s).
proof. by apply eq_distr => y; rewrite dmap1E dratE prratE count_map size_map. qed.

lemma drat_range m n : drange m n = drat (range m n).
proof. by rewrite /drange /duniform undup_id // range_uniq. qed.

lemma drat_bools : {0,1} = drat [false; true].
proof. by apply eq_distr => -[]; rewrite dbool1E dratE /pred1 /= b2i0 b2i1. qed.

(* A procedure run on a random member of a list. *)
abstract theory Average.
  clone include TotalProb.TotalGeneral.

  lemma average (M <: T) (s : t list) (i : input) &m :
    Pr[Rand(M).f(drat s, i) @ &m : res] =
    big predT (fun x => Pr[M.main(i, x) @ &m : res]) s / (size s)%r.
  proof.
  rewrite (total_prob M (undup s)).
  - by split=> [|x]; rewrite ?undup_uniq // mem_undup supp_drat.
  rewrite (Bigreal.sumr_undup _ _ s) divr_suml; apply eq_bigr => x _ /=.
  by rewrite dratE /#.
  qed.
end Average.
