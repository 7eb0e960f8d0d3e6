//! Primitives under which the client of TLS 1.3 retraces a recorded one.
//!
//! Its hello, its shared secret and its signature come from the trace. All else is computed.

use kemtls_spec::bytes::{Bytes, SharedChain};
use kemtls_spec::tls::Failure;
use message_fields::recast;
use tls13_spec::handshake::{CertifiedKey, ClientHello, Label, Message, Operations, Primitives};

use crate::tls13::{Error, MessageKind, Scheme};
use crate::trace::Trace;
use crate::trace::replay::shared_secret;
use crate::{Alert, Kem, Native, Role, Secret, Suite};

type Real = Bytes<Native>;

pub struct Replay<'a> {
    pub real: Real,
    pub trace: &'a Trace,
    pub hello: ClientHello<Real>,
    pub encoded_hello: Vec<u8>,
    /// What the server signs with, if its certificate is cached and so is not in the trace.
    pub cached_scheme: Scheme,
}

impl Operations for Replay<'_> {
    type Value = Vec<u8>;
    type Secret = Secret;
    type SecretKey = Kem;
    /// An empty chain stands for the cached one.
    type Chain = SharedChain;
    type Transcript = <Real as Operations>::Transcript;

    fn same(&self, a: &Vec<u8>, b: &Vec<u8>) -> bool {
        a == b
    }

    fn generate(&self, kem: Kem, _: &Secret) -> Result<(Vec<u8>, Kem), Failure> {
        Ok((Vec::new(), kem))
    }

    fn encapsulate(&self, _: Kem, _: &Vec<u8>, _: &Secret) -> Result<(Vec<u8>, Secret), Failure> {
        Err(Error::NotNow("a client does not encapsulate").into())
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
        self.real.verify_mac(suite, key, digest, tag)
    }
}

impl Primitives for Replay<'_> {
    /// The client's public key, and the signature that it made.
    type SigningKey = (CertifiedKey<Vec<u8>>, Vec<u8>);

    fn encode(&self, message: &Message<Self>) -> Result<Vec<u8>, Error> {
        match message.kind() {
            MessageKind::ClientHello => Ok(self.encoded_hello.clone()),
            _ => self.real.encode(&recast(message)),
        }
    }

    fn parse(&self, encoded: &Vec<u8>) -> Result<Message<Self>, Error> {
        Ok(recast(&self.real.parse(encoded)?))
    }

    /// A trace names no CA, so only the leaf's key is read.
    fn verify_chain(&self, _: Role, chain: &SharedChain) -> Result<CertifiedKey<Vec<u8>>, Error> {
        let (scheme, key) = match chain.first().map(|leaf| kemtls_pki::verifying_key(leaf)) {
            None => (self.cached_scheme, Vec::new()),
            Some(Ok(leaf)) => (Scheme(leaf.algorithm.scheme_name), leaf.key),
            Some(Err(error)) => {
                return Err(Error::refused(Alert(error.alert()), error.to_string()));
            }
        };
        Ok(CertifiedKey { scheme, key })
    }

    fn fingerprint(&self, _: &Vec<u8>) -> Vec<u8> {
        self.hello.cached.clone().unwrap_or_default()
    }

    fn sign(
        &self,
        (key, signature): &Self::SigningKey,
        label: Label,
        digest: &Vec<u8>,
    ) -> Result<Vec<u8>, Error> {
        match self.real.verify_signature(key, label, digest, signature) {
            true => Ok(signature.clone()),
            false => Err(Error::refused(
                Alert::DECRYPT_ERROR,
                "the signature is wrong",
            )),
        }
    }

    fn verify_signature(
        &self,
        key: &CertifiedKey<Vec<u8>>,
        label: Label,
        digest: &Vec<u8>,
        signature: &Vec<u8>,
    ) -> bool {
        key.key.is_empty() || self.real.verify_signature(key, label, digest, signature)
    }
}
