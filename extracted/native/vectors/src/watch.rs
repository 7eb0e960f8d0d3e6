//! Real algorithms that note what the specification asks of them.

use std::cell::RefCell;

use kemtls::spec::bytes::{Chain, Crypto, Notices};
use kemtls::spec::handshake::CertifiedKey;
use kemtls::{Error, Kem, Native, Role, Secret, Suite};

/// One HMAC, with its message in the parts that it was given in.
#[derive(Clone, PartialEq, Eq)]
pub struct Hmac {
    pub key: Vec<u8>,
    pub parts: Vec<Vec<u8>>,
    pub output: Vec<u8>,
}

/// One encapsulation.
pub struct Encapsulated {
    pub kem: Kem,
    pub key: Vec<u8>,
    pub ciphertext: Vec<u8>,
    pub secret: Vec<u8>,
}

/// The calls of one side, each kind in order.
#[derive(Default)]
pub struct Calls {
    pub hmacs: Vec<Hmac>,
    /// Each input to a running hash, and the hash after it.
    pub hashed: Vec<(Vec<u8>, Vec<u8>)>,
    pub encapsulated: Vec<Encapsulated>,
    /// The ciphertexts that were opened.
    pub decapsulated: Vec<Vec<u8>>,
}

thread_local! {
    // The hash and HMAC of `Crypto` take no `self` that could hold this.
    static CALLS: RefCell<Calls> = RefCell::default();
}

impl Calls {
    /// Runs `work`, and adds the calls that it makes of [`Watched`].
    pub fn watch<T>(&mut self, work: impl FnOnce() -> T) -> T {
        CALLS.set(std::mem::take(self));
        let result = work();
        *self = CALLS.take();
        result
    }
}

/// Delegates to the algorithms of an ordinary connection, which is otherwise left idle.
pub struct Watched(pub kemtls::Connection);

impl Crypto for Watched {
    type Hasher = <Native as Crypto>::Hasher;
    type Cipher = <Native as Crypto>::Cipher;
    type SecretKey = <Native as Crypto>::SecretKey;

    const DERIVES_UNUSED_KEYS: bool = true;

    fn hasher(suite: Suite) -> Self::Hasher {
        Native::hasher(suite)
    }

    fn update(hasher: &mut Self::Hasher, bytes: &[u8]) {
        Native::update(hasher, bytes);
        CALLS.with_borrow_mut(|calls| calls.hashed.push((bytes.to_vec(), Native::digest(hasher))));
    }

    fn digest(hasher: &Self::Hasher) -> Vec<u8> {
        Native::digest(hasher)
    }

    fn hmac(suite: Suite, key: &[u8], parts: &[&[u8]]) -> Secret {
        let output = Native::hmac(suite, key, parts);
        let call = Hmac {
            key: key.to_vec(),
            parts: parts.iter().map(|part| part.to_vec()).collect(),
            output: output.expose().to_vec(),
        };
        CALLS.with_borrow_mut(|calls| calls.hmacs.push(call));
        output
    }

    fn cipher(suite: Suite, key: &[u8]) -> Option<Self::Cipher> {
        Native::cipher(suite, key)
    }

    fn seal(
        cipher: &Self::Cipher,
        nonce: &[u8; 12],
        header: &[u8],
        text: &mut [u8],
    ) -> Option<[u8; 16]> {
        Native::seal(cipher, nonce, header, text)
    }

    fn open(
        cipher: &Self::Cipher,
        nonce: &[u8; 12],
        header: &[u8],
        text: &mut [u8],
        tag: &[u8; 16],
    ) -> bool {
        Native::open(cipher, nonce, header, text, tag)
    }

    fn generate(&self, kem: Kem, seed: &Secret) -> Result<(Vec<u8>, Self::SecretKey), Error> {
        self.0.crypto().generate(kem, seed)
    }

    fn encapsulate(
        &self,
        kem: Kem,
        key: &[u8],
        coins: &Secret,
    ) -> Result<(Vec<u8>, Secret), Error> {
        let (ciphertext, secret) = self.0.crypto().encapsulate(kem, key, coins)?;
        let call = Encapsulated {
            kem,
            key: key.to_vec(),
            ciphertext: ciphertext.clone(),
            secret: secret.expose().to_vec(),
        };
        CALLS.with_borrow_mut(|calls| calls.encapsulated.push(call));
        Ok((ciphertext, secret))
    }

    fn decapsulate(&self, key: &Self::SecretKey, ciphertext: &[u8]) -> Result<Secret, Error> {
        CALLS.with_borrow_mut(|calls| calls.decapsulated.push(ciphertext.to_vec()));
        self.0.crypto().decapsulate(key, ciphertext)
    }

    fn verify_chain(&self, owner: Role, chain: &Chain) -> Result<CertifiedKey<Vec<u8>>, Error> {
        self.0.crypto().verify_chain(owner, chain)
    }

    fn notices(&self) -> Notices {
        self.0.crypto().notices()
    }
}
