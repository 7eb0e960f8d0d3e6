//! Object identifiers of algorithms, and their names for error messages.

use der::asn1::ObjectIdentifier as Oid;
use der::oid::db::{DB, rfc5912};
use ml_kem_spec::ParameterSet;
use x509_cert::spki::AlgorithmIdentifierOwned;

const ML_KEM_512: Oid = Oid::new_unwrap("2.16.840.1.101.3.4.4.1");
const ML_KEM_768: Oid = Oid::new_unwrap("2.16.840.1.101.3.4.4.2");
const ML_KEM_1024: Oid = Oid::new_unwrap("2.16.840.1.101.3.4.4.3");
pub const ML_DSA_44: Oid = Oid::new_unwrap("2.16.840.1.101.3.4.3.17");
pub const ML_DSA_65: Oid = Oid::new_unwrap("2.16.840.1.101.3.4.3.18");
pub const ML_DSA_87: Oid = Oid::new_unwrap("2.16.840.1.101.3.4.3.19");

pub fn kem_oid(set: ParameterSet) -> Oid {
    match set {
        ParameterSet::MlKem512 => ML_KEM_512,
        ParameterSet::MlKem768 => ML_KEM_768,
        ParameterSet::MlKem1024 => ML_KEM_1024,
    }
}

pub fn kem_of(oid: Oid) -> Option<ParameterSet> {
    ParameterSet::ALL
        .into_iter()
        .find(|&set| kem_oid(set) == oid)
}

pub fn without_parameters(oid: Oid) -> AlgorithmIdentifierOwned {
    AlgorithmIdentifierOwned {
        oid,
        parameters: None,
    }
}

/// The usual name of an algorithm or extension, or failing that its number.
pub fn describe(oid: Oid) -> String {
    if let Some(set) = kem_of(oid) {
        return set.to_string();
    }
    let name = match oid {
        ML_DSA_44 => Some("ML-DSA-44"),
        ML_DSA_65 => Some("ML-DSA-65"),
        ML_DSA_87 => Some("ML-DSA-87"),
        rfc5912::ID_EC_PUBLIC_KEY => Some("EC"),
        rfc5912::RSA_ENCRYPTION => Some("RSA"),
        _ => DB.by_oid(&oid),
    };
    name.map_or_else(
        || oid.to_string(),
        |name| name.trim_start_matches("id-").to_owned(),
    )
}
