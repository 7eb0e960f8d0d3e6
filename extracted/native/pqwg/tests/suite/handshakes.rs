//! Handshakes that should succeed, on good and bad networks.

use pqwg::spec::bytes::{Load, MAX_DATA};
use pqwg::{Error, Profile};
use proptest::collection::vec;
use proptest::prelude::*;

use crate::harness::*;

#[test]
fn a_handshake_has_the_sizes_of_round_4_and_one_key() {
    for profile in Profile::ALL {
        for psk in [None, Some(7)] {
            let (mut a, mut b) = pair(profile, psk);
            let sent = shake(&mut a, &mut b);
            assert_eq!(types(&sent), [1, 2, 5, 4, 4]);
            assert!(sent.iter().map(Vec::len).eq([1168, 1176, 60, 32, 32]));
            assert_eq!((a.keys.len(), &a.keys), (1, &b.keys));
        }
    }
}

#[test]
fn data_of_every_length_that_fits_is_padded_and_arrives() {
    let (mut a, mut b) = pair(Profile::Original, None);
    shake(&mut a, &mut b);
    for length in 0..=MAX_DATA {
        let sent = a.send(&vec![0; length]).unwrap();
        assert_eq!(sent[0].len() % 16, 0);
        exchange(&mut a, &mut b, sent);
        assert_eq!(b.data.pop(), Some(vec![0; length]));
    }
    assert_eq!(a.send(&[0; MAX_DATA + 1]), Err(Error::TooLong));
}

#[test]
fn each_of_several_peers_gets_its_own_session() {
    for profile in Profile::ALL {
        let peers = [(1, Some(7)), (3, None), (4, Some(7)), (5, Some(8))];
        let mut hub = Host::new(profile, 2, &peers);
        hub.load = Load::High;
        for (place, (number, psk)) in peers.into_iter().enumerate() {
            let mut spoke = Host::new(profile, number, &[(2, psk)]);
            shake(&mut spoke, &mut hub);
            let retry = spoke.wait(6);
            exchange(&mut spoke, &mut hub, retry);
            assert_eq!(spoke.keys[..], hub.keys[place..]);
            assert_eq!(hub.endpoint.status(place).unwrap().sessions, 1);
        }
    }
}

#[test]
fn the_loss_of_any_one_datagram_is_repaired() {
    for lost in 0..5 {
        let (mut a, mut b) = pair(Profile::Original, None);
        let mut number = 0..;
        let mut pass = |to: &mut Host, from, sent: Sent| -> Sent {
            let kept = sent.iter().filter(|_| number.next() != Some(lost));
            kept.flat_map(|bytes| to.receive(from, bytes).unwrap_or_default())
                .collect()
        };
        let mut sent = a.send(b"waiting").unwrap();
        for _ in 0..2 {
            let answers = pass(&mut b, a.address, sent);
            sent = pass(&mut a, b.address, answers);
        }
        assert!(a.keys.is_empty() && b.data.is_empty(), "{lost}");
        let retry = a.wait(6);
        assert_eq!(types(&retry), if lost < 2 { vec![1] } else { vec![5, 4] });
        exchange(&mut a, &mut b, retry);
        assert_eq!((a.keys.len(), &a.keys), (1, &b.keys));
        assert_eq!(b.data, [b"waiting"]);
    }
}

#[test]
fn a_repeated_hello_gets_the_same_response_for_no_more_work() {
    let (mut a, mut b) = pair(Profile::Original, None);
    let hello = a.connect().remove(0);
    let response = b.receive(a.address, &hello);
    let before = (b.kem_operations(), b.status());
    assert_eq!(b.receive(a.address, &hello), response);
    assert_eq!((b.kem_operations(), b.status()), before);
}

#[test]
fn both_sides_may_start_at_once() {
    let (mut a, mut b) = pair(Profile::Original, None);
    let (mut to_b, mut to_a) = (a.send(b"a").unwrap(), b.send(b"b").unwrap());
    while !(to_a.is_empty() && to_b.is_empty()) {
        let pass = |to: &mut Host, from, sent: &Sent| -> Sent {
            let answer = |bytes: &Vec<u8>| to.receive(from, bytes).unwrap();
            sent.iter().flat_map(answer).collect()
        };
        (to_a, to_b) = (
            pass(&mut b, address(1), &to_b),
            pass(&mut a, address(2), &to_a),
        );
    }
    assert!(a.data == [b"b"] && b.data == [b"a"]);
    assert!(a.keys.iter().all(|key| b.keys.contains(key)));
}

#[test]
fn under_load_a_cookie_comes_first() {
    for profile in Profile::ALL {
        let (mut a, mut b) = pair(profile, Some(7));
        b.load = Load::High;
        let untouched = b.status();
        assert_eq!(types(&shake(&mut a, &mut b)), [1, 3]);
        let hello = a.wait(6);
        for other in [address(9), (a.address.ip(), 9).into()] {
            assert_eq!(types(&b.receive(other, &hello[0]).unwrap()), [3]);
        }
        assert_eq!((b.kem_operations(), b.status()), (0, untouched));
        assert_eq!(types(&exchange(&mut a, &mut b, hello)), [1, 2, 5, 4, 4]);

        b.wait(120);
        assert_eq!(types(&shake(&mut a, &mut b)), [1, 3], "the secret is old");
        let hello = a.wait(6).remove(0);
        assert_ne!(hello[1152..], [0; 16]);
        a.wait(120);
        assert_eq!(a.connect()[0][1152..], [0; 16], "the cookie is old");
    }
}

#[test]
fn an_initiator_under_load_asks_for_a_cookie_too() {
    let (mut a, mut b) = pair(Profile::Repaired, None);
    a.load = Load::High;
    assert_eq!(types(&shake(&mut a, &mut b)), [1, 2, 3]);
    assert_eq!(a.kem_operations(), 2, "those of I1");
    let hello = a.wait(6);
    assert_eq!(types(&exchange(&mut a, &mut b, hello)), [1, 2, 5, 4, 4]);
}

/// The timestamp enters the hash and no key, so it cannot stand in for randomness.
#[test]
fn keys_repeat_only_if_both_generators_are_stuck() {
    for stuck in [(true, false), (false, true), (true, true)] {
        let (mut a, mut b) = pair(Profile::Original, None);
        (a.random.is_stuck, b.random.is_stuck) = stuck;
        for count in 1..4 {
            shake(&mut a, &mut b);
            assert_eq!((a.keys.len(), &a.keys), (count, &b.keys));
        }
        assert_eq!(a.keys[1] == a.keys[2], stuck == (true, true));
    }
}

fn a_move((kind, a, b, at): (u8, u8, u8, u16)) -> Move {
    let flip = move |bytes: &[u8]| {
        let mut bytes = bytes.to_vec();
        let at = usize::from(at) % bytes.len();
        bytes[at] ^= 1 << (b % 8);
        bytes
    };
    match kind {
        0 => Move::Connect,
        1..=3 => Move::Send,
        4 => Move::Wait([1, 6, 6, 11, 31, 125][usize::from(a % 6)]),
        5 if a < 64 => Move::SwitchLoad,
        6 => Move::Take(a, false),
        7 => Move::Take(a, true),
        8 => Move::Forge(a, Box::new(<[u8]>::to_vec), b % 3, false),
        9 => Move::Forge(a, Box::new(flip), b % 3, b > 32),
        _ => Move::Take(0, true),
    }
}

proptest! {
    #![proptest_config(crate::seeded(200))]

    #[test]
    fn no_network_breaks_an_endpoint(
        profile in 0..2usize,
        psk in any::<Option<u8>>(),
        moves in vec((any::<bool>(), (0..20u8, any::<u8>(), any::<u8>(), any::<u16>())), 0..200),
    ) {
        play(Profile::ALL[profile], psk, moves.into_iter().map(|(side, m)| (side, a_move(m))));
    }
}
