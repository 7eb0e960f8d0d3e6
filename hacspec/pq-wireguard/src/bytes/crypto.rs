//! The algorithms and the randomness that the specification is given.

use alloc::vec::Vec;
use core::fmt;

use subtle::ConstantTimeEq;
use zeroize::Zeroizing;

use crate::error::Error;

/// `m1`, `m2` or a cookie.
pub type Mac = [u8; 16];

/// 32 secret bytes. They are wiped on drop, compared in constant time and hidden from debug output.
#[derive(Clone)]
pub struct Secret(Zeroizing<[u8; 32]>);

impl Secret {
    /// These bytes, as a secret.
    pub fn new(bytes: [u8; 32]) -> Self {
        Self(Zeroizing::new(bytes))
    }

    /// A fresh secret.
    pub fn draw(random: &mut impl Random, purpose: Draw) -> Self {
        let mut secret = Self::new([0; 32]);
        random.fill(purpose, secret.0.as_mut_slice());
        secret
    }

    /// The bytes.
    pub fn expose(&self) -> &[u8; 32] {
        &self.0
    }
}

impl From<Zeroizing<[u8; 32]>> for Secret {
    fn from(bytes: Zeroizing<[u8; 32]>) -> Self {
        Self(bytes)
    }
}

impl PartialEq for Secret {
    fn eq(&self, other: &Self) -> bool {
        same(self.expose(), other.expose())
    }
}

impl Eq for Secret {}

impl fmt::Debug for Secret {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Secret(..)")
    }
}

/// Equality in constant time.
pub fn same(a: &[u8], b: &[u8]) -> bool {
    a.ct_eq(b).into()
}

/// A nonce, whose size selects the cipher.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Nonce {
    /// For ChaCha20-Poly1305.
    Short([u8; 12]),
    /// For XChaCha20-Poly1305.
    Extended([u8; 24]),
}

impl Nonce {
    /// Four zero bytes, then the counter in little-endian order.
    pub fn counter(counter: u64) -> Self {
        let [a, b, c, d, e, f, g, h] = counter.to_le_bytes();
        Self::Short([0, 0, 0, 0, a, b, c, d, e, f, g, h])
    }
}

/// The algorithms. Each is a function of its arguments, and joins `parts` with nothing between them.
pub trait Crypto {
    /// A public key of Classic McEliece 460896.
    type PublicKey: AsRef<[u8]>;
    /// Its secret key.
    type SecretKey;
    /// A secret key of Dagger.
    type EphemeralKey;

    /// BLAKE2s-256.
    fn hash(&self, parts: &[&[u8]]) -> [u8; 32];
    /// HMAC over BLAKE2s-256.
    fn hmac(&self, key: &Secret, parts: &[&[u8]]) -> Secret;
    /// Keyed BLAKE2s with 16 bytes of output. The key has 16 or 32 bytes.
    fn mac(&self, key: &[u8], parts: &[&[u8]]) -> Mac;
    /// The ciphertext, then the tag.
    fn seal(&self, key: &Secret, nonce: Nonce, associated: &[u8], plaintext: &[u8]) -> Vec<u8>;
    /// The plaintext, if the tag is right.
    fn open(&self, key: &Secret, nonce: Nonce, associated: &[u8], sealed: &[u8])
    -> Option<Vec<u8>>;

    /// McEliece's Encap, which reads its random bytes from `SHAKE256("pqwg mceliece460896 coins", coins)`.
    fn encapsulate(&self, key: &Self::PublicKey, coins: &Secret) -> (Vec<u8>, Secret);
    /// McEliece's Decap. It fails only on the wrong length.
    fn decapsulate(&self, key: &Self::SecretKey, ciphertext: &[u8]) -> Result<Secret, Error>;

    /// Dagger's key generation, from the seeds of the matrix and of the secret.
    fn generate_ephemeral(&self, seed_a: &Secret, seed_s: &Secret)
    -> (Vec<u8>, Self::EphemeralKey);
    /// Dagger's encapsulation. It fails only on the wrong length.
    fn encapsulate_ephemeral(&self, key: &[u8], e: &Secret) -> Result<(Vec<u8>, Secret), Error>;
    /// Dagger's decapsulation. It fails only on the wrong length.
    fn decapsulate_ephemeral(
        &self,
        key: Self::EphemeralKey,
        ciphertext: &[u8],
    ) -> Result<Secret, Error>;
}

/// What random bytes are for. Test vectors name them by this.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Draw {
    /// A `sid`.
    Sid,
    /// The seed of an ephemeral key pair.
    Seed,
    /// The `r` that `σ` hedges.
    R,
    /// The coins of `ct2`.
    E,
    /// A byte that delays a retry.
    Jitter,
    /// The secret behind the cookies.
    CookieSecret,
    /// The nonce of a cookie reply.
    CookieNonce,
}

/// A source of random bytes.
pub trait Random {
    /// Overwrites all of `bytes`.
    fn fill(&mut self, purpose: Draw, bytes: &mut [u8]);
}

/// Random bytes that need not stay secret.
pub fn draw<const N: usize>(random: &mut impl Random, purpose: Draw) -> [u8; N] {
    let mut bytes = [0; N];
    random.fill(purpose, &mut bytes);
    bytes
}
