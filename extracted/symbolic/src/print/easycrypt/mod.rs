//! Prints what a hand-written EasyCrypt model must conform to, and the proof that it does.
//!
//! The paths of a role that the model covers become a program from the messages that the role is
//! given to what it does. The proof follows that program line by line, by hand-written rules.
//!
//! Printing never fails, since the other provers need their files. Where the model cannot express
//! what a role does, the variant gets no program, and its proof fails with the reason.

mod abstraction;
mod coverage;
mod program;
mod text;

use self::program::Program;
use super::GeneratedFile;
use crate::core::{Check, Path, Role, Term};

/// A hand-written model: its words for the specification's values, and what it leaves out.
pub struct Model {
    /// The folder of the generated files.
    pub folder: &'static str,
    /// What the names of its theories begin with, since a project has only one of each name.
    pub prefix: &'static str,
    /// The theories that a program needs.
    pub imports: &'static str,
    /// The names of a program's parameters.
    pub parameters: &'static str,
    /// Its variants, as it spells them.
    pub variants: Vec<Variant>,
    /// Its roles, as it spells them.
    pub sides: &'static [&'static str],
    /// Whether a whole message may travel under a key. Each then has its key and its place.
    pub seals_messages: bool,
    /// Its messages.
    pub messages: &'static [Message],
    /// The fields that it lacks, as `Message.field`, each with all that is within it.
    pub fields_left_out: &'static [&'static str],
    /// The random and given values that it lacks, which only those fields may hold.
    pub values_left_out: &'static [&'static str],
    /// Whether the attacker chooses all that a run loads, so that what one stores does not matter.
    pub attacker_keeps_state: bool,
    /// Each report, and the operator that makes an observation of its values, if it is observed.
    pub reports: &'static [(&'static str, Option<&'static str>)],
    /// Its word for a function, a label or a constant. The parts of the result are spelt in turn,
    /// and a [`Term::declared`] stands as it is.
    pub spelling: fn(Term) -> Option<Term>,
    /// That a chain is valid and names this owner, and the key that it then certifies.
    pub certified: fn(Term, Option<Term>) -> (Term, Term),
    /// That a check of a timestamp or a sealed field passes, and what it then finds.
    pub other_check: fn(Check) -> Option<(Term, Option<Term>)>,
    /// The name of the variant that a path completes.
    pub variant_of: fn(&Configuration, &Path) -> Option<String>,
    /// The lines of its proofs.
    pub tactics: Tactics,
}

/// How a proof takes each kind of line of a program.
pub struct Tactics {
    /// A message is read, and gets this name.
    pub receive: fn(&str) -> String,
    /// The checks of the message with this name, or those at the start.
    pub checks: fn(Option<&str>) -> String,
    /// The end.
    pub stop: &'static str,
    /// Whether it also shows that the program's checks can all be passed.
    pub shows_completion: bool,
}

/// A variant of the protocol.
pub struct Variant {
    /// Its name in the docs.
    pub name: String,
    /// The model's value for it.
    pub constructor: String,
}

/// One of the model's messages.
pub struct Message {
    /// The specification's message that it stands for.
    pub kind: &'static str,
    /// The operator that makes it.
    pub constructor: &'static str,
    /// The field for each argument, and the operator that reads it. A flag needs none.
    pub fields: &'static [(&'static str, Option<&'static str>)],
}

/// A kind of path that the model does not cover.
pub struct Exclusion {
    /// What such a path does.
    pub description: &'static str,
    /// Whether a path is one.
    pub applies: fn(&Path) -> bool,
}

/// A role of the specification, and what the model covers of it.
pub struct Configuration {
    /// The role.
    pub role: Role,
    /// The model's role.
    pub side: &'static str,
    /// The names of the variants that it must complete. It may complete no other.
    pub variants: Vec<String>,
    /// The other kinds of path that it may have.
    pub exclusions: Vec<&'static Exclusion>,
    /// The model's text for each of its random and given values.
    pub values: Vec<(Term, &'static str)>,
}

/// Why a variant has no program.
type Mismatch = String;

/// The programs of one variant.
struct Handshake<'a> {
    variant: &'a Variant,
    programs: Result<Vec<Program>, Mismatch>,
}

/// The programs, and the proof that the model conforms to them.
pub fn files(model: &Model, configurations: &[Configuration]) -> Vec<GeneratedFile> {
    let sorted = Vec::from_iter(configurations.iter().map(|it| coverage::sort(model, it)));
    let handshakes = Vec::from_iter(model.variants.iter().map(|variant| Handshake {
        variant,
        programs: programs(model, &variant.name, &sorted),
    }));
    let file = |name, text| GeneratedFile {
        path: format!("{}/{}{name}.ec", model.folder, model.prefix),
        text,
    };
    vec![
        file("Handshakes", text::programs(model, &handshakes, &sorted)),
        file("Conforming", text::proofs(model, &handshakes)),
    ]
}

/// Configurations that do the same share a program.
fn programs(
    model: &Model,
    variant: &str,
    sorted: &[coverage::Paths<'_>],
) -> Result<Vec<Program>, Mismatch> {
    let mut programs: Vec<Program> = Vec::new();
    for paths in sorted {
        let configuration = paths.configuration;
        if configuration.variants.iter().any(|it| it == variant) {
            let program = (paths.of(variant))
                .and_then(|covered| Program::of(model, configuration, &covered))
                .map_err(|why| format!("{} in {variant}: {why}", configuration.role.name))?;
            match programs.iter_mut().find(|it| it.does_the_same_as(&program)) {
                Some(known) => known.configurations.extend(program.configurations),
                None => programs.push(program),
            }
        }
    }
    let is_missing = |side: &&&str| programs.iter().all(|it| it.side != **side);
    match model.sides.iter().find(is_missing) {
        Some(side) => Err(format!("no configuration is a {side} of {variant}")),
        None => Ok(programs),
    }
}
