//! Data and empty messages on established sessions, and the timers that they set.

use core::mem;
use core::net::SocketAddr;

use super::initiating::Stage;
use super::{Endpoint, Event};
use crate::bytes::limits::{KEEPALIVE_TIMEOUT, REKEY_TIMEOUT};
use crate::bytes::transport::{Transport, pad};
use crate::bytes::{Crypto, Now, Random, Secret};
use crate::error::{Error, require};
use crate::handshake::Role;

/// The most messages of data that wait for a session with one peer.
pub const MAX_WAITING: usize = 128;

impl<C: Crypto> Endpoint<C> {
    /// Sends data as one message, which is never sent again. With no session, it waits for a handshake.
    pub fn send(
        &mut self,
        peer: usize,
        data: &[u8],
        now: Now,
        random: &mut impl Random,
    ) -> Result<(), Error> {
        let plaintext = pad(data)?;
        let link = self.links.get_mut(peer).ok_or(Error::UnknownPeer)?;
        require(link.address.is_some(), Error::NoAddress)?;
        link.expire(now);
        if link.sessions.is_empty() {
            require(link.waiting.len() < MAX_WAITING, Error::QueueFull)?;
            link.waiting.push(plaintext);
            link.want_handshake(self.patience, now);
        } else {
            self.transmit(peer, &plaintext, now)?;
        }
        self.pursue(peer, now, random)
    }

    /// Sends a plaintext on the current session, if there is one.
    fn transmit(&mut self, peer: usize, plaintext: &[u8], now: Now) -> Result<(), Error> {
        let link = self.links.get_mut(peer).ok_or(Error::UnknownPeer)?;
        link.keepalive_at = None;
        let (Some(session), Some(to)) = (link.sessions.last_mut(), link.address) else {
            return Ok(());
        };
        let message = session.seal(&self.p.0, plaintext);
        (self.events).extend(message.map(|message| Event::send(to, message)));
        if session.is_stale_for_sending(now) {
            link.want_handshake(self.patience, now);
        }
        if !plaintext.is_empty() {
            let silence = KEEPALIVE_TIMEOUT.saturating_add(REKEY_TIMEOUT);
            link.silent_at.get_or_insert(now.after(silence));
        }
        Ok(())
    }

    /// Makes this the current session. The one before stays, for messages that are on their way.
    pub(super) fn establish(
        &mut self,
        peer: usize,
        session: Transport,
        exported: Secret,
        now: Now,
    ) -> Result<(), Error> {
        let link = self.links.get_mut(peer).ok_or(Error::UnknownPeer)?;
        self.events.push(Event::Established {
            peer,
            role: session.role,
            exported,
        });
        link.sessions = link.sessions.pop().into_iter().chain([session]).collect();
        link.silent_at = None;
        for plaintext in mem::take(&mut link.waiting) {
            self.transmit(peer, &plaintext, now)?;
        }
        Ok(())
    }

    pub(super) fn receive_transport(
        &mut self,
        peer: usize,
        from: SocketAddr,
        (sid, counter, sealed): (&[u8], u64, &[u8]),
        now: Now,
    ) -> Result<(), Error> {
        let link = self.links.get_mut(peer).ok_or(Error::UnknownPeer)?;
        let unconfirmed = match link.attempt.as_mut().map(|attempt| &mut attempt.stage) {
            Some(Stage::Confirming { session, .. }) if session.sid == sid => Some(&mut **session),
            _ => None,
        };
        let confirms = unconfirmed.is_some();
        let session = unconfirmed
            .or_else(|| link.sessions.iter_mut().find(|session| session.sid == sid))
            .ok_or(Error::WrongSid)?;
        let data = session.open(&self.p.0, counter, sealed)?;

        link.address = Some(from);
        link.silent_at = None;
        if data.is_some() {
            link.keepalive_at
                .get_or_insert(now.after(KEEPALIVE_TIMEOUT));
        } else if session.role == Role::Responder {
            // This tells the initiator that InitConf has arrived. It never answers in turn.
            let answer = session.seal(&self.p.0, &[]);
            (self.events).extend(answer.map(|answer| Event::send(from, answer)));
        }

        let confirmed = link.attempt.take_if(|_| confirms);
        if let Some(Stage::Confirming {
            session, exported, ..
        }) = confirmed.map(|attempt| attempt.stage)
        {
            self.establish(peer, *session, exported, now)?;
        } else if (link.sessions.last()).is_some_and(|current| current.is_stale_for_receiving(now))
        {
            link.want_handshake(self.patience, now);
        }
        (self.events).extend(data.map(|data| Event::Data { peer, data }));
        Ok(())
    }

    /// Answers data that has had no answer, and doubts a session whose data has had none.
    pub(super) fn keep_alive(&mut self, peer: usize, now: Now) -> Result<(), Error> {
        let link = self.links.get_mut(peer).ok_or(Error::UnknownPeer)?;
        if link.silent_at.take_if(|at| now.has_reached(*at)).is_some() {
            link.want_handshake(self.patience, now);
        }
        if link.keepalive_at.is_some_and(|at| now.has_reached(at)) {
            self.transmit(peer, &[], now)?;
        }
        Ok(())
    }
}
