//! The reader of PQ-WireGuard's peers file. It must not panic, or quote the pre-shared key.
#![no_main]

use std::path::PathBuf;
use std::sync::LazyLock;
use std::{env, fs};

use kemtls_fuzz::{Edit, edited};
use pqwg::{Config, Identity, PublicKey, Secret, public_key_file};

const FILE: &str = "[Interface]\nPrivateKey = k\nProfile = repaired\nListenPort = 1\n\
    [Peer]\nPublicKey = k\nName = bob\nEndpoint = [::1]:7\n\
    PresharedKey = BwcHBwcHBwcHBwcHBwcHBwcHBwcHBwcHBwcHBwcHBwc=\n";

static SETUP: LazyLock<(PathBuf, Identity)> = LazyLock::new(|| {
    let folder = env::current_exe().unwrap().with_extension("keys");
    fs::create_dir_all(&folder).unwrap();
    let key = PublicKey::from_bytes(&vec![1; 524_160]).unwrap();
    fs::write(folder.join("k"), public_key_file(&key)).unwrap();
    let secret = Secret::new([1; 32]);
    (folder, Identity::from_seed(&secret, secret.clone()))
});

libfuzzer_sys::fuzz_target!(|edits: Vec<Edit>| {
    let (folder, identity) = &*SETUP;
    let mut bytes = edited(FILE.as_bytes(), &edits);
    // No path in the file may lead out of the folder.
    bytes.retain(|byte| !b"/\\".contains(byte));
    match Config::parse(&folder.join("a.conf"), &bytes, |_, _| Ok(identity.clone())) {
        Ok(config) => assert_eq!(config.peers.len(), 1),
        Err(error) => assert!(!error.to_string().contains("BwcH")),
    }
});
