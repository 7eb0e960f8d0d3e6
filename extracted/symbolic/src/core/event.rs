//! What a run does.

use super::{Algorithm, Term, intern};

/// The label of a step, which is the same in the docs, the specification and the models.
pub type Step = &'static str;

/// An event and the label of its step.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    /// The step.
    pub step: Step,
    /// What happened.
    pub event: Event,
}

/// One thing that a run did.
///
/// Shared secrets are noted as the primitives give them, and logs are made of the messages that
/// travel. Neither is taken from the key schedule, which would hide one that it forgets.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Event {
    /// It drew this random value.
    Draw(Term),
    /// It generated this ephemeral secret key.
    Generate(Term),
    /// It encapsulated.
    Encapsulate(Share),
    /// It decapsulated.
    Decapsulate(Share),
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
    /// It read what its party keeps between runs, which binds this variable.
    Load(Term),
    /// It replaced what its party keeps between runs.
    Store(Term),
    /// It told its caller, or the claims, of something that has this name and these values.
    Report(&'static str, Vec<Term>),
    /// Nothing happened, but a model names this value here, and not where it is first used.
    Let(Term),
}

/// One use of a KEM.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Share {
    /// The KEM.
    pub kem: Algorithm,
    /// The public key that the ciphertext is for.
    pub key: Term,
    /// The ciphertext.
    pub ciphertext: Term,
    /// The shared secret.
    pub secret: Term,
}

/// A key that seals messages.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Key {
    /// Which key it is.
    pub name: &'static str,
    /// The suite that it is for.
    pub suite: Algorithm,
    /// The traffic secret.
    pub secret: Term,
}

/// An accepted stage. Its session identifier is the name of its key, and its log.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stage {
    /// Its number, from 1.
    pub number: u8,
    /// Its key.
    pub key: Key,
    /// The messages so far, in the clear.
    pub log: Term,
}

/// A question that the specification asks of its primitives.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Check {
    /// Which message is this?
    Parse(Term),
    /// Are these equal? Of a MAC and its right value, the one that was received comes first.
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
    /// Is the chain valid, and for which key?
    Chain {
        /// The chain.
        chain: Term,
        /// The party that it must name, if not any will do.
        owner: Option<Term>,
    },
}

/// The answer to a [`Check`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// The values are equal, or the timestamp is later.
    Passed,
    /// The message or the plaintext. If it was unknown, its variables are bound here.
    Found(Term),
    /// The chain is valid.
    Certified {
        /// The KEM of its key.
        kem: Algorithm,
        /// Its key. For an unknown chain it is a variable, which is bound here.
        key: Term,
    },
    /// The check failed.
    Failed,
}

/// How a run ended.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Ending {
    /// The handshake is complete.
    Complete,
    /// The run stopped with this error.
    Abort(String),
    /// This step waits for a message that the peer of an honest run never sent. A traced run
    /// always gets a message, and does not end so.
    Waiting(Step),
}

/// A change to each term of something.
pub(super) type Change<'a> = dyn FnMut(Term) -> Term + 'a;

impl Event {
    /// An [`Event::Report`].
    pub fn report(name: impl AsRef<str>, values: impl IntoIterator<Item = Term>) -> Self {
        Self::Report(intern(name), values.into_iter().collect())
    }

    /// The values, if this is the report with that name.
    pub fn reported(&self, name: &str) -> Option<&[Term]> {
        match self {
            Self::Report(own, values) if *own == name => Some(values),
            _ => None,
        }
    }

    /// Whether the specification's caller, or a claim, sees it.
    pub fn acts(&self) -> bool {
        matches!(
            self,
            Self::Send { .. } | Self::Accept(_) | Self::Store(_) | Self::Report(..)
        )
    }

    /// Its terms, in order.
    pub fn terms(&self) -> Vec<Term> {
        let mut terms = Vec::new();
        self.mapped(&mut |term| {
            terms.push(term);
            term
        });
        terms
    }

    /// The event, with each of its terms changed.
    pub fn mapped(&self, change: &mut Change<'_>) -> Self {
        match *self {
            Self::Draw(term) => Self::Draw(change(term)),
            Self::Generate(term) => Self::Generate(change(term)),
            Self::Encapsulate(share) => Self::Encapsulate(share.mapped(change)),
            Self::Decapsulate(share) => Self::Decapsulate(share.mapped(change)),
            Self::Receive { message, under } => Self::Receive {
                under: under.map(|key| key.mapped(change)),
                message: change(message),
            },
            Self::Check(check, outcome) => {
                Self::Check(check.mapped(change), outcome.mapped(change))
            }
            Self::Send { message, under } => Self::Send {
                message: change(message),
                under: under.map(|key| key.mapped(change)),
            },
            Self::Accept(Stage { number, key, log }) => Self::Accept(Stage {
                number,
                log: change(log),
                key: key.mapped(change),
            }),
            Self::Load(term) => Self::Load(change(term)),
            Self::Store(term) => Self::Store(change(term)),
            Self::Report(name, ref values) => {
                Self::Report(name, values.iter().copied().map(change).collect())
            }
            Self::Let(term) => Self::Let(change(term)),
        }
    }
}

impl Share {
    fn mapped(self, change: &mut Change<'_>) -> Self {
        Self {
            kem: self.kem,
            key: change(self.key),
            ciphertext: change(self.ciphertext),
            secret: change(self.secret),
        }
    }
}

impl Key {
    fn mapped(self, change: &mut Change<'_>) -> Self {
        let secret = change(self.secret);
        Self { secret, ..self }
    }
}

impl Check {
    pub(super) fn mapped(self, change: &mut Change<'_>) -> Self {
        match self {
            Self::Parse(encoded) => Self::Parse(change(encoded)),
            Self::Same(a, b) => Self::Same(change(a), change(b)),
            Self::Later(a, b) => Self::Later(change(a), change(b)),
            Self::Open {
                key,
                associated,
                sealed,
            } => Self::Open {
                key: change(key),
                associated: change(associated),
                sealed: change(sealed),
            },
            Self::Chain { chain, owner } => Self::Chain {
                chain: change(chain),
                owner: owner.map(change),
            },
        }
    }
}

impl Outcome {
    pub(super) fn mapped(self, change: &mut Change<'_>) -> Self {
        match self {
            Self::Found(term) => Self::Found(change(term)),
            Self::Certified { kem, key } => Self::Certified {
                kem,
                key: change(key),
            },
            Self::Passed | Self::Failed => self,
        }
    }
}
