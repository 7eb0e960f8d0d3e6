//! The three operations, in the steps and with the names of `dagger_spec`.

use std::arch::x86_64::*;

use sha3::{Digest, Sha3_256, Sha3_512};
use shake::{ExtendableOutput, Shake128, Update, XofReader};
use zeroize::Zeroizing;

use super::Polynomial;
use super::ntt::{L, Transformed, inner_product, transform};
use super::packing::{SLACK, binomial, pack, unpack};
use super::prime::Factor;
use crate::{CIPHERTEXT_LEN, PUBLIC_KEY_LEN, SharedSecret};

const Q_BITS: usize = 13;
const P_BITS: usize = 9;
const T_BITS: usize = 3;
const H1: i16 = 1 << (Q_BITS - P_BITS - 1);
const H2: i16 = (1 << (P_BITS - 2)) - (1 << (P_BITS - T_BITS - 1)) + H1;
const MATRIX_LEN: usize = L * L * 32 * Q_BITS;
const ROUNDED_VECTOR_LEN: usize = L * 32 * P_BITS;

pub type Secret = [Transformed; L];

fn shake128(seed: &[u8], out: &mut [u8]) {
    Shake128::default().chain(seed).finalize_xof().read(out);
}

fn shared_secret(k: &[u8]) -> SharedSecret {
    Zeroizing::new(Sha3_256::digest(k).into())
}

#[target_feature(enable = "avx2")]
fn secret(seed: &[u8]) -> Box<Zeroizing<Secret>> {
    let mut coins = Zeroizing::new([[0; 256]; L]);
    shake128(seed, coins.as_flattened_mut());
    let mut s = Box::new(Zeroizing::new([[[Factor::ZERO; 16]; 2]; L]));
    for (coins, out) in coins.iter().zip(s.iter_mut()) {
        transform(&binomial(coins), out);
    }
    s
}

/// The polynomials at these places in `bytes`.
#[inline]
#[target_feature(enable = "avx2")]
fn vector<const BITS: usize>(bytes: &[u8], places: [usize; L]) -> [Polynomial; L] {
    places.map(|place| unpack::<BITS>(&bytes[place * 32 * BITS..]))
}

/// Packs round(A s), where row i of A is at `places(i)` in the seed's stream.
#[target_feature(enable = "avx2")]
fn rounded_product(seed: &[u8], places: fn(usize) -> [usize; L], s: &Secret, out: &mut [u8]) {
    let mut a = [0; MATRIX_LEN + SLACK];
    shake128(seed, &mut a[..MATRIX_LEN]);
    for i in 0..L {
        let mut b = inner_product(&vector::<Q_BITS>(&a, places(i)), s);
        for row in &mut b {
            *row = _mm256_add_epi16(*row, _mm256_set1_epi16(H1));
        }
        pack::<P_BITS>(&b, Q_BITS, &mut out[i * 32 * P_BITS..]);
    }
}

/// bᵀ s + h − `short`·2^(`P_BITS` − `BITS`), for the b that starts `packed`.
#[target_feature(enable = "avx2")]
fn mask<const BITS: usize>(packed: &[u8], s: &Secret, h: i16, short: &[u8]) -> Polynomial {
    let mut padded = Zeroizing::new([0; 32 * T_BITS + SLACK]);
    padded[..32 * BITS].copy_from_slice(short);
    let mut v = inner_product(&vector::<P_BITS>(packed, [0, 1, 2]), s);
    for (row, short) in v.iter_mut().zip(unpack::<BITS>(&*padded)) {
        let long = _mm256_sll_epi16(short, _mm_cvtsi32_si128((P_BITS - BITS) as i32));
        *row = _mm256_sub_epi16(_mm256_add_epi16(*row, _mm256_set1_epi16(h)), long);
    }
    v
}

#[target_feature(enable = "avx2")]
pub fn key_gen(seed_a: &[u8; 32], seed_s: &[u8; 32]) -> (Vec<u8>, Box<Zeroizing<Secret>>) {
    let mut public_seed = [0; 32];
    shake128(seed_a, &mut public_seed);
    let s = secret(seed_s);
    let mut pk = vec![0; PUBLIC_KEY_LEN];
    rounded_product(&public_seed, |i| [i, L + i, 2 * L + i], &s, &mut pk);
    pk[ROUNDED_VECTOR_LEN..].copy_from_slice(&public_seed);
    (pk, s)
}

#[target_feature(enable = "avx2")]
pub fn encaps(pk: &[u8; PUBLIC_KEY_LEN], e: &[u8; 32]) -> (Vec<u8>, SharedSecret) {
    let digest: Zeroizing<[u8; 64]> = Zeroizing::new(Sha3_512::digest(e).into());
    let (k, coins) = digest.split_at(32);
    let s = secret(coins);
    let mut ct = vec![0; CIPHERTEXT_LEN + SLACK];
    let row = |i| [L * i, L * i + 1, L * i + 2];
    rounded_product(&pk[ROUNDED_VECTOR_LEN..], row, &s, &mut ct);
    let masked = mask::<1>(pk, &s, H1, k);
    pack::<T_BITS>(&masked, P_BITS, &mut ct[ROUNDED_VECTOR_LEN..]);
    ct.truncate(CIPHERTEXT_LEN);
    (ct, shared_secret(k))
}

#[target_feature(enable = "avx2")]
pub fn decaps(s: &Secret, ct: &[u8; CIPHERTEXT_LEN]) -> SharedSecret {
    let m = mask::<T_BITS>(ct, s, H2, &ct[ROUNDED_VECTOR_LEN..]);
    let mut k = Zeroizing::new([0; 32 + SLACK]);
    pack::<1>(&m, P_BITS, &mut *k);
    shared_secret(&k[..32])
}
