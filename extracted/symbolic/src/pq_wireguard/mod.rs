//! Runs the PQ-WireGuard specification on symbolic terms.
//!
//! Terms leave out the byte encoding, `m2`, cookies and transport messages.

mod backend;
pub mod coq;
mod event;
mod run;
pub mod tamarin;
mod term;

pub use backend::Terms;
pub use event::{Check, Entry, Event, Outcome};
pub use run::{HonestRun, Setting, honest_run};
pub use term::{Function, Kem, Kind, Name, Node, Term};

use crate::{GeneratedFile, TraceError};

/// All files that are written from this specification.
pub fn files() -> Result<Vec<GeneratedFile>, TraceError> {
    Ok([coq::files(), vec![tamarin::file()]].concat())
}
