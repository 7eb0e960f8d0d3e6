//! One host with its peers: every decision about a datagram or a timer is taken here.

mod carrying;
mod initiating;
mod link;
mod other_profile;
mod pending;
mod responding;

use alloc::collections::BTreeSet;
use alloc::vec::Vec;
use core::net::SocketAddr;
use core::slice;
use core::time::Duration;

use super::cookie::{self, Issuer};
use super::crypto::{draw, same};
use super::wire::{Datagram, parse_body};
use super::{Draw, Mac, Now, Patience, Random, Secret, Wire};
use crate::error::{Error, require};
use crate::handshake::{Host, Message, Packet, Part, Peer, Profile, Role, screen};
use link::Link;

pub use carrying::MAX_WAITING;
pub use other_profile::OtherProfile;
pub use pending::{KEPT_RESPONSES, MAX_PENDING};
pub use responding::REMEMBERED;

/// Whether the host has more handshakes to do than it likes. That is for the caller to judge.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Load {
    /// `m2` is ignored.
    Normal,
    /// A handshake message needs a valid `m2`.
    High,
}

/// What the caller must do or know. A peer is the number that [`Endpoint::add_peer`] gave.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Event {
    /// Send a datagram.
    Send {
        /// Where to.
        to: SocketAddr,
        /// Its bytes.
        datagram: Vec<u8>,
    },
    /// A handshake has finished, and the peer is known to have its keys.
    Established {
        /// With whom.
        peer: usize,
        /// This side's role in it.
        role: Role,
        /// Its key for another protocol.
        exported: Secret,
    },
    /// Data has arrived.
    Data {
        /// From whom.
        peer: usize,
        /// The data of one message.
        data: Vec<u8>,
    },
    /// No handshake finished in time, and the data that waited for it is dropped.
    GaveUp {
        /// With whom.
        peer: usize,
    },
}

/// What an endpoint holds for one peer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Status {
    /// Where its datagrams go.
    pub address: Option<SocketAddr>,
    /// The sessions that both sides are known to have: the current one, and the one before.
    pub sessions: usize,
    /// Whether this side is trying to make another.
    pub initiating: bool,
    /// The InitHellos in the peer's name that await their InitConf.
    pub pending: usize,
    /// The messages of data that wait for a session.
    pub waiting: usize,
    /// The timestamp of the last handshake that the peer began and finished.
    pub latest: Option<Vec<u8>>,
}

/// A host with its peers. After each call, act on [`Self::take_events`] and note [`Self::deadline`].
pub struct Endpoint<P: Wire> {
    p: P,
    profile: Profile,
    host: Host<P>,
    /// The handshake's part of each peer. `links` has the rest, in the same order.
    peers: Vec<Peer<P>>,
    links: Vec<Link<P>>,
    pending: pending::Table,
    patience: Patience,
    issuer: Issuer,
    /// The `m1` of each InitHello that some link remembers as finished.
    finished: BTreeSet<Mac>,
    events: Vec<Event>,
}

impl<P: Wire> Endpoint<P> {
    /// A host with this key pair and `σ`, and no peers yet.
    pub fn new(
        p: P,
        profile: Profile,
        (spk, ssk): (P::PublicKey, P::SecretKey),
        sigma: Secret,
        patience: Patience,
    ) -> Self {
        Self {
            host: Host::new(&p, profile, spk, ssk, sigma),
            p,
            profile,
            peers: Vec::new(),
            links: Vec::new(),
            pending: pending::Table::default(),
            patience,
            issuer: Issuer::default(),
            finished: BTreeSet::new(),
            events: Vec::new(),
        }
    }

    /// Adds a peer, and gives its number: they count from 0. This is where its key is hashed.
    pub fn add_peer(
        &mut self,
        spk: P::PublicKey,
        psk: Option<Secret>,
        address: Option<SocketAddr>,
    ) -> Result<usize, Error> {
        let name = self.p.hash(&[Part::PublicKey(&spk)]);
        let is_new = self.links.iter().all(|link| link.name != name);
        require(is_new, Error::RepeatedPeer)?;
        let place = self.peers.len();
        self.peers.push(Peer::new(&self.p, &self.host, spk, psk)?);
        self.links.push(Link::new(name, address));
        Ok(place)
    }

    /// Starts a handshake, unless this side is already trying.
    pub fn connect(
        &mut self,
        peer: usize,
        now: Now,
        random: &mut impl Random,
    ) -> Result<(), Error> {
        let link = self.links.get_mut(peer).ok_or(Error::UnknownPeer)?;
        require(link.address.is_some(), Error::NoAddress)?;
        link.want_handshake(self.patience, now);
        self.pursue(peer, now, random)
    }

    /// Takes a datagram from the network. An error says why it was dropped: it gets no answer.
    pub fn receive(
        &mut self,
        from: SocketAddr,
        datagram: &[u8],
        load: Load,
        now: Now,
        random: &mut impl Random,
    ) -> Result<(), Error> {
        let datagram = Datagram::parse(datagram)?;
        self.expire(now);
        match datagram {
            Datagram::Handshake { body, m1, m2 } => {
                let arrival = Arrival { from, body, m1, m2 };
                self.receive_handshake(&arrival, load, now, random)
            }
            Datagram::CookieReply {
                receiver,
                nonce,
                sealed,
            } => {
                let (peer, jar, m1) = match self.pending.get(receiver) {
                    Some(pending) => (self.links.get_mut(pending.peer)).map(|link| {
                        (
                            pending.peer,
                            &mut link.responder_jar,
                            pending.response_m1.as_slice(),
                        )
                    }),
                    None => (self.links.iter_mut().enumerate()).find_map(|(peer, link)| {
                        link.jar_for(receiver).map(|(jar, m1)| (peer, jar, m1))
                    }),
                }
                .ok_or(Error::WrongSid)?;
                let peer = self.peers.get(peer).ok_or(Error::UnknownPeer)?;
                jar.keep(&self.p, &peer.outbound, m1, nonce, sealed, now)
            }
            Datagram::Transport {
                receiver,
                counter,
                sealed,
            } => {
                let peer = self.find(|link| link.uses(receiver))?;
                self.receive_transport(peer, from, (receiver, counter, sealed), now)?;
                self.pursue(peer, now, random)
            }
        }
    }

    /// The checks stand in the order of their cost: a look-up, `m1`, `m2`, and only then a KEM.
    fn receive_handshake(
        &mut self,
        arrival: &Arrival<'_>,
        load: Load,
        now: Now,
        random: &mut impl Random,
    ) -> Result<(), Error> {
        let (peer, sender_sid) = match parse_body::<P>(arrival.body)? {
            Message::InitHello(hello) => (None, hello.sid_i),
            Message::RespHello(response) => {
                let peer = self.find(|link| link.awaits_response(&response.sid_i))?;
                (Some(peer), response.sid_r)
            }
            Message::InitConf(confirmation) => {
                let pending = self.pending.get(&confirmation.sid_r);
                (
                    Some(pending.ok_or(Error::WrongSid)?.peer),
                    confirmation.sid_i,
                )
            }
        };
        // A `sid` names one peer, so only its gate is tried. That also keeps one peer from using up
        // the ephemeral key that is meant for another.
        let senders = match peer {
            Some(peer) => slice::from_ref(self.peers.get(peer).ok_or(Error::UnknownPeer)?),
            None => self.peers.as_slice(),
        };
        let packet = screen(&self.p, &self.host, senders, arrival.packet())?;
        // A replay is dropped here, so that it does not even get a cookie reply.
        require(!self.finished.contains(&arrival.m1), Error::Replayed)?;

        if load == Load::High {
            let (p, Arrival { from, body, m1, m2 }) = (&self.p, arrival);
            let cookie = self.issuer.cookie(p, *from, now, random);
            if !same(m2, &cookie::m2(p, &cookie, body, m1)) {
                let gate = &(senders.get(packet.gate()).ok_or(Error::UnknownPeer)?).inbound;
                let datagram = cookie::reply(p, gate, &sender_sid, m1, &cookie, random);
                self.events.push(Event::send(*from, datagram));
                return Ok(());
            }
        }

        match (peer, packet.message()) {
            (None, _) => self.receive_hello(arrival, &packet, now, random),
            (Some(peer), Message::InitConf(confirmation)) => {
                self.receive_confirmation(peer, arrival.from, &confirmation.sid_r, &packet, now)
            }
            (Some(peer), _) => self.receive_response(peer, &packet, now, random),
        }
    }

    /// Does what is due. It may be called at any time, and must be at the deadline.
    pub fn tick(&mut self, now: Now, random: &mut impl Random) -> Result<(), Error> {
        self.expire(now);
        for peer in 0..self.links.len() {
            self.keep_alive(peer, now)?;
            self.pursue(peer, now, random)?;
        }
        Ok(())
    }

    /// The reading of the monotonic clock at which something is next due.
    pub fn deadline(&self) -> Option<Duration> {
        let of_links = self.links.iter().filter_map(Link::deadline);
        of_links.chain(self.pending.deadline()).min()
    }

    /// The events since the last call, in order.
    pub fn take_events(&mut self) -> Vec<Event> {
        core::mem::take(&mut self.events)
    }

    /// What is held for a peer.
    pub fn status(&self, peer: usize) -> Option<Status> {
        let link = self.links.get(peer)?;
        Some(Status {
            address: link.address,
            sessions: link.sessions.len(),
            initiating: link.attempt.is_some(),
            pending: self.pending.count(peer),
            waiting: link.waiting.len(),
            latest: self.peers.get(peer)?.latest.clone(),
        })
    }

    fn expire(&mut self, now: Now) {
        self.pending.expire(now);
        for link in &mut self.links {
            link.expire(now);
        }
    }

    fn find(&self, has_sid: impl Fn(&Link<P>) -> bool) -> Result<usize, Error> {
        self.links.iter().position(has_sid).ok_or(Error::WrongSid)
    }

    /// A random `sid`, or the next that is free: even a stuck generator must not confuse two sessions.
    fn fresh_sid(&self, random: &mut impl Random) -> Vec<u8> {
        let mut sid: [u8; 4] = draw(random, Draw::Sid);
        while self.pending.get(&sid).is_some() || self.links.iter().any(|link| link.uses(&sid)) {
            sid = u32::from_le_bytes(sid).wrapping_add(1).to_le_bytes();
        }
        sid.to_vec()
    }
}

impl Event {
    fn send(to: SocketAddr, datagram: Vec<u8>) -> Self {
        Self::Send { to, datagram }
    }
}

/// A handshake message, with the address that it claims to come from.
struct Arrival<'a> {
    from: SocketAddr,
    body: &'a [u8],
    m1: Mac,
    m2: Mac,
}

impl Arrival<'_> {
    fn packet<P: Wire>(&self) -> Packet<P> {
        Packet {
            body: self.body.to_vec(),
            m1: self.m1.to_vec(),
        }
    }
}
