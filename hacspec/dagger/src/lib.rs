//! An executable specification of Dagger, the ephemeral KEM of PQ-WireGuard: Saber's public-key
//! encryption, with smaller moduli and no Fujisaki-Okamoto transform.
//!
//! ```
//! use dagger_spec::{decaps, encaps, key_gen};
//!
//! // Real callers draw all three afresh from a cryptographic generator.
//! let (seed_a, seed_s, e) = ([1; 32], [2; 32], [3; 32]);
//! let (pk, sk) = key_gen(&seed_a, &seed_s);
//! let (ct, secret) = encaps(&pk, &e)?;
//! assert_eq!(decaps(&sk, &ct)?, secret);
//! # Ok::<(), dagger_spec::Error>(())
//! ```
//!
//! **Dagger is only IND-CPA. Use a key pair for one handshake.** Whoever learns whether its chosen
//! ciphertexts decapsulate as expected can work out the secret key.
//!
//! [`pke`] takes any [`Parameters`], so that Saber's known answers can check it.
//!
//! In the source, no branch, index or division depends on a secret. Nothing checks that the
//! compiler keeps it so. Secrets on the heap are wiped, and temporaries on the stack are not.

#![no_std]
#![deny(
    clippy::expect_used,
    clippy::float_arithmetic,
    clippy::integer_division_remainder_used,
    clippy::panic,
    clippy::todo,
    clippy::unimplemented,
    clippy::unreachable,
    clippy::unwrap_used
)]

extern crate alloc;

mod kem;
mod packing;
mod parameters;
pub mod pke;
mod ring;
mod sampling;

pub use kem::{CIPHERTEXT_LEN, Dagger, PUBLIC_KEY_LEN, SECRET_KEY_LEN, decaps, encaps, key_gen};
pub use kem_spec::WrongLength as Error;
pub use parameters::Parameters;
