//! Polynomials from and to bytes, least significant bit first. Eight coefficients fill `BITS` bytes.

use std::arch::x86_64::*;

use bytemuck::{must_cast, pod_read_unaligned};

use super::{Lanes, Polynomial};

/// Reading and writing go 16 bytes at a time, so a buffer needs this much room past its end.
pub const SLACK: usize = 16;

/// How to move each of eight coefficients to the top of its lane.
struct Gather {
    /// Shuffles: the two bytes that hold its top, and the byte below them.
    upper: Lanes,
    lower: Lanes,
    /// The power of two that shifts them.
    shift: Lanes,
}

const fn gather(bits: usize) -> Gather {
    // A negative place in a shuffle gives zero.
    let (mut upper, mut lower, mut shift) = ([[0i8; 2]; 16], [[-1i8; 2]; 16], [0i16; 16]);
    let mut lane = 0;
    while lane < 16 {
        let end = (lane % 8 + 1) * bits;
        let bytes = end.div_ceil(8);
        upper[lane] = [bytes as i8 - 2, bytes as i8 - 1];
        lower[lane][0] = bytes as i8 - 3;
        shift[lane] = 1 << (8 * bytes - end);
        lane += 1;
    }
    Gather {
        upper: must_cast(upper),
        lower: must_cast(lower),
        shift: must_cast(shift),
    }
}

#[inline]
fn load(bytes: &[u8], at: usize) -> __m128i {
    pod_read_unaligned(&bytes[at..at + 16])
}

/// Reads the first `32·BITS` bytes as signed coefficients.
#[target_feature(enable = "avx2")]
pub fn unpack<const BITS: usize>(bytes: &[u8]) -> Polynomial {
    let bytes = &bytes[..32 * BITS + SLACK];
    let Gather {
        upper,
        lower,
        shift,
    } = const { gather(BITS) };
    let mut f = [_mm256_setzero_si256(); 16];
    for (i, row) in f.iter_mut().enumerate() {
        let both = _mm256_set_m128i(load(bytes, (2 * i + 1) * BITS), load(bytes, 2 * i * BITS));
        let upper = _mm256_mullo_epi16(_mm256_shuffle_epi8(both, upper), shift);
        let lower = _mm256_mullo_epi16(_mm256_shuffle_epi8(both, lower), shift);
        let top = _mm256_or_si256(upper, _mm256_srli_epi16::<8>(lower));
        *row = _mm256_sra_epi16(top, _mm_cvtsi32_si128(16 - BITS as i32));
    }
    f
}

/// Writes the `BITS` bits of each coefficient that lie below bit `top`. It clobbers the slack.
#[target_feature(enable = "avx2")]
pub fn pack<const BITS: usize>(f: &Polynomial, top: usize, out: &mut [u8]) {
    let out = &mut out[..32 * BITS + SLACK];
    let dropped = _mm_cvtsi32_si128((top - BITS) as i32);
    let mask = _mm256_set1_epi16((1 << BITS) - 1);
    for (i, row) in f.iter().enumerate() {
        let ones = _mm256_and_si256(_mm256_srl_epi16(*row, dropped), mask);
        let twos = _mm256_madd_epi16(ones, _mm256_set1_epi32(1 << (16 + BITS) | 1));
        let odd = _mm256_srli_epi64::<32>(twos);
        let fours = _mm256_or_si256(
            _mm256_blend_epi32::<0xaa>(twos, _mm256_setzero_si256()),
            _mm256_sll_epi64(odd, _mm_cvtsi32_si128(2 * BITS as i32)),
        );
        let fours: [[u64; 2]; 2] = must_cast(fours);
        for (half, [low, high]) in fours.into_iter().enumerate() {
            let eight = u128::from(low) | u128::from(high) << (4 * BITS);
            out[(2 * i + half) * BITS..][..16].copy_from_slice(&eight.to_le_bytes());
        }
    }
}

/// A centred binomial coefficient from each byte: the ones of its low half less those of its high half.
#[target_feature(enable = "avx2")]
pub fn binomial(coins: &[u8; 256]) -> Polynomial {
    // A table in a register, which no address reveals.
    let ones = _mm_setr_epi8(0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4);
    let count = |bytes| _mm_shuffle_epi8(ones, _mm_and_si128(bytes, _mm_set1_epi8(15)));
    let mut f = [_mm256_setzero_si256(); 16];
    for (i, row) in f.iter_mut().enumerate() {
        let bytes = load(coins, 16 * i);
        *row = _mm256_cvtepi8_epi16(_mm_sub_epi8(
            count(bytes),
            count(_mm_srli_epi16::<4>(bytes)),
        ));
    }
    f
}
