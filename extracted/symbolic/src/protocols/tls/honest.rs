//! An honest client and an honest server, over a network that changes nothing.

use tls_spec::{Alert, Error};

use super::run::Run;
use super::{FALL_BACK, Handshake, Terms};
use crate::core::message::to_term;
use crate::core::{Event, Key, Path, Term, TraceError};

/// The two sides of one handshake. Their terms have no variables, and each decapsulation of a
/// ciphertext that was made for the key is replaced by its shared secret.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct HonestRun {
    /// What the client did.
    pub client: Path,
    /// What the server did.
    pub server: Path,
}

/// Runs the two roles against each other until neither has more to send.
///
/// A message is read only if it is sealed under the very key that its reader expects. Alerts are
/// not carried: when one side aborts, the other is left waiting.
pub fn honest_run<H: Handshake>(
    client: &H::ClientConfig,
    server: &H::ServerConfig,
) -> Result<HonestRun, TraceError> {
    let mut client = Run::<H>::client(Terms::default(), client)?;
    let mut server = Run::<H>::server(Terms::default(), server);
    let [mut to_server, mut to_client] = [true, false].map(|may_skip| Channel {
        carried: 0,
        may_skip,
    });
    loop {
        if let Some(record) = to_server.next_from(&client) {
            server = to_server.deliver(record, server)?;
        } else if let Some(record) = to_client.next_from(&server) {
            client = to_client.deliver(record, client)?;
        } else {
            let [client, server] = [client, server].map(|run| run.terms.tracer.path(run.ending()));
            let (client, server) = (client?, server?);
            return Ok(HonestRun { client, server });
        }
    }
}

/// A message in transit, and its key.
type Record = (Term, Option<Key>);

/// One direction of the network.
struct Channel {
    carried: usize,
    /// Whether the reader, once it has fallen back, may still skip an early certificate.
    may_skip: bool,
}

impl Channel {
    /// The first message of the sender that has not been carried yet.
    fn next_from(&mut self, sender: &Run<'_, impl Handshake>) -> Option<Record> {
        let events = sender.terms.tracer.events().into_iter();
        let mut sent = events.filter_map(|event| match event {
            Event::Send { message, under } => Some((message, under)),
            _ => None,
        });
        sent.nth(self.carried).inspect(|_| self.carried += 1)
    }

    fn deliver<'a, H: Handshake>(
        &mut self,
        record: Record,
        reader: Run<'a, H>,
    ) -> Result<Run<'a, H>, TraceError> {
        let (message, under) = record;
        if reader.expects().is_none() {
            return Ok(reader.abort(Error::refused(
                Alert::UNEXPECTED_MESSAGE,
                "a message came after the handshake",
            )));
        }
        if under == reader.expected_key()? {
            return reader.receive(message);
        }
        let announced = Event::report(FALL_BACK, [to_term(&true)]);
        if self.may_skip && reader.terms.tracer.events().contains(&announced) {
            self.may_skip = false;
            return Ok(reader);
        }
        Ok(reader.abort(Error::refused(
            Alert::BAD_RECORD_MAC,
            "a message is not under the expected key",
        )))
    }
}
