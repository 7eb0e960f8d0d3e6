//! The CA's side. Only [`issue`] and [`finish`] give a certificate.

use std::time::{Duration, SystemTime};

use der::asn1::GeneralizedTime;
use enrolment_spec::bytes::Secret;
use enrolment_spec::handshake::authority::{
    self as steps, Authority, AwaitsConfirmation, AwaitsResponse,
};
use enrolment_spec::handshake::{self as spec, Refusal};
use kemtls::pki::{IssueError, Issuer, Method, Names, Request, Terms};

use crate::{Answer, Challenge, Error, Native, Pending, Primitives, Signer};

/// How a key that exists is shown to be held.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Way {
    /// The holder answers, and then the certificate is made.
    Challenge,
    /// The certificate is sent encrypted, and released once the holder confirms it.
    EncryptedCertificate,
}

/// The CA's choices for one challenge.
pub struct Choices<'a> {
    /// What is sent.
    pub way: Way,
    /// How long the holder has to answer.
    pub time_to_answer: Duration,
    /// For the encapsulation: random, secret, and used once.
    pub coins: &'a [u8; 32],
    /// Random bytes for the serial number of an encrypted certificate.
    pub serial: [u8; 32],
}

/// P2: the certificate for a request with a proof. `confirmed` must be exactly the request's names.
pub fn issue(
    issuer: &Issuer,
    request: &Request,
    confirmed: &Names,
    terms: &Terms,
    now: SystemTime,
    serial: [u8; 32],
) -> Result<Vec<u8>, Error> {
    let p = Native::with_proofs(now, &request.statement)?;
    let spec::Request { key, attributes } = approved(request, confirmed)?;
    let proof = request.signature.clone();
    let request = spec::ProvedRequest {
        key,
        attributes,
        proof,
    };
    steps::check_proof(&p, &authority(issuer, terms, serial), &request)
}

/// C1 or E1: the challenge to a request with no proof. `confirmed` must be exactly its names.
pub fn challenge(
    issuer: &Issuer,
    request: &Request,
    confirmed: &Names,
    terms: &Terms,
    now: SystemTime,
    choices: &Choices<'_>,
) -> Result<(Pending, Challenge), Error> {
    if request.statement.method() != Method::Challenge {
        return Err(Error::HasProof);
    }
    let asked = approved(request, confirmed)?;
    let key = asked.key.clone();
    let (p, ca) = (Native::at(now), authority(issuer, terms, choices.serial));
    let coins = Secret::new(choices.coins);
    let (secret, challenge) = match choices.way {
        Way::Challenge => {
            // A trial, which is dropped, so that nobody answers for what the CA cannot issue.
            let names = request.statement.names();
            issuer.certify(names, &request.leaf_key(), terms, now, choices.serial)?;
            let (state, sent) = steps::challenge(&p, &ca, asked, &coins)?;
            let spec::Challenge {
                ciphertext,
                witness,
            } = sent;
            (
                state.answer,
                Challenge::Witness {
                    ciphertext,
                    witness,
                },
            )
        }
        Way::EncryptedCertificate => {
            let (state, sent) = steps::seal_certificate(&p, &ca, &asked, &coins)?;
            let spec::SealedCertificate { ciphertext, sealed } = sent;
            (state.certificate, Challenge::Sealed { ciphertext, sealed })
        }
    };
    let expires = now.checked_add(choices.time_to_answer);
    let expires = expires.ok_or(Error::Argument("too long a time to answer"))?;
    let pending = Pending {
        way: choices.way,
        expires: GeneralizedTime::from_system_time(expires)?,
        ca: ca.name,
        key,
        statement: request.statement.clone(),
        terms: terms.clone(),
        secret: secret.into(),
    };
    Ok((pending, challenge))
}

/// C3 or E3: the certificate, for the right answer in time.
///
/// A refusal changes nothing. After a success, `pending` must never be used again.
pub fn finish(
    issuer: &Issuer,
    pending: &Pending,
    answer: Answer,
    now: SystemTime,
    serial: [u8; 32],
) -> Result<Vec<u8>, Error> {
    if pending.ca != issuer.ca().certificate() {
        return Err(Error::OtherCa);
    }
    if now > pending.expires.to_system_time() {
        return Err(Error::Expired(pending.expiry()));
    }
    let (p, secret) = (Native::at(now), pending.secret.to_vec());
    match (pending.way, answer) {
        (Way::Challenge, Answer::Response(answer)) => {
            let request = spec::Request {
                key: pending.key.clone(),
                attributes: pending.statement.to_der()?,
            };
            let state = AwaitsResponse {
                request,
                answer: secret,
            };
            let ca = authority(issuer, &pending.terms, serial);
            steps::check_response(&p, &ca, &state, &spec::Response { answer })
        }
        (Way::EncryptedCertificate, Answer::Confirmation(receipt)) => {
            let state = AwaitsConfirmation {
                certificate: secret,
            };
            let leaf = steps::check_confirmation(&p, &state, &spec::Confirmation { receipt })?;
            // It was made with the challenge, and may have expired since.
            for &usage in &pending.terms.usages {
                let checked = issuer.ca().verify(&leaf, pending.names(), usage, now);
                checked.map_err(IssueError::from)?;
            }
            Ok(leaf)
        }
        (Way::Challenge, _) => Err(Refusal::Response.into()),
        (Way::EncryptedCertificate, _) => Err(Refusal::Confirmation.into()),
    }
}

/// The request as the specification has it, if the operator has confirmed its names.
fn approved<'a>(
    request: &Request,
    confirmed: &Names,
) -> Result<spec::Request<Primitives<'a>>, Error> {
    let names = request.statement.names();
    names
        .check_confirmed(confirmed)
        .map_err(Error::Unconfirmed)?;
    Ok(spec::Request {
        key: request.leaf_key().to_der()?,
        attributes: request.statement.to_der()?,
    })
}

fn authority<'a>(
    issuer: &'a Issuer,
    terms: &'a Terms,
    serial: [u8; 32],
) -> Authority<Primitives<'a>> {
    Authority {
        name: issuer.ca().certificate().to_vec(),
        signer: Signer {
            issuer,
            terms,
            serial,
        },
    }
}
