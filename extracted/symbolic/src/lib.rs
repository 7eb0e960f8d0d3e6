//! Runs the specifications on symbolic terms, and prints their roles for the provers.
//!
//! - [`core`] knows no protocol. It has terms, the tracer, role trees, and their mutants.
//! - [`print`](mod@print) has one printer for each prover, and knows no protocol either.
//! - [`protocols`] has, for each specification, its primitives on terms, the configurations that
//!   are traced, and what a run reports to each prover's claims.
//!
//! ```
//! use kemtls_symbolic::protocols::kemtls::{Kemtls, Variant, configurations};
//!
//! let setup = configurations::variants();
//! let role = setup.servers[2].trace::<Kemtls>(&setup.inputs)?;
//! assert!(role.tree.paths().iter().any(|path| Variant::of(path) == Some(Variant::PdkMutual)));
//! println!("{role}");
//! # Ok::<(), kemtls_symbolic::core::TraceError>(())
//! ```
//!
//! `docs/reference/extraction.md` says what terms leave out.

pub mod core;
pub mod print;
pub mod protocols;
