//! The record of one run of one role.

use kemtls_spec::algorithms::{Kem, Suite};
use kemtls_spec::error::Error;
use kemtls_spec::handshake::{KeyName, MessageKind, Role, Step};

use crate::tree::{self, Traced};
use crate::{Shape, Term};

/// What one run did, in order.
///
/// The specification hands out a step's actions only if the whole step succeeds. So each receive
/// is followed first by all checks and new secrets of that step, and then by its actions.
pub type Path = tree::Path<Event>;

/// An event and its step label.
///
/// An action has the label that the specification gives it. A receive, and the checks and new
/// secrets after it, have the label of the step that reads the message. For a hello that is
/// `S1` or `C2` in all variants, as these checks are what settles the variant.
pub type Entry = tree::Entry<Event>;

/// A role as a process: some events in a row, and then a check or the end.
pub type Tree = tree::Tree<Event>;

/// What follows the entries of a [`Tree`].
pub type Next = tree::Next<Event>;

/// A check, and how the run goes on after each outcome.
pub type Branch = tree::Branch<Event>;

/// One thing that a run did.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Event {
    /// It drew this nonce or session id.
    NewNonce(Term),
    /// It generated this ephemeral secret key.
    EphemeralKey(Term),
    /// It encapsulated, and so created this shared secret, which holds the public key it is for.
    NewSecret(Term),
    /// It read a message.
    Receive {
        /// The message: a new variable in a trace, and what the peer sent in an honest run.
        message: Term,
        /// The key that it must be sealed under, or none if it comes in the clear.
        under: Option<Key>,
    },
    /// It made a check, with this outcome.
    Check(Check, Outcome),
    /// It sent a message.
    Send {
        /// The message.
        message: Term,
        /// The key that it is sealed under, or none if it goes in the clear.
        under: Option<Key>,
    },
    /// It accepted a stage.
    Accept(Stage),
    /// It took this chain as its peer's.
    Peer(Term),
    /// It found the peer's Finished right.
    PeerFinished,
    /// It derived the exporter secret.
    Exporter(Term),
    /// It left the pre-distributed key for the full handshake, and dropped its stages and peer.
    FallBack {
        /// Whether the client has sent a certificate that the server skips.
        early_certificate: bool,
    },
}

/// A question that the specification asks of its primitives.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Check {
    /// Which message is this?
    Parse(Term),
    /// Are these equal?
    Same(Term, Term),
    /// Is the tag right?
    Mac {
        /// The MAC that the run computes.
        expected: Term,
        /// The tag that it was given.
        tag: Term,
    },
    /// Is the chain valid, and for which key?
    Chain {
        /// The role that it must be valid for.
        owner: Role,
        /// The chain.
        chain: Term,
    },
}

/// The answer to a [`Check`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// The values are equal, or the tag is right.
    Passed,
    /// The message is this one. For an unknown message it is a pattern, which binds its fields.
    Parsed(Term),
    /// The chain is valid.
    Certified {
        /// The KEM of its key.
        kem: Kem,
        /// Its key. For an unknown chain it is a variable, which is bound here.
        key: Term,
    },
    /// The check failed.
    Failed,
}

/// A stage key.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Key {
    /// Which key it is.
    pub name: KeyName,
    /// The suite that it is for.
    pub suite: Suite,
    /// The traffic secret.
    pub secret: Term,
}

/// A stage's label and the messages so far, in the clear.
///
/// The messages are those that the run sent and received. They are not taken from the
/// specification's transcript, which would hide a message that it forgets to hash.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sid {
    /// The label.
    pub name: KeyName,
    /// The messages. After a fallback the early certificate is not among them.
    pub messages: Vec<Term>,
}

/// An accepted stage.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Stage {
    /// Its number, from 1. After a fallback the count starts again.
    pub number: u8,
    /// Its key.
    pub key: Key,
    /// Its session identifier.
    pub sid: Sid,
}

/// How a run ended.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Ending {
    /// The handshake is complete.
    Complete,
    /// The run stopped with this error.
    Abort(Error),
    /// This step waits for a message that the peer of an honest run never sent. A traced run
    /// always gets a message, and does not end so.
    Waiting(Step),
}

/// The four variants of KEMTLS.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Variant {
    /// The full handshake, which authenticates the server.
    Sauth,
    /// The full handshake, which authenticates both sides.
    Mutual,
    /// `sauth` with a pre-distributed key.
    PdkSauth,
    /// `mutual` with a pre-distributed key.
    PdkMutual,
}

impl Variant {
    /// Every variant.
    pub const ALL: [Self; 4] = [Self::Sauth, Self::Mutual, Self::PdkSauth, Self::PdkMutual];

    /// Its name as part of an identifier in a model.
    pub(crate) fn identifier(self) -> String {
        self.to_string().replace('-', "_")
    }
}

impl Event {
    /// Whether this is an action of the specification, which its caller sees.
    pub fn is_action(&self) -> bool {
        match self {
            Self::NewNonce(_)
            | Self::EphemeralKey(_)
            | Self::NewSecret(_)
            | Self::Receive { .. }
            | Self::Check(..) => false,
            Self::Send { .. }
            | Self::Accept(_)
            | Self::Peer(_)
            | Self::PeerFinished
            | Self::Exporter(_)
            | Self::FallBack { .. } => true,
        }
    }
}

impl Traced for Event {
    type Step = Step;
    type Check = Check;
    type Outcome = Outcome;
    type Ending = Ending;

    fn checked(check: Check, outcome: Outcome) -> Self {
        Self::Check(check, outcome)
    }

    fn as_check(&self) -> Option<(&Check, &Outcome)> {
        match self {
            Self::Check(check, outcome) => Some((check, outcome)),
            _ => None,
        }
    }

    fn acts(&self) -> bool {
        self.is_action()
    }

    fn is_abort(ending: &Ending) -> bool {
        matches!(ending, Ending::Abort(_))
    }
}

impl Path {
    /// The events, without their labels.
    pub fn events(&self) -> impl Iterator<Item = &Event> {
        self.entries.iter().map(|entry| &entry.event)
    }

    /// Whether the handshake is complete.
    pub fn is_complete(&self) -> bool {
        self.ending == Ending::Complete
    }

    /// The shapes of the messages that the run sent or parsed.
    pub fn shapes(&self) -> impl Iterator<Item = &Shape> {
        self.events().filter_map(|event| match event {
            Event::Send { message, .. } | Event::Check(_, Outcome::Parsed(message)) => {
                message.shape()
            }
            _ => None,
        })
    }

    /// If the run fell back, whether it did so with an early certificate.
    pub fn fallback(&self) -> Option<bool> {
        self.events().find_map(|event| match event {
            Event::FallBack { early_certificate } => Some(*early_certificate),
            _ => None,
        })
    }

    /// The accepted stages, less one that a fallback dropped.
    pub fn stages(&self) -> impl Iterator<Item = &Stage> {
        self.since_fallback().filter_map(|event| match event {
            Event::Accept(stage) => Some(stage),
            _ => None,
        })
    }

    /// The peer's chain, unless the run took none or a fallback dropped it.
    pub fn peer(&self) -> Option<&Term> {
        self.since_fallback().find_map(|event| match event {
            Event::Peer(chain) => Some(chain),
            _ => None,
        })
    }

    /// The exporter secret, if the run came that far.
    pub fn exporter(&self) -> Option<&Term> {
        self.events().find_map(|event| match event {
            Event::Exporter(secret) => Some(secret),
            _ => None,
        })
    }

    /// The variant that the run completed, if it completed.
    pub fn variant(&self) -> Option<Variant> {
        let pdk = self.stages().any(|stage| stage.key.name == KeyName::Ets);
        let mutual = self
            .shapes()
            .any(|shape| shape.kind() == MessageKind::ServerKemCiphertext);
        self.is_complete().then_some(match (pdk, mutual) {
            (false, false) => Variant::Sauth,
            (false, true) => Variant::Mutual,
            (true, false) => Variant::PdkSauth,
            (true, true) => Variant::PdkMutual,
        })
    }

    fn since_fallback(&self) -> impl Iterator<Item = &Event> {
        let fallback = self
            .events()
            .position(|event| matches!(event, Event::FallBack { .. }));
        self.events().skip(fallback.unwrap_or(0))
    }
}
