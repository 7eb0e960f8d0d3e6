//! The paths of a role, merged where they agree. Each protocol has events of its own.

use std::fmt::Debug;

use crate::TraceError;
use crate::script::Script;

/// The events of one protocol, as far as a [`Tree`] must know them.
pub trait Traced: Clone + Debug + Eq {
    /// The label of a step.
    type Step: Copy + Debug + Eq;
    /// A question that the specification asks of its primitives.
    type Check: Clone + Debug + Eq;
    /// The answer to it.
    type Outcome: Clone + Debug + Eq;
    /// How a run ends.
    type Ending: Clone + Debug + Eq;

    /// The event of making this check.
    fn checked(check: Self::Check, outcome: Self::Outcome) -> Self;
    /// The check and its outcome, if this is one.
    fn as_check(&self) -> Option<(&Self::Check, &Self::Outcome)>;
    /// Whether the specification's caller sees it.
    fn acts(&self) -> bool;
    /// Whether a run that ends so has given up.
    fn is_abort(ending: &Self::Ending) -> bool;
}

/// An event and the label of its step.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry<E: Traced> {
    /// The step.
    pub step: E::Step,
    /// What happened.
    pub event: E,
}

/// What one run did, in order.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Path<E: Traced> {
    /// The events.
    pub entries: Vec<Entry<E>>,
    /// How the run ended.
    pub ending: E::Ending,
}

/// A role as a process: some events in a row, and then a check or the end.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tree<E: Traced> {
    /// The events up to the next check. None of them is a check.
    pub entries: Vec<Entry<E>>,
    /// What follows them.
    pub next: Next<E>,
}

/// What follows the entries of a [`Tree`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Next<E: Traced> {
    /// A check.
    Branch(Branch<E>),
    /// The end of the run.
    End(E::Ending),
}

/// A check, and how the run goes on after each outcome.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Branch<E: Traced> {
    /// The label of the check, as in [`Entry::step`].
    pub step: E::Step,
    /// The check.
    pub check: E::Check,
    /// The outcomes, each once, with failure last.
    pub arms: Vec<(E::Outcome, Tree<E>)>,
}

impl<E: Traced> From<Path<E>> for Tree<E> {
    fn from(path: Path<E>) -> Self {
        Self::of(&path.entries, path.ending)
    }
}

/// A check of a path, and the entries after it.
struct Fork<'a, E: Traced> {
    step: E::Step,
    check: &'a E::Check,
    outcome: &'a E::Outcome,
    rest: &'a [Entry<E>],
}

/// The entries before the first check, and that check.
fn split_at_check<E: Traced>(entries: &[Entry<E>]) -> (&[Entry<E>], Option<Fork<'_, E>>) {
    for (index, entry) in entries.iter().enumerate() {
        if let Some((check, outcome)) = entry.event.as_check() {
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

impl<E: Traced> Tree<E> {
    /// Runs a role on each script in turn. It gives back the script with the decisions that it made.
    pub(crate) fn explore(
        role: impl Fn(Script) -> Result<(Path<E>, Script), TraceError>,
    ) -> Result<Self, TraceError> {
        let (first, mut done) = role(Script::default())?;
        let mut tree = Self::from(first);
        while let Some(script) = done.advance() {
            let (path, decided) = role(script)?;
            tree.merge(path)?;
            done = decided;
        }
        Ok(tree)
    }

    fn of(entries: &[Entry<E>], ending: E::Ending) -> Self {
        let (straight, fork) = split_at_check(entries);
        let next = match fork {
            Some(fork) => Next::Branch(Branch {
                step: fork.step,
                check: fork.check.clone(),
                arms: vec![(fork.outcome.clone(), Self::of(fork.rest, ending))],
            }),
            None => Next::End(ending),
        };
        Self {
            entries: straight.to_vec(),
            next,
        }
    }

    /// Adds a path, which may leave the tree only by a new outcome of a check.
    fn merge(&mut self, path: Path<E>) -> Result<(), TraceError> {
        self.merge_entries(&path.entries, path.ending)
    }

    fn merge_entries(&mut self, entries: &[Entry<E>], ending: E::Ending) -> Result<(), TraceError> {
        let (straight, fork) = split_at_check(entries);
        if self.entries != straight {
            return Err(TraceError::Nondeterministic);
        }
        match (&mut self.next, fork) {
            (Next::Branch(Branch { step, check, arms }), Some(fork))
                if *step == fork.step && check == fork.check =>
            {
                // Paths come depth first, so the search starts at the newest arm.
                match arms.iter_mut().rfind(|(known, _)| known == fork.outcome) {
                    Some((_, tree)) => return tree.merge_entries(fork.rest, ending),
                    None => arms.push((fork.outcome.clone(), Self::of(fork.rest, ending))),
                }
                Ok(())
            }
            (Next::End(known), None) if *known == ending => Ok(()),
            _ => Err(TraceError::Nondeterministic),
        }
    }

    /// Every path from the root to an end.
    pub fn paths(&self) -> Vec<Path<E>> {
        let mut paths = Vec::new();
        self.collect_paths(&mut Vec::new(), &mut paths);
        paths
    }

    fn collect_paths(&self, prefix: &mut Vec<Entry<E>>, paths: &mut Vec<Path<E>>) {
        prefix.extend_from_slice(&self.entries);
        match &self.next {
            Next::End(ending) => paths.push(Path {
                entries: prefix.clone(),
                ending: ending.clone(),
            }),
            Next::Branch(Branch { step, check, arms }) => {
                let depth = prefix.len();
                for (outcome, tree) in arms {
                    let event = E::checked(check.clone(), outcome.clone());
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
        !self.entries.iter().any(|entry| entry.event.acts())
            && match &self.next {
                Next::End(ending) => E::is_abort(ending),
                Next::Branch(branch) => branch.arms.iter().all(|(_, tree)| tree.only_aborts()),
            }
    }
}

#[cfg(test)]
mod tests {
    use kemtls_spec::error::Error;
    use kemtls_spec::handshake::Step;

    use crate::{Check, Ending, Entry, Event, Outcome, Path, Term, TraceError, Tree};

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
