//! H: SHAKE128 for ML-KEM-512 and SHAKE256 otherwise, with a prefix that sets each use apart.

use alloc::{vec, vec::Vec};
use ml_kem_spec::ParameterSet::MlKem512;
use shake::{ExtendableOutput, Shake128, Shake128Reader, Shake256, Shake256Reader};
use shake::{Update, XofReader};

use crate::parameters::{ParameterSet, VERSION};

/// The length of the prefix of every input.
pub const PREFIX_LEN: usize = 16;

/// What a hash is for.
#[derive(Clone, Copy, Debug)]
pub enum Purpose {
    /// All that the prover draws.
    Coins = 0,
    /// The two children of a node.
    Tree = 1,
    /// A party's commitment to its seed.
    Commitment = 2,
    /// A party's share.
    Share = 3,
    /// h₁.
    FirstChallenge = 4,
    /// The positions that h₁ picks.
    Audit = 5,
    /// The digest of a party's output.
    Output = 6,
    /// h₂.
    SecondChallenge = 7,
    /// The parties that h₂ picks.
    Hidden = 8,
}

impl Purpose {
    /// The start of the input. `index` is the number of a party or of a node.
    pub fn prefix(self, set: ParameterSet, repetition: usize, index: usize) -> [u8; PREFIX_LEN] {
        debug_assert!(repetition < 1 << 8 && index < 1 << 16);
        let [low, high] = (index as u16).to_le_bytes();
        let mut prefix = *b"ML-KEM PoP______";
        prefix[10..].copy_from_slice(&[VERSION, set.id(), self as u8, repetition as u8, low, high]);
        prefix
    }

    /// H, for a purpose that belongs to no repetition.
    pub(crate) fn hash(self, set: ParameterSet, parts: &[&[u8]]) -> Stream {
        Stream::new(set, self.prefix(set, 0, 0), parts)
    }
}

/// The output of H, of any length.
pub(crate) enum Stream {
    Shake128(Shake128Reader),
    Shake256(Shake256Reader),
}

impl Stream {
    /// H of the prefix and then of each part.
    pub(crate) fn new(set: ParameterSet, prefix: [u8; PREFIX_LEN], parts: &[&[u8]]) -> Self {
        fn absorb<H: Default + ExtendableOutput + Update>(
            prefix: &[u8],
            parts: &[&[u8]],
        ) -> H::Reader {
            let mut hash = H::default().chain(prefix);
            for part in parts {
                hash.update(part);
            }
            hash.finalize_xof()
        }
        match set.kem() {
            MlKem512 => Self::Shake128(absorb::<Shake128>(&prefix, parts)),
            _ => Self::Shake256(absorb::<Shake256>(&prefix, parts)),
        }
    }

    pub(crate) fn fill(&mut self, bytes: &mut [u8]) {
        match self {
            Self::Shake128(reader) => reader.read(bytes),
            Self::Shake256(reader) => reader.read(bytes),
        }
    }

    pub(crate) fn take(&mut self, len: usize) -> Vec<u8> {
        let mut bytes = vec![0; len];
        self.fill(&mut bytes);
        bytes
    }
}
