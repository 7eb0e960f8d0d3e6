//! The messages, chains, signatures and parties of TLS 1.3, on terms.

use tls13_spec::Error;
use tls13_spec::algorithms::Scheme;
use tls13_spec::handshake::{
    self, CertifiedKey, Identity, Label, Message, Primitives, Role, Step, client, server,
};

use super::Variant;
use crate::core::message::{algorithm, to_term};
use crate::core::{Algorithm, Function, Term, Tracer};
use crate::protocols::tls::backend::{draw_seeds, named};
use crate::protocols::tls::configurations::{Algorithms, ClientSettings, ServerSettings};
use crate::protocols::tls::{Credential, Handshake, Inputs, SecretKey, Terms};

/// TLS 1.3 on terms.
pub type Tls13 = handshake::Tls13<Terms>;

/// The one scheme of the models, which stands for any.
const SCHEME: Scheme = Scheme::ML_DSA_44;

fn identity(Credential { chain, key }: Credential) -> Identity<Terms> {
    let scheme = named(key.algorithm);
    Identity { chain, scheme, key }
}

fn signed(scheme: Algorithm, key: Term, label: Label, digest: Term) -> Term {
    Function::Signature(scheme).of([key, Term::label(label.text()), digest])
}

impl Primitives for Terms {
    type SigningKey = SecretKey;

    fn encode(&self, message: &Message<Self>) -> Result<Term, Error> {
        Ok(to_term(message))
    }

    fn parse(&self, encoded: &Term) -> Result<Message<Self>, Error> {
        Ok(self.message(*encoded)?)
    }

    fn verify_chain(&self, owner: Role, chain: &Term) -> Result<CertifiedKey<Term>, Error> {
        let (scheme, key) = self.certified_key(owner, *chain)?;
        let scheme = named(scheme);
        Ok(CertifiedKey { scheme, key })
    }

    fn fingerprint(&self, encoded: &Term) -> Term {
        Function::CertificateHash.of([*encoded])
    }

    fn sign(&self, key: &SecretKey, label: Label, digest: &Term) -> Result<Term, Error> {
        Ok(signed(key.algorithm, key.public(), label, *digest))
    }

    fn verify_signature(
        &self,
        key: &CertifiedKey<Term>,
        label: Label,
        digest: &Term,
        signature: &Term,
    ) -> bool {
        let right = signed(algorithm(&key.scheme), key.key, label, *digest);
        self.tracer.same(*signature, right)
    }
}

impl Handshake for Tls13 {
    type Variant = Variant;

    const NAME: &str = "tls13";
    const HOLDING: &str = "Caching";
    const FALLBACK_RESTARTS: bool = false;
    const UNAVOIDABLE: &[&str] = &[];
    const SERVERS_FIRST_STEP: Step = Step::S1;

    fn clients_first_step(_: &client::Config<Terms>) -> Step {
        Step::C1
    }

    fn certified(_: Algorithms) -> Vec<Algorithm> {
        vec![algorithm(&SCHEME)]
    }

    /// No list of a ClientHello is empty. That of a CertificateRequest may be.
    fn inputs(algorithms: Algorithms) -> Inputs {
        let (Algorithms { suites, kems }, certified) = (algorithms, Self::certified(algorithms));
        Inputs::of::<Message<Terms>>(suites, kems, &certified).retain(|message: &Message<Terms>| {
            !matches!(message, Message::ClientHello(hello)
                if hello.suites.is_empty() || hello.key_shares.is_empty() || hello.authentication.is_empty())
        })
    }

    fn client(settings: &ClientSettings) -> client::Config<Terms> {
        client::Config {
            suites: settings.algorithms.suites.to_vec(),
            kems: settings.algorithms.kems.to_vec(),
            authentication: vec![SCHEME],
            server_name: Some(settings.server_name),
            server_chain: settings.server_chain,
            identity: settings.own.map(identity),
        }
    }

    fn server(settings: &ServerSettings) -> server::Config<Terms> {
        server::Config {
            suites: settings.algorithms.suites.to_vec(),
            kems: settings.algorithms.kems.to_vec(),
            identity: identity(settings.own),
            client_authentication: settings.client_authentication,
            authentication: vec![SCHEME],
        }
    }

    fn draw_for_client(
        config: &client::Config<Terms>,
        tracer: &Tracer,
    ) -> client::Randomness<Terms> {
        client::Randomness {
            nonce: tracer.draw("client_nonce"),
            session_id: tracer.draw("session_id"),
            seeds: draw_seeds(&config.kems, tracer),
        }
    }

    fn draw_for_server(tracer: &Tracer) -> server::Randomness<Terms> {
        server::Randomness {
            nonce: tracer.draw("server_nonce"),
            ephemeral_coins: tracer.draw("coins_e"),
        }
    }
}
