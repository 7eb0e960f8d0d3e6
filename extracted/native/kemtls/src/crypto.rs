//! Real KEMs and certificates for the specification.

use std::cell::{Cell, RefCell};
use std::fmt::Display;
use std::sync::Arc;
use std::time::{SystemTime, UNIX_EPOCH};

use kemtls_algorithms::{Backend, KemAlgorithm, KemError, SecretKey};
use kemtls_pki::{ChainError, Purpose, TrustAnchors};
use kemtls_spec::algorithms::Kem;
use kemtls_spec::bytes::{Chain, Crypto, KemNumbers, Kems, Notices, Secret, SharedChain};
use kemtls_spec::error::{Alert, Error};
use kemtls_spec::handshake::{CertifiedKey, Role};
use kemtls_spec::tls::Failure;

use crate::Prepared;

/// A KEM ciphertext and its shared secret.
#[derive(Clone, Debug)]
pub struct Encapsulation {
    /// The ciphertext.
    pub ciphertext: Vec<u8>,
    /// The shared secret.
    pub secret: Secret,
}

/// Whom one side trusts, and the algorithms that it computes with.
pub struct Native {
    pub(crate) backend: Backend,
    pub(crate) roots: Option<Arc<TrustAnchors>>,
    pub(crate) server_name: String,
    /// The server's chain, if this client has it beforehand and so meets it again and again.
    pub(crate) known: Option<KnownServer>,
    pub(crate) notices: Notices,
    pub(crate) now: SystemTime,
    pub(crate) log: Option<RefCell<Vec<Encapsulation>>>,
}

/// A server whose chain a client has beforehand.
pub(crate) struct KnownServer {
    chain: SharedChain,
    prepared: Prepared,
    /// Whether the last chain that was checked is this one, and not that of a fallback.
    is_peer: Cell<bool>,
}

impl KnownServer {
    pub(crate) fn new(chain: SharedChain, prepared: &Prepared) -> Self {
        Self {
            chain,
            prepared: prepared.clone(),
            is_peer: Cell::new(false),
        }
    }

    fn presents(&self, chain: &Chain) -> bool {
        let own: &Chain = &self.chain;
        self.is_peer.set(std::ptr::eq(own, chain) || own == chain);
        self.is_peer.get()
    }
}

type Verify<K> = fn(&TrustAnchors, &[Vec<u8>], Purpose<'_>, SystemTime) -> Result<K, ChainError>;

impl Native {
    /// Real algorithms, with no CA.
    pub fn untrusting() -> Self {
        Self {
            backend: Backend::Spec,
            roots: None,
            server_name: String::new(),
            known: None,
            notices: Notices::default(),
            now: UNIX_EPOCH,
            log: None,
        }
    }

    /// The encapsulations made or opened since the last call, if the configuration keeps them.
    pub fn take_encapsulations(&self) -> Vec<Encapsulation> {
        self.log.as_ref().map(RefCell::take).unwrap_or_default()
    }

    /// Checks the peer's chain with `known` if this client has it beforehand, and else with `sent`.
    pub(crate) fn check_chain<K>(
        &self,
        owner: Role,
        chain: &Chain,
        sent: Verify<K>,
        known: Verify<K>,
    ) -> Result<K, Error> {
        let Some(roots) = &self.roots else {
            return Err(Error::refused(Alert::UNKNOWN_CA, "no CA is trusted"));
        };
        let purpose = match owner {
            Role::Server => Purpose::Server {
                name: &self.server_name,
            },
            Role::Client => Purpose::Client,
        };
        let leaf = if (self.known.as_ref()).is_some_and(|known| known.presents(chain)) {
            known(roots, chain, purpose, self.now)
        } else {
            sent(roots, chain, purpose, self.now)
        };
        leaf.map_err(|error| Error::refused(Alert(error.alert()), error.to_string()))
    }

    pub(crate) fn shared(&self, ciphertext: &[u8], secret: Secret) -> Secret {
        if let Some(log) = &self.log {
            log.borrow_mut().push(Encapsulation {
                ciphertext: ciphertext.to_vec(),
                secret: secret.clone(),
            });
        }
        secret
    }
}

pub(crate) fn algorithm(kem: Kem) -> Result<KemAlgorithm, Error> {
    KemAlgorithm::of(kem).ok_or_else(|| internal(format_args!("{kem:?} is not in this build")))
}

pub(crate) fn internal(cause: impl Display) -> Error {
    Error::refused(Alert::INTERNAL_ERROR, cause.to_string())
}

fn random_bytes<const N: usize>(secret: &Secret) -> Result<&[u8; N], Error> {
    let wrong = |_| {
        Error::refused(
            Alert::INTERNAL_ERROR,
            format!("a KEM needs {N} random bytes"),
        )
    };
    secret.expose().try_into().map_err(wrong)
}

fn illegal(error: KemError) -> Error {
    Error::refused(Alert::ILLEGAL_PARAMETER, error.to_string())
}

impl Kems for Native {
    type SecretKey = SecretKey;

    fn generate(&self, kem: Kem, seed: &Secret) -> Result<(Vec<u8>, Self::SecretKey), Failure> {
        let pair = (algorithm(kem)?.code).generate(self.backend, random_bytes(seed)?);
        Ok(pair.map_err(internal)?)
    }

    fn encapsulate(
        &self,
        kem: Kem,
        key: &[u8],
        coins: &Secret,
    ) -> Result<(Vec<u8>, Secret), Failure> {
        let (kem, coins) = (algorithm(kem)?, random_bytes(coins)?);
        let known = self.known.as_ref().filter(|known| known.is_peer.get());
        let made = match known.and_then(|known| known.prepared.key(kem, self.backend, key)) {
            Some(prepared) => prepared.encapsulate(coins),
            None => kem.code.encapsulate(self.backend, key, coins),
        };
        let (ciphertext, secret) = made.map_err(illegal)?;
        let secret = self.shared(&ciphertext, secret);
        Ok((ciphertext, secret))
    }

    fn decapsulate(&self, key: &Self::SecretKey, ciphertext: &[u8]) -> Result<Secret, Failure> {
        let secret = key.decapsulate(ciphertext).map_err(illegal)?;
        Ok(self.shared(ciphertext, secret))
    }
}

impl Crypto for Native {
    fn kems() -> impl Iterator<Item = KemNumbers> {
        KemAlgorithm::ALL.iter().map(|one| KemNumbers {
            kem: one.kem,
            group: one.group.ok(),
            scheme: one.scheme.ok(),
        })
    }

    fn verify_chain(&self, owner: Role, chain: &Chain) -> Result<CertifiedKey<Vec<u8>>, Error> {
        let leaf = self.check_chain(
            owner,
            chain,
            TrustAnchors::verify,
            TrustAnchors::verify_known,
        )?;
        Ok(CertifiedKey {
            kem: leaf.kem.into(),
            key: leaf.encapsulation_key,
        })
    }

    fn notices(&self) -> Notices {
        self.notices.clone()
    }
}
