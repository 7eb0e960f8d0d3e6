//! The Coq conformance theorems of PQ-WireGuard follow the run that they are printed from.

use kemtls_symbolic::pq_wireguard::coq::{files, files_for};
use kemtls_symbolic::pq_wireguard::{
    Event, Function, HonestRun, Kem, Name, Node, Setting, Term, honest_run,
};
use pqwg_spec::error::Error;
use pqwg_spec::handshake::{Profile, Step};

const SETTING: Setting = Setting {
    profile: Profile::Original,
    configured_psk: true,
};

/// The handshake that is printed for this run. Its theorem is there whatever the run is.
fn printed(run: Result<HonestRun, Error>) -> String {
    let [handshakes, theorems] = files_for(&[(SETTING, run)]).try_into().unwrap();
    let statement = "Conforms Original SecretPsk original_secret_handshake.";
    assert!(theorems.text.contains(statement));
    handshakes.text
}

fn storing(term: Term) -> String {
    let mut run = honest_run(SETTING).unwrap();
    let mut events = run.responder.iter_mut().map(|entry| &mut entry.event);
    let store = events.find(|event| matches!(event, Event::Store(_)));
    *store.unwrap() = Event::Store(term);
    printed(Ok(run))
}

#[test]
fn each_setting_has_a_handshake_of_its_own() {
    let text = &files()[0].text;
    let mut bodies = Vec::from_iter(text.split("\nDefinition ").skip(1).map(|definition| {
        let (name, body) = definition.split_once(" : handshake :=").unwrap();
        assert_eq!(name.contains("secret"), body.contains("the_psk"), "{name}");
        assert_eq!(name.contains("default"), body.contains("xor"), "{name}");
        body
    }));
    bodies.sort_unstable();
    bodies.dedup();
    assert_eq!(bodies.len(), 4);
}

#[test]
fn each_deed_has_the_label_of_its_step() {
    let text = printed(honest_run(SETTING));
    let deeds = Vec::from_iter(text.lines().filter_map(|line| {
        let (step, deed) = line.split_once("(\"")?.1.split_once("\", ")?;
        Some(format!("{step} {}", deed.split(' ').next()?))
    }));
    assert_eq!(
        deeds.join(", "),
        "I1 Sent, I2 Read, I2 Sent, I2 Accepted, \
         R1 Read, R1 TookTimestamp, R2 Sent, R3 Read, R3 Stored, R3 Accepted"
    );
}

#[test]
fn a_timestamp_that_is_stored_early_is_printed_there() {
    let mut run = honest_run(SETTING).unwrap();
    let mut entries = run.responder.iter_mut();
    let store = entries.find(|entry| matches!(entry.event, Event::Store(_)));
    store.unwrap().step = Step::R1;
    assert!(printed(Ok(run)).contains("(\"R1\", Stored the_time)"));
}

#[test]
fn a_label_comes_from_the_run_and_cannot_end_its_string() {
    let text = storing(Node::Label("a \"new\" label").into());
    assert!(text.contains("Stored (Const \"a \"\"new\"\" label\")"));
}

#[test]
fn a_run_that_fails_gives_a_handshake_that_no_model_has() {
    let text = printed(Err(Error::BadZero));
    assert!(text.contains("BadZero") && text.ends_with("fun _ => [].\n"));
}

#[test]
fn so_does_a_term_that_the_model_cannot_spell() {
    let arguments = vec![Name::Esk.into(), Name::E.into()];
    let text = storing(Node::Apply(Function::Decapsulate(Kem::Ephemeral), arguments).into());
    assert!(text.contains("no function Decapsulate") && text.ends_with("fun _ => [].\n"));
}
