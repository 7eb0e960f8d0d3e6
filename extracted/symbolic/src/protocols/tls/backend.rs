//! The operations of every handshake, on terms.

use std::rc::Rc;

use message_fields::Fields;
use tls_spec::handshake::Role;
use tls_spec::{Alert, Failure, Kem, Operations, Refusal, Suite};

use super::hybrid::{Halves, Hybrids};
use crate::core::message::{algorithm, from_term, shapes};
use crate::core::mutation::Conditions;
use crate::core::{Algorithm, Event, Function, Term, Tracer};

/// Primitives that build terms, and leave each check to a tracer.
#[derive(Debug, Default)]
pub struct Terms {
    /// The record of the run.
    pub tracer: Tracer,
    pub(super) inputs: Inputs,
}

/// What an unknown message or chain can turn out to be. A trace covers these and no others.
///
/// Every shape is tried at every receive, so a server's paths grow with the square of the number
/// of ClientHello shapes.
#[derive(Clone, Debug, Default)]
pub struct Inputs {
    /// The shapes of messages.
    pub shapes: Rc<[Term]>,
    /// What the key in a valid chain may be for.
    pub certified: Rc<[Algorithm]>,
    /// The conditions on algorithms and settings that the runs meet.
    pub conditions: Conditions,
    /// If given, each KEM is a hybrid.
    pub hybrids: Option<Hybrids>,
}

impl Inputs {
    /// Messages of this type with any choice among these algorithms, and any list of them in the
    /// order given.
    pub fn of<Message: Fields<Term>>(
        suites: &[Suite],
        kems: &[Kem],
        certified: &[Algorithm],
    ) -> Self {
        let mut algorithms = Vec::from_iter(suites.iter().map(algorithm));
        algorithms.extend(kems.iter().map(algorithm));
        let others = certified.iter().filter(|it| !algorithms.contains(it));
        algorithms.extend(Vec::from_iter(others));
        Self {
            shapes: shapes::<Message>(&algorithms).into(),
            certified: certified.into(),
            ..Self::default()
        }
    }

    /// The same messages and chains, with the keys and ciphertexts of these hybrids.
    pub fn with_hybrids(self, hybrids: Hybrids) -> Self {
        Self {
            shapes: self.shapes.iter().map(|&it| hybrids.shape(it)).collect(),
            hybrids: Some(hybrids),
            ..self
        }
    }

    /// Only the shapes of such messages.
    pub fn retain<Message: Fields<Term>>(self, wanted: impl Fn(&Message) -> bool) -> Self {
        let kept = |shape: &Term| from_term(*shape).is_some_and(|message| wanted(&message));
        let shapes = self.shapes.iter().copied().filter(kept).collect();
        Self { shapes, ..self }
    }
}

/// A secret key.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SecretKey {
    /// The KEM or the signature scheme.
    pub algorithm: Algorithm,
    /// The key.
    pub key: Term,
}

impl SecretKey {
    fn from_seed(algorithm: Algorithm, seed: Term) -> Self {
        let key = Function::SecretKey(algorithm).of([seed]);
        Self { algorithm, key }
    }

    /// Its public key.
    pub fn public(self) -> Term {
        Function::PublicKey(self.algorithm).of([self.key])
    }
}

/// A party's own chain and long-term key.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs)]
pub struct Credential {
    pub chain: Term,
    pub key: SecretKey,
}

impl Credential {
    /// The key of the party with this name, from this seed, and a valid certificate for it.
    pub fn certified(name: &str, algorithm: Algorithm, seed: &str) -> Self {
        let key = SecretKey::from_seed(algorithm, Term::given(seed));
        let chain = Function::Certificate(algorithm).of([Term::given(name), key.public()]);
        Self { chain, key }
    }

    /// The same, with a seed of the party's own.
    pub fn of(name: &str, algorithm: Algorithm) -> Self {
        Self::certified(name, algorithm, &format!("seed_of_{name}"))
    }

    /// A chain and a key that a run is given, and knows nothing about.
    pub(super) fn opaque(subscript: &str, algorithm: Algorithm) -> Self {
        let key = Term::given(format!("sk_{subscript}"));
        Self {
            chain: Term::given(format!("chain_{subscript}")),
            key: SecretKey { algorithm, key },
        }
    }
}

/// The term, but that a signature is made with a key that the forger draws.
pub(super) fn signed_by_forger(term: Term) -> Term {
    let Some((function @ Function::Signature(scheme), [_, signed @ ..])) = term.application()
    else {
        return term;
    };
    let key = SecretKey::from_seed(scheme, Term::random("forgers_key")).public();
    function.of([&[key], signed].concat())
}

/// The seed of an ephemeral key for each of these.
pub fn draw_seeds(kems: &[Kem], tracer: &Tracer) -> Vec<Term> {
    Vec::from_iter((1..=kems.len()).map(|place| tracer.draw(format!("seed_e{place}"))))
}

/// The KEM or the scheme with this name.
pub fn named<T: Fields<Term>>(algorithm: Algorithm) -> T {
    T::from_part(message_fields::Part::Choice(algorithm)).expect("any name is one")
}

/// The server that a client means to reach, which the specification leaves to `verify_chain`.
pub fn intended() -> Term {
    Term::given("intended")
}

/// An absent salt or shared secret.
pub fn zero() -> Term {
    Term::constant("zero")
}

/// An absent context.
pub fn empty() -> Term {
    Term::constant("empty")
}

impl Terms {
    fn halves(&self, kem: Algorithm) -> Option<Halves<'_>> {
        Some(self.inputs.hybrids?.halves(&self.tracer, kem))
    }

    /// The message that a value turns out to be.
    pub fn message<Message: Fields<Term>>(&self, encoded: Term) -> Result<Message, Refusal> {
        (self.tracer.parse(encoded, &self.inputs.shapes))
            .and_then(from_term)
            .ok_or(Refusal(Alert::DECODE_ERROR, "the message does not parse"))
    }

    /// What the key of a valid chain is for, and that key.
    pub fn certified_key(&self, owner: Role, chain: Term) -> Result<(Algorithm, Term), Refusal> {
        let (owner, stem) = match owner {
            Role::Client => (None, "pk_C"),
            Role::Server => (Some(intended()), "pk_S"),
        };
        let Inputs {
            certified, hybrids, ..
        } = &self.inputs;
        let (algorithm, key) = (self.tracer.verify_chain((chain, owner), certified, stem))
            .ok_or(Refusal(Alert::BAD_CERTIFICATE, "the chain is not valid"))?;
        Ok((algorithm, hybrids.map_or(key, |it| it.certified(key))))
    }
}

impl Operations for Terms {
    type Value = Term;
    type Secret = Term;
    type SecretKey = SecretKey;
    type Chain = Term;
    type Transcript = (Suite, Term);

    fn same(&self, a: &Term, b: &Term) -> bool {
        self.tracer.same(*a, *b)
    }

    fn holds(&self, words: &'static str, condition: bool) -> bool {
        (self.inputs.conditions).holds(self.tracer.step(), words, condition)
    }

    fn generate(&self, kem: Kem, seed: &Term) -> Result<(Term, SecretKey), Failure> {
        let mut secret = SecretKey::from_seed(algorithm(&kem), *seed);
        let mut public = secret.public();
        if let Some(halves) = self.halves(secret.algorithm) {
            (public, secret.key) = halves.key_pair(*seed)?;
        }
        self.tracer.note(Event::Generate(secret.key));
        Ok((public, secret))
    }

    fn encapsulate(&self, kem: Kem, key: &Term, coins: &Term) -> Result<(Term, Term), Failure> {
        match self.halves(algorithm(&kem)) {
            Some(halves) => halves.encapsulated(*key, *coins),
            None => Ok(self.tracer.encapsulate(algorithm(&kem), *key, *coins)),
        }
    }

    fn decapsulate(&self, key: &SecretKey, ciphertext: &Term) -> Result<Term, Failure> {
        match self.halves(key.algorithm) {
            Some(halves) => halves.decapsulated(key.key, *ciphertext),
            None => Ok(self.tracer.decapsulate(key.algorithm, key.key, *ciphertext)),
        }
    }

    fn transcript(&self, suite: Suite) -> Self::Transcript {
        (suite, Term::log([]))
    }

    fn absorb(&self, (_, log): &mut Self::Transcript, encoded: &Term) {
        *log = log.append(*encoded);
    }

    fn digest(&self, (suite, log): &Self::Transcript) -> Term {
        Function::Digest(algorithm(suite)).of([*log])
    }

    fn extract(&self, suite: Suite, salt: Option<&Term>, secret: Option<&Term>) -> Term {
        let inputs = [salt, secret].map(|input| input.copied().unwrap_or_else(zero));
        Function::Extract(algorithm(&suite)).of(inputs)
    }

    fn expand(
        &self,
        suite: Suite,
        secret: &Term,
        label: impl Into<&'static str>,
        context: Option<&Term>,
    ) -> Term {
        let context = context.copied().unwrap_or_else(empty);
        Function::Expand(algorithm(&suite)).of([*secret, Term::label(label.into()), context])
    }

    fn mac(&self, suite: Suite, key: &Term, digest: &Term) -> Term {
        Function::Hmac(algorithm(&suite)).of([*key, *digest])
    }

    fn verify_mac(&self, suite: Suite, key: &Term, digest: &Term, tag: &Term) -> bool {
        self.tracer.same(*tag, self.mac(suite, key, digest))
    }
}
