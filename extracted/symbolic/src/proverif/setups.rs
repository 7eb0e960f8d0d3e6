//! The configurations that are extracted, and the offers that they are traced on.

use kemtls_spec::algorithms::{Kem, Suite};
use kemtls_spec::handshake::server::ClientAuthentication;

use crate::backend::Unknowns;
use crate::{Inputs, Shape};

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

/// What a party takes, best first. The KEMs serve for ephemeral keys and for its peer's certificate.
#[derive(Clone, Copy)]
pub struct Algorithms {
    pub suites: &'static [Suite],
    pub kems: &'static [Kem],
}

pub struct Client {
    pub name: &'static str,
    pub algorithms: Algorithms,
    pub holds_server_chain: bool,
    pub has_certificate: bool,
}

pub struct Server {
    pub name: &'static str,
    pub algorithms: Algorithms,
    pub client_authentication: ClientAuthentication,
}

/// The parties of one model. Each party's own certificate has the first of its KEMs.
pub struct Setup {
    /// The folder of its two files.
    pub folder: &'static str,
    pub clients: Vec<Client>,
    pub servers: Vec<Server>,
    /// The shapes of the messages and chains that its parties are given.
    pub unknowns: Unknowns,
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

/// Every kind of client and server, with one suite and one KEM.
pub fn variants() -> Setup {
    Setup {
        folder: "",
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
        unknowns: Unknowns::from(&Inputs::over(STRONG.suites, STRONG.kems)),
    }
}

/// Parties that take the strong algorithms, the weak ones or both.
///
/// A ServerHello or a chain may name any of them. A ClientHello offers the strong, the weak or both,
/// and a CertificateRequest is that of one of the two servers.
pub fn negotiation() -> Setup {
    let mut unknowns = Unknowns::from(&Inputs::over(BOTH.suites, BOTH.kems));
    unknowns.shapes.retain(|shape| match shape {
        Shape::ClientHello(offer) => {
            let kems = Vec::from_iter(offer.groups.iter().map(|group| group.kem));
            // Weak key shares come with a list that has the strong certificate, so that a lenient
            // server answers them.
            let certificates = if kems == STRONG.kems { STRONG } else { BOTH };
            [STRONG, BOTH, WEAK]
                .iter()
                .any(|offered| offer.suites == offered.suites && kems == offered.kems)
                && offer.authentication == certificates.kems
                && offer.pdk.is_none_or(|pdk| pdk.suite.is_some())
        }
        Shape::CertificateRequest(kems) => kems == BOTH.kems || kems == WEAK.kems,
        _ => true,
    });
    Setup {
        folder: "negotiation/",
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
        unknowns,
    }
}
