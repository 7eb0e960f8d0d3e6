//! The specification's primitives, on terms.

use std::array;
use std::cell::RefCell;

use pqwg_spec::error::Error;
use pqwg_spec::handshake::{InitConf, InitHello, Message, Part, Primitives, RespHello, Role};

use super::{Check, Event, Function, Kem, Kind, Node, Outcome, Term};
use crate::Variable;
use crate::script::Script;

/// Primitives that build terms, and note each check and each shared secret of one run.
///
/// The default decides a check by looking at its terms, which suits values that are fully known.
/// The tracer has each check take all of its outcomes in turn.
#[derive(Debug, Default)]
pub struct Terms {
    events: RefCell<Vec<Event>>,
    explorer: Option<RefCell<Explorer>>,
}

/// Gives checks on unknown values the outcomes that a script picks.
#[derive(Debug, Default)]
struct Explorer {
    script: Script,
    decided: Vec<(Check, Outcome)>,
    stems: Vec<&'static str>,
}

impl Explorer {
    fn variable(&mut self, stem: &'static str) -> Term {
        self.stems.push(stem);
        let number = self.stems.iter().filter(|&&used| used == stem).count();
        Node::Variable(Variable { stem, number }).into()
    }

    /// The script's pick among the ways in which the check can succeed, and failure.
    fn explore(&mut self, check: &Check) -> Outcome {
        let known = evaluate(check);
        if known != Outcome::Failed {
            return known;
        }
        let successes = match check {
            Check::Parse(_) => Kind::ALL.len(),
            Check::Same(..) | Check::Later(..) | Check::Open { .. } => 1,
        };
        let pick = self.script.choose(successes + 1);
        match check {
            _ if pick == successes => Outcome::Failed,
            Check::Same(..) | Check::Later(..) => Outcome::Passed,
            Check::Open { .. } => Outcome::Found(self.variable("plaintext")),
            Check::Parse(_) => {
                let kind = Kind::ALL[pick];
                let fields = kind.fields().iter().map(|field| self.variable(field));
                Outcome::Found(Node::Apply(Function::Message(kind), fields.collect()).into())
            }
        }
    }
}

/// The outcome that a check has on known terms.
fn evaluate(check: &Check) -> Outcome {
    match check {
        Check::Parse(encoded) => match encoded.node() {
            Node::Apply(Function::Message(_), _) => Outcome::Found(encoded.clone()),
            _ => Outcome::Failed,
        },
        Check::Same(a, b) if a == b => Outcome::Passed,
        Check::Same(..) | Check::Later(..) => Outcome::Failed,
        Check::Open {
            key,
            associated,
            sealed,
        } => match sealed.arguments_of(Function::Seal) {
            Some([k, a, plaintext]) if (k, a) == (key, associated) => {
                Outcome::Found(plaintext.clone())
            }
            _ => Outcome::Failed,
        },
    }
}

fn to_term(part: &Part<'_, Terms>) -> Term {
    match *part {
        Part::Label(text) => Node::Label(text).into(),
        Part::Value(term) | Part::Secret(term) | Part::PublicKey(term) => term.clone(),
        Part::Xor(a, b) if *b == Term::spk(Role::Initiator) => Term::apply(Function::Xor, &[b, a]),
        Part::Xor(a, b) => Term::apply(Function::Xor, &[a, b]),
    }
}

impl Terms {
    /// Primitives whose checks have the outcomes that the script picks.
    pub(super) fn scripted(script: Script) -> Self {
        let explorer = Explorer {
            script,
            ..Explorer::default()
        };
        Self {
            explorer: Some(explorer.into()),
            ..Self::default()
        }
    }

    /// The decisions that the run has made.
    pub(super) fn into_script(self) -> Script {
        self.explorer.unwrap_or_default().into_inner().script
    }

    /// The checks and shared secrets since the last call.
    pub(super) fn take_events(&self) -> Vec<Event> {
        self.events.take()
    }

    /// In a trace, a check that the run has made before keeps its outcome, and is no new branch.
    fn decide(&self, check: Check) -> Outcome {
        let outcome = match self.explorer.as_ref().map(RefCell::borrow_mut) {
            None => evaluate(&check),
            Some(mut explorer) => {
                if let Some((_, outcome)) = explorer.decided.iter().find(|(made, _)| *made == check)
                {
                    return outcome.clone();
                }
                let outcome = explorer.explore(&check);
                explorer.decided.push((check.clone(), outcome.clone()));
                outcome
            }
        };
        (self.events.borrow_mut()).push(Event::Check(check, outcome.clone()));
        outcome
    }

    fn note_share(&self, kem: Kem, key: &Term, ciphertext: &Term, secret: &Term) {
        self.events.borrow_mut().push(Event::Share {
            kem,
            key: key.clone(),
            ciphertext: ciphertext.clone(),
            secret: secret.clone(),
        });
    }

    fn share(&self, kem: Kem, key: &Term, coins: &Term) -> (Term, Term) {
        let ciphertext = Term::apply(Function::Ciphertext(kem), &[key, coins]);
        let secret = Term::apply(Function::SharedSecret(kem), &[key, coins]);
        self.note_share(kem, key, &ciphertext, &secret);
        (ciphertext, secret)
    }

    fn recover(&self, kem: Kem, secret_key: &Term, ciphertext: &Term) -> Term {
        let own = Term::apply(Function::PublicKey(kem), &[secret_key]);
        let secret = match ciphertext.arguments_of(Function::Ciphertext(kem)) {
            Some([key, coins]) if *key == own => {
                Term::apply(Function::SharedSecret(kem), &[key, coins])
            }
            _ => Term::apply(Function::Decapsulate(kem), &[secret_key, ciphertext]),
        };
        self.note_share(kem, &own, ciphertext, &secret);
        secret
    }
}

impl Primitives for Terms {
    type Value = Term;
    type Secret = Term;
    type PublicKey = Term;
    type SecretKey = Term;
    type EphemeralKey = Term;

    fn encode(&self, message: &Message<Self>) -> Term {
        let (kind, fields) = match message {
            Message::InitHello(InitHello {
                sid_i,
                epk,
                ct1,
                ltk,
                time,
            }) => (Kind::InitHello, vec![sid_i, epk, ct1, ltk, time]),
            Message::RespHello(RespHello {
                sid_r,
                sid_i,
                ct2,
                ct3,
                zero,
            }) => (Kind::RespHello, vec![sid_r, sid_i, ct2, ct3, zero]),
            Message::InitConf(InitConf { sid_i, sid_r, conf }) => {
                (Kind::InitConf, vec![sid_i, sid_r, conf])
            }
        };
        Term::apply(Function::Message(kind), &fields)
    }

    fn parse(&self, encoded: &Term) -> Result<Message<Self>, Error> {
        let Outcome::Found(message) = self.decide(Check::Parse(encoded.clone())) else {
            return Err(Error::Malformed);
        };
        let Node::Apply(Function::Message(kind), fields) = message.node() else {
            return Err(Error::Malformed);
        };
        let mut fields = fields.iter().cloned();
        let mut next = || fields.next().ok_or(Error::Malformed);
        Ok(match kind {
            Kind::InitHello => Message::InitHello(InitHello {
                sid_i: next()?,
                epk: next()?,
                ct1: next()?,
                ltk: next()?,
                time: next()?,
            }),
            Kind::RespHello => Message::RespHello(RespHello {
                sid_r: next()?,
                sid_i: next()?,
                ct2: next()?,
                ct3: next()?,
                zero: next()?,
            }),
            Kind::InitConf => Message::InitConf(InitConf {
                sid_i: next()?,
                sid_r: next()?,
                conf: next()?,
            }),
        })
    }

    fn same(&self, a: &Term, b: &Term) -> bool {
        self.decide(Check::Same(a.clone(), b.clone())) == Outcome::Passed
    }

    fn later(&self, timestamp: &Term, than: &Term) -> bool {
        self.decide(Check::Later(timestamp.clone(), than.clone())) == Outcome::Passed
    }

    fn encapsulate(&self, key: &Term, coins: &Term) -> Result<(Term, Term), Error> {
        Ok(self.share(Kem::LongTerm, key, coins))
    }

    fn decapsulate(&self, key: &Term, ciphertext: &Term) -> Result<Term, Error> {
        Ok(self.recover(Kem::LongTerm, key, ciphertext))
    }

    fn generate_ephemeral(&self, seed: &Term) -> (Term, Term) {
        let epk = Term::apply(Function::PublicKey(Kem::Ephemeral), &[seed]);
        (epk, seed.clone())
    }

    fn encapsulate_ephemeral(&self, key: &Term, coins: &Term) -> Result<(Term, Term), Error> {
        Ok(self.share(Kem::Ephemeral, key, coins))
    }

    fn decapsulate_ephemeral(&self, key: Term, ciphertext: &Term) -> Result<Term, Error> {
        Ok(self.recover(Kem::Ephemeral, &key, ciphertext))
    }

    fn hash(&self, parts: &[Part<'_, Self>]) -> Term {
        Node::Apply(Function::Hash, parts.iter().map(to_term).collect()).into()
    }

    fn hash_to_key(&self, parts: &[Part<'_, Self>]) -> Term {
        self.hash(parts)
    }

    fn kdf<const N: usize>(&self, key: &Term, input: &[Part<'_, Self>]) -> [Term; N] {
        let mut arguments = vec![key.clone()];
        arguments.extend(input.iter().map(to_term));
        array::from_fn(|index| Node::Apply(Function::Kdf(index + 1), arguments.clone()).into())
    }

    fn mac(&self, key: &Term, encoded: &Term) -> Term {
        Term::apply(Function::Mac, &[key, encoded])
    }

    fn seal(&self, key: &Term, associated: &Term, plaintext: Option<&Term>) -> Term {
        let arguments: Vec<_> = [key, associated].into_iter().chain(plaintext).collect();
        Term::apply(Function::Seal, &arguments)
    }

    fn open(&self, key: &Term, associated: &Term, sealed: &Term) -> Option<Term> {
        match self.decide(Check::Open {
            key: key.clone(),
            associated: associated.clone(),
            sealed: sealed.clone(),
        }) {
            Outcome::Found(plaintext) => Some(plaintext),
            Outcome::Passed | Outcome::Failed => None,
        }
    }
}
