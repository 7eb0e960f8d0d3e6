//! The key log and the trace.

use std::fs::{self, File};
use std::io::Write;
use std::net::TcpStream;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::Duration;

use kemtls::trace::{Trace, logged_secret};
use kemtls::{Connection, Event, MessageKind, Role};
use zeroize::Zeroizing;

use crate::failure::Result;
use crate::handshake::{self, Observer, Outcome};
use crate::link::{Link, lock};
use crate::{console, files};

/// Where ClientHello has its random value, by which a key log names a connection.
const CLIENT_RANDOM: Range<usize> = 6..38;

/// The files that the handshakes of one process are recorded in.
pub struct Recorder {
    key_log: Option<Mutex<SecretFile>>,
    /// Until a handshake has taken it.
    trace: Mutex<Option<SecretFile>>,
}

struct SecretFile {
    path: PathBuf,
    file: File,
}

impl SecretFile {
    fn write(&mut self, text: String) -> Result {
        let written = self.file.write_all(Zeroizing::new(text).as_bytes());
        written.map_err(|error| files::cannot("write", &self.path, &error))
    }
}

impl Recorder {
    /// Opens the file that `SSLKEYLOGFILE` names, and creates the trace.
    pub fn open(trace: Option<&Path>) -> Result<Self> {
        let key_log = std::env::var_os("SSLKEYLOGFILE").filter(|path| !path.is_empty());
        let key_log = key_log.map(|path| open_key_log(path.into())).transpose()?;
        let create = |path: &Path| {
            files::create_new(path, files::private()).map(|file| SecretFile {
                path: path.to_owned(),
                file,
            })
        };
        Ok(Self {
            key_log: key_log.map(Mutex::new),
            trace: Mutex::new(trace.map(create).transpose()?),
        })
    }

    /// Runs a handshake, and records it whether it succeeds or fails. The trace goes to the first
    /// handshake to end in which the client wrote anything.
    pub fn handshake(
        &self,
        connection: Connection,
        socket: TcpStream,
        limit: Duration,
    ) -> Result<(Link, Outcome)> {
        let mut recording = Recording {
            key_log: self.key_log.as_ref(),
            client_random: String::new(),
            trace: lock(&self.trace).is_some().then(Trace::default),
        };
        let result = handshake::run(connection, socket, limit, &mut recording);
        if let Some(trace) = recording.trace
            && !trace.stream(Role::Client).is_empty()
            && let Some(mut file) = lock(&self.trace).take()
        {
            file.write(trace.to_string())?;
            console::status(format_args!("wrote {}", file.path.display()));
        }
        result
    }
}

impl Drop for Recorder {
    /// An empty trace would stand in the way of the next attempt.
    fn drop(&mut self) {
        if let Some(SecretFile { path, file }) = lock(&self.trace).take() {
            drop(file);
            let _ = fs::remove_file(path);
        }
    }
}

fn open_key_log(path: PathBuf) -> Result<SecretFile> {
    match files::private().append(true).create(true).open(&path) {
        Ok(file) => Ok(SecretFile { path, file }),
        Err(error) => Err(files::cannot("write", &path, &error).within("SSLKEYLOGFILE")),
    }
}

/// One handshake that is being recorded.
struct Recording<'a> {
    key_log: Option<&'a Mutex<SecretFile>>,
    client_random: String,
    trace: Option<Trace>,
}

impl Observer for Recording<'_> {
    fn needs_exact_bytes(&self) -> bool {
        self.trace.is_some()
    }

    fn wrote(&mut self, side: Role, bytes: &[u8]) {
        if let Some(trace) = &mut self.trace {
            trace.wrote(side, bytes);
        }
    }

    fn happened(&mut self, connection: &Connection, events: Vec<Event>) -> Result {
        if let Some(trace) = &mut self.trace {
            trace.derived(connection, &events);
        }
        let Some(key_log) = self.key_log else {
            return Ok(());
        };
        for event in &events {
            if let Event::Message {
                kind: MessageKind::ClientHello,
                encoded,
                ..
            } = event
            {
                self.client_random = hex::encode(encoded.get(CLIENT_RANDOM).unwrap_or_default());
            }
            if let Some((label, secret)) = logged_secret(event) {
                // One write for each line, so that processes can share the file.
                let secret = Zeroizing::new(hex::encode(secret.expose()));
                lock(key_log)
                    .write([label, " ", &self.client_random, " ", &secret, "\n"].concat())?;
            }
        }
        Ok(())
    }
}
