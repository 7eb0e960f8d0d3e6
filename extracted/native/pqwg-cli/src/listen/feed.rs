//! A listener's standard input. Each client gets all of it, or is told that it cannot.

use std::fs::{File, Metadata};
use std::io::{self, IsTerminal, Read, Seek, SeekFrom};

use kemproof_program::failure::{Failure, Result, bad_input};

use crate::frame::{MAX_SEGMENT, Segment};
use crate::input::Input;
use crate::stream::{Stream, WINDOW};
use crate::threads::Bell;

const SPENT: &str =
    "the listener's input went to another client, and only a regular file can be sent again";
const CHANGED: &str = "the listener's input was changed while it was sent";

/// A cause for which one client cannot be served, while the listener goes on.
pub type Served = std::result::Result<(), &'static str>;

pub enum Feed {
    /// Each client reads it for itself, from where it stood when the listener began.
    File { file: File, start: u64 },
    /// A pipe or the like belongs for good to the client that takes its first byte.
    Pipe { input: Input, is_taken: bool },
    /// What is typed goes to one client at a time, until that one's own input ends.
    Terminal { input: Input, is_held: bool },
}

/// What one client has had of the input.
#[derive(Default)]
pub struct Share {
    sent: u64,
    /// The file as it was before the first byte.
    at_first: Option<Metadata>,
    holds_terminal: bool,
}

impl Feed {
    pub fn open(bell: Bell) -> Result<Self> {
        let input = Input::new(bell);
        let file = standard_input().ok();
        Ok(
            match file.filter(|file| file.metadata().is_ok_and(|found| found.is_file())) {
                Some(mut file) => Self::File {
                    start: file.stream_position().map_err(unreadable)?,
                    file,
                },
                None if io::stdin().is_terminal() => Self::Terminal {
                    input,
                    is_held: false,
                },
                None => Self::Pipe {
                    input,
                    is_taken: false,
                },
            },
        )
    }

    /// Writes what there is for this client.
    pub fn fill(&mut self, stream: &mut Stream, share: &mut Share) -> Result<Served> {
        while stream.wants_input() {
            let segment = match self {
                Self::File { file, start } => {
                    match read(file, *start, share).map_err(unreadable)? {
                        None => return Ok(Err(CHANGED)),
                        segment => segment,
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

/// The client's next piece of a file. It may grow, as a log does. After any other change, what was
/// sent is neither version, and there is no end to give.
fn read(file: &mut File, start: u64, share: &mut Share) -> io::Result<Option<Segment>> {
    let at_first = match &share.at_first {
        Some(at_first) => at_first,
        None => share.at_first.insert(file.metadata()?),
    };
    let length = WINDOW * MAX_SEGMENT;
    let mut data = Vec::with_capacity(length);
    file.seek(SeekFrom::Start(start + share.sent))?;
    if file.take(length as u64).read_to_end(&mut data)? > 0 {
        return Ok(Some(Segment::Data(data)));
    }
    let now = file.metadata()?;
    let is_untouched =
        now.len() == at_first.len() && now.modified().ok() == at_first.modified().ok();
    Ok((is_untouched || now.len() > at_first.len()).then_some(Segment::End))
}

fn standard_input() -> io::Result<File> {
    #[cfg(not(windows))]
    let own = std::os::fd::AsFd::as_fd(&io::stdin()).try_clone_to_owned();
    #[cfg(windows)]
    let own = std::os::windows::io::AsHandle::as_handle(&io::stdin()).try_clone_to_owned();
    own.map(File::from)
}

fn unreadable(error: io::Error) -> Failure {
    bad_input(format_args!("cannot read standard input: {error}"))
}
