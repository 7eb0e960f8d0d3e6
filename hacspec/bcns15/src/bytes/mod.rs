//! The handshake on bytes: its encoding, the records of TLS 1.2, and a whole connection.
//!
//! Shares are laid out as in the authors' OpenSSL, and all else as in RFC 5246.

mod crypto;
mod decode;
mod driver;
mod encode;
mod numbers;
mod prf;
mod primitives;
mod records;

pub use crypto::Crypto;
pub use driver::Bcns15;
pub use prf::prf;
pub use records::Tls12Records;
pub use tls_spec::messages::Chain;
pub use tls_spec::{Bytes, Secret, SharedChain, Symmetric};

use crate::handshake::{MessageKind, Step};

/// One side of a connection. Give it the peer's bytes, and take its own from it.
pub type Connection<C> = tls_spec::Connection<Bcns15<Bytes<C>>>;

/// Something that happened in the handshake. A key's secret is the AES key, and then its IV.
pub type Event = tls_spec::Event<Step, MessageKind>;

/// The name under which [`Symmetric`] has AES-128-GCM and SHA-256.
const SYMMETRIC: tls_spec::Suite = tls_spec::Suite::Aes128Gcm;
