//! A KEM's secret sent as it is, where the specification sends a value that it derives from it.

use super::walk::{Edit, Place, Rewriter, visit};
use super::{Change, Found, Kind, Subject};
use crate::core::{Branch, Check, Event, Function, Outcome, Step, Term, Tree};

/// The field with this word is the secret itself, for its sender and its reader.
#[derive(Clone, Copy, Debug)]
pub struct Exposed {
    field: &'static str,
    /// The step that also compares nothing before it sends the field.
    unchecked: Option<Step>,
}

/// The KEM's secret that the value is expanded from.
fn source(value: Term) -> Option<Term> {
    match value.application()? {
        (Function::Expand(_), &[secret, ..]) | (Function::Extract(_), &[_, secret]) => {
            source(secret)
        }
        (Function::SharedSecret(_) | Function::Decapsulate(_), _) => Some(value),
        _ => None,
    }
}

pub fn find(roles: &[Subject<'_>], found: &mut Found) {
    for role in roles {
        visit(role.tree, &role.words, &mut |past, place| {
            let Place::Entry(entry, _) = place else {
                return;
            };
            let (step, Event::Send { message, .. }) = (entry.step, &entry.event) else {
                return;
            };
            for &value in message.arguments() {
                let (Some(field), Some(secret)) = (past.word(value), source(value)) else {
                    continue;
                };
                let mut add = |name: &str, unchecked, sentence| {
                    let change = Change::Raw(Exposed { field, unchecked });
                    found.add((Kind::Raw, name), step, || (sentence, change));
                };
                let sentence = format!("{field} is the KEM's secret itself");
                add(field, None, format!("{sentence}."));
                let compares = |(at, check): &_| *at == step && matches!(check, Check::Same(..));
                if matches!(secret.function(), Some(Function::Decapsulate(_)))
                    && past.checks.iter().any(compares)
                {
                    let sentence = format!("{sentence}, and {step} sends it for any ciphertext.");
                    add(&format!("{field}-unchecked"), Some(step), sentence);
                }
            }
        });
    }
}

impl Edit for Exposed {
    fn term(&self, term: Term, rewriter: &mut Rewriter<'_>) -> Option<Term> {
        source(term).filter(|_| rewriter.past.word(term) == Some(self.field))
    }

    fn branch(&self, _: &Branch, mut changed: Branch, _: &mut Rewriter<'_>) -> Tree {
        match (changed.check, changed.arms[0].0) {
            (Check::Same(..), Outcome::Passed) if self.unchecked == Some(changed.step) => {
                changed.arms.swap_remove(0).1
            }
            _ => changed.into(),
        }
    }
}
