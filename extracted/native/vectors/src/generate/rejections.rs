//! The inputs that must be rejected.
//!
//! Each alert is written down from RFC 8446, and generation fails if the specification sends another.

use kemtls::MessageKind::{
    Certificate, ClientHello, ClientKemCiphertext, EncryptedExtensions, Finished, ServerHello,
    ServerKemCiphertext,
};
use kemtls::Role::{Client, Server};
use kemtls::spec::tls::hash;
use kemtls::spec::tls::numbers::{
    KEY_SHARE, SIGNATURE_ALGORITHMS, SUPPORTED_GROUPS, SUPPORTED_VERSIONS,
};
use kemtls::{Alert, Native, Suite};

use super::forge::{Case, Fault, vector};

const COOKIE: u16 = 44;
const PRE_DISTRIBUTED_KEY: u16 = 0xfff1;

const NO_CERTIFICATE: &[u8] = &[11, 0, 0, 4, 0, 0, 0, 0];
const FINISHED: [u8; 36] = {
    let mut message = [0; 36];
    (message[0], message[3]) = (20, 32);
    message
};

/// The basis of an alert that the RFC does not name for this very fault.
const BY_MEANING: &str = "RFC 8446, Section 6.2, by the meaning of the alert";

pub const CASES: &[Case] = &[
    Case {
        name: "wrong-client-finished",
        description: "One bit of the client's Finished is flipped.",
        basis: "RFC 8446, Section 4.4.4",
        alert: Alert::DECRYPT_ERROR,
        at: ("sauth", Server, Finished),
        fault: Fault::Body(|body| flip_last_bit(body)),
    },
    Case {
        name: "wrong-server-finished",
        description: "One bit of the server's Finished is flipped.",
        basis: "RFC 8446, Section 4.4.4",
        alert: Alert::DECRYPT_ERROR,
        at: ("sauth", Client, Finished),
        fault: Fault::Body(|body| flip_last_bit(body)),
    },
    Case {
        name: "wrong-client-finished-pdk",
        description: "One bit of the client's Finished is flipped, with a pre-distributed key.",
        basis: "RFC 8446, Section 4.4.4",
        alert: Alert::DECRYPT_ERROR,
        at: ("pdk-mutual", Server, Finished),
        fault: Fault::Body(|body| flip_last_bit(body)),
    },
    Case {
        name: "wrong-server-finished-pdk",
        description: "One bit of the server's Finished is flipped, with a pre-distributed key.",
        basis: "RFC 8446, Section 4.4.4",
        alert: Alert::DECRYPT_ERROR,
        at: ("pdk-mutual", Client, Finished),
        fault: Fault::Body(|body| flip_last_bit(body)),
    },
    Case {
        name: "suite-not-offered",
        description: "The server chooses ChaCha20-Poly1305, which the client did not offer.",
        basis: "RFC 8446, Section 4.1.3",
        alert: Alert::ILLEGAL_PARAMETER,
        at: ("sauth", Client, ServerHello),
        fault: Fault::Hello(|hello| hello.suites = vec![0x13, 0x03]),
    },
    Case {
        name: "kem-not-offered",
        description: "The server answers with ML-KEM-768, which the client did not offer.",
        basis: BY_MEANING,
        alert: Alert::ILLEGAL_PARAMETER,
        at: ("sauth", Client, ServerHello),
        fault: Fault::Hello(|hello| *hello.extension(KEY_SHARE) = share(0x0201, &[0; 1088])),
    },
    Case {
        name: "session-id-not-echoed",
        description: "The server sends a session id that the client did not.",
        basis: "RFC 8446, Section 4.1.3",
        alert: Alert::ILLEGAL_PARAMETER,
        at: ("sauth", Client, ServerHello),
        fault: Fault::Hello(|hello| hello.session_id = vec![1; 32]),
    },
    Case {
        name: "no-common-suite",
        description: "The client offers only AES-128-CCM.",
        basis: "RFC 8446, Section 4.1.1",
        alert: Alert::HANDSHAKE_FAILURE,
        at: ("sauth", Server, ClientHello),
        fault: Fault::Hello(|hello| hello.suites = vec![0x13, 0x04]),
    },
    Case {
        name: "no-usable-key-share",
        description: "The client offers only X25519.",
        basis: "RFC 8446, Section 4.1.1",
        alert: Alert::HANDSHAKE_FAILURE,
        at: ("sauth", Server, ClientHello),
        fault: Fault::Hello(|hello| {
            *hello.extension(SUPPORTED_GROUPS) = vector(2, &[0, 0x1d]);
            *hello.extension(KEY_SHARE) = vector(2, &share(0x001d, &[9; 32]));
        }),
    },
    Case {
        name: "kyber-key-share",
        description: "The client offers only the group 0x01fc, which is Kyber-512 in the KEMTLS authors' implementation.",
        basis: "RFC 8446, Section 4.1.1",
        alert: Alert::HANDSHAKE_FAILURE,
        at: ("sauth", Server, ClientHello),
        fault: Fault::Hello(|hello| {
            *hello.extension(SUPPORTED_GROUPS) = vector(2, &[0x01, 0xfc]);
            hello.extension(KEY_SHARE)[2..4].copy_from_slice(&[0x01, 0xfc]);
        }),
    },
    Case {
        name: "missing-key-share",
        description: "ClientHello has supported_groups and no key_share.",
        basis: "RFC 8446, Section 9.2",
        alert: Alert::MISSING_EXTENSION,
        at: ("sauth", Server, ClientHello),
        fault: Fault::Hello(|hello| hello.remove(KEY_SHARE)),
    },
    Case {
        name: "missing-signature-algorithms",
        description: "ClientHello has no signature_algorithms.",
        basis: "RFC 8446, Section 4.2.3",
        alert: Alert::MISSING_EXTENSION,
        at: ("sauth", Server, ClientHello),
        fault: Fault::Hello(|hello| hello.remove(SIGNATURE_ALGORITHMS)),
    },
    Case {
        name: "key-share-fails-modulus-check",
        description: "The first coefficient of the client's key share is 3329, the modulus.",
        basis: BY_MEANING,
        alert: Alert::ILLEGAL_PARAMETER,
        at: ("sauth", Server, ClientHello),
        fault: Fault::Hello(|hello| {
            let key = &mut hello.extension(KEY_SHARE)[6..];
            key[0] = 0x01;
            key[1] = key[1] & 0xf0 | 0x0d;
        }),
    },
    Case {
        name: "short-key-share",
        description: "The client's key share is one byte short.",
        basis: BY_MEANING,
        alert: Alert::ILLEGAL_PARAMETER,
        at: ("sauth", Server, ClientHello),
        fault: Fault::Hello(|hello| {
            *hello.extension(KEY_SHARE) = vector(2, &share(0x0200, &[0; 799]))
        }),
    },
    Case {
        name: "short-ephemeral-ciphertext",
        description: "The ciphertext in ServerHello is one byte short.",
        basis: BY_MEANING,
        alert: Alert::ILLEGAL_PARAMETER,
        at: ("sauth", Client, ServerHello),
        fault: Fault::Hello(|hello| *hello.extension(KEY_SHARE) = share(0x0200, &[0; 767])),
    },
    Case {
        name: "long-client-kem-ciphertext",
        description: "ClientKemCiphertext is one byte too long.",
        basis: BY_MEANING,
        alert: Alert::ILLEGAL_PARAMETER,
        at: ("sauth", Server, ClientKemCiphertext),
        fault: Fault::Body(|body| body.push(0)),
    },
    Case {
        name: "long-server-kem-ciphertext",
        description: "ServerKemCiphertext is one byte too long.",
        basis: BY_MEANING,
        alert: Alert::ILLEGAL_PARAMETER,
        at: ("mutual", Client, ServerKemCiphertext),
        fault: Fault::Body(|body| body.push(0)),
    },
    Case {
        name: "hello-retry-request",
        description: "The server sends a HelloRetryRequest with a cookie.",
        basis: "KEMTLS has no HelloRetryRequest, so no parameters can be agreed: RFC 8446, Section 6.2",
        alert: Alert::HANDSHAKE_FAILURE,
        at: ("sauth", Client, ServerHello),
        fault: Fault::Hello(|hello| {
            hello.random = retry_random();
            hello.remove(KEY_SHARE);
            *hello.extension(COOKIE) = vector(2, b"cookie");
        }),
    },
    Case {
        name: "client-speaks-tls-1.2-only",
        description: "ClientHello has no supported_versions, and so offers TLS 1.2 at most.",
        basis: "RFC 8446, Appendix D.2",
        alert: Alert::PROTOCOL_VERSION,
        at: ("sauth", Server, ClientHello),
        fault: Fault::Hello(|hello| hello.remove(SUPPORTED_VERSIONS)),
    },
    Case {
        name: "server-speaks-tls-1.2-only",
        description: "ServerHello has no extensions, and so chooses TLS 1.2.",
        basis: "RFC 8446, Appendix D.1",
        alert: Alert::PROTOCOL_VERSION,
        at: ("sauth", Client, ServerHello),
        fault: Fault::Hello(|hello| hello.extensions.clear()),
    },
    Case {
        name: "compression-offered",
        description: "ClientHello offers a compression method.",
        basis: "RFC 8446, Section 4.1.2",
        alert: Alert::ILLEGAL_PARAMETER,
        at: ("sauth", Server, ClientHello),
        fault: Fault::Hello(|hello| hello.compression = vec![1, 0]),
    },
    Case {
        name: "repeated-extension",
        description: "ClientHello has its first extension twice.",
        basis: BY_MEANING,
        alert: Alert::ILLEGAL_PARAMETER,
        at: ("sauth", Server, ClientHello),
        fault: Fault::Hello(|hello| hello.extensions.push(hello.extensions[0].clone())),
    },
    Case {
        name: "cut-off-hello",
        description: "ClientHello ends one byte before its extensions do.",
        basis: "RFC 8446, Section 6",
        alert: Alert::DECODE_ERROR,
        at: ("sauth", Server, ClientHello),
        fault: Fault::Body(|body| body.truncate(body.len() - 1)),
    },
    Case {
        name: "finished-before-ciphertext",
        description: "The client sends Finished in place of ClientKemCiphertext.",
        basis: "RFC 8446, Section 4",
        alert: Alert::UNEXPECTED_MESSAGE,
        at: ("sauth", Server, ClientKemCiphertext),
        fault: Fault::Replaced(&FINISHED),
    },
    Case {
        name: "repeated-encrypted-extensions",
        description: "The server sends EncryptedExtensions again in place of Certificate.",
        basis: "RFC 8446, Section 4",
        alert: Alert::UNEXPECTED_MESSAGE,
        at: ("sauth", Client, Certificate),
        fault: Fault::Replaced(&[8, 0, 0, 2, 0, 0]),
    },
    Case {
        name: "key-update-before-finished",
        description: "The server sends KeyUpdate in place of Finished.",
        basis: "RFC 8446, Section 4.6.3",
        alert: Alert::UNEXPECTED_MESSAGE,
        at: ("sauth", Client, Finished),
        fault: Fault::Replaced(&[24, 0, 0, 1, 0]),
    },
    Case {
        name: "finished-in-the-clear",
        description: "The client's Finished is not encrypted.",
        basis: "RFC 8446, Section 5",
        alert: Alert::UNEXPECTED_MESSAGE,
        at: ("sauth", Server, Finished),
        fault: Fault::InTheClear,
    },
    Case {
        name: "damaged-server-record",
        description: "One bit is flipped in the tag of the server's first encrypted record.",
        basis: "RFC 8446, Section 5.2",
        alert: Alert::BAD_RECORD_MAC,
        at: ("sauth", Client, EncryptedExtensions),
        fault: Fault::Record(|record| flip_last_bit(record)),
    },
    Case {
        name: "damaged-early-certificate",
        description: "One bit is flipped in the tag of the early certificate, at a server that takes the pre-distributed key.",
        basis: "RFC 8446, Section 5.2",
        alert: Alert::BAD_RECORD_MAC,
        at: ("pdk-mutual", Server, Certificate),
        fault: Fault::Record(|record| flip_last_bit(record)),
    },
    Case {
        name: "oversized-record",
        description: "A record in the clear holds 16385 bytes.",
        basis: "RFC 8446, Section 5.1",
        alert: Alert::RECORD_OVERFLOW,
        at: ("sauth", Server, ClientHello),
        fault: Fault::Record(|record| *record = [vec![22, 3, 3], vector(2, &[0; 16385])].concat()),
    },
    Case {
        name: "oversized-message",
        description: "The header of ClientHello announces 65537 bytes.",
        basis: "This project's limit of 65536 bytes, as a field out of range: RFC 8446, Section 6.2",
        alert: Alert::DECODE_ERROR,
        at: ("sauth", Server, ClientHello),
        fault: Fault::Replaced(&[1, 1, 0, 1]),
    },
    Case {
        name: "expired-certificate",
        description: "The client's clock is past the end of the server's certificate.",
        basis: BY_MEANING,
        alert: Alert::CERTIFICATE_EXPIRED,
        at: ("sauth", Client, Certificate),
        fault: Fault::Client(|client| client.time += 366 * 24 * 60 * 60),
    },
    Case {
        name: "wrongly-named-certificate",
        description: "The server's certificate is for another name than the client asked for.",
        basis: BY_MEANING,
        alert: Alert::BAD_CERTIFICATE,
        at: ("sauth", Client, Certificate),
        fault: Fault::Client(|client| client.server_name = "other.example".to_owned()),
    },
    Case {
        name: "forged-certificate",
        description: "One bit is flipped in the signature on the server's certificate.",
        basis: BY_MEANING,
        alert: Alert::BAD_CERTIFICATE,
        at: ("sauth", Client, Certificate),
        fault: Fault::Body(|body| {
            let signature_end = body.len() - 2;
            flip_last_bit(&mut body[..signature_end]);
        }),
    },
    Case {
        name: "empty-server-certificate",
        description: "The server's Certificate holds no certificate.",
        basis: "RFC 8446, Section 4.4.2.4",
        alert: Alert::DECODE_ERROR,
        at: ("sauth", Client, Certificate),
        fault: Fault::Replaced(NO_CERTIFICATE),
    },
    Case {
        name: "missing-client-certificate",
        description: "The client declines a certificate that the server requires.",
        basis: "RFC 8446, Section 4.4.2.4",
        alert: Alert::CERTIFICATE_REQUIRED,
        at: ("mutual", Server, Certificate),
        fault: Fault::Replaced(NO_CERTIFICATE),
    },
    Case {
        name: "wrong-pdk-echo",
        description: "ServerHello echoes another certificate hash than the client sent.",
        basis: BY_MEANING,
        alert: Alert::ILLEGAL_PARAMETER,
        at: ("pdk-sauth", Client, ServerHello),
        fault: Fault::Hello(|hello| flip_last_bit(hello.extension(PRE_DISTRIBUTED_KEY))),
    },
    Case {
        name: "pdk-echo-not-offered",
        description: "ServerHello takes a pre-distributed key that the client did not offer.",
        basis: "RFC 8446, Section 4.2",
        alert: Alert::UNSUPPORTED_EXTENSION,
        at: ("sauth", Client, ServerHello),
        fault: Fault::Hello(|hello| *hello.extension(PRE_DISTRIBUTED_KEY) = vector(1, &[0; 32])),
    },
];

fn flip_last_bit(bytes: &mut [u8]) {
    bytes[bytes.len() - 1] ^= 1;
}

/// A KeyShareEntry.
fn share(group: u16, content: &[u8]) -> Vec<u8> {
    [group.to_be_bytes().to_vec(), vector(2, content)].concat()
}

/// The random value of a HelloRetryRequest (RFC 8446, Section 4.1.3).
fn retry_random() -> Vec<u8> {
    hash::<Native>(Suite::Aes128Gcm, b"HelloRetryRequest")
}
