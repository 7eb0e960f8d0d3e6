//! An honest proof, changed afterwards.

use alloc::vec::Vec;

use super::{ATTRIBUTES, SETS, seed, weakened};
use crate::challenges::hidden_parties;
use crate::proof::Proof;
use crate::{Error, ParameterSet, generate, verify};

#[test]
fn sizes_are_within_two_percent_of_the_published_ones() {
    for (set, published) in [(SETS[0], 52_900.0), (SETS[1], 33_400.0)] {
        let len = generate(set, &seed(0), ATTRIBUTES).proof.len();
        assert_eq!(len, set.proof_len());
        assert!((len as f64 / published - 1.0).abs() < 0.02, "{set}: {len}");
    }
}

/// Every byte but those inside an offset, of which it takes every 61st.
#[test]
fn no_byte_of_any_field_can_change() {
    let set = weakened(ParameterSet::ML_KEM_512_FAST);
    let made = generate(set, &seed(0), ATTRIBUTES);
    let head = 2 + 3 * set.digest_len() + set.audited_len();
    let response = set.offset_len() + set.digest_len() + set.opening_len();
    let mut places: Vec<usize> = (0..head).collect();
    for start in (head..set.proof_len()).step_by(response) {
        let offset_ends = start + set.offset_len();
        places.extend((start..offset_ends).step_by(61));
        places.extend(offset_ends - 1..start + response);
    }
    for at in places {
        let mut proof = made.proof.clone();
        proof[at] ^= 1 << (at & 7);
        let verdict = verify(set, &made.encapsulation_key, ATTRIBUTES, &proof);
        assert!(verdict.is_err(), "byte {at}");
    }
}

#[test]
fn no_field_can_come_from_another_proof_or_repetition() {
    let set = ParameterSet::ML_KEM_512_FAST;
    let [made, other] = [0, 1].map(|number| generate(set, &seed(number), ATTRIBUTES));
    let other = Proof::decode(set, &other.proof).unwrap();
    let changes: [fn(&mut Proof, &Proof); 8] = [
        |proof, other| proof.salt.clone_from(&other.salt),
        |proof, other| proof.h_1.clone_from(&other.h_1),
        |proof, other| proof.h_2.clone_from(&other.h_2),
        |proof, other| proof.audited.clone_from(&other.audited),
        |proof, other| proof.responses[25].offset = other.responses[25].offset.clone(),
        |proof, other| proof.responses[25].commitment = other.responses[25].commitment.clone(),
        |proof, other| proof.responses[25].opening = other.responses[25].opening.clone(),
        |proof, _| proof.responses.swap(0, 1),
    ];
    for (i, change) in changes.iter().enumerate() {
        let mut proof = Proof::decode(set, &made.proof).unwrap();
        assert_eq!(proof.encode(set), made.proof);
        change(&mut proof, &other);
        let verdict = verify(set, &made.encapsulation_key, ATTRIBUTES, &proof.encode(set));
        assert!(verdict.is_err(), "change {i}");
    }
}

/// No hash covers these bytes.
#[test]
fn what_follows_a_short_opening_must_be_zero() {
    let set = ParameterSet::ML_KEM_512_FAST;
    let with_short_opening = |number| {
        let made = generate(set, &seed(number), ATTRIBUTES);
        let proof = Proof::decode(set, &made.proof).unwrap();
        let j = (hidden_parties(set, &proof.h_2).iter()).position(|party| *party == 0)?;
        Some((made.encapsulation_key, proof, j))
    };
    let (ek, mut proof, j) = (0..20).find_map(with_short_opening).unwrap();
    assert_eq!(verify(set, &ek, ATTRIBUTES, &proof.encode(set)), Ok(()));
    *proof.responses[j].opening.last_mut().unwrap() = 1;
    let verdict = verify(set, &ek, ATTRIBUTES, &proof.encode(set));
    assert_eq!(verdict, Err(Error::NotCanonical));
}

#[test]
fn the_whole_key_is_bound() {
    for set in SETS.map(weakened) {
        let made = generate(set, &seed(0), ATTRIBUTES);
        let (own, other) = (made.encapsulation_key, generate(set, &seed(1), ATTRIBUTES));
        let verdict = |ek: &[u8]| verify(set, ek, ATTRIBUTES, &made.proof);
        let (t_hat, rho) = own.split_at(own.len() - 32);
        let (other_t_hat, other_rho) = other.encapsulation_key.split_at(t_hat.len());
        assert_eq!(verdict(&own), Ok(()));
        assert_eq!(
            verdict(&[t_hat, other_rho].concat()),
            Err(Error::FirstChallenge)
        );
        assert_eq!(
            verdict(&[other_t_hat, rho].concat()),
            Err(Error::SecondChallenge)
        );
        let length = Error::Key(ml_kem_spec::Error::EncapsulationKeyLength);
        for ek in [&[], &own[1..], &[&own[..], &[0]].concat()] {
            assert_eq!(verdict(ek), Err(length));
        }
    }
}

#[test]
fn a_wrong_header_or_length_is_named() {
    for set in ParameterSet::ALL {
        let verdict = |proof: &[u8]| verify(set, &[], ATTRIBUTES, proof).unwrap_err();
        assert_eq!(verdict(&[]), Error::NoHeader);
        assert_eq!(verdict(&[1]), Error::NoHeader);
        assert_eq!(verdict(&[2, set.id()]), Error::Version(2));
        assert_eq!(verdict(&[1, 7]), Error::UnknownParameterSet(7));
        for other in ParameterSet::ALL.into_iter().filter(|other| *other != set) {
            assert_eq!(verdict(&[1, other.id()]), Error::OtherParameterSet(other));
        }
        let expected = set.proof_len();
        for found in [2, expected - 1, expected + 1, 2 * expected] {
            let mut proof = alloc::vec![1, set.id()];
            proof.resize(found, 0);
            assert_eq!(verdict(&proof), Error::Length { expected, found });
        }
    }
}
