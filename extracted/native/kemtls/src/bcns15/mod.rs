//! TLS 1.2 with the ring-LWE suites of Bos, Costello, Naehrig and Stebila.
//!
//! **Its parameters are from 2014, and of historical interest.** No other handshake falls back to it.
//!
//! ```
//! use std::time::SystemTime;
//! use kemtls::bcns15::{ClientConfig, Identity, ServerConfig};
//! use kemtls::pki::{Pki, SignatureAlgorithm, TrustAnchors};
//!
//! let (signer, now) = (SignatureAlgorithm::EcdsaP256, SystemTime::now());
//! let pki = Pki::generate_signers("localhost", signer, signer, None, now, &[7; 32])?;
//! let roots = TrustAnchors::from_der(&[pki.ca.clone()])?;
//! let mut client = ClientConfig::new("localhost", roots).connect()?;
//! let mut server = ServerConfig::new(Identity::new(&pki.server)?).accept()?;
//!
//! while !client.is_connected() {
//!     server.receive(&client.take_output())?;
//!     client.receive(&server.take_output())?;
//! }
//! client.send(b"hello")?;
//! server.receive(&client.take_output())?;
//! assert_eq!(server.take_data(), b"hello");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod config;
mod crypto;

pub use bcns15_spec as spec;
pub use bcns15_spec::Error;
pub use bcns15_spec::algorithms::{Scheme, Settings, SignaturePlace, Suite};
pub use bcns15_spec::bytes::Event;
pub use bcns15_spec::handshake::{MessageKind, Step};
pub use config::{ClientConfig, Identity, ServerConfig};
pub(crate) use crypto::certified;

use bcns15_spec::bytes::Bytes;
use bcns15_spec::handshake::{Message, Primitives};

use crate::Native;

/// The handshake, as a [`Stream`](crate::Stream) or a general connection names it.
pub type Bcns15 = spec::bytes::Bcns15<Bytes<Native>>;

/// One side of a connection, with no I/O. Its `suite` is that of the records.
pub type Connection = spec::bytes::Connection<Native>;

/// The suite that the server has chosen, if this event has its hello.
pub fn chosen_suite(event: &Event) -> Option<Suite> {
    match event {
        Event::Message {
            kind: MessageKind::ServerHello,
            encoded,
            ..
        } => match Bytes(Native::untrusting()).parse(encoded) {
            Ok(Message::ServerHello(hello)) => Some(hello.suite),
            _ => None,
        },
        _ => None,
    }
}
