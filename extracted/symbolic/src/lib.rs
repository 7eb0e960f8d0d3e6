//! Runs the specifications on symbolic terms, and prints their roles for the provers.
//!
//! - [`core`] knows no protocol. It has terms, the tracer, and role trees.
//! - [`print`](mod@print) has one printer for each prover, and knows no protocol either.
//! - [`protocols`] has, for each specification, its primitives on terms, the configurations that
//!   are traced, and what a run reports to each prover's claims.
//!
//! ```
//! use kemtls_symbolic::protocols::kemtls::{Variant, configurations};
//!
//! let setup = configurations::variants();
//! let role = setup.servers[2].trace(&setup.inputs)?;
//! assert!(role.tree.paths().iter().any(|path| Variant::of(path) == Some(Variant::PdkMutual)));
//! println!("{role}");
//! # Ok::<(), kemtls_symbolic::core::TraceError>(())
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

pub mod core;
pub mod print;
pub mod protocols;
