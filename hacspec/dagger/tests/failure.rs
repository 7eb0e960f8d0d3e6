//! How often decryption fails. `--nocapture` prints the figures.
//!
//! A bit is lost if its noise reaches q/4. That noise is a sum of 2·l·n products, each of a
//! secret coefficient and a rounding error, and of the error from sending only the top bits.
//! As in the analysis of Saber, they are all taken to be independent.

use dagger_spec::{Parameters, pke};
use sha3::{Digest, Sha3_256};

const L: usize = 3;
const Q_BITS: usize = 13;
const MU: usize = 8;
const NEGLIGIBLE: f64 = 1e-70;

/// The probability of each integer from `least` up.
#[derive(Clone)]
struct Law {
    least: i64,
    weights: Vec<f64>,
}

impl Law {
    /// The error of rounding off this many bits.
    fn rounding(bits: usize) -> Self {
        let size = 1 << bits;
        Self {
            least: -(size as i64) / 2,
            weights: vec![1.0 / size as f64; size],
        }
    }

    fn values(&self) -> impl Iterator<Item = (i64, f64)> {
        (self.least..).zip(self.weights.iter().copied())
    }

    fn plus(&self, other: &Self) -> Self {
        let mut weights = vec![0.0; self.weights.len() + other.weights.len()];
        for (i, a) in self.weights.iter().enumerate() {
            for (sum, b) in weights[i..].iter_mut().zip(&other.weights) {
                *sum += a * b;
            }
        }
        let first = weights.iter().position(|w| *w > NEGLIGIBLE).unwrap();
        let last = weights.iter().rposition(|w| *w > NEGLIGIBLE).unwrap();
        Self {
            least: self.least + other.least + first as i64,
            weights: weights[first..=last].to_vec(),
        }
    }

    fn times(&self, other: &Self) -> Self {
        let reach = |law: &Self| law.values().map(|(x, _)| x.abs()).max().unwrap();
        let most = reach(self) * reach(other);
        let mut weights = vec![0.0; 2 * most as usize + 1];
        for (x, a) in self.values() {
            for (y, b) in other.values() {
                weights[(x * y + most) as usize] += a * b;
            }
        }
        Self {
            least: -most,
            weights,
        }
    }

    /// The sum of `count` independent draws.
    fn summed(&self, count: usize) -> Self {
        if count == 1 {
            return self.clone();
        }
        let half = self.summed(count / 2);
        let even = half.plus(&half);
        if count % 2 == 1 {
            even.plus(self)
        } else {
            even
        }
    }
}

fn bit_failure(p_bits: usize, t_bits: usize) -> f64 {
    let coin_less_coin = Law {
        least: -1,
        weights: vec![0.25, 0.5, 0.25],
    };
    let product = coin_less_coin
        .summed(MU / 2)
        .times(&Law::rounding(Q_BITS - p_bits));
    let noise = product
        .summed(2 * L * 256)
        .plus(&Law::rounding(Q_BITS - t_bits));
    let quarter = 1 << (Q_BITS - 2);
    noise
        .values()
        .filter(|(x, _)| !(-quarter..quarter).contains(x))
        .map(|(_, w)| w)
        .sum()
}

/// By the union bound over the 256 bits.
fn log2_failure(p_bits: usize, t_bits: usize) -> f64 {
    (256.0 * bit_failure(p_bits, t_bits)).log2()
}

#[test]
fn the_failure_probabilities_are_the_published_ones() {
    assert_eq!(
        Parameters::new(L, Q_BITS, 9, 3, MU),
        Some(Parameters::DAGGER)
    );
    assert_eq!(
        Parameters::new(L, Q_BITS, 10, 4, MU),
        Some(Parameters::SABER)
    );
    let (dagger, saber) = (log2_failure(9, 3), log2_failure(10, 4));
    println!("Dagger fails with probability 2^{dagger:.2}, and Saber with 2^{saber:.2}");
    assert!((dagger + 25.25).abs() < 0.05, "{dagger}");
    assert!((saber + 136.0).abs() < 0.5, "{saber}");
}

#[test]
fn the_code_loses_as_many_bits_as_computed_where_that_can_be_counted() {
    let (p_bits, t_bits, trials) = (8, 2, 600u32);
    let set = Parameters::new(L, Q_BITS, p_bits, t_bits, MU).unwrap();
    let mut lost = 0;
    for trial in 0..trials {
        let seed = |purpose: u32| Sha3_256::digest((4 * trial + purpose).to_le_bytes()).into();
        let (pk, sk) = pke::key_gen(set, &seed(0), &seed(1));
        let message: [u8; 32] = seed(2);
        let ct = pke::encrypt(set, &pk, &message, &seed(3)).unwrap();
        let read = pke::decrypt(set, &sk, &ct).unwrap();
        lost += message
            .iter()
            .zip(*read)
            .map(|(a, b)| (a ^ b).count_ones())
            .sum::<u32>();
    }
    let expected = f64::from(256 * trials) * bit_failure(p_bits, t_bits);
    println!(
        "with p = 2^{p_bits} and T = 2^{t_bits}, {lost} bits were lost and {expected:.0} expected"
    );
    assert!(expected > 400.0);
    assert!((f64::from(lost) - expected).abs() < 4.0 * expected.sqrt());
}
