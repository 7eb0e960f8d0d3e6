//! Bad input gets an alert, and never a panic or a connection.

use kemtls::bcns15::spec::handshake::Primitives;
use kemtls::bcns15::{Error, SignaturePlace};
use kemtls::trace::check_bcns15;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use crate::support::{converse, modes, pair, real, run_steps, trace};

/// A place in these bytes. Most structure is near their ends, and the ring's element between.
fn place(index: Index, region: u8, length: usize) -> usize {
    match region {
        0 => index.index(length.min(100)),
        1 => length - 1 - index.index(length.min(100)),
        _ => index.index(length),
    }
}

/// Whether this is the minor version of a record, which TLS 1.2 does not protect in the clear.
fn is_minor_version(flight: &[u8], place: usize) -> bool {
    let end = 5 + usize::from(u16::from_be_bytes([flight[3], flight[4]]));
    place == 2 || (place >= end && is_minor_version(&flight[end..], place - end))
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 300,
        rng_seed: RngSeed::Fixed(2014),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_changed_flight_gets_an_alert_or_leaves_a_side_waiting(
        mode in select(modes()), flight in 0..4_usize, index: Index, region in 0..3_u8, mask in 1..=255_u8,
    ) {
        let (mut sides, mut harmless) = (pair(&mode), false);
        let errors = converse(&mut sides, |now, bytes| {
            if now == flight {
                let place = place(index, region, bytes.len());
                harmless = is_minor_version(bytes, place);
                bytes[place] ^= mask;
            }
        });
        prop_assume!(!harmless);
        prop_assert!(!sides[0].is_connected());
        match errors {
            [Some(Error::Refused { alert, .. }), heard] | [heard, Some(Error::Refused { alert, .. })] => {
                prop_assert_eq!(heard, Some(Error::FromPeer(alert)));
            }
            [None, None] => prop_assert!(sides[1 - flight % 2].is_mid_message()),
            other => prop_assert!(false, "{other:?}"),
        }
    }

    #[test]
    fn a_changed_cut_or_longer_message_is_refused(
        mode in select(modes()), which: Index, index: Index, region in 0..3_u8, mask in 1..=255_u8, how in 0..3,
    ) {
        let late = mode.signature_place == SignaturePlace::CertificateVerify;
        let mut numbers = (0..).map(|number| number == which.index(8 + usize::from(late)));
        let result = run_steps(&mode, |_, message| {
            if numbers.next() != Some(true) {
                return;
            }
            let place = place(index, region, message.len());
            match how {
                0 => return message[place] ^= mask,
                1 if place >= 4 => message.truncate(place),
                _ => message.insert(place.max(4), mask),
            }
            let length = (message.len() as u32 - 4).to_be_bytes();
            message[1..4].copy_from_slice(&length[1..]);
        });
        prop_assert!(matches!(result, Err(Error::Refused { step: Some(_), .. })), "{result:?}");
    }

    #[test]
    fn a_changed_trace_does_not_pass(
        mode in select(modes()), flight in 0..4_usize, index: Index, region in 0..3_u8, mask in 1..=255_u8,
    ) {
        let mut harmless = false;
        let trace = trace(&mode, |now, bytes| {
            if now == flight {
                let place = place(index, region, bytes.len());
                harmless = is_minor_version(bytes, place);
                bytes[place] ^= mask;
            }
        });
        prop_assume!(!harmless);
        prop_assert!(!check_bcns15(&trace).is_ok());
    }

    #[test]
    fn any_bytes_in_place_of_a_flight_get_an_alert_or_leave_a_side_waiting(
        mode in select(modes()), flight in 0..4_usize,
        records in vec((19..25_u8, vec(prop_oneof![0..3_u8, any::<u8>()], 0..8)), 1..4),
    ) {
        let mut sides = pair(&mode);
        let mut heard = false;
        let errors = converse(&mut sides, |now, bytes| {
            if now == flight {
                let framed = records.iter().map(|(kind, body)| [&[*kind, 3, 3, 0, body.len() as u8], &body[..]].concat());
                *bytes = framed.flatten().collect();
            }
            heard |= now == flight + 1 && bytes.starts_with(&[21]);
        });
        let receiver = 1 - flight % 2;
        prop_assert!(!sides[receiver].is_connected() && sides[receiver].take_data().is_empty());
        prop_assert_eq!(heard, matches!(errors[receiver], Some(Error::Refused { .. })));
    }

    #[test]
    fn any_body_is_refused_or_can_be_written_again(
        number in select(&[1_u8, 2, 11, 12, 14, 15, 16, 20]), body in vec(prop_oneof![0..5_u8, any::<u8>()], 0..80),
    ) {
        match real().parse(&[&[number, 0, 0, body.len() as u8], body.as_slice()].concat()) {
            Ok(message) => prop_assert_eq!(real().parse(&real().encode(&message)?)?.kind(), message.kind()),
            Err(error) => prop_assert!(error.alert().is_some()),
        }
    }
}
