//! The algorithms that the specification takes from outside.

use alloc::vec::Vec;

use super::{Secret, Symmetric};
use crate::handshake::Refusal;

/// A KEM, its proof of possession and certificates. Each method is the one of its name in
/// [`Primitives`](crate::handshake::Primitives), and there is no protocol logic behind it.
#[expect(missing_docs, reason = "each item is described in `Primitives`")]
pub trait Crypto {
    /// SHA-384, its HMAC, and AES-256-GCM.
    type Symmetric: Symmetric;
    type SecretKey;
    type SigningKey;
    type Error: From<Refusal>;

    fn public_key(&self, key: &Self::SecretKey) -> Vec<u8>;
    fn encapsulate(&self, key: &[u8], coins: &Secret) -> Result<(Vec<u8>, Secret), Self::Error>;
    fn decapsulate(&self, key: &Self::SecretKey, ciphertext: &[u8]) -> Result<Secret, Self::Error>;

    fn generate_with_proof(
        &self,
        seed: &Secret,
        context: &[u8],
    ) -> Result<(Self::SecretKey, Vec<u8>), Self::Error>;
    fn verify_proof(&self, key: &[u8], context: &[u8], proof: &[u8]) -> bool;

    fn certify(
        &self,
        signer: &Self::SigningKey,
        key: &[u8],
        attributes: &[u8],
    ) -> Result<Vec<u8>, Self::Error>;
    fn verify_certificate(
        &self,
        ca: &[u8],
        key: &[u8],
        attributes: &[u8],
        certificate: &[u8],
    ) -> bool;
}
