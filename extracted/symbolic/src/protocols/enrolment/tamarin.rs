//! Enrolment for Tamarin: how the model spells each primitive, and the files of its rules.

use super::{CA, Side};
use crate::core::mutation::Mutant;
use crate::core::{Entry, Event, Function, Holding, Names, Node, Role, Term, TraceError, Variable};
use crate::print::GeneratedFile;
use crate::print::tamarin::{Course, Model, Printer, Runs, action, conclusion, premise};

const MODEL: Model = Model {
    protocol: "enrolment",
    functions: &[
        "public_key",
        "encaps",
        "decaps",
        "proved",
        "name_of",
        "signed",
        "hash",
        "extract",
        "expand",
        "seal",
    ],
    public: &[],
    fresh: &["sk", "sk_ca"],
    no_precomp: &[],
};

/// A holder that waits keeps its secret key, and not just the public one.
const HOLDING: Holding = Holding {
    always: &[],
    in_parts: &["pk"],
};

/// The rules of both sides.
pub fn files(mutant: Option<&Mutant>) -> Result<Vec<GeneratedFile>, TraceError> {
    let [holder, authority] = Side::ALL.map(|side| Ok(runs(side, &side.roles(mutant)?)));
    let sides = [holder?, authority?];
    let printer = Printer::new(MODEL, &[&sides[0], &sides[1]]);
    let mut files = vec![printer.chart_names()];
    for (side, runs) in Side::ALL.map(Side::name).into_iter().zip(&sides) {
        let rules = printer.rules(runs, HOLDING)?;
        files.push(printer.file(side, &format!("The {side}, in each way."), &rules));
    }
    Ok(files)
}

/// A run takes its secret key from the rule that made it, and its other parameters from the attacker.
fn runs(side: Side, roles: &[Role]) -> Runs {
    let (mut names, mut paths) = (Names::default(), Vec::new());
    let start = |&parameter: &Term| match parameter.node() {
        Node::Given(_) => premise(&format!("!{side:?}"), [parameter]),
        _ => premise("In", [parameter]),
    };
    for role in roles {
        (role.names.iter()).for_each(|(term, name)| names.give(term, name));
        for mut path in role.tree.paths() {
            let step = path.entries.first().map_or("", |entry| entry.step);
            path.entries
                .iter_mut()
                .for_each(|it| to_fact(&mut it.event));
            let start = role.parameters.iter().map(start);
            (path.entries).splice(..0, start.map(|event| Entry { step, event }));
            paths.push((path, Course::default()));
        }
    }
    Runs::of(&paths, &names).spelled(&mut |term| term.rewritten(&mut spelling))
}

/// A value that the attacker is merely given is no message of the step.
fn to_fact(event: &mut Event) {
    match *event {
        Event::Report(name, ref values) => *event = action(name, values.clone()),
        Event::Send { message, .. } if message.kind().is_none() => {
            *event = conclusion("Out", [message]);
        }
        _ => {}
    }
}

/// The model's KEM encrypts a secret, which an honest sender takes to be its coins. A ciphertext
/// that is read may have any padding.
fn spelling(term: Term) -> Term {
    let Some((function, parts)) = term.application() else {
        return term;
    };
    let name = match function {
        Function::SharedSecret(_) => return parts[1],
        Function::Ciphertext(_) => {
            let (stem, number) = ("padding", 1);
            let padding = match parts[1].node() {
                Node::Variable(_) => Variable { stem, number }.into(),
                _ => Term::nothing(),
            };
            return Term::declared("encaps", [parts[0], parts[1], padding]);
        }
        Function::Hash => return Term::declared("hash", [Function::List.of(parts.to_vec())]),
        Function::PublicKey(CA) => "name_of",
        Function::PublicKey(_) => "public_key",
        Function::Signature(CA) => "signed",
        Function::Signature(_) => "proved",
        Function::Extract(_) => "extract",
        Function::Expand(_) => "expand",
        Function::Seal => "seal",
        _ => return term,
    };
    Term::declared(name, parts.to_vec())
}
