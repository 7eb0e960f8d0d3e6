//! Each check of the handshake and of its parser can fail.

use kemtls::Alert;
use kemtls::bcns15::spec::handshake::Step::{C2, C3, C4, C5, S1, S2, S3};
use kemtls::bcns15::spec::handshake::{Message, Role, Shares, Signature};
use kemtls::bcns15::{Error, Scheme, Suite};

use crate::support::{EARLY, ECDSA, LATE, P, RSA, modes, only, refused, run_edited, run_steps};

/// Runs a handshake, in which each message that fits the pattern is changed.
macro_rules! edited {
    ($settings:expr, $pattern:pat => $change:expr) => {
        run_edited(&$settings, |_, message| {
            if let $pattern = message {
                $change;
            }
        })
    };
}

#[test]
fn the_server_needs_a_suite_a_curve_and_a_scheme_in_common() {
    let (hybrid, failure) = (only(Suite::HybridRsa, LATE), Alert::HANDSHAKE_FAILURE);
    let result = edited!(hybrid, Message::ClientHello(hello) => hello.suites = vec![Suite::Rsa]);
    refused(result, failure, S1, "no suite");
    for suite in [Suite::HybridRsa, Suite::Ecdsa] {
        let result = edited!(only(suite, LATE), Message::ClientHello(hello) => hello.p256 = false);
        refused(result, failure, S1, "no suite");
    }
    let result =
        edited!(hybrid, Message::ClientHello(hello) => hello.schemes = vec![Scheme::Ecdsa]);
    refused(result, failure, S1, "signature scheme");
}

#[test]
fn the_client_holds_the_server_to_its_offer_and_to_the_suite() {
    let plain = only(Suite::Ecdsa, LATE);
    let result = edited!(plain, Message::ServerHello(hello) => hello.suite = Suite::HybridEcdsa);
    refused(result, Alert::ILLEGAL_PARAMETER, C2, "not offered");
    let result = edited!(plain, Message::Certificate { chain } => *chain = vec![RSA.into()].into());
    refused(
        result,
        Alert::UNSUPPORTED_CERTIFICATE,
        C2,
        "the suite names",
    );
    let result = edited!(plain, Message::Certificate { chain } => *chain = Vec::new().into());
    refused(result, Alert::BAD_CERTIFICATE, C2, "empty");
    let mut damaged = ECDSA.to_vec();
    *damaged.last_mut().unwrap() ^= 1;
    let result =
        edited!(plain, Message::Certificate { chain } => *chain = vec![damaged.clone()].into());
    refused(result, Alert::BAD_CERTIFICATE, C2, "does not verify");
    let result = edited!(plain, done @ Message::ServerHelloDone => *done = Message::Finished { tag: vec![] });
    refused(result, Alert::UNEXPECTED_MESSAGE, C3, "out of order");
}

fn with_shares(suite: Suite, from: Role, edit: fn(&mut Shares<P>)) -> Result<(), Error> {
    run_edited(&only(suite, LATE), |sender, message| {
        if let Message::ServerKeyExchange { shares, .. } | Message::ClientKeyExchange { shares, .. } =
            message
            && sender == from
        {
            edit(shares);
        }
    })
}

#[test]
fn shares_must_fit_the_suite_and_be_well_formed() {
    let (plain, hybrid, malformed) = (Suite::Ecdsa, Suite::HybridEcdsa, Alert::DECODE_ERROR);
    for (from, read, used) in [(Role::Server, C2, C3), (Role::Client, S2, S2)] {
        let result = with_shares(hybrid, from, |shares| shares.point = None);
        refused(result, malformed, read, "not that of the suite");
        let result = with_shares(plain, from, |shares| shares.point = Some(vec![4; 65]));
        refused(result, malformed, read, "not that of the suite");
        let result = with_shares(hybrid, from, |shares| shares.element.push(0));
        refused(result, malformed, read, "4096 bytes");
        let result = with_shares(hybrid, from, |shares| {
            shares.point.as_mut().unwrap()[9] ^= 1
        });
        refused(result, Alert::ILLEGAL_PARAMETER, used, "P-256");
        let compressed = with_shares(hybrid, from, |shares| {
            shares.point = Some([&[2], &shares.point.as_ref().unwrap()[1..33]].concat());
        });
        refused(compressed, Alert::ILLEGAL_PARAMETER, used, "uncompressed");
    }
    let result =
        edited!(only(plain, LATE), Message::ClientKeyExchange { hint, .. } => hint.push(0));
    refused(result, malformed, S2, "128 bytes");
}

#[test]
fn a_wrong_signature_or_finished_is_refused_in_every_mode() {
    for mode in modes() {
        let step = if mode.signature_place == LATE { C4 } else { C2 };
        let with_signature = |edit: fn(&mut Signature<P>)| {
            edited!(mode, Message::CertificateVerify { signature }
                | Message::ServerKeyExchange { signature: Some(signature), .. } => edit(signature))
        };
        let result = with_signature(|signature| signature.value[20] ^= 1);
        refused(result, Alert::DECRYPT_ERROR, step, "signature is wrong");
        let result = with_signature(|signature| {
            signature.scheme = Scheme::ALL
                .into_iter()
                .find(|&it| it != signature.scheme)
                .unwrap();
        });
        refused(result, Alert::ILLEGAL_PARAMETER, step, "scheme");
        for (from, step) in [(Role::Client, S3), (Role::Server, C5)] {
            for edit in [|tag: &mut Vec<u8>| tag[11] ^= 1, Vec::clear] {
                let result = run_edited(&mode, |sender, message| match message {
                    Message::Finished { tag } if sender == from => edit(tag),
                    _ => {}
                });
                refused(result, Alert::DECRYPT_ERROR, step, "Finished is wrong");
            }
        }
    }
}

#[test]
fn an_early_signature_covers_both_nonces_and_both_shares() {
    let early = only(Suite::HybridEcdsa, EARLY);
    for result in [
        edited!(early, Message::ClientHello(hello) => hello.nonce[0] ^= 1),
        edited!(early, Message::ServerHello(hello) => hello.nonce[0] ^= 1),
        edited!(early, Message::ServerKeyExchange { shares, .. } => shares.element[4095] ^= 1),
        edited!(early, Message::ServerKeyExchange { shares, .. } => shares.point = Some(vec![4])),
    ] {
        refused(result, Alert::DECRYPT_ERROR, C2, "signature is wrong");
    }
}

#[test]
fn a_signature_cannot_be_left_out() {
    let early = only(Suite::Ecdsa, EARLY);
    let result = edited!(early, Message::ServerKeyExchange { signature, .. } => *signature = None);
    refused(result, Alert::DECODE_ERROR, C2, "not signed");
    let late = only(Suite::Ecdsa, LATE);
    let result = edited!(late, it @ Message::CertificateVerify { .. } => *it = Message::Finished { tag: vec![] });
    refused(result, Alert::UNEXPECTED_MESSAGE, C4, "out of order");
}

#[test]
fn the_parser_names_what_it_does_not_take() {
    let (illegal, failure) = (Alert::ILLEGAL_PARAMETER, Alert::HANDSHAKE_FAILURE);
    // The type of a message, the place of a byte in it, and that byte's new value.
    for (number, place, byte, alert, step, words) in [
        (1, 5, 2, Alert::PROTOCOL_VERSION, S1, "TLS 1.2"),
        (1, 44, 1, illegal, S1, "compression"),
        (1, 78, 1, illegal, S1, "uncompressed points"),
        (2, 5, 4, Alert::PROTOCOL_VERSION, C2, "TLS 1.2"),
        (2, 39, 0xc0, illegal, C2, "without ring-LWE"),
        (2, 41, 1, illegal, C2, "compression"),
        (2, 44, 0xfe, Alert::UNSUPPORTED_EXTENSION, C2, "not offered"),
        (2, 48, 1, failure, C2, "renegotiation"),
        (12, 6, 24, illegal, C2, "curve"),
        (14, 0, 13, failure, C3, "client certificate"),
        (
            14,
            0,
            99,
            Alert::UNEXPECTED_MESSAGE,
            C3,
            "no message of that type",
        ),
        (15, 4, 2, illegal, C4, "scheme that was not offered"),
    ] {
        let result = run_steps(&only(Suite::HybridEcdsa, LATE), |_, message| {
            if message[0] == number {
                message[place] = byte;
            }
        });
        refused(result, alert, step, words);
    }
    let nine_certificates = run_steps(&only(Suite::Ecdsa, LATE), |_, message| {
        if message[0] == 11 {
            *message = [[11, 0, 0, 30, 0, 0, 27].as_slice(), &[0; 27]].concat();
        }
    });
    refused(nine_certificates, Alert::BAD_CERTIFICATE, C2, "too long");
}
