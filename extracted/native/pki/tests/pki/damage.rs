//! Seeded property tests: damage causes no panic, and what is damaged is not accepted.

use kemtls_pki::{Identity, TrustAnchors, leaf_key};
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{Config, RngSeed, TestRunner};

use crate::support::*;

#[derive(Clone, Debug)]
enum Damage {
    Xor(u8),
    Insert(u8),
    Remove,
    Truncate,
}

/// Runs `check` on damaged copies of `original`, each different from it.
fn for_damaged(original: &[u8], check: impl Fn(Vec<u8>)) {
    let config = Config {
        cases: 300,
        rng_seed: RngSeed::Fixed(4),
        failure_persistence: None,
        ..Config::default()
    };
    let damage = prop_oneof![
        5 => (1..=u8::MAX).prop_map(Damage::Xor),
        1 => any::<u8>().prop_map(Damage::Insert),
        1 => Just(Damage::Remove),
        1 => Just(Damage::Truncate),
    ];
    // Most bytes are keys and signatures. Half of the cases aim at the structure before them.
    let span = prop_oneof![Just(original.len()), Just(original.len().min(200))];
    let outcome =
        TestRunner::new(config).run(&(damage, span, any::<Index>()), |(damage, span, at)| {
            let (mut bytes, at) = (original.to_vec(), at.index(span));
            match damage {
                Damage::Xor(mask) => bytes[at] ^= mask,
                Damage::Insert(byte) => bytes.insert(at, byte),
                Damage::Remove => drop(bytes.remove(at)),
                Damage::Truncate => bytes.truncate(at),
            }
            check(bytes);
            Ok(())
        });
    outcome.unwrap();
}

#[test]
fn damaged_certificates_never_verify() {
    let anchors = TrustAnchors::load(&fixture("root.crt")).unwrap();
    let original = server().chain;
    for position in 0..original.len() {
        for_damaged(&original[position], |damaged| {
            let mut chain = original.clone();
            chain[position] = damaged;
            let error = anchors.verify(&chain, LOCALHOST, now()).unwrap_err();
            assert!(!error.to_string().contains(char::is_control));
        });
    }
}

#[test]
fn every_byte_of_a_leaf_matters() {
    let chain = server().chain;
    let anchors = TrustAnchors::from_der(&chain[1..]).unwrap();
    assert_eq!(
        anchors.verify(&chain[..1], LOCALHOST, now()),
        Ok(leaf_key(&chain[0]).unwrap())
    );
    for at in 0..chain[0].len() {
        let mut leaf = chain[0].clone();
        leaf[at] ^= 1 << (at % 8);
        assert!(
            anchors.verify(&[leaf], LOCALHOST, now()).is_err(),
            "byte {at}"
        );
    }
}

/// Damage to white space is harmless, so a file may still verify, but only with the same content.
#[test]
fn damaged_files_never_verify_as_something_else() {
    let anchors = TrustAnchors::load(&fixture("root.crt")).unwrap();
    let original = server();
    let pem = (text("server-chain.crt") + &text("server.key")).into_bytes();
    let der = [der("server.key"), original.chain.concat()].concat();
    for contents in [pem, der] {
        for_damaged(&contents, |damaged| {
            let file = file_with(damaged);
            match Identity::load(file.path(), file.path()) {
                Ok(identity) if anchors.verify(&identity.chain, LOCALHOST, now()).is_ok() => {
                    assert_same(&identity, &original);
                }
                Ok(identity) => assert_ne!(identity.chain, original.chain),
                refused => assert_refused(refused, file.path(), ""),
            }
        });
    }
}

/// In these two forms nothing vouches for z, the secret of implicit rejection, so damage to it
/// gives another working key.
#[test]
fn damaged_keys_are_refused_unless_only_z_changed() {
    let original = server().decapsulation_key;
    let before_z = original.len() - 32;
    for name in ["server-seed.key", "server-expanded.key"] {
        for_damaged(&der(name), |damaged| {
            let key = file_with(damaged);
            match Identity::load(&fixture("server-chain.crt"), key.path()) {
                Ok(identity) => {
                    assert!(identity.decapsulation_key[..before_z] == original[..before_z])
                }
                refused => assert_refused(refused, key.path(), ""),
            }
        });
    }
}
