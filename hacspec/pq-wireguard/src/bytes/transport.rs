//! WireGuard's transport messages, under the keys of one handshake.
//!
//! WireGuard finds the end of a padded plaintext from the IP header inside it. Our data has no such
//! header, so it stands behind two bytes of length. An empty plaintext carries no data.

use alloc::vec::Vec;
use core::time::Duration;

use super::limits::{KEEPALIVE_TIMEOUT, REJECT_AFTER_TIME, REKEY_AFTER_TIME, REKEY_TIMEOUT};
use super::wire::{Datagram, EMPTY_TRANSPORT, MAX_DATAGRAM};
use super::{Nonce, Now, Secret, Window, Wire};
use crate::error::{Error, require};
use crate::handshake::{Role, Session};

/// A side that has sent so many messages on a session starts a handshake.
pub const REKEY_AFTER_MESSAGES: u64 = 1 << 60;
/// No counter from this one on is sent or accepted.
pub const REJECT_AFTER_MESSAGES: u64 = u64::MAX - (1 << 13);
/// The most bytes of data in one message.
pub const MAX_DATA: usize = MAX_DATAGRAM - EMPTY_TRANSPORT - 2;

/// The plaintext for some data: its length in big-endian order, itself, and zeros up to a multiple of 16.
pub fn pad(data: &[u8]) -> Result<Vec<u8>, Error> {
    require(data.len() <= MAX_DATA, Error::TooLong)?;
    let length = u16::try_from(data.len()).map_err(|_| Error::TooLong)?;
    let mut plaintext = [length.to_be_bytes().as_slice(), data].concat();
    plaintext.resize(plaintext.len().next_multiple_of(16), 0);
    Ok(plaintext)
}

fn unpad(plaintext: &[u8]) -> Result<Option<Vec<u8>>, Error> {
    if plaintext.is_empty() {
        return Ok(None);
    }
    let (&length, rest) = plaintext.split_first_chunk().ok_or(Error::Malformed)?;
    let data = rest.get(..usize::from(u16::from_be_bytes(length)));
    Ok(Some(data.ok_or(Error::Malformed)?.to_vec()))
}

/// One side of a session.
pub struct Transport {
    /// This side's role in the handshake.
    pub role: Role,
    /// This side's `sid`.
    pub sid: Vec<u8>,
    peer_sid: Vec<u8>,
    sending: Secret,
    receiving: Secret,
    born: Duration,
    sent: u64,
    window: Window,
}

impl Transport {
    /// The session of a handshake whose RespHello was sent or read at `born`, and its exported key.
    pub fn new<P: Wire>(session: Session<P>, born: Duration) -> (Self, Secret) {
        let initiator = (session.sid_i, session.keys.tk_i);
        let responder = (session.sid_r, session.keys.tk_r);
        let ((sid, sending), (peer_sid, receiving)) = match session.role {
            Role::Initiator => (initiator, responder),
            Role::Responder => (responder, initiator),
        };
        let transport = Self {
            role: session.role,
            sid,
            peer_sid,
            sending,
            receiving,
            born,
            sent: 0,
            window: Window::default(),
        };
        (transport, session.keys.exported)
    }

    /// The next message, unless the counters have run out.
    pub fn seal(&mut self, p: &impl Wire, plaintext: &[u8]) -> Option<Vec<u8>> {
        let counter = self.take_counter()?;
        let message = Datagram::Transport {
            receiver: &self.peer_sid,
            counter,
            sealed: &p.encrypt(&self.sending, Nonce::counter(counter), &[], plaintext),
        };
        Some(message.encode())
    }

    fn take_counter(&mut self) -> Option<u64> {
        let counter = self.sent;
        self.sent = counter.saturating_add(1);
        (counter < REJECT_AFTER_MESSAGES).then_some(counter)
    }

    /// The data of a new message, if it has any. Only an authentic message moves the window.
    pub fn open(
        &mut self,
        p: &impl Wire,
        counter: u64,
        sealed: &[u8],
    ) -> Result<Option<Vec<u8>>, Error> {
        let plaintext = p.decrypt(&self.receiving, Nonce::counter(counter), &[], sealed);
        let data = unpad(&plaintext.ok_or(Error::BadTransport)?)?;
        require(self.window.accept(counter), Error::Replayed)?;
        Ok(data)
    }

    /// When it must be wiped.
    pub fn end(&self) -> Duration {
        self.born.saturating_add(REJECT_AFTER_TIME)
    }

    /// Whether its time or its counters have run out.
    pub fn is_over(&self, now: Now) -> bool {
        now.has_reached(self.end()) || self.sent >= REJECT_AFTER_MESSAGES
    }

    /// Whether a side that has just sent should start a handshake.
    pub fn is_stale_for_sending(&self, now: Now) -> bool {
        self.sent >= REKEY_AFTER_MESSAGES || self.initiated_before(REKEY_AFTER_TIME, now)
    }

    /// Whether a side that has just received should: its keepalive might come too late to do so.
    pub fn is_stale_for_receiving(&self, now: Now) -> bool {
        let margin = KEEPALIVE_TIMEOUT.saturating_add(REKEY_TIMEOUT);
        self.initiated_before(REJECT_AFTER_TIME.saturating_sub(margin), now)
    }

    /// Age moves only the initiator, or both sides would start a handshake at once.
    fn initiated_before(&self, age: Duration, now: Now) -> bool {
        self.role == Role::Initiator && now.has_reached(self.born.saturating_add(age))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const NOW: Now = Now {
        monotonic: Duration::ZERO,
        unix: Duration::ZERO,
    };

    fn having_sent(sent: u64) -> Transport {
        Transport {
            role: Role::Responder,
            sid: Vec::new(),
            peer_sid: Vec::new(),
            sending: Secret::new([1; 32]),
            receiving: Secret::new([2; 32]),
            born: Duration::ZERO,
            sent,
            window: Window::default(),
        }
    }

    #[test]
    fn a_session_is_stale_after_2_to_the_60_messages() {
        let mut session = having_sent(0x0fff_ffff_ffff_ffff);
        assert!(!session.is_stale_for_sending(NOW));
        session.take_counter();
        assert!(session.is_stale_for_sending(NOW));
    }

    #[test]
    fn the_counters_run_out() {
        let mut session = having_sent(0xffff_ffff_ffff_dffe);
        assert!(!session.is_over(NOW));
        assert_eq!(session.take_counter(), Some(0xffff_ffff_ffff_dffe));
        assert!(session.is_over(NOW));
        assert!((0..10_000).all(|_| session.take_counter().is_none()));
    }

    #[test]
    fn a_length_must_fit_its_plaintext() {
        assert_eq!(unpad(&[0]), Err(Error::Malformed));
        assert_eq!(unpad(&[0, 2, 7]), Err(Error::Malformed));
        assert_eq!(unpad(&[0, 1, 7, 0]), Ok(Some([7].into())));
    }
}
