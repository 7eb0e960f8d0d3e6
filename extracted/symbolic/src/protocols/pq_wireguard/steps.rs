//! PQ-WireGuard's runs by setting, for the summary of its steps.

use pqwg_spec::handshake::Role as Side;

use super::{HonestRun, Setting};
use crate::core::TraceError;
use crate::core::mutation::Mutant;
use crate::print::GeneratedFile;
use crate::print::steps::{self, Runs};

/// Each setting counts as a variant.
pub fn file(mutant: Option<&Mutant>) -> Result<GeneratedFile, TraceError> {
    let mut runs = Vec::new();
    for setting in Setting::all() {
        let completes = HonestRun::of(setting, mutant)?.responder.is_complete();
        for side in [Side::Initiator, Side::Responder] {
            let mut paths = setting.role(side, mutant)?.tree.pruned().paths();
            paths.retain(|path| path.is_complete());
            runs.push(Runs {
                variant: format!("{}/{}-psk", setting.profile.name(), setting.mode()),
                role: format!("{side:?}").to_lowercase(),
                paths,
                completes,
            });
        }
    }
    Ok(steps::file("pq-wireguard", &runs))
}
