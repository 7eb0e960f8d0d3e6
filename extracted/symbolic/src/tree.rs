//! The paths of a role, merged where they agree.

use kemtls_spec::handshake::Step;

use crate::{Check, Ending, Entry, Event, Outcome, Path, TraceError};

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

impl From<Path> for Tree {
    fn from(path: Path) -> Self {
        Self::of(&path.entries, path.ending)
    }
}

/// The entries before the first check, and the rest.
fn split_at_check(entries: &[Entry]) -> (&[Entry], &[Entry]) {
    let check = entries
        .iter()
        .position(|entry| matches!(entry.event, Event::Check(..)));
    entries.split_at(check.unwrap_or(entries.len()))
}

impl Tree {
    fn of(entries: &[Entry], ending: Ending) -> Self {
        let (straight, rest) = split_at_check(entries);
        let next = match rest {
            [
                Entry {
                    step,
                    event: Event::Check(check, outcome),
                },
                rest @ ..,
            ] => Next::Branch(Branch {
                step: *step,
                check: check.clone(),
                arms: vec![(outcome.clone(), Self::of(rest, ending))],
            }),
            _ => Next::End(ending),
        };
        Self {
            entries: straight.to_vec(),
            next,
        }
    }

    /// Adds a path, which may leave the tree only by a new outcome of a check.
    pub(crate) fn merge(&mut self, path: Path) -> Result<(), TraceError> {
        self.merge_entries(&path.entries, path.ending)
    }

    fn merge_entries(&mut self, entries: &[Entry], ending: Ending) -> Result<(), TraceError> {
        let (straight, rest) = split_at_check(entries);
        if self.entries != straight {
            return Err(TraceError::Nondeterministic);
        }
        match (&mut self.next, rest) {
            (
                Next::Branch(branch),
                [
                    Entry {
                        step,
                        event: Event::Check(check, outcome),
                    },
                    rest @ ..,
                ],
            ) if branch.step == *step && branch.check == *check => {
                // Paths come depth first, so the search starts at the newest arm.
                match branch.arms.iter_mut().rfind(|(known, _)| known == outcome) {
                    Some((_, tree)) => return tree.merge_entries(rest, ending),
                    None => branch.arms.push((outcome.clone(), Self::of(rest, ending))),
                }
                Ok(())
            }
            (Next::End(known), []) if *known == ending => Ok(()),
            _ => Err(TraceError::Nondeterministic),
        }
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
            Next::Branch(Branch { step, check, arms }) => {
                let depth = prefix.len();
                for (outcome, tree) in arms {
                    let event = Event::Check(check.clone(), outcome.clone());
                    prefix.push(Entry { step: *step, event });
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
            Next::Branch(Branch { step, check, arms }) => {
                let live = arms.iter().filter(|(_, tree)| !tree.only_aborts());
                Next::Branch(Branch {
                    step: *step,
                    check: check.clone(),
                    arms: live
                        .map(|(outcome, tree)| (outcome.clone(), tree.pruned()))
                        .collect(),
                })
            }
        };
        Self {
            entries: self.entries.clone(),
            next,
        }
    }

    pub(crate) fn only_aborts(&self) -> bool {
        !self.entries.iter().any(|entry| entry.event.is_action())
            && match &self.next {
                Next::End(ending) => matches!(ending, Ending::Abort(_)),
                Next::Branch(branch) => branch.arms.iter().all(|(_, tree)| tree.only_aborts()),
            }
    }
}

#[cfg(test)]
mod tests {
    use kemtls_spec::error::Error;

    use super::*;
    use crate::Term;

    fn same(outcome: Outcome) -> Event {
        Event::Check(Check::Same(Term::public("a"), Term::public("b")), outcome)
    }

    fn path(events: Vec<Event>, ending: Ending) -> Path {
        let step = Step::C2;
        let entries = events
            .into_iter()
            .map(|event| Entry { step, event })
            .collect();
        Path { entries, ending }
    }

    fn abort() -> Ending {
        Ending::Abort(Error::NotNow("stopped"))
    }

    #[test]
    fn paths_may_part_only_at_a_check() {
        let passed = path(vec![same(Outcome::Passed)], Ending::Complete);
        let failed = path(vec![same(Outcome::Failed)], abort());
        let mut tree = Tree::from(passed.clone());
        assert_eq!(tree.merge(failed.clone()), Ok(()));
        for other in [
            path(vec![same(Outcome::Passed)], abort()),
            path(
                vec![same(Outcome::Passed), Event::PeerFinished],
                Ending::Complete,
            ),
            path(vec![], Ending::Complete),
        ] {
            assert_eq!(tree.merge(other), Err(TraceError::Nondeterministic));
        }
        assert_eq!(tree.paths(), [passed, failed]);
    }

    #[test]
    fn pruning_keeps_an_arm_that_acts_before_it_aborts() {
        let acts = path(vec![same(Outcome::Passed), Event::PeerFinished], abort());
        let mut tree = Tree::from(acts.clone());
        tree.merge(path(vec![same(Outcome::Failed)], abort()))
            .unwrap();
        assert_eq!(tree.pruned().paths(), [acts]);
    }
}
