//! The hybrid KEMs on terms, with one half broken: X25519MLKEM768 for each ephemeral key, and X-Wing
//! for each certified one.
//!
//! The other half is the models' own KEM. The broken half is as weak as a KEM can be: all parties
//! have one key, an honest sender's secret is a constant, and a ciphertext is its secret. In both
//! halves, anyone can change a ciphertext's padding without knowing or changing its secret.

use std::cell::RefCell;

use hybrid_spec::{Half, Hybrid, Joined, Primitives, SecretKey};
use tls_spec::{Alert, Failure, Refusal};

use crate::core::mutation::{Kind, Mutant};
use crate::core::{Algorithm, Event, Function, Node, Outcome, Term, Tracer, Variable, intern};

const BROKEN_KEY: &str = "broken_key";

/// Which half is broken, and what a mutant does to the hybrids.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Hybrids {
    /// The half that is broken, in both hybrids.
    pub broken: Half,
    /// The hybrid that leaves out the secret of this half.
    pub left_out: Option<(Hybrid, Half)>,
}

/// Each half, with its name in the paths of the models and the name of its secret.
pub const HALVES: [(Half, &str, &str); 2] = [
    (Half::PostQuantum, "mlkem", "ss_m"),
    (Half::Classical, "x25519", "ss_x"),
];

/// The mutants that leave one secret out of one hybrid.
pub fn mutants() -> impl Iterator<Item = (Mutant, (Hybrid, Half))> {
    let both = [Hybrid::X25519MlKem768, Hybrid::XWing].into_iter();
    both.flat_map(|hybrid| {
        HALVES.map(|(half, _, secret)| {
            let name = format!("{secret}-in-{hybrid:?}");
            let sentence = format!("{secret} is left out of the shared secret of {hybrid:?}.");
            let mutant = Mutant::of_primitives(Kind::Secret, &name, sentence);
            (mutant, (hybrid, half))
        })
    })
}

fn pair(first: Term, second: Term) -> Term {
    Function::List.of([first, second])
}

fn parts(value: Term) -> Result<(Term, Term), Failure> {
    match value.application() {
        Some((Function::List, &[first, second])) => Ok((first, second)),
        _ => Err(Refusal(
            Alert::ILLEGAL_PARAMETER,
            "a hybrid's value does not have two parts",
        )
        .into()),
    }
}

/// The key of the half that is not broken. A key that is no hybrid's is its own.
pub(super) fn unbroken_key(key: Term) -> Term {
    let is_broken = |part: Term| match *part.node() {
        Node::Constant(name) | Node::Variable(Variable { stem: name, .. }) => name == BROKEN_KEY,
        _ => false,
    };
    parts(key).map_or(key, |(a, b)| if is_broken(a) { b } else { a })
}

impl Hybrids {
    fn joined(self, unbroken: Term, broken: Term) -> Term {
        match self.broken {
            Half::PostQuantum => pair(broken, unbroken),
            Half::Classical => pair(unbroken, broken),
        }
    }

    /// The shape of a message, with each key and ciphertext in its parts. As on bytes, where they
    /// are cut by length, any value has such parts.
    pub(super) fn shape(self, message: Term) -> Term {
        let unknown = |stem: &str| {
            let stem = intern(stem);
            Term::from(Variable { stem, number: 0 })
        };
        message.rewritten(&mut |part| match *part.node() {
            Node::Variable(Variable { stem, .. }) if stem.starts_with("pk_") => {
                self.joined(part, unknown(BROKEN_KEY))
            }
            Node::Variable(Variable { stem, .. }) if stem.starts_with("ct_") => {
                let padded = |core, word| pair(core, unknown(&format!("{word}_of_{stem}")));
                let broken = unknown(&format!("broken_{stem}"));
                self.joined(padded(part, "padding"), padded(broken, "broken_padding"))
            }
            _ => part,
        })
    }

    /// The hybrid key, of which a chain certifies this half.
    pub(super) fn certified(self, key: Term) -> Term {
        self.joined(key, Term::constant(BROKEN_KEY))
    }

    /// The halves in one run, whose models call their KEM by this name.
    pub(super) fn halves(self, tracer: &Tracer, kem: Algorithm) -> Halves<'_> {
        Halves {
            hybrids: self,
            tracer,
            kem,
            secrets: RefCell::default(),
        }
    }
}

/// The two halves, for one operation of a hybrid.
pub(super) struct Halves<'a> {
    hybrids: Hybrids,
    tracer: &'a Tracer,
    kem: Algorithm,
    /// The secret that each half has given.
    secrets: RefCell<Vec<(Half, Term)>>,
}

impl Halves<'_> {
    /// A public key, and the secret key of the half that is not broken.
    pub fn key_pair(&self, seed: Term) -> Result<(Term, Term), Failure> {
        let (public, key) = Hybrid::X25519MlKem768.generate(self, &seed)?;
        let mut both = [key.post_quantum, key.classical].into_iter();
        let unbroken = both.find(|&(half, _)| half != self.hybrids.broken);
        Ok((public, unbroken.map_or(seed, |(_, key)| key)))
    }

    /// A ciphertext and its shared secret.
    pub fn encapsulated(&self, key: Term, coins: Term) -> Result<(Term, Term), Failure> {
        let certifies = |event: &Event| {
            matches!(*event, Event::Check(_, Outcome::Certified { key: it, .. })
                if it == unbroken_key(key))
        };
        let hybrid = if self.tracer.events().iter().any(certifies) {
            Hybrid::XWing
        } else {
            Hybrid::X25519MlKem768
        };
        hybrid.encapsulate(self, &key, &coins)
    }

    /// The shared secret.
    pub fn decapsulated(&self, key: Term, ciphertext: Term) -> Result<Term, Failure> {
        let hybrid = if self.tracer.events().contains(&Event::Generate(key)) {
            Hybrid::X25519MlKem768
        } else {
            Hybrid::XWing
        };
        let key = SecretKey {
            post_quantum: (Half::PostQuantum, key),
            classical: (Half::Classical, key),
        };
        hybrid.decapsulate(self, &key, &ciphertext)
    }

    fn gives(&self, half: Half, secret: Term) -> Term {
        self.secrets.borrow_mut().push((half, secret));
        secret
    }

    /// The secrets, less the one that a mutant leaves out of this hybrid.
    fn kept(&self, hybrid: Hybrid, secrets: &[&Term]) -> Term {
        let is_left_out = |secret| {
            let given = self.secrets.borrow();
            let mut halves = given.iter().filter(|it| it.1 == secret);
            halves.any(|&(half, _)| self.hybrids.left_out == Some((hybrid, half)))
        };
        Function::List.of(secrets.iter().map(|&&it| it).filter(|&it| !is_left_out(it)))
    }
}

impl Primitives for Halves<'_> {
    type Value = Term;
    type Secret = Term;
    type SecretKey = (Half, Term);
    type Error = Failure;

    // The broken half's randomness is public. So is the other's, if it is given the wrong one.
    fn seed(&self, half: Half, whole: &Term) -> Term {
        if half == self.hybrids.broken {
            Term::constant("broken_secret")
        } else {
            *whole
        }
    }

    fn coins(&self, half: Half, whole: &Term) -> Term {
        self.seed(half, whole)
    }

    fn generate(&self, half: Half, seed: &Term) -> Result<(Term, (Half, Term)), Failure> {
        let key = (half, Function::SecretKey(self.kem).of([*seed]));
        Ok((self.public_key(&key), key))
    }

    fn encapsulate(&self, half: Half, key: &Term, coins: &Term) -> Result<(Term, Term), Failure> {
        let (core, secret) = if half == self.hybrids.broken {
            (*coins, *coins)
        } else {
            self.tracer.encapsulate(self.kem, *key, *coins)
        };
        let ciphertext = pair(core, Term::constant("no_padding"));
        Ok((ciphertext, self.gives(half, secret)))
    }

    fn decapsulate(&self, &(half, key): &(Half, Term), ciphertext: &Term) -> Result<Term, Failure> {
        let (core, _) = parts(*ciphertext)?;
        let secret = if half == self.hybrids.broken {
            core
        } else {
            self.tracer.decapsulate(self.kem, key, core)
        };
        Ok(self.gives(half, secret))
    }

    fn public_key(&self, &(half, key): &(Half, Term)) -> Term {
        if half == self.hybrids.broken {
            Term::constant(BROKEN_KEY)
        } else {
            Function::PublicKey(self.kem).of([key])
        }
    }

    // To go on all the same only adds runs.
    fn check_nonzero(&self, _: &Term) -> Result<(), Failure> {
        Ok(())
    }

    fn join(&self, post_quantum: Term, classical: Term) -> Term {
        pair(post_quantum, classical)
    }

    fn split(&self, _: Joined, value: &Term) -> Result<(Term, Term), Failure> {
        parts(*value)
    }

    fn concatenate(&self, secrets: &[&Term]) -> Term {
        self.kept(Hybrid::X25519MlKem768, secrets)
    }

    // The hash has no other use, so its label tells nothing.
    fn hash(&self, secrets: &[&Term], values: &[&Term], _: &'static str) -> Term {
        let values = Function::List.of(values.iter().map(|&&it| it));
        Function::Hash.of([self.kept(Hybrid::XWing, secrets), values])
    }
}
