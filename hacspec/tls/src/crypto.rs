//! The algorithms of the suites, which are taken from outside.

use alloc::vec::Vec;
use core::fmt;

use zeroize::Zeroizing;

use crate::Suite;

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
    pub(crate) fn truncated(mut self, length: usize) -> Self {
        self.0.truncate(length);
        self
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

/// The suite's hash of these bytes.
pub fn hash<C: Symmetric>(suite: Suite, bytes: &[u8]) -> Vec<u8> {
    let mut hasher = C::hasher(suite);
    C::update(&mut hasher, bytes);
    C::digest(&hasher)
}
