//! The file of a pending enrolment, which serves once.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Seek, Write};
use std::path::Path;

use kemtls::pki::{MAX_FILE_LEN, parse_object};
use kemtls_enrolment::Pending;
use zeroize::Zeroizing;

use crate::console;
use crate::failure::{Result, bad_input, failed};
use crate::files::cannot;

/// It is locked while this lives, so another issuer waits, and then finds it empty.
pub struct StateFile<'a> {
    path: &'a Path,
    file: File,
    contents: Zeroizing<Vec<u8>>,
}

impl<'a> StateFile<'a> {
    pub fn open(path: &'a Path) -> Result<(Self, Pending)> {
        let spent = |how| {
            failed(format_args!(
                "{} {how}; a state serves once",
                path.display()
            ))
        };
        let unreadable = |error| cannot("read", path, &error);
        let file = match File::options().read(true).write(true).open(path) {
            Err(error) if error.kind() == ErrorKind::NotFound => {
                return Err(spent("does not exist"));
            }
            opened => opened.map_err(|error| cannot("open", path, &error))?,
        };
        if let Some(fault) = fault(&file.metadata().map_err(unreadable)?) {
            return Err(bad_input(format_args!("{} {fault}", path.display())));
        }
        file.lock().map_err(|error| cannot("lock", path, &error))?;
        let mut contents = Zeroizing::new(Vec::with_capacity(MAX_FILE_LEN + 1));
        let read = (&file)
            .take(MAX_FILE_LEN as u64 + 1)
            .read_to_end(&mut contents);
        if read.map_err(unreadable)? == 0 {
            return Err(spent("has been used"));
        }
        let pending = parse_object(&contents, Pending::LABEL)
            .map_err(bad_input)
            .and_then(|der| Pending::from_der(&der).map_err(bad_input))
            .map_err(|failure| failure.within(path.display()))?;
        Ok((
            Self {
                path,
                file,
                contents,
            },
            pending,
        ))
    }

    /// Empties the state before `publish` runs, so that no crash lets it serve twice. If `publish`
    /// fails, the state is put back.
    pub fn spend(mut self, publish: impl FnOnce() -> Result) -> Result {
        let emptied = self.file.set_len(0).and_then(|()| self.file.sync_all());
        emptied.map_err(|error| cannot("write", self.path, &error))?;
        let published = publish();
        let (verb, tidied) = match published {
            Ok(()) => ("remove", fs::remove_file(self.path)),
            Err(_) => ("restore", self.restore()),
        };
        if let Err(error) = tidied {
            console::status(format_args!("warning: {}", cannot(verb, self.path, &error)));
        }
        published
    }

    fn restore(&mut self) -> io::Result<()> {
        self.file.rewind()?;
        self.file.write_all(&self.contents)?;
        self.file.sync_all()
    }
}

/// Why a file cannot be trusted as a state. Whoever reads one can answer it, and whoever writes
/// one can have any key certified.
fn fault(found: &fs::Metadata) -> Option<&'static str> {
    if !found.is_file() {
        return Some("is not a regular file");
    }
    #[cfg(unix)]
    {
        use std::os::unix::fs::MetadataExt;

        if found.mode() & 0o066 != 0 {
            return Some(
                "can be read or written by others, so it proves nothing; make a new challenge",
            );
        }
        if found.uid() != rustix::process::geteuid().as_raw() {
            return Some("belongs to another user");
        }
    }
    None
}
