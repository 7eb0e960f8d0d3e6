//! What a run reports to the ProVerif model, and the forger of offline deniability.

use std::collections::BTreeSet;
use std::rc::Rc;

use tls_spec::handshake::Role as Side;
use tls_spec::{Kem, Suite};

use super::backend::signed_by_forger;
use super::configurations::honest_parties;
use super::hybrid::unbroken_key;
use super::roles::Roles;
use super::{EXPORTER, FALL_BACK, Handshake, HonestRun, PEER, Variant, ahead, names};
use crate::core::message::choices;
use crate::core::mutation::Mutant;
use crate::core::{
    Check, Ending, Event, Function, Names, Observer, Outcome, Position, Role, Stage, Term,
    TraceError, Tree,
};
use crate::print::GeneratedFile;
use crate::print::proverif::{Definition, Model, Printer, run};

fn variants_ahead<H: Handshake>(at: &Position<'_>) -> Vec<String> {
    ahead::<H>(at)
        .into_iter()
        .map(Variant::identifier)
        .collect()
}

/// The roles of the variants and of the other models, each of which has a folder; the forger; and
/// the symbols that they use, with these further constants.
pub fn files<H: Handshake>(
    mutant: Option<&Mutant>,
    others: Vec<(String, Rc<Roles>)>,
    constants: &[(&str, &[&[&str]])],
) -> Result<Vec<GeneratedFile>, TraceError> {
    let printer = Printer::new(Model {
        protocol: H::NAME,
        spelling,
        tables: &["EphemeralKeys", "Said", "Completed"],
        events: &["Exports"],
        turns: &[FALL_BACK],
        qualifiers: variants_ahead::<H>,
    });
    let (mut files, mut keys) = (Vec::new(), BTreeSet::new());
    let models = [(String::new(), Roles::of_variants::<H>(mutant)?)]
        .into_iter()
        .chain(others);
    for (folder, all) in models {
        for (side, own_chain, roles) in [
            ("client", "chain_C", all.clients.clone()),
            ("server", "chain_S", all.servers.clone()),
        ] {
            let mut definitions = Vec::new();
            for mut role in roles {
                keys.extend(stages(&role.tree).map(|stage| stage.key.name));
                let chain = role
                    .parameters
                    .iter()
                    .find(|&&it| it == Term::given(own_chain));
                let owner = chain.copied().unwrap_or(Term::constant("anonymous"));
                let start = Event::report("start", [Term::constant(side), owner]);
                name_suites(&mut role.names);
                role.tree = role.tree.observed(Reports::new::<H>());
                definitions.push(printer.process(&role, &[start]));
            }
            files.push(printer.processes(&format!("{folder}{side}s"), &definitions));
        }
    }
    let forgers = H::Variant::ALL
        .into_iter()
        .map(|variant| forger::<H>(&printer, variant, mutant));
    let summary = "Handshakes that are made up from public keys alone.";
    files.push(printer.library("forger", summary, &forgers.collect::<Result<Vec<_>, _>>()?));
    files.push(printer.sealing_hints());
    files.push(printer.chart_names());
    let own: [(_, &[&[_]]); 2] = [
        ("Suites and KEMs.", &[choices::<Suite>(), choices::<Kem>()]),
        ("The names of the stage keys.", &[&Vec::from_iter(keys)]),
    ];
    files.push(printer.vocabulary(&[&own, constants].concat()));
    Ok(files)
}

/// In this model a secret key knows its KEM, and the seed of an ephemeral one is marked as such.
fn spelling(term: Term) -> Option<Term> {
    Some(match term.application()? {
        (Function::PublicKey(_), key) => Term::declared("public_key", key.to_vec()),
        (Function::Decapsulate(_), both) => Term::declared("decapsulate", both.to_vec()),
        (function @ Function::SecretKey(_), seed) => {
            function.of([Term::declared("ephemeral_seed", seed.to_vec())])
        }
        _ => return None,
    })
}

/// The suite is a variable, so that the steps after a negotiation are the same for each outcome.
fn name_suites(names: &mut Names) {
    (choices::<Suite>().iter()).for_each(|suite| names.give(Term::constant(suite), "suite"));
}

fn stages(tree: &Tree) -> impl Iterator<Item = Stage> {
    (tree.all_entries().into_iter()).filter_map(|entry| match entry.event {
        Event::Accept(stage) => Some(stage),
        _ => None,
    })
}

/// A stage's suite, session identifier and key.
fn accepted(stage: Stage) -> [Term; 3] {
    let sid = Term::declared("Sid", [Term::constant(stage.key.name), stage.log]);
    [Term::constant(stage.key.suite), sid, stage.key.secret]
}

#[derive(Clone)]
struct Reports {
    ahead: fn(&Position<'_>) -> Vec<String>,
    restarts: bool,
    /// ClientHello as it was sent or received, and its content.
    client_hello: Option<(Term, Term)>,
    /// What the run will report of the hellos before it next accepts a key.
    unreported: Vec<Event>,
}

impl Reports {
    fn new<H: Handshake>() -> Self {
        Self {
            ahead: variants_ahead::<H>,
            restarts: H::FALLBACK_RESTARTS,
            client_hello: None,
            unreported: Vec::new(),
        }
    }

    /// If the message is a hello: ClientHello, or ServerHello with the ClientHello that it answers.
    /// The second settles which key share is in use.
    fn hellos(&mut self, message: Term, content: Term) -> Option<Term> {
        if content.kind()? == "ClientHello" {
            self.client_hello = Some((message, content));
            return Some(message);
        }
        let (client_hello, offer) = self.client_hello?;
        let group = content.field("group")?;
        let mut shares = offer.field("key_shares")?.arguments().iter();
        if let Some(share) = shares.find(|share| share.field("group") == Some(group)) {
            let key = unbroken_key(share.field("key")?);
            (self.unreported).push(Event::report("use_share", [group, key]));
        }
        Some(Function::List.of([client_hello, message]))
    }
}

impl Observer for Reports {
    fn event(&mut self, event: &Event, at: &Position<'_>) -> Vec<Event> {
        let mut told = vec![event.clone()];
        match *event {
            Event::Generate(key) => told.push(Event::report("EphemeralKeys", [key])),
            Event::Send { message, .. } => {
                told.extend(
                    self.hellos(message, message)
                        .map(|it| Event::report("Said", [it])),
                );
            }
            Event::Accept(stage) => {
                told.append(&mut self.unreported);
                told.push(Event::Let(stage.log));
                told.push(Event::report(
                    format!("accept_stage{}", stage.number),
                    accepted(stage),
                ));
                let variants = (self.ahead)(at).into_iter();
                told.extend(variants.map(|it| Event::report("count_for", [Term::constant(it)])));
            }
            Event::Report(PEER, _) => {}
            Event::Report(FALL_BACK, _) if self.restarts => {}
            Event::Report(EXPORTER, ref secret) => {
                return vec![Event::report("Exports", [run(), secret[0]])];
            }
            Event::Report(..) => return Vec::new(),
            _ => {}
        }
        told
    }

    fn checked(&mut self, check: Check, outcome: Outcome, _: &Position<'_>) -> Vec<Event> {
        if let (Check::Parse(message), Outcome::Found(content)) = (check, outcome)
            && let Some(hellos) = self.hellos(message, content)
        {
            self.unreported.push(Event::report("hear", [hellos]));
        }
        Vec::new()
    }

    fn ended(&mut self, ending: &Ending) -> Vec<Event> {
        Vec::from_iter((*ending == Ending::Complete).then(|| Event::report("Completed", [run()])))
    }
}

/// One party that plays both roles of an honest run: a function from the server's name and the
/// parties' chains and public keys to the stages that the client accepted. It makes each ciphertext
/// itself, and so knows each shared secret without decapsulating. Any signature it makes with a key
/// of its own.
fn forger<H: Handshake>(
    printer: &Printer,
    variant: H::Variant,
    mutant: Option<&Mutant>,
) -> Result<Definition, TraceError> {
    let (client, server) = honest_parties::<H>(variant);
    let tree = Tree::from(HonestRun::of::<H>(variant, mutant)?.client);
    let tree = (tree.with_plain_field("server_name"))
        .mapped(&mut |term| term.rewritten(&mut signed_by_forger));
    let mut names = names(Side::Client, &tree);
    name_suites(&mut names);
    let mut given = vec![(client.server_name, "server_name".to_owned())];
    for (subscript, own) in [("S", Some(server.own)), ("C", client.own)] {
        if let Some(own) = own {
            given.push((own.chain, format!("chain_{subscript}")));
            given.push((own.key.public(), format!("pk_{subscript}")));
        }
    }
    given
        .iter()
        .for_each(|(term, name)| names.give(*term, name));
    let (mut values, mut stages) = (Vec::new(), Term::constant("no_stages"));
    for entry in tree.all_entries() {
        match entry.event {
            Event::Send { message, .. } | Event::Receive { message, .. } => values.push(message),
            Event::Accept(stage) => {
                let number = Term::constant(format!("stage{}", stage.number));
                let fields = [number].into_iter().chain(accepted(stage)).chain([stages]);
                stages = Term::declared("Stages", fields);
                names.give(stages, "stages");
                values.extend([stage.log, stages]);
            }
            _ => {}
        }
    }
    values.push(stages);
    let role = Role {
        name: format!("forge_{}", variant.identifier()),
        summary: format!("Every message and stage key of a {variant} handshake."),
        parameters: given.into_iter().map(|(term, _)| term).collect(),
        tree,
        names,
    };
    Ok(printer.function(&role, &values))
}
