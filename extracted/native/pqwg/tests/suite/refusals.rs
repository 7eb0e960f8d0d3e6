//! Datagrams that must get no answer. The harness checks that a refusal comes with no event.

use pqwg::spec::bytes::{Load, MAX_WAITING, REMEMBERED};
use pqwg::{Error, Native, Profile};
use proptest::collection::vec;
use proptest::prelude::*;

use crate::harness::*;

/// The datagram is refused, with no KEM operation, no draw of randomness and no change of state.
#[track_caller]
fn refuses_for_free(host: &mut Host, datagram: &[u8]) -> Error {
    let state = |host: &Host| {
        let work = (host.kem_operations(), host.random.counter);
        (work, host.status(), host.endpoint.deadline())
    };
    let before = state(host);
    let error = host.receive(address(9), datagram).unwrap_err();
    assert_eq!(state(host), before);
    error
}

#[test]
fn a_wrong_m1_or_a_cut_costs_nothing_and_the_handshake_goes_on() {
    for profile in Profile::ALL {
        let (mut sender, mut recipient) = pair(profile, Some(7));
        let mut sent = sender.connect();
        for _ in 0..3 {
            let good = &sent[0];
            for load in [Load::High, Load::Normal] {
                recipient.load = load;
                for at in 4..good.len() - 16 {
                    let mut changed = good.clone();
                    changed[at] ^= 1;
                    // In the two answers, these bytes are the recipient's `sid`.
                    let expected = match (good[0], at) {
                        (2 | 5, 8..12) => Error::WrongSid,
                        _ => Error::BadM1,
                    };
                    assert_eq!(refuses_for_free(&mut recipient, &changed), expected);
                }
                let longer = [good.as_slice(), &[0]].concat();
                for cut in (0..good.len()).map(|end| &good[..end]).chain([&*longer]) {
                    assert_eq!(refuses_for_free(&mut recipient, cut), Error::Malformed);
                }
            }
            sent = recipient.receive(sender.address, good).unwrap();
            (sender, recipient) = (recipient, sender);
        }
        assert_eq!(sender.keys.len(), 1);
    }
}

#[test]
fn nothing_of_a_finished_handshake_is_answered_again_by_either_side() {
    for profile in Profile::ALL {
        let (mut a, mut b) = pair(profile, None);
        let mut all = a.send(b"once").unwrap();
        all = exchange(&mut a, &mut b, all);
        all.extend(shake(&mut a, &mut b));
        for (load, seconds) in [(Load::Normal, 0), (Load::High, 0), (Load::Normal, 1000)] {
            for host in [&mut a, &mut b] {
                host.load = load;
                host.wait(seconds);
                for datagram in &all {
                    refuses_for_free(host, datagram);
                }
            }
        }
        assert_eq!(b.data, [b"once"]);
    }
}

#[test]
fn a_forgotten_hello_is_refused_by_its_timestamp() {
    let (mut a, mut b) = pair(Profile::Original, None);
    let hellos: Sent = (0..=REMEMBERED)
        .map(|_| shake(&mut a, &mut b).remove(0))
        .collect();
    assert_eq!(refuses_for_free(&mut b, &hellos[1]), Error::Replayed);
    assert_eq!(b.receive(a.address, &hellos[0]), Err(Error::Stale));
}

#[test]
fn a_hello_under_a_new_sid_is_still_a_replay() {
    let (mut a, mut b) = pair(Profile::Original, None);
    let mut hello = shake(&mut a, &mut b).remove(0);
    hello[4] ^= 1;
    restamp(&mut hello, 2);
    assert_eq!(b.receive(a.address, &hello), Err(Error::Stale));
}

#[test]
fn a_mismatch_is_named_to_the_responder_alone() {
    use Profile::{Original, Repaired};
    for (number, profiles, psk, error) in [
        (3, [Original; 2], Some(7), Error::UnknownPeer),
        (1, [Original; 2], Some(8), Error::BadTime),
        (1, [Original; 2], None, Error::BadTime),
        (1, [Repaired; 2], Some(8), Error::BadM1),
        (1, [Original, Repaired], Some(7), Error::BadM1),
        (1, [Repaired, Original], Some(7), Error::BadM1),
    ] {
        let hello = Host::new(profiles[0], number, &[(2, psk)]).connect();
        let mut b = Host::new(profiles[1], 2, &[(1, Some(7))]);
        assert_eq!(b.receive(address(number), &hello[0]), Err(error));
        assert_eq!(b.endpoint.deadline(), None);
    }
}

#[test]
fn an_ephemeral_key_meets_one_ciphertext() {
    let (mut a, mut b) = pair(Profile::Original, None);
    let hello = a.connect();
    let response = b.receive(a.address, &hello[0]).unwrap().remove(0);
    let mut forged = response.clone();
    forged[100] ^= 1;
    restamp(&mut forged, 1);
    assert_eq!(a.receive(b.address, &forged), Err(Error::BadZero));
    assert_eq!(refuses_for_free(&mut a, &response), Error::WrongSid);
    let retry = a.wait(6);
    assert_ne!(retry[0][8..904], hello[0][8..904]);
    exchange(&mut a, &mut b, retry);
    assert_eq!((a.keys.len(), &a.keys), (1, &b.keys));
}

#[test]
fn the_other_profile_is_told_from_another_key() {
    for (own, other) in [(0, 1), (1, 0)].map(|(a, b)| (Profile::ALL[a], Profile::ALL[b])) {
        let b = Host::new(own, 2, &[(3, None), (1, Some(7))]);
        let recognised = |profile, recipient| {
            let hello = Host::new(profile, 1, &[(recipient, Some(7))]).connect();
            b.endpoint.other_profile().of(&Native, &hello[0])
        };
        assert_eq!(recognised(other, 2), Some(other));
        assert_eq!([recognised(other, 4), recognised(own, 2)], [None; 2]);
    }
}

#[test]
fn only_an_authentic_new_message_moves_the_address() {
    let (mut a, mut b) = pair(Profile::Original, None);
    shake(&mut a, &mut b);
    let data = a.send(b"moved").unwrap().remove(0);
    for at in 0..data.len() {
        let mut changed = data.clone();
        changed[at] ^= 0x80;
        refuses_for_free(&mut b, &changed);
    }
    b.receive(address(8), &data).unwrap();
    assert_eq!(refuses_for_free(&mut b, &data), Error::Replayed);
    b.receive(address(9), &a.connect()[0]).unwrap();
    b.send(b"answer").unwrap();
    assert_eq!(b.sent_to, Some(address(8)));
}

#[test]
fn bad_calls_are_refused() {
    let (mut a, _) = pair(Profile::Original, None);
    let mut add = |number| a.endpoint.add_peer([number; 32], None, None);
    let results = [add(1), add(2), add(3)];
    assert_eq!(
        results,
        [Err(Error::OwnKey), Err(Error::RepeatedPeer), Ok(1)]
    );
    let mut connect = |peer| a.endpoint.connect(peer, a.now, &mut a.random);
    assert_eq!(connect(1), Err(Error::NoAddress));
    assert_eq!(connect(2), Err(Error::UnknownPeer));
    assert!((0..MAX_WAITING).all(|_| a.send(b"x").is_ok()));
    assert_eq!(a.send(b"x"), Err(Error::QueueFull));
}

proptest! {
    #![proptest_config(crate::seeded(300))]

    #[test]
    fn random_bytes_cost_nothing(
        kind in 0..7u8,
        length in prop_oneof![Just(1168), Just(1176), Just(60), Just(64), 0..1300usize],
        noise in vec(any::<u8>(), 1..40),
    ) {
        let (mut a, mut b) = pair(Profile::Original, None);
        shake(&mut a, &mut b);
        b.load = Load::High;
        let bytes = [kind, 0, 0, 0].into_iter().chain(noise.into_iter().cycle());
        refuses_for_free(&mut b, &Vec::from_iter(bytes.take(length)));
    }
}
