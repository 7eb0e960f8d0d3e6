//! Standard input, and how a server shares it: each client gets all of it, or is told that it cannot.

use std::io::{self, IsTerminal};

use kemproof_program::input::{FileReader, InputFile, Piece, read_stream};
use kemtls::Alert;
use tokio::sync::mpsc::{Receiver, channel};
use tokio::sync::{Mutex, MutexGuard};
use tokio::task::spawn_blocking;

use crate::failure::{Result, failed};
use crate::link::Stop;

/// The channel is closed at the end of input.
type Chunks = Receiver<Result<Vec<u8>>>;

/// A server's standard input.
pub enum Input {
    /// Every client reads it for itself, from where it stood when the server began.
    File(InputFile),
    /// A pipe or the like can be read once. It is gone as soon as a client has taken a byte.
    Stream(Mutex<Option<Chunks>>),
    /// What is typed goes to the client that holds it.
    Terminal(Mutex<Chunks>),
}

/// What one connection sends.
pub enum Source<'a> {
    Nothing,
    File(Box<FileReader>),
    /// A stream that no client had taken when this one last looked.
    Unclaimed(&'a Mutex<Option<Chunks>>),
    Stream(Chunks),
    Terminal(MutexGuard<'a, Chunks>),
}

impl Input {
    pub fn open() -> Result<Self> {
        Ok(if let Some(file) = InputFile::open()? {
            Self::File(file)
        } else if io::stdin().is_terminal() {
            Self::Terminal(Mutex::new(chunks()?))
        } else {
            Self::Stream(Mutex::new(Some(chunks()?)))
        })
    }

    pub fn for_client(&self) -> Result<Source<'_>> {
        Ok(match self {
            Self::File(file) => Source::File(Box::new(file.reader()?)),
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
            Self::File(reader) => loop {
                let mut moved = reader.clone();
                let read = spawn_blocking(move || (moved.read(), moved));
                let piece;
                (piece, *reader) = read.await.map_err(failed)?;
                break match piece? {
                    Piece::Comparing => continue,
                    Piece::Data(chunk) => Some(Ok(chunk)),
                    Piece::End => None,
                    Piece::Changed => {
                        Some(Err(failed("standard input was changed while it was sent")))
                    }
                };
            },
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
    read_stream(move |chunk| {
        chunk
            .transpose()
            .is_some_and(|chunk| sender.blocking_send(chunk).is_ok())
    })?;
    Ok(receiver)
}

fn taken() -> Stop {
    Stop {
        alert: Alert::ACCESS_DENIED,
        failure: failed(
            "refused: standard input went to another client, and only a regular file can be sent again",
        ),
    }
}
