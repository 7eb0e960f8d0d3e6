//! The system's randomness.

use zeroize::Zeroizing;

use crate::failure::{Result, failed};

pub fn bytes<const N: usize>() -> Result<Zeroizing<[u8; N]>> {
    let mut bytes = Zeroizing::new([0; N]);
    getrandom::fill(bytes.as_mut_slice()).map_err(|error| failed(error).within("no randomness"))?;
    Ok(bytes)
}
