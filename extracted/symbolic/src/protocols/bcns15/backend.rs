//! The specification's primitives, on terms.

use bcns15_spec::algorithms::Scheme;
use bcns15_spec::handshake::{
    CertifiedKey, Encapsulation, Label, Message, Primitives, Role, Shares,
};
use bcns15_spec::{Alert, Error};

use super::configurations::{SHAPES, server_name};
use super::run::{DECAPSULATED, EPHEMERAL};
use crate::core::message::{algorithm, choices, from_term, to_term};
use crate::core::mutation::Conditions;
use crate::core::{Algorithm, Event, Function, Term, Tracer};

/// Ring-LWE as a KEM: b is the public key, and b' the ciphertext.
pub const RING: Algorithm = "ring";
/// The hint c, as a second ciphertext of the same secret.
pub const HINT: Algorithm = "hint";
/// ECDH. Its shared secret is a decapsulation of the peer's point.
pub const ECDH: Algorithm = "ecdh";
const PRF: Algorithm = "prf";

/// Primitives that build terms, and leave each check to a tracer.
#[derive(Debug, Default)]
pub struct Terms {
    pub(super) tracer: Tracer,
    pub(super) conditions: Conditions,
}

impl Terms {
    fn key_pair(&self, exchange: Algorithm, secret: Term) -> (Term, Term) {
        (self.tracer).note(Event::report(EPHEMERAL, [Term::constant(exchange), secret]));
        (Function::PublicKey(exchange).of([secret]), secret)
    }
}

fn prf(secret: Term, label: &'static str, seed: Term) -> Term {
    Function::Kdf(1).of([secret, Term::label(label), seed])
}

impl Primitives for Terms {
    type Value = Term;
    type Secret = Term;
    type RingSecret = Term;
    type Scalar = Term;
    type SigningKey = CertifiedKey<Term>;
    type Chain = Term;
    type Transcript = Term;

    fn encode(&self, message: &Message<Self>) -> Result<Term, Error> {
        Ok(to_term(message))
    }

    fn parse(&self, encoded: &Term) -> Result<Message<Self>, Error> {
        let message = self.tracer.parse(*encoded, &SHAPES).and_then(from_term);
        message.ok_or_else(|| Error::refused(Alert::DECODE_ERROR, "the message does not parse"))
    }

    fn holds(&self, words: &'static str, condition: bool) -> bool {
        self.conditions.holds(self.tracer.step(), words, condition)
    }

    fn generate(&self, seed: Term) -> Result<(Term, Term), Error> {
        Ok(self.key_pair(RING, seed))
    }

    fn encapsulate(&self, b: &Term, coins: Term) -> Result<Encapsulation<Self>, Error> {
        let (element, key) = self.tracer.encapsulate(RING, *b, coins);
        let hint = Function::Ciphertext(HINT).of([*b, key]);
        Ok(Encapsulation { element, hint, key })
    }

    /// The key is that of the element, whatever the hint. Which hint came is told to the attacker's
    /// rules, where any but the right one gives s away.
    fn decapsulate(&self, s: Term, element: &Term, hint: &Term) -> Result<Term, Error> {
        let key = self.tracer.decapsulate(RING, s, *element);
        (self.tracer).note(Event::report(DECAPSULATED, [s, *hint, key]));
        Ok(key)
    }

    fn generate_point(&self, seed: Term) -> Result<(Term, Term), Error> {
        Ok(self.key_pair(ECDH, seed))
    }

    /// If both scalars are known, they stand in a fixed order, so that both sides have one term.
    fn agree(&self, scalar: Term, point: &Term) -> Result<Term, Error> {
        Ok(Function::Decapsulate(ECDH).of(match *point.arguments() {
            [other] if other.to_string() < scalar.to_string() => {
                [other, Function::PublicKey(ECDH).of([scalar])]
            }
            _ => [scalar, *point],
        }))
    }

    fn verify_chain(&self, chain: &Term) -> Result<CertifiedKey<Term>, Error> {
        let asked = (*chain, Some(server_name()));
        (self.tracer.verify_chain(asked, choices::<Scheme>(), "pk_S"))
            .and_then(|(scheme, key)| Some((from_term(Term::constant(scheme))?, key)))
            .map(|(scheme, key)| CertifiedKey { scheme, key })
            .ok_or_else(|| Error::refused(Alert::BAD_CERTIFICATE, "the chain is not valid"))
    }

    /// A signature names the public key, which is all that the terms need of the secret one.
    fn sign(&self, key: &CertifiedKey<Term>, content: &Term) -> Result<Term, Error> {
        Ok(Function::Signature(algorithm(&key.scheme)).of([key.key, *content]))
    }

    fn verify(&self, key: &CertifiedKey<Term>, content: &Term, signature: &Term) -> bool {
        (self.sign(key, content)).is_ok_and(|right| self.tracer.same(*signature, right))
    }

    fn parameters(&self, nonces: &[Term; 2], shares: &Shares<Self>) -> Result<Term, Error> {
        let nonces = Some(Function::List.of(*nonces));
        let parts = [nonces, shares.point, Some(shares.element)];
        Ok(Function::Hash.of(parts.into_iter().flatten()))
    }

    fn transcript(&self) -> Term {
        Term::log([])
    }

    fn absorb(&self, log: &mut Term, encoded: &Term) {
        *log = log.append(*encoded);
    }

    fn messages(&self, log: &Term) -> Term {
        Function::Digest(PRF).of([*log])
    }

    /// To the mutants this is an extraction, which may lose either secret. The models spell it as
    /// a pair.
    fn concatenate(&self, first: &Term, second: &Term) -> Term {
        Function::Extract(PRF).of([*first, *second])
    }

    fn prf(&self, secret: &Term, label: Label, nonces: [&Term; 2]) -> Term {
        prf(
            *secret,
            label.text(),
            Function::List.of(nonces.map(|it| *it)),
        )
    }

    fn write_key(&self, key_block: &Term, writer: Role) -> Term {
        let part = match writer {
            Role::Client => "client write",
            Role::Server => "server write",
        };
        Function::Expand(PRF).of([*key_block, Term::label(part), Term::nothing()])
    }

    fn finished(&self, master: &Term, sender: Role, messages: &Term) -> Term {
        prf(*master, Label::finished(sender), *messages)
    }

    fn verify_finished(&self, master: &Term, sender: Role, messages: &Term, tag: &Term) -> bool {
        (self.tracer).same(*tag, self.finished(master, sender, messages))
    }
}
