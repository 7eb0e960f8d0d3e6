//! How many of the thresholds each draw of 192 bits reaches.
//!
//! The paper's rule for the index is one short of this, and gives none for the least draws.
//!
//! All N draws meet every threshold at once, by bit slicing: only logic and fixed shifts touch
//! them, and only the thresholds' own digits serve as indices.

use core::array::from_fn;

use crate::N;
use crate::tables::THRESHOLDS;

/// One bit for each draw. That of draw i is bit i % 64 of word i / 64.
type Slice = [u64; N / 64];

const NONE: Slice = [0; N / 64];
const ALL: Slice = [u64::MAX; N / 64];

/// Each bit of one word of the draws, the lowest first. It transposes blocks of 64 by 64 bits.
fn slices(word: impl Fn(usize) -> u64) -> [Slice; 64] {
    let mut rows: [Slice; 64] = from_fn(|row| from_fn(|block| word(64 * block + row)));
    for size in [32, 16, 8, 4, 2, 1] {
        let lower_halves = u64::MAX / ((1 << size) + 1);
        for both in rows.chunks_exact_mut(2 * size) {
            let (first, second) = both.as_flattened_mut().split_at_mut(size * N / 64);
            for (x, y) in first.iter_mut().zip(second) {
                let swapped = (*x >> size ^ *y) & lower_halves;
                (*x, *y) = (*x ^ swapped << size, *y ^ swapped);
            }
        }
    }
    rows
}

/// For each d from 0 to 16, the draws in which these four bits make at least d.
fn at_least(bits: &[Slice; 4]) -> [Slice; 17] {
    let mut table = [NONE; 17];
    table[0] = ALL;
    for (place, bit) in bits.iter().enumerate() {
        for d in 0..1 << place {
            for (i, bit) in bit.iter().enumerate() {
                table[d + (1 << place)][i] = bit & table[d][i];
                table[d][i] |= bit;
            }
        }
    }
    table
}

/// The magnitude of each draw. `draw(i, 0)` is the highest of the three words of draw i.
pub fn magnitudes(draw: impl Fn(usize, usize) -> u64) -> [i8; N] {
    // From the lowest digit up: a greater digit decides, and an equal one leaves it to those below.
    let mut reached = [ALL; THRESHOLDS.len()];
    for word in (0..3).rev() {
        let slices = slices(|i| draw(i, word));
        for (place, bits) in slices.as_chunks().0.iter().enumerate() {
            let at_least = at_least(bits);
            for (so_far, threshold) in reached.iter_mut().zip(&THRESHOLDS) {
                let digit = (threshold[word] >> (4 * place) & 15) as usize;
                let (greater, not_less) = (&at_least[digit + 1], &at_least[digit]);
                for (i, so_far) in so_far.iter_mut().enumerate() {
                    *so_far = greater[i] | not_less[i] & *so_far;
                }
            }
        }
    }
    // The thresholds rise, so bit b of the count flips at each 2^b-th of them that is reached.
    let count: [Slice; 6] = from_fn(|b| {
        let flips = reached.iter().skip((1 << b) - 1).step_by(1 << b);
        flips.fold(NONE, |bit, flip| from_fn(|i| bit[i] ^ flip[i]))
    });
    from_fn(|i| (0..6).fold(0, |sum, b| sum | (count[b][i / 64] >> (i % 64) & 1) << b) as i8)
}
