//! Arithmetic in ℤ[X]/(X²⁵⁶ + 1).
//!
//! Coefficients wrap at 2¹⁶. Every modulus divides that, so nothing is reduced until it is packed.

use alloc::vec::Vec;
use zeroize::Zeroizing;

use crate::parameters::N;

pub(crate) type Polynomial = [u16; N];

/// Polynomials in a row, which are wiped on drop.
pub(crate) type Vector = Zeroizing<Vec<Polynomial>>;

pub(crate) fn vector(length: usize, entry: impl Fn(usize) -> Polynomial) -> Vector {
    Zeroizing::new((0..length).map(entry).collect())
}

/// The sum of a\[k\]·b\[k\].
pub(crate) fn inner_product(a: &[Polynomial], b: &[Polynomial]) -> Polynomial {
    debug_assert!(a.len() == b.len());
    let mut product = Zeroizing::new([0u16; 2 * N]);
    for k in 0..a.len() {
        for i in 0..N {
            for j in 0..N {
                product[i + j] = product[i + j].wrapping_add(a[k][i].wrapping_mul(b[k][j]));
            }
        }
    }
    // X²⁵⁶ = −1
    core::array::from_fn(|i| product[i].wrapping_sub(product[N + i]))
}
