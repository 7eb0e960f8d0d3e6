//! Finds and validates a path from a leaf to a trusted CA (RFC 5280, section 6).

use std::path::Path;
use std::sync::Arc;
use std::time::{SystemTime, UNIX_EPOCH};

use der::oid::AssociatedOid;
use der::oid::db::rfc5280::{ANY_EXTENDED_KEY_USAGE, ID_KP_CLIENT_AUTH, ID_KP_SERVER_AUTH};
use x509_cert::ext::pkix::NameConstraints;

use crate::certificate::{Certificate, printable};
use crate::known::{Known, KnownChains};
use crate::signature::check_signature;
use crate::{ChainError, FileError, FileProblem, LeafKey, algorithm, host, load_certificates};

/// The most certificates that a chain may have, the leaf included.
pub const MAX_CHAIN_LEN: usize = 8;

/// The most signatures that one call of [`TrustAnchors::verify`] checks.
pub const MAX_SIGNATURE_CHECKS: usize = 32;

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
    anchors: Arc<[Certificate]>,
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
        let anchors = parse_all(certs)?;
        if !anchors.iter().any(Certificate::is_ca) {
            return Err(ChainError::NoAnchors);
        }
        Ok(Self {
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
        self.find_path(chain, purpose, now, |key, _, _| key)
    }

    /// The same, for a chain that the caller holds and will check again.
    ///
    /// The last few such chains are remembered with their paths, and their signatures are checked
    /// once. Dates, the purpose and the name are checked at every call.
    pub fn verify_known(
        &self,
        chain: &[Vec<u8>],
        purpose: Purpose<'_>,
        now: SystemTime,
    ) -> Result<LeafKey, ChainError> {
        let usable = |issuer| check_usable(issuer, purpose, now).is_ok();
        if let Some(known) = &self.known.find(chain)
            && known.issuers.iter().all(usable)
            && check_leaf(&known.leaf, purpose, now).is_ok()
        {
            return Ok(known.key.clone());
        }
        self.find_path(chain, purpose, now, |key, leaf, issuers| {
            self.known.remember(Known {
                chain: chain.to_vec(),
                key: key.clone(),
                leaf: leaf.clone(),
                issuers: issuers.into_iter().cloned().collect(),
            });
            key
        })
    }

    /// Gives `found` the key, the leaf and the rest of a valid path.
    fn find_path(
        &self,
        chain: &[Vec<u8>],
        purpose: Purpose<'_>,
        now: SystemTime,
        found: impl FnOnce(LeafKey, &Certificate, Vec<&Certificate>) -> LeafKey,
    ) -> Result<LeafKey, ChainError> {
        if chain.len() > MAX_CHAIN_LEN {
            return Err(ChainError::TooLong(chain.len()));
        }
        let chain = parse_all(chain)?;
        let (leaf, intermediates) = chain.split_first().ok_or(ChainError::Empty)?;
        let key = leaf.leaf_key()?;
        let mut search = Search {
            anchors: &self.anchors,
            intermediates,
            purpose,
            now,
            checks_left: MAX_SIGNATURE_CHECKS,
        };
        let issuers = search.reach_anchor(leaf, &[])?;
        check_leaf(leaf, purpose, now)?;
        Ok(found(key, leaf, issuers))
    }
}

fn parse_all(certs: &[Vec<u8>]) -> Result<Vec<Certificate>, ChainError> {
    certs.iter().map(|der| Certificate::parse(der)).collect()
}

/// A depth-first search. Each step up costs a signature check, so `checks_left` bounds it.
struct Search<'a> {
    anchors: &'a [Certificate],
    intermediates: &'a [Certificate],
    purpose: Purpose<'a>,
    now: SystemTime,
    checks_left: usize,
}

impl<'a> Search<'a> {
    /// Looks for a valid path upwards from `child`, and gives all of its issuers. `path` holds the
    /// intermediates used so far.
    fn reach_anchor(
        &mut self,
        child: &Certificate,
        path: &[&'a Certificate],
    ) -> Result<Vec<&'a Certificate>, ChainError> {
        let on_path = |c: &Certificate| path.iter().any(|used| used.signed_bytes == c.signed_bytes);
        let trusted = self.anchors.iter().map(|c| (c, true));
        let offered = self
            .intermediates
            .iter()
            .filter(|c| !on_path(c))
            .map(|c| (c, false));

        let mut failures = Vec::new();
        for (issuer, is_anchor) in trusted.chain(offered) {
            if !child.names_as_issuer(issuer) {
                continue;
            }
            let longer = [path, &[issuer]].concat();
            let outcome = match self.check_link(child, issuer, path) {
                Ok(()) if is_anchor => Ok(longer),
                Ok(()) => self.reach_anchor(issuer, &longer),
                Err(failure) => Err(failure),
            };
            match outcome {
                Ok(_) | Err(ChainError::SearchLimit) => return outcome,
                Err(failure) => failures.push(failure),
            }
        }
        // A dead end or a namesake's key says less than a fault in the real issuer.
        let most_telling = failures.into_iter().min_by_key(|failure| match failure {
            ChainError::UnknownIssuer { .. } => 2,
            ChainError::BadSignature { .. } => 1,
            _ => 0,
        });
        Err(most_telling.unwrap_or_else(|| ChainError::UnknownIssuer {
            subject: child.subject(),
            issuer: printable(child.tbs().issuer()),
        }))
    }

    fn check_link(
        &mut self,
        child: &Certificate,
        issuer: &Certificate,
        path: &[&Certificate],
    ) -> Result<(), ChainError> {
        self.checks_left = self
            .checks_left
            .checked_sub(1)
            .ok_or(ChainError::SearchLimit)?;
        check_signature(child, issuer)?;
        check_may_issue(issuer, path)?;
        check_usable(issuer, self.purpose, self.now)
    }
}

fn check_leaf(leaf: &Certificate, purpose: Purpose<'_>, now: SystemTime) -> Result<(), ChainError> {
    check_usable(leaf, purpose, now)?;
    if leaf.is_ca() {
        return Err(ChainError::LeafIsCa {
            subject: leaf.subject(),
        });
    }
    if leaf
        .key_usage
        .is_some_and(|usage| !usage.key_encipherment())
    {
        return Err(ChainError::KeyUsage {
            subject: leaf.subject(),
            needed: "keyEncipherment",
        });
    }
    match purpose {
        Purpose::Server { name } => host::check_name(leaf, name),
        Purpose::Client => Ok(()),
    }
}

/// RFC 5280, section 6.1.4, (k) to (n). `below` holds the intermediates under `issuer`.
fn check_may_issue(issuer: &Certificate, below: &[&Certificate]) -> Result<(), ChainError> {
    if !issuer.is_ca() {
        return Err(ChainError::NotCa {
            subject: issuer.subject(),
        });
    }
    if issuer.key_usage.is_some_and(|usage| !usage.key_cert_sign()) {
        return Err(ChainError::KeyUsage {
            subject: issuer.subject(),
            needed: "keyCertSign",
        });
    }
    let depth = below.iter().filter(|c| !c.is_self_issued()).count();
    match issuer
        .basic_constraints
        .as_ref()
        .and_then(|c| c.path_len_constraint)
    {
        Some(limit) if depth > usize::from(limit) => Err(ChainError::PathLength {
            subject: issuer.subject(),
            limit,
        }),
        _ => Ok(()),
    }
}

/// The checks that hold for every certificate on a path, the anchor included.
fn check_usable(
    cert: &Certificate,
    purpose: Purpose<'_>,
    now: SystemTime,
) -> Result<(), ChainError> {
    check_dates(cert, now)?;
    check_extensions_understood(cert)?;
    check_extended_key_usage(cert, purpose)
}

fn check_dates(cert: &Certificate, now: SystemTime) -> Result<(), ChainError> {
    let validity = cert.tbs().validity();
    // Both ends are inclusive, to the second. A time before 1970 is `None`, which sorts first.
    let now = now.duration_since(UNIX_EPOCH).ok().map(|t| t.as_secs());
    if now < Some(validity.not_before.to_unix_duration().as_secs()) {
        let not_before = validity.not_before.to_string();
        return Err(ChainError::NotYetValid {
            subject: cert.subject(),
            not_before,
        });
    }
    if now > Some(validity.not_after.to_unix_duration().as_secs()) {
        let not_after = validity.not_after.to_string();
        return Err(ChainError::Expired {
            subject: cert.subject(),
            not_after,
        });
    }
    Ok(())
}

fn check_extensions_understood(cert: &Certificate) -> Result<(), ChainError> {
    for extension in cert.extensions() {
        // Critical or not: to ignore them would give a constrained CA every name.
        if extension.extn_id == NameConstraints::OID {
            return Err(ChainError::NameConstraints {
                subject: cert.subject(),
            });
        }
        if extension.critical && !Certificate::ENFORCED_EXTENSIONS.contains(&extension.extn_id) {
            return Err(ChainError::UnknownCriticalExtension {
                subject: cert.subject(),
                extension: algorithm::describe(extension.extn_id),
            });
        }
    }
    Ok(())
}

fn check_extended_key_usage(cert: &Certificate, purpose: Purpose<'_>) -> Result<(), ChainError> {
    let (oid, needed) = match purpose {
        Purpose::Server { .. } => (ID_KP_SERVER_AUTH, "serverAuth"),
        Purpose::Client => (ID_KP_CLIENT_AUTH, "clientAuth"),
    };
    match &cert.extended_key_usage {
        Some(usage) if !usage.0.contains(&oid) && !usage.0.contains(&ANY_EXTENDED_KEY_USAGE) => {
            Err(ChainError::ExtendedKeyUsage {
                subject: cert.subject(),
                needed,
            })
        }
        _ => Ok(()),
    }
}

#[cfg(test)]
mod tests;
