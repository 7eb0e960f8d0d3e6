//! A leaf whose key signs handshakes, as in TLS 1.3 and BCNS15.

use std::fmt;
use std::ops::RangeInclusive;
use std::path::Path;

use der::Decode;
use der::asn1::UintRef;
use zeroize::Zeroizing;

use crate::certificate::Certificate;
use crate::file::Contents;
use crate::identity::chain_of;
use crate::{ChainError, FileError, SignatureAlgorithm, algorithm};

const RSA_BITS: RangeInclusive<usize> = 2048..=8192;

/// The public key of such a leaf.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct VerifyingKey {
    /// The algorithm that the certificate names.
    pub algorithm: SignatureAlgorithm,
    /// The key.
    pub key: Vec<u8>,
}

/// Reads the key out of a DER certificate, without checking who issued it or for whom.
pub fn verifying_key(der: &[u8]) -> Result<VerifyingKey, ChainError> {
    Certificate::parse(der)?.verifying_key()
}

/// The same for a leaf of BCNS15.
pub fn classical_key(der: &[u8]) -> Result<VerifyingKey, ChainError> {
    Certificate::parse(der)?.classical_key()
}

impl Certificate {
    pub fn verifying_key(&self) -> Result<VerifyingKey, ChainError> {
        self.key_among(
            SignatureAlgorithm::for_handshakes(),
            |subject, algorithm| ChainError::NotSigner { subject, algorithm },
        )
    }

    pub fn classical_key(&self) -> Result<VerifyingKey, ChainError> {
        let unsupported = |subject, algorithm| ChainError::NotClassical { subject, algorithm };
        let both = [SignatureAlgorithm::EcdsaP256, SignatureAlgorithm::Rsa];
        let leaf = self.key_among(both.into_iter(), unsupported)?;
        if leaf.algorithm == SignatureAlgorithm::Rsa {
            let bits = modulus_bits(&leaf.key).ok_or_else(|| ChainError::InvalidKey {
                subject: self.subject(),
            })?;
            if !RSA_BITS.contains(&bits) {
                return Err(unsupported(self.subject(), format!("RSA of {bits} bits")));
            }
        }
        Ok(leaf)
    }

    /// `unsupported` takes the subject, and the type of its key.
    fn key_among(
        &self,
        mut algorithms: impl Iterator<Item = SignatureAlgorithm>,
        unsupported: fn(String, String) -> ChainError,
    ) -> Result<VerifyingKey, ChainError> {
        let info = self.tbs().subject_public_key_info();
        let algorithm = (algorithms.find(|&one| algorithm::of_signing_key(one) == info.algorithm))
            .ok_or_else(|| unsupported(self.subject(), algorithm::describe_key(&info.algorithm)))?;
        let key = info
            .subject_public_key
            .as_bytes()
            .filter(|key| !key.is_empty())
            .map(<[u8]>::to_vec);
        let key = key.ok_or_else(|| ChainError::InvalidKey {
            subject: self.subject(),
        })?;
        Ok(VerifyingKey { algorithm, key })
    }
}

/// Of an RSAPublicKey, which is a modulus and an exponent.
fn modulus_bits(key: &[u8]) -> Option<usize> {
    let [modulus, _] = Vec::<UintRef<'_>>::from_der(key).ok()?[..] else {
        return None;
    };
    let bytes = modulus.as_bytes();
    Some(8 * bytes.len() - bytes.first()?.leading_zeros() as usize)
}

/// A certificate chain with the signing key of its leaf.
#[derive(Clone)]
pub struct SigningIdentity {
    /// The DER of each certificate, leaf first.
    pub chain: Vec<Vec<u8>>,
    /// The algorithm of the leaf's key.
    pub algorithm: SignatureAlgorithm,
    /// The leaf's private key, as PKCS #8, SEC 1 or PKCS #1.
    pub private_key: Zeroizing<Vec<u8>>,
}

impl SigningIdentity {
    /// As [`Identity::load`](crate::Identity::load).
    pub fn load(cert: &Path, key: &Path) -> Result<Self, FileError> {
        Self::load_with(cert, key, Certificate::verifying_key)
    }

    /// The same for BCNS15, whose leaf has RSA, or ECDSA over P-256.
    pub fn load_classical(cert: &Path, key: &Path) -> Result<Self, FileError> {
        Self::load_with(cert, key, Certificate::classical_key)
    }

    fn load_with(
        cert: &Path,
        key: &Path,
        key_of: fn(&Certificate) -> Result<VerifyingKey, ChainError>,
    ) -> Result<Self, FileError> {
        let cert_file = Contents::read(cert)?;
        let read = chain_of(&cert_file, key_of);
        let (chain, leaf) = read.map_err(|problem| problem.at(cert))?;
        let key_file = cert_file.or_read(cert, key)?;
        let private_key = key_file.signing_key().map_err(|problem| problem.at(key))?;
        if (leaf.algorithm.read)(private_key).is_none_or(|pair| pair.public != leaf.key) {
            return Err(FileError::KeyMismatch {
                cert: cert.to_owned(),
                key: key.to_owned(),
            });
        }
        Ok(Self {
            chain,
            algorithm: leaf.algorithm,
            private_key: private_key.to_vec().into(),
        })
    }
}

impl AsRef<[Vec<u8>]> for SigningIdentity {
    fn as_ref(&self) -> &[Vec<u8>] {
        &self.chain
    }
}

impl fmt::Debug for SigningIdentity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SigningIdentity")
            .field("certificates", &self.chain.len())
            .field("algorithm", &self.algorithm)
            .finish_non_exhaustive()
    }
}
