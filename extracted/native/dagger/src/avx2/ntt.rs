//! Inner products in ℤ\[X\]/(X²⁵⁶ + 1), of a public vector and a small secret one.
//!
//! Dagger's moduli are powers of two, and have no number-theoretic transform. But the product over
//! the integers is small, so its residues modulo two primes that have one give it exactly.

use std::arch::x86_64::*;

use super::prime::{
    Factor, OVER_FIRST_PRIME, P, PRIMES, Prime, Roots, product_bound, reduced_bound,
};
use super::{Lanes, Polynomial};

/// The length of a vector.
pub const L: usize = 3;

/// The largest sizes of a public and of a secret coefficient.
const PUBLIC_BOUND: i64 = 1 << 12;
const SECRET_BOUND: i64 = 4;

/// A secret polynomial's transforms, modulo each prime.
pub type Transformed = [[Factor; 16]; 2];

/// Follows the functions below with the largest size of a lane, and fails if one could overflow.
const fn residue_bound(p: i64) -> i64 {
    const fn fits(bound: i64) -> i64 {
        assert!(bound < 1 << 15);
        bound
    }
    const fn after_four_layers(p: i64, mut bound: i64) -> i64 {
        let mut layer = 0;
        while layer < 4 {
            bound = fits(bound + product_bound(p, bound, p / 2));
            layer += 1;
        }
        bound
    }
    let reduced = reduced_bound(p);
    after_four_layers(p, PUBLIC_BOUND);
    fits(L as i64 * product_bound(p, after_four_layers(p, reduced), reduced));
    // Two inverse layers, which start reduced.
    let product = product_bound(p, 2 * reduced, p / 2);
    let last = fits(
        2 * if product > 2 * reduced {
            product
        } else {
            2 * reduced
        },
    );
    product_bound(p, last, p / 2)
}

// In `join`, the true multiple and the computed one agree modulo P[1] and differ by less.
const _: () = {
    let (first, second) = (residue_bound(P[0]), residue_bound(P[1]));
    let true_multiple = (L as i64 * 256 * PUBLIC_BOUND * SECRET_BOUND + first) / P[0] + 1;
    assert!(true_multiple + product_bound(P[1], first + second, P[1] / 2) < P[1]);
};

/// The butterflies between rows that lie `DISTANCE` apart.
#[inline]
#[target_feature(enable = "avx2")]
fn layer<const DISTANCE: usize>(prime: &Prime, f: &mut Polynomial, roots: &Roots) {
    for pair in 0..8 {
        let block = pair / DISTANCE;
        let (low, high) = (pair + block * DISTANCE, pair + (block + 1) * DISTANCE);
        let t = prime.multiply(f[high], &roots[8 / DISTANCE + block]);
        (f[low], f[high]) = (_mm256_add_epi16(f[low], t), _mm256_sub_epi16(f[low], t));
    }
}

#[inline]
#[target_feature(enable = "avx2")]
fn inverse_layer<const DISTANCE: usize>(prime: &Prime, f: &mut Polynomial, roots: &Roots) {
    for pair in 0..8 {
        let block = pair / DISTANCE;
        let (low, high) = (pair + block * DISTANCE, pair + (block + 1) * DISTANCE);
        let difference = _mm256_sub_epi16(f[low], f[high]);
        f[low] = _mm256_add_epi16(f[low], f[high]);
        f[high] = prime.multiply(difference, &roots[8 / DISTANCE + block]);
    }
}

#[inline]
#[target_feature(enable = "avx2")]
fn reduce(prime: &Prime, f: &mut Polynomial) {
    for row in f {
        *row = prime.reduce(*row);
    }
}

#[target_feature(enable = "avx2")]
fn four_layers(prime: &Prime, f: &mut Polynomial, roots: &Roots) {
    layer::<8>(prime, f, roots);
    layer::<4>(prime, f, roots);
    layer::<2>(prime, f, roots);
    layer::<1>(prime, f, roots);
}

#[target_feature(enable = "avx2")]
fn four_inverse_layers(prime: &Prime, f: &mut Polynomial, roots: &Roots) {
    reduce(prime, f);
    inverse_layer::<1>(prime, f, roots);
    inverse_layer::<2>(prime, f, roots);
    reduce(prime, f);
    inverse_layer::<4>(prime, f, roots);
    inverse_layer::<8>(prime, f, roots);
}

/// Swaps rows and lanes, so that the last four layers too work between whole rows.
#[target_feature(enable = "avx2")]
fn transpose(f: &mut Polynomial) {
    // Three rounds of interleaving transpose each of the four blocks of 8 by 8.
    for rows in f.as_chunks_mut::<8>().0 {
        for _ in 0..3 {
            let before = *rows;
            for i in 0..4 {
                rows[2 * i] = _mm256_unpacklo_epi16(before[i], before[i + 4]);
                rows[2 * i + 1] = _mm256_unpackhi_epi16(before[i], before[i + 4]);
            }
        }
    }
    for i in 0..8 {
        (f[i], f[i + 8]) = (
            _mm256_permute2x128_si256::<0x20>(f[i], f[i + 8]),
            _mm256_permute2x128_si256::<0x31>(f[i], f[i + 8]),
        );
    }
}

#[inline]
#[target_feature(enable = "avx2")]
fn forward(prime: &Prime, mut f: Polynomial) -> Polynomial {
    four_layers(prime, &mut f, &prime.roots[0]);
    reduce(prime, &mut f);
    transpose(&mut f);
    four_layers(prime, &mut f, &prime.roots[1]);
    f
}

/// The integer with these two residues, modulo 2¹⁶.
#[inline]
#[target_feature(enable = "avx2")]
fn join(first: Lanes, second: Lanes) -> Lanes {
    let multiple = PRIMES[1].multiply(_mm256_sub_epi16(second, first), &OVER_FIRST_PRIME);
    let p = _mm256_set1_epi16(P[0] as i16);
    _mm256_add_epi16(first, _mm256_mullo_epi16(multiple, p))
}

/// No coefficient of `s` may be larger in size than 4.
#[target_feature(enable = "avx2")]
pub fn transform(s: &Polynomial, out: &mut Transformed) {
    for (prime, factors) in PRIMES.iter().zip(out) {
        for (factor, row) in factors.iter_mut().zip(&forward(prime, *s)) {
            *factor = prime.factor(*row);
        }
    }
}

/// The sum of `a[k]·s[k]`, modulo 2¹⁶. No coefficient of `a` may be larger in size than 2¹².
#[target_feature(enable = "avx2")]
pub fn inner_product(a: &[Polynomial; L], s: &[Transformed; L]) -> Polynomial {
    let mut sums = [[_mm256_setzero_si256(); 16]; 2];
    for (which, (prime, sum)) in PRIMES.iter().zip(&mut sums).enumerate() {
        for (a, s) in a.iter().zip(s) {
            let a = forward(prime, *a);
            for i in 0..16 {
                sum[i] = _mm256_add_epi16(sum[i], prime.multiply(a[i], &s[which][i]));
            }
        }
        four_inverse_layers(prime, sum, &prime.inverse_roots[1]);
        transpose(sum);
        four_inverse_layers(prime, sum, &prime.inverse_roots[0]);
        for row in sum {
            *row = prime.multiply(*row, &prime.scale);
        }
    }
    let [mut product, second] = sums;
    for (row, second) in product.iter_mut().zip(second) {
        *row = join(*row, second);
    }
    product
}

#[cfg(test)]
mod tests {
    use std::array::from_fn;

    use bytemuck::must_cast;

    use super::*;

    fn schoolbook(a: &[i16; 256], s: &[i16; 256]) -> [i16; 256] {
        from_fn(|k| {
            let term = |i: usize| {
                let sign = if i <= k { 1 } else { -1 };
                sign * i64::from(a[i]) * i64::from(s[(k + 256 - i) % 256])
            };
            (L as i64 * (0..256).map(term).sum::<i64>()) as i16
        })
    }

    /// Random keys come nowhere near the bounds.
    #[test]
    fn the_largest_coefficients_give_the_exact_product() {
        if !is_x86_feature_detected!("avx2") {
            return;
        }
        let waves = |high: i16, low: i16| {
            let wave = move |mask: usize| from_fn(|i| if i & mask == 0 { high } else { low });
            [0, 1, 8, 16, 128, 255].map(wave)
        };
        for a in [waves(-4096, 4095), waves(4095, -4096)].as_flattened() {
            for s in [waves(4, -4), waves(-4, 4)].as_flattened() {
                let mut transformed = [[Factor::ZERO; 16]; 2];
                // SAFETY: there is AVX2.
                let product: [i16; 256] = must_cast(unsafe {
                    transform(&must_cast(*s), &mut transformed);
                    inner_product(&[must_cast(*a); L], &[transformed; L])
                });
                assert_eq!(product, schoolbook(a, s));
            }
        }
    }
}
