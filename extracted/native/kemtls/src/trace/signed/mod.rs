//! Recomputes a recorded handshake of TLS 1.3 with the specification's client.

mod replay;

use kemtls_spec::bytes::{RecordLayer, SharedChain};
use tls13_spec::handshake::{Action, Identity, Message, Primitives, client};

use super::recorded::{Check, Steps, Stop};
use super::replay::untrusting;
use super::{Report, Trace};
use crate::tls13::{Error, MessageKind, Scheme, Step};
use crate::{Alert, KeyName, Native, Role, Secret};
use replay::{Cached, Replay};

/// As [`check`](super::check), for TLS 1.3. It checks each CertificateVerify under its leaf's key,
/// unless that is cached.
pub fn check_tls13(trace: &Trace) -> Report<Step> {
    let mut check = Check::<Step>::new(trace);
    let ended = check.run();
    check.conclude(ended)
}

impl Steps for Step {
    type Records = RecordLayer<Native>;

    const FIRST: Self = Self::C1;

    fn counterpart(self) -> Self {
        match self {
            Self::C1 | Self::C2 => Self::S1,
            Self::C3 => Self::S2,
            Self::C4 => Self::S3,
            Self::C5 => Self::S3,
            Self::C6 => Self::S4,
            server => server,
        }
    }
}

impl<'a> Check<'a, Step> {
    fn run(&mut self) -> Result<(), Stop<Step>> {
        let encoded_hello = self.peek(None)?;
        let mut actions = Vec::new();
        let (mut p, mut config, mut state) = start(self.trace, encoded_hello, &mut actions)
            .map_err(|error| self.refused(Role::Client, "ClientHello", &error))?;
        self.compare(&mut actions)?;

        let mut requested = false;
        while let Some(expected) = state.expects() {
            self.step = Some(expected.step);
            let message = self.next_message(Role::Server, expected.under)?;
            let kind = MessageKind::of(&message);
            requested |= kind == Some(MessageKind::CertificateRequest);
            // A fault in what is read ahead counts only once this message has passed.
            let (mut following, mut ahead) = (None, Ok(()));
            if kind == Some(MessageKind::CachedCertificate) {
                self.held = true;
                let unchecked = "the signature of the server, whose certificate is cached";
                self.report.unchecked.push(unchecked.to_owned());
                self.step = Some(Step::C4);
                let next = self.next_message(Role::Server, expected.under);
                if let Ok(next) = &next
                    && let Ok(Message::CertificateVerify { scheme, .. }) = p.real.parse(next)
                {
                    p.own.scheme = scheme;
                }
                following = Some(next);
            } else if requested && expected.step == Step::C5 {
                self.step = Some(Step::C6);
                ahead = self.read_identity(&p).map(|own| config.identity = own);
            }
            self.step = Some(expected.step);
            state = self.take(&p, &config, state, &message, &mut actions)?;
            ahead?;
            self.compare(&mut actions)?;
            if let Some(next) = following {
                self.step = Some(Step::C4);
                state = self.take(&p, &config, state, &next?, &mut actions)?;
                self.compare(&mut actions)?;
            }
        }
        self.finish(self.variant(["sauth", "mutual", "cached-sauth", "cached-mutual"]))
    }

    /// Gives the specification's client one of the server's messages.
    fn take(
        &mut self,
        p: &Replay<'a>,
        config: &client::Config<Replay<'a>>,
        state: client::State<Replay<'a>>,
        message: &Vec<u8>,
        actions: &mut Vec<Action<Replay<'a>>>,
    ) -> Result<client::State<Replay<'a>>, Stop<Step>> {
        let state = client::step(p, config, state, message, actions).map_err(|error| {
            if let Error::Refused {
                step: step @ Some(Step::C6),
                ..
            } = error
            {
                self.step = step;
                return self.refused(Role::Client, "CertificateVerify", &error);
            }
            self.refused_message(MessageKind::of(message), &error)
        })?;
        self.report.messages += 1;
        Ok(state)
    }

    /// The specification's client sends its own certificate, so it must be told the recorded one first.
    fn read_identity(
        &mut self,
        p: &Replay<'a>,
    ) -> Result<Option<Identity<Replay<'a>>>, Stop<Step>> {
        let Message::Certificate { chain: Some(chain) } = self.peek_at(p)? else {
            return Ok(None);
        };
        let key = (p.verify_chain(Role::Client, &chain))
            .map_err(|error| self.refused(Role::Client, "Certificate", &error))?;
        let Message::CertificateVerify { signature, .. } = self.peek_at(p)? else {
            return Err(self.wrong(Role::Client, "CertificateVerify", "is missing".to_owned()));
        };
        self.mutual = true;
        Ok(Some(Identity {
            chain,
            scheme: key.scheme,
            key: (key, signature),
        }))
    }

    fn peek_at(&mut self, p: &Replay<'a>) -> Result<Message<Replay<'a>>, Stop<Step>> {
        let message = p.parse(&self.peek(Some(KeyName::Chts))?);
        message.map_err(|error| self.refused(Role::Client, "next message", &error))
    }
}

type Started<'a> = (
    Replay<'a>,
    client::Config<Replay<'a>>,
    client::State<Replay<'a>>,
);

/// Starts a client that offers what the recorded one did.
fn start<'a>(
    trace: &'a Trace,
    encoded_hello: Vec<u8>,
    actions: &mut Vec<Action<Replay<'a>>>,
) -> Result<Started<'a>, Error> {
    let Message::ClientHello(hello) = untrusting().parse(&encoded_hello)? else {
        let cause = "the first message is not a ClientHello";
        return Err(Error::refused(Alert::UNEXPECTED_MESSAGE, cause));
    };
    let config = client::Config {
        suites: hello.suites.clone(),
        kems: hello.key_shares.iter().map(|share| share.group).collect(),
        authentication: hello.authentication.clone(),
        server_name: None,
        server_chain: hello.cached.as_ref().map(|_| SharedChain::default()),
        identity: None,
    };
    let randomness = client::Randomness {
        nonce: hello.nonce.clone(),
        session_id: hello.session_id.clone(),
        seeds: config.kems.iter().map(|_| Secret::new(&[])).collect(),
    };
    let cached = Cached {
        fingerprint: hello.cached.unwrap_or_default(),
        scheme: *hello.authentication.first().unwrap_or(&Scheme::ML_DSA_44),
    };
    let p = Replay::new(trace, encoded_hello, cached);
    let state = client::start(&p, &config, randomness, actions)?;
    Ok((p, config, state))
}
