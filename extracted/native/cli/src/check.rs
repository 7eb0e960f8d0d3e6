//! `kemtls check`.

use std::path::Path;

use kemtls::trace::{self, Trace};

use crate::failure::{Result, bad_input, failed};
use crate::{console, files};

pub fn run(path: &Path) -> Result {
    let parsed = files::read_text(path)?.parse::<Trace>();
    let report = trace::check(&parsed.map_err(|error| bad_input(error).within(path.display()))?);
    console::print(&report)?;
    if report.is_ok() {
        Ok(())
    } else {
        Err(failed("the trace does not pass").within(path.display()))
    }
}
