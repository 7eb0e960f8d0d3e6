//! The server: its states, and its steps on the client's second flight.

mod hello;

use alloc::vec::Vec;

pub use tls_spec::handshake::ClientAuthentication;
use tls_spec::handshake::{all_or_nothing, out_of_order};
use tls_spec::{Alert, require};

use super::authentication::Claimed;
use super::key_schedule::Progress;
use super::{Action, Expectation, Identity, KeyName, Message, Primitives, Role, Step};
use crate::Error;
use crate::algorithms::{Kem, Scheme, Suite};

/// What a server takes, and who it is. Each list is in order of preference.
pub struct Config<P: Primitives> {
    /// The suites.
    pub suites: Vec<Suite>,
    /// The KEMs.
    pub kems: Vec<Kem>,
    /// The server's certificate.
    pub identity: Identity<P>,
    /// Whether it authenticates its clients.
    pub client_authentication: ClientAuthentication,
    /// The schemes that a client may sign with.
    pub authentication: Vec<Scheme>,
}

/// The random values of one handshake.
pub struct Randomness<P: Primitives> {
    /// The hello's random value.
    pub nonce: P::Value,
    /// The coins of `ct_e`.
    pub ephemeral_coins: P::Secret,
}

/// A server between two messages.
pub struct State<P: Primitives>(Awaits<P>);

enum Awaits<P: Primitives> {
    Hello(Randomness<P>),
    Certificate(Progress<P>),
    Signature(Progress<P>, Claimed<P>),
    Finished(Progress<P>),
    Nothing,
}

/// A server that waits for ClientHello.
pub fn start<P: Primitives>(randomness: Randomness<P>) -> State<P> {
    State(Awaits::Hello(randomness))
}

impl<P: Primitives> State<P> {
    /// What the server waits for, or none once the handshake is complete.
    pub fn expects(&self) -> Option<Expectation> {
        let (step, under) = match &self.0 {
            Awaits::Hello(_) => (Step::S1, None),
            Awaits::Certificate(_) => (Step::S4, Some(KeyName::Chts)),
            Awaits::Signature(..) => (Step::S5, Some(KeyName::Chts)),
            Awaits::Finished(_) => (Step::S6, Some(KeyName::Chts)),
            Awaits::Nothing => return None,
        };
        Some(Expectation { step, under })
    }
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
        (Awaits::Hello(randomness), Message::ClientHello(hello)) => {
            hello::answer_hello(p, config, randomness, hello, encoded, out)
        }
        (Awaits::Certificate(progress), Message::Certificate { chain }) => {
            read_certificate(p, config, progress, chain, encoded, out)
        }
        (
            Awaits::Signature(mut progress, client),
            Message::CertificateVerify { scheme, signature },
        ) => {
            // S5: check the client's signature.
            out.push(Action::Step(Step::S5));
            let checked =
                client.check_signature(p, &mut progress, (scheme, &signature), encoded, out);
            checked.map(|()| Awaits::Finished(progress))
        }
        (Awaits::Finished(mut progress), Message::Finished { tag }) => {
            // S6: check the client's Finished, and accept stage 5.
            out.push(Action::Step(Step::S6));
            let checked = progress.check_finished(p, Role::Client, &tag, encoded, out);
            checked.map(|()| {
                progress.accept_resumption_secret(p, out);
                Awaits::Nothing
            })
        }
        _ => out_of_order(),
    };
    all_or_nothing(out, before, next).map(State)
}

/// S4: check the client's chain. A client that may decline, and does, goes on as in `sauth`.
fn read_certificate<P: Primitives>(
    p: &P,
    config: &Config<P>,
    mut progress: Progress<P>,
    chain: Option<P::Chain>,
    encoded: &P::Value,
    out: &mut Vec<Action<P>>,
) -> Result<Awaits<P>, Error> {
    out.push(Action::Step(Step::S4));
    progress.received(p, encoded);
    let Some(chain) = chain else {
        let optional = config.client_authentication != ClientAuthentication::Required;
        require(
            p.holds("the client may decline", optional),
            Alert::CERTIFICATE_REQUIRED,
            "the client sent no certificate",
        )?;
        return Ok(Awaits::Finished(progress));
    };
    let client = Claimed::check(p, Role::Client, &config.authentication, chain)?;
    Ok(Awaits::Signature(progress, client))
}
