(* Primitives that meet all axioms, and the premises of the honest run. They are not secure. *)
require import AllCore List Distr DBool.
require WgPrimitives.

clone WgPrimitives as Toy with
  op max_parties = 2, op max_runs = 1, op max_psks = 1,
  type key <- bool, op random_key = {0,1},
  type pkey <- bool, type ciphertext <- bool,
  op public_key = fun (ssk : bool) => ssk,
  op encapsulate = fun (pk coins : bool) => (pk = coins, coins),
  op decapsulate = fun (ssk ct : bool) => ssk = ct,
  type ephemeral_pkey <- bool, type ephemeral_ciphertext <- bool,
  op ephemeral_key = fun (esk : bool) => esk,
  op encapsulate_ephemeral = fun (pk e : bool) => (pk = e, e),
  op decapsulate_ephemeral = fun (esk ct : bool) => esk = ct,
  type digest <- bool, type text <- bool, type sealed <- bool option,
  op seal = fun _ _ (t : bool option) => t,
  op unseal = fun _ _ (t : bool option) => t
  proof *.
realize counts_positive by done.
realize random_key_lossless by exact dbool_ll.
realize long_term_kem_correct by case; case.

lemma toy_kem_never_fails : Toy.ephemeral_error = 0%r.
proof. by apply mu0_false => -[[] []] _; cbv delta. qed.
