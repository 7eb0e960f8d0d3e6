//! The client: its states, and the step that each message leads to.

mod flight;
mod hello;

use alloc::vec::Vec;

use tls_spec::handshake::{all_or_nothing, out_of_order};

use super::authentication::Claimed;
use super::{Action, Expectation, Identity, KeyName, Message, Primitives, Step};
use crate::Error;
use crate::algorithms::{Kem, Scheme, Suite};
use flight::Flight;

/// What a client offers, and who it is. Each list is in order of preference.
pub struct Config<P: Primitives> {
    /// The suites.
    pub suites: Vec<Suite>,
    /// The KEMs. Each gets a key share, as there is no HelloRetryRequest.
    pub kems: Vec<Kem>,
    /// The schemes that the server may sign with.
    pub authentication: Vec<Scheme>,
    /// The server's name, to send in the clear.
    pub server_name: Option<P::Value>,
    /// The server's chain, if it is cached. It is checked when it is used, like one that is sent.
    pub server_chain: Option<P::Chain>,
    /// The client's own certificate, for a server that asks.
    pub identity: Option<Identity<P>>,
}

/// The random values of one handshake.
pub struct Randomness<P: Primitives> {
    /// The hello's random value.
    pub nonce: P::Value,
    /// The legacy session id, which may be empty.
    pub session_id: P::Value,
    /// One seed for each KEM.
    pub seeds: Vec<P::Secret>,
}

/// A client between two messages.
pub struct State<P: Primitives>(Awaits<P>);

enum Awaits<P: Primitives> {
    Hello(hello::AwaitsHello<P>),
    Extensions(Flight<P>),
    Certificate(Flight<P>),
    Signature(Flight<P>, Claimed<P>),
    Finished(Flight<P>),
    Nothing,
}

impl<P: Primitives> State<P> {
    /// What the client waits for, or none once the handshake is complete.
    pub fn expects(&self) -> Option<Expectation> {
        let (step, under) = match &self.0 {
            Awaits::Hello(_) => (Step::C2, None),
            Awaits::Extensions(_) | Awaits::Certificate(_) => (Step::C3, Some(KeyName::Shts)),
            Awaits::Signature(..) => (Step::C4, Some(KeyName::Shts)),
            Awaits::Finished(_) => (Step::C5, Some(KeyName::Shts)),
            Awaits::Nothing => return None,
        };
        Some(Expectation { step, under })
    }
}

/// Sends ClientHello. Unless it fails, it adds its actions to `out`.
pub fn start<P: Primitives>(
    p: &P,
    config: &Config<P>,
    randomness: Randomness<P>,
    out: &mut Vec<Action<P>>,
) -> Result<State<P>, Error> {
    let before = out.len();
    let next = hello::send_hello(p, config, randomness, out);
    all_or_nothing(out, before, next).map(State)
}

/// Takes one message, which came under the key that the state expects. Unless it fails, it adds
/// its actions to `out`.
pub fn step<P: Primitives>(
    p: &P,
    config: &Config<P>,
    state: State<P>,
    encoded: &P::Value,
    out: &mut Vec<Action<P>>,
) -> Result<State<P>, Error> {
    let before = out.len();
    let next = match (state.0, p.parse(encoded)?) {
        (Awaits::Hello(state), Message::ServerHello(hello)) => {
            state.read_hello(p, config, &hello, encoded, out)
        }
        (Awaits::Extensions(flight), Message::EncryptedExtensions { cached }) => {
            flight.read(p, encoded, out).settle_cache(p, cached, out)
        }
        (Awaits::Certificate(flight), Message::CertificateRequest { schemes }) => {
            flight.read(p, encoded, out).note_request(schemes)
        }
        (Awaits::Certificate(flight), Message::Certificate { chain }) => {
            flight.read(p, encoded, out).take_sent(p, config, chain)
        }
        (Awaits::Certificate(flight), Message::CachedCertificate { fingerprint }) => flight
            .read(p, encoded, out)
            .take_cached(p, config, &fingerprint),
        (Awaits::Signature(flight, server), Message::CertificateVerify { scheme, signature }) => {
            flight.check_signature(p, server, (scheme, &signature), encoded, out)
        }
        (Awaits::Finished(flight), Message::Finished { tag }) => {
            flight.answer_finished(p, config, &tag, encoded, out)
        }
        _ => out_of_order(),
    };
    all_or_nothing(out, before, next).map(State)
}
