//! Each algorithm against its definition, and the exchange as a whole.

mod reuse;

extern crate std;

use std::string::ToString;
use std::vec::Vec;
use std::{eprintln, format, fs};

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::magnitudes::magnitudes;
use crate::ring::{Element, Factor, Small, multiply_add, reduce};
use crate::rounding::{cross_round, dbl, rec, round};
use crate::sampling::{Generator, sample};
use crate::tables::{A, THRESHOLDS};
use crate::{BITS_LEN, ELEMENT_LEN, N, Q, decaps, encaps, key_gen};

fn schoolbook(a: &Element, s: &Small, e: &Small) -> Element {
    let mut sums = e.map(i64::from);
    for (i, &a) in a.iter().enumerate() {
        for (j, &s) in s.iter().enumerate() {
            let sign = if i + j < N { 1 } else { -1 };
            sums[(i + j) % N] += sign * i64::from(a) * i64::from(s);
        }
    }
    sums.map(|sum| sum.rem_euclid(Q as i64) as u32)
}

#[test]
fn products_are_those_of_the_definition_even_at_their_largest() {
    let random = sample(&mut Generator::new(&[1; 32]));
    for a in [A, [u32::MAX; N], [u32::MAX - 1; N], [0; N]] {
        for s in [random, [52; N], [-52; N]] {
            assert_eq!(
                multiply_add(&a, &Factor::new(&s), &s),
                schoolbook(&a, &s, &s)
            );
        }
    }
}

#[test]
fn reduction_gives_the_least_residue() {
    for multiple in [-65535, -2, -1, 0, 1, 2, 65535] {
        for x in (-2..=2).map(|offset| multiple * Q as i64 + offset) {
            assert_eq!(i64::from(reduce(x)), x.rem_euclid(Q as i64));
        }
    }
}

/// The numbers around each eighth of a modulus, where some function changes.
fn edges(modulus: u64) -> impl Iterator<Item = u64> {
    (8..16).flat_map(move |i| (0..9).map(move |j| (i * modulus / 8 + j - 4) % modulus))
}

#[test]
fn the_roundings_are_those_of_the_definitions() {
    for u in edges(2 * Q) {
        assert_eq!(u64::from(round(u)), (2 * u + Q) / (2 * Q) % 2);
        assert_eq!(u64::from(cross_round(u)), 2 * u / Q % 2);
        assert_eq!(rec(u, 0) == 1, (3 * Q..7 * Q).contains(&(4 * u)));
        assert_eq!(rec(u, 1) == 1, (Q..5 * Q).contains(&(4 * u)));
    }
    let coins = [[0, 0], [1, 1], [0, 1], [1, 0]];
    assert_eq!(coins.map(|coins| dbl(0, coins)), [0, 0, 1, 2 * Q - 1]);
}

#[test]
fn reconciliation_bears_an_error_of_nearly_an_eighth_of_q() {
    let agrees = |v: u64, error: u64, coins| {
        let u = dbl(v as u32, coins);
        rec(2 * ((v + error) % Q), cross_round(u)) == round(u)
    };
    let all_agree = |error| {
        edges(Q).all(|v| {
            [[0, 0], [0, 1], [1, 0]]
                .iter()
                .all(|&coins| agrees(v, error, coins))
        })
    };
    assert!(all_agree(0) && all_agree(Q / 8 - 1) && all_agree(Q - (Q / 8 - 1)));
    assert!(!all_agree(Q / 8 + 2) && !all_agree(Q - (Q / 8 + 2)));
}

#[test]
fn a_magnitude_is_how_many_thresholds_the_draw_reaches() {
    // Each threshold, the draws just below it, and each with any one bit changed.
    let mut draws = Vec::from([[0; 3]]);
    for threshold @ [high, middle, low] in THRESHOLDS {
        let most = u64::MAX;
        draws.extend([
            threshold,
            [high, middle, low - 1],
            [high, middle - 1, most],
            [high - 1, most, most],
        ]);
        draws.extend((0..192).map(|bit| {
            core::array::from_fn(|word| threshold[word] ^ u64::from(word == bit / 64) << (bit % 64))
        }));
    }
    for draws in draws.chunks(N) {
        let found = magnitudes(|i, word| draws[i % draws.len()][word]);
        for (draw, magnitude) in draws.iter().zip(found) {
            let reached = THRESHOLDS.iter().filter(|&threshold| draw >= threshold);
            assert_eq!(magnitude as usize, reached.count(), "{draw:x?}");
        }
    }
}

/// The chance of x, with σ = 8 / √(2π).
fn gaussian(x: i32) -> f64 {
    (-core::f64::consts::PI * f64::from(x * x) / 64.0).exp() / 8.0
}

#[test]
fn each_threshold_leaves_the_tail_of_the_gaussian() {
    for (i, threshold) in (0..).zip(THRESHOLDS) {
        let left = (threshold.iter()).fold(0.0, |sum, word| sum * 2_f64.powi(64) + !word as f64);
        let tail = 2_f64.powi(193) * (i + 1..80).map(gaussian).sum::<f64>();
        assert!((left - tail).abs() <= 1.0 + tail * 1e-12, "threshold {i}");
    }
}

#[test]
fn samples_follow_the_gaussian() {
    let mut generator = Generator::new(&[2; 32]);
    let samples = Vec::from_iter((0..100).flat_map(|_| sample(&mut generator)));
    for x in -12..=12 {
        let found = samples.iter().filter(|&&s| i32::from(s) == x).count() as f64;
        let expected = gaussian(x) * samples.len() as f64;
        assert!(
            (found - expected).abs() < 4.0 * expected.sqrt(),
            "{x}: {found}"
        );
    }
}

#[test]
fn the_tables_are_the_authors() {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../../../shared/data/bcns15");
    let read = |name| fs::read_to_string(format!("{folder}/{name}"));
    let (Ok(a), Ok(cdf)) = (read("a.hex"), read("cdf.hex")) else {
        return eprintln!("skipped: ../shared/data/bcns15 is absent");
    };
    assert!(a.lines().eq(A.iter().map(|word| format!("{word:08x}"))));
    let lines = THRESHOLDS.map(|[x, y, z]| format!("{x:016x}{y:016x}{z:016x}"));
    assert!(cdf.lines().eq(lines));
}

#[test]
fn a_wrong_length_is_named() {
    let cause = |element: &[u8], hint: &[u8]| {
        let result = decaps(key_gen(&[3; 32]).1, element, hint);
        result.err().map(|error| error.to_string())
    };
    assert_eq!(
        cause(&[0; ELEMENT_LEN + 1], &[0; BITS_LEN]).as_deref(),
        Some("the ring element has 4097 bytes, and must have 4096")
    );
    assert_eq!(
        cause(&[0; ELEMENT_LEN], &[]).as_deref(),
        Some("the hint has 0 bytes, and must have 128")
    );
    assert!(encaps(&[0; ELEMENT_LEN - 1], &[4; 32]).is_err());
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 64,
        rng_seed: RngSeed::Fixed(15),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn both_sides_get_one_key_and_another_secret_does_not(seeds: [[u8; 32]; 3]) {
        let (b, s) = key_gen(&seeds[0]);
        let (reply, key) = encaps(&b, &seeds[1])?;
        prop_assert_eq!(&decaps(s, &reply.element, &reply.hint)?, &key);
        prop_assert_ne!(&decaps(key_gen(&seeds[2]).1, &reply.element, &reply.hint)?, &key);
    }
}
