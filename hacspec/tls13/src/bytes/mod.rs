//! The handshake on bytes: its encoding, and a whole connection.

mod crypto;
mod decode;
mod encode;
mod numbers;
mod primitives;

pub use crypto::Crypto;
pub use tls_spec::Bytes;

use tls_spec::Handshake;

use crate::handshake::{MessageKind, Step, Tls13};

impl<C: Crypto> Handshake for Tls13<Bytes<C>> {
    type Crypto = C;
    type Records = tls_spec::RecordLayer<C, tls_spec::handshake::KeyName>;

    fn kind_of(encoded: &[u8]) -> Option<MessageKind> {
        MessageKind::of(encoded)
    }
}

/// One side of a connection. Give it the peer's bytes, and take its own from it.
pub type Connection<C> = tls_spec::Connection<Tls13<Bytes<C>>>;

/// Something that happened in the handshake.
pub type Event = tls_spec::Event<Step, MessageKind>;
