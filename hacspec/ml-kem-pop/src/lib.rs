//! Verifiable generation: an ML-KEM key, made together with a proof that its maker holds it.
//!
//! The construction is that of Güneysu, Hodges, Land, Ounsworth, Stebila and Zaverucha,
//! "Proof-of-possession for KEM certificates using verifiable generation" (CCS 2022).
//!
//! ```
//! use ml_kem_pop_spec::{ParameterSet, generate, verify};
//!
//! // Real callers draw the seed afresh from a cryptographic generator.
//! let set = ParameterSet::ML_KEM_512_FAST;
//! let made = generate(set, &[1; 64], b"example.org");
//! verify(set, &made.encapsulation_key, b"example.org", &made.proof)?;
//! assert!(verify(set, &made.encapsulation_key, b"example.com", &made.proof).is_err());
//! # Ok::<(), ml_kem_pop_spec::Error>(())
//! ```
//!
//! The prover draws more small values than a key needs, and shares them among N imagined parties,
//! τ times over. A first challenge picks values to audit, and the rest become the key. Each party
//! then computes its share of the public key and of the audited values. A second challenge picks
//! one party of each repetition to stay hidden, and the verifier redoes the work of all others.
//!
//! | | module |
//! |---|---|
//! | parameter sets and sizes | `parameters` |
//! | the hash and its domains | `hash` |
//! | a seed for each party | `tree` |
//! | what the parties compute | `parties`, `audit` |
//! | the two challenges | `challenges` |
//! | the proof as bytes | `proof`, `packing` |
//! | steps VG1 to VG6 | `prover` |
//! | step VG7 | `verifier` |
//!
//! # Limits
//!
//! Those of [`ml_kem_spec`] hold here too. Shares are sampled by rejection, so the prover's time
//! shows which candidates it threw away. That says nothing of those that it kept.

#![no_std]
#![deny(
    clippy::expect_used,
    clippy::integer_division_remainder_used,
    clippy::panic,
    clippy::todo,
    clippy::unimplemented,
    clippy::unreachable,
    clippy::unwrap_used
)]

extern crate alloc;

mod audit;
mod challenges;
mod error;
mod hash;
mod packing;
mod parameters;
mod parties;
mod proof;
mod prover;
#[cfg(test)]
mod tests;
mod tree;
mod verifier;

pub use error::Error;
pub use parameters::ParameterSet;
pub use prover::{Generated, SEED_LEN, generate};
pub use verifier::verify;

/// What a faster implementation, or a test, builds on.
pub mod parts {
    pub use crate::audit::Audit;
    pub use crate::hash::{PREFIX_LEN, Purpose};
    pub use crate::parties::{Parties, Plain, Repetition, Values};
    pub use crate::prover::{Coins, prove};
    pub use crate::verifier::verify_with;
}
