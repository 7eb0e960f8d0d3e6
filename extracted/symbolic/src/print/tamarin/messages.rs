//! Messages as tuples: the message's name, and then its fields.
//!
//! A field that is the same constant wherever it stands in a theory tells nothing, and is left out.
//! A structure within a message that then has one field is that field.

use std::collections::BTreeMap;

use super::travelling;
use crate::core::{Event, Function, Run, Term};

pub struct Messages {
    /// For each message or structure, the value of each field that never varies.
    fixed: BTreeMap<&'static str, Vec<Option<Term>>>,
    /// The messages that are sent or read.
    travelling: Vec<Term>,
}

/// The outermost message or structure within the term.
pub fn message_in(term: Term) -> Option<Term> {
    let within = || term.arguments().iter().find_map(|&part| message_in(part));
    term.kind().map_or_else(within, |_| Some(term))
}

impl Messages {
    pub fn of<'a>(runs: impl Iterator<Item = &'a Run>) -> Self {
        let events = Vec::from_iter(runs.flat_map(Run::events));
        let mut fixed = BTreeMap::new();
        for term in Term::subterms(events.iter().copied().flat_map(Event::terms)) {
            let Some(kind) = term.kind() else { continue };
            let own = term
                .arguments()
                .iter()
                .map(|&it| it.is_constant().then_some(it));
            let known: &mut Vec<_> = fixed.entry(kind).or_insert_with(|| own.clone().collect());
            for (known, own) in known.iter_mut().zip(own) {
                known.take_if(|known| own != Some(*known));
            }
        }
        let travelling = events.into_iter().filter_map(travelling).collect();
        Self { fixed, travelling }
    }

    /// The items of the tuple for a message or a structure.
    pub fn items(&self, kind: &'static str, fields: &[Term]) -> Vec<Term> {
        let fixed = |place: usize| self.fixed.get(kind).and_then(|all| all[place]);
        let varying = (0..fields.len()).filter(|&place| fixed(place) != Some(fields[place]));
        let mut items = Vec::from_iter(varying.map(|place| fields[place]));
        let is_this = |&it: &Term| message_in(it).and_then(Term::kind) == Some(kind);
        if items.len() != 1 || self.travelling.iter().any(is_this) {
            items.insert(0, Term::label(kind));
        }
        items
    }

    /// A pattern for each message, and its kind.
    pub fn patterns(&self) -> impl Iterator<Item = (String, &'static str)> {
        (self.travelling.iter()).filter_map(|&it| Some((self.pattern(it), message_in(it)?.kind()?)))
    }

    fn pattern(&self, term: Term) -> String {
        match term.application() {
            Some((Function::Record(layout), fields)) => match self.items(layout.name, fields)[..] {
                [_] => format!("'{}'", layout.name),
                _ => format!("<'{}', _>", layout.name),
            },
            Some((Function::Declared(name), parts)) if message_in(term).is_some() => {
                let parts = Vec::from_iter(parts.iter().map(|&part| self.pattern(part)));
                format!("{name}({})", parts.join(", "))
            }
            _ => "_".to_owned(),
        }
    }
}
