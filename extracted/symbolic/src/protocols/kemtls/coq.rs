//! What a run is started with in Coq, and what it reports.

use super::Kemtls;
use super::configurations::STRONG;
use crate::core::message::algorithm;
use crate::core::mutation::Mutant;
use crate::core::{
    Check, Entry, Event, Function, Node, Observer, Outcome, Position, Role, Term, TraceError,
    Variable, intern,
};
use crate::print::GeneratedFile;
use crate::print::coq::{Model, key_of, literal, quoted};
use crate::protocols::tls::hellos::Hellos;
use crate::protocols::tls::roles::Roles;
use crate::protocols::tls::{FALL_BACK, PEER, ahead};

const MODEL: Model = Model {
    folder: "Kemtls",
    spelling,
    conditions: &[],
};

/// A ciphertext that is read may have been made for any key. This adds runs, among them those of a
/// KEM in which one ciphertext gives one secret under two keys.
fn spelling(term: Term) -> Option<Term> {
    let (function @ Function::Ciphertext(_), &[_, secret]) = term.application()? else {
        return None;
    };
    let Node::Variable(variable) = *secret.node() else {
        return None;
    };
    let stem = intern(variable.stem.replacen("secret", "addressee", 1));
    Some(function.of([Variable { stem, ..variable }.into(), secret]))
}

/// The messages, and the steps of each kind of client and server.
pub fn files(mutant: Option<&Mutant>) -> Result<Vec<GeneratedFile>, TraceError> {
    let all = Roles::of_variants::<Kemtls>(mutant)?;
    let clients = all
        .clients
        .iter()
        .map(|it| started(it.clone(), "Client", "chain_C"));
    let servers = all
        .servers
        .iter()
        .map(|it| started(it.clone(), "Server", "chain_S"));
    let roles = Vec::from_iter(clients.chain(servers));
    Ok(vec![MODEL.messages(&roles), MODEL.steps(&roles)])
}

/// A run's own key is any party's, under any name. A chain that it holds of its peer is for any key.
fn of_a_party(term: Term, own_chain: &str) -> Term {
    let kem = algorithm(&STRONG.kems[0]);
    for (subscript, party) in [("C", "client"), ("S", "server")] {
        let (key, chain) = (key_of(Term::given(party)), format!("chain_{subscript}"));
        if term == Term::given(format!("sk_{subscript}")) {
            return key;
        }
        if term == Term::given(&chain) {
            let public = if chain == own_chain {
                Function::PublicKey(kem).of([key])
            } else {
                Term::given("certified_key")
            };
            return Function::Certificate(kem)
                .of([Term::given(format!("name_{subscript}")), public]);
        }
    }
    term
}

/// The role, which first reads its chains and the server's name from the attacker.
fn started(mut role: Role, side: &'static str, own_chain: &str) -> Role {
    let given = std::mem::take(&mut role.parameters);
    let read = ["chain_C", "chain_S", "server_name"].map(Term::given);
    let read = Vec::from_iter(read.into_iter().filter(|it| given.contains(it)));
    let mut tree = role.tree.observed(Reports::new(side));
    let step = tree.entries.first().map_or("", |entry| entry.step);
    let (message, under) = (Function::List.of(read.clone()), None);
    let owner = Some(Term::given(own_chain)).filter(|it| given.contains(it));
    let owner = owner.map(|chain| Event::report("Owner", [chain]));
    let start = [Event::Receive { message, under }].into_iter().chain(owner);
    (tree.entries).splice(..0, start.map(|event| Entry { step, event }));

    let change = |term: Term| term.rewritten(&mut |it| of_a_party(it, own_chain));
    for name in ["chain_C", "chain_S", "sk_C", "sk_S"] {
        role.names.give(Term::given(name), name);
    }
    role.names = role.names.mapped(change);
    role.tree = tree.mapped(&mut |term| change(term));
    role
}

#[derive(Clone)]
struct Reports {
    side: &'static str,
    /// How often the run has fallen back.
    attempt: usize,
    hellos: Hellos,
    /// The hello that the run has read. It counts as heard once all checks of it have passed.
    heard: Option<Event>,
}

impl Reports {
    fn new(side: &'static str) -> Self {
        Self {
            side,
            attempt: 0,
            hellos: Hellos::default(),
            heard: None,
        }
    }

    /// If the message is a hello: the hellos so far, and the ephemeral key.
    fn hellos(&mut self, message: Term, content: Term) -> Option<[Term; 2]> {
        let (hellos, key) = self.hellos.after(message, content)?;
        Some([Function::List.of(hellos), key])
    }
}

impl Observer for Reports {
    fn event(&mut self, event: &Event, at: &Position<'_>) -> Vec<Event> {
        let attempt = literal(self.attempt);
        match *event {
            Event::Send { message, .. } => {
                let said = self.hellos(message, message);
                let said = said.map(|[hellos, _]| Event::report("Said", [hellos]));
                [event.clone()].into_iter().chain(said).collect()
            }
            Event::Accept(stage) => {
                let variants = ahead::<Kemtls>(at).into_iter().map(|it| format!("{it:?}"));
                let name = quoted(&stage.key.name.to_uppercase());
                let values = [
                    attempt,
                    literal(format!("[{}]", Vec::from_iter(variants).join("; "))),
                    literal(self.side),
                    literal(stage.number),
                    Term::declared("Sid", [name, stage.log]),
                    stage.key.secret,
                ];
                let heard = self.heard.take().into_iter();
                heard.chain([Event::report("Accept", values)]).collect()
            }
            Event::Report(PEER, ref chain) => vec![Event::report("Peer", [attempt, chain[0]])],
            Event::Report(FALL_BACK, ref early) => {
                self.attempt += 1;
                vec![Event::report("FallsBack", early.clone())]
            }
            Event::Report(..) => Vec::new(),
            _ => vec![event.clone()],
        }
    }

    fn checked(&mut self, check: Check, outcome: Outcome, _: &Position<'_>) -> Vec<Event> {
        if let (Check::Parse(message), Outcome::Found(content)) = (check, outcome)
            && let Some(heard) = self.hellos(message, content)
        {
            self.heard = Some(Event::report("Heard", heard));
        }
        Vec::new()
    }
}
