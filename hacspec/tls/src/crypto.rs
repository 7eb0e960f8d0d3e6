//! The algorithms of the suites and the KEMs, which are taken from outside.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::fmt;

use zeroize::optimization_barrier;

use crate::{Failure, Kem, Suite};

/// Secret bytes. They are wiped on drop, hidden from debug output, and cannot be compared with `==`.
///
/// They are on the heap, so that a move leaves no copy behind.
#[derive(Clone)]
pub struct Secret(Box<[u8]>);

impl Secret {
    /// A copy of these bytes.
    #[inline]
    pub fn new(bytes: &[u8]) -> Self {
        Self(bytes.into())
    }

    /// The bytes themselves.
    pub fn expose(&self) -> &[u8] {
        &self.0
    }
}

impl Drop for Secret {
    fn drop(&mut self) {
        // `zeroize` would wipe byte by byte.
        self.0.fill(0);
        optimization_barrier(&*self.0);
    }
}

impl fmt::Debug for Secret {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Secret({} bytes)", self.0.len())
    }
}

/// Each suite's hash, HMAC and AEAD.
pub trait Symmetric {
    /// A running hash.
    type Hasher;
    /// An AEAD with its key.
    type Cipher;

    /// The suite's hash, of nothing yet.
    fn hasher(suite: Suite) -> Self::Hasher;
    /// Adds bytes.
    fn update(hasher: &mut Self::Hasher, bytes: &[u8]);
    /// The hash so far.
    fn digest(hasher: &Self::Hasher) -> Vec<u8>;
    /// HMAC with the suite's hash, of the parts in turn.
    fn hmac(suite: Suite, key: &[u8], parts: &[&[u8]]) -> Secret;
    /// The same for several messages, which can share the work on the key.
    fn hmacs<const N: usize>(suite: Suite, key: &[u8], messages: [&[&[u8]]; N]) -> [Secret; N] {
        messages.map(|parts| Self::hmac(suite, key, parts))
    }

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
}

/// The KEMs, beside the suites' algorithms.
pub trait Kems: Symmetric {
    /// A KEM's secret key.
    type SecretKey;

    /// A public and a secret key, from a seed of 64 bytes.
    fn generate(&self, kem: Kem, seed: &Secret) -> Result<(Vec<u8>, Self::SecretKey), Failure>;
    /// A ciphertext and its shared secret, from 32 bytes of coins.
    fn encapsulate(
        &self,
        kem: Kem,
        key: &[u8],
        coins: &Secret,
    ) -> Result<(Vec<u8>, Secret), Failure>;
    /// The shared secret.
    fn decapsulate(&self, key: &Self::SecretKey, ciphertext: &[u8]) -> Result<Secret, Failure>;
}

/// The suite's hash of these bytes.
pub fn hash<C: Symmetric>(suite: Suite, bytes: &[u8]) -> Vec<u8> {
    let mut hasher = C::hasher(suite);
    C::update(&mut hasher, bytes);
    C::digest(&hasher)
}
