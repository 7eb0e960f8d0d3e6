//! Primitives under which the client of KEMTLS or TLS 1.3 retraces a recorded one.
//!
//! A trace has no secret keys, so KEM operations are looked up in it. The recorded ClientHello is
//! taken as it is, since any valid one will do. All else is computed.

use std::cell::RefCell;

use kemtls_pki::ChainError;
use kemtls_spec::bytes::{Bytes, SharedChain};
use kemtls_spec::tls::{self, Failure, Operations};

use super::{Line, Trace};
use crate::crypto::algorithm;
use crate::{Alert, Error, Kem, Native, Secret, Suite};

pub type Real = Bytes<Native>;

pub struct Replay<'a, Own> {
    pub real: Real,
    trace: &'a Trace,
    pub encoded_hello: Vec<u8>,
    /// What one handshake needs beside this.
    pub own: Own,
    /// The ciphertext that the recorded client makes next.
    pub ciphertext: RefCell<Vec<u8>>,
    /// The right MAC, once a recorded one is found wrong.
    pub right_mac: RefCell<Option<Vec<u8>>>,
}

impl<'a, Own> Replay<'a, Own> {
    pub fn new(trace: &'a Trace, encoded_hello: Vec<u8>, own: Own) -> Self {
        Self {
            real: untrusting(),
            trace,
            encoded_hello,
            own,
            ciphertext: RefCell::default(),
            right_mac: None.into(),
        }
    }
}

impl<Own> Operations for Replay<'_, Own> {
    type Value = Vec<u8>;
    type Secret = Secret;
    type SecretKey = Kem;
    /// An empty chain stands for the one that the client holds, which is not in the trace.
    type Chain = SharedChain;
    type Transcript = <Real as Operations>::Transcript;

    fn same(&self, a: &Vec<u8>, b: &Vec<u8>) -> bool {
        self.real.same(a, b)
    }

    fn generate(&self, kem: Kem, _: &Secret) -> Result<(Vec<u8>, Kem), Failure> {
        Ok((Vec::new(), kem))
    }

    fn encapsulate(&self, kem: Kem, _: &Vec<u8>, _: &Secret) -> Result<(Vec<u8>, Secret), Failure> {
        let ciphertext = self.ciphertext.take();
        let secret = shared_secret(self.trace, kem, &ciphertext)?;
        Ok((ciphertext, secret))
    }

    fn decapsulate(&self, kem: &Kem, ciphertext: &Vec<u8>) -> Result<Secret, Failure> {
        Ok(shared_secret(self.trace, *kem, ciphertext)?)
    }

    fn transcript(&self, suite: Suite) -> Self::Transcript {
        self.real.transcript(suite)
    }

    fn absorb(&self, transcript: &mut Self::Transcript, encoded: &Vec<u8>) {
        self.real.absorb(transcript, encoded);
    }

    fn digest(&self, transcript: &Self::Transcript) -> Vec<u8> {
        self.real.digest(transcript)
    }

    fn extract(&self, suite: Suite, salt: Option<&Secret>, secret: Option<&Secret>) -> Secret {
        self.real.extract(suite, salt, secret)
    }

    fn expand(
        &self,
        suite: Suite,
        secret: &Secret,
        label: impl Into<&'static str>,
        context: Option<&Vec<u8>>,
    ) -> Secret {
        self.real.expand(suite, secret, label, context)
    }

    fn mac(&self, suite: Suite, key: &Secret, digest: &Vec<u8>) -> Vec<u8> {
        self.real.mac(suite, key, digest)
    }

    fn verify_mac(&self, suite: Suite, key: &Secret, digest: &Vec<u8>, tag: &Vec<u8>) -> bool {
        let right = self.real.verify_mac(suite, key, digest, tag);
        self.right_mac
            .replace((!right).then(|| self.mac(suite, key, digest)));
        right
    }
}

/// Real algorithms, with no CA.
pub fn untrusting() -> Real {
    Bytes(Native::untrusting())
}

/// The secret that the trace gives for a ciphertext.
fn shared_secret(trace: &Trace, kem: Kem, ciphertext: &[u8]) -> Result<Secret, Error> {
    let (kem, length) = (algorithm(kem)?, ciphertext.len());
    if length != kem.ciphertext_len {
        let cause = format!(
            "a ciphertext has {length} bytes, and one of {kem} has {}",
            kem.ciphertext_len
        );
        return Err(Error::refused(Alert::ILLEGAL_PARAMETER, cause));
    }
    secret_of(trace, ciphertext).ok_or_else(|| {
        let cause = format!(
            "no `kem` line has the ciphertext {}...",
            hex::encode(&ciphertext[..8])
        );
        Error::refused(Alert::ILLEGAL_PARAMETER, cause)
    })
}

pub fn secret_of(trace: &Trace, ciphertext: &[u8]) -> Option<Secret> {
    trace.lines.iter().find_map(|line| match line {
        Line::Kem(known) if known.ciphertext == ciphertext => Some(known.secret.clone()),
        _ => None,
    })
}

/// The refusal of a chain.
pub fn refusal<Step>(error: ChainError) -> tls::Error<Step> {
    tls::Error::refused(Alert(error.alert()), error.to_string())
}
