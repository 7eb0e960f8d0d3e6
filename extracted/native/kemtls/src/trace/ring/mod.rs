//! Recomputes a recorded handshake of BCNS15 with the specification's client.

mod replay;

use bcns15_spec::bytes::{Bcns15, Tls12Records};
use bcns15_spec::handshake::{Message, Primitives, client};
use kemtls_spec::tls::Roles;

use super::recorded::{Check, Steps, Stop};
use super::{Report, Trace};
use crate::bcns15::{MessageKind, Settings, SignaturePlace, Step};
use crate::{KeyName, Native, Role, Secret};
use replay::Replay;

/// As [`check`](super::check), for BCNS15. It checks the signature under the leaf's key, in
/// whichever place the server has put it.
pub fn check_bcns15(trace: &Trace) -> Report<Step> {
    let mut check = Check::<Step>::new(trace);
    let ended = check.run();
    check.conclude(ended)
}

impl Steps for Step {
    type Records = Tls12Records<Native>;

    const FIRST: Self = Self::C1;
    /// A key log of TLS 1.2 has the master secret under this label, and nothing else.
    const EXPORTER_LABEL: &str = "CLIENT_RANDOM";
    const LOGS_KEYS: bool = false;

    fn key_label(name: KeyName) -> &'static str {
        match name.sender() {
            Role::Client => "CLIENT_WRITE_KEY",
            Role::Server => "SERVER_WRITE_KEY",
        }
    }

    /// The server sends C3's message in S1, and derives C3's keys in S2.
    fn deriving(self) -> Self {
        if self == Self::S1 { Self::S2 } else { self }
    }

    fn counterpart(self) -> Self {
        match self {
            Self::C1 | Self::C2 | Self::C3 => Self::S1,
            Self::C4 | Self::C5 => Self::S3,
            server => server,
        }
    }
}

impl Check<'_, Step> {
    fn run(&mut self) -> Result<(), Stop<Step>> {
        let mut p = Replay::new(self.trace, self.peek(None)?);
        let hello = match p.parse(&p.encoded_hello) {
            Ok(Message::ClientHello(hello)) if !hello.suites.is_empty() => hello,
            Ok(_) => {
                let cause = "is no ClientHello that offers ring-LWE".to_owned();
                return Err(self.wrong(Role::Client, "first message", cause));
            }
            Err(error) => return Err(self.refused(Role::Client, "ClientHello", &error)),
        };
        let mut config = client::Config {
            settings: Settings {
                suites: hello.suites,
                signature_place: SignaturePlace::CertificateVerify,
            },
            server_name: None,
        };
        let randomness = client::Randomness {
            nonce: hello.nonce,
            ring: Secret::new(&[]),
            ecdh: Secret::new(&[]),
        };
        if p.master.is_some() {
            let unchecked = "how the master secret is derived, as there is no `kem` line";
            self.report.unchecked.push(unchecked.to_owned());
        }
        let mut actions = Vec::new();
        let mut state = Bcns15::start_client(&p, &config, randomness, &mut actions)
            .map_err(|error| self.refused(Role::Client, "ClientHello", &error))?;
        self.compare(&mut actions)?;

        while let Some(expected) = Bcns15::client_expects(&state) {
            self.step = Some(expected.step);
            let message = self.next_message(Role::Server, expected.under)?;
            match p.parse(&message) {
                Ok(Message::ServerKeyExchange {
                    signature: Some(_), ..
                }) => {
                    config.settings.signature_place = SignaturePlace::ServerKeyExchange;
                }
                Ok(Message::ServerHelloDone) if expected.step == Step::C3 => {
                    self.read_reply(&mut p)?
                }
                _ => {}
            }
            let next = Bcns15::step_client(&p, &config, state, &message, &mut actions);
            state = next.map_err(|error| match MessageKind::of(&message) {
                Some(MessageKind::ServerHelloDone) if p.reply.is_some() => {
                    self.refused(Role::Client, "ClientKeyExchange", &error)
                }
                kind => self.refused_message(kind, &error),
            })?;
            self.report.messages += 1;
            self.compare(&mut actions)?;
        }
        self.finish(match config.settings.signature_place {
            SignaturePlace::CertificateVerify => "late",
            SignaturePlace::ServerKeyExchange => "early",
        })
    }

    /// The specification's client makes its own shares, so it must be told the recorded ones first.
    fn read_reply(&mut self, p: &mut Replay<'_>) -> Result<(), Stop<Step>> {
        match p.real.parse(&self.peek(None)?) {
            Ok(Message::ClientKeyExchange { shares, hint }) => p.reply = Some((shares, hint)),
            Ok(_) => {
                return Err(self.wrong(Role::Client, "ClientKeyExchange", "is missing".to_owned()));
            }
            Err(error) => return Err(self.refused(Role::Client, "ClientKeyExchange", &error)),
        }
        Ok(())
    }
}
