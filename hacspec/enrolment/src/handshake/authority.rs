//! The CA: steps P2, C1, C3, E1 and E3.

use super::key_schedule::{Bound, proof_context, receipt};
use super::{
    Challenge, Confirmation, Primitives, ProvedRequest, Refusal, Request, Response,
    SealedCertificate,
};

/// A CA.
pub struct Authority<P: Primitives> {
    /// What holders know it by. It fixes the CA's public key.
    pub name: P::Value,
    /// What it issues certificates with.
    pub signer: P::SigningKey,
}

/// A CA that has sent Challenge. Whoever reads this can answer, so it is a secret.
pub struct AwaitsResponse<P: Primitives> {
    /// The request that the challenge is for.
    pub request: Request<P>,
    /// The right answer.
    pub answer: P::Value,
}

/// A CA that has sent SealedCertificate. Whoever reads this has the certificate, so it is a secret.
pub struct AwaitsConfirmation<P: Primitives> {
    /// The certificate, which nothing may publish or log before E3.
    pub certificate: P::Value,
}

impl<P: Primitives> Authority<P> {
    fn encapsulate(
        &self,
        p: &P,
        request: &Request<P>,
        coins: &P::Secret,
    ) -> Result<(P::Value, Bound<P>), P::Error> {
        let (ciphertext, shared) = p.encapsulate(&request.key, coins)?;
        let bound = Bound::new(p, &self.name, request, &ciphertext, &shared);
        Ok((ciphertext, bound))
    }
}

/// P2: check the proof, and issue.
pub fn check_proof<P: Primitives>(
    p: &P,
    ca: &Authority<P>,
    request: &ProvedRequest<P>,
) -> Result<P::Value, P::Error> {
    let context = proof_context(p, &request.attributes);
    Refusal::Proof.unless(p.verify_proof(&request.key, &context, &request.proof))?;
    p.certify(&ca.signer, &request.key, &request.attributes)
}

/// C1: send Challenge.
pub fn challenge<P: Primitives>(
    p: &P,
    ca: &Authority<P>,
    request: Request<P>,
    coins: &P::Secret,
) -> Result<(AwaitsResponse<P>, Challenge<P>), P::Error> {
    let (ciphertext, bound) = ca.encapsulate(p, &request, coins)?;
    let (witness, answer) = (bound.witness(p), bound.answer(p));
    let challenge = Challenge {
        ciphertext,
        witness,
    };
    Ok((AwaitsResponse { request, answer }, challenge))
}

/// C3: check Response, and issue.
///
/// `ca` must be the one that C1 had. A refusal changes nothing; after a success, drop the state.
pub fn check_response<P: Primitives>(
    p: &P,
    ca: &Authority<P>,
    state: &AwaitsResponse<P>,
    response: &Response<P>,
) -> Result<P::Value, P::Error> {
    Refusal::Response.unless(p.same(&response.answer, &state.answer))?;
    p.certify(&ca.signer, &state.request.key, &state.request.attributes)
}

/// E1: make the certificate, and send it sealed.
pub fn seal_certificate<P: Primitives>(
    p: &P,
    ca: &Authority<P>,
    request: &Request<P>,
    coins: &P::Secret,
) -> Result<(AwaitsConfirmation<P>, SealedCertificate<P>), P::Error> {
    let (ciphertext, bound) = ca.encapsulate(p, request, coins)?;
    let certificate = p.certify(&ca.signer, &request.key, &request.attributes)?;
    let sealed = p.seal(&bound.sealing_key(p), &certificate);
    let message = SealedCertificate { ciphertext, sealed };
    Ok((AwaitsConfirmation { certificate }, message))
}

/// E3: check Confirmation, and release the certificate. A refusal changes nothing.
pub fn check_confirmation<P: Primitives>(
    p: &P,
    state: &AwaitsConfirmation<P>,
    confirmation: &Confirmation<P>,
) -> Result<P::Value, P::Error> {
    let expected = receipt(p, &state.certificate);
    Refusal::Confirmation.unless(p.same(&confirmation.receipt, &expected))?;
    Ok(state.certificate.clone())
}
