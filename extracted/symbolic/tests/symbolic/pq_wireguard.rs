//! PQ-WireGuard's honest runs on terms.

use kemtls_symbolic::pq_wireguard::{Entry, Event, Name, Setting, honest_run};
use pqwg_spec::handshake::Step;

fn accepted(entries: &[Entry]) -> Vec<&Event> {
    (entries.iter().map(|entry| &entry.event))
        .filter(|event| matches!(event, Event::Accept { .. }))
        .collect()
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
        assert!(!seen.contains(keys), "{setting:?}");
        seen.push(keys.clone());
    }
}

#[test]
fn the_timestamp_is_stored_at_init_conf() {
    for setting in Setting::all() {
        let responder = honest_run(setting).unwrap().responder;
        let stores: Vec<_> = (responder.into_iter())
            .filter(|entry| matches!(entry.event, Event::Store(_)))
            .collect();
        let (step, event) = (Step::R3, Event::Store(Name::Timestamp.into()));
        assert_eq!(stores, [Entry { step, event }]);
    }
}
