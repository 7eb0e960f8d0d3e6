//! Prints what a hand-written EasyCrypt model must conform to, and the proof that it does.
//!
//! A role's whole tree becomes a program from the messages that the role is given to what it does.
//! The proof follows that program line by line, by hand-written rules.
//!
//! Where the model cannot express what a role does, the role gets no program. The other provers
//! still need their files, so a protocol then prints a proof that fails with the reason.

mod abstraction;
mod definition;
mod program;
mod proof;

use crate::core::{Check, Path, Role, Term};

/// A hand-written model: its words for the specification's values, and what it leaves out.
pub struct Model {
    /// The names of a program's parameters.
    pub parameters: &'static str,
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
    /// The lines of its proofs.
    pub tactics: Tactics,
    /// None if each of its roles follows one script.
    pub branching: Option<Branching>,
}

/// How a proof takes each kind of line of a program.
pub struct Tactics {
    /// A message is read, and gets this name.
    pub receive: fn(&str) -> String,
    /// The checks of the message with this name, or those at the start.
    pub checks: fn(Option<&str>) -> String,
    /// The end.
    pub stop: &'static str,
}

/// What a model needs whose roles go different ways on different messages.
pub struct Branching {
    /// What a person would call a path that completes.
    pub course: fn(&Path) -> String,
    /// As [`Tactics::checks`], for an arm that is not the last.
    pub fork: fn(Option<&str>) -> String,
    /// The line that enters an arm, which follows a message or not, and has these observations.
    pub enter: fn(bool, &[Term]) -> String,
}

/// One of the model's messages.
pub struct Message {
    /// The specification's message that it stands for.
    pub kind: &'static str,
    /// The operator that makes it.
    pub constructor: &'static str,
    /// The field for each argument, and the operator that reads it. A flag needs none.
    pub fields: &'static [(&'static str, Option<&'static str>)],
    /// A field that the model lacks and that this message has, where another of its kind does not.
    pub marked_by: Option<&'static str>,
}

/// A role of the specification.
pub struct Configuration {
    /// The role.
    pub role: Role,
    /// The name of its program.
    pub name: String,
    /// What an error calls it.
    pub title: String,
    /// The model's text for each of its random and given values.
    pub values: Vec<(Term, &'static str)>,
}

/// Why a role has no program.
pub type Mismatch = String;

/// The text for one role.
pub struct Printed {
    /// The operator that is its program.
    pub definition: String,
    /// The tactics which show that the model does the same, once both sides are computed.
    pub proof: String,
}

/// The role's program and its proof.
pub fn print(model: &Model, configuration: &Configuration) -> Result<Printed, Mismatch> {
    let start = program::read(model, configuration)?;
    Ok(Printed {
        definition: definition::text(model, configuration, &start),
        proof: proof::text(model, configuration, &start),
    })
}

/// The text as a comment.
pub fn comment(text: &str) -> String {
    format!("(* {} *)", text.replace("(*", "( *").replace("*)", "* )"))
}

/// A line of a proof, below the comment that the runner shows if that line fails.
pub fn explained(tactic: &str, failure: &str) -> String {
    format!("{}\n{tactic}", comment(&format!("On failure: {failure}.")))
}
