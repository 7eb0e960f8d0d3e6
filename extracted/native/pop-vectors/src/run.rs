//! Runs one vector.

use kemproof_vector_files::Hex;
use kemtls_kem::Backend;
use kemtls_pop::{Error, Generated, ParameterSet, SEED_LEN};
use serde::Serialize;
use sha3::{Digest, Sha3_256};

use crate::format::{Change, Inputs, Outcome, Refusal};

/// Where the fields of a proof start.
pub struct Layout {
    pub salt: usize,
    pub h1: usize,
    pub h2: usize,
    pub audited: usize,
    pub offset: usize,
    pub commitment: usize,
    pub opening: usize,
}

impl Layout {
    /// The last three are those of the first repetition.
    pub fn of(set: ParameterSet) -> Self {
        let [salt, h1, h2, audited] = [0, 1, 2, 3].map(|i| 2 + i * set.digest_len());
        let offset = audited + set.audited_len();
        let commitment = offset + set.offset_len();
        let opening = commitment + set.digest_len();
        Self {
            salt,
            h1,
            h2,
            audited,
            offset,
            commitment,
            opening,
        }
    }
}

fn sha3(bytes: &[u8]) -> Hex {
    Hex(Sha3_256::digest(bytes).to_vec())
}

pub fn checksum(inputs: &impl Serialize) -> Hex {
    sha3(&serde_json::to_vec(inputs).expect("no map has keys that are not text"))
}

/// A key and its proof, as a vector's inputs give them.
pub struct Run {
    backend: Backend,
    pub set: ParameterSet,
    inputs: Inputs,
    pub made: Generated,
}

impl Run {
    pub fn new(backend: Backend, inputs: &Inputs) -> Result<Self, String> {
        let name = &inputs.parameter_set;
        let set = (ParameterSet::ALL.into_iter())
            .find(|set| set.name() == name)
            .ok_or_else(|| format!("no parameter set is named {name:?}"))?;
        let seed = (inputs.seed.0.as_slice().try_into())
            .map_err(|_| format!("the seed must have {SEED_LEN} bytes"))?;
        let made = match backend {
            Backend::Fast => kemtls_pop::generate(set, seed, &inputs.attributes.0),
            Backend::Spec => ml_kem_pop_spec::generate(set, seed, &inputs.attributes.0),
        };
        let inputs = inputs.clone();
        Ok(Self {
            backend,
            set,
            inputs,
            made,
        })
    }

    /// The values that the vector lists, if the proof verifies.
    pub fn outcome(&self) -> Result<Outcome, String> {
        self.verdict(&[])?.map_err(|error| error.to_string())?;
        let (proof, at) = (&self.made.proof[..], Layout::of(self.set));
        Ok(Outcome {
            salt: proof[at.salt..at.h1].into(),
            first_offset_starts: proof[at.offset..][..24].into(),
            h1: proof[at.h1..at.h2].into(),
            encapsulation_key: self.made.encapsulation_key[..].into(),
            decapsulation_key_sha3_256: sha3(&self.made.decapsulation_key),
            h2: proof[at.h2..at.audited].into(),
            proof_length: proof.len(),
            proof_sha3_256: sha3(proof),
            proof: self.inputs.whole_proof.then(|| proof.into()),
        })
    }

    /// Why the verifier refuses the proof after these changes.
    pub fn refusal(&self, changes: &[Change]) -> Result<Refusal, String> {
        let reason = match self.verdict(changes)? {
            Ok(()) => return Err("the proof verifies".to_owned()),
            Err(Error::Key(_)) => "key",
            Err(Error::Version(_)) => "version",
            Err(Error::UnknownParameterSet(_) | Error::OtherParameterSet(_)) => "parameter set",
            Err(Error::NoHeader | Error::Length { .. }) => "length",
            Err(Error::NotCanonical) => "encoding",
            Err(Error::OutOfRange) => "range",
            Err(Error::FirstChallenge) => "h1",
            Err(Error::SecondChallenge) => "h2",
        };
        Ok(Refusal {
            reason: reason.to_owned(),
        })
    }

    fn verdict(&self, changes: &[Change]) -> Result<Result<(), Error>, String> {
        let (mut ek, mut attributes) = (&self.made.encapsulation_key, &self.inputs.attributes.0);
        let mut proof = self.made.proof.clone();
        for change in changes {
            match change {
                Change::Attributes(other) => attributes = &other.0,
                Change::EncapsulationKey(other) => ek = &other.0,
                Change::Proof(other) => proof.clone_from(&other.0),
                Change::ProofByte { at, xor } => {
                    *(proof.get_mut(*at)).ok_or(format!("the proof has no byte {at}"))? ^= xor;
                }
                Change::ProofEnd { remove, append } => {
                    proof.truncate(proof.len().saturating_sub(*remove));
                    proof.extend(&append.0);
                }
            }
        }
        Ok(match self.backend {
            Backend::Fast => kemtls_pop::verify(self.set, ek, attributes, &proof),
            Backend::Spec => ml_kem_pop_spec::verify(self.set, ek, attributes, &proof),
        })
    }
}
