//! The responder's side: steps R1, R2 and R3.
//!
//! With the default `psk` anyone can forge an InitHello. So until InitConf a handshake is only a
//! [`Pending`], and touches no session, timer, address or stored timestamp.

use core::net::SocketAddr;

use super::initiating::Stage;
use super::pending::Pending;
use super::{Arrival, Endpoint, Event};
use crate::bytes::transport::Transport;
use crate::bytes::{Draw, Now, Random, Secret, Wire};
use crate::error::Error;
use crate::handshake::Screened;
use crate::handshake::responder::{Fresh, read_confirmation, read_hello, send_response};

/// For each peer, so many finished InitHellos are known as replays with no KEM operation.
pub const REMEMBERED: usize = 1024;

impl<P: Wire> Endpoint<P> {
    /// R1 and R2. A duplicate of a recent InitHello gets the same RespHello again.
    pub(super) fn receive_hello(
        &mut self,
        arrival: &Arrival<'_>,
        packet: &Screened<P>,
        now: Now,
        random: &mut impl Random,
    ) -> Result<(), Error> {
        if let Some((peer, response)) = self.pending.response_to(&arrival.m1) {
            let link = self.links.get(peer).ok_or(Error::UnknownPeer)?;
            let datagram = link.responder_jar.finish(&self.p, &response, now);
            self.events.push(Event::send(arrival.from, datagram));
            return Ok(());
        }

        let greeted = read_hello(&self.p, &self.host, &self.peers, packet)?;
        let fresh = Fresh {
            sid: self.fresh_sid(random),
            e: Secret::draw(random, Draw::E),
            r: Secret::draw(random, Draw::R),
        };
        let (state, response) = send_response(&self.p, &self.host, greeted, fresh)?;
        let pending = Pending::new(state, arrival.m1, &response.m1, now)?;
        let link = self.links.get(pending.peer).ok_or(Error::UnknownPeer)?;
        let datagram = link.responder_jar.finish(&self.p, &response, now);
        self.events.push(Event::send(arrival.from, datagram));
        self.pending.insert(pending, response.body);
        Ok(())
    }

    /// R3. InitConf itself gets no answer: the empty message that follows it does.
    pub(super) fn receive_confirmation(
        &mut self,
        peer: usize,
        from: SocketAddr,
        sid_r: &[u8],
        packet: &Screened<P>,
        now: Now,
    ) -> Result<(), Error> {
        let link = self.links.get_mut(peer).ok_or(Error::UnknownPeer)?;
        let pending = self.pending.get(sid_r).ok_or(Error::WrongSid)?;
        let session = read_confirmation(&self.p, &mut self.peers, &pending.state(), packet)?;
        // Its age counts from RespHello, as the initiator's does, however late InitConf is.
        let (session, exported) = Transport::new(session, pending.born);

        let m1 = pending.hello_m1;
        self.pending.finish(sid_r);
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
