//! The operations of every handshake, on bytes.

use alloc::vec::Vec;

use subtle::ConstantTimeEq;

use crate::hkdf::{expand_both, expand_label, extract};
use crate::{Failure, Kem, Kems, Operations, Secret, SharedChain, Suite};

/// Runs a handshake on bytes, with these algorithms.
pub struct Bytes<C>(pub C);

impl<C: Kems> Operations for Bytes<C> {
    type Value = Vec<u8>;
    type Secret = Secret;
    type SecretKey = C::SecretKey;
    type Chain = SharedChain;
    type Transcript = C::Hasher;

    fn same(&self, a: &Vec<u8>, b: &Vec<u8>) -> bool {
        a == b
    }

    fn generate(&self, kem: Kem, seed: &Secret) -> Result<(Vec<u8>, C::SecretKey), Failure> {
        self.0.generate(kem, seed)
    }

    fn encapsulate(
        &self,
        kem: Kem,
        key: &Vec<u8>,
        coins: &Secret,
    ) -> Result<(Vec<u8>, Secret), Failure> {
        self.0.encapsulate(kem, key, coins)
    }

    fn decapsulate(&self, key: &C::SecretKey, ciphertext: &Vec<u8>) -> Result<Secret, Failure> {
        self.0.decapsulate(key, ciphertext)
    }

    fn transcript(&self, suite: Suite) -> C::Hasher {
        C::hasher(suite)
    }

    fn absorb(&self, transcript: &mut C::Hasher, encoded: &Vec<u8>) {
        C::update(transcript, encoded);
    }

    fn digest(&self, transcript: &C::Hasher) -> Vec<u8> {
        C::digest(transcript)
    }

    fn extract(&self, suite: Suite, salt: Option<&Secret>, secret: Option<&Secret>) -> Secret {
        extract::<C>(suite, salt, secret)
    }

    fn expand(
        &self,
        suite: Suite,
        secret: &Secret,
        label: impl Into<&'static str>,
        context: Option<&Vec<u8>>,
    ) -> Secret {
        let context = context.map(Vec::as_slice).unwrap_or_default();
        expand_label::<C>(
            suite,
            secret,
            label.into().as_bytes(),
            context,
            suite.hash_len(),
        )
    }

    fn expand_both(
        &self,
        suite: Suite,
        secret: &Secret,
        labels: [impl Into<&'static str>; 2],
        context: &Vec<u8>,
    ) -> [Secret; 2] {
        expand_both::<C>(
            suite,
            secret,
            labels.map(|label| label.into().as_bytes()),
            context,
        )
    }

    fn mac(&self, suite: Suite, key: &Secret, digest: &Vec<u8>) -> Vec<u8> {
        C::hmac(suite, key.expose(), &[digest]).expose().to_vec()
    }

    fn verify_mac(&self, suite: Suite, key: &Secret, digest: &Vec<u8>, tag: &Vec<u8>) -> bool {
        C::hmac(suite, key.expose(), &[digest])
            .expose()
            .ct_eq(tag)
            .into()
    }
}
