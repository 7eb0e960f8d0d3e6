//! The replay window: a ring of bits, as in RFC 6479.

use super::REJECT_AFTER_MESSAGES;

const WORDS: usize = 128;
/// A counter is accepted if it is new, and at most this far behind the greatest so far.
pub const WINDOW: u64 = 127 * 64;

/// The counters that a session has accepted.
#[derive(Clone)]
pub struct Window {
    greatest: u64,
    /// Bit `c mod 64` of word `(c / 64) mod 128` stands for the counter `c`.
    words: [u64; WORDS],
}

impl Default for Window {
    fn default() -> Self {
        Self {
            greatest: 0,
            words: [0; WORDS],
        }
    }
}

fn place(block: u64) -> usize {
    let [low, ..] = block.to_le_bytes();
    usize::from(low) % WORDS
}

impl Window {
    /// Whether the counter is accepted, which it then never is again. Its message must be authentic.
    pub fn accept(&mut self, counter: u64) -> bool {
        if counter >= REJECT_AFTER_MESSAGES || self.greatest.saturating_sub(counter) > WINDOW {
            return false;
        }
        let entered = (self.greatest / 64..=counter / 64).skip(1);
        for block in entered.take(WORDS) {
            if let Some(word) = self.words.get_mut(place(block)) {
                *word = 0;
            }
        }
        self.greatest = self.greatest.max(counter);
        let bit = 1 << (counter % 64);
        let word = self.words.get_mut(place(counter / 64));
        word.is_some_and(|word| {
            let is_new = *word & bit == 0;
            *word |= bit;
            is_new
        })
    }
}
