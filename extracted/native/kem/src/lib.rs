//! ML-KEM with two backends, which give the same bytes and the same errors.
//!
//! ```
//! use kemtls_kem::{Backend, DecapsulationKey, ParameterSet, encapsulate};
//!
//! // Real callers draw the seed and m afresh from a cryptographic generator.
//! let (seed, m) = ([1; 64], [2; 32]);
//! let set = ParameterSet::MlKem768;
//! let key = DecapsulationKey::generate(Backend::Fast, set, &seed);
//! let (c, secret) = encapsulate(Backend::Spec, set, key.encapsulation_key(), &m)?;
//! assert_eq!(key.decapsulate(&c)?, secret);
//! # Ok::<(), kemtls_kem::Error>(())
//! ```

mod aws_lc;
mod fast;

use std::fmt;

pub use ml_kem_spec::{Error, ParameterSet};
use zeroize::Zeroizing;

/// The code that computes ML-KEM.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Backend {
    /// The `ml-kem` crate and AWS-LC, which use AVX2 if they find it at run time.
    #[default]
    Fast,
    /// The readable specification, [`ml_kem_spec`].
    Spec,
}

/// The result of an encapsulation, wiped on drop. Its `==` is not constant-time.
pub type SharedSecret = Zeroizing<[u8; 32]>;

/// A checked decapsulation key with its encapsulation key. The secret part is wiped on drop.
pub struct DecapsulationKey {
    set: ParameterSet,
    encapsulation_key: Vec<u8>,
    secret: SecretKey,
}

enum SecretKey {
    Fast(fast::Key),
    Spec(Zeroizing<Vec<u8>>),
}

impl DecapsulationKey {
    /// Derives a key from `seed`, which is `d` and then `z` of FIPS 203.
    ///
    /// The seed must be secret and uniformly random.
    pub fn generate(backend: Backend, set: ParameterSet, seed: &[u8; 64]) -> Self {
        let (encapsulation_key, secret) = match backend {
            Backend::Fast => {
                let key = fast::Key::generate(set, seed);
                (key.encapsulation_key(), SecretKey::Fast(key))
            }
            Backend::Spec => {
                let (halves, _) = seed.as_chunks();
                let (ek, dk) = ml_kem_spec::key_gen(set, &halves[0], &halves[1]);
                (ek, SecretKey::Spec(dk))
            }
        };
        Self {
            set,
            encapsulation_key,
            secret,
        }
    }

    /// Reads a key in the expanded form of FIPS 203.
    ///
    /// The key must pass the checks of section 7.3, and the encapsulation key inside it those of
    /// section 7.2, since no peer could use it otherwise. Neither shows that the secret part belongs
    /// to the public part: to test that, encapsulate to the key and decapsulate.
    pub fn from_expanded(backend: Backend, set: ParameterSet, dk: &[u8]) -> Result<Self, Error> {
        let ek = ml_kem_spec::embedded_encapsulation_key(set, dk)?;
        ml_kem_spec::check_encapsulation_key(set, ek)?;
        let secret = match backend {
            Backend::Fast => SecretKey::Fast(fast::Key::from_expanded(set, dk)?),
            Backend::Spec => SecretKey::Spec(Zeroizing::new(dk.to_vec())),
        };
        Ok(Self {
            set,
            encapsulation_key: ek.to_vec(),
            secret,
        })
    }

    /// The parameter set of this key.
    pub fn parameter_set(&self) -> ParameterSet {
        self.set
    }

    /// The encoded encapsulation key that belongs to this key.
    pub fn encapsulation_key(&self) -> &[u8] {
        &self.encapsulation_key
    }

    /// Recovers the secret in the ciphertext `c`.
    ///
    /// Only a wrong length is an error. A forged ciphertext gives a pseudorandom secret.
    pub fn decapsulate(&self, c: &[u8]) -> Result<SharedSecret, Error> {
        match &self.secret {
            SecretKey::Fast(key) => key.decapsulate(c),
            SecretKey::Spec(dk) => ml_kem_spec::decaps(self.set, dk, c),
        }
    }
}

impl fmt::Debug for DecapsulationKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let backend = match self.secret {
            SecretKey::Fast(_) => Backend::Fast,
            SecretKey::Spec(_) => Backend::Spec,
        };
        f.debug_struct("DecapsulationKey")
            .field("backend", &backend)
            .field("set", &self.set)
            .finish_non_exhaustive()
    }
}

/// Checks `ek` and encapsulates to it. Returns the ciphertext, then the shared secret.
///
/// `m` must be secret, uniformly random and used once.
pub fn encapsulate(
    backend: Backend,
    set: ParameterSet,
    ek: &[u8],
    m: &[u8; 32],
) -> Result<(Vec<u8>, SharedSecret), Error> {
    match backend {
        Backend::Fast => fast::encapsulate(set, ek, m),
        Backend::Spec => ml_kem_spec::encaps(set, ek, m),
    }
}
