(* PRF and EUF-CMA security with many keys, and the reductions from those to one key. The keys have
   the numbers from 0 up to max_keys, and each is drawn at its first use. *)
require import AllCore List Distr FMap StdBigop StdOrder.
require import SecurityGames Tables Sampling.
require PROM PlugAndPray.
import Bigreal.BRA MRat.

abstract theory MultiKeyPrf.
  clone include Prf.

  op max_keys : advice -> int.

  module type Functions = {
    proc evaluate(i : int, x : argument) : output
  }.

  module type MultiAttacker (O : Functions) = {
    proc guess(advice : advice) : bool
  }.

  (* The functions below `random` are random, and the others have keys. *)
  module Oracles = {
    var advice : advice
    var random : int
    var keys : (int, key) fmap
    var table : (int * argument, output) fmap

    proc reset(a : advice, j : int) = {
      advice <- a;
      random <- j;
      keys <- empty;
      table <- empty;
    }

    proc evaluate(i : int, x : argument) : output = {
      var k;
      var y <- witness;
      if (0 <= i < max_keys advice) {
        if (i < random) {
          y <$ random_output;
          table <- store table (i, x) y;
          y <- oget table.[i, x];
        } else {
          k <$ random_key advice;
          keys <- store keys i k;
          y <- f (oget keys.[i]) x;
        }
      }
      return y;
    }
  }.

  (* The advantage is the distance between Pr[res] with real = true and with real = false. *)
  module MultiGame (B : MultiAttacker) = {
    proc main(real : bool, advice : advice) : bool = {
      var guess;
      Oracles.reset(advice, if real then 0 else max_keys advice);
      guess <@ B(Oracles).guess(advice);
      return guess;
    }
  }.

  module Among (O : Function) = {
    proc evaluate(i : int, x : argument) : output = {
      var y;
      if (i = Oracles.random) {
        y <@ O.evaluate(x);
      } else {
        y <@ Oracles.evaluate(i, x);
      }
      return y;
    }
  }.

  (* One function, chosen at random, is the challenge. *)
  module OneKey (B : MultiAttacker) (O : Function) = {
    proc guess(advice : advice) : bool = {
      var j, guess;
      j <$ drange 0 (max_keys advice);
      Oracles.reset(advice, j);
      guess <@ B(Among(O)).guess(advice);
      return guess;
    }
  }.

  section.

  declare module B <: MultiAttacker {-Oracle, -Oracles}.

  local clone import PROM.FullRO as Cell with
    type in_t <- advice, type out_t <- key, op dout <- random_key,
    type d_in_t <- advice * int, type d_out_t <- bool
    proof *.

  local clone Average as Over with type input <- advice, type t <- int proof *.

  local module Hybrid = {
    proc main(a : advice, j : int) : bool = {
      var guess; Oracles.reset(a, j); guess <@ B(Oracles).guess(a); return guess;
    }
  }.

  local module KeyIn (G : RO) = {
    module O = {
      proc evaluate(x : argument) = { var k; k <@ G.get(Oracles.advice); return f k x; }
    }
    proc distinguish(at : advice * int) = {
      var guess; G.sample(at.`1); Oracles.reset(at.`1, at.`2); guess <@ B(Among(O)).guess(at.`1); return guess;
    }
  }.

  local module RealAt = {
    proc main(a : advice, j : int) : bool = { var guess; guess <@ MainD(KeyIn, RO).distinguish(a, j);
      return guess; }
  }.

  local module RandomAt = {
    proc main(a : advice, j : int) : bool = {
      var guess;
      Oracle.real <- false;
      Oracle.table <- empty;
      Oracles.reset(a, j);
      guess <@ B(Among(Oracle)).guess(a);
      return guess;
    }
  }.

  local lemma real_at a j &m : (forall a, is_lossless (random_key a)) => 0 <= j < max_keys a =>
    Pr[RealAt.main(a, j) @ &m : res] = Pr[Hybrid.main(a, j) @ &m : res].
  proof.
  move=> ends within; have -> : Pr[RealAt.main(a, j) @ &m : res] = Pr[MainD(KeyIn, LRO).distinguish(a, j) @ &m :
    res].
  - byequiv (: ={arg, glob KeyIn} ==> ={res}) => //; proc *; inline {1} 1; wp.
    by call (FullEager.RO_LRO KeyIn ends); auto => /#.
  byequiv => //; proc; inline *; wp.
  call (: ={Oracles.advice, Oracles.random, Oracles.table} /\ Oracles.advice{1} = a /\ Oracles.random{1} = j /\
    forall i, Oracles.keys{2}.[i] = if i = j then RO.m{1}.[a] else Oracles.keys{1}.[i]); last by auto => />;
      smt(emptyE).
  proc; if {1}; inline *; sp.
  - rcondt {2} 1; first by auto => /#.
    rcondf {2} 1; first by auto.
    by auto => />; smt(store_get get_setE).
  by if => //; [if => //|]; auto => />; smt(store_get).
  qed.

  local lemma random_at a j &m : 0 <= j < max_keys a =>
    Pr[RandomAt.main(a, j) @ &m : res] = Pr[Hybrid.main(a, j + 1) @ &m : res].
  proof.
  move=> within; byequiv => //; proc; inline *.
  call (: ={Oracles.advice, Oracles.keys} /\ Oracles.advice{1} = a /\ !Oracle.real{1} /\
    Oracles.random{1} = j /\ Oracles.random{2} = j + 1 /\
    forall i x, Oracles.table{2}.[i, x] = if i = j then Oracle.table{1}.[x] else Oracles.table{1}.[i, x]);
    last by auto => />; smt(emptyE).
  proc; if {1}; inline *; sp.
  - rcondf {1} 1; first by auto.
    do 2!(rcondt {2} 1; first by auto => /#).
    by auto => />; smt(store_get get_setE).
  by if => //; [if; first smt()|]; auto => />; smt(store_get).
  qed.

  lemma one_key a &m : (forall a, is_lossless (random_key a)) => 0 < max_keys a =>
    Pr[MultiGame(B).main(true, a) @ &m : res] - Pr[MultiGame(B).main(false, a) @ &m : res] =
    (max_keys a)%r * (Pr[Game(OneKey(B)).main(true, a) @ &m : res] - Pr[Game(OneKey(B)).main(false, a) @ &m : res]).
  proof.
  move=> ends some; pose js := range 0 (max_keys a).
  have listed := drat_range 0 (max_keys a).
  have ends_are : forall real, Pr[MultiGame(B).main(real, a) @ &m : res] =
    Pr[Hybrid.main(a, if real then 0 else max_keys a) @ &m : res].
  - by move=> real; byequiv => //; proc; call (: ={glob Oracles}); [sim | inline *; auto].
  have -> : Pr[Game(OneKey(B)).main(true, a) @ &m : res] = Pr[Over.Rand(RealAt).f(drat js, a) @ &m : res].
  - rewrite -listed; byequiv => //; proc; inline *; wp.
    call (: ={glob Oracles} /\ Oracle.real{1} /\ RO.m{2}.[Oracles.advice{2}] = Some Oracle.key{1}).
    + proc; if => //; last by inline *; sp; if => //; [if => //|]; auto.
      by inline *; rcondt {1} 2; auto => />; smt().
    by swap {1} 2 3; auto => />; smt(mem_empty get_set_sameE).
  have -> : Pr[Game(OneKey(B)).main(false, a) @ &m : res] = Pr[Over.Rand(RandomAt).f(drat js, a) @ &m : res].
  - rewrite -listed; byequiv => //; proc; inline *; wp.
    call (: ={glob Oracles, Oracle.real, Oracle.table} /\ !Oracle.real{1}).
    + proc; if => //; last by inline *; sp; if => //; [if => //|]; auto.
      by inline *; rcondf {1} 2; [auto | rcondf {2} 2; auto].
    by wp; rnd; wp; rnd {1}; auto => />; rewrite ends.
  rewrite !ends_are /= (Over.average RealAt) (Over.average RandomAt).
  rewrite (telescoping_sum (fun j => Pr[Hybrid.main(a, j) @ &m : res]) 0 (max_keys a)) 1:/#.
  rewrite -RField.mulrBl sumrB size_range /= (_ : max 0 (max_keys a) = max_keys a) 1:/#.
  rewrite (RField.mulrC (max_keys a)%r) RField.mulrK 1:/#; apply eq_big_seq => j /mem_range within /=.
  by rewrite real_at // random_at.
  qed.

  end section.
end MultiKeyPrf.

abstract theory MultiKeyMac.
  clone include MacSecurity.

  op max_keys : int.

  module type Taggings = {
    proc tag(i : int, h : text) : tag
  }.

  module type MultiForger (O : Taggings) = {
    proc forge(advice : advice) : int * text * tag
  }.

  module MacOracles = {
    var keys : (int, key) fmap
    var tagged : (int * text) list

    proc compute(i : int, h : text) : tag = {
      var k;
      k <$ random_key;
      keys <- store keys i k;
      return mac (oget keys.[i]) h;
    }

    proc tag(i : int, h : text) : tag = {
      var tag;
      tagged <- (i, h) :: tagged;
      tag <@ compute(i, h);
      return tag;
    }
  }.

  (* The advantage is Pr[res]. *)
  module MultiEufCma (B : MultiForger) = {
    proc attempt(advice : advice) : bool * int = {
      var i, h, tag, expected;
      MacOracles.keys <- empty;
      MacOracles.tagged <- [];
      (i, h, tag) <@ B(MacOracles).forge(advice);
      expected <@ MacOracles.compute(i, h);
      return (tag = expected /\ !((i, h) \in MacOracles.tagged), i);
    }

    proc main(advice : advice) : bool = {
      var forged, i;
      (forged, i) <@ attempt(advice);
      return forged /\ 0 <= i < max_keys;
    }
  }.

  module AmongMacs (O : Tagging) = {
    var chosen : int

    proc tag(i : int, h : text) : tag = {
      var tag;
      if (i = chosen) {
        tag <@ O.tag(h);
      } else {
        tag <@ MacOracles.compute(i, h);
      }
      return tag;
    }
  }.

  (* One key, chosen at random, is the challenge. *)
  module OneMacKey (B : MultiForger) (O : Tagging) = {
    proc forge(advice : advice) : text * tag = {
      var i, h, tag;
      AmongMacs.chosen <$ drange 0 max_keys;
      MacOracles.keys <- empty;
      (i, h, tag) <@ B(AmongMacs(O)).forge(advice);
      return (h, tag);
    }
  }.

  section.

  declare module B <: MultiForger {-MacOracle, -MacOracles, -AmongMacs}.
  declare axiom ends : is_lossless random_key.
  declare axiom some : 0 < max_keys.

  local clone import PROM.FullRO as Cell with
    type in_t <- unit, type out_t <- key, op dout <- fun _ => random_key,
    type d_in_t <- advice, type d_out_t <- bool
    proof *.

  local clone PlugAndPray as Guessing with
    type tval <- int, op indices <- range 0 max_keys, type tin <- advice, type tres <- bool * int
    proof *.
  realize indices_not_nil by rewrite range_ltn ?some.

  local module Attempt = { proc main = MultiEufCma(B).attempt }.

  local module KeyIn (G : RO) = {
    module O = {
      proc tag(h : text) = { var k; k <@ G.get(); MacOracle.tagged <- h :: MacOracle.tagged; return mac k h; }
    }
    proc distinguish(a : advice) = {
      var h, tag, k;
      G.sample();
      MacOracle.tagged <- [];
      (h, tag) <@ OneMacKey(B, O).forge(a);
      k <@ G.get();
      return tag = mac k h /\ !(h \in MacOracle.tagged);
    }
  }.

  local lemma key_drawn_late a &m :
    Pr[EufCma(OneMacKey(B)).main(a) @ &m : res] = Pr[MainD(KeyIn, LRO).distinguish(a) @ &m : res].
  proof.
  have <- : Pr[MainD(KeyIn, RO).distinguish(a) @ &m : res] = Pr[MainD(KeyIn, LRO).distinguish(a) @ &m : res].
  - by byequiv (FullEager.RO_LRO KeyIn _) => // _; apply ends.
  byequiv => //; proc; inline *; wp; rnd {2}; wp.
  call (: ={AmongMacs.chosen, MacOracles.keys, MacOracle.tagged} /\ RO.m{2}.[()] = Some MacOracle.key{1}).
  - by proc; if => //; inline *; auto => />; smt(ends).
  by auto => />; smt(ends mem_empty get_set_sameE).
  qed.

  local equiv guess_forges : Guessing.Guess(Attempt).main ~ MainD(KeyIn, LRO).distinguish :
    ={arg, glob B} ==> res{1}.`2.`1 /\ res{1}.`1 = res{1}.`2.`2 => res{2}.
  proof.
  proc; swap {1} 2 -1; inline *; wp; rnd; wp.
  pose tied := fun j (whole own : (int, key) fmap) (cell : (unit, key) fmap)
      (tagged : (int * text) list) (mine : text list) =>
    (forall i, whole.[i] = if i = j then cell.[()] else own.[i]) /\ forall h, h \in mine => (j, h) \in tagged.
  call (: tied AmongMacs.chosen{2} MacOracles.keys{1} MacOracles.keys{2} RO.m{2} MacOracles.tagged{1}
    MacOracle.tagged{2}).
  - by proc; if {2}; inline *; auto => @/tied />; smt(store_get get_setE).
  by auto => @/tied @/drange />; smt(emptyE store_get get_setE).
  qed.

  lemma one_mac_key a &m :
    Pr[MultiEufCma(B).main(a) @ &m : res] <= max_keys%r * Pr[EufCma(OneMacKey(B)).main(a) @ &m : res].
  proof.
  have -> : Pr[MultiEufCma(B).main(a) @ &m : res] = Pr[Attempt.main(a) @ &m : res.`1 /\ 0 <= res.`2 < max_keys].
  - byequiv (: ={arg, glob B} ==> _) => //; proc *; inline {1} 1; wp.
    by call (: ={arg, glob B} ==> ={res}); [sim | auto].
  have /= -> := Guessing.PBound_mult Attempt (fun _ (o : bool * int) => o.`1 /\ 0 <= o.`2 < max_keys)
    (fun _ (o : bool * int) => o.`2) a &m _; first by move=> _ o /=; rewrite mem_range.
  rewrite undup_id 1:range_uniq size_range (_ : max 0 (max_keys - 0) = max_keys); first smt(some).
  rewrite key_drawn_late; apply RealOrder.ler_wpmul2l; first smt(some).
  by byequiv guess_forges => // /#.
  qed.

  end section.
end MultiKeyMac.
