//! TLS 1.3 below its handshake (RFC 8446): the codec, alerts, records and HKDF.
//!
//! A handshake brings its own messages and steps. As a [`Handshake`], it gets a whole [`Connection`].
//! It may bring its own [`Records`] too, as one over TLS 1.2 must.
//! There is no I/O here, and the algorithms come from a [`Symmetric`].

#![no_std]
#![deny(
    clippy::arithmetic_side_effects,
    clippy::as_conversions,
    clippy::expect_used,
    clippy::indexing_slicing,
    clippy::panic,
    clippy::todo,
    clippy::unimplemented,
    clippy::unreachable,
    clippy::unwrap_used
)]

extern crate alloc;

mod alert;
mod bytes;
mod chain;
mod connection;
mod crypto;
pub mod cursor;
mod driver;
mod error;
pub mod extensions;
pub mod framing;
pub mod handshake;
pub mod hellos;
pub mod hkdf;
mod kem;
mod keys;
mod layer;
pub mod messages;
pub mod numbers;
mod operations;
mod record;
mod suite;
pub mod writer;

pub use alert::Alert;
pub use bytes::Bytes;
pub use chain::SharedChain;
pub use connection::{Authentication, Connection, Event};
pub use crypto::{Kems, Secret, Symmetric, hash};
pub use driver::{Fallible, Handshake, Roles};
pub use error::{Error, Failure, Refusal, require};
pub use framing::{Content, Records};
pub use kem::Kem;
pub use keys::TrafficKey;
pub use layer::RecordLayer;
pub use operations::Operations;
pub use record::{ContentType, Protection};
pub use suite::Suite;

/// The most bytes of content in one record.
pub const MAX_FRAGMENT: usize = 1 << 14;
/// The most bytes in the body of one handshake message.
pub const MAX_MESSAGE: usize = 1 << 16;
/// The most certificates in a chain.
pub const MAX_CHAIN: usize = 8;
/// The most bytes of records under an early key that a server skips, if it has not taken that key.
pub const MAX_SKIPPED: usize = MAX_MESSAGE + 1024;
/// The most records in a row that may carry nothing, such as ChangeCipherSpec.
pub const MAX_IDLE_RECORDS: usize = 32;
