//! What the specification calls its values, so that every model can call them the same.

use std::collections::HashMap;

use super::{Node, Term, intern};

/// A name for each term that is worth one. Several terms may have the same.
#[derive(Clone, Debug, Default)]
pub struct Names {
    by_term: HashMap<Term, &'static str>,
    in_order: Vec<Term>,
}

impl Names {
    /// Names the term, unless it has a name.
    pub fn give(&mut self, term: Term, name: impl AsRef<str>) {
        self.by_term.entry(term).or_insert_with(|| {
            self.in_order.push(term);
            intern(name)
        });
    }

    /// The name that the term was given.
    pub fn given(&self, term: Term) -> Option<&'static str> {
        self.by_term.get(&term).copied()
    }

    /// The name that the term was given, or else the one that a value with no parts has itself.
    pub fn of(&self, term: Term) -> Option<&'static str> {
        self.given(term).or(match term.node() {
            Node::Given(name) | Node::Random(name) => Some(name),
            Node::Variable(variable) => Some(variable.stem),
            _ => None,
        })
    }

    /// Each term that was given a name, and that name, oldest first.
    pub fn iter(&self) -> impl Iterator<Item = (Term, &'static str)> {
        self.in_order.iter().map(|term| (*term, self.by_term[term]))
    }

    /// The same names, for the changed terms.
    pub fn mapped(&self, mut change: impl FnMut(Term) -> Term) -> Self {
        let mut names = Self::default();
        for term in &self.in_order {
            names.give(change(*term), self.by_term[term]);
        }
        names
    }
}
