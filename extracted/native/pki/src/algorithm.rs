//! The identifiers of algorithms, and their names for error messages.

use der::asn1::{Any, ObjectIdentifier as Oid};
use der::oid::db::{DB, rfc5912};
use x509_cert::spki::AlgorithmIdentifierOwned;

use crate::{KemAlgorithm, KemRole, SignatureAlgorithm};

pub fn without_parameters(oid: Oid) -> AlgorithmIdentifierOwned {
    AlgorithmIdentifierOwned {
        oid,
        parameters: None,
    }
}

/// The identifier of a KEM's keys. No key is made or read for a KEM that has none.
pub fn of_kem_key(kem: KemAlgorithm) -> der::Result<AlgorithmIdentifierOwned> {
    let oid = kem.oid.or(Err(der::ErrorKind::OidMalformed))?;
    Ok(without_parameters(oid))
}

/// The identifier of an issuer's keys.
pub fn of_signing_key(algorithm: SignatureAlgorithm) -> AlgorithmIdentifierOwned {
    match algorithm.curve {
        Some(curve) => AlgorithmIdentifierOwned {
            oid: rfc5912::ID_EC_PUBLIC_KEY,
            parameters: Some(curve.into()),
        },
        None if algorithm == SignatureAlgorithm::Rsa => AlgorithmIdentifierOwned {
            oid: rfc5912::RSA_ENCRYPTION,
            ..of_signature(algorithm)
        },
        None => of_signature(algorithm),
    }
}

/// The identifier of its signatures. Only RSA has parameters, which are NULL (RFC 4055, section 5).
pub fn of_signature(algorithm: SignatureAlgorithm) -> AlgorithmIdentifierOwned {
    AlgorithmIdentifierOwned {
        oid: algorithm.oid,
        parameters: (algorithm == SignatureAlgorithm::Rsa).then(Any::null),
    }
}

/// The usual name of an algorithm or extension, or failing that its number.
pub fn describe(oid: Oid) -> String {
    let mut issuers = SignatureAlgorithm::ALL.into_iter();
    let issuer = issuers.find(|one| one.oid == oid && one.curve.is_none());
    let name = match oid {
        rfc5912::ID_EC_PUBLIC_KEY => Some("EC"),
        rfc5912::RSA_ENCRYPTION => Some("RSA"),
        _ => (KemAlgorithm::of_oid(oid).map(|kem| kem.title))
            .or(issuer.map(|issuer| issuer.title))
            .or_else(|| DB.by_oid(&oid)),
    };
    name.map_or_else(
        || oid.to_string(),
        |name| name.trim_start_matches("id-").to_owned(),
    )
}

/// The KEMs that a certificate may have.
pub fn long_term_kems() -> String {
    Vec::from_iter(KemAlgorithm::all_for(KemRole::PreDistributed).map(|kem| kem.title)).join(", ")
}

/// The algorithms that an issuer may have.
pub fn issuers() -> String {
    SignatureAlgorithm::ALL.map(|one| one.title).join(", ")
}

/// The type of a key, with its curve if it has one.
pub fn describe_key(key: &AlgorithmIdentifierOwned) -> String {
    let curve = key.parameters.as_ref().and_then(|p| p.decode_as().ok());
    describe(curve.unwrap_or(key.oid))
}

/// The algorithms that a leaf may sign with.
pub fn signers() -> String {
    Vec::from_iter(SignatureAlgorithm::for_handshakes().map(|one| one.title)).join(", ")
}
