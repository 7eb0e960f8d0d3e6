//! Runs the KEMTLS specification on symbolic terms, and records what each role does.
//!
//! [`Terms`] implements the specification's primitives on [`Term`]s. [`trace_client`] and
//! [`trace_server`] run one role against an unknown peer, once for each combination of outcomes of
//! its checks, and merge the [`Path`]s into a [`Tree`]. [`honest_run`] runs the two roles against
//! each other. [`proverif`] prints the trees as a model, and [`conformance`] the honest runs as lemmas.
//! [`pq_wireguard`] does the same for PQ-WireGuard.
//!
//! ```
//! use kemtls_spec::algorithms::{Kem, Suite};
//! use kemtls_spec::handshake::server::{ClientAuthentication, Config};
//! use kemtls_symbolic::{Inputs, Variant, identity, trace_server};
//!
//! let config = Config {
//!     suites: vec![Suite::Aes128Gcm],
//!     kems: vec![Kem::MlKem768],
//!     identity: identity("server", Kem::MlKem768),
//!     client_authentication: ClientAuthentication::Required,
//!     authentication: vec![Kem::MlKem768],
//! };
//! let tree = trace_server(&config, &Inputs::over(&config.suites, &config.kems))?;
//! assert!(tree.paths().iter().any(|path| path.variant() == Some(Variant::PdkMutual)));
//! println!("{}", tree.pruned());
//! # Ok::<(), kemtls_symbolic::TraceError>(())
//! ```
//!
//! # What terms leave out
//!
//! - The byte encoding: lengths, unknown extensions, and keys or ciphertexts that are not well
//!   formed. Encoding, encapsulation and decapsulation never fail.
//! - X.509. A chain is valid or not, and a valid one certifies one key.
//! - The record layer. A path names the key of each message, and seals nothing.
//! - Alerts on the wire, application data and key update.
//! - That two suites can share a hash. Each suite has functions of its own.

mod backend;
pub mod conformance;
mod error;
mod generated;
mod honest;
mod inputs;
mod notation;
mod path;
pub mod pq_wireguard;
pub mod proverif;
mod run;
mod script;
mod shape;
mod term;
mod tracer;
pub mod tree;

pub use backend::{Terms, identity};
pub use error::TraceError;
pub use generated::GeneratedFile;
pub use honest::{HonestRun, honest_run};
pub use inputs::Inputs;
pub use path::{
    Branch, Check, Ending, Entry, Event, Key, Next, Outcome, Path, Sid, Stage, Tree, Variant,
};
pub use shape::{Choice, Offer, PdkShape, Shape};
pub use term::{Encapsulation, Function, Name, Node, Term, Variable};
pub use tracer::{trace_client, trace_server};
