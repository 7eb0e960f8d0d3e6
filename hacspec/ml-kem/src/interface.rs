//! Each parameter set as a [`Kem`]. Its seed is `d` and then `z`, and its coins are `m`.

use alloc::sync::Arc;
use alloc::vec::Vec;
use kem_spec::{Kem, KeyPair, SharedSecret, halves};
use zeroize::Zeroizing;

use crate::{Error, ParameterSet, decaps, encaps, key_gen};

/// A decapsulation key in the expanded form. Its clones share the bytes.
#[derive(Clone)]
pub struct DecapsulationKey(ParameterSet, Arc<Zeroizing<Vec<u8>>>);

impl DecapsulationKey {
    /// These bytes as a key. Each decapsulation checks them.
    pub fn new(set: ParameterSet, dk: Zeroizing<Vec<u8>>) -> Self {
        Self(set, Arc::new(dk))
    }
}

impl Kem for ParameterSet {
    type PublicKey = [u8];
    type SecretKey = DecapsulationKey;
    type Error = Error;

    fn name(self) -> &'static str {
        match self {
            Self::MlKem512 => "ml-kem-512",
            Self::MlKem768 => "ml-kem-768",
            Self::MlKem1024 => "ml-kem-1024",
        }
    }

    fn generate(self, seed: &[u8; 64]) -> KeyPair<Self> {
        let (d, z) = halves(seed);
        let (ek, dk) = key_gen(self, d, z);
        (ek, DecapsulationKey::new(self, dk))
    }

    fn encapsulate(self, ek: &[u8], m: &[u8; 32]) -> Result<(Vec<u8>, SharedSecret), Error> {
        encaps(self, ek, m)
    }

    fn decapsulate(
        DecapsulationKey(set, dk): DecapsulationKey,
        c: &[u8],
    ) -> Result<SharedSecret, Error> {
        decaps(set, &dk, c)
    }

    /// The encapsulation key and its hash.
    fn public_part(DecapsulationKey(set, dk): &DecapsulationKey) -> &[u8] {
        dk.get(384 * set.k()..768 * set.k() + 64)
            .unwrap_or_default()
    }
}
