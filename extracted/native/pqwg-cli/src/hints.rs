//! What is said of a datagram that was dropped. The sender is never told, so the log must be.

use std::time::Duration;

use pqwg::spec::bytes::OtherProfile;
use pqwg::spec::bytes::wire::Kind;
use pqwg::{Arrival, Endpoint, Error, Native};

/// Anyone can cause a hint, so they are this far apart.
const INTERVAL: Duration = Duration::from_secs(1);

pub struct Hints {
    other_profile: OtherProfile,
    next: Duration,
}

impl Hints {
    pub fn new(endpoint: &Endpoint) -> Self {
        Self {
            other_profile: endpoint.other_profile(),
            next: Duration::ZERO,
        }
    }

    /// Whether to report this error unasked: it is what a mistake in either side's file or clock looks like.
    pub fn is_due(&mut self, error: Error, now: Duration) -> bool {
        let is_hint = matches!(
            error,
            Error::BadM1 | Error::UnknownPeer | Error::BadTime | Error::Stale
        );
        let is_due = is_hint && now >= self.next;
        if is_due {
            self.next = now + INTERVAL;
        }
        is_due
    }

    pub fn explain(&self, Arrival { from, datagram, .. }: &Arrival, error: Error) -> String {
        let cause = match error {
            Error::BadM1 => match self.other_profile.of(&Native, datagram) {
                Some(profile) => format!(
                    "the sender speaks the {} profile, and this side does not; \
                     give both peers files the same Profile",
                    profile.name()
                ),
                None => {
                    format!("{error}: the sender may have another public key or pre-shared key")
                }
            },
            Error::Stale => format!("{error}: it is a replay, or the sender's clock has gone back"),
            _ => error.to_string(),
        };
        format!("dropped {} from {from}: {cause}", describe(datagram))
    }
}

/// The type and the size.
pub fn describe(datagram: &[u8]) -> String {
    match Kind::of(datagram) {
        Some(kind) => format!("{} ({} bytes)", kind.name(), datagram.len()),
        None => format!("a datagram of no known type ({} bytes)", datagram.len()),
    }
}
