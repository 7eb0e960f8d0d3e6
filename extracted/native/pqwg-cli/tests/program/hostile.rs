//! A listener that is sent what it must not answer, and one that is flooded.

use std::io::ErrorKind;
use std::net::UdpSocket;

use crate::relay::{Fate, Relay};
use crate::support::*;

/// All that alice sends in a handshake and a short stream.
fn record(sandbox: &Sandbox, server: &Server) -> Vec<Vec<u8>> {
    let relay = Relay::start(server.address, |_| Fate::Pass);
    assert_eq!(sandbox.connect(relay.address, "", b"x").stdout, b"x");
    let sent = relay.seen().into_iter().filter(|seen| seen.is_from_client);
    sent.map(|seen| seen.bytes).collect()
}

#[track_caller]
fn has_heard_nothing(socket: &UdpSocket) {
    socket.set_nonblocking(true).unwrap();
    let heard = socket.recv(&mut [0; 2000]);
    assert_eq!(heard.map_err(|e| e.kind()), Err(ErrorKind::WouldBlock));
}

#[test]
fn cut_off_random_and_replayed_datagrams_get_no_answer() {
    for options in ["", "--load-limit 0"] {
        let sandbox = Sandbox::with_peers("", "");
        let mut server = sandbox.listen(&format!("--echo --verbose {options}"), b"");
        let sent = record(&sandbox, &server);
        // The finished handshake starts at the InitHello before the last InitConf. The stream's
        // last three datagrams may still be on their way, and so be no replays.
        let confirmation = sent.iter().rposition(|bytes| bytes[0] == 5).unwrap();
        let hello = sent[..confirmation].iter().rfind(|bytes| bytes[0] == 1);
        let mut bad = [hello.unwrap(), &sent[confirmation]]
            .map(Vec::clone)
            .to_vec();
        bad.extend_from_slice(&sent[confirmation + 1..confirmation + 3]);
        let mut dice = Dice(1);
        for good in bad.clone() {
            for _ in 0..25 {
                bad.push(good[..dice.below(good.len())].to_vec());
                let mut noise = noise(good.len() as u32, dice.below(1 << 30) as u32);
                bad.push(noise.clone());
                noise[..4].copy_from_slice(&good[..4]);
                bad.push(noise);
            }
            bad.push([good, vec![0; 8000]].concat());
        }
        bad.push(Vec::new());

        let stranger = socket();
        let source = format!("from {}", stranger.local_addr().unwrap());
        for datagram in &bad {
            stranger.send_to(datagram, server.address).unwrap();
            let line = server.process.wait_for(&source);
            assert!(line.starts_with("dropped"), "{line}");
        }
        assert_eq!(sandbox.connect(server.address, "", b"y").stdout, b"y");
        has_heard_nothing(&stranger);
    }
}

#[test]
fn a_flood_of_hellos_brings_cookies_and_a_peer_still_connects() {
    let sandbox = Sandbox::with_peers("", "");
    let flooder = socket();
    let mut buffer = [0; 2000];
    let carol = sandbox.start("carol", flooder.local_addr().unwrap(), "", b"");
    let length = flooder.recv(&mut buffer).unwrap();
    let hello = buffer[..length].to_vec();
    drop(carol);

    let server = sandbox.listen("--echo --load-limit 3", b"");
    let flooder = socket();
    // With a wrong m1 it is no load, so the first good ones still need no cookie.
    let mut wrong = hello.clone();
    wrong[1140] ^= 1;
    for _ in 0..10 {
        flooder.send_to(&wrong, server.address).unwrap();
    }
    let answer = |_| {
        flooder.send_to(&hello, server.address).unwrap();
        flooder.recv(&mut buffer).unwrap();
        buffer[0]
    };
    let mut types = (0..10_000).map(answer);
    assert!(types.by_ref().take(3).eq([2; 3]));
    assert!(types.any(|kind| kind == 3));
    assert_eq!(sandbox.connect(server.address, "", b"x").stdout, b"x");
}

#[test]
fn the_listener_names_a_mismatch() {
    let sandbox = Sandbox::with_peers("Profile = original", "");
    sandbox.configure("bob", "Profile = original", &["alice"], PSK);
    let mut server = sandbox.listen("--echo", b"");
    for (host, cause) in [
        ("alice", "pre-shared keys may differ"),
        ("carol", "not a peer"),
    ] {
        let _client = sandbox.start(host, server.address, "", b"");
        server.process.wait_for(cause);
    }
}

#[test]
fn the_listener_names_the_other_profile() {
    for (own, other, name) in [("", PROFILES[0], "original"), (PROFILES[0], "", "repaired")] {
        let sandbox = Sandbox::with_peers(own, PSK);
        sandbox.configure("alice", other, &["bob"], PSK);
        let mut server = sandbox.listen("--echo", b"");
        let _client = sandbox.start("alice", server.address, "", b"");
        (server.process).wait_for(&format!("the sender speaks the {name} profile"));
    }
}

#[test]
fn silence_is_a_failure_that_leaves_no_file() {
    let (sandbox, silent) = (Sandbox::with_peers("", ""), socket());
    let address = silent.local_addr().unwrap();
    let client = sandbox.start("alice", address, "--timeout 0.2 --key-out k", b"");
    let cause = format!("bob at {address}: no handshake in 200ms");
    let ended = client.finish().expect(1, &cause);
    ended
        .expect(1, "Profile is not repaired")
        .expect(1, "clock");
    assert_eq!(sandbox.path("").read_dir().unwrap().count(), 9);
}

#[test]
fn a_long_silence_is_reported_before_the_end() {
    let (sandbox, silent) = (Sandbox::with_peers("", ""), socket());
    let address = silent.local_addr().unwrap();
    let mut client = sandbox.start("alice", address, "--timeout 600", b"");
    client.wait_for("no handshake yet; trying for 600s in all");
}

#[test]
fn a_key_file_that_cannot_be_written_stops_the_handshake_before_it_starts() {
    let (sandbox, peer) = (Sandbox::with_peers("", ""), socket());
    let before = sandbox.read("alice.key");
    for (path, cause) in [
        ("alice.key", "alice.key already exists"),
        ("absent/k", "absent/k: its folder does not exist"),
        ("absent/", "names a folder"),
    ] {
        let options = format!("--key-out {path}");
        let client = sandbox.start("alice", peer.local_addr().unwrap(), &options, b"");
        client.finish().expect(2, cause);
    }
    assert_eq!(sandbox.read("alice.key"), before);
    has_heard_nothing(&peer);
}
