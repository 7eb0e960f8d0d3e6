//! The trait that every KEM implements, with all randomness passed in.

#![no_std]

extern crate alloc;

mod either;
mod length;

use alloc::borrow::ToOwned;
use alloc::vec::Vec;

pub use either::Either;
pub use length::{WrongLength, check_length};
use zeroize::Zeroizing;

/// The result of an encapsulation, wiped on drop. Its `==` is not constant-time.
pub type SharedSecret = Zeroizing<[u8; 32]>;

/// A public key, then its secret key.
pub type KeyPair<K> = (
    <<K as Kem>::PublicKey as ToOwned>::Owned,
    <K as Kem>::SecretKey,
);

/// One KEM with its parameters, as some code computes it.
pub trait Kem: Copy + 'static {
    /// A public key as it is lent: `[u8]`, unless it is worth preparing.
    type PublicKey: AsRef<[u8]> + ToOwned + ?Sized;
    /// A secret key, in the form that this code computes with. It is wiped on drop.
    ///
    /// Decapsulation uses it up. So it is `Clone`, at little cost, only if the KEM is IND-CCA.
    type SecretKey;
    /// Why an input is refused.
    type Error: core::error::Error + Send + Sync + 'static;

    /// Its name, in lower case. All code under one name gives the same bytes.
    fn name(self) -> &'static str;

    /// The key pair of a seed, which must be secret and uniformly random.
    fn generate(self, seed: &[u8; 64]) -> KeyPair<Self>;

    /// Checks the key, and gives a ciphertext and its shared secret. The coins must be secret,
    /// uniformly random and used once.
    fn encapsulate(
        self,
        key: &Self::PublicKey,
        coins: &[u8; 32],
    ) -> Result<(Vec<u8>, SharedSecret), Self::Error>;

    /// The shared secret. Only a wrong length is an error: any other bad ciphertext gives some secret.
    fn decapsulate(key: Self::SecretKey, ciphertext: &[u8]) -> Result<SharedSecret, Self::Error>;

    /// The bytes within a secret key that are public, so that decapsulation may branch on them.
    fn public_part(_key: &Self::SecretKey) -> &[u8] {
        &[]
    }
}

/// The two halves of a seed.
pub fn halves(seed: &[u8; 64]) -> (&[u8; 32], &[u8; 32]) {
    let (halves, _) = seed.as_chunks();
    (&halves[0], &halves[1])
}
