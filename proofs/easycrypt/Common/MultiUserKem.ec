(* Multi-user IND-CCA security of a KEM with adaptive corruptions, and its reduction to one key.
   The attacker is given a public key and a ciphertext for each user. In any order, it may have other
   ciphertexts decapsulated, corrupt users, and test one user, which gives it the shared secret of that
   user's ciphertext or a random one. No user is both tested and corrupted: the later query is refused. *)
require import AllCore List Distr DList StdBigop.
require import SecurityGames Sampling.
import Bigreal.BRA MRat.

abstract theory MultiUserKemSecurity.
  clone include KemSecurity.

  op users_kem : kem.
  op max_users : int.

  op is_user (i : int) = 0 <= i < max_users.

  op directory_of (pairs : (pkey * skey) list) (i : int) = (nth witness pairs i).`1.

  op encapsulation_for pairs (coins : kem_coins list) (i : int) =
    encapsulate users_kem (directory_of pairs i) (nth witness coins i).

  module type Users = {
    proc decapsulate(i : int, ct : ciphertext) : secret option
    proc corrupt(i : int) : skey option
    proc test(i : int) : secret option
  }.

  module type MultiUserAttacker (O : Users) = {
    proc guess(advice : advice, directory : int -> pkey, ciphertexts : int -> ciphertext) : bool
  }.

  module KemOracles : Users = {
    var pairs : (pkey * skey) list
    var challenges : int -> ciphertext
    var secrets : int -> secret
    var corrupted : int list
    var tested : int option

    proc decapsulate(i : int, ct : ciphertext) : secret option = {
      return if is_user i /\ ct <> challenges i then Some (decapsulate users_kem (nth witness pairs i).`2 ct) else None;
    }

    proc corrupt(i : int) : skey option = {
      var answer <- None;
      if (is_user i /\ tested <> Some i) {
        corrupted <- i :: corrupted;
        answer <- Some (nth witness pairs i).`2;
      }
      return answer;
    }

    proc test(i : int) : secret option = {
      var answer <- None;
      if (is_user i /\ tested = None /\ !(i \in corrupted)) {
        tested <- Some i;
        answer <- Some (secrets i);
      }
      return answer;
    }
  }.

  module Enrol = {
    proc users(pairs : (pkey * skey) list, challenges : int -> ciphertext, secrets : int -> secret) = {
      KemOracles.pairs <- pairs;
      KemOracles.challenges <- challenges;
      KemOracles.secrets <- secrets;
      KemOracles.corrupted <- [];
      KemOracles.tested <- None;
    }
  }.

  (* The advantage is the distance between Pr[res] with real = true and with real = false. *)
  module MultiInd (B : MultiUserAttacker) = {
    proc play(real : bool, advice : advice, pairs : (pkey * skey) list, coins : kem_coins list) : bool = {
      var random, guess;
      random <$ random_secret users_kem;
      Enrol.users(pairs, fun i => (encapsulation_for pairs coins i).`1,
        fun i => if real then (encapsulation_for pairs coins i).`2 else random);
      guess <@ B(KemOracles).guess(advice, directory_of pairs, KemOracles.challenges);
      return guess;
    }

    proc main(real : bool, advice : advice) : bool = {
      var pairs, coins, guess;
      pairs <$ dlist (keygen users_kem) max_users;
      coins <$ dlist (random_kem_coins users_kem) max_users;
      guess <@ play(real, advice, pairs, coins);
      return guess;
    }
  }.

  module AmongUsers (O : Decapsulation) = {
    var chosen : int

    proc decapsulate(i : int, ct : ciphertext) : secret option = {
      var answer;
      if (i = chosen) {
        answer <@ O.decapsulate(ct);
      } else {
        answer <@ KemOracles.decapsulate(i, ct);
      }
      return answer;
    }

    proc corrupt = KemOracles.corrupt
    proc test = KemOracles.test
  }.

  (* One user, chosen at random, has the challenge. The guess counts if that user is the tested one. *)
  module OneUser (B : MultiUserAttacker) (O : Decapsulation) = {
    proc guess(advice : advice, pk : pkey, ct : ciphertext, ss : secret) : bool = {
      var j, pairs, coins, guess;
      j <$ drange 0 max_users;
      pairs <$ dlist (keygen users_kem) max_users;
      coins <$ dlist (random_kem_coins users_kem) max_users;
      AmongUsers.chosen <- j;
      pairs <- put pairs j (pk, witness);
      Enrol.users(pairs, fun i => if i = j then ct else (encapsulation_for pairs coins i).`1, fun _ => ss);
      guess <@ B(AmongUsers(O)).guess(advice, directory_of pairs, KemOracles.challenges);
      return guess /\ KemOracles.tested = Some j;
    }
  }.

  section.

  declare module B <: MultiUserAttacker {-KemOracle, -KemOracles, -AmongUsers}.
  declare axiom B_ends (O <: Users {-B}) :
    islossless O.decapsulate => islossless O.corrupt => islossless O.test => islossless B(O).guess.
  declare axiom keygen_ends : is_lossless (keygen users_kem).
  declare axiom coins_end : is_lossless (random_kem_coins users_kem).
  declare axiom some_users : 0 < max_users.

  local clone Average as Over with type input <- bool * advice, type t <- int proof *.

  (* The game, with the key pair and the coins of user j drawn again. *)
  local module Redrawn = {
    proc main(x : bool * advice, j : int) : bool = {
      var others, pair, pairs, rest, own, coins, guess;
      others <$ dlist (keygen users_kem) max_users;
      pair <$ keygen users_kem;
      pairs <- put others j pair;
      rest <$ dlist (random_kem_coins users_kem) max_users;
      own <$ random_kem_coins users_kem;
      coins <- put rest j own;
      guess <@ MultiInd(B).play(x.`1, x.`2, pairs, coins);
      return guess /\ KemOracles.tested = Some j;
    }
  }.

  local lemma redrawn_is_game b a i &m : is_user i =>
    Pr[Redrawn.main((b, a), i) @ &m : res] = Pr[MultiInd(B).main(b, a) @ &m : res /\ KemOracles.tested = Some i].
  proof.
  move=> user; byequiv (: ={glob B} /\ arg{1} = ((b, a), i) /\ arg{2} = (b, a) ==> _) => //; proc.
  call (: ={arg, glob B} ==> ={res, KemOracles.tested}); first by sim.
  seq 3 1 : (#pre /\ ={pairs}).
  - conseq (: _ ==> ={pairs}) => //; rndsem* {1} 0; rnd; skip => &1 &2 [#] _ _ -> _ _ /=.
    by have @/redraws @/dmap @/(\o) /= -> := redraws_entry _ _ _ _ _ (redraws_whole _ keygen_ends) user.
  conseq (: _ ==> ={coins}); first by move=> />.
  rndsem* {1} 0; rnd; skip => &1 &2 [#] _ _ -> _ _ _ /=.
  by have @/redraws @/dmap @/(\o) /= -> := redraws_entry _ _ _ _ _ (redraws_whole _ coins_end) user.
  qed.

  (* User j is not the tested one, and never will be. *)
  local op passed_over (j : int) (corrupted : int list) (tested : int option) =
    tested <> Some j /\ (j \in corrupted \/ tested <> None).

  local lemma reduction_is_redrawn b a &m :
    Pr[Over.Rand(Redrawn).f(drange 0 max_users, (b, a)) @ &m : res] =
    Pr[Ind(OneUser(B)).main(users_kem, Cca, b, a) @ &m : res].
  proof.
  byequiv (: ={glob B} /\ arg{1} = (drange 0 max_users, (b, a)) /\ arg{2} = (users_kem, Cca, b, a) ==> ={res}) => //.
  proc; inline *; wp.
  call (: passed_over AmongUsers.chosen KemOracles.corrupted KemOracles.tested,
    ={KemOracles.challenges, KemOracles.corrupted, KemOracles.tested} /\ is_user AmongUsers.chosen{2} /\
    (forall i, i <> AmongUsers.chosen{2} => nth witness KemOracles.pairs{1} i = nth witness KemOracles.pairs{2} i) /\
    KemOracles.secrets{1} AmongUsers.chosen{2} = KemOracles.secrets{2} AmongUsers.chosen{2} /\
    (KemOracle.kem, KemOracle.attack, KemOracle.challenge){2} =
      (users_kem, Cca, KemOracles.challenges AmongUsers.chosen){2} /\
    KemOracle.sk{2} = (nth witness KemOracles.pairs{1} AmongUsers.chosen{2}).`2,
    passed_over AmongUsers.chosen{2} KemOracles.corrupted{1} KemOracles.tested{1}).
  - exact B_ends.
  - by proc; inline *; auto => /> /#.
  - by move=> &2 _; proc; auto.
  - by move=> &1; proc; inline *; auto.
  - by proc; auto => /> /#.
  - by move=> &2 _; proc; auto => /#.
  - by move=> &1; proc; auto => /#.
  - by proc; auto => /> /#.
  - by move=> &2 _; proc; auto => /#.
  - by move=> &1; proc; auto => /#.
  swap {2} ^j<$ @ 0; swap {2} ^pairs<$ @ 1; swap {2} ^coins0<$ @ 3.
  auto => &1 &2 [#] -> -> -> -> -> -> -> /= j ^ /supp_drange user -> /= others ^ + -> /= pair -> /= rest ^ + -> /=.
  move=> /(supp_dlist_size _ _ _ (ltzW _ _ some_users)) pairs /(supp_dlist_size _ _ _ (ltzW _ _ some_users)) coins.
  move=> own -> /= random -> /=; split; last smt().
  rewrite /passed_over /= !fun_ext /(==) /encapsulation_for /directory_of /=; smt(nth_put).
  qed.

  (* Without a test, the two games are one. *)
  local lemma untested a &m :
    Pr[MultiInd(B).main(true, a) @ &m : res /\ !oapp is_user false KemOracles.tested] =
    Pr[MultiInd(B).main(false, a) @ &m : res /\ !oapp is_user false KemOracles.tested].
  proof.
  byequiv (: ={glob B, advice} ==>
    (res /\ !oapp is_user false KemOracles.tested){1} <=> (res /\ !oapp is_user false KemOracles.tested){2}) => //.
  proc; inline *; wp.
  call (: oapp is_user false KemOracles.tested,
    ={KemOracles.pairs, KemOracles.challenges, KemOracles.corrupted, KemOracles.tested},
    oapp is_user false KemOracles.tested{1}); first exact B_ends.
  - by proc; auto.
  - by move=> &2 _; proc; auto.
  - by move=> &1; proc; auto.
  - by proc; auto => /> /#.
  - by move=> &2 _; proc; auto.
  - by move=> &1; proc; auto.
  - by proc; auto => /> /#.
  - by move=> &2 _; proc; auto => /#.
  - by move=> &1; proc; auto => /#.
  by auto => /> /#.
  qed.

  local lemma by_tested_user b a &m n : 0 <= n =>
    Pr[MultiInd(B).main(b, a) @ &m : res /\ oapp (fun i => 0 <= i < n) false KemOracles.tested] =
    bigi predT (fun i => Pr[MultiInd(B).main(b, a) @ &m : res /\ KemOracles.tested = Some i]) 0 n.
  proof.
  elim: n => [|n ge0_n ih].
  - rewrite big_geq // (_ : 0%r = Pr[MultiInd(B).main(b, a) @ &m : false]); first by rewrite Pr[mu_false].
    by rewrite Pr[mu_eq] // => &1; case: (KemOracles.tested{1}) => //= /#.
  rewrite big_int_recr //= -ih Pr[mu_split (KemOracles.tested <> Some n)].
  by congr; rewrite Pr[mu_eq] // => &1; case: (KemOracles.tested{1}) => //= /#.
  qed.

  lemma one_user a &m :
    Pr[MultiInd(B).main(true, a) @ &m : res] - Pr[MultiInd(B).main(false, a) @ &m : res] =
    max_users%r * (Pr[Ind(OneUser(B)).main(users_kem, Cca, true, a) @ &m : res] -
                   Pr[Ind(OneUser(B)).main(users_kem, Cca, false, a) @ &m : res]).
  proof.
  have parts : forall b, Pr[MultiInd(B).main(b, a) @ &m : res] =
    max_users%r * Pr[Ind(OneUser(B)).main(users_kem, Cca, b, a) @ &m : res] +
    Pr[MultiInd(B).main(b, a) @ &m : res /\ !oapp is_user false KemOracles.tested].
  - move=> b; rewrite Pr[mu_split (oapp is_user false KemOracles.tested)]; congr.
    rewrite -reduction_is_redrawn drat_range (Over.average Redrawn) size_range /= (_ : max 0 max_users = max_users).
    + smt(some_users).
    rewrite (RField.mulrC max_users%r) RField.mulrK; first smt(some_users).
    rewrite /is_user (by_tested_user b a &m max_users (ltzW _ _ some_users)).
    by apply eq_big_seq => i /mem_range user /=; rewrite redrawn_is_game.
  by rewrite (parts true) (parts false) untested; ring.
  qed.

  end section.
end MultiUserKemSecurity.
