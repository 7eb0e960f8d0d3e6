//! The way into the AVX2 code, and the crate's only `unsafe`.
//!
//! In that code no branch, index or division depends on a secret.

#![expect(unsafe_code, reason = "each call needs a `Detected`")]

mod kem;
mod ntt;
mod packing;
mod prime;

use std::arch::x86_64::__m256i;

use zeroize::Zeroizing;

use crate::{Error, SharedSecret};

/// 16 signed numbers of 16 bits.
type Lanes = __m256i;

/// 256 coefficients, in their order.
type Polynomial = [Lanes; 16];

/// Shows that the processor has AVX2.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Detected(());

/// `s`, transformed. Only a [`Detected`] makes one.
pub struct SecretKey(Box<Zeroizing<kem::Secret>>);

fn sized<'a, const N: usize>(input: &'static str, bytes: &'a [u8]) -> Result<&'a [u8; N], Error> {
    bytes.try_into().map_err(|_| Error {
        input,
        expected: N,
        found: bytes.len(),
    })
}

impl Detected {
    pub fn new() -> Option<Self> {
        is_x86_feature_detected!("avx2").then_some(Self(()))
    }

    pub fn key_gen(self, seed_a: &[u8; 32], seed_s: &[u8; 32]) -> (Vec<u8>, SecretKey) {
        // SAFETY: `self` shows that there is AVX2.
        let (pk, s) = unsafe { kem::key_gen(seed_a, seed_s) };
        (pk, SecretKey(s))
    }

    pub fn encaps(self, pk: &[u8], e: &[u8; 32]) -> Result<(Vec<u8>, SharedSecret), Error> {
        let pk = sized("public key", pk)?;
        // SAFETY: `self` shows that there is AVX2.
        Ok(unsafe { kem::encaps(pk, e) })
    }
}

impl SecretKey {
    pub fn decaps(&self, ct: &[u8]) -> Result<SharedSecret, Error> {
        let ct = sized("ciphertext", ct)?;
        // SAFETY: the key was made with AVX2.
        Ok(unsafe { kem::decaps(&self.0, ct) })
    }
}
