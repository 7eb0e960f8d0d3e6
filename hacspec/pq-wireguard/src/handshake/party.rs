//! What a host keeps between handshakes. A long-term key has half a megabyte, so each hash of one
//! is taken here, once.

use super::key_schedule::first_hash;
use super::{Message, Packet, Part, Primitives};
use crate::error::{Error, require};

const M1_LABEL: &str = "mac1----";
const COOKIE_LABEL: &str = "cookie--";

/// Which protocol a host speaks. The two do not talk to each other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Profile {
    /// The paper's.
    Original,
    /// Step 4 also mixes in both identities, and the keys of a [`Gate`] also take the `psk`.
    Repaired,
}

impl Profile {
    /// Both profiles.
    pub const ALL: [Self; 2] = [Self::Original, Self::Repaired];

    /// Its name in files and claims.
    pub fn name(self) -> &'static str {
        match self {
            Self::Original => "original",
            Self::Repaired => "repaired",
        }
    }
}

/// A party's own long-term secrets.
pub struct Host<P: Primitives> {
    pub(super) profile: Profile,
    pub(super) spk: P::PublicKey,
    pub(super) ssk: P::SecretKey,
    pub(super) sigma: P::Secret,
    /// `H(spk)`.
    pub(super) name: P::Value,
    /// `H2` of the handshakes that it answers.
    pub(super) first_hash: P::Value,
}

impl<P: Primitives> Host<P> {
    /// A host with this key pair, and the secret `σ` that hedges its coins.
    pub fn new(
        p: &P,
        profile: Profile,
        spk: P::PublicKey,
        ssk: P::SecretKey,
        sigma: P::Secret,
    ) -> Self {
        Self {
            profile,
            name: p.hash(&[Part::PublicKey(&spk)]),
            first_hash: first_hash(p, &spk),
            spk,
            ssk,
            sigma,
        }
    }

    /// The coins of `ct1` or `ct3`. A bad generator, which gives away `r`, does not give them away.
    pub(super) fn hedge(&self, p: &P, r: &P::Secret) -> P::Secret {
        let [coins] = p.kdf(&self.sigma, &[Part::Secret(r)]);
        coins
    }
}

/// The keys that guard the packets to one recipient.
pub struct Gate<P: Primitives> {
    /// The key of `m1`.
    pub m1: P::Secret,
    /// The key of the recipient's cookie replies.
    pub cookie: P::Secret,
}

impl<P: Primitives> Gate<P> {
    fn to(p: &P, profile: Profile, recipient: &P::PublicKey, psk: &P::Secret) -> Self {
        let key = |label| {
            let (label, spk) = (Part::Label(label), Part::PublicKey(recipient));
            match profile {
                Profile::Original => p.hash_to_key(&[label, spk]),
                Profile::Repaired => p.hash_to_key(&[label, spk, Part::Secret(psk)]),
            }
        };
        Self {
            m1: key(M1_LABEL),
            cookie: key(COOKIE_LABEL),
        }
    }

    pub(super) fn stamp(&self, p: &P, message: &Message<P>) -> Packet<P> {
        let body = p.encode(message);
        let m1 = p.mac(&self.m1, &body);
        Packet { body, m1 }
    }

    pub(super) fn admits(&self, p: &P, packet: &Packet<P>) -> bool {
        p.same(&packet.m1, &p.mac(&self.m1, &packet.body))
    }
}

/// Another party, as one host knows it.
pub struct Peer<P: Primitives> {
    pub(super) spk: P::PublicKey,
    pub(super) psk: P::Secret,
    /// `H(spk)`.
    pub(super) name: P::Value,
    /// `H2` of the handshakes that the peer answers.
    pub(super) first_hash: P::Value,
    /// In the repaired profile, `H(spk_i, spk_r)` where the host initiates.
    pub(super) pair_outbound: Option<P::Value>,
    /// The same where the peer initiates.
    pub(super) pair_inbound: Option<P::Value>,
    /// The gate of packets to the peer.
    pub outbound: Gate<P>,
    /// The gate of packets from the peer.
    pub inbound: Gate<P>,
    /// The timestamp of the last handshake that the peer began and finished.
    pub latest: Option<P::Value>,
}

impl<P: Primitives> Peer<P> {
    /// A peer of the host. With no pre-shared key, both sides take `H(spk_i xor spk_r)`.
    pub fn new(
        p: &P,
        host: &Host<P>,
        spk: P::PublicKey,
        psk: Option<P::Secret>,
    ) -> Result<Self, Error> {
        let name = p.hash(&[Part::PublicKey(&spk)]);
        require(!p.same(&name, &host.name), Error::OwnKey)?;
        let psk = psk.unwrap_or_else(|| p.hash_to_key(&[Part::Xor(&host.spk, &spk)]));
        let pair = |spk_i, spk_r| match host.profile {
            Profile::Original => None,
            Profile::Repaired => Some(p.hash(&[Part::PublicKey(spk_i), Part::PublicKey(spk_r)])),
        };
        Ok(Self {
            name,
            first_hash: first_hash(p, &spk),
            pair_outbound: pair(&host.spk, &spk),
            pair_inbound: pair(&spk, &host.spk),
            outbound: Gate::to(p, host.profile, &spk, &psk),
            inbound: Gate::to(p, host.profile, &host.spk, &psk),
            latest: None,
            spk,
            psk,
        })
    }

    /// The gate that packets from the peer would have in this profile.
    pub(crate) fn inbound_in(&self, p: &P, host: &Host<P>, profile: Profile) -> Gate<P> {
        Gate::to(p, profile, &host.spk, &self.psk)
    }

    pub(super) fn check_timestamp(&self, p: &P, timestamp: &P::Value) -> Result<(), Error> {
        match &self.latest {
            Some(latest) => require(p.later(timestamp, latest), Error::Stale),
            None => Ok(()),
        }
    }
}
