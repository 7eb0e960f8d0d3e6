//! For each specification: its primitives on terms, and the configurations that are traced.

pub mod bcns15;
pub mod enrolment;
pub mod kemtls;
pub mod pq_wireguard;
pub mod tls;
pub mod tls13;

use crate::core::mutation::{Mutant, completes};
use crate::core::{Path, TraceError};
use crate::print::{self, GeneratedFile};

/// One specification. Where a function takes a mutant, none stands for the specification itself.
#[derive(Clone, Copy)]
pub struct Protocol {
    /// Its name, as in the paths of its files.
    pub name: &'static str,
    /// All of its mutants.
    pub mutants: fn() -> Result<Vec<Mutant>, TraceError>,
    /// Both sides of an honest run in each of its variants.
    pub honest_runs: fn(Option<&Mutant>) -> HonestRuns,
    printers: &'static [Printer],
}

type HonestRuns = Result<Vec<[Path; 2]>, TraceError>;

/// What writes the files whose paths have this part.
type Printer = (
    &'static str,
    fn(Option<&Mutant>, Wanted<'_>) -> Result<Vec<GeneratedFile>, TraceError>,
);

/// The paths of the files to print, or none for all.
#[derive(Clone, Copy, Debug, Default)]
pub struct Wanted<'a>(pub Option<&'a [String]>);

impl Wanted<'_> {
    fn has(self, part: &str) -> bool {
        self.0
            .is_none_or(|all| all.iter().any(|it| it.contains(part)))
    }
}

/// Every specification.
pub const ALL: [Protocol; 5] = [
    kemtls::PROTOCOL,
    pq_wireguard::PROTOCOL,
    enrolment::PROTOCOL,
    tls13::PROTOCOL,
    bcns15::PROTOCOL,
];

impl Protocol {
    /// The wanted files of the specification, or of a mutant of it.
    pub fn files(
        self,
        mutant: Option<&Mutant>,
        wanted: Wanted<'_>,
    ) -> Result<Vec<GeneratedFile>, TraceError> {
        if let Some(cause) = mutant.and_then(Mutant::obstacle) {
            return Err(TraceError::NoTrees(cause));
        }
        let mut files = Vec::new();
        for (_, print) in self.printers.iter().filter(|(part, _)| wanted.has(part)) {
            files.extend(print(mutant, wanted)?);
        }
        files.retain(|file| wanted.0.is_none_or(|all| all.contains(&file.path)));
        Ok(files)
    }

    fn list_of_mutants(self) -> Result<GeneratedFile, TraceError> {
        print::mutants::file(self.name, &(self.mutants)()?, |mutant| {
            Ok((self.honest_runs)(Some(mutant))?.iter().all(completes))
        })
    }
}

/// All files that are written from the specifications.
pub fn files() -> Result<Vec<GeneratedFile>, TraceError> {
    let mut files = Vec::new();
    for protocol in ALL {
        files.extend(protocol.files(None, Wanted::default())?);
        files.push(protocol.list_of_mutants()?);
    }
    Ok(files)
}
