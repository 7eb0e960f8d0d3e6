//! Makes a bad input from a good handshake: the peer's messages up to one that is changed.

use kemtls::spec::bytes::{ContentType, RecordLayer};
use kemtls::spec::tls::Refusal;
use kemtls::spec::tls::cursor::Cursor;
use kemtls::{Alert, KeyName, MessageKind, Native, Role, Secret};

use crate::Error;
use crate::format::{Client, Handshake, Hex, Party, RejectionInputs};
use crate::party::Context;
use crate::report::message_name;

/// A vector that must be rejected.
pub struct Case {
    pub name: &'static str,
    pub description: &'static str,
    /// Where the alert comes from.
    pub basis: &'static str,
    pub alert: Alert,
    /// The handshake to start from, the role under test, and the last message that it is fed.
    pub at: (&'static str, Role, MessageKind),
    pub fault: Fault,
}

/// What is wrong with the last message.
pub enum Fault {
    /// Its body is changed.
    Body(fn(&mut Vec<u8>)),
    /// It is a hello, and a field is changed.
    Hello(fn(&mut Hello)),
    /// These handshake bytes come in its place, under its key.
    Replaced(&'static [u8]),
    /// Its record is changed after sealing.
    Record(fn(&mut Vec<u8>)),
    /// It is not encrypted.
    InTheClear,
    /// The server's first flight is honest, but a client with these settings cannot take it.
    Client(fn(&mut Client)),
}

pub fn inputs(
    context: Context,
    case: &Case,
    handshakes: &[Handshake],
) -> Result<RejectionInputs, Error> {
    let (base, role, kind) = case.at;
    let missing = || context.failed("inputs", format!("{base} has no {kind:?} for that role"));
    let base = handshakes
        .iter()
        .find(|handshake| handshake.name == base)
        .ok_or_else(missing)?;
    let messages = &base.expected.messages;
    let last = messages
        .iter()
        .position(|message| message.sender.0 != role && message.name == message_name(kind))
        .ok_or_else(missing)?;

    let failed = |Refusal(_, cause)| context.failed("inputs.feed", cause);
    let mut records = RecordLayer::<Native>::default();
    for stage in &base.expected.stages {
        let secret = Secret::new(&stage.secret.0);
        records.install(stage.name.0, base.expected.suite.0, &secret);
    }
    let mut seal = |bytes: &[u8], under: Option<KeyName>| {
        records
            .write(ContentType::Handshake, bytes, under)
            .map(|()| records.take_output())
            .map_err(failed)
    };

    let mut feed = Vec::new();
    let mut flight = Vec::new();
    for message in &messages[..last] {
        if message.sender.0 != role {
            flight.extend(seal(&message.bytes.0, message.under.map(|key| key.0))?);
        } else if !flight.is_empty() {
            feed.push(Hex(std::mem::take(&mut flight)));
        }
    }

    let (good, under) = (
        &messages[last].bytes.0,
        messages[last].under.map(|key| key.0),
    );
    let mut body = good[4..].to_vec();
    let with_header = |body: &[u8]| [vec![kind.number()], vector(3, body)].concat();
    flight.extend(match case.fault {
        Fault::Body(change) => {
            change(&mut body);
            seal(&with_header(&body), under)?
        }
        Fault::Hello(change) => {
            let mut hello = Hello::read(role.other(), &body).map_err(failed)?;
            change(&mut hello);
            seal(&with_header(&hello.body()), under)?
        }
        Fault::Replaced(bytes) => seal(bytes, under)?,
        Fault::Record(change) => {
            let mut record = seal(good, under)?;
            change(&mut record);
            record
        }
        Fault::InTheClear => seal(good, None)?,
        Fault::Client(change) => return honest_answer(context, base, change),
    });
    feed.push(Hex(flight));
    let under_test = match role {
        Role::Client => Party::Client(base.inputs.client.clone()),
        Role::Server => Party::Server(base.inputs.server.clone()),
    };
    Ok(RejectionInputs { under_test, feed })
}

/// The server's first flight to a client with other settings, which may change ClientHello.
fn honest_answer(
    context: Context,
    base: &Handshake,
    change: fn(&mut Client),
) -> Result<RejectionInputs, Error> {
    let mut client = base.inputs.client.clone();
    change(&mut client);
    let mut server = context.server(&base.inputs.server)?;
    let hello = context.client(&client)?.take_output();
    server
        .receive(&hello)
        .map_err(|error| context.failed("inputs.feed", error))?;
    Ok(RejectionInputs {
        under_test: Party::Client(client),
        feed: vec![Hex(server.take_output())],
    })
}

/// The content behind its length, which takes `width` bytes.
pub fn vector(width: usize, content: &[u8]) -> Vec<u8> {
    [
        &content.len().to_be_bytes()[size_of::<usize>() - width..],
        content,
    ]
    .concat()
}

/// The fields of either hello. Unlike the specification's messages, it can hold what is illegal.
pub struct Hello {
    sender: Role,
    pub random: Vec<u8>,
    pub session_id: Vec<u8>,
    pub suites: Vec<u8>,
    pub compression: Vec<u8>,
    pub extensions: Vec<(u16, Vec<u8>)>,
}

impl Hello {
    fn read(sender: Role, body: &[u8]) -> Result<Self, Refusal> {
        let mut rest = Cursor(&body[2..]);
        let (random, session_id) = (rest.take(32)?, rest.vector(1)?);
        let (suites, compression) = match sender {
            Role::Client => (rest.vector(2)?, rest.vector(1)?),
            Role::Server => (rest.take(2)?, rest.take(1)?),
        };
        rest.take(2)?;
        let mut extensions = Vec::new();
        while !rest.is_empty() {
            extensions.push((rest.u16()?, rest.vector(2)?.to_vec()));
        }
        Ok(Self {
            sender,
            random: random.to_vec(),
            session_id: session_id.to_vec(),
            suites: suites.to_vec(),
            compression: compression.to_vec(),
            extensions,
        })
    }

    fn body(self) -> Vec<u8> {
        let algorithms = match self.sender {
            Role::Client => [vector(2, &self.suites), vector(1, &self.compression)],
            Role::Server => [self.suites, self.compression],
        };
        let mut extensions = Vec::new();
        for (number, content) in &self.extensions {
            extensions.extend(number.to_be_bytes());
            extensions.extend(vector(2, content));
        }
        [
            vec![3, 3],
            self.random,
            vector(1, &self.session_id),
            algorithms.concat(),
            vector(2, &extensions),
        ]
        .concat()
    }

    /// The content of an extension, which is added if it is missing.
    pub fn extension(&mut self, number: u16) -> &mut Vec<u8> {
        let found = self
            .extensions
            .iter()
            .position(|extension| extension.0 == number);
        let index = found.unwrap_or_else(|| {
            self.extensions.push((number, Vec::new()));
            self.extensions.len() - 1
        });
        &mut self.extensions[index].1
    }

    pub fn remove(&mut self, number: u16) {
        self.extensions.retain(|extension| extension.0 != number);
    }
}
