//! Saber's public-key encryption of 32 bytes. It is IND-CPA, and no more.

use alloc::{vec, vec::Vec};
use core::array::from_fn;
use kem_spec::check_length;
use zeroize::Zeroizing;

use crate::Error;
use crate::packing::{pack, unpack};
use crate::parameters::Parameters;
use crate::ring::{Polynomial, inner_product, vector};
use crate::sampling::{matrix, secret, shake128};

/// Half of the step from q to p, which turns a shift into rounding.
fn h1(set: Parameters) -> u16 {
    1 << (set.q_bits - set.p_bits - 1)
}

/// From modulo q to modulo p. The bits that this drops are the scheme's noise.
fn round(set: Parameters, f: &Polynomial) -> Polynomial {
    from_fn(|i| f[i].wrapping_add(h1(set)) >> (set.q_bits - set.p_bits))
}

/// Returns the public key, then the secret key. `seed_s` must be secret, and both must be random.
pub fn key_gen(
    set: Parameters,
    seed_a: &[u8; 32],
    seed_s: &[u8; 32],
) -> (Vec<u8>, Zeroizing<Vec<u8>>) {
    let l = set.l;
    let mut pk = vec![0; set.public_key_len()];
    let (packed_b, public_seed) = pk.split_at_mut(set.rounded_vector_len());
    // The seed is hashed, so that the key does not show the generator's raw output.
    shake128(seed_a, public_seed);
    let a = matrix(set, public_seed);
    let s = secret(set, seed_s);

    // b = round(Aᵀ s)
    let b = vector(l, |i| {
        round(set, &inner_product(&vector(l, |j| a[j * l + i]), &s))
    });
    pack(set.p_bits, &b, packed_b);

    let mut sk = Zeroizing::new(vec![0; set.secret_key_len()]);
    pack(set.q_bits, &s, &mut sk);
    (pk, sk)
}

/// `coins` must be secret, random and used once.
pub fn encrypt(
    set: Parameters,
    pk: &[u8],
    message: &[u8; 32],
    coins: &[u8; 32],
) -> Result<Vec<u8>, Error> {
    check_length("public key", pk, set.public_key_len())?;
    let Parameters {
        l, p_bits, t_bits, ..
    } = set;
    let (packed_b, public_seed) = pk.split_at(set.rounded_vector_len());
    let a = matrix(set, public_seed);
    let s = secret(set, coins);

    // b′ = round(A s′)
    let b = vector(l, |i| {
        round(set, &inner_product(&a[i * l..(i + 1) * l], &s))
    });

    // Each bit of the message moves a coefficient of bᵀ s′ by p/2. Only the top bits are sent.
    let v = Zeroizing::new(inner_product(&unpack(p_bits, l, packed_b), &s));
    let m = unpack(1, 1, message);
    let masked: Polynomial = from_fn(|i| {
        v[i].wrapping_add(h1(set))
            .wrapping_sub(m[0][i] << (p_bits - 1))
            >> (p_bits - t_bits)
    });

    let mut ct = vec![0; set.ciphertext_len()];
    let (first, second) = ct.split_at_mut(set.rounded_vector_len());
    pack(p_bits, &b, first);
    pack(t_bits, &[masked], second);
    Ok(ct)
}

/// Any ciphertext of the right length gives some message.
pub fn decrypt(set: Parameters, sk: &[u8], ct: &[u8]) -> Result<Zeroizing<[u8; 32]>, Error> {
    check_length("secret key", sk, set.secret_key_len())?;
    check_length("ciphertext", ct, set.ciphertext_len())?;
    let Parameters {
        l,
        q_bits,
        p_bits,
        t_bits,
        ..
    } = set;
    let (first, second) = ct.split_at(set.rounded_vector_len());
    let masked = unpack(t_bits, 1, second);

    // b′ᵀ s is near bᵀ s′. h₂ puts their difference in the middle of a half of ℤ_p.
    let v = Zeroizing::new(inner_product(
        &unpack(p_bits, l, first),
        &unpack(q_bits, l, sk),
    ));
    let h2: u16 = (1 << (p_bits - 2)) - (1 << (p_bits - t_bits - 1)) + h1(set);
    let m = vector(1, |_| {
        from_fn(|i| {
            v[i].wrapping_add(h2)
                .wrapping_sub(masked[0][i] << (p_bits - t_bits))
                >> (p_bits - 1)
        })
    });

    let mut message = Zeroizing::new([0; 32]);
    pack(1, &m, message.as_mut_slice());
    Ok(message)
}
