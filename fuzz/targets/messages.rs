//! The message parser. Whatever it reads is encoded to bytes that read back the same.
#![no_main]

use kemtls::spec::handshake::Primitives;
use kemtls_fuzz::{Edit, edited, honest};

libfuzzer_sys::fuzz_target!(|input: (u8, u8, Vec<Edit>)| {
    let (case, which, edits) = input;
    let honest = honest(case);
    let messages: Vec<_> = honest.to_client.iter().chain(&honest.to_server).collect();
    let bytes = edited(&messages[usize::from(which) % messages.len()].1, &edits);
    let server = honest.setup.start(kemtls::Role::Server);
    let p = server.primitives();
    if let Ok(encoded) = p.parse(&bytes).and_then(|message| p.encode(&message)) {
        assert_eq!(p.encode(&p.parse(&encoded).unwrap()).unwrap(), encoded);
    }
});
