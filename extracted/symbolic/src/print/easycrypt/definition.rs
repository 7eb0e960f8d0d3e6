//! The text of a program. Each line but a `let` takes the rest of the program as its last argument.

use std::collections::HashMap;

use super::program::{Arm, Turn};
use super::{Configuration, Model, comment};
use crate::core::{Function, Names, Step, Term};

/// Names in the specifications that EasyCrypt keeps for itself.
const KEYWORDS: [&str; 1] = ["time"];

pub fn text(model: &Model, configuration: &Configuration, start: &Turn) -> String {
    let mut body = Body {
        seals_messages: model.seals_messages,
        defined: HashMap::new(),
        text: String::new(),
        step: "",
        depth: 1,
    };
    body.turn(start);
    let Configuration { role, name, .. } = configuration;
    format!(
        "{}\nop {name} : program = fun {} =>{}.",
        comment(&role.name),
        model.parameters,
        body.text,
    )
}

struct Body {
    seals_messages: bool,
    defined: HashMap<Term, String>,
    text: String,
    step: Step,
    depth: usize,
}

impl Body {
    fn turn(&mut self, turn: &Turn) {
        if let Some(receive) = turn.receive {
            self.prepare(&turn.arms[0].names, turn.step, receive.under);
            let (under, place) = (self.argument(receive.under), receive.place);
            let name_in = |arm: &Arm| arm.names.of(receive.message);
            let agree = (turn.arms.iter()).all(|it| name_in(it) == name_in(&turn.arms[0]));
            let stem = name_in(&turn.arms[0]).filter(|_| agree);
            let name = self.define(receive.message, stem.unwrap_or("received"));
            self.line(&if self.seals_messages {
                format!("receive {under} {place} (fun {name} =>")
            } else {
                format!("receive (fun {name} =>")
            });
        }
        for (number, arm) in (1..).zip(&turn.arms) {
            self.prepare(&arm.names, turn.step, arm.checks());
            let checks = self.argument(arm.checks());
            if let Some(course) = arm.course.as_ref().filter(|_| turn.arms.len() > 1) {
                self.line(&comment(course));
            }
            if number < turn.arms.len() {
                self.line(&format!("either {checks} ("));
                let outside = self.defined.clone();
                self.depth += 1;
                self.arm(arm);
                self.depth -= 1;
                self.defined = outside;
                self.line(") (");
            } else {
                self.line(&format!("provided {checks} ("));
                self.arm(arm);
            }
        }
        self.close(usize::from(turn.receive.is_some()) + turn.arms.len());
    }

    fn arm(&mut self, arm: &Arm) {
        for action in &arm.actions {
            self.prepare(&arm.names, action.step, action.observation);
            self.line(&format!("perform {} (", self.argument(action.observation)));
        }
        match &arm.next {
            Some(turn) => self.turn(turn),
            None => self.line("complete"),
        }
        self.close(arm.actions.len());
    }

    fn line(&mut self, text: &str) {
        self.text += &format!("\n{}{text}", "  ".repeat(self.depth));
    }

    fn close(&mut self, parentheses: usize) {
        self.text += &")".repeat(parentheses);
    }

    /// Writes the label of a new step, and a `let` for each named part that has none yet.
    fn prepare(&mut self, names: &Names, step: Step, term: Term) {
        if std::mem::replace(&mut self.step, step) != step {
            self.line(&comment(step));
        }
        for part in Term::subterms([term]) {
            if let Some(stem) = names.given(part)
                && !self.defined.contains_key(&part)
            {
                let value = self.term(part);
                let name = self.define(part, stem);
                self.line(&format!("let {name} = {value} in"));
            }
        }
    }

    fn define(&mut self, term: Term, stem: &str) -> String {
        let stem = stem.to_lowercase();
        let is_taken = |name: &String| {
            KEYWORDS.contains(&name.as_str()) || self.defined.values().any(|it| it == name)
        };
        let numbered = (2..).map(|it| format!("{stem}{it}"));
        let mut names = [stem.clone()].into_iter().chain(numbered);
        let name = (names.find(|it| !is_taken(it))).expect("there is no end of them");
        self.defined.insert(term, name.clone());
        name
    }

    fn term(&self, term: Term) -> String {
        if let Some(name) = self.defined.get(&term) {
            return name.clone();
        }
        let parts = term.arguments().iter();
        let operand = |&part: &Term| match part.function() {
            Some(Function::Declared("\\/")) => self.argument(part),
            _ => self.term(part),
        };
        let whole = || Vec::from_iter(parts.clone().map(operand));
        let enclosed = || Vec::from_iter(parts.clone().map(|&part| self.argument(part)));
        match term.function() {
            Some(Function::List) => format!("[{}]", whole().join("; ")),
            Some(Function::Declared(",")) => format!("({})", whole().join(", ")),
            Some(Function::Declared(sign @ ("=" | "/\\"))) => whole().join(&format!(" {sign} ")),
            Some(Function::Declared("\\/")) => enclosed().join(" \\/ "),
            Some(Function::Declared(name)) => {
                [vec![name.to_owned()], enclosed()].concat().join(" ")
            }
            _ => unreachable!("{term} is not a term of the model"),
        }
    }

    fn argument(&self, term: Term) -> String {
        let text = self.term(term);
        let is_closed = matches!(
            term.function(),
            Some(Function::List | Function::Declared(","))
        );
        if text.contains(' ') && !is_closed {
            format!("({text})")
        } else {
            text
        }
    }
}
