//! The check of a recorded handshake names the first thing that is wrong.

use kemtls::Role::{self, Client, Server};
use kemtls::spec::bytes::{ContentType, RecordLayer};
use kemtls::tls13::{Event, Step};
use kemtls::trace::{Line, Trace, check_tls13};
use kemtls::{Native, Secret};

use crate::harness::*;

/// The trace of an honest handshake, in which one message may then have its last byte changed.
fn trace(case: Case, spoilt: Option<(Role, usize)>) -> Trace {
    let mut setup = Setup::new(case);
    setup.client.keep_encapsulations = true;
    let [client, _] = setup.run(|_, _| ());
    let (mut trace, mut records) = (Trace::default(), RecordLayer::<Native>::default());
    trace.derived(&client.connection, &client.events);
    for event in &client.events {
        if let Event::Key(key) = event {
            records.install(key.name, key.suite, &key.secret);
        }
    }
    for side in [Client, Server] {
        for (index, (under, mut message)) in client.messages(side).into_iter().enumerate() {
            *message.last_mut().unwrap() ^= u8::from(spoilt == Some((side, index)));
            records
                .write(ContentType::Handshake, &message, under)
                .unwrap();
        }
        trace.wrote(side, &records.take_output());
    }
    trace
}

#[test]
fn an_honest_trace_passes() {
    let variants = [
        "sauth",
        "mutual",
        "cached-sauth",
        "cached-mutual",
        "sauth",
        "sauth",
    ];
    for (case, variant) in CASES.into_iter().zip(variants) {
        let report = check_tls13(&trace(case, None));
        assert!(report.is_ok(), "{case:?}: {report}");
        assert_eq!((report.variant, report.secrets), (Some(variant), 5));
    }
}

#[test]
fn a_wrong_message_or_secret_is_named_with_its_step() {
    for (case, side, index, step, what) in [
        (Case::CachedMutual, Server, 3, Step::S2, "CachedCertificate"),
        (Case::Mutual, Server, 4, Step::S3, "CertificateVerify"),
        (Case::Mutual, Server, 5, Step::S3, "Finished"),
        (Case::Mutual, Client, 2, Step::C6, "CertificateVerify"),
        (Case::Mutual, Client, 3, Step::C6, "Finished"),
    ] {
        let first = &check_tls13(&trace(case, Some((side, index)))).findings[0];
        assert_eq!(
            (first.side, first.step, &*first.what),
            (side, Some(step), what)
        );
    }
    let mut trace = trace(Case::Sauth, None);
    let exporter = Line::Secret(Server, "EXPORTER_SECRET".into(), Secret::new(&[0; 32]));
    trace.lines.push(exporter);
    assert_eq!(check_tls13(&trace).findings[0].step, Some(Step::S3));
}
