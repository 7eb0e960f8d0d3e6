//! Cuts the paths of a role into steps, and turns the checks of each step into patterns.
//!
//! Three things here add runs to a role: a check that failed is left out, so is one that no pattern
//! can state unless a report states it, and a part of a message is left free where the role does
//! the same for each form of it. One takes runs away: [`Decapsulation::ByPattern`].

use std::collections::{BTreeSet, HashMap};

use super::{
    Check, Decapsulation, Entry, Event, Function, Names, Node, Outcome, Path, Substitution, Term,
    Variable,
};

/// What the events of a role are to one prover's model.
#[derive(Clone, Copy)]
pub struct Reading {
    /// Whether the event is seen outside the run. A step ends only after such an event.
    pub acts: fn(&Event) -> bool,
    /// Whether it tells of the run's future. Steps that differ in no other event are one step,
    /// which has those of both.
    pub foretells: fn(&Event) -> bool,
}

/// One way through a role, as steps that each happen at once.
///
/// A step that reads a message has its pattern in [`Event::Receive`]. The only check left is
/// [`Check::Same`] of a variable of an earlier step, and the pattern that it must now match.
#[derive(Clone, Debug)]
pub struct Run {
    /// The entries of each step.
    pub steps: Vec<Vec<Entry>>,
    /// What the specification calls its values.
    pub names: Names,
    /// The places of the paths that it stands for.
    pub origins: BTreeSet<usize>,
}

impl Reading {
    /// The runs of these paths, which may be those of several configurations of one role. A path
    /// that does only the first steps of another has no run of its own.
    pub fn runs<'a>(self, paths: impl IntoIterator<Item = &'a Path>, names: &Names) -> Vec<Run> {
        let cut = Vec::from_iter(paths.into_iter().map(|path| self.cut(path)));
        let mut runs: Vec<Run> = Vec::new();
        for (place, steps) in cut.iter().enumerate() {
            let goes_on = |other: &Vec<_>| other.len() > steps.len() && other.starts_with(steps);
            if steps.is_empty() || cut.iter().any(goes_on) {
                continue;
            }
            let run = Run::new(steps.clone(), names, place).with_free_parts();
            if !runs.iter_mut().any(|known| self.widen(known, &run)) {
                runs.push(run);
            }
        }
        runs.iter().map(Run::solved).collect()
    }

    /// A new step begins after an action, at the next message or label.
    fn cut(self, path: &Path) -> Vec<Vec<Entry>> {
        let (mut steps, mut step, mut acted) = (Vec::new(), Vec::new(), None);
        for entry in &path.entries {
            match entry.event {
                Event::Draw(_) | Event::Encapsulate(_) | Event::Check(_, Outcome::Failed) => {
                    continue;
                }
                _ => {}
            }
            let reads = matches!(entry.event, Event::Receive { .. });
            if acted
                .take_if(|label| reads || *label != entry.step)
                .is_some()
            {
                steps.push(std::mem::take(&mut step));
            }
            if (self.acts)(&entry.event) {
                acted = Some(entry.step);
            }
            step.push(entry.clone());
        }
        steps.extend(acted.map(|_| step));
        steps
    }

    /// Lets the first run stand for the second too, if they differ only in the form of parts of
    /// messages that neither uses.
    fn widen(self, known: &mut Run, run: &Run) -> bool {
        let both = known.steps.iter().zip(&run.steps);
        let steps = both.map(|(a, b)| self.united(a, b, widest_entry));
        match steps.collect::<Option<_>>() {
            Some(steps) if known.steps.len() == run.steps.len() => known.steps = steps,
            _ => return false,
        }
        known.origins.extend(&run.origins);
        true
    }

    /// One step for two, if `common` has an entry for each pair of theirs.
    pub(super) fn united(
        self,
        a: &[Entry],
        b: &[Entry],
        common: impl Fn(&Entry, &Entry) -> Option<Entry>,
    ) -> Option<Vec<Entry>> {
        let split = |step: &[Entry]| -> (Vec<Entry>, Vec<Entry>) {
            step.iter()
                .cloned()
                .partition(|it| (self.foretells)(&it.event))
        };
        let ((mut foretold, a), (more, b)) = (split(a), split(b));
        let pairs = a.iter().zip(&b).map(|(a, b)| common(a, b));
        let entries: Vec<Entry> = pairs
            .collect::<Option<_>>()
            .filter(|_| a.len() == b.len())?;
        foretold.extend(more);
        foretold.sort_by_cached_key(|entry| format!("{entry:?}"));
        foretold.dedup();
        Some([entries, foretold].concat())
    }
}

/// Stands for a part of a message that the run does not use.
fn free(stem: &'static str) -> Term {
    let number = usize::MAX;
    Variable { stem, number }.into()
}

fn variable(term: Term) -> Option<Variable> {
    match term.node() {
        Node::Variable(variable) => Some(*variable),
        _ => None,
    }
}

fn is_free(term: Term) -> bool {
    variable(term).is_some_and(|it| term == free(it.stem))
}

fn widest_entry(a: &Entry, b: &Entry) -> Option<Entry> {
    match (&a.event, &b.event) {
        _ if a == b => Some(a.clone()),
        (
            &Event::Check(check @ Check::Parse(_), Outcome::Found(one)),
            &Event::Check(other_check, Outcome::Found(other)),
        ) if (a.step, check, one.kind()) == (b.step, other_check, other.kind()) => Some(Entry {
            step: a.step,
            event: Event::Check(check, Outcome::Found(widest(one, other, "part")?)),
        }),
        _ => None,
    }
}

/// The narrowest pattern that both match, unless it lacks a variable that the run uses.
fn widest(a: Term, b: Term, stem: &'static str) -> Option<Term> {
    match (a.application(), b.application()) {
        _ if a == b => Some(a),
        (Some((f, xs)), Some((g, ys))) if f == g && xs.len() == ys.len() => {
            let stem = |place: usize| a.layout().map_or(stem, |it| it.fields[place].symbol);
            let parts = (0..xs.len()).map(|place| widest(xs[place], ys[place], stem(place)));
            Some(f.of(parts.collect::<Option<Vec<_>>>()?))
        }
        _ => (Term::subterms([a, b]).into_iter())
            .all(|part| !part.is_variable() || is_free(part))
            .then(|| free(stem)),
    }
}

/// Numbers the variables of each stem in the order in which it meets them.
#[derive(Default)]
struct Numbering {
    stems: Vec<&'static str>,
    given: HashMap<Term, Term>,
}

impl Numbering {
    fn of(&mut self, term: Term) -> Term {
        if let Some((function, parts)) = term.application() {
            return function.of(parts.iter().map(|&part| self.of(part)));
        }
        let Some(Variable { stem, .. }) = variable(term) else {
            return term;
        };
        if is_free(term) || !self.given.contains_key(&term) {
            self.stems.push(stem);
            let number = self.stems.iter().filter(|&&used| used == stem).count();
            self.given.insert(term, Variable { stem, number }.into());
        }
        self.given[&term]
    }
}

impl Run {
    /// A given value becomes a variable, as a check may find it equal to another. A message is
    /// named by the variable that receives it, which outlasts a change of its pattern.
    fn new(steps: Vec<Vec<Entry>>, all: &Names, origin: usize) -> Self {
        let (names, origins) = (Names::default(), BTreeSet::from([origin]));
        let mut run = Self {
            steps,
            names,
            origins,
        };
        for Entry { event, .. } in run.steps.iter().flatten() {
            if let Event::Check(Check::Parse(received), Outcome::Found(found)) = *event
                && let Some(name) = all.given(found)
            {
                run.names.give(received, name);
            }
        }
        for term in run.subterms() {
            all.given(term).inspect(|name| run.names.give(term, name));
        }
        run.rewritten(&mut |term| match *term.node() {
            Node::Given(stem) => Variable { stem, number: 0 }.into(),
            _ => term,
        })
    }

    /// Its events, in order.
    pub fn events(&self) -> impl Iterator<Item = &Event> {
        self.steps.iter().flatten().map(|entry| &entry.event)
    }

    /// Each distinct part of its terms.
    pub fn subterms(&self) -> Vec<Term> {
        Term::subterms(self.events().flat_map(Event::terms))
    }

    /// The run, with each of its terms changed.
    pub fn mapped(&self, change: &mut impl FnMut(Term) -> Term) -> Self {
        let steps = self.steps.iter().map(|step| mapped(step, change)).collect();
        let (names, origins) = (self.names.mapped(change), self.origins.clone());
        Self {
            steps,
            names,
            origins,
        }
    }

    /// The run, with the change applied to each part of its terms, innermost first.
    pub fn rewritten(&self, change: &mut impl FnMut(Term) -> Term) -> Self {
        self.mapped(&mut |term| term.rewritten(change))
    }

    /// The run, with [`free`] for each variable that stands in a message and nowhere else. The
    /// others are numbered without them.
    fn with_free_parts(&self) -> Self {
        let uses = self.events().flat_map(|event| match *event {
            Event::Check(Check::Parse(received), _) => vec![received],
            _ => event.terms(),
        });
        let used = Term::subterms(uses);
        let mut numbering = Numbering::default();
        self.rewritten(&mut |term| match variable(term) {
            Some(_) if used.contains(&term) => numbering.of(term),
            Some(unused) => free(unused.stem),
            None => term,
        })
    }

    /// The run with patterns for its checks, up to the first step that no message passes.
    fn solved(&self) -> Self {
        let mut numbering = Numbering::default();
        let run = self.mapped(&mut |term| numbering.of(term));
        let mut solution = Substitution::default();
        let (mut steps, mut earlier) = (Vec::new(), Vec::new());
        for step in &run.steps {
            if !step.iter().all(|entry| solve(&mut solution, &entry.event)) {
                break;
            }
            let narrowed = earlier.iter().filter_map(|&old| {
                let pattern = solution.apply(old);
                let event = Event::Check(Check::Same(old, pattern), Outcome::Passed);
                (pattern != old).then_some(Entry { event, ..step[0] })
            });
            let mut entries = mapped(step, &mut |term| solution.apply(term));
            entries.retain(|it| !matches!(it.event, Event::Check(..) | Event::Decapsulate(_)));
            entries.extend(narrowed);
            let terms = entries.iter().flat_map(|entry| entry.event.terms());
            earlier = Term::subterms(earlier.into_iter().chain(terms));
            earlier.retain(|&term| term.is_variable() && solution.apply(term) == term);
            steps.push(entries);
        }
        let names = run.names.mapped(|term| solution.apply(term));
        let mut numbering = Numbering::default();
        Self {
            steps,
            names,
            ..run
        }
        .mapped(&mut |term| numbering.of(term))
    }
}

/// A chain that must name a party has that party as its owner.
fn solve(solution: &mut Substitution, event: &Event) -> bool {
    solution.solve(event, Decapsulation::ByPattern)
        && match *event {
            Event::Check(
                Check::Chain {
                    chain,
                    owner: Some(owner),
                },
                Outcome::Certified { kem, key },
            ) => solution.unify(chain, Function::Certificate(kem).of([owner, key])),
            _ => true,
        }
}

pub(super) fn mapped(step: &[Entry], change: &mut impl FnMut(Term) -> Term) -> Vec<Entry> {
    Vec::from_iter(step.iter().map(|Entry { step, event }| Entry {
        step,
        event: event.mapped(change),
    }))
}
