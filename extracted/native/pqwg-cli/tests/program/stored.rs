//! The files in `tests/stored`, which version 0.1.0 wrote and read. They are never made again.

use pqwg::spec::bytes::Crypto;
use pqwg::{Native, Secret, encode_key};

use crate::support::*;

/// A public key file is too large to keep, so it is written again and held to its BLAKE2s.
const HOSTS: [(&str, &str, &str, &str); 2] = [
    (
        "alice",
        include_str!("../stored/alice.key"),
        include_str!("../stored/alice.conf"),
        include_str!("../stored/alice.pub.blake2s"),
    ),
    (
        "bob",
        include_str!("../stored/bob.key"),
        include_str!("../stored/bob.conf"),
        include_str!("../stored/bob.pub.blake2s"),
    ),
];

#[test]
fn stored_keys_and_peers_files_still_connect() {
    let sandbox = Sandbox::empty();
    for (host, key, peers, hash) in HOSTS {
        sandbox.write(&format!("{host}.key"), key);
        sandbox.write(&format!("{host}.conf"), peers);
        let public = sandbox.run(&format!("pubkey {host}.key")).expect(0, "");
        let found = Secret::new(Native.hash(&[&public.stdout]));
        assert_eq!(*encode_key(&found), hash.trim());
        sandbox.write(&format!("{host}.pub"), public.stdout);
    }
    let server = sandbox.listen("--echo", b"");
    let ended = sandbox.connect(server.address, "", b"x");
    assert_eq!(ended.expect(0, "repaired profile").stdout, b"x");
}
