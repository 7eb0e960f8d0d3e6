//! For each specification: its primitives on terms, and the configurations that are traced.

pub mod kemtls;
pub mod pq_wireguard;

use crate::core::TraceError;
use crate::print::GeneratedFile;

/// All files that are written from the specifications.
pub fn files() -> Result<Vec<GeneratedFile>, TraceError> {
    Ok([kemtls::files()?, pq_wireguard::files()?].concat())
}
