//! PQ-WireGuard with real algorithms, files and a socket. The protocol is all in [`spec`].
//! This is a reference implementation, and has not been audited for production.
//!
//! ```
//! use pqwg::{Event, Identity, Node, Patience, Profile};
//!
//! let (alice, bob) = (Identity::generate()?, Identity::generate()?);
//! let socket = || std::net::UdpSocket::bind("127.0.0.1:0");
//!
//! let mut endpoint = bob.endpoint(Profile::Repaired, Patience::default());
//! endpoint.add_peer(alice.public_key().clone(), None, None)?;
//! let mut server = Node::new(endpoint, socket()?)?;
//!
//! let mut endpoint = alice.endpoint(Profile::Repaired, Patience::default());
//! let address = server.socket().local_addr()?;
//! let peer = endpoint.add_peer(bob.public_key().clone(), None, Some(address))?;
//! let mut client = Node::new(endpoint, socket()?)?;
//!
//! client.send(peer, b"hello")?;
//! std::thread::spawn(move || while client.wait().is_ok() {});
//! let hello = Event::Data { peer: 0, data: b"hello".to_vec() };
//! while !server.wait()?.contains(&hello) {}
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod clock;
mod config;
mod crypto;
mod file_error;
mod inbox;
mod ini;
mod keys;
mod load;
mod node;
mod random;
mod socket;

pub use clock::uptime;
pub use config::{Config, PeerConfig};
pub use crypto::Native;
pub use file_error::FileError;
pub use inbox::{INBOX_CAPACITY, Inbox};
pub use keys::{Identity, encode_key, fingerprint, load_public_key, public_key_file};
pub use load::DEFAULT_LOAD_LIMIT;
pub use node::Node;
pub use pqwg_mceliece::{self as mceliece, PublicKey};
pub use pqwg_spec as spec;
pub use random::SystemRandom;
pub use socket::{Arrival, receive_from};
pub use spec::bytes::{Event, Patience, Secret};
pub use spec::error::Error;
pub use spec::handshake::{Profile, Role};

/// The specification's endpoint, with the real algorithms.
pub type Endpoint = spec::bytes::Endpoint<spec::bytes::Bytes<Native>>;
