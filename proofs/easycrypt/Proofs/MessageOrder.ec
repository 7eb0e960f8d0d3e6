(* The scripts of the four variants, restated as arithmetic for the solvers. *)
require import AllCore List.
require import Session Primitives Variants.

op message_count = stage_length stages.

(* What the script has at a place. *)
op describes (k : int) (r : role) (what : kind) (sealer : int) =
  (what = Hello <=> k = 0) /\ (what = Answer <=> k = hello_place Server) /\
  (what = Confirmation <=> k = finished_place Client \/ k = finished_place Server) /\
  (what = Identity <=> (!pdk /\ k = key_place SsS) \/ (mutual /\ k = key_place SsC)) /\
  (what = Encapsulation <=> (!pdk /\ k = ciphertext_place SsS) \/ (mutual /\ k = ciphertext_place SsC)) /\
  (r = Client <=>
     k = 0 \/ k = ciphertext_place SsS \/ (mutual /\ k = key_place SsC) \/ k = finished_place Client) /\
  (sealer = 0 \/ (1 <= sealer <= 4 /\ internal sealer /\ stage_length sealer <= k)).

lemma script_at k : 0 <= k < message_count => describes k (author k) (kind_at k) (sealed_by k).
proof.
move=> within.
have : k = 0 \/ k = 1 \/ k = 2 \/ k = 3 \/ k = 4 \/ k = 5 \/ k = 6 \/ k = 7 \/ k = 8 \/ k = 9 by smt().
rewrite /author /kind_at /sealed_by /script.
by case: pdk => full; case: mutual => both /=; do 9?case; move=> ->> /=; smt().
qed.
