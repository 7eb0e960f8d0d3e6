//! What a connection of BCNS15 is started from. One value serves any number of connections.

use std::fmt;
use std::sync::Arc;
use std::time::SystemTime;

use bcns15_spec::bytes::{Bytes, SharedChain};
use bcns15_spec::handshake::{client, server};
use kemtls_algorithms::SigningKey;
use kemtls_pki::{SigningIdentity, TrustAnchors, server_name_indication};
use kemtls_spec::bytes::Notices;

use super::crypto::scheme;
use super::{Connection, Error, Scheme, Settings};
use crate::settings::random;
use crate::{Native, Secret, tls13};

/// A server's chain and its signing key, ready for use.
#[derive(Clone)]
pub struct Identity {
    chain: SharedChain,
    scheme: Scheme,
    key: Arc<SigningKey>,
}

impl fmt::Debug for Identity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Identity({:?})", self.scheme)
    }
}

impl Identity {
    /// Prepares the key, which must be RSA, or ECDSA over P-256.
    pub fn new(loaded: &SigningIdentity) -> Result<Self, Error> {
        let scheme = scheme(loaded.algorithm).ok_or(Error::NotNow(
            "a server of BCNS15 signs with RSA, or with ECDSA over P-256",
        ))?;
        let tls13::Identity { chain, key, .. } =
            tls13::Identity::new(loaded).map_err(tls13::Error::without_step)?;
        Ok(Self { chain, scheme, key })
    }

    /// The scheme that it signs with.
    pub fn scheme(&self) -> Scheme {
        self.scheme
    }
}

/// A client's settings.
#[derive(Clone, Debug)]
pub struct ClientConfig {
    /// The DNS name or IP address that the server's certificate must have.
    pub server_name: String,
    /// The CAs that the server's chain may lead to.
    pub roots: Arc<TrustAnchors>,
    /// The suites to offer, and where the server must sign.
    pub settings: Settings,
    /// As [for KEMTLS](crate::ClientSettings::ask_for_receipt).
    pub ask_for_receipt: bool,
    /// The time at which to check certificates, in place of the clock.
    pub time: Option<SystemTime>,
    /// Whether to keep shared secrets for [`Native::take_encapsulations`].
    pub keep_encapsulations: bool,
}

impl ClientConfig {
    /// A client that offers every suite, and expects the signature where the paper has it.
    pub fn new(server_name: &str, roots: TrustAnchors) -> Self {
        Self {
            server_name: server_name.to_owned(),
            roots: Arc::new(roots),
            settings: Settings::default(),
            ask_for_receipt: false,
            time: None,
            keep_encapsulations: false,
        }
    }

    /// Starts a handshake, with the system's randomness.
    pub fn connect(&self) -> Result<Connection, Error> {
        let (nonce, ring, ecdh) = fresh()?;
        let (crypto, config) = self.for_specification();
        Connection::client(crypto, config, client::Randomness { nonce, ring, ecdh })
    }

    /// This client, as the specification takes it.
    pub fn for_specification(&self) -> (Native, client::Config<Bytes<Native>>) {
        let crypto = Native {
            roots: Some(Arc::clone(&self.roots)),
            server_name: self.server_name.clone(),
            notices: Notices {
                receipt: self.ask_for_receipt,
                ..Notices::default()
            },
            now: self.time.unwrap_or_else(SystemTime::now),
            ..crypto(self.keep_encapsulations)
        };
        let config = client::Config {
            settings: self.settings.clone(),
            server_name: server_name_indication(&self.server_name).map(Vec::from),
        };
        (crypto, config)
    }
}

/// A server's settings. They hold nothing of the key exchange.
#[derive(Clone, Debug)]
pub struct ServerConfig {
    /// The server's certificate.
    pub identity: Identity,
    /// The suites to take, and where to sign.
    pub settings: Settings,
    /// Whether to keep shared secrets for [`Native::take_encapsulations`].
    pub keep_encapsulations: bool,
}

impl ServerConfig {
    /// A server that takes both suites of its key, the hybrid first, and signs where the paper does.
    pub fn new(identity: Identity) -> Self {
        Self {
            identity,
            settings: Settings::default(),
            keep_encapsulations: false,
        }
    }

    /// Waits for a handshake. It draws its own s, which no caller can set or read.
    pub fn accept(&self) -> Result<Connection, Error> {
        let (nonce, ring, ecdh) = fresh()?;
        let (crypto, config) = self.for_specification();
        Ok(Connection::server(
            crypto,
            config,
            server::Randomness { nonce, ring, ecdh },
        ))
    }

    /// This server, as the specification takes it.
    pub fn for_specification(&self) -> (Native, server::Config<Bytes<Native>>) {
        let Identity { chain, scheme, key } = self.identity.clone();
        let config = server::Config {
            settings: self.settings.clone(),
            chain,
            scheme,
            key,
        };
        (crypto(self.keep_encapsulations), config)
    }
}

fn crypto(keep_encapsulations: bool) -> Native {
    Native {
        log: keep_encapsulations.then(Default::default),
        ..Native::untrusting()
    }
}

/// A nonce, a seed for the ring, and one for ECDH.
fn fresh() -> Result<(Vec<u8>, Secret, Secret), Error> {
    let random = random(4).map_err(crate::Error::without_step)?;
    let ecdh = Secret::new(random[2..].as_flattened());
    Ok((random[0].to_vec(), Secret::new(&random[1]), ecdh))
}
