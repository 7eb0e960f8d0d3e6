//! The handshake's primitives, on bytes.

use alloc::string::ToString;
use alloc::vec::Vec;

use ring_lwe_spec::{Reply, SecretKey, decaps, encaps, key_gen};
use subtle::ConstantTimeEq;
use tls_spec::hash;
use tls_spec::writer::Writer;
use zeroize::Zeroizing;

use super::records::{KEY_LEN, SALT_LEN};
use super::{Bytes, Crypto, SYMMETRIC, Secret, SharedChain, decode, encode, prf};
use crate::handshake::{CertifiedKey, Encapsulation, Label, Message, Primitives, Role, Shares};
use crate::{Alert, Error};

const MASTER_LEN: usize = 48;
const KEY_BLOCK_LEN: usize = 2 * (KEY_LEN + SALT_LEN);
const FINISHED_LEN: usize = 12;

fn ring_seed(seed: &Secret) -> Result<&[u8; 32], Error> {
    let wrong = |_| Error::refused(Alert::INTERNAL_ERROR, "the ring's seed must have 32 bytes");
    seed.expose().try_into().map_err(wrong)
}

fn malformed(error: ring_lwe_spec::Error) -> Error {
    Error::refused(Alert::DECODE_ERROR, error.to_string())
}

fn joined(parts: [&[u8]; 2]) -> Secret {
    Secret::new(&Zeroizing::new(parts.concat()))
}

impl<C: Crypto> Primitives for Bytes<C> {
    type Value = Vec<u8>;
    type Secret = Secret;
    type RingSecret = SecretKey;
    type Scalar = C::Scalar;
    type SigningKey = C::SigningKey;
    type Chain = SharedChain;
    type Transcript = Vec<u8>;

    fn encode(&self, message: &Message<Self>) -> Result<Vec<u8>, Error> {
        encode::encode(message, self.0.asks_for_receipt()).map_err(Error::from)
    }

    fn parse(&self, encoded: &Vec<u8>) -> Result<Message<Self>, Error> {
        decode::decode(encoded).map_err(Error::from)
    }

    fn generate(&self, seed: Secret) -> Result<(Vec<u8>, SecretKey), Error> {
        ring_seed(&seed).map(key_gen)
    }

    fn encapsulate(&self, b: &Vec<u8>, coins: Secret) -> Result<Encapsulation<Self>, Error> {
        let (Reply { element, hint }, key) = encaps(b, ring_seed(&coins)?).map_err(malformed)?;
        let (hint, key) = (hint.to_vec(), Secret::new(&*key));
        self.0.exchanged([&element, &hint], &key);
        Ok(Encapsulation { element, hint, key })
    }

    fn decapsulate(
        &self,
        s: SecretKey,
        element: &Vec<u8>,
        hint: &Vec<u8>,
    ) -> Result<Secret, Error> {
        let key = Secret::new(&*decaps(s, element, hint).map_err(malformed)?);
        self.0.exchanged([element, hint], &key);
        Ok(key)
    }

    fn generate_point(&self, seed: Secret) -> Result<(Vec<u8>, C::Scalar), Error> {
        self.0.generate_point(&seed)
    }

    fn agree(&self, scalar: C::Scalar, point: &Vec<u8>) -> Result<Secret, Error> {
        self.0.agree(scalar, point)
    }

    fn verify_chain(&self, chain: &SharedChain) -> Result<CertifiedKey<Vec<u8>>, Error> {
        self.0.verify_chain(chain)
    }

    fn sign(&self, key: &C::SigningKey, content: &Vec<u8>) -> Result<Vec<u8>, Error> {
        self.0.sign(key, content)
    }

    fn verify(&self, key: &CertifiedKey<Vec<u8>>, content: &Vec<u8>, signature: &Vec<u8>) -> bool {
        self.0.verify(key, content, signature)
    }

    fn parameters(&self, nonces: &[Vec<u8>; 2], shares: &Shares<Self>) -> Result<Vec<u8>, Error> {
        let mut out = Writer(nonces.concat());
        encode::server_shares(&mut out, shares)?;
        Ok(out.0)
    }

    fn transcript(&self) -> Vec<u8> {
        Vec::new()
    }

    fn absorb(&self, transcript: &mut Vec<u8>, encoded: &Vec<u8>) {
        transcript.extend_from_slice(encoded);
    }

    fn messages(&self, transcript: &Vec<u8>) -> Vec<u8> {
        transcript.clone()
    }

    fn concatenate(&self, first: &Secret, second: &Secret) -> Secret {
        joined([first.expose(), second.expose()])
    }

    fn prf(&self, secret: &Secret, label: Label, nonces: [&Vec<u8>; 2]) -> Secret {
        let length = match label {
            Label::MasterSecret => MASTER_LEN,
            Label::KeyExpansion => KEY_BLOCK_LEN,
        };
        prf::<C>(
            secret,
            label.text(),
            &nonces.map(Vec::as_slice).concat(),
            length,
        )
    }

    /// The block has both keys and then both IVs, the client's first. The record layer refuses
    /// what comes of a block that is too short.
    fn write_key(&self, key_block: &Secret, writer: Role) -> Secret {
        let halves = key_block.expose().split_at_checked(2 * KEY_LEN);
        let ((keys, salts), side) = (
            halves.unwrap_or_default(),
            usize::from(writer == Role::Server),
        );
        let parts = [
            keys.chunks(KEY_LEN).nth(side),
            salts.chunks(SALT_LEN).nth(side),
        ];
        joined(parts.map(Option::unwrap_or_default))
    }

    fn finished(&self, master: &Secret, sender: Role, messages: &Vec<u8>) -> Vec<u8> {
        let digest = hash::<C>(SYMMETRIC, messages);
        let tag = prf::<C>(master, Label::finished(sender), &digest, FINISHED_LEN);
        tag.expose().to_vec()
    }

    fn verify_finished(
        &self,
        master: &Secret,
        sender: Role,
        messages: &Vec<u8>,
        tag: &Vec<u8>,
    ) -> bool {
        self.finished(master, sender, messages).ct_eq(tag).into()
    }
}
