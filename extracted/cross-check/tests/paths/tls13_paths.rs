//! TLS 1.3, with ML-DSA-44 and X.509.

use std::sync::Arc;
use std::time::SystemTime;

use kemtls::Role;
use kemtls::algorithms::SigningKey;
use kemtls::pki::{Pki, SignatureAlgorithm, SigningIdentity, TrustAnchors};
use kemtls::tls13::spec::handshake::{self, Identity, Label, Message, Primitives, client, server};
use kemtls::tls13::{ClientConfig, Connection, Scheme};
use kemtls_symbolic::core::{Function, Term};
use kemtls_symbolic::protocols::tls::Credential;
use kemtls_symbolic::protocols::tls::configurations::{ClientSettings, ServerSettings, variants};
use kemtls_symbolic::protocols::tls13::Tls13;
use message_fields::Fields;

use crate::evaluation::CERTIFIED_KEY;
use crate::tls::{OnBytes, P, Run, SERVER_NAME, check, notices_changes, owner};

const SIGNER: SignatureAlgorithm = SignatureAlgorithm::MlDsa44;

pub struct Signers {
    pki: Pki<SigningIdentity>,
    connection: Connection,
    /// That of the role that is checked. A key from a seed signs the same message in the same way.
    own_key: Arc<SigningKey>,
}

impl Signers {
    fn peer(&self, key: Term) -> &SigningIdentity {
        [&self.pki.client, &self.pki.server][owner(key) as usize]
    }

    fn identity(&self, own: Credential, run: &Run<'_, Tls13>) -> Identity<P> {
        Identity {
            chain: run.chain(own.chain),
            scheme: Scheme::ML_DSA_44,
            key: self.own_key.clone(),
        }
    }

    /// On bytes, what a list lacks is a number that the specification does not know.
    fn encode(&self, message: &Message<P>) -> Vec<u8> {
        let p = self.connection.primitives();
        if !matches!(message, Message::CertificateRequest { schemes } if schemes.is_empty()) {
            return p.encode(message).unwrap();
        }
        let schemes = vec![Scheme::ML_DSA_44];
        let mut bytes = p.encode(&Message::CertificateRequest { schemes }).unwrap();
        let place = bytes
            .windows(2)
            .position(|it| it == SIGNER.scheme.to_be_bytes());
        bytes[place.unwrap() + 1] = 0x7f;
        bytes
    }
}

impl OnBytes for Tls13 {
    type Real = handshake::Tls13<P>;
    type Pki = Signers;

    fn pki() -> Signers {
        let pki = Pki::generate_signers(
            SERVER_NAME,
            SIGNER,
            SIGNER,
            None,
            SystemTime::now(),
            &[1; 32],
        )
        .unwrap();
        let roots = TrustAnchors::from_der(std::slice::from_ref(&pki.ca)).unwrap();
        Signers {
            connection: ClientConfig::new(SERVER_NAME, roots).connect().unwrap(),
            own_key: Arc::new((SIGNER.generate)(&[2; 64]).unwrap().key),
            pki,
        }
    }

    fn primitives(all: &Signers) -> &P {
        all.connection.primitives()
    }

    fn apply(
        all: &Signers,
        function: Function,
        arguments: &[Term],
        run: &Run<'_, Self>,
    ) -> Vec<u8> {
        let p = Self::primitives(all);
        match (function, arguments) {
            (Function::Certificate(_), &[_, key]) => all.peer(key).chain[0].clone(),
            (CERTIFIED_KEY, &[chain]) => {
                let role = owner(run.solved(chain).arguments()[1]);
                p.verify_chain(role, &run.chain(chain)).unwrap().key
            }
            (Function::CertificateHash, &[message]) => p.fingerprint(&run.bytes(message)),
            (Function::Signature(_), &[key, label, digest]) => {
                let signer = match key.is_variable() {
                    true => Arc::new((SIGNER.read)(&all.peer(key).private_key).unwrap()),
                    false => all.own_key.clone(),
                };
                let mut labels = [Role::Client, Role::Server]
                    .map(Label::Signature)
                    .into_iter();
                let label = labels.find(|it| Term::label(it.text()) == label).unwrap();
                p.sign(&signer, label, &run.bytes(digest)).unwrap()
            }
            (Function::Record(_), _) => {
                let part = run.part(
                    &<Message<P> as Fields<u8>>::KIND,
                    function.of(arguments.to_vec()),
                );
                all.encode(&Message::from_part(part).unwrap())
            }
            _ => panic!("TLS 1.3 has no {function:?}"),
        }
    }

    fn real_client(
        all: &Signers,
        settings: &ClientSettings,
        run: &Run<'_, Self>,
    ) -> (client::Config<P>, client::Randomness<P>) {
        let config = client::Config {
            suites: settings.algorithms.suites.to_vec(),
            kems: settings.algorithms.kems.to_vec(),
            authentication: vec![Scheme::ML_DSA_44],
            server_name: Some(run.bytes(settings.server_name)),
            server_chain: settings.server_chain.map(|chain| run.chain(chain)),
            identity: settings.own.map(|own| all.identity(own, run)),
        };
        let randomness = client::Randomness {
            nonce: run.drawn("client_nonce"),
            session_id: run.drawn("session_id"),
            seeds: run.seeds(settings.algorithms),
        };
        (config, randomness)
    }

    fn real_server(
        all: &Signers,
        settings: &ServerSettings,
        run: &Run<'_, Self>,
    ) -> (server::Config<P>, server::Randomness<P>) {
        let config = server::Config {
            suites: settings.algorithms.suites.to_vec(),
            kems: settings.algorithms.kems.to_vec(),
            identity: all.identity(settings.own, run),
            client_authentication: settings.client_authentication,
            authentication: vec![Scheme::ML_DSA_44],
        };
        let randomness = server::Randomness {
            nonce: run.drawn("server_nonce"),
            ephemeral_coins: run.secret("coins_e"),
        };
        (config, randomness)
    }
}

#[test]
fn every_path_of_the_four_variants_is_the_run_on_bytes() {
    assert!(check::<Tls13>(&variants::<Tls13>(), |_| true) > 1000);
}

#[test]
fn a_path_that_signs_as_the_other_role_or_lacks_a_check_is_not() {
    let labels = ["server CertificateVerify", "client CertificateVerify"];
    notices_changes::<Tls13>(&variants::<Tls13>(), labels);
}
