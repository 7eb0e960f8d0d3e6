//! Enrolment with real cryptography: the specification's steps, on PKCS #10 and X.509.
//!
//! [`holder`] is the side that has the key, and [`authority`] the CA's. There is no I/O and no clock
//! here, and all randomness is passed in. `docs/guide/enrolment.md` has the formats.
//!
//! ```
//! use kemtls::pki::{Names, ParameterSet, Pki, SignatureAlgorithm, Terms, Usage};
//! use kemtls_enrolment::{ProofSize, authority, holder};
//!
//! // Outside an example, take each seed and serial number from the operating system.
//! let (kem, now) = (ParameterSet::MlKem512, std::time::SystemTime::now());
//! let issuer = Pki::generate("localhost", kem, SignatureAlgorithm::MlDsa44, now, &[1; 32])?.issuer()?;
//!
//! let names = Names::parse(None, &["example.com"])?;
//! let (key, request) = holder::generate(names.clone(), kem, ProofSize::Fast, &[2; 64])?;
//!
//! let terms = Terms { usages: vec![Usage::Server], days: None };
//! let leaf = authority::issue(&issuer, &request, &names, &terms, now, [3; 32])?;
//! assert_eq!(kemtls::pki::leaf_key(&leaf)?, key.public());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub mod authority;
mod crypto;
mod error;
pub mod holder;
mod message;
mod pending;
mod proof;

pub use crypto::{Native, Signer};
pub use enrolment_spec as spec;
pub use error::Error;
pub use message::{Answer, Challenge, MAX_MESSAGE_LEN};
pub use pending::Pending;
pub use proof::ProofSize;

/// The primitives on which the specification's steps run here.
pub type Primitives<'a> = spec::bytes::Bytes<Native<'a>>;
