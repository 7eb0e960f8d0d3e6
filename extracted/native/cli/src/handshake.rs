//! A handshake over TCP, within a deadline.

use std::fmt;
use std::time::Duration;

use kemtls::Role;
use kemtls::spec::bytes::asks_for_receipt;
use kemtls::spec::tls::numbers::CLIENT_HELLO;
use kemtls::spec::tls::{self, Connection};
use tokio::net::TcpStream;
use tokio::time::timeout;

use crate::failure::{Result, failed};
use crate::link::{Link, explained};
use crate::protocol::{Event, Protocol};

/// Sees a handshake as it happens.
pub trait Observer<H: Protocol> {
    /// Whether [`Self::wrote`] must be given the handshake's bytes alone, and no data behind them.
    fn needs_exact_bytes(&self) -> bool;
    /// A side wrote these bytes.
    fn wrote(&mut self, side: Role, bytes: &[u8]);
    /// This side took these steps. The peer has not yet heard of them.
    fn happened(&mut self, connection: &Connection<H>, events: Vec<Event<H>>) -> Result;
}

/// What the two sides settled on.
#[derive(Clone, Copy, Default)]
pub struct Outcome {
    pub variant: &'static str,
    pub suite: &'static str,
    /// Whether the client has used a certificate that it holds of the server.
    pub held: bool,
    /// What that is called, if the server did not take it.
    pub fell_back_from: Option<&'static str>,
    pub mutual: bool,
    /// Whether the client has asked the server to close last.
    pub receipt: bool,
}

impl Outcome {
    fn note<H: Protocol>(&mut self, event: &Event<H>) {
        H::note(self, event);
        if let Some(hello) = client_hello(event) {
            self.receipt = asks_for_receipt(hello);
        }
    }
}

/// The encoded ClientHello, if the event has it.
pub fn client_hello<Step, Kind>(event: &tls::Event<Step, Kind>) -> Option<&[u8]> {
    match event {
        tls::Event::Message { encoded, .. } if encoded.starts_with(&[CLIENT_HELLO]) => {
            Some(encoded)
        }
        _ => None,
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "variant {}, suite {}", self.variant, self.suite)?;
        if let Some(held) = self.fell_back_from {
            write!(f, ", after a fallback from the {held}")?;
        }
        Ok(())
    }
}

/// Completes the handshake within `limit` in all, however slowly the peer sends.
pub async fn run<H: Protocol>(
    connection: Connection<H>,
    socket: TcpStream,
    limit: Duration,
    observer: &mut impl Observer<H>,
) -> Result<(Link<H>, Outcome)> {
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
async fn exchange<H: Protocol>(link: &Link<H>, observer: &mut impl Observer<H>) -> Result<Outcome> {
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
fn advance<H: Protocol>(
    link: &Link<H>,
    incoming: &[u8],
    observer: &mut impl Observer<H>,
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
    events.iter().for_each(|event| outcome.note::<H>(event));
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
