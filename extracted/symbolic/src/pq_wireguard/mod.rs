//! Runs the PQ-WireGuard specification on symbolic terms.
//!
//! Terms leave out the byte encoding, `m2`, cookies and transport messages.

mod backend;
pub mod coq;
mod event;
mod proverif;
mod run;
pub mod tamarin;
mod term;
mod tracer;

pub use backend::Terms;
pub use event::{Check, Ending, Entry, Event, Outcome, Tree};
pub use run::{HonestRun, Setting, honest_run};
pub use term::{Function, Kem, Kind, Name, Node, Term};
pub use tracer::{Stored, trace_initiator, trace_responder};

use crate::{GeneratedFile, TraceError};

/// All files that are written from this specification.
pub fn files() -> Result<Vec<GeneratedFile>, TraceError> {
    let mut files = proverif::files()?;
    files.extend(coq::files());
    files.push(tamarin::file());
    Ok(files)
}
