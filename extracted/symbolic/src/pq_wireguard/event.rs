//! What a run does.

use pqwg_spec::error::Error;
use pqwg_spec::handshake::Step;

use super::{Kem, Term};
use crate::tree::{self, Traced};

/// An event and the label of its step.
pub type Entry = tree::Entry<Event>;

/// A role as a process.
pub type Tree = tree::Tree<Event>;

/// How a run ended: with its keys, or with this refusal.
pub type Ending = Result<(), Error>;

/// One thing that a run did. Shared secrets are noted as the primitives give them, and not taken
/// from the key schedule, which would hide one that it forgets.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Event {
    /// It drew this random value.
    Draw(Term),
    /// It read a packet.
    Receive {
        /// The encoded message.
        body: Term,
        /// Its `m1`.
        m1: Term,
    },
    /// It made a check, with this outcome.
    Check(Check, Outcome),
    /// It encapsulated or decapsulated.
    Share {
        /// The KEM.
        kem: Kem,
        /// The public key that the ciphertext is for.
        key: Term,
        /// The ciphertext.
        ciphertext: Term,
        /// The shared secret.
        secret: Term,
    },
    /// It took an InitHello with this timestamp as its peer's.
    Greeted(Term),
    /// It stored this timestamp as its peer's latest.
    Store(Term),
    /// It sent a packet.
    Send {
        /// The encoded message.
        body: Term,
        /// Its `m1`.
        m1: Term,
    },
    /// It accepted the keys.
    Accept {
        /// The initiator's transport key.
        tk_i: Term,
        /// The responder's.
        tk_r: Term,
        /// The exported key.
        exported: Term,
    },
}

/// A question that the specification asks of its primitives.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Check {
    /// Which message is this?
    Parse(Term),
    /// Are these equal?
    Same(Term, Term),
    /// Is the first timestamp later than the second?
    Later(Term, Term),
    /// What was sealed here?
    Open {
        /// The key.
        key: Term,
        /// The associated data.
        associated: Term,
        /// The ciphertext.
        sealed: Term,
    },
}

/// The answer to a [`Check`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// The values are equal, or the timestamp is later.
    Passed,
    /// The message or the plaintext. If it was unknown, its variables are bound here.
    Found(Term),
    /// The check failed.
    Failed,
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
        matches!(
            self,
            Self::Greeted(_) | Self::Store(_) | Self::Send { .. } | Self::Accept { .. }
        )
    }

    fn is_abort(ending: &Ending) -> bool {
        ending.is_err()
    }
}
