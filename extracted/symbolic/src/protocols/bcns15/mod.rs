//! BCNS15 on terms. Ring-LWE is a KEM here, and the models say how little it withstands.

mod backend;
mod configurations;
mod names;
mod proverif;
mod roles;
mod run;
mod tamarin;

pub use backend::{ECDH, HINT, RING, Terms};
pub use configurations::{Offer, Party};
pub use run::{CLIENT_ACCEPTS, DECAPSULATED, SERVER_ACCEPTS, SESSION, honest_run, trace};

use super::Protocol;

/// The specification, and what is printed from it.
pub const PROTOCOL: Protocol = Protocol {
    name: "bcns15",
    mutants: roles::mutants,
    honest_runs: roles::honest_runs,
    printers: &[
        ("proverif", |it, _| proverif::files(it)),
        ("tamarin", |it, _| tamarin::files(it)),
    ],
};
