//! Dagger with two backends, which give the same bytes and the same errors.
//!
//! ```
//! use pqwg_dagger::Backend;
//!
//! // Real callers draw all three afresh from a cryptographic generator.
//! let (seed_a, seed_s, e) = ([1; 32], [2; 32], [3; 32]);
//! let (pk, sk) = Backend::fastest().key_gen(&seed_a, &seed_s);
//! let (ct, secret) = Backend::SPEC.encaps(&pk, &e)?;
//! assert_eq!(sk.decaps(&ct)?, secret);
//! # Ok::<(), pqwg_dagger::Error>(())
//! ```
//!
//! **Dagger is only IND-CPA. Use a key pair for one handshake.**
//!
//! Secret keys, seeds and shared secrets are wiped. Temporaries on the stack are not.

#[cfg(target_arch = "x86_64")]
mod avx2;

pub use dagger_spec::{CIPHERTEXT_LEN, Error, PUBLIC_KEY_LEN};
use zeroize::Zeroizing;

/// The result of an encapsulation, wiped on drop. Its `==` is not constant-time.
pub type SharedSecret = Zeroizing<[u8; 32]>;

/// The code that computes Dagger.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Backend(Code);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Code {
    Spec,
    #[cfg(target_arch = "x86_64")]
    Avx2(avx2::Detected),
}

/// A secret key, in the form that its backend computes with.
pub struct SecretKey(Key);

enum Key {
    Spec(Zeroizing<Vec<u8>>),
    #[cfg(target_arch = "x86_64")]
    Avx2(avx2::SecretKey),
}

impl Backend {
    /// The readable specification, [`dagger_spec`], which runs anywhere.
    pub const SPEC: Self = Self(Code::Spec);

    /// The AVX2 code, if this processor can run it.
    pub fn avx2() -> Option<Self> {
        #[cfg(target_arch = "x86_64")]
        return avx2::Detected::new().map(|detected| Self(Code::Avx2(detected)));
        #[cfg(not(target_arch = "x86_64"))]
        None
    }

    /// The AVX2 code where it runs, and the specification elsewhere.
    pub fn fastest() -> Self {
        Self::avx2().unwrap_or(Self::SPEC)
    }

    /// Returns the public key, then the secret key. `seed_s` must be secret, and both must be random.
    pub fn key_gen(self, seed_a: &[u8; 32], seed_s: &[u8; 32]) -> (Vec<u8>, SecretKey) {
        match self.0 {
            Code::Spec => {
                let (pk, sk) = dagger_spec::key_gen(seed_a, seed_s);
                (pk, SecretKey(Key::Spec(sk)))
            }
            #[cfg(target_arch = "x86_64")]
            Code::Avx2(detected) => {
                let (pk, sk) = detected.key_gen(seed_a, seed_s);
                (pk, SecretKey(Key::Avx2(sk)))
            }
        }
    }

    /// Returns the ciphertext, then the shared secret. `e` must be secret, random and used once.
    pub fn encaps(self, pk: &[u8], e: &[u8; 32]) -> Result<(Vec<u8>, SharedSecret), Error> {
        match self.0 {
            Code::Spec => dagger_spec::encaps(pk, e),
            #[cfg(target_arch = "x86_64")]
            Code::Avx2(detected) => detected.encaps(pk, e),
        }
    }
}

impl SecretKey {
    /// Uses the key up, as it must not meet a second ciphertext. Only a wrong length is an error.
    pub fn decaps(self, ct: &[u8]) -> Result<SharedSecret, Error> {
        match &self.0 {
            Key::Spec(sk) => dagger_spec::decaps(sk, ct),
            #[cfg(target_arch = "x86_64")]
            Key::Avx2(sk) => sk.decaps(ct),
        }
    }
}
