//! Who holds a server's places, and who must leave when a newcomer meets a limit.

use std::collections::{BTreeMap, HashMap};
use std::fmt;
use std::net::{IpAddr, Ipv6Addr, SocketAddr};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use crate::link::Activity;
use crate::runtime::lock;

/// While handshakes hold less than one in this many places, others leave before them. Otherwise
/// whoever held all places but one could end every handshake in the last.
const HANDSHAKE_SHARE: usize = 8;

#[derive(Clone, Copy, Debug)]
pub struct Limits {
    pub total: usize,
    pub per_address: usize,
    /// After this long with no bytes in either direction, a connection gives way to a newcomer.
    pub silence: Duration,
}

/// How far a connection has come.
pub enum Stage {
    Handshake,
    Open(Activity),
    /// It has ended, though its last bytes may be on their way.
    Over,
}

/// A connection's stage, which its task keeps up to date.
pub type Progress = Arc<Mutex<Stage>>;

/// A limit that a newcomer has met.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Limit {
    Total(usize),
    PerAddress(usize),
}

/// Names a place.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Ticket {
    /// Rises with each arrival.
    serial: u64,
    origin: IpAddr,
}

/// A connection that has lost its place, and must be ended.
pub struct Dropped<T> {
    pub peer: SocketAddr,
    pub holder: T,
    pub cause: String,
}

struct Place<T> {
    peer: SocketAddr,
    progress: Progress,
    holder: T,
}

pub struct Places<T> {
    limits: Limits,
    /// No entry is empty.
    by_origin: HashMap<IpAddr, BTreeMap<Ticket, Place<T>>>,
    taken: usize,
    arrivals: u64,
}

impl<T> Places<T> {
    pub fn new(limits: Limits) -> Self {
        Self {
            limits,
            by_origin: HashMap::new(),
            taken: 0,
            arrivals: 0,
        }
    }

    /// Sees to it that this peer can enter, at the cost of at most one other connection.
    pub fn make_room(
        &mut self,
        peer: SocketAddr,
        now: Instant,
    ) -> Result<Option<Dropped<T>>, Limit> {
        let own = self.by_origin.get(&origin(peer));
        let held = own.map_or(0, BTreeMap::len);
        let (limit, victim) = if held >= self.limits.per_address {
            let limit = Limit::PerAddress(self.limits.per_address);
            (limit, self.victim(own.into_iter(), held, now))
        } else if self.taken >= self.limits.total {
            let limit = Limit::Total(self.limits.total);
            (limit, self.victim(self.by_origin.values(), held, now))
        } else {
            return Ok(None);
        };
        let (ticket, why) = victim.ok_or(limit)?;
        Ok(self.remove(ticket).map(|place| Dropped {
            peer: place.peer,
            holder: place.holder,
            cause: format!("{limit}, and {why}"),
        }))
    }

    /// Gives a place to a peer for which there is room.
    pub fn enter(&mut self, peer: SocketAddr, progress: Progress, start: impl FnOnce(Ticket) -> T) {
        self.arrivals += 1;
        self.taken += 1;
        let ticket = Ticket {
            serial: self.arrivals,
            origin: origin(peer),
        };
        let place = Place {
            peer,
            progress,
            holder: start(ticket),
        };
        self.by_origin
            .entry(ticket.origin)
            .or_default()
            .insert(ticket, place);
    }

    /// Frees a place, unless it was lost before.
    pub fn leave(&mut self, ticket: Ticket) {
        self.remove(ticket);
    }

    fn remove(&mut self, ticket: Ticket) -> Option<Place<T>> {
        let places = self.by_origin.get_mut(&ticket.origin)?;
        let place = places.remove(&ticket)?;
        if places.is_empty() {
            self.by_origin.remove(&ticket.origin);
        }
        self.taken -= 1;
        Some(place)
    }

    /// Who among these addresses must leave for a newcomer whose own holds `held` places, and why.
    fn victim<'a>(
        &'a self,
        addresses: impl Iterator<Item = &'a BTreeMap<Ticket, Place<T>>>,
        held: usize,
        now: Instant,
    ) -> Option<(Ticket, &'static str)> {
        let (mut all, mut handshakes, mut over, mut open) = (0, Vec::new(), Vec::new(), Vec::new());
        for places in addresses {
            all += places.len();
            for (&ticket, place) in places {
                match &*lock(&place.progress) {
                    Stage::Handshake => handshakes.push(ticket),
                    Stage::Over => over.push(ticket),
                    Stage::Open(activity) => {
                        let silent = now.saturating_duration_since(*lock(activity));
                        open.push((places.len(), silent, ticket));
                    }
                }
            }
        }
        let oldest = handshakes
            .iter()
            .min()
            .map(|&ticket| (ticket, "this is the oldest unfinished handshake"));
        let ended = || {
            over.iter()
                .min()
                .map(|&ticket| (ticket, "this connection had ended"))
        };
        let silent = || {
            let &(_, silent, ticket) = open.iter().max_by_key(|(_, silent, _)| silent)?;
            (silent >= self.limits.silence)
                .then_some((ticket, "this connection is silent the longest"))
        };
        let crowded = || {
            let &(places, _, ticket) = open.iter().max()?;
            (places > held + 1).then_some((ticket, "this address holds the most"))
        };
        oldest
            .filter(|_| handshakes.len() * HANDSHAKE_SHARE >= all)
            .or_else(ended)
            .or_else(silent)
            .or_else(crowded)
            .or(oldest)
    }
}

/// What counts as one address. An IPv6 host commonly has a whole /64.
fn origin(peer: SocketAddr) -> IpAddr {
    match peer.ip().to_canonical() {
        IpAddr::V6(ip) => Ipv6Addr::from_bits(ip.to_bits() & (u128::MAX << 64)).into(),
        ip => ip,
    }
}

impl fmt::Display for Limit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Total(count) => write!(f, "the limit of {count} connections is reached"),
            Self::PerAddress(count) => write!(
                f,
                "the limit of {count} connections from one address is reached"
            ),
        }
    }
}

#[cfg(test)]
mod tests;
