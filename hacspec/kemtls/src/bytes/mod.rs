//! The handshake on bytes: its encoding, the record layer, and a whole connection.
//!
//! Messages are laid out as in the KEMTLS authors' implementation, and otherwise as in RFC 8446.
//! That implementation has Kyber where this has ML-KEM, so the two do not talk to each other.

mod crypto;
mod decode;
mod encode;
mod numbers;
mod primitives;

pub use crypto::{Crypto, KemNumbers};
pub use tls_spec::hellos::{Notices, asks_for_receipt};
pub use tls_spec::hkdf::{expand_label, export};
pub use tls_spec::messages::Chain;
pub use tls_spec::{Authentication, Bytes, SharedChain};
pub use tls_spec::{Content, ContentType, Kems, Protection, Secret, Symmetric};
pub use tls_spec::{MAX_CHAIN, MAX_FRAGMENT, MAX_IDLE_RECORDS, MAX_MESSAGE, MAX_SKIPPED};

use tls_spec::Handshake;

use crate::handshake::{Kemtls, KeyName, MessageKind, Step};

impl<C: Crypto> Handshake for Kemtls<Bytes<C>> {
    type Crypto = C;
    type Records = RecordLayer<C>;

    fn kind_of(encoded: &[u8]) -> Option<MessageKind> {
        MessageKind::of(encoded)
    }
}

/// One side of a connection. Give it the peer's bytes, and take its own from it.
pub type Connection<C> = tls_spec::Connection<Kemtls<Bytes<C>>>;

/// Something that happened in the handshake.
pub type Event = tls_spec::Event<Step, MessageKind>;

/// The records of a connection, under the keys of KEMTLS.
pub type RecordLayer<C> = tls_spec::RecordLayer<C, KeyName>;
