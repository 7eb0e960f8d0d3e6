//! BCNS15 for Tamarin: how the model spells each primitive, and the files of its rules.

use bcns15_spec::algorithms::Suite;
use bcns15_spec::handshake::Role as Side;

use super::configurations::{kept_secret, server_name, signing_key};
use super::run::FOR_THE_ATTACKER;
use super::{ECDH, HINT, Party, RING};
use crate::core::message::from_term;
use crate::core::mutation::Mutant;
use crate::core::{
    Check, Entry, Event, Function, Holding, Names, Node, Observer, Outcome, Path, Position, Term,
    TraceError, Variable,
};
use crate::print::GeneratedFile;
use crate::print::tamarin::{Course, Model, Printer, Runs, action, conclusion, premise};

const MODEL: Model = Model {
    protocol: "bcns15",
    functions: &[
        "element", "encaps", "hint", "raise", "agreed", "pk", "sign", "hash", "prf", "part_of",
        "seal",
    ],
    public: &["S"],
    fresh: &["sk_S", "s_kept"],
    no_precomp: &["!Certified"],
};

/// A state holds the secrets that it will use, and not what is made of them.
const HOLDING: Holding = Holding {
    always: &[],
    in_parts: &["b", "pk_S", "nonces"],
};

/// The rules of both sides.
pub fn files(mutant: Option<&Mutant>) -> Result<Vec<GeneratedFile>, TraceError> {
    let (client, server) = (runs(Side::Client, mutant)?, runs(Side::Server, mutant)?);
    let printer = Printer::new(MODEL, &[&client, &server]).deferring_states();
    let file = |side, runs| {
        let summary = format!("The {side}, in each configuration.");
        Ok(printer.file(side, &summary, &printer.rules(runs, HOLDING)?))
    };
    Ok(vec![
        printer.chart_names(),
        file("client", &client)?,
        file("server", &server)?,
    ])
}

fn runs(side: Side, mutant: Option<&Mutant>) -> Result<Runs, TraceError> {
    let (mut names, mut paths) = (Names::default(), Vec::new());
    for party in Party::all().into_iter().filter(|it| it.side() == side) {
        let role = party.role(mutant)?;
        (role.names.iter()).for_each(|(term, name)| names.give(term, name));
        let mut tree = role.tree.observed(Facts);
        if side == Side::Server {
            let event = premise("!Server", [server_name(), signing_key(), kept_secret()]);
            let step = tree.entries[0].step;
            tree.entries.insert(0, Entry { step, event });
        }
        for path in tree.pruned().paths() {
            let course = course(party, &path);
            paths.push((path, course));
        }
    }
    Ok(Runs::of(&paths, &names).spelled(&mut |term| term.rewritten(&mut |it| spelling(side, it))))
}

/// A path has a flag for its place of the signature, and one for the scheme of its suite.
fn course(party: Party, path: &Path) -> Course {
    let suite = path
        .messages()
        .find_map(|it| from_term::<Suite>(it.field("suite")?));
    let scheme = suite.map(|it| format!("{:?}", it.scheme()).to_lowercase());
    let kind = suite.map(|it| ["ring", "ring_ecdh"][usize::from(it.is_hybrid())].to_owned());
    let [place, own] = party.words().map(|it| Some(it.to_lowercase()));
    let offer = own.filter(|_| party.side() == Side::Client);
    let flags = [&place, &scheme].into_iter().flatten();
    Course {
        flags: flags.map(|it| it.to_uppercase()).collect(),
        words: [place, offer, kind, scheme].into_iter().flatten().collect(),
    }
}

/// Turns reports into facts, and has a valid chain come from the CA.
#[derive(Clone)]
struct Facts;

impl Observer for Facts {
    fn event(&mut self, event: &Event, _: &Position<'_>) -> Vec<Event> {
        vec![match *event {
            Event::Report(name, ref values) if FOR_THE_ATTACKER.contains(&name) => {
                conclusion(&format!("!{name}"), values.clone())
            }
            Event::Report(name, ref values) => action(name, values.clone()),
            _ => event.clone(),
        }]
    }

    fn checked(&mut self, check: Check, outcome: Outcome, _: &Position<'_>) -> Vec<Event> {
        match (check, outcome) {
            (Check::Chain { chain, .. }, Outcome::Certified { kem, key }) => {
                vec![premise(
                    "!Certified",
                    [chain, Function::SecretKey(kem).of([key])],
                )]
            }
            _ => Vec::new(),
        }
    }
}

/// An honest client takes its coins as the secret of ring-LWE, and a key serves both schemes. The
/// secret of ECDH is a private function of the client's point and the server's.
fn spelling(side: Side, term: Term) -> Term {
    let variable = |stem| Term::from(Variable { stem, number: 1 });
    let secret_of = |key: Term| *key.arguments().first().unwrap_or(&key);
    let Some((function, parts)) = term.application() else {
        let is_key = matches!(term.node(), Node::Variable(it) if it.stem == "pk_S");
        return if is_key {
            Term::declared("pk", [variable("sk")])
        } else {
            term
        };
    };
    let name = match function {
        Function::SharedSecret(_) => return parts[1],
        Function::SecretKey(RING) => return variable("s_kept"),
        Function::SecretKey(_) => return secret_of(parts[0]),
        Function::Certificate(_) | Function::Extract(_) => {
            return Function::List.of(parts.to_vec());
        }
        Function::Hash => return Term::declared("hash", [Function::List.of(parts.to_vec())]),
        Function::Expand(_) => return Term::declared("part_of", parts[..2].to_vec()),
        Function::Signature(_) => return Term::declared("sign", [secret_of(parts[0]), parts[1]]),
        Function::Decapsulate(ECDH) => {
            let mut points = [Term::declared("raise", [parts[0]]), parts[1]];
            points.rotate_left(usize::from(side == Side::Server));
            return Term::declared("agreed", points);
        }
        Function::PublicKey(RING) => "element",
        Function::PublicKey(ECDH) => "raise",
        Function::PublicKey(_) => "pk",
        Function::Ciphertext(HINT) => "hint",
        Function::Ciphertext(_) => "encaps",
        Function::Digest(_) => "hash",
        Function::Kdf(_) => "prf",
        _ => return term,
    };
    Term::declared(name, parts.to_vec())
}
