//! One printer for each prover. A printer takes roles, and knows no protocol.

pub mod chart_names;
pub mod coq;
pub mod easycrypt;
pub mod flights;
pub mod mutants;
pub mod proverif;
pub mod steps;
pub mod tamarin;

/// How each generated file begins.
pub const NOTICE: &str = "Written by `make extract` from hacspec/. Do not edit.";

/// A file that is drawn from the specification.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct GeneratedFile {
    /// Its path from the root of the checkout.
    pub path: String,
    /// Its content.
    pub text: String,
}
