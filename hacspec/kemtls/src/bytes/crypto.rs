//! The algorithms that the specification takes from outside.

use alloc::vec::Vec;
use core::fmt;

use zeroize::Zeroizing;

use crate::algorithms::{Kem, Suite};
use crate::error::Error;
use crate::handshake::{CertifiedKey, Role};

/// Secret bytes. They are wiped on drop, hidden from debug output, and cannot be compared with `==`.
#[derive(Clone)]
pub struct Secret(Zeroizing<Vec<u8>>);

impl Secret {
    /// A copy of these bytes.
    pub fn new(bytes: &[u8]) -> Self {
        Self(Zeroizing::new(bytes.to_vec()))
    }

    /// The bytes themselves.
    pub fn expose(&self) -> &[u8] {
        &self.0
    }

    /// The first bytes. The others are wiped with them.
    pub(super) fn truncated(mut self, length: usize) -> Self {
        self.0.truncate(length);
        self
    }
}

impl fmt::Debug for Secret {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Secret({} bytes)", self.0.len())
    }
}

/// DER certificates, leaf first.
pub type Chain = Vec<Vec<u8>>;

/// What a side tells its peer beside the handshake. It is in the transcript, and no step acts on it.
#[derive(Clone, Debug, Default)]
pub struct Notices {
    /// The signature schemes that it takes on certificates, for `signature_algorithms_cert`
    /// (RFC 8446, Section 4.2.3). With none, that extension is left out.
    pub issuer_schemes: Vec<u16>,
    /// Whether a client asks the server to hold its close_notify back until it has the client's,
    /// and has dealt with all data before that.
    pub receipt: bool,
}

/// A hash, HMAC, an AEAD, a KEM and a certificate check. There is no protocol logic behind it.
pub trait Crypto {
    /// A running hash.
    type Hasher;
    /// An AEAD with its key.
    type Cipher;
    /// A KEM's secret key.
    type SecretKey;

    /// Whether to derive each stage's record key when the stage is accepted, as test vectors list
    /// them all. Otherwise it is derived when a record first needs it.
    const DERIVES_UNUSED_KEYS: bool = false;

    /// The suite's hash, of nothing yet.
    fn hasher(suite: Suite) -> Self::Hasher;
    /// Adds bytes.
    fn update(hasher: &mut Self::Hasher, bytes: &[u8]);
    /// The hash so far.
    fn digest(hasher: &Self::Hasher) -> Vec<u8>;
    /// HMAC with the suite's hash, of the parts in turn.
    fn hmac(suite: Suite, key: &[u8], parts: &[&[u8]]) -> Secret;

    /// The suite's AEAD, or none if the key has the wrong length.
    fn cipher(suite: Suite, key: &[u8]) -> Option<Self::Cipher>;
    /// Encrypts in place, and gives the tag.
    fn seal(
        cipher: &Self::Cipher,
        nonce: &[u8; 12],
        header: &[u8],
        text: &mut [u8],
    ) -> Option<[u8; 16]>;
    /// Decrypts in place, and says whether the tag was right.
    fn open(
        cipher: &Self::Cipher,
        nonce: &[u8; 12],
        header: &[u8],
        text: &mut [u8],
        tag: &[u8; 16],
    ) -> bool;

    /// A public and a secret key, from a seed of 64 bytes.
    fn generate(&self, kem: Kem, seed: &Secret) -> Result<(Vec<u8>, Self::SecretKey), Error>;
    /// A ciphertext and its shared secret, from 32 bytes of coins.
    fn encapsulate(&self, kem: Kem, key: &[u8], coins: &Secret)
    -> Result<(Vec<u8>, Secret), Error>;
    /// The shared secret.
    fn decapsulate(&self, key: &Self::SecretKey, ciphertext: &[u8]) -> Result<Secret, Error>;

    /// The key of a chain that is valid for the peer, who has this role.
    fn verify_chain(&self, owner: Role, chain: &Chain) -> Result<CertifiedKey<Vec<u8>>, Error>;

    /// What goes into this side's ClientHello or CertificateRequest beside the handshake's fields.
    fn notices(&self) -> Notices {
        Notices::default()
    }
}

/// The suite's hash of these bytes.
pub fn hash<C: Crypto>(suite: Suite, bytes: &[u8]) -> Vec<u8> {
    let mut hasher = C::hasher(suite);
    C::update(&mut hasher, bytes);
    C::digest(&hasher)
}
