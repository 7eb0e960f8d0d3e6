//! An honest handshake among InitHellos and noise. Work is counted, and never timed.

use std::collections::BTreeMap;
use std::net::SocketAddr;

use pqwg::spec::bytes::{KEPT_RESPONSES, Load};
use pqwg::{Arrival, Error, INBOX_CAPACITY, Inbox, Profile};
use proptest::collection::vec;
use proptest::prelude::*;

use crate::harness::*;

/// Each is on a network of its own. No socket is ever opened to it.
fn stranger(number: u16) -> SocketAddr {
    ([0x2001, 0xdb8, number, 0, 0, 0, 0, 1], 9).into()
}

/// InitHellos in host 1's name, as from a recording, or from whoever has the default `psk`.
fn hellos(profile: Profile, psk: Option<u8>) -> impl Iterator<Item = Vec<u8>> {
    let (mut other, _) = pair(profile, psk);
    other.random.counter = 1 << 60;
    std::iter::repeat_with(move || {
        other.endpoint.expect_silence(0).unwrap();
        other.connect().remove(0)
    })
}

fn arrival(from: SocketAddr, datagram: Vec<u8>) -> Arrival {
    Arrival {
        from,
        reached: None,
        datagram,
    }
}

/// Of this type and length, with an `m1` that is wrong.
fn noise(kind: u8, length: usize) -> Vec<u8> {
    [vec![kind, 0, 0, 0], vec![0x5a; length - 4]].concat()
}

/// Host 0 in the repaired profile, and the last of its 200 peers. Each has its own `psk`.
fn hub_and_spoke() -> (Host, Host) {
    let peers = Vec::from_iter((1..=200).map(|number| (number, Some(number))));
    (
        Host::new(Profile::Repaired, 0, &peers),
        Host::new(Profile::Repaired, 200, &[(0, Some(200))]),
    )
}

#[test]
fn a_handshake_survives_hellos_from_any_addresses_and_installs_one_key() {
    for (profile, psk) in [(Profile::Original, None), (Profile::Repaired, Some(7))] {
        let (mut a, mut b) = pair(profile, psk);
        let response = b.receive(a.address, &a.connect()[0]).unwrap();
        for (number, hello) in (0..2000).zip(hellos(profile, psk)) {
            let from = [stranger(number), a.address][usize::from(number % 4 == 0)];
            assert_eq!(types(&b.receive(from, &hello).unwrap()), [2]);
        }
        assert_eq!(b.status().pending, 2001);
        b.wait(29);
        let sent = exchange(&mut b, &mut a, response);
        assert_eq!(types(&sent), [2, 5, 4, 4]);
        assert_eq!(b.receive(a.address, &sent[1]), Err(Error::WrongSid));
        assert_eq!((b.keys.len(), &b.keys), (1, &a.keys));
        b.wait(1);
        assert_eq!(b.status().pending, 0);
    }
}

#[test]
fn a_hello_that_is_answered_twice_gives_one_key() {
    for first in [0, 1] {
        let twins = [(); 2].map(|()| pair(Profile::Original, None).0);
        let (_, mut b) = pair(Profile::Original, None);
        let mut flood = hellos(Profile::Original, None);
        let mut confirmations = twins.map(|mut twin| {
            let response = b.receive(twin.address, &twin.connect()[0]).unwrap();
            for hello in flood.by_ref().take(KEPT_RESPONSES as usize) {
                b.receive(stranger(0), &hello).unwrap();
            }
            twin.receive(b.address, &response[0]).unwrap().remove(0)
        });
        assert_ne!(confirmations[0], confirmations[1]);
        confirmations.swap(0, first);
        b.receive(address(1), &confirmations[0]).unwrap();
        for confirmation in &confirmations {
            assert_eq!(b.receive(address(1), confirmation), Err(Error::WrongSid));
        }
        assert_eq!(b.keys.len(), 1);
    }
}

#[test]
fn a_handshake_survives_load_that_begins_after_its_response() {
    let (mut a, mut b) = pair(Profile::Repaired, None);
    let response = b.receive(a.address, &a.connect()[0]).unwrap();
    for (number, hello) in (0..100).zip(hellos(Profile::Repaired, None)) {
        b.receive(stranger(number), &hello).unwrap();
    }
    b.load = Load::High;
    assert_eq!(types(&exchange(&mut b, &mut a, response)), [2, 5, 4, 3]);
    let retry = a.wait(6);
    assert_eq!(types(&exchange(&mut a, &mut b, retry)), [5, 4, 4]);
    assert_eq!((b.keys.len(), &b.keys), (1, &a.keys));
}

#[test]
fn only_a_hello_is_tried_against_every_peer() {
    let (mut hub, mut spoke) = hub_and_spoke();
    let response = hub.receive(spoke.address, &spoke.connect()[0]).unwrap();
    let mut forged = spoke.receive(hub.address, &response[0]).unwrap().remove(0);
    forged[30] ^= 1;
    for (datagram, macs) in [
        (noise(1, 1168), 200),
        (noise(2, 1176), 0),
        (noise(3, 64), 0),
        (noise(4, 1232), 0),
        (noise(5, 60), 0),
        (forged, 1),
    ] {
        let before = hub.macs();
        hub.receive(stranger(0), &datagram).unwrap_err();
        assert_eq!(hub.macs() - before, macs);
    }
}

/// Ten random InitHellos arrive for each datagram that the hub has time for.
#[test]
fn noise_delays_a_handshake_among_200_peers_by_two_datagrams() {
    let sources: [fn(u16) -> SocketAddr; 4] = [
        |_| address(250),
        |count| (address(250).ip(), count).into(),
        |count| ([0x2001, 0xdb8, 0, 0, 0, 0, 0, count], 9).into(),
        |_| (address(200).ip(), 9).into(),
    ];
    for source in sources {
        let (mut hub, mut spoke) = hub_and_spoke();
        let mut flood = (0..).map(|count| arrival(source(count), noise(1, 1168)));
        let mut inbox = Inbox::default();
        flood.by_ref().take(3000).for_each(|it| inbox.push(it));
        let (mut sent, mut wasted) = (spoke.connect(), 0);
        while spoke.keys.is_empty() {
            (sent.drain(..)).for_each(|datagram| inbox.push(arrival(spoke.address, datagram)));
            flood.by_ref().take(10).for_each(|it| inbox.push(it));
            let next = inbox.pop().unwrap();
            wasted += usize::from(next.from != spoke.address);
            assert!(wasted <= 2);
            for answer in hub.receive(next.from, &next.datagram).unwrap_or_default() {
                sent.extend(spoke.receive(hub.address, &answer).unwrap());
            }
        }
        assert_eq!(hub.keys, spoke.keys);
    }
}

#[test]
fn other_datagrams_do_not_starve_a_hello() {
    let mut inbox = Inbox::default();
    inbox.push(arrival(address(1), noise(1, 1168)));
    let mut next = || {
        inbox.push(arrival(address(2), noise(4, 32)));
        inbox.pop().unwrap().datagram[0]
    };
    assert_eq!((0..100).position(|_| next() == 1), Some(64));
}

proptest! {
    #![proptest_config(crate::seeded(40))]

    /// A step is a burst from one of nine senders, and some turns of the host.
    #[test]
    fn an_inbox_is_bounded_keeps_each_senders_order_and_drops_only_when_full(
        steps in vec((0..3u8, 0..3u16, 0..300usize, 0..100usize), 1..30),
    ) {
        let (mut inbox, mut held, mut serial) = (Inbox::default(), 0, 0u32);
        let mut last = BTreeMap::new();
        let mut check = |popped: Arrival| {
            let earlier = last.insert(popped.from, popped.datagram.clone());
            earlier < Some(popped.datagram)
        };
        for (host, port, burst, turns) in steps {
            for _ in 0..burst {
                serial += 1;
                let datagram = [[1, 0, 0, 0], serial.to_be_bytes()].concat();
                inbox.push(arrival((address(host).ip(), port).into(), datagram));
            }
            held = (held + burst).min(INBOX_CAPACITY);
            for _ in 0..turns.min(held) {
                prop_assert!(check(inbox.pop().unwrap()));
                held -= 1;
            }
            prop_assert_eq!(inbox.is_empty(), held == 0);
        }
        let rest = Vec::from_iter(std::iter::from_fn(|| inbox.pop()));
        prop_assert_eq!(rest.len(), held);
        prop_assert!(rest.into_iter().all(check));
    }
}
