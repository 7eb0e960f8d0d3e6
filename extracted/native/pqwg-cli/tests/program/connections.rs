//! Two `pqwg` processes, directly and through a relay.

use std::collections::BTreeSet;
use std::process::Stdio;

use crate::relay::{Fate, Relay};
use crate::support::*;

#[test]
fn each_side_gets_the_others_input() {
    let sandbox = Sandbox::with_peers("", "");
    let (up, down) = (noise(1_000_000, 1), noise(300_000, 2));
    let server = sandbox.listen("", &down);
    assert!(sandbox.connect(server.address, "", &up).stdout == down);
    assert!(server.process.stdout() == up);
    assert!(sandbox.connect(server.address, "", b"more").stdout == down);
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
fn either_side_sends_a_persistent_keepalive() {
    for (host, peer) in [("alice", "bob"), ("bob", "alice")] {
        let sandbox = Sandbox::with_peers("", "");
        sandbox.configure(host, "", &[peer], "PersistentKeepalive = 1");
        let server = sandbox.listen("--echo", b"");
        let relay = Relay::start(server.address, |_| Fate::Pass);
        let _client = sandbox.start_with("alice", relay.address, "", Stdio::piped());
        // Once data has passed, the handshake's empty messages are over.
        eventually(|| {
            let seen = relay.seen().into_iter();
            let own = seen.filter(|seen| seen.is_from_client == (host == "alice"));
            let sizes = own.map(|seen| seen.bytes.len());
            sizes.skip_while(|&size| size != 64).any(|size| size == 32)
        });
    }
}

/// Left to itself, the system would answer from 127.0.0.1.
#[cfg(target_os = "linux")]
#[test]
fn a_listener_on_every_address_answers_from_the_one_that_was_reached() {
    let sandbox = Sandbox::with_peers("", "");
    let server = Server::start(&mut sandbox.command("listen bob.conf --listen 0.0.0.0:0 --echo"));
    let reached = ([127, 0, 0, 2], server.address.port()).into();
    let log = sandbox.connect(reached, "--verbose", b"x").stderr;
    assert!(log.contains(&format!("from {reached}")), "{log}");
    assert!(!log.contains("from 127.0.0.1"), "{log}");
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
