//! All that the handshake can do with a value.

use super::{KeyName, Message, Operations, Role};
use crate::algorithms::Kem;
use crate::error::Error;

/// What a secret is expanded for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Label {
    /// The salt of the next secret in the chain.
    Derived,
    /// A stage key.
    Traffic(KeyName),
    /// The key of this role's Finished.
    Finished(Role),
    /// The exporter secret.
    Exporter,
}

impl Label {
    /// The label of HKDF-Expand-Label, without its prefix.
    pub fn text(self) -> &'static str {
        match self {
            Self::Derived => "derived",
            Self::Traffic(KeyName::Ets) => "c e traffic",
            Self::Traffic(KeyName::Chts) => "c hs traffic",
            Self::Traffic(KeyName::Shts) => "s hs traffic",
            Self::Traffic(KeyName::Cahts) => "c ahs traffic",
            Self::Traffic(KeyName::Sahts) => "s ahs traffic",
            Self::Traffic(KeyName::Cats) => "c ap traffic",
            Self::Traffic(KeyName::Sats) => "s ap traffic",
            Self::Finished(Role::Client) => "client",
            Self::Finished(Role::Server) => "server",
            Self::Exporter => "exp master",
        }
    }
}

impl From<Label> for &'static str {
    fn from(label: Label) -> Self {
        label.text()
    }
}

/// The long-term public key in a valid chain.
pub struct CertifiedKey<Value> {
    /// Its KEM.
    pub kem: Kem,
    /// The key.
    pub key: Value,
}

/// A party's own chain and long-term secret key.
pub struct Identity<P: Primitives> {
    /// The chain, leaf first.
    pub chain: P::Chain,
    /// The KEM of the leaf's key.
    pub kem: Kem,
    /// The secret key.
    pub key: P::SecretKey,
}

/// The messages and chains of KEMTLS. The handshake cannot compare or take apart a value itself, so each
/// of its decisions is a call of `parse`, `same`, `verify_mac` or `verify_chain`.
pub trait Primitives: Operations + Sized {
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
    /// The hash by which a ClientHello names the chain's leaf.
    fn certificate_hash(&self, chain: &Self::Chain) -> Self::Value;
}
