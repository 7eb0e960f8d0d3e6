//! What a run reports to the Tamarin model. Its `definitions.spthy` explains the actions.

use pqwg_spec::handshake::Role as Side;

use super::opaque_spk;
use crate::core::message::content;
use crate::core::{
    Check, Entry, Event, Function, Names, Node, Observer, Outcome, Position, Term, Tree,
};
use crate::print::tamarin::{Course, Runs, action, conclusion, condition, premise};
use crate::protocols::pq_wireguard::{KEYS, View, of_role, spk};

/// The tuples that the actions speak of.
pub const GROUPS: &[&str] = &["link", "hello", "session"];

/// The compromises that each step has a name for.
const HELLO: &[&str] = &["psk", "ssk_r", "sigma_i", "r_i"];
const RESPONSE: &[&str] = &["psk", "ssk_i", "ssk_r", "sigma_i", "r_i"];
const ALL: &[&str] = &[
    "psk", "ssk_i", "ssk_r", "sigma_i", "sigma_r", "r_i", "r_r", "esk", "e",
];

/// Whether a timestamp is stored only by a step that has found it later than the stored one. Only
/// then is to be later than the last the same as to be later than all, which `Checks` says.
pub fn only_grows(tree: &Tree) -> bool {
    tree.paths().iter().all(|path| {
        (0..path.entries.len()).all(|place| match path.entries[place].event {
            Event::Store(timestamp) => {
                let past = &path.entries[..place];
                let later = Check::Later(timestamp, View::of(past).latest);
                past.iter()
                    .any(|it| it.event == Event::Check(later, Outcome::Passed))
            }
            _ => true,
        })
    })
}

/// The rule that passes R3 again, for a responder with these runs.
pub fn again(responder: &Runs) -> Runs {
    let has = |step: &[Entry], like: fn(Vec<Term>) -> Event| {
        step.iter().any(|it| it.event == like(it.event.terms()))
    };
    let steps = responder.runs.iter().flat_map(|run| &run.steps);
    let mut accepting = steps.filter(|step| has(step, |terms| action("Accepts", terms)));
    let checks = accepting.all(|step| has(step, |terms| condition("Checks", terms)));
    let [link, epk, shk1, ts, shk2, shk3, outbound, inbound] = [
        "link", "epk", "shk1", "ts", "shk2", "shk3", "outbound", "inbound",
    ]
    .map(Term::given);
    let session = Term::declared(
        "session",
        [Term::declared("hello", [link, epk, shk1, ts]), shk2, shk3],
    );
    let mut events = vec![premise(
        "!Session",
        [Term::constant("responder"), session, outbound, inbound],
    )];
    events.extend(checks.then(|| condition("Checks", [link, ts])));
    events.push(action("AcceptsAgain", [session]));
    let mut names = Names::default();
    names.give(session, "session");
    Runs::of_steps([("R3_again", events, Course::default())], &names)
}

#[derive(Clone)]
pub struct Reports {
    side: Side,
    only_grows: bool,
    /// The random values that the attacker cannot yet ask for.
    drawn: Vec<Term>,
    /// The packet that the run sent last.
    sent: Term,
}

impl Reports {
    pub fn new(side: Side, only_grows: bool) -> Self {
        let (drawn, sent) = (Vec::new(), Term::nothing());
        Self {
            side,
            only_grows,
            drawn,
            sent,
        }
    }

    fn spk(&self, side: Side) -> Term {
        if side == self.side {
            spk(side)
        } else {
            opaque_spk(side)
        }
    }

    fn link(&self) -> Term {
        let [spk_i, spk_r] = super::SIDES.map(|side| self.spk(side));
        Term::declared(
            "link",
            [Term::given("profile"), spk_i, spk_r, Term::given("psk")],
        )
    }

    fn hello(&self, view: View) -> Term {
        Term::declared(
            "hello",
            [self.link(), view.epk, view.secrets[0], view.timestamp],
        )
    }

    fn session(&self, view: View) -> Term {
        Term::declared(
            "session",
            [self.hello(view), view.secrets[1], view.secrets[2]],
        )
    }

    /// What the run is given: its host's secrets, a link, and an initiator's time.
    fn given(&self) -> Vec<Event> {
        let &[profile, spk_i, spk_r, psk] = self.link().arguments() else {
            unreachable!("a link has four parts")
        };
        let mut premises = vec![
            premise(
                "!Host",
                ["ssk", "sigma"].map(|stem| Term::given(of_role(stem, self.side))),
            ),
            premise("!Peers", [profile, Term::given("mode"), spk_i, spk_r, psk]),
        ];
        premises.extend(
            (self.side == Side::Initiator)
                .then(|| premise("Clock", [spk_i, Term::given("timestamp")])),
        );
        premises
    }

    /// The name of the secret that this compromise means to the run.
    fn secret(&self, compromise: &str, view: View) -> Option<Term> {
        let [spk_i, spk_r] = super::SIDES.map(|side| self.spk(side));
        let (kind, of) = match compromise {
            "psk" => ("psk", vec![Term::given("psk")]),
            "ssk_i" => ("ssk", vec![spk_i]),
            "ssk_r" => ("ssk", vec![spk_r]),
            "sigma_i" => ("sigma", vec![spk_i]),
            "sigma_r" => ("sigma", vec![spk_r]),
            "r_i" => ("r_i", vec![view.secrets[0]]),
            "r_r" => ("r_r", vec![view.secrets[2]]),
            "esk" => ("esk", vec![view.epk]),
            "e" => ("e", vec![view.secrets[1]]),
            "clock" => ("clock", vec![spk_i, view.timestamp]),
            _ => return None,
        };
        Some(Function::List.of([Term::constant(kind)].into_iter().chain(of)))
    }

    /// That the step is one which claims are about, and what its compromises mean.
    fn step(&self, at: &Position<'_>, compromises: &[&str]) -> Vec<Event> {
        let about = [
            Term::constant(at.step()),
            Term::given("profile"),
            Term::given("mode"),
        ];
        let uses = compromises.iter().filter_map(|compromise| {
            let secret = self.secret(compromise, View::of(at.past))?;
            Some(action("Uses", [Term::constant(compromise), secret]))
        });
        [action("Step", about)].into_iter().chain(uses).collect()
    }

    fn sent(&mut self, packet: Term, at: &Position<'_>) -> Vec<Event> {
        let (view, mut told) = (View::of(at.past), Vec::new());
        match at.step() {
            "I1" => {
                told.extend(self.step(at, HELLO));
                told.push(action("Said", [self.hello(view)]));
                told.push(action(
                    "IdentityKey",
                    [View::key_of(content(packet).field("ltk"))],
                ));
            }
            "R2" => {
                told.extend(self.step(at, RESPONSE));
                told.push(action("Heard", [self.hello(view)]));
                told.extend(
                    View::keys_ahead(at)
                        .map(|it| action("Derives", [self.session(view), together(&it)])),
                );
            }
            _ => {}
        }
        told.push(action("M1Key", [View::key_of(packet.field("m1"))]));
        for value in std::mem::take(&mut self.drawn) {
            if let Node::Random(name) = value.node() {
                told.extend(
                    self.secret(name, view)
                        .map(|it| conclusion("!Secret", [it, value])),
                );
            }
        }
        self.sent = packet;
        told
    }

    fn accepted(&self, keys: &[Term], at: &Position<'_>) -> Vec<Event> {
        let session = self.session(View::of(at.past));
        let role = Term::constant(format!("{:?}", self.side).to_lowercase());
        let (compromises, outbound, inbound) = match self.side {
            Side::Initiator => (ALL.to_vec(), keys[0], keys[1]),
            Side::Responder => ([ALL, &["clock"]].concat(), keys[1], keys[0]),
        };
        let mut told = self.step(at, &compromises);
        told.push(action("Accepts", [role, session, together(keys)]));
        let named = ["tk_i", "tk_r", "exported"].into_iter().zip(keys);
        told.extend(named.map(|(name, &key)| action("Key", [Term::constant(name), key])));
        if self.side == Side::Initiator {
            told.push(conclusion("!Unconfirmed", [session, outbound, self.sent]));
        }
        told.push(conclusion("!Session", [role, session, outbound, inbound]));
        told
    }
}

/// A term that is the same for two runs just if all of their keys are. Of the outputs of one call
/// of the KDF, the first will do.
fn together(keys: &[Term]) -> Term {
    let of_one_call = |key: &Term| {
        matches!(key.function(), Some(Function::Kdf(_))) && key.arguments() == keys[0].arguments()
    };
    if keys.iter().all(of_one_call) {
        keys[0]
    } else {
        Function::List.of(keys.to_vec())
    }
}

impl Observer for Reports {
    fn event(&mut self, event: &Event, at: &Position<'_>) -> Vec<Event> {
        let is_first = (at
            .past
            .iter()
            .filter(|it| !matches!(it.event, Event::Check(..))))
        .count()
            == 1;
        let mut told = if is_first { self.given() } else { Vec::new() };
        match *event {
            Event::Draw(value) => self.drawn.push(value),
            Event::Send { message, .. } => {
                told.push(event.clone());
                told.extend(self.sent(message, at));
            }
            Event::Store(timestamp) => {
                told.push(action("Stores", [self.link(), timestamp]));
                told.push(conclusion("!Stored", [self.link(), timestamp]));
            }
            Event::Report(KEYS, ref keys) => told.extend(self.accepted(keys, at)),
            Event::Report(..) | Event::Load(_) => {}
            _ => told.push(event.clone()),
        }
        told
    }

    /// A hello whose timestamp is not later is reported, since a claim is about that refusal. Any
    /// comparison but that with the stored timestamp may have either outcome.
    fn checked(&mut self, check: Check, outcome: Outcome, at: &Position<'_>) -> Vec<Event> {
        let (view, link, stored) = (View::of(at.past), self.link(), Term::given("stored"));
        match (check, outcome) {
            (Check::Later(_, than), _) if than != view.latest => Vec::new(),
            (Check::Later(timestamp, _), Outcome::Passed) if self.only_grows => {
                vec![condition("Checks", [link, timestamp])]
            }
            (Check::Later(timestamp, _), Outcome::Failed) if at.step() == "R1" => vec![
                premise("!Stored", [link, stored]),
                condition("Stale", [link, timestamp, stored]),
                action("Refuses", [self.hello(View { timestamp, ..view }), stored]),
            ],
            _ => Vec::new(),
        }
    }
}
