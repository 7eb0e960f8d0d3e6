//! BCNS15 for ProVerif: how the model spells its own primitives, and the files of its processes.

use bcns15_spec::handshake::Role as Side;

use super::names::names;
use super::run::{ANSWERS, DECAPSULATED, FOR_THE_ATTACKER, FOR_THE_CLAIMS};
use super::{ECDH, HINT, Party};
use crate::core::message::to_term;
use crate::core::mutation::Mutant;
use crate::core::{
    Event, Function, Next, Observer, Outcome, Position, Term, TraceError, Tree, Variable,
};
use crate::print::GeneratedFile;
use crate::print::proverif::{Model, Printer};

const MODEL: Model = Model {
    protocol: "bcns15",
    spelling,
    tables: FOR_THE_ATTACKER,
    events: FOR_THE_CLAIMS,
    turns: &[],
    qualifiers: |_| Vec::new(),
};

/// Both sides in each configuration, and the symbols that they use.
pub fn files(mutant: Option<&Mutant>) -> Result<Vec<GeneratedFile>, TraceError> {
    let (printer, mut sides) = (Printer::new(MODEL), [Vec::new(), Vec::new()]);
    for party in Party::all() {
        let mut role = party.role(mutant)?;
        free_flags(&mut role.tree);
        role.names = names(party.side(), &role.tree);
        role.tree = role.tree.observed(Once);
        let process = printer.process(&role, &[]);
        sides[usize::from(party.side() == Side::Server)].push(process);
    }
    Ok(vec![
        printer.processes("clients", &sides[0]),
        printer.processes("servers", &sides[1]),
        printer.chart_names(),
        printer.vocabulary(&[]),
    ])
}

/// Where a run does the same whether a message's flag is set or not, one arm takes any flag. That
/// halves the clients.
fn free_flags(tree: &mut Tree) {
    let Next::Branch(branch) = &mut tree.next else {
        return;
    };
    let (stem, number) = ("flag", 1);
    let flags = [false, true].map(|it| to_term(&it));
    let freed = |outcome| match outcome {
        Outcome::Found(message) => Outcome::Found(message.rewritten(&mut |it| {
            if flags.contains(&it) {
                Variable { stem, number }.into()
            } else {
                it
            }
        })),
        other => other,
    };
    branch.arms.dedup_by(|(outcome, rest), kept| {
        let alike = freed(*outcome) == freed(kept.0) && *rest == kept.1;
        if alike {
            kept.0 = freed(kept.0);
        }
        alike
    });
    (branch.arms.iter_mut()).for_each(|(_, rest)| free_flags(rest));
}

/// Has a run call `once` on all that it has read, when it has done its key exchange.
#[derive(Clone)]
struct Once;

impl Observer for Once {
    fn event(&mut self, event: &Event, at: &Position<'_>) -> Vec<Event> {
        let read = at.past.iter().filter_map(|entry| match entry.event {
            Event::Receive { message, .. } => Some(message),
            _ => None,
        });
        match event {
            Event::Report(ANSWERS | DECAPSULATED, _) => {
                vec![
                    Event::report("once", [Function::List.of(read)]),
                    event.clone(),
                ]
            }
            _ => vec![event.clone()],
        }
    }
}

fn spelling(term: Term) -> Option<Term> {
    let (function, parts) = term.application()?;
    let call = |name, parts: &[Term]| Some(Term::declared(name, parts.to_vec()));
    match function {
        Function::Certificate(scheme) => {
            call("certificate", &[&[Term::constant(scheme)], parts].concat())
        }
        Function::Ciphertext(HINT) => call("hint", parts),
        Function::Decapsulate(ECDH) => call("agree", parts),
        Function::Digest(_) => call("hash", parts),
        Function::Hash => call("hash", &[Function::List.of(parts.to_vec())]),
        Function::Extract(_) => call("two", parts),
        Function::Kdf(_) => call("prf", parts),
        Function::Expand(_) => call("part_of", &parts[..2]),
        _ => None,
    }
}
