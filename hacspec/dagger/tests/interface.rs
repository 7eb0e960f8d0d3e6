//! Dagger as a caller sees it.

use dagger_spec::{
    CIPHERTEXT_LEN, PUBLIC_KEY_LEN, Parameters, SECRET_KEY_LEN, decaps, encaps, key_gen, pke,
};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use sha3::{Digest, Sha3_256, Sha3_512};

#[test]
fn the_sizes_are_those_of_the_paper() {
    let (pk, sk) = key_gen(&[1; 32], &[2; 32]);
    let (ct, _) = encaps(&pk, &[3; 32]).unwrap();
    assert_eq!((pk.len(), ct.len(), sk.len()), (896, 960, SECRET_KEY_LEN));
    assert_eq!((PUBLIC_KEY_LEN, CIPHERTEXT_LEN), (896, 960));
}

#[test]
fn a_wrong_length_is_named() {
    let (pk, sk) = key_gen(&[1; 32], &[2; 32]);
    let errors = [
        encaps(&pk[1..], &[3; 32]).unwrap_err(),
        decaps(&sk, &[0; 961]).unwrap_err(),
        decaps(&[], &[0; 960]).unwrap_err(),
    ];
    assert_eq!(
        errors.map(|error| error.to_string()),
        [
            "the public key has 895 bytes, and must have 896",
            "the ciphertext has 961 bytes, and must have 960",
            "the secret key has 0 bytes, and must have 1248",
        ]
    );
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 48,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn both_sides_get_the_hash_of_k(seed_a: [u8; 32], seed_s: [u8; 32], e: [u8; 32]) {
        let (pk, sk) = key_gen(&seed_a, &seed_s);
        let (ct, secret) = encaps(&pk, &e).unwrap();
        let digest = Sha3_512::digest(e);
        let (k, r) = digest.split_at(32);
        let expected = pke::encrypt(Parameters::DAGGER, &pk, k.try_into()?, r.try_into()?)?;
        prop_assert_eq!(&ct, &expected);
        prop_assert_eq!(&secret[..], &Sha3_256::digest(k)[..]);
        prop_assert_eq!(decaps(&sk, &ct)?, secret);
    }

    #[test]
    fn any_parameters_are_refused_or_take_any_bytes(
        l in 0..6usize,
        t_bits in 0..7usize,
        to_p in 0..7usize,
        to_q in 0..7usize,
        half_mu in 0..10usize,
        byte: u8,
    ) {
        let (p_bits, q_bits) = (t_bits + to_p, t_bits + to_p + to_q);
        prop_assert!(Parameters::new(l, q_bits, p_bits, t_bits, 2 * half_mu + 1).is_none());
        if let Some(set) = Parameters::new(l, q_bits, p_bits, t_bits, 2 * half_mu) {
            let (_, sk) = pke::key_gen(set, &[byte; 32], &[byte; 32]);
            let ct = pke::encrypt(set, &vec![byte; set.public_key_len()], &[byte; 32], &[byte; 32])?;
            prop_assert!(pke::decrypt(set, &sk, &ct).is_ok());
        }
    }
}
