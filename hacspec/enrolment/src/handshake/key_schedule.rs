//! What both roles derive alike.

use super::{Primitives, Request};

/// What a proof is made for, beside its key.
pub(super) fn proof_context<P: Primitives>(p: &P, attributes: &P::Value) -> P::Value {
    p.hash("enrolment proof", &[attributes])
}

/// What confirms a certificate. Nobody can compute it who has not seen the CA's signature.
pub(super) fn receipt<P: Primitives>(p: &P, certificate: &P::Value) -> P::Value {
    p.hash("enrolment receipt", &[certificate])
}

/// A shared secret, bound to one CA, one request and one ciphertext.
///
/// The KEM need bind none of them. KEMTLS extracts from the same key's secrets too, with a salt that
/// is zero or an output of Expand, and never such a hash. So neither protocol gives a key of the other.
pub(super) struct Bound<P: Primitives>(P::Secret);

impl<P: Primitives> Bound<P> {
    pub fn new(
        p: &P,
        ca: &P::Value,
        request: &Request<P>,
        ciphertext: &P::Value,
        shared: &P::Secret,
    ) -> Self {
        let Request { key, attributes } = request;
        let salt = p.hash("enrolment salt", &[ca, key, attributes, ciphertext]);
        Self(p.extract(&salt, shared))
    }

    pub fn witness(&self, p: &P) -> P::Value {
        p.expand(&self.0, "enrolment witness")
    }

    pub fn answer(&self, p: &P) -> P::Value {
        p.expand(&self.0, "enrolment answer")
    }

    pub fn sealing_key(&self, p: &P) -> P::Secret {
        p.expand_to_key(&self.0, "enrolment key")
    }
}
