//! The handshake's primitives, on bytes.

use alloc::vec::Vec;

use tls_spec::{SharedChain, hash};

use super::{Bytes, Crypto, decode, encode};
use crate::Error;
use crate::algorithms::Suite;
use crate::handshake::{CertifiedKey, Label, Message, Primitives, Role};

/// What CertificateVerify signs (RFC 8446, Section 4.4.3).
fn signed_content(label: Label, digest: &[u8]) -> Vec<u8> {
    let context = label.text().as_bytes();
    [&[b' '; 64][..], b"TLS 1.3, ", context, &[0], digest].concat()
}

impl<C: Crypto> Primitives for Bytes<C> {
    type SigningKey = C::SigningKey;

    fn encode(&self, message: &Message<Self>) -> Result<Vec<u8>, Error> {
        Ok(encode::encode(&self.0, message)?)
    }

    fn parse(&self, encoded: &Vec<u8>) -> Result<Message<Self>, Error> {
        Ok(decode::decode(encoded)?)
    }

    fn verify_chain(
        &self,
        owner: Role,
        chain: &SharedChain,
    ) -> Result<CertifiedKey<Vec<u8>>, Error> {
        self.0.verify_chain(owner, chain)
    }

    /// SHA-256, whichever suite is used.
    fn fingerprint(&self, encoded: &Vec<u8>) -> Vec<u8> {
        hash::<C>(Suite::Aes128Gcm, encoded)
    }

    fn sign(&self, key: &C::SigningKey, label: Label, digest: &Vec<u8>) -> Result<Vec<u8>, Error> {
        self.0.sign(key, &signed_content(label, digest))
    }

    fn verify_signature(
        &self,
        key: &CertifiedKey<Vec<u8>>,
        label: Label,
        digest: &Vec<u8>,
        signature: &Vec<u8>,
    ) -> bool {
        self.0
            .verify(key, &signed_content(label, digest), signature)
    }
}
