//! KEMTLS, with X.509.

use std::time::SystemTime;

use kemtls::pki::{Pki, SignatureAlgorithm, TrustAnchors};
use kemtls::spec::handshake::{self, Identity, Message, Operations, Primitives, client, server};
use kemtls::{ClientConfig, Connection, Kem, KemAlgorithm, Secret, Suite};
use kemtls_symbolic::core::{Function, Path, Term};
use kemtls_symbolic::protocols::kemtls::{Kemtls, configurations};
use kemtls_symbolic::protocols::tls::Credential;
use kemtls_symbolic::protocols::tls::backend::named;
use kemtls_symbolic::protocols::tls::configurations::{ClientSettings, ServerSettings};
use message_fields::Fields;

use crate::evaluation::CERTIFIED_KEY;
use crate::tls::{OnBytes, P, Run, SERVER_NAME, check, notices_changes, owner};

/// A PKI for each KEM, and primitives that trust them all.
pub struct Pkis {
    pkis: [Pki; 3],
    connection: Connection,
}

impl Pkis {
    fn new() -> Self {
        let pkis = Kem::ML_KEM.map(|kem| {
            let (issuer, seed) = (SignatureAlgorithm::MlDsa44, [position(kem) as u8; 32]);
            Pki::generate(
                SERVER_NAME,
                KemAlgorithm::of(kem).unwrap(),
                issuer,
                SystemTime::now(),
                &seed,
            )
            .unwrap()
        });
        let roots = TrustAnchors::from_der(&pkis.each_ref().map(|pki| pki.ca.clone())).unwrap();
        let connection = ClientConfig::new(SERVER_NAME, roots).connect().unwrap();
        Self { pkis, connection }
    }

    fn p(&self) -> &P {
        self.connection.primitives()
    }

    /// On bytes, what a list lacks is a number that the specification does not know.
    fn encode(&self, mut message: Message<P>) -> Vec<u8> {
        let stand_in: &[u8] = match &mut message {
            Message::ClientHello(hello)
                if hello.pdk.as_ref().is_some_and(|it| it.suite.is_none()) =>
            {
                hello.suites.insert(0, Suite::ChaCha20Poly1305);
                &[0x13, 0x03, 0x13]
            }
            Message::CertificateRequest { kems, .. } if kems.is_empty() => {
                kems.push(Kem::MlKem1024);
                &[0xfe, 0x35]
            }
            _ => return self.p().encode(&message).unwrap(),
        };
        let mut bytes = self.p().encode(&message).unwrap();
        let place = bytes.windows(stand_in.len()).position(|it| it == stand_in);
        bytes[place.unwrap() + 1] = 0x7f;
        bytes
    }

    fn identity(&self, own: Credential, run: &Run<'_, Kemtls>) -> Identity<P> {
        let (kem, seed) = (
            named(own.key.algorithm),
            Secret::new(&run.bytes(own.key.key)),
        );
        Identity {
            chain: run.chain(own.chain),
            kem,
            key: self.p().generate(kem, &seed).unwrap().1,
        }
    }
}

fn position(kem: Kem) -> usize {
    Kem::ML_KEM.iter().position(|&one| one == kem).unwrap()
}

impl OnBytes for Kemtls {
    type Real = handshake::Kemtls<P>;
    type Pki = Pkis;

    fn pki() -> Pkis {
        Pkis::new()
    }

    fn primitives(all: &Pkis) -> &P {
        all.p()
    }

    fn apply(all: &Pkis, function: Function, arguments: &[Term], run: &Run<'_, Self>) -> Vec<u8> {
        match (function, arguments) {
            (Function::Certificate(kem), &[_, key]) => {
                let pki = &all.pkis[position(named(kem))];
                [&pki.client, &pki.server][owner(key) as usize].chain[0].clone()
            }
            (CERTIFIED_KEY, &[chain]) => {
                let role = owner(run.solved(chain).arguments()[1]);
                all.p().verify_chain(role, &run.chain(chain)).unwrap().key
            }
            (Function::CertificateHash, &[chain]) => all.p().certificate_hash(&run.chain(chain)),
            (Function::Record(_), _) => {
                let part = run.part(
                    &<Message<P> as Fields<u8>>::KIND,
                    function.of(arguments.to_vec()),
                );
                all.encode(Message::from_part(part).unwrap())
            }
            _ => panic!("KEMTLS has no {function:?}"),
        }
    }

    fn real_client(
        all: &Pkis,
        settings: &ClientSettings,
        run: &Run<'_, Self>,
    ) -> (client::Config<P>, client::Randomness<P>) {
        let config = client::Config {
            suites: settings.algorithms.suites.to_vec(),
            kems: settings.algorithms.kems.to_vec(),
            authentication: settings.algorithms.kems.to_vec(),
            server_name: Some(run.bytes(settings.server_name)),
            server_chain: settings.server_chain.map(|chain| run.chain(chain)),
            identity: settings.own.map(|own| all.identity(own, run)),
        };
        let randomness = client::Randomness {
            nonce: run.drawn("client_nonce"),
            session_id: run.drawn("session_id"),
            seeds: run.seeds(settings.algorithms),
            pdk_coins: run.secret("coins_S_pdk"),
            coins: run.secret("coins_S"),
        };
        (config, randomness)
    }

    fn real_server(
        all: &Pkis,
        settings: &ServerSettings,
        run: &Run<'_, Self>,
    ) -> (server::Config<P>, server::Randomness<P>) {
        let config = server::Config {
            suites: settings.algorithms.suites.to_vec(),
            kems: settings.algorithms.kems.to_vec(),
            identity: all.identity(settings.own, run),
            client_authentication: settings.client_authentication,
            authentication: settings.algorithms.kems.to_vec(),
        };
        let randomness = server::Randomness {
            nonce: run.drawn("server_nonce"),
            ephemeral_coins: run.secret("coins_e"),
            client_coins: run.secret("coins_C"),
        };
        (config, randomness)
    }
}

#[test]
fn every_path_of_the_four_variants_is_the_run_on_bytes() {
    assert!(check::<Kemtls>(&configurations::variants(), |_| true) > 1000);
}

#[test]
fn every_completed_negotiation_is_the_run_on_bytes() {
    assert!(check::<Kemtls>(&configurations::negotiation(), Path::is_complete) > 100);
}

#[test]
fn a_path_with_another_label_or_without_a_check_is_not() {
    notices_changes::<Kemtls>(
        &configurations::variants(),
        ["s ap traffic", "c ap traffic"],
    );
}
