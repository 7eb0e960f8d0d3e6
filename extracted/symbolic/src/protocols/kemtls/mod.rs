//! KEMTLS on terms.

mod backend;
pub mod configurations;
mod coq;
pub mod easycrypt;
mod roles;
mod variant;

pub use backend::{Kemtls, identity, inputs_over};
pub use variant::Variant;

use super::tls::roles::honest_runs;
use super::tls::tamarin::Theories;
use super::tls::{Handshake, proverif, summaries, tamarin};
use super::{Protocol, Wanted};
use crate::core::TraceError;
use crate::core::mutation::Mutant;
use crate::print::GeneratedFile;

/// The specification, and what is printed from it.
pub const PROTOCOL: Protocol = Protocol {
    name: Kemtls::NAME,
    mutants: roles::mutants,
    honest_runs: honest_runs::<Kemtls>,
    printers: &[
        ("proverif", for_proverif),
        ("tamarin", for_tamarin),
        ("coq", |it, _| coq::files(it)),
        ("steps.json", |it, _| {
            let others = [("negotiation", &*roles::of_negotiation(it)?)];
            Ok(vec![summaries::steps::<Kemtls>(it, &others)?])
        }),
        ("flights.json", |it, _| {
            Ok(vec![summaries::flights::<Kemtls>(it)?])
        }),
        ("easycrypt", |it, _| easycrypt::files(it)),
    ],
};

type Files = Result<Vec<GeneratedFile>, TraceError>;

fn for_proverif(mutant: Option<&Mutant>, wanted: Wanted<'_>) -> Files {
    let mut others = Vec::new();
    if wanted.has("negotiation/") {
        others.push(("negotiation/".to_owned(), roles::of_negotiation(mutant)?));
    }
    others.extend(roles::of_hybrids(mutant, wanted)?);
    proverif::files::<Kemtls>(mutant, others, &[])
}

fn for_tamarin(mutant: Option<&Mutant>, wanted: Wanted<'_>) -> Files {
    let theories = Theories::<Kemtls> {
        no_precomp: &["BeforeC2", "!Certified"],
        actions: &[
            ("Peer", 2),
            ("Encapsulates", 2),
            ("FallsBack", 1),
            ("Renamed", 2),
            ("SendsCertificate", 2),
        ],
        others: roles::of_hybrids(mutant, wanted)?,
        judged: &Variant::ALL,
        whole: true,
    };
    tamarin::files(mutant, &theories)
}
