//! What every handshake over these records does with a value. Each adds its messages and chains.

use crate::{Failure, Kem, Suite};

/// KEMs, the transcript and the key schedule, on opaque values.
pub trait Operations {
    /// A public value: a nonce, public key, ciphertext, hash, signature, MAC or encoded message.
    type Value: Clone;
    /// A shared secret, a secret of the key schedule, or the randomness of a KEM operation.
    type Secret;
    /// A KEM's secret key.
    type SecretKey;
    /// A certificate chain.
    type Chain: Clone;
    /// A running hash of messages.
    type Transcript;

    /// Whether two public values are equal.
    fn same(&self, a: &Self::Value, b: &Self::Value) -> bool;
    /// The condition, which is about algorithms or settings. Its words name it, so that the
    /// extractor can make a mutant that lacks it.
    fn holds(&self, _words: &'static str, condition: bool) -> bool {
        condition
    }

    /// A key pair from a seed: the public key, then the secret key.
    fn generate(
        &self,
        kem: Kem,
        seed: &Self::Secret,
    ) -> Result<(Self::Value, Self::SecretKey), Failure>;
    /// A ciphertext and its shared secret. Fails only on a key that is not well formed.
    fn encapsulate(
        &self,
        kem: Kem,
        key: &Self::Value,
        coins: &Self::Secret,
    ) -> Result<(Self::Value, Self::Secret), Failure>;
    /// The shared secret. Fails only on the wrong length: any other bad ciphertext gives a useless secret.
    fn decapsulate(
        &self,
        key: &Self::SecretKey,
        ciphertext: &Self::Value,
    ) -> Result<Self::Secret, Failure>;

    /// The transcript of no messages.
    fn transcript(&self, suite: Suite) -> Self::Transcript;
    /// Adds an encoded message.
    fn absorb(&self, transcript: &mut Self::Transcript, encoded: &Self::Value);
    /// The hash of the messages so far.
    fn digest(&self, transcript: &Self::Transcript) -> Self::Value;

    /// HKDF-Extract. A salt or secret that is absent is zero.
    fn extract(
        &self,
        suite: Suite,
        salt: Option<&Self::Secret>,
        secret: Option<&Self::Secret>,
    ) -> Self::Secret;
    /// HKDF-Expand-Label, to one hash length, of a label without its prefix.
    /// A context that is absent is empty.
    fn expand(
        &self,
        suite: Suite,
        secret: &Self::Secret,
        label: impl Into<&'static str>,
        context: Option<&Self::Value>,
    ) -> Self::Secret;
    /// The same for two labels, which can share the work on the secret.
    fn expand_both(
        &self,
        suite: Suite,
        secret: &Self::Secret,
        labels: [impl Into<&'static str>; 2],
        context: &Self::Value,
    ) -> [Self::Secret; 2] {
        labels.map(|label| self.expand(suite, secret, label, Some(context)))
    }
    /// HMAC.
    fn mac(&self, suite: Suite, key: &Self::Secret, digest: &Self::Value) -> Self::Value;
    /// Whether the tag is the HMAC of the digest, in constant time.
    fn verify_mac(
        &self,
        suite: Suite,
        key: &Self::Secret,
        digest: &Self::Value,
        tag: &Self::Value,
    ) -> bool;
}
