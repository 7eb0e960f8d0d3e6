//! What the client of TLS 1.3 needs to retrace a recorded one. Its signature comes from the trace.

use kemtls_spec::bytes::SharedChain;
use message_fields::recast;
use tls13_spec::handshake::{CertifiedKey, Label, Message, Primitives};

use crate::tls13::{Error, MessageKind, Scheme};
use crate::trace::replay::{self, refusal};
use crate::{Alert, Role};

pub type Replay<'a> = replay::Replay<'a, Cached>;

/// What is known of a cached certificate, which is not in the trace.
pub struct Cached {
    pub fingerprint: Vec<u8>,
    /// What the server signs with.
    pub scheme: Scheme,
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
            None => (self.own.scheme, Vec::new()),
            Some(Ok(leaf)) => (Scheme(leaf.algorithm.scheme_name), leaf.key),
            Some(Err(error)) => return Err(refusal(error)),
        };
        Ok(CertifiedKey { scheme, key })
    }

    fn fingerprint(&self, _: &Vec<u8>) -> Vec<u8> {
        self.own.fingerprint.clone()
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
