//! What is wrong with a file, and where.

use std::path::{Path, PathBuf};
use std::{fmt, iter};

/// A file with more errors than this is hardly a peers file, so the rest are only counted.
const MAX_FINDINGS: usize = 1000;

/// A file that cannot be used. Its fields are those of the first error, and it shows one error a line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FileError {
    /// The file.
    pub path: PathBuf,
    /// The line, counted from 1, if one is at fault.
    pub line: Option<usize>,
    /// What is wrong.
    pub problem: String,
    further: Vec<FileError>,
}

impl FileError {
    /// Each error by itself, in the order of the file.
    pub fn all(&self) -> impl Iterator<Item = Self> {
        let first = Place {
            path: &self.path,
            line: self.line,
        };
        iter::once(first.error(&self.problem)).chain(self.further.iter().cloned())
    }
}

impl fmt::Display for FileError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.path.display())?;
        if let Some(line) = self.line {
            write!(f, ":{line}")?;
        }
        write!(f, ": {}", self.problem)?;
        (self.further.iter()).try_for_each(|error| write!(f, "\n{error}"))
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
            further: Vec::new(),
        }
    }
}

/// The errors of one file so far.
#[derive(Default)]
pub struct Findings {
    /// Each with its line of that file. The error itself may be in a key file that the line names.
    errors: Vec<(Option<usize>, FileError)>,
    left_out: usize,
}

impl Findings {
    pub fn add(&mut self, place: Place, error: FileError) {
        if self.errors.len() < MAX_FINDINGS {
            self.errors.push((place.line, error));
        } else {
            self.left_out += 1;
        }
    }

    /// Fails with the one that was found first.
    pub fn first(self) -> Result<(), FileError> {
        (self.errors.into_iter().next()).map_or(Ok(()), |(_, error)| Err(error))
    }

    /// Fails with all of them: by their lines, and then those of the whole file.
    pub fn all(mut self, path: &Path) -> Result<(), FileError> {
        (self.errors).sort_by_key(|(line, _)| line.unwrap_or(usize::MAX));
        let rest = (self.left_out > 0)
            .then(|| Place::file(path).error(format_args!("{} more errors", self.left_out)));
        let mut errors = self.errors.into_iter().map(|(_, error)| error).chain(rest);
        errors.next().map_or(Ok(()), |first| {
            let further = errors.collect();
            Err(FileError { further, ..first })
        })
    }
}
