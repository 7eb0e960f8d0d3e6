//! `--key-dir` and `--key-out`: both ends have the same key, or `connect` fails.

use pqwg::{Config, Event, Node, Patience, encode_key};

use crate::support::*;

/// With quick retries, a stalled listener would see a second handshake, and write a second key.
const PATIENT: &str = "--retry 20";

/// What `wg` asks of a key: 44 characters of base64 whose spare bits are zero, then only white space.
fn is_for_wg(text: &str) -> bool {
    let is_digit = |byte: &u8| byte.is_ascii_alphanumeric() || b"+/".contains(byte);
    matches!(text.as_bytes(), [digits @ .., last, b'=', b'\n']
        if digits.len() == 42 && digits.iter().all(is_digit) && b"AEIMQUYcgkosw048".contains(last))
}

fn stored(sandbox: &Sandbox) -> Vec<String> {
    let entries = sandbox.path("keys").read_dir().unwrap();
    let mut names = Vec::from_iter(entries.map(|it| it.unwrap().file_name().display().to_string()));
    names.sort();
    names
}

fn agree(sandbox: &Sandbox, server: &Server) -> String {
    let options = format!("{PATIENT} --key-out -");
    sandbox.connect(server.address, &options, b"").text()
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

        let second = agree(&sandbox, &server);
        assert_eq!(sandbox.last_key(&server), second);
        assert_ne!(first, second);
        assert_eq!(stored(&sandbox), ["alice.2.psk"]);
    }
}

#[test]
fn only_each_peers_latest_key_is_kept_and_no_other_file_is_touched() {
    let sandbox = Sandbox::with_peers("", "");
    std::fs::create_dir(sandbox.path("keys")).unwrap();
    let write = |name| sandbox.write(&format!("keys/{name}.psk"), "old");
    let others = ["alice.01", "alice.1.2", "alice", "dave.1", "dave.2"];
    others.into_iter().for_each(write);
    (["alice.9", "alice.10", "carol.1", "carol.2"].into_iter()).for_each(write);
    let has_just = |own: [&str; 2]| {
        let mut expected = Vec::from_iter(own.iter().chain(&others).map(|it| format!("{it}.psk")));
        expected.sort();
        assert_eq!(stored(&sandbox), expected);
    };

    let server = sandbox.listen("--key-dir keys", b"");
    has_just(["alice.10", "carol.2"]);
    write("alice.11");
    let key = agree(&sandbox, &server);
    has_just(["alice.12", "carol.2"]);
    assert_eq!(sandbox.read("keys/alice.12.psk"), key);
}

#[test]
fn a_listener_that_stores_no_keys_refuses_key_out() {
    let sandbox = Sandbox::with_peers("", "");
    for options in ["", "--echo"] {
        let mut server = sandbox.listen(options, b"");
        let client = sandbox.start("alice", server.address, "--key-out k", b"");
        client
            .finish()
            .expect(1, "stores no keys; give it --key-dir");
        assert!(!sandbox.path("k").exists());
        (server.process).wait_for("refused alice, who has --key-out");
    }
}

#[test]
fn a_listener_that_stores_keys_refuses_data_and_keeps_the_key_in_use() {
    let sandbox = Sandbox::with_peers("", "");
    let mut server = sandbox.listen("--key-dir keys", b"");
    let key = agree(&sandbox, &server);
    let client = sandbox.start("alice", server.address, PATIENT, b"data");
    client.finish().expect(1, "carries no data");
    (server.process).wait_for("refused alice, who has no --key-out");
    assert_eq!(sandbox.last_key(&server), key);
    assert_eq!(stored(&sandbox), ["alice.1.psk"]);
}

#[test]
fn a_key_that_the_listener_cannot_store_or_announce_is_a_failure() {
    let sandbox = Sandbox::with_peers("", "");
    let mut command = sandbox.command(&format!("{LISTEN} --key-dir unheard"));
    let unheard = Server::listening(Process::start_unheard(&mut command));
    let homeless = sandbox.listen("--key-dir keys", b"");
    std::fs::remove_dir(sandbox.path("keys")).unwrap();
    for server in [unheard, homeless] {
        let client = sandbox.start("alice", server.address, "--key-out k", b"");
        client.finish().expect(1, "it cannot store a key");
        assert!(!sandbox.path("k").exists());
        server.process.finish().expect(2, "cannot");
    }
}

#[test]
fn the_handshake_alone_leaves_a_key_with_the_listener() {
    let sandbox = Sandbox::with_peers("", "");
    let server = sandbox.listen("--key-dir keys", b"");
    let config = Config::load(&sandbox.path("alice.conf")).unwrap();
    let mut endpoint = (config.identity).endpoint(config.profile, Patience::default());
    let bob = config.peers[0].public_key.clone();
    endpoint.add_peer(bob, None, Some(server.address)).unwrap();
    let mut node = Node::new(endpoint, socket()).unwrap();
    node.connect(0).unwrap();
    let mut events = std::iter::repeat_with(|| node.wait().unwrap()).flatten();
    let Some(Event::Established { exported, .. }) =
        events.find(|event| !matches!(event, Event::Send { .. }))
    else {
        panic!("no handshake");
    };
    eventually(|| server.process.stdout().ends_with(b"\n"));
    assert_eq!(sandbox.last_key(&server).trim(), *encode_key(&exported));
}
