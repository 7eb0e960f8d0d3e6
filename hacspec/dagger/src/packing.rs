//! Polynomials as bytes: a fixed number of bits to a coefficient, least significant first.

use crate::parameters::N;
use crate::ring::{Polynomial, Vector, vector};

/// Writes the low `bits` bits of each coefficient into `out`, which must be all zero.
pub(crate) fn pack(bits: usize, polynomials: &[Polynomial], out: &mut [u8]) {
    debug_assert!(bits <= 16 && out.len() == polynomials.len() * 32 * bits);
    for (index, coefficient) in polynomials.as_flattened().iter().enumerate() {
        for bit in 0..bits {
            let at = index * bits + bit;
            out[at >> 3] |= (((coefficient >> bit) & 1) as u8) << (at & 7);
        }
    }
}

/// Reads `count` polynomials, with coefficients below 2^`bits`.
pub(crate) fn unpack(bits: usize, count: usize, bytes: &[u8]) -> Vector {
    debug_assert!(bits <= 16 && bytes.len() == count * 32 * bits);
    vector(count, |k| {
        core::array::from_fn(|i| {
            let mut coefficient = 0;
            for bit in 0..bits {
                let at = (k * N + i) * bits + bit;
                coefficient |= u16::from((bytes[at >> 3] >> (at & 7)) & 1) << bit;
            }
            coefficient
        })
    })
}
