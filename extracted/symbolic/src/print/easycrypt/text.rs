//! The text of the programs and of their proofs.

use std::collections::HashMap;

use super::coverage::Paths;
use super::program::{Program, Turn};
use super::{Handshake, Model, Variant};
use crate::core::{Function, Names, Step, Term};
use crate::print::NOTICE;

/// Names in the specifications that EasyCrypt keeps for itself.
const KEYWORDS: [&str; 1] = ["time"];

/// The file of definitions, which the claims read.
pub fn programs(model: &Model, handshakes: &[Handshake<'_>], sorted: &[Paths<'_>]) -> String {
    let mut lines = vec![
        format!("(* {NOTICE}\n"),
        "   What each role of the specification does with any messages, in each variant. Where a"
            .into(),
        "   path of another variant parts from it, a program refuses. So it does for these paths,"
            .into(),
        "   which the model does not cover. Those that complete are counted.".into(),
    ];
    for paths in sorted {
        for (description, count) in &paths.excluded {
            let name = &paths.configuration.role.name;
            lines.push(format!("   - {name} {description}: {count}"));
        }
    }
    if !model.fields_left_out.is_empty() {
        lines.push("\n   The model lacks these fields, and so the checks of them.".into());
    }
    lines.extend((model.fields_left_out.iter()).map(|field| format!("   - {field}")));
    lines.push(format!("*)\nrequire import {}.", model.imports));
    for Handshake { variant, programs } in handshakes {
        let mut listed = Vec::new();
        match programs {
            Ok(programs) => {
                for (name, program) in named(variant, programs) {
                    lines.push(definition(model, &name, program));
                    listed.push(format!("({}, {name})", program.side));
                }
                lines.push(String::new());
            }
            Err(why) => lines.push(format!("\n{}", comment(&format!("No program: {why}.")))),
        }
        let (name, listed) = (identifier(variant), listed.join("; "));
        lines.push(format!(
            "op {name}_handshake : (role * program) list =\n  [{listed}]."
        ));
    }
    lines.join("\n") + "\n"
}

/// The file of proofs. The runner shows a comment that begins "On failure:" if the next line fails.
pub fn proofs(model: &Model, handshakes: &[Handshake<'_>]) -> String {
    let (prefix, imports) = (model.prefix, model.imports);
    let mut lines = vec![
        format!("(* {NOTICE}\n"),
        format!(
            "   The model does what each program of {prefix}Handshakes.ec does, line by line. *)"
        ),
        format!("require import {imports} {prefix}Handshakes {prefix}ConformanceRules."),
    ];
    for Handshake { variant, programs } in handshakes {
        let name = identifier(variant);
        lines.push(format!(
            "\nsection.\ndeclare axiom chosen : variant = {}.\nhint simplify chosen.\n",
            variant.constructor
        ));
        let mut closing = Vec::new();
        match programs {
            Ok(programs) => {
                let mut lemmas = String::new();
                for (name, program) in named(variant, programs) {
                    lines.push(proof(model, variant, &name, program));
                    lemmas += &format!(" {name}_conforms");
                    if model.tactics.shows_completion {
                        lines.push(completion(&name, program));
                        lemmas += &format!(" {name}_completes");
                    }
                }
                closing.push(format!(
                    "by rewrite /conforms /{name}_handshake /={lemmas}."
                ));
            }
            Err(why) => {
                closing.push(comment(&format!("On failure: {why}.")));
                closing.push("by cbv delta.".into());
            }
        }
        let closing = closing.join("\n");
        lines.push(format!(
            "lemma {name}_conforms : conforms {name}_handshake.\nproof.\n{closing}\nqed.\nend section."
        ));
    }
    lines.join("\n") + "\n"
}

fn identifier(variant: &Variant) -> String {
    variant.name.replace('-', "_")
}

fn named<'a>(variant: &Variant, programs: &'a [Program]) -> Vec<(String, &'a Program)> {
    let mut all: Vec<(String, &Program)> = Vec::new();
    for program in programs {
        let stem = format!("{}_{}", identifier(variant), program.side.to_lowercase());
        let name = unused(&stem, |name| all.iter().any(|(taken, _)| taken == name));
        all.push((name, program));
    }
    all
}

fn unused(stem: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let mut names = [stem.to_owned()]
        .into_iter()
        .chain((2..).map(|it| format!("{stem}{it}")));
    (names.find(|name| !is_taken(name))).expect("there is no end of them")
}

fn comment(text: &str) -> String {
    format!("(* {} *)", text.replace("(*", "( *").replace("*)", "* )"))
}

fn proof(model: &Model, variant: &Variant, name: &str, program: &Program) -> String {
    let side = program.side.to_lowercase();
    let mut lines = vec![
        format!(
            "local lemma {name}_conforms : implements {} {name}.",
            program.side
        ),
        "proof.".into(),
        format!(
            "move=> {}; rewrite behaviour_starts; cbv delta.",
            model.parameters
        ),
    ];
    let mut line = |step: Step, difference: &str, tactic: &str| {
        let place = format!("step {step} of the {} {side}", variant.name);
        lines.push(comment(&format!("On failure: in {place}, {difference}.")));
        lines.push(tactic.to_owned());
    };
    let mut last = "";
    for (index, turn) in program.turns.iter().enumerate() {
        let message = turn.receive.map(|_| format!("m{index}"));
        if let Some(message) = &message {
            line(
                turn.step,
                "the model reads no message, or reads it under another key than the specification",
                &(model.tactics.receive)(message),
            );
        }
        line(
            turn.step,
            "the specification does not make the same checks as the model",
            &(model.tactics.checks)(message.as_deref()),
        );
        last = turn.step;
        for action in &turn.actions {
            let what = &action.description;
            let difference = format!("the specification {what}, and the model differs");
            line(action.step, &difference, "apply same_action.");
            last = action.step;
        }
    }
    let difference = "the specification completes, and the model goes on";
    line(last, difference, model.tactics.stop);
    lines.join("\n") + "\nqed.\n"
}

/// That the program's checks can all be passed.
fn completion(name: &str, program: &Program) -> String {
    format!(
        "local lemma {name}_completes : can_complete {name}.
proof.
apply (role_completes {} _ {name}_conforms) => opens two c; cbv delta.
by do !((apply passes_action || apply passes_checks || apply (passes_receive _ _ opens));
        cbv delta; rewrite ?two /=).
qed.
",
        program.side
    )
}

fn definition(model: &Model, name: &str, program: &Program) -> String {
    let mut body = Body {
        seals_messages: model.seals_messages,
        names: &program.names,
        defined: HashMap::new(),
        lines: Vec::new(),
        step: "",
        open: 0,
    };
    program.turns.iter().for_each(|turn| body.turn(turn));
    format!(
        "\n(* {} *)\nop {name} : program = fun {} =>\n{}\n  complete{}.",
        program.configurations.join(", "),
        model.parameters,
        body.lines.join("\n"),
        ")".repeat(body.open),
    )
}

/// The lines of a program. Each but a `let` takes the rest of the program as its last argument.
struct Body<'a> {
    seals_messages: bool,
    names: &'a Names,
    defined: HashMap<Term, String>,
    lines: Vec<String>,
    step: Step,
    open: usize,
}

impl Body<'_> {
    fn turn(&mut self, turn: &Turn) {
        if let Some(receive) = turn.receive {
            self.prepare(turn.step, receive.under);
            let (under, place) = (self.argument(receive.under), receive.place);
            let name = self.define(receive.message);
            self.line(if self.seals_messages {
                format!("receive {under} {place} (fun {name} =>")
            } else {
                format!("receive (fun {name} =>")
            });
        }
        let all = |conditions: &Vec<Term>| joined("/\\", conditions);
        let checks = joined("\\/", &Vec::from_iter(turn.alternatives.iter().map(all)));
        self.prepare(turn.step, checks);
        self.line(format!("provided {} (", self.argument(checks)));
        for action in &turn.actions {
            self.prepare(action.step, action.observation);
            self.line(format!("perform {} (", self.argument(action.observation)));
        }
    }

    fn line(&mut self, text: String) {
        self.lines.push(format!("  {text}"));
        self.open += 1;
    }

    /// Writes the label of a new step, and a `let` for each named part that has none yet.
    fn prepare(&mut self, step: Step, term: Term) {
        if std::mem::replace(&mut self.step, step) != step {
            self.lines.push(format!("  (* {step} *)"));
        }
        for part in Term::subterms([term]) {
            if self.names.given(part).is_some() && !self.defined.contains_key(&part) {
                let value = self.term(part);
                let name = self.define(part);
                self.lines.push(format!("  let {name} = {value} in"));
            }
        }
    }

    fn define(&mut self, term: Term) -> String {
        let stem = self.names.of(term).unwrap_or("value").to_lowercase();
        let is_defined = |name: &str| self.defined.values().any(|it| it == name);
        let name = unused(&stem, |name| KEYWORDS.contains(&name) || is_defined(name));
        self.defined.insert(term, name.clone());
        name
    }

    fn term(&self, term: Term) -> String {
        if let Some(name) = self.defined.get(&term) {
            return name.clone();
        }
        let parts = term.arguments().iter();
        let whole = || Vec::from_iter(parts.clone().map(|&part| self.term(part)));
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

fn joined(sign: &str, conditions: &[Term]) -> Term {
    match *conditions {
        [] => Term::declared("true", []),
        [only] => only,
        _ => Term::declared(sign, conditions.to_vec()),
    }
}
