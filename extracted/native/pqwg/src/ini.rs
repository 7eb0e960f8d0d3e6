//! The syntax of WireGuard's files, which the peers file and the key files share.
//!
//! Any text in a file may be a secret in the wrong place, so no error quotes any.

use std::fmt;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use base64ct::{Base64, Encoding};
use encoding_rs::UTF_8;
use pqwg_spec::bytes::Secret;
use zeroize::Zeroizing;

use crate::file_error::{FileError, Findings, Place};

const MAX_FILE_MIB: usize = 4;

/// The bytes of a file, which are wiped on drop.
pub fn read(path: &Path) -> io::Result<Zeroizing<Vec<u8>>> {
    let limit = MAX_FILE_MIB << 20;
    let file = File::open(path)?;
    // A buffer that had to grow would leave a copy behind. A pipe has no length, but a secret is short.
    let expected = usize::try_from(file.metadata()?.len()).unwrap_or(limit);
    let mut bytes = Zeroizing::new(Vec::with_capacity(expected.clamp(1 << 16, limit) + 1));
    if file.take(limit as u64 + 1).read_to_end(&mut bytes)? > limit {
        let problem = format!("it is larger than the limit of {MAX_FILE_MIB} MiB");
        return Err(io::Error::other(problem));
    }
    Ok(bytes)
}

/// As [`read`], for a path that may be shown.
pub fn read_named(path: &Path) -> Result<Zeroizing<Vec<u8>>, FileError> {
    read(path).map_err(|error| Place::file(path).error(format_args!("cannot read it: {error}")))
}

/// The text of a file: UTF-8, or what its byte-order mark says. Bytes that are neither become U+FFFD.
pub fn decode(path: &Path, bytes: &[u8]) -> Result<Zeroizing<String>, FileError> {
    let text = Zeroizing::new(UTF_8.decode(bytes).0.into_owned());
    if text.contains('\0') {
        let problem = "it is binary, or UTF-16 with no byte-order mark; save it as UTF-8";
        return Err(Place::file(path).error(problem));
    }
    Ok(text)
}

/// A line `Key = value`.
#[derive(Clone, Copy)]
pub struct Entry<'a> {
    pub place: Place<'a>,
    pub key: &'static str,
    pub value: &'a str,
}

impl Entry<'_> {
    pub fn must_be(&self, what: impl fmt::Display) -> FileError {
        self.place
            .error(format_args!("{} must be {what}", self.key))
    }

    pub fn secret(&self) -> Result<Secret, FileError> {
        let mut bytes = Zeroizing::new([0; 32]);
        match Base64::decode(self.value, bytes.as_mut_slice()).map(<[u8]>::len) {
            Ok(32) => Ok(bytes.into()),
            _ => Err(self.must_be("32 bytes in base64, which are 44 characters")),
        }
    }
}

/// A line `[Name]`, with the entries under it.
pub struct Section<'a> {
    pub place: Place<'a>,
    pub name: &'static str,
    entries: Vec<Entry<'a>>,
    /// The keys of the lines that were refused. They do not count as missing too.
    refused: Vec<&'static str>,
}

impl<'a> Section<'a> {
    pub fn get(&self, key: &str) -> Option<Entry<'a>> {
        self.entries.iter().find(|entry| entry.key == key).copied()
    }

    pub fn require(&self, key: &str) -> Result<Entry<'a>, FileError> {
        let missing = || format!("this [{}] has no {key}", self.name);
        self.get(key).ok_or_else(|| self.place.error(missing()))
    }

    /// Whether a line with this key has had an error of its own.
    pub fn has_refused(&self, key: &str) -> bool {
        self.refused.contains(&key)
    }

    fn add(
        &mut self,
        place: Place<'a>,
        line: &'a str,
        keys: &[&'static str],
        check: impl Fn(&str, &str) -> Result<(), String>,
    ) -> Result<(), String> {
        if line.contains(char::REPLACEMENT_CHARACTER) {
            return Err("this line is not UTF-8".to_owned());
        }
        let (key, value) = (line.split_once('=')).ok_or("expected [Section] or Key = value")?;
        let (key, value) = (key.trim(), value.trim());
        check(key, value)?;
        let name = self.name;
        let key = find(keys, key)
            .ok_or_else(|| format!("unknown key; [{name}] takes {}", keys.join(", ")))?;
        if self.get(key).is_some() {
            return Err(format!("a second {key} in this [{name}]"));
        }
        if value.is_empty() {
            return Err(format!("{key} has no value"));
        }
        self.entries.push(Entry { place, key, value });
        Ok(())
    }
}

/// The sections that a kind of file may have, each with its keys.
pub type Grammar = &'static [(&'static str, &'static [&'static str])];

/// The sections of a file, less each line that has an error.
///
/// `check` sees each key and value first, and may refuse them in its own words.
pub fn parse<'a>(
    path: &'a Path,
    text: &'a str,
    grammar: Grammar,
    check: impl Fn(&str, &str) -> Result<(), String>,
    findings: &mut Findings,
) -> Vec<Section<'a>> {
    let lines = (text.split('\n')).flat_map(|line| line.trim_end_matches('\r').split('\r'));
    let mut sections: Vec<Section> = Vec::new();
    let mut keys: Option<&[&str]> = None;
    // The lines of an unknown section have no meaning, so they get one error together.
    let mut is_skipping = false;
    for (line, number) in lines.map(content).zip(1..) {
        let place = Place {
            path,
            line: Some(number),
        };
        if let Some(rest) = line.strip_prefix('[') {
            let name = rest.strip_suffix(']').unwrap_or_default().trim();
            let known = (grammar.iter()).find(|(known, _)| known.eq_ignore_ascii_case(name));
            (keys, is_skipping) = (known.map(|&(_, keys)| keys), known.is_none());
            match known {
                Some(&(name, _)) => sections.push(Section {
                    place,
                    name,
                    entries: Vec::new(),
                    refused: Vec::new(),
                }),
                None => findings.add(place, place.error(expected_section(grammar))),
            }
        } else if line.is_empty() || is_skipping {
            continue;
        } else if let (Some(section), Some(keys)) = (sections.last_mut(), keys) {
            if let Err(problem) = section.add(place, line, keys, &check) {
                let mut words = line.split(|c: char| !c.is_ascii_alphabetic());
                (section.refused).extend(words.next().and_then(|word| find(keys, word)));
                findings.add(place, place.error(problem));
            }
        } else {
            is_skipping = true;
            findings.add(place, place.error(expected_section(grammar)));
        }
    }
    sections
}

fn find(keys: &[&'static str], key: &str) -> Option<&'static str> {
    (keys.iter().copied()).find(|known| known.eq_ignore_ascii_case(key))
}

/// A line less its comment, which may be in any encoding.
fn content(line: &str) -> &str {
    let before = line.split('#').next().unwrap_or_default().trim();
    if before.starts_with(';') { "" } else { before }
}

fn expected_section(grammar: Grammar) -> String {
    let names: Vec<_> = grammar
        .iter()
        .map(|(name, _)| format!("[{name}]"))
        .collect();
    format!("expected {}", names.join(" or "))
}
