//! The specification's primitives, on terms.

use enrolment_spec::handshake::Primitives;
use message_fields::Fields;

use crate::core::message::{from_term, shapes, to_term};
use crate::core::{Algorithm, Event, Function, Term, Tracer};

/// The KEM of the key that is enrolled. Its secret key stands for its seed too.
pub const KEM: Algorithm = "kem";
/// A CA's signature scheme. Its public key is the CA's name.
pub const CA: Algorithm = "issuer";
const HKDF: Algorithm = "hkdf";

/// A certificate, less what its reader must know already to verify it.
#[derive(Fields)]
pub struct Certificate {
    /// The serial number.
    pub serial: Term,
    /// The CA's signature on the serial number, the key and the attributes.
    pub signature: Term,
}

/// Primitives that build terms, and leave each check to a tracer.
#[derive(Debug, Default)]
pub struct Terms(pub Tracer);

fn signature(ca: Term, serial: Term, key: Term, attributes: Term) -> Term {
    Function::Signature(CA).of([ca, Function::List.of([serial, key, attributes])])
}

/// The CA, the key and the attributes that a certificate of [`Terms::certify`] really has.
pub(super) fn certified(certificate: Term) -> Option<[Term; 3]> {
    let &[ca, signed] = certificate.field("signature")?.arguments() else {
        return None;
    };
    Some([ca, *signed.arguments().get(1)?, *signed.arguments().get(2)?])
}

impl Terms {
    /// The message, if it is one of this type.
    pub(super) fn parse<T: Fields<Term>>(&self, message: Term) -> Option<T> {
        (self.0.parse(message, &shapes::<T>(&[]))).and_then(from_term)
    }
}

impl Primitives for Terms {
    type Value = Term;
    type Secret = Term;
    type SecretKey = Term;
    type SigningKey = Term;
    type Error = Box<dyn std::error::Error>;

    fn same(&self, a: &Term, b: &Term) -> bool {
        self.0.same(*a, *b)
    }

    fn public_key(&self, key: &Term) -> Term {
        Function::PublicKey(KEM).of([*key])
    }

    fn encapsulate(&self, key: &Term, coins: &Term) -> Result<(Term, Term), Self::Error> {
        let (ciphertext, secret) = self.0.encapsulate(KEM, *key, *coins);
        self.0.note(Event::report("Shares", [*key, secret]));
        Ok((ciphertext, secret))
    }

    fn decapsulate(&self, key: &Term, ciphertext: &Term) -> Result<Term, Self::Error> {
        Ok(self.0.decapsulate(KEM, *key, *ciphertext))
    }

    fn generate_with_proof(
        &self,
        seed: &Term,
        context: &Term,
    ) -> Result<(Term, Term), Self::Error> {
        let proof = Function::Signature(KEM).of([self.public_key(seed), *context]);
        Ok((*seed, proof))
    }

    fn verify_proof(&self, key: &Term, context: &Term, proof: &Term) -> bool {
        self.same(proof, &Function::Signature(KEM).of([*key, *context]))
    }

    fn certify(&self, signer: &Term, key: &Term, attributes: &Term) -> Result<Term, Self::Error> {
        let (ca, serial) = (Function::PublicKey(CA).of([*signer]), self.0.draw("serial"));
        let signature = signature(ca, serial, *key, *attributes);
        let certificate = to_term(&Certificate { serial, signature });
        (self.0).note(Event::report("Signs", [ca, *key, *attributes, certificate]));
        Ok(certificate)
    }

    fn verify_certificate(
        &self,
        ca: &Term,
        key: &Term,
        attributes: &Term,
        certificate: &Term,
    ) -> bool {
        self.parse(*certificate).is_some_and(|it: Certificate| {
            self.same(&it.signature, &signature(*ca, it.serial, *key, *attributes))
        })
    }

    fn hash(&self, label: &'static str, parts: &[&Term]) -> Term {
        let parts = parts.iter().map(|&&part| part);
        Function::Hash.of([Term::label(label)].into_iter().chain(parts))
    }

    fn extract(&self, salt: &Term, secret: &Term) -> Term {
        Function::Extract(HKDF).of([*salt, *secret])
    }

    fn expand_to_key(&self, secret: &Term, label: &'static str) -> Term {
        self.expand(secret, label)
    }

    fn expand(&self, secret: &Term, label: &'static str) -> Term {
        Function::Expand(HKDF).of([*secret, Term::label(label), Term::nothing()])
    }

    fn seal(&self, key: &Term, plaintext: &Term) -> Term {
        Function::Seal.of([*key, Term::nothing(), *plaintext])
    }

    fn open(&self, key: &Term, sealed: &Term) -> Option<Term> {
        self.0.open(*key, Term::nothing(), *sealed)
    }
}
