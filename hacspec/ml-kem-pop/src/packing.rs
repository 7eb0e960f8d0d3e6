//! Numbers of `d` bits as bytes, in the bit order of FIPS 203. Zeros fill the last byte.

use alloc::vec::Vec;

use crate::Error;

pub(crate) const fn packed_len(d: usize, count: usize) -> usize {
    (d * count).div_ceil(8)
}

/// The low `d` bits of each number.
pub(crate) fn pack(d: usize, numbers: &[u16]) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(packed_len(d, numbers.len()));
    let (mut pending, mut pending_bits) = (0, 0);
    for number in numbers {
        pending |= (u32::from(*number) & ((1 << d) - 1)) << pending_bits;
        pending_bits += d;
        while pending_bits >= 8 {
            bytes.push(pending as u8);
            pending >>= 8;
            pending_bits -= 8;
        }
    }
    if pending_bits > 0 {
        bytes.push(pending as u8);
    }
    bytes
}

/// The `count` numbers in `bytes`, if the bits after them are zero.
pub(crate) fn unpack(d: usize, count: usize, bytes: &[u8]) -> Result<Vec<u16>, Error> {
    debug_assert!(bytes.len() == packed_len(d, count));
    let mut numbers = Vec::with_capacity(count);
    let (mut pending, mut pending_bits) = (0, 0);
    for byte in bytes {
        pending |= u32::from(*byte) << pending_bits;
        pending_bits += 8;
        while pending_bits >= d && numbers.len() < count {
            numbers.push((pending & ((1 << d) - 1)) as u16);
            pending >>= d;
            pending_bits -= d;
        }
    }
    if pending != 0 {
        return Err(Error::NotCanonical);
    }
    Ok(numbers)
}
