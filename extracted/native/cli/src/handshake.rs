//! A handshake over TCP, within a deadline.

use std::fmt;
use std::io::{self, ErrorKind, Read, Write};
use std::net::{Shutdown, TcpStream};
use std::time::{Duration, Instant};

use kemtls::{Connection, Event, KeyName, MessageKind, Role, Suite};

use crate::arguments::{SUITES, name_of};
use crate::failure::{Result, failed};
use crate::link::{ALERT_TIMEOUT, Link, READ_LEN};

/// Sees a handshake as it happens.
pub trait Observer {
    /// Whether [`Self::wrote`] must be given the handshake's bytes alone, and no data behind them.
    fn needs_exact_bytes(&self) -> bool;
    /// A side wrote these bytes.
    fn wrote(&mut self, side: Role, bytes: &[u8]);
    /// This side took these steps. The peer has not yet heard of them.
    fn happened(&mut self, connection: &Connection, events: Vec<Event>) -> Result;
}

/// What the two sides settled on.
#[derive(Clone, Copy, Default)]
pub struct Outcome {
    pdk_offered: bool,
    fell_back: bool,
    mutual: bool,
    suite: Option<Suite>,
}

impl Outcome {
    pub fn variant(&self) -> &'static str {
        match (self.pdk_offered && !self.fell_back, self.mutual) {
            (false, false) => "sauth",
            (false, true) => "mutual",
            (true, false) => "pdk-sauth",
            (true, true) => "pdk-mutual",
        }
    }

    fn note(&mut self, event: &Event) {
        match event {
            Event::Key(key) => {
                self.pdk_offered |= key.name == KeyName::Ets;
                self.suite = Some(key.suite);
            }
            Event::Message { kind, .. } => self.mutual |= *kind == MessageKind::ServerKemCiphertext,
            Event::FallBack => self.fell_back = true,
            Event::Step(_) | Event::Exporter(_) => {}
        }
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "variant {}", self.variant())?;
        if let Some(suite) = &self.suite {
            write!(f, ", suite {}", name_of(SUITES, suite))?;
        }
        if self.fell_back {
            f.write_str(", after a fallback from the pre-distributed key")?;
        }
        Ok(())
    }
}

/// Completes the handshake within `limit` in all, however slowly the peer sends.
pub fn run(
    mut connection: Connection,
    socket: TcpStream,
    limit: Duration,
    observer: &mut impl Observer,
) -> Result<(Link, Outcome)> {
    let mut outcome = Outcome::default();
    let mut timed = Timed::new(&socket, limit);
    let unread = exchange(&mut connection, &mut timed, observer, &mut outcome)
        .map_err(|failure| failure.within("handshake failed"))?;
    socket.set_read_timeout(None).map_err(failed)?;
    socket.set_write_timeout(None).map_err(failed)?;
    Ok((Link::new(connection, socket, unread), outcome))
}

/// Trades flights until the handshake is complete, and returns what was read beyond it.
fn exchange(
    connection: &mut Connection,
    timed: &mut Timed,
    observer: &mut impl Observer,
    outcome: &mut Outcome,
) -> Result<Vec<u8>> {
    timed.socket.set_nodelay(true).map_err(failed)?;
    let role = connection.role();
    let mut buffer = vec![0; READ_LEN];
    let mut received = Ok(());
    let mut unread = Vec::new();
    loop {
        let events = connection.take_events();
        events.iter().for_each(|event| outcome.note(event));
        observer.happened(connection, events)?;
        let flight = connection.take_output();
        observer.wrote(role, &flight);
        if let Err(error) = received {
            // The alert is a courtesy: the peer may be gone already.
            let _ = send_last(timed.socket, &flight);
            return Err(failed(error));
        }
        timed.write_all(&flight).map_err(failed)?;
        if connection.is_connected() {
            return Ok(unread);
        }

        let incoming = match timed.read(&mut buffer).map_err(failed)? {
            0 => return Err(failed("the peer closed the connection")),
            count => &buffer[..count],
        };
        let mut rest = incoming;
        let at_once = if observer.needs_exact_bytes() {
            1
        } else {
            incoming.len()
        };
        while !rest.is_empty() && received.is_ok() && !connection.is_connected() {
            received = connection.receive(&rest[..at_once]);
            rest = &rest[at_once..];
        }
        if received.is_err() {
            rest = &[];
        }
        observer.wrote(role.other(), &incoming[..incoming.len() - rest.len()]);
        unread = rest.to_vec();
    }
}

/// Sends an alert, then reads for a moment. Closing a socket with bytes unread resets it, and the
/// peer might never see the alert.
fn send_last(socket: &TcpStream, alert: &[u8]) -> io::Result<()> {
    if !alert.is_empty() {
        let mut timed = Timed::new(socket, ALERT_TIMEOUT);
        timed.write_all(alert)?;
        socket.shutdown(Shutdown::Write)?;
        io::copy(&mut timed, &mut io::sink())?;
    }
    Ok(())
}

/// A socket whose reads and writes share one deadline.
struct Timed<'a> {
    socket: &'a TcpStream,
    start: Instant,
    limit: Duration,
}

impl<'a> Timed<'a> {
    fn new(socket: &'a TcpStream, limit: Duration) -> Self {
        Self {
            socket,
            start: Instant::now(),
            limit,
        }
    }

    /// Tries an operation with the time that is left, until it ends or none is.
    fn attempt(
        &self,
        mut operation: impl FnMut(&TcpStream, Duration) -> io::Result<usize>,
    ) -> io::Result<usize> {
        use ErrorKind::{Interrupted, TimedOut, WouldBlock};
        loop {
            let left = self.limit.saturating_sub(self.start.elapsed());
            if left.is_zero() {
                return Err(io::Error::new(
                    TimedOut,
                    format!("timed out after {:?}", self.limit),
                ));
            }
            match operation(self.socket, left) {
                Err(error) if matches!(error.kind(), Interrupted | TimedOut | WouldBlock) => {}
                result => return result,
            }
        }
    }
}

impl Read for Timed<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.attempt(|mut socket, left| {
            socket.set_read_timeout(Some(left))?;
            socket.read(buffer)
        })
    }
}

impl Write for Timed<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.attempt(|mut socket, left| {
            socket.set_write_timeout(Some(left))?;
            socket.write(bytes)
        })
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
