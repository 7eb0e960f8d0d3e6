//! The ways in which a proof can be refused.

use core::fmt;

use crate::ParameterSet;

/// Why a proof of possession does not verify.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Error {
    /// The key fails the checks of FIPS 203, section 7.2.
    Key(ml_kem_spec::Error),
    /// The proof is too short to name its version and its parameter set.
    NoHeader,
    /// The proof has this unknown version.
    Version(u8),
    /// No parameter set has the number that the proof gives.
    UnknownParameterSet(u8),
    /// The proof is for this set, which is not the verifier's.
    OtherParameterSet(ParameterSet),
    /// The proof has the wrong length.
    Length {
        /// The length of the set's proofs.
        expected: usize,
        /// The length of this one.
        found: usize,
    },
    /// An element is not below q, or padding is not zero.
    NotCanonical,
    /// An audited value is outside −η..=η.
    OutOfRange,
    /// The commitments, ρ and the attributes do not hash to the first challenge.
    FirstChallenge,
    /// The key and the parties' outputs do not hash to the second challenge.
    SecondChallenge,
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let proof = "the proof of possession";
        match self {
            Self::Key(error) => error.fmt(f),
            Self::NoHeader => write!(f, "{proof} is shorter than its header"),
            Self::Version(version) => write!(f, "{proof} has the unknown version {version}"),
            Self::UnknownParameterSet(id) => {
                write!(f, "{proof} has the unknown parameter set {id}")
            }
            Self::OtherParameterSet(set) => {
                write!(f, "{proof} is for another parameter set, {set}")
            }
            Self::Length { expected, found } => {
                write!(f, "{proof} has {found} bytes, and must have {expected}")
            }
            Self::NotCanonical => write!(f, "{proof} is not canonically encoded"),
            Self::OutOfRange => write!(f, "{proof} shows a secret value that is out of range"),
            Self::FirstChallenge => {
                write!(
                    f,
                    "{proof} is for other attributes or another key, or is damaged"
                )
            }
            Self::SecondChallenge => write!(f, "{proof} is for another key, or is damaged"),
        }
    }
}

impl core::error::Error for Error {}
