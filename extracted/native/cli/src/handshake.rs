//! A handshake over TCP, within a deadline.

use std::fmt;
use std::time::Duration;

use kemtls::spec::bytes::asks_for_receipt;
use kemtls::{Connection, Event, KeyName, MessageKind, Role, Suite};
use tokio::net::TcpStream;
use tokio::time::timeout;

use crate::arguments::{SUITES, name_of};
use crate::failure::{Result, failed};
use crate::link::{Link, explained};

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
    /// Whether the client has asked the server to close last.
    pub receipt: bool,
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
            Event::Message {
                kind: MessageKind::ClientHello,
                encoded,
                ..
            } => self.receipt = asks_for_receipt(encoded),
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
pub async fn run(
    connection: Connection,
    socket: TcpStream,
    limit: Duration,
    observer: &mut impl Observer,
) -> Result<(Link, Outcome)> {
    let link = Link::new(connection, socket)?;
    let failure = match timeout(limit, exchange(&link, observer)).await {
        Ok(Ok(outcome)) => return Ok((link, outcome)),
        Ok(Err(failure)) => {
            link.last_words().await;
            failure
        }
        Err(_) => failed(format_args!("timed out after {limit:?}")),
    };
    Err(failure.within("handshake failed"))
}

/// Trades flights until the handshake is complete. After a failure, the alert is queued.
async fn exchange(link: &Link, observer: &mut impl Observer) -> Result<Outcome> {
    let mut outcome = Outcome::default();
    let mut incoming = Vec::new();
    loop {
        let complete = advance(link, &incoming, observer, &mut outcome)?;
        drop(incoming);
        link.flush().await.map_err(failed)?;
        if complete {
            return Ok(outcome);
        }
        incoming = link.read().await.map_err(failed)?;
        if incoming.is_empty() {
            return Err(failed("the peer closed the connection"));
        }
    }
}

/// Takes bytes from the peer, queues the answer, and says whether the handshake is complete.
fn advance(
    link: &Link,
    incoming: &[u8],
    observer: &mut impl Observer,
    outcome: &mut Outcome,
) -> Result<bool> {
    let mut connection = link.connection();
    let role = connection.role();
    let at_once = if observer.needs_exact_bytes() {
        1
    } else {
        incoming.len()
    };
    let (mut rest, mut received) = (incoming, Ok(()));
    while !rest.is_empty() && received.is_ok() && !connection.is_connected() {
        received = connection.receive(&rest[..at_once]);
        rest = &rest[at_once..];
    }
    if received.is_err() {
        rest = &[];
    }
    observer.wrote(role.other(), &incoming[..incoming.len() - rest.len()]);

    let events = connection.take_events();
    events.iter().for_each(|event| outcome.note(event));
    observer.happened(&connection, events)?;
    let flight = connection.take_output();
    observer.wrote(role, &flight);
    link.queue(flight);
    received.map_err(explained)?;

    let complete = connection.is_connected();
    // These bytes came behind the handshake. If they are wrong, the next call says so again.
    let _ = connection.receive(rest);
    Ok(complete)
}
