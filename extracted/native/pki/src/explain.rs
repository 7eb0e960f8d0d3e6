//! Names the certificate at fault in a chain that is refused. Nothing here decides trust.
//!
//! An error of `rustls-webpki` names no certificate, and may come from a namesake of the real issuer.

use std::time::SystemTime;

use der::asn1::AnyRef;
use der::{Decode, Encode};
use kemtls_algorithms::Verifiers;
use webpki::Error;
use x509_cert::spki::AlgorithmIdentifierOwned;

use crate::certificate::{Certificate, printable};
use crate::{ChainError, Purpose, algorithm, profile};

/// The first fault on the path that the chain's names point along, or else what the search says.
pub fn explain(
    error: &Error,
    leaf: &Certificate,
    offered: &[Certificate],
    anchors: &[Certificate],
    verifiers: Verifiers<'_>,
    purpose: Purpose<'_>,
    now: SystemTime,
) -> ChainError {
    let first_fault = || {
        let path = named_path(leaf, &mut Vec::from_iter(offered), anchors)?;
        path.windows(2)
            .try_for_each(|link| check_signature(link[0], link[1], verifiers))?;
        profile::check(&path, purpose, now)
    };
    if let Error::MaximumSignatureChecksExceeded
    | Error::MaximumPathBuildCallsExceeded
    | Error::MaximumNameConstraintComparisonsExceeded = error
    {
        return ChainError::SearchLimit;
    }
    if let Err(fault) = first_fault() {
        return fault;
    }
    let subject = leaf.subject();
    let cause = match error {
        Error::NameConstraintViolation => return ChainError::NameConstraints { subject },
        // The signatures hold, so a bad one is from a namesake and hides the real error.
        Error::PathLenConstraintViolated | Error::InvalidSignatureForPublicKey => {
            "it breaks a constraint on names or length, from which self-issued CAs are not exempt"
                .to_owned()
        }
        Error::MaximumPathDepthExceeded => "it has more than 6 intermediates".to_owned(),
        Error::UnsupportedCertVersion => "a certificate is not of version 3".to_owned(),
        Error::MalformedDnsIdentifier => "a DNS name is malformed".to_owned(),
        Error::BadDer => "a name or another field is malformed".to_owned(),
        other => printable(other),
    };
    ChainError::InvalidPath { subject, cause }
}

/// A path from `child` to an anchor, by names and key identifiers alone. Each of `unused` is tried once.
fn named_path<'a>(
    child: &'a Certificate,
    unused: &mut Vec<&'a Certificate>,
    anchors: &'a [Certificate],
) -> Result<Vec<&'a Certificate>, ChainError> {
    if let Some(anchor) = anchors.iter().find(|anchor| child.names_as_issuer(anchor)) {
        return Ok(vec![child, anchor]);
    }
    let mut dead_end = ChainError::UnknownIssuer {
        subject: child.subject(),
        issuer: printable(child.tbs().issuer()),
    };
    while let Some(index) = unused.iter().position(|cert| child.names_as_issuer(cert)) {
        match named_path(unused.remove(index), unused, anchors) {
            Ok(above) => return Ok([vec![child], above].concat()),
            Err(further) => dead_end = further,
        }
    }
    Err(dead_end)
}

fn check_signature(
    child: &Certificate,
    issuer: &Certificate,
    verifiers: Verifiers<'_>,
) -> Result<(), ChainError> {
    let subject = child.subject();
    let claimed = child.x509.signature_algorithm();
    let key = issuer.tbs().subject_public_key_info();
    if claimed != child.tbs().signature() {
        return Err(ChainError::AlgorithmMismatch { subject });
    }
    if !verifiers.iter().any(|v| is(claimed, &v.signature_alg_id())) {
        let suffix = claimed
            .parameters
            .as_ref()
            .map_or("", |_| " with parameters");
        let algorithm = algorithm::describe(claimed.oid) + suffix;
        return Err(ChainError::UnsupportedSignature { subject, algorithm });
    }
    let for_key = verifiers
        .iter()
        .filter(|v| is(&key.algorithm, &v.public_key_alg_id()));
    if for_key.clone().next().is_none() {
        return Err(ChainError::UnsupportedIssuerKey {
            subject: issuer.subject(),
            algorithm: algorithm::describe_key(&key.algorithm),
        });
    }
    let verifies = || {
        let verifier = for_key
            .clone()
            .find(|v| is(claimed, &v.signature_alg_id()))?;
        let (key, signature) = (
            key.subject_public_key.as_bytes()?,
            child.x509.signature().as_bytes()?,
        );
        verifier
            .verify_signature(key, child.signed_bytes().ok()?, signature)
            .ok()
    };
    verifies().ok_or(ChainError::BadSignature { subject })
}

/// Whether an identifier has this content.
fn is(identifier: &AlgorithmIdentifierOwned, content: &[u8]) -> bool {
    let der = identifier.to_der().unwrap_or_default();
    AnyRef::from_der(&der).is_ok_and(|sequence| sequence.value() == content)
}
