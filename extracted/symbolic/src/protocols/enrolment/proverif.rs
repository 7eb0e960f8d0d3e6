//! Enrolment for ProVerif. The model spells each primitive as the printer does.

use super::Side;
use super::run::EVENTS;
use crate::core::TraceError;
use crate::core::mutation::Mutant;
use crate::print::GeneratedFile;
use crate::print::proverif::{Model, Printer};

const MODEL: Model = Model {
    protocol: "enrolment",
    spelling: |_| None,
    tables: &[],
    events: EVENTS,
    turns: &[],
    qualifiers: |_| Vec::new(),
};

/// Both sides in each way, and the symbols that they use.
pub fn files(mutant: Option<&Mutant>) -> Result<Vec<GeneratedFile>, TraceError> {
    let (printer, mut definitions) = (Printer::new(MODEL), Vec::new());
    for side in Side::ALL {
        let roles = side.roles(mutant)?;
        definitions.extend(roles.iter().map(|role| printer.process(role, &[])));
    }
    Ok(vec![
        printer.processes("roles", &definitions),
        printer.chart_names(),
        printer.vocabulary(&[]),
    ])
}
