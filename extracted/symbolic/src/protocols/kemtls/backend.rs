//! The specification's primitives, on terms.

use std::rc::Rc;

use kemtls_spec::algorithms::{Kem, Suite};
use kemtls_spec::error::{Alert, Error};
use kemtls_spec::handshake::{CertifiedKey, Identity, Message, Operations, Primitives, Role};
use kemtls_spec::tls::Failure;

use super::hybrid::{Halves, Hybrids};
use crate::core::message::{algorithm, from_term, shapes, to_term};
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
    /// The KEMs of the key in a valid chain.
    pub certified: Rc<[Algorithm]>,
    /// The conditions on algorithms and settings that the runs meet.
    pub conditions: Conditions,
    /// If given, each KEM is a hybrid.
    pub hybrids: Option<Hybrids>,
}

impl Inputs {
    /// Any choice among these algorithms, and any offer of one or more in the order given, with
    /// KEMs under IANA's numbers. A CertificateRequest may also name no KEM that is known.
    pub fn over(suites: &[Suite], kems: &[Kem]) -> Self {
        let certified = Rc::from_iter(kems.iter().map(algorithm));
        let algorithms = Vec::from_iter(suites.iter().map(algorithm).chain(certified.to_vec()));
        let shapes = shapes::<Message<Terms>>(&algorithms).into();
        let conditions = Conditions::default();
        Self {
            shapes,
            certified,
            conditions,
            hybrids: None,
        }
        .retain(|message| match message {
            // Stage 1 uses the first suite on the wire, which is either the first of the list or
            // one that parsing has dropped as unknown.
            Message::ClientHello(hello) => {
                let stage_1 = hello.pdk.as_ref().and_then(|offer| offer.suite);
                (hello.suites.first()).is_some_and(|&first| stage_1.is_none_or(|it| it == first))
                    && !hello.key_shares.is_empty()
                    && hello.key_shares.iter().all(|share| !share.group.legacy)
                    && !hello.authentication.is_empty()
            }
            Message::ServerHello(hello) => !hello.group.legacy,
            _ => true,
        })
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
    pub fn retain(self, wanted: impl Fn(&Message<Terms>) -> bool) -> Self {
        let kept = |shape: &Term| from_term(*shape).is_some_and(|message| wanted(&message));
        let shapes = self.shapes.iter().copied().filter(kept).collect();
        Self { shapes, ..self }
    }
}

/// A KEM's secret key.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct KemKey {
    /// The KEM.
    pub kem: Algorithm,
    /// The key.
    pub key: Term,
}

/// The long-term key of the party with this name, and a valid certificate for it.
pub fn identity(name: &str, kem: Kem) -> Identity<Terms> {
    let (public, key) = key_pair(kem, Term::given(format!("seed_of_{name}")));
    let chain = Function::Certificate(key.kem).of([Term::given(name), public]);
    Identity { chain, kem, key }
}

/// The server that a client means to reach, which the specification leaves to `verify_chain`.
pub(super) fn intended() -> Term {
    Term::given("intended")
}

/// An absent salt or shared secret.
pub(super) fn zero() -> Term {
    Term::constant("zero")
}

/// An absent context.
pub(super) fn empty() -> Term {
    Term::constant("empty")
}

fn key_pair(kem: Kem, seed: Term) -> (Term, KemKey) {
    let kem = algorithm(&kem);
    let key = Function::SecretKey(kem).of([seed]);
    (Function::PublicKey(kem).of([key]), KemKey { kem, key })
}

impl Terms {
    fn halves(&self, kem: Algorithm) -> Option<Halves<'_>> {
        Some(self.inputs.hybrids?.halves(&self.tracer, kem))
    }
}

impl Operations for Terms {
    type Value = Term;
    type Secret = Term;
    type SecretKey = KemKey;
    type Chain = Term;
    type Transcript = (Suite, Term);

    fn same(&self, a: &Term, b: &Term) -> bool {
        self.tracer.same(*a, *b)
    }

    fn holds(&self, words: &'static str, condition: bool) -> bool {
        (self.inputs.conditions).holds(self.tracer.step(), words, condition)
    }

    fn generate(&self, kem: Kem, seed: &Term) -> Result<(Term, KemKey), Failure> {
        let (mut public, mut secret) = key_pair(kem, *seed);
        if let Some(halves) = self.halves(secret.kem) {
            (public, secret.key) = halves.key_pair(*seed)?;
        }
        self.tracer.note(Event::Generate(secret.key));
        Ok((public, secret))
    }

    fn encapsulate(&self, kem: Kem, key: &Term, coins: &Term) -> Result<(Term, Term), Failure> {
        match self.halves(algorithm(&kem)) {
            Some(halves) => Ok(halves.encapsulated(*key, *coins)?),
            None => Ok(self.tracer.encapsulate(algorithm(&kem), *key, *coins)),
        }
    }

    fn decapsulate(&self, key: &KemKey, ciphertext: &Term) -> Result<Term, Failure> {
        match self.halves(key.kem) {
            Some(halves) => Ok(halves.decapsulated(key.key, *ciphertext)?),
            None => Ok(self.tracer.decapsulate(key.kem, key.key, *ciphertext)),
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

impl Primitives for Terms {
    fn encode(&self, message: &Message<Self>) -> Result<Term, Error> {
        Ok(to_term(message))
    }

    fn parse(&self, encoded: &Term) -> Result<Message<Self>, Error> {
        (self.tracer.parse(*encoded, &self.inputs.shapes))
            .and_then(from_term)
            .ok_or_else(|| Error::refused(Alert::DECODE_ERROR, "the message does not parse"))
    }

    fn verify_chain(&self, owner: Role, chain: &Term) -> Result<CertifiedKey<Term>, Error> {
        let (owner, stem) = match owner {
            Role::Client => (None, "pk_C"),
            Role::Server => (Some(intended()), "pk_S"),
        };
        (self
            .tracer
            .verify_chain((*chain, owner), &self.inputs.certified, stem))
        .map(|(kem, key)| (kem, self.inputs.hybrids.map_or(key, |it| it.certified(key))))
        .and_then(|(kem, key)| from_term(Term::constant(kem)).map(|kem| CertifiedKey { kem, key }))
        .ok_or_else(|| Error::refused(Alert::BAD_CERTIFICATE, "the chain is not valid"))
    }

    fn certificate_hash(&self, chain: &Term) -> Term {
        Function::CertificateHash.of([*chain])
    }
}
