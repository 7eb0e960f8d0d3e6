//! Adds to a role what one prover's claims need to know of its runs.

use super::{Branch, Check, Ending, Entry, Event, Next, Outcome, Path, Step, Tree};

/// Follows each path of a tree, and says what stands in the place of each event. It is cloned where
/// paths part. No event that it gives may be a check.
pub trait Observer: Clone {
    /// The events in the place of this one, which is no check.
    fn event(&mut self, event: &Event, at: &Position<'_>) -> Vec<Event>;

    /// The events that follow a check with this outcome.
    fn checked(&mut self, _: Check, _: Outcome, _: &Position<'_>) -> Vec<Event> {
        Vec::new()
    }

    /// The events at the end of a run.
    fn ended(&mut self, _: &Ending) -> Vec<Event> {
        Vec::new()
    }
}

/// A point of a run, between two events.
#[derive(Clone, Copy)]
pub struct Position<'a> {
    /// The entries so far. For an [`Observer`], the last is the one that it is asked about.
    pub past: &'a [Entry],
    /// The entries up to the next check.
    pub entries: &'a [Entry],
    /// What follows them.
    pub next: &'a Next,
}

impl Position<'_> {
    /// The step of the latest entry.
    pub fn step(&self) -> Step {
        self.past.last().map_or("", |entry| entry.step)
    }

    /// How the run can go on from here, without the arms that only abort.
    pub fn futures(&self) -> Vec<Path> {
        let ahead = Tree {
            entries: self.entries.to_vec(),
            next: self.next.clone(),
        };
        ahead.pruned().paths()
    }
}

impl Tree {
    /// The tree as this observer tells it.
    pub fn observed(&self, observer: impl Observer) -> Self {
        observe(self, observer, Vec::new(), Vec::new())
    }
}

fn observe<O: Observer>(
    tree: &Tree,
    mut observer: O,
    mut past: Vec<Entry>,
    mut told: Vec<Entry>,
) -> Tree {
    let labelled =
        |step, events: Vec<Event>| events.into_iter().map(move |event| Entry { step, event });
    for (index, entry) in tree.entries.iter().enumerate() {
        past.push(entry.clone());
        let at = Position {
            past: &past,
            entries: &tree.entries[index + 1..],
            next: &tree.next,
        };
        told.extend(labelled(entry.step, observer.event(&entry.event, &at)));
    }
    let next = match &tree.next {
        Next::End(ending) => {
            let step = past.last().map_or("", |entry| entry.step);
            told.extend(labelled(step, observer.ended(ending)));
            Next::End(ending.clone())
        }
        Next::Branch(branch) => {
            let arms = branch.arms.iter().map(|(outcome, rest)| {
                let (mut observer, mut past) = (observer.clone(), past.clone());
                past.push(branch.entry(*outcome));
                let at = Position {
                    past: &past,
                    entries: &rest.entries,
                    next: &rest.next,
                };
                let first = labelled(branch.step, observer.checked(branch.check, *outcome, &at));
                (*outcome, observe(rest, observer, past, first.collect()))
            });
            Next::Branch(Branch {
                arms: arms.collect(),
                ..*branch
            })
        }
    };
    Tree {
        entries: told,
        next,
    }
}
