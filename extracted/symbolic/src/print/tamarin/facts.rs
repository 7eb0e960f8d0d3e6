//! Reports as facts. The name of a report begins with a word for its place in the rule.

use crate::core::{Event, Reading, Term};

/// Where a fact stands in a rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    Premise,
    Action,
    Conclusion,
}

pub struct Fact<'a> {
    pub place: Place,
    pub name: &'static str,
    pub terms: &'a [Term],
}

pub const READING: Reading = Reading {
    acts: |event| event.acts() && !matches!(word(event), Some("premise" | "condition")),
    foretells: |event| word(event) == Some("outlook"),
};

/// A fact that the step needs. It binds a value that the run is given, or states a check.
pub fn premise(name: &str, terms: impl IntoIterator<Item = Term>) -> Event {
    Event::report(format!("premise {name}"), terms)
}

/// An action that states a check, by way of a restriction.
pub fn condition(name: &str, terms: impl IntoIterator<Item = Term>) -> Event {
    Event::report(format!("condition {name}"), terms)
}

/// An action that tells the lemmas what the step does.
pub fn action(name: &str, terms: impl IntoIterator<Item = Term>) -> Event {
    Event::report(format!("action {name}"), terms)
}

/// An action that tells how the run may go on. A rule that serves several runs has those of all.
pub fn outlook(name: &str, terms: impl IntoIterator<Item = Term>) -> Event {
    Event::report(format!("outlook {name}"), terms)
}

/// A fact that the step leaves for other rules.
pub fn conclusion(name: &str, terms: impl IntoIterator<Item = Term>) -> Event {
    Event::report(format!("conclusion {name}"), terms)
}

fn word(event: &Event) -> Option<&'static str> {
    match event {
        Event::Report(name, _) => Some(name.split_once(' ')?.0),
        _ => None,
    }
}

/// The fact, if the event is one.
pub fn fact(event: &Event) -> Option<Fact<'_>> {
    let Event::Report(name, terms) = event else {
        return None;
    };
    let (word, name) = name.split_once(' ')?;
    let place = match word {
        "premise" => Place::Premise,
        "conclusion" => Place::Conclusion,
        _ => Place::Action,
    };
    Some(Fact { place, name, terms })
}
