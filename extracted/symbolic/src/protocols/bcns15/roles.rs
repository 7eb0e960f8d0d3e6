//! The roles that are printed: those of the specification, or of one of its mutants.

use bcns15_spec::algorithms::Scheme;
use bcns15_spec::handshake::Role as Side;

use super::configurations::{PLACES, server_name, signing_key};
use super::names::names;
use super::run::trace_under;
use super::{Offer, Party, honest_run};
use crate::core::mutation::{self, Conditions, Kind, Mutant, Subject, Words};
use crate::core::{Path, Role, Term, TraceError, Tree};

impl Party {
    /// Its role, in the mutant if one is given.
    pub(super) fn role(self, mutant: Option<&Mutant>) -> Result<Role, TraceError> {
        let conditions = mutant.and_then(Mutant::waived).unwrap_or_default();
        let reuses = mutant.is_some_and(|it| it.id == reuse().id);
        let mut tree = trace_under(self, &conditions, reuses)?;
        if let Some(mutant) = mutant {
            tree = mutant.apply(&tree, &words(self.side(), &tree));
        }
        let (settings, mut parameters) = (self.settings(), vec![server_name()]);
        let place = settings.signature_place;
        let summary = match self {
            Self::Client(..) => {
                let suites = settings.suites;
                format!("A client that offers {suites:?}, and expects a signed {place:?}.")
            }
            Self::Server(_, scheme) => {
                parameters.push(signing_key());
                format!("A server that signs {place:?} with {scheme:?}.")
            }
        };
        Ok(Role {
            name: format!("{}{:?}", self.words().concat(), self.side()),
            summary,
            parameters,
            names: names(self.side(), &tree),
            tree,
        })
    }
}

/// In a plain suite, the secret of ring-LWE is the premaster secret.
fn words(side: Side, tree: &Tree) -> Words {
    Words {
        names: names(side, tree),
        absent: Term::constant("absent"),
        input: |of, word| {
            if of == "master" && word == "ss_ring" {
                "premaster"
            } else {
                word
            }
        },
    }
}

/// The wrong setting, which the library does not allow.
fn reuse() -> Mutant {
    let sentence = "A server has one s for all of its runs.".to_owned();
    Mutant::of_primitives(Kind::Secret, "s-reused", sentence)
}

/// Every mutant of every party.
pub fn mutants() -> Result<Vec<Mutant>, TraceError> {
    let (conditions, mut trees) = (Conditions::default(), Vec::new());
    for party in Party::all() {
        trees.push((party.side(), trace_under(party, &conditions, false)?));
    }
    let subjects = Vec::from_iter(trees.iter().map(|(side, tree)| Subject {
        side: ["client", "server"][usize::from(*side == Side::Server)],
        words: words(*side, tree),
        tree,
    }));
    let mut mutants = mutation::mutants(&subjects, &conditions);
    mutants.push(reuse());
    mutants.sort_by_key(|mutant| mutant.kind);
    Ok(mutants)
}

/// Both sides of an honest run in each suite, with each place of the signature.
pub fn honest_runs(mutant: Option<&Mutant>) -> Result<Vec<[Path; 2]>, TraceError> {
    let changed = |side, path: Path| match mutant {
        Some(mutant) => mutant.apply_to_honest(path.clone(), &words(side, &path.into())),
        None => path,
    };
    let mut runs = Vec::new();
    for place in PLACES {
        for offer in [Offer::Plain, Offer::Both] {
            for scheme in Scheme::ALL {
                let parties = [Party::Client(place, offer), Party::Server(place, scheme)];
                let [client, server] = honest_run(parties)?;
                runs.push([changed(Side::Client, client), changed(Side::Server, server)]);
            }
        }
    }
    Ok(runs)
}
