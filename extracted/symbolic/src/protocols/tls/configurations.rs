//! The parties that are extracted, and the messages that they are traced on.

use tls_spec::handshake::{self, ClientAuthentication};
use tls_spec::{Kem, Suite};

use super::backend::intended;
use super::{Credential, Handshake, Inputs, Variant, names, trace_client, trace_server};
use crate::core::{Role, Term, TraceError, Tree, intern};

/// The suite and the KEM that are never broken.
pub const STRONG: Algorithms = Algorithms {
    suites: &[Suite::Aes256Gcm],
    kems: &[Kem::MlKem768],
};

/// What a party takes, best first.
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

/// One client, with the values that it has a use for.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs)]
pub struct ClientSettings {
    pub algorithms: Algorithms,
    pub server_name: Term,
    pub server_chain: Option<Term>,
    pub own: Option<Credential>,
}

/// One server.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs)]
pub struct ServerSettings {
    pub algorithms: Algorithms,
    pub client_authentication: ClientAuthentication,
    pub own: Credential,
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
    /// The kind with this name.
    pub fn new(name: &str, algorithms: Algorithms, holds_chain: bool, certificate: bool) -> Self {
        Self {
            name: intern(name),
            algorithms,
            holds_server_chain: holds_chain,
            has_certificate: certificate,
        }
    }

    /// One of this kind.
    pub fn with(&self, server_name: Term, server_chain: Term, own: Credential) -> ClientSettings {
        ClientSettings {
            algorithms: self.algorithms,
            server_name,
            server_chain: self.holds_server_chain.then_some(server_chain),
            own: self.has_certificate.then_some(own),
        }
    }

    /// Its role, with chains and a key that it knows nothing about.
    pub fn trace<H: Handshake>(&self, inputs: &Inputs) -> Result<Role, TraceError> {
        let own = Credential::opaque("C", H::certified(self.algorithms)[0]);
        let one = self.with(Term::given("server_name"), Term::given("chain_S"), own);
        let given = [intended(), one.server_name]
            .into_iter()
            .chain(one.server_chain);
        let given = given.chain(one.own.iter().flat_map(|own| [own.chain, own.key.key]));
        let has = |it| if it { "with" } else { "without" };
        let summary = format!(
            "A client {} the server's chain and {} a certificate, which offers {:?} and {:?}.",
            has(self.holds_server_chain),
            has(self.has_certificate),
            self.algorithms.suites,
            self.algorithms.kems,
        );
        let (side, tree) = (
            handshake::Role::Client,
            trace_client::<H>(&H::client(&one), inputs)?,
        );
        Ok(role(side, self.name, summary, given.collect(), &tree))
    }
}

impl Server {
    /// The kind with this name.
    pub fn new(name: &'static str, algorithms: Algorithms, asks: ClientAuthentication) -> Self {
        Self {
            name,
            algorithms,
            client_authentication: asks,
        }
    }

    /// One of this kind.
    pub fn with(&self, own: Credential) -> ServerSettings {
        ServerSettings {
            algorithms: self.algorithms,
            client_authentication: self.client_authentication,
            own,
        }
    }

    /// Its role, with a chain and a key that it knows nothing about.
    pub fn trace<H: Handshake>(&self, inputs: &Inputs) -> Result<Role, TraceError> {
        let own = Credential::opaque("S", H::certified(self.algorithms)[0]);
        let summary = format!(
            "A server with client authentication {:?}, which takes {:?} and {:?}.",
            self.client_authentication, self.algorithms.suites, self.algorithms.kems,
        );
        let tree = trace_server::<H>(&H::server(&self.with(own)), inputs)?;
        let (side, given) = (handshake::Role::Server, vec![own.chain, own.key.key]);
        Ok(role(side, self.name, summary, given, &tree))
    }
}

/// A client and a server with these credentials, whose honest run is this variant.
pub fn parties(
    variant: impl Variant,
    server_name: Term,
    [own, peer]: [Credential; 2],
) -> (ClientSettings, ServerSettings) {
    let asks = if variant.is_mutual() {
        ClientAuthentication::Required
    } else {
        ClientAuthentication::Off
    };
    let client = Client::new(
        "Client",
        STRONG,
        variant.holds_server_chain(),
        variant.is_mutual(),
    );
    (
        client.with(server_name, peer.chain, own),
        Server::new("Server", STRONG, asks).with(peer),
    )
}

/// Such a client and server, whose names are `client` and `server`.
pub fn honest_parties<H: Handshake>(variant: H::Variant) -> (ClientSettings, ServerSettings) {
    let both = ["client", "server"].map(|name| Credential::of(name, H::certified(STRONG)[0]));
    parties(variant, Term::given("server"), both)
}

/// Every kind of client and server, with one algorithm of each kind.
pub fn variants<H: Handshake>() -> Setup {
    let holding = H::HOLDING;
    Setup {
        clients: vec![
            Client::new("AnonymousClient", STRONG, false, false),
            Client::new("CertifiedClient", STRONG, false, true),
            Client::new(&format!("Anonymous{holding}Client"), STRONG, true, false),
            Client::new(&format!("Certified{holding}Client"), STRONG, true, true),
        ],
        servers: vec![
            Server::new("ServerThatNeverAsks", STRONG, ClientAuthentication::Off),
            Server::new("ServerThatAsks", STRONG, ClientAuthentication::Optional),
            Server::new("ServerThatInsists", STRONG, ClientAuthentication::Required),
        ],
        inputs: H::inputs(STRONG),
    }
}
