//! What a connection of TLS 1.3 is started from.

use std::fmt;
use std::sync::Arc;

use kemtls_algorithms::{SignatureAlgorithm, SigningKey};
use kemtls_pki::{SigningIdentity, server_name_indication};
use kemtls_spec::bytes::{Bytes, MAX_CHAIN, SharedChain};
use tls13_spec::handshake::{self, client, server};

use super::crypto::scheme;
use super::{Connection, Error, Scheme};
use crate::settings::random;
use crate::{ClientSettings, Credential, Native, Role, Secret, ServerSettings};

/// A client's settings.
pub type ClientConfig = ClientSettings<Identity>;
/// A server's settings.
pub type ServerConfig = ServerSettings<Identity>;
/// The random values of a client's handshake: a nonce of 32 bytes, and seeds of 64.
pub type ClientRandomness = client::Randomness<Bytes<Native>>;
/// The random values of a server's handshake, each of 32 bytes.
pub type ServerRandomness = server::Randomness<Bytes<Native>>;

/// A chain and its signing key, ready for use.
#[derive(Clone)]
pub struct Identity {
    pub(crate) chain: SharedChain,
    scheme: Scheme,
    pub(crate) key: Arc<SigningKey>,
}

impl fmt::Debug for Identity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Identity")
            .field("certificates", &self.chain.len())
            .field("scheme", &self.scheme)
            .finish_non_exhaustive()
    }
}

impl Identity {
    /// Prepares the key.
    pub fn new(loaded: &SigningIdentity) -> Result<Self, Error> {
        if loaded.chain.len() > MAX_CHAIN {
            return Err(Error::NotNow(
                "the chain has too many certificates to be sent",
            ));
        }
        if loaded.algorithm.stateful {
            return Err(Error::NotNow(
                "a key that has a state cannot sign handshakes",
            ));
        }
        let key = (loaded.algorithm.read)(&loaded.private_key);
        Ok(Self {
            chain: loaded.chain.clone().into(),
            scheme: scheme(loaded.algorithm),
            key: Arc::new(key.ok_or(Error::NotNow("the private key is malformed"))?),
        })
    }

    /// The scheme that it signs with.
    pub fn scheme(&self) -> Scheme {
        self.scheme
    }

    fn for_handshake(&self) -> handshake::Identity<Bytes<Native>> {
        let Self { chain, scheme, key } = self.clone();
        handshake::Identity { chain, scheme, key }
    }
}

impl Credential for Identity {
    type Algorithm = Scheme;

    fn algorithms(_: Role) -> Vec<Scheme> {
        SignatureAlgorithm::for_handshakes().map(scheme).collect()
    }
}

impl ClientConfig {
    /// Starts a handshake, with the system's randomness.
    pub fn connect(&self) -> Result<Connection, Error> {
        let random = random(1 + 2 * self.kems.len()).map_err(crate::Error::without_step)?;
        self.connect_with(ClientRandomness {
            nonce: random[0].to_vec(),
            session_id: Vec::new(),
            seeds: random[1..]
                .as_flattened()
                .chunks(64)
                .map(Secret::new)
                .collect(),
        })
    }

    /// Starts a handshake with these values, which must never be used twice. A signature still
    /// takes the system's randomness.
    pub fn connect_with(&self, randomness: ClientRandomness) -> Result<Connection, Error> {
        self.check_kems().map_err(crate::Error::without_step)?;
        let config = client::Config::<Bytes<Native>> {
            suites: self.suites.clone(),
            kems: self.kems.clone(),
            authentication: self.authentication.clone(),
            server_name: server_name_indication(&self.server_name).map(Vec::from),
            server_chain: (self.server_chain.as_ref()).map(|chain| self.prepared.chain(chain)),
            identity: self.identity.as_ref().map(Identity::for_handshake),
        };
        Connection::client(self.crypto(config.server_chain.clone()), config, randomness)
    }
}

impl ServerConfig {
    /// Waits for a handshake, with the system's randomness.
    pub fn accept(&self) -> Result<Connection, Error> {
        let random = random(2).map_err(crate::Error::without_step)?;
        Ok(self.accept_with(ServerRandomness {
            nonce: random[0].to_vec(),
            ephemeral_coins: Secret::new(&random[1]),
        }))
    }

    /// Waits for a handshake with these values, as for [`ClientConfig::connect_with`].
    pub fn accept_with(&self, randomness: ServerRandomness) -> Connection {
        let config = server::Config {
            suites: self.suites.clone(),
            kems: self.kems.clone(),
            identity: self.identity.for_handshake(),
            client_authentication: self.client_authentication(),
            authentication: self.authentication.clone(),
        };
        Connection::server(self.crypto(), config, randomness)
    }
}
