//! What a step tells its caller.

use super::{MessageKind, Primitives};
use crate::algorithms::Suite;

/// A side of the handshake.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// The side that sends ClientHello.
    Client,
    /// The side that answers.
    Server,
}

impl Role {
    /// The peer's role.
    pub fn other(self) -> Self {
        match self {
            Self::Client => Self::Server,
            Self::Server => Self::Client,
        }
    }

    /// The key of the application data that this role sends.
    pub fn application_key(self) -> KeyName {
        match self {
            Self::Client => KeyName::Cats,
            Self::Server => KeyName::Sats,
        }
    }
}

/// The label of a step, as in `docs/protocols/kemtls/claims.md` and in every model. `P` marks a
/// pre-distributed key.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
#[rustfmt::skip]
pub enum Step {
    C1, C2, C3, C4, C5, C6,
    S1, S2, S3, S4, S5, S6,
    PC1, PC2, PC3, PC4, PC5,
    PS1, PS2, PS3, PS4, PS5, PS6,
}

/// The name of a stage key.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum KeyName {
    /// The early traffic secret, with a pre-distributed key.
    Ets,
    /// The client's handshake traffic secret.
    Chts,
    /// The server's handshake traffic secret.
    Shts,
    /// The client's authenticated handshake traffic secret.
    Cahts,
    /// The server's authenticated handshake traffic secret.
    Sahts,
    /// The client's application traffic secret.
    Cats,
    /// The server's application traffic secret.
    Sats,
}

impl KeyName {
    /// Who encrypts under this key.
    pub fn sender(self) -> Role {
        match self {
            Self::Ets | Self::Chts | Self::Cahts | Self::Cats => Role::Client,
            Self::Shts | Self::Sahts | Self::Sats => Role::Server,
        }
    }
}

/// An accepted key, with the stage whose cell in the security table says how far it can be trusted.
pub struct StageKey<Secret> {
    /// The stage, from 1. After a fallback the count starts again.
    pub stage: u8,
    /// Which key it is.
    pub name: KeyName,
    /// The suite that it is for.
    pub suite: Suite,
    /// The traffic secret.
    pub secret: Secret,
}

/// One thing that a step did. A step lists them in order.
pub enum Action<P: Primitives> {
    /// The actions that follow belong to this step.
    Step(Step),
    /// Send this message.
    Send {
        /// Which message it is.
        kind: MessageKind,
        /// The encoded message.
        message: P::Value,
        /// The accepted key to seal it under, or none to send it in the clear.
        under: Option<KeyName>,
    },
    /// A stage is accepted.
    Accept(StageKey<P::Secret>),
    /// The peer has shown this valid chain. Keys from its KEM secret on are implicitly authenticated.
    Peer(P::Chain),
    /// The peer's Finished is right. If it has shown a chain, it is now explicitly authenticated.
    PeerFinished,
    /// The exporter secret, over all messages up to the server's Finished.
    Exporter(P::Secret),
    /// The pre-distributed key was offered and not taken, and the full handshake follows.
    FallBack {
        /// Whether the client has sent a certificate that the server cannot read, and must skip.
        early_certificate: bool,
    },
}

/// What a state waits for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Expectation {
    /// The step that reads the next message. At a hello, that is the step of the full handshake.
    pub step: Step,
    /// The key that the message must come under, or none for a message in the clear.
    pub under: Option<KeyName>,
}
