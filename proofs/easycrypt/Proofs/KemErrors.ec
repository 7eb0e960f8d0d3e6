(* How likely the challenger is to draw keys and coins on which a KEM fails. *)
require import AllCore List Distr DList StdOrder.
require import Session Primitives Variants Kemtls.
import RealOrder.

lemma one_entry (d : 'a distr) n i : is_lossless d => 0 <= i < n =>
  dmap (dlist d n) (fun s => nth witness s i) = d.
proof.
move=> ll; elim/natind: n i => [/#|n ge0_n ih i within]; rewrite dlistS // dapply_dmap dmap_comp /(\o) /=.
case: (i = 0) => later /=.
- by rewrite (dprod_marginalL _ _ (fun x => x)) dlist_ll // dscalar1 dmap_id.
by rewrite (dprod_marginalR _ _ (fun s => nth witness s (i - 1))) ll dscalar1 ih /#.
qed.

lemma two_entries (d : 'a distr) n i j : is_lossless d => 0 <= i < n => 0 <= j < n => i <> j =>
  dmap (dlist d n) (fun s => (nth witness s i, nth witness s j)) = d `*` d.
proof.
move=> ll; elim/natind: n i j => [/#|n ge0_n ih i j ? ? ?].
rewrite dlistS // dapply_dmap dmap_comp /(\o) /=.
case: (i = 0) => ? /=; case: (j = 0) => ? /=; first smt().
- by rewrite -(dmap_dprodR _ _ (fun s => nth witness s (j - 1))) one_entry // /#.
- rewrite dprodC dmap_comp /(\o) /= -(dmap_dprodL _ _ (fun s => nth witness s (i - 1))).
  by rewrite one_entry // /#.
rewrite (dprod_marginalR _ _ (fun s => (nth witness s (i - 1), nth witness s (j - 1)))).
by rewrite ll dscalar1 ih /#.
qed.

lemma mu_exists_pair (d : 'a distr) (bad : 'a -> int -> int -> bool) n m bound :
  0 <= n => 0 <= m => (forall i j, 0 <= i < n => 0 <= j < m => mu d (fun a => bad a i j) <= bound) =>
  mu d (fun a => exists i j, 0 <= i < n /\ 0 <= j < m /\ bad a i j) <= (n * m)%r * bound.
proof.
move=> ge0_n ge0_m each; pose pairs := allpairs (fun (i j : int) => (i, j)) (range 0 n) (range 0 m).
have -> : n * m = size pairs by rewrite size_allpairs !size_range /#.
apply (ler_trans _ _ _ _ (mu_has_leM (fun a (p : int * int) => bad a p.`1 p.`2) d pairs bound _)).
- apply mu_le => a _ /= [i j [# *]]; apply/hasP; exists (i, j); split=> //.
  by apply/allpairsP; exists (i, j); rewrite !mem_range.
by move=> p /allpairsP [q [# + + ->]]; rewrite !mem_range; apply each.
qed.

lemma session_coins_lossless : is_lossless session_coins.
proof.
by rewrite /session_coins !dprod_ll random_nonce_lossless keygen_lossless !random_kem_coins_lossless.
qed.

lemma first_of (d : 'a distr) (e : 'b distr) (f : 'a -> 'c) : is_lossless e =>
  dmap (d `*` e) (fun (p : _ * _) => f p.`1) = dmap d f.
proof. by move=> ll; rewrite dprod_marginalL ll dscalar1. qed.

lemma second_of (d : 'a distr) (e : 'b distr) (f : 'b -> 'c) : is_lossless d =>
  dmap (d `*` e) (fun (p : _ * _) => f p.`2) = dmap e f.
proof. by move=> ll; rewrite dprod_marginalR ll dscalar1. qed.

lemma nonces_are_random : dmap session_coins nonce_of = random_nonce.
proof.
rewrite (first_of _ _ (fun x => x)) ?dmap_id //.
by rewrite !dprod_ll keygen_lossless !random_kem_coins_lossless.
qed.

lemma pairs_are_generated : dmap session_coins ephemeral_pair = keygen Ephemeral.
proof.
rewrite (second_of _ _ (fun (p : _ * _) => p.`1)) 1:random_nonce_lossless.
by rewrite (first_of _ _ (fun x => x)) ?dmap_id // !dprod_ll !random_kem_coins_lossless.
qed.

lemma kem_coins_are_random (d : draw) : dmap session_coins (coins_for d) = random_kem_coins d.`1.
proof.
pose later := fun (p : kem_coins * kem_coins) => if d.`2 then p.`2 else p.`1.
pose pick := fun (p : kem_coins * _) => if d.`1 = Ephemeral then p.`1 else later p.`2.
rewrite (second_of _ _ (fun (p : _ * _) => pick p.`2)) 1:random_nonce_lossless.
rewrite second_of 1:keygen_lossless /pick; case: (d.`1) => /=.
- by rewrite (first_of _ _ (fun x => x)) ?dmap_id // dprod_ll random_kem_coins_lossless.
rewrite second_of 1:random_kem_coins_lossless /later; case: (d.`2) => _ /=.
- by rewrite (second_of _ _ (fun x => x)) ?dmap_id // random_kem_coins_lossless.
by rewrite (first_of _ _ (fun x => x)) ?dmap_id // random_kem_coins_lossless.
qed.

(* What the challenger draws at Setup. *)
type setup = (pkey * skey) list * coins list.

op setups : setup distr = dlist (keygen LongTerm) max_parties `*` dlist session_coins max_sessions.

lemma setups_lossless : is_lossless setups.
proof. by rewrite dprod_ll !dlist_ll ?keygen_lossless ?session_coins_lossless. qed.

(* Session m encapsulates to the ephemeral key of session n, or to the long-term key of party u. *)
op ephemeral_fails (s : setup) (n m : int) =
  n <> m /\
  kem_fails Ephemeral (ephemeral_pair (nth witness s.`2 n)) (coins_for (Ephemeral, false) (nth witness s.`2 m)).

op long_term_fails (s : setup) (u m : int) (again : bool) =
  kem_fails LongTerm (nth witness s.`1 u) (coins_for (LongTerm, again) (nth witness s.`2 m)).

lemma mu_ephemeral_fails n m : 0 <= n < max_sessions => 0 <= m < max_sessions =>
  mu setups (fun s => ephemeral_fails s n m) <= kem_error Ephemeral.
proof.
move=> ? ?; rewrite /ephemeral_fails; case: (n = m) => /= [_|?]; first by rewrite mu0 ge0_mu.
rewrite /kem_error -pairs_are_generated -(kem_coins_are_random (Ephemeral, false)) dmap_dprod.
rewrite -(two_entries session_coins max_sessions n m) // 1:session_coins_lossless.
rewrite dmap_comp -(second_of (dlist (keygen LongTerm) max_parties)) 1:dlist_ll 1:keygen_lossless.
by rewrite dmapE.
qed.

lemma mu_long_term_fails u m again : 0 <= u < max_parties => 0 <= m < max_sessions =>
  mu setups (fun s => long_term_fails s u m again) <= kem_error LongTerm.
proof.
move=> ? ?; rewrite /kem_error -(kem_coins_are_random (LongTerm, again)).
rewrite -(one_entry session_coins max_sessions m) // 1:session_coins_lossless dmap_comp.
rewrite -(one_entry (keygen LongTerm) max_parties u) // 1:keygen_lossless.
by rewrite dmap_dprod dmapE.
qed.

lemma mu_either (d : 'a distr) p q a b :
  mu d p <= a => mu d q <= b => mu d (fun x => p x \/ q x) <= a + b.
proof. by have := mu_or d p q; have := ge0_mu d (predI p q); rewrite /predU /#. qed.

(* An event of the setup is no more likely once an attacker has played. *)
lemma pr_setup (A <: Attacker {-Challenger}) (event : setup -> bool) :
  phoare [Play(A).main : true ==> event (Challenger.keys, Challenger.coins)] <= (mu setups event).
proof.
proc; sp 1.
seq 2 : (event (Challenger.keys, Challenger.coins)) (mu setups event) 1%r _ 0%r => //.
- rndsem* 0; rnd event; skip => />; rewrite /setups dprod_dlet.
  by split=> [|_ [] //]; apply lerr.
by hoare; call (: true); auto.
qed.
