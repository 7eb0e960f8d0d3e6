//! Integers modulo q, each held as its representative in `0..q`.
//!
//! A division instruction takes a time that depends on its operands, so everything here rests on
//! [`divide_by_q`], which multiplies instead.

use crate::parameters::Q;

const BARRETT_SHIFT: u32 = 40;
const BARRETT_MULTIPLIER: u64 = (1u64 << BARRETT_SHIFT).div_ceil(Q as u64);

/// ⌊x / q⌋ by Barrett's method.
///
/// The multiplier exceeds 2⁴⁰/q by less than 1, so for x < 2²⁸ the estimate exceeds x/q by less
/// than 2⁻¹² < 1/q. Its floor is therefore exact and needs no correcting step.
const fn divide_by_q(x: u32) -> u32 {
    debug_assert!(x < 1 << 28);
    ((x as u64 * BARRETT_MULTIPLIER) >> BARRETT_SHIFT) as u32
}

/// x mod q.
pub(crate) const fn reduce(x: u32) -> u16 {
    debug_assert!(x < 1 << 28);
    (x - divide_by_q(x) * Q as u32) as u16
}

/// a + b mod q.
pub const fn add(a: u16, b: u16) -> u16 {
    debug_assert!(a < Q && b < Q);
    reduce(a as u32 + b as u32)
}

/// a − b mod q.
pub const fn sub(a: u16, b: u16) -> u16 {
    debug_assert!(a < Q && b < Q);
    reduce(a as u32 + Q as u32 - b as u32)
}

/// a · b mod q.
pub(crate) const fn mul(a: u16, b: u16) -> u16 {
    debug_assert!(a < Q && b < Q);
    reduce(a as u32 * b as u32)
}

/// Compress_d, equation 4.7: (2ᵈ/q) · x, rounded, modulo 2ᵈ.
pub(crate) const fn compress(d: usize, x: u16) -> u16 {
    debug_assert!(1 <= d && d < 12 && x < Q);
    let rounded = divide_by_q(((x as u32) << d) + (Q as u32 >> 1));
    (rounded & ((1 << d) - 1)) as u16
}

/// Decompress_d, equation 4.8: (q/2ᵈ) · y, rounded.
pub(crate) const fn decompress(d: usize, y: u16) -> u16 {
    debug_assert!(1 <= d && d < 12 && y < 1 << d);
    ((Q as u32 * y as u32 + (1 << (d - 1))) >> d) as u16
}

#[cfg(test)]
#[expect(
    clippy::integer_division_remainder_used,
    reason = "real division is the oracle"
)]
mod tests {
    use super::*;

    const MODULUS: u32 = Q as u32;

    // The estimate is monotonic, so it is right everywhere if it is right on both sides of each step.
    #[test]
    fn barrett_division_is_exact_on_its_whole_domain() {
        let steps = (MODULUS..1 << 28).step_by(Q.into());
        for x in steps.flat_map(|x| [x - 1, x]).chain([0, (1 << 28) - 1]) {
            assert_eq!(divide_by_q(x), x / MODULUS, "x = {x}");
        }
    }

    #[test]
    fn compression_rounds_to_the_nearest_integer() {
        for d in 1..12 {
            for x in 0..Q {
                let nearest = ((u32::from(x) << (d + 1)) + MODULUS) / (2 * MODULUS);
                assert_eq!(
                    u32::from(compress(d, x)),
                    nearest % (1 << d),
                    "d = {d}, x = {x}"
                );
            }
        }
    }

    #[test]
    fn compression_undoes_decompression() {
        for d in 1..12 {
            for y in 0..1 << d {
                assert!(decompress(d, y) < Q, "d = {d}, y = {y}");
                assert_eq!(compress(d, decompress(d, y)), y, "d = {d}");
            }
        }
    }
}
