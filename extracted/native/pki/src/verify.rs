//! Checks a peer's chain. `rustls-webpki` finds and validates the path (RFC 5280, section 6).

use std::cell::Cell;
use std::path::Path;
use std::sync::Arc;
use std::time::{SystemTime, UNIX_EPOCH};
use std::{iter, ptr};

use kemtls_algorithms::{Verifiers, verifiers, verifiers_with_rsa};
use rustls_pki_types::{CertificateDer, TrustAnchor, UnixTime};
use webpki::{EndEntityCert, ExtendedKeyUsageValidator, KeyPurposeIdIter, VerifiedPath};

use crate::certificate::Certificate;
use crate::explain::explain;
use crate::known::{Known, KnownChains};
use crate::{
    ChainError, FileError, FileProblem, LeafKey, VerifyingKey, host, load_certificates, profile,
};

/// The most certificates that a chain may have, the leaf included.
pub const MAX_CHAIN_LEN: usize = 8;

/// The most signatures that the search for a path checks. `rustls-webpki` fixes this number.
pub const MAX_SIGNATURE_CHECKS: usize = 100;

/// The role that the owner of a chain claims.
#[derive(Clone, Copy, Debug)]
pub enum Purpose<'a> {
    /// A server.
    Server {
        /// The DNS name or IP address that the client meant to reach.
        name: &'a str,
    },
    /// A client. Any name will do.
    Client,
}

/// The CA certificates that a party trusts. Cloning is cheap.
#[derive(Clone, Debug)]
pub struct TrustAnchors {
    certificates: Arc<[Certificate]>,
    /// Each of `certificates`, as the search takes it.
    anchors: Arc<[TrustAnchor<'static>]>,
    known: Arc<KnownChains>,
}

impl TrustAnchors {
    /// Trusts the certificates in a PEM or DER file.
    pub fn load(path: &Path) -> Result<Self, FileError> {
        Self::from_der(&load_certificates(path)?).map_err(|e| FileProblem::from(e).at(path))
    }

    /// Trusts these certificates, of which at least one must be a CA.
    ///
    /// An anchor's dates and constraints are checked when a chain leads to it, so a bundle may
    /// hold expired or unsupported CAs beside useful ones.
    pub fn from_der(certs: &[Vec<u8>]) -> Result<Self, ChainError> {
        let with_anchor = |cert: Certificate| {
            let anchor = webpki::anchor_from_trusted_cert(&cert.der).ok()?.to_owned();
            Some((cert, anchor))
        };
        let (certificates, anchors): (Vec<_>, Vec<_>) = parse_all(certs)?
            .into_iter()
            .filter_map(with_anchor)
            .unzip();
        if !certificates.iter().any(Certificate::is_ca) {
            return Err(ChainError::NoAnchors);
        }
        Ok(Self {
            certificates: certificates.into(),
            anchors: anchors.into(),
            known: Arc::default(),
        })
    }

    /// Checks a peer's chain and returns the key of its leaf.
    ///
    /// The leaf comes first. The rest may be in any order and may include certificates that are
    /// not needed (RFC 8446, section 4.4.2).
    pub fn verify(
        &self,
        chain: &[Vec<u8>],
        purpose: Purpose<'_>,
        now: SystemTime,
    ) -> Result<LeafKey, ChainError> {
        self.check(chain, purpose, now, Certificate::leaf_key, verifiers())
    }

    /// The same, for a chain that the caller holds and will check again.
    ///
    /// The last few such chains are remembered with their paths, and their signatures are checked
    /// once. Dates, the purpose and the name are checked at every call. A server's leaf may have a
    /// key that is too large to be sent.
    pub fn verify_known(
        &self,
        chain: &[Vec<u8>],
        purpose: Purpose<'_>,
        now: SystemTime,
    ) -> Result<LeafKey, ChainError> {
        self.check_known(chain, purpose, now, Certificate::leaf_key)
    }

    /// As [`Self::verify`], for a leaf that signs.
    pub fn verify_signer(
        &self,
        chain: &[Vec<u8>],
        purpose: Purpose<'_>,
        now: SystemTime,
    ) -> Result<VerifyingKey, ChainError> {
        self.check(chain, purpose, now, Certificate::verifying_key, verifiers())
    }

    /// As [`Self::verify_known`], for a leaf that signs.
    pub fn verify_known_signer(
        &self,
        chain: &[Vec<u8>],
        purpose: Purpose<'_>,
        now: SystemTime,
    ) -> Result<VerifyingKey, ChainError> {
        self.check_known(chain, purpose, now, Certificate::verifying_key)
    }

    /// As [`Self::verify`], for BCNS15: the leaf signs with RSA or with ECDSA over P-256, and an
    /// issuer may have RSA too.
    pub fn verify_classical_signer(
        &self,
        chain: &[Vec<u8>],
        purpose: Purpose<'_>,
        now: SystemTime,
    ) -> Result<VerifyingKey, ChainError> {
        self.check(
            chain,
            purpose,
            now,
            Certificate::classical_key,
            verifiers_with_rsa(),
        )
    }

    fn check<K>(
        &self,
        chain: &[Vec<u8>],
        purpose: Purpose<'_>,
        now: SystemTime,
        key_of: fn(&Certificate) -> Result<K, ChainError>,
        verifiers: Verifiers<'_>,
    ) -> Result<K, ChainError> {
        let chain = parse_chain(chain, Certificate::parse)?;
        let key = key_of(&chain[0])?;
        self.valid_path(&chain, purpose, now, verifiers)
            .map(|_| key)
    }

    fn check_known<K: Clone + Send + Sync + 'static>(
        &self,
        chain: &[Vec<u8>],
        purpose: Purpose<'_>,
        now: SystemTime,
        key_of: fn(&Certificate) -> Result<K, ChainError>,
    ) -> Result<K, ChainError> {
        if let Some(known) = &self.known.find(chain)
            && let Some(key) = known.key.downcast_ref::<K>()
            && profile::check(&Vec::from_iter(&known.path), purpose, now).is_ok()
            && check_name(&known.path[0], purpose).is_ok()
        {
            return Ok(key.clone());
        }
        let parsed = match purpose {
            Purpose::Server { .. } => parse_chain(chain, Certificate::parse_stored)?,
            Purpose::Client => parse_chain(chain, Certificate::parse)?,
        };
        let key = key_of(&parsed[0])?;
        let path = self.valid_path(&parsed, purpose, now, verifiers())?;
        self.known.remember(Known {
            chain: chain.to_vec(),
            key: Box::new(key.clone()),
            path: path.into_iter().cloned().collect(),
        });
        Ok(key)
    }

    /// A valid path from the first certificate of `chain` to an anchor, with both ends.
    fn valid_path<'a>(
        &'a self,
        chain: &'a [Certificate],
        purpose: Purpose<'_>,
        now: SystemTime,
        verifiers: Verifiers<'_>,
    ) -> Result<Vec<&'a Certificate>, ChainError> {
        let (leaf, offered) = chain.split_first().ok_or(ChainError::Empty)?;
        let intermediates =
            Vec::from_iter(offered.iter().map(|cert| CertificateDer::from(&*cert.der)));
        let time = UnixTime::since_unix_epoch(now.duration_since(UNIX_EPOCH).unwrap_or_default());

        // The search goes on past a path that the profile refuses, so the last outcome counts.
        let outcome = Cell::new(None);
        let within_profile = |found: &VerifiedPath<'_>| {
            let path = self.certificates_of(found, chain);
            let path = path.ok_or(webpki::Error::UnknownIssuer)?;
            let checked = profile::check(&path, purpose, now).map(|()| path);
            let verdict = checked
                .as_ref()
                .map(drop)
                .or(Err(webpki::Error::UnknownIssuer));
            outcome.set(Some(checked));
            verdict
        };
        let restoring = Vec::from_iter(leaf.stand_in.iter().flat_map(|stand_in| {
            let signed = leaf.signed_bytes().unwrap_or_default();
            (verifiers.iter()).map(move |&verifier| stand_in.restoring(signed, verifier))
        }));
        let restoring = Vec::from_iter(restoring.iter().map(|verifier| verifier as _));
        let for_library = match leaf.stand_in {
            Some(_) => &restoring,
            None => verifiers,
        };
        let searched = EndEntityCert::try_from(leaf.for_library()).and_then(|leaf| {
            let found = leaf.verify_for_usage(
                for_library,
                &self.anchors,
                &intermediates,
                time,
                LeftToProfile,
                None,
                Some(&within_profile),
            );
            found.map(drop)
        });
        match (searched, outcome.into_inner()) {
            (Ok(()), Some(Ok(path))) => check_name(leaf, purpose).map(|()| path),
            (_, Some(Err(fault))) => Err(fault),
            (searched, _) => {
                let error = searched.err().unwrap_or(webpki::Error::UnknownIssuer);
                Err(explain(
                    &error,
                    leaf,
                    offered,
                    &self.certificates,
                    verifiers,
                    purpose,
                    now,
                ))
            }
        }
    }

    fn certificates_of<'a>(
        &'a self,
        path: &VerifiedPath<'_>,
        chain: &'a [Certificate],
    ) -> Option<Vec<&'a Certificate>> {
        let intermediates = path
            .intermediate_certificates()
            .map(|used| chain.iter().find(|cert| cert.der == used.der()));
        // Anchors may be equal and still differ in their dates.
        let anchor = self
            .anchors
            .iter()
            .position(|anchor| ptr::eq(anchor, path.anchor()));
        iter::once(chain.first())
            .chain(intermediates)
            .chain([self.certificates.get(anchor?)])
            .collect()
    }
}

/// The profile checks extended key usage, as it must on the anchor too.
struct LeftToProfile;

impl ExtendedKeyUsageValidator for LeftToProfile {
    fn validate(&self, _: KeyPurposeIdIter<'_, '_>) -> Result<(), webpki::Error> {
        Ok(())
    }
}

fn parse_all(certs: &[Vec<u8>]) -> Result<Vec<Certificate>, ChainError> {
    certs.iter().map(|der| Certificate::parse(der)).collect()
}

fn parse_chain(
    chain: &[Vec<u8>],
    parse_leaf: fn(&[u8]) -> Result<Certificate, ChainError>,
) -> Result<Vec<Certificate>, ChainError> {
    if chain.len() > MAX_CHAIN_LEN {
        return Err(ChainError::TooLong(chain.len()));
    }
    let (leaf, rest) = chain.split_first().ok_or(ChainError::Empty)?;
    let mut chain = vec![parse_leaf(leaf)?];
    chain.extend(parse_all(rest)?);
    Ok(chain)
}

fn check_name(leaf: &Certificate, purpose: Purpose<'_>) -> Result<(), ChainError> {
    match purpose {
        Purpose::Server { name } => host::check_name(leaf, name),
        Purpose::Client => Ok(()),
    }
}

#[cfg(test)]
mod tests;
