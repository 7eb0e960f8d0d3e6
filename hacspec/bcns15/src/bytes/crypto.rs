//! The algorithms that the specification takes from outside.

use alloc::vec::Vec;

use super::{Chain, Secret, Symmetric};
use crate::Error;
use crate::handshake::CertifiedKey;

/// ECDH, signatures and a certificate check, beside SHA-256, HMAC and AES-128-GCM. There is no
/// protocol logic behind it.
pub trait Crypto: Symmetric {
    /// A secret key of ECDH over P-256.
    type Scalar;
    /// A secret key of RSA or ECDSA.
    type SigningKey;

    /// An uncompressed point and its scalar, from a seed of 64 bytes.
    fn generate_point(&self, seed: &Secret) -> Result<(Vec<u8>, Self::Scalar), Error>;
    /// The x-coordinate of the shared point. It refuses a point that is not on the curve.
    fn agree(&self, scalar: Self::Scalar, point: &[u8]) -> Result<Secret, Error>;

    /// The key of a chain that is valid for the server.
    fn verify_chain(&self, chain: &Chain) -> Result<CertifiedKey<Vec<u8>>, Error>;
    /// A signature of the content's SHA-256.
    fn sign(&self, key: &Self::SigningKey, content: &[u8]) -> Result<Vec<u8>, Error>;
    /// Whether this is one.
    fn verify(&self, key: &CertifiedKey<Vec<u8>>, content: &[u8], signature: &[u8]) -> bool;

    /// Is told the ring's shared key, with the client's element and hint, for a trace.
    fn exchanged(&self, _reply: [&[u8]; 2], _key: &Secret) {}
    /// Whether a client's hello asks for a [receipt](tls_spec::hellos::Notices::receipt).
    fn asks_for_receipt(&self) -> bool {
        false
    }
}
