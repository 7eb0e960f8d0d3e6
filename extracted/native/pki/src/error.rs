//! Why a chain, a file, a request or a new certificate is refused.

use std::io;
use std::path::{Path, PathBuf};

use thiserror::Error;

use crate::algorithm::{issuers, long_term_kems, signers};
use crate::{
    KemAlgorithm, MAX_CERTIFICATE_LEN, MAX_CHAIN_LEN, MAX_FILE_LEN, MAX_HOSTS,
    MAX_REQUEST_INFO_LEN, MAX_REQUEST_LEN, MAX_SIGNATURE_CHECKS, RoleError, SignatureAlgorithm,
};

// RFC 8446, section 6.
const BAD_CERTIFICATE: u8 = 42;
const UNSUPPORTED_CERTIFICATE: u8 = 43;
const CERTIFICATE_EXPIRED: u8 = 45;
const UNKNOWN_CA: u8 = 48;

/// Why a certificate or a chain is refused.
///
/// `subject` names the certificate at fault. Text taken from a certificate is escaped and
/// shortened, so a message is safe to print.
#[derive(Clone, Debug, Error, PartialEq, Eq)]
#[expect(missing_docs, reason = "each variant is described by its message")]
pub enum ChainError {
    #[error("the certificate chain is empty")]
    Empty,
    #[error("the chain has {0} certificates; the limit is {MAX_CHAIN_LEN}")]
    TooLong(usize),
    #[error("a certificate has {0} bytes; the limit is {MAX_CERTIFICATE_LEN}")]
    TooLarge(usize),
    #[error("malformed certificate: {0}")]
    Malformed(String),
    #[error(
        "certificate \"{subject}\" has a key of type {algorithm}, but a KEMTLS leaf needs one of {}",
        long_term_kems()
    )]
    NotKem { subject: String, algorithm: String },
    #[error(
        "certificate \"{subject}\" has a key of type {algorithm}, but a TLS 1.3 leaf needs one of {}",
        signers()
    )]
    NotSigner { subject: String, algorithm: String },
    #[error(
        "certificate \"{subject}\" has a key of type {algorithm}, but a BCNS15 leaf needs ECDSA over P-256, or RSA of 2048 to 8192 bits"
    )]
    NotClassical { subject: String, algorithm: String },
    #[error("certificate \"{subject}\" has an invalid public key")]
    InvalidKey { subject: String },
    #[error("issuer \"{subject}\" has a key of unsupported type {algorithm}")]
    UnsupportedIssuerKey { subject: String, algorithm: String },
    #[error("certificate \"{subject}\" is signed with unsupported algorithm {algorithm}")]
    UnsupportedSignature { subject: String, algorithm: String },
    #[error(
        "certificate \"{subject}\" names different signature algorithms inside and outside its signed part"
    )]
    AlgorithmMismatch { subject: String },
    #[error("the signature on certificate \"{subject}\" does not verify under its issuer's key")]
    BadSignature { subject: String },
    #[error("certificate \"{subject}\" is not valid before {not_before}")]
    NotYetValid { subject: String, not_before: String },
    #[error("certificate \"{subject}\" expired at {not_after}")]
    Expired { subject: String, not_after: String },
    #[error("{0:?} is neither a DNS name nor an IP address")]
    InvalidName(String),
    #[error(
        "the certificate is not valid for the name {name:?}: its subjectAltName lists {listed}"
    )]
    WrongName { name: String, listed: String },
    #[error("the key usage of certificate \"{subject}\" lacks {needed}")]
    KeyUsage {
        subject: String,
        needed: &'static str,
    },
    #[error(
        "the key usage of certificate \"{subject}\" must be keyEncipherment alone, as its key is a KEM's"
    )]
    ExtraKeyUsage { subject: String },
    #[error("the extended key usage of certificate \"{subject}\" lacks {needed}")]
    ExtendedKeyUsage {
        subject: String,
        needed: &'static str,
    },
    #[error("issuer \"{subject}\" is not a CA: its basic constraints lack CA:TRUE")]
    NotCa { subject: String },
    #[error("leaf certificate \"{subject}\" claims to be a CA")]
    LeafIsCa { subject: String },
    #[error(
        "the path length constraint of \"{subject}\" allows at most {limit} intermediates below it"
    )]
    PathLength { subject: String, limit: u8 },
    #[error("certificate \"{subject}\" has unknown critical extension {extension}")]
    UnknownCriticalExtension { subject: String, extension: String },
    #[error(
        "the path of certificate \"{subject}\" has a name that an issuer's name constraints do not allow"
    )]
    NameConstraints { subject: String },
    #[error("certificate \"{subject}\" {fault}")]
    Nonconforming {
        subject: String,
        fault: &'static str,
    },
    #[error("the path of certificate \"{subject}\" is refused: {cause}")]
    InvalidPath { subject: String, cause: String },
    #[error("certificate \"{subject}\" was issued by \"{issuer}\", which is not a trusted CA")]
    UnknownIssuer { subject: String, issuer: String },
    #[error(
        "no path to a trusted CA was found within the limits of the search, such as {MAX_SIGNATURE_CHECKS} signature checks"
    )]
    SearchLimit,
    #[error("there is no CA certificate among the trust anchors")]
    NoAnchors,
}

impl ChainError {
    /// The RFC 8446 alert that tells the peer of this error.
    pub fn alert(&self) -> u8 {
        match self {
            Self::Empty
            | Self::TooLong(_)
            | Self::TooLarge(_)
            | Self::Malformed(_)
            | Self::InvalidKey { .. }
            | Self::AlgorithmMismatch { .. }
            | Self::BadSignature { .. }
            | Self::InvalidName(_)
            | Self::WrongName { .. }
            | Self::NotCa { .. }
            | Self::LeafIsCa { .. }
            | Self::NameConstraints { .. }
            | Self::Nonconforming { .. }
            | Self::InvalidPath { .. }
            | Self::PathLength { .. } => BAD_CERTIFICATE,
            Self::NotKem { .. }
            | Self::NotSigner { .. }
            | Self::NotClassical { .. }
            | Self::UnsupportedIssuerKey { .. }
            | Self::UnsupportedSignature { .. }
            | Self::KeyUsage { .. }
            | Self::ExtendedKeyUsage { .. }
            | Self::ExtraKeyUsage { .. }
            | Self::UnknownCriticalExtension { .. } => UNSUPPORTED_CERTIFICATE,
            Self::NotYetValid { .. } | Self::Expired { .. } => CERTIFICATE_EXPIRED,
            Self::UnknownIssuer { .. } | Self::SearchLimit | Self::NoAnchors => UNKNOWN_CA,
        }
    }
}

/// A file that cannot be read or written, and why.
#[derive(Debug, Error)]
#[expect(missing_docs, reason = "each variant is described by its message")]
pub enum FileError {
    #[error("cannot read {}: {cause}", path.display())]
    Read { path: PathBuf, cause: io::Error },
    #[error("cannot write {}: {cause}", path.display())]
    Write { path: PathBuf, cause: io::Error },
    #[error("{} already exists; nothing was written", path.display())]
    Exists { path: PathBuf },
    #[error("{} is named for two files; nothing was written", path.display())]
    Twice { path: PathBuf },
    #[error("{}: {problem}", path.display())]
    Content { path: PathBuf, problem: FileProblem },
    #[error("the private key in {} does not match the first certificate in {}", key.display(), cert.display())]
    KeyMismatch { cert: PathBuf, key: PathBuf },
    #[error("{0}")]
    KeyState(String),
    #[error("a key that has a state is written only once")]
    WrittenBefore,
}

/// What is wrong with the content of a file.
#[derive(Clone, Debug, Error, PartialEq, Eq)]
#[expect(missing_docs, reason = "each variant is described by its message")]
pub enum FileProblem {
    #[error("the file is larger than the limit of {MAX_FILE_LEN} bytes")]
    TooLarge,
    #[error("the file is empty")]
    Empty,
    #[error("the file is neither PEM nor complete DER")]
    UnknownFormat,
    #[error("malformed PEM: {0}")]
    Pem(&'static str),
    #[error("expected a PEM block \"{wanted}\", and found \"{found}\"")]
    OtherBlock { wanted: &'static str, found: String },
    #[error("more than one PEM block \"{0}\" found")]
    SeveralBlocks(&'static str),
    #[error("no certificate found")]
    NoCertificate,
    #[error(transparent)]
    Certificate(#[from] ChainError),
    #[error("no private key found")]
    NoKey,
    #[error("more than one private key found")]
    SeveralKeys,
    #[error("the private key is encrypted; decrypt it with `openssl pkey`")]
    EncryptedKey,
    #[error("the private key is of type {0}, but KEMTLS needs one of {kems}", kems = long_term_kems())]
    KeyAlgorithm(String),
    #[error("the private key is of type {0}, but a key that signs must be one of {issuers}", issuers = issuers())]
    SigningKeyAlgorithm(String),
    #[error("malformed private key: {0}")]
    MalformedKey(String),
    #[error("inconsistent {0} private key: {1}")]
    InconsistentKey(KemAlgorithm, &'static str),
}

impl FileProblem {
    pub(crate) fn at(self, path: &Path) -> FileError {
        FileError::Content {
            path: path.to_owned(),
            problem: self,
        }
    }
}

/// Why [`Pki::generate`](crate::Pki::generate) fails.
#[derive(Clone, Debug, Error, PartialEq, Eq)]
#[expect(missing_docs, reason = "each variant is described by its message")]
pub enum GenerateError {
    #[error("{0:?} is neither a DNS name nor an IP address")]
    InvalidName(String),
    #[error("the validity period would fall outside the years 1970 to 9999")]
    Time,
    #[error("cannot encode a certificate or key: {0}")]
    Encoding(#[from] der::Error),
    #[error("cannot make a key from this seed")]
    Seed,
    #[error("{0} cannot sign handshakes, as its key has a state")]
    Stateful(SignatureAlgorithm),
    #[error("cannot sign: {0}")]
    Signing(String),
    #[error(transparent)]
    Role(#[from] RoleError),
}

/// Why a subject or a host cannot be certified. Each message is safe to print.
#[derive(Clone, Debug, Error, PartialEq, Eq)]
#[expect(missing_docs, reason = "each variant is described by its message")]
pub enum NameError {
    #[error("there is neither a subject nor a name")]
    Nothing,
    #[error("\"{0}\" is neither a DNS name nor an IP address")]
    Host(String),
    #[error("the subjectAltName has an entry that is neither a DNS name nor an IP address")]
    Form,
    #[error("the name {0} appears twice")]
    Repeated(String),
    #[error("there are {0} names; the limit is {MAX_HOSTS}")]
    TooMany(usize),
    #[error("\"{0}\" is not a subject such as \"CN=Alice,O=Example\", with no space after a comma")]
    Subject(String),
    #[error("the subject's part \"{0}\" is empty, too long, or not plain text of its type")]
    SubjectValue(String),
    #[error("the request asks for {0}, which was not confirmed")]
    Unconfirmed(String),
    #[error("the request does not ask for {0}")]
    Unrequested(String),
}

/// Why a PKCS #10 request cannot be read or made. Each message is safe to print.
#[derive(Clone, Debug, Error, PartialEq, Eq)]
#[expect(missing_docs, reason = "each variant is described by its message")]
pub enum RequestError {
    #[error("the request has {0} bytes; the limit is {MAX_REQUEST_LEN}")]
    TooLarge(usize),
    #[error("the request has {0} bytes beside its proof; the limit is {MAX_REQUEST_INFO_LEN}")]
    InfoTooLarge(usize),
    #[error("malformed request: {0}")]
    Encoding(#[from] der::Error),
    #[error("malformed request: {0}")]
    Malformed(&'static str),
    #[error("the request is for a key of type {0}, but KEMTLS needs one of {kems}", kems = long_term_kems())]
    NotKem(String),
    #[error("a request cannot hold a key of {0}")]
    UnfitKem(KemAlgorithm),
    #[error("the request has an invalid public key")]
    InvalidKey,
    #[error("the request has no proof of possession: its signature algorithm is {0}")]
    UnknownMethod(String),
    #[error("the request has version {0}, and only version 1 is known")]
    Version(u32),
    #[error(transparent)]
    Names(#[from] NameError),
}

/// Why an [`Issuer`](crate::Issuer) makes no certificate.
#[derive(Clone, Debug, Error, PartialEq, Eq)]
#[expect(missing_docs, reason = "each variant is described by its message")]
pub enum IssueError {
    #[error("a certificate needs a usage")]
    NoUsage,
    #[error("a server's certificate needs a DNS name or an IP address")]
    ServerWithoutHost,
    #[error("the subject \"{0}\" is a CA's own")]
    SubjectOfCa(String),
    #[error("the certificate would outlive \"{subject}\", which expires at {not_after}")]
    Outlives { subject: String, not_after: String },
    #[error("the CA cannot issue this certificate: {0}")]
    Chain(#[from] ChainError),
    #[error(transparent)]
    Generate(#[from] GenerateError),
}

impl From<der::Error> for IssueError {
    fn from(error: der::Error) -> Self {
        Self::Generate(error.into())
    }
}
