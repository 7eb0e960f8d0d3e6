//! Prints roles as Tamarin rules.
//!
//! The primitives, the attacker and the lemmas are written by hand. A role tells them of its run
//! through reports, each of which becomes a fact of the step's rule.
//! `docs/protocols/kemtls/tamarin.md` says what the rules abstract.

mod facts;
mod messages;
mod naming;
mod rule;

use std::collections::BTreeSet;

use self::facts::{Place, READING};
pub use self::facts::{action, conclusion, condition, outlook, premise};
use self::messages::Messages;
pub use self::naming::Course;
use self::naming::Naming;
use self::rule::Rule;
use super::{GeneratedFile, NOTICE, chart_names};
use crate::core::{
    Ending, Entry, Event, Function, Holding, Machine, Names, Path, Run, Step, Term, TraceError,
};

/// What the printer must know of one protocol's hand-written model.
pub struct Model {
    /// The protocol's name, as in the paths of its files.
    pub protocol: &'static str,
    /// The functions that the model declares. A message under a key is `seal(key, message)`.
    pub functions: &'static [&'static str],
    /// The values that are public names, `$name`. A role that reads one takes nothing else for it.
    pub public: &'static [&'static str],
    /// The values that another rule has drawn, `~name`.
    pub fresh: &'static [&'static str],
    /// The premises that Tamarin is not to trace back before a proof.
    pub no_precomp: &'static [&'static str],
}

/// The runs of one role, in all of its configurations.
#[derive(Clone, Debug)]
pub struct Runs {
    /// The runs.
    pub runs: Vec<Run>,
    /// The course of each path that they come from.
    pub courses: Vec<Course>,
}

impl Runs {
    /// The runs of these paths, whose reports are facts.
    pub fn of(paths: &[(Path, Course)], names: &Names) -> Self {
        let runs = READING.runs(paths.iter().map(|(path, _)| path), names);
        let courses = paths.iter().map(|(_, course)| course.clone()).collect();
        Self { runs, courses }
    }

    /// Runs of one step each, for rules that belong to no role. A step's label names its rule.
    pub fn of_steps(
        steps: impl IntoIterator<Item = (Step, Vec<Event>, Course)>,
        names: &Names,
    ) -> Self {
        let paths = steps.into_iter().map(|(step, events, course)| {
            let entries = events
                .into_iter()
                .map(|event| Entry { step, event })
                .collect();
            (
                Path {
                    entries,
                    ending: Ending::Complete,
                },
                course,
            )
        });
        Self::of(&Vec::from_iter(paths), names)
    }

    /// The runs with each term as the model spells it: with declared functions, messages, logs and
    /// lists alone. A list is a tuple, and a log of one message is that message. Where a term comes
    /// to have no parts, its name goes before that of the part that is left.
    pub fn spelled(&self, spelling: &mut impl FnMut(Term) -> Term) -> Self {
        let mut spelled = |term: Term| {
            spelling(term).rewritten(&mut |part| match part.application() {
                Some((Function::Append, &[log, first])) if log == Term::log([]) => first,
                _ => part,
            })
        };
        let runs = self.runs.iter().map(|run| {
            let mut names = Names::default();
            let (atoms, others): (Vec<_>, _) =
                run.names.iter().partition(|it| it.0.function().is_none());
            (others.into_iter().chain(atoms)).for_each(|(term, name)| names.give(term, name));
            Run {
                names,
                ..run.clone()
            }
            .mapped(&mut spelled)
        });
        let (runs, courses) = (runs.collect(), self.courses.clone());
        Self { runs, courses }
    }
}

/// Prints the files of one model.
pub struct Printer {
    model: Model,
    messages: Messages,
    actions: BTreeSet<(&'static str, usize)>,
    defers_states: bool,
}

impl Printer {
    /// A printer for the roles that stand together in a theory.
    pub fn new(model: Model, roles: &[&Runs]) -> Self {
        let runs = || roles.iter().flat_map(|role| &role.runs);
        let facts = runs().flat_map(Run::events).filter_map(facts::fact);
        let actions = facts.filter(|fact| fact.place == Place::Action);
        Self {
            model,
            messages: Messages::of(runs()),
            actions: actions.map(|fact| (fact.name, fact.terms.len())).collect(),
            defers_states: false,
        }
    }

    /// Has Tamarin trace no state back before a proof, nor a message that has a value of one. Each
    /// state is then `no_precomp`, and a rule takes its random values with no sort, which adds no run.
    pub fn deferring_states(self) -> Self {
        let defers_states = true;
        Self {
            defers_states,
            ..self
        }
    }

    /// The rules of one role, each after those that lead to it.
    pub fn rules(&self, role: &Runs, holding: Holding) -> Result<String, TraceError> {
        let machine = Machine::of(&role.runs, READING, holding);
        let naming = Naming::of(&machine, &role.courses);
        let mut text = String::new();
        for step in &naming.steps {
            let rule = Rule::new(self, step, &naming).text()?;
            text += &match &step.condition {
                Some(condition) => format!("\n#ifdef {condition}\n{rule}#endif\n"),
                None => format!("\n{rule}"),
            };
        }
        Ok(text)
    }

    /// A rule that never fires, with those of these actions that no role has. A lemma about one
    /// then gets its verdict, where a misspelt action is still refused.
    pub fn absent_actions(&self, actions: &[(&'static str, usize)]) -> String {
        let absent = actions
            .iter()
            .filter(|action| !self.actions.contains(action));
        let facts =
            absent.map(|(name, arity)| format!("{name}({}), ", vec!["x"; *arity].join(", ")));
        match String::from_iter(facts) {
            facts if facts.is_empty() => facts,
            facts => format!(
                "\n// No step has these actions.\nrule never:\n    \
                 [ In(x) ] --[ {facts}_restrict(F) ]-> [ ]\n"
            ),
        }
    }

    /// The file with this name in the model's folder `generated`.
    pub fn file(&self, name: &str, summary: &str, body: &str) -> GeneratedFile {
        GeneratedFile {
            path: format!(
                "models/tamarin/{}/generated/{name}.spthy",
                self.model.protocol
            ),
            text: format!("/* {NOTICE}\n\n   {summary} */\n{body}"),
        }
    }

    /// What charts call each message that is sent.
    pub fn chart_names(&self) -> GeneratedFile {
        chart_names::file(self.model.protocol, "tamarin", self.messages.patterns())
    }
}

/// The message that the event sends or reads.
fn travelling(event: &Event) -> Option<Term> {
    match *event {
        Event::Send { message, .. } | Event::Receive { message, .. } => Some(message),
        _ => None,
    }
}
