//! The peers file, as the commands load it.

use std::path::Path;

use kemproof_program::failure::{Result, bad_input};
use pqwg::Config;

/// Each error gets a line of its own. The last is the failure, and the others are reported here.
pub fn load(path: &Path) -> Result<Config> {
    Config::load(path).map_err(|error| {
        let last = error.all().map(bad_input).reduce(|earlier, next| {
            earlier.report();
            next
        });
        last.unwrap_or_else(|| bad_input(error))
    })
}
