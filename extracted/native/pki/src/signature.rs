//! Checks the signature that an issuer put on a certificate.

use aws_lc_rs::signature::{self as library, UnparsedPublicKey, VerificationAlgorithm};
use der::asn1::ObjectIdentifier as Oid;
use der::oid::db::rfc5912::{
    ECDSA_WITH_SHA_256, ECDSA_WITH_SHA_384, ECDSA_WITH_SHA_512, ID_EC_PUBLIC_KEY, SECP_256_R_1,
    SECP_384_R_1,
};
use x509_cert::spki::AlgorithmIdentifierOwned;

use crate::ChainError;
use crate::algorithm::{self, ML_DSA_44, ML_DSA_65, ML_DSA_87};
use crate::certificate::Certificate;

/// The kind of key that an issuer signs with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SignatureAlgorithm {
    /// ML-DSA-44 (FIPS 204).
    MlDsa44,
    /// ML-DSA-65 (FIPS 204).
    MlDsa65,
    /// ML-DSA-87 (FIPS 204).
    MlDsa87,
    /// ECDSA over P-256. New certificates use SHA-256.
    EcdsaP256,
    /// ECDSA over P-384. New certificates use SHA-384.
    EcdsaP384,
}

impl SignatureAlgorithm {
    /// Every supported algorithm.
    pub const ALL: [Self; 5] = [
        Self::MlDsa44,
        Self::MlDsa65,
        Self::MlDsa87,
        Self::EcdsaP256,
        Self::EcdsaP384,
    ];

    /// The identifier of the signatures that we make with such a key.
    pub(crate) fn signature_oid(self) -> Oid {
        match self {
            Self::MlDsa44 => ML_DSA_44,
            Self::MlDsa65 => ML_DSA_65,
            Self::MlDsa87 => ML_DSA_87,
            Self::EcdsaP256 => ECDSA_WITH_SHA_256,
            Self::EcdsaP384 => ECDSA_WITH_SHA_384,
        }
    }

    /// The identifier of such a key.
    pub(crate) fn key_identifier(self) -> AlgorithmIdentifierOwned {
        let on = |curve: Oid| AlgorithmIdentifierOwned {
            oid: ID_EC_PUBLIC_KEY,
            parameters: Some(curve.into()),
        };
        match self {
            Self::EcdsaP256 => on(SECP_256_R_1),
            Self::EcdsaP384 => on(SECP_384_R_1),
            _ => algorithm::without_parameters(self.signature_oid()),
        }
    }
}

/// Checks the signature on `child` with the key of `issuer`.
pub fn check_signature(child: &Certificate, issuer: &Certificate) -> Result<(), ChainError> {
    let claimed = child.x509.signature_algorithm();
    if claimed != child.tbs().signature() {
        return Err(ChainError::AlgorithmMismatch {
            subject: child.subject(),
        });
    }
    match (claimed.oid, &claimed.parameters) {
        (ECDSA_WITH_SHA_256 | ECDSA_WITH_SHA_384 | ECDSA_WITH_SHA_512, None) => {}
        (ML_DSA_44 | ML_DSA_65 | ML_DSA_87, None) => {}
        (oid, parameters) => {
            let suffix = if parameters.is_some() {
                " with parameters"
            } else {
                ""
            };
            return Err(ChainError::UnsupportedSignature {
                subject: child.subject(),
                algorithm: algorithm::describe(oid) + suffix,
            });
        }
    }
    let invalid_key = || ChainError::InvalidKey {
        subject: issuer.subject(),
    };
    let bad_signature = || ChainError::BadSignature {
        subject: child.subject(),
    };
    let key = &issuer.tbs().subject_public_key_info().subject_public_key;
    let key = key.as_bytes().ok_or_else(invalid_key)?;
    let signature = child
        .x509
        .signature()
        .as_bytes()
        .ok_or_else(bad_signature)?;

    let kind = key_algorithm(issuer)?;
    let verifier = verifier(kind, claimed.oid).ok_or_else(bad_signature)?;
    if !is_key(kind, key) {
        return Err(invalid_key());
    }
    (UnparsedPublicKey::new(verifier, key).verify(&child.signed_bytes, signature))
        .map_err(|_| bad_signature())
}

fn key_algorithm(issuer: &Certificate) -> Result<SignatureAlgorithm, ChainError> {
    let identifier = &issuer.tbs().subject_public_key_info().algorithm;
    let found = SignatureAlgorithm::ALL
        .into_iter()
        .find(|a| a.key_identifier() == *identifier);
    found.ok_or_else(|| {
        let curve = identifier
            .parameters
            .as_ref()
            .and_then(|p| p.decode_as().ok());
        ChainError::UnsupportedIssuerKey {
            subject: issuer.subject(),
            algorithm: algorithm::describe(curve.unwrap_or(identifier.oid)),
        }
    })
}

/// Any of the three hashes may go with either curve.
fn verifier(key: SignatureAlgorithm, signature: Oid) -> Option<&'static dyn VerificationAlgorithm> {
    use SignatureAlgorithm as Key;
    Some(match (key, signature) {
        (Key::MlDsa44, ML_DSA_44) => &library::ML_DSA_44,
        (Key::MlDsa65, ML_DSA_65) => &library::ML_DSA_65,
        (Key::MlDsa87, ML_DSA_87) => &library::ML_DSA_87,
        (Key::EcdsaP256, ECDSA_WITH_SHA_256) => &library::ECDSA_P256_SHA256_ASN1,
        (Key::EcdsaP256, ECDSA_WITH_SHA_384) => &library::ECDSA_P256_SHA384_ASN1,
        (Key::EcdsaP256, ECDSA_WITH_SHA_512) => &library::ECDSA_P256_SHA512_ASN1,
        (Key::EcdsaP384, ECDSA_WITH_SHA_256) => &library::ECDSA_P384_SHA256_ASN1,
        (Key::EcdsaP384, ECDSA_WITH_SHA_384) => &library::ECDSA_P384_SHA384_ASN1,
        (Key::EcdsaP384, ECDSA_WITH_SHA_512) => &library::ECDSA_P384_SHA512_ASN1,
        _ => return None,
    })
}

/// The verifier would take other encodings too, and does not tell a bad key from a bad signature.
fn is_key(kind: SignatureAlgorithm, key: &[u8]) -> bool {
    match kind {
        SignatureAlgorithm::MlDsa44 => key.len() == 1312,
        SignatureAlgorithm::MlDsa65 => key.len() == 1952,
        SignatureAlgorithm::MlDsa87 => key.len() == 2592,
        SignatureAlgorithm::EcdsaP256 => p256::PublicKey::from_sec1_bytes(key).is_ok(),
        SignatureAlgorithm::EcdsaP384 => p384::PublicKey::from_sec1_bytes(key).is_ok(),
    }
}
