//! Tests that need the prover's steps, or a parameter set that is too weak to offer.

#![expect(clippy::unwrap_used, reason = "a test fails by panicking")]

extern crate std;

mod cheating;
mod fields;
mod secrecy;
mod soundness;

use crate::ParameterSet;

const ATTRIBUTES: &[u8] = b"example.org";

/// One set of each size of key, and one of each number of parties.
const SETS: [ParameterSet; 4] = [
    ParameterSet::ML_KEM_512_FAST,
    ParameterSet::ML_KEM_512_SMALL,
    ParameterSet::ML_KEM_768_FAST,
    ParameterSet::ML_KEM_1024_FAST,
];

/// The set with 3 parties and 2 repetitions, in which a cheat often gets through.
fn weakened(mut set: ParameterSet) -> ParameterSet {
    (set.parties, set.repetitions) = (3, 2);
    set
}

fn seed(number: u16) -> [u8; crate::SEED_LEN] {
    let mut seed = [0; crate::SEED_LEN];
    seed[..2].copy_from_slice(&number.to_le_bytes());
    seed
}
