//! KEMTLS's runs by variant, for the summary of its steps.

use super::configurations::{Setup, honest_parties, negotiation, variants};
use super::{Variant, fallback, honest_run};
use crate::core::{Path, Role, TraceError};
use crate::print::GeneratedFile;
use crate::print::steps::{self, Runs};

/// Beside the four variants, it has the runs that fall back and those of the model of negotiation.
pub fn file() -> Result<GeneratedFile, TraceError> {
    let mut runs = Vec::new();
    let mut add = |variant: &str, sides: &Sides, completes, keep: &dyn Fn(&Path) -> bool| {
        runs.extend(sides.iter().map(|(role, paths)| Runs {
            variant: variant.to_owned(),
            role: (*role).to_owned(),
            paths: paths.iter().filter(|path| keep(path)).cloned().collect(),
            completes,
        }));
    };
    let sides = complete_paths(&variants())?;
    for variant in [
        Variant::Sauth,
        Variant::PdkSauth,
        Variant::Mutual,
        Variant::PdkMutual,
    ] {
        let (client, server) = honest_parties(variant);
        let honest = honest_run(&client, &server)?;
        let completes = honest.client.is_complete() && honest.server.is_complete();
        add(&variant.to_string(), &sides, completes, &|path| {
            Variant::of(path) == Some(variant) && fallback(path).is_none()
        });
    }
    add("fallback", &sides, true, &|path| fallback(path).is_some());
    add(
        "negotiation",
        &complete_paths(&negotiation())?,
        true,
        &|_| true,
    );
    Ok(steps::file("kemtls", &runs))
}

type Sides = [(&'static str, Vec<Path>); 2];

fn complete_paths(setup: &Setup) -> Result<Sides, TraceError> {
    let complete = |roles: Vec<Role>| {
        let paths = roles.iter().flat_map(|role| role.tree.pruned().paths());
        paths.filter(Path::is_complete).collect()
    };
    let clients = setup.clients.iter().map(|it| it.trace(&setup.inputs));
    let servers = setup.servers.iter().map(|it| it.trace(&setup.inputs));
    Ok([
        ("client", complete(clients.collect::<Result<_, _>>()?)),
        ("server", complete(servers.collect::<Result<_, _>>()?)),
    ])
}
