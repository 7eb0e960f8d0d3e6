//! What a run is started with in Coq, and what it reports.

mod handshake;

use pqwg_spec::handshake::{Profile, Role as Side};

use super::backend::other;
use super::{EPHEMERAL, GREETED, KEYS, Setting, View, of_role, spk};
use crate::core::message::content;
use crate::core::mutation::Mutant;
use crate::core::{
    Check, Entry, Event, Function, Node, Observer, Outcome, Position, Role, Term, TraceError,
};
use crate::print::GeneratedFile;
use crate::print::coq::{Model, literal};

const MODEL: Model = Model {
    folder: "PqWireGuard",
    spelling,
    conditions: &["IsNew"],
};

/// The messages, the steps of both sides in each profile, and the description of a handshake.
pub fn files(mutant: Option<&Mutant>) -> Result<Vec<GeneratedFile>, TraceError> {
    let mut roles = Vec::new();
    for profile in Profile::ALL {
        for side in [Side::Initiator, Side::Responder] {
            roles.push(role(profile, side, mutant)?);
        }
    }
    let values = MODEL.values(handshake::values(mutant)?);
    Ok(vec![MODEL.messages(&roles), MODEL.steps(&roles), values])
}

/// Each random value but a session id can be revealed, and a KEM's coins give its secret away.
fn spelling(term: Term) -> Option<Term> {
    let drawn = |name| Term::declared(name, [literal("this")]);
    Some(match term.node() {
        Node::Random("sid_i" | "sid_r") => drawn("sid"),
        Node::Random("r_i" | "r_r") => drawn("randomness"),
        Node::Random("esk") => drawn("EphemeralKey"),
        Node::Random("e") => drawn("ephemeral_coins"),
        Node::Apply(Function::SharedSecret(_), both) => Term::declared("shared", both.clone()),
        Node::Apply(Function::Ciphertext(_), both) => {
            let coins = both[1].arguments().last()?;
            Term::declared("Encaps", [both[0], both[1], *coins])
        }
        _ => return None,
    })
}

/// One side, with any `psk`. Its peer's key is any term, and an initiator first reads the time.
fn role(profile: Profile, side: Side, mutant: Option<&Mutant>) -> Result<Role, TraceError> {
    let setting = Setting {
        profile,
        configured_psk: true,
    };
    let mut role = setting.role(side, mutant)?;
    let mut tree = role.tree.observed(Reports { profile, side });
    let (message, under) = (Term::given("timestamp"), None);
    if role.parameters.contains(&message) {
        let (step, event) = ("I1", Event::Receive { message, under });
        tree.entries.insert(0, Entry { step, event });
    }
    let (peer, any) = (spk(other(side)), Term::given(of_role("spk", other(side))));
    let change = |term: Term| term.rewritten(&mut |part| if part == peer { any } else { part });
    role.parameters.retain(|&it| it != message);
    let (side_name, profile_name) = (format!("{side:?}").to_lowercase(), profile.name());
    Ok(Role {
        name: format!("{profile:?}{side:?}"),
        summary: format!("The {side_name} in the {profile_name} profile."),
        parameters: role.parameters.into_iter().map(change).collect(),
        tree: tree.mapped(&mut |term| change(term)),
        names: role.names.mapped(change),
    })
}

/// The ciphertext of the ephemeral KEM in these entries.
fn ct2(past: &[Entry]) -> Term {
    let found = past.iter().find_map(|entry| match entry.event {
        Event::Encapsulate(it) | Event::Decapsulate(it) if it.kem == EPHEMERAL => Some(it),
        _ => None,
    });
    found.map_or_else(Term::nothing, |share| share.ciphertext)
}

#[derive(Clone)]
struct Reports {
    profile: Profile,
    side: Side,
}

impl Reports {
    fn hello(&self, view: View) -> Term {
        let profile = literal(format!("{:?}", self.profile));
        let keys = [Side::Initiator, Side::Responder].map(spk);
        let link = Term::declared("Link", [profile, keys[0], keys[1], Term::given("psk")]);
        let offer = Term::declared("Offer", [link, view.epk, view.secrets[0]]);
        Term::declared("Hello", [offer, view.timestamp])
    }

    fn session(&self, view: View, at: &Position<'_>) -> Term {
        let [_, shk2, shk3] = view.secrets;
        Term::declared("Session", [self.hello(view), ct2(at.past), shk2, shk3])
    }
}

impl Observer for Reports {
    fn event(&mut self, event: &Event, at: &Position<'_>) -> Vec<Event> {
        let view = View::of(at.past);
        let note = |name, value| Event::report("Note", [Term::declared(name, [value])]);
        match *event {
            Event::Send { message, .. } => {
                let said = match content(message).kind() {
                    Some("InitHello") => Some(note("Greets", self.hello(view))),
                    Some("RespHello") => Some(note("Answers", self.session(view, at))),
                    _ => None,
                };
                [event.clone()].into_iter().chain(said).collect()
            }
            Event::Report(GREETED, _) => vec![note("Greeted", self.hello(view))],
            Event::Store(timestamp) => {
                vec![note("Stores", self.session(View { timestamp, ..view }, at))]
            }
            Event::Report(KEYS, ref keys) => {
                let side = literal(format!("{:?}", self.side));
                let keys = Function::List.of(keys.clone());
                vec![Event::report("Keys", [side, self.session(view, at), keys])]
            }
            _ => vec![event.clone()],
        }
    }

    fn checked(&mut self, check: Check, outcome: Outcome, at: &Position<'_>) -> Vec<Event> {
        let view = View::of(at.past);
        match (check, outcome) {
            (Check::Later(timestamp, than), Outcome::Passed) if than == view.latest => {
                vec![Event::report(
                    "IsNew",
                    [self.hello(View { timestamp, ..view })],
                )]
            }
            _ => Vec::new(),
        }
    }
}
