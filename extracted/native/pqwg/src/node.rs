//! An endpoint on a UDP socket, with the system's clocks and randomness.

use std::collections::BTreeMap;
use std::net::{IpAddr, SocketAddr, UdpSocket};
use std::time::{Duration, SystemTime};
use std::{io, mem};

use pqwg_spec::bytes::Now;
use pqwg_spec::bytes::wire::Kind;

use crate::load::{DEFAULT_LOAD_LIMIT, Meter};
use crate::{Arrival, Endpoint, Error, Event, INBOX_CAPACITY, Inbox, SystemRandom};
use crate::{socket, uptime};

/// The system's waits stand still in a suspend, so the clock is read again this often.
const LONGEST_SLEEP: Duration = Duration::from_secs(1);

/// An endpoint on a socket. Either call [`Self::wait`] in a loop, or read the socket yourself and
/// call [`Self::receive`], and [`Self::advance`] after every call and [`Self::timeout`].
///
/// To get what `wait` does for a host with many addresses or under a flood, read with
/// [`Arrival::read`] into an [`Inbox`], and call [`Self::receive_arrival`].
pub struct Node {
    endpoint: Endpoint,
    socket: UdpSocket,
    is_ipv6: bool,
    random: SystemRandom,
    clock: Box<dyn Fn() -> Duration + Send + Sync>,
    meter: Meter,
    inbox: Inbox,
    /// Each with the local address of the datagram that it answers.
    events: Vec<(Event, Option<IpAddr>)>,
    /// For a peer's address, the local one that its last authentic datagram reached.
    reached: BTreeMap<SocketAddr, IpAddr>,
    send_error: Option<io::Error>,
}

impl Node {
    /// The endpoint, with its peers, on a bound socket. Its timers run on [`uptime`].
    pub fn new(endpoint: Endpoint, socket: UdpSocket) -> io::Result<Self> {
        let start = uptime();
        Self::with_clock(endpoint, socket, move || uptime().saturating_sub(start))
    }

    /// The same with another clock for the timers, which must never go back.
    pub fn with_clock(
        endpoint: Endpoint,
        socket: UdpSocket,
        clock: impl Fn() -> Duration + Send + Sync + 'static,
    ) -> io::Result<Self> {
        socket::prepare(&socket)?;
        Ok(Self {
            endpoint,
            is_ipv6: socket.local_addr()?.is_ipv6(),
            socket,
            random: SystemRandom::new()?,
            clock: Box::new(clock),
            meter: Meter::new(DEFAULT_LOAD_LIMIT),
            inbox: Inbox::default(),
            events: Vec::new(),
            reached: BTreeMap::new(),
            send_error: None,
        })
    }

    /// WireGuard's `PersistentKeepalive` for a peer. Zero turns it off.
    pub fn set_keepalive(&mut self, peer: usize, interval: Duration) -> Result<(), Error> {
        self.endpoint.set_keepalive(peer, interval, self.now())
    }

    /// From so many InitHellos with a valid `m1` in a second, a sender needs a cookie. With 0 it always does.
    pub fn set_load_limit(&mut self, limit: u32) {
        self.meter.limit = limit;
    }

    /// The endpoint.
    pub fn endpoint(&self) -> &Endpoint {
        &self.endpoint
    }

    /// The socket.
    pub fn socket(&self) -> &UdpSocket {
        &self.socket
    }

    /// Starts a handshake.
    pub fn connect(&mut self, peer: usize) -> Result<(), Error> {
        self.endpoint.connect(peer, self.now(), &mut self.random)
    }

    /// Sends data as one datagram, after a handshake if there is no session.
    pub fn send(&mut self, peer: usize, data: &[u8]) -> Result<(), Error> {
        self.endpoint.send(peer, data, self.now(), &mut self.random)
    }

    /// Sends data to this address on the session before the current one, if that is still held.
    pub fn send_on_previous(
        &mut self,
        peer: usize,
        to: SocketAddr,
        data: &[u8],
    ) -> Result<(), Error> {
        self.endpoint.send_on_previous(peer, to, data, self.now())
    }

    /// Says that what was sent needs no answer, so that the peer's silence starts no handshake.
    pub fn expect_silence(&mut self, peer: usize) -> Result<(), Error> {
        self.endpoint.expect_silence(peer)
    }

    /// Takes a datagram. An error says why it was dropped, and does no harm.
    pub fn receive(&mut self, from: SocketAddr, datagram: &[u8]) -> Result<(), Error> {
        let now = self.now();
        let load = self.meter.load(now.monotonic);
        let result = (self.endpoint).receive(from, datagram, load, now, &mut self.random);
        let was_cheap = matches!(
            result,
            Err(Error::Malformed | Error::BadM1 | Error::Replayed)
        );
        if Kind::of(datagram) == Some(Kind::InitHello) && !was_cheap {
            self.meter.count();
        }
        result
    }

    /// As [`Self::receive`], and the answers come from the address that was reached.
    pub fn receive_arrival(&mut self, arrival: &Arrival) -> Result<(), Error> {
        self.collect_events(None);
        let earlier = self.events.len();
        let result = self.receive(arrival.from, &arrival.datagram);
        self.collect_events(Some(arrival));

        let mut events = self.events[earlier..].iter();
        let is_authentic = Kind::of(&arrival.datagram) == Some(Kind::Transport)
            || events.any(|(event, _)| matches!(event, Event::Established { .. }));
        if let Some(local) = arrival.reached.filter(|_| result.is_ok() && is_authentic)
            && self.reached.insert(arrival.from, local).is_none()
        {
            self.forget_former_addresses();
        }
        result
    }

    fn collect_events(&mut self, cause: Option<&Arrival>) {
        for event in self.endpoint.take_events() {
            let answered =
                cause.filter(|cause| matches!(event, Event::Send { to, .. } if to == cause.from));
            let source = answered.and_then(|cause| cause.reached);
            self.events.push((event, source));
        }
    }

    fn forget_former_addresses(&mut self) {
        let peers = (0..).map_while(|peer| self.endpoint.status(peer));
        let current = peers.filter_map(|status| self.reached.remove_entry(&status.address?));
        self.reached = current.collect();
    }

    /// The time until [`Self::advance`] is due, if it ever is. It is at most a second.
    pub fn timeout(&self) -> Option<Duration> {
        let deadline = self.endpoint.deadline()?;
        Some(deadline.saturating_sub((self.clock)()).min(LONGEST_SLEEP))
    }

    /// Runs the timers, sends what is to be sent, and gives all events, the sent datagrams among them.
    pub fn advance(&mut self) -> Result<Vec<Event>, Error> {
        self.endpoint.tick(self.now(), &mut self.random)?;
        self.collect_events(None);
        let events = mem::take(&mut self.events);
        for (event, source) in &events {
            if let Event::Send { to, datagram } = event {
                let source = source.or_else(|| match Kind::of(datagram) {
                    // As in WireGuard, a second try leaves the choice to the system: routes change.
                    Some(Kind::InitHello) => self.reached.remove(to),
                    _ => self.reached.get(to).copied(),
                });
                // A forged source address can cause this, so it counts only as a lost datagram.
                let sent = socket::send(&self.socket, self.is_ipv6, datagram, source, *to);
                self.send_error = sent.err();
            }
        }
        Ok(events.into_iter().map(|(event, _)| event).collect())
    }

    /// Why the system refused the last datagram, if it did.
    pub fn send_error(&self) -> Option<&io::Error> {
        self.send_error.as_ref()
    }

    /// Blocks until there are events.
    pub fn wait(&mut self) -> io::Result<Vec<Event>> {
        loop {
            let events = self.advance().map_err(io::Error::other)?;
            if !events.is_empty() {
                return Ok(events);
            }
            if self.inbox.is_empty() {
                // A socket takes no timeout of zero.
                let timeout = self.timeout().map(|t| t.max(Duration::from_millis(1)));
                self.socket.set_read_timeout(timeout)?;
                self.fill_inbox(1)?;
            }
            self.socket.set_nonblocking(true)?;
            let filled = self.fill_inbox(INBOX_CAPACITY);
            self.socket.set_nonblocking(false).and(filled)?;
            if let Some(arrival) = self.inbox.pop() {
                let _ = self.receive_arrival(&arrival);
            }
        }
    }

    fn fill_inbox(&mut self, most: usize) -> io::Result<()> {
        for _ in 0..most {
            let Some(arrival) = Arrival::read(&self.socket)? else {
                break;
            };
            self.inbox.push(arrival);
        }
        Ok(())
    }

    fn now(&self) -> Now {
        Now {
            monotonic: (self.clock)(),
            unix: SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default(),
        }
    }
}
