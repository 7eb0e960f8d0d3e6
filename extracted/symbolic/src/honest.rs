//! An honest client and an honest server, over a network that changes nothing.

use kemtls_spec::algorithms::{Kem, Suite};
use kemtls_spec::error::{Alert, Error};
use kemtls_spec::handshake::server::ClientAuthentication;
use kemtls_spec::handshake::{Role, client, server};

use crate::run::Run;
use crate::{Event, Key, Path, Term, Terms, TraceError, Variant, identity};

/// The two sides of one handshake. Their terms have no variables, and each decapsulation of a
/// ciphertext that was made for the key is replaced by its shared secret.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct HonestRun {
    /// What the client did.
    pub client: Path,
    /// What the server did.
    pub server: Path,
}

/// The names in the two certificates of [`honest_parties`].
pub(crate) const CLIENT: &str = "client";
pub(crate) const SERVER: &str = "server";

/// A client and a server whose honest run is this variant.
pub(crate) fn honest_parties(
    variant: Variant,
    suite: Suite,
    kem: Kem,
) -> (client::Config<Terms>, server::Config<Terms>) {
    let pdk = matches!(variant, Variant::PdkSauth | Variant::PdkMutual);
    let mutual = matches!(variant, Variant::Mutual | Variant::PdkMutual);
    let client = client::Config {
        suites: vec![suite],
        kems: vec![kem],
        authentication: vec![kem],
        server_name: Some(Term::public(SERVER)),
        server_chain: pdk.then(|| identity(SERVER, kem).chain),
        identity: mutual.then(|| identity(CLIENT, kem)),
    };
    let server = server::Config {
        suites: vec![suite],
        kems: vec![kem],
        identity: identity(SERVER, kem),
        client_authentication: if mutual {
            ClientAuthentication::Required
        } else {
            ClientAuthentication::Off
        },
        authentication: vec![kem],
    };
    (client, server)
}

/// Runs the two roles against each other until neither has more to send.
///
/// A message is read only if it is sealed under the very key that its reader expects. Alerts are
/// not carried: when one side aborts, the other is left waiting.
pub fn honest_run(
    client: &client::Config<Terms>,
    server: &server::Config<Terms>,
) -> Result<HonestRun, TraceError> {
    let (client_terms, server_terms) = (Terms::default(), Terms::default());
    let mut client = Run::client(&client_terms, client)?;
    let mut server = Run::server(&server_terms, server);
    let mut to_server = Channel::to(Role::Server);
    let mut to_client = Channel::to(Role::Client);
    loop {
        if let Some(record) = to_server.next_from(&client) {
            server = to_server.deliver(record, server)?;
        } else if let Some(record) = to_client.next_from(&server) {
            client = to_client.deliver(record, client)?;
        } else {
            return Ok(HonestRun {
                client: client.finish(),
                server: server.finish(),
            });
        }
    }
}

/// A message in transit.
struct Record {
    message: Term,
    under: Option<Key>,
}

/// One direction of the network.
struct Channel {
    carried: usize,
    /// Whether the reader, once it has fallen back, may still skip an early certificate.
    may_skip: bool,
}

impl Channel {
    fn to(reader: Role) -> Self {
        Self {
            carried: 0,
            may_skip: reader == Role::Server,
        }
    }

    /// The first message of the sender that has not been carried yet.
    fn next_from(&mut self, sender: &Run<'_>) -> Option<Record> {
        let mut sent = sender.events().filter_map(|event| match event {
            Event::Send { message, under } => Some(Record {
                message: message.clone(),
                under: under.clone(),
            }),
            _ => None,
        });
        sent.nth(self.carried).inspect(|_| self.carried += 1)
    }

    fn deliver<'a>(&mut self, record: Record, reader: Run<'a>) -> Result<Run<'a>, TraceError> {
        if reader.expects().is_none() {
            return Ok(reader.abort(Error::refused(
                Alert::UNEXPECTED_MESSAGE,
                "a message came after the handshake",
            )));
        }
        if record.under == reader.expected_key()? {
            return reader.receive(record.message);
        }
        let announced = Event::FallBack {
            early_certificate: true,
        };
        if self.may_skip && reader.events().any(|event| *event == announced) {
            self.may_skip = false;
            return Ok(reader);
        }
        Ok(reader.abort(Error::refused(
            Alert::BAD_RECORD_MAC,
            "a message is not under the expected key",
        )))
    }
}
