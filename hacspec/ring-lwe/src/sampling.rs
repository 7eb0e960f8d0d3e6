//! The discrete Gaussian with σ = 8 / √(2π), by inversion in constant time (Section IV-B).

use aes::cipher::{BlockCipherEncrypt, KeyInit};
use aes::{Aes256Enc, Block};

use crate::magnitudes::magnitudes;
use crate::ring::Small;
use crate::rounding::bit;
use crate::{BITS_LEN, N};

/// The bytes in the draw for one magnitude.
const DRAW_LEN: usize = 24;

/// The stream of AES-256 in counter mode, keyed by a seed. The counter is big-endian, from zero.
pub struct Generator {
    cipher: Aes256Enc,
    counter: u128,
}

impl Generator {
    pub fn new(seed: &[u8; 32]) -> Self {
        Self {
            cipher: Aes256Enc::new(seed.into()),
            counter: 0,
        }
    }

    /// The next bytes, which must be a whole number of blocks.
    pub fn bytes<const LENGTH: usize>(&mut self) -> [u8; LENGTH] {
        const { assert!(LENGTH.is_multiple_of(16)) };
        let mut bytes = [0; LENGTH];
        let (blocks, _) = bytes.as_chunks_mut();
        for block in &mut *blocks {
            *block = self.counter.to_be_bytes();
            self.counter += 1;
        }
        (self.cipher).encrypt_blocks(Block::cast_slice_from_core_mut(blocks));
        bytes
    }
}

/// An element from χ. The stream gives a big-endian draw for each coefficient, and then their signs.
pub fn sample(generator: &mut Generator) -> Small {
    let draws = generator.bytes::<{ N * DRAW_LEN }>();
    let signs = generator.bytes::<BITS_LEN>();
    let (words, _) = draws.as_chunks();
    let magnitudes = magnitudes(|i, word| u64::from_be_bytes(words[3 * i + word]));
    core::array::from_fn(|i| {
        let negative = -(bit(&signs, i) as i8);
        (magnitudes[i] ^ negative) - negative
    })
}
