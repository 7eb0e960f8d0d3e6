//! KEMTLS on terms.

mod backend;
pub mod configurations;
mod coq;
pub mod easycrypt;
mod hellos;
mod honest;
mod names;
mod proverif;
mod run;
mod steps;
mod tamarin;
mod variant;

pub use backend::{Inputs, KemKey, Terms, identity};
pub use honest::{HonestRun, honest_run};
pub use names::names;
pub use run::{EXPORTER, FALL_BACK, PEER, PEER_FINISHED, trace_client, trace_server};
pub use variant::{Variant, fallback, since_fallback};

use crate::core::TraceError;
use crate::print::GeneratedFile;

/// All files that are written from this specification.
pub fn files() -> Result<Vec<GeneratedFile>, TraceError> {
    let files = [
        proverif::files()?,
        tamarin::files()?,
        coq::files()?,
        vec![steps::file()?],
        easycrypt::files()?,
    ];
    Ok(files.concat())
}
