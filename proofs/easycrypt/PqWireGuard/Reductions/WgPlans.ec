(* A plan says which one secret a reduction hides. This file says what the reduction knows without
   it, where that secret enters each session's keys, and which plan fits a fresh Test. *)
require import AllCore List FMap.
require import WgPrimitives WgHandshake WgParties WgGame.

(* HideSent has the run that encapsulates, its peer, and whether sigma hedges the coins, or else r. For
   ByBinding it also has the sender's wrong partner. HideEphemeral has the initiator and the responder. *)
type plan = [ HidePsk of int | HideSent of run & party & bool & run option | HideEphemeral of run & run ].

op hides_sent (p : plan) = get_as_HideSent p <> None.
op sender (p : plan) = (oget (get_as_HideSent p)).`1.
op recipient (p : plan) = (oget (get_as_HideSent p)).`2.
op by_sigma (p : plan) = (oget (get_as_HideSent p)).`3.
op wrong_partner (p : plan) = (oget (get_as_HideSent p)).`4.

op hides_ephemeral (p : plan) = get_as_HideEphemeral p <> None.
op initiator (p : plan) = (oget (get_as_HideEphemeral p)).`1.
op responder (p : plan) = (oget (get_as_HideEphemeral p)).`2.

op hidden_secrets (p : plan) =
  with p = HidePsk n => [Psk n]
  with p = HideSent it u sigma _ => [Ssk u; if sigma then Sigma it.`1 else R it]
  with p = HideEphemeral i r => [Esk i; E r].

(* The other runs whose coins are hedged by a hidden sigma. *)
op siblings (p : plan) =
  if hides_sent p /\ by_sigma p then filter (fun (it : run) => it.`1 = (sender p).`1 /\ it <> sender p) runs
  else [].

(* ---- What a reduction knows ---- *)

type knowledge = {
  plan : plan;
  known : secrets;
  known_coins : run -> key;
  given_spk : pkey;
  given_ct : ciphertext;
  given_epk : ephemeral_pkey;
  given_ct2 : ephemeral_ciphertext
}.

(* `coins` are those of the hidden encapsulation to a long-term key. *)
op [smt_opaque] knowledge_of (p : plan) (s : secrets) (coins : key) =
  let spk = public_key (s (Ssk (recipient p))) in
  let epk = ephemeral_key (s (Esk (initiator p))) in {|
    plan = p;
    known = fun n => if n \in hidden_secrets p then witness else s n;
    known_coins = fun it => if it \in runs /\ !(hides_sent p /\ it = sender p) then coins_of s it else witness;
    given_spk = if hides_sent p then spk else witness;
    given_ct = if hides_sent p then (encapsulate spk coins).`1 else witness;
    given_epk = if hides_ephemeral p then epk else witness;
    given_ct2 = if hides_ephemeral p then (encapsulate_ephemeral epk (s (E (responder p)))).`1 else witness
  |}.

op outputs_known (kn : knowledge) =
  let p = kn.`plan in
  let o = outputs_with kn.`known kn.`known_coins in {|
    spk_of = fun u => if hides_sent p /\ u = recipient p then kn.`given_spk else o.`spk_of u;
    epk_of = fun it => if hides_ephemeral p /\ it = initiator p then kn.`given_epk else o.`epk_of it;
    ct_of = fun it key => if hides_sent p /\ it = sender p then kn.`given_ct else o.`ct_of it key;
    ct2_of = fun it key => if hides_ephemeral p /\ it = responder p then kn.`given_ct2 else o.`ct2_of it key;
    told = kn.`known
  |}.

op view_known (kn : knowledge) = view_of (outputs_known kn).

(* ---- Where the hidden secret enters a session's keys ---- *)

type slot = [ Nowhere | AsPsk | AsShk1 | AsShk2 | AsShk3 ].

op fill (at : slot) (secret : key) (z : shares) = {|
  psk = if at = AsPsk then secret else z.`psk;
  shk1 = if at = AsShk1 then secret else z.`shk1;
  shk2 = if at = AsShk2 then secret else z.`shk2;
  shk3 = if at = AsShk3 then secret else z.`shk3
|}.

op sent_slot (x : session) = if x.`role = Initiator then AsShk1 else AsShk3.
op received_slot (x : session) = if x.`role = Initiator then AsShk3 else AsShk1.

op received_ct (x : session) =
  if x.`role = Initiator then (as_response (oget x.`received)).`4 else (as_hello (oget x.`received)).`3.

op uses_hidden_ssk (p : plan) (x : session) = hides_sent p /\ host x = recipient p.

op uses_hidden_ephemeral (p : plan) (x : session) =
  hides_ephemeral p /\ x.`run = if x.`role = Initiator then initiator p else responder p.

(* The hidden ciphertext may be given to any run of its recipient, as ct1 or as ct3. *)
op [smt_opaque] slot_of (kn : knowledge) (x : session) =
  let p = kn.`plan in
  if hides_sent p /\ x.`run = sender p then sent_slot x
  else if uses_hidden_ssk p x /\ received_ct x = kn.`given_ct then received_slot x
  else if uses_hidden_ephemeral p x then AsShk2
  else if get_as_HidePsk p <> None /\ get_as_Configured x.`setting.`link_key = get_as_HidePsk p then AsPsk
  else Nowhere.

(* All shares but the hidden one. `opened` is what the hidden ssk makes of the session's ciphertext. *)
op shares_known (kn : knowledge) (opened : key option) (x : session) =
  fill (if opened = None then Nowhere else received_slot x) (oget opened)
       (shares_with kn.`known kn.`known_coins (view_known kn x) x).

op needs_decapsulation (kn : knowledge) (x : session) =
  uses_hidden_ssk kn.`plan x /\ received_ct x <> kn.`given_ct.

op opened_by (kn : knowledge) (ssk : key) (x : session) =
  if needs_decapsulation kn x then Some (decapsulate ssk (received_ct x)) else None.

op keys_known (kn : knowledge) (opened : key option) (secret : key) (x : session) : schedule =
  derive (view_known kn x) (fill (slot_of kn x) secret (shares_known kn opened x)).

(* ---- When a plan has failed ---- *)

op [smt_opaque] is_off_plan (kn : knowledge) (x : session) =
  let p = kn.`plan in
  (hides_sent p /\ x.`run = sender p /\ (x.`setting.`peer <> Party (recipient p) \/ host x = recipient p)) \/
  (uses_hidden_ephemeral p x /\ x.`received <> None /\
   if x.`role = Initiator then (as_response (oget x.`received)).`3 <> kn.`given_ct2
   else (as_hello (oget x.`received)).`2 <> kn.`given_epk).

op [smt_opaque] has_failed (kn : knowledge) (b : books) =
  let p = kn.`plan in
  has (mem (hidden_secrets p)) b.`leaked \/
  has (fun it => oapp (is_off_plan kn) false b.`sessions.[it]) [sender p; initiator p; responder p].

(* No sibling draws the sender's r. *)
op has_own_r (p : plan) (s : secrets) = all (fun it => s (R it) <> s (R (sender p))) (siblings p).

(* ---- The plan that fits ---- *)

op sent_plan (leaked : secret list) (x : session) (wrong : run option) =
  HideSent x.`run (oget (get_as_Party x.`setting.`peer)) (is_secret leaked (Sigma (host x))) wrong.

op [smt_opaque] plan_for (same : session -> bool) (leaked : secret list) (a : acceptance) (r : reason) =
  with r = ByPsk => HidePsk (oget (get_as_Configured a.`who.`setting.`link_key))
  with r = BySentSecret => sent_plan leaked a.`who None
  with r = ByPartnersSecret => sent_plan leaked (oget (partner same a)) None
  with r = ByEphemeralSecret =>
    if a.`who.`role = Initiator then HideEphemeral a.`who.`run (oget (partner same a)).`run
    else HideEphemeral (oget (partner same a)).`run a.`who.`run
  with r = ByAuthentication => sent_plan a.`leaked_before a.`who None
  with r = ByBinding => sent_plan a.`leaked_before a.`who (Some (oget (partner same a)).`run).

(* A reduction serves the Tests to which `reason` is the first of `reasons` that applies. If that
   reason needs a forgery, it answers the Test by `bit`. *)
type job = { reasons : reason list; reason : reason; bit : bool }.

op [smt_opaque] fitting_plan (j : job) (same : session -> bool) (b : books) =
  let a = oget b.`tested in
  if b.`tested <> None /\ !has same b.`revealed /\
     ohead (filter (applies same b.`leaked a) j.`reasons) = Some j.`reason
  then Some (plan_for same b.`leaked a j.`reason) else None.

(* The session whose keys answer the Test. *)
op source (j : job) (same : session -> bool) (a : acceptance) =
  if j.`reason = ByPartnersSecret then odflt a.`who (partner same a) else a.`who.

(* A reduction cannot compare identifiers, which hold the hidden secret. It compares tau, which is
   derived from the whole identifier and says nothing of the keys. *)
op same_tau (keys : session -> schedule) (x y : session) = keys y Tau = keys x Tau.

(* What a game hands to a reduction. It is a few numbers, and depends on no key. *)
type advice = { hidden : plan; job : job; real : bool; step : int }.
