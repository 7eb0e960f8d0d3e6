//! Whom a certificate is for: a subject, and the hosts of a subjectAltName.

use std::fmt;

use der::asn1::{Ia5StringRef, PrintableStringRef, Utf8StringRef};
use der::oid::db::rfc4519::{COMMON_NAME, COUNTRY_NAME};
use der::{Tag, Tagged};
use x509_cert::attr::AttributeTypeAndValue;
use x509_cert::ext::pkix::name::GeneralName;
use x509_cert::name::Name;

use crate::certificate::{Certificate, printable};
use crate::host::{self, Host};
use crate::{ChainError, NameError};

/// The most DNS names and IP addresses in one request.
pub const MAX_HOSTS: usize = 100;

/// A subject, hosts, or both. Each is well formed, and no host appears twice.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Names {
    pub(crate) subject: Name,
    pub(crate) hosts: Vec<GeneralName>,
}

impl Names {
    /// Reads a subject in the form of RFC 4514, and DNS names, wildcards or IP addresses.
    pub fn parse(subject: Option<&str>, hosts: &[impl AsRef<str>]) -> Result<Self, NameError> {
        let subject = subject.map(|text| text.parse().or(Err(NameError::Subject(printable(text)))));
        let mut entries = Vec::new();
        for text in hosts.iter().map(AsRef::as_ref) {
            let entry = Host::parse_pattern(&text.to_ascii_lowercase())
                .and_then(|host| host.to_general_name().ok())
                .ok_or_else(|| NameError::Host(printable(text)))?;
            if !entries.contains(&entry) {
                entries.push(entry);
            }
        }
        Self::new(subject.transpose()?.unwrap_or_default(), entries)
    }

    pub(crate) fn new(subject: Name, hosts: Vec<GeneralName>) -> Result<Self, NameError> {
        if subject.is_empty() && hosts.is_empty() {
            return Err(NameError::Nothing);
        }
        if hosts.len() > MAX_HOSTS {
            return Err(NameError::TooMany(hosts.len()));
        }
        if subject.iter_rdn().any(|part| part.is_empty()) {
            return Err(NameError::SubjectValue(String::new()));
        }
        if let Some(part) = subject.iter().find(|part| !is_plain(part)) {
            return Err(NameError::SubjectValue(printable(part)));
        }
        let mut seen = Vec::new();
        for entry in &hosts {
            let name = checked_host(entry)?;
            if seen.contains(&name) {
                return Err(NameError::Repeated(name));
            }
            seen.push(name);
        }
        Ok(Self { subject, hosts })
    }

    /// Whether a DER certificate has exactly these names.
    pub fn are_those_of(&self, certificate: &[u8]) -> Result<bool, ChainError> {
        let cert = Certificate::parse(certificate)?;
        let hosts = cert.alt_names.as_ref().map_or(&[][..], |names| &names.0);
        Ok(*cert.tbs().subject() == self.subject && hosts == self.hosts)
    }

    /// Checks that `confirmed` has these names and no others. The order of hosts, their case, and
    /// the subject's string types do not count.
    pub fn check_confirmed(&self, confirmed: &Self) -> Result<(), NameError> {
        let (asked, confirmed) = (self.listed(), confirmed.listed());
        let missing = |from: &[String], other: &[String]| {
            from.iter()
                .find(|name| !other.contains(name))
                .map(printable)
        };
        if let Some(name) = missing(&asked, &confirmed) {
            return Err(NameError::Unconfirmed(name));
        }
        missing(&confirmed, &asked).map_or(Ok(()), |name| Err(NameError::Unrequested(name)))
    }

    /// The DNS names in lower case, and the IP addresses.
    pub(crate) fn hosts(&self) -> impl Iterator<Item = String> {
        self.hosts.iter().flat_map(checked_host)
    }

    fn listed(&self) -> Vec<String> {
        let subject =
            (!self.subject.is_empty()).then(|| format!("the subject \"{}\"", self.subject));
        let hosts = self.hosts().map(|host| format!("the name {host}"));
        subject.into_iter().chain(hosts).collect()
    }
}

/// Every name in full, with no control character.
impl fmt::Display for Names {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.listed().join(", "))
    }
}

fn checked_host(entry: &GeneralName) -> Result<String, NameError> {
    match entry {
        GeneralName::DnsName(name) => match Host::parse_pattern(name.as_str()) {
            // Reading it must not have changed it, as dropping a final dot does.
            Some(Host::Dns(read)) if read == name.as_str() => Ok(read.to_ascii_lowercase()),
            _ => Err(NameError::Host(printable(name.as_str()))),
        },
        GeneralName::IpAddress(octets) => {
            let ip = host::ip_of(octets).ok_or(NameError::Form)?;
            Ok(ip.to_string())
        }
        _ => Err(NameError::Form),
    }
}

/// Whether a part of a subject is text that an operator can read, within the bounds of RFC 5280,
/// appendix A.1.
fn is_plain(part: &AttributeTypeAndValue) -> bool {
    let value = &part.value;
    let text = match value.tag() {
        Tag::Utf8String => Utf8StringRef::try_from(value).map(|text| text.as_str()),
        Tag::PrintableString => PrintableStringRef::try_from(value).map(|text| text.as_str()),
        Tag::Ia5String => Ia5StringRef::try_from(value).map(|text| text.as_str()),
        _ => return false,
    };
    let lengths = match part.oid {
        COUNTRY_NAME => 2..=2,
        COMMON_NAME => 1..=64,
        _ => 1..=255,
    };
    text.is_ok_and(|text| {
        lengths.contains(&text.chars().count()) && !text.contains(char::is_control)
    })
}
