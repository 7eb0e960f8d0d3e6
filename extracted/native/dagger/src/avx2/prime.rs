//! Arithmetic modulo two small primes, on 16 lanes at once, and the tables of their transforms.

use std::arch::x86_64::*;

use bytemuck::must_cast;
use zeroize::Zeroize;

use super::Lanes;

/// Both have a 512th root of unity.
pub const P: [i64; 2] = [7681, 10753];

pub static PRIMES: [Prime; 2] = [Prime::new(P[0]), Prime::new(P[1])];

/// Multiplies by 1/P\[0\] modulo P\[1\].
pub static OVER_FIRST_PRIME: Factor = Factor::constant([power(P[0], P[1] - 2, P[1]); 16], P[1]);

/// A multiplier in Montgomery's method, with its product by 1/p modulo 2¹⁶.
#[derive(Clone, Copy)]
pub struct Factor {
    value: Lanes,
    twisted: Lanes,
}

/// The roots for four layers of butterflies, as a heap: the layer with n blocks has `n..2n`.
pub type Roots = [Factor; 16];

pub struct Prime {
    p: Lanes,
    /// 1/p modulo 2¹⁶.
    inverse: Lanes,
    /// 2¹⁵/p, rounded.
    reciprocal: Lanes,
    /// For the first four layers, and for the last four, which work on the transpose.
    pub roots: [Roots; 2],
    pub inverse_roots: [Roots; 2],
    /// Undoes the 2⁻¹⁶ of one product, and the 256 of the inverse transform.
    pub scale: Factor,
}

const fn power(base: i64, exponent: i64, modulus: i64) -> i64 {
    if exponent == 0 {
        return 1;
    }
    let even = power(base * base % modulus, exponent / 2, modulus);
    if exponent % 2 == 1 {
        even * base % modulus
    } else {
        even
    }
}

const fn inverse_of(p: i64) -> i16 {
    power(p, (1 << 15) - 1, 1 << 16) as i16
}

const fn reciprocal_of(p: i64) -> i64 {
    ((1 << 15) + p / 2) / p
}

/// The largest size of a reduced lane.
pub const fn reduced_bound(p: i64) -> i64 {
    p / 2 + 1 + ((1 << 15) - reciprocal_of(p) * p).abs()
}

/// The largest size of a product, if the lane and the factor have at most these.
pub const fn product_bound(p: i64, lane: i64, factor: i64) -> i64 {
    ((lane * factor) >> 16) + p / 2 + 2
}

impl Factor {
    pub const ZERO: Self = Self::constant([0; 16], P[0]);

    /// Multiplies each lane by its number.
    const fn constant(numbers: [i64; 16], p: i64) -> Self {
        let (mut value, mut twisted) = ([0i16; 16], [0i16; 16]);
        let mut lane = 0;
        while lane < 16 {
            value[lane] = (((numbers[lane] << 16) + p / 2) % p - p / 2) as i16;
            twisted[lane] = value[lane].wrapping_mul(inverse_of(p));
            lane += 1;
        }
        Self {
            value: must_cast(value),
            twisted: must_cast(twisted),
        }
    }
}

impl Zeroize for Factor {
    fn zeroize(&mut self) {
        self.value.zeroize();
        self.twisted.zeroize();
    }
}

/// Block k of the whole transform, counted as in a heap, takes `psi` to the bit reversal of k.
const fn roots_of(psi: i64, p: i64) -> [Roots; 2] {
    let mut roots = [[Factor::ZERO; 16]; 2];
    let mut at: usize = 1;
    while at < 16 {
        let blocks = 1 << at.ilog2();
        let mut inner = [0; 16];
        let mut lane = 0;
        while lane < 16 {
            let k = (16 + lane) * blocks + (at - blocks);
            inner[lane] = power(psi, (k as u8).reverse_bits() as i64, p);
            lane += 1;
        }
        let outer = power(psi, (at as u8).reverse_bits() as i64, p);
        roots[0][at] = Factor::constant([outer; 16], p);
        roots[1][at] = Factor::constant(inner, p);
        at += 1;
    }
    roots
}

impl Prime {
    const fn new(p: i64) -> Self {
        let mut psi = 2;
        while power(psi, 256, p) != p - 1 {
            psi += 1;
        }
        Self {
            p: must_cast([p as i16; 16]),
            inverse: must_cast([inverse_of(p); 16]),
            reciprocal: must_cast([reciprocal_of(p) as i16; 16]),
            roots: roots_of(psi, p),
            inverse_roots: roots_of(power(psi, 511, p), p),
            scale: Factor::constant([1 << 8; 16], p),
        }
    }

    /// The same residues, within [`reduced_bound`].
    #[inline]
    #[target_feature(enable = "avx2")]
    pub fn reduce(&self, a: Lanes) -> Lanes {
        let quotient = _mm256_mulhrs_epi16(a, self.reciprocal);
        _mm256_sub_epi16(a, _mm256_mullo_epi16(quotient, self.p))
    }

    /// A factor that multiplies by `a`/2¹⁶.
    #[inline]
    #[target_feature(enable = "avx2")]
    pub fn factor(&self, a: Lanes) -> Factor {
        let value = self.reduce(a);
        let twisted = _mm256_mullo_epi16(value, self.inverse);
        Factor { value, twisted }
    }

    /// The product, within [`product_bound`].
    #[inline]
    #[target_feature(enable = "avx2")]
    pub fn multiply(&self, a: Lanes, factor: &Factor) -> Lanes {
        let multiple = _mm256_mullo_epi16(a, factor.twisted);
        _mm256_sub_epi16(
            _mm256_mulhi_epi16(a, factor.value),
            _mm256_mulhi_epi16(multiple, self.p),
        )
    }
}
