//! All that the handshake can do with a value.

use super::{Message, Role, Shares};
use crate::Error;
use crate::algorithms::Scheme;

/// What a secret is derived for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Label {
    /// The master secret, from the premaster secret (RFC 5246, Section 8.1).
    MasterSecret,
    /// The key block, from the master secret (Section 6.3).
    KeyExpansion,
}

impl Label {
    /// Its text in the PRF.
    pub fn text(self) -> &'static str {
        match self {
            Self::MasterSecret => "master secret",
            Self::KeyExpansion => "key expansion",
        }
    }

    /// The text with which the PRF gives the tag of this side's Finished.
    pub fn finished(sender: Role) -> &'static str {
        match sender {
            Role::Client => "client finished",
            Role::Server => "server finished",
        }
    }
}

/// The long-term public key in a valid chain.
pub struct CertifiedKey<Value> {
    /// The scheme that it is for.
    pub scheme: Scheme,
    /// The key.
    pub key: Value,
}

/// What Bob computes.
pub struct Encapsulation<P: Primitives> {
    /// His b'.
    pub element: P::Value,
    /// The hint c.
    pub hint: P::Value,
    /// The shared key.
    pub key: P::Secret,
}

/// Operations on opaque values. The handshake looks at one only through `parse`, `verify_chain`,
/// `verify` and `verify_finished`, and through `encapsulate`, `decapsulate` and `agree`, which
/// refuse one that is not well formed.
pub trait Primitives: Sized {
    /// A public value, such as a nonce, a share, a signature or an encoded message.
    type Value: Clone;
    /// A shared or derived secret, or the randomness of a key exchange.
    type Secret: Clone;
    /// The server's s. It is not `Clone`, so no step can use it twice.
    type RingSecret;
    /// An ephemeral key of ECDH.
    type Scalar;
    /// The server's long-term secret key.
    type SigningKey;
    /// A certificate chain.
    type Chain: Clone;
    /// The messages so far.
    type Transcript;

    /// The message as it is sent.
    fn encode(&self, message: &Message<Self>) -> Result<Self::Value, Error>;
    /// What an encoded message says.
    fn parse(&self, encoded: &Self::Value) -> Result<Message<Self>, Error>;
    /// A condition on algorithms or settings, with the words that name it for a mutant.
    fn holds(&self, _words: &'static str, condition: bool) -> bool {
        condition
    }

    /// Alice's b and s.
    fn generate(&self, seed: Self::Secret) -> Result<(Self::Value, Self::RingSecret), Error>;
    /// Bob's step, on Alice's b.
    fn encapsulate(
        &self,
        element: &Self::Value,
        coins: Self::Secret,
    ) -> Result<Encapsulation<Self>, Error>;
    /// Alice's key. It is secure only against a passive attacker.
    fn decapsulate(
        &self,
        secret: Self::RingSecret,
        element: &Self::Value,
        hint: &Self::Value,
    ) -> Result<Self::Secret, Error>;
    /// A point of ECDH, and its scalar.
    fn generate_point(&self, seed: Self::Secret) -> Result<(Self::Value, Self::Scalar), Error>;
    /// The shared secret of ECDH.
    fn agree(&self, scalar: Self::Scalar, point: &Self::Value) -> Result<Self::Secret, Error>;

    /// The key of a chain that is valid for the server.
    fn verify_chain(&self, chain: &Self::Chain) -> Result<CertifiedKey<Self::Value>, Error>;
    /// A signature of the content.
    fn sign(&self, key: &Self::SigningKey, content: &Self::Value) -> Result<Self::Value, Error>;
    /// Whether the signature is this key's, of this content.
    fn verify(
        &self,
        key: &CertifiedKey<Self::Value>,
        content: &Self::Value,
        signature: &Self::Value,
    ) -> bool;
    /// What ServerKeyExchange signs: the client's nonce, the server's, and the server's shares.
    fn parameters(
        &self,
        nonces: &[Self::Value; 2],
        shares: &Shares<Self>,
    ) -> Result<Self::Value, Error>;

    /// No messages yet.
    fn transcript(&self) -> Self::Transcript;
    /// Adds one, as it was sent.
    fn absorb(&self, transcript: &mut Self::Transcript, encoded: &Self::Value);
    /// All of them in turn, which CertificateVerify signs and Finished hashes.
    fn messages(&self, transcript: &Self::Transcript) -> Self::Value;

    /// One secret after the other.
    fn concatenate(&self, first: &Self::Secret, second: &Self::Secret) -> Self::Secret;
    /// The PRF, on two nonces in this order.
    fn prf(&self, secret: &Self::Secret, label: Label, nonces: [&Self::Value; 2]) -> Self::Secret;
    /// This side's key and IV, out of the key block.
    fn write_key(&self, key_block: &Self::Secret, writer: Role) -> Self::Secret;
    /// The tag of this side's Finished (RFC 5246, Section 7.4.9).
    fn finished(&self, master: &Self::Secret, sender: Role, messages: &Self::Value) -> Self::Value;
    /// Whether it is this tag, in constant time.
    fn verify_finished(
        &self,
        master: &Self::Secret,
        sender: Role,
        messages: &Self::Value,
        tag: &Self::Value,
    ) -> bool;
}
