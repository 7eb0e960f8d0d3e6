//! All that the handshake can do with a value.

use super::Message;
use crate::error::Error;

/// One part of the input to a hash or the KDF. The parts are joined with nothing between them.
pub enum Part<'a, P: Primitives> {
    /// Fixed text.
    Label(&'static str),
    /// A public value.
    Value(&'a P::Value),
    /// A secret.
    Secret(&'a P::Secret),
    /// A whole long-term public key.
    PublicKey(&'a P::PublicKey),
    /// The exclusive or of two whole long-term public keys.
    Xor(&'a P::PublicKey, &'a P::PublicKey),
}

/// Operations on opaque values. The handshake cannot compare or take apart a value itself, so each
/// of its decisions is a call of `parse`, `same`, `later` or `open`.
pub trait Primitives: Sized {
    /// A public value: a field of a message, a hash, a timestamp or an encoded message.
    type Value: Clone;
    /// A key, a shared secret, or randomness.
    type Secret;
    /// A long-term public key.
    type PublicKey;
    /// A long-term secret key.
    type SecretKey;
    /// An ephemeral secret key.
    type EphemeralKey;

    /// The bytes of the message that precede `m1`.
    fn encode(&self, message: &Message<Self>) -> Self::Value;
    /// The content of an encoded message.
    fn parse(&self, encoded: &Self::Value) -> Result<Message<Self>, Error>;
    /// Whether two values are equal, in constant time.
    fn same(&self, a: &Self::Value, b: &Self::Value) -> bool;
    /// Whether a timestamp is strictly later than another.
    fn later(&self, timestamp: &Self::Value, than: &Self::Value) -> bool;

    /// A ciphertext to a long-term key and its shared secret. The coins fix both.
    fn encapsulate(
        &self,
        key: &Self::PublicKey,
        coins: &Self::Secret,
    ) -> Result<(Self::Value, Self::Secret), Error>;
    /// The shared secret. Fails only on the wrong length: any other bad ciphertext gives a useless secret.
    fn decapsulate(
        &self,
        key: &Self::SecretKey,
        ciphertext: &Self::Value,
    ) -> Result<Self::Secret, Error>;

    /// An ephemeral key pair from a seed: the public key, then the secret key.
    fn generate_ephemeral(&self, seed: &Self::Secret) -> (Self::Value, Self::EphemeralKey);
    /// A ciphertext to an ephemeral key and its shared secret. Fails only on the wrong length.
    fn encapsulate_ephemeral(
        &self,
        key: &Self::Value,
        coins: &Self::Secret,
    ) -> Result<(Self::Value, Self::Secret), Error>;
    /// The shared secret. This KEM is only IND-CPA, so the key is used up.
    fn decapsulate_ephemeral(
        &self,
        key: Self::EphemeralKey,
        ciphertext: &Self::Value,
    ) -> Result<Self::Secret, Error>;

    /// `H`.
    fn hash(&self, parts: &[Part<'_, Self>]) -> Self::Value;
    /// `H`, where the result serves as a key.
    fn hash_to_key(&self, parts: &[Part<'_, Self>]) -> Self::Secret;
    /// The first `N` outputs of `KDF`. An output does not depend on `N`.
    fn kdf<const N: usize>(
        &self,
        key: &Self::Secret,
        input: &[Part<'_, Self>],
    ) -> [Self::Secret; N];
    /// The MAC of `m1`.
    fn mac(&self, key: &Self::Secret, encoded: &Self::Value) -> Self::Value;

    /// `AEAD` with nonce 0. A plaintext that is absent is empty.
    fn seal(
        &self,
        key: &Self::Secret,
        associated: &Self::Value,
        plaintext: Option<&Self::Value>,
    ) -> Self::Value;
    /// The plaintext, if the tag is right.
    fn open(
        &self,
        key: &Self::Secret,
        associated: &Self::Value,
        sealed: &Self::Value,
    ) -> Option<Self::Value>;
}
