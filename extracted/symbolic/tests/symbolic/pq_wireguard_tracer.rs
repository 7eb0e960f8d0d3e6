//! PQ-WireGuard's roles on unknown packets.

use kemtls_symbolic::pq_wireguard::{
    Check, Entry, Event, Outcome, Setting, Stored, Tree, trace_initiator, trace_responder,
};
use pqwg_spec::handshake::Step;

fn is_comparison_of_times(entry: &Entry) -> bool {
    matches!(entry.event, Event::Check(Check::Later(..), _))
}

fn responder(setting: Setting, stored: Stored) -> Tree {
    trace_responder(setting, stored).unwrap()
}

#[test]
fn one_path_of_each_role_completes_and_only_that_one_accepts_or_stores() {
    for setting in Setting::all() {
        let initiator = trace_initiator(setting).unwrap();
        for tree in [initiator, responder(setting, Stored::Unknown)] {
            let paths = tree.paths();
            assert_eq!(paths.iter().filter(|path| path.ending.is_ok()).count(), 1);
            assert!(paths.len() > 1);
            for path in paths {
                let acts = (path.entries.iter())
                    .any(|entry| matches!(entry.event, Event::Accept { .. } | Event::Store(_)));
                assert_eq!(acts, path.ending.is_ok(), "{setting:?}");
            }
        }
    }
}

#[test]
fn a_stale_timestamp_ends_the_run_at_r1_and_at_r3() {
    for setting in Setting::all() {
        let paths = responder(setting, Stored::Unknown).paths();
        let last = paths.iter().filter_map(|path| path.entries.last());
        let mut steps = Vec::from_iter(last.filter_map(|entry| {
            matches!(entry.event, Event::Check(Check::Later(..), Outcome::Failed))
                .then_some(entry.step)
        }));
        steps.sort_by_key(|step| *step == Step::R3);
        assert_eq!(steps, [Step::R1, Step::R3], "{setting:?}");
    }
}

/// ProVerif's responders always find a stored timestamp, so they must cover a first handshake too.
#[test]
fn with_nothing_stored_a_responder_does_what_it_does_for_a_later_timestamp() {
    for setting in Setting::all() {
        let mut paths = responder(setting, Stored::Unknown).paths();
        paths.retain(|path| !path.entries.last().is_some_and(is_comparison_of_times));
        for path in &mut paths {
            path.entries.retain(|entry| !is_comparison_of_times(entry));
        }
        assert!(paths == responder(setting, Stored::Nothing).paths());
    }
}
