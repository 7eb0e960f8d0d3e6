use kemtls::spec::bytes::{ContentType, MAX_FRAGMENT, Protection};
use kemtls::spec::handshake::{Label, Operations};
use kemtls::*;

use crate::harness::*;
use crate::shared_data;

fn connected() -> (Connection, Connection) {
    let run = Setup::new(Case::Sauth).run();
    (run.client.connection, run.server.connection)
}

#[test]
fn data_of_any_size_arrives_across_key_updates() {
    let (mut client, mut server) = connected();
    for size in [0, 1, MAX_FRAGMENT, MAX_FRAGMENT + 1, 5 * MAX_FRAGMENT] {
        let data: Vec<u8> = (0..size).map(|n| (n % 251) as u8).collect();
        client.update_keys(true).unwrap();
        client.send(&data).unwrap();
        server.receive(&client.take_output()).unwrap();
        let echoed = server.take_data();
        server.send(&echoed).unwrap();
        client.receive(&server.take_output()).unwrap();
        assert_eq!(client.take_data(), data);
    }
}

#[test]
fn data_before_an_abort_arrives_and_is_not_taken_for_the_whole() {
    let (mut client, mut server) = connected();
    server.send(b"a part").unwrap();
    server.abort(Alert::INTERNAL_ERROR);
    assert!(server.close().is_err() && server.send(b"more").is_err());
    let received = client.receive(&server.take_output());
    assert_eq!(received, Err(Error::FromPeer(Alert::INTERNAL_ERROR)));
    assert_eq!(client.take_data(), b"a part");
    assert!(!client.peer_closed());
}

#[test]
fn a_key_update_changes_the_key_and_many_requests_get_one_answer() {
    let (mut client, mut server) = connected();
    let (mut unchanged, _) = connected();
    (0..5).for_each(|_| client.update_keys(true).unwrap());
    server.receive(&client.take_output()).unwrap();
    for side in [&mut client, &mut unchanged, &mut server] {
        side.send(b"data").unwrap();
    }
    let record = client.take_output();
    assert_ne!(record, unchanged.take_output());
    let key_update = 5 + 5 + 1 + 16;
    assert_eq!(server.take_output().len(), key_update + record.len());
}

#[test]
fn a_repeated_or_dropped_record_ends_the_connection() {
    for order in [[0, 0], [1, 0]] {
        let (mut client, mut server) = connected();
        let records = [b"one", b"two"].map(|data| {
            client.send(data).unwrap();
            client.take_output()
        });
        let error = server
            .receive(&order.map(|n| records[n].clone()).concat())
            .unwrap_err();
        assert_eq!(error.alert(), Some(Alert::BAD_RECORD_MAC));
        assert_eq!(server.send(b"more"), Err(error));
        assert_eq!(
            client.receive(&server.take_output()),
            Err(Error::FromPeer(Alert::BAD_RECORD_MAC))
        );
    }
}

#[test]
fn closing_is_one_way_and_cannot_be_forged() {
    let (mut client, mut server) = connected();
    client.close().unwrap();
    assert!(matches!(client.send(b"late"), Err(Error::NotNow(_))));
    server.receive(&client.take_output()).unwrap();
    server.send(b"reply").unwrap();
    client.receive(&server.take_output()).unwrap();
    assert_eq!(
        (server.peer_closed(), client.take_data()),
        (true, b"reply".to_vec())
    );

    let in_the_clear = [21, 3, 3, 0, 2, 1, 0];
    assert_eq!(
        client.receive(&in_the_clear).unwrap_err().alert(),
        Some(Alert::UNEXPECTED_MESSAGE)
    );
    assert!(!client.peer_closed());
}

#[test]
fn both_sides_export_the_same_and_every_input_counts() {
    for case in CASES {
        let run = Setup::new(case).run();
        let export = |side: &Side, label: &[u8], context: &[u8], length| {
            side.connection
                .export(label, context, length)
                .map(|secret| secret.expose().to_vec())
        };
        let value = export(&run.client, b"label", b"context", 100).unwrap();
        assert_eq!(
            (value.len(), export(&run.server, b"label", b"context", 100)),
            (100, Ok(value.clone()))
        );
        assert_ne!(
            export(&run.client, b"other", b"context", 100).unwrap(),
            value
        );
        assert_ne!(export(&run.client, b"label", b"other", 100).unwrap(), value);
        assert_ne!(
            export(&run.client, b"label", b"context", 50).unwrap(),
            value[..50]
        );
        assert!(
            export(&run.client, &[0; 250], b"", 32).is_err()
                && export(&run.client, b"label", b"", u16::MAX).is_err()
        );
    }
    assert!(
        Setup::new(Case::Sauth)
            .start(Role::Client)
            .export(b"label", b"", 32)
            .is_err()
    );
}

/// TLS 1.3 has the same key schedule up to the handshake keys, and the same records.
#[test]
fn the_key_schedule_and_records_match_rfc_8448() {
    let Some(text) = shared_data("tls13-rfc8448/transcripts.vec") else {
        return;
    };
    let value = |name: &str| {
        hex::decode(
            text.lines()
                .find_map(|line| line.strip_prefix(&format!("{name} = ")))
                .unwrap(),
        )
        .unwrap()
    };
    let x25519_secret =
        hex::decode("8bd4054fb55b9d63fdfbacf9f04b9f0d35e6d63f537563efd46272900f89492d").unwrap();

    let (connection, _) = connected();
    let (p, suite) = (connection.primitives(), Suite::Aes128Gcm);
    let mut transcript = p.transcript(suite);
    let salt = p.expand(
        suite,
        &p.extract(suite, None, None),
        Label::Derived,
        Some(&p.digest(&transcript)),
    );
    let handshake = p.extract(suite, Some(&salt), Some(&Secret::new(&x25519_secret)));
    p.absorb(
        &mut transcript,
        &value("Record_ClientHello_1")[5..].to_vec(),
    );
    p.absorb(&mut transcript, &value("Message_ServerHello"));
    let key = p.expand(
        suite,
        &handshake,
        Label::Traffic(KeyName::Shts),
        Some(&p.digest(&transcript)),
    );

    let flight = [
        "EncryptedExtensions",
        "Server_Certificate",
        "Server_CertificateVerify",
        "Server_Finished",
    ];
    let flight = flight
        .map(|name| value(&format!("Message_{name}")))
        .concat();
    let mut record = Vec::new();
    Protection::<Native>::new(suite, &key)
        .unwrap()
        .seal(ContentType::Handshake, &flight, &mut record)
        .unwrap();
    assert_eq!(record, value("Record_ServerHandshakeMessages"));
}
