//! A role tree as a ProVerif process.

use super::layout::CHANNEL;
use super::run;
use super::scope::Scope;
use super::syntax::{Block, End, Expr, Guard, Process, Statement, Var};
use crate::core::message::content;
use crate::core::{
    Branch, Check, Ending, Entry, Event, Key, Next, Outcome, Position, Role, Step, Term, Tree,
};

/// The name of a message that may turn out to be one of several.
const UNDECIDED: &str = "message";

/// The parameters and the body of the process.
pub fn process(mut scope: Scope, role: &Role, start: &[Event]) -> (Vec<Var>, Process) {
    let net = scope.variable(CHANNEL);
    let mut parameters = vec![net.clone(), scope.introduce_as("id", run())];
    parameters.extend(role.parameters.iter().map(|&term| scope.introduce(term)));
    let mut walk = Walk {
        scope,
        net,
        past: Vec::new(),
        log: Term::log([]),
        unsent: Vec::new(),
    };
    let Tree { entries, next } = &role.tree;
    for event in start {
        walk.event(event, next);
    }
    (parameters, walk.rest(entries, next, None))
}

/// One point of one run.
#[derive(Clone)]
struct Walk<'a> {
    scope: Scope<'a>,
    net: Var,
    past: Vec<Entry>,
    /// The messages that the next session identifier will hold.
    log: Term,
    /// The messages of this step. They leave at its end: the specification hands over a step's
    /// messages and keys together, so no peer can answer before the keys are accepted.
    unsent: Vec<Expr>,
}

impl Walk<'_> {
    /// The process for these entries and what follows, within a block for the step `open`. Each
    /// step, each receive and each turn begins a block.
    fn rest(mut self, entries: &[Entry], next: &Next, mut open: Option<Step>) -> Process {
        for (index, entry) in entries.iter().enumerate() {
            if is_silent(&entry.event) {
                continue;
            }
            if open != Some(entry.step) || matches!(entry.event, Event::Receive { .. }) {
                return self.block(&entries[index..], next);
            }
            open = self.entry(entry, next);
        }
        self.flush();
        let end = match next {
            Next::End(Ending::Complete) => End::Stop("complete".to_owned()),
            Next::End(_) => abort(),
            Next::Branch(branch) => return self.branch(branch, open),
        };
        Process::new(self.scope.take(), end)
    }

    fn block(mut self, entries: &[Entry], next: &Next) -> Process {
        self.flush();
        if matches!(entries[0].event, Event::Receive { .. }) {
            self.scope.expr(self.log);
        }
        let statements = self.scope.take();
        let past = &self.past;
        let qualifiers = (self.scope.printer.model.qualifiers)(&Position {
            past,
            entries,
            next,
        });
        let (step, deed) = (entries[0].step, self.deed(entries, next));
        let words = [vec![step.to_owned(), deed.clone()], qualifiers].concat();
        let open = self.entry(&entries[0], next);
        let block = Block {
            title: format!("{step}: {deed}"),
            name: words.join(" ").replace(' ', "_"),
            body: self.rest(&entries[1..], next, open),
        };
        Process::new(statements, End::Block(Box::new(block)))
    }

    /// The first thing of note in a step, in a few words.
    fn deed(&self, entries: &[Entry], next: &Next) -> String {
        let mut step = entries.iter().take_while(|it| it.step == entries[0].step);
        let deed = step.find_map(|entry| match &entry.event {
            Event::Generate(_) => Some("start".to_owned()),
            Event::Receive { .. } => Some(format!("read {}", kinds(next).join(" or "))),
            Event::Send { message, .. } => Some(format!("send {}", content(*message).kind()?)),
            Event::Accept(stage) => Some(format!("accept stage {}", stage.number)),
            Event::Report(name, _) if self.is_turn(&entry.event) => Some(name.replace('_', " ")),
            _ => None,
        });
        deed.unwrap_or_else(|| "go on".to_owned())
    }

    fn is_turn(&self, event: &Event) -> bool {
        matches!(event, Event::Report(name, _) if self.scope.printer.model.turns.contains(name))
    }

    /// Writes the entry, and returns the step whose block may go on after it.
    fn entry(&mut self, entry: &Entry, next: &Next) -> Option<Step> {
        self.past.push(entry.clone());
        self.event(&entry.event, next);
        (!self.is_turn(&entry.event)).then_some(entry.step)
    }

    fn event(&mut self, event: &Event, next: &Next) {
        match *event {
            Event::Receive { message, under } => self.receive(message, under, next),
            Event::Send { message, under } => self.send(message, under),
            Event::Accept(stage) => self.log = stage.log,
            Event::Load(kept) => self.scope.unread.push((self.net.clone(), kept)),
            Event::Report(name, ref values) => self.report(name, values),
            Event::Let(term) => drop(self.scope.expr(term)),
            _ => {}
        }
    }

    fn flush(&mut self) {
        for message in self.unsent.drain(..) {
            (self.scope).push(Statement::Out(Expr::Use(self.net.clone()), message));
        }
    }

    fn report(&mut self, name: &str, values: &[Term]) {
        let model = &self.scope.printer.model;
        let statement = if model.tables.contains(&name) {
            Statement::Insert(Expr::apply(name, self.scope.exprs(values)))
        } else if model.events.contains(&name) {
            Statement::Event(Expr::apply(name, self.scope.exprs(values)))
        } else {
            let call = Expr::apply(name, self.scope.exprs(&[&[run()], values].concat()));
            Statement::Call(self.scope.introduce_as("run", run()), call)
        };
        self.scope.push(statement);
    }

    fn keyed(&mut self, operation: &str, key: Key, content: Expr) -> Expr {
        let key = self.scope.exprs(&[Term::constant(key.suite), key.secret]);
        Expr::apply(operation, key.into_iter().chain([content]))
    }

    fn receive(&mut self, message: Term, under: Option<Key>, next: &Next) {
        let mut names = Vec::from_iter(parsed(next).map(|(it, _)| self.scope.names.given(it)));
        names.dedup();
        let name = match names[..] {
            [Some(name)] => name,
            _ => UNDECIDED,
        };
        let net = Expr::Use(self.net.clone());
        let var = self.scope.introduce_as(name, message);
        if let Some(key) = under {
            let record = self.scope.variable("record");
            self.scope.push(Statement::In(net, record.clone()));
            let opened = self.keyed("open", key, Expr::Use(record));
            self.scope.push(Statement::Call(var, opened));
        } else {
            self.scope.push(Statement::In(net, var));
        }
        self.log = self.log.append(message);
    }

    /// A message that is sent a second time is built again, so that its step depends on no other.
    fn send(&mut self, message: Term, under: Option<Key>) {
        let mut sent = if message.layout().is_some() {
            self.scope.anew(message)
        } else {
            self.scope.expr(message)
        };
        if let Some(key) = under {
            sent = self.keyed("seal", key, sent);
        }
        self.scope
            .printer
            .vocabulary
            .note_sent(message, under.is_some());
        self.unsent.push(sent);
        self.log = self.log.append(message);
    }

    /// A check. An outcome that can only abort gets no case, unless the run goes on after a failure,
    /// which would then catch it.
    fn branch(mut self, branch: &Branch, open: Option<Step>) -> Process {
        let operands = match branch.check {
            Check::Chain { chain, owner } => Vec::from_iter(owner.into_iter().chain([chain])),
            check => Event::Check(check, Outcome::Passed).terms(),
        };
        let operands = self.scope.exprs(&operands);
        let statements = self.scope.take();
        let failure = branch
            .live()
            .find(|(outcome, _)| *outcome == Outcome::Failed);
        let goes_on = |event: &Event| matches!(event, Event::Send { .. } | Event::Accept(_));
        let ways = branch
            .arms
            .iter()
            .filter(|(_, tree)| tree.reaches(&goes_on));
        let open = open.filter(|_| ways.count() <= 1);
        let follow = |mut walk: Self, (outcome, tree): &(Outcome, Tree)| {
            walk.past.push(branch.entry(*outcome));
            walk.rest(&tree.entries, &tree.next, open)
        };
        if let (Check::Same(..), Some(arm), 1) = (branch.check, failure, branch.live().count()) {
            let guard = Guard::Differ(operands[0].clone(), operands[1].clone());
            return Process::new(
                statements,
                End::Cases(vec![(guard, follow(self, arm))], None),
            );
        }
        let mut cases = Vec::new();
        for arm @ (outcome, tree) in &branch.arms {
            if *outcome != Outcome::Failed && (failure.is_some() || !tree.only_aborts()) {
                let mut walk = self.clone();
                let guard = walk.guard(branch.check, *outcome, operands.clone());
                cases.push((guard, follow(walk, arm)));
            }
        }
        let end = if cases.is_empty() {
            abort()
        } else {
            End::Cases(cases, failure.map(|arm| Box::new(follow(self, arm))))
        };
        Process::new(statements, end)
    }

    fn guard(&mut self, check: Check, outcome: Outcome, mut operands: Vec<Expr>) -> Guard {
        let (found, value) = match (check, outcome) {
            (Check::Parse(message), Outcome::Found(found)) => {
                let pattern = self.scope.pattern(found);
                let value = operands.remove(0);
                if matches!(&value, Expr::Use(var) if var.name == UNDECIDED)
                    && let Some(name) = self.scope.names.given(found)
                {
                    self.scope.bind(name, message, value.clone());
                }
                return Guard::Matches { pattern, value };
            }
            (_, Outcome::Found(plaintext)) => (plaintext, Expr::apply("open", operands)),
            (_, Outcome::Certified { kem, key }) => {
                let function = ["verify_chain", "verify_server_chain"][operands.len() - 1];
                operands.insert(operands.len() - 1, Expr::constant(kem));
                (key, Expr::apply(function, operands))
            }
            (Check::Later(..), _) => return Guard::Holds(Expr::apply("later", operands)),
            _ => return Guard::Equal(operands.remove(0), operands.remove(0)),
        };
        let pattern = self.scope.pattern(found);
        Guard::Matches { pattern, value }
    }
}

fn abort() -> End {
    End::Stop("abort".to_owned())
}

/// Whether the event has no line of its own. Unless the protocol says otherwise, a random value is
/// drawn where it is first used, so that ProVerif can tell from the value which way its run went.
fn is_silent(event: &Event) -> bool {
    matches!(
        event,
        Event::Draw(_) | Event::Encapsulate(_) | Event::Decapsulate(_)
    )
}

/// The messages that the run goes on with, and how, if it is about to parse one.
fn parsed(next: &Next) -> impl Iterator<Item = (Term, &Tree)> {
    let branch = match next {
        Next::Branch(branch) if matches!(branch.check, Check::Parse(_)) => Some(branch),
        _ => None,
    };
    let arms = branch.into_iter().flat_map(Branch::live);
    arms.filter_map(|(outcome, tree)| match outcome {
        Outcome::Found(message) => Some((*message, tree)),
        _ => None,
    })
}

/// Their kinds. For an envelope, those of the messages in it.
fn kinds(next: &Next) -> Vec<&'static str> {
    let mut all = Vec::new();
    for (message, tree) in parsed(next) {
        let is_envelope = matches!(&tree.next, Next::Branch(Branch { check: Check::Parse(inner), .. })
            if message.arguments().contains(inner));
        if is_envelope {
            all.extend(kinds(&tree.next));
        } else {
            all.extend(message.kind());
        }
    }
    all.dedup();
    all
}
