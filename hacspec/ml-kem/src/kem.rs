//! Sections 6 and 7: ML-KEM itself. The caller draws the randomness that section 7 draws.

use alloc::vec::Vec;
use subtle::{ConditionallySelectable, ConstantTimeEq};
use zeroize::Zeroizing;

use crate::checks::{
    KeyParts, check_ciphertext, check_decapsulation_key, check_encapsulation_key,
    split_decapsulation_key,
};
use crate::hash::{self, Secret};
use crate::linear::Polynomial;
use crate::{Error, ParameterSet, pke};

/// Algorithm 16, ML-KEM.KeyGen_internal.
fn key_gen_internal(
    set: ParameterSet,
    d: &[u8; 32],
    z: &[u8; 32],
) -> (Vec<u8>, Zeroizing<Vec<u8>>) {
    expand(set, pke::key_gen(set, d), z)
}

/// The keys that algorithm 16 gives if it samples ρ, `s` and `e`, which have k polynomials each.
pub fn keys_of(
    set: ParameterSet,
    rho: &[u8; 32],
    s: &[Polynomial],
    e: &[Polynomial],
    z: &[u8; 32],
) -> (Vec<u8>, Zeroizing<Vec<u8>>) {
    expand(set, pke::keys_of(set, rho, s, e), z)
}

/// The rest of algorithm 16, once K-PKE has made its keys.
fn expand(
    set: ParameterSet,
    (ek, dk_pke): (Vec<u8>, Zeroizing<Vec<u8>>),
    z: &[u8; 32],
) -> (Vec<u8>, Zeroizing<Vec<u8>>) {
    let mut dk = Vec::with_capacity(set.decapsulation_key_len());
    dk.extend_from_slice(&dk_pke);
    dk.extend_from_slice(&ek);
    dk.extend_from_slice(&hash::h(&ek));
    dk.extend_from_slice(z);
    (ek, Zeroizing::new(dk))
}

/// Algorithm 17, ML-KEM.Encaps_internal.
fn encaps_internal(set: ParameterSet, ek: &[u8], m: &[u8; 32]) -> (Vec<u8>, Secret) {
    debug_assert!(ek.len() == set.encapsulation_key_len());
    let (key, r) = hash::g(m, &hash::h(ek));
    (pke::encrypt(set, ek, m, &r), key)
}

/// Algorithm 18, ML-KEM.Decaps_internal.
fn decaps_internal(set: ParameterSet, dk: &[u8], c: &[u8]) -> Secret {
    debug_assert!(dk.len() == set.decapsulation_key_len() && c.len() == set.ciphertext_len());
    let KeyParts { dk_pke, ek, h, z } = split_decapsulation_key(set, dk);
    let m_prime = pke::decrypt(set, dk_pke, c);
    let (key_prime, r_prime) = hash::g(&m_prime, h);
    let key_bar = hash::j(z, c);
    let c_prime = Zeroizing::new(pke::encrypt(set, ek, &m_prime, &r_prime));

    // Implicit rejection. Whether it happens is itself a secret (section 6.3).
    let genuine = c.ct_eq(&c_prime);
    Zeroizing::new(core::array::from_fn(|i| {
        u8::conditional_select(&key_bar[i], &key_prime[i], genuine)
    }))
}

/// Algorithm 19, ML-KEM.KeyGen. Returns the encapsulation key, then the decapsulation key.
///
/// `d` and `z` must be secret and uniformly random.
pub fn key_gen(set: ParameterSet, d: &[u8; 32], z: &[u8; 32]) -> (Vec<u8>, Zeroizing<Vec<u8>>) {
    key_gen_internal(set, d, z)
}

/// Algorithm 20, ML-KEM.Encaps, after the checks of section 7.2. Returns the ciphertext, then the
/// shared secret.
///
/// `m` must be secret, uniformly random and used once.
pub fn encaps(
    set: ParameterSet,
    ek: &[u8],
    m: &[u8; 32],
) -> Result<(Vec<u8>, Zeroizing<[u8; 32]>), Error> {
    check_encapsulation_key(set, ek)?;
    Ok(encaps_internal(set, ek, m))
}

/// Algorithm 21, ML-KEM.Decaps, after the checks of section 7.3.
///
/// A forged ciphertext of the right length gives a pseudorandom secret, not an error.
pub fn decaps(set: ParameterSet, dk: &[u8], c: &[u8]) -> Result<Zeroizing<[u8; 32]>, Error> {
    check_ciphertext(set, c)?;
    check_decapsulation_key(set, dk)?;
    Ok(decaps_internal(set, dk, c))
}
