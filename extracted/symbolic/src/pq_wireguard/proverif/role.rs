//! A traced role as a ProVerif process.

use pqwg_spec::handshake::{Role, Step};

use super::scope::{Scope, of_role, spelling};
use super::view::{View, default_psk, hello_field, key_of, keys_ahead, share_number};
use crate::pq_wireguard::tracer::latest;
use crate::pq_wireguard::{
    Check, Entry, Event, Function, Name, Node, Outcome, Setting, Term, Tree,
};
use crate::proverif::layout::{CHANNEL, Definition};
use crate::proverif::syntax::{Block, End, Expr, Guard, Process, Statement, Var};
use crate::proverif::vocabulary::{Vocabulary, list};
use crate::tree::{Branch, Next};

/// The process takes its channel, the name of its run, its own `ssk` and `σ`, and its peer's `spk`.
/// Then come the pre-shared key if one is configured, and an initiator's timestamp.
pub fn definition(
    vocabulary: &Vocabulary,
    role: Role,
    setting: Setting,
    tree: &Tree,
) -> Definition {
    let mut scope = Scope::within(vocabulary);
    let (net, id) = (scope.variable(CHANNEL), scope.variable("id"));
    let other = match role {
        Role::Initiator => Role::Responder,
        Role::Responder => Role::Initiator,
    };
    let psk = setting.configured_psk.then_some(Name::Psk);
    let timestamp = (role == Role::Initiator).then_some(Name::Timestamp);
    let given = |name| (spelling(name), Term::from(name));
    let own = [Name::Ssk(role), Name::Sigma(role)].map(given).into_iter();
    let terms = own
        .chain([(of_role("spk", other), Term::spk(other))])
        .chain(psk.into_iter().chain(timestamp).map(given));
    let mut parameters = vec![net.clone(), id.clone()];
    parameters.extend(terms.map(|(name, term)| scope.introduce(&name, &term)));

    let [spk_i, spk_r] = [Role::Initiator, Role::Responder]
        .map(|role| scope.named(&of_role("spk", role), &Term::spk(role)));
    let psk = psk.map(Term::from).or_else(|| default_psk(tree));
    let psk = psk.map_or(list([]), |psk| scope.named("psk", &psk));
    let mode = if setting.configured_psk {
        "Secret"
    } else {
        "Default"
    };
    let constant = |name: &str| Expr::constant(name.to_lowercase());
    let mut walk = Walk {
        scope,
        net,
        run: id,
        view: View {
            timestamp: timestamp.map(Term::from),
            ..View::default()
        },
        drawn: Vec::new(),
        unsent: Vec::new(),
    };
    let about = [
        constant(&format!("{role:?}")),
        constant(setting.profile.name()),
        constant(&format!("{mode}_psk")),
        Expr::apply("Link", [spk_i, spk_r, psk]),
    ];
    walk.report("start", about);
    Definition {
        comment: format!(
            "The {} in the {} profile, with a {} pre-shared key.",
            format!("{role:?}").to_lowercase(),
            setting.profile.name(),
            mode.to_lowercase(),
        ),
        name: format!("{:?}{mode}{role:?}", setting.profile),
        parameters,
        body: walk.rest(&tree.entries, &tree.next, None),
    }
}

/// One point of one run.
#[derive(Clone)]
struct Walk<'a> {
    scope: Scope<'a>,
    net: Var,
    /// What the run has reported of itself.
    run: Var,
    view: View,
    /// The random values that the attacker cannot yet ask for.
    drawn: Vec<Name>,
    /// The packet of this step. It leaves at its end: the specification hands over a step's packet
    /// and keys together, so no peer can answer before the keys are accepted.
    unsent: Vec<Expr>,
}

impl Walk<'_> {
    /// The process for these entries and what follows, within a block for the step `open`.
    fn rest(mut self, entries: &[Entry], next: &Next<Event>, open: Option<Step>) -> Process {
        for (index, Entry { step, event }) in entries.iter().enumerate() {
            if open != Some(*step) {
                return self.block(*step, &entries[index..], next);
            }
            if let Event::Receive { body, m1 } = event {
                return self.receive([body, m1], |walk| {
                    walk.rest(&entries[index + 1..], next, open)
                });
            }
            self.event(*step, event, next);
        }
        self.flush();
        let end = match next {
            Next::End(Ok(())) => End::Stop("complete".to_owned()),
            Next::End(Err(_)) => End::Stop("abort".to_owned()),
            Next::Branch(branch) => return self.branch(branch, open),
        };
        Process::new(self.scope.take(), end)
    }

    fn block(mut self, step: Step, entries: &[Entry], next: &Next<Event>) -> Process {
        self.flush();
        let deed = match step {
            Step::I1 => "send InitHello",
            Step::R1 => "read InitHello",
            Step::R2 => "send RespHello",
            Step::I2 => "read RespHello",
            Step::R3 => "read InitConf",
        };
        let statements = self.scope.take();
        let block = Block {
            title: format!("{step:?}: {deed}"),
            name: format!("{step:?} {deed}").replace(' ', "_"),
            body: self.rest(entries, next, Some(step)),
        };
        Process::new(statements, End::Block(Box::new(block)))
    }

    fn receive(mut self, [body, m1]: [&Term; 2], then: impl FnOnce(Self) -> Process) -> Process {
        let packet = self.scope.variable("packet");
        (self.scope).push(Statement::In(Expr::Use(self.net.clone()), packet.clone()));
        let parts = [self.scope.unpack("body", body), self.scope.unpack("m1", m1)];
        let guard = Guard::Matches {
            pattern: self.packet(parts),
            value: Expr::Use(packet),
        };
        let statements = self.scope.take();
        Process::new(statements, End::Cases(vec![(guard, then(self))], None))
    }

    fn packet(&self, [body, m1]: [Expr; 2]) -> Expr {
        (self.scope.context).constructor("Packet", [("body", body), ("m1", m1)])
    }

    fn event(&mut self, step: Step, event: &Event, next: &Next<Event>) {
        match event {
            Event::Draw(term) => {
                if let Node::Name(name) = *term.node() {
                    let context = self.context(name);
                    self.scope.fresh(&spelling(name), term, context);
                    self.drawn.push(name);
                }
            }
            Event::Share {
                kem,
                ciphertext,
                secret,
                ..
            } => {
                let number = share_number(step, *kem);
                self.scope.named(&format!("ct{number}"), ciphertext);
                self.scope.named(&format!("shk{number}"), secret);
                self.view.secrets[number - 1] = Some(secret.clone());
            }
            Event::Greeted(timestamp) => {
                self.view.timestamp = Some(timestamp.clone());
                let passed = [self.hello(), self.recall(step)];
                self.report("find_fresh", passed);
                let hello = self.hello();
                self.report("greet", [hello]);
            }
            Event::Store(timestamp) => {
                let stored = [
                    self.handshake(),
                    self.scope.spell(timestamp),
                    self.recall(step),
                ];
                self.report("store", stored);
            }
            Event::Send { body, m1 } => self.send(step, body, m1, next),
            Event::Accept {
                tk_i,
                tk_r,
                exported,
            } => {
                self.report_keys("accept", [tk_i, tk_r, exported]);
            }
            Event::Receive { .. } | Event::Check(..) => {}
        }
    }

    /// What ProVerif tells two random values apart by: the run's link, and the `epk` that it answers
    /// or the timestamp that it sends. Otherwise a secret for a party would be one with the attacker's.
    /// `esk` and `e` need less, and stand in so many terms that more would slow each proof.
    fn context(&mut self, name: Name) -> Vec<Expr> {
        let given = self.view.epk.clone().or(self.view.timestamp.clone());
        match name {
            Name::Esk => Vec::new(),
            Name::E => vec![self.or_none(given.as_ref())],
            _ => vec![Expr::Use(self.run.clone()), self.or_none(given.as_ref())],
        }
    }

    fn send(&mut self, step: Step, body: &Term, m1: &Term, next: &Next<Event>) {
        let parts = [self.scope.named("body", body), self.scope.named("m1", m1)];
        self.unsent.push(self.packet(parts));
        let m1_key = self.or_none(key_of(m1, Function::Mac));
        self.report("stamp", [m1_key]);
        if let Some(ltk) = hello_field(body, "ltk") {
            self.view.epk = hello_field(body, "epk").cloned();
            let sent = [self.hello(), self.or_none(key_of(ltk, Function::Seal))];
            self.report("send_hello", sent);
        }
        // The responder holds only the chaining key here, and that fixes what it will accept.
        if let (Step::R2, Some(keys)) = (step, keys_ahead(next)) {
            self.report_keys("respond", keys.each_ref());
        }
        self.expose();
    }

    /// Lets the attacker ask for each random secret, which is known by what it went into.
    fn expose(&mut self) {
        let View {
            epk,
            secrets: [shk1, shk2, shk3],
            ..
        } = self.view.clone();
        for name in std::mem::take(&mut self.drawn) {
            let (kind, purpose) = match name {
                Name::R(Role::Initiator) => ("Ri", &shk1),
                Name::R(Role::Responder) => ("Rr", &shk3),
                Name::Esk => ("Esk", &epk),
                Name::E => ("E", &shk2),
                _ => continue,
            };
            let what = Expr::apply(kind, [self.or_none(purpose.as_ref())]);
            let row = Expr::apply("Drawn", [what, self.scope.spell(&name.into())]);
            self.scope.push(Statement::Insert(row));
        }
    }

    fn flush(&mut self) {
        for packet in self.unsent.drain(..) {
            (self.scope).push(Statement::Out(Expr::Use(self.net.clone()), packet));
        }
    }

    /// A value that the run lacks is `none`. That is public, so no claim that it is secret holds.
    fn or_none(&mut self, term: Option<&Term>) -> Expr {
        term.map_or(list([]), |term| self.scope.spell(term))
    }

    fn hello(&mut self) -> Expr {
        let View {
            epk,
            timestamp,
            secrets: [shk1, ..],
        } = self.view.clone();
        Expr::apply(
            "Hello",
            [epk, shk1, timestamp].map(|term| self.or_none(term.as_ref())),
        )
    }

    fn handshake(&mut self) -> Expr {
        let [_, later @ ..] = self.view.secrets.clone();
        let [shk2, shk3] = later.map(|term| self.or_none(term.as_ref()));
        Expr::apply("Handshake", [self.hello(), shk2, shk3])
    }

    fn report_keys(&mut self, hook: &str, [tk_i, tk_r, exported]: [&Term; 3]) {
        let keys = [("tk_i", tk_i), ("tk_r", tk_r), ("exported", exported)];
        let keys = keys.map(|(name, key)| self.scope.named(name, key));
        let handshake = self.handshake();
        self.report(hook, [handshake].into_iter().chain(keys));
    }

    /// Calls one of the hand-written functions that raise the run's events.
    fn report(&mut self, hook: &str, arguments: impl IntoIterator<Item = Expr>) {
        let call = Expr::apply(
            hook,
            [Expr::Use(self.run.clone())].into_iter().chain(arguments),
        );
        self.run = self.scope.variable("run");
        self.scope.push(Statement::Call(self.run.clone(), call));
    }

    /// The stored timestamp. The attacker proposes it, and the run reports what it makes of it.
    fn recall(&mut self, step: Step) -> Expr {
        let term = latest(step);
        if self.scope.lookup(&term).is_none() {
            let var = self.scope.introduce("latest", &term);
            (self.scope).push(Statement::In(Expr::Use(self.net.clone()), var));
        }
        self.scope.spell(&term)
    }

    fn operands(&mut self, step: Step, terms: [&Term; 2]) -> [Expr; 2] {
        terms.map(|term| {
            if *term == latest(step) {
                self.recall(step)
            } else {
                self.scope.spell(term)
            }
        })
    }

    /// A check. An outcome that can only abort gets no case, unless the run goes on after a failure,
    /// which would then catch it.
    fn branch(mut self, branch: &Branch<Event>, open: Option<Step>) -> Process {
        let Branch { step, check, arms } = branch;
        let (name, value) = match check {
            Check::Same(a, b) | Check::Later(a, b) => {
                let operands = self.operands(*step, [a, b]);
                return self.comparison(branch, operands, open);
            }
            Check::Parse(body) => ("message", self.scope.spell(body)),
            Check::Open {
                key,
                associated,
                sealed,
            } => {
                let name = match self.scope.lookup(sealed).map(|var| var.name.as_str()) {
                    Some("ltk") => "name",
                    Some("time") => "timestamp",
                    _ => "plaintext",
                };
                let key = self.scope.named("kappa", key);
                let [associated, sealed] = [associated, sealed].map(|term| self.scope.spell(term));
                (name, Expr::apply("open", [key, associated, sealed]))
            }
        };
        let statements = self.scope.take();
        let failure = arm(arms, &Outcome::Failed).filter(|tree| !tree.only_aborts());
        let mut cases = Vec::new();
        for (outcome, tree) in arms {
            if let Outcome::Found(found) = outcome
                && (failure.is_some() || !tree.only_aborts())
            {
                let mut walk = self.clone();
                walk.view.epk = walk.view.epk.or(hello_field(found, "epk").cloned());
                let pattern = walk.scope.unpack(name, found);
                let value = value.clone();
                cases.push((Guard::Matches { pattern, value }, walk.follow(tree, open)));
            }
        }
        let otherwise = failure.map(|tree| Box::new(self.follow(tree, open)));
        Process::new(statements, cases_or_abort(cases, otherwise))
    }

    /// A timestamp that is not later is always reported, since a claim is about that refusal.
    fn comparison(
        mut self,
        branch: &Branch<Event>,
        [a, b]: [Expr; 2],
        open: Option<Step>,
    ) -> Process {
        let statements = self.scope.take();
        let [passed, failed] = [Outcome::Passed, Outcome::Failed].map(|it| arm(&branch.arms, &it));
        let live = |tree: &&Tree| !tree.only_aborts();
        let mut refusing = self.clone();
        let (guard, then, otherwise) = if matches!(branch.check, Check::Later(..)) {
            refusing.report("find_stale", [a.clone(), b.clone()]);
            (Guard::Holds(Expr::apply("later", [a, b])), passed, failed)
        } else if passed.filter(live).is_some() {
            (Guard::Equal(a, b), passed, failed.filter(live))
        } else {
            (Guard::Differ(a, b), failed.filter(live), None)
        };
        let cases = Vec::from_iter(then.map(|tree| (guard, self.follow(tree, open))));
        let otherwise = otherwise.map(|tree| Box::new(refusing.follow(tree, open)));
        Process::new(statements, cases_or_abort(cases, otherwise))
    }

    fn follow(self, tree: &Tree, open: Option<Step>) -> Process {
        self.rest(&tree.entries, &tree.next, open)
    }
}

fn arm<'a>(arms: &'a [(Outcome, Tree)], wanted: &Outcome) -> Option<&'a Tree> {
    (arms.iter()).find_map(|(outcome, tree)| (outcome == wanted).then_some(tree))
}

fn cases_or_abort(cases: Vec<(Guard, Process)>, otherwise: Option<Box<Process>>) -> End {
    if cases.is_empty() {
        End::Stop("abort".to_owned())
    } else {
        End::Cases(cases, otherwise)
    }
}
