//! The handshake's primitives, on bytes.

use alloc::borrow::Cow;
use alloc::vec::Vec;
use core::array::from_fn;

use super::crypto::same;
use super::{Crypto, Mac, Nonce, Secret, wire};
use crate::error::Error;
use crate::handshake::{Message, Part, Primitives};

const EPHEMERAL_LABEL: &str = "pqwg dagger seeds";

/// Runs the handshake on bytes, with these algorithms.
pub struct Bytes<C>(pub C);

/// Primitives on bytes, with what cookies and transport messages need beside them.
pub trait Wire: Primitives<Value = Vec<u8>, Secret = Secret> {
    /// [`Crypto::mac`].
    fn tag(&self, key: &[u8], parts: &[&[u8]]) -> Mac;
    /// [`Crypto::seal`].
    fn encrypt(&self, key: &Secret, nonce: Nonce, associated: &[u8], text: &[u8]) -> Vec<u8>;
    /// [`Crypto::open`].
    fn decrypt(
        &self,
        key: &Secret,
        nonce: Nonce,
        associated: &[u8],
        text: &[u8],
    ) -> Option<Vec<u8>>;
}

impl<C: Crypto> Wire for Bytes<C> {
    fn tag(&self, key: &[u8], parts: &[&[u8]]) -> Mac {
        self.0.mac(key, parts)
    }

    fn encrypt(&self, key: &Secret, nonce: Nonce, associated: &[u8], text: &[u8]) -> Vec<u8> {
        self.0.seal(key, nonce, associated, text)
    }

    fn decrypt(
        &self,
        key: &Secret,
        nonce: Nonce,
        associated: &[u8],
        text: &[u8],
    ) -> Option<Vec<u8>> {
        self.0.open(key, nonce, associated, text)
    }
}

/// Dagger's two seeds, of the matrix and of the secret, from the handshake's one.
pub fn ephemeral_seeds(p: &impl Wire, seed: &Secret) -> [Secret; 2] {
    p.kdf(seed, &[Part::Label(EPHEMERAL_LABEL)])
}

/// Calls `f` with the bytes of each part. Only `Xor` makes a copy.
fn with_bytes<C: Crypto, T>(parts: &[Part<'_, Bytes<C>>], f: impl FnOnce(&[&[u8]]) -> T) -> T {
    let parts: Vec<Cow<'_, [u8]>> = (parts.iter())
        .map(|part| match part {
            Part::Label(text) => text.as_bytes().into(),
            Part::Value(value) => value.as_slice().into(),
            Part::Secret(secret) => secret.expose().as_slice().into(),
            Part::PublicKey(key) => key.as_ref().into(),
            Part::Xor(a, b) => (a.as_ref().iter().zip(b.as_ref()))
                .map(|(a, b)| a ^ b)
                .collect(),
        })
        .collect();
    f(&parts.iter().map(AsRef::as_ref).collect::<Vec<_>>())
}

impl<C: Crypto> Bytes<C> {
    /// The first half of `KDF`: HKDF-Extract, with the key as its salt.
    pub fn extract(&self, key: &Secret, input: &[Part<'_, Self>]) -> Secret {
        with_bytes(input, |input| self.0.hmac(key, input))
    }
}

impl<C: Crypto> Primitives for Bytes<C> {
    type Value = Vec<u8>;
    type Secret = Secret;
    type PublicKey = C::PublicKey;
    type SecretKey = C::SecretKey;
    type EphemeralKey = C::EphemeralKey;

    fn encode(&self, message: &Message<Self>) -> Vec<u8> {
        wire::encode_body(message)
    }

    fn parse(&self, encoded: &Vec<u8>) -> Result<Message<Self>, Error> {
        wire::parse_body(encoded)
    }

    fn same(&self, a: &Vec<u8>, b: &Vec<u8>) -> bool {
        same(a, b)
    }

    /// TAI64N is big-endian, so its order is that of its bytes.
    fn later(&self, timestamp: &Vec<u8>, than: &Vec<u8>) -> bool {
        timestamp > than
    }

    fn encapsulate(&self, key: &C::PublicKey, coins: &Secret) -> Result<(Vec<u8>, Secret), Error> {
        Ok(self.0.encapsulate(key, coins))
    }

    fn decapsulate(&self, key: &C::SecretKey, ciphertext: &Vec<u8>) -> Result<Secret, Error> {
        self.0.decapsulate(key, ciphertext)
    }

    fn generate_ephemeral(&self, seed: &Secret) -> (Vec<u8>, C::EphemeralKey) {
        let [seed_a, seed_s] = ephemeral_seeds(self, seed);
        self.0.generate_ephemeral(&seed_a, &seed_s)
    }

    fn encapsulate_ephemeral(
        &self,
        key: &Vec<u8>,
        coins: &Secret,
    ) -> Result<(Vec<u8>, Secret), Error> {
        self.0.encapsulate_ephemeral(key, coins)
    }

    fn decapsulate_ephemeral(
        &self,
        key: C::EphemeralKey,
        ciphertext: &Vec<u8>,
    ) -> Result<Secret, Error> {
        self.0.decapsulate_ephemeral(key, ciphertext)
    }

    fn hash(&self, parts: &[Part<'_, Self>]) -> Vec<u8> {
        with_bytes(parts, |parts| self.0.hash(parts)).to_vec()
    }

    fn hash_to_key(&self, parts: &[Part<'_, Self>]) -> Secret {
        Secret::new(with_bytes(parts, |parts| self.0.hash(parts)))
    }

    /// HKDF (RFC 5869), with the key as its salt and no info.
    fn kdf<const N: usize>(&self, key: &Secret, input: &[Part<'_, Self>]) -> [Secret; N] {
        const { assert!(N <= 255) };
        let extracted = self.extract(key, input);
        let mut previous: Option<Secret> = None;
        let mut counter = 0u8;
        from_fn(|_| {
            counter = counter.saturating_add(1);
            let block = match &previous {
                None => self.0.hmac(&extracted, &[&[counter]]),
                Some(previous) => self.0.hmac(&extracted, &[previous.expose(), &[counter]]),
            };
            previous = Some(block.clone());
            block
        })
    }

    fn mac(&self, key: &Secret, encoded: &Vec<u8>) -> Vec<u8> {
        self.0.mac(key.expose(), &[encoded]).to_vec()
    }

    fn seal(&self, key: &Secret, associated: &Vec<u8>, plaintext: Option<&Vec<u8>>) -> Vec<u8> {
        let plaintext = plaintext.map(Vec::as_slice).unwrap_or_default();
        self.0.seal(key, Nonce::counter(0), associated, plaintext)
    }

    fn open(&self, key: &Secret, associated: &Vec<u8>, sealed: &Vec<u8>) -> Option<Vec<u8>> {
        self.0.open(key, Nonce::counter(0), associated, sealed)
    }
}
