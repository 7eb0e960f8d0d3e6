//! Prints roles as ProVerif processes.
//!
//! The primitives, the attacker and the queries are written by hand. A role tells them of its run
//! through reports: each calls the hand-written function of its name with the run so far, and gets
//! back the run.

mod layout;
mod process;
mod scope;
mod syntax;
mod vocabulary;

pub use self::layout::Definition;
use self::layout::lay_out;
use self::scope::Scope;
use self::syntax::{End, Process};
use self::vocabulary::Vocabulary;
use super::{GeneratedFile, NOTICE, chart_names};
use crate::core::{Event, Position, Role, Term};

const READING: &str = "
   Read from the end: ProVerif wants each step that several runs share before its first use.
   A check that has no case for an outcome aborts on it.";

/// How one protocol's hand-written model differs from what the printer assumes.
pub struct Model {
    /// The protocol's name, as in the paths of its files.
    pub protocol: &'static str,
    /// The term with the model's own function outermost, where that is not the usual one.
    pub spelling: fn(Term) -> Option<Term>,
    /// The reports that are rows of a table.
    pub tables: &'static [&'static str],
    /// The reports that are events.
    pub events: &'static [&'static str],
    /// The reports after which a step goes on in a block of its own.
    pub turns: &'static [&'static str],
    /// Words that tell apart the macros of one step.
    pub qualifiers: fn(&Position<'_>) -> Vec<String>,
}

/// Stands in a report for the run so far.
pub fn run() -> Term {
    Term::declared(scope::RUN, [])
}

/// Draws the random value here. ProVerif tells two such values apart by the context.
pub fn draw(value: Term, context: impl IntoIterator<Item = Term>) -> Event {
    Event::Let(Term::declared(
        scope::NEW,
        [value].into_iter().chain(context),
    ))
}

/// Prints the files of one model, and keeps the symbols that they use.
pub struct Printer {
    model: Model,
    vocabulary: Vocabulary,
}

impl Printer {
    /// A printer that has used no symbol yet.
    pub fn new(model: Model) -> Self {
        let vocabulary = Vocabulary::default();
        Self { model, vocabulary }
    }

    /// The role as a process, which begins with these events. It takes its channel, the name of its
    /// run, and its parameters.
    pub fn process(&self, role: &Role, start: &[Event]) -> Definition {
        let (parameters, body) = process::process(Scope::new(self, &role.names), role, start);
        Definition {
            comment: role.summary.clone(),
            name: role.name.clone(),
            parameters,
            body,
        }
    }

    /// A function of the role's parameters, which names these values in turn and gives the last.
    pub fn function(&self, role: &Role, values: &[Term]) -> Definition {
        let mut scope = Scope::new(self, &role.names);
        let parameters = Vec::from_iter(role.parameters.iter().map(|&it| scope.introduce(it)));
        let result = values
            .iter()
            .map(|&value| scope.expr(value))
            .fold(None, |_, it| Some(it));
        let end = result.map_or(End::Stop("abort".to_owned()), End::Return);
        Definition {
            comment: role.summary.clone(),
            name: role.name.clone(),
            parameters,
            body: Process::new(scope.take(), end),
        }
    }

    /// The file of these processes, whose name ends in what they are.
    pub fn processes(&self, name: &str, definitions: &[Definition]) -> GeneratedFile {
        let plural = name.rsplit('/').next().unwrap_or(name);
        let summary = format!("The {plural} of the specification.{READING}");
        self.library(name, &summary, definitions)
    }

    /// The file of these definitions.
    pub fn library(&self, name: &str, summary: &str, definitions: &[Definition]) -> GeneratedFile {
        self.file(name, summary, &lay_out(definitions))
    }

    /// The declarations of each label and message that has been printed, after these constants.
    /// They come in groups under a comment, with a line for each list.
    pub fn vocabulary(&self, constants: &[(&str, &[&[&str]])]) -> GeneratedFile {
        let summary = "The specification's constants, labels and messages.";
        self.file(
            "vocabulary",
            summary,
            &self.vocabulary.declarations(constants),
        )
    }

    /// For each message that has been printed under a key, a hint not to ask how it was sealed.
    pub fn sealing_hints(&self) -> GeneratedFile {
        let summary = "The search does not ask how the attacker came by a sealed message.";
        self.file("sealed", summary, &self.vocabulary.sealing_hints())
    }

    /// What charts call each message that has been printed as sent.
    pub fn chart_names(&self) -> GeneratedFile {
        chart_names::file(self.model.protocol, "proverif", self.vocabulary.patterns())
    }

    fn file(&self, name: &str, summary: &str, body: &str) -> GeneratedFile {
        GeneratedFile {
            path: format!(
                "models/proverif/{}/generated/{name}.pvl",
                self.model.protocol
            ),
            text: format!("(* {NOTICE}\n\n   {summary} *)\n{body}"),
        }
    }
}
