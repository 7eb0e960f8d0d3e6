//! Keys, the peers file, the vectors and the demo.

use crate::support::*;

#[test]
fn a_secret_key_is_private_and_nothing_is_overwritten() {
    let sandbox = Sandbox::empty();
    let made = sandbox.run("genkey a.key").expect(0, "wrote a.key");
    assert_eq!(sandbox.mode("a.key"), 0o600);
    sandbox.run("pubkey a.key --out a.pub").expect(0, "");
    let fingerprint = made.stderr.split_whitespace().last().unwrap();
    assert!(sandbox.read("a.pub").contains(fingerprint));

    let key = sandbox.read("a.key");
    std::os::unix::fs::symlink("nowhere", sandbox.path("link")).unwrap();
    for arguments in [
        "genkey a.key",
        "genkey link",
        "pubkey a.key --out a.key",
        "vectors generate --out a.key",
    ] {
        sandbox.run(arguments).expect(2, "already exists");
    }
    assert_eq!(sandbox.read("a.key"), key);
    assert_eq!(sandbox.path("").read_dir().unwrap().count(), 3);
}

#[test]
fn a_peers_file_from_windows_works() {
    let sandbox = Sandbox::with_peers("Profile = repaired", PSK);
    let server = sandbox.listen("--echo", b"");
    let (key, psk) = PSK.split_once(" = ").unwrap();
    let text = format!(
        "\u{feff}# Alice\n[INTERFACE]\nprivatekey=../alice.key # mine\nPROFILE = Repaired\n\n\
         [Peer]\nPublicKey = ../carol.pub\n\
         [peer]\n  PUBLICKEY = ../bob.pub\n{} = {psk}\nendpoint = {}",
        key.to_lowercase(),
        server.address
    );
    std::fs::create_dir(sandbox.path("etc")).unwrap();
    sandbox.write("etc/a.conf", text.replace('\n', "\r\n"));
    let ended = sandbox.run("connect etc/a.conf BOB");
    ended.expect(0, "repaired profile");
}

#[test]
fn bad_input_is_named() {
    let (sandbox, taken) = (Sandbox::with_peers("", ""), socket());
    sandbox.configure("carol", "\nListenPort = many", &["bob"], "");
    let in_use = format!("listen bob.conf --listen {}", taken.local_addr().unwrap());
    for (arguments, cause) in [
        ("genkey -", "needs a file"),
        ("pubkey absent", "absent: cannot read it"),
        ("pubkey bob.pub", "bob.pub:1: this is a [PQWG Public Key]"),
        ("connect carol.conf", "carol.conf:4: ListenPort must be"),
        ("connect bob.conf", "one of its peers: carol, alice"),
        ("connect bob.conf dave", "no peer is named dave"),
        ("connect alice.conf", "alice.conf: bob has no Endpoint"),
        ("connect alice.conf --retry 0", "seconds above 0"),
        ("listen bob.conf", "bob.conf: it has no ListenPort"),
        (&in_use, "cannot listen on 127.0.0.1"),
        (&format!("{in_use} --key-dir bob.key"), "keys in bob.key"),
        ("vectors check bob.conf", "cannot read the vectors"),
    ] {
        sandbox.run(arguments).expect(2, cause);
    }
}

#[test]
fn each_error_of_a_peers_file_has_a_line() {
    let sandbox = Sandbox::with_peers("ListenPort = many\nMTU = 1", "Endpoint = x");
    for command in ["connect", "listen"] {
        let said = sandbox.run(&format!("{command} alice.conf")).expect(2, "");
        let starts = said.stderr.lines().map(|line| &line[..20]);
        let expected = [3, 4, 7].map(|line| format!("error: alice.conf:{line}:"));
        assert_eq!(Vec::from_iter(starts), expected);
    }
}

#[test]
fn the_vectors_pass_and_a_changed_one_fails() {
    let sandbox = Sandbox::empty();
    let report = sandbox.run("vectors check").expect(0, "").text();
    assert!(
        report.contains("(handshakes: 6, rejections: 23)"),
        "{report}"
    );
    let changed = pqwg_vectors::COMMITTED.replacen("\"exported\": \"", "\"exported\": \"00", 1);
    sandbox.write("v.json", changed);
    let ended = sandbox.run("vectors check v.json");
    ended.expect(1, "v.json: vector original/default-psk: expected.exported");
}

#[test]
fn the_demo_shows_both_profiles() {
    let shown = Sandbox::empty().run("demo").expect(0, "").text();
    for text in ["original", "repaired", "InitHello   1168", "CookieReply"] {
        assert!(shown.contains(text), "{shown}");
    }
    assert_eq!(shown.matches("both sides have the same key").count(), 2);
}
