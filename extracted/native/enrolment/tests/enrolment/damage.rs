//! Seeded damage to each file, and input past the limits.

use kemtls::pki::{
    MAX_REQUEST_INFO_LEN, MAX_REQUEST_LEN, Names, REQUEST_LABEL, Request, parse_object,
};
use kemtls_enrolment::{Answer, Challenge, MAX_MESSAGE_LEN, Pending, holder};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{Config, RngSeed, TestRunner};

use crate::cheats::assert_refused;
use crate::harness::{Files, Parties, SET, WAYS};

fn runner(cases: u32) -> TestRunner {
    TestRunner::new(Config {
        cases,
        rng_seed: RngSeed::Fixed(20),
        failure_persistence: None,
        ..Config::default()
    })
}

#[test]
fn a_file_is_accepted_only_if_it_is_unchanged() {
    for way in WAYS {
        let files = Files::new(SET, way);
        (0..5).for_each(|which| files.check_changed(which, <[u8]>::to_vec));
        // Most of a request is its proof, so half of the edits go to the start.
        let edit = (
            0..5u8,
            any::<Index>(),
            any::<bool>(),
            0..3usize,
            vec(any::<u8>(), 0..3),
            any::<bool>(),
        );
        let outcome = runner(500).run(&edit, |(which, at, early, removed, added, same_length)| {
            files.check_changed(which, |bytes| {
                let at = at.index(if early {
                    bytes.len().min(1100)
                } else {
                    bytes.len()
                });
                let end = bytes
                    .len()
                    .min(at + if same_length { added.len() } else { removed });
                [&bytes[..at], &added, &bytes[end..]].concat()
            });
            Ok(())
        });
        outcome.unwrap();
    }
}

#[test]
fn each_byte_of_a_request_around_its_key_and_proof_is_bound() {
    let files = Files::new(SET, WAYS[0]);
    for (which, der) in [(0, &files.proved), (1, &files.request)] {
        let Request { key, signature, .. } = Request::from_der(der).unwrap();
        let key_at = der
            .windows(key.len())
            .position(|bytes| bytes == key)
            .unwrap();
        for at in (0..=key_at).chain(key_at + key.len() - 1..der.len() - signature.len() + 2) {
            files.check_changed(which, |bytes| {
                let mut bytes = bytes.to_vec();
                bytes[at] ^= 1;
                bytes
            });
        }
    }
}

#[test]
fn names_that_are_read_come_back_from_a_request() {
    let parties = Parties::new(SET);
    let subject = proptest::option::of("((CN|O|C|DC|2.5.4.5|x)=[ab é#\\\\\"\\x1b]{0,3}[,+]?){1,2}");
    let hosts = vec(
        "(\\*\\.)?([abA1é-]{1,2}\\.){0,2}[a-c]{1,2}\\.?|10\\.0\\.0\\.[0-9]|::[0-9]",
        0..3,
    );
    let read = std::cell::Cell::new(0);
    let outcome = runner(1000).run(&(subject, hosts), |(subject, hosts)| {
        match Names::parse(subject.as_deref(), &hosts) {
            Ok(names) => {
                read.set(read.get() + 1);
                let request =
                    holder::request(&parties.key, parties.issuer.ca(), names.clone()).unwrap();
                let back = Request::from_der(&request.to_der().unwrap()).unwrap();
                prop_assert_eq!(back.statement.names(), &names);
                prop_assert!(!names.to_string().contains(char::is_control));
            }
            Err(error) => prop_assert!(!error.to_string().contains(char::is_control)),
        }
        Ok(())
    });
    outcome.unwrap();
    assert!(read.get() > 100, "only {} were read", read.get());
}

#[test]
fn pem_is_read_or_refused_with_no_panic() {
    let piece =
        "-----(BEGIN|END) (NEW )?CERTIFICATE( REQUEST)?-----|\r?\n|MAA=|[ -~]{1,3}|\u{feff}";
    let outcome = runner(2000).run(&vec(piece, 0..8), |pieces| {
        let text = pieces.concat();
        let read = parse_object(text.as_bytes(), REQUEST_LABEL);
        prop_assert!(read.is_err() || text.contains("REQUEST-----"));
        Ok(())
    });
    outcome.unwrap();
}

#[test]
fn a_size_past_its_limit_is_refused_before_the_content_is_read() {
    assert_refused(
        Request::from_der(&vec![0; MAX_REQUEST_LEN + 1]),
        "the limit is 262144",
    );
    assert_refused(Request::from_der(&vec![0; MAX_REQUEST_LEN]), "malformed");
    let large = vec![0; MAX_MESSAGE_LEN + 1];
    assert_refused(Challenge::from_der(&large), "the limit is");
    assert_refused(Answer::from_der(&large), "the limit is");
    assert_refused(Pending::from_der(&large), "the limit is");

    let parties = Parties::new(SET);
    let hosts =
        |count, length| Vec::from_iter((0..count).map(|i| format!("{}h{i}", "a.".repeat(length))));
    assert_refused(Names::parse(None, &hosts(101, 1)), "the limit is 100");
    let long = Names::parse(None, &hosts(100, 100)).unwrap();
    let request = holder::request(&parties.key, parties.issuer.ca(), long).unwrap();
    assert_refused(
        request.to_der(),
        &format!("the limit is {MAX_REQUEST_INFO_LEN}"),
    );
}

#[test]
fn another_version_or_kind_is_named() {
    let files = Files::new(SET, WAYS[0]);
    let next_version = |der: &[u8], skip: usize| {
        let at = skip
            + der[skip..]
                .windows(3)
                .position(|bytes| bytes == [2, 1, 1])
                .unwrap();
        [&der[..at], &[2, 1, 2], &der[at + 3..]].concat()
    };
    assert_refused(
        Challenge::from_der(&next_version(&files.challenge, 0)),
        "version 2",
    );
    assert_refused(
        Answer::from_der(&next_version(&files.answer, 0)),
        "version 2",
    );
    assert_refused(
        Pending::from_der(&next_version(&files.pending, 0)),
        "version 2",
    );
    assert_refused(
        Request::from_der(&next_version(&files.request, files.request.len() - 45)),
        "version 2",
    );
    assert_refused(Challenge::from_der(&files.answer), "not a challenge");
    assert_refused(Answer::from_der(&files.challenge), "not an answer");
}
