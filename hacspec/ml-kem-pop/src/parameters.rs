//! The parameter sets, and the sizes that follow from them.

use core::fmt;
use ml_kem_spec::ParameterSet::{self as Kem, MlKem512, MlKem768, MlKem1024};

use crate::Error;
use crate::packing::packed_len;

/// The first byte of a proof.
pub(crate) const VERSION: u8 = 1;

/// The bits of an element of Z_q.
pub(crate) const ELEMENT_BITS: usize = 12;

/// The bits of an audited value.
pub(crate) const AUDITED_BITS: usize = 3;

/// A size of ML-KEM, with a choice between a proof that is fast and one that is small.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ParameterSet {
    id: u8,
    name: &'static str,
    kem: Kem,
    pub(crate) parties: usize,
    pub(crate) repetitions: usize,
}

impl ParameterSet {
    /// ML-KEM-512 with 31 parties.
    pub const ML_KEM_512_FAST: Self = Self::new(1, "ml-kem-512-fast", MlKem512, 31, 26);
    /// ML-KEM-512 with 256 parties.
    pub const ML_KEM_512_SMALL: Self = Self::new(2, "ml-kem-512-small", MlKem512, 256, 16);
    /// ML-KEM-768 with 31 parties.
    pub const ML_KEM_768_FAST: Self = Self::new(3, "ml-kem-768-fast", MlKem768, 31, 39);
    /// ML-KEM-768 with 256 parties.
    pub const ML_KEM_768_SMALL: Self = Self::new(4, "ml-kem-768-small", MlKem768, 256, 24);
    /// ML-KEM-1024 with 31 parties.
    pub const ML_KEM_1024_FAST: Self = Self::new(5, "ml-kem-1024-fast", MlKem1024, 31, 52);
    /// ML-KEM-1024 with 256 parties.
    pub const ML_KEM_1024_SMALL: Self = Self::new(6, "ml-kem-1024-small", MlKem1024, 256, 32);

    /// Every set, in the order of their numbers.
    pub const ALL: [Self; 6] = [
        Self::ML_KEM_512_FAST,
        Self::ML_KEM_512_SMALL,
        Self::ML_KEM_768_FAST,
        Self::ML_KEM_768_SMALL,
        Self::ML_KEM_1024_FAST,
        Self::ML_KEM_1024_SMALL,
    ];

    const fn new(id: u8, name: &'static str, kem: Kem, parties: usize, repetitions: usize) -> Self {
        Self {
            id,
            name,
            kem,
            parties,
            repetitions,
        }
    }

    /// The set with the faster proof for keys of this size.
    pub const fn fast(kem: Kem) -> Self {
        match kem {
            MlKem512 => Self::ML_KEM_512_FAST,
            MlKem768 => Self::ML_KEM_768_FAST,
            MlKem1024 => Self::ML_KEM_1024_FAST,
        }
    }

    /// The set with the smaller proof for keys of this size.
    pub const fn small(kem: Kem) -> Self {
        match kem {
            MlKem512 => Self::ML_KEM_512_SMALL,
            MlKem768 => Self::ML_KEM_768_SMALL,
            MlKem1024 => Self::ML_KEM_1024_SMALL,
        }
    }

    /// The set that a proof names in its first two bytes. This verifies nothing.
    pub fn of_proof(proof: &[u8]) -> Result<Self, Error> {
        match *proof {
            [VERSION, id, ..] => (Self::ALL.into_iter())
                .find(|set| set.id == id)
                .ok_or(Error::UnknownParameterSet(id)),
            [version, _, ..] => Err(Error::Version(version)),
            _ => Err(Error::NoHeader),
        }
    }

    /// The set's number, which is the second byte of a proof.
    pub const fn id(self) -> u8 {
        self.id
    }

    /// The set's name, such as `ml-kem-768-small`.
    pub const fn name(self) -> &'static str {
        self.name
    }

    /// The size of the keys.
    pub const fn kem(self) -> Kem {
        self.kem
    }

    /// N, the number of parties in a repetition.
    pub const fn parties(self) -> usize {
        self.parties
    }

    /// τ, the number of repetitions.
    pub const fn repetitions(self) -> usize {
        self.repetitions
    }

    /// M, the number of small values that the prover commits to.
    pub const fn values(self) -> usize {
        match self.kem {
            MlKem512 => 1280,
            MlKem768 => 1870,
            MlKem1024 => 2493,
        }
    }

    /// σ, the number of them that become `s` and `e`.
    pub const fn kept(self) -> usize {
        512 * self.kem.k()
    }

    /// M − σ, the number of them that the proof shows.
    pub const fn audited(self) -> usize {
        self.values() - self.kept()
    }

    /// The length of a party's seed in bytes: κ bits.
    pub const fn seed_len(self) -> usize {
        8 * self.kem.k()
    }

    /// The length of the salt and of a digest in bytes: 2κ bits.
    pub const fn digest_len(self) -> usize {
        2 * self.seed_len()
    }

    /// The length of every proof in bytes.
    pub const fn proof_len(self) -> usize {
        let repetition = self.offset_len() + self.digest_len() + self.opening_len();
        2 + 3 * self.digest_len() + self.audited_len() + self.repetitions * repetition
    }

    /// ⌈log₂ N⌉, the depth of a seed tree.
    pub(crate) const fn depth(self) -> usize {
        self.parties.next_power_of_two().ilog2() as usize
    }

    pub(crate) const fn opening_len(self) -> usize {
        self.depth() * self.seed_len()
    }

    /// The length of a packed offset in bytes.
    pub const fn offset_len(self) -> usize {
        packed_len(ELEMENT_BITS, self.values())
    }

    /// The length of the packed audited values in bytes.
    pub const fn audited_len(self) -> usize {
        packed_len(AUDITED_BITS, self.audited())
    }
}

impl fmt::Display for ParameterSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name)
    }
}
