//! Builds and signs certificates. With a key from a seed, signing is deterministic.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use der::asn1::{BitString, ObjectIdentifier as Oid, OctetString};
use der::oid::AssociatedOid;
use der::{Encode, Sequence};
use kemtls_algorithms::{NewKey, SigningKey};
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
use crate::key_state::{KeyState, path_beside};
use crate::{FileError, GenerateError, LeafKey, NewFile, SignatureAlgorithm, algorithm, pem};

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

/// A name with a signing key.
pub struct Authority {
    name: Name,
    algorithm: SignatureAlgorithm,
    public_key: SubjectPublicKeyInfoOwned,
    key_id: OctetString,
    key: SigningKey,
    state: Mutex<KeyState>,
    /// PKCS #8, or SEC 1 if it was read so.
    private_key: Zeroizing<Vec<u8>>,
}

impl Authority {
    /// Takes as much of `seed` as the algorithm needs.
    pub fn new(
        name: Name,
        algorithm: SignatureAlgorithm,
        seed: &[u8; 64],
    ) -> Result<Self, GenerateError> {
        let NewKey { key, pkcs8, state } = (algorithm.generate)(seed).ok_or(GenerateError::Seed)?;
        let public_key = public_info(algorithm, &key)?;
        Ok(Self {
            name,
            algorithm,
            key_id: key_id(&public_key)?,
            public_key,
            key,
            state: KeyState::Memory(state).into(),
            private_key: pkcs8,
        })
    }

    /// The subject of `cert`, if `private_key` is the other half of its key.
    pub fn of(
        cert: &Certificate,
        algorithm: SignatureAlgorithm,
        private_key: &[u8],
    ) -> Option<Self> {
        let key = (algorithm.read)(private_key)?;
        let public_key = cert.tbs().subject_public_key_info().clone();
        // Other CAs derive their identifiers in other ways, and a leaf must repeat its issuer's.
        let key_id = match &cert.key_id {
            Some(given) => given.0.clone(),
            None => key_id(&public_key).ok()?,
        };
        (public_key.subject_public_key.raw_bytes() == key.public).then(|| Self {
            name: cert.tbs().subject().clone(),
            algorithm,
            public_key,
            key_id,
            key,
            state: KeyState::Memory(Vec::new()).into(),
            private_key: private_key.to_vec().into(),
        })
    }

    /// From now on, signs with the state beside the key's file.
    pub fn find_state(&mut self, key: &Path) -> Result<(), String> {
        self.state = KeyState::beside(key, &self.key.public)?.into();
        Ok(())
    }

    /// The file of the key.
    pub fn key_file(&self, key: &Path) -> NewFile {
        NewFile::secret(key, pem::PRIVATE_KEY, &self.private_key)
    }

    /// Where its state goes, if it has one.
    pub fn state_path(&self, key: &Path) -> Option<PathBuf> {
        self.algorithm.stateful.then(|| path_beside(key))
    }

    /// The file of that state. Then only the file can sign.
    pub fn give_up_state(&self, key: &Path) -> Result<Option<NewFile>, FileError> {
        let file = || self.state().move_beside(key, &self.key.public);
        let file = self.algorithm.stateful.then(file);
        (file.map(|file| file.ok_or(FileError::WrittenBefore))).transpose()
    }

    /// A panic while it is held has released no signature, so the state is still good.
    fn state(&self) -> MutexGuard<'_, KeyState> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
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
        let key = (key.to_info()?, KeyUsages::KeyEncipherment);
        self.draft_leaf_for(subject, key, usages, validity)
    }

    /// The same for any key, with its one key usage.
    pub fn draft_leaf_for(
        &self,
        subject: Name,
        (key, key_usage): (SubjectPublicKeyInfoOwned, KeyUsages),
        usages: &[Oid],
        validity: Validity,
    ) -> der::Result<Draft> {
        let mut draft = self.draft(subject, key, validity)?;
        draft.set(
            true,
            &BasicConstraints {
                ca: false,
                path_len_constraint: None,
            },
        )?;
        draft.set(true, &KeyUsage(key_usage.into()))?;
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
            signature: algorithm::of_signature(self.algorithm),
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
        let message = draft.to_der()?;
        let sign = |state: &mut _| self.key.sign(&message, state);
        let signature = match self.algorithm.stateful {
            true => self.state().advance(&self.key.public, sign),
            false => sign(&mut Vec::new()),
        };
        let signature = signature.map_err(GenerateError::Signing)?;
        let signature = BitString::from_bytes(&signature)?;
        Ok(Signed {
            algorithm: draft.signature.clone(),
            draft,
            signature,
        }
        .to_der()?)
    }
}

/// The public half of a signing key, as a certificate holds it.
pub fn public_info(
    algorithm: SignatureAlgorithm,
    key: &SigningKey,
) -> der::Result<SubjectPublicKeyInfoOwned> {
    Ok(SubjectPublicKeyInfoOwned {
        algorithm: algorithm::of_signing_key(algorithm),
        subject_public_key: BitString::from_bytes(&key.public)?,
    })
}

/// A positive 16-byte serial number, so that a certificate's size does not vary with its key.
pub fn fixed_width(digest: [u8; 32]) -> [u8; 16] {
    std::array::from_fn(|i| if i == 0 { 1 } else { digest[i] })
}

/// RFC 7093, section 2, method 1.
fn key_id(key: &SubjectPublicKeyInfoOwned) -> der::Result<OctetString> {
    OctetString::new(&Sha256::digest(key.subject_public_key.raw_bytes())[..20])
}
