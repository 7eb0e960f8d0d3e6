//! Certificate and CertificateVerify (RFC 8446, Sections 4.4.2 and 4.4.3), for either role.

use alloc::vec::Vec;

use tls_spec::{Alert, require};

use super::key_schedule::Progress;
use super::{Action, CertifiedKey, Identity, Label, Message, Primitives, Role};
use crate::Error;
use crate::algorithms::Scheme;

/// The fingerprint of the Certificate that would carry this chain (RFC 7924, Section 5).
pub fn fingerprint<P: Primitives>(p: &P, chain: &P::Chain) -> Result<P::Value, Error> {
    let chain = Some(chain.clone());
    Ok(p.fingerprint(&p.encode(&Message::Certificate { chain })?))
}

pub fn send_signature<P: Primitives>(
    p: &P,
    progress: &mut Progress<P>,
    signer: Role,
    identity: &Identity<P>,
    out: &mut Vec<Action<P>>,
) -> Result<(), Error> {
    let message = Message::CertificateVerify {
        scheme: identity.scheme,
        signature: p.sign(&identity.key, Label::Signature(signer), &progress.digest(p))?,
    };
    progress.send(p, signer, &message, out)
}

/// A valid chain, whose owner has not signed yet. Anyone can show one.
pub struct Claimed<P: Primitives> {
    owner: Role,
    chain: P::Chain,
    key: CertifiedKey<P::Value>,
}

impl<P: Primitives> Claimed<P> {
    pub fn check(p: &P, owner: Role, offered: &[Scheme], chain: P::Chain) -> Result<Self, Error> {
        let key = p.verify_chain(owner, &chain)?;
        require(
            p.holds(
                "the chain's scheme was offered",
                offered.contains(&key.scheme),
            ),
            Alert::UNSUPPORTED_CERTIFICATE,
            "the peer's certificate is for a signature scheme that was not offered",
        )?;
        Ok(Self { owner, chain, key })
    }

    /// Checks CertificateVerify, and takes the chain's owner as the peer.
    pub fn check_signature(
        self,
        p: &P,
        progress: &mut Progress<P>,
        (scheme, signature): (Scheme, &P::Value),
        encoded: &P::Value,
        out: &mut Vec<Action<P>>,
    ) -> Result<(), Error> {
        require(
            p.holds("the scheme is the chain's", scheme == self.key.scheme),
            Alert::ILLEGAL_PARAMETER,
            "the peer signs with another scheme than its certificate has",
        )?;
        let label = Label::Signature(self.owner);
        let right = p.verify_signature(&self.key, label, &progress.digest(p), signature);
        require(right, Alert::DECRYPT_ERROR, "the peer's signature is wrong")?;
        progress.received(p, encoded);
        out.push(Action::Peer(self.chain));
        Ok(())
    }
}
