//! PQ-WireGuard on terms, which leave out `m2`, cookies and transport messages too.

mod backend;
mod configurations;
mod coq;
mod names;
mod proverif;
mod run;
mod steps;
mod tamarin;
mod view;

pub use backend::{EPHEMERAL, LONG_TERM, Terms, of_role, spk};
pub use configurations::Setting;
pub use names::names;
pub use run::{GREETED, HonestRun, KEYS, Stored, honest_run, trace_initiator, trace_responder};
pub use view::View;

use crate::core::TraceError;
use crate::print::GeneratedFile;

/// All files that are written from this specification.
pub fn files() -> Result<Vec<GeneratedFile>, TraceError> {
    let files = [
        proverif::files()?,
        tamarin::files()?,
        coq::files()?,
        vec![steps::file()?],
        // EasyCrypt
    ];
    Ok(files.concat())
}
