//! Two `pqwg` processes, directly and through a relay.

use std::collections::BTreeSet;
use std::process::Stdio;

use crate::relay::{Fate, Relay};
use crate::support::*;

const PROFILES: [&str; 2] = ["Profile = original", "Profile = repaired"];

/// With quick retries, a stalled listener would see a second handshake, and write a second key.
const PATIENT: &str = "--retry 20";

/// What `wg` asks of a key: 44 characters of base64 whose spare bits are zero, then only white space.
fn is_for_wg(text: &str) -> bool {
    let is_digit = |byte: &u8| byte.is_ascii_alphanumeric() || b"+/".contains(byte);
    matches!(text.as_bytes(), [digits @ .., last, b'=', b'\n']
        if digits.len() == 42 && digits.iter().all(is_digit) && b"AEIMQUYcgkosw048".contains(last))
}

#[test]
fn both_sides_write_the_same_new_key_for_wg() {
    for (profile, psk) in [(0, ""), (0, PSK), (1, ""), (1, PSK)] {
        let sandbox = Sandbox::with_peers(PROFILES[profile], psk);
        let server = sandbox.listen("--key-dir keys", b"");
        sandbox.connect(server.address, &format!("{PATIENT} --key-out bob.psk"), b"");
        let first = sandbox.read("bob.psk");
        assert!(is_for_wg(&first) && !PSK.contains(first.trim()), "{first}");
        assert_eq!(sandbox.last_key(&server), first);
        assert_eq!(sandbox.mode("bob.psk"), 0o600);
        assert_eq!(sandbox.mode("keys/alice.1.psk"), 0o600);

        let second = sandbox.connect(server.address, "--key-out -", b"").text();
        assert_eq!(sandbox.last_key(&server), second);
        assert_ne!(first, second);
        assert_eq!(sandbox.read("keys/alice.1.psk"), first);
    }
}

#[test]
fn a_listener_numbers_its_keys_past_those_that_exist() {
    let sandbox = Sandbox::with_peers("", "");
    sandbox.write("alice.7.psk", "old");
    let server = sandbox.listen("--key-dir .", b"");
    sandbox.write("alice.8.psk", "old");
    let options = format!("{PATIENT} --key-out -");
    let key = sandbox.connect(server.address, &options, b"").text();
    assert_eq!(sandbox.read("alice.9.psk"), key);
    assert_eq!(sandbox.read("alice.8.psk"), "old");
}

#[test]
fn each_side_gets_the_others_input() {
    let sandbox = Sandbox::with_peers("", "");
    let (up, down) = (noise(1_000_000, 1), noise(300_000, 2));
    let server = sandbox.listen("", &down);
    assert!(sandbox.connect(server.address, "", &up).stdout == down);
    assert!(server.process.stdout() == up);
    assert_eq!(sandbox.connect(server.address, "", b"more").stdout, b"");
    assert!(server.process.stdout()[up.len()..] == *b"more");
}

#[test]
fn two_peers_are_echoed_at_once() {
    let sandbox = Sandbox::with_peers(PROFILES[1], "");
    let server = sandbox.listen("--echo", b"");
    let clients = [("alice", 1), ("carol", 2)].map(|(name, seed)| {
        let data = noise(300_000, seed);
        (sandbox.start(name, server.address, "", &data), data)
    });
    for (client, data) in clients {
        assert!(client.finish().expect(0, "").stdout == data);
    }
    assert_eq!(sandbox.connect(server.address, "", b"").stdout, b"");
}

#[test]
fn a_listener_outlives_a_killed_client() {
    let sandbox = Sandbox::with_peers("", "");
    let mut server = sandbox.listen("--echo --verbose", b"");
    let arguments = format!("connect alice.conf --endpoint {}", server.address);
    let client = Process::start(sandbox.command(&arguments).stdin(Stdio::piped()));
    server.process.wait_for("got Transport (64 bytes)");
    drop(client);
    assert_eq!(sandbox.connect(server.address, "", b"x").stdout, b"x");
    server.process.wait_for("the stream with alice was cut off");
}

#[test]
fn data_that_nobody_takes_is_a_failure() {
    let sandbox = Sandbox::with_peers("", "");
    let server = sandbox.listen("--key-dir keys", b"");
    // The same limit holds for the handshake, which a busy machine may not finish in the first.
    let mut tries = [1, 10, 50].into_iter().map(|seconds| {
        let options = format!("--timeout {seconds}");
        (sandbox.start("alice", server.address, &options, b"data")).finish()
    });
    let ended = tries.find(|ended| ended.stderr.contains("handshake with bob"));
    ended.unwrap().expect(1, "no data was acknowledged");
}

#[test]
fn the_first_of_each_datagram_is_lost_and_a_cookie_comes_first() {
    let sandbox = Sandbox::with_peers("", "");
    let server = sandbox.listen("--key-dir keys --load-limit 0", b"");
    let mut types = BTreeSet::new();
    let relay = Relay::start(server.address, move |bytes| match types.insert(bytes[0]) {
        true => Fate::Drop,
        false => Fate::Pass,
    });
    let key = sandbox.connect(relay.address, "--key-out -", b"").text();
    assert_eq!(sandbox.last_key(&server), key);

    let seen = relay.seen();
    let lost = seen.iter().filter(|seen| seen.fate == Fate::Drop);
    let lost = Vec::from_iter(lost.map(|seen| (seen.bytes[0], seen.bytes.len())));
    assert_eq!(lost, [(1, 1168), (3, 64), (2, 1176), (5, 60), (4, 32)]);
    for response in seen.iter().filter(|seen| seen.bytes[0] == 2) {
        let hello = (seen.iter()).find(|hello| hello.bytes[4..8] == response.bytes[8..12]);
        assert_ne!(hello.unwrap().bytes[1152..], [0; 16], "it has no m2");
    }
}

#[test]
fn a_relay_that_drops_repeats_and_reorders_changes_no_key_and_no_data() {
    let mut fates = Vec::new();
    for seed in 0..4 {
        let sandbox = Sandbox::with_peers(PROFILES[seed % 2], ["", PSK][seed / 2]);
        let mut through = |server: &Server, options, data: &[u8]| {
            let mut dice = Dice(seed as u64);
            let bad = [Fate::Drop, Fate::Repeat, Fate::Repeat, Fate::Delay];
            let fate = move |_: &[u8]| *bad.get(dice.below(7)).unwrap_or(&Fate::Pass);
            let relay = Relay::start(server.address, fate);
            let ended = sandbox.connect(relay.address, options, data);
            assert!(relay.seen().iter().all(|seen| seen.bytes.len() <= 1232));
            fates.extend(
                relay
                    .seen()
                    .iter()
                    .map(|seen| (seen.fate, seen.bytes[0] == 4)),
            );
            ended
        };
        let server = sandbox.listen("--key-dir keys", b"");
        let key = through(&server, "--key-out -", b"").text();
        assert_eq!(sandbox.last_key(&server), key);
        let data = noise(50_000, 3);
        assert!(through(&sandbox.listen("--echo", b""), "", &data).stdout == data);
    }
    for fate in [Fate::Drop, Fate::Repeat, Fate::Delay] {
        assert!(fates.contains(&(fate, false)) && fates.contains(&(fate, true)));
    }
}
