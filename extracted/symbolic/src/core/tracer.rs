//! Writes down one run, and settles its checks.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use super::message::filled;
use super::script::Script;
use super::{
    Algorithm, Check, Ending, Entry, Event, Function, Key, Outcome, Path, Share, Step, Term,
    TraceError, Tree, Variable, intern,
};

/// The most messages that a run may read.
const MAX_RECEIVES: usize = 12;

/// All that a role can do. It is run once for each combination of outcomes of its checks.
pub fn explore(role: impl Fn(&Tracer) -> Result<Ending, TraceError>) -> Result<Tree, TraceError> {
    let run = |script| {
        let tracer = Tracer::default();
        tracer.0.borrow_mut().script = Some(script);
        let path = tracer.path(role(&tracer)?)?;
        Ok((path, tracer.0.take().script.and_then(Script::advance)))
    };
    let (first, mut next) = run(Script::default())?;
    let mut tree = Tree::from(first);
    while let Some(script) = next {
        let (path, following) = run(script)?;
        tree.merge(&path.entries, path.ending)?;
        next = following;
    }
    Ok(tree)
}

/// The record of one run. A clone writes to the same record.
///
/// The default decides a check by looking at its terms, which suits values that are fully known.
/// Within [`explore`], a check of an unknown value takes all of its outcomes in turn.
#[derive(Clone, Debug, Default)]
pub struct Tracer(Rc<RefCell<Run>>);

#[derive(Debug, Default)]
struct Run {
    script: Option<Script>,
    step: Step,
    entries: Vec<Entry>,
    decided: HashMap<Check, Outcome>,
    stems: Vec<&'static str>,
}

impl Tracer {
    /// The events that follow belong to the step with this label.
    pub fn begin(&self, step: impl std::fmt::Debug) {
        self.0.borrow_mut().step = intern(format!("{step:?}"));
    }

    /// The label of the step that is under way.
    pub fn step(&self) -> Step {
        self.0.borrow().step
    }

    /// Adds an event.
    pub fn note(&self, event: Event) {
        let step = self.step();
        self.0.borrow_mut().entries.push(Entry { step, event });
    }

    /// The events so far.
    pub fn events(&self) -> Vec<Event> {
        let run = self.0.borrow();
        Vec::from_iter(run.entries.iter().map(|entry| entry.event.clone()))
    }

    /// Whether the latest event is a check that failed.
    pub fn has_just_failed(&self) -> bool {
        let run = self.0.borrow();
        (run.entries.last()).is_some_and(|it| matches!(it.event, Event::Check(_, Outcome::Failed)))
    }

    /// The run as a path. Fails if it used the same coins for two encapsulations.
    pub fn path(&self, ending: Ending) -> Result<Path, TraceError> {
        let entries = self.0.borrow().entries.clone();
        let mut used = Vec::new();
        for Entry { step, event } in &entries {
            if let Event::Encapsulate(share) = event {
                let coins = share.secret.arguments().last();
                if used.contains(&coins) {
                    return Err(TraceError::StaleCoins(step));
                }
                used.push(coins);
            }
        }
        Ok(Path { entries, ending })
    }

    /// A variable that the run has not used.
    pub fn variable(&self, stem: &'static str) -> Term {
        let stems = &mut self.0.borrow_mut().stems;
        stems.push(stem);
        let number = stems.iter().filter(|&&used| used == stem).count();
        Variable { stem, number }.into()
    }

    /// Draws the random value with this name.
    pub fn draw(&self, name: impl AsRef<str>) -> Term {
        let value = Term::random(name);
        self.note(Event::Draw(value));
        value
    }

    /// Notes a message that arrives. Fails if the run has read more than any handshake has.
    pub fn receive(&self, message: Term, under: Option<Key>) -> Result<(), TraceError> {
        let is_receive = |entry: &&Entry| matches!(entry.event, Event::Receive { .. });
        if self.0.borrow().entries.iter().filter(is_receive).count() == MAX_RECEIVES {
            return Err(TraceError::Endless(self.step(), MAX_RECEIVES));
        }
        self.note(Event::Receive { message, under });
        Ok(())
    }

    /// A ciphertext for the key, and its shared secret.
    pub fn encapsulate(&self, kem: Algorithm, key: Term, coins: Term) -> (Term, Term) {
        let secret = Function::SharedSecret(kem).of([key, coins]);
        let ciphertext = Function::Ciphertext(kem).of([key, secret]);
        self.note(Event::Encapsulate(Share {
            kem,
            key,
            ciphertext,
            secret,
        }));
        (ciphertext, secret)
    }

    /// The shared secret. As with implicit rejection, a ciphertext for another key gives one too.
    pub fn decapsulate(&self, kem: Algorithm, secret_key: Term, ciphertext: Term) -> Term {
        let key = Function::PublicKey(kem).of([secret_key]);
        let secret = match ciphertext.application() {
            Some((Function::Ciphertext(used), &[to, secret])) if (used, to) == (kem, key) => secret,
            _ => Function::Decapsulate(kem).of([secret_key, ciphertext]),
        };
        self.note(Event::Decapsulate(Share {
            kem,
            key,
            ciphertext,
            secret,
        }));
        secret
    }

    /// The message, which if it is unknown may have any of these shapes.
    pub fn parse(&self, encoded: Term, shapes: &[Term]) -> Option<Term> {
        let known = encoded.layout().map(|_| Outcome::Found(encoded));
        let guess = |pick| Outcome::Found(filled(shapes[pick], &mut |stem| self.variable(stem)));
        found(self.decide(Check::Parse(encoded), known, shapes.len(), guess))
    }

    /// Whether two values are equal.
    pub fn same(&self, a: Term, b: Term) -> bool {
        let known = (a == b).then_some(Outcome::Passed);
        self.decide(Check::Same(a, b), known, 1, |_| Outcome::Passed) == Outcome::Passed
    }

    /// Whether a timestamp is later than another.
    pub fn later(&self, timestamp: Term, than: Term) -> bool {
        self.decide(Check::Later(timestamp, than), None, 1, |_| Outcome::Passed) == Outcome::Passed
    }

    /// The plaintext.
    pub fn open(&self, key: Term, associated: Term, sealed: Term) -> Option<Term> {
        let known = match sealed.application() {
            Some((Function::Seal, &[k, a, plaintext])) if (k, a) == (key, associated) => {
                Some(Outcome::Found(plaintext))
            }
            _ => None,
        };
        let check = Check::Open {
            key,
            associated,
            sealed,
        };
        found(self.decide(check, known, 1, |_| {
            Outcome::Found(self.variable("plaintext"))
        }))
    }

    /// The KEM and the key of a valid chain. An unknown one may be for any of these KEMs, and its
    /// key is then a variable with this stem.
    pub fn verify_chain(
        &self,
        (chain, owner): (Term, Option<Term>),
        kems: &[Algorithm],
        stem: &'static str,
    ) -> Option<(Algorithm, Term)> {
        let known = match chain.application() {
            Some((Function::Certificate(kem), &[_, key])) => Some(Outcome::Certified { kem, key }),
            _ => None,
        };
        let guess = |pick| Outcome::Certified {
            kem: kems[pick],
            key: self.variable(stem),
        };
        match self.decide(Check::Chain { chain, owner }, known, kems.len(), guess) {
            Outcome::Certified { kem, key } => Some((kem, key)),
            _ => None,
        }
    }

    /// Settles a check and notes it. One whose success is not known has so many ways to succeed, and
    /// one to fail. If the run has explored it before, it keeps its outcome, and is no new branch.
    fn decide(
        &self,
        check: Check,
        known: Option<Outcome>,
        successes: usize,
        success: impl FnOnce(usize) -> Outcome,
    ) -> Outcome {
        if let Some(&outcome) = self.0.borrow().decided.get(&check) {
            return outcome;
        }
        let outcome = known.unwrap_or_else(|| {
            let pick = (self.0.borrow_mut().script.as_mut()).map(|it| it.choose(successes + 1));
            (pick.filter(|&pick| pick < successes)).map_or(Outcome::Failed, success)
        });
        if self.0.borrow().script.is_some() {
            self.0.borrow_mut().decided.insert(check, outcome);
        }
        self.note(Event::Check(check, outcome));
        outcome
    }
}

fn found(outcome: Outcome) -> Option<Term> {
    match outcome {
        Outcome::Found(term) => Some(term),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_repeated_check_keeps_its_outcome() {
        let tree = explore(|tracer| {
            let (a, b) = (tracer.variable("nonce"), tracer.variable("nonce"));
            assert_eq!(tracer.same(a, b), tracer.same(a, b));
            Ok(Ending::Complete)
        });
        let lengths = tree.unwrap().paths().into_iter().map(|it| it.entries.len());
        assert!(lengths.eq([1, 1]));
    }

    #[test]
    fn coins_serve_one_encapsulation() {
        let tracer = Tracer::default();
        let encapsulate = |key| {
            tracer.encapsulate("kem", Term::given(key), Term::random("coins"));
            tracer.path(Ending::Complete).map(drop)
        };
        assert_eq!(encapsulate("first"), Ok(()));
        assert_eq!(encapsulate("second"), Err(TraceError::StaleCoins("")));
    }

    #[test]
    fn a_run_that_reads_without_end_is_stopped() {
        let endless = explore(|tracer| {
            loop {
                tracer.receive(tracer.variable("message"), None)?;
            }
        });
        assert_eq!(endless, Err(TraceError::Endless("", MAX_RECEIVES)));
    }
}
