//! The three messages. The fields stand in the order in which they are sent.

use message_fields::Fields;

use super::Primitives;

/// The first message.
#[derive(Fields)]
pub struct InitHello<P: Primitives> {
    /// The initiator's name for this handshake.
    pub sid_i: P::Value,
    /// The ephemeral public key.
    pub epk: P::Value,
    /// `shk1`, encapsulated to the responder's long-term key.
    pub ct1: P::Value,
    /// The hash of the initiator's long-term key, sealed.
    pub ltk: P::Value,
    /// The timestamp, sealed.
    pub time: P::Value,
}

/// The second message.
#[derive(Fields)]
pub struct RespHello<P: Primitives> {
    /// The responder's name for this handshake.
    pub sid_r: P::Value,
    /// The initiator's.
    pub sid_i: P::Value,
    /// `shk2`, encapsulated to the ephemeral key.
    pub ct2: P::Value,
    /// `shk3`, encapsulated to the initiator's long-term key.
    pub ct3: P::Value,
    /// The responder's proof that it has the chaining key.
    pub zero: P::Value,
}

/// The third message.
#[derive(Fields)]
pub struct InitConf<P: Primitives> {
    /// The initiator's name for this handshake.
    pub sid_i: P::Value,
    /// The responder's.
    pub sid_r: P::Value,
    /// The initiator's proof that it has the chaining key.
    pub conf: P::Value,
}

/// Any message of the handshake.
#[derive(Fields)]
pub enum Message<P: Primitives> {
    /// Type 1.
    InitHello(InitHello<P>),
    /// Type 2.
    RespHello(RespHello<P>),
    /// Type 5.
    InitConf(InitConf<P>),
}

/// A message as it travels, less `m2`, which depends on addresses and belongs to the layer below.
#[derive(Fields)]
pub struct Packet<P: Primitives> {
    /// The encoded message.
    pub body: P::Value,
    /// The MAC of `body`.
    pub m1: P::Value,
}
