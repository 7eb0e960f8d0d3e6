//! Tells a sender who speaks the other profile from noise, so that a host can say why it is silent.

use alloc::vec::Vec;

use super::Endpoint;
use crate::bytes::crypto::same;
use crate::bytes::wire::Datagram;
use crate::bytes::{Crypto, Secret, Wire};
use crate::handshake::Profile;

/// The keys of `m1` that a host's peers would use in the profile that it does not speak.
pub struct OtherProfile {
    profile: Profile,
    keys: Vec<Secret>,
}

impl<P: Wire> Endpoint<P> {
    /// For the peers that it has now. This hashes the host's public key again.
    pub fn other_profile(&self) -> OtherProfile {
        let (profile, gates) = match self.profile {
            Profile::Original => (Profile::Repaired, self.peers.len()),
            Profile::Repaired => (Profile::Original, 1),
        };
        let keys = (self.peers.iter().take(gates))
            .map(|peer| peer.inbound_in(&self.p, &self.host, profile).m1)
            .collect();
        OtherProfile { profile, keys }
    }
}

impl OtherProfile {
    /// That profile, if the datagram's `m1` is right in it. This proves nothing about the sender.
    pub fn of(&self, crypto: &impl Crypto, datagram: &[u8]) -> Option<Profile> {
        let Ok(Datagram::Handshake { body, m1, .. }) = Datagram::parse(datagram) else {
            return None;
        };
        let fits = |key: &Secret| same(&m1, &crypto.mac(key.expose(), &[body]));
        self.keys.iter().any(fits).then_some(self.profile)
    }
}
