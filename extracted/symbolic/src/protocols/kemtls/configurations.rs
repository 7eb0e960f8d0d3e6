//! The parties that are extracted, and the messages that they are traced on.

use kemtls_spec::algorithms::{Kem, Suite};
use kemtls_spec::handshake::server::ClientAuthentication;
use kemtls_spec::handshake::{self, Identity, Message, client, server};

use super::backend::intended;
use super::{Inputs, KemKey, Terms, Variant, identity, names, trace_client, trace_server};
use crate::core::message::algorithm;
use crate::core::{Role, Term, TraceError, Tree};

/// The suite and the KEM that are never broken.
pub const STRONG: Algorithms = Algorithms {
    suites: &[Suite::Aes256Gcm],
    kems: &[Kem::MlKem768],
};

/// Those that play the broken ones in the model of negotiation.
const WEAK: Algorithms = Algorithms {
    suites: &[Suite::Aes128Gcm],
    kems: &[Kem::MlKem512],
};

const BOTH: Algorithms = Algorithms {
    suites: &[STRONG.suites[0], WEAK.suites[0]],
    kems: &[STRONG.kems[0], WEAK.kems[0]],
};

/// What a party takes, best first. The KEMs serve for ephemeral keys and for its peer's
/// certificate, and its own certificate has the first.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs)]
pub struct Algorithms {
    pub suites: &'static [Suite],
    pub kems: &'static [Kem],
}

/// A kind of client.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs)]
pub struct Client {
    pub name: &'static str,
    pub algorithms: Algorithms,
    pub holds_server_chain: bool,
    pub has_certificate: bool,
}

/// A kind of server.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs)]
pub struct Server {
    pub name: &'static str,
    pub algorithms: Algorithms,
    pub client_authentication: ClientAuthentication,
}

/// The parties of one model, and the messages and chains that they are given.
#[allow(missing_docs)]
pub struct Setup {
    pub clients: Vec<Client>,
    pub servers: Vec<Server>,
    pub inputs: Inputs,
}

/// A chain and a key that a run is given, and knows nothing about.
fn opaque_identity(subscript: &str, kem: Kem) -> Identity<Terms> {
    let key = KemKey {
        kem: algorithm(&kem),
        key: Term::given(format!("sk_{subscript}")),
    };
    let chain = Term::given(format!("chain_{subscript}"));
    Identity { chain, kem, key }
}

/// No role looks at the server's name, so one arm serves for a hello with any name or none.
fn role(side: handshake::Role, name: &str, summary: String, given: Vec<Term>, tree: &Tree) -> Role {
    let tree = tree.with_plain_field("server_name");
    Role {
        name: name.to_owned(),
        summary,
        parameters: given,
        names: names(side, &tree),
        tree,
    }
}

impl Client {
    /// Its configuration, with these of the values that it has a use for.
    pub fn config(
        &self,
        server_name: Term,
        server_chain: Term,
        own: Identity<Terms>,
    ) -> client::Config<Terms> {
        let Algorithms { suites, kems } = self.algorithms;
        client::Config {
            suites: suites.to_vec(),
            kems: kems.to_vec(),
            authentication: kems.to_vec(),
            server_name: Some(server_name),
            server_chain: self.holds_server_chain.then_some(server_chain),
            identity: self.has_certificate.then_some(own),
        }
    }

    /// Its role, with chains and a key that it knows nothing about.
    pub fn trace(&self, inputs: &Inputs) -> Result<Role, TraceError> {
        let own = opaque_identity("C", self.algorithms.kems[0]);
        let config = self.config(Term::given("server_name"), Term::given("chain_S"), own);
        self.trace_with(&config, inputs)
    }

    /// Its role, with the values of this configuration.
    pub fn trace_with(
        &self,
        config: &client::Config<Terms>,
        inputs: &Inputs,
    ) -> Result<Role, TraceError> {
        let own = config
            .identity
            .iter()
            .flat_map(|own| [own.chain, own.key.key]);
        let given = [Some(intended()), config.server_name, config.server_chain];
        let given = given.into_iter().flatten().chain(own).collect();
        let has = |it| if it { "with" } else { "without" };
        let summary = format!(
            "A client {} the server's chain and {} a certificate, which offers {:?} and {:?}.",
            has(self.holds_server_chain),
            has(self.has_certificate),
            config.suites,
            config.kems,
        );
        let tree = trace_client(config, inputs)?;
        Ok(role(
            handshake::Role::Client,
            self.name,
            summary,
            given,
            &tree,
        ))
    }
}

impl Server {
    /// Its configuration, with this identity.
    pub fn config(&self, identity: Identity<Terms>) -> server::Config<Terms> {
        let Algorithms { suites, kems } = self.algorithms;
        server::Config {
            suites: suites.to_vec(),
            kems: kems.to_vec(),
            identity,
            client_authentication: self.client_authentication,
            authentication: kems.to_vec(),
        }
    }

    /// Its role, with a chain and a key that it knows nothing about.
    pub fn trace(&self, inputs: &Inputs) -> Result<Role, TraceError> {
        self.trace_with(
            &self.config(opaque_identity("S", self.algorithms.kems[0])),
            inputs,
        )
    }

    /// Its role, with the values of this configuration.
    pub fn trace_with(
        &self,
        config: &server::Config<Terms>,
        inputs: &Inputs,
    ) -> Result<Role, TraceError> {
        let given = vec![config.identity.chain, config.identity.key.key];
        let summary = format!(
            "A server with client authentication {:?}, which takes {:?} and {:?}.",
            self.client_authentication, config.suites, config.kems,
        );
        let tree = trace_server(config, inputs)?;
        Ok(role(
            handshake::Role::Server,
            self.name,
            summary,
            given,
            &tree,
        ))
    }
}

fn client(name: &'static str, algorithms: Algorithms, pdk: bool, certificate: bool) -> Client {
    Client {
        name,
        algorithms,
        holds_server_chain: pdk,
        has_certificate: certificate,
    }
}

fn server(name: &'static str, algorithms: Algorithms, asks: ClientAuthentication) -> Server {
    Server {
        name,
        algorithms,
        client_authentication: asks,
    }
}

/// A client and a server whose honest run is this variant. Their names are `client` and `server`.
pub fn honest_parties(variant: Variant) -> (client::Config<Terms>, server::Config<Terms>) {
    let [own, peer] = ["client", "server"].map(|name| identity(name, STRONG.kems[0]));
    let asks = if variant.is_mutual() {
        ClientAuthentication::Required
    } else {
        ClientAuthentication::Off
    };
    let client = client("Client", STRONG, variant.is_pdk(), variant.is_mutual());
    (
        client.config(Term::given("server"), peer.chain, own),
        server("Server", STRONG, asks).config(peer),
    )
}

/// Every kind of client and server, with one suite and one KEM.
pub fn variants() -> Setup {
    Setup {
        clients: vec![
            client("AnonymousClient", STRONG, false, false),
            client("CertifiedClient", STRONG, false, true),
            client("AnonymousPdkClient", STRONG, true, false),
            client("CertifiedPdkClient", STRONG, true, true),
        ],
        servers: vec![
            server("ServerThatNeverAsks", STRONG, ClientAuthentication::Off),
            server("ServerThatAsks", STRONG, ClientAuthentication::Optional),
            server("ServerThatInsists", STRONG, ClientAuthentication::Required),
        ],
        inputs: Inputs::over(STRONG.suites, STRONG.kems),
    }
}

/// Parties that take the strong algorithms, the weak ones or both.
///
/// A ServerHello or a chain may name any of them. A ClientHello offers the strong, the weak or both,
/// and a CertificateRequest is that of one of the two servers.
pub fn negotiation() -> Setup {
    let inputs = Inputs::over(BOTH.suites, BOTH.kems).retain(|message| match message {
        Message::ClientHello(hello) => {
            let kems = Vec::from_iter(hello.key_shares.iter().map(|share| share.group.kem));
            // Weak key shares come with a list that has the strong certificate, so that a lenient
            // server answers them.
            let certificates = if kems == STRONG.kems { STRONG } else { BOTH };
            [STRONG, BOTH, WEAK]
                .iter()
                .any(|offered| hello.suites == offered.suites && kems == offered.kems)
                && hello.authentication == certificates.kems
                && hello.pdk.as_ref().is_none_or(|pdk| pdk.suite.is_some())
        }
        Message::CertificateRequest { kems, .. } => kems == BOTH.kems || kems == WEAK.kems,
        _ => true,
    });
    Setup {
        clients: vec![
            client("StrictClient", STRONG, false, true),
            client("LenientClient", BOTH, false, true),
            client("LenientPdkClient", BOTH, true, true),
            client("LenientAnonymousPdkClient", BOTH, true, false),
        ],
        servers: vec![
            server("LenientServer", BOTH, ClientAuthentication::Optional),
            server("OutdatedServer", WEAK, ClientAuthentication::Optional),
        ],
        inputs,
    }
}
