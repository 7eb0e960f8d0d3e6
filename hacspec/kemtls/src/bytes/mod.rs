//! The handshake on bytes: its encoding, the record layer, and a whole connection.
//!
//! Messages are laid out as in the KEMTLS authors' implementation, and otherwise as in RFC 8446.
//! That implementation has Kyber where this has ML-KEM, so the two do not talk to each other.

mod connection;
mod crypto;
mod cursor;
mod decode;
mod encode;
mod hkdf;
mod keys;
mod layer;
mod numbers;
mod primitives;
mod record;
mod writer;

pub use connection::{Authentication, Connection, Event};
pub use crypto::{Chain, Crypto, Notices, Secret};
pub use decode::asks_for_receipt;
pub use hkdf::{expand_label, export};
pub use layer::{Content, RecordLayer};
pub use primitives::Bytes;
pub use record::{ContentType, Protection};

/// The most bytes of content in one record.
pub const MAX_FRAGMENT: usize = 1 << 14;
/// The most bytes in the body of one handshake message.
pub const MAX_MESSAGE: usize = 1 << 16;
/// The most certificates in a chain.
pub const MAX_CHAIN: usize = 8;
/// The most bytes of an unreadable early certificate that a server skips after a fallback.
pub const MAX_SKIPPED: usize = MAX_MESSAGE + 1024;
/// The most records in a row that may carry nothing, such as ChangeCipherSpec.
pub const MAX_IDLE_RECORDS: usize = 32;
