//! Each check of the handshake can fail, with its own alert, in its own step.

use std::sync::Arc;
use std::time::{Duration, SystemTime};

use kemtls::pki::{KemAlgorithm, Pki, SignatureAlgorithm, TrustAnchors};
use kemtls::spec::bytes::Bytes;
use kemtls::tls13::spec::handshake::{self, Primitives};
use kemtls::tls13::{Error, Identity, Scheme, Step, Step::*};
use kemtls::{Alert, Kem, Native, Suite};

use crate::harness::{Case::*, *};

type Message = handshake::Message<Bytes<Native>>;

const ILLEGAL: Alert = Alert::ILLEGAL_PARAMETER;
const UNEXPECTED: Alert = Alert::UNEXPECTED_MESSAGE;

#[track_caller]
fn assert_refused(sides: [Side; 2], expected: (Step, Alert), words: &str) {
    let error = sides.iter().find_map(|side| side.error.as_ref());
    let Some(Error::Refused { alert, cause, step }) = error else {
        panic!("nobody refused: {error:?}");
    };
    assert_eq!((step.unwrap(), *alert), expected, "{cause}");
    assert!(cause.contains(words), "{cause}");
}

/// A run in which one message of one flight is changed.
fn changed(
    setup: &Setup,
    (flight, index): (usize, usize),
    change: impl Fn(&mut Message),
) -> [Side; 2] {
    let codec = setup.server.accept().unwrap();
    setup.run(|number, messages| {
        if number == flight {
            let mut message = codec.primitives().parse(&messages[index].1).unwrap();
            change(&mut message);
            messages[index].1 = codec.primitives().encode(&message).unwrap();
        }
    })
}

macro_rules! change {
    ($setup:expr, $at:expr, $pattern:pat => $change:expr) => {
        changed(&$setup, $at, |message| match message {
            $pattern => $change,
            _ => panic!("another message is there"),
        })
    };
}

fn configured(case: Case, change: impl FnOnce(&mut Setup)) -> Setup {
    let mut setup = Setup::new(case);
    change(&mut setup);
    setup
}

fn run(case: Case, change: impl FnOnce(&mut Setup)) -> [Side; 2] {
    configured(case, change).run(|_, _| ())
}

#[test]
fn the_server_needs_an_offer_that_it_takes() {
    let failure = (S1, Alert::HANDSHAKE_FAILURE);
    let sides = run(Sauth, |it| it.server.kems = vec![Kem::MlKem768]);
    assert_refused(sides, failure, "key share");
    let sides = run(Sauth, |it| it.server.suites.clear());
    assert_refused(sides, failure, "suite");
    let sides = run(Sauth, |it| {
        it.client.authentication = vec![Scheme::ML_DSA_44]
    });
    assert_refused(sides, failure, "signature scheme");
    let sides = change!(Setup::new(Sauth), (0, 0), Message::ClientHello(it) => it.key_shares[0].key.fill(255));
    assert_refused(sides, (S1, ILLEGAL), "");
}

#[test]
fn the_client_takes_only_what_it_offered() {
    let setup = configured(Sauth, |it| it.client.suites = vec![Suite::Aes128Gcm]);
    let sides = change!(setup, (1, 0), Message::ServerHello(it) => it.suite = Suite::Aes256Gcm);
    assert_refused(sides, (C2, ILLEGAL), "suite");
    let sides = change!(setup, (1, 0), Message::ServerHello(it) => it.group = Kem::MlKem768);
    assert_refused(sides, (C2, ILLEGAL), "KEM");
    let sides = change!(setup, (1, 0), Message::ServerHello(it) => it.session_id.push(1));
    assert_refused(sides, (C2, ILLEGAL), "session id");
    let retry = kemtls::spec::tls::numbers::HELLO_RETRY;
    let sides = change!(setup, (1, 0), Message::ServerHello(it) => it.nonce = retry.to_vec());
    assert_refused(sides, (C2, Alert::HANDSHAKE_FAILURE), "HelloRetryRequest");
    let sides = change!(setup, (1, 1), Message::EncryptedExtensions { cached } => *cached = true);
    assert_refused(sides, (C3, Alert::UNSUPPORTED_EXTENSION), "cached");
}

#[test]
fn a_chain_must_be_there_and_be_valid() {
    let others = Arc::new(TrustAnchors::from_der(std::slice::from_ref(&OTHER_PKI.ca)).unwrap());
    let later = SystemTime::now() + Duration::from_secs(400 * 24 * 3600);
    for case in [Sauth, CachedSauth] {
        let sides = run(case, |it| it.client.roots = others.clone());
        assert_refused(sides, (C3, Alert::UNKNOWN_CA), "not a trusted CA");
        // The first run leaves a cached chain among those that are remembered.
        let mut setup = Setup::new(case);
        assert!(setup.run(|_, _| ())[0].connection.is_connected());
        setup.client.server_name = "example.com".into();
        assert_refused(
            setup.run(|_, _| ()),
            (C3, Alert::BAD_CERTIFICATE),
            "not valid for the name",
        );
        (setup.client.server_name, setup.client.time) = ("localhost".into(), Some(later));
        assert_refused(
            setup.run(|_, _| ()),
            (C3, Alert::CERTIFICATE_EXPIRED),
            "expired",
        );
    }
    let sides = change!(Setup::new(Sauth), (1, 2), Message::Certificate { chain } => *chain = None);
    assert_refused(sides, (C3, Alert::DECODE_ERROR), "no certificate");

    let sides = run(Mutual, |it| it.server.client_roots = Some(others));
    assert_refused(sides, (S4, Alert::UNKNOWN_CA), "not a trusted CA");
    let sides = run(Mutual, |it| {
        it.client.identity = Identity::new(&PKI.server).ok()
    });
    assert_refused(sides, (S4, Alert::UNSUPPORTED_CERTIFICATE), "clientAuth");
    let sides = run(Mutual, |it| it.client.identity = None);
    assert_refused(sides, (S4, Alert::CERTIFICATE_REQUIRED), "no certificate");
    let sides = run(Mutual, |it| {
        it.server.authentication = vec![Scheme::ML_DSA_44]
    });
    assert_refused(sides, (S4, Alert::CERTIFICATE_REQUIRED), "no certificate");
}

#[test]
fn a_chain_must_be_for_a_scheme_that_was_offered() {
    let unsupported = Alert::UNSUPPORTED_CERTIFICATE;
    let setup = configured(Sauth, |it| {
        it.client.authentication = vec![Scheme::ML_DSA_44]
    });
    let sides = change!(setup, (0, 0), Message::ClientHello(it) => it.authentication.push(Scheme::ECDSA_P256));
    assert_refused(sides, (C3, unsupported), "not offered");

    let mut setup = Setup::with(Mutual, &pki(SignatureAlgorithm::MlDsa44, 1));
    setup.server.authentication = vec![Scheme::ML_DSA_44];
    setup.server.client_roots = Setup::new(Mutual).server.client_roots;
    let ecdsa = &PKI.client.chain;
    let sides = change!(setup, (2, 0), Message::Certificate { chain } => *chain = Some(ecdsa.clone().into()));
    assert_refused(sides, (S4, unsupported), "not offered");

    let (kem, issuer) = (KemAlgorithm::MlKem512, SignatureAlgorithm::EcdsaP256);
    let kemtls = Pki::generate("localhost", kem, issuer, SystemTime::now(), &[1; 32]).unwrap();
    let kem = &kemtls.server.chain;
    let sides = change!(Setup::new(Sauth), (1, 2), Message::Certificate { chain } => *chain = Some(kem.clone().into()));
    assert_refused(sides, (C3, unsupported), "a TLS 1.3 leaf needs");
}

#[test]
fn a_chain_is_of_no_use_without_its_key() {
    let mut stolen = PKI.clone();
    stolen.client.private_key = OTHER_PKI.client.private_key.clone();
    let sides = Setup::with(Mutual, &stolen).run(|_, _| ());
    assert_eq!(sides[1].connection.peer_chain(), None);
    assert_refused(sides, (S5, Alert::DECRYPT_ERROR), "signature");
    stolen.server.private_key = OTHER_PKI.server.private_key.clone();
    for case in [Sauth, CachedSauth] {
        let sides = Setup::with(case, &stolen).run(|_, _| ());
        assert_refused(sides, (C4, Alert::DECRYPT_ERROR), "signature");
    }
}

#[test]
fn signatures_and_finished_messages_are_checked_in_both_roles() {
    let setup = Setup::new(Mutual);
    for ((flight, index), signs, finishes) in [((1, 4), C4, C5), ((2, 1), S5, S6)] {
        let at = (flight, index);
        let sides =
            change!(setup, at, Message::CertificateVerify { signature, .. } => signature[9] ^= 1);
        assert_refused(sides, (signs, Alert::DECRYPT_ERROR), "signature");
        let sides = change!(setup, at, Message::CertificateVerify { scheme, .. } => *scheme = Scheme::ML_DSA_44);
        assert_refused(sides, (signs, ILLEGAL), "another scheme");
        let at = (flight, index + 1);
        let sides = change!(setup, at, Message::Finished { tag } => tag[0] ^= 1);
        assert_refused(sides, (finishes, Alert::DECRYPT_ERROR), "Finished");
        let sides = change!(setup, at, Message::Finished { tag } => tag.clear());
        assert_refused(sides, (finishes, Alert::DECRYPT_ERROR), "Finished");
        let sides = setup.run(|number, messages| {
            if number == flight {
                messages.remove(index);
            }
        });
        assert_refused(sides, (signs, UNEXPECTED), "out of order");
    }
}

#[test]
fn a_fingerprint_must_be_announced_and_be_the_one_offered() {
    let setup = Setup::new(CachedSauth);
    let sides =
        change!(setup, (1, 2), Message::CachedCertificate { fingerprint } => fingerprint[0] ^= 1);
    assert_refused(sides, (C3, ILLEGAL), "another certificate");
    let sides = change!(setup, (1, 1), Message::EncryptedExtensions { cached } => *cached = false);
    assert_refused(sides, (C3, UNEXPECTED), "out of order");
    let sides = change!(Setup::new(Stale), (1, 1), Message::EncryptedExtensions { cached } => *cached = true);
    assert_refused(sides, (C3, UNEXPECTED), "out of order");
}

#[test]
fn a_server_asks_for_a_certificate_once() {
    let sides = Setup::new(Mutual).run(|number, messages| {
        if number == 1 {
            messages.insert(2, messages[2].clone());
        }
    });
    assert_refused(sides, (C3, UNEXPECTED), "out of order");
}
