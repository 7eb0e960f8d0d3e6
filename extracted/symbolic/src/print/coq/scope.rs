//! The names within one definition: a parameter or a `let` for each value that has one.

use std::collections::HashMap;
use std::mem::discriminant;

use super::syntax::{Layer, filled, unused};
use super::{Model, Unprintable};
use crate::core::{Function, Names, Node, Step, Term};

/// The values that have a name already, and that a definition takes as parameters if it uses them.
pub type Earlier = HashMap<Term, &'static str>;

/// The term that stands for each of a role's random values.
#[derive(Default)]
pub struct Drawn(HashMap<Term, Term>);

impl Drawn {
    /// A run has one ephemeral key, and each of its random values has one use.
    fn consume(&mut self, random: Term, by: Term) -> Result<(), String> {
        let kind = |it: Term| it.function().as_ref().map(discriminant);
        let is_key = |it: &&Term| matches!(it.function(), Some(Function::SecretKey(_)));
        if kind(*self.0.entry(random).or_insert(by)) != kind(by) {
            return Err(format!("has a second use for the random value {random}"));
        }
        if self.0.values().filter(is_key).count() > 1 {
            return Err("has a second ephemeral key".to_owned());
        }
        Ok(())
    }
}

pub struct Scope<'a> {
    model: &'a Model,
    names: &'a Names,
    /// The earlier values, and those that this definition has named.
    pub named: Earlier,
    local: HashMap<Term, String>,
    pub parameters: Vec<Term>,
    pub lets: String,
}

impl<'a> Scope<'a> {
    pub fn new(model: &'a Model, names: &'a Names, earlier: Earlier) -> Self {
        Self {
            model,
            names,
            named: earlier,
            local: HashMap::new(),
            parameters: Vec::new(),
            lets: String::new(),
        }
    }

    /// The term's text, after a `let` or a parameter for each named part that has none yet.
    pub fn term(
        &mut self,
        drawn: &mut Drawn,
        step: Step,
        term: Term,
    ) -> Result<String, Unprintable> {
        if let Some(name) = self.local.get(&term) {
            return Ok(name.clone());
        }
        if let Some(stem) = self.named.get(&term) {
            self.parameters.push(term);
            return Ok(self.name(term, stem));
        }
        let refusal = |reason| Unprintable(step, reason);
        let layer = Layer::of((self.model.spelling)(term).unwrap_or(term)).map_err(refusal)?;
        if let Some(random) = layer.consumes {
            drawn.consume(random, term).map_err(refusal)?;
        }
        let text = layer.text(|part| self.term(drawn, step, part))?;
        let is_plain = matches!(term.node(), Node::Constant(_)) || term == Term::nothing();
        let Some(stem) = self.names.given(term).filter(|_| !is_plain) else {
            return Ok(text);
        };
        self.named.insert(term, stem);
        let name = self.name(term, stem);
        self.lets += &(filled(2, &format!("let {name} := {text} in")) + "\n");
        Ok(name)
    }

    pub fn parameter_names(&self) -> Vec<String> {
        Vec::from_iter(self.parameters.iter().map(|it| self.local[it].clone()))
    }

    fn name(&mut self, term: Term, stem: &str) -> String {
        let name = unused(stem, &self.local);
        self.local.insert(term, name.clone());
        name
    }
}
