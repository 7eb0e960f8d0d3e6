//! The bytes of the terms of one path.

use std::cell::RefCell;
use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use kemtls_symbolic::core::{
    Decapsulation, Event, Function, Node, Outcome, Path, Substitution, Term,
};
use message_fields::{Kind, Part};

/// The function that takes a valid chain to its key.
pub const CERTIFIED_KEY: Function = Function::Declared("certified_key");

/// A protocol's primitives on bytes. A secret key is held as its seed.
pub trait Real: Sized {
    /// A value with no parts, which the path leaves free.
    fn value(&self, leaf: Term, within: &Evaluation<'_, Self>) -> Vec<u8>;

    fn apply(
        &self,
        function: Function,
        arguments: &[Term],
        within: &Evaluation<'_, Self>,
    ) -> Vec<u8>;
}

pub struct Evaluation<'a, R> {
    real: &'a R,
    pub path: &'a Path,
    solution: Substitution,
    /// For a free variable that goes into a KEM, a value that is well formed.
    samples: HashMap<Term, Term>,
    known: RefCell<HashMap<Term, Vec<u8>>>,
}

impl<'a, R: Real> Evaluation<'a, R> {
    /// None if no messages pass the path's checks.
    pub fn of(real: &'a R, path: &'a Path) -> Option<Self> {
        let solution = Substitution::of(&path.entries, Decapsulation::Total)?;
        let mut samples = HashMap::new();
        for event in path.events() {
            let (variable, sample) = match *event {
                Event::Check(_, Outcome::Certified { key, .. }) => {
                    (key, CERTIFIED_KEY.of([event.terms()[0]]))
                }
                Event::Encapsulate(share) => {
                    let seed = Term::random("seed_of_the_peer");
                    (share.key, Function::PublicKey(share.kem).of([seed]))
                }
                Event::Decapsulate(share) => {
                    let inputs = [share.key, Term::random("coins_of_the_peer")];
                    let secret = Function::SharedSecret(share.kem).of(inputs);
                    (
                        share.ciphertext,
                        Function::Ciphertext(share.kem).of([share.key, secret]),
                    )
                }
                _ => continue,
            };
            samples.entry(variable).or_insert(sample);
        }
        Some(Self {
            real,
            path,
            solution,
            samples,
            known: RefCell::default(),
        })
    }

    /// The term, with what the path's checks say of its variables.
    pub fn solved(&self, term: Term) -> Term {
        if term.is_variable() {
            self.solution.apply(term)
        } else {
            term
        }
    }

    pub fn bytes(&self, term: Term) -> Vec<u8> {
        let term = self.solved(term);
        if let Some(bytes) = self.known.borrow().get(&term) {
            return bytes.clone();
        }
        let bytes = match (term.application(), self.samples.get(&term)) {
            (Some((function, arguments)), _) => self.real.apply(function, arguments, self),
            (None, Some(&sample)) => self.bytes(sample),
            (None, None) => self.real.value(term, self),
        };
        self.known.borrow_mut().insert(term, bytes.clone());
        bytes
    }

    /// The message, for a specification whose messages on bytes have this kind.
    pub fn part(&self, kind: &Kind, term: Term) -> Part<u8> {
        let term = self.solved(term);
        let items = |kind| {
            term.arguments()
                .iter()
                .map(move |&item| self.part(kind, item))
        };
        match (kind, term.node()) {
            (Kind::List(Kind::Value), _) => {
                Part::List(self.bytes(term).into_iter().map(Part::Value).collect())
            }
            (_, Node::Constant(name)) => Part::Choice(name),
            (Kind::Optional(kind), _) => Part::Optional(items(kind).next().map(Box::new)),
            (Kind::List(kind), Node::Apply(Function::List, _)) => Part::List(items(kind).collect()),
            // A chain of one certificate.
            (Kind::List(kind), _) => Part::List(vec![self.part(kind, term)]),
            (Kind::Record(layout), _) => {
                let fields = layout.fields.iter().zip(term.arguments());
                Part::Record(
                    layout,
                    fields
                        .map(|(it, &value)| self.part(&it.kind, value))
                        .collect(),
                )
            }
            (Kind::OneOf(kinds), _) => {
                let fits =
                    |kind: &&Kind| matches!(kind, Kind::Record(it) if Some(it.name) == term.kind());
                self.part(kinds.iter().find(fits).unwrap(), term)
            }
            _ => panic!("{term} is no {kind:?}"),
        }
    }

    /// The messages that the run is given.
    pub fn received(&self) -> impl Iterator<Item = Term> {
        self.path.events().filter_map(|event| match *event {
            Event::Receive { message, .. } => Some(self.solved(message)),
            _ => None,
        })
    }
}

/// Arbitrary bytes, which differ from leaf to leaf.
pub fn arbitrary(leaf: Term, length: usize) -> Vec<u8> {
    let byte = |place| {
        let mut hasher = DefaultHasher::new();
        (leaf.to_string(), place).hash(&mut hasher);
        hasher.finish() as u8
    };
    (0..length).map(byte).collect()
}
