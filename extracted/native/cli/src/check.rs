//! `kemtls check`.

use std::fmt::Debug;
use std::path::Path;

use kemtls::trace::{self, Report, Trace};

use crate::arguments::ProtocolName;
use crate::failure::{Result, bad_input, failed};
use crate::{console, files};

pub fn run(path: &Path, protocol: ProtocolName) -> Result {
    let parsed = files::read_text(path)?.parse::<Trace>();
    let recorded = parsed.map_err(|error| bad_input(error).within(path.display()))?;
    match protocol {
        ProtocolName::Kemtls => judge(path, &trace::check(&recorded)),
        ProtocolName::Tls13 => judge(path, &trace::check_tls13(&recorded)),
        ProtocolName::Bcns15 => judge(path, &trace::check_bcns15(&recorded)),
    }
}

fn judge(path: &Path, report: &Report<impl Copy + Debug>) -> Result {
    console::print(report)?;
    if report.is_ok() {
        Ok(())
    } else {
        Err(failed("the trace does not pass").within(path.display()))
    }
}
