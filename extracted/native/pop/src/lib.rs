//! An ML-KEM key with a proof of possession, as [`ml_kem_pop_spec`] defines them.
//!
//! ```
//! use kemtls_pop::{ParameterSet, generate, verify};
//!
//! // Real callers draw the seed afresh from a cryptographic generator.
//! let made = generate(ParameterSet::ML_KEM_768_FAST, &[1; 64], b"example.org");
//! let set = ParameterSet::of_proof(&made.proof)?;
//! verify(set, &made.encapsulation_key, b"example.org", &made.proof)?;
//! # Ok::<(), kemtls_pop::Error>(())
//! ```
//!
//! The protocol and all its checks are the specification's. This crate only does the work of many
//! parties at once. Its buffers are wiped. Temporaries on the stack are not.

#[cfg(target_arch = "x86_64")]
mod avx2;

#[cfg(target_arch = "x86_64")]
pub use avx2::{Avx2, avx2};
use ml_kem_pop_spec::parts::{Coins, prove, verify_with};
pub use ml_kem_pop_spec::{Error, Generated, ParameterSet, SEED_LEN};

/// Nothing, on this processor.
#[cfg(not(target_arch = "x86_64"))]
pub fn avx2() -> Option<ml_kem_pop_spec::parts::Plain> {
    None
}

/// [`ml_kem_pop_spec::generate`], with AVX2 where it runs.
pub fn generate(set: ParameterSet, seed: &[u8; SEED_LEN], attributes: &[u8]) -> Generated {
    match avx2() {
        Some(avx2) => prove(avx2, set, Coins::new(set, seed, attributes), attributes),
        None => ml_kem_pop_spec::generate(set, seed, attributes),
    }
}

/// [`ml_kem_pop_spec::verify`], with AVX2 where it runs.
pub fn verify(set: ParameterSet, ek: &[u8], attributes: &[u8], proof: &[u8]) -> Result<(), Error> {
    match avx2() {
        Some(avx2) => verify_with(avx2, set, ek, attributes, proof),
        None => ml_kem_pop_spec::verify(set, ek, attributes, proof),
    }
}
