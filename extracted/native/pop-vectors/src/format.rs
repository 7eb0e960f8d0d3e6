//! The objects of the file.

use kemproof_vector_files::{Hex, objects, vectors};
use serde::{Deserialize, Serialize};

pub const VERSION: u64 = 1;

objects! {
    File {
        version: u64,
        proofs: Vec<Proof>,
        rejections: Vec<Rejection>,
    }

    Proof {
        name: String,
        inputs: Inputs,
        inputs_sha3_256: Option<Hex>,
        expected: Outcome,
    }
    Inputs {
        parameter_set: String,
        seed: Hex,
        attributes: Hex,
        whole_proof: bool,
    }
    Outcome {
        salt: Hex,
        first_offset_starts: Hex,
        h1: Hex,
        encapsulation_key: Hex,
        decapsulation_key_sha3_256: Hex,
        h2: Hex,
        proof_length: usize,
        proof_sha3_256: Hex,
        proof: Option<Hex>,
    }

    Rejection {
        name: String,
        description: String,
        inputs: Damage,
        inputs_sha3_256: Option<Hex>,
        expected: Refusal,
    }
    Damage {
        base: String,
        changes: Vec<Change>,
    }
    Refusal {
        reason: String,
    }
}

/// What a verifier is given in place of the base's.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Change {
    Attributes(Hex),
    EncapsulationKey(Hex),
    Proof(Hex),
    ProofByte { at: usize, xor: u8 },
    ProofEnd { remove: usize, append: Hex },
}

vectors!(inputs_sha3_256: Proof => Outcome, Rejection => Refusal);
