//! PQ-WireGuard's parsers of datagrams. Whatever they read is encoded to the same bytes.
#![no_main]

use std::sync::LazyLock;

use kemtls_fuzz::pqwg_harness::{Sent, pair, shake};
use kemtls_fuzz::{Edit, edited};
use pqwg::spec::bytes::wire::{Datagram, encode_body, parse_body};
use pqwg::spec::bytes::{Bytes, Load};
use pqwg::{Native, Profile};

static HONEST: LazyLock<Sent> = LazyLock::new(|| {
    let (mut a, mut b) = pair(Profile::Original, None);
    let handshake = shake(&mut a, &mut b);
    b.load = Load::High;
    [handshake, shake(&mut a, &mut b)].concat()
});

libfuzzer_sys::fuzz_target!(|input: (u8, Vec<Edit>)| {
    let bytes = edited(&HONEST[usize::from(input.0) % HONEST.len()], &input.1);
    if let Ok(datagram) = Datagram::parse(&bytes) {
        assert_eq!(datagram.encode(), bytes);
        if let Datagram::Handshake { body, .. } = datagram
            && let Ok(message) = parse_body::<Bytes<Native>>(body)
        {
            assert_eq!(encode_body(&message), body);
        }
    }
});
