//! X.509 for KEMTLS: a leaf with the key of a KEM, under issuers that sign. For TLS 1.3 and
//! BCNS15, the leaf of a [`SigningIdentity`] signs too.
//!
//! [`Identity`] reads a party's own chain and key, [`TrustAnchors`] checks a peer's chain, and
//! [`Pki`] makes a small CA. An [`Issuer`] certifies the [`Names`] and the key of a [`Request`].
//! `docs/guide/certificates.md` lists what is checked and what is not.
//!
//! ```
//! use kemtls_pki::{KemAlgorithm, Pki, Purpose, SignatureAlgorithm, TrustAnchors};
//!
//! let now = std::time::SystemTime::now();
//! let seed = [7; 32]; // Outside an example, take this from the operating system.
//! let kem = KemAlgorithm::MlKem768;
//! let pki = Pki::generate("localhost", kem, SignatureAlgorithm::MlDsa65, now, &seed)?;
//!
//! let anchors = TrustAnchors::from_der(&[pki.ca.clone()])?;
//! let key = anchors.verify(&pki.server.chain, Purpose::Server { name: "localhost" }, now)?;
//! assert_eq!(key.kem, kem);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod algorithm;
mod ca;
mod certificate;
mod conformance;
mod error;
mod explain;
mod file;
mod generate;
mod host;
mod identity;
mod issue;
mod issuer;
mod key_state;
mod known;
mod names;
mod oversized;
mod pem;
mod private_key;
mod profile;
mod request;
mod signer;
mod verify;

pub use ca::Ca;
pub use certificate::{LeafKey, MAX_CERTIFICATE_LEN, expiry, leaf_key};
pub use error::{
    ChainError, FileError, FileProblem, GenerateError, IssueError, NameError, RequestError,
};
pub use file::{
    MAX_FILE_LEN, NewFile, check_absent, create_all, load_certificates, load_object, parse_object,
};
pub use generate::{Algorithms, Pki};
pub use host::server_name_indication;
pub use identity::Identity;
pub use issuer::{Issuer, Terms, Usage};
pub use kemtls_algorithms::{KemAlgorithm, KemRole, RoleError, SignatureAlgorithm};
pub use ml_kem_spec::ParameterSet;
pub use names::{MAX_HOSTS, Names};
pub use private_key::KemKey;
pub use request::{
    MAX_REQUEST_INFO_LEN, MAX_REQUEST_LEN, Method, REQUEST_LABEL, Request, Statement,
};
pub use signer::{SigningIdentity, VerifyingKey, classical_key, verifying_key};
pub use verify::{MAX_CHAIN_LEN, MAX_SIGNATURE_CHECKS, Purpose, TrustAnchors};
