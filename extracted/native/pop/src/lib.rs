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

pub use ml_kem_pop_spec::{Error, Generated, ParameterSet, SEED_LEN, generate, verify};
