//! Checks the signature that an issuer put on a certificate.

use der::asn1::ObjectIdentifier as Oid;
use der::oid::db::rfc5912::{
    ECDSA_WITH_SHA_256, ECDSA_WITH_SHA_384, ECDSA_WITH_SHA_512, ID_EC_PUBLIC_KEY, SECP_256_R_1,
    SECP_384_R_1,
};
use ml_dsa::{EncodedVerifyingKey, MlDsa44, MlDsa65, MlDsa87, MlDsaParams};
use p256::ecdsa::signature::hazmat::PrehashVerifier;
use sha2::{Digest, Sha256, Sha384, Sha512};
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
    let message = child.signed_bytes.as_slice();
    // ECDSA signs a digest, and any of these may go with either curve. ML-DSA signs the message.
    let digest = match (claimed.oid, &claimed.parameters) {
        (ECDSA_WITH_SHA_256, None) => Some(Sha256::digest(message).to_vec()),
        (ECDSA_WITH_SHA_384, None) => Some(Sha384::digest(message).to_vec()),
        (ECDSA_WITH_SHA_512, None) => Some(Sha512::digest(message).to_vec()),
        (ML_DSA_44 | ML_DSA_65 | ML_DSA_87, None) => None,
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
    };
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

    use SignatureAlgorithm as Key;
    let verdict = match (key_algorithm(issuer)?, claimed.oid, digest) {
        (Key::MlDsa44, ML_DSA_44, _) => verify_ml_dsa::<MlDsa44>(key, message, signature),
        (Key::MlDsa65, ML_DSA_65, _) => verify_ml_dsa::<MlDsa65>(key, message, signature),
        (Key::MlDsa87, ML_DSA_87, _) => verify_ml_dsa::<MlDsa87>(key, message, signature),
        (Key::EcdsaP256, _, Some(digest)) => verify_p256(key, &digest, signature),
        (Key::EcdsaP384, _, Some(digest)) => verify_p384(key, &digest, signature),
        _ => Some(false),
    };
    verdict
        .ok_or_else(invalid_key)?
        .then_some(())
        .ok_or_else(bad_signature)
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

// Each of these gives `None` if the key itself is invalid.

fn verify_ml_dsa<P: MlDsaParams>(key: &[u8], message: &[u8], signature: &[u8]) -> Option<bool> {
    let key = ml_dsa::VerifyingKey::<P>::decode(&EncodedVerifyingKey::<P>::try_from(key).ok()?);
    let signature = ml_dsa::Signature::<P>::try_from(signature);
    Some(signature.is_ok_and(|s| key.verify_with_context(message, &[], &s)))
}

fn verify_p256(key: &[u8], digest: &[u8], signature: &[u8]) -> Option<bool> {
    let key = p256::ecdsa::VerifyingKey::from_sec1_bytes(key).ok()?;
    let signature = p256::ecdsa::Signature::from_der(signature);
    Some(signature.is_ok_and(|s| key.verify_prehash(digest, &s).is_ok()))
}

fn verify_p384(key: &[u8], digest: &[u8], signature: &[u8]) -> Option<bool> {
    let key = p384::ecdsa::VerifyingKey::from_sec1_bytes(key).ok()?;
    let signature = p384::ecdsa::Signature::from_der(signature);
    Some(signature.is_ok_and(|s| key.verify_prehash(digest, &s).is_ok()))
}
