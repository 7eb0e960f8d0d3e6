//! The handshake's primitives, on bytes.

use alloc::vec::Vec;

use super::{Bytes, Crypto, SharedChain, decode, encode};
use crate::error::Error;
use crate::handshake::{CertifiedKey, Message, Primitives, Role};

impl<C: Crypto> Primitives for Bytes<C> {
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

    fn certificate_hash(&self, chain: &SharedChain) -> Vec<u8> {
        chain.leaf_hash::<C>()
    }
}
