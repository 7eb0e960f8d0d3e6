//! Merges the runs of a role into states and transitions, each of which stands once.
//!
//! A state holds what later steps need of earlier ones, and a transition knows those values only as
//! variables. So steps that do the same with them are one transition, whatever came before. One
//! thing adds runs: a state that has only some of the transitions of another is taken as that one.

use std::collections::{BTreeSet, HashMap};

use super::steps::mapped;
use super::{Check, Entry, Event, Function, Names, Node, Reading, Run, Term, Variable};

/// A role as a state machine.
#[derive(Clone, Debug, Default)]
pub struct Machine {
    /// A state comes after those that it leads to, and the last is the start.
    pub states: Vec<State>,
}

/// A point between two steps.
#[derive(Clone, Debug)]
pub struct State {
    /// A variable for each value that it holds, in the order of their names.
    pub holds: Vec<Term>,
    /// The steps that can follow.
    pub transitions: Vec<Transition>,
}

/// One step. A value with no parts is a constant, or a variable whose stem is its name.
#[derive(Clone, Debug)]
pub struct Transition {
    /// What the values of its state must match.
    pub takes: Vec<Term>,
    /// What it does. None of them is a check.
    pub entries: Vec<Entry>,
    /// The variables that stand for random values, whether of this step or an earlier one.
    pub random: Vec<Term>,
    /// The place of the next state and its values, unless the run ends.
    pub next: Option<(usize, Vec<Term>)>,
    /// Its terms that have a name, each after its parts, with that name.
    pub named: Vec<(Term, &'static str)>,
    /// The places of the paths that take it.
    pub origins: BTreeSet<usize>,
}

/// Which values a state holds, by their names.
#[derive(Clone, Copy, Debug, Default)]
pub struct Holding {
    /// Those that it holds even if no later step needs them.
    pub always: &'static [&'static str],
    /// Those of which it holds the parts, if they have any.
    pub in_parts: &'static [&'static str],
}

/// A step, shared by the runs that agree up to its end.
struct Edge {
    entries: Vec<Entry>,
    origins: BTreeSet<usize>,
    next: Vec<Edge>,
}

impl Edge {
    fn insert(edges: &mut Vec<Self>, steps: &[Vec<Entry>], run: &Run, reading: Reading) {
        let Some((step, rest)) = steps.split_first() else {
            return;
        };
        let united =
            |other: &[Entry]| reading.united(other, step, |a, b| (a == b).then(|| a.clone()));
        let place = edges
            .iter()
            .position(|edge| united(&edge.entries).is_some());
        let place = place.unwrap_or_else(|| {
            let (entries, origins, next) = (step.clone(), BTreeSet::new(), Vec::new());
            edges.push(Self {
                entries,
                origins,
                next,
            });
            edges.len() - 1
        });
        let edge = &mut edges[place];
        edge.entries = united(&edge.entries).expect("a step is the same as itself");
        edge.origins.extend(&run.origins);
        Self::insert(&mut edge.next, rest, run, reading);
    }

    fn terms(&self) -> impl Iterator<Item = Term> {
        self.entries.iter().flat_map(|entry| entry.event.terms())
    }
}

impl Transition {
    /// Its terms, in order.
    pub fn terms(&self) -> Vec<Term> {
        let own = self.entries.iter().flat_map(|entry| entry.event.terms());
        let passed = self.next.iter().flat_map(|(_, values)| values.clone());
        self.takes
            .iter()
            .copied()
            .chain(own)
            .chain(passed)
            .collect()
    }

    /// Whether the other is this transition, but for constants in the place of values that are
    /// free, and for things that it does not foretell.
    fn covers(&self, other: &Self, reading: Reading) -> bool {
        let mut own = self.clone();
        (own.entries).retain(|it| !(reading.foretells)(&it.event) || other.entries.contains(it));
        let (mut fixed, bound) = (HashMap::new(), Term::subterms(other.terms()));
        let mut pairs = Vec::from_iter(own.terms().into_iter().zip(other.terms()));
        while let Some((a, b)) = pairs.pop() {
            if a.is_variable() && !bound.contains(&a) && b.is_constant() {
                fixed.insert(a, b);
            }
            pairs.extend(
                a.arguments()
                    .iter()
                    .copied()
                    .zip(b.arguments().iter().copied()),
            );
        }
        let mut narrowed = |term: Term| term.rewritten(&mut |it| *fixed.get(&it).unwrap_or(&it));
        let entries = mapped(&own.entries, &mut narrowed);
        let next =
            (own.next).map(|(place, values)| (place, values.into_iter().map(narrowed).collect()));
        (&own.takes, &own.random, &entries, &next)
            == (&other.takes, &other.random, &other.entries, &other.next)
    }
}

impl Machine {
    /// The machine that can do all that these runs do.
    pub fn of(runs: &[Run], reading: Reading, holding: Holding) -> Self {
        let (mut edges, mut names) = (Vec::new(), Names::default());
        for run in runs {
            Edge::insert(&mut edges, &run.steps, run, reading);
            (run.names.iter()).for_each(|(term, name)| names.give(term, name));
        }
        let mut logs = Vec::from_iter(runs.iter().flat_map(Run::subterms));
        logs.retain(|term| term.function() == Some(Function::Append));
        logs.iter().for_each(|&log| names.give(log, "log"));
        let mut builder = Builder {
            machine: Self::default(),
            names,
            logs,
            reading,
            holding,
        };
        let (start, _) = builder.state(&edges, &[]);
        builder.machine.states.push(start);
        builder.machine
    }

    /// The place of a state that can do all that this one can, which is new if there was none.
    fn place_of(&mut self, state: State, reading: Reading) -> usize {
        for (place, known) in self.states.iter_mut().enumerate() {
            let within = |own: &Transition| {
                known
                    .transitions
                    .iter()
                    .position(|it| it.covers(own, reading))
            };
            let places: Option<Vec<usize>> = state.transitions.iter().map(within).collect();
            if let Some(places) = places.filter(|_| known.holds == state.holds) {
                for (place, own) in places.into_iter().zip(state.transitions) {
                    known.transitions[place].origins.extend(own.origins);
                }
                return place;
            }
        }
        self.states.push(state);
        self.states.len() - 1
    }
}

struct Builder {
    machine: Machine,
    names: Names,
    logs: Vec<Term>,
    reading: Reading,
    holding: Holding,
}

impl Builder {
    /// The state before these steps, and its values, which are among those that the run has met.
    fn state(&mut self, edges: &[Edge], met: &[Term]) -> (State, Vec<Term>) {
        let nexts = Vec::from_iter(edges.iter().map(|edge| self.after(edge, met)));
        let passed = nexts
            .iter()
            .flatten()
            .flat_map(|(_, values)| values.clone());
        let mut needed = Vec::from_iter(self.holding.always.iter().filter_map(|&name| {
            met.iter()
                .copied()
                .rfind(|&it| self.names.of(it) == Some(name))
        }));
        for term in edges.iter().flat_map(Edge::terms).chain(passed) {
            self.collect_held(term, met, &mut needed);
        }
        let mut values = Vec::from_iter(met.iter().copied().filter(|it| needed.contains(it)));
        values.sort_by_key(|&value| {
            let name = self.names.of(value);
            let place = self.holding.always.iter().position(|&it| Some(it) == name);
            (place.unwrap_or(usize::MAX), name)
        });
        let mut scope = Scope::default();
        let holds = Vec::from_iter(values.iter().map(|&it| scope.bind(it, &self.names)));
        let mut transitions: Vec<Transition> = Vec::new();
        for (edge, next) in edges.iter().zip(nexts) {
            let own = scope.clone().transition(edge, &holds, next, &self.names);
            match transitions
                .iter_mut()
                .find(|known| known.covers(&own, self.reading))
            {
                Some(known) => known.origins.extend(own.origins),
                None => transitions.push(own),
            }
        }
        (State { holds, transitions }, values)
    }

    /// The state after this step. A run has met a log once it has met its messages.
    fn after(&mut self, edge: &Edge, met: &[Term]) -> Option<(usize, Vec<Term>)> {
        if edge.next.is_empty() {
            return None;
        }
        let mut met = Term::subterms(met.iter().copied().chain(edge.terms()));
        for log in &self.logs {
            if !met.contains(log) && log.arguments().iter().all(|part| met.contains(part)) {
                met.push(*log);
            }
        }
        let (state, values) = self.state(&edge.next, &met);
        Some((self.machine.place_of(state, self.reading), values))
    }

    /// Adds the largest parts of the term that the run has met, and that are worth holding.
    fn collect_held(&self, term: Term, met: &[Term], held: &mut Vec<Term>) {
        let whole = (self.names.of(term)).is_some_and(|name| {
            term.function().is_none() || !self.holding.in_parts.contains(&name)
        });
        if whole && met.contains(&term) && !term.is_constant() {
            held.push(term);
        } else {
            (term.arguments().iter()).for_each(|&part| self.collect_held(part, met, held));
        }
    }
}

/// The variables of one transition.
#[derive(Clone, Default)]
struct Scope {
    stems: Vec<&'static str>,
    local: HashMap<Term, Term>,
    random: Vec<Term>,
    named: Vec<(Term, &'static str)>,
}

impl Scope {
    fn variable(&mut self, stem: &'static str) -> Term {
        self.stems.push(stem);
        let number = self.stems.iter().filter(|&&used| used == stem).count();
        Variable { stem, number }.into()
    }

    fn bind(&mut self, value: Term, names: &Names) -> Term {
        let variable = self.variable(names.of(value).expect("only a constant has no name"));
        if matches!(value.node(), Node::Random(_)) {
            self.random.push(variable);
        }
        self.local.insert(value, variable);
        variable
    }

    fn term(&mut self, term: Term, names: &Names) -> Term {
        match (self.local.get(&term), term.application()) {
            (Some(&local), _) => local,
            (None, Some((function, parts))) => {
                let local = function.of(parts.iter().map(|&part| self.term(part, names)));
                self.named
                    .extend(names.given(term).map(|name| (local, name)));
                self.local.insert(term, local);
                local
            }
            (None, None) if !term.is_constant() => self.bind(term, names),
            (None, None) => term,
        }
    }

    fn transition(
        mut self,
        edge: &Edge,
        holds: &[Term],
        next: Option<(usize, Vec<Term>)>,
        names: &Names,
    ) -> Transition {
        let mut local = |term| self.term(term, names);
        let (mut entries, mut takes) = (mapped(&edge.entries, &mut local), holds.to_vec());
        let next = next.map(|(place, values)| (place, values.into_iter().map(local).collect()));
        entries.retain(|entry| match entry.event {
            Event::Check(Check::Same(held, pattern), _) => {
                (takes.iter_mut().filter(|it| **it == held)).for_each(|it| *it = pattern);
                false
            }
            _ => true,
        });
        let (random, named, origins) = (self.random, self.named, edge.origins.clone());
        Transition {
            takes,
            entries,
            random,
            next,
            named,
            origins,
        }
    }
}
