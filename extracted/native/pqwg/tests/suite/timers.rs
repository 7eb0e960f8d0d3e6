//! Retries, keepalives and the end of a session.

use std::time::Duration;

use pqwg::{Error, Profile};

use crate::harness::*;

fn connected() -> (Host, Host) {
    let (mut a, mut b) = pair(Profile::Original, None);
    shake(&mut a, &mut b);
    (a, b)
}

/// The type of each datagram that the host sends unanswered, with its second.
fn alone(host: &mut Host, seconds: u64) -> Vec<(u64, u8)> {
    let at = |second| types(&host.wait(1)).into_iter().map(move |t| (second, t));
    (1..=seconds).flat_map(at).collect()
}

#[test]
fn an_initiator_tries_for_90_seconds_and_then_drops_its_data() {
    let (mut a, _) = pair(Profile::Original, None);
    a.send(b"waiting").unwrap();
    let retries = alone(&mut a, 89);
    assert_eq!(retries, Vec::from_iter((1..15).map(|n| (6 * n, 1))));
    assert_eq!((a.gave_up, a.status().waiting), (0, 1));
    assert_eq!(alone(&mut a, 20), []);
    assert_eq!((a.gave_up, a.status().waiting), (1, 0));
}

#[test]
fn after_five_confirmations_comes_a_new_hello() {
    let (mut a, mut b) = pair(Profile::Original, None);
    let response = b.receive(a.address, &a.connect()[0]).unwrap();
    let confirmation = a.receive(b.address, &response[0]).unwrap();
    let sent = alone(&mut a, 30).into_iter().map(|(_, kind)| kind);
    assert!(sent.eq([5, 4, 5, 4, 5, 4, 5, 4, 1]));
    b.wait(30);
    assert_eq!(b.receive(a.address, &confirmation[0]), Err(Error::WrongSid));
}

#[test]
fn data_gets_a_keepalive_and_silence_a_handshake() {
    let (mut a, mut b) = connected();
    let sent = a.send(b"data").unwrap();
    exchange(&mut a, &mut b, sent);
    assert_eq!(alone(&mut b, 100), [(10, 4)]);
    assert_eq!(alone(&mut a, 16), [(15, 1)]);
}

#[test]
fn data_that_needs_no_answer_starts_no_handshake() {
    let (_, mut b) = connected();
    b.send(b"last words").unwrap();
    b.endpoint.expect_silence(0).unwrap();
    assert_eq!(alone(&mut b, 200), []);
}

#[test]
fn a_host_that_was_displaced_is_reached_on_its_own_session() {
    let (mut a, mut b) = connected();
    let tell = |b: &mut Host| {
        (b.endpoint.send_on_previous(0, address(9), b"bye", b.now)).unwrap();
        b.wait(0)
    };
    assert!(tell(&mut b).is_empty());

    let mut twin = pair(Profile::Original, None).0;
    twin.random.counter = 1 << 60;
    twin.wait(1);
    shake(&mut twin, &mut b);
    let sent = tell(&mut b);
    assert_eq!(b.sent_to, Some(address(9)));
    assert_eq!(twin.receive(b.address, &sent[0]), Err(Error::WrongSid));
    a.receive(b.address, &sent[0]).unwrap();
    assert_eq!(a.data, [b"bye"]);
    assert_eq!(alone(&mut b, 200), []);
}

#[test]
fn a_persistent_keepalive_fills_each_silence_and_renews_the_session() {
    let (mut a, mut b) = connected();
    let every = |host: &mut Host, seconds| {
        (host.endpoint).set_keepalive(0, Duration::from_secs(seconds), host.now)
    };
    every(&mut a, 25).unwrap();
    assert_eq!(alone(&mut a, 60), [(25, 4), (50, 4)]);
    let sent = a.send(b"data").unwrap();
    exchange(&mut a, &mut b, sent);
    a.endpoint.expect_silence(0).unwrap();
    assert_eq!(alone(&mut a, 75), [(25, 4), (50, 4), (75, 4), (75, 1)]);

    let (mut a, _) = connected();
    every(&mut a, 200).unwrap();
    assert_eq!(alone(&mut a, 200), [(200, 1)]);
    every(&mut b, 25).unwrap();
    every(&mut b, 0).unwrap();
    assert_eq!(alone(&mut b, 100), [(10, 4)]);
}

#[test]
fn a_persistent_keepalive_does_not_call_a_peer_that_only_calls() {
    let (mut a, mut b) = (
        pair(Profile::Repaired, None).0,
        Host::new(Profile::Repaired, 2, &[]),
    );
    b.endpoint.add_peer([1; 32], None, None).unwrap();
    (b.endpoint.set_keepalive(0, Duration::from_secs(70), b.now)).unwrap();
    assert_eq!(alone(&mut b, 100), []);
    shake(&mut a, &mut b);
    assert_eq!(alone(&mut b, 400), [(70, 4), (140, 4)]);
}

#[test]
fn only_the_initiator_renews_an_old_session_and_late_data_still_arrives() {
    let (mut a, mut b) = connected();
    assert_eq!((alone(&mut a, 120), alone(&mut b, 120)), (vec![], vec![]));
    assert_eq!(types(&b.send(b"lost").unwrap()), [4]);
    let mut sent = a.send(b"late").unwrap();
    assert_eq!(types(&sent), [4, 1]);
    let hello = sent.split_off(1);
    exchange(&mut a, &mut b, hello);
    exchange(&mut a, &mut b, sent);
    assert!(b.keys.len() == 2 && b.data == [b"late"]);
}

#[test]
fn an_initiator_that_only_receives_renews_after_165_seconds() {
    let (mut a, mut b) = connected();
    let sent = [b"1", b"2"].map(|data| b.send(data).unwrap().remove(0));
    a.wait(164);
    assert_eq!(types(&a.receive(b.address, &sent[0]).unwrap()), []);
    a.wait(1);
    assert_eq!(types(&a.receive(b.address, &sent[1]).unwrap()), [1]);
}

#[test]
fn a_session_ends_after_180_seconds() {
    let (mut a, mut b) = connected();
    let sent = [b"1", b"2"].map(|data| a.send(data).unwrap().remove(0));
    b.wait(179);
    assert!(b.receive(a.address, &sent[0]).is_ok());
    b.wait(1);
    assert_eq!(b.receive(a.address, &sent[1]), Err(Error::WrongSid));
    assert_eq!(types(&b.send(b"3").unwrap()), [1]);
}
