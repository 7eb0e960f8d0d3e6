(* What a list of handshake messages holds, and the key schedule over it (Figure 4 of the paper). *)
require import AllCore List.
require import Session Primitives Variants.

(* ---- Messages ---- *)

op nonce_in (m : message) : nonce =
  match m with
  | ClientHello n _ => n | PdkClientHello n _ _ => n | ServerHello n _ => n | PdkServerHello n _ => n | _ => witness
  end.

(* The ephemeral key that a message holds. *)
op share_in (m : message) : pkey =
  match m with | ClientHello _ pk => pk | PdkClientHello _ pk _ => pk | _ => witness end.

(* The party and the long-term key that a message names. *)
op certificate_in (m : message) : party * pkey =
  match m with | PdkClientHello _ _ o => o.`cached_certificate | Certificate u pk => (u, pk) | _ => witness end.

op ciphertext_in (m : message) : ciphertext =
  match m with
  | PdkClientHello _ _ o => o.`early_ciphertext | ServerHello _ ct => ct | PdkServerHello _ ct => ct
  | ClientKemCiphertext ct => ct | ServerKemCiphertext ct => ct | _ => witness
  end.

op recipient_in (s : source) (m : message) =
  ((certificate_in m).`1, if s = SsE then share_in m else (certificate_in m).`2).

(* ---- Transcripts ---- *)

op has_hello (r : role) (t : message list) = hello_place (flow_of t) r < size t.
op hello (r : role) (t : message list) = nth witness t (hello_place (flow_of t) r).

(* The key that the secret s is encapsulated to, and for a long-term key its party. *)
op has_recipient (s : source) (t : message list) = is_used (flow_of t) s /\ key_place (flow_of t) s < size t.
op recipient (s : source) (t : message list) = recipient_in s (nth witness t (key_place (flow_of t) s)).

op has_ciphertext (s : source) (t : message list) = is_used (flow_of t) s /\ ciphertext_place (flow_of t) s < size t.
op kem_ciphertext (s : source) (t : message list) = ciphertext_in (nth witness t (ciphertext_place (flow_of t) s)).

(* ---- The key schedule ---- *)

op derived (k : key) = expand k Derived (Some (hash [])).

op first_salt (f : flow) = if pdk f then zero else derived (extract zero no_secret).

(* What layer j takes in. *)
op input (f : flow) (ss : source -> secret) (j : int) =
  if j = layer_of f SsE then ss SsE else if j < 2 then ss (server_source f)
  else if mutual f then ss SsC else no_secret.

(* The salt of layer j, and its secret. *)
op salt_at (f : flow) (ss : source -> secret) (j : int) =
  let second = derived (extract (first_salt f) (input f ss 0)) in
  if j = 0 then first_salt f else if j = 1 then second else derived (extract second (input f ss 1)).

op secret_at (f : flow) (ss : source -> secret) (j : int) = extract (salt_at f ss j) (input f ss j).

op traffic_key (ss : source -> secret) (i : int) (t : message list) =
  let f = flow_of t in expand (secret_at f ss (stage_layer f i)) (stage_label f i) (Some (hash t)).

op finished_label (sender : role) = if sender = Client then ClientFinished else ServerFinished.

op finished_tag (ss : source -> secret) (sender : role) (t : message list) =
  mac (expand (secret_at (flow_of t) ss 2) (finished_label sender) None) (hash t).
