(* Match security (Definition B.1 of the KEMTLS paper). The attacker gets all long-term keys by
   Corrupt, which has no bearing on these conditions. Conditions 1 to 4 speak of any two sessions
   with the same sid, whatever their roles. Several servers may share an early stage. *)
require import AllCore List.
require import Session Primitives Variants Kemtls.

op same_keys keys coins (g : books) (n m i : int) =
  forall j, j <= i => accepted g n j => accepted g m j =>
  key_of (context_of keys coins g n) g n j = key_of (context_of keys coins g m) g m j.

op opposite_roles (g : books) (n m i : int) =
  (session g n).`role <> (session g m).`role \/ (early i /\ (session g n).`role = Server).

op same_cid (g : books) (n m i : int) =
  cid (session g n) i <> None /\ cid (session g n) i = cid (session g m) i.

op right_peer (g : books) (n m i : int) =
  forall j a, 1 <= j <= i => authenticated_at (session g n) j = Some a => a <= i =>
  pid (session g n) j = Some (session g m).`owner.

op distinct_stages (g : books) =
  forall n m i j, accepted g n i => accepted g m j => sid (session g n) i = sid (session g m) j =>
  i = j.

op no_third_partner (g : books) =
  forall n m m' i, same_sid g n m i => same_sid g n m' i => early i \/ n = m \/ n = m' \/ m = m'.

op sessions_match keys coins (g : books) =
  (forall n m i, n <> m => same_sid g n m i =>
     same_keys keys coins g n m i /\ opposite_roles g n m i /\ same_cid g n m i /\ right_peer g n m i) /\
  distinct_stages g /\ no_third_partner g.

(* The attacker's advantage is Pr[res]. *)
module MatchGame (A : Attacker) = {
  proc main(real : bool) : bool = {
    Play(A).main(real);
    return !sessions_match Challenger.keys Challenger.coins Challenger.books;
  }
}.
