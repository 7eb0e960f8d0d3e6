//! The parties that are traced, and the messages that they may be given.

use std::sync::LazyLock;

use bcns15_spec::algorithms::{Scheme, Settings, SignaturePlace, Suite};
use bcns15_spec::handshake::{Message, Role};

use super::{RING, Terms};
use crate::core::message::{algorithm, from_term, shapes};
use crate::core::{Function, Term};

/// The suites that a client offers, each with RSA and with ECDSA.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Offer {
    /// Ring-LWE alone.
    Plain,
    /// The hybrids alone.
    Hybrid,
    /// All four, which is the default.
    Both,
}

impl Offer {
    /// All three.
    pub const ALL: [Self; 3] = [Self::Plain, Self::Hybrid, Self::Both];

    fn suites(self) -> Vec<Suite> {
        let mut suites = Settings::default().suites;
        suites.retain(|it| self == Self::Both || it.is_hybrid() == (self == Self::Hybrid));
        suites
    }
}

/// One side, in one configuration.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Party {
    /// A client.
    Client(SignaturePlace, Offer),
    /// A server with a key for this scheme. It has the default suites, in their order.
    Server(SignaturePlace, Scheme),
}

pub(super) const PLACES: [SignaturePlace; 2] = [
    SignaturePlace::CertificateVerify,
    SignaturePlace::ServerKeyExchange,
];

impl Party {
    /// Each client, and then each server.
    pub fn all() -> Vec<Self> {
        let clients = PLACES.map(|place| Offer::ALL.map(|it| Self::Client(place, it)));
        let servers = PLACES.map(|place| Scheme::ALL.map(|it| Self::Server(place, it)));
        [clients.concat(), servers.concat()].concat()
    }

    /// The side that it plays.
    pub fn side(self) -> Role {
        match self {
            Self::Client(..) => Role::Client,
            Self::Server(..) => Role::Server,
        }
    }

    /// Its suites, and its place of the signature.
    pub fn settings(self) -> Settings {
        let (signature_place, offer) = match self {
            Self::Client(place, offer) => (place, offer),
            Self::Server(place, _) => (place, Offer::Both),
        };
        Settings {
            suites: offer.suites(),
            signature_place,
        }
    }

    /// What the claims call its place, and its offer or its scheme.
    pub(super) fn words(self) -> [String; 2] {
        let place = match self.settings().signature_place {
            SignaturePlace::CertificateVerify => "Late",
            SignaturePlace::ServerKeyExchange => "Early",
        };
        match self {
            Self::Client(_, offer) => [place.to_owned(), format!("{offer:?}")],
            Self::Server(_, scheme) => [place.to_owned(), format!("{scheme:?}")],
        }
    }
}

/// The name of a server, and of the one that a client means to reach.
pub(super) fn server_name() -> Term {
    Term::given("S")
}

/// A server's long-term secret key.
pub(super) fn signing_key() -> Term {
    Term::given("sk_S")
}

/// The s of a server that reuses it, which only a mutant does.
pub(super) fn kept_secret() -> Term {
    Function::SecretKey(RING).of([server_name()])
}

/// Every shape of every message, but that a ClientHello is that of one of the clients, with any
/// nonce and any name.
pub(super) static SHAPES: LazyLock<Vec<Term>> = LazyLock::new(|| {
    let mut all = shapes::<Message<Terms>>(&Suite::ALL.map(|it| algorithm(&it)));
    all.retain(|&shape| match from_term::<Message<Terms>>(shape) {
        Some(Message::ClientHello(hello)) => {
            Offer::ALL.iter().any(|it| it.suites() == hello.suites)
                && hello.schemes == Scheme::ALL
                && hello.server_name.is_some()
                && hello.p256
                && hello.renegotiation_info
        }
        _ => true,
    });
    all
});
