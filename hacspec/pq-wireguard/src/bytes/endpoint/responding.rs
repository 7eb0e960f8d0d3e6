//! The responder's side: steps R1, R2 and R3.
//!
//! With the default `psk` anyone can forge an InitHello. So until InitConf a handshake is only a
//! [`Pending`], and touches no session, timer, address or stored timestamp.

use alloc::vec::Vec;
use core::net::{IpAddr, SocketAddr};
use core::time::Duration;

use super::initiating::Stage;
use super::{Arrival, Endpoint, Event};
use crate::bytes::limits::PENDING_LIFETIME;
use crate::bytes::transport::Transport;
use crate::bytes::{Bytes, Crypto, Draw, Mac, Now, Random, Secret};
use crate::error::Error;
use crate::handshake::responder::{
    AwaitsConfirmation, Fresh, read_confirmation, read_hello, send_response,
};
use crate::handshake::{Packet, Primitives, Screened};

/// The most handshakes in one peer's name that await InitConf.
pub const MAX_PENDING: usize = 8;
/// For each peer, so many finished InitHellos are known as replays with no KEM operation.
pub const REMEMBERED: usize = 1024;

/// A handshake that awaits InitConf.
pub struct Pending<C: Crypto> {
    pub sid: Vec<u8>,
    pub response: Packet<Bytes<C>>,
    hello_m1: Mac,
    source: IpAddr,
    born: Duration,
    state: AwaitsConfirmation<Bytes<C>>,
}

impl<C: Crypto> Pending<C> {
    pub fn end(&self) -> Duration {
        self.born.saturating_add(PENDING_LIFETIME)
    }
}

/// Drops the oldest of the address that has the most, so that a flood displaces its own.
fn evict<C: Crypto>(all: &mut Vec<Pending<C>>) {
    let share = |source| all.iter().filter(|other| other.source == source).count();
    let most = all.iter().map(|pending| share(pending.source)).max();
    if let Some(place) = (all.iter()).position(|pending| Some(share(pending.source)) == most) {
        all.remove(place);
    }
}

impl<C: Crypto> Endpoint<C> {
    /// R1 and R2. A duplicate gets the same RespHello again.
    pub(super) fn receive_hello(
        &mut self,
        arrival: &Arrival<'_>,
        packet: &Screened<Bytes<C>>,
        now: Now,
        random: &mut impl Random,
    ) -> Result<(), Error> {
        for link in &self.links {
            if let Some(pending) = (link.pending.iter()).find(|p| p.hello_m1 == arrival.m1) {
                let datagram = link.responder_jar.finish(&self.p.0, &pending.response, now);
                self.events.push(Event::send(arrival.from, datagram));
                return Ok(());
            }
        }

        let greeted = read_hello(&self.p, &self.host, &self.peers, packet)?;
        let sid = self.fresh_sid(random);
        let fresh = Fresh {
            sid: sid.clone(),
            e: Secret::draw(random, Draw::E),
            r: Secret::draw(random, Draw::R),
        };
        let (state, response) = send_response(&self.p, &self.host, greeted, fresh)?;
        let link = (self.links.get_mut(state.claimed().peer)).ok_or(Error::UnknownPeer)?;
        let datagram = link.responder_jar.finish(&self.p.0, &response, now);
        self.events.push(Event::send(arrival.from, datagram));
        link.pending.push(Pending {
            sid,
            response,
            hello_m1: arrival.m1,
            source: arrival.from.ip(),
            born: now.monotonic,
            state,
        });
        if link.pending.len() > MAX_PENDING {
            evict(&mut link.pending);
        }
        Ok(())
    }

    /// R3. InitConf itself gets no answer: the empty message that follows it does.
    pub(super) fn receive_confirmation(
        &mut self,
        peer: usize,
        from: SocketAddr,
        sid_r: &[u8],
        packet: &Screened<Bytes<C>>,
        now: Now,
    ) -> Result<(), Error> {
        let link = self.links.get_mut(peer).ok_or(Error::UnknownPeer)?;
        let pending = link.pending(sid_r).ok_or(Error::WrongSid)?;
        let session = read_confirmation(&self.p, &mut self.peers, &pending.state, packet)?;
        // Its age counts from RespHello, as the initiator's does, however late InitConf is.
        let (session, exported) = Transport::new(session, pending.born);

        let (m1, latest) = (pending.hello_m1, pending.state.claimed().timestamp.clone());
        (link.pending).retain(|other| self.p.later(&other.state.claimed().timestamp, &latest));
        self.finished.insert(m1);
        link.finished.push_back(m1);
        if link.finished.len() > REMEMBERED
            && let Some(oldest) = link.finished.pop_front()
        {
            self.finished.remove(&oldest);
        }

        // This side's own attempt is needless now, unless the peer may already hold its keys.
        if !matches!(link.stage(), Some(Stage::Confirming { .. })) {
            link.attempt = None;
        }
        link.address = Some(from);
        self.establish(peer, session, exported, now)
    }
}
