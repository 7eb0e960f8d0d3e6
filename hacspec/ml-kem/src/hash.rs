//! Section 4.1: the hash functions. Those with two arguments hash their concatenation.

use alloc::{vec, vec::Vec};
use sha3::{Digest, Sha3_256, Sha3_512};
use shake::{ExtendableOutput, Shake128, Shake128Reader, Shake256, Update, XofReader};
use zeroize::{Zeroize, Zeroizing};

/// 32 bytes that are wiped on drop.
pub(crate) type Secret = Zeroizing<[u8; 32]>;

/// PRF_η, equation 4.3.
pub(crate) fn prf(eta: usize, s: &[u8; 32], b: u8) -> Zeroizing<Vec<u8>> {
    debug_assert!(eta == 2 || eta == 3);
    let mut output = vec![0; 64 * eta];
    Shake256::default()
        .chain(s)
        .chain([b])
        .finalize_xof()
        .read(&mut output);
    Zeroizing::new(output)
}

/// H, equation 4.4.
pub(crate) fn h(s: &[u8]) -> [u8; 32] {
    Sha3_256::digest(s).into()
}

/// J, equation 4.4.
pub(crate) fn j(first: &[u8], second: &[u8]) -> Secret {
    let mut output = [0; 32];
    Shake256::default()
        .chain(first)
        .chain(second)
        .finalize_xof()
        .read(&mut output);
    let secret = Zeroizing::new(output);
    output.zeroize();
    secret
}

/// G, equation 4.5.
pub(crate) fn g(first: &[u8], second: &[u8]) -> (Secret, Secret) {
    let digest = Sha3_512::new()
        .chain_update(first)
        .chain_update(second)
        .finalize();
    let digest: Zeroizing<[u8; 64]> = Zeroizing::new(digest.into());
    (
        Zeroizing::new(core::array::from_fn(|i| digest[i])),
        Zeroizing::new(core::array::from_fn(|i| digest[32 + i])),
    )
}

/// XOF.Init and XOF.Absorb. Reading from the result is XOF.Squeeze.
pub(crate) fn xof(first: &[u8], second: &[u8]) -> Shake128Reader {
    Shake128::default()
        .chain(first)
        .chain(second)
        .finalize_xof()
}
