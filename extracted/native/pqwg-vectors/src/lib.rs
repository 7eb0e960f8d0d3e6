//! Test vectors for PQ-WireGuard, recorded from the specification. `docs/reference/vectors.md` has
//! the format.

mod check;
mod format;
mod generate;
mod names;
mod recorder;
mod run;

pub use check::check;
pub use generate::generate;
pub use kemproof_vector_files::{Error, Summary};

/// The text of `vectors/pq-wireguard.json`.
pub const COMMITTED: &str = include_str!("../../../../vectors/pq-wireguard.json");
