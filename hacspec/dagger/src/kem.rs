//! Dagger itself. Neither the key nor the ciphertext is hashed into the secret.

use alloc::vec::Vec;
use core::array::from_fn;
use kem_spec::{Kem, KeyPair, SharedSecret as Secret, halves};
use sha3::{Digest, Sha3_256, Sha3_512};
use zeroize::Zeroizing;

use crate::{Error, Parameters, pke};

/// The bytes of a public key.
pub const PUBLIC_KEY_LEN: usize = Parameters::DAGGER.public_key_len();
/// The bytes of a secret key.
pub const SECRET_KEY_LEN: usize = Parameters::DAGGER.secret_key_len();
/// The bytes of a ciphertext.
pub const CIPHERTEXT_LEN: usize = Parameters::DAGGER.ciphertext_len();

fn shared_secret(k: &[u8; 32]) -> Secret {
    Zeroizing::new(Sha3_256::digest(k).into())
}

/// Returns the public key, then the secret key. `seed_s` must be secret, and both must be random.
pub fn key_gen(seed_a: &[u8; 32], seed_s: &[u8; 32]) -> (Vec<u8>, Zeroizing<Vec<u8>>) {
    pke::key_gen(Parameters::DAGGER, seed_a, seed_s)
}

/// Returns the ciphertext, then the shared secret. `e` must be secret, random and used once.
pub fn encaps(pk: &[u8], e: &[u8; 32]) -> Result<(Vec<u8>, Secret), Error> {
    let digest: Zeroizing<[u8; 64]> = Zeroizing::new(Sha3_512::digest(e).into());
    let k: Secret = Zeroizing::new(from_fn(|i| digest[i]));
    let r: Secret = Zeroizing::new(from_fn(|i| digest[32 + i]));
    Ok((
        pke::encrypt(Parameters::DAGGER, pk, &k, &r)?,
        shared_secret(&k),
    ))
}

/// An honest ciphertext gives the wrong secret about once in 2²⁵ times, and nothing here notices.
pub fn decaps(sk: &[u8], ct: &[u8]) -> Result<Secret, Error> {
    let k = pke::decrypt(Parameters::DAGGER, sk, ct)?;
    Ok(shared_secret(&k))
}

/// Dagger as a [`Kem`]. Its seed is `seed_a` and then `seed_s`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Dagger;

/// It is not `Clone`, as it must not meet a second ciphertext.
pub struct SecretKey(Zeroizing<Vec<u8>>);

impl Kem for Dagger {
    type PublicKey = [u8];
    type SecretKey = SecretKey;
    type Error = Error;

    fn name(self) -> &'static str {
        "dagger"
    }

    fn generate(self, seed: &[u8; 64]) -> KeyPair<Self> {
        let (seed_a, seed_s) = halves(seed);
        let (pk, sk) = key_gen(seed_a, seed_s);
        (pk, SecretKey(sk))
    }

    fn encapsulate(self, pk: &[u8], e: &[u8; 32]) -> Result<(Vec<u8>, Secret), Error> {
        encaps(pk, e)
    }

    fn decapsulate(sk: SecretKey, ct: &[u8]) -> Result<Secret, Error> {
        decaps(&sk.0, ct)
    }
}
