//! One definition for each step. Steps that read alike are printed once.

use std::collections::HashMap;

use super::rules::{Rule, rules};
use super::syntax::{Layer, enclosed, filled, free, heading};
use super::{Model, Unprintable};
use crate::core::message::content;
use crate::core::{Entry, Event, Function, Node, Role, Step, Term};

pub fn definitions(model: &Model, roles: &[Role]) -> Result<Vec<String>, Unprintable> {
    let mut printed = Printed {
        model,
        definitions: Vec::new(),
        by_text: HashMap::new(),
        drawn: HashMap::new(),
    };
    for role in roles {
        printed.drawn.clear();
        let first = printed.steps(&rules(model, role)?, &HashMap::new())?;
        let first = Vec::from_iter(first.into_iter().map(|call| call.name));
        printed.definitions.push(format!(
            "(** {} *)\n{}\n{}.",
            role.summary,
            heading(&role.name, &[], "process"),
            one_of(2, &first),
        ));
    }
    let names = roles.iter().map(|it| format!("(\"{0}\", {0})", it.name));
    printed.definitions.push(format!(
        "Definition roles : list (string * process) :=\n  [{}].",
        Vec::from_iter(names).join(";\n   ")
    ));
    Ok(printed.definitions)
}

struct Printed<'a> {
    model: &'a Model,
    definitions: Vec<String>,
    by_text: HashMap<String, String>,
    /// The term that stands for each of this role's random values.
    drawn: HashMap<Term, Term>,
}

/// A step's definition, and the values of earlier steps that it takes.
struct Call {
    name: String,
    arguments: Vec<Term>,
}

/// The values that earlier steps have named.
type Earlier = HashMap<Term, &'static str>;

impl Printed<'_> {
    fn steps(&mut self, rules: &[Rule], earlier: &Earlier) -> Result<Vec<Call>, Unprintable> {
        rules.iter().map(|rule| self.step(rule, earlier)).collect()
    }

    fn step(&mut self, rule: &Rule, earlier: &Earlier) -> Result<Call, Unprintable> {
        let mut scope = Scope {
            rule,
            earlier,
            named: earlier.clone(),
            local: HashMap::new(),
            parameters: Vec::new(),
            lets: Vec::new(),
        };
        let reads = enclosed(scope.term(self, rule.step, rule.reads)?);
        let mut actions = Vec::new();
        for Entry { step, event } in &rule.actions {
            let (verb, value) = match *event {
                Event::Report(name, ref values) => {
                    let is_condition = self.model.is_condition(event);
                    let verb = if is_condition { "Verify" } else { "Report" };
                    (verb, Term::declared(name, values.clone()))
                }
                _ => ("Send", event.terms()[0]),
            };
            let value = enclosed(scope.term(self, step, value)?);
            actions.push(filled(5, &format!("(\"{step}\", {verb} {value})")));
        }
        let mut calls = Vec::new();
        for Call { name, arguments } in self.steps(&rule.next, &scope.named)? {
            let mut words = vec![name];
            for argument in arguments {
                words.push(scope.term(self, rule.step, argument)?);
            }
            calls.push(words.join(" "));
        }
        let next = match &calls[..] {
            [] => "    Stop".to_owned(),
            _ => format!("    ({})", one_of(5, &calls).trim_start()),
        };
        let body = format!(
            "{}{}\n    [{}]\n{next}.",
            scope.lets.concat(),
            filled(2, &format!("Step \"{}\" {reads}", rule.step)),
            actions.join(";\n").trim_start(),
        );
        let parameters = Vec::from_iter(scope.parameters.iter().map(|it| scope.local[it].clone()));
        Ok(Call {
            name: self.define(rule, &parameters, &body),
            arguments: scope.parameters,
        })
    }

    fn define(&mut self, rule: &Rule, parameters: &[String], body: &str) -> String {
        let text = format!("{parameters:?}{body}");
        if let Some(name) = self.by_text.get(&text) {
            return name.clone();
        }
        let stem = match content(rule.message).kind() {
            Some(kind) => format!("{}_read_{kind}", rule.step),
            None => format!("{}_begin", rule.step),
        };
        let name = unused(&stem, &self.by_text);
        let heading = heading(&name, parameters, "process");
        self.definitions.push(format!("{heading}\n{body}"));
        self.by_text.insert(text, name.clone());
        name
    }
}

fn one_of(indent: usize, calls: &[String]) -> String {
    match calls {
        [] => filled(indent, "Stop"),
        _ => Vec::from_iter(calls.iter().map(|it| filled(indent, it))).join(" <|>\n"),
    }
}

fn unused<K>(stem: &str, taken: &HashMap<K, String>) -> String {
    let numbered = (2..).map(|number| format!("{stem}_{number}"));
    let mut all = [free(stem)].into_iter().chain(numbered);
    all.find(|name| !taken.values().any(|it| it == name))
        .expect("there is no end of them")
}

/// The names within one definition.
struct Scope<'a> {
    rule: &'a Rule,
    earlier: &'a Earlier,
    /// Those, and the values that this step has named.
    named: Earlier,
    local: HashMap<Term, String>,
    parameters: Vec<Term>,
    lets: Vec<String>,
}

impl Scope<'_> {
    /// The term's text, after a `let` or a parameter for each named part that has none yet.
    fn term(&mut self, all: &mut Printed, step: Step, term: Term) -> Result<String, Unprintable> {
        if let Some(name) = self.local.get(&term) {
            return Ok(name.clone());
        }
        if let Some(stem) = self.earlier.get(&term) {
            self.parameters.push(term);
            return Ok(self.name(term, stem));
        }
        let layer = Layer::of((all.model.spelling)(term).unwrap_or(term));
        let layer = layer.map_err(|reason| Unprintable(step, reason))?;
        if let Some(random) = layer.consumes {
            all.consume(step, random, term)?;
        }
        let text = layer.text(|part| self.term(all, step, part))?;
        let is_plain = matches!(term.node(), Node::Constant(_)) || term == Term::nothing();
        let Some(stem) = self.rule.names.given(term).filter(|_| !is_plain) else {
            return Ok(text);
        };
        self.named.insert(term, stem);
        let name = self.name(term, stem);
        (self.lets).push(filled(2, &format!("let {name} := {text} in")) + "\n");
        Ok(name)
    }

    fn name(&mut self, term: Term, stem: &str) -> String {
        let name = unused(stem, &self.local);
        self.local.insert(term, name.clone());
        name
    }
}

impl Printed<'_> {
    /// A run has one ephemeral key, and each of its random values has one use.
    fn consume(&mut self, step: Step, random: Term, by: Term) -> Result<(), Unprintable> {
        let is_key = |it: &Term| matches!(it.function(), Some(Function::SecretKey(_)));
        let kind = |it: Term| it.function().map(|it| std::mem::discriminant(&it));
        let reason = if kind(*self.drawn.entry(random).or_insert(by)) != kind(by) {
            format!("has a second use for the random value {random}")
        } else if self.drawn.values().filter(|it| is_key(it)).count() > 1 {
            "has a second ephemeral key".to_owned()
        } else {
            return Ok(());
        };
        Err(Unprintable(step, reason))
    }
}
