(* Each kind of party can complete each handshake that it allows. With the equalities of
   Generated/Conforming.ec, that is conformance. *)
require import AllCore List.
require import Session Primitives Variants Kemtls Conformance Handshakes ConformanceRules.
require Conforming.

section.
(* What party 1 would send in a handshake with this flow, if it had the MAC that is due. *)
local op reply (f : flow) c (x : run) (k : kind) =
  with k = Hello =>
    if f.`offers then pdk_client_hello (pdk f) witness witness (chain_of c x.`owner) witness f.`announces
    else ClientHello witness witness
  with k = Answer => if pdk f then PdkServerHello witness witness else ServerHello witness witness
  with k = Extensions => EncryptedExtensions
  with k = Request => if f.`asks then CertificateRequest f.`answers else certificate (chain_of c 1)
  with k = Identity => certificate (chain_of c 1)
  with k = Response => if f.`answers then certificate (chain_of c 1) else EmptyCertificate
  with k = Encapsulation => if x.`role = Client then ServerKemCiphertext witness else ClientKemCiphertext witness
  with k = Confirmation => Finished (due_tag c x).

local lemma passes_receive f c x : opens_what_is_sealed =>
  (let m = reply f c x (kind_due x) in waits x /\ is_due c x m /\ reaches f (on_state c x (entered c x m))) =>
  reaches f (from_now c x).
proof.
move=> opens; move: (reply _ _ _ _) => m [waiting [due]].
rewrite (same_receive c x (due_key c x) (size (messages x)) (fun m => provided (is_due c x m) (on_message c x m))) //.
rewrite /reaches => -[given ends]; exists (on_wire (due_key c x) (size (messages x)) m :: given).
rewrite /receive /opened /on_wire /provided /on_message; case: (due_key c x = None) => _ /=.
- by rewrite /get_as_Clear /= due.
by rewrite /get_as_Sealed /= opens /= due.
qed.

local lemma passes_checks f p b : p /\ reaches f b => reaches f (provided p b).
proof. by rewrite /provided => -[->]. qed.

local lemma passes_action f o b : ends f o \/ reaches f b => reaches f (perform o b).
proof.
rewrite /reaches /perform /= => -[ends|[given ends]]; first by exists []; left.
by exists given; right.
qed.

local clone import Computation as Rules.

lemma completes k f : (holds_chain k => fallback) => allows k f => can_complete (behaviour_of k) f.
proof.
move=> + + opens two c; rewrite behaviour_starts /allows /role_of /holds_chain /is_certified /demand_of /mutual /pdk.
by case: k; case: f => -[] [] [] [] [] //= *; cbv delta;
  do !((apply passes_action || apply passes_checks || apply (passes_receive _ _ _ opens));
       cbv delta; rewrite ?two /=; try (split; first assumption)).
qed.
end section.

(* A client and a server that allow the flow f show that such handshakes exist. *)
lemma conforms_by client server f (such : flow -> bool) :
  role_of client = Client /\ role_of server = Server /\ such f /\ allows client f /\ allows server f =>
  (forall k g, such g => allows k g => holds_chain k => fallback) => conforms specification such.
proof.
move=> example needed; split => [[]|k g is_such allowed]; [by exists client f => /# | by exists server f => /# |].
have may_fall_back := needed k g is_such allowed.
have same := Conforming.each_kind_conforms k may_fall_back.
split=> [|opens two c]; first exact same.
rewrite -same; exact (completes k g may_fall_back allowed opens two c).
qed.

op flow_with offers announces declines asks answers =
  {| offers = offers; announces = announces; declines = declines; asks = asks; answers = answers |}.

lemma sauth_conforms : conforms specification (runs Sauth).
proof. by apply (conforms_by AnonymousClient ServerThatNeverAsks (flow_with false false true false false)) => /#. qed.

lemma mutual_conforms : conforms specification (runs Mutual).
proof. by apply (conforms_by CertifiedClient ServerThatInsists (flow_with false false true true true)) => /#. qed.

lemma pdk_sauth_conforms : fallback => conforms specification (runs PdkSauth).
proof.
by move=> ?; apply (conforms_by AnonymousPdkClient ServerThatNeverAsks (flow_with true false false false false)) => /#.
qed.

lemma pdk_mutual_conforms : fallback => conforms specification (runs PdkMutual).
proof.
by move=> ?; apply (conforms_by CertifiedPdkClient ServerThatInsists (flow_with true true false false false)) => /#.
qed.

lemma fallback_conforms : fallback => conforms specification falls_back.
proof.
by move=> ?; apply (conforms_by AnonymousPdkClient ServerThatNeverAsks (flow_with true false true false false)) => /#.
qed.

lemma declined_request_conforms : fallback => conforms specification declines_request.
proof.
by move=> ?; apply (conforms_by AnonymousClient ServerThatAsks (flow_with false false true true false)) => /#.
qed.
