//! PQ-WireGuard's honest runs, and its roles on unknown packets.

use kemtls_symbolic::core::{Check, Entry, Event, Outcome, Path, Term};
use kemtls_symbolic::protocols::pq_wireguard::{
    KEYS, Setting, Stored, honest_run, trace_initiator, trace_responder,
};

fn accepted(path: &Path) -> Vec<&[Term]> {
    path.events().filter_map(|it| it.reported(KEYS)).collect()
}

fn responder(setting: Setting, stored: Stored) -> Vec<Path> {
    trace_responder(setting, stored).unwrap().paths()
}

#[test]
fn both_sides_accept_the_same_keys_and_no_two_settings_do() {
    let mut seen = Vec::new();
    for setting in Setting::all() {
        let run = honest_run(setting).unwrap();
        let [keys] = accepted(&run.initiator)[..] else {
            panic!("the initiator accepts once in {setting:?}");
        };
        assert!(accepted(&run.responder) == [keys], "{setting:?}");
        assert!(!seen.contains(&keys.to_vec()), "{setting:?}");
        seen.push(keys.to_vec());
    }
}

#[test]
fn the_timestamp_is_stored_at_init_conf() {
    for setting in Setting::all() {
        let mut stores = honest_run(setting).unwrap().responder.entries;
        stores.retain(|entry| matches!(entry.event, Event::Store(_)));
        let event = Event::Store(Term::given("timestamp"));
        assert_eq!(stores, [Entry { step: "R3", event }]);
    }
}

#[test]
fn one_path_of_each_role_completes_and_only_that_one_accepts_or_stores() {
    for setting in Setting::all() {
        let initiator = trace_initiator(setting).unwrap().paths();
        for paths in [initiator, responder(setting, Stored::Unknown)] {
            assert_eq!(paths.iter().filter(|path| path.is_complete()).count(), 1);
            assert!(paths.len() > 1);
            for path in paths {
                let stores = path.events().any(|event| matches!(event, Event::Store(_)));
                let acts = stores || !accepted(&path).is_empty();
                assert_eq!(acts, path.is_complete(), "{setting:?}");
            }
        }
    }
}

#[test]
fn a_stale_timestamp_ends_the_run_at_r1_and_at_r3() {
    for setting in Setting::all() {
        let paths = responder(setting, Stored::Unknown);
        let last = paths.iter().filter_map(|path| path.entries.last());
        let mut steps = Vec::from_iter(last.filter_map(|entry| {
            matches!(entry.event, Event::Check(Check::Later(..), Outcome::Failed))
                .then_some(entry.step)
        }));
        steps.sort_unstable();
        assert_eq!(steps, ["R1", "R3"], "{setting:?}");
    }
}

/// The models' responders always find a stored timestamp, so they must cover a first handshake too.
#[test]
fn with_nothing_stored_a_responder_does_what_it_does_for_a_later_timestamp() {
    let compares = |entry: &Entry| matches!(entry.event, Event::Check(Check::Later(..), _));
    for setting in Setting::all() {
        let mut paths = responder(setting, Stored::Unknown);
        paths.retain(|path| !path.entries.last().is_some_and(compares));
        for path in &mut paths {
            (path.entries).retain(|it| !compares(it) && !matches!(it.event, Event::Load(_)));
        }
        assert!(paths == responder(setting, Stored::Nothing));
    }
}
