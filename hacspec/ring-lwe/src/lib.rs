//! An executable specification of the ring-LWE key exchange of Bos, Costello, Naehrig and Stebila,
//! "Post-quantum key exchange for the TLS protocol from the ring learning with errors problem".
//! Sections, figures and definitions are that paper's.
//!
//! **Its parameters are from 2014, and of historical interest. For real use, take ML-KEM.**
//!
//! ```
//! use ring_lwe_spec::{decaps, encaps, key_gen};
//!
//! // Real callers draw both afresh from a cryptographic generator.
//! let (seed, coins) = ([1; 32], [2; 32]);
//! let (b, s) = key_gen(&seed);
//! let (reply, key) = encaps(&b, &coins)?;
//! assert_eq!(decaps(s, &reply.element, &reply.hint)?, key);
//! # Ok::<(), ring_lwe_spec::Error>(())
//! ```
//!
//! The exchange is secure only against a passive attacker: whoever may try many replies on one
//! secret learns it. So a [`SecretKey`] cannot be copied, stored or used twice.
//!
//! In the source, no branch, index or division depends on a secret, and `make constant-time` checks
//! the compiled code. Secrets on the heap are wiped, and temporaries on the stack are not.

#![no_std]
#![deny(
    clippy::expect_used,
    clippy::panic,
    clippy::todo,
    clippy::unimplemented,
    clippy::unreachable,
    clippy::unwrap_used
)]

extern crate alloc;

mod exchange;
mod magnitudes;
mod ntt;
mod ring;
mod rounding;
mod sampling;
mod tables;
#[cfg(test)]
mod tests;

pub use exchange::{Reply, SecretKey, SharedKey, decaps, encaps, key_gen};
pub use kem_spec::WrongLength as Error;
pub use tables::A;

/// The degree of the ring.
const N: usize = 1024;
/// The modulus.
const Q: u64 = (1 << 32) - 1;

/// The bytes in an element of the ring.
pub const ELEMENT_LEN: usize = 4 * N;
/// The bytes in a hint, and in a shared key: one bit for each coefficient.
pub const BITS_LEN: usize = N / 8;
