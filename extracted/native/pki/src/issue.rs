//! Builds and signs certificates. With a key from a seed, signing is deterministic.

use aws_lc_rs::rand::SystemRandom;
use aws_lc_rs::signature::{self as library, EcdsaKeyPair, KeyPair, PqdsaKeyPair};
use der::asn1::{BitString, ObjectIdentifier as Oid, OctetString};
use der::oid::AssociatedOid;
use der::{Encode, Sequence};
use ml_dsa::{Keypair, MlDsa44, MlDsa65, MlDsa87, MlDsaParams, Signer};
use pkcs8::EncodePrivateKey;
use sha2::{Digest, Sha256};
use x509_cert::Version;
use x509_cert::ext::Extension;
use x509_cert::ext::pkix::{
    AuthorityKeyIdentifier, BasicConstraints, ExtendedKeyUsage, KeyUsage, KeyUsages,
    SubjectKeyIdentifier,
};
use x509_cert::name::Name;
use x509_cert::serial_number::SerialNumber;
use x509_cert::spki::{AlgorithmIdentifierOwned, SubjectPublicKeyInfoOwned};
use x509_cert::time::Validity;
use zeroize::Zeroizing;

use crate::certificate::Certificate;
use crate::private_key::seed_to_pkcs8;
use crate::{GenerateError, LeafKey, SignatureAlgorithm, algorithm};

/// The signed part of a certificate (RFC 5280, section 4.1).
#[derive(Clone, Sequence)]
pub struct Draft {
    #[asn1(context_specific = "0")]
    pub version: Version,
    pub serial_number: SerialNumber,
    pub signature: AlgorithmIdentifierOwned,
    pub issuer: Name,
    pub validity: Validity,
    pub subject: Name,
    pub public_key: SubjectPublicKeyInfoOwned,
    #[asn1(context_specific = "3")]
    pub extensions: Vec<Extension>,
}

impl Draft {
    /// Adds an extension, in place of any other of its type.
    pub fn set<T: AssociatedOid + Encode>(&mut self, critical: bool, value: &T) -> der::Result<()> {
        let extn_value = OctetString::new(value.to_der()?)?;
        self.extensions.retain(|e| e.extn_id != T::OID);
        self.extensions.push(Extension {
            extn_id: T::OID,
            critical,
            extn_value,
        });
        Ok(())
    }
}

#[derive(Sequence)]
pub struct Signed {
    pub draft: Draft,
    pub algorithm: AlgorithmIdentifierOwned,
    pub signature: BitString,
}

type SignFn = Box<dyn Fn(&[u8]) -> Option<Vec<u8>>>;

/// A name with a signing key.
pub struct Authority {
    name: Name,
    algorithm: SignatureAlgorithm,
    public_key: SubjectPublicKeyInfoOwned,
    key_id: OctetString,
    sign: SignFn,
    /// PKCS #8, or SEC 1 if it was read so.
    pub private_key: Zeroizing<Vec<u8>>,
}

struct SigningKey {
    public: Vec<u8>,
    pkcs8: Zeroizing<Vec<u8>>,
    sign: SignFn,
}

impl Authority {
    /// Takes as much of `seed` as the algorithm needs.
    pub fn new(
        name: Name,
        algorithm: SignatureAlgorithm,
        seed: &[u8; 64],
    ) -> Result<Self, GenerateError> {
        let oid = algorithm.signature_oid();
        let key = match algorithm {
            SignatureAlgorithm::MlDsa44 => ml_dsa_key::<MlDsa44>(oid, &seed[..32]),
            SignatureAlgorithm::MlDsa65 => ml_dsa_key::<MlDsa65>(oid, &seed[..32]),
            SignatureAlgorithm::MlDsa87 => ml_dsa_key::<MlDsa87>(oid, &seed[..32]),
            // One candidate in 2^32 is not a P-256 scalar, so there is a second.
            SignatureAlgorithm::EcdsaP256 => seed.chunks(32).find_map(p256_key),
            SignatureAlgorithm::EcdsaP384 => p384_key(&seed[..48]),
        };
        let key = key.ok_or(GenerateError::Signing)?;
        let public_key = SubjectPublicKeyInfoOwned {
            algorithm: algorithm.key_identifier(),
            subject_public_key: BitString::from_bytes(&key.public)?,
        };
        Ok(Self {
            name,
            algorithm,
            key_id: key_id(&public_key)?,
            public_key,
            sign: key.sign,
            private_key: key.pkcs8,
        })
    }

    /// The subject of `cert`, if `private_key` is the other half of its key.
    pub fn of(
        cert: &Certificate,
        algorithm: SignatureAlgorithm,
        private_key: &[u8],
    ) -> Option<Self> {
        use SignatureAlgorithm::*;
        let (public, sign) = match algorithm {
            MlDsa44 => read_ml_dsa(&library::ML_DSA_44_SIGNING, private_key),
            MlDsa65 => read_ml_dsa(&library::ML_DSA_65_SIGNING, private_key),
            MlDsa87 => read_ml_dsa(&library::ML_DSA_87_SIGNING, private_key),
            EcdsaP256 => read_ecdsa(&library::ECDSA_P256_SHA256_ASN1_SIGNING, private_key),
            EcdsaP384 => read_ecdsa(&library::ECDSA_P384_SHA384_ASN1_SIGNING, private_key),
        }?;
        let public_key = cert.tbs().subject_public_key_info().clone();
        // Other CAs derive their identifiers in other ways, and a leaf must repeat its issuer's.
        let key_id = match &cert.key_id {
            Some(given) => given.0.clone(),
            None => key_id(&public_key).ok()?,
        };
        (public_key.subject_public_key.raw_bytes() == public).then(|| Self {
            name: cert.tbs().subject().clone(),
            algorithm,
            public_key,
            key_id,
            sign,
            private_key: private_key.to_vec().into(),
        })
    }

    /// A CA certificate for `subject`, which is `self` for a root.
    pub fn draft_ca(&self, subject: &Self, validity: Validity) -> der::Result<Draft> {
        let mut draft = self.draft(subject.name.clone(), subject.public_key.clone(), validity)?;
        draft.set(
            true,
            &BasicConstraints {
                ca: true,
                path_len_constraint: None,
            },
        )?;
        draft.set(true, &KeyUsage(KeyUsages::KeyCertSign | KeyUsages::CRLSign))?;
        Ok(draft)
    }

    /// A leaf certificate for these extended key usages.
    pub fn draft_leaf(
        &self,
        subject: Name,
        key: &LeafKey,
        usages: &[Oid],
        validity: Validity,
    ) -> der::Result<Draft> {
        let mut draft = self.draft(subject, key.to_info()?, validity)?;
        draft.set(
            true,
            &BasicConstraints {
                ca: false,
                path_len_constraint: None,
            },
        )?;
        draft.set(true, &KeyUsage(KeyUsages::KeyEncipherment.into()))?;
        draft.set(false, &ExtendedKeyUsage(usages.to_vec()))?;
        Ok(draft)
    }

    fn draft(
        &self,
        subject: Name,
        public_key: SubjectPublicKeyInfoOwned,
        validity: Validity,
    ) -> der::Result<Draft> {
        let subject_id = SubjectKeyIdentifier(key_id(&public_key)?);
        let issuer_id = AuthorityKeyIdentifier {
            key_identifier: Some(self.key_id.clone()),
            ..Default::default()
        };
        let serial = Sha256::new()
            .chain_update(public_key.to_der()?)
            .chain_update(validity.to_der()?);
        let mut draft = Draft {
            version: Version::V3,
            serial_number: SerialNumber::new(&fixed_width(serial.finalize().into()))?,
            signature: algorithm::without_parameters(self.algorithm.signature_oid()),
            issuer: self.name.clone(),
            validity,
            subject,
            public_key,
            extensions: Vec::new(),
        };
        draft.set(false, &subject_id)?;
        draft.set(false, &issuer_id)?;
        Ok(draft)
    }

    /// The DER of the finished certificate.
    pub fn sign(&self, draft: Draft) -> Result<Vec<u8>, GenerateError> {
        let signature = (self.sign)(&draft.to_der()?).ok_or(GenerateError::Signing)?;
        let signature = BitString::from_bytes(&signature)?;
        Ok(Signed {
            algorithm: draft.signature.clone(),
            draft,
            signature,
        }
        .to_der()?)
    }
}

/// A positive 16-byte serial number, so that a certificate's size does not vary with its key.
pub fn fixed_width(digest: [u8; 32]) -> [u8; 16] {
    std::array::from_fn(|i| if i == 0 { 1 } else { digest[i] })
}

/// RFC 7093, section 2, method 1.
fn key_id(key: &SubjectPublicKeyInfoOwned) -> der::Result<OctetString> {
    OctetString::new(&Sha256::digest(key.subject_public_key.raw_bytes())[..20])
}

fn ml_dsa_key<P: MlDsaParams + 'static>(oid: Oid, seed: &[u8]) -> Option<SigningKey> {
    let key = ml_dsa::SigningKey::<P>::from_seed(seed.try_into().ok()?);
    Some(SigningKey {
        public: key.verifying_key().encode().to_vec(),
        pkcs8: seed_to_pkcs8(oid, seed).ok()?,
        sign: Box::new(move |message| Some(key.try_sign(message).ok()?.encode().to_vec())),
    })
}

fn p256_key(scalar: &[u8]) -> Option<SigningKey> {
    let key = p256::ecdsa::SigningKey::from_slice(scalar).ok()?;
    Some(SigningKey {
        public: key.verifying_key().to_sec1_point(false).as_bytes().to_vec(),
        pkcs8: key.to_pkcs8_der().ok()?.to_bytes(),
        sign: Box::new(move |message| {
            let signature: p256::ecdsa::DerSignature = key.try_sign(message).ok()?;
            Some(signature.as_bytes().to_vec())
        }),
    })
}

fn p384_key(scalar: &[u8]) -> Option<SigningKey> {
    let key = p384::ecdsa::SigningKey::from_slice(scalar).ok()?;
    Some(SigningKey {
        public: key.verifying_key().to_sec1_point(false).as_bytes().to_vec(),
        pkcs8: key.to_pkcs8_der().ok()?.to_bytes(),
        sign: Box::new(move |message| {
            let signature: p384::ecdsa::DerSignature = key.try_sign(message).ok()?;
            Some(signature.as_bytes().to_vec())
        }),
    })
}

/// PKCS #8, as a seed, an expanded key or both.
fn read_ml_dsa(
    algorithm: &'static library::PqdsaSigningAlgorithm,
    der: &[u8],
) -> Option<(Vec<u8>, SignFn)> {
    let key = PqdsaKeyPair::from_pkcs8(algorithm, der).ok()?;
    let public = key.public_key().as_ref().to_vec();
    let sign = move |message: &[u8]| {
        let mut signature = vec![0; algorithm.signature_len()];
        key.sign(message, &mut signature).ok()?;
        Some(signature)
    };
    Some((public, Box::new(sign)))
}

/// PKCS #8 or SEC 1.
fn read_ecdsa(
    algorithm: &'static library::EcdsaSigningAlgorithm,
    der: &[u8],
) -> Option<(Vec<u8>, SignFn)> {
    let key = EcdsaKeyPair::from_private_key_der(algorithm, der).ok()?;
    let public = key.public_key().as_ref().to_vec();
    let sign = move |message: &[u8]| {
        let signature = key.sign(&SystemRandom::new(), message).ok()?;
        Some(signature.as_ref().to_vec())
    };
    Some((public, Box::new(sign)))
}
