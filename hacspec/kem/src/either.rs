//! A choice of code that is made at run time.

use alloc::vec::Vec;

use crate::{Kem, KeyPair, SharedSecret};

/// One of two KEMs, which is itself a KEM; or the secret key of one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Either<A, B> {
    First(A),
    Second(B),
}

impl<A: Kem, B: Kem<PublicKey = A::PublicKey, Error = A::Error>> Kem for Either<A, B> {
    type PublicKey = A::PublicKey;
    type SecretKey = Either<A::SecretKey, B::SecretKey>;
    type Error = A::Error;

    fn name(self) -> &'static str {
        match self {
            Self::First(kem) => kem.name(),
            Self::Second(kem) => kem.name(),
        }
    }

    fn generate(self, seed: &[u8; 64]) -> KeyPair<Self> {
        match self {
            Self::First(kem) => {
                let (public, secret) = kem.generate(seed);
                (public, Either::First(secret))
            }
            Self::Second(kem) => {
                let (public, secret) = kem.generate(seed);
                (public, Either::Second(secret))
            }
        }
    }

    fn encapsulate(
        self,
        key: &A::PublicKey,
        coins: &[u8; 32],
    ) -> Result<(Vec<u8>, SharedSecret), A::Error> {
        match self {
            Self::First(kem) => kem.encapsulate(key, coins),
            Self::Second(kem) => kem.encapsulate(key, coins),
        }
    }

    fn decapsulate(key: Self::SecretKey, ciphertext: &[u8]) -> Result<SharedSecret, A::Error> {
        match key {
            Either::First(key) => A::decapsulate(key, ciphertext),
            Either::Second(key) => B::decapsulate(key, ciphertext),
        }
    }

    fn public_part(key: &Self::SecretKey) -> &[u8] {
        match key {
            Either::First(key) => A::public_part(key),
            Either::Second(key) => B::public_part(key),
        }
    }
}
