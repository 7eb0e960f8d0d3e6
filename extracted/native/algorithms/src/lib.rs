//! The KEMs of KEMTLS, and the algorithms that its issuers sign with.
//!
//! Each is one file in `kems/` or `issuers/`, and one line in that folder's list. Certificates,
//! handshakes, traces, vectors and the command line know no algorithm but through those lists.
//!
//! ```
//! use kemtls_algorithms::{Backend, KemAlgorithm};
//!
//! // Real callers draw the seed and the coins afresh from a cryptographic generator.
//! let (code, backend) = (KemAlgorithm::XWing.code, Backend::default());
//! let (public, secret) = code.generate(backend, &[1; 64])?;
//! let (ciphertext, sent) = code.encapsulate(backend, &public, &[2; 32])?;
//! assert_eq!(secret.decapsulate(&ciphertext)?.expose(), sent.expose());
//! # Ok::<(), kemtls_algorithms::KemError>(())
//! ```

mod hybrid;
mod issuers;
mod kem;
mod kems;
#[cfg(test)]
mod known_answers;
mod list;
pub mod private_key;
mod rsa;
mod signature;
mod x25519;

pub use kem::{
    Decapsulate, Encapsulate, KemAlgorithm, KemCode, KemDescription, KemError, KemRole, KeyProblem,
    PreparedKey, RoleError, SecretKey, StoredKey,
};
pub use kemtls_kem::Backend;
pub use signature::{
    NewKey, SignatureAlgorithm, SignatureDescription, SigningKey, Verifiers, verifiers,
    verifiers_with_rsa,
};
