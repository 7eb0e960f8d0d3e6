(* The simulator asks its key oracle only about the sessions in its books. *)
require import AllCore FMap List.
require import WgPrimitives WgHandshake WgParties WgGame WgPlans WgSimulator.
require import WgBooks WgSimulation WgTesting WgTags.

lemma compared_is_seen b x : in_order b => b.`tested <> None => x \in compared b => is_seen b.`sessions x.
proof.
move=> order /(tested_is_keyed b order) [? before] among; apply keyed_is_seen => //; move: among.
by rewrite /compared /= mem_cat; case: order => _ [_ [revealed _]] [->|[/before|/revealed]].
qed.

section.

declare module A <: Attacker {-Simulation, -Deception}.
declare module K <: KeyOracle {-A, -Simulation, -Deception}.

(* What the key oracle keeps true, as long as it is asked about seen sessions. *)
declare op inv : glob K -> sessions -> bool.
declare axiom inv_grows g m m' : (forall x, is_seen m x => is_seen m' x) => inv g m => inv g m'.
declare axiom get_keeps m : hoare [K.get : is_seen m x /\ inv (glob K) m ==> inv (glob K) m].
declare axiom test_keeps m : hoare [K.test : is_seen m x /\ inv (glob K) m ==> inv (glob K) m].

local hoare fetch_keeps m : Common(K).fetch :
  (forall x l, (x, l) \in wanted => is_seen m x) /\ inv (glob K) m ==> inv (glob K) m.
proof.
proc; while (#pre) => //; wp; call (get_keeps m); auto => |> &1.
by case: (wanted{1}) => //= -[x l] rest /=; clear => /#.
qed.

local hoare draw_keeps m : ByTestedKey(K).draw : is_seen m x /\ inv (glob K) m ==> inv (glob K) m.
proof. by proc; if => //; wp; call (test_keeps m). qed.

local lemma inv_advances g b q : in_order b => inv g b.`sessions => inv g (advance b q false).`sessions.
proof. by move=> order; apply inv_grows => x; apply stays_seen. qed.

local hoare ask_keeps : Common(K).ask :
  in_order Simulation.books /\ inv (glob K) Simulation.books.`sessions ==>
  in_order Simulation.books /\ inv (glob K) Simulation.books.`sessions.
proof.
proc; do 2!(wp; ecall (fetch_keeps (advance Simulation.books q false).`sessions)).
skip => &1 [order before] /=; rewrite inv_advances //= /requests_if.
have seen := subject_is_seen _ q{1} false order; split=> [x l|_ keys g ->] /=.
- by case: (subject Simulation.books{1} q{1} <> None) => // /seen; rewrite mem_requests => ? [->].
have := succeeds_may (outputs_known Simulation.kn{1}) keys Simulation.books{1} q{1};
  move: (succeeds _ _ _ _) => success may.
split=> [x l|_ g']; last by rewrite (sessions_ignore_success _ _ success) advance_in_order.
by case: success may => //= may; rewrite mem_requests => -[-> _]; apply seen; have [] := may _.
qed.

local hoare distinguisher_keeps : Distinguisher(A, K).main :
  in_order Simulation.books /\ inv (glob K) Simulation.books.`sessions ==> inv (glob K) Simulation.books.`sessions.
proof.
proc; ecall (fetch_keeps Simulation.books.`sessions).
call (: in_order Simulation.books /\ inv (glob K) Simulation.books.`sessions); first by proc; call ask_keeps.
- proc; sp; if => //; wp; do 3!(ecall (test_keeps Simulation.books.`sessions)); wp.
  ecall (fetch_keeps Simulation.books.`sessions); wp;
    skip => &1 [#] _ /(test_in_order _ it{1}) order before [_ accepted].
  have := compared_is_seen (note_test Simulation.books{1} it{1}); rewrite /compared /= order.
  have [-> ->] : (note_test Simulation.books{1} it{1}).`tested <> None /\
                 (note_test Simulation.books{1} it{1}).`sessions = Simulation.books{1}.`sessions.
  - by rewrite /note_test /= -domE.
  move: (oget _) => a /= seen; rewrite before /=; split=> [x l|_ keys g -> /=].
  - by rewrite mem_taus /= => -[among _]; apply seen; rewrite mem_cat; case: among => ->.
  suff -> // : is_seen Simulation.books{1}.`sessions (source Simulation.job{1} (same_tau keys a.`who) a).
  by apply seen; rewrite mem_cat; case: (source_is Simulation.job{1} (same_tau keys a.`who) a) => [|[]] ->.
skip => &1 [-> ->] /= g b [order ->] /= x l; rewrite mem_taus /compared_at_the_end.
by case: (b.`tested = None) => // is_tested [+ _]; apply compared_is_seen.
qed.

local hoare step_keeps : Checking(K, ByTestedKey(K)).step :
  in_order Simulation.books /\ inv (glob K) Simulation.books.`sessions /\ Deception.victim = None ==>
  in_order Simulation.books /\ inv (glob K) Simulation.books.`sessions /\
  oapp (is_seen Simulation.books.`sessions) true Deception.victim.
proof.
proc; sp; exlim Simulation.books, q => b q'; pose m := (advance b q' false).`sessions.
if; [|if]; last by call ask_keeps; auto => |>.
- inline Checking(K, ByTestedKey(K)).final_check ByTestedKey(K).check; wp.
  seq 6 : (Simulation.books = b /\ q0 = q' /\ in_order b /\ is_seen m x /\ inv (glob K) m).
  - wp; call (fetch_keeps m); auto => &1 [#] <- <- _ order before _ [_ [_ [found _]]] /=.
    have seen := subject_is_seen _ _ false order found; rewrite inv_advances // order seen /=.
    by move=> x l; rewrite mem_requests => -[-> _]; exact seen.
  conseq (: _ ==> inv (glob K) m); last by if => //; wp; call (draw_keeps m); auto.
  move=> &1 [#] -> -> order seen _ g valid kept /=; rewrite advance_in_order //= -/m kept /=.
  by move: (valid /\ _) => [].
inline Checking(K, ByTestedKey(K)).heard_step ByTestedKey(K).seal; wp.
seq 5 : (Simulation.books = b /\ q0 = q' /\ in_order (advance b q' success) /\ Deception.victim = None /\
         is_seen m x /\ inv (glob K) m).
- wp; call (fetch_keeps m); auto => &1 [#] <- <- _ order before -> _ [found _] /=.
  have seen := subject_is_seen _ _ false order found; rewrite inv_advances // seen /=.
  split=> [x l|_ keys g -> /=]; first by rewrite mem_requests => -[-> _]; exact seen.
  by apply advance_in_order => //; apply (heard_step_may Simulation.kn{1} keys).
conseq (: _ ==> inv (glob K) m); last by if => //; wp; call (draw_keeps m); auto.
by move=> &1 [#] -> -> order -> _ _ * /=; rewrite order sessions_ignore_success.
qed.

local hoare impersonator_keeps : Impersonator(A, K, ByTestedKey(K)).main :
  in_order Simulation.books /\ inv (glob K) Simulation.books.`sessions ==> inv (glob K) Simulation.books.`sessions.
proof.
proc; ecall (fetch_keeps Simulation.books.`sessions).
call (: in_order Simulation.books /\ inv (glob K) Simulation.books.`sessions /\
        oapp (is_seen Simulation.books.`sessions) true Deception.victim).
- by proc; sp; if => //; call step_keeps; auto.
- proc; sp; if => //; wp; ecall (fetch_keeps Simulation.books.`sessions).
  auto => &1 [#] _ /(test_in_order _ it{1}) order before _ -> [_ accepted] ? _ ? _ ? _ /=; rewrite order /=.
  split=> [x l|]; last exact before.
  by rewrite mem_requests => -[-> _]; apply (compared_is_seen _ _ order); [rewrite /note_test /= -domE | left].
auto => &1 [-> ->] /= g victim b [#] order -> seen /= x l; rewrite mem_taus /victim_and_others.
by case: victim seen => //= y seen [[-> //|/(keyed_is_seen b x order)]].
qed.

lemma few_sessions : hoare [Simulator(A, K).main : inv (glob K) empty ==> exists m, inv (glob K) m].
proof.
proc; conseq (: _ ==> inv (glob K) Simulation.books.`sessions); first by move=> ? _ ? b ?; exists b.`sessions.
by sp; if; [call impersonator_keeps | call distinguisher_keeps]; auto => |>; rewrite no_books_in_order.
qed.

end section.
