//! PQ-WireGuard on terms, which leave out `m2`, cookies and transport messages too.

mod backend;
mod configurations;
mod coq;
mod easycrypt;
mod mutants;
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

use super::Protocol;

/// The specification, and what is printed from it.
pub const PROTOCOL: Protocol = Protocol {
    name: "pq-wireguard",
    mutants: mutants::mutants,
    honest_runs: mutants::honest_runs,
    printers: &[
        ("proverif", |it, _| proverif::files(it)),
        ("tamarin", |it, _| tamarin::files(it)),
        ("coq", |it, _| coq::files(it)),
        ("steps.json", |it, _| Ok(vec![steps::file(it)?])),
        ("easycrypt", |it, _| easycrypt::files(it)),
    ],
};
