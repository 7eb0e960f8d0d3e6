//! The paths of a role, merged where they agree.

use super::event::Change;
use super::{Check, Ending, Entry, Event, Outcome, Step, Term, TraceError};

/// What one run did, in order.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Path {
    /// The events.
    pub entries: Vec<Entry>,
    /// How the run ended.
    pub ending: Ending,
}

/// A role as a process: some events in a row, and then a check or the end.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tree {
    /// The events up to the next check. None of them is a check.
    pub entries: Vec<Entry>,
    /// What follows them.
    pub next: Next,
}

/// What follows the entries of a [`Tree`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Next {
    /// A check.
    Branch(Branch),
    /// The end of the run.
    End(Ending),
}

/// A check, and how the run goes on after each outcome.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Branch {
    /// The label of the check, as in [`Entry::step`].
    pub step: Step,
    /// The check.
    pub check: Check,
    /// The outcomes, each once, with failure last.
    pub arms: Vec<(Outcome, Tree)>,
}

impl Path {
    /// The events, without their labels.
    pub fn events(&self) -> impl DoubleEndedIterator<Item = &Event> {
        self.entries.iter().map(|entry| &entry.event)
    }

    /// Whether the handshake is complete.
    pub fn is_complete(&self) -> bool {
        self.ending == Ending::Complete
    }

    /// The messages that the run sent or parsed.
    pub fn messages(&self) -> impl Iterator<Item = Term> {
        self.events().filter_map(Event::message)
    }
}

impl Branch {
    /// The entry of a run whose check had this outcome.
    pub fn entry(&self, outcome: Outcome) -> Entry {
        let (step, event) = (self.step, Event::Check(self.check, outcome));
        Entry { step, event }
    }

    /// The arms that do more than abort.
    pub fn live(&self) -> impl Iterator<Item = &(Outcome, Tree)> {
        self.arms.iter().filter(|(_, tree)| !tree.only_aborts())
    }
}

impl From<Path> for Tree {
    fn from(path: Path) -> Self {
        Self::of(&path.entries, path.ending)
    }
}

/// A check of a path, and the entries after it.
struct Fork<'a> {
    step: Step,
    check: Check,
    outcome: Outcome,
    rest: &'a [Entry],
}

/// The entries before the first check, and that check.
fn split_at_check(entries: &[Entry]) -> (&[Entry], Option<Fork<'_>>) {
    for (index, entry) in entries.iter().enumerate() {
        if let Event::Check(check, outcome) = entry.event {
            let fork = Fork {
                step: entry.step,
                check,
                outcome,
                rest: &entries[index + 1..],
            };
            return (&entries[..index], Some(fork));
        }
    }
    (entries, None)
}

impl Tree {
    fn of(entries: &[Entry], ending: Ending) -> Self {
        let (straight, fork) = split_at_check(entries);
        let next = match fork {
            Some(fork) => Next::Branch(Branch {
                step: fork.step,
                check: fork.check,
                arms: vec![(fork.outcome, Self::of(fork.rest, ending))],
            }),
            None => Next::End(ending),
        };
        Self {
            entries: straight.to_vec(),
            next,
        }
    }

    /// Adds a path, which may leave the tree only by a new outcome of a check.
    pub(super) fn merge(&mut self, entries: &[Entry], ending: Ending) -> Result<(), TraceError> {
        let (straight, fork) = split_at_check(entries);
        if self.entries != straight {
            return Err(TraceError::Nondeterministic);
        }
        match (&mut self.next, fork) {
            (Next::Branch(Branch { step, check, arms }), Some(fork))
                if *step == fork.step && *check == fork.check =>
            {
                // Paths come depth first, so the search starts at the newest arm.
                match arms.iter_mut().rfind(|(known, _)| *known == fork.outcome) {
                    Some((_, tree)) => return tree.merge(fork.rest, ending),
                    None => arms.push((fork.outcome, Self::of(fork.rest, ending))),
                }
                Ok(())
            }
            (Next::End(known), None) if *known == ending => Ok(()),
            _ => Err(TraceError::Nondeterministic),
        }
    }

    /// The arms of the check that follows its entries, if one does.
    pub fn arms(&self) -> &[(Outcome, Self)] {
        match &self.next {
            Next::Branch(branch) => &branch.arms,
            Next::End(_) => &[],
        }
    }

    /// Each entry of the tree once, depth first. A check comes once for each outcome.
    pub fn all_entries(&self) -> Vec<Entry> {
        let mut entries = self.entries.clone();
        if let Next::Branch(branch) = &self.next {
            for (outcome, tree) in &branch.arms {
                entries.push(branch.entry(*outcome));
                entries.extend(tree.all_entries());
            }
        }
        entries
    }

    /// Every path from the root to an end.
    pub fn paths(&self) -> Vec<Path> {
        let mut paths = Vec::new();
        self.collect_paths(&mut Vec::new(), &mut paths);
        paths
    }

    fn collect_paths(&self, prefix: &mut Vec<Entry>, paths: &mut Vec<Path>) {
        prefix.extend_from_slice(&self.entries);
        match &self.next {
            Next::End(ending) => paths.push(Path {
                entries: prefix.clone(),
                ending: ending.clone(),
            }),
            Next::Branch(branch) => {
                let depth = prefix.len();
                for (outcome, tree) in &branch.arms {
                    prefix.push(branch.entry(*outcome));
                    tree.collect_paths(prefix, paths);
                    prefix.truncate(depth);
                }
            }
        }
    }

    /// The tree without the arms that can only abort, and take no action on the way. An arm that
    /// sends or accepts anything stays, even if it never completes. Where a check has an outcome
    /// that is no longer listed, the run stops.
    pub fn pruned(&self) -> Self {
        let next = match &self.next {
            Next::End(ending) => Next::End(ending.clone()),
            Next::Branch(branch) => Next::Branch(Branch {
                arms: Vec::from_iter(branch.live().map(|(it, tree)| (*it, tree.pruned()))),
                ..*branch
            }),
        };
        Self {
            entries: self.entries.clone(),
            next,
        }
    }

    /// Whether every path aborts, and takes no action on the way.
    pub fn only_aborts(&self) -> bool {
        !self.reaches(&Event::acts)
    }

    /// Whether some path has such an event, or does not abort.
    pub fn reaches(&self, wanted: &impl Fn(&Event) -> bool) -> bool {
        self.entries.iter().any(|entry| wanted(&entry.event))
            || match &self.next {
                Next::End(ending) => !matches!(ending, Ending::Abort(_)),
                Next::Branch(branch) => branch.arms.iter().any(|(_, tree)| tree.reaches(wanted)),
            }
    }

    /// The tree, with each of its terms changed.
    pub fn mapped(&self, change: &mut Change<'_>) -> Self {
        let entries = self.entries.iter().map(|Entry { step, event }| Entry {
            step,
            event: event.mapped(change),
        });
        let entries = entries.collect();
        let next = match &self.next {
            Next::End(ending) => Next::End(ending.clone()),
            Next::Branch(Branch { step, check, arms }) => Next::Branch(Branch {
                step,
                check: check.mapped(change),
                arms: (arms.iter())
                    .map(|(outcome, tree)| (outcome.mapped(change), tree.mapped(change)))
                    .collect(),
            }),
        };
        Self { entries, next }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn path(outcome: Outcome, acts: bool, ending: Ending) -> Path {
        let check = Event::Check(Check::Same(Term::given("a"), Term::given("b")), outcome);
        let events = [check]
            .into_iter()
            .chain(acts.then(|| Event::report("Done", [])));
        let entries = events.map(|event| Entry { step: "A1", event }).collect();
        Path { entries, ending }
    }

    fn abort() -> Ending {
        Ending::Abort("stopped".to_owned())
    }

    fn merge(tree: &mut Tree, path: Path) -> Result<(), TraceError> {
        tree.merge(&path.entries, path.ending)
    }

    #[test]
    fn paths_may_part_only_at_a_check() {
        let passed = path(Outcome::Passed, false, Ending::Complete);
        let failed = path(Outcome::Failed, false, abort());
        let mut tree = Tree::from(passed.clone());
        assert_eq!(merge(&mut tree, failed.clone()), Ok(()));
        let unchecked = Path {
            entries: vec![],
            ending: Ending::Complete,
        };
        for other in [
            path(Outcome::Passed, false, abort()),
            path(Outcome::Passed, true, Ending::Complete),
            unchecked,
        ] {
            assert_eq!(merge(&mut tree, other), Err(TraceError::Nondeterministic));
        }
        assert_eq!(tree.paths(), [passed, failed]);
    }

    #[test]
    fn pruning_keeps_an_arm_that_acts_before_it_aborts() {
        let acts = path(Outcome::Passed, true, abort());
        let mut tree = Tree::from(acts.clone());
        merge(&mut tree, path(Outcome::Failed, false, abort())).unwrap();
        assert_eq!(tree.pruned().paths(), [acts]);
    }
}
