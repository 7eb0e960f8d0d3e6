//! The two challenges, and what each picks.

use alloc::{vec, vec::Vec};

use crate::ParameterSet;
use crate::hash::{Purpose, Stream};

/// h₁, on each repetition's N commitments and its packed offset.
///
/// Only the attributes vary in length, and they come last, so no two inputs are the same bytes.
pub(crate) fn first<'a>(
    set: ParameterSet,
    salt: &'a [u8],
    rho: &'a [u8],
    repetitions: impl Iterator<Item = [&'a [u8]; 2]>,
    attributes: &'a [u8],
) -> Vec<u8> {
    let mut parts = vec![salt, rho];
    parts.extend(repetitions.flatten());
    parts.push(attributes);
    (Purpose::FirstChallenge.hash(set, &parts)).take(set.digest_len())
}

/// h₂, on the whole key, the packed audited values, and the digest of each party's output.
pub(crate) fn second(
    set: ParameterSet,
    salt: &[u8],
    h_1: &[u8],
    ek: &[u8],
    audited: &[u8],
    digests: &[Vec<u8>],
) -> Vec<u8> {
    let mut parts = vec![salt, h_1, ek, audited];
    parts.extend(digests.iter().map(Vec::as_slice));
    (Purpose::SecondChallenge.hash(set, &parts)).take(set.digest_len())
}

/// For each of the M positions, whether h₁ picks it. It picks M − σ, uniformly.
pub(crate) fn audited_positions(set: ParameterSet, h_1: &[u8]) -> Vec<bool> {
    let mut stream = Purpose::Audit.hash(set, &[h_1]);
    let mut is_audited = vec![false; set.values()];
    for _ in 0..set.audited() {
        let mut position = below(&mut stream, set.values());
        while is_audited[position] {
            position = below(&mut stream, set.values());
        }
        is_audited[position] = true;
    }
    is_audited
}

/// The party that h₂ hides in each repetition.
pub(crate) fn hidden_parties(set: ParameterSet, h_2: &[u8]) -> Vec<usize> {
    let mut stream = Purpose::Hidden.hash(set, &[h_2]);
    (0..set.repetitions())
        .map(|_| below(&mut stream, set.parties()))
        .collect()
}

/// A uniform number below `bound`, by rejection.
fn below(stream: &mut Stream, bound: usize) -> usize {
    loop {
        let mut bytes = [0; 2];
        stream.fill(&mut bytes);
        let candidate = usize::from(u16::from_le_bytes(bytes)) & (bound.next_power_of_two() - 1);
        if candidate < bound {
            return candidate;
        }
    }
}
