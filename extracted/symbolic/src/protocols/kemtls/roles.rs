//! The roles of KEMTLS's other models, and its mutants.

use std::rc::Rc;

use super::{Kemtls, configurations};
use crate::core::TraceError;
use crate::core::mutation::Mutant;
use crate::protocols::Wanted;
use crate::protocols::tls::roles::{self, Roles, Traced};
use crate::protocols::tls::{Hybrids, hybrid};

/// Those of [`configurations::negotiation`].
pub fn of_negotiation(mutant: Option<&Mutant>) -> Traced {
    Roles::of::<Kemtls>("negotiation", configurations::negotiation, mutant)
}

/// Those of [`configurations::variants`] with hybrid KEMs, if they are wanted: for each half that
/// may be broken, the folder of its files and the roles.
pub fn of_hybrids(
    mutant: Option<&Mutant>,
    wanted: Wanted<'_>,
) -> Result<Vec<(String, Rc<Roles>)>, TraceError> {
    let is_this = |(it, _): &(Mutant, _)| mutant.is_some_and(|own| own.id == it.id);
    let left_out = hybrid::mutants().find(is_this).map(|(_, it)| it);
    let halves = hybrid::HALVES.into_iter().filter(|_| wanted.has("broken/"));
    let both = halves.map(|(broken, name, _)| {
        let setup = || {
            let mut setup = configurations::variants();
            setup.inputs = setup.inputs.with_hybrids(Hybrids { broken, left_out });
            setup
        };
        Ok((
            format!("broken/{name}/"),
            Roles::anew::<Kemtls>(setup, mutant)?,
        ))
    });
    both.collect()
}

/// Every mutant of the roles of all models.
pub fn mutants() -> Result<Vec<Mutant>, TraceError> {
    let all = [Roles::of_variants::<Kemtls>(None)?, of_negotiation(None)?];
    let mut mutants = roles::mutants::<Kemtls>(&all);
    mutants.extend(hybrid::mutants().map(|(mutant, _)| mutant));
    mutants.sort_by_key(|mutant| mutant.kind);
    Ok(mutants)
}
