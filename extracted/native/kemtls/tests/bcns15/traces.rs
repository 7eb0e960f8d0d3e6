//! The check of a recorded handshake names the first thing that is wrong.

use kemtls::Role::{Client, Server};
use kemtls::Secret;
use kemtls::bcns15::Step::{C3, S1, S2, S3};
use kemtls::bcns15::Suite;
use kemtls::trace::{Line, Trace, check_bcns15};

use crate::support::*;

#[test]
fn an_honest_trace_passes() {
    for mode in modes() {
        let trace: Trace = trace(&mode, |_, _| ()).to_string().parse().unwrap();
        let report = check_bcns15(&trace);
        assert!(report.is_ok() && report.unchecked.is_empty(), "{report}");
        let (variant, messages) = if mode.signature_place == LATE {
            ("late", 9)
        } else {
            ("early", 8)
        };
        assert_eq!(
            (report.variant, report.messages, report.secrets),
            (Some(variant), messages, 6)
        );
    }
}

#[test]
fn a_wrong_message_is_named_with_its_step() {
    // A flight, and how far the changed byte is from its end.
    for (place, flight, back, side, step, what) in [
        (EARLY, 1, 10, Server, S1, "ServerKeyExchange"),
        (LATE, 2, 52, Client, C3, "ClientKeyExchange"),
        (
            LATE,
            2,
            1,
            Client,
            C3,
            "next message, under CLIENT_WRITE_KEY,",
        ),
        (LATE, 3, 52, Server, S3, "CertificateVerify"),
        (
            LATE,
            3,
            1,
            Server,
            S3,
            "next message, under SERVER_WRITE_KEY,",
        ),
    ] {
        let trace = trace(&only(Suite::HybridEcdsa, place), |now, bytes| {
            if now == flight {
                *bytes.iter_mut().nth_back(back - 1).unwrap() ^= 1;
            }
        });
        let first = &check_bcns15(&trace).findings[0];
        assert_eq!(
            (first.side, first.step, &*first.what),
            (side, Some(step), what)
        );
    }
}

#[test]
fn a_wrong_secret_is_named() {
    let mut trace = trace(&only(Suite::Ecdsa, LATE), |_, _| ());
    let master = Line::Secret(Server, "CLIENT_RANDOM".into(), Secret::new(&[0; 48]));
    trace.lines.push(master);
    let first = &check_bcns15(&trace).findings[0];
    assert_eq!((first.step, &*first.what), (Some(S2), "CLIENT_RANDOM"));
}

#[test]
fn a_master_secret_can_stand_for_the_shared_secrets() {
    let mut trace = trace(&only(Suite::HybridEcdsa, LATE), |_, _| ());
    trace.lines.retain(|line| !matches!(line, Line::Kem(_)));
    let report = check_bcns15(&trace);
    assert!(report.is_ok() && report.unchecked.len() == 1, "{report}");
    trace.lines.retain(|line| matches!(line, Line::Wrote(..)));
    assert!(
        check_bcns15(&trace)
            .to_string()
            .contains("no `kem` line has")
    );
}
