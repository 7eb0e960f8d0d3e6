//! The order of a role's rules, their names and those of its states, and the flags that they need.

use std::collections::{BTreeMap, BTreeSet};

use super::facts::{Place, fact};
use crate::core::{Entry, Event, Machine, Step, Transition};

/// What sets a path of a role apart from the others.
#[derive(Clone, Debug, Default)]
pub struct Course {
    /// A theory holds the path if all of these flags are defined.
    pub flags: BTreeSet<String>,
    /// Words that tell apart the rules of one step.
    pub words: Vec<String>,
}

/// A transition as a rule.
pub struct Named<'a> {
    pub transition: &'a Transition,
    /// The place of the state that it leaves.
    pub from: usize,
    pub labels: Vec<Step>,
    pub name: String,
    /// The condition of its `#ifdef`.
    pub condition: Option<String>,
}

pub struct Naming<'a> {
    pub steps: Vec<Named<'a>>,
    /// The fact of each state but the start.
    pub states: BTreeMap<usize, String>,
}

/// A message in the clear may come before the run knows its step, and a premise is no deed.
fn labels(transition: &Transition) -> Vec<Step> {
    let counts = |entry: &&Entry| match entry.event {
        Event::Receive { under, .. } => under.is_some(),
        ref event => fact(event).is_none_or(|it| it.place != Place::Premise),
    };
    let mut labels = Vec::from_iter(transition.entries.iter().filter(counts).map(|it| it.step));
    labels.dedup();
    labels
}

/// Each stem, with the words that all of its paths have and that some with the same stem lack.
fn distinct_names(stems: &[(String, Vec<&Course>)]) -> Vec<String> {
    let all_have = |courses: &[&Course], word| courses.iter().all(|it| it.words.contains(word));
    let mut names: Vec<String> = Vec::new();
    for (stem, courses) in stems {
        let mut name = stem.clone();
        for word in courses.first().map_or(&[][..], |first| &first.words) {
            let mut alike = stems.iter().filter(|(other, _)| other == stem);
            if all_have(courses, word) && alike.any(|(_, others)| !all_have(others, word)) {
                name += &format!("_{word}");
            }
        }
        let numbered = (2..).map(|number| format!("{name}_{number}"));
        let mut candidates = [name.clone()].into_iter().chain(numbered);
        names.extend(candidates.find(|it| !names.contains(it)));
    }
    names
}

/// That the theory holds one of the paths.
fn condition(courses: &[&Course]) -> Option<String> {
    let all = BTreeSet::from_iter(courses.iter().map(|course| &course.flags));
    let least = (all.iter()).filter(|&own| !all.iter().any(|it| it != own && it.is_subset(own)));
    let options = least.map(|flags| Vec::from_iter(flags.iter().cloned()).join(" & "));
    Some(Vec::from_iter(options).join(" | ")).filter(|text| !text.is_empty())
}

impl<'a> Naming<'a> {
    pub fn of(machine: &'a Machine, courses: &[Course]) -> Self {
        let courses_of =
            |it: &Transition| Vec::from_iter(it.origins.iter().map(|&it| &courses[it]));
        let mut all = Vec::new();
        for (place, state) in machine.states.iter().enumerate().rev() {
            all.extend(state.transitions.iter().map(|it| (labels(it), place, it)));
        }
        all.sort_by_key(|(labels, _, it)| (labels.last().copied(), it.origins.first()));
        let stems = all
            .iter()
            .map(|(labels, _, it)| (labels.join("_"), courses_of(it)));
        let names = distinct_names(&Vec::from_iter(stems));
        let steps = (all.into_iter().zip(names)).map(|((labels, from, transition), name)| {
            let condition = condition(&courses_of(transition));
            Named {
                transition,
                from,
                labels,
                name,
                condition,
            }
        });
        let waiting = &machine.states[..machine.states.len() - 1];
        let stems = waiting.iter().map(|state| {
            let first = labels(&state.transitions[0])
                .first()
                .copied()
                .unwrap_or_default();
            (
                format!("Before{first}"),
                state.transitions.iter().flat_map(courses_of).collect(),
            )
        });
        let states = distinct_names(&Vec::from_iter(stems))
            .into_iter()
            .enumerate();
        Self {
            steps: steps.collect(),
            states: states.collect(),
        }
    }
}
