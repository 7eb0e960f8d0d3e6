//! What a run reports to the Tamarin model. Its `definitions.spthy` explains the actions.

use tls_spec::handshake::Role as Side;

use crate::core::mutation::FORGED;
use crate::core::{
    Check, Entry, Event, Function, Node, Observer, Outcome, Path, Position, Share, Term,
};
use crate::print::tamarin::{action, conclusion, outlook, premise};
use crate::protocols::tls::backend::intended;
use crate::protocols::tls::hellos::Hellos;
use crate::protocols::tls::{FALL_BACK, Handshake, PEER, ahead};

/// The party that a chain names, once the chain is known.
pub const OWNER: &str = "owner";

/// The name of the party that has this role.
pub fn party(side: Side) -> &'static str {
    match side {
        Side::Client => "C",
        Side::Server => "S",
    }
}

/// The name of a run.
pub fn run() -> Term {
    Term::random("run")
}

#[derive(Clone)]
pub struct Reports {
    side: Side,
    ahead: fn(&Position<'_>) -> Vec<String>,
    /// Whether it is a client that may drop its stages, and begin again.
    restarts: bool,
    /// Whether the run has looked up its party's secret key.
    holds_key: bool,
    hellos: Hellos,
    /// What the run will report when it next sends or accepts, so that a run that stops before
    /// then has no step.
    unreported: Vec<Event>,
    /// The encapsulations whose ciphertexts it has yet to send.
    unsent: Vec<Share>,
}

impl Reports {
    pub fn new<H: Handshake>(side: Side) -> Self {
        Self {
            side,
            ahead: |at| ahead::<H>(at).iter().map(ToString::to_string).collect(),
            restarts: side == Side::Client && H::FALLBACK_RESTARTS,
            holds_key: false,
            hellos: Hellos::default(),
            unreported: vec![action("Owner", [run(), Term::given(party(side))])],
            unsent: Vec::new(),
        }
    }

    /// The premise that binds the party's secret key, if this is the first event to use it.
    fn own_key(&mut self, event: &Event) -> Option<Event> {
        let letter = party(self.side);
        let key = Term::given(format!("sk_{letter}"));
        let is_first = !self.holds_key && Term::subterms(event.terms()).contains(&key);
        self.holds_key |= is_first;
        is_first.then(|| premise("!SecretKey", [Term::given(letter), key]))
    }

    /// If the message is a hello: ClientHello, or ServerHello with the ClientHello that it answers.
    /// With it comes the ephemeral key.
    fn hellos(&mut self, message: Term, content: Term) -> Option<[Term; 2]> {
        let (hellos, key) = self.hellos.after(message, content)?;
        let newest_first = |older, newer| Function::List.of([newer, older]);
        Some([hellos.into_iter().reduce(newest_first)?, key])
    }
}

impl Observer for Reports {
    fn event(&mut self, event: &Event, at: &Position<'_>) -> Vec<Event> {
        let mut told = Vec::from_iter(self.own_key(event));
        let run = run();
        match *event {
            Event::Generate(key) if is_drawn_outside(key) => {
                told.push(premise("NewEphemeralKey", [key]))
            }
            Event::Generate(key) => self.unreported.push(conclusion("!EphemeralKey", [key])),
            // This follows from the run's state, and spares a proof the question of its origin.
            Event::Decapsulate(share) => {
                let key = share.key.arguments()[0];
                let is_ephemeral = at.past.iter().any(|it| it.event == Event::Generate(key));
                told.extend(is_ephemeral.then(|| premise("!EphemeralKey", [key])));
                told.push(event.clone());
            }
            Event::Encapsulate(share) => {
                self.unsent.push(share);
                told.push(event.clone());
            }
            Event::Send { message, under } => {
                let parts = Term::subterms([message]);
                // The attacker picks a chain that the client names before it has checked it.
                let held = Term::given("chain_S");
                let is_checked =
                    |it: &Entry| matches!(it.event, Event::Check(Check::Chain { .. }, _));
                if parts.contains(&held) && !at.past.iter().any(is_checked) {
                    told.push(premise("In", [held]));
                }
                told.append(&mut self.unreported);
                told.push(event.clone());
                let sent = (self.unsent).extract_if(.., |it| parts.contains(&it.ciphertext));
                told.extend(sent.map(|it| action("Encapsulates", [it.key, it.secret])));
                told.extend(
                    self.hellos(message, message)
                        .map(|[it, _]| action("Said", [run, it])),
                );
                if self.side == Side::Client && message.kind() == Some("Certificate") {
                    let record =
                        under.map_or(message, |it| Term::declared("seal", [it.secret, message]));
                    told.push(action("SendsCertificate", [run, record]));
                }
            }
            Event::Accept(stage) => {
                let label = Term::constant(stage.key.name.to_uppercase());
                let (sid, key) = (Function::List.of([label, stage.log]), stage.key.secret);
                let [role, number] = [
                    format!("{:?}", self.side).to_lowercase(),
                    stage.number.to_string(),
                ]
                .map(Term::constant);
                let has_read = at
                    .past
                    .iter()
                    .any(|it| matches!(it.event, Event::Receive { .. }));
                if self.restarts && stage.number == 1 && has_read {
                    self.holds_key = false;
                    told.push(action("Renamed", [run, anew(run)]));
                    told.push(action("Owner", [run, Term::given(party(self.side))]));
                }
                told.append(&mut self.unreported);
                told.push(event.clone());
                told.push(action("Accept", [run, role, number, sid, key]));
                told.push(conclusion("!StageKey", [sid, key]));
                let variants = (self.ahead)(at).into_iter();
                told.extend(variants.map(|it| outlook("Variant", [Term::constant(it)])));
            }
            Event::Report(PEER, ref chain) => {
                let peer = match self.side {
                    Side::Client => intended(),
                    Side::Server => Term::declared(OWNER, chain.clone()),
                };
                // A step that only takes a peer needs no rule of its own.
                let mut next = at.entries.iter().map(|it| &it.event);
                let next = next.find(|it| {
                    matches!(
                        it,
                        Event::Send { .. } | Event::Accept(_) | Event::Receive { .. }
                    )
                });
                match next {
                    Some(Event::Receive { .. }) => &mut self.unreported,
                    _ => &mut told,
                }
                .push(action("Peer", [run, peer]));
            }
            Event::Report(FALL_BACK, _) if self.restarts => told.push(action("FallsBack", [run])),
            Event::Report(..) => {}
            _ => told.push(event.clone()),
        }
        told
    }

    fn checked(&mut self, check: Check, outcome: Outcome, _: &Position<'_>) -> Vec<Event> {
        match (check, outcome) {
            (_, Outcome::Failed) => return Vec::new(),
            // A forged chain may be one that the run was given, and has not read.
            (Check::Parse(_), Outcome::Found(chain)) if chain.kind() == Some(FORGED.name) => {
                return vec![premise("In", [chain])];
            }
            (Check::Parse(message), Outcome::Found(content)) => {
                if let Some([hellos, key]) = self.hellos(message, content) {
                    self.unreported.push(action("Heard", [run(), hellos, key]));
                }
            }
            (Check::Chain { chain, .. }, Outcome::Certified { key, .. }) => {
                return vec![premise("!Certified", [Term::declared(OWNER, [chain]), key])];
            }
            _ => {}
        }
        Vec::from_iter(self.own_key(&Event::Check(check, outcome)))
    }
}

/// Whether the model's own rule draws the key's seed. If not, the run offers the key for reveal.
fn is_drawn_outside(key: Term) -> bool {
    let seed = key.arguments().first().map(|seed| seed.node());
    matches!(seed, Some(Node::Given(name)) if !name.starts_with("sk_"))
}

/// The term for a client that has begun the full handshake: it has a new name, and chooses its
/// server and its own key anew.
pub fn anew(term: Term) -> Term {
    term.rewritten(&mut |part| match *part.node() {
        Node::Given(name) if part == intended() || name == "sk_C" => {
            Term::given(format!("{name}_again"))
        }
        Node::Random("run") => Term::random("run_again"),
        _ => part,
    })
}

/// The path on which a client falls back before it reads ServerHello, and is [`anew`] once it is
/// renamed. Both add runs, and let all clients of the full handshake go on with the same rules.
pub fn with_two_names(mut path: Path) -> Path {
    let place = |path: &Path, name| path.events().position(|it| *it == action(name, it.terms()));
    if let Some(end) = place(&path, "FallsBack") {
        let is_receive = |entry: &Entry| matches!(entry.event, Event::Receive { .. });
        let start = path.entries[..end]
            .iter()
            .rposition(is_receive)
            .unwrap_or(end);
        path.entries[start..=end].rotate_right(1);
    }
    let start = place(&path, "Renamed").map_or(usize::MAX, |it| it + 1);
    for entry in path.entries.iter_mut().skip(start) {
        entry.event = entry.event.mapped(&mut anew);
    }
    path
}
