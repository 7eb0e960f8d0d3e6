//! KEMTLS's runs by variant, for the summary of its steps.

use super::{HonestRun, Roles, Variant, fallback};
use crate::core::mutation::Mutant;
use crate::core::{Path, TraceError};
use crate::print::GeneratedFile;
use crate::print::steps::{self, Runs, complete_runs};

/// Beside the four variants, it has the runs that fall back and those of the model of negotiation.
pub fn file(mutant: Option<&Mutant>) -> Result<GeneratedFile, TraceError> {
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
    let sides = complete_paths(&*Roles::of_variants(mutant)?);
    for variant in [
        Variant::Sauth,
        Variant::PdkSauth,
        Variant::Mutual,
        Variant::PdkMutual,
    ] {
        let honest = HonestRun::of(variant, mutant)?;
        let completes = honest.client.is_complete() && honest.server.is_complete();
        add(&variant.to_string(), &sides, completes, &|path| {
            Variant::of(path) == Some(variant) && fallback(path).is_none()
        });
    }
    add("fallback", &sides, true, &|path| fallback(path).is_some());
    add(
        "negotiation",
        &complete_paths(&*Roles::of_negotiation(mutant)?),
        true,
        &|_| true,
    );
    Ok(steps::file("kemtls", &runs))
}

type Sides = [(&'static str, Vec<(String, Path)>); 2];

fn complete_paths(all: &Roles) -> Sides {
    [
        ("client", complete_runs(&all.clients)),
        ("server", complete_runs(&all.servers)),
    ]
}
