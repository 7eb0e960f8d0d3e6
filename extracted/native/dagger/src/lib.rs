//! Dagger with AVX2, which gives the same bytes and the same errors as its specification.
//!
//! ```
//! use pqwg_dagger::{Dagger, Fastest, Kem, fastest};
//!
//! // Real callers draw both afresh from a cryptographic generator.
//! let (seed, e) = ([1; 64], [3; 32]);
//! let (pk, sk) = fastest().generate(&seed);
//! let (ct, secret) = Dagger.encapsulate(&pk, &e)?;
//! assert_eq!(Fastest::decapsulate(sk, &ct)?, secret);
//! # Ok::<(), pqwg_dagger::Error>(())
//! ```
//!
//! **Dagger is only IND-CPA. Use a key pair for one handshake.**
//!
//! Secret keys, seeds and shared secrets are wiped. Temporaries on the stack are not.

#[cfg(target_arch = "x86_64")]
mod avx2;

#[cfg(target_arch = "x86_64")]
pub use avx2::{Avx2, avx2};
pub use dagger_spec::{CIPHERTEXT_LEN, Dagger, Error, PUBLIC_KEY_LEN};
use kem_spec::Either;
pub use kem_spec::{Kem, SharedSecret};

/// There is no such code for this processor.
#[cfg(not(target_arch = "x86_64"))]
pub type Avx2 = Dagger;

/// Nothing, on this processor.
#[cfg(not(target_arch = "x86_64"))]
pub fn avx2() -> Option<Avx2> {
    None
}

/// What [`fastest`] gives.
pub type Fastest = Either<Avx2, Dagger>;

/// The AVX2 code where it runs, and the specification elsewhere.
pub fn fastest() -> Fastest {
    avx2().map_or(Either::Second(Dagger), Either::First)
}
