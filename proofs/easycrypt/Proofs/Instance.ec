(* Primitives that meet all axioms, and the premises of the honest runs. They are not secure. *)
require import AllCore List Distr DBool.
require Primitives.

clone Primitives as Toy with
  op max_parties = 2, op max_sessions = 18, op fallback = true,
  type key <- bool, op zero = false, op random_key = {0,1},
  type nonce <- bool, op random_nonce = {0,1},
  type pkey <- bool, type skey <- bool, type ciphertext <- bool, type kem_coins <- bool,
  type secret <- bool, op no_secret = false, op random_secret = fun _ => {0,1},
  op keygen = fun _ => dmap {0,1} (fun b => (b, b)),
  op random_kem_coins = fun _ => {0,1},
  op encapsulate = fun _ (pk coins : bool) => (pk = coins, coins),
  op decapsulate = fun _ (sk ct : bool) => sk = ct,
  type sealed <- message,
  op seal = fun _ _ m => m,
  op unseal = fun _ _ m => Some m
  proof *.
realize max_parties_positive by done.
realize max_sessions_positive by done.
realize random_key_lossless by exact dbool_ll.
realize random_secret_lossless by move=> k; apply dbool_ll.
realize random_nonce_lossless by exact dbool_ll.
realize keygen_lossless by move=> k; apply/dmap_ll/dbool_ll.
realize random_kem_coins_lossless by move=> k; apply dbool_ll.

lemma toy_kems_never_fail k : Toy.kem_error k = 0%r.
proof.
apply mu0_false => -[pair coins] /supp_dprod /= [/supp_dmap [b [_ ->]] _].
by rewrite /Toy.kem_fails /Toy.encapsulate /Toy.decapsulate /= /#.
qed.
