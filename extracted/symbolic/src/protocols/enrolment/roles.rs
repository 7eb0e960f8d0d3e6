//! The roles that are printed: those of the specification, or of one of its mutants.

use super::names::names;
use super::{PUBLISHES, Way, honest_run, trace};
use crate::core::mutation::{self, Conditions, Mutant, Subject, Words};
use crate::core::{Event, Observer, Path, Position, Role, Term, TraceError, Tree};

/// The two sides of an enrolment.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    /// It has the KEM's secret key.
    Holder,
    /// The CA.
    Authority,
}

impl Side {
    /// Both.
    pub const ALL: [Self; 2] = [Self::Holder, Self::Authority];

    /// Its name in the names of files.
    pub fn name(self) -> &'static str {
        match self {
            Self::Holder => "holder",
            Self::Authority => "authority",
        }
    }

    /// Its role in each way, in the mutant if one is given.
    pub(super) fn roles(self, mutant: Option<&Mutant>) -> Result<Vec<Role>, TraceError> {
        let role = |way: Way| {
            let (mut tree, parameters) = trace(self, way)?;
            if let Some(mutant) = mutant {
                tree = mutant.apply(&tree, &words(&tree));
            }
            let how = match way {
                Way::Proved => "verifiable generation",
                Way::Challenged => "a challenge",
                Way::Encrypted => "an encrypted certificate",
            };
            Ok(Role {
                name: format!("{way:?}{self:?}"),
                summary: format!("The {}, with {how}.", self.name()),
                parameters,
                names: names(&tree),
                tree: tree.observed(Overheard),
            })
        };
        Way::ALL.into_iter().map(role).collect()
    }
}

/// Gives the attacker each certificate that is handed over, and each serial number as soon as it is
/// drawn, as the log of a precertificate would.
#[derive(Clone)]
struct Overheard;

impl Observer for Overheard {
    fn event(&mut self, event: &Event, _: &Position<'_>) -> Vec<Event> {
        let send = |message| Event::Send {
            message,
            under: None,
        };
        match *event {
            Event::Report(PUBLISHES, ref values) => vec![send(values[0])],
            Event::Draw(value) if value == Term::random("serial") => {
                vec![event.clone(), send(value)]
            }
            _ => vec![event.clone()],
        }
    }
}

/// A salt that is left out is zero, as in HKDF. That is also the first salt of KEMTLS.
fn words(tree: &Tree) -> Words {
    Words {
        names: names(tree),
        absent: Term::constant("zero"),
        input: |_, word| word,
    }
}

/// Every mutant of both sides in all ways.
pub fn mutants() -> Result<Vec<Mutant>, TraceError> {
    let mut trees = Vec::new();
    for way in Way::ALL {
        for side in Side::ALL {
            trees.push((side.name(), trace(side, way)?.0));
        }
    }
    let subjects = Vec::from_iter(trees.iter().map(|(side, tree)| {
        let words = words(tree);
        Subject { side, tree, words }
    }));
    Ok(mutation::mutants(&subjects, &Conditions::default()))
}

/// Both sides of an honest run in each way.
pub fn honest_runs(mutant: Option<&Mutant>) -> Result<Vec<[Path; 2]>, TraceError> {
    let changed = |path: Path| match mutant {
        Some(mutant) => mutant.apply_to_honest(path.clone(), &words(&path.into())),
        None => path,
    };
    let runs = Way::ALL.map(|way| Ok(honest_run(way)?.map(changed)));
    runs.into_iter().collect()
}
