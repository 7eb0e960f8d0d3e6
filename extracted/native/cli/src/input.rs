//! Standard input, and how a server shares it: each client gets all of it, or is told that it cannot.

use std::fs::{File, Metadata};
use std::io::{self, IsTerminal, Read, Seek, SeekFrom};
use std::sync::Arc;

use kemtls::Alert;
use tokio::sync::mpsc::{Receiver, channel};
use tokio::sync::{Mutex, MutexGuard};
use tokio::task::spawn_blocking;

use crate::console;
use crate::failure::{Failure, Result, bad_input, failed};
use crate::link::Stop;
use crate::runtime::lock;

const CHUNK_LEN: usize = 64 * 1024;

/// The channel is closed at the end of input.
type Chunks = Receiver<Result<Vec<u8>>>;
type SharedFile = Arc<std::sync::Mutex<File>>;

/// A server's standard input.
pub enum Input {
    /// Every client reads it for itself, from where it stood when the server began.
    File { file: SharedFile, start: u64 },
    /// A pipe or the like can be read once. It is gone as soon as a client has taken a byte.
    Stream(Mutex<Option<Chunks>>),
    /// What is typed goes to the client that holds it.
    Terminal(Mutex<Chunks>),
}

/// What one connection sends.
pub enum Source<'a> {
    Nothing,
    File {
        file: &'a SharedFile,
        position: u64,
        at_first: Box<Metadata>,
    },
    /// A stream that no client had taken when this one last looked.
    Unclaimed(&'a Mutex<Option<Chunks>>),
    Stream(Chunks),
    Terminal(MutexGuard<'a, Chunks>),
}

impl Input {
    pub fn open() -> Result<Self> {
        let mut file = standard_input().map_err(unreadable)?;
        Ok(if file.metadata().is_ok_and(|found| found.is_file()) {
            Self::File {
                start: file.stream_position().map_err(unreadable)?,
                file: Arc::new(file.into()),
            }
        } else if file.is_terminal() {
            Self::Terminal(Mutex::new(chunks()?))
        } else {
            Self::Stream(Mutex::new(Some(chunks()?)))
        })
    }

    pub fn for_client(&self) -> Result<Source<'_>> {
        Ok(match self {
            Self::File { file, start } => Source::File {
                file,
                position: *start,
                at_first: Box::new(lock(file).metadata().map_err(unreadable)?),
            },
            Self::Stream(stream) => Source::Unclaimed(stream),
            Self::Terminal(terminal) => terminal
                .try_lock()
                .map_or(Source::Nothing, Source::Terminal),
        })
    }
}

impl Source<'_> {
    /// All of standard input, for a process with one connection.
    pub fn whole() -> Result<Self> {
        chunks().map(Self::Stream)
    }

    /// Whether the source outlasts the connection, and is given up when the peer closes.
    pub fn ends_with_peer(&self) -> bool {
        matches!(self, Self::Terminal(_))
    }

    /// The next chunk, or none at the end of the whole input.
    pub async fn next(&mut self) -> std::result::Result<Option<Vec<u8>>, Stop> {
        let chunk = match self {
            Self::Nothing => None,
            Self::Stream(chunks) => chunks.recv().await,
            Self::Terminal(chunks) => chunks.recv().await,
            Self::File {
                file,
                position,
                at_first,
            } => {
                let (shared, from) = (Arc::clone(file), *position);
                let chunk = spawn_blocking(move || read_at(&mut lock(&shared), from));
                let chunk = chunk.await.map_err(failed)?.map_err(unreadable)?;
                *position += chunk.len() as u64;
                if chunk.is_empty() {
                    check_not_rewritten(&lock(file), at_first)?;
                }
                (!chunk.is_empty()).then_some(Ok(chunk))
            }
            Self::Unclaimed(stream) => {
                let mut stream = stream.lock().await;
                let first = stream.as_mut().ok_or_else(taken)?.recv().await;
                if let Some(chunks) = stream.take_if(|_| first.is_some()) {
                    *self = Self::Stream(chunks);
                }
                first
            }
        };
        Ok(chunk.transpose()?)
    }
}

fn chunks() -> Result<Chunks> {
    let (sender, receiver) = channel(1);
    console::read_input(move |chunk| sender.blocking_send(chunk).is_ok())?;
    Ok(receiver)
}

fn read_at(file: &mut File, position: u64) -> io::Result<Vec<u8>> {
    let mut chunk = Vec::with_capacity(CHUNK_LEN);
    file.seek(SeekFrom::Start(position))?;
    file.take(CHUNK_LEN as u64).read_to_end(&mut chunk)?;
    Ok(chunk)
}

/// A file may grow, as a log does. After any other change, what was sent is neither version.
fn check_not_rewritten(file: &File, at_first: &Metadata) -> Result {
    let now = file.metadata().map_err(unreadable)?;
    let untouched = now.len() == at_first.len() && now.modified().ok() == at_first.modified().ok();
    if untouched || now.len() > at_first.len() {
        Ok(())
    } else {
        Err(failed("standard input was changed while it was sent"))
    }
}

fn taken() -> Stop {
    Stop {
        alert: Alert::ACCESS_DENIED,
        failure: failed(
            "refused: standard input went to another client, and only a regular file can be sent again",
        ),
    }
}

fn unreadable(error: io::Error) -> Failure {
    bad_input(format_args!("cannot read standard input: {error}"))
}

#[cfg(unix)]
fn standard_input() -> io::Result<File> {
    use std::os::fd::AsFd;
    io::stdin().as_fd().try_clone_to_owned().map(File::from)
}

#[cfg(windows)]
fn standard_input() -> io::Result<File> {
    use std::os::windows::io::AsHandle;
    io::stdin().as_handle().try_clone_to_owned().map(File::from)
}
