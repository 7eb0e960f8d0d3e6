//! Section 5: K-PKE, the encryption scheme inside ML-KEM. It is not secure on its own.

use alloc::vec::Vec;
use zeroize::Zeroizing;

use crate::encoding::{
    byte_decode, byte_decode_vector, byte_encode, byte_encode_vector, compress, decompress,
};
use crate::hash::{g, prf};
use crate::linear::{Polynomial, Vector, add, dot, sub, vector};
use crate::ntt::{ntt, ntt_inverse};
use crate::parameters::{ETA_2, ParameterSet};
use crate::sampling::{sample_ntt, sample_poly_cbd};

/// Â\[i, j\]. The seed takes the column before the row.
fn a_hat(rho: &[u8], i: usize, j: usize) -> Polynomial {
    debug_assert!(rho.len() == 32 && i < 4 && j < 4);
    sample_ntt(rho, j as u8, i as u8)
}

/// SamplePolyCBD_η(PRF_η(seed, n)), where `n` is the standard's counter N.
fn noise(eta: usize, seed: &[u8; 32], n: usize) -> Polynomial {
    debug_assert!((eta == 2 || eta == 3) && n <= 8);
    sample_poly_cbd(eta, &prf(eta, seed, n as u8))
}

/// The rows of Â, from the 32 bytes of ρ.
pub fn matrix(set: ParameterSet, rho: &[u8]) -> Vec<Vector> {
    let row = |i| vector(set.k(), |j| a_hat(rho, i, j));
    (0..set.k()).map(row).collect()
}

/// t̂ = Â ∘ ŝ + ê
pub fn public_vector(a_hat: &[Vector], s_hat: &[Polynomial], e_hat: &[Polynomial]) -> Vector {
    vector(a_hat.len(), |i| add(&dot(&a_hat[i], s_hat), &e_hat[i]))
}

/// Algorithm 13, K-PKE.KeyGen. Returns the encryption key, then the decryption key.
pub(crate) fn key_gen(set: ParameterSet, d: &[u8; 32]) -> (Vec<u8>, Zeroizing<Vec<u8>>) {
    let k = set.k();
    let (rho, sigma) = g(d, &[k as u8]);
    let s = vector(k, |i| noise(set.eta_1(), &sigma, i));
    let e = vector(k, |i| noise(set.eta_1(), &sigma, k + i));
    keys_of(set, &rho, &s, &e)
}

/// The rest of algorithm 13, once `s` and `e` are sampled.
pub(crate) fn keys_of(
    set: ParameterSet,
    rho: &[u8; 32],
    s: &[Polynomial],
    e: &[Polynomial],
) -> (Vec<u8>, Zeroizing<Vec<u8>>) {
    let k = set.k();
    debug_assert!(s.len() == k && e.len() == k);
    let s_hat = vector(k, |i| ntt(&s[i]));
    let e_hat = vector(k, |i| ntt(&e[i]));
    let t_hat = public_vector(&matrix(set, rho), &s_hat, &e_hat);

    let mut ek = Vec::with_capacity(set.encapsulation_key_len());
    byte_encode_vector(&t_hat, &mut ek);
    ek.extend_from_slice(rho);
    let mut dk = Vec::with_capacity(384 * k);
    byte_encode_vector(&s_hat, &mut dk);
    (ek, Zeroizing::new(dk))
}

/// Algorithm 14, K-PKE.Encrypt.
pub(crate) fn encrypt(set: ParameterSet, ek: &[u8], m: &[u8], r: &[u8; 32]) -> Vec<u8> {
    debug_assert!(ek.len() == set.encapsulation_key_len() && m.len() == 32);
    let k = set.k();
    let t_hat = byte_decode_vector(k, &ek[..384 * k]);
    let rho = &ek[384 * k..];
    let y_hat = vector(k, |i| ntt(&noise(set.eta_1(), r, i)));
    let e_1 = vector(k, |i| noise(ETA_2, r, k + i));
    let e_2 = Zeroizing::new(noise(ETA_2, r, 2 * k));

    // u = NTT⁻¹(Âᵀ ∘ ŷ) + e₁
    let u = vector(k, |i| {
        let column = vector(k, |j| a_hat(rho, j, i));
        add(&ntt_inverse(&dot(&column, &y_hat)), &e_1[i])
    });

    // v = NTT⁻¹(t̂ᵀ ∘ ŷ) + e₂ + μ
    let mu = Zeroizing::new(decompress(1, &byte_decode(1, m)));
    let v = Zeroizing::new(add(&add(&ntt_inverse(&dot(&t_hat, &y_hat)), &e_2), &mu));

    let mut c = Vec::with_capacity(set.ciphertext_len());
    for i in 0..k {
        byte_encode(set.d_u(), &compress(set.d_u(), &u[i]), &mut c);
    }
    byte_encode(set.d_v(), &compress(set.d_v(), &v), &mut c);
    c
}

/// Algorithm 15, K-PKE.Decrypt.
pub(crate) fn decrypt(set: ParameterSet, dk: &[u8], c: &[u8]) -> Zeroizing<Vec<u8>> {
    debug_assert!(dk.len() == 384 * set.k() && c.len() == set.ciphertext_len());
    let (k, d_u, d_v) = (set.k(), set.d_u(), set.d_v());
    let (c_1, c_2) = c.split_at(32 * d_u * k);
    let u_hat = vector(k, |i| {
        let bytes = &c_1[32 * d_u * i..32 * d_u * (i + 1)];
        ntt(&decompress(d_u, &byte_decode(d_u, bytes)))
    });
    let v = decompress(d_v, &byte_decode(d_v, c_2));
    let s_hat = byte_decode_vector(k, dk);

    // w = v′ − NTT⁻¹(ŝᵀ ∘ NTT(u′))
    let w = Zeroizing::new(sub(&v, &ntt_inverse(&dot(&s_hat, &u_hat))));

    let mut m = Vec::with_capacity(32);
    byte_encode(1, &compress(1, &w), &mut m);
    Zeroizing::new(m)
}
