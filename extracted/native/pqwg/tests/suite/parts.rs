//! The parsers, the window and the timestamps, each against a plainer account of itself.

use std::collections::BTreeSet;
use std::time::Duration;

use pqwg::Native;
use pqwg::spec::bytes::wire::{Datagram, encode_body, parse_body};
use pqwg::spec::bytes::{Bytes, Now, REJECT_AFTER_MESSAGES, Timestamps, WINDOW, Window};
use proptest::collection::vec;
use proptest::prelude::*;

#[test]
fn each_type_has_just_its_lengths_and_one_encoding() {
    for kind in 0..7 {
        for length in 0..1300 {
            let noise = (0..).map(|at: u32| (at % 251) as u8);
            let bytes = Vec::from_iter([kind, 0, 0, 0].into_iter().chain(noise).take(length));
            let encoded = Datagram::parse(&bytes).and_then(|datagram| {
                if let Datagram::Handshake { body, .. } = datagram {
                    assert_eq!(encode_body(&parse_body::<Bytes<Native>>(body)?), body);
                }
                Ok(datagram.encode())
            });
            let fits = matches!(
                (kind, length),
                (1, 1168) | (2, 1176) | (3, 64) | (4, 32..=1232) | (5, 60)
            );
            assert_eq!(encoded.ok(), fits.then_some(bytes));
        }
    }
}

#[test]
fn a_timestamp_is_coarse_tai64n() {
    let now = Now {
        monotonic: Duration::ZERO,
        unix: Duration::new(1, 0x1234_5678),
    };
    let timestamp = hex::encode(Timestamps::default().next(now));
    assert_eq!(timestamp, "400000000000000b12000000");
}

/// Steps that end at the edges of a word, of the window and of the ring.
fn step() -> impl Strategy<Value = i64> {
    let near = |edge: i64| edge - 66..edge + 66;
    let window = WINDOW as i64;
    prop_oneof![
        near(0),
        near(-window),
        -window - 1..=-window,
        near(window),
        -20_000..20_000i64
    ]
}

proptest! {
    #![proptest_config(crate::seeded(300))]

    #[test]
    fn the_window_is_a_set_with_a_lower_edge(
        start in prop_oneof![Just(0), any::<u64>(), Just(REJECT_AFTER_MESSAGES - 30_000)],
        steps in vec((step(), any::<prop::sample::Index>()), 1..300),
    ) {
        let (mut window, mut seen, mut tried) = (Window::default(), BTreeSet::new(), Vec::new());
        for (step, earlier) in steps {
            tried.push(seen.last().unwrap_or(&start).saturating_add_signed(step));
            for counter in [tried[tried.len() - 1], *earlier.get(&tried)] {
                let edge = seen.last().unwrap_or(&0).saturating_sub(WINDOW);
                let fits = (edge..REJECT_AFTER_MESSAGES).contains(&counter);
                prop_assert_eq!(window.accept(counter), fits && seen.insert(counter));
            }
        }
    }

    #[test]
    fn timestamps_rise_whatever_the_clock_does(clock in vec((0..3u64, 0..1_000_000_000u32), 2..20)) {
        let mut timestamps = Timestamps::default();
        let read = |(seconds, nanoseconds)| timestamps.next(Now {
            monotonic: Duration::ZERO,
            unix: Duration::new(seconds, nanoseconds),
        });
        prop_assert!(Vec::from_iter(clock.into_iter().map(read)).is_sorted_by(|a, b| a < b));
    }
}
