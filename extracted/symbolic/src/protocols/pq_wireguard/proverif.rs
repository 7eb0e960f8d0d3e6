//! What a run reports to the ProVerif model.

use pqwg_spec::handshake::Role as Side;

use super::{GREETED, KEYS, Setting, View, spk};
use crate::core::message::content;
use crate::core::mutation::Mutant;
use crate::core::{Check, Event, Node, Observer, Outcome, Position, Term, TraceError};
use crate::print::GeneratedFile;
use crate::print::proverif::{Model, Printer, draw, run};

const MODEL: Model = Model {
    protocol: "pq-wireguard",
    spelling: |_| None,
    tables: &["Drawn"],
    events: &[],
    turns: &[],
    qualifiers: |_| Vec::new(),
};

/// The two roles in each setting, and the symbols that they use.
pub fn files(mutant: Option<&Mutant>) -> Result<Vec<GeneratedFile>, TraceError> {
    let printer = Printer::new(MODEL);
    let mut files = Vec::new();
    for (side, name) in [
        (Side::Initiator, "initiator"),
        (Side::Responder, "responder"),
    ] {
        let mut definitions = Vec::new();
        for setting in Setting::all() {
            let mut role = setting.role(side, mutant)?;
            let psk = setting.psk().or_else(|| View::default_psk(&role.tree));
            let link = [
                spk(Side::Initiator),
                spk(Side::Responder),
                psk.unwrap_or_else(Term::nothing),
            ];
            let mode = format!("{}_psk", setting.mode());
            let about = [name, setting.profile.name(), &mode].map(Term::constant);
            let about = about.into_iter().chain([Term::declared("Link", link)]);
            role.tree = role.tree.observed(Reports::default());
            definitions.push(printer.process(&role, &[Event::report("start", about)]));
        }
        files.push(printer.processes(&format!("{name}s"), &definitions));
    }
    files.push(printer.chart_names());
    files.push(printer.vocabulary(&[]));
    Ok(files)
}

#[derive(Clone, Default)]
struct Reports {
    /// The random values that the attacker cannot yet ask for.
    drawn: Vec<Term>,
}

fn hello(view: View) -> Term {
    Term::declared("Hello", [view.epk, view.secrets[0], view.timestamp])
}

fn handshake(view: View) -> Term {
    Term::declared("Handshake", [hello(view), view.secrets[1], view.secrets[2]])
}

fn report_keys(name: &str, view: View, keys: &[Term]) -> Event {
    Event::report(name, [&[handshake(view)], keys].concat())
}

/// What ProVerif tells two random values apart by: the run's link, and the `epk` that it answers
/// or the timestamp that it sends. Otherwise a secret for a party would be one with the attacker's.
/// `esk` and `e` need less, and stand in so many terms that more would slow each proof.
fn context(value: Term, view: View) -> Vec<Term> {
    let given = if view.epk == Term::nothing() {
        view.timestamp
    } else {
        view.epk
    };
    match value.node() {
        Node::Random("esk") => Vec::new(),
        Node::Random("e") => vec![given],
        _ => vec![run(), given],
    }
}

impl Reports {
    fn sent(&mut self, packet: Term, view: View, at: &Position<'_>) -> Vec<Event> {
        let mut told = vec![Event::report("stamp", [View::key_of(packet.field("m1"))])];
        if let ltk @ Some(_) = content(packet).field("ltk") {
            told.push(Event::report(
                "send_hello",
                [hello(view), View::key_of(ltk)],
            ));
        }
        // The responder holds only the chaining key here, and that fixes what it will accept.
        if let ("R2", Some(keys)) = (at.step(), View::keys_ahead(at)) {
            told.push(report_keys("respond", view, &keys));
        }
        // The attacker may now ask for each random secret, which is known by what it went into.
        let [shk1, shk2, shk3] = view.secrets;
        for value in self.drawn.drain(..) {
            let (kind, purpose) = match value.node() {
                Node::Random("r_i") => ("Ri", shk1),
                Node::Random("r_r") => ("Rr", shk3),
                Node::Random("esk") => ("Esk", view.epk),
                Node::Random("e") => ("E", shk2),
                _ => continue,
            };
            told.push(Event::report(
                "Drawn",
                [Term::declared(kind, [purpose]), value],
            ));
        }
        told
    }
}

impl Observer for Reports {
    fn event(&mut self, event: &Event, at: &Position<'_>) -> Vec<Event> {
        let view = View::of(at.past);
        match *event {
            Event::Draw(value) => {
                self.drawn.push(value);
                vec![draw(value, context(value, view))]
            }
            Event::Encapsulate(share) | Event::Decapsulate(share) => {
                vec![Event::Let(share.ciphertext), Event::Let(share.secret)]
            }
            Event::Send { message, .. } => {
                [vec![event.clone()], self.sent(message, view, at)].concat()
            }
            Event::Store(timestamp) => {
                vec![Event::report(
                    "store",
                    [handshake(view), timestamp, view.latest],
                )]
            }
            Event::Report(GREETED, _) => vec![
                Event::report("find_fresh", [hello(view), view.latest]),
                Event::report("greet", [hello(view)]),
            ],
            Event::Report(KEYS, ref keys) => vec![report_keys("accept", view, keys)],
            _ => vec![event.clone()],
        }
    }

    /// A timestamp that is not later is always reported, since a claim is about that refusal.
    fn checked(&mut self, check: Check, outcome: Outcome, _: &Position<'_>) -> Vec<Event> {
        match (check, outcome) {
            (Check::Later(a, b), Outcome::Failed) => vec![Event::report("find_stale", [a, b])],
            _ => Vec::new(),
        }
    }
}
