//! What the handshakes over these records share: roles, keys, and what a step tells its caller.

use alloc::vec::Vec;
use core::fmt::Debug;

use crate::{Alert, Error, Suite, TrafficKey};

/// The types in which one handshake speaks of its steps.
pub trait Vocabulary {
    /// The label of a step.
    type Step: Copy + Debug + Send + Sync + 'static;
    /// A message without its content.
    type Kind: Copy + Debug + Send + 'static;
    /// A public value, such as an encoded message.
    type Value;
    /// A secret of the key schedule.
    type Secret;
    /// A certificate chain.
    type Chain;
}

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

    /// The first key that this role sends under after the hellos.
    pub fn handshake_key(self) -> KeyName {
        match self {
            Self::Client => KeyName::Chts,
            Self::Server => KeyName::Shts,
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

/// Whether a server asks for a client certificate.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ClientAuthentication {
    /// It does not ask.
    Off,
    /// It asks, and goes on without one.
    Optional,
    /// It asks, and stops without one.
    Required,
}

/// The name of a stage key. A handshake need not have them all.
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

impl TrafficKey for KeyName {
    fn is_servers(self) -> bool {
        self.sender() == Role::Server
    }

    fn is_for_data(self) -> bool {
        self == self.sender().application_key()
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
pub enum Action<V: Vocabulary> {
    /// The actions that follow belong to this step.
    Step(V::Step),
    /// Send this message.
    Send {
        /// Which message it is.
        kind: V::Kind,
        /// The encoded message.
        message: V::Value,
        /// The accepted key to seal it under, or none to send it in the clear.
        under: Option<KeyName>,
    },
    /// A stage is accepted.
    Accept(StageKey<V::Secret>),
    /// The peer has shown this valid chain. Only its owner can read the data that is sent from now on.
    Peer(V::Chain),
    /// The peer's Finished is right. If it has shown a chain, it is now explicitly authenticated.
    PeerFinished,
    /// The exporter secret, over all messages up to the server's Finished.
    Exporter(V::Secret),
    /// A last stage is accepted, whose key protects no record: the resumption secret, over all messages.
    Resumption {
        /// The stage.
        stage: u8,
        /// The suite that it is for.
        suite: Suite,
        /// The secret.
        secret: V::Secret,
    },
    /// The server did not take the certificate that the client holds of it, and the full handshake follows.
    FallBack {
        /// Whether the client has sent a certificate that the server cannot read, and must skip.
        early_certificate: bool,
    },
}

/// What a state waits for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Expectation<Step> {
    /// The step that reads the next message. At a hello, that is the step of the full handshake.
    pub step: Step,
    /// The key that the message must come under, or none for a message in the clear.
    pub under: Option<KeyName>,
}

/// Refuses a message that the state does not wait for.
pub fn out_of_order<T, Step>() -> Result<T, Error<Step>> {
    Err(Error::refused(
        Alert::UNEXPECTED_MESSAGE,
        "this handshake message is out of order",
    ))
}

/// A step that fails takes its actions back, and its error names the step that was under way.
pub fn all_or_nothing<V: Vocabulary, T>(
    out: &mut Vec<Action<V>>,
    before: usize,
    result: Result<T, Error<V::Step>>,
) -> Result<T, Error<V::Step>> {
    result.map_err(|error| error.during(latest_step(&out.split_off(before))))
}

/// The step that was under way when these actions ended.
fn latest_step<V: Vocabulary>(actions: &[Action<V>]) -> Option<V::Step> {
    actions.iter().rev().find_map(|action| match action {
        Action::Step(step) => Some(*step),
        _ => None,
    })
}
