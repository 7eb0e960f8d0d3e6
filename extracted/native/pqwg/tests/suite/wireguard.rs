//! What PQ-WireGuard keeps of WireGuard, against one recorded handshake of BoringTun 0.7.1.
//!
//! Its responder was under load. The pre-shared key was 32 bytes of 3, and the secrets below were
//! printed from inside it.

use std::time::Duration;

use pqwg::spec::bytes::cookie::{self, Jar};
use pqwg::spec::bytes::transport::{Transport, pad};
use pqwg::spec::bytes::wire::Datagram;
use pqwg::spec::bytes::{Bytes, Draw, Now, Random};
use pqwg::spec::handshake::{Host, Keys, Packet, Part, Peer, Primitives, Session};
use pqwg::{Native, Profile, Role, Secret};

use crate::harness::Toy;

const RESPONDER_KEY: &str = "ce8d3ad1ccb633ec7b70c17814a5c76ecd029685050d344745ba05870e587d59";
const FIRST_HELLO: &str = "0100000001010000d27659f9d893553261e0cedaacdc2f51f93346cc08a3e896efc7a6871df5\
    f01c02cd5b4ba3155c58e894e93657dd06081cef45d1d19ef48bedf5fb44a87fbdb9e4a6def7\
    d4ef2faa4480778325f39feb5ba28000c36cbebb1ecea93abdb201e62ff74289485f7fe2733b\
    c40c9d9635a25b176d8686f9b52a664b2e2d00000000000000000000000000000000";
const COOKIE: &str = "724b1b5100d5308252a7add1eaced385";
const COOKIE_REPLY: &str = "0300000001010000357753c18ec78c864228910b3a8c5cbeaf0d08092bf5f29b635f21c2d64a\
    a9cf24c08fe6321de99456c177b8fbc36601139f2ac90d884ce1";
const SECOND_HELLO: &str = "0100000002010000e78a3317b092f27e3cb9b5081b2063edefe5371456e312c123ccfa825d8a\
    484c566d0159eb0b48943fb928bacff515c559a1507bcc4d194ab3bd4f0832604285e3dcdd5e\
    d81a2863e8c6c6894957768c214faa6e67ca18944140d59dbb82c15c96dbb2c47e787e30f6ab\
    35a219d280ab7ff22ba005e0e1ef2412ff12c93a1f474f918e37ca0fb6862882c724";

const BEFORE_PSK: &str = "ebb1d0ef573bb8a424b0b6ce5e98281a4053ba4ca701606684bfd09f61b60137";
const AFTER_PSK: [&str; 3] = [
    "30d93397ea6158d494722aa95bcf2c694223aa3a9e6ea7b17a0bd7619dcb5f16",
    "1d8332fce3f908b4031bc19e0de430b7fdf87624a2469ed33ddc8a053e125cfe",
    "6ff22b204fca41380a8ae3853982a7ae0394e863c01fd34e810f2dfb8939eba8",
];
const TRANSPORT_KEYS: [&str; 2] = [
    "4a6a90e5da4f2319b3d374985ebf8ef963127e9fd8ed6a5b19dfcb3dab1b8fe9",
    "9eeeeb13cd1e5c7118822011822b66de494f198c9d6c04a7a004b31ededffcc4",
];
const KEEPALIVE: &str = "0400000001020000000000000000000066b87ca642fca11165154824f0ac26c1";
const PING: &str = "040000000102000001000000000000005941203aa66539d1f762b4bf7c499042d82a9d487ae0\
    39f378b1e93cb6040578";
const PONG: &str = "0400000002010000000000000000000055b87a7f57d4b17aa0893526531a798371cd0d7f3dd2\
    107480582c02f423c31d";

const NOW: Now = Now {
    monotonic: Duration::ZERO,
    unix: Duration::ZERO,
};

fn bytes(text: &str) -> Vec<u8> {
    hex::decode(text).unwrap()
}

fn array<const N: usize>(text: &str) -> [u8; N] {
    bytes(text).try_into().unwrap()
}

fn secret(text: &str) -> Secret {
    Secret::new(array(text))
}

struct Fixed([u8; 24]);

impl Random for Fixed {
    fn fill(&mut self, _: Draw, bytes: &mut [u8]) {
        bytes.copy_from_slice(&self.0);
    }
}

#[test]
fn the_kdf_is_wireguards() {
    let (p, psk) = (Bytes(Native), Secret::new([3; 32]));
    let outputs = p.kdf(&secret(BEFORE_PSK), &[Part::Secret(&psk)]);
    assert_eq!(outputs, AFTER_PSK.map(secret));
    assert_eq!(p.kdf(&outputs[0], &[]), TRANSPORT_KEYS.map(secret));
}

#[test]
fn m1_m2_and_the_cookie_reply_are_wireguards() {
    let p = Bytes(Toy::default());
    let host = Host::new(
        &p,
        Profile::Original,
        [1; 32],
        [1; 32],
        Secret::new([1; 32]),
    );
    let gate = (Peer::new(&p, &host, array(RESPONDER_KEY), None).unwrap()).outbound;
    let stamped = |hello| {
        let body = bytes(hello)[..116].to_vec();
        let m1 = p.mac(&gate.m1, &body);
        Packet { body, m1 }
    };
    let (first, mut jar) = (stamped(FIRST_HELLO), Jar::default());
    assert_eq!(jar.finish(&p, &first, NOW), bytes(FIRST_HELLO));

    let reply = bytes(COOKIE_REPLY);
    let Ok(Datagram::CookieReply { nonce, sealed, .. }) = Datagram::parse(&reply) else {
        panic!("not a cookie reply");
    };
    let (sid, m1) = (&first.body[4..8], first.m1[..].try_into().unwrap());
    let ours = cookie::reply(&p, &gate, sid, m1, &array(COOKIE), &mut Fixed(nonce));
    assert_eq!(ours, reply);

    jar.keep(&p, &gate, m1, nonce, sealed, NOW).unwrap();
    let second = jar.finish(&p, &stamped(SECOND_HELLO), NOW);
    assert_eq!(second, bytes(SECOND_HELLO));
}

#[test]
fn transport_messages_are_wireguards() {
    let [mut initiator, mut responder] = [Role::Initiator, Role::Responder].map(|role| {
        let session = Session::<Bytes<Native>> {
            role,
            sid_i: bytes("02010000"),
            sid_r: bytes("01020000"),
            keys: Keys {
                tk_i: secret(TRANSPORT_KEYS[0]),
                tk_r: secret(TRANSPORT_KEYS[1]),
                exported: Secret::new([0; 32]),
            },
        };
        Transport::new(session, Duration::ZERO).0
    });
    assert_eq!(initiator.seal(&Bytes(Native), &[]), Some(bytes(KEEPALIVE)));
    let (ping, pong) = (pad(b"ping").unwrap(), pad(b"pong").unwrap());
    assert_eq!(initiator.seal(&Bytes(Native), &ping), Some(bytes(PING)));
    assert_eq!(responder.seal(&Bytes(Native), &pong), Some(bytes(PONG)));
    let opened = responder.open(&Bytes(Native), 1, &bytes(PING)[16..]);
    assert_eq!(opened, Ok(Some(b"ping".to_vec())));
}
