//! All that enrolment can do with a value.

use super::Refusal;

/// Operations on opaque values. A step cannot compare or take apart a value itself, so each of its
/// decisions is a call of `same`, `open`, `verify_proof` or `verify_certificate`.
pub trait Primitives: Sized {
    /// A field of a message, a public key, a hash or a certificate.
    type Value: Clone;
    /// A shared secret, a key that is derived from one, or randomness.
    type Secret;
    /// The secret key of a KEM.
    type SecretKey;
    /// What a CA issues certificates with.
    type SigningKey;
    /// A refusal, or the failure of a primitive.
    type Error: From<Refusal>;

    /// Whether two values are equal, in constant time.
    fn same(&self, a: &Self::Value, b: &Self::Value) -> bool;

    /// The public key, as a request has it.
    fn public_key(&self, key: &Self::SecretKey) -> Self::Value;
    /// A ciphertext and its shared secret. Fails if the key is malformed.
    fn encapsulate(
        &self,
        key: &Self::Value,
        coins: &Self::Secret,
    ) -> Result<(Self::Value, Self::Secret), Self::Error>;
    /// The shared secret. Fails only on the wrong length: any other bad ciphertext gives a useless secret.
    fn decapsulate(
        &self,
        key: &Self::SecretKey,
        ciphertext: &Self::Value,
    ) -> Result<Self::Secret, Self::Error>;

    /// A new key, and a proof of its possession that binds its public key and the context.
    fn generate_with_proof(
        &self,
        seed: &Self::Secret,
        context: &Self::Value,
    ) -> Result<(Self::SecretKey, Self::Value), Self::Error>;
    /// Whether the proof was made with this public key, for this context.
    fn verify_proof(&self, key: &Self::Value, context: &Self::Value, proof: &Self::Value) -> bool;

    /// A certificate for the key, with a new serial number. It names nothing that the attributes lack.
    fn certify(
        &self,
        signer: &Self::SigningKey,
        key: &Self::Value,
        attributes: &Self::Value,
    ) -> Result<Self::Value, Self::Error>;
    /// Whether the CA with this name issued the certificate, for this key and these attributes.
    fn verify_certificate(
        &self,
        ca: &Self::Value,
        key: &Self::Value,
        attributes: &Self::Value,
        certificate: &Self::Value,
    ) -> bool;

    /// The hash of the label and the parts, each behind its length.
    fn hash(&self, label: &'static str, parts: &[&Self::Value]) -> Self::Value;
    /// HKDF-Extract.
    fn extract(&self, salt: &Self::Value, secret: &Self::Secret) -> Self::Secret;
    /// HKDF-Expand, where the result serves as a key.
    fn expand_to_key(&self, secret: &Self::Secret, label: &'static str) -> Self::Secret;
    /// HKDF-Expand, where the result is sent.
    fn expand(&self, secret: &Self::Secret, label: &'static str) -> Self::Value;

    /// An AEAD with nonce 0 and no associated data. A key seals once.
    fn seal(&self, key: &Self::Secret, plaintext: &Self::Value) -> Self::Value;
    /// The plaintext, if the tag is right.
    fn open(&self, key: &Self::Secret, sealed: &Self::Value) -> Option<Self::Value>;
}
