(* The distribution of the secrets: one of them may be drawn again, and no two are likely to be equal. *)
require import AllCore List Distr DList StdOrder.
require import Sampling WgPrimitives WgParties WgAssumptions.
import RealOrder.

op set (s : secrets) (n : secret) (k : key) : secrets = fun m => if m = n then k else s m.

op is_drawn (n : secret) =
  with n = Ssk u => u \in parties
  with n = Sigma u => u \in parties
  with n = Psk i => i \in range 0 max_psks
  with n = Esk it => it \in runs
  with n = E it => it \in runs
  with n = R it => it \in runs.

lemma mem_all_secrets n : (n \in all_secrets) = is_drawn n.
proof. by rewrite /all_secrets !mem_cat !mapP; case: n => /= /#. qed.

lemma size_parties : size parties = max_parties.
proof. by rewrite size_range; smt(counts_positive). qed.

lemma size_runs : size runs = max_parties * max_runs.
proof. by rewrite size_allpairs size_parties size_range; smt(counts_positive). qed.

lemma size_all_secrets : size all_secrets = 2 * max_parties + max_psks + 3 * max_parties * max_runs.
proof. by rewrite !size_cat !size_map size_runs size_parties size_range; smt(counts_positive). qed.

lemma setups_lossless : is_lossless setups.
proof. exact/dmap_ll/dlist_ll/random_key_lossless. qed.

lemma redraw n : n \in all_secrets => dlet random_key (fun k => dmap setups (fun s => set s n k)) = setups.
proof.
move=> drawn; have within : 0 <= index n all_secrets < size all_secrets by rewrite index_ge0 index_mem.
have again := redraws_entry _ _ _ _ _ (redraws_whole _ random_key_lossless) within.
rewrite /dmap /(\o) dlet_swap /= {2}/setups -again /setups dlet_dmap dmap_dlet.
apply in_eq_dlet => keys /(supp_dlist_size _ _ _ (size_ge0 _)) size_keys /=.
rewrite dmap_comp; apply eq_dlet => // k; rewrite /(\o) /=; congr; apply fun_ext => m.
by rewrite /set /= nth_put 1:/#; smt(nth_index index_mem).
qed.

lemma redraw_two n m : n \in all_secrets => m \in all_secrets =>
  dlet random_key (fun k => dlet random_key (fun l => dmap setups (fun s => set (set s m l) n k))) = setups.
proof.
move=> /redraw {2}<- /redraw again; apply eq_dlet => // k /=.
by rewrite -{2}again (dmap_dlet random_key); apply eq_dlet => // l /=; rewrite (dmap_comp _ _ setups).
qed.

lemma mu_two_secrets n m (event : key * key -> bool) : n \in all_secrets => m \in all_secrets => n <> m =>
  mu setups (fun (s : secrets) => event (s n, s m)) = mu (random_key `*` random_key) event.
proof.
move=> ? ? differ; rewrite -(dmapE setups (fun (s : secrets) => (s n, s m))) -(redraw_two n m) //; congr.
rewrite dprod_dlet dmap_dlet; apply eq_dlet => // k /=; rewrite dmap_dlet; apply eq_dlet => // l /=.
by rewrite (dmap_comp _ _ setups) /(\o) /set /= (eq_sym m) differ /= dmap_cst 1:setups_lossless.
qed.

lemma mu_three_secrets l n m (event : key * (key * key) -> bool) :
  l \in all_secrets => n \in all_secrets => m \in all_secrets => uniq [l; n; m] =>
  mu setups (fun (s : secrets) => event (s l, (s n, s m))) = mu (random_key `*` (random_key `*` random_key)) event.
proof.
move=> /redraw {1}<- ? ? /=; rewrite negb_or !(eq_sym l) => [#] other another differ.
rewrite dprod_dlet !dletE; apply RealSeries.eq_sum => k /=; congr.
rewrite (dmapE setups) -/(dmap _ (fun x => (k, x))) (dmapE (_ `*` _)) -(mu_two_secrets n m) //.
by apply mu_eq => s; rewrite /(\o) /set /= other another.
qed.

op [smt_opaque] has_repeat (s : secrets) = exists n m, n \in all_secrets /\ m \in all_secrets /\ n <> m /\ s n =
  s m.

lemma mu_repeat : mu setups has_repeat <= (size all_secrets * size all_secrets)%r * p_max random_key.
proof.
have := birthday random_key idfun _ (size_ge0 all_secrets); rewrite dmap_id; apply ler_trans.
rewrite dmapE; apply mu_le => keys /(supp_dlist_size _ _ _ (size_ge0 _)) size_keys [n m] /= [#] ? ? ? same.
rewrite map_id; apply/negP => distinct.
have := index_uniq witness (index n all_secrets) keys; have := index_uniq witness (index m all_secrets) keys.
by rewrite same distinct size_keys !index_ge0 !index_mem; smt(nth_index).
qed.

lemma key_pairs_match (public : key -> 'a) :
  (forall pair, pair \in key_pairs public =>
     pair = (public pair.`2, pair.`2) /\ mu1 (key_pairs public) pair = mu1 random_key pair.`2) /\
  forall k, k \in random_key => (public k, k) \in key_pairs public.
proof.
split=> [pair /supp_dmap [k [_ ->]] /=|k drawn]; last by apply/supp_dmap; exists k.
by rewrite dmap1E; apply mu_eq => /#.
qed.
