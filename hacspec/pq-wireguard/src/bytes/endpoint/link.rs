//! What an endpoint holds for one peer, beside its keys.

use alloc::collections::VecDeque;
use alloc::vec::Vec;
use core::net::SocketAddr;
use core::time::Duration;

use super::initiating::{Attempt, Stage};
use crate::bytes::cookie::Jar;
use crate::bytes::time::Timestamps;
use crate::bytes::transport::Transport;
use crate::bytes::{Mac, Now, Patience, Wire};

pub struct Link<P: Wire> {
    /// The hash of the peer's public key.
    pub name: Vec<u8>,
    /// Only an InitConf or a transport message moves it. Anyone may have sent an InitHello.
    pub address: Option<SocketAddr>,
    /// Whether the caller gave an address, so that the peer can be expected to listen.
    pub is_listening: bool,
    pub timestamps: Timestamps,
    pub attempt: Option<Attempt<P>>,
    /// The `m1` of the last InitHellos that finished, oldest first.
    pub finished: VecDeque<Mac>,
    /// The previous session, then the current one.
    pub sessions: Vec<Transport>,
    /// Plaintexts for the next session.
    pub waiting: Vec<Vec<u8>>,
    pub initiator_jar: Jar,
    /// Kept apart, since whoever forges an InitHello can fill it with a false cookie.
    pub responder_jar: Jar,
    /// When data that has arrived gets an empty answer, unless something else is sent first.
    pub keepalive_at: Option<Duration>,
    /// When data that was sent calls for a new handshake, unless something arrives first.
    pub silent_at: Option<Duration>,
    /// WireGuard's `PersistentKeepalive`.
    pub persistent_interval: Option<Duration>,
    /// When that calls for an empty message, unless something else is sent first.
    pub persistent_at: Option<Duration>,
}

impl<P: Wire> Link<P> {
    pub fn new(name: Vec<u8>, address: Option<SocketAddr>) -> Self {
        Self {
            name,
            address,
            is_listening: address.is_some(),
            timestamps: Timestamps::default(),
            attempt: None,
            finished: VecDeque::new(),
            sessions: Vec::new(),
            waiting: Vec::new(),
            initiator_jar: Jar::default(),
            responder_jar: Jar::default(),
            keepalive_at: None,
            silent_at: None,
            persistent_interval: None,
            persistent_at: None,
        }
    }

    pub fn restart_persistent_timer(&mut self, now: Now) {
        self.persistent_at = self.persistent_interval.map(|interval| now.after(interval));
    }

    pub fn want_handshake(&mut self, patience: Patience, now: Now) {
        (self.attempt).get_or_insert_with(|| Attempt::new(patience, now));
    }

    pub fn stage(&self) -> Option<&Stage<P>> {
        self.attempt.as_ref().map(|attempt| &attempt.stage)
    }

    pub fn awaits_response(&self, sid_i: &[u8]) -> bool {
        matches!(self.stage(), Some(Stage::Hello { sid, .. }) if sid == sid_i)
    }

    /// Whether this side has given the `sid` to a session, or a handshake of its own, that it still holds.
    pub fn uses(&self, sid: &[u8]) -> bool {
        self.sessions.iter().any(|session| session.sid == sid)
            || (self.stage().and_then(Stage::sent)).is_some_and(|(own, _)| own == sid)
    }

    /// The jar for a cookie reply to this initiator's `sid`, and the `m1` that the reply must answer.
    pub fn jar_for(&mut self, sid: &[u8]) -> Option<(&mut Jar, &[u8])> {
        let (own, m1) = self.attempt.as_ref()?.stage.sent()?;
        (own == sid).then_some((&mut self.initiator_jar, m1))
    }

    pub fn expire(&mut self, now: Now) {
        self.sessions.retain(|session| !session.is_over(now));
        if let Some(attempt) = &mut self.attempt {
            attempt.expire(now);
        }
    }

    pub fn deadline(&self) -> Option<Duration> {
        (self.sessions.iter().map(Transport::end))
            .chain(self.attempt.as_ref().map(Attempt::deadline))
            .chain(self.keepalive_at)
            .chain(self.silent_at)
            .chain(self.persistent_at)
            .min()
    }
}
