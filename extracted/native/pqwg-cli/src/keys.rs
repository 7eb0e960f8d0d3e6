//! `pqwg genkey` and `pqwg pubkey`, and the files of agreed keys. No file is ever overwritten.

use std::fs::File;
use std::io::{self, ErrorKind, Write};
use std::path::Path;

use kemproof_program::failure::{Result, bad_input, failed};
use kemproof_program::{console, files};
use pqwg::{Identity, Secret, encode_key, fingerprint, public_key_file};
use tempfile::NamedTempFile;
use zeroize::Zeroizing;

pub fn generate(path: &Path) -> Result {
    if is_standard_output(path) {
        return Err(bad_input("a secret key needs a file; name one"));
    }
    check_new(path)?;
    let identity = Identity::generate().map_err(failed)?;
    write_secret(path, &identity.secret_key_file())?;
    let (path, fingerprint) = (path.display(), fingerprint(identity.public_key()));
    console::status(format_args!("wrote {path}, with fingerprint {fingerprint}"));
    Ok(())
}

pub fn publish(path: &Path, out: Option<&Path>) -> Result {
    let text = public_key_file(Identity::load(path).map_err(bad_input)?.public_key());
    match out.filter(|out| !is_standard_output(out)) {
        Some(out) => files::write_new(out, File::options(), text.as_bytes()),
        None => console::write(text.as_bytes()),
    }
}

/// Where `connect` writes its key.
pub struct KeyOut<'a>(Option<&'a Path>);

impl<'a> KeyOut<'a> {
    /// This comes before the handshake, after which the peer would have a key that this side lost.
    pub fn prepare(path: &'a Path) -> Result<Self> {
        if is_standard_output(path) {
            return Ok(Self(None));
        }
        check_new(path).map(|()| Self(Some(path)))
    }

    pub fn write(&self, key: &Secret) -> Result {
        match self.0 {
            Some(path) => write_key(path, key),
            None => console::write(line(key).as_bytes()),
        }
    }
}

/// Writes an agreed key to a new file.
pub fn write_key(path: &Path, key: &Secret) -> Result {
    write_secret(path, &line(key))
}

fn is_standard_output(path: &Path) -> bool {
    path == Path::new("-")
}

fn line(key: &Secret) -> Zeroizing<String> {
    Zeroizing::new([&encode_key(key), "\n"].concat())
}

fn check_new(path: &Path) -> Result {
    match path.symlink_metadata() {
        Ok(_) => Err(files::exists(path)),
        Err(error) if error.kind() != ErrorKind::NotFound => {
            Err(files::cannot("write", path, &error))
        }
        Err(_) if path.to_string_lossy().ends_with(std::path::is_separator) => {
            Err(bad_input("this names a folder, not a file").within(path.display()))
        }
        Err(_) => beside(path).map(drop),
    }
}

/// A file of mode 0600 in the folder of `path`, which is removed on drop.
fn beside(path: &Path) -> Result<NamedTempFile> {
    let folder = path.parent().unwrap_or(Path::new(""));
    // The whole error would name the temporary file.
    NamedTempFile::new_in(Path::new(".").join(folder)).map_err(|error| {
        let cause = match error.kind() {
            ErrorKind::NotFound => io::Error::other("its folder does not exist"),
            kind => kind.into(),
        };
        files::cannot("write", path, &cause)
    })
}

/// The file appears whole: `wg` takes an empty one as an order to use no pre-shared key.
fn write_secret(path: &Path, text: &str) -> Result {
    let cannot = |error: io::Error| match error.kind() {
        ErrorKind::AlreadyExists => files::exists(path),
        _ => files::cannot("write", path, &error),
    };
    let mut file = beside(path)?;
    file.write_all(text.as_bytes()).map_err(cannot)?;
    file.as_file().sync_all().map_err(cannot)?;
    let kept = file.persist_noclobber(path);
    kept.map(drop).map_err(|refusal| cannot(refusal.error))
}
