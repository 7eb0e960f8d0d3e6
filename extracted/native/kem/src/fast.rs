//! Each operation from the library that is fastest at it, with the specification's errors.
//!
//! The `ml-kem` crate keeps a secret key expanded. AWS-LC is faster with a key that it sees once.

use std::sync::Arc;

use kem_spec::{Kem, KeyPair};
use ml_kem::{
    Decapsulate, DecapsulationKey512, DecapsulationKey768, DecapsulationKey1024, KeyExport,
    SharedKey,
};
use zeroize::{Zeroize, ZeroizeOnDrop, Zeroizing};

use crate::{Error, ParameterSet, SharedSecret, aws_lc};

/// ML-KEM from the libraries.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fast(pub ParameterSet);

/// A decapsulation key with its vectors decoded and its matrix sampled.
pub enum Key {
    MlKem512(DecapsulationKey512),
    MlKem768(DecapsulationKey768),
    MlKem1024(DecapsulationKey1024),
}

// The library wipes its keys only under a Cargo feature. Without it this does not compile.
const _: () = {
    const fn wiped_on_drop<T: ZeroizeOnDrop>() {}
    wiped_on_drop::<DecapsulationKey768>();
};

impl Key {
    /// The library does not say whether its modulus check or its hash check failed, so the caller
    /// runs the specification's checks first.
    #[expect(
        deprecated,
        reason = "some key files hold the expanded form and no seed"
    )]
    pub(crate) fn from_expanded(set: ParameterSet, dk: &[u8]) -> Result<Self, Error> {
        let wrong_length = |_| Error::DecapsulationKeyLength;
        match set {
            ParameterSet::MlKem512 => {
                DecapsulationKey512::from_expanded(dk.try_into().map_err(wrong_length)?)
                    .map(Self::MlKem512)
            }
            ParameterSet::MlKem768 => {
                DecapsulationKey768::from_expanded(dk.try_into().map_err(wrong_length)?)
                    .map(Self::MlKem768)
            }
            ParameterSet::MlKem1024 => {
                DecapsulationKey1024::from_expanded(dk.try_into().map_err(wrong_length)?)
                    .map(Self::MlKem1024)
            }
        }
        .map_err(|_| Error::DecapsulationKeyHash)
    }
}

impl Kem for Fast {
    type PublicKey = [u8];
    type SecretKey = Arc<Key>;
    type Error = Error;

    fn name(self) -> &'static str {
        self.0.name()
    }

    fn generate(self, seed: &[u8; 64]) -> KeyPair<Self> {
        let seed = (*seed).into();
        let key = Arc::new(match self.0 {
            ParameterSet::MlKem512 => Key::MlKem512(DecapsulationKey512::from_seed(seed)),
            ParameterSet::MlKem768 => Key::MlKem768(DecapsulationKey768::from_seed(seed)),
            ParameterSet::MlKem1024 => Key::MlKem1024(DecapsulationKey1024::from_seed(seed)),
        });
        let ek = match &*key {
            Key::MlKem512(key) => key.encapsulation_key().to_bytes().to_vec(),
            Key::MlKem768(key) => key.encapsulation_key().to_bytes().to_vec(),
            Key::MlKem1024(key) => key.encapsulation_key().to_bytes().to_vec(),
        };
        (ek, key)
    }

    fn encapsulate(self, ek: &[u8], m: &[u8; 32]) -> Result<(Vec<u8>, SharedSecret), Error> {
        // The library does not say why it refuses a key. The specification does.
        aws_lc::encapsulate(self.0, ek, m).map_or_else(|| self.0.encapsulate(ek, m), Ok)
    }

    fn decapsulate(key: Arc<Key>, c: &[u8]) -> Result<SharedSecret, Error> {
        let wrong_length = |_| Error::CiphertextLength;
        let mut secret = match &*key {
            Key::MlKem512(key) => key.decapsulate(c.try_into().map_err(wrong_length)?),
            Key::MlKem768(key) => key.decapsulate(c.try_into().map_err(wrong_length)?),
            Key::MlKem1024(key) => key.decapsulate(c.try_into().map_err(wrong_length)?),
        };
        Ok(take_secret(&mut secret))
    }
}

/// Moves a secret out of the library's plain array, and wipes the array.
fn take_secret(plain: &mut SharedKey) -> SharedSecret {
    let secret = Zeroizing::new(plain.0);
    plain.0.zeroize();
    secret
}
