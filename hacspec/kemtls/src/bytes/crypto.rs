//! The algorithms that the specification takes from outside.

use alloc::vec::Vec;

use super::{Chain, Kems, Notices};
use crate::algorithms::Kem;
use crate::error::Error;
use crate::handshake::{CertifiedKey, Role};

/// A KEM's numbers on the wire.
#[derive(Clone, Copy, Debug)]
pub struct KemNumbers {
    /// The KEM.
    pub kem: Kem,
    /// Its group, if it can be in a key share.
    pub group: Option<u16>,
    /// Its signature scheme, if it can be in a Certificate message.
    pub scheme: Option<u16>,
}

/// The KEMs' numbers and a certificate check, beside their code. There is no protocol logic behind it.
pub trait Crypto: Kems {
    /// Every KEM that is known. A peer's other numbers are passed over.
    fn kems() -> impl Iterator<Item = KemNumbers>;

    /// The key of a chain that is valid for the peer, who has this role.
    fn verify_chain(&self, owner: Role, chain: &Chain) -> Result<CertifiedKey<Vec<u8>>, Error>;

    /// What goes into this side's ClientHello or CertificateRequest beside the handshake's fields.
    fn notices(&self) -> Notices {
        Notices::default()
    }
}
