//! The three ways in which a holder shows a CA that it has the secret key.
//!
//! ```text
//! Verifiable generation, for a new key
//! P1  holder::generate    -- ProvedRequest ------>   P2  authority::check_proof
//!
//! For any key
//! R1  holder::request     -- Request ------------>
//!
//! and then a challenge (RFC 9810, 5.2.8.3.3)
//!                         <-- Challenge ----------   C1  authority::challenge
//! C2  holder::respond     -- Response ----------->   C3  authority::check_response
//!
//! or an encrypted certificate (RFC 9810, 5.2.8.3.2)
//!                         <-- SealedCertificate --   E1  authority::seal_certificate
//! E2  holder::confirm     -- Confirmation ------->   E3  authority::check_confirmation
//! ```
//!
//! Only P2, C3 and E3 return a certificate that may be published. Whether the names in a request
//! are the requester's is for the CA's operator to settle: no step checks that.

pub mod authority;
pub mod holder;
mod key_schedule;
mod message;
mod primitives;
mod refusal;

pub use message::{Challenge, Confirmation, ProvedRequest, Request, Response, SealedCertificate};
pub use primitives::Primitives;
pub use refusal::Refusal;

/// The label of a step, which is the same in the docs and in every model.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    /// Make a key with its proof, and send ProvedRequest.
    P1,
    /// Check the proof, and issue.
    P2,
    /// Send Request.
    R1,
    /// Read Request, and send Challenge.
    C1,
    /// Check the witness, and send Response.
    C2,
    /// Check Response, and issue.
    C3,
    /// Read Request, and send SealedCertificate.
    E1,
    /// Open and check the certificate, and send Confirmation.
    E2,
    /// Check Confirmation, and release the certificate.
    E3,
}
