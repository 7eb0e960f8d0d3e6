//! What an algorithm must give for issuers to sign with it.

use std::sync::LazyLock;

use der::asn1::ObjectIdentifier as Oid;
use der::{Decode, Encode};
use rustls_pki_types::{AlgorithmIdentifier, InvalidSignature, SignatureVerificationAlgorithm};
use zeroize::Zeroizing;

use crate::list::handle;

/// One issuer's algorithm of the list.
#[derive(Clone, Copy)]
pub struct SignatureAlgorithm(pub(crate) &'static SignatureDescription);

handle!(SignatureAlgorithm => SignatureDescription);

/// An algorithm's names, numbers and code.
pub struct SignatureDescription {
    /// Its name on the command line.
    pub name: &'static str,
    /// Its name in messages.
    pub title: &'static str,
    /// The name of its SignatureScheme in TLS, and in vectors.
    pub scheme_name: &'static str,
    /// The number of that scheme (RFC 8446, section 4.2.3).
    pub scheme: u16,
    /// The identifier of the signatures that we make. Unless it has a curve, also that of its keys.
    pub oid: Oid,
    /// The curve of an EC key.
    pub curve: Option<Oid>,
    /// Whether a key has a state, which each signature must move on for good.
    pub stateful: bool,
    /// The key of a seed, which must be secret and uniformly random. It signs deterministically.
    pub generate: fn(&[u8; 64]) -> Option<NewKey>,
    /// The key in the DER of a file.
    pub read: fn(&[u8]) -> Option<SigningKey>,
    pub(crate) verify: Verify,
}

impl SignatureAlgorithm {
    /// Those that can sign handshakes. A key with a state cannot sign for anyone who connects.
    pub fn for_handshakes() -> impl Iterator<Item = Self> {
        Self::ALL.into_iter().filter(|one| !one.stateful)
    }

    /// Whether the signature holds under this algorithm's scheme, which fixes the hash.
    pub fn verifies(self, key: &[u8], message: &[u8], signature: &[u8]) -> bool {
        match self.verify {
            Verify::With(verify) => verify(key, message, signature),
            Verify::Library(all) => all.iter().any(|one| {
                Oid::from_der(&one.signature_alg_id()) == Ok(self.oid)
                    && one.verify_signature(key, message, signature).is_ok()
            }),
        }
    }
}

/// Whether a signature holds, given the public key, the message and the signature.
type VerifyFn = fn(&[u8], &[u8], &[u8]) -> bool;

/// How signatures are checked.
pub(crate) enum Verify {
    Library(&'static [&'static dyn SignatureVerificationAlgorithm]),
    With(VerifyFn),
}

/// A key that has just been made.
pub struct NewKey {
    /// The key.
    pub key: SigningKey,
    /// The key as a file holds it.
    pub pkcs8: Zeroizing<Vec<u8>>,
    /// Its first state, which is empty unless the algorithm is stateful.
    pub state: Vec<u8>,
}

type SignFn = dyn Fn(&[u8], &mut Vec<u8>) -> Result<Vec<u8>, String> + Send + Sync;

/// A private key, with its public key.
pub struct SigningKey {
    /// The public key, as a certificate holds it.
    pub public: Vec<u8>,
    pub(crate) sign: Box<SignFn>,
}

impl SigningKey {
    /// A key that has no state, and signs by this function.
    pub fn stateless(
        public: &[u8],
        sign: impl Fn(&[u8]) -> Option<Vec<u8>> + Send + Sync + 'static,
    ) -> Self {
        Self {
            public: public.to_vec(),
            sign: Box::new(move |message, _| sign(message).ok_or("the library refuses".into())),
        }
    }

    /// Signs, and moves the state on. The caller must store the new state for good before anyone
    /// sees the signature, and must never give the old one again.
    pub fn sign(&self, message: &[u8], state: &mut Vec<u8>) -> Result<Vec<u8>, String> {
        (self.sign)(message, state)
    }
}

/// The checks of signatures, as `rustls-webpki` wants them.
pub type Verifiers<'a> = &'a [&'a dyn SignatureVerificationAlgorithm];

/// The check of each signature that is taken.
pub fn verifiers() -> Verifiers<'static> {
    static ALL: LazyLock<Verifiers> = LazyLock::new(|| verifiers_of(&SignatureAlgorithm::ALL));
    &ALL
}

/// The same, and those of [RSA](SignatureAlgorithm::Rsa).
pub fn verifiers_with_rsa() -> Verifiers<'static> {
    static ALL: LazyLock<Verifiers> = LazyLock::new(|| {
        [verifiers(), verifiers_of(&[SignatureAlgorithm::Rsa])]
            .concat()
            .leak()
    });
    &ALL
}

fn verifiers_of(algorithms: &[SignatureAlgorithm]) -> Verifiers<'static> {
    let mut all = Vec::new();
    for algorithm in algorithms {
        match algorithm.verify {
            Verify::Library(verifiers) => all.extend(verifiers),
            Verify::With(verify) => {
                let oid = algorithm.oid.to_der().expect("DER can hold an identifier");
                let id = AlgorithmIdentifier::from_slice(oid.leak());
                all.push(&*Box::leak(Box::new(Verifier { id, verify })) as _);
            }
        }
    }
    all.leak()
}

#[derive(Debug)]
struct Verifier {
    id: AlgorithmIdentifier,
    verify: VerifyFn,
}

impl SignatureVerificationAlgorithm for Verifier {
    fn verify_signature(
        &self,
        key: &[u8],
        message: &[u8],
        signature: &[u8],
    ) -> Result<(), InvalidSignature> {
        let holds = (self.verify)(key, message, signature);
        holds.then_some(()).ok_or(InvalidSignature)
    }

    fn public_key_alg_id(&self) -> AlgorithmIdentifier {
        self.id
    }

    fn signature_alg_id(&self) -> AlgorithmIdentifier {
        self.id
    }
}
