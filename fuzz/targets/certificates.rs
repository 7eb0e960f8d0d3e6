//! The certificate parser and chain check. No changed certificate may be valid.
#![no_main]

use kemtls::pki::{Purpose, leaf_key};
use kemtls_fuzz::harness::{PKI, now};
use kemtls_fuzz::{Edit, edited, honest};

libfuzzer_sys::fuzz_target!(|input: (Vec<Edit>, Option<Vec<Edit>>)| {
    let (leaf_edits, issuer_edits) = input;
    let mut chain = vec![edited(&PKI.server.chain[0], &leaf_edits)];
    chain.extend(issuer_edits.map(|edits| edited(&PKI.ca, &edits)));
    let _ = leaf_key(&chain[0]);
    if honest(0)
        .setup
        .client
        .roots
        .verify(&chain, Purpose::Server { name: "localhost" }, now())
        .is_ok()
    {
        assert_eq!(chain[0], PKI.server.chain[0]);
    }
});
