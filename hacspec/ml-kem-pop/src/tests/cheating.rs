//! Provers that break one rule, and keep all that they hash consistent with it.

use alloc::vec::Vec;
use ml_kem_spec::parts::{Q, byte_decode_vector, matrix, ntt_inverse};

use super::{ATTRIBUTES, SETS, seed, soundness, weakened};
use crate::challenges::hidden_parties;
use crate::parties::{Plain, difference};
use crate::proof::{decode_offset, encode_audited, encode_offset};
use crate::prover::{Coins, Committed, Sharing, prove};
use crate::{Error, ParameterSet, generate, verify};

type Prover = Committed<Plain>;

fn commit(set: ParameterSet, coins: Coins) -> Prover {
    let sharings = Sharing::all(Plain, set, &coins);
    Committed::new(set, coins, sharings, ATTRIBUTES)
}

fn coins(set: ParameterSet, number: u16) -> Coins {
    Coins::new(set, &seed(number), ATTRIBUTES)
}

fn audited(prover: &Prover) -> Vec<u16> {
    prover.audit.audited_values(&prover.coins.values)
}

/// The verdict if the prover claims this key and these audited values, and its parties are honest.
fn claim(set: ParameterSet, prover: Prover, ek: &[u8], audited: Vec<u8>) -> Result<(), Error> {
    let digests = prover.digests(Plain);
    let proof = prover.open(ek, audited, &digests);
    verify(set, ek, ATTRIBUTES, &proof.encode(set))
}

/// The verdict if the prover is honest from here on.
fn finish(set: ParameterSet, prover: Prover) -> Result<(), Error> {
    let (ek, audited) = (prover.keys().0, encode_audited(set, &audited(&prover)));
    claim(set, prover, &ek, audited)
}

fn t_hat(set: ParameterSet, ek: &[u8]) -> ml_kem_spec::parts::Vector {
    byte_decode_vector(set.kem().k(), &ek[..ek.len() - 32])
}

/// Another's key, and coins with its ρ.
fn victim(set: ParameterSet, number: u16) -> (Vec<u8>, Coins) {
    let (ek, _) = ml_kem_spec::key_gen(set.kem(), &[7; 32], &[8; 32]);
    let mut coins = coins(set, number);
    coins.rho = *ek.last_chunk().unwrap();
    (ek, coins)
}

/// The best cheat: in repetition j, party j mod N lies so that the outputs sum to the claim.
/// Returns the verdict, and whether the second challenge hid every liar.
fn lie(set: ParameterSet, prover: Prover, ek: &[u8], shown: &[u16]) -> (Result<(), Error>, bool) {
    let claimed = [t_hat(set, ek).as_flattened(), shown].concat();
    let excess = difference(&prover.audit.output(&prover.coins.values), &claimed);
    let liars: Vec<usize> = (0..set.parties()).cycle().take(set.repetitions()).collect();
    let (mut digests, len) = (prover.digests(Plain), set.digest_len());
    for (j, &liar) in liars.iter().enumerate() {
        let output = prover.audit.output(&prover.sharings[j].shares[liar]);
        let at = prover.coins.repetition(set, j);
        let digest = at.digest(liar, &difference(&output, &excess));
        digests[j][liar * len..][..len].copy_from_slice(&digest);
    }
    let proof = prover.open(ek, encode_audited(set, shown), &digests);
    let verdict = verify(set, ek, ATTRIBUTES, &proof.encode(set));
    (verdict, hidden_parties(set, &proof.h_2) == liars)
}

fn forge(set: ParameterSet, number: u16) -> (Result<(), Error>, bool) {
    let (ek, coins) = victim(set, number);
    let prover = commit(set, coins);
    let shown = audited(&prover);
    lie(set, prover, &ek, &shown)
}

const TRIES: u16 = 400;

/// The successes lie within four standard deviations of the mean.
fn assert_rate(successes: usize, log_2: f64) {
    let mean = f64::from(TRIES) * log_2.exp2();
    let deviation = (mean * (1.0 - log_2.exp2())).sqrt();
    let is_near = (successes as f64 - mean).abs() < 4.0 * deviation;
    assert!(is_near, "{successes} successes, and {mean} expected");
}

#[test]
fn these_provers_pass_when_they_do_not_cheat() {
    for set in SETS.map(weakened) {
        assert_eq!(finish(set, commit(set, coins(set, 0))), Ok(()));
        let prover = commit(set, coins(set, 0));
        let (ek, shown) = (prover.keys().0, audited(&prover));
        assert_eq!(lie(set, prover, &ek, &shown).0, Ok(()));
    }
}

#[test]
fn a_forger_of_anothers_key_is_caught() {
    for set in SETS {
        assert_eq!(forge(set, 0).0, Err(Error::SecondChallenge), "{set}");
    }
}

#[test]
fn a_forger_passes_just_when_every_liar_is_hidden_which_is_as_often_as_computed() {
    let set = weakened(ParameterSet::ML_KEM_512_FAST);
    let passes = |number: &u16| {
        let (verdict, are_hidden) = forge(set, *number);
        assert_eq!(verdict.is_ok(), are_hidden);
        are_hidden
    };
    assert_rate((0..TRIES).filter(passes).count(), soundness::hiding(set));
}

/// Anyone can solve t = As + e with s = 0. The forger hopes that the audit misses all of e.
#[test]
fn a_large_solution_for_anothers_key_is_caught() {
    for set in SETS {
        let (ek, mut coins) = victim(set, 0);
        let e: Vec<u16> = t_hat(set, &ek).iter().flat_map(ntt_inverse).collect();
        coins.values.fill(0);
        coins.values[set.values() - e.len()..].copy_from_slice(&e);
        let mut prover = commit(set, coins);

        let hoped_for = (0..set.audited(), set.audited()..set.values());
        let kept = core::mem::replace(&mut prover.audit.kept, hoped_for.1.collect());
        assert_eq!(prover.keys().0, ek, "it is a solution");
        prover.audit.kept = kept;

        let zeros = alloc::vec![0; hoped_for.0.len()];
        let (verdict, _) = lie(set, prover, &ek, &zeros);
        assert_eq!(verdict, Err(Error::SecondChallenge), "{set}");
    }
}

#[test]
fn values_pass_just_if_they_are_in_range() {
    for set in SETS.map(weakened) {
        let eta = set.kem().eta_1() as u16;
        let verdict = |value| {
            let mut coins = coins(set, 0);
            coins.values.fill(value);
            finish(set, commit(set, coins))
        };
        for value in (0..=eta).chain(Q - eta..Q) {
            assert_eq!(verdict(value), Ok(()), "{set}, {value}");
        }
        // These have a code, so nothing but the range check refuses them.
        for value in eta + 1..8 - eta {
            assert_eq!(verdict(value), Err(Error::OutOfRange), "{set}, {value}");
        }
        // These are shown as the code of another value.
        for value in [8, 1000, Q - eta - 1] {
            assert!(verdict(value).is_err(), "{set}, {value}");
        }
    }
}

#[test]
fn values_out_of_range_are_caught_whether_shown_or_denied() {
    for set in SETS {
        let prover = || {
            let mut coins = coins(set, 0);
            coins.values[..100].fill(set.kem().eta_1() as u16 + 1);
            commit(set, coins)
        };
        assert_eq!(finish(set, prover()), Err(Error::OutOfRange), "{set}");
        let prover = prover();
        let (ek, zeros) = (prover.keys().0, alloc::vec![0; set.audited()]);
        let (verdict, _) = lie(set, prover, &ek, &zeros);
        assert_eq!(verdict, Err(Error::SecondChallenge), "{set}");
    }
}

/// So a proof does not show that the key is well formed.
#[test]
fn a_few_large_values_pass_just_when_none_is_audited_which_is_as_often_as_computed() {
    let set = weakened(ParameterSet::ML_KEM_512_FAST);
    let large = [0, 1, 500, 1000, set.values() - 1];
    let passes = |number: &u16| {
        let mut coins = coins(set, *number);
        for position in large {
            coins.values[position] = 4;
        }
        let prover = commit(set, coins);
        let is_seen = large.iter().any(|at| prover.audit.audited.contains(at));
        let expected = is_seen.then_some(Error::OutOfRange);
        assert_eq!(finish(set, prover).err(), expected);
        !is_seen
    };
    let successes = (0..TRIES).filter(passes).count();
    assert_rate(successes, soundness::missing(set, large.len()));
}

#[test]
fn the_matrix_cannot_be_chosen_after_the_audit() {
    for set in SETS.map(weakened) {
        let mut prover = commit(set, coins(set, 0));
        prover.coins.rho[0] ^= 1;
        prover.audit.a_hat = matrix(set.kem(), &prover.coins.rho);
        assert_eq!(finish(set, prover), Err(Error::FirstChallenge), "{set}");
    }
}

#[test]
fn a_proof_holds_for_no_other_attributes() {
    let set = ParameterSet::ML_KEM_512_FAST;
    let made = generate(set, &seed(0), ATTRIBUTES);
    for other in [&b""[..], b"example.com", b"example.or", b"example.org\0"] {
        let verdict = verify(set, &made.encapsulation_key, other, &made.proof);
        assert_eq!(verdict, Err(Error::FirstChallenge));
    }
    // Not even the holder can make a second one: the audit moves, and the key with it.
    let again = prove(Plain, set, coins(set, 0), b"example.com");
    let verdict = verify(set, &made.encapsulation_key, b"example.com", &again.proof);
    assert_eq!(verdict, Err(Error::SecondChallenge));
}

#[test]
fn a_proof_holds_in_no_other_set_of_the_same_shape() {
    let set = weakened(ParameterSet::ML_KEM_512_FAST);
    let twin = weakened(ParameterSet::ML_KEM_512_SMALL);
    let mut made = generate(set, &seed(0), ATTRIBUTES);
    made.proof[1] = twin.id();
    let verdict = verify(twin, &made.encapsulation_key, ATTRIBUTES, &made.proof);
    assert!(matches!(
        verdict,
        Err(Error::FirstChallenge | Error::NotCanonical)
    ));
}

#[test]
fn an_offset_has_one_encoding() {
    let set = weakened(ParameterSet::ML_KEM_1024_FAST);
    let plus_q = |packed: &mut Vec<u8>| {
        let mut offset = decode_offset(set, packed).unwrap();
        *offset.iter_mut().find(|one| **one < 4096 - Q).unwrap() += Q;
        *packed = encode_offset(&offset);
    };
    let padded = |packed: &mut Vec<u8>| *packed.last_mut().unwrap() |= 0x80;
    for change in [&plus_q as &dyn Fn(&mut Vec<u8>), &padded] {
        let coins = coins(set, 0);
        let mut sharings = Sharing::all(Plain, set, &coins);
        change(&mut sharings[1].offset);
        let prover = Committed::new(set, coins, sharings, ATTRIBUTES);
        assert_eq!(finish(set, prover), Err(Error::NotCanonical));
    }
}

#[test]
fn the_audited_values_have_one_encoding() {
    let set = weakened(ParameterSet::ML_KEM_768_FAST);
    let prover = commit(set, coins(set, 0));
    let (ek, mut padded) = (prover.keys().0, encode_audited(set, &audited(&prover)));
    *padded.last_mut().unwrap() |= 0x80;
    assert_eq!(claim(set, prover, &ek, padded), Err(Error::NotCanonical));
}

#[test]
fn a_key_has_one_encoding() {
    let set = weakened(ParameterSet::ML_KEM_512_FAST);
    let prover = commit(set, coins(set, 0));
    let (ek, shown) = (prover.keys().0, encode_audited(set, &audited(&prover)));
    let mut t_hat = t_hat(set, &ek);
    let t_hat = t_hat.as_flattened_mut();
    *t_hat.iter_mut().find(|one| **one < 4096 - Q).unwrap() += Q;
    let ek = [&encode_offset(t_hat)[..], &prover.coins.rho].concat();
    let modulus = Error::Key(ml_kem_spec::Error::EncapsulationKeyModulus);
    assert_eq!(claim(set, prover, &ek, shown), Err(modulus));
}
