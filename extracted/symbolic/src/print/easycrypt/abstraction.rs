//! The values and checks of one path, in the words of the model.

use std::collections::{HashMap, HashSet};

use super::{Configuration, Message, Mismatch, Model};
use crate::core::{Check, Function, Names, Node, Outcome, Term};

/// Turns the specification's terms into the model's. Those have only declared functions, lists, and
/// the variables of whole messages.
#[derive(Clone)]
pub struct Abstraction<'a> {
    model: &'a Model,
    configuration: &'a Configuration,
    done: HashMap<Term, Term>,
    /// The variables of received fields that the model lacks, until a check fixes them.
    unseen: HashSet<Term>,
    /// The specification's names, for the model's terms.
    pub names: Names,
}

/// A field that has no parts, as `Message.field.field`, and its value.
type Leaf = (String, Term);

impl<'a> Abstraction<'a> {
    pub fn new(model: &'a Model, configuration: &'a Configuration) -> Self {
        let values = configuration.values.iter();
        Self {
            model,
            configuration,
            done: (values.map(|&(value, text)| (value, Term::declared(text, [])))).collect(),
            unseen: HashSet::new(),
            names: Names::default(),
        }
    }

    /// Notes the variable of a message that arrives.
    pub fn receive(&mut self, message: Term) {
        self.done.insert(message, message);
    }

    pub fn term(&mut self, term: Term) -> Result<Term, Mismatch> {
        if let Some(&known) = self.done.get(&term) {
            return Ok(known);
        }
        let spelt = match term.application() {
            Some((function @ (Function::Declared(_) | Function::List), parts)) => {
                function.of(self.terms(parts)?)
            }
            Some((Function::Record(_), _)) => self.own_message(term)?,
            _ => {
                let spelt = (self.model.spelling)(term);
                self.term(spelt.ok_or_else(|| format!("the model lacks {}", describe(term)))?)?
            }
        };
        self.bind(term, spelt);
        Ok(spelt)
    }

    pub fn terms(&mut self, terms: &[Term]) -> Result<Vec<Term>, Mismatch> {
        terms.iter().map(|&term| self.term(term)).collect()
    }

    /// That the check has this outcome, or none if it is only of a field that the model lacks.
    pub fn condition(&mut self, check: Check, outcome: Outcome) -> Result<Option<Term>, Mismatch> {
        let holds = match (check, outcome) {
            (Check::Parse(message), Outcome::Found(pattern)) => self.parsed(message, pattern)?,
            // A second check of such a field would say something of the other values.
            (Check::Same(a, b), _) if self.unseen.remove(&a) || self.unseen.remove(&b) => {
                return Ok(None);
            }
            (Check::Same(a, b), _) => Term::declared("=", self.terms(&[a, b])?),
            (Check::Chain { chain, owner }, _) => {
                let (is_valid, certified) = (self.model.certified)(chain, owner);
                if let Outcome::Certified { key, .. } = outcome {
                    let certified = self.term(certified)?;
                    self.bind(key, certified);
                }
                self.term(is_valid)?
            }
            (Check::Parse(_), _) => {
                return Err("it goes on with a message that does not parse".into());
            }
            (Check::Later(..) | Check::Open { .. }, _) => {
                let (passes, found) = (self.model.other_check)(check).ok_or(match check {
                    Check::Later(..) => "the model lacks timestamps",
                    _ => "the model lacks sealed fields",
                })?;
                if let (Outcome::Found(text), Some(found)) = (outcome, found) {
                    let found = self.term(found)?;
                    self.bind(text, found);
                }
                self.term(passes)?
            }
        };
        Ok(Some(match outcome {
            Outcome::Failed => Term::declared("!", [holds]),
            _ => holds,
        }))
    }

    fn bind(&mut self, term: Term, spelt: Term) {
        self.done.insert(term, spelt);
        let names = &self.configuration.role.names;
        let name = if term.is_variable() {
            names.of(term)
        } else {
            names.given(term)
        };
        if let Some(name) = name.filter(|_| !spelt.arguments().is_empty()) {
            self.names.give(spelt, name);
        }
    }

    /// That the message is the one that its own fields make. Each field is read from it, and so is
    /// as free as the message.
    fn parsed(&mut self, message: Term, pattern: Term) -> Result<Term, Mismatch> {
        let message = self.term(message)?;
        if let Some(name) = self.configuration.role.names.given(pattern) {
            self.names.give(message, name);
        }
        let (form, values, left_out) = self.form_of(pattern)?;
        let unseen = left_out.into_iter().map(|(_, value)| value);
        self.unseen.extend(unseen.filter(|it| it.is_variable()));
        for (&(_, reader), &value) in form.fields.iter().zip(&values) {
            if let Some(reader) = reader.filter(|_| value.is_variable()) {
                self.bind(value, Term::declared(reader, [message]));
            }
        }
        let made = Term::declared(form.constructor, self.terms(&values)?);
        Ok(Term::declared("=", [message, made]))
    }

    /// What the role puts into a field that the model lacks must not tell the attacker anything.
    fn own_message(&mut self, message: Term) -> Result<Term, Mismatch> {
        let (form, values, left_out) = self.form_of(message)?;
        for (field, value) in left_out {
            match value.node() {
                Node::Constant(_) | Node::Variable(_) => {}
                Node::Given(name) | Node::Random(name)
                    if self.model.values_left_out.contains(name) => {}
                _ => {
                    let value = describe(value);
                    return Err(format!("the model lacks {field}, which now holds {value}"));
                }
            }
        }
        Ok(Term::declared(form.constructor, self.terms(&values)?))
    }

    /// The model's message with just these fields, their values, and the fields that it leaves out.
    fn form_of(&self, message: Term) -> Result<(&'a Message, Vec<Term>, Vec<Leaf>), Mismatch> {
        let kind = message.kind().unwrap_or_default();
        let (left_out, kept): (Vec<_>, Vec<_>) =
            (leaves(kind, message).into_iter()).partition(|(field, _)| {
                let within = |outer: &&str| format!("{field}.").starts_with(&format!("{outer}."));
                self.model.fields_left_out.iter().any(within)
            });
        let present = Vec::from_iter(kept.iter().map(|(field, _)| &field[kind.len() + 1..]));
        let forms = Vec::from_iter(self.model.messages.iter().filter(|it| it.kind == kind));
        let is_there =
            |mark: &&str| (left_out.iter()).any(|(field, _)| field[kind.len() + 1..] == **mark);
        let mark = forms.iter().filter_map(|it| it.marked_by).find(is_there);
        for form in forms.iter().filter(|it| it.marked_by == mark) {
            let place = |(field, _): &(&str, _)| present.iter().position(|it| it == field);
            let places = form.fields.iter().map(place).collect::<Option<Vec<_>>>();
            if let Some(places) = places.filter(|it| it.len() == present.len()) {
                let values = places.into_iter().map(|at| kept[at].1);
                return Ok((form, values.collect(), left_out));
            }
        }
        let fields = Vec::from_iter(forms.iter().flat_map(|it| it.fields).map(|it| it.0));
        Err(match present.iter().find(|it| !fields.contains(it)) {
            _ if forms.is_empty() => format!("the model lacks the message {kind}"),
            Some(field) => format!("the model's {kind} lacks the field `{field}`"),
            None => format!("the model lacks a {kind} with just the fields {present:?}"),
        })
    }
}

fn leaves(field: &str, value: Term) -> Vec<Leaf> {
    match value.application() {
        Some((Function::Record(layout), values)) => (layout.fields.iter().zip(values))
            .flat_map(|(inner, &value)| leaves(&format!("{field}.{}", inner.name), value))
            .collect(),
        Some((Function::List | Function::Optional, items)) => {
            items.iter().flat_map(|&item| leaves(field, item)).collect()
        }
        _ => vec![(field.to_owned(), value)],
    }
}

fn describe(term: Term) -> String {
    match term.node() {
        Node::Label(_) => format!("the label {term}"),
        Node::Variable(variable) => format!("the received value `{}`", variable.stem),
        Node::Apply(function, _) => format!("this use of {function:?}"),
        _ => format!("the value `{term}`"),
    }
}
