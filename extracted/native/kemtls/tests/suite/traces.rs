use kemtls::spec::bytes::{ContentType, RecordLayer};
use kemtls::trace::{Line, Trace, check};
use kemtls::*;
use proptest::prelude::*;

use crate::harness::*;
use crate::{seeded, shared_data};

fn theirs(name: &str) -> Option<Trace> {
    Some(
        shared_data(&format!("kemtls-traces/{name}.trace"))?
            .parse()
            .unwrap(),
    )
}

#[test]
fn the_authors_sauth_trace_is_right() {
    let Some(trace) = theirs("sauth") else { return };
    assert_eq!(
        check(&trace).to_string(),
        "OK: 7 messages and 14 secrets are as specified, in a sauth handshake\n"
    );
}

#[test]
fn the_authors_pdk_trace_has_the_exporter_bug_and_nothing_else() {
    let Some(trace) = theirs("pdk-mutual") else {
        return;
    };
    let report = check(&trace);
    let [finding] = &report.findings[..] else {
        panic!("{report}")
    };
    assert_eq!(
        (finding.side, finding.step, finding.what.as_str()),
        (Role::Server, Some(Step::PS5), "EXPORTER_SECRET")
    );
    assert_eq!(
        (report.variant, report.messages, report.secrets),
        (Some("pdk-mutual"), 7, 11)
    );
    assert!(
        report.to_string().contains("in the trace:      cfdce209")
            && report.to_string().contains("the specification: 57be59a4")
    );
}

#[test]
fn our_server_refuses_the_authors_client_hello() {
    let Some(trace) = theirs("sauth") else { return };
    let stream = trace.stream(Role::Client);
    let hello = &stream[..5 + usize::from(u16::from_be_bytes([stream[3], stream[4]]))];
    let mut server = Setup::new(Case::Sauth).start(Role::Server);
    let error = server.receive(hello).unwrap_err();
    assert!(error.to_string().contains("Kyber"), "{error}");
    assert_eq!(server.take_output(), [21, 3, 3, 0, 2, 2, 40]);
}

#[test]
fn our_own_traces_are_right_however_they_are_saved() {
    let variants = [
        "sauth",
        "mutual",
        "pdk-sauth",
        "pdk-mutual",
        "sauth",
        "sauth",
        "mutual",
    ];
    for (case, variant) in CASES.into_iter().zip(variants) {
        let text = Setup::new(case).run().trace.to_string();
        let saved = format!(
            "\u{feff}# a comment\r\n\r\n{}",
            text.to_uppercase().replace('\n', " \r\n")
        );
        let trace: Trace = saved.parse().unwrap();
        assert_eq!(trace.to_string(), text);
        let report = check(&trace);
        assert_eq!(
            (report.is_ok(), report.variant),
            (true, Some(variant)),
            "{case:?}: {report}"
        );
        assert_eq!(report.secrets, text.matches("secret ").count());
    }
}

#[test]
fn each_wrong_secret_is_named_with_its_side_and_step() {
    for (case, steps) in [
        (Case::Mutual, "S1 S1 C2 C2 C3 C3 S3 S3 C5 S5 S6 S6 C6 C6"),
        (
            Case::PdkSauth,
            "PC1 PS1 PS3 PS3 PS5 PS5 PC2 PC2 PC4 PC4 PC5 PS6",
        ),
    ] {
        let honest = Setup::new(case).run().trace;
        let mut named = Vec::new();
        for (at, line) in honest.lines.iter().enumerate() {
            let Line::Secret(side, label, right) = line else {
                continue;
            };
            let mut trace = honest.clone();
            trace.lines[at] = Line::Secret(*side, label.clone(), Secret::new(&[0; 32]));
            let [finding] = &check(&trace).findings[..] else {
                panic!("{label}")
            };
            assert_eq!((finding.side, &finding.what), (*side, label));
            assert_eq!(finding.values, Some((vec![0; 32], right.expose().to_vec())));
            named.push(format!("{:?}", finding.step.unwrap()));
        }
        assert_eq!(named.join(" "), steps);
    }
}

#[test]
fn a_wrong_finished_is_named_with_both_values() {
    for (case, side, step) in [
        (Case::Sauth, Role::Client, Step::C5),
        (Case::Mutual, Role::Server, Step::S6),
        (Case::PdkMutual, Role::Server, Step::PS5),
        (Case::PdkSauth, Role::Client, Step::PC5),
    ] {
        let run = Setup::new(case).run();
        let mut layer = RecordLayer::<Native>::default();
        for event in &run.client.events {
            if let Event::Key(key) = event {
                layer.install(key.name, key.suite, &key.secret);
            }
        }
        let mut messages = run.client.messages(side);
        let right = messages.last().unwrap().1.clone();
        *messages.last_mut().unwrap().1.last_mut().unwrap() ^= 1;
        for (under, message) in &messages {
            layer
                .write(ContentType::Handshake, message, *under)
                .unwrap();
        }
        let mut trace = run.trace.clone();
        trace
            .lines
            .retain(|line| !matches!(line, Line::Wrote(writer, _) if *writer == side));
        trace.wrote(side, &layer.take_output());

        let finding = check(&trace).findings.remove(0);
        assert_eq!(
            (finding.side, finding.step, finding.what.as_str()),
            (side, Some(step), "Finished")
        );
        let (recorded, specified) = finding.values.unwrap();
        assert!(right.ends_with(&specified) && messages.last().unwrap().1.ends_with(&recorded));
    }
}

#[test]
fn a_trace_that_lacks_a_flight_or_an_encapsulation_is_not_right() {
    assert!(!check(&Trace::default()).is_ok());
    for case in CASES[..4].iter().copied() {
        let honest = Setup::new(case).run().trace;
        for (at, line) in honest.lines.iter().enumerate() {
            let mut trace = honest.clone();
            trace.lines.remove(at);
            assert_eq!(
                check(&trace).is_ok(),
                matches!(line, Line::Secret(..)),
                "{case:?}, line {at}"
            );
        }
    }
}

#[test]
fn a_fallback_is_checked_without_the_secret_that_the_server_never_saw() {
    for case in [Case::Fallback, Case::FallbackWithCertificate] {
        let mut trace = Setup::new(case).run().trace;
        assert!(matches!(trace.lines.remove(0), Line::Kem(_)));
        let report = check(&trace);
        assert!(report.is_ok(), "{report}");
        assert_eq!(report.unchecked, ["CLIENT_EARLY_TRAFFIC_SECRET"]);
    }
}

#[test]
fn a_malformed_trace_is_refused_with_its_line() {
    for (text, message) in [
        ("", "line 1: a trace starts with"),
        ("kemtls-trace 2", "line 1: this is format \"2\""),
        ("kemtls-trace 1\n\nclient 1g", "line 3: a value is not hex"),
        (
            "kemtls-trace 1\nsecret peer X 00",
            "line 2: expected `client` or `server`",
        ),
        ("kemtls-trace 1\nkem 00", "line 2: expected `client BYTES`"),
    ] {
        assert!(
            text.parse::<Trace>()
                .unwrap_err()
                .to_string()
                .starts_with(message),
            "{text}"
        );
    }
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn any_changed_byte_of_a_record_is_found(case in prop::sample::select(CASES.to_vec()), which: prop::sample::Index, at: prop::sample::Index, mask in 1..=255u8) {
        let mut trace = Setup::new(case).run().trace;
        let mut flights: Vec<_> = trace.lines.iter_mut().filter_map(|line| match line {
            Line::Wrote(_, bytes) => Some(bytes),
            _ => None,
        }).collect();
        let which = which.index(flights.len());
        // The version in the header of a record in the clear means nothing.
        let at = 3 + at.index(flights[which].len() - 3);
        prop_assume!(!(1..=2).any(|back| flights[which][at - back..].starts_with(&[20, 3, 3, 0, 1, 1])));
        flights[which][at] ^= mask;
        let report = check(&trace);
        prop_assert!(report.to_string().starts_with("WRONG: step "), "{}", report);
    }
}
