(** Written by `make extract` from hacspec/. Do not edit.

    The messages of the specification, and the structures within them. *)

From KemProof Require Export Library.Primitives.

Definition msg_InitConf (sid_i sid_r conf : term) : term :=
  tuple [Const "InitConf"; sid_i; sid_r; conf].

Definition msg_InitHello (sid_i epk ct1 ltk time : term) : term :=
  tuple [Const "InitHello"; sid_i; epk; ct1; ltk; time].

Definition msg_Packet (body m1 : term) : term :=
  tuple [Const "Packet"; body; m1].

Definition msg_RespHello (sid_r sid_i ct2 ct3 zero : term) : term :=
  tuple [Const "RespHello"; sid_r; sid_i; ct2; ct3; zero].
