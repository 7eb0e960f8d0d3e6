//! The AVX2 code against the specification.

use std::io::Write;

use pqwg_dagger::{Backend, CIPHERTEXT_LEN, PUBLIC_KEY_LEN};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

/// Any bytes, or runs of the bytes that give the largest coefficients.
fn bytes(length: usize) -> impl Strategy<Value = Vec<u8>> {
    let extreme = prop_oneof![Just(0), Just(0x7f), Just(0x80), Just(0xff)];
    prop_oneof![
        4 => vec(any::<u8>(), length),
        1 => vec(extreme.clone(), length),
        1 => extreme.prop_map(move |byte| vec![byte; length]),
    ]
}

#[test]
fn avx2_is_chosen_exactly_where_the_processor_has_it() {
    #[cfg(target_arch = "x86_64")]
    let present = is_x86_feature_detected!("avx2");
    #[cfg(not(target_arch = "x86_64"))]
    let present = false;
    assert_eq!(Backend::fastest() != Backend::SPEC, present);
    if !present {
        // Written past the test harness, which would hide it.
        writeln!(std::io::stderr(), "SKIPPED: Dagger's AVX2 code: no AVX2").unwrap();
    }
}

#[test]
fn wrong_lengths_give_the_errors_of_the_specification() {
    for length in [0, PUBLIC_KEY_LEN - 1, CIPHERTEXT_LEN + 1] {
        let errors = |backend: Backend| {
            let (_, sk) = backend.key_gen(&[1; 32], &[2; 32]);
            let input = vec![0; length];
            let encaps = backend.encaps(&input, &[3; 32]).unwrap_err();
            (encaps, sk.decaps(&input).unwrap_err())
        };
        assert_eq!(errors(Backend::fastest()), errors(Backend::SPEC));
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 128,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn an_honest_exchange_has_the_same_bytes(seed_a: [u8; 32], seed_s: [u8; 32], e: [u8; 32]) {
        let (pk, sk) = Backend::fastest().key_gen(&seed_a, &seed_s);
        prop_assert_eq!(&pk, &dagger_spec::key_gen(&seed_a, &seed_s).0);
        let (ct, secret) = dagger_spec::encaps(&pk, &e)?;
        prop_assert_eq!(&sk.decaps(&ct)?, &secret);
        prop_assert_eq!(Backend::fastest().encaps(&pk, &e)?, (ct, secret));
    }

    #[test]
    fn any_key_and_any_ciphertext_give_the_same_bytes(
        pk in bytes(PUBLIC_KEY_LEN),
        ct in bytes(CIPHERTEXT_LEN),
        seed: [u8; 32],
    ) {
        let results = |backend: Backend| {
            (backend.encaps(&pk, &seed), backend.key_gen(&seed, &seed).1.decaps(&ct))
        };
        prop_assert_eq!(results(Backend::fastest()), results(Backend::SPEC));
    }
}
