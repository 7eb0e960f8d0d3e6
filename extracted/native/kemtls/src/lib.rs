//! KEMTLS with real cryptography: the specification, compiled with real primitives.
//!
//! This is a reference implementation. It has not been audited for production.
//!
//! A [`Connection`] does no I/O; a [`Stream`] puts one on top of any `Read + Write`. [`tls13`] has the
//! signed handshake that KEMTLS replaces, behind the same interface, and [`bcns15`] one of historical
//! interest.
//!
//! ```
//! use std::time::SystemTime;
//! use kemtls::pki::{KemAlgorithm, Pki, SignatureAlgorithm, TrustAnchors};
//! use kemtls::{Authentication, Backend, ClientConfig, Identity, ServerConfig};
//!
//! let (kem, issuer) = (KemAlgorithm::MlKem768, SignatureAlgorithm::MlDsa44);
//! let pki = Pki::generate("localhost", kem, issuer, SystemTime::now(), &[7; 32])?;
//! let roots = TrustAnchors::from_der(&[pki.ca.clone()])?;
//! let mut client = ClientConfig::new("localhost", roots).connect()?;
//! let mut server = ServerConfig::new(Identity::new(Backend::Fast, &pki.server)?).accept()?;
//!
//! server.receive(&client.take_output())?;
//! client.receive(&server.take_output())?;
//! assert_eq!(client.send(b"hello")?, Authentication::Implicit);
//! server.receive(&client.take_output())?;
//! client.receive(&server.take_output())?;
//! assert_eq!(server.take_data(), b"hello");
//! assert_eq!(client.authentication(), Authentication::Explicit);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub mod bcns15;
mod config;
mod crypto;
mod prepared;
mod settings;
mod stream;
mod symmetric;
pub mod tls13;
pub mod trace;

pub use config::{ClientConfig, ClientRandomness, Identity, ServerConfig, ServerRandomness};
pub use crypto::{Encapsulation, Native};
pub use kemtls_algorithms as algorithms;
pub use kemtls_algorithms::{Backend, KemAlgorithm, KemRole};
pub use kemtls_pki as pki;
pub use kemtls_spec as spec;
pub use kemtls_spec::algorithms::{Kem, Suite};
pub use kemtls_spec::bytes::{Authentication, Event, Secret};
pub use kemtls_spec::error::{Alert, Error};
pub use kemtls_spec::handshake::{KeyName, MessageKind, Role, Step};
pub use prepared::Prepared;
pub use settings::{ClientSettings, Credential, ServerSettings};
pub use stream::{HANDSHAKE_TIMEOUT, Stream};

/// The handshake, as a [`Stream`] or a general [connection](spec::tls::Connection) names it.
pub type Kemtls = spec::handshake::Kemtls<spec::bytes::Bytes<Native>>;

/// One side of a connection, with no I/O.
pub type Connection = kemtls_spec::bytes::Connection<Native>;
