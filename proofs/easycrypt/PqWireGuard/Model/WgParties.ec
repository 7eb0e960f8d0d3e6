(* The parties and their runs: the secrets that they draw, and what each run makes of them. *)
require import AllCore List Distr DList.
require import WgPrimitives WgHandshake.

(* A run is its host and a number. *)
type party = int.
type run = party * int.

op [smt_opaque] parties : party list = range 0 max_parties.
op [smt_opaque] runs : run list = allpairs (fun u n => (u, n)) parties (range 0 max_runs).

(* An initiator uses Esk and R, and a responder E and R. *)
type secret = [ Ssk of party | Sigma of party | Psk of int | Esk of run | E of run | R of run ].
type secrets = secret -> key.

op [smt_opaque] all_secrets =
  map Ssk parties ++ map Sigma parties ++ map Psk (range 0 max_psks) ++
  map Esk runs ++ map E runs ++ map R runs.

(* Each of them is drawn on its own. Any other has a fixed value, and never counts as secret. *)
op setups : secrets distr =
  dmap (dlist random_key (size all_secrets)) (fun keys n => nth witness keys (index n all_secrets)).

(* The attacker may register any public key as a peer, and any pre-shared key for a link. *)
type peer = [ Party of party | Registered of pkey ].
type link_key = [ Default | Configured of int | Chosen of key ].

(* What the attacker chooses for a run. A responder has no use for the timestamp. *)
type setting = { profile : profile; peer : peer; link_key : link_key; sid : sid; timestamp : text }.

(* A run with the one packet that enters its keys, once it has been given that. *)
type session = { run : run; role : role; setting : setting; received : packet option }.

op host (x : session) : party = x.`run.`1.

op hedge (sigma r : key) = kdf sigma (Secret r) First.

op coins_of (s : secrets) (it : run) = hedge (s (Sigma it.`1)) (s (R it)).

(* What the parties give out: public keys, a run's ciphertexts to a key, and secrets that leak. *)
type outputs = {
  spk_of : party -> pkey;
  epk_of : run -> ephemeral_pkey;
  ct_of : run -> pkey -> ciphertext;
  ct2_of : run -> ephemeral_pkey -> ephemeral_ciphertext;
  told : secrets
}.

op outputs_with (s : secrets) (coins : run -> key) = {|
  spk_of = fun u => public_key (s (Ssk u));
  epk_of = fun it => ephemeral_key (s (Esk it));
  ct_of = fun it key => (encapsulate key (coins it)).`1;
  ct2_of = fun it key => (encapsulate_ephemeral key (s (E it))).`1;
  told = s
|}.

op key_of_peer (o : outputs) (it : peer) =
  with it = Party u => o.`spk_of u
  with it = Registered key => key.

(* A party's public key stands for that party, however the attacker names it. *)
op resolved_peer (o : outputs) (it : peer) =
  let owners = map Party (filter (fun u => o.`spk_of u = key_of_peer o it) parties) in
  if it \in owners then it else head it owners.

op [smt_opaque] view_of (o : outputs) (x : session) : view =
  let initiates = x.`role = Initiator in
  let own = o.`spk_of (host x) in
  let other = key_of_peer o x.`setting.`peer in
  let given = oget x.`received in {|
    side = x.`role;
    speaks = x.`setting.`profile;
    own_sid = x.`setting.`sid;
    own_timestamp = x.`setting.`timestamp;
    incoming = given;
    spk_i = if initiates then own else other;
    spk_r = if initiates then other else own;
    epk = if initiates then o.`epk_of x.`run else (as_hello given).`2;
    ct1 = if initiates then o.`ct_of x.`run other else (as_hello given).`3;
    ct2 = if initiates then (as_response given).`3 else o.`ct2_of x.`run (as_hello given).`2;
    ct3 = if initiates then (as_response given).`4 else o.`ct_of x.`run other
  |}.

op psk_of (s : secrets) (v : view) (it : link_key) =
  with it = Default => hash_to_key [Xor v.`spk_i v.`spk_r]
  with it = Configured n => s (Psk n)
  with it = Chosen key => key.

op shares_with (s : secrets) (coins : run -> key) (v : view) (x : session) : shares =
  let initiates = x.`role = Initiator in
  let ssk = s (Ssk (host x)) in {|
    psk = psk_of s v x.`setting.`link_key;
    shk1 = if initiates then (encapsulate v.`spk_r (coins x.`run)).`2 else decapsulate ssk v.`ct1;
    shk2 = if initiates then decapsulate_ephemeral (s (Esk x.`run)) v.`ct2
           else (encapsulate_ephemeral v.`epk (s (E x.`run))).`2;
    shk3 = if initiates then decapsulate ssk v.`ct3 else (encapsulate v.`spk_i (coins x.`run)).`2
  |}.

op [smt_opaque] outputs_of (s : secrets) = outputs_with s (coins_of s).

op shares_of (s : secrets) (x : session) = shares_with s (coins_of s) (view_of (outputs_of s) x) x.

op [smt_opaque] keys_of (s : secrets) (x : session) : schedule = derive (view_of (outputs_of s) x) (shares_of s x).

(* The session identifier is all that enters the chaining key. So runs that share it have the same
   keys. It holds no `sid` of a packet, no timestamp, and neither ct1 nor ct3. *)
op [smt_opaque] identifier (s : secrets) (x : session) = inputs (view_of (outputs_of s) x) (shares_of s x).
