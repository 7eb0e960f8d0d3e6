//! The steps' primitives, on bytes.

use alloc::vec::Vec;

use subtle::ConstantTimeEq;
use tls_spec::Suite;
use tls_spec::hkdf::{expand_label, extract};

use super::{Crypto, Secret, Symmetric};
use crate::handshake::Primitives;

/// One suite serves every size of key.
const SUITE: Suite = Suite::Aes256Gcm;
const NONCE: [u8; 12] = [0; 12];

/// Runs the steps on bytes, with these algorithms.
pub struct Bytes<C>(pub C);

impl<C: Crypto> Primitives for Bytes<C> {
    type Value = Vec<u8>;
    type Secret = Secret;
    type SecretKey = C::SecretKey;
    type SigningKey = C::SigningKey;
    type Error = C::Error;

    fn same(&self, a: &Vec<u8>, b: &Vec<u8>) -> bool {
        a.ct_eq(b).into()
    }

    fn public_key(&self, key: &C::SecretKey) -> Vec<u8> {
        self.0.public_key(key)
    }

    fn encapsulate(&self, key: &Vec<u8>, coins: &Secret) -> Result<(Vec<u8>, Secret), C::Error> {
        self.0.encapsulate(key, coins)
    }

    fn decapsulate(&self, key: &C::SecretKey, ciphertext: &Vec<u8>) -> Result<Secret, C::Error> {
        self.0.decapsulate(key, ciphertext)
    }

    fn generate_with_proof(
        &self,
        seed: &Secret,
        context: &Vec<u8>,
    ) -> Result<(C::SecretKey, Vec<u8>), C::Error> {
        self.0.generate_with_proof(seed, context)
    }

    fn verify_proof(&self, key: &Vec<u8>, context: &Vec<u8>, proof: &Vec<u8>) -> bool {
        self.0.verify_proof(key, context, proof)
    }

    fn certify(
        &self,
        signer: &C::SigningKey,
        key: &Vec<u8>,
        attributes: &Vec<u8>,
    ) -> Result<Vec<u8>, C::Error> {
        self.0.certify(signer, key, attributes)
    }

    fn verify_certificate(
        &self,
        ca: &Vec<u8>,
        key: &Vec<u8>,
        attributes: &Vec<u8>,
        certificate: &Vec<u8>,
    ) -> bool {
        self.0.verify_certificate(ca, key, attributes, certificate)
    }

    /// Each length has eight bytes, big-endian.
    fn hash(&self, label: &'static str, parts: &[&Vec<u8>]) -> Vec<u8> {
        let mut hasher = C::Symmetric::hasher(SUITE);
        let parts = parts.iter().map(|part| part.as_slice());
        for part in [label.as_bytes()].into_iter().chain(parts) {
            let length = u64::try_from(part.len()).unwrap_or(u64::MAX);
            C::Symmetric::update(&mut hasher, &length.to_be_bytes());
            C::Symmetric::update(&mut hasher, part);
        }
        C::Symmetric::digest(&hasher)
    }

    fn extract(&self, salt: &Vec<u8>, secret: &Secret) -> Secret {
        extract::<C::Symmetric>(SUITE, Some(&Secret::new(salt)), Some(secret))
    }

    /// TLS's HKDF-Expand-Label with no context, for 32 bytes.
    fn expand_to_key(&self, secret: &Secret, label: &'static str) -> Secret {
        expand_label::<C::Symmetric>(SUITE, secret, label.as_bytes(), &[], SUITE.key_len())
    }

    fn expand(&self, secret: &Secret, label: &'static str) -> Vec<u8> {
        self.expand_to_key(secret, label).expose().to_vec()
    }

    /// A key of the wrong length gives no bytes, which nothing opens.
    fn seal(&self, key: &Secret, plaintext: &Vec<u8>) -> Vec<u8> {
        let mut text = plaintext.clone();
        let tag = C::Symmetric::cipher(SUITE, key.expose())
            .and_then(|cipher| C::Symmetric::seal(&cipher, &NONCE, &[], &mut text));
        tag.map(|tag| [text.as_slice(), &tag].concat())
            .unwrap_or_default()
    }

    fn open(&self, key: &Secret, sealed: &Vec<u8>) -> Option<Vec<u8>> {
        let (text, tag) = sealed.split_last_chunk()?;
        let (cipher, mut text) = (C::Symmetric::cipher(SUITE, key.expose())?, text.to_vec());
        C::Symmetric::open(&cipher, &NONCE, &[], &mut text, tag).then_some(text)
    }
}
