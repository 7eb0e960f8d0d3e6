//! The holder of the key: steps P1, R1, C2 and E2.

use super::key_schedule::{Bound, proof_context, receipt};
use super::{
    Challenge, Confirmation, Primitives, ProvedRequest, Refusal, Request, Response,
    SealedCertificate,
};

/// A holder that has sent Request. This is no secret, but it must come from the holder's own files:
/// it is all that the holder consents to, and nothing of it is taken from the CA's message.
pub struct Requested<P: Primitives> {
    /// The name of the CA that it asks.
    pub ca: P::Value,
    /// The attributes that it asks for.
    pub attributes: P::Value,
}

impl<P: Primitives> Requested<P> {
    fn request(&self, p: &P, key: &P::SecretKey) -> Request<P> {
        Request {
            key: p.public_key(key),
            attributes: self.attributes.clone(),
        }
    }

    fn decapsulate(
        &self,
        p: &P,
        key: &P::SecretKey,
        ciphertext: &P::Value,
    ) -> Result<Bound<P>, P::Error> {
        let (request, shared) = (self.request(p, key), p.decapsulate(key, ciphertext)?);
        Ok(Bound::new(p, &self.ca, &request, ciphertext, &shared))
    }
}

/// P1: make a key with its proof, and send ProvedRequest. Any CA may certify it.
pub fn generate<P: Primitives>(
    p: &P,
    attributes: P::Value,
    seed: &P::Secret,
) -> Result<(P::SecretKey, ProvedRequest<P>), P::Error> {
    let (key, proof) = p.generate_with_proof(seed, &proof_context(p, &attributes))?;
    let request = ProvedRequest {
        key: p.public_key(&key),
        attributes,
        proof,
    };
    Ok((key, request))
}

/// R1: send Request. The CA chooses whether C2 or E2 follows.
pub fn request<P: Primitives>(
    p: &P,
    key: &P::SecretKey,
    ca: P::Value,
    attributes: P::Value,
) -> (Requested<P>, Request<P>) {
    let state = Requested { ca, attributes };
    let request = state.request(p, key);
    (state, request)
}

/// C2: check the witness, and send Response. A refusal changes nothing.
pub fn respond<P: Primitives>(
    p: &P,
    key: &P::SecretKey,
    state: &Requested<P>,
    challenge: &Challenge<P>,
) -> Result<Response<P>, P::Error> {
    let bound = state.decapsulate(p, key, &challenge.ciphertext)?;
    Refusal::Witness.unless(p.same(&challenge.witness, &bound.witness(p)))?;
    let answer = bound.answer(p);
    Ok(Response { answer })
}

/// E2: open and check the certificate, and send Confirmation. A refusal changes nothing.
pub fn confirm<P: Primitives>(
    p: &P,
    key: &P::SecretKey,
    state: &Requested<P>,
    message: &SealedCertificate<P>,
) -> Result<(P::Value, Confirmation<P>), P::Error> {
    let bound = state.decapsulate(p, key, &message.ciphertext)?;
    let certificate = (p.open(&bound.sealing_key(p), &message.sealed)).ok_or(Refusal::Seal)?;
    let Request { key, attributes } = state.request(p, key);
    let valid = p.verify_certificate(&state.ca, &key, &attributes, &certificate);
    Refusal::Certificate.unless(valid)?;
    let receipt = receipt(p, &certificate);
    Ok((certificate, Confirmation { receipt }))
}
