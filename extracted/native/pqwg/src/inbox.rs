//! Shares a host's time among the senders of its datagrams.
//!
//! In the repaired profile, a random InitHello costs one MAC for each peer, and cannot be asked for a
//! cookie. Read in order, a flood of them would fill the socket and push out everyone else. A limit
//! on each address would be worse: a few forged datagrams would use up an honest peer's. So senders take
//! turns, and nothing is dropped while there is room.

use std::collections::VecDeque;
use std::net::{IpAddr, Ipv6Addr, SocketAddr};

use pqwg_spec::bytes::wire::Kind;

use crate::Arrival;

/// So many InitHellos wait at most, and so many other datagrams.
pub const INBOX_CAPACITY: usize = 512;
/// The other datagrams are cheap, so this many go before an InitHello that waits.
const OTHERS_IN_A_ROW: usize = 64;

/// Datagrams that wait for a node. Networks take turns, and so do the addresses and ports of each.
#[derive(Default)]
pub struct Inbox {
    hellos: Line,
    others: Line,
    others_in_a_row: usize,
}

impl Inbox {
    /// Adds a datagram. If there is no room, the sender who has the most loses its oldest.
    pub fn push(&mut self, arrival: Arrival) {
        match Kind::of(&arrival.datagram) {
            Some(Kind::InitHello) => self.hellos.push(arrival),
            _ => self.others.push(arrival),
        }
    }

    /// The datagram whose turn it is.
    pub fn pop(&mut self) -> Option<Arrival> {
        if (self.hellos.length == 0 || self.others_in_a_row < OTHERS_IN_A_ROW)
            && let Some(other) = self.others.pop()
        {
            self.others_in_a_row = self.others_in_a_row.saturating_add(1);
            return Some(other);
        }
        self.others_in_a_row = 0;
        self.hellos.pop()
    }

    /// Whether nothing waits.
    pub fn is_empty(&self) -> bool {
        self.hellos.length + self.others.length == 0
    }
}

/// In each queue the front is next. No network and no sender is empty.
#[derive(Default)]
struct Line {
    networks: VecDeque<Network>,
    length: usize,
}

struct Network {
    prefix: IpAddr,
    senders: VecDeque<(SocketAddr, VecDeque<Arrival>)>,
    length: usize,
}

/// One host may have a whole /64 of IPv6.
fn prefix(address: SocketAddr) -> IpAddr {
    match address.ip().to_canonical() {
        IpAddr::V6(ip) => Ipv6Addr::from_bits(ip.to_bits() >> 64 << 64).into(),
        ip => ip,
    }
}

/// The place of the first of the greatest.
fn longest(lengths: impl DoubleEndedIterator<Item = usize> + ExactSizeIterator) -> usize {
    let longest = lengths.enumerate().rev().max_by_key(|&(_, length)| length);
    longest.map_or(0, |(place, _)| place)
}

impl Line {
    fn push(&mut self, arrival: Arrival) {
        let (from, prefix) = (arrival.from, prefix(arrival.from));
        let place = self.networks.iter().position(|it| it.prefix == prefix);
        let place = place.unwrap_or_else(|| {
            self.networks.push_back(Network {
                prefix,
                senders: VecDeque::new(),
                length: 0,
            });
            self.networks.len() - 1
        });
        let network = &mut self.networks[place];
        match network.senders.iter_mut().find(|(known, _)| *known == from) {
            Some((_, waiting)) => waiting.push_back(arrival),
            None => network.senders.push_back((from, [arrival].into())),
        }
        network.length += 1;
        self.length += 1;

        if self.length > INBOX_CAPACITY {
            let network = longest(self.networks.iter().map(|network| network.length));
            let senders = self.networks[network].senders.iter();
            self.take(network, longest(senders.map(|(_, waiting)| waiting.len())));
        }
    }

    fn pop(&mut self) -> Option<Arrival> {
        self.take(0, 0)
    }

    /// Takes a sender's oldest datagram, which counts as its turn and its network's.
    fn take(&mut self, network: usize, sender: usize) -> Option<Arrival> {
        let mut network = self.networks.remove(network)?;
        let (from, mut waiting) = network.senders.remove(sender)?;
        let arrival = waiting.pop_front();
        network.length -= 1;
        self.length -= 1;
        if !waiting.is_empty() {
            network.senders.push_back((from, waiting));
        }
        if network.length > 0 {
            self.networks.push_back(network);
        }
        arrival
    }
}
