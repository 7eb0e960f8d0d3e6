//! Enrolment on terms. Requests and certificates have no encoding here, and a proof of possession
//! is ideal.

mod backend;
mod names;
mod proverif;
mod roles;
mod run;
mod tamarin;

pub use backend::{CA, Certificate, KEM, Terms};
pub use roles::Side;
pub use run::{PUBLISHES, Way, honest_run, trace};

use super::Protocol;

/// The specification, and what is printed from it.
pub const PROTOCOL: Protocol = Protocol {
    name: "enrolment",
    mutants: roles::mutants,
    honest_runs: roles::honest_runs,
    printers: &[
        ("proverif", |it, _| proverif::files(it)),
        ("tamarin", |it, _| tamarin::files(it)),
    ],
};
