//! The algorithms that the specification takes from outside.

use alloc::vec::Vec;

use tls_spec::Kems;
use tls_spec::hellos::Notices;
use tls_spec::messages::Chain;

use crate::Error;
use crate::algorithms::{Kem, Scheme};
use crate::handshake::{CertifiedKey, Role};

/// Signatures and a certificate check, beside the KEMs.
pub trait Crypto: Kems {
    /// A signature scheme's secret key.
    type SigningKey;

    /// Every KEM that can be in a key share, with its number. A peer's others are passed over.
    fn groups() -> impl Iterator<Item = (Kem, u16)>;
    /// The same for the schemes that can sign a handshake.
    fn schemes() -> impl Iterator<Item = (Scheme, u16)>;

    /// A signature of the content.
    fn sign(&self, key: &Self::SigningKey, content: &[u8]) -> Result<Vec<u8>, Error>;
    /// Whether the signature is the key's, on this content.
    fn verify(&self, key: &CertifiedKey<Vec<u8>>, content: &[u8], signature: &[u8]) -> bool;
    /// The key of a chain that is valid for the peer, who has this role.
    fn verify_chain(&self, owner: Role, chain: &Chain) -> Result<CertifiedKey<Vec<u8>>, Error>;

    /// What goes into this side's ClientHello or CertificateRequest beside the handshake's fields.
    fn notices(&self) -> Notices;
}
