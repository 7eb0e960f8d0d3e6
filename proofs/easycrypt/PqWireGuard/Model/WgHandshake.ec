(* The handshake of PQ-WireGuard in both profiles: the key schedule, the packets and the checks.
   The numbers of keys and hashes are the paper's. *)
require import AllCore List.
require import WgPrimitives.

type role = [ Initiator | Responder ].
type profile = [ Original | Repaired ].

op as_hello (p : packet) = oget (get_as_InitHello p.`1).
op as_response (p : packet) = oget (get_as_RespHello p.`1).
op as_confirmation (p : packet) = oget (get_as_InitConf p.`1).

(* The public values of one run. `incoming` is a responder's InitHello, or an initiator's RespHello. *)
type view = {
  side : role;
  speaks : profile;
  own_sid : sid;
  own_timestamp : text;
  incoming : packet;
  spk_i : pkey;
  spk_r : pkey;
  epk : ephemeral_pkey;
  ct1 : ciphertext;
  ct2 : ephemeral_ciphertext;
  ct3 : ciphertext
}.

(* Its secrets. *)
type shares = { psk : key; shk1 : key; shk2 : key; shk3 : key }.

(* ---- The key schedule ---- *)

op first_key = hash_to_key [Construction].

op identities (v : view) = if v.`speaks = Repaired then Some (hash [Spk v.`spk_i; Spk v.`spk_r]) else None.

op along_with (secret : key) (names : digest option) = oapp (Paired secret) (Secret secret) names.

(* What steps 2 to 4 and 6 to 9 mix into the chaining key. Step 10 and the last one mix in nothing. *)
op inputs (v : view) (z : shares) = [
  Epk v.`epk; Secret z.`shk1; along_with z.`psk (identities v);
  Ct2 v.`ct2; Secret z.`shk2; Secret z.`shk3; Secret z.`psk
].

(* The outputs of the last call of the KDF. The first output of each call is the key of the next. *)
op chain (c : key) (xs : input list) : output -> key =
  foldl (fun (outputs : output -> key) x => kdf (outputs First) x) (fun _ => c) xs.

(* A gate key guards the packets to one role. The final keys are tk_i, tk_r and the exported one. *)
type label = [ GateKey of gate & role | Kappa3 | Kappa4 | Tau | Kappa9 | Kappa10 | Final of output ].

(* How many calls of the KDF lead to a key, and which output of the last it is. *)
op position (l : label) =
  with l = GateKey _ _ => (0, First)
  with l = Kappa3 => (2, Second)
  with l = Kappa4 => (3, Second)
  with l = Tau => (7, Second)
  with l = Kappa9 => (7, Third)
  with l = Kappa10 => (8, Second)
  with l = Final o => (9, o).

op spk (v : view) (r : role) = if r = Initiator then v.`spk_i else v.`spk_r.

op gate_key (v : view) (z : shares) (it : gate * role) =
  hash_to_key ([Label it.`1; Spk (spk v it.`2)] ++ if v.`speaks = Repaired then [Key z.`psk] else []).

op mixed_before (v : view) (z : shares) (l : label) =
  take (position l).`1 (inputs v z ++ [Nothing; Nothing]).

type schedule = label -> key.

op [smt_opaque] derive (v : view) (z : shares) : schedule = fun l =>
  oapp (gate_key v z) (chain first_key (mixed_before v z l) (position l).`2) (get_as_GateKey l).

(* ---- The hash of the handshake, and the sealed fields ---- *)

op name_of (it : pkey) = text_of (hash [Spk it]).

op h3 (v : view) =
  hash [Digest (hash [Digest (hash [Key first_key; Identifier]); Spk v.`spk_r]); Public (Epk v.`epk)].

op ltk (v : view) (k : schedule) =
  if v.`side = Initiator then seal (k Kappa3) (h3 v) (Some (name_of v.`spk_i))
  else (as_hello v.`incoming).`4.

op h4 (v : view) (k : schedule) = hash [Digest (h3 v); Sealed (ltk v k)].

op sealed_time (v : view) (k : schedule) =
  if v.`side = Initiator then seal (k Kappa4) (h4 v k) (Some v.`own_timestamp)
  else (as_hello v.`incoming).`5.

op h9 (v : view) (k : schedule) =
  let h5 = hash [Digest (h4 v k); Sealed (sealed_time v k)] in
  hash [Digest (hash [Digest h5; Public (Ct2 v.`ct2)]); Key (k Tau)].

op zero (v : view) (k : schedule) = seal (k Kappa9) (h9 v k) None.

op h10 (v : view) (k : schedule) =
  hash [Digest (h9 v k); Sealed (if v.`side = Initiator then (as_response v.`incoming).`5 else zero v k)].

op conf (v : view) (k : schedule) = seal (k Kappa10) (h10 v k) None.

(* ---- The packets of I1, R2 and I2 ---- *)

op stamp (k : schedule) (recipient : role) (m : message) : packet = (m, mac (k (GateKey M1 recipient)) m).

op init_hello (v : view) (k : schedule) =
  stamp k Responder (InitHello v.`own_sid v.`epk v.`ct1 (ltk v k) (sealed_time v k)).

op resp_hello (v : view) (k : schedule) =
  stamp k Initiator (RespHello v.`own_sid (as_hello v.`incoming).`1 v.`ct2 v.`ct3 (zero v k)).

op init_conf (v : view) (k : schedule) =
  stamp k Responder (InitConf v.`own_sid (as_response v.`incoming).`1 (conf v k)).

(* ---- The checks of R1, I2 and R3. `latest` is the timestamp that the responder has stored. ---- *)

(* A host takes no peer with its own key. *)
op has_peer (v : view) = name_of v.`spk_i <> name_of v.`spk_r.

op admits (k : schedule) (recipient : role) (p : packet) = p.`2 = mac (k (GateKey M1 recipient)) p.`1.

op is_recent (v : view) (k : schedule) (latest : text option) =
  let opened = unseal (k Kappa4) (h4 v k) (sealed_time v k) in
  opened <> None /\ oapp (later (oget opened)) true latest.

op takes_hello (v : view) (k : schedule) (latest : text option) =
  has_peer v /\ get_as_InitHello v.`incoming.`1 <> None /\ admits k Responder v.`incoming /\
  unseal (k Kappa3) (h3 v) (ltk v k) = Some (name_of v.`spk_i) /\ is_recent v k latest.

(* All checks of I2 but that of `zero`. *)
op is_own_response (v : view) (k : schedule) =
  has_peer v /\ get_as_RespHello v.`incoming.`1 <> None /\ admits k Initiator v.`incoming /\
  (as_response v.`incoming).`2 = v.`own_sid.

op takes_response (v : view) (k : schedule) =
  is_own_response v k /\ (as_response v.`incoming).`5 = zero v k.

(* All checks of R3 but that of `conf`. *)
op is_own_confirmation (v : view) (k : schedule) (p : packet) (latest : text option) =
  get_as_InitConf p.`1 <> None /\ admits k Responder p /\ is_recent v k latest /\
  (as_confirmation p).`1 = (as_hello v.`incoming).`1 /\ (as_confirmation p).`2 = v.`own_sid.

op takes_confirmation (v : view) (k : schedule) (p : packet) (latest : text option) =
  is_own_confirmation v k p latest /\ (as_confirmation p).`3 = conf v k.
