//! The folder of `--key-dir`: `NAME.1.psk`, then `NAME.2.psk` in its place, and so on.
//!
//! An old key would open the traffic that it once protected, so only each peer's latest is kept.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use kemproof_program::failure::{Result, bad_input};
use kemproof_program::files;
use pqwg::Secret;
use tempfile::NamedTempFile;

use crate::keys::write_key;

pub struct KeyFolder<'a> {
    path: &'a Path,
    /// For each peer, its name and the greatest number that a file of it has had.
    peers: Vec<(&'a str, u64)>,
}

impl<'a> KeyFolder<'a> {
    pub fn open(path: &'a Path, names: impl Iterator<Item = &'a str>) -> Result<Self> {
        let cannot = |error| files::cannot("write keys in", path, &error);
        fs::create_dir_all(path).map_err(cannot)?;
        NamedTempFile::new_in(path).map_err(cannot)?;
        let peers = names.map(|name| (name, 0)).collect();
        let mut folder = Self { path, peers };
        let present = folder.list()?;
        for peer in 0..folder.peers.len() {
            folder.note_numbers(peer, &present);
            folder.remove_older(peer, &present)?;
        }
        Ok(folder)
    }

    /// Writes a peer's new key, and only then removes the one before.
    pub fn write(&mut self, peer: usize, key: &Secret) -> Result<PathBuf> {
        let present = self.list()?;
        self.note_numbers(peer, &present);
        let (name, number) = &mut self.peers[peer];
        *number = number.checked_add(1).ok_or_else(|| {
            bad_input(format_args!("{name}.{number}.psk has the last number"))
                .within(self.path.display())
        })?;
        let path = self.path.join(format!("{name}.{number}.psk"));
        write_key(&path, key)?;
        self.remove_older(peer, &present)?;
        Ok(path)
    }

    /// The name and the number of each file that is called as this program calls a key.
    fn list(&self) -> Result<Vec<(String, u64)>> {
        let entries = fs::read_dir(self.path).and_then(Iterator::collect::<io::Result<Vec<_>>>);
        let entries = entries.map_err(|error| files::cannot("read", self.path, &error))?;
        let parts = |entry: fs::DirEntry| {
            let file = entry.file_name().into_string().ok()?;
            let (name, digits) = file.strip_suffix(".psk")?.rsplit_once('.')?;
            let number = digits.parse::<u64>().ok()?;
            (number > 0 && number.to_string() == digits).then(|| (name.to_owned(), number))
        };
        Ok(entries.into_iter().filter_map(parts).collect())
    }

    fn note_numbers(&mut self, peer: usize, present: &[(String, u64)]) {
        let (name, last) = &mut self.peers[peer];
        let own = present.iter().filter(|(owner, _)| owner == name);
        *last = own.map(|&(_, number)| number).fold(*last, u64::max);
    }

    fn remove_older(&self, peer: usize, present: &[(String, u64)]) -> Result {
        let (name, last) = self.peers[peer];
        for (owner, number) in present {
            let path = self.path.join(format!("{owner}.{number}.psk"));
            if owner == name
                && *number < last
                && let Err(error) = fs::remove_file(&path)
                && error.kind() != ErrorKind::NotFound
            {
                return Err(files::cannot("remove the old key", &path, &error));
            }
        }
        Ok(())
    }
}
