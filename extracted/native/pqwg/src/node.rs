//! An endpoint on a UDP socket, with the system's clocks and randomness.

use std::io::{self, ErrorKind};
use std::net::{SocketAddr, UdpSocket};
use std::time::{Duration, Instant, SystemTime};

use pqwg_spec::bytes::Now;
use pqwg_spec::bytes::wire::{Kind, MAX_DATAGRAM};

use crate::load::{DEFAULT_LOAD_LIMIT, Meter};
use crate::{Endpoint, Error, Event, SystemRandom};

/// An endpoint on a socket. Either call [`Self::wait`] in a loop, or read the socket yourself and
/// call [`Self::receive`], and [`Self::advance`] after every call and [`Self::timeout`].
pub struct Node {
    endpoint: Endpoint,
    socket: UdpSocket,
    is_ipv6: bool,
    random: SystemRandom,
    started: Instant,
    meter: Meter,
    send_error: Option<io::Error>,
}

impl Node {
    /// The endpoint, with its peers, on a bound socket.
    pub fn new(endpoint: Endpoint, socket: UdpSocket) -> io::Result<Self> {
        Ok(Self {
            endpoint,
            is_ipv6: socket.local_addr()?.is_ipv6(),
            socket,
            random: SystemRandom::new()?,
            started: Instant::now(),
            meter: Meter::new(DEFAULT_LOAD_LIMIT),
            send_error: None,
        })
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

    /// The time until [`Self::advance`] is due, if it ever is.
    pub fn timeout(&self) -> Option<Duration> {
        let deadline = self.endpoint.deadline()?;
        Some(deadline.saturating_sub(self.started.elapsed()))
    }

    /// Runs the timers, sends what is to be sent, and gives all events, the sent datagrams among them.
    pub fn advance(&mut self) -> Result<Vec<Event>, Error> {
        self.endpoint.tick(self.now(), &mut self.random)?;
        let events = self.endpoint.take_events();
        for event in &events {
            if let Event::Send { to, datagram } = event {
                let to = match to {
                    SocketAddr::V4(to) if self.is_ipv6 => {
                        (to.ip().to_ipv6_mapped(), to.port()).into()
                    }
                    _ => *to,
                };
                // A forged source address can cause this, so it counts only as a lost datagram.
                self.send_error = self.socket.send_to(datagram, to).err();
            }
        }
        Ok(events)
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
            // A socket takes no timeout of zero.
            let timeout = self.timeout().map(|t| t.max(Duration::from_millis(1)));
            self.socket.set_read_timeout(timeout)?;
            if let Some((from, datagram)) = receive_from(&self.socket)? {
                let _ = self.receive(from, &datagram);
            }
        }
    }

    fn now(&self) -> Now {
        Now {
            monotonic: self.started.elapsed(),
            unix: SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default(),
        }
    }
}

/// The next datagram and its source. A timeout, or an error that the network can cause, gives nothing.
pub fn receive_from(socket: &UdpSocket) -> io::Result<Option<(SocketAddr, Vec<u8>)>> {
    /// Windows fails with this code on a datagram that is too long, where others cut it.
    const WSAEMSGSIZE: i32 = 10040;

    // With one byte to spare, a datagram that was cut is still too long.
    let mut buffer = [0; MAX_DATAGRAM + 1];
    match socket.recv_from(&mut buffer) {
        Ok((length, mut from)) => {
            from.set_ip(from.ip().to_canonical());
            Ok(Some((from, buffer[..length].to_vec())))
        }
        Err(error) => match error.kind() {
            ErrorKind::WouldBlock
            | ErrorKind::TimedOut
            | ErrorKind::Interrupted
            | ErrorKind::ConnectionRefused
            | ErrorKind::ConnectionReset => Ok(None),
            _ if error.raw_os_error() == Some(WSAEMSGSIZE) => Ok(None),
            _ => Err(error),
        },
    }
}
