//! PQ-WireGuard's runs by setting, for the summary of its steps.

use pqwg_spec::handshake::Role as Side;

use super::{HonestRun, Setting};
use crate::core::TraceError;
use crate::core::mutation::Mutant;
use crate::print::GeneratedFile;
use crate::print::steps::{self, Runs, complete_runs};

/// Each setting counts as a variant. The default psk comes first, since an attack needs least there.
pub fn file(mutant: Option<&Mutant>) -> Result<GeneratedFile, TraceError> {
    let mut runs = Vec::new();
    let mut settings = Vec::from_iter(Setting::all());
    settings.sort_by_key(|it| (it.profile.name(), it.configured_psk));
    for setting in settings {
        let completes = HonestRun::of(setting, mutant)?.responder.is_complete();
        for side in [Side::Initiator, Side::Responder] {
            let paths = complete_runs(&[setting.role(side, mutant)?]);
            runs.push(Runs {
                variant: format!("{}/{}", setting.profile.name(), setting.mode()),
                role: format!("{side:?}").to_lowercase(),
                paths,
                completes,
            });
        }
    }
    Ok(steps::file("pq-wireguard", &runs))
}
