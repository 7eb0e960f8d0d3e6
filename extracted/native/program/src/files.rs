//! Reading and creating files, with errors that name them.

use std::fs::{self, File, OpenOptions};
use std::io::{self, ErrorKind, Read, Write};
use std::path::Path;

use encoding_rs::UTF_8;

use crate::failure::{Failure, Result, bad_input};

/// The most that a trace or a file of vectors may hold.
const MAX_TEXT_MIB: u64 = 64;

/// The whole of a text file: UTF-8, or what its byte-order mark says.
pub fn read_text(path: &Path) -> Result<String> {
    let limit = MAX_TEXT_MIB << 20;
    let mut bytes = Vec::new();
    let read = File::open(path).and_then(|file| file.take(limit + 1).read_to_end(&mut bytes));
    let count = read.map_err(|error| cannot("read", path, &error))?;
    if count as u64 > limit {
        let cause = format!("the file is larger than the limit of {MAX_TEXT_MIB} MiB");
        return Err(bad_input(cause).within(path.display()));
    }
    match UTF_8.decode(&bytes) {
        (text, _, false) => Ok(text.into_owned()),
        (_, encoding, true) => {
            let cause = format!("the file is not {} text", encoding.name());
            Err(bad_input(cause).within(path.display()))
        }
    }
}

/// Options under which a new file is readable by its owner alone.
pub fn private() -> OpenOptions {
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options
}

/// Opens a file that must not exist yet.
pub fn create_new(path: &Path, mut options: OpenOptions) -> Result<File> {
    options
        .write(true)
        .create_new(true)
        .open(path)
        .map_err(|error| match error.kind() {
            ErrorKind::AlreadyExists => exists(path),
            _ => cannot("write", path, &error),
        })
}

/// Writes a file that must not exist yet.
pub fn write_new(path: &Path, options: OpenOptions, contents: &[u8]) -> Result {
    let written = create_new(path, options)?.write_all(contents);
    written.map_err(|error| {
        // Half a file would stand in the way of the next attempt.
        let _ = fs::remove_file(path);
        cannot("write", path, &error)
    })
}

/// The refusal to overwrite a file.
pub fn exists(path: &Path) -> Failure {
    bad_input(format_args!(
        "{} already exists; nothing was written",
        path.display()
    ))
}

/// The failure to do something to a file.
pub fn cannot(verb: &str, path: &Path, error: &io::Error) -> Failure {
    bad_input(format_args!("cannot {verb} {}: {error}", path.display()))
}
