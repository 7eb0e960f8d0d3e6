//! The matrix and the secrets, from seeds.

use alloc::vec;
use shake::{ExtendableOutput, Shake128, Update, XofReader};
use zeroize::Zeroizing;

use crate::packing::unpack;
use crate::parameters::{Parameters, packed_len};
use crate::ring::{Vector, vector};

pub(crate) fn shake128(seed: &[u8], out: &mut [u8]) {
    Shake128::default().chain(seed).finalize_xof().read(out);
}

/// `count` polynomials, with uniform coefficients below 2^`bits`.
fn uniform(seed: &[u8], bits: usize, count: usize) -> Vector {
    let mut bytes = Zeroizing::new(vec![0; count * packed_len(bits)]);
    shake128(seed, &mut bytes);
    unpack(bits, count, &bytes)
}

/// A, row after row.
pub(crate) fn matrix(set: Parameters, seed: &[u8]) -> Vector {
    uniform(seed, set.q_bits, set.l * set.l)
}

/// A vector with centred binomial coefficients: of μ coins, the first half less the second.
pub(crate) fn secret(set: Parameters, seed: &[u8; 32]) -> Vector {
    let coins = uniform(seed, set.mu, set.l);
    let half = set.mu >> 1;
    vector(set.l, |k| {
        core::array::from_fn(|i| {
            let mut sum: u16 = 0;
            for bit in 0..half {
                sum = sum.wrapping_add((coins[k][i] >> bit) & 1);
                sum = sum.wrapping_sub((coins[k][i] >> (half + bit)) & 1);
            }
            sum
        })
    })
}
