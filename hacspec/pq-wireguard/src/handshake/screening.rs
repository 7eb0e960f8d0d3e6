//! The check of `m1`, which comes before any other work.

use super::{Host, Message, Packet, Peer, Primitives, Profile};
use crate::error::{Error, require};

/// A packet whose `m1` is right.
pub struct Screened<P: Primitives> {
    packet: Packet<P>,
    message: Message<P>,
    gate: usize,
}

/// Passes a packet that one of these peers may have sent to the host.
///
/// In the original profile all peers have one inbound gate, so this takes one MAC. In the repaired
/// profile it takes up to one for each peer.
pub fn screen<P: Primitives>(
    p: &P,
    host: &Host<P>,
    peers: &[Peer<P>],
    packet: Packet<P>,
) -> Result<Screened<P>, Error> {
    let message = p.parse(&packet.body)?;
    let gates = match host.profile {
        Profile::Original => 1,
        Profile::Repaired => peers.len(),
    };
    let gate = (peers.iter().take(gates))
        .position(|peer| peer.inbound.admits(p, &packet))
        .ok_or(Error::BadM1)?;
    Ok(Screened {
        packet,
        message,
        gate,
    })
}

impl<P: Primitives> Screened<P> {
    /// The message.
    pub fn message(&self) -> &Message<P> {
        &self.message
    }

    /// The place of the first peer whose inbound gate admits it. That need not be the sender.
    pub fn gate(&self) -> usize {
        self.gate
    }

    /// Once the sender is known, `m1` must be right for that peer, and not merely for some peer.
    pub(super) fn check_sender(&self, p: &P, peer: &Peer<P>) -> Result<(), Error> {
        require(peer.inbound.admits(p, &self.packet), Error::BadM1)
    }
}
