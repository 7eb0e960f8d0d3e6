//! The messages, chains and parties of KEMTLS, on terms.

use kemtls_spec::algorithms::{Kem, Suite};
use kemtls_spec::error::Error;
use kemtls_spec::handshake::{
    self, CertifiedKey, Identity, Message, Primitives, Role, Step, client, server,
};

use super::Variant;
use crate::core::message::{algorithm, to_term};
use crate::core::{Algorithm, Function, Term, Tracer};
use crate::protocols::tls::backend::{draw_seeds, named};
use crate::protocols::tls::configurations::{Algorithms, ClientSettings, ServerSettings};
use crate::protocols::tls::{Credential, Handshake, Inputs, Terms};

/// KEMTLS on terms.
pub type Kemtls = handshake::Kemtls<Terms>;

/// The long-term key of the party with this name, and a valid certificate for it.
pub fn identity(name: &str, kem: Kem) -> Identity<Terms> {
    identity_of(Credential::of(name, algorithm(&kem)))
}

fn identity_of(Credential { chain, key }: Credential) -> Identity<Terms> {
    let kem = named(key.algorithm);
    Identity { chain, kem, key }
}

/// Any choice among these algorithms, and any offer of one or more in the order given, with KEMs
/// under IANA's numbers. A CertificateRequest may also name no KEM that is known.
pub fn inputs_over(suites: &[Suite], kems: &[Kem]) -> Inputs {
    let certified = Vec::from_iter(kems.iter().map(algorithm));
    Inputs::of::<Message<Terms>>(suites, kems, &certified).retain(|message: &Message<Terms>| {
        match message {
            // Stage 1 uses the first suite on the wire, which is either the first of the list or one
            // that parsing has dropped as unknown.
            Message::ClientHello(hello) => {
                let stage_1 = hello.pdk.as_ref().and_then(|offer| offer.suite);
                (hello.suites.first()).is_some_and(|&first| stage_1.is_none_or(|it| it == first))
                    && !hello.key_shares.is_empty()
                    && hello.key_shares.iter().all(|share| !share.group.legacy)
                    && !hello.authentication.is_empty()
            }
            Message::ServerHello(hello) => !hello.group.legacy,
            _ => true,
        }
    })
}

impl Primitives for Terms {
    fn encode(&self, message: &Message<Self>) -> Result<Term, Error> {
        Ok(to_term(message))
    }

    fn parse(&self, encoded: &Term) -> Result<Message<Self>, Error> {
        Ok(self.message(*encoded)?)
    }

    fn verify_chain(&self, owner: Role, chain: &Term) -> Result<CertifiedKey<Term>, Error> {
        let (kem, key) = self.certified_key(owner, *chain)?;
        let kem = named(kem);
        Ok(CertifiedKey { kem, key })
    }

    fn certificate_hash(&self, chain: &Term) -> Term {
        Function::CertificateHash.of([*chain])
    }
}

impl Handshake for Kemtls {
    type Variant = Variant;

    const NAME: &str = "kemtls";
    const HOLDING: &str = "Pdk";
    const FALLBACK_RESTARTS: bool = true;
    const UNAVOIDABLE: &[&str] = &[
        "the client sent no certificate",
        "the server took a pre-distributed key that was not offered",
    ];
    const SERVERS_FIRST_STEP: Step = Step::S1;

    fn clients_first_step(config: &client::Config<Terms>) -> Step {
        config.server_chain.map_or(Step::C1, |_| Step::PC1)
    }

    fn certified(algorithms: Algorithms) -> Vec<Algorithm> {
        algorithms.kems.iter().map(algorithm).collect()
    }

    fn inputs(Algorithms { suites, kems }: Algorithms) -> Inputs {
        inputs_over(suites, kems)
    }

    fn client(settings: &ClientSettings) -> client::Config<Terms> {
        let Algorithms { suites, kems } = settings.algorithms;
        client::Config {
            suites: suites.to_vec(),
            kems: kems.to_vec(),
            authentication: kems.to_vec(),
            server_name: Some(settings.server_name),
            server_chain: settings.server_chain,
            identity: settings.own.map(identity_of),
        }
    }

    fn server(settings: &ServerSettings) -> server::Config<Terms> {
        let Algorithms { suites, kems } = settings.algorithms;
        server::Config {
            suites: suites.to_vec(),
            kems: kems.to_vec(),
            identity: identity_of(settings.own),
            client_authentication: settings.client_authentication,
            authentication: kems.to_vec(),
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
            pdk_coins: tracer.draw("coins_S_pdk"),
            coins: tracer.draw("coins_S"),
        }
    }

    fn draw_for_server(tracer: &Tracer) -> server::Randomness<Terms> {
        server::Randomness {
            nonce: tracer.draw("server_nonce"),
            ephemeral_coins: tracer.draw("coins_e"),
            client_coins: tracer.draw("coins_C"),
        }
    }
}
