//! Why a step refuses.

use core::fmt;

/// A check of the protocol that failed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Refusal {
    /// P2: the proof is not one for this key and these attributes.
    Proof,
    /// C2: the challenge was not made for this key, request and CA.
    Witness,
    /// C3: the response is not the one to this challenge.
    Response,
    /// E2: the certificate was not sealed for this key, request and CA.
    Seal,
    /// E2: what was sealed is no certificate of this CA for this request.
    Certificate,
    /// E3: the confirmation is not the one of this certificate.
    Confirmation,
}

impl Refusal {
    /// This refusal, unless the check passed.
    pub(super) fn unless(self, passed: bool) -> Result<(), Self> {
        if passed { Ok(()) } else { Err(self) }
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Proof => "the proof of possession is not valid for this key and request",
            Self::Witness => "the challenge was not made for this key, request and CA",
            Self::Response => "the response does not answer this challenge",
            Self::Seal => "the certificate was not encrypted for this key, request and CA",
            Self::Certificate => "what was encrypted is not this CA's certificate for the request",
            Self::Confirmation => "the confirmation is not for this certificate",
        })
    }
}

impl core::error::Error for Refusal {}
