//! Four SHAKEs at once (FIPS 202). Input and output are vectors with one word of each.

use std::arch::x86_64::*;

use ml_kem_pop_spec::ParameterSet;
use ml_kem_pop_spec::parts::{PREFIX_LEN, Purpose, Repetition};
use ml_kem_spec::ParameterSet::MlKem512;
use zeroize::Zeroizing;

use super::lanes::Lanes;

/// The word at (x, y) has the index x + 5y.
type State = [Lanes; 25];

/// The words in a block of SHAKE128, which has the larger blocks.
pub(super) const MAX_RATE: usize = 21;

pub(super) const PREFIX_WORDS: usize = PREFIX_LEN / 8;

/// The offsets of ρ: section 3.2.2.
const ROTATIONS: [i32; 25] = {
    let mut offsets = [0; 25];
    let (mut x, mut y, mut t) = (1, 0, 0);
    while t < 24 {
        offsets[x + 5 * y] = (t + 1) * (t + 2) / 2 % 64;
        (x, y, t) = (y, (2 * x + 3 * y) % 5, t + 1);
    }
    offsets
};

/// The constants of ι: section 3.2.5.
const ROUND_CONSTANTS: [i64; 24] = {
    let mut constants = [0; 24];
    let (mut register, mut t) = (1u8, 0);
    while t < 7 * 24 {
        constants[t / 7] |= ((register & 1) as i64) << ((1 << (t % 7)) - 1);
        register = (register << 1) ^ ((register >> 7) * 0x71);
        t += 1;
    }
    constants
};

/// The body for each of 0 to 4, as a constant.
macro_rules! five {
    ($i:ident => $body:expr) => {
        five!($i => $body; 0 1 2 3 4)
    };
    ($i:ident => $body:expr; $($value:literal)*) => {
        [$({
            const $i: usize = $value;
            $body
        }),*]
    };
}

macro_rules! rotate {
    ($word:expr, $by:expr) => {{
        let word = $word;
        _mm256_or_si256(
            _mm256_slli_epi64::<{ $by }>(word),
            _mm256_srli_epi64::<{ 64 - $by }>(word),
        )
    }};
}

/// θ, ρ, π, χ and ι, one row of the result at a time. It is not inlined: there are too few
/// registers for a state, and the compiler spills more if it tries to keep one there.
#[inline(never)]
#[target_feature(enable = "avx2")]
fn round(a: &State, constant: i64, out: &mut State) {
    let xor = |a, b| _mm256_xor_si256(a, b);
    let c = five!(X => xor(xor(xor(a[X], a[X + 5]), xor(a[X + 10], a[X + 15])), a[X + 20]));
    let d = five!(X => xor(c[(X + 4) % 5], rotate!(c[(X + 1) % 5], 1)));
    five!(Y => {
        let b = five!(X => {
            const FROM: usize = (X + 3 * Y) % 5 + 5 * X;
            rotate!(xor(a[FROM], d[FROM % 5]), ROTATIONS[FROM])
        });
        five!(X => out[X + 5 * Y] = xor(b[X], _mm256_andnot_si256(b[(X + 1) % 5], b[(X + 2) % 5])));
    });
    out[0] = xor(out[0], _mm256_set1_epi64x(constant));
}

/// Four sponges that have taken their input.
pub(super) struct Shake {
    /// The state, and room for it between two rounds.
    states: Zeroizing<[State; 2]>,
    rate: usize,
}

impl Shake {
    /// H of four inputs of `len` bytes each. Any further bytes of `words` must be zero.
    #[inline]
    #[target_feature(enable = "avx2")]
    pub(super) fn new(set: ParameterSet, words: &[Lanes], len: usize) -> Self {
        let rate = if set.kem() == MlKem512 { MAX_RATE } else { 17 };
        let states = Zeroizing::new([[_mm256_setzero_si256(); 25]; 2]);
        let mut shake = Self { states, rate };
        let mut rest = &words[..len.div_ceil(8)];
        let mut left = len;
        while left >= 8 * rate {
            shake.add(0, &rest[..rate]);
            shake.permute();
            (rest, left) = (&rest[rate..], left - 8 * rate);
        }
        shake.add(0, rest);
        shake.add(left / 8, &[_mm256_set1_epi64x(0x1f << (8 * (left % 8)))]);
        shake.add(rate - 1, &[_mm256_set1_epi64x(i64::MIN)]);
        shake
    }

    /// The next block of each output.
    #[inline]
    #[target_feature(enable = "avx2")]
    pub(super) fn squeeze(&mut self) -> &[Lanes] {
        self.permute();
        &self.states[0][..self.rate]
    }

    #[inline]
    #[target_feature(enable = "avx2")]
    fn add(&mut self, first: usize, words: &[Lanes]) {
        for (state, word) in self.states[0][first..].iter_mut().zip(words) {
            *state = _mm256_xor_si256(*state, *word);
        }
    }

    #[target_feature(enable = "avx2")]
    fn permute(&mut self) {
        let [state, between] = &mut *self.states;
        for [first, second] in ROUND_CONSTANTS.as_chunks().0 {
            round(state, *first, between);
            round(between, *second, state);
        }
    }
}

/// Writes bytes into one of the four inputs, from the start of `words`.
pub(super) fn put(words: &mut [Lanes], input: usize, bytes: &[u8]) {
    let words: &mut [[[u8; 8]; 4]] = bytemuck::must_cast_slice_mut(words);
    for (word, bytes) in words.iter_mut().zip(bytes.as_chunks().0) {
        word[input] = *bytes;
    }
}

/// Writes the prefix of one of the four inputs.
pub(super) fn put_prefix(
    words: &mut [Lanes],
    input: usize,
    at: Repetition,
    purpose: Purpose,
    index: usize,
) {
    put(words, input, &purpose.prefix(at.set, at.number, index));
}

/// Fills `bytes` from one of the four outputs.
pub(super) fn get(words: &[Lanes], output: usize, bytes: &mut [u8]) {
    let words: &[[[u8; 8]; 4]] = bytemuck::must_cast_slice(words);
    for (word, bytes) in words.iter().zip(bytes.as_chunks_mut().0) {
        *bytes = word[output];
    }
}
