//! What the client of KEMTLS needs to retrace a recorded one.

use kemtls_spec::bytes::SharedChain;
use kemtls_spec::handshake::{
    CertifiedKey, ClientHello, Message, MessageKind, PdkOffer, Primitives, ServerHello,
};
use message_fields::recast;

use crate::trace::Trace;
use crate::trace::replay::{self, Real, refusal, secret_of, untrusting};
use crate::{Alert, Error, Kem, KemAlgorithm, KemRole, Role};

pub type Replay<'a> = replay::Replay<'a, Offer>;

pub struct Offer {
    pub hello: ClientHello<Real>,
    /// An offer of a pre-distributed key that cannot be retraced, and is taken out of `hello`. That
    /// is no fault if the server falls back: it never opens the ciphertext.
    pub unopened: Option<PdkOffer<Real>>,
}

pub fn replay(trace: &Trace, encoded_hello: Vec<u8>) -> Result<Replay<'_>, Error> {
    let Message::ClientHello(mut hello) = untrusting().parse(&encoded_hello)? else {
        return Err(Error::refused(
            Alert::UNEXPECTED_MESSAGE,
            "the first message is not a ClientHello",
        ));
    };
    let unopened = hello
        .pdk
        .take_if(|offer| offer.suite.is_none() || secret_of(trace, &offer.ciphertext).is_none());
    let ciphertext = hello
        .pdk
        .as_ref()
        .map(|offer| offer.ciphertext.clone())
        .unwrap_or_default();
    let p = Replay::new(trace, encoded_hello, Offer { hello, unopened });
    p.ciphertext.replace(ciphertext);
    Ok(p)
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
            let shares = &self.own.hello.key_shares;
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
        match &self.own.hello.pdk {
            Some(offer) if chain.is_empty() => offer.certificate_hash.clone(),
            _ => self.real.certificate_hash(chain),
        }
    }
}

/// The KEM of a leaf certificate's key.
pub fn leaf_kem(leaf: &[u8]) -> Result<Kem, Error> {
    Ok(kemtls_pki::leaf_key(leaf).map_err(refusal)?.kem.into())
}
