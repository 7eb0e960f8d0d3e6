//! A traced role as a ProVerif process.

use kemtls_spec::handshake::{Message, MessageKind, Role, Step};

use super::layout::CHANNEL;
use super::scope::Scope;
use super::syntax::{Block, End, Expr, Guard, Process, Statement, Var};
use super::vocabulary::{flag, named};
use crate::notation::abbreviation;
use crate::shape::to_message;
use crate::{
    Branch, Check, Ending, Entry, Event, Key, Next, Offer, Outcome, Path, Shape, Term, Tree,
    Variant,
};

/// The values that a role is started with, apart from its channel and the name of its run.
#[derive(Default)]
pub struct Given {
    /// Each parameter's name, and the term that stands for it in the configuration.
    pub terms: Vec<(&'static str, Term)>,
    /// The role's own chain.
    pub chain: Option<Term>,
}

/// The parameters and the body of the process. A client has one more parameter after its run: the
/// server that it means to reach, which the specification leaves to `verify_chain`.
pub fn process(mut scope: Scope, role: Role, given: &Given, tree: &Tree) -> (Vec<Var>, Process) {
    let (net, id) = (scope.variable(CHANNEL), scope.variable("id"));
    let server = (role == Role::Client).then(|| scope.variable("intended"));
    let mut parameters = vec![net.clone(), id.clone()];
    parameters.extend(server.clone());
    for (name, term) in &given.terms {
        parameters.push(scope.introduce(name, term));
    }
    let owner = match &given.chain {
        Some(chain) => scope.expr(chain),
        None => Expr::constant("anonymous"),
    };
    let mut walk = Walk {
        scope,
        role,
        net,
        server,
        run: id,
        past: Vec::new(),
        messages: Vec::new(),
        client_hello: None,
        unreported: Vec::new(),
        unsent: Vec::new(),
    };
    walk.report("start", [role_constant(role), owner]);
    (parameters, walk.rest(&tree.entries, &tree.next, None))
}

/// One point of one run.
#[derive(Clone)]
struct Walk<'a> {
    scope: Scope<'a>,
    role: Role,
    net: Var,
    server: Option<Var>,
    /// What the run has reported of itself.
    run: Var,
    past: Vec<Entry>,
    /// The messages that the next session identifier will hold.
    messages: Vec<Term>,
    /// ClientHello as it was sent or received, and its content.
    client_hello: Option<(Term, Term)>,
    /// What the run will report of the hellos before it next accepts a key.
    unreported: Vec<(&'static str, Vec<Expr>)>,
    /// The messages of this step. They leave at its end: the specification hands over a step's
    /// messages and keys together, so no peer can answer before the keys are accepted.
    unsent: Vec<Expr>,
}

impl Walk<'_> {
    /// The process for these entries and what follows, within a block for the step `open`. Each
    /// step, each receive and each fallback begins a block.
    fn rest(mut self, entries: &[Entry], next: &Next, mut open: Option<Step>) -> Process {
        for (index, entry) in entries.iter().enumerate() {
            if is_silent(&entry.event) {
                continue;
            }
            if open != Some(entry.step) || matches!(entry.event, Event::Receive { .. }) {
                return self.block(&entries[index..], next);
            }
            open = self.event(entry, &entries[index + 1..], next);
        }
        self.flush();
        let end = match next {
            Next::End(Ending::Complete) => {
                self.scope
                    .push(Statement::Insert(self.about_run("Completed", [])));
                End::Stop("complete".to_owned())
            }
            Next::End(_) => End::Stop("abort".to_owned()),
            Next::Branch(branch) => return self.branch(branch, open),
        };
        Process::new(self.scope.take(), end)
    }

    fn block(mut self, entries: &[Entry], next: &Next) -> Process {
        self.flush();
        let step = entries[0].step;
        if matches!(entries[0].event, Event::Receive { .. }) {
            self.scope.log(&self.messages);
        }
        let statements = self.scope.take();
        let deed = deed(entries, next);
        let variants = self
            .variants(entries, next)
            .into_iter()
            .map(Variant::identifier);
        let open = self.event(&entries[0], &entries[1..], next);
        let block = Block {
            title: format!("{step:?}: {deed}"),
            name: format!("{step:?} {deed} {}", Vec::from_iter(variants).join(" "))
                .replace(' ', "_"),
            body: self.rest(&entries[1..], next, open),
        };
        Process::new(statements, End::Block(Box::new(block)))
    }

    /// Writes the event, and returns the step whose block may go on after it.
    fn event(&mut self, entry: &Entry, rest: &[Entry], next: &Next) -> Option<Step> {
        self.past.push(entry.clone());
        match &entry.event {
            Event::EphemeralKey(key) => {
                let row = Expr::apply("EphemeralKeys", [self.scope.expr(key)]);
                self.scope.push(Statement::Insert(row));
            }
            Event::Receive { message, under } => self.receive(message, under.as_ref(), next),
            Event::Send { message, under } => self.send(message, under.as_ref()),
            Event::Accept(stage) => {
                for (hook, arguments) in std::mem::take(&mut self.unreported) {
                    self.report(hook, arguments);
                }
                let [_, accepted @ ..] = self.scope.stage(stage);
                self.report(&format!("accept_stage{}", stage.number), accepted);
                for variant in self.variants(rest, next) {
                    self.report("count_for", [Expr::constant(variant.identifier())]);
                }
                self.messages.clone_from(&stage.sid.messages);
            }
            Event::Peer(chain) => {
                let chain = self.scope.expr(chain);
                self.report("take_peer", [chain]);
            }
            Event::FallBack { early_certificate } => {
                self.report("fall_back", [flag(*early_certificate)]);
                return None;
            }
            Event::Exporter(secret) => {
                let secret = self.scope.define("exporter", secret);
                self.scope
                    .push(Statement::Event(self.about_run("Exports", [secret])));
            }
            Event::NewNonce(_) | Event::NewSecret(_) | Event::PeerFinished | Event::Check(..) => {}
        }
        Some(entry.step)
    }

    fn flush(&mut self) {
        for message in self.unsent.drain(..) {
            self.scope
                .push(Statement::Out(Expr::Use(self.net.clone()), message));
        }
    }

    fn about_run(&self, symbol: &str, arguments: impl IntoIterator<Item = Expr>) -> Expr {
        Expr::apply(
            symbol,
            [Expr::Use(self.run.clone())].into_iter().chain(arguments),
        )
    }

    /// Calls one of the hand-written functions that keep the run's record and raise its events.
    fn report(&mut self, hook: &str, arguments: impl IntoIterator<Item = Expr>) {
        let call = self.about_run(hook, arguments);
        self.run = self.scope.variable("run");
        self.scope.push(Statement::Call(self.run.clone(), call));
    }

    fn keyed(&mut self, operation: &str, key: &Key, content: Expr) -> Expr {
        let (suite, secret) = (self.scope.suite(key.suite), self.scope.expr(&key.secret));
        Expr::apply(operation, [suite, secret, content])
    }

    fn receive(&mut self, message: &Term, under: Option<&Key>, next: &Next) {
        let name = match kinds(next)[..] {
            [kind] => abbreviation(kind, self.role.other()),
            _ => "message",
        };
        let net = Expr::Use(self.net.clone());
        let var = self.scope.introduce(name, message);
        if let Some(key) = under {
            let record = self.scope.variable("record");
            self.scope.push(Statement::In(net, record.clone()));
            let opened = self.keyed("open", key, Expr::Use(record));
            self.scope.push(Statement::Call(var, opened));
        } else {
            self.scope.push(Statement::In(net, var));
        }
        self.messages.push(message.clone());
    }

    fn send(&mut self, message: &Term, under: Option<&Key>) {
        let mut sent = self.scope.message(message, self.role);
        if let Some(hellos) = self.hellos(message, message) {
            self.scope
                .push(Statement::Insert(Expr::apply("Said", [hellos])));
        }
        if let Some(key) = under {
            sent = self.keyed("seal", key, sent);
        }
        self.unsent.push(sent);
        self.messages.push(message.clone());
    }

    /// If the message is a hello: ClientHello, or ServerHello with the ClientHello that it answers.
    /// The second settles which key share is in use.
    fn hellos(&mut self, message: &Term, content: &Term) -> Option<Expr> {
        let choice = match content.shape()? {
            Shape::ClientHello(_) => {
                self.client_hello = Some((message.clone(), content.clone()));
                return Some(self.scope.expr(message));
            }
            Shape::ServerHello(choice) => choice,
            _ => return None,
        };
        let (client_hello, offer) = self.client_hello.clone()?;
        if let Some(Message::ClientHello(offer)) = to_message(&offer)
            && let Some(share) = offer.key_shares.iter().find(|s| s.group == choice.group)
        {
            let key = self.scope.expr(&share.key);
            self.unreported
                .push(("use_share", vec![named(choice.group.kem), key]));
        }
        let both = [&client_hello, message].map(|hello| self.scope.expr(hello));
        Some(Expr::apply("two", both))
    }

    /// A check. An outcome that can only abort gets no case, unless the run goes on after a failure,
    /// which would then catch it.
    fn branch(mut self, branch: &Branch, open: Option<Step>) -> Process {
        let Branch { step, check, arms } = branch;
        let subject = match check {
            Check::Parse(value) | Check::Chain { chain: value, .. } => [value, value],
            Check::Same(a, b) => [a, b],
            Check::Mac { expected, tag } => [tag, expected],
        };
        let [value, other] = subject.map(|term| self.scope.expr(term));
        let statements = self.scope.take();
        let failure = (arms.iter())
            .find(|(outcome, tree)| *outcome == Outcome::Failed && !tree.only_aborts());
        let follow = |mut walk: Self, (outcome, tree): &(Outcome, Tree)| {
            let event = Event::Check(check.clone(), outcome.clone());
            walk.past.push(Entry { step: *step, event });
            let parts = failure.is_some() || live(arms).count() > 1;
            walk.rest(&tree.entries, &tree.next, open.filter(|_| !parts))
        };
        let mut cases = Vec::new();
        for arm @ (outcome, tree) in arms {
            if (failure.is_none() && tree.only_aborts()) || covered(arm, arms) {
                continue;
            }
            let mut walk = self.clone();
            let guard = match (check, outcome) {
                (_, Outcome::Failed) => continue,
                (Check::Parse(message), Outcome::Parsed(content)) => {
                    walk.parsed(message, content, value.clone())
                }
                (Check::Chain { owner, .. }, Outcome::Certified { kem, key }) => Guard::Matches {
                    pattern: walk.scope.pattern(key),
                    value: walk.verify_chain(*owner, [named(kem), value.clone()]),
                },
                _ => Guard::Equal(value.clone(), other.clone()),
            };
            cases.push((guard, follow(walk, arm)));
        }
        let end = if cases.is_empty() {
            End::Stop("abort".to_owned())
        } else {
            End::Cases(cases, failure.map(|arm| Box::new(follow(self, arm))))
        };
        Process::new(statements, end)
    }

    fn parsed(&mut self, message: &Term, content: &Term, value: Expr) -> Guard {
        let pattern = self.scope.pattern(content);
        if let (Expr::Use(var), Some(shape)) = (&value, content.shape())
            && var.name == "message"
        {
            self.scope
                .define(abbreviation(shape.kind(), self.role.other()), message);
        }
        if let Some(hellos) = self.hellos(message, content) {
            self.unreported.push(("hear", vec![hellos]));
        }
        Guard::Matches { pattern, value }
    }

    fn verify_chain(&self, owner: Role, arguments: [Expr; 2]) -> Expr {
        match (owner, &self.server) {
            (Role::Server, Some(server)) => Expr::apply(
                "verify_server_chain",
                [Expr::Use(server.clone())].into_iter().chain(arguments),
            ),
            _ => Expr::apply("verify_chain", arguments),
        }
    }

    /// The variants that the run can still complete with the keys that it has. A key that leads to
    /// none counts for all, so that it does not escape every claim.
    fn variants(&self, entries: &[Entry], next: &Next) -> Vec<Variant> {
        let has_keys = (self.past.iter()).any(|entry| matches!(entry.event, Event::Accept(_)));
        let ahead = Tree {
            entries: entries.to_vec(),
            next: next.clone(),
        };
        let paths = ahead.pruned().paths().into_iter();
        let reached = Vec::from_iter(
            paths
                .filter(|path| !has_keys || path.fallback().is_none())
                .filter_map(|Path { entries, ending }| {
                    let entries = [self.past.clone(), entries].concat();
                    Path { entries, ending }.variant()
                }),
        );
        Vec::from_iter(
            (Variant::ALL.into_iter()).filter(|v| reached.is_empty() || reached.contains(v)),
        )
    }
}

/// Whether the event has no line of its own. A random value is drawn where it is first used, so
/// that ProVerif can tell from the value which way its run went.
fn is_silent(event: &Event) -> bool {
    matches!(
        event,
        Event::NewNonce(_) | Event::NewSecret(_) | Event::PeerFinished
    )
}

fn role_constant(role: Role) -> Expr {
    Expr::constant(format!("{role:?}").to_lowercase())
}

fn live(arms: &[(Outcome, Tree)]) -> impl Iterator<Item = &(Outcome, Tree)> {
    arms.iter().filter(|(_, tree)| !tree.only_aborts())
}

/// The kinds of message that the run goes on with, if it is about to parse one.
fn kinds(next: &Next) -> Vec<MessageKind> {
    let Next::Branch(branch) = next else {
        return Vec::new();
    };
    let mut kinds = Vec::from_iter(live(&branch.arms).filter_map(|arm| Some(shape(arm)?.kind())));
    kinds.dedup();
    kinds
}

fn shape((outcome, _): &(Outcome, Tree)) -> Option<&Shape> {
    match outcome {
        Outcome::Parsed(message) => message.shape(),
        _ => None,
    }
}

/// Whether this is a ClientHello with no server name, and one with any name has the same effect.
/// The case for that one then takes `none` as a name.
fn covered(arm: &(Outcome, Tree), arms: &[(Outcome, Tree)]) -> bool {
    let Some(Shape::ClientHello(offer)) = shape(arm) else {
        return false;
    };
    let with_name = Shape::ClientHello(Offer {
        server_name: true,
        ..offer.clone()
    });
    !offer.server_name
        && (arms.iter())
            .any(|other| shape(other) == Some(&with_name) && other.1.pruned() == arm.1.pruned())
}

/// The first thing of note in a step, in a few words.
fn deed(entries: &[Entry], next: &Next) -> String {
    let step = entries
        .iter()
        .take_while(|entry| entry.step == entries[0].step);
    let mut deeds = step.filter_map(|entry| match &entry.event {
        Event::EphemeralKey(_) => Some("start".to_owned()),
        Event::Receive { .. } => {
            let kinds = Vec::from_iter(kinds(next).iter().map(|kind| format!("{kind:?}")));
            Some(format!("read {}", kinds.join(" or ")))
        }
        Event::Send { message, .. } => Some(format!("send {:?}", message.shape()?.kind())),
        Event::Accept(stage) => Some(format!("accept stage {}", stage.number)),
        Event::FallBack { .. } => Some("fall back".to_owned()),
        _ => None,
    });
    deeds.next().unwrap_or_else(|| "go on".to_owned())
}
