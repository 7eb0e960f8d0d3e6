//! One definition for each step. Steps that read alike are printed once.

use std::collections::HashMap;

use super::rules::{Rule, rules};
use super::scope::{Drawn, Earlier, Scope};
use super::syntax::{enclosed, filled, heading, unused};
use super::{Model, Unprintable};
use crate::core::message::content;
use crate::core::{Entry, Event, Role, Term};

pub fn definitions(model: &Model, roles: &[Role]) -> Result<Vec<String>, Unprintable> {
    let mut printed = Printed {
        model,
        definitions: Vec::new(),
        by_text: HashMap::new(),
        drawn: Drawn::default(),
    };
    for role in roles {
        printed.drawn = Drawn::default();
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
    drawn: Drawn,
}

/// A step's definition, and the values of earlier steps that it takes.
struct Call {
    name: String,
    arguments: Vec<Term>,
}

impl Printed<'_> {
    fn steps(&mut self, rules: &[Rule], earlier: &Earlier) -> Result<Vec<Call>, Unprintable> {
        rules.iter().map(|rule| self.step(rule, earlier)).collect()
    }

    fn step(&mut self, rule: &Rule, earlier: &Earlier) -> Result<Call, Unprintable> {
        let mut scope = Scope::new(self.model, &rule.names, earlier.clone());
        let reads = enclosed(scope.term(&mut self.drawn, rule.step, rule.reads)?);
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
            let value = enclosed(scope.term(&mut self.drawn, step, value)?);
            actions.push(filled(5, &format!("(\"{step}\", {verb} {value})")));
        }
        let mut calls = Vec::new();
        for Call { name, arguments } in self.steps(&rule.next, &scope.named)? {
            let mut words = vec![name];
            for argument in arguments {
                words.push(scope.term(&mut self.drawn, rule.step, argument)?);
            }
            calls.push(words.join(" "));
        }
        let next = match &calls[..] {
            [] => "    Stop".to_owned(),
            _ => format!("    ({})", one_of(5, &calls).trim_start()),
        };
        let body = format!(
            "{}{}\n    [{}]\n{next}.",
            scope.lets,
            filled(2, &format!("Step \"{}\" {reads}", rule.step)),
            actions.join(";\n").trim_start(),
        );
        Ok(Call {
            name: self.define(rule, &scope.parameter_names(), &body),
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
