//! The initiator's side: steps I1 and I2, and their retries.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::mem;
use core::time::Duration;

use super::{Endpoint, Event};
use crate::bytes::crypto::draw;
use crate::bytes::transport::Transport;
use crate::bytes::{Draw, Now, Patience, Random, Secret, Wire};
use crate::error::Error;
use crate::handshake::initiator::{AwaitsResponse, Fresh, read_response, send_hello};
use crate::handshake::{Packet, Screened};

/// After so many InitConfs the responder may have dropped its state, so a new InitHello follows.
const CONFIRMATIONS: u32 = 5;

/// The effort to get one session, over as many handshakes as that takes.
pub struct Attempt<P: Wire> {
    pub stage: Stage<P>,
    /// How many InitHellos in a row, or InitConfs in a row, have been sent.
    tries: u32,
    retry_at: Duration,
    give_up_at: Duration,
}

pub enum Stage<P: Wire> {
    /// No handshake is open, and the next try is an InitHello.
    Idle,
    /// InitHello is sent.
    Hello {
        sid: Vec<u8>,
        m1: Vec<u8>,
        state: AwaitsResponse<P>,
    },
    /// InitConf is sent. Data waits, since the responder drops what overtakes InitConf.
    Confirming {
        confirmation: Packet<P>,
        session: Box<Transport>,
        exported: Secret,
    },
}

impl<P: Wire> Stage<P> {
    /// This side's `sid`, and the `m1` of its last message.
    pub fn sent(&self) -> Option<(&[u8], &[u8])> {
        match self {
            Self::Idle => None,
            Self::Hello { sid, m1, .. } => Some((sid, m1)),
            Self::Confirming {
                confirmation,
                session,
                ..
            } => Some((&session.sid, &confirmation.m1)),
        }
    }
}

impl<P: Wire> Attempt<P> {
    pub fn new(patience: Patience, now: Now) -> Self {
        Self {
            stage: Stage::Idle,
            tries: 0,
            retry_at: now.monotonic,
            give_up_at: now.after(patience.give_up),
        }
    }

    pub fn deadline(&self) -> Duration {
        self.retry_at.min(self.give_up_at)
    }

    /// Drops a session that has not been confirmed in its lifetime, or by its last InitConf.
    pub fn expire(&mut self, now: Now) {
        let is_spent = self.tries >= CONFIRMATIONS && now.has_reached(self.retry_at);
        if let Stage::Confirming { session, .. } = &self.stage
            && (is_spent || session.is_over(now))
        {
            self.stage = Stage::Idle;
            self.tries = 0;
        }
    }
}

impl<P: Wire> Endpoint<P> {
    /// Sends the next try of the peer's attempt, or gives up, if either is due.
    pub(super) fn pursue(
        &mut self,
        peer: usize,
        now: Now,
        random: &mut impl Random,
    ) -> Result<(), Error> {
        let link = self.links.get_mut(peer).ok_or(Error::UnknownPeer)?;
        let Some(attempt) = &mut link.attempt else {
            return Ok(());
        };
        if now.has_reached(attempt.give_up_at) {
            link.attempt = None;
            link.waiting.clear();
            self.events.push(Event::GaveUp { peer });
            return Ok(());
        }
        if !now.has_reached(attempt.retry_at) {
            return Ok(());
        }
        attempt.expire(now);
        let [jitter] = draw(random, Draw::Jitter);
        attempt.retry_at = now.after(self.patience.wait(attempt.tries, jitter));
        attempt.tries = attempt.tries.saturating_add(1);

        let Stage::Confirming {
            confirmation,
            session,
            ..
        } = &mut attempt.stage
        else {
            return self.greet(peer, now, random);
        };
        // A repeated InitConf is a replay and gets no answer. The new empty message gets one.
        let to = link.address.ok_or(Error::NoAddress)?;
        let confirmation = link.initiator_jar.finish(&self.p, confirmation, now);
        self.events.push(Event::send(to, confirmation));
        let empty = session.seal(&self.p, &[]);
        (self.events).extend(empty.map(|empty| Event::send(to, empty)));
        Ok(())
    }

    /// I1, with nothing kept from an earlier try.
    fn greet(&mut self, peer: usize, now: Now, random: &mut impl Random) -> Result<(), Error> {
        let sid = self.fresh_sid(random);
        let link = self.links.get_mut(peer).ok_or(Error::UnknownPeer)?;
        let keys = self.peers.get(peer).ok_or(Error::UnknownPeer)?;
        let attempt = link.attempt.as_mut().ok_or(Error::OutOfOrder)?;
        let to = link.address.ok_or(Error::NoAddress)?;
        let fresh = Fresh {
            sid: sid.clone(),
            seed: Secret::draw(random, Draw::Seed),
            r: Secret::draw(random, Draw::R),
        };
        let timestamp = link.timestamps.next(now);
        let (state, hello) = send_hello(&self.p, &self.host, keys, fresh, &timestamp)?;
        let datagram = link.initiator_jar.finish(&self.p, &hello, now);
        self.events.push(Event::send(to, datagram));
        let m1 = hello.m1;
        attempt.stage = Stage::Hello { sid, m1, state };
        Ok(())
    }

    /// I2. A refusal uses up the ephemeral key, and the next retry starts afresh.
    pub(super) fn receive_response(
        &mut self,
        peer: usize,
        packet: &Screened<P>,
        now: Now,
        random: &mut impl Random,
    ) -> Result<(), Error> {
        let link = self.links.get_mut(peer).ok_or(Error::UnknownPeer)?;
        let keys = self.peers.get(peer).ok_or(Error::UnknownPeer)?;
        let attempt = link.attempt.as_mut().ok_or(Error::OutOfOrder)?;
        let Stage::Hello { state, .. } = mem::replace(&mut attempt.stage, Stage::Idle) else {
            return Err(Error::OutOfOrder);
        };
        let (session, confirmation) = read_response(&self.p, &self.host, keys, state, packet)?;
        let (session, exported) = Transport::new(session, now.monotonic);
        attempt.stage = Stage::Confirming {
            confirmation,
            session: Box::new(session),
            exported,
        };
        attempt.tries = 0;
        attempt.retry_at = now.monotonic;
        self.pursue(peer, now, random)
    }
}
