//! The parties of KEMTLS that are extracted.

use kemtls_spec::algorithms::{Kem, Suite};
use kemtls_spec::handshake::Message;
use kemtls_spec::handshake::server::ClientAuthentication;

use super::Kemtls;
use crate::protocols::tls::configurations::{self, Algorithms};
pub use crate::protocols::tls::configurations::{Client, STRONG, Server, Setup};
use crate::protocols::tls::{Handshake, Terms};

/// The algorithms that play the broken ones in the model of negotiation.
const WEAK: Algorithms = Algorithms {
    suites: &[Suite::Aes128Gcm],
    kems: &[Kem::MlKem512],
};

const BOTH: Algorithms = Algorithms {
    suites: &[STRONG.suites[0], WEAK.suites[0]],
    kems: &[STRONG.kems[0], WEAK.kems[0]],
};

/// Every kind of client and server, with one suite and one KEM.
pub fn variants() -> Setup {
    configurations::variants::<Kemtls>()
}

/// Parties that take the strong algorithms, the weak ones or both.
///
/// A ServerHello or a chain may name any of them. A ClientHello offers the strong, the weak or both,
/// and a CertificateRequest is that of one of the two servers.
pub fn negotiation() -> Setup {
    let inputs = Kemtls::inputs(BOTH).retain(|message: &Message<Terms>| match message {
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
            Client::new("StrictClient", STRONG, false, true),
            Client::new("LenientClient", BOTH, false, true),
            Client::new("LenientPdkClient", BOTH, true, true),
            Client::new("LenientAnonymousPdkClient", BOTH, true, false),
        ],
        servers: vec![
            Server::new("LenientServer", BOTH, ClientAuthentication::Optional),
            Server::new("OutdatedServer", WEAK, ClientAuthentication::Optional),
        ],
        inputs,
    }
}
