//! The algorithms that issuers sign with.

use der::asn1::ObjectIdentifier as Oid;
use der::oid::db::rfc5912::{
    ECDSA_WITH_SHA_256, ECDSA_WITH_SHA_384, ID_EC_PUBLIC_KEY, SECP_256_R_1, SECP_384_R_1,
};
use rustls_pki_types::SignatureVerificationAlgorithm;
use webpki::aws_lc_rs as library;
use x509_cert::spki::AlgorithmIdentifierOwned;

use crate::algorithm::{self, ML_DSA_44, ML_DSA_65, ML_DSA_87};

/// The signatures that are taken. Any of the three hashes may go with either curve.
pub static VERIFIERS: [&dyn SignatureVerificationAlgorithm; 9] = [
    library::ML_DSA_44,
    library::ML_DSA_65,
    library::ML_DSA_87,
    library::ECDSA_P256_SHA256,
    library::ECDSA_P256_SHA384,
    library::ECDSA_P256_SHA512,
    library::ECDSA_P384_SHA256,
    library::ECDSA_P384_SHA384,
    library::ECDSA_P384_SHA512,
];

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

    /// Its SignatureScheme in TLS (RFC 8446, section 4.2.3, and draft-ietf-tls-mldsa).
    pub fn scheme(self) -> u16 {
        match self {
            Self::MlDsa44 => 0x0904,
            Self::MlDsa65 => 0x0905,
            Self::MlDsa87 => 0x0906,
            Self::EcdsaP256 => 0x0403,
            Self::EcdsaP384 => 0x0503,
        }
    }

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
