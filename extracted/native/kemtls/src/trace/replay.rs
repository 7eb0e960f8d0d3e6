//! Primitives under which the specification's client retraces a recorded one.
//!
//! A trace has no secret keys, so KEM operations are looked up in it. The recorded ClientHello is
//! taken as it is, since any valid one will do. All else is computed.

use std::cell::RefCell;
use std::time::UNIX_EPOCH;

use kemtls_spec::bytes::{Bytes, Notices, SharedChain};
use kemtls_spec::handshake::{
    CertifiedKey, ClientHello, Message, MessageKind, Operations, PdkOffer, Primitives, ServerHello,
};
use kemtls_spec::tls::Failure;
use message_fields::recast;

use super::{Line, Trace};
use crate::crypto::algorithm;
use crate::{Alert, Backend, Error, Kem, KemAlgorithm, KemRole, Native, Role, Secret, Suite};

type Real = Bytes<Native>;

pub struct Replay<'a> {
    pub real: Real,
    pub hello: ClientHello<Real>,
    /// An offer of a pre-distributed key that cannot be retraced, and is taken out of `hello`. That
    /// is no fault if the server falls back: it never opens the ciphertext.
    pub unopened: Option<PdkOffer<Real>>,
    encoded_hello: Vec<u8>,
    trace: &'a Trace,
    /// The ciphertext that the recorded client makes next.
    pub ciphertext: RefCell<Vec<u8>>,
    /// The right MAC, once a recorded one is found wrong.
    pub right_mac: RefCell<Option<Vec<u8>>>,
}

impl<'a> Replay<'a> {
    pub fn new(trace: &'a Trace, encoded_hello: Vec<u8>) -> Result<Self, Error> {
        let real = untrusting();
        let Message::ClientHello(mut hello) = real.parse(&encoded_hello)? else {
            return Err(Error::refused(
                Alert::UNEXPECTED_MESSAGE,
                "the first message is not a ClientHello",
            ));
        };
        let unopened = hello.pdk.take_if(|offer| {
            offer.suite.is_none() || secret_of(trace, &offer.ciphertext).is_none()
        });
        let ciphertext = hello
            .pdk
            .as_ref()
            .map(|offer| offer.ciphertext.clone())
            .unwrap_or_default();
        Ok(Self {
            real,
            hello,
            unopened,
            encoded_hello,
            trace,
            ciphertext: ciphertext.into(),
            right_mac: None.into(),
        })
    }
}

impl Operations for Replay<'_> {
    type Value = Vec<u8>;
    type Secret = Secret;
    type SecretKey = Kem;
    /// An empty chain stands for the pre-distributed one, which is not in the trace.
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

impl Primitives for Replay<'_> {
    fn encode(&self, message: &Message<Self>) -> Result<Vec<u8>, Error> {
        match message.kind() {
            MessageKind::ClientHello => Ok(self.encoded_hello.clone()),
            _ => self.real.encode(&recast(message)),
        }
    }

    fn parse(&self, encoded: &Vec<u8>) -> Result<Message<Self>, Error> {
        let mut message = self.real.parse(encoded)?;
        if let Message::ServerHello(ServerHello { group, .. }) = &mut message {
            // The specification's client offers IANA's numbers, where the recorded one may not.
            let shares = &self.hello.key_shares;
            group.legacy = shares.iter().all(|share| share.group != *group);
        }
        Ok(recast(&message))
    }

    /// A trace names no CA, so only the leaf's key is read.
    fn verify_chain(&self, _: Role, chain: &SharedChain) -> Result<CertifiedKey<Vec<u8>>, Error> {
        let kem = match chain.first() {
            Some(leaf) => leaf_kem(leaf)?,
            None => {
                let length = self.ciphertext.borrow().len();
                let fits = KemAlgorithm::all_for(KemRole::PreDistributed)
                    .find(|kem| kem.ciphertext_len == length)
                    .map(Kem::from);
                fits.ok_or(Error::refused(
                    Alert::ILLEGAL_PARAMETER,
                    "the hello's ciphertext has the length of no long-term KEM",
                ))?
            }
        };
        Ok(CertifiedKey {
            kem,
            key: Vec::new(),
        })
    }

    fn certificate_hash(&self, chain: &SharedChain) -> Vec<u8> {
        match &self.hello.pdk {
            Some(offer) if chain.is_empty() => offer.certificate_hash.clone(),
            _ => self.real.certificate_hash(chain),
        }
    }
}

/// Real algorithms, with no CA.
pub fn untrusting() -> Real {
    Bytes(Native {
        known: None,
        notices: Notices::default(),
        backend: Backend::Spec,
        roots: None,
        server_name: String::new(),
        now: UNIX_EPOCH,
        log: None,
    })
}

/// The secret that the trace gives for a ciphertext.
pub fn shared_secret(trace: &Trace, kem: Kem, ciphertext: &[u8]) -> Result<Secret, Error> {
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

fn secret_of(trace: &Trace, ciphertext: &[u8]) -> Option<Secret> {
    trace.lines.iter().find_map(|line| match line {
        Line::Kem(known) if known.ciphertext == ciphertext => Some(known.secret.clone()),
        _ => None,
    })
}

/// The KEM of a leaf certificate's key.
pub fn leaf_kem(leaf: &[u8]) -> Result<Kem, Error> {
    match kemtls_pki::leaf_key(leaf) {
        Ok(key) => Ok(key.kem.into()),
        Err(error) => Err(Error::refused(Alert(error.alert()), error.to_string())),
    }
}
