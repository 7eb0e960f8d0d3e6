//! PQClean's decapsulation. It draws no randomness, so its library's own generator is never used.

use pqcrypto_classicmceliece::mceliece460896 as pqclean;
use pqcrypto_traits::kem::{Ciphertext, SecretKey, SharedSecret};

use crate::{Secret, secret};

/// The library asks only for AVX2, but lets the compiler use the others too.
pub fn is_available() -> bool {
    is_x86_feature_detected!("avx2")
        && is_x86_feature_detected!("bmi1")
        && is_x86_feature_detected!("bmi2")
        && is_x86_feature_detected!("popcnt")
}

pub fn decapsulate(key: &[u8], ciphertext: &[u8]) -> Option<Secret> {
    let key = pqclean::SecretKey::from_bytes(key).ok()?;
    let ciphertext = pqclean::Ciphertext::from_bytes(ciphertext).ok()?;
    Some(secret(pqclean::decapsulate(&ciphertext, &key).as_bytes()))
}
