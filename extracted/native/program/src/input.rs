//! Standard input: as a stream that is read once, or as a file that every client reads for itself.

use std::fs::{File, Metadata};
use std::hash::{DefaultHasher, Hasher};
use std::io::{self, ErrorKind, Read, Seek, SeekFrom};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::SystemTime;

use crate::failure::{Failure, Result, bad_input, failed};

const CHUNK_LEN: usize = 64 * 1024;

/// Reads standard input on a thread of its own, since a blocked read cannot be called off. `take`
/// gets each chunk and then none for the end, and says whether it wants more.
pub fn read_stream(
    mut take: impl FnMut(Result<Option<Vec<u8>>>) -> bool + Send + 'static,
) -> Result {
    let read_all = move || {
        let mut buffer = vec![0; CHUNK_LEN];
        loop {
            let chunk = match io::stdin().read(&mut buffer) {
                Ok(count) => Ok((count > 0).then(|| buffer[..count].to_vec())),
                Err(error) if error.kind() == ErrorKind::Interrupted => continue,
                Err(error) => Err(unreadable(error)),
            };
            let is_last = !matches!(chunk, Ok(Some(_)));
            if !take(chunk) || is_last {
                return;
            }
        }
    };
    let thread = thread::Builder::new().spawn(read_all);
    thread.map(drop).map_err(failed)
}

/// A regular file on standard input, from where it stood when it was opened.
#[derive(Clone)]
pub struct InputFile {
    file: Arc<Mutex<File>>,
    start: u64,
}

/// One client's way through the file.
#[derive(Clone)]
pub struct FileReader {
    input: InputFile,
    at_first: (u64, Option<SystemTime>),
    offset: u64,
    /// Of all that was read. It tells a file that has grown from a longer one written over it.
    digest: DefaultHasher,
    /// How far a file that has grown is read a second time, and the digest of that.
    again: Option<(u64, DefaultHasher)>,
}

/// What a file has next.
pub enum Piece {
    /// At least one byte.
    Data(Vec<u8>),
    /// Nothing yet, as the file has grown and one piece of it was compared. Ask again.
    Comparing,
    /// The end of the whole file. It may have grown, as a log does.
    End,
    /// An end after any other change, so that what was read is neither version.
    Changed,
}

impl InputFile {
    /// None if standard input is anything else.
    pub fn open() -> Result<Option<Self>> {
        #[cfg(not(windows))]
        let own = std::os::fd::AsFd::as_fd(&io::stdin()).try_clone_to_owned();
        #[cfg(windows)]
        let own = std::os::windows::io::AsHandle::as_handle(&io::stdin()).try_clone_to_owned();
        let mut file = File::from(own.map_err(unreadable)?);
        if !file.metadata().is_ok_and(|found| found.is_file()) {
            return Ok(None);
        }
        Ok(Some(Self {
            start: file.stream_position().map_err(unreadable)?,
            file: Arc::new(file.into()),
        }))
    }

    /// For a new client.
    pub fn reader(&self) -> Result<FileReader> {
        Ok(FileReader {
            input: self.clone(),
            at_first: version(&self.lock().metadata().map_err(unreadable)?),
            offset: 0,
            digest: DefaultHasher::new(),
            again: None,
        })
    }

    fn read_at(&self, offset: u64, most: u64) -> Result<Vec<u8>> {
        let mut file = self.lock();
        let mut chunk = Vec::with_capacity(CHUNK_LEN);
        file.seek(SeekFrom::Start(self.start + offset))
            .and_then(|_| {
                (&*file)
                    .take(most.min(CHUNK_LEN as u64))
                    .read_to_end(&mut chunk)
            })
            .map_err(unreadable)?;
        Ok(chunk)
    }

    fn lock(&self) -> MutexGuard<'_, File> {
        self.file.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl FileReader {
    /// What follows all that was read so far. One call reads at most one chunk.
    pub fn read(&mut self) -> Result<Piece> {
        if let Some((offset, digest)) = self.again.take() {
            return self.compare(offset, digest);
        }
        let chunk = self.input.read_at(self.offset, u64::MAX)?;
        if !chunk.is_empty() {
            self.offset += chunk.len() as u64;
            self.digest.write(&chunk);
            return Ok(Piece::Data(chunk));
        }
        let now = version(&self.input.lock().metadata().map_err(unreadable)?);
        if now.0 > self.at_first.0 {
            return self.compare(0, DefaultHasher::new());
        }
        Ok(end(now == self.at_first))
    }

    fn compare(&mut self, offset: u64, mut digest: DefaultHasher) -> Result<Piece> {
        let chunk = self.input.read_at(offset, self.offset - offset)?;
        if chunk.is_empty() {
            return Ok(end(digest.finish() == self.digest.finish()));
        }
        digest.write(&chunk);
        self.again = Some((offset + chunk.len() as u64, digest));
        Ok(Piece::Comparing)
    }
}

fn end(is_whole: bool) -> Piece {
    if is_whole { Piece::End } else { Piece::Changed }
}

/// The length, and the time of the last change.
fn version(metadata: &Metadata) -> (u64, Option<SystemTime>) {
    (metadata.len(), metadata.modified().ok())
}

fn unreadable(error: io::Error) -> Failure {
    bad_input(format_args!("cannot read standard input: {error}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Whether a client that has had the old file gets its end, once the new one is written over
    /// it, and in how many pieces that is decided.
    fn ends_whole(name: &str, old: &[u8], new: &[u8]) -> (bool, usize) {
        let path = std::env::temp_dir().join(format!("kemproof-{}-{name}", std::process::id()));
        std::fs::write(&path, old).unwrap();
        let file = Arc::new(File::open(&path).unwrap().into());
        let mut reader = InputFile { file, start: 0 }.reader().unwrap();
        assert!(matches!(reader.read().unwrap(), Piece::Data(data) if data == old));
        std::fs::write(&path, new).unwrap();
        let mut compared = 0;
        let is_whole = loop {
            match reader.read().unwrap() {
                Piece::Data(_) => {}
                Piece::Comparing => compared += 1,
                end => break matches!(end, Piece::End),
            }
        };
        std::fs::remove_file(path).unwrap();
        (is_whole, compared)
    }

    #[test]
    fn a_longer_file_is_whole_only_if_it_starts_with_what_was_read() {
        assert_eq!(ends_whole("grown", b"one", b"one, two"), (true, 1));
        assert_eq!(ends_whole("rewritten", b"one", b"two, three"), (false, 1));
        let long = vec![7; 2 * CHUNK_LEN + 1];
        assert_eq!(ends_whole("long", &long[..3], &long), (true, 3));
    }
}
