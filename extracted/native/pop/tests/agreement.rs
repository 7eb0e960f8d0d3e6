//! The fast code gives the specification's bytes and errors, and its keys work in ML-KEM.

use std::sync::LazyLock;

use kemtls_kem::{Backend, Kem, MlKem};
use kemtls_pop::{Generated, ParameterSet, avx2, generate, verify};
use ml_kem_pop_spec as spec;
use ml_kem_pop_spec::parts::{Audit, Parties, Plain, Repetition, Values};
use ml_kem_spec::parts::Q;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

const ATTRIBUTES: &[u8] = b"example.org";
const SET: ParameterSet = ParameterSet::ML_KEM_512_FAST;

static MADE: LazyLock<Generated> = LazyLock::new(|| generate(SET, &[1; 64], ATTRIBUTES));

#[test]
fn each_set_gives_the_specifications_key_and_proof() {
    for set in ParameterSet::ALL {
        let made = generate(set, &[set.id(); 64], ATTRIBUTES);
        let expected = spec::generate(set, &[set.id(); 64], ATTRIBUTES);
        assert!(made.proof == expected.proof, "{set}");
        assert_eq!(made.encapsulation_key, expected.encapsulation_key);
        assert_eq!(made.decapsulation_key, expected.decapsulation_key);
        assert_eq!(made.proof.len(), set.proof_len());
        assert_eq!(ParameterSet::of_proof(&made.proof), Ok(set));
        for verify in [verify, spec::verify] {
            assert_eq!(
                verify(set, &made.encapsulation_key, ATTRIBUTES, &made.proof),
                Ok(())
            );
        }
    }
}

#[test]
fn a_key_works_on_each_backend() {
    let backends = [Backend::Fast, Backend::Spec];
    for kem in kemtls_kem::ParameterSet::ALL {
        let made = generate(ParameterSet::fast(kem), &[2; 64], ATTRIBUTES);
        for (sender, holder) in backends.into_iter().flat_map(|a| backends.map(|b| (a, b))) {
            let key = holder.read_key(kem, &made.decapsulation_key).unwrap();
            for m in 0..8 {
                let sent = (sender.ml_kem(kem)).encapsulate(&made.encapsulation_key, &[m; 32]);
                let (ciphertext, secret) = sent.unwrap();
                assert_eq!(MlKem::decapsulate(key.clone(), &ciphertext), Ok(secret));
            }
        }
    }
}

/// The sum of the shares, and the outputs once the offset is added.
fn work(
    parties: impl Parties,
    at: Repetition,
    audit: &Audit,
    hidden: Option<usize>,
    offset: &[u16],
) -> (Values, (Vec<u8>, Values)) {
    let len = at.set.parties() * at.set.seed_len();
    let seeds: Vec<u8> = (0..len).map(|i| (i % 251) as u8).collect();
    let mut shares = parties.shares(at, &seeds, hidden);
    let sum = parties.sum(at, &shares);
    parties.add_offset(&mut shares, offset);
    (sum, parties.outputs(at, audit, &shares))
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 48,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    /// With party 0 hidden, its share is the offset. So the largest sums are tried too.
    #[test]
    fn one_repetition_agrees(
        set in select(&ParameterSet::ALL),
        salt: [u8; 32],
        number in 0..16usize,
        hidden in prop_oneof![Just(Some(0)), Just(None), (0..256usize).prop_map(Some)],
        pattern in prop::collection::vec(prop_oneof![Just(0), Just(Q - 1), 0..Q], 1..5),
        largest_matrix: bool,
    ) {
        let Some(avx2) = avx2() else {
            println!("skipped: this processor has no AVX2");
            return Ok(());
        };
        let mut audit = Audit::new(set, &salt, &salt);
        if largest_matrix {
            audit.a_hat.iter_mut().for_each(|row| row.fill([Q - 1; 256]));
        }
        let salt = &salt.repeat(2)[..set.digest_len()];
        let (at, hidden) = (Repetition { set, salt, number }, hidden.map(|i| i % set.parties()));
        let offset: Vec<u16> = pattern.into_iter().cycle().take(set.values()).collect();
        let expected = work(Plain, at, &audit, hidden, &offset);
        prop_assert!(work(avx2, at, &audit, hidden, &offset) == expected);
    }

    #[test]
    fn any_seed_and_attributes_verify(seed: [u8; 32], attributes: Vec<u8>) {
        let made = generate(SET, &seed.repeat(2).try_into().unwrap(), &attributes);
        prop_assert_eq!(verify(SET, &made.encapsulation_key, &attributes, &made.proof), Ok(()));
    }

    #[test]
    fn damage_gives_the_specifications_error(part in 0..3, at: Index, mask in 1..=255u8) {
        let (mut ek, mut proof) = (MADE.encapsulation_key.clone(), MADE.proof.clone());
        let bytes = match part {
            0 => &mut ek[..],
            1 => &mut proof[..200],
            _ => &mut proof[..],
        };
        *at.get_mut(bytes) ^= mask;
        let verdict = verify(SET, &ek, ATTRIBUTES, &proof);
        prop_assert!(verdict.is_err());
        prop_assert_eq!(verdict, spec::verify(SET, &ek, ATTRIBUTES, &proof));
    }
}
