//! What a path must be beyond what `rustls-webpki` asks.
//!
//! That library takes from an anchor only its name, key and name constraints, knows nothing of
//! KEMs, and leaves much of RFC 5280, section 4, unchecked. These rules cover the whole path.

use std::time::{SystemTime, UNIX_EPOCH};

use der::asn1::ObjectIdentifier as Oid;
use der::oid::AssociatedOid;
use der::oid::db::rfc3280::EMAIL_ADDRESS;
use der::oid::db::rfc5280::{ANY_EXTENDED_KEY_USAGE, ID_KP_CLIENT_AUTH, ID_KP_SERVER_AUTH};
use x509_cert::ext::pkix::name::GeneralName;
use x509_cert::ext::pkix::{
    BasicConstraints, ExtendedKeyUsage, KeyUsage, KeyUsages, NameConstraints, SubjectAltName,
};

use crate::certificate::Certificate;
use crate::{ChainError, KemAlgorithm, Purpose, algorithm, conformance};

/// The extensions that may be critical, because verification acts on them.
const ENFORCED_EXTENSIONS: [Oid; 5] = [
    BasicConstraints::OID,
    KeyUsage::OID,
    ExtendedKeyUsage::OID,
    SubjectAltName::OID,
    NameConstraints::OID,
];

/// Checks a path that runs from the leaf to the anchor.
pub fn check(
    path: &[&Certificate],
    purpose: Purpose<'_>,
    now: SystemTime,
) -> Result<(), ChainError> {
    for (position, cert) in path.iter().enumerate() {
        check_dates(cert, now)?;
        check_extensions_understood(cert)?;
        check_extended_key_usage(cert, purpose)?;
        match position {
            0 => check_leaf(cert)?,
            _ => check_may_issue(cert, &path[1..position])?,
        }
        check_mailboxes(cert, &path[..position])?;
        if let Some(fault) = conformance::fault(cert) {
            return Err(ChainError::Nonconforming {
                subject: cert.subject(),
                fault,
            });
        }
    }
    Ok(())
}

/// The key usage of a KEM is that of RFC 9935, section 5, and a signer's that of RFC 8446, section 4.4.2.2.
fn check_leaf(leaf: &Certificate) -> Result<(), ChainError> {
    let key = &leaf.tbs().subject_public_key_info().algorithm;
    match leaf.key_usage {
        _ if leaf.is_ca() => Err(ChainError::LeafIsCa {
            subject: leaf.subject(),
        }),
        Some(usage) if KemAlgorithm::of_oid(key.oid).is_none() => match usage.digital_signature() {
            true => Ok(()),
            false => Err(ChainError::KeyUsage {
                subject: leaf.subject(),
                needed: "digitalSignature",
            }),
        },
        Some(usage) if !usage.key_encipherment() => Err(ChainError::KeyUsage {
            subject: leaf.subject(),
            needed: "keyEncipherment",
        }),
        Some(usage) if usage.0 != KeyUsages::KeyEncipherment => Err(ChainError::ExtraKeyUsage {
            subject: leaf.subject(),
        }),
        _ => Ok(()),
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

/// A constraint on mailboxes reaches those in a subject too (RFC 5280, section 4.2.1.10). They are
/// refused, as `rustls-webpki` refuses those in a subjectAltName.
fn check_mailboxes(issuer: &Certificate, below: &[&Certificate]) -> Result<(), ChainError> {
    let has_mailbox =
        |cert: &&&Certificate| cert.tbs().subject().iter().any(|a| a.oid == EMAIL_ADDRESS);
    let constrained = issuer
        .name_constraints
        .iter()
        .flat_map(|c| [&c.permitted_subtrees, &c.excluded_subtrees])
        .flatten()
        .flatten()
        .any(|subtree| matches!(subtree.base, GeneralName::Rfc822Name(_)));
    match below.iter().find(has_mailbox) {
        Some(cert) if constrained => Err(ChainError::NameConstraints {
            subject: cert.subject(),
        }),
        _ => Ok(()),
    }
}

pub fn check_dates(cert: &Certificate, now: SystemTime) -> Result<(), ChainError> {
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
    let mut critical = cert.extensions().iter().filter(|e| e.critical);
    match critical.find(|e| !ENFORCED_EXTENSIONS.contains(&e.extn_id)) {
        Some(unknown) => Err(ChainError::UnknownCriticalExtension {
            subject: cert.subject(),
            extension: algorithm::describe(unknown.extn_id),
        }),
        None => Ok(()),
    }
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
