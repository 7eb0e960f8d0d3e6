(** The Dolev-Yao attacker: all that can be derived from the terms that it has seen. *)

From KemProof Require Export Library.Term.

Inductive derives (seen : term -> Prop) : term -> Prop :=
  | Seen t : seen t -> derives seen t
  (* It has every constant, every name, and every party's public key. *)
  | AnyConst text : derives seen (Const text)
  | AnyName n : derives seen (Name n)
  | AnyPublicKey owner : derives seen (Pk (LongTermKey owner))
  (* It applies any operation. A ciphertext is for one key, but the sender picks the secret, so
     whoever knows one can encapsulate it again, to any key and with any coins. *)
  | MakePair a b : derives seen a -> derives seen b -> derives seen (Pair a b)
  | MakePk sk : derives seen sk -> derives seen (Pk sk)
  | MakeEncaps pk ss coins :
      derives seen pk -> derives seen ss -> derives seen coins -> derives seen (Encaps pk ss coins)
  | MakeSeal key m : derives seen key -> derives seen m -> derives seen (Seal key m)
  | MakeExtract salt ss : derives seen salt -> derives seen ss -> derives seen (Extract salt ss)
  | MakeExpand secret label context :
      derives seen secret -> derives seen label -> derives seen context ->
      derives seen (Expand secret label context)
  | MakeHmac key m : derives seen key -> derives seen m -> derives seen (Hmac key m)
  | MakeHash m : derives seen m -> derives seen (Hash m)
  (* It splits pairs, and opens whatever it has the key to. *)
  | TakeFirst a b : derives seen (Pair a b) -> derives seen a
  | TakeSecond a b : derives seen (Pair a b) -> derives seen b
  | TakeSecret sk ss coins : derives seen (Encaps (Pk sk) ss coins) -> derives seen sk -> derives seen ss
  | TakeCoins sk ss coins : derives seen (Encaps (Pk sk) ss coins) -> derives seen sk -> derives seen coins
  | TakeMessage key m : derives seen (Seal key m) -> derives seen key -> derives seen m.
