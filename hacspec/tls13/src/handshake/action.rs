//! What a step tells its caller.

use core::marker::PhantomData;

use tls_spec::handshake::{self, Vocabulary};

use super::{MessageKind, Primitives};

/// The label of a step, as in `docs/protocols/tls13/handshake.md`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
#[rustfmt::skip]
pub enum Step {
    C1, C2, C3, C4, C5, C6,
    S1, S2, S3, S4, S5, S6,
}

/// This handshake, on these primitives.
pub struct Tls13<P>(PhantomData<P>);

impl<P: Primitives> Vocabulary for Tls13<P> {
    type Step = Step;
    type Kind = MessageKind;
    type Value = P::Value;
    type Secret = P::Secret;
    type Chain = P::Chain;
}

/// One thing that a step did. `Peer` comes only once the chain's owner has signed.
pub type Action<P> = handshake::Action<Tls13<P>>;

/// What a state waits for.
pub type Expectation = handshake::Expectation<Step>;
