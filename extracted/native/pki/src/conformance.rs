//! What RFC 5280, section 4, requires a CA to put in a certificate, or to leave out.
//!
//! Key identifiers are not asked for, since `openssl x509 -new` may write none.

use x509_cert::ext::pkix::name::GeneralName;
use x509_cert::ext::pkix::{BasicConstraints, NameConstraints, PolicyConstraints, SubjectAltName};

use crate::certificate::Certificate;
use crate::host;

/// The first requirement that a certificate breaks, as the end of a sentence about it.
pub fn fault(cert: &Certificate) -> Option<&'static str> {
    fault_in_names(cert)
        .or_else(|| fault_in_serial_number(cert))
        .or_else(|| fault_in_basic_constraints(cert))
        .or_else(|| fault_in_constraints(cert))
}

/// Section 4.1.2.2.
fn fault_in_serial_number(cert: &Certificate) -> Option<&'static str> {
    let number = cert.tbs().serial_number().as_bytes();
    matches!(number, [] | [0] | [0x80..=0xff, ..])
        .then_some("has a serial number that is not positive")
}

/// Section 4.2.1.9.
fn fault_in_basic_constraints(cert: &Certificate) -> Option<&'static str> {
    let limits_path = cert
        .basic_constraints
        .as_ref()?
        .path_len_constraint
        .is_some();
    if cert.is_ca() && !cert.extension::<BasicConstraints>()?.critical {
        Some("is a CA whose basic constraints are not marked critical")
    } else if limits_path && !cert.is_ca() {
        Some("has a path length constraint but is not a CA")
    } else {
        None
    }
}

/// Sections 4.1.2.4, 4.1.2.6 and 4.2.1.6.
fn fault_in_names(cert: &Certificate) -> Option<&'static str> {
    let unnamed = cert.tbs().subject().is_empty();
    let critical_names = cert
        .extension::<SubjectAltName>()
        .is_some_and(|e| e.critical);
    if cert.tbs().issuer().is_empty() {
        Some("has an empty issuer")
    } else if unnamed && cert.is_ca() {
        Some("is a CA with an empty subject")
    } else if unnamed && !critical_names {
        Some("has neither a subject nor a critical subjectAltName")
    } else if cert
        .alt_names
        .as_ref()
        .is_some_and(|names| names.0.is_empty())
    {
        Some("has an empty subjectAltName")
    } else {
        None
    }
}

/// Sections 4.2.1.10 and 4.2.1.11. A constraint that is passed over would give its CA
/// more than it was meant to have.
fn fault_in_constraints(cert: &Certificate) -> Option<&'static str> {
    if cert.extension::<PolicyConstraints>().is_some() {
        return Some("has policy constraints, which are not supported");
    }
    let constraints = cert.name_constraints.as_ref()?;
    let lists = [
        &constraints.permitted_subtrees,
        &constraints.excluded_subtrees,
    ];
    let lists = Vec::from_iter(lists.into_iter().flatten());
    if !cert.is_ca() {
        Some("has name constraints but is not a CA")
    } else if !cert.extension::<NameConstraints>()?.critical {
        Some("has name constraints that are not marked critical")
    } else if lists.is_empty() || lists.iter().any(|list| list.is_empty()) {
        Some("has an empty list of name constraints")
    } else {
        lists
            .into_iter()
            .flatten()
            .find_map(|subtree| fault_in_subtree(&subtree.base))
    }
}

fn fault_in_subtree(base: &GeneralName) -> Option<&'static str> {
    match base {
        // The empty name stands for every name.
        GeneralName::DnsName(name) if !name.is_empty() && !host::is_dns_name(name.as_str()) => {
            Some(
                "has a name constraint that is not a DNS name: it takes no wildcard and no leading dot",
            )
        }
        GeneralName::IpAddress(range) if ![8, 32].contains(&range.as_bytes().len()) => {
            Some("has a name constraint that is not an address with a mask")
        }
        GeneralName::Rfc822Name(name) if name.as_str().matches('@').count() > 1 => {
            Some("has a name constraint that is not a mailbox or a domain")
        }
        _ => None,
    }
}
