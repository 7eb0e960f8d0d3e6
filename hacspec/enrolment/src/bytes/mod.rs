//! Enrolment on bytes: its hash, key derivation and sealing.
//!
//! The KEM, the proof and X.509 come from a [`Crypto`].

mod crypto;
mod primitives;

pub use crypto::Crypto;
pub use primitives::Bytes;
pub use tls_spec::{Secret, Symmetric};
