//! ML-KEM private keys in PKCS #8: as a seed, as the expanded key of FIPS 203, or as both.

use std::fmt::Display;
use std::path::Path;

use der::asn1::{AnyRef, ObjectIdentifier as Oid, OctetStringRef};
use der::{Decode, Encode, Sequence, Tag, TagNumber, Tagged};
use ml_kem_spec::ParameterSet;
use pkcs8::{AlgorithmIdentifierRef, PrivateKeyInfoRef};
use subtle::ConstantTimeEq;
use zeroize::Zeroizing;

use crate::file::Contents;
use crate::{FileError, FileProblem, LeafKey, NewFile, algorithm, pem};

const SEED_TAG: Tag = Tag::ContextSpecific {
    constructed: false,
    number: TagNumber(0),
};

/// The bytes of H(ek) and z, which follow ek in an expanded key (FIPS 203, Algorithm 16).
const TRAILER_LEN: usize = 64;

#[derive(Sequence)]
struct Both<'a> {
    seed: &'a OctetStringRef,
    expanded: &'a OctetStringRef,
}

/// A key pair whose halves belong together.
pub struct KemKey {
    /// The size of both halves.
    pub parameter_set: ParameterSet,
    /// The public half, as FIPS 203 encodes it.
    pub encapsulation_key: Vec<u8>,
    /// The private half, in the expanded form of FIPS 203.
    pub decapsulation_key: Zeroizing<Vec<u8>>,
}

impl KemKey {
    /// Reads the one private key of a PEM or DER file.
    pub fn load(path: &Path) -> Result<Self, FileError> {
        let file = Contents::read(path)?;
        let key = file.private_key().and_then(Self::from_pkcs8);
        key.map_err(|problem| problem.at(path))
    }

    /// The public half.
    pub fn public(&self) -> LeafKey {
        LeafKey {
            parameter_set: self.parameter_set,
            encapsulation_key: self.encapsulation_key.clone(),
        }
    }

    /// A private file that holds the key in expanded form, since it may have no seed.
    pub fn file(&self, path: &Path) -> der::Result<NewFile> {
        let oid = algorithm::kem_oid(self.parameter_set);
        let der = to_pkcs8(oid, Tag::OctetString, &self.decapsulation_key)?;
        Ok(NewFile::secret(path, pem::PRIVATE_KEY, &der))
    }

    /// The key pair of FIPS 203's seeds.
    pub fn from_seed(parameter_set: ParameterSet, d: &[u8; 32], z: &[u8; 32]) -> Self {
        let (encapsulation_key, decapsulation_key) = ml_kem_spec::key_gen(parameter_set, d, z);
        Self {
            parameter_set,
            encapsulation_key,
            decapsulation_key,
        }
    }

    pub(crate) fn from_pkcs8(der: &[u8]) -> Result<Self, FileProblem> {
        let info = PrivateKeyInfoRef::from_der(der).map_err(malformed)?;
        let set = algorithm::kem_of(info.algorithm.oid)
            .ok_or_else(|| FileProblem::KeyAlgorithm(algorithm::describe(info.algorithm.oid)))?;
        if info.algorithm.parameters.is_some() {
            return Err(malformed("ML-KEM takes no algorithm parameters"));
        }
        let form = AnyRef::from_der(info.private_key.as_bytes()).map_err(malformed)?;
        let key = match form.tag() {
            SEED_TAG => Self::from_seed_form(set, form.value()),
            Tag::OctetString => Self::from_expanded_form(set, form.value()),
            Tag::Sequence => Self::from_both_form(set, form),
            _ => Err(malformed("it is not a seed, an expanded key or both")),
        }?;
        if info
            .public_key
            .is_some_and(|public| public.as_bytes() != Some(&key.encapsulation_key))
        {
            return Err(FileProblem::InconsistentKey(
                set,
                "the attached public key is another key's",
            ));
        }
        Ok(key)
    }

    fn from_seed_form(set: ParameterSet, seed: &[u8]) -> Result<Self, FileProblem> {
        match seed.as_chunks() {
            ([d, z], []) => Ok(Self::from_seed(set, d, z)),
            _ => Err(malformed(format!(
                "the seed has {} bytes, not 64",
                seed.len()
            ))),
        }
    }

    fn from_expanded_form(set: ParameterSet, dk: &[u8]) -> Result<Self, FileProblem> {
        let len = set.decapsulation_key_len();
        if dk.len() != len {
            return Err(malformed(format!(
                "the expanded key has {} bytes, not {len}",
                dk.len()
            )));
        }
        let inconsistent = |cause| FileProblem::InconsistentKey(set, cause);
        ml_kem_spec::check_decapsulation_key(set, dk)
            .map_err(|_| inconsistent("the hash of its public key is wrong"))?;

        // The pair-wise consistency check of FIPS 203, section 7.1. The shared secret is thrown
        // away, and the check is against damage, so the message need not be random.
        let ek = &dk[len - TRAILER_LEN - set.encapsulation_key_len()..len - TRAILER_LEN];
        let (ciphertext, sent) = ml_kem_spec::encaps(set, ek, &[0x5a; 32])
            .map_err(|_| inconsistent("its public key is invalid"))?;
        let received = ml_kem_spec::decaps(set, dk, &ciphertext);
        if !received.is_ok_and(|secret| secret.ct_eq(&*sent).into()) {
            return Err(inconsistent(
                "its secret part does not belong to its public key",
            ));
        }
        Ok(Self {
            parameter_set: set,
            encapsulation_key: ek.to_vec(),
            decapsulation_key: Zeroizing::new(dk.to_vec()),
        })
    }

    fn from_both_form(set: ParameterSet, both: AnyRef<'_>) -> Result<Self, FileProblem> {
        let Both { seed, expanded } = both.decode_as().map_err(malformed)?;
        let key = Self::from_seed_form(set, seed.as_bytes())?;
        if !bool::from(key.decapsulation_key.ct_eq(expanded.as_bytes())) {
            return Err(FileProblem::InconsistentKey(
                set,
                "its seed does not give its expanded key",
            ));
        }
        Ok(key)
    }
}

/// PKCS #8 for a key in seed form. ML-KEM and ML-DSA share this encoding.
pub fn seed_to_pkcs8(oid: Oid, seed: &[u8]) -> der::Result<Zeroizing<Vec<u8>>> {
    to_pkcs8(oid, SEED_TAG, seed)
}

fn to_pkcs8(oid: Oid, form: Tag, key: &[u8]) -> der::Result<Zeroizing<Vec<u8>>> {
    let form = Zeroizing::new(AnyRef::new(form, key)?.to_der()?);
    let algorithm = AlgorithmIdentifierRef {
        oid,
        parameters: None,
    };
    PrivateKeyInfoRef::new(algorithm, OctetStringRef::new(&form)?)
        .to_der()
        .map(Zeroizing::new)
}

fn malformed(cause: impl Display) -> FileProblem {
    FileProblem::MalformedKey(cause.to_string())
}
