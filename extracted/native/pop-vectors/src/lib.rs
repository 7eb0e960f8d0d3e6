//! Test vectors for verifiable generation, recorded from the specification.
//! `docs/reference/vectors.md` has the format.

mod check;
mod format;
mod generate;
mod run;

pub use check::{Summary, check, is_file_of_proofs};
pub use generate::generate;
pub use kemproof_vector_files::Error;
