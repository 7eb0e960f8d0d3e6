//! Data and empty messages on established sessions, and the timers that they set.

use core::mem;
use core::net::SocketAddr;
use core::time::Duration;

use super::initiating::Stage;
use super::{Endpoint, Event};
use crate::bytes::limits::{KEEPALIVE_TIMEOUT, REKEY_TIMEOUT};
use crate::bytes::transport::{Transport, pad};
use crate::bytes::{Now, Random, Secret, Wire};
use crate::error::{Error, require};
use crate::handshake::Role;

/// The most messages of data that wait for a session with one peer.
pub const MAX_WAITING: usize = 128;

impl<P: Wire> Endpoint<P> {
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

    /// Sends data on the session before the current one, if that is still held, and sets no timer.
    ///
    /// If two programs have the peer's key, this reaches the one that the other's handshake displaced.
    pub fn send_on_previous(
        &mut self,
        peer: usize,
        to: SocketAddr,
        data: &[u8],
        now: Now,
    ) -> Result<(), Error> {
        let plaintext = pad(data)?;
        let link = self.links.get_mut(peer).ok_or(Error::UnknownPeer)?;
        link.expire(now);
        if let [previous, _] = link.sessions.as_mut_slice() {
            let message = previous.seal(&self.p, &plaintext);
            (self.events).extend(message.map(|message| Event::send(to, message)));
        }
        Ok(())
    }

    /// WireGuard's `PersistentKeepalive`: an empty message goes out whenever nothing has for this long.
    ///
    /// Without a session it starts a handshake, if the peer was added with an address. Zero turns it off.
    pub fn set_keepalive(
        &mut self,
        peer: usize,
        interval: Duration,
        now: Now,
    ) -> Result<(), Error> {
        let link = self.links.get_mut(peer).ok_or(Error::UnknownPeer)?;
        link.persistent_interval = (!interval.is_zero()).then_some(interval);
        link.restart_persistent_timer(now);
        Ok(())
    }

    /// Says that what was sent needs no answer, so that the peer's silence starts no handshake.
    ///
    /// This side's own handshake is dropped, with the data that waits for it. Sessions stay.
    pub fn expect_silence(&mut self, peer: usize) -> Result<(), Error> {
        let link = self.links.get_mut(peer).ok_or(Error::UnknownPeer)?;
        link.silent_at = None;
        link.attempt = None;
        link.waiting.clear();
        Ok(())
    }

    /// Sends a plaintext on the current session, if there is one.
    fn transmit(&mut self, peer: usize, plaintext: &[u8], now: Now) -> Result<(), Error> {
        let link = self.links.get_mut(peer).ok_or(Error::UnknownPeer)?;
        link.keepalive_at = None;
        let (Some(session), Some(to)) = (link.sessions.last_mut(), link.address) else {
            return Ok(());
        };
        let message = session.seal(&self.p, plaintext);
        (self.events).extend(message.map(|message| Event::send(to, message)));
        if session.is_stale_for_sending(now) {
            link.want_handshake(self.patience, now);
        }
        link.restart_persistent_timer(now);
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
        link.restart_persistent_timer(now);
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
        let data = session.open(&self.p, counter, sealed)?;

        link.address = Some(from);
        link.silent_at = None;
        if data.is_some() {
            link.keepalive_at
                .get_or_insert(now.after(KEEPALIVE_TIMEOUT));
        } else if session.role == Role::Responder {
            // This tells the initiator that InitConf has arrived. It never answers in turn.
            let answer = session.seal(&self.p, &[]);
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

    /// Answers data that has had no answer, doubts a session whose data has had none, and keeps a NAT's mapping.
    pub(super) fn keep_alive(&mut self, peer: usize, now: Now) -> Result<(), Error> {
        let link = self.links.get_mut(peer).ok_or(Error::UnknownPeer)?;
        if link.silent_at.take_if(|at| now.has_reached(*at)).is_some() {
            link.want_handshake(self.patience, now);
        }
        let persists = (link.persistent_at.take_if(|at| now.has_reached(*at))).is_some();
        if persists && link.sessions.is_empty() && link.is_listening {
            link.want_handshake(self.patience, now);
            link.restart_persistent_timer(now);
        }
        if persists || link.keepalive_at.is_some_and(|at| now.has_reached(at)) {
            self.transmit(peer, &[], now)?;
        }
        Ok(())
    }
}
