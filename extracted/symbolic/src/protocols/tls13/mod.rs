//! TLS 1.3 with a KEM and signatures, on terms.

mod backend;
mod variant;

pub use backend::Tls13;
use tls13_spec::algorithms::Scheme;
pub use variant::Variant;

use super::Protocol;
use super::tls::roles::{self, Roles};
use super::tls::tamarin::Theories;
use super::tls::{Handshake, proverif, summaries, tamarin};
use crate::core::message::choices;

/// The specification, and what is printed from it.
pub const PROTOCOL: Protocol = Protocol {
    name: Tls13::NAME,
    mutants: || {
        Ok(roles::mutants::<Tls13>(&[Roles::of_variants::<Tls13>(
            None,
        )?]))
    },
    honest_runs: roles::honest_runs::<Tls13>,
    printers: &[
        ("proverif", |it, _| {
            let schemes = ("Signature schemes.", &[choices::<Scheme>()][..]);
            proverif::files::<Tls13>(it, Vec::new(), &[schemes])
        }),
        ("tamarin", |it, _| tamarin::files(it, &THEORIES)),
        ("steps.json", |it, _| {
            Ok(vec![summaries::steps::<Tls13>(it, &[])?])
        }),
        ("flights.json", |it, _| {
            Ok(vec![summaries::flights::<Tls13>(it)?])
        }),
    ],
};

/// It is judged only as the control of KEMTLS's deniability.
const THEORIES: Theories<'_, Tls13> = Theories {
    no_precomp: &["!Certified"],
    actions: &[("Peer", 2), ("Encapsulates", 2), ("SendsCertificate", 2)],
    others: Vec::new(),
    judged: &[Variant::Sauth],
    whole: false,
};
