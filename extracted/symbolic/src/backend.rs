//! The specification's primitives, on terms.

use std::cell::RefCell;
use std::rc::Rc;

use kemtls_spec::algorithms::{Kem, Suite};
use kemtls_spec::error::{Alert, Error};
use kemtls_spec::handshake::{CertifiedKey, Identity, Label, Message, Primitives, Role};

use crate::script::Script;
use crate::shape::{to_message, to_term};
use crate::{Check, Event, Function, Inputs, Name, Outcome, Shape, Term, Variable};

/// Primitives that build terms, and note each check and each new secret of one run.
///
/// The default decides a check by looking at its terms, which suits values that are fully known.
/// The tracer has each check take all of its outcomes in turn.
#[derive(Debug, Default)]
pub struct Terms {
    unknowns: Option<Rc<Unknowns>>,
    script: RefCell<Script>,
    events: RefCell<Vec<Event>>,
    decided: RefCell<Vec<(Check, Outcome)>>,
    stems: RefCell<Vec<&'static str>>,
}

/// What an unknown message or chain can turn out to be.
#[derive(Clone, Debug)]
pub(crate) struct Unknowns {
    pub shapes: Vec<Shape>,
    pub certified: Vec<Kem>,
}

impl From<&Inputs> for Unknowns {
    fn from(inputs: &Inputs) -> Self {
        Self {
            shapes: inputs.shapes(),
            certified: inputs.certified.clone(),
        }
    }
}

/// A party's long-term key and a valid certificate for it.
pub fn identity(name: &str, kem: Kem) -> Identity<Terms> {
    let (public, key) = key_pair(kem, &Name::LongTermSeed(name.to_owned()).into());
    let chain = Term::apply(Function::Certificate(kem), &[&Term::public(name), &public]);
    Identity { chain, kem, key }
}

fn key_pair(kem: Kem, seed: &Term) -> (Term, Term) {
    let secret = Term::apply(Function::SecretKey(kem), &[seed]);
    (Term::apply(Function::PublicKey(kem), &[&secret]), secret)
}

/// The KEM equation: the secret in a ciphertext that was made for this key, with this key's KEM.
fn open_ciphertext<'a>(key: &Term, ciphertext: &'a Term) -> Option<&'a Term> {
    let (&Function::Ciphertext(kem), [public, shared]) =
        (ciphertext.function()?, ciphertext.arguments())
    else {
        return None;
    };
    (*public == Term::apply(Function::PublicKey(kem), &[key])).then_some(shared)
}

/// The outcome that a check has on known terms.
fn evaluate(check: &Check) -> Outcome {
    let passes_if = |holds| {
        if holds {
            Outcome::Passed
        } else {
            Outcome::Failed
        }
    };
    match check {
        Check::Parse(encoded) if encoded.shape().is_some() => Outcome::Parsed(encoded.clone()),
        Check::Parse(_) => Outcome::Failed,
        Check::Same(a, b) => passes_if(a == b),
        Check::Mac { expected, tag } => passes_if(expected == tag),
        Check::Chain { chain, .. } => match (chain.function(), chain.arguments()) {
            (Some(&Function::Certificate(kem)), [_, key]) => Outcome::Certified {
                kem,
                key: key.clone(),
            },
            _ => Outcome::Failed,
        },
    }
}

impl Terms {
    /// Primitives whose checks have the outcomes that the script picks.
    pub(crate) fn scripted(unknowns: Rc<Unknowns>, script: Script) -> Self {
        Self {
            unknowns: Some(unknowns),
            script: RefCell::new(script),
            ..Self::default()
        }
    }

    /// The decisions that the run has made.
    pub(crate) fn into_script(self) -> Script {
        self.script.into_inner()
    }

    /// The checks and new secrets since the last call.
    pub(crate) fn take_events(&self) -> Vec<Event> {
        self.events.take()
    }

    /// A variable that the run has not used.
    pub(crate) fn variable(&self, stem: &'static str) -> Term {
        let mut stems = self.stems.borrow_mut();
        stems.push(stem);
        let number = stems.iter().filter(|&&used| used == stem).count();
        Variable { stem, number }.into()
    }

    /// Settles a check and notes it. In a trace, a check that the run has made before keeps its
    /// outcome, and is no new branch.
    fn decide(&self, check: Check) -> Outcome {
        let outcome = match &self.unknowns {
            None => evaluate(&check),
            Some(unknowns) => {
                let mut decided = self.decided.borrow_mut();
                if let Some((_, outcome)) = decided.iter().find(|(earlier, _)| *earlier == check) {
                    return outcome.clone();
                }
                let outcome = self.explore(unknowns, &check);
                decided.push((check.clone(), outcome.clone()));
                outcome
            }
        };
        self.events
            .borrow_mut()
            .push(Event::Check(check, outcome.clone()));
        outcome
    }

    /// The script's pick among the ways in which the check can succeed, and failure.
    fn explore(&self, unknowns: &Unknowns, check: &Check) -> Outcome {
        let success = match (check, evaluate(check)) {
            (Check::Parse(_), Outcome::Failed) => self
                .pick(&unknowns.shapes)
                .map(|shape| Outcome::Parsed(to_term(&shape.fill(|stem| self.variable(stem))))),
            (Check::Chain { owner, .. }, Outcome::Failed) => {
                let stem = match owner {
                    Role::Client => "pk_C",
                    Role::Server => "pk_S",
                };
                self.pick(&unknowns.certified)
                    .map(|&kem| Outcome::Certified {
                        kem,
                        key: self.variable(stem),
                    })
            }
            (Check::Parse(_) | Check::Chain { .. }, known) => self.pick(&[known]).cloned(),
            (Check::Same(..) | Check::Mac { .. }, _) => self.pick(&[Outcome::Passed]).cloned(),
        };
        success.unwrap_or(Outcome::Failed)
    }

    /// One of the successes, or none for the failure that every check can also end in.
    fn pick<'a, T>(&self, successes: &'a [T]) -> Option<&'a T> {
        successes.get(self.script.borrow_mut().choose(successes.len() + 1))
    }
}

impl Primitives for Terms {
    type Value = Term;
    type Secret = Term;
    type SecretKey = Term;
    type Chain = Term;
    type Transcript = (Suite, Vec<Term>);

    fn encode(&self, message: &Message<Self>) -> Result<Term, Error> {
        Ok(to_term(message))
    }

    fn parse(&self, encoded: &Term) -> Result<Message<Self>, Error> {
        match self.decide(Check::Parse(encoded.clone())) {
            Outcome::Parsed(pattern) => to_message(&pattern),
            _ => None,
        }
        .ok_or_else(|| Error::refused(Alert::DECODE_ERROR, "the message does not parse"))
    }

    fn same(&self, a: &Term, b: &Term) -> bool {
        self.decide(Check::Same(a.clone(), b.clone())) == Outcome::Passed
    }

    fn generate(&self, kem: Kem, seed: &Term) -> Result<(Term, Term), Error> {
        let (public, secret) = key_pair(kem, seed);
        self.events
            .borrow_mut()
            .push(Event::EphemeralKey(secret.clone()));
        Ok((public, secret))
    }

    fn encapsulate(&self, kem: Kem, key: &Term, coins: &Term) -> Result<(Term, Term), Error> {
        let shared = Term::apply(Function::SharedSecret(kem), &[key, coins]);
        self.events
            .borrow_mut()
            .push(Event::NewSecret(shared.clone()));
        Ok((
            Term::apply(Function::Ciphertext(kem), &[key, &shared]),
            shared,
        ))
    }

    fn decapsulate(&self, key: &Term, ciphertext: &Term) -> Result<Term, Error> {
        Ok(match open_ciphertext(key, ciphertext) {
            Some(shared) => shared.clone(),
            None => Term::apply(Function::Decapsulate, &[key, ciphertext]),
        })
    }

    fn verify_chain(&self, owner: Role, chain: &Term) -> Result<CertifiedKey<Term>, Error> {
        match self.decide(Check::Chain {
            owner,
            chain: chain.clone(),
        }) {
            Outcome::Certified { kem, key } => Ok(CertifiedKey { kem, key }),
            _ => Err(Error::refused(
                Alert::BAD_CERTIFICATE,
                "the chain is not valid",
            )),
        }
    }

    fn certificate_hash(&self, chain: &Term) -> Term {
        Term::apply(Function::CertificateHash, &[chain])
    }

    fn transcript(&self, suite: Suite) -> Self::Transcript {
        (suite, Vec::new())
    }

    fn absorb(&self, (_, messages): &mut Self::Transcript, encoded: &Term) {
        messages.push(encoded.clone());
    }

    fn digest(&self, (suite, messages): &Self::Transcript) -> Term {
        Term::apply_to(Function::Hash(*suite), messages.clone())
    }

    fn extract(&self, suite: Suite, salt: Option<&Term>, secret: Option<&Term>) -> Term {
        let zero = Name::Zero.into();
        Term::apply(
            Function::Extract(suite),
            &[salt.unwrap_or(&zero), secret.unwrap_or(&zero)],
        )
    }

    fn expand(&self, suite: Suite, secret: &Term, label: Label, context: Option<&Term>) -> Term {
        let context = context.cloned().unwrap_or_else(|| Name::Empty.into());
        Term::apply(Function::Expand(suite, label.text()), &[secret, &context])
    }

    fn mac(&self, suite: Suite, key: &Term, digest: &Term) -> Term {
        Term::apply(Function::Mac(suite), &[key, digest])
    }

    fn verify_mac(&self, suite: Suite, key: &Term, digest: &Term, tag: &Term) -> bool {
        let expected = self.mac(suite, key, digest);
        self.decide(Check::Mac {
            expected,
            tag: tag.clone(),
        }) == Outcome::Passed
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_repeated_check_keeps_its_outcome() {
        let unknowns = Rc::new(Unknowns {
            shapes: vec![],
            certified: vec![],
        });
        let mut answers = Vec::new();
        let mut next = Some(Script::default());
        while let Some(script) = next {
            let terms = Terms::scripted(Rc::clone(&unknowns), script);
            let (a, b) = (terms.variable("nonce"), terms.variable("nonce"));
            answers.push([terms.same(&a, &b), terms.same(&a, &b)]);
            assert_eq!(terms.take_events().len(), 1);
            next = terms.into_script().advance();
        }
        assert_eq!(answers, [[true, true], [false, false]]);
    }
}
