//! The runs of each variant, for the summaries of their steps and of their flights.

use tls_spec::handshake::Role as Side;

use super::configurations::honest_parties;
use super::roles::Roles;
use super::{Handshake, HonestRun, Variant, fallback};
use crate::core::mutation::Mutant;
use crate::core::{Path, TraceError, intern};
use crate::print::GeneratedFile;
use crate::print::flights::{self, Sender};
use crate::print::steps::{self, Runs, complete_runs};

/// When each side of an honest run accepts each stage, and may send data.
pub fn flights<H: Handshake>(mutant: Option<&Mutant>) -> Result<GeneratedFile, TraceError> {
    let mut runs = Vec::new();
    for variant in H::Variant::ALL {
        let HonestRun { client, server } = HonestRun::of::<H>(variant, mutant)?;
        let (_, settings) = honest_parties::<H>(variant);
        let sender = |role, side: Side, path, waits| Sender {
            role,
            path,
            data_key: intern(format!("{:?}", side.application_key())),
            waits,
        };
        let waits = !H::server_sends_early(&H::server(&settings));
        let sides = [
            sender("client", Side::Client, client, false),
            sender("server", Side::Server, server, waits),
        ];
        runs.push((variant.to_string(), sides));
    }
    Ok(flights::file(H::NAME, &runs))
}

/// Beside the four variants, it has the runs that fall back and those of the other models.
pub fn steps<H: Handshake>(
    mutant: Option<&Mutant>,
    others: &[(&str, &Roles)],
) -> Result<GeneratedFile, TraceError> {
    let mut runs = Vec::new();
    let mut add = |variant: &str, sides: &Sides, completes, keep: &dyn Fn(&Path) -> bool| {
        runs.extend(sides.iter().map(|(role, paths)| {
            Runs {
                variant: variant.to_owned(),
                role: (*role).to_owned(),
                paths: paths
                    .iter()
                    .filter(|(_, path)| keep(path))
                    .cloned()
                    .collect(),
                completes,
            }
        }));
    };
    let sides = complete_paths(&*Roles::of_variants::<H>(mutant)?);
    let mut smallest_first = H::Variant::ALL;
    smallest_first.sort_by_key(|it| it.is_mutual());
    for variant in smallest_first {
        let honest = HonestRun::of::<H>(variant, mutant)?;
        let completes = honest.client.is_complete() && honest.server.is_complete();
        add(&variant.to_string(), &sides, completes, &|path| {
            H::Variant::of(path) == Some(variant) && fallback(path).is_none()
        });
    }
    add("fallback", &sides, true, &|path| fallback(path).is_some());
    for (name, roles) in others {
        add(name, &complete_paths(roles), true, &|_| true);
    }
    Ok(steps::file(H::NAME, &runs))
}

type Sides = [(&'static str, Vec<(String, Path)>); 2];

fn complete_paths(all: &Roles) -> Sides {
    [
        ("client", complete_runs(&all.clients)),
        ("server", complete_runs(&all.servers)),
    ]
}
