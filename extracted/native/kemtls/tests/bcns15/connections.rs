//! Whole connections: negotiation, certificates, records and data.

use aws_lc_rs::aead::{AES_128_GCM, Aad, LessSafeKey, Nonce, UnboundKey};
use aws_lc_rs::tls_prf;
use kemtls::bcns15::spec::bytes::{Crypto, prf};
use kemtls::bcns15::spec::handshake::Step::{C2, C4, C5, S1, S3};
use kemtls::bcns15::spec::handshake::{Label, Message, MessageKind, Primitives};
use kemtls::bcns15::{
    ClientConfig, Connection, Error, Event, Scheme, ServerConfig, Suite, chosen_suite,
};
use kemtls::pki::{Pki, SignatureAlgorithm, TrustAnchors};
use kemtls::{Alert, Authentication, Secret};
use message_fields::recast;

use crate::support::*;

#[test]
fn every_mode_connects_and_carries_data_both_ways() -> Result<(), Error> {
    let data = Vec::from_iter((0..40_000_u32).map(|i| (i % 251) as u8));
    for mode in modes() {
        let [mut client, mut server] = connected(&mode);
        assert_eq!(
            [&mut client, &mut server].map(suite_of),
            [Some(mode.suites[0]); 2]
        );
        assert!(client.peer_chain().is_some() && server.peer_chain().is_none());
        let carry = |from: &mut Connection, to: &mut Connection| {
            from.send(&data)?;
            from.close()?;
            assert!(matches!(from.send(b"late"), Err(Error::NotNow(_))));
            from.take_output()
                .chunks(7)
                .try_for_each(|piece| to.receive(piece))?;
            assert!(to.take_data() == data && to.peer_closed());
            Ok::<_, Error>(())
        };
        carry(&mut client, &mut server)?;
        carry(&mut server, &mut client)?;
    }
    Ok(())
}

fn sent(side: &mut Connection) -> Vec<(MessageKind, Vec<u8>)> {
    let role = side.role();
    let sent = side
        .take_events()
        .into_iter()
        .filter_map(|event| match event {
            Event::Message {
                sender,
                kind,
                encoded,
                ..
            } if sender == role => Some((kind, encoded)),
            _ => None,
        });
    sent.collect()
}

fn suite_of(side: &mut Connection) -> Option<Suite> {
    side.take_events().iter().find_map(chosen_suite)
}

#[test]
fn the_defaults_are_a_hybrid_the_papers_signature_and_fresh_shares() -> Result<(), Error> {
    let mut elements = Vec::new();
    for (scheme, suite) in [
        (Scheme::Rsa, Suite::HybridRsa),
        (Scheme::Ecdsa, Suite::HybridEcdsa),
    ] {
        let mut sides = [client_config().connect()?, server_config(scheme).accept()?];
        assert_eq!(converse(&mut sides, |_, _| {}), [None, None]);
        assert_eq!(suite_of(&mut sides[0]), Some(suite));
        let messages = sent(&mut sides[1]);
        assert_eq!(messages[4].0, MessageKind::CertificateVerify);
        let Message::ServerKeyExchange {
            shares,
            signature: None,
        } = real().parse(&messages[2].1)?
        else {
            panic!("the third message is no unsigned ServerKeyExchange");
        };
        elements.push(shares.element);
    }
    assert_ne!(elements[0], elements[1]);
    Ok(())
}

#[test]
fn a_message_is_whole_in_its_fields() -> Result<(), Error> {
    for mut side in modes().iter().flat_map(connected) {
        for (_, encoded) in sent(&mut side) {
            assert_eq!(real().encode(&recast(&real().parse(&encoded)?))?, encoded);
        }
    }
    Ok(())
}

/// What stops a client. The server must hear of it.
fn client_outcome(client: &ClientConfig, server: &ServerConfig) -> Result<(), Error> {
    let mut sides = [client.connect()?, server.accept()?];
    let [client, server] = converse(&mut sides, |_, _| {});
    assert_eq!(
        server,
        client.as_ref().and_then(Error::alert).map(Error::FromPeer)
    );
    client.map_or(Ok(()), Err)
}

#[test]
fn a_chain_needs_a_trusted_ca_the_name_and_the_date() {
    let signer = SignatureAlgorithm::EcdsaP256;
    let other =
        Pki::generate_signers("localhost", signer, signer, None, at(NOW), &[1; 32]).unwrap();
    for (ca, name, now, alert, words) in [
        (
            &other.ca[..],
            "localhost",
            NOW,
            Alert::UNKNOWN_CA,
            "not a trusted CA",
        ),
        (
            CA,
            "example.org",
            NOW,
            Alert::BAD_CERTIFICATE,
            "for the name",
        ),
        (
            CA,
            "localhost",
            2 * NOW,
            Alert::CERTIFICATE_EXPIRED,
            "expired",
        ),
        (
            CA,
            "localhost",
            NOW / 2,
            Alert::CERTIFICATE_EXPIRED,
            "not valid before",
        ),
    ] {
        let mut client = ClientConfig::new(name, TrustAnchors::from_der(&[ca.into()]).unwrap());
        client.time = Some(at(now));
        refused(
            client_outcome(&client, &server_config(Scheme::Ecdsa)),
            alert,
            C2,
            words,
        );
    }
}

#[test]
fn a_key_that_may_not_sign_is_refused() -> Result<(), Error> {
    let leaf = include_bytes!("data/rsa-not-for-signing.der");
    let server = ServerConfig::new(identity(leaf, SignatureAlgorithm::Rsa, RSA_KEY)?);
    let result = client_outcome(&client_config(), &server);
    refused(
        result,
        Alert::UNSUPPORTED_CERTIFICATE,
        C2,
        "lacks digitalSignature",
    );
    Ok(())
}

#[test]
fn a_default_client_refuses_an_early_signature() {
    let mut server = server_config(Scheme::Ecdsa);
    server.settings.signature_place = EARLY;
    let result = client_outcome(&client_config(), &server);
    refused(result, Alert::DECODE_ERROR, C2, "expect CertificateVerify");
}

#[test]
fn bad_settings_are_refused_at_once() {
    let cause = |algorithm| identity(RSA, algorithm, ECDSA_KEY).unwrap_err().to_string();
    assert!(cause(SignatureAlgorithm::Rsa).contains("malformed"));
    assert!(cause(SignatureAlgorithm::MlDsa44).contains("signs with RSA, or"));
    let mut client = client_config();
    client.settings.suites.clear();
    assert!(client.connect().is_err());
}

#[test]
fn nothing_is_sent_or_shown_before_the_server_is_authenticated() {
    let mut sides = pair(&only(Suite::Ecdsa, LATE));
    converse(&mut sides, |flight, bytes| bytes.retain(|_| flight < 3));
    assert!(matches!(sides[0].send(b"early"), Err(Error::NotNow(_))));
    assert!(sides[0].peer_chain().is_none());
    assert_eq!(sides[0].authentication(), Authentication::Anonymous);
}

const CHANGE: [u8; 6] = [20, 3, 3, 0, 1, 1];

#[test]
fn a_record_must_be_in_its_place() {
    let (out_of_place, malformed) = (Alert::UNEXPECTED_MESSAGE, Alert::DECODE_ERROR);
    let cut_into = [[22, 3, 3, 0, 1, 1], CHANGE].concat();
    let data = [23, 3, 3, 0, 1, 0];
    // These bytes take the place of a flight.
    for (flight, place, bytes, alert, step, words) in [
        (
            0,
            LATE,
            &b"GET / HTTP/1.1"[..],
            out_of_place,
            S1,
            "not a TLS record",
        ),
        (
            0,
            LATE,
            &[22, 3, 3, 0x40, 1],
            Alert::RECORD_OVERFLOW,
            S1,
            "too long",
        ),
        (
            0,
            LATE,
            &[22, 3, 3, 0, 4, 1, 1, 0, 1],
            malformed,
            S1,
            "too long",
        ),
        (0, LATE, &[22, 3, 3, 0, 0], out_of_place, S1, "is empty"),
        (
            0,
            LATE,
            &cut_into,
            out_of_place,
            S1,
            "cuts into a handshake message",
        ),
        (1, LATE, &CHANGE, out_of_place, C2, "out of place"),
        (3, LATE, &CHANGE, out_of_place, C4, "out of place"),
        (3, LATE, &data, out_of_place, C4, "data comes"),
        (
            3,
            EARLY,
            &[22, 3, 3, 0, 4, 20, 0, 0, 0],
            out_of_place,
            C5,
            "place of ChangeCipherSpec",
        ),
        (
            3,
            EARLY,
            &[CHANGE, data].concat(),
            Alert::BAD_RECORD_MAC,
            C5,
            "does not decrypt",
        ),
    ] {
        let mut errors = converse(&mut pair(&only(Suite::Ecdsa, place)), |now, sent| {
            if now == flight {
                *sent = bytes.to_vec();
            }
        });
        refused(
            Err(errors[1 - flight % 2].take().unwrap()),
            alert,
            step,
            words,
        );
    }
}

#[test]
fn a_message_may_span_records_and_a_hint_is_checked_by_finished() {
    let mode = only(Suite::Ecdsa, LATE);
    let errors = converse(&mut pair(&mode), |flight, bytes| {
        if flight == 0 {
            *bytes = bytes[5..]
                .iter()
                .flat_map(|&byte| [22, 3, 1, 0, 1, byte])
                .collect();
        }
    });
    assert_eq!(errors, [None, None]);
    let [_, server] = converse(&mut pair(&mode), |flight, bytes| {
        if flight == 2 {
            bytes[4109..4237].iter_mut().for_each(|byte| *byte = !*byte);
        }
    });
    refused(
        Err(server.unwrap()),
        Alert::BAD_RECORD_MAC,
        S3,
        "does not decrypt",
    );
}

#[test]
fn a_replayed_or_reflected_record_ends_the_connection() -> Result<(), Error> {
    let [mut client, mut server] = connected(&only(Suite::Ecdsa, LATE));
    client.send(b"once")?;
    let record = client.take_output();
    server.receive(&record)?;
    for side in [&mut client, &mut server] {
        refused(
            side.receive(&record),
            Alert::BAD_RECORD_MAC,
            None,
            "does not decrypt",
        );
        assert!(!side.is_connected() && side.send(b"more").is_err());
    }
    Ok(())
}

/// What a connected server makes of these records, which the test seals under the client's key.
fn after_handshake(kind: u8, count: u64) -> Result<(), Error> {
    let [_, mut server] = connected(&only(Suite::Ecdsa, LATE));
    let nonces = [&vec![4; 32], &vec![1; 32]];
    let block = real().prf(&master_secret(&mut server), Label::KeyExpansion, nonces);
    let key = LessSafeKey::new(UnboundKey::new(&AES_128_GCM, &block.expose()[..16]).unwrap());
    (1..=count).map(u64::to_be_bytes).try_for_each(|sequence| {
        // An empty ClientHello, or no data.
        let mut text = if kind == 22 { vec![1, 0, 0, 0] } else { vec![] };
        let header = |length: usize| [kind, 3, 3, 0, length as u8];
        let nonce =
            Nonce::try_assume_unique_for_key(&[&block.expose()[32..36], &sequence].concat());
        let data = Aad::from([sequence.as_slice(), &header(text.len())].concat());
        key.seal_in_place_append_tag(nonce.unwrap(), data, &mut text)
            .unwrap();
        server.receive(&[header(8 + text.len()).as_slice(), &sequence, &text].concat())
    })
}

#[test]
fn there_is_no_renegotiation_and_no_endless_run_of_empty_records() {
    refused(
        after_handshake(22, 1),
        Alert::UNEXPECTED_MESSAGE,
        None,
        "renegotiation",
    );
    assert_eq!(after_handshake(23, 32), Ok(()));
    refused(
        after_handshake(23, 33),
        Alert::UNEXPECTED_MESSAGE,
        None,
        "carry nothing",
    );
}

#[test]
fn the_papers_signature_covers_every_message_before_it() -> Result<(), Error> {
    let [mut client, _] = connected(&only(Suite::HybridRsa, LATE));
    let messages = Vec::from_iter(client.take_events().into_iter().filter_map(
        |event| match event {
            Event::Message { encoded, .. } => Some(encoded),
            _ => None,
        },
    ));
    let types = Vec::from_iter(messages.iter().map(|message| message[0]));
    assert_eq!(types, [1, 2, 11, 12, 14, 16, 20, 15, 20]);
    let key = client_config()
        .for_specification()
        .0
        .verify_chain(&vec![RSA.into()])?;
    assert!(
        real()
            .0
            .verify(&key, &messages[..7].concat(), &messages[7][8..])
    );
    Ok(())
}

#[test]
fn a_close_within_the_handshake_ends_it() -> Result<(), Error> {
    let mut sides = pair(&only(Suite::Ecdsa, LATE));
    sides[0].close()?;
    let [_, server] = converse(&mut sides, |_, _| {});
    assert!(!sides.iter().any(Connection::is_connected));
    assert_eq!(server, Some(Error::FromPeer(Alert::CLOSE_NOTIFY)));
    Ok(())
}

#[test]
fn the_prf_is_that_of_aws_lc() {
    for length in [12, 32, 40, 48, 100] {
        let ours = prf::<kemtls::Native>(&Secret::new(&[7; 160]), "label", b"seed", length);
        let secret = tls_prf::Secret::new(&tls_prf::P_SHA256, &[7; 160]).unwrap();
        assert_eq!(
            ours.expose(),
            secret.derive(b"label", b"seed", length).unwrap().as_ref()
        );
    }
}
