//! HMAC-SHA-256 straight on the library's compression function.
//!
//! A handshake takes thirty HMACs of about one block. At that size, the buffers of the general
//! code cost as much as the hashing does.

use kemtls_spec::bytes::Secret;
use sha2::block_api::compress256;
use zeroize::optimization_barrier;

const BLOCK: usize = 64;
const TAG: usize = 32;
/// One byte, and eight for the length.
const PADDING: usize = 9;
const LONGEST: usize = 2 * BLOCK - PADDING;
/// FIPS 180-4, Section 5.3.3.
const START: [u32; 8] = [
    0x6a09e667, 0xbb67ae85, 0x3c6ef372, 0xa54ff53a, 0x510e527f, 0x9b05688c, 0x1f83d9ab, 0x5be0cd19,
];

/// Pads the last blocks of a hash that has taken one block before them.
fn pad(blocks: &mut [u8], filled: usize) {
    blocks[filled] = 0x80;
    let last = blocks.len() - 8;
    blocks[last..].copy_from_slice(&(8 * (BLOCK + filled) as u64).to_be_bytes());
}

fn write_state(state: &[u32; 8], block: &mut [u8; BLOCK]) {
    for (bytes, word) in block.as_chunks_mut().0.iter_mut().zip(state) {
        *bytes = word.to_be_bytes();
    }
}

/// Nothing, if the key is too long for one block, or the message for two.
pub(crate) fn short(key: &[u8], parts: &[&[u8]]) -> Option<Secret> {
    let length: usize = parts.iter().map(|part| part.len()).sum();
    if key.len() > BLOCK || length > LONGEST {
        return None;
    }
    let mut blocks = [0x36, 0x5c, 0, 0, 0].map(|byte| [byte; BLOCK]);
    let [inner_key, outer_key, digest, message @ ..] = &mut blocks;
    let message = &mut message[..(length + PADDING).div_ceil(BLOCK)];
    for ((inner, outer), byte) in inner_key.iter_mut().zip(&mut *outer_key).zip(key) {
        *inner ^= byte;
        *outer ^= byte;
    }
    let mut filled = 0;
    for part in parts {
        message.as_flattened_mut()[filled..][..part.len()].copy_from_slice(part);
        filled += part.len();
    }
    pad(message.as_flattened_mut(), length);
    pad(digest, TAG);

    let mut states = [START; 2];
    let [inner, outer] = &mut states;
    compress256(inner, std::slice::from_ref(inner_key));
    compress256(outer, std::slice::from_ref(outer_key));
    compress256(inner, message);
    write_state(inner, digest);
    compress256(outer, std::slice::from_ref(digest));
    write_state(outer, digest);
    let tag = Secret::new(&digest[..TAG]);

    // `zeroize` would wipe byte by byte.
    (blocks, states) = ([[0; BLOCK]; 5], [[0; 8]; 2]);
    optimization_barrier(&blocks);
    optimization_barrier(&states);
    Some(tag)
}

#[cfg(test)]
mod tests {
    use hmac::{Hmac, KeyInit, Mac};
    use sha2::Sha256;

    use super::*;

    #[test]
    fn it_agrees_with_the_library_at_every_length_that_it_takes() {
        let bytes: Vec<u8> = (0..=255u8).map(|n| n.wrapping_mul(167) ^ 29).collect();
        for key_length in 0..=BLOCK + 1 {
            for length in 0..=LONGEST + 1 {
                let (key, message) = (&bytes[..key_length], &bytes[100..][..length]);
                let (first, second) = message.split_at(length / 3);
                let tag = short(key, &[first, &[], second]).map(|tag| tag.expose().to_vec());
                let library = Hmac::<Sha256>::new_from_slice(key).unwrap();
                let expected = library.chain_update(message).finalize().into_bytes();
                let fits = key_length <= BLOCK && length <= LONGEST;
                assert_eq!(tag, fits.then(|| expected.to_vec()));
            }
        }
    }
}
