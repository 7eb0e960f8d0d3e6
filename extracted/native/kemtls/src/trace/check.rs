//! Recomputes a recorded handshake with the specification's client, which derives every secret
//! and both Finished messages, and compares both sides with it.

use kemtls_spec::bytes::SharedChain;
use kemtls_spec::handshake::{Action, Identity, Message, Primitives, client};

use super::recorded::{Check, Steps, Stop};
use super::replay::{Replay, leaf_kem};
use super::{EXPORTER_LABEL, Report, Trace};
use crate::{Error, Kem, KemAlgorithm, KeyName, MessageKind, Role, Secret, Step};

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
        let hello = self.next_message(Role::Client, None)?;
        self.read_ahead.push_back(hello.clone());
        let p = Replay::new(self.trace, hello)
            .map_err(|error| self.refused(Role::Client, "ClientHello", &error))?;
        if p.unopened
            .as_ref()
            .is_some_and(|offer| offer.early_certificate)
        {
            self.from_client.skip_early_records();
        }
        if p.hello.pdk.is_some() {
            self.step = Some(Step::PC1);
        }
        let (config, randomness) = as_recorded(&p, client_chain)
            .map_err(|error| self.refused(Role::Client, "Certificate", &error))?;
        let mut actions = Vec::new();
        let mut state = client::start(&p, &config, randomness, &mut actions)
            .map_err(|error| self.refused(Role::Client, "ClientHello", &error))?;
        self.compare(&p, &mut actions)?;

        while let Some(expected) = state.expects() {
            self.step = Some(expected.step);
            let message = self.next_message(Role::Server, expected.under)?;
            let kind = MessageKind::of(&message);
            if matches!(p.parse(&message), Ok(Message::ServerHello(hello)) if hello.pdk.is_some()) {
                self.step = Some(Step::PC2);
                if p.unopened.is_some() {
                    let cause = "takes a pre-distributed key, but no `kem` line has its ciphertext, or the first suite offered is unknown";
                    return Err(self.wrong(Role::Server, "ServerHello", cause.to_owned()));
                }
            }
            if kind == Some(MessageKind::Certificate) && expected.step == Step::C3 {
                self.read_ciphertext(&p)?;
            }
            self.mutual |= kind == Some(MessageKind::ServerKemCiphertext);
            let next = client::step(&p, &config, state, &message, &mut actions);
            state = next.map_err(|error| {
                let name = kind.map_or("message".to_owned(), |kind| format!("{kind:?}"));
                match p.right_mac.take() {
                    Some(right) => {
                        Stop::Wrong(self.differs(Role::Server, &name, &message[4..], &right))
                    }
                    None => self.refused(Role::Server, &name, &error),
                }
            })?;
            self.report.messages += 1;
            self.compare(&p, &mut actions)?;
        }
        self.finish(["sauth", "mutual", "pdk-sauth", "pdk-mutual"])
    }

    /// The specification's client makes `ct_S` itself, so it must be told the recorded one first.
    fn read_ciphertext(&mut self, p: &Replay<'_>) -> Result<(), Stop<Step>> {
        let message = self.next_message(Role::Client, Some(KeyName::Chts))?;
        let Ok(Message::ClientKemCiphertext { ct_s, .. }) = p.real.parse(&message) else {
            return Err(self.wrong(
                Role::Client,
                "next message",
                "is not a ClientKemCiphertext".to_owned(),
            ));
        };
        p.ciphertext.replace(ct_s);
        self.read_ahead.push_back(message);
        Ok(())
    }

    fn compare(
        &mut self,
        p: &Replay<'_>,
        actions: &mut Vec<Action<Replay<'_>>>,
    ) -> Result<(), Stop<Step>> {
        for action in actions.drain(..) {
            match action {
                Action::Step(step) => {
                    self.step = Some(step);
                    self.held |= step == Step::PC2;
                }
                Action::Send {
                    kind,
                    message,
                    under,
                } => self.compare_message(p, kind, &message, under)?,
                Action::Accept(key) => self.accept(&key),
                Action::Exporter(secret) => self.compare_secret(EXPORTER_LABEL, &secret),
                Action::Peer(_)
                | Action::PeerFinished
                | Action::Resumption { .. }
                | Action::FallBack { .. } => {}
            }
        }
        Ok(())
    }

    fn compare_message(
        &mut self,
        p: &Replay<'_>,
        kind: MessageKind,
        right: &[u8],
        under: Option<KeyName>,
    ) -> Result<(), Stop<Step>> {
        let recorded = self.next_of_client(under)?;
        if recorded == right {
            self.report.messages += 1;
            return Ok(());
        }
        Err(match p.real.parse(&recorded) {
            Ok(Message::Certificate {
                chain: Some(chain), ..
            }) if kind == MessageKind::Certificate && !self.knows_client => Stop::ClientHas(chain),
            _ => Stop::Wrong(self.differs(Role::Client, &format!("{kind:?}"), &recorded, right)),
        })
    }
}

impl Steps for Step {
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
    let hello = &p.hello;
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
