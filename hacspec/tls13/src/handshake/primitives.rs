//! All that the handshake can do with a value.

use super::{Message, Operations, Role};
use crate::Error;
use crate::algorithms::Scheme;

/// What a secret is expanded for, or a signature made for (RFC 8446, Sections 4.4 and 7.1).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Label {
    /// The salt of the next secret in the chain.
    Derived,
    /// The key of this role's handshake messages.
    HandshakeTraffic(Role),
    /// The key of this role's data.
    ApplicationTraffic(Role),
    /// The key of a Finished.
    Finished,
    /// The exporter secret.
    Exporter,
    /// The resumption secret.
    Resumption,
    /// This role's CertificateVerify.
    Signature(Role),
}

impl Label {
    /// The label of HKDF-Expand-Label or the context of a signature, without its prefix.
    pub fn text(self) -> &'static str {
        match self {
            Self::Derived => "derived",
            Self::HandshakeTraffic(Role::Client) => "c hs traffic",
            Self::HandshakeTraffic(Role::Server) => "s hs traffic",
            Self::ApplicationTraffic(Role::Client) => "c ap traffic",
            Self::ApplicationTraffic(Role::Server) => "s ap traffic",
            Self::Finished => "finished",
            Self::Exporter => "exp master",
            Self::Resumption => "res master",
            Self::Signature(Role::Client) => "client CertificateVerify",
            Self::Signature(Role::Server) => "server CertificateVerify",
        }
    }
}

impl From<Label> for &'static str {
    fn from(label: Label) -> Self {
        label.text()
    }
}

/// The public key in a valid chain.
pub struct CertifiedKey<Value> {
    /// The one scheme that it signs with.
    pub scheme: Scheme,
    /// The key.
    pub key: Value,
}

/// A party's own chain and signing key.
pub struct Identity<P: Primitives> {
    /// The chain, leaf first.
    pub chain: P::Chain,
    /// The scheme of the leaf's key.
    pub scheme: Scheme,
    /// The secret key.
    pub key: P::SigningKey,
}

/// The messages, chains and signatures of TLS 1.3. Each decision of the handshake is a call of
/// `parse`, `same`, `verify_chain`, `verify_signature` or `verify_mac`.
pub trait Primitives: Operations + Sized {
    /// A signature scheme's secret key.
    type SigningKey;

    /// The message as it is sent and hashed. Fails only if it is too large.
    fn encode(&self, message: &Message<Self>) -> Result<Self::Value, Error>;
    /// The content of an encoded message.
    fn parse(&self, encoded: &Self::Value) -> Result<Message<Self>, Error>;
    /// The key of a chain that is valid for the peer, who has this role.
    fn verify_chain(
        &self,
        owner: Role,
        chain: &Self::Chain,
    ) -> Result<CertifiedKey<Self::Value>, Error>;
    /// The hash by which a ClientHello names an encoded Certificate.
    fn fingerprint(&self, encoded: &Self::Value) -> Self::Value;
    /// A signature of the digest, for this purpose alone.
    fn sign(
        &self,
        key: &Self::SigningKey,
        label: Label,
        digest: &Self::Value,
    ) -> Result<Self::Value, Error>;
    /// Whether the key's owner has signed the digest for this purpose.
    fn verify_signature(
        &self,
        key: &CertifiedKey<Self::Value>,
        label: Label,
        digest: &Self::Value,
        signature: &Self::Value,
    ) -> bool;
}
