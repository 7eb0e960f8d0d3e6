//! The ways in which an input can be refused.

use core::fmt;

/// An input check of FIPS 203 that failed.
///
/// A forged ciphertext of the right length is not an error: it decapsulates to an unrelated secret.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Error {
    /// Section 7.2, type check.
    EncapsulationKeyLength,
    /// Section 7.2, modulus check.
    EncapsulationKeyModulus,
    /// Section 7.3, ciphertext type check.
    CiphertextLength,
    /// Section 7.3, decapsulation key type check.
    DecapsulationKeyLength,
    /// Section 7.3, hash check.
    DecapsulationKeyHash,
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::EncapsulationKeyLength => "the ML-KEM encapsulation key has the wrong length",
            Self::EncapsulationKeyModulus => {
                "the ML-KEM encapsulation key has a coefficient that is not below 3329"
            }
            Self::CiphertextLength => "the ML-KEM ciphertext has the wrong length",
            Self::DecapsulationKeyLength => "the ML-KEM decapsulation key has the wrong length",
            Self::DecapsulationKeyHash => {
                "the hash in the ML-KEM decapsulation key does not match its encapsulation key"
            }
        })
    }
}

impl core::error::Error for Error {}
