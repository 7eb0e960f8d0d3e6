//! Keys to start from, and ways to damage them.

use kemtls_kem::{Backend, ParameterSet};
use sha3::{Digest, Sha3_256};

pub const BACKENDS: [Backend; 2] = [Backend::Fast, Backend::Spec];

pub const Q: u16 = 3329;

/// The encapsulation key and the expanded decapsulation key for the seed d ‖ z.
pub fn key_pair(set: ParameterSet, seed: &[u8; 64]) -> (Vec<u8>, Vec<u8>) {
    let (halves, _) = seed.as_chunks();
    let (ek, dk) = ml_kem_spec::key_gen(set, &halves[0], &halves[1]);
    (ek, dk.to_vec())
}

/// The number of 12-bit coefficients at the start of either key.
pub fn coefficient_count(set: ParameterSet) -> usize {
    (set.encapsulation_key_len() - 32) * 8 / 12
}

/// Overwrites one 12-bit coefficient of either key.
pub fn set_coefficient(key: &mut [u8], index: usize, value: u16) {
    let (at, shift) = (12 * index / 8, 12 * index % 8);
    let old = u16::from_le_bytes([key[at], key[at + 1]]);
    let new = (old & !(0xfff << shift)) | (value << shift);
    key[at..at + 2].copy_from_slice(&new.to_le_bytes());
}

/// `dk` with another encapsulation key inside, and a hash that matches it.
pub fn with_encapsulation_key(dk: &[u8], ek: &[u8]) -> Vec<u8> {
    let (dk_pke, z) = (&dk[..ek.len() - 32], &dk[dk.len() - 32..]);
    [dk_pke, ek, &Sha3_256::digest(ek), z].concat()
}
