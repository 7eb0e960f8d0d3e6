//! Recomputes a recorded handshake with the specification's client, which derives every secret
//! and both Finished messages, and compares both sides with it.

mod replay;

use kemtls_spec::bytes::{RecordLayer, SharedChain};
use kemtls_spec::handshake::{Action, Identity, Message, Primitives, client};
use kemtls_spec::tls::Records;

use super::recorded::{Check, Steps, Stop};
use super::{Finding, Report, Trace};
use crate::{Error, Kem, KemAlgorithm, KeyName, MessageKind, Native, Role, Secret, Step};
use replay::{Replay, leaf_kem, replay};

/// Checks a trace. It takes the `kem` lines on trust, and checks no certificate's signature.
pub fn check(trace: &Trace) -> Report {
    // The client's certificate is learnt only by decrypting it, and then the check starts again.
    let mut check = Check::<Step>::new(trace);
    let mut ended = check.run(None);
    if let Err(Stop::ClientHas(chain)) = ended {
        check = Check::new(trace);
        ended = check.run(Some(chain));
    }
    check.conclude(ended)
}

impl Check<'_, Step> {
    fn run(&mut self, client_chain: Option<SharedChain>) -> Result<(), Stop<Step>> {
        self.knows_client = client_chain.is_some();
        let hello = self.peek(None)?;
        let p = replay(self.trace, hello)
            .map_err(|error| self.refused(Role::Client, "ClientHello", &error))?;
        if p.own
            .unopened
            .as_ref()
            .is_some_and(|offer| offer.early_certificate)
        {
            self.from_client.skip_early_records();
        }
        if p.own.hello.pdk.is_some() {
            self.step = Some(Step::PC1);
        }
        let (config, randomness) = as_recorded(&p, client_chain)
            .map_err(|error| self.refused(Role::Client, "Certificate", &error))?;
        let mut actions = Vec::new();
        let mut state = client::start(&p, &config, randomness, &mut actions)
            .map_err(|error| self.refused(Role::Client, "ClientHello", &error))?;
        self.retrace(&p, &mut actions)?;

        while let Some(expected) = state.expects() {
            self.step = Some(expected.step);
            let message = self.next_message(Role::Server, expected.under)?;
            let kind = MessageKind::of(&message);
            if matches!(p.parse(&message), Ok(Message::ServerHello(hello)) if hello.pdk.is_some()) {
                self.step = Some(Step::PC2);
                if p.own.unopened.is_some() {
                    let cause = "takes a pre-distributed key, but no `kem` line has its ciphertext, or the first suite offered is unknown";
                    return Err(self.wrong(Role::Server, "ServerHello", cause.to_owned()));
                }
            }
            if kind == Some(MessageKind::Certificate) && expected.step == Step::C3 {
                self.read_ciphertext(&p)?;
            }
            self.mutual |= kind == Some(MessageKind::ServerKemCiphertext);
            let next = client::step(&p, &config, state, &message, &mut actions);
            state = next.map_err(|error| match p.right_mac.take() {
                Some(right) => {
                    Stop::Wrong(self.differs(Role::Server, "Finished", &message[4..], &right))
                }
                None => self.refused_message(kind, &error),
            })?;
            self.report.messages += 1;
            self.retrace(&p, &mut actions)?;
        }
        self.finish(self.variant(["sauth", "mutual", "pdk-sauth", "pdk-mutual"]))
    }

    /// The specification's client makes `ct_S` itself, so it must be told the recorded one first.
    fn read_ciphertext(&mut self, p: &Replay<'_>) -> Result<(), Stop<Step>> {
        let message = self.peek(Some(KeyName::Chts))?;
        let Ok(Message::ClientKemCiphertext { ct_s, .. }) = p.real.parse(&message) else {
            return Err(self.wrong(
                Role::Client,
                "next message",
                "is not a ClientKemCiphertext".to_owned(),
            ));
        };
        p.ciphertext.replace(ct_s);
        Ok(())
    }

    /// As [`Self::compare`], but a certificate that the client has sent is no fault until it is known.
    fn retrace(
        &mut self,
        p: &Replay<'_>,
        actions: &mut Vec<Action<Replay<'_>>>,
    ) -> Result<(), Stop<Step>> {
        self.held |= (actions.iter()).any(|action| matches!(action, Action::Step(Step::PC2)));
        self.compare(actions).map_err(|stop| match &stop {
            Stop::Wrong(Finding {
                values: Some((recorded, right)),
                ..
            }) if MessageKind::of(right) == Some(MessageKind::Certificate)
                && !self.knows_client =>
            {
                match p.real.parse(recorded) {
                    Ok(Message::Certificate {
                        chain: Some(chain), ..
                    }) => Stop::ClientHas(chain),
                    _ => stop,
                }
            }
            _ => stop,
        })
    }
}

impl Steps for Step {
    type Records = RecordLayer<Native>;

    const FIRST: Self = Self::C1;

    /// The server sends C3's messages in S2, and derives C3's keys in S3.
    fn deriving(self) -> Self {
        if self == Self::S2 { Self::S3 } else { self }
    }

    fn counterpart(self) -> Self {
        match self {
            Step::C1 | Step::C2 => Step::S1,
            Step::C3 => Step::S2,
            Step::C4 => Step::S4,
            Step::C5 => Step::S5,
            Step::C6 => Step::S6,
            Step::PC1 => Step::PS1,
            Step::PC2 => Step::PS3,
            Step::PC3 => Step::PS4,
            Step::PC4 => Step::PS5,
            Step::PC5 => Step::PS6,
            server => server,
        }
    }
}

type Setup<'a> = (client::Config<Replay<'a>>, client::Randomness<Replay<'a>>);

/// A client that offers what the recorded one did. Its random values are never used.
fn as_recorded<'a>(p: &Replay<'a>, chain: Option<SharedChain>) -> Result<Setup<'a>, Error> {
    let hello = &p.own.hello;
    let announced = hello
        .pdk
        .as_ref()
        .is_some_and(|offer| offer.early_certificate);
    let identity = match chain {
        Some(chain) => Some((leaf_kem(&chain[0])?, chain)),
        None => announced.then(|| (Kem::MlKem768, SharedChain::default())),
    };
    // A hello does not list a KEM that is only ever pre-distributed.
    let unlisted =
        (KemAlgorithm::ALL.into_iter()).filter(|kem| kem.scheme.is_err() && kem.oid.is_ok());
    let config = client::Config {
        suites: hello.suites.clone(),
        kems: hello
            .key_shares
            .iter()
            .map(|share| share.group.kem)
            .collect(),
        authentication: (hello.authentication.iter().copied())
            .chain(unlisted.map(Kem::from))
            .collect(),
        server_name: None,
        server_chain: hello.pdk.as_ref().map(|_| SharedChain::default()),
        identity: identity.map(|(kem, chain)| Identity {
            chain,
            kem,
            key: kem,
        }),
    };
    let unused = || Secret::new(&[]);
    let randomness = client::Randomness {
        nonce: hello.nonce.clone(),
        session_id: hello.session_id.clone(),
        seeds: config.kems.iter().map(|_| unused()).collect(),
        pdk_coins: unused(),
        coins: unused(),
    };
    Ok((config, randomness))
}
