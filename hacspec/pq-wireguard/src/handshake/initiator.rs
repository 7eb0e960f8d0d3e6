//! The initiator: steps I1 and I2.

use super::key_schedule::{Chain, Keyed};
use super::{
    Host, InitConf, InitHello, Message, Packet, Peer, Primitives, Role, Screened, Session,
};
use crate::error::{Error, require};

/// The random values of one InitHello.
pub struct Fresh<P: Primitives> {
    /// The initiator's name for the handshake.
    pub sid: P::Value,
    /// The seed of `esk`.
    pub seed: P::Secret,
    /// With `σ`, it gives the coins of `ct1`.
    pub r: P::Secret,
}

/// An initiator that has sent InitHello.
pub struct AwaitsResponse<P: Primitives> {
    sid_i: P::Value,
    esk: P::EphemeralKey,
    chain: Chain<P>,
}

/// I1: send InitHello. The timestamp must be later than any that the host has sent to this peer.
pub fn send_hello<P: Primitives>(
    p: &P,
    host: &Host<P>,
    peer: &Peer<P>,
    fresh: Fresh<P>,
    timestamp: &P::Value,
) -> Result<(AwaitsResponse<P>, Packet<P>), Error> {
    let (epk, esk) = p.generate_ephemeral(&fresh.seed);
    let (ct1, shk1) = p.encapsulate(&peer.spk, &host.hedge(p, &fresh.r))?;

    let keyed = Keyed::for_ltk(p, &peer.first_hash, &epk, &shk1);
    let ltk = keyed.seal(p, Some(&host.name));
    let keyed = (keyed.absorb(p, &ltk)).for_time(p, &peer.psk, peer.pair_outbound.as_ref());
    let time = keyed.seal(p, Some(timestamp));

    let state = AwaitsResponse {
        sid_i: fresh.sid.clone(),
        esk,
        chain: keyed.absorb(p, &time),
    };
    let hello = Message::InitHello(InitHello {
        sid_i: fresh.sid,
        epk,
        ct1,
        ltk,
        time,
    });
    Ok((state, peer.outbound.stamp(p, &hello)))
}

/// I2: read RespHello, send InitConf, and accept the keys.
///
/// A refusal ends the handshake too, since `esk` must not meet a second ciphertext.
pub fn read_response<P: Primitives>(
    p: &P,
    host: &Host<P>,
    peer: &Peer<P>,
    state: AwaitsResponse<P>,
    packet: &Screened<P>,
) -> Result<(Session<P>, Packet<P>), Error> {
    let AwaitsResponse { sid_i, esk, chain } = state;
    let Message::RespHello(response) = packet.message() else {
        return Err(Error::OutOfOrder);
    };
    packet.check_sender(p, peer)?;
    require(p.same(&response.sid_i, &sid_i), Error::WrongSid)?;

    let shk2 = p.decapsulate_ephemeral(esk, &response.ct2)?;
    let shk3 = p.decapsulate(&host.ssk, &response.ct3)?;
    let keyed = chain.for_zero(p, &response.ct2, &shk2, &shk3, &peer.psk);
    require(keyed.verify(p, &response.zero), Error::BadZero)?;

    let keyed = keyed.absorb(p, &response.zero).for_conf(p);
    let confirmation = Message::InitConf(InitConf {
        sid_i: sid_i.clone(),
        sid_r: response.sid_r.clone(),
        conf: keyed.seal(p, None),
    });
    let session = Session {
        role: Role::Initiator,
        sid_i,
        sid_r: response.sid_r.clone(),
        keys: keyed.keys(p),
    };
    Ok((session, peer.outbound.stamp(p, &confirmation)))
}
