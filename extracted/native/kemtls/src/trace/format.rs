//! The text of a trace.

use std::fmt;
use std::str::FromStr;

use encoding_rs::UTF_8;
use kemtls_spec::tls::{Connection, Event, Handshake};

use super::{Steps, traced_secret};
use crate::{Encapsulation, Native, Role, Secret};

const FORMAT: &str = "kemtls-trace";
const VERSION: &str = "1";

/// One line of a trace.
#[derive(Clone, Debug)]
pub enum Line {
    /// What a side wrote, TLS records and all.
    Wrote(Role, Vec<u8>),
    /// One encapsulation.
    Kem(Encapsulation),
    /// A secret as that side derived it, under its key log label.
    Secret(Role, String, Secret),
}

/// A recorded handshake. Its `Display` is the file, secrets included.
#[derive(Clone, Debug, Default)]
pub struct Trace {
    /// The lines, in order.
    pub lines: Vec<Line>,
}

/// Why a text is not a trace.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {cause}")]
pub struct FormatError {
    /// The line, from 1.
    pub line: usize,
    /// What is wrong with it.
    pub cause: String,
}

impl Trace {
    /// Records bytes that a side wrote.
    pub fn wrote(&mut self, side: Role, bytes: &[u8]) {
        if !bytes.is_empty() {
            self.lines.push(Line::Wrote(side, bytes.to_vec()));
        }
    }

    /// Records a connection's new secrets. Its configuration must keep encapsulations.
    pub fn derived<H: Handshake<Crypto = Native, Step: Steps>>(
        &mut self,
        connection: &Connection<H>,
        events: &[Event<H::Step, H::Kind>],
    ) {
        for new in connection.crypto().take_encapsulations() {
            let known =
                |line: &Line| matches!(line, Line::Kem(old) if old.ciphertext == new.ciphertext);
            if !self.lines.iter().any(known) {
                self.lines.push(Line::Kem(new));
            }
        }
        for (label, secret) in events.iter().filter_map(traced_secret) {
            self.lines.push(Line::Secret(
                connection.role(),
                label.to_owned(),
                secret.clone(),
            ));
        }
    }

    /// All that a side wrote.
    pub fn stream(&self, side: Role) -> Vec<u8> {
        let own = self.lines.iter().filter_map(|line| match line {
            Line::Wrote(writer, bytes) if *writer == side => Some(bytes.as_slice()),
            _ => None,
        });
        own.collect::<Vec<_>>().concat()
    }
}

pub(super) fn side_name(side: Role) -> &'static str {
    match side {
        Role::Client => "client",
        Role::Server => "server",
    }
}

impl fmt::Display for Trace {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{FORMAT} {VERSION}")?;
        self.lines.iter().try_for_each(|line| match line {
            Line::Wrote(side, bytes) => writeln!(f, "{} {}", side_name(*side), hex::encode(bytes)),
            Line::Kem(kem) => writeln!(
                f,
                "kem {} {}",
                hex::encode(&kem.ciphertext),
                hex::encode(kem.secret.expose())
            ),
            Line::Secret(side, label, secret) => writeln!(
                f,
                "secret {} {label} {}",
                side_name(*side),
                hex::encode(secret.expose())
            ),
        })
    }
}

impl FromStr for Trace {
    type Err = FormatError;

    /// A byte-order mark, CRLF, blank lines, `#` comments and either case are all read.
    fn from_str(text: &str) -> Result<Self, FormatError> {
        let (text, ..) = UTF_8.decode(text.as_bytes());
        let text = text.replace("\r\n", "\n").to_ascii_lowercase();
        let mut rows = (1..)
            .zip(text.split(['\n', '\r']))
            .map(|(line, row)| {
                (
                    line,
                    row.split('#')
                        .next()
                        .unwrap_or_default()
                        .split_whitespace()
                        .collect::<Vec<_>>(),
                )
            })
            .filter(|(_, words)| !words.is_empty());
        let (line, header) = rows.next().unwrap_or((1, Vec::new()));
        match header[..] {
            [FORMAT, VERSION] => {}
            [FORMAT, other] => {
                let cause =
                    format!("this is format {other:?}, and only format {VERSION} can be read");
                return Err(FormatError { line, cause });
            }
            _ => {
                return Err(FormatError {
                    line,
                    cause: format!("a trace starts with `{FORMAT} {VERSION}`"),
                });
            }
        }
        let lines = rows
            .map(|(line, words)| read_line(&words).map_err(|cause| FormatError { line, cause }));
        Ok(Self {
            lines: lines.collect::<Result<_, _>>()?,
        })
    }
}

fn read_line(words: &[&str]) -> Result<Line, String> {
    let bytes =
        |word: &str| hex::decode(word).map_err(|error| format!("a value is not hex: {error}"));
    let secret = |word: &str| bytes(word).map(|bytes| Secret::new(&bytes));
    let side = |word: &str| match word {
        "client" => Ok(Role::Client),
        "server" => Ok(Role::Server),
        other => Err(format!("expected `client` or `server`, not {other:?}")),
    };
    match *words {
        [writer @ ("client" | "server"), value] => Ok(Line::Wrote(side(writer)?, bytes(value)?)),
        ["kem", ciphertext, shared] => Ok(Line::Kem(Encapsulation { ciphertext: bytes(ciphertext)?, secret: secret(shared)? })),
        ["secret", owner, label, value] => Ok(Line::Secret(side(owner)?, label.to_ascii_uppercase(), secret(value)?)),
        _ => Err("expected `client BYTES`, `server BYTES`, `kem CIPHERTEXT SECRET` or `secret SIDE LABEL VALUE`".to_owned()),
    }
}
