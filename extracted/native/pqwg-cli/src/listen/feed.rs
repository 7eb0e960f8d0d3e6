//! A listener's standard input. Each client gets all of it, or is told that it cannot.

use std::io::{self, IsTerminal};

use kemproof_program::failure::Result;
use kemproof_program::input::{FileReader, InputFile, Piece};

use crate::frame::Segment;
use crate::input::Input;
use crate::stream::Stream;
use crate::threads::Bell;

const SPENT: &str =
    "the listener's input went to another client, and only a regular file can be sent again";
const CHANGED: &str = "the listener's input was changed while it was sent";

/// A cause for which one client cannot be served, while the listener goes on.
pub type Served = std::result::Result<(), &'static str>;

pub enum Feed {
    /// Each client reads it for itself, from where it stood when the listener began.
    File(InputFile, Bell),
    /// A pipe or the like belongs for good to the client that takes its first byte.
    Pipe { input: Input, is_taken: bool },
    /// What is typed goes to one client at a time, until that one's own input ends.
    Terminal { input: Input, is_held: bool },
}

/// What one client has had of the input.
#[derive(Default)]
pub struct Share {
    sent: u64,
    reader: Option<FileReader>,
    holds_terminal: bool,
}

impl Feed {
    pub fn open(bell: Bell) -> Result<Self> {
        let input = Input::new(bell.clone());
        Ok(match InputFile::open()? {
            Some(file) => Self::File(file, bell),
            None if io::stdin().is_terminal() => Self::Terminal {
                input,
                is_held: false,
            },
            None => Self::Pipe {
                input,
                is_taken: false,
            },
        })
    }

    /// Writes what there is for this client.
    pub fn fill(&mut self, stream: &mut Stream, share: &mut Share) -> Result<Served> {
        while stream.wants_input() {
            let segment = match self {
                Self::File(file, bell) => {
                    let reader = match &mut share.reader {
                        Some(reader) => reader,
                        None => share.reader.insert(file.reader()?),
                    };
                    match reader.read()? {
                        Piece::Data(data) => Some(Segment::Data(data)),
                        Piece::Comparing => {
                            // The other clients get their turn, and this one the next at once.
                            bell.ring();
                            None
                        }
                        Piece::End => Some(Segment::End),
                        Piece::Changed => return Ok(Err(CHANGED)),
                    }
                }
                Self::Pipe { is_taken: true, .. } if share.sent == 0 => return Ok(Err(SPENT)),
                Self::Pipe { input, is_taken } => {
                    let segment = input.take()?;
                    *is_taken |= matches!(segment, Some(Segment::Data(_)));
                    segment
                }
                Self::Terminal { is_held: true, .. } if !share.holds_terminal => Some(Segment::End),
                Self::Terminal { .. } if stream.has_read_all() => Some(Segment::End),
                Self::Terminal { input, is_held } => {
                    (*is_held, share.holds_terminal) = (true, true);
                    input.take()?
                }
            };
            let Some(segment) = segment else {
                break;
            };
            match &segment {
                Segment::Data(data) => share.sent += data.len() as u64,
                Segment::End => self.release(share),
            }
            stream.write(segment);
        }
        Ok(Ok(()))
    }

    /// This client takes no more.
    pub fn release(&mut self, share: &mut Share) {
        if let Self::Terminal { is_held, .. } = self
            && std::mem::take(&mut share.holds_terminal)
        {
            *is_held = false;
        }
    }
}
