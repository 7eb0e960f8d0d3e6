//! What the docs call the values of a run.

use super::{CA, KEM};
use crate::core::{Check, Event, Function, Names, Outcome, Term, Tree};

/// The names in a tree of either side.
pub fn names(tree: &Tree) -> Names {
    let (mut names, entries) = (Names::default(), tree.all_entries());
    let terms = Term::subterms(entries.iter().flat_map(|entry| entry.event.terms()));
    for &term in &terms {
        match term.application() {
            Some((Function::PublicKey(KEM), _)) => names.give(term, "pk"),
            Some((Function::PublicKey(CA), _)) => names.give(term, "ca"),
            Some((Function::SharedSecret(_) | Function::Decapsulate(_), _)) => {
                names.give(term, "ss");
            }
            Some((Function::Signature(KEM), &[_, context])) => names.give(context, "context"),
            Some((Function::Extract(_), &[salt, _])) => {
                (salt.function()).inspect(|_| names.give(salt, "salt"));
                names.give(term, "bound");
            }
            Some((Function::Seal, &[key, ..])) => names.give(key, "sealing_key"),
            _ if term.kind() == Some("Certificate") => names.give(term, "certificate"),
            _ => {}
        }
    }
    for term in terms {
        let fields = term.layout().map_or(&[][..], |layout| layout.fields);
        let values = fields.iter().zip(term.arguments());
        let built = values.filter(|(_, value)| value.function().is_some());
        built.for_each(|(field, &value)| names.give(value, field.symbol));
    }
    for entry in entries {
        match entry.event {
            // A value that a field is compared with goes by that field.
            Event::Check(Check::Same(field, right), _) if right.function().is_some() => {
                names.of(field).inspect(|name| names.give(right, name));
            }
            Event::Check(Check::Open { key, .. }, Outcome::Found(plaintext)) => {
                names.give(key, "sealing_key");
                names.give(plaintext, "certificate");
            }
            _ => {}
        }
    }
    names
}
