//! The syntax of WireGuard's files, which the peers file and the key files share.
//!
//! Any text in a file may be a secret in the wrong place, so no error quotes any.

use std::fmt;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use base64ct::{Base64, Encoding};
use pqwg_spec::bytes::Secret;
use zeroize::Zeroizing;

const MAX_FILE_MIB: usize = 4;

/// A file that cannot be used.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FileError {
    /// The file.
    pub path: PathBuf,
    /// The line, counted from 1, if one is at fault.
    pub line: Option<usize>,
    /// What is wrong.
    pub problem: String,
}

impl fmt::Display for FileError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.path.display())?;
        if let Some(line) = self.line {
            write!(f, ":{line}")?;
        }
        write!(f, ": {}", self.problem)
    }
}

impl std::error::Error for FileError {}

/// A file, or a line of it.
#[derive(Clone, Copy)]
pub struct Place<'a> {
    pub path: &'a Path,
    pub line: Option<usize>,
}

impl<'a> Place<'a> {
    pub fn file(path: &'a Path) -> Self {
        Self { path, line: None }
    }

    pub fn error(self, problem: impl fmt::Display) -> FileError {
        FileError {
            path: self.path.to_owned(),
            line: self.line,
            problem: problem.to_string(),
        }
    }
}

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
}

impl<'a> Section<'a> {
    pub fn get(&self, key: &str) -> Option<Entry<'a>> {
        self.entries.iter().find(|entry| entry.key == key).copied()
    }

    pub fn require(&self, key: &str) -> Result<Entry<'a>, FileError> {
        let missing = || format!("this [{}] has no {key}", self.name);
        self.get(key).ok_or_else(|| self.place.error(missing()))
    }
}

/// The sections that a kind of file may have, each with its keys.
pub type Grammar = &'static [(&'static str, &'static [&'static str])];

/// The sections of a file. `check` sees each key and value first, and may refuse them in its own words.
pub fn parse<'a>(
    path: &'a Path,
    bytes: &'a [u8],
    grammar: Grammar,
    check: impl Fn(&str, &str) -> Result<(), String>,
) -> Result<Vec<Section<'a>>, FileError> {
    if bytes.contains(&0) {
        return Err(Place::file(path).error("it is UTF-16 or binary, and must be UTF-8 text"));
    }
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    let lines = (bytes.split(|&byte| byte == b'\n'))
        .map(|line| {
            &line[..line
                .iter()
                .rposition(|&b| b != b'\r')
                .map_or(0, |at| at + 1)]
        })
        .flat_map(|line| line.split(|&byte| byte == b'\r'));

    let mut sections: Vec<Section> = Vec::new();
    let mut keys: &[&str] = &[];
    for (line, number) in lines.zip(1..) {
        let place = Place {
            path,
            line: Some(number),
        };
        let text = content(line).ok_or_else(|| place.error("this line is not UTF-8"))?;
        if text.is_empty() {
            continue;
        }
        if let Some(name) = text.strip_prefix('[').and_then(|t| t.strip_suffix(']')) {
            let known = (grammar.iter()).find(|(known, _)| known.eq_ignore_ascii_case(name.trim()));
            let &(name, its_keys) = known.ok_or_else(|| place.error(expected_section(grammar)))?;
            keys = its_keys;
            sections.push(Section {
                place,
                name,
                entries: Vec::new(),
            });
            continue;
        }
        let section =
            (sections.last_mut()).ok_or_else(|| place.error(expected_section(grammar)))?;
        let (key, value) = (text.split_once('='))
            .ok_or_else(|| place.error("expected [Section] or Key = value"))?;
        let (key, value) = (key.trim(), value.trim());
        check(key, value).map_err(|problem| place.error(problem))?;
        let &key =
            (keys.iter().find(|known| known.eq_ignore_ascii_case(key))).ok_or_else(|| {
                let (name, keys) = (section.name, keys.join(", "));
                place.error(format_args!("unknown key; [{name}] takes {keys}"))
            })?;
        if section.get(key).is_some() {
            return Err(place.error(format_args!("a second {key} in this [{}]", section.name)));
        }
        if value.is_empty() {
            return Err(place.error(format_args!("{key} has no value")));
        }
        section.entries.push(Entry { place, key, value });
    }
    Ok(sections)
}

/// A line less its comment, which may be in any encoding.
fn content(line: &[u8]) -> Option<&str> {
    let before = line.split(|&byte| byte == b'#').next()?.trim_ascii();
    if before.starts_with(b";") {
        return Some("");
    }
    str::from_utf8(before).ok().map(str::trim)
}

fn expected_section(grammar: Grammar) -> String {
    let names: Vec<_> = grammar
        .iter()
        .map(|(name, _)| format!("[{name}]"))
        .collect();
    format!("expected {}", names.join(" or "))
}
