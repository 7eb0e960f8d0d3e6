//! What a proof must not show, and that the key is as FIPS 203 would draw it.

use alloc::vec::Vec;
use ml_kem_spec::parts::{Q, byte_decode_vector, ntt_inverse};

use super::{ATTRIBUTES, SETS, seed, weakened};
use crate::parties::{Parties, Plain, Repetition};
use crate::tree::Tree;
use crate::{ParameterSet, challenges, generate};

#[test]
fn an_opening_gives_every_leaf_but_the_hidden_one() {
    let mut set = ParameterSet::ML_KEM_512_FAST;
    let (salt, len) = (&[9; 32][..], set.seed_len());
    for parties in (2..=33).chain([256]) {
        set.parties = parties;
        let at = Repetition {
            set,
            salt,
            number: 0,
        };
        let whole = Tree::from_root(Plain, at, &[5; 16]);
        let leaves: Vec<&[u8]> = whole.leaves().chunks(len).collect();
        assert_eq!(leaves.len(), parties);
        for hidden in 0..parties {
            let opening = whole.opening(hidden);
            let opened = Tree::from_opening(Plain, at, hidden, &opening).unwrap();
            for (party, leaf) in opened.leaves().chunks(len).enumerate() {
                assert_eq!(
                    leaf == leaves[party],
                    party != hidden,
                    "{parties}, {hidden}"
                );
            }
            // No seed of the opening is the hidden leaf, or gives it from any node above.
            let leaf = parties + hidden;
            for given in opening.chunks(len) {
                for up in 0..=leaf.ilog2() {
                    let down = (0..up).rev().fold(given.to_vec(), |seed, step| {
                        let (purpose, parent) = (crate::hash::Purpose::Tree, leaf >> (step + 1));
                        let children = Plain.hash_seeds(at, purpose, parent, &seed);
                        children[(leaf >> step & 1) * len..][..len].to_vec()
                    });
                    assert_ne!(down, leaves[hidden], "{parties}, {hidden}");
                }
            }
        }
    }
}

/// Two proofs with one sharing would open all its parties between them.
#[test]
fn a_seed_that_is_used_again_gives_an_unrelated_proof() {
    let [fast, small, ..] = SETS.map(weakened);
    let first = generate(fast, &seed(0), ATTRIBUTES);
    for (set, attributes) in [(fast, &b"example.com"[..]), (small, ATTRIBUTES)] {
        let second = generate(set, &seed(0), attributes);
        let pairs = [
            (&first.proof[2..], &second.proof[2..]),
            (&first.decapsulation_key[..], &second.decapsulation_key[..]),
        ];
        for (a, b) in pairs {
            let mut words = a.chunks_exact(8).zip(b.chunks_exact(8));
            assert!(words.all(|(a, b)| a != b || a == [0; 8]));
        }
    }
}

/// Pearson's statistic lies within five standard deviations of its mean.
fn assert_distributed(counts: &[u32], weights: &[u32]) {
    let scale = f64::from(counts.iter().sum::<u32>()) / f64::from(weights.iter().sum::<u32>());
    let statistic: f64 = (counts.iter().zip(weights))
        .map(|(count, weight)| (f64::from(*count), f64::from(*weight) * scale))
        .map(|(count, expected)| (count - expected).powi(2) / expected)
        .sum();
    let freedom = (counts.len() - 1) as f64;
    assert!(
        statistic < freedom + 5.0 * (2.0 * freedom).sqrt(),
        "{statistic}"
    );
}

#[test]
fn the_secret_vector_is_centred_binomial() {
    for set in SETS.map(weakened) {
        let (k, eta) = (set.kem().k(), set.kem().eta_1());
        let mut counts = alloc::vec![0; 2 * eta + 1];
        for number in 0..20 {
            let dk = generate(set, &seed(number), ATTRIBUTES).decapsulation_key;
            for value in byte_decode_vector(k, &dk[..384 * k])
                .iter()
                .flat_map(ntt_inverse)
            {
                counts[usize::from(ml_kem_spec::parts::add(value, eta as u16))] += 1;
            }
        }
        match eta {
            2 => assert_distributed(&counts, &[1, 4, 6, 4, 1]),
            _ => assert_distributed(&counts, &[1, 6, 15, 20, 15, 6, 1]),
        }
    }
}

/// The hidden share is all that masks the values in an offset.
#[test]
fn shares_are_uniform() {
    let set = ParameterSet::ML_KEM_512_SMALL;
    let at = Repetition {
        set,
        salt: &[9; 32],
        number: 0,
    };
    let mut counts = [0; Q as usize];
    for share in Plain.shares(at, Tree::from_root(Plain, at, &[5; 16]).leaves(), None) {
        for element in share.iter() {
            counts[usize::from(*element)] += 1;
        }
    }
    assert_distributed(&counts, &[1; Q as usize]);
}

#[test]
fn the_challenges_are_uniform() {
    for set in SETS {
        let mut positions = alloc::vec![0; set.values()];
        let mut parties = alloc::vec![0; set.parties()];
        for number in 0..300 {
            let picked = challenges::audited_positions(set, &seed(number));
            assert_eq!(picked.iter().filter(|is| **is).count(), set.audited());
            for (count, is_picked) in positions.iter_mut().zip(picked) {
                *count += u32::from(is_picked);
            }
            for party in challenges::hidden_parties(set, &seed(number)) {
                parties[party] += 1;
            }
        }
        for counts in [positions, parties] {
            assert!(!counts.contains(&0), "{set}");
            assert_distributed(&counts, &alloc::vec![1; counts.len()]);
        }
    }
}
