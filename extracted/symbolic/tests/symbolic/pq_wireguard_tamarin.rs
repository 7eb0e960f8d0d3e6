//! The lemmas that hold PQ-WireGuard's Tamarin model to the specification.

use kemtls_symbolic::pq_wireguard::tamarin::file_for;
use kemtls_symbolic::pq_wireguard::{
    Entry, Event, Function, HonestRun, Kem, Name, Node, Setting, Term, honest_run,
};
use pqwg_spec::error::Error;

fn lemma(setting: Setting, run: &HonestRun) -> String {
    file_for(&[(setting, Ok(run.clone()))]).text
}

fn first_run() -> (Setting, HonestRun) {
    let setting = Setting::all().next().unwrap();
    (setting, honest_run(setting).unwrap())
}

fn entries(run: &mut HonestRun) -> impl Iterator<Item = &mut Entry> {
    run.initiator.iter_mut().chain(&mut run.responder)
}

/// The terms of an event that the lemma must hold the model to.
fn terms(event: &mut Event) -> Vec<&mut Term> {
    match event {
        Event::Check(..) => vec![],
        Event::Draw(term) | Event::Greeted(term) | Event::Store(term) => vec![term],
        Event::Share { secret, .. } => vec![secret],
        Event::Receive { body, m1 } | Event::Send { body, m1 } => vec![body, m1],
        Event::Accept {
            tk_i,
            tk_r,
            exported,
        } => vec![tk_i, tk_r, exported],
    }
}

#[test]
fn a_change_to_any_term_of_a_run_changes_its_lemma() {
    for setting in Setting::all() {
        let mut run = honest_run(setting).unwrap();
        let original = lemma(setting, &run);
        assert!(!original.contains("\"F\""), "{original}");
        let count = (entries(&mut run).flat_map(|entry| terms(&mut entry.event))).count();
        assert!(count > 0);
        for place in 0..count {
            let mut changed = run.clone();
            let term = (entries(&mut changed).flat_map(|entry| terms(&mut entry.event))).nth(place);
            *term.unwrap() = Node::Label("other").into();
            assert_ne!(lemma(setting, &changed), original, "term {place}");
        }
    }
}

#[test]
fn a_run_that_stores_no_timestamp_forbids_the_model_to() {
    let (setting, mut run) = first_run();
    (run.responder).retain(|entry| !matches!(entry.event, Event::Store(_)));
    assert!(lemma(setting, &run).contains("(All x #t. Stores(link, x) @ #t ==> F)"));
}

#[test]
fn a_run_that_does_not_complete_gives_a_false_lemma() {
    let (setting, _) = first_run();
    let text = file_for(&[(setting, Err(Error::BadZero))]).text;
    assert!(text.contains(&format!("a role refuses ({})", Error::BadZero)));
    assert!(text.ends_with("lemma original_secret_conforms: exists-trace \"F\"\n"));
}

#[test]
fn a_term_that_the_model_lacks_gives_a_false_lemma() {
    let (setting, mut run) = first_run();
    let arguments = vec![Name::Esk.into(), Name::E.into()];
    let stray = Node::Apply(Function::Decapsulate(Kem::Ephemeral), arguments);
    run.responder[0].event = Event::Store(stray.into());
    let text = lemma(setting, &run);
    assert!(text.contains("the model has no term for Decapsulate"));
    assert!(text.ends_with("exists-trace \"F\"\n"));
}
