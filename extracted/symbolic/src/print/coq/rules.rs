//! Cuts a role at each message that it reads, and turns the checks into the form of that message.

use super::{Model, Unprintable};
use crate::core::{
    Check, Decapsulation, Entry, Event, Function, Key, Names, Next, Node, Outcome, Role, Step,
    Substitution, Term,
};

/// One way to go from one read to the next.
pub struct Rule {
    pub step: Step,
    /// The message, without its record.
    pub message: Term,
    /// The message as it travels.
    pub reads: Term,
    /// Each is a send, with its record in its message, or a report.
    pub actions: Vec<Entry>,
    pub names: Names,
    /// In the order of the checks' outcomes, so that a failure comes after its success.
    pub next: Vec<Rule>,
}

pub fn rules(model: &Model, role: &Role) -> Result<Vec<Rule>, Unprintable> {
    let start = Cut {
        model,
        names: &role.names,
        solution: Substitution::default(),
        bound: role.parameters.clone(),
        entries: Vec::new(),
    };
    start.walk(&role.tree.entries, &role.tree.next)
}

/// A rule as far as it has been followed.
#[derive(Clone)]
struct Cut<'a> {
    model: &'a Model,
    names: &'a Names,
    solution: Substitution,
    /// The unknown values that earlier steps have read.
    bound: Vec<Term>,
    entries: Vec<Entry>,
}

fn unknowns(terms: impl IntoIterator<Item = Term>) -> impl Iterator<Item = Term> {
    let is_unknown = |it: &Term| matches!(it.node(), Node::Variable(_) | Node::Given(_));
    Term::subterms(terms).into_iter().filter(is_unknown)
}

fn sealed(message: Term, under: Option<Key>) -> Term {
    under.map_or(message, |key| Term::declared("Seal", [key.secret, message]))
}

impl Cut<'_> {
    fn walk(mut self, entries: &[Entry], next: &Next) -> Result<Vec<Rule>, Unprintable> {
        for (index, entry) in entries.iter().enumerate() {
            if matches!(entry.event, Event::Receive { .. })
                && (self.has_acted() || self.read().is_some())
            {
                let mut rule = self.close()?;
                rule.next = self.walk(&entries[index..], next)?;
                return Ok(vec![rule]);
            }
            if !self.take(entry.clone()) {
                return Ok(Vec::new());
            }
        }
        let Next::Branch(branch) = next else {
            return Ok(vec![self.close()?]);
        };
        let mut rules = Vec::new();
        for (outcome, rest) in &branch.arms {
            // What a step has done before a check, it has done even if the check fails.
            if rest.only_aborts() && !self.has_acted() {
                continue;
            }
            // The step for the success would hide these failures, as its form does not say it all.
            let refuse = |reason: &str| Err(Unprintable(branch.step, reason.to_owned()));
            match (branch.check, outcome) {
                (Check::Later(..), Outcome::Failed) => {
                    return refuse("acts although a timestamp is not later");
                }
                (Check::Chain { .. }, Outcome::Failed) if !rest.only_aborts() => {
                    return refuse("goes on although a chain is not valid");
                }
                (Check::Chain { chain, .. }, Outcome::Failed) if !chain.is_variable() => continue,
                _ => {}
            }
            let mut cut = self.clone();
            if cut.take(branch.entry(*outcome)) {
                rules.extend(cut.walk(&rest.entries, &rest.next)?);
            } else if let (Check::Same(a, b), Outcome::Passed) = (branch.check, outcome)
                && unknowns([a, b]).any(|it| !it.is_variable())
            {
                return refuse("compares values that the run is started with");
            }
        }
        Ok(rules)
    }

    fn has_acted(&self) -> bool {
        let acts = |it: &Entry| it.event.acts() && !self.model.is_condition(&it.event);
        self.entries.iter().any(acts)
    }

    /// The step that has read, its message, and the message as it travels.
    fn read(&self) -> Option<(Step, Term, Term)> {
        self.entries.iter().find_map(|entry| match entry.event {
            Event::Receive { message, under } => {
                Some((entry.step, message, sealed(message, under)))
            }
            _ => None,
        })
    }

    /// Whether some input gets this far.
    fn take(&mut self, entry: Entry) -> bool {
        let solved = self.solution.solve(&entry.event, Decapsulation::ByPattern);
        self.entries.push(entry);
        solved
    }

    fn close(&mut self) -> Result<Rule, Unprintable> {
        let refuse = |step, reason: String| Err(Unprintable(step, reason));
        let Some((step, message, reads)) = self.read() else {
            let step = self.entries.last().map_or("", |entry| entry.step);
            return refuse(step, "begins a run without reading".to_owned());
        };
        let entries = std::mem::take(&mut self.entries);
        let apply = |term| self.solution.apply(term);
        if let Some(old) = self.bound.iter().find(|&&it| apply(it) != it) {
            return refuse(step, format!("checks {old}, which an earlier step read"));
        }
        let reads = apply(reads);
        self.bound.extend(unknowns([reads]));

        let mut actions = Vec::new();
        for Entry { step, event } in &entries {
            let event = match *event {
                Event::Send { message, under } => Event::Send {
                    message: apply(sealed(message, under)),
                    under: None,
                },
                Event::Report(..) => event.mapped(&mut |term| apply(term)),
                Event::Accept(_) | Event::Store(_) => {
                    return refuse(step, "accepts or stores without a report".to_owned());
                }
                _ => continue,
            };
            if let Some(free) = unknowns(event.terms()).find(|it| !self.bound.contains(it)) {
                return refuse(step, format!("uses {free}, which no step has read"));
            }
            actions.push(Entry { step, event });
        }

        let mut names = Names::default();
        let mut terms = Term::subterms(entries.iter().flat_map(|entry| entry.event.terms()));
        terms.sort_by_key(|&term| self.names.given(term).is_none());
        for term in terms {
            if let Some(name) = self.names.of(term) {
                names.give(apply(term), name);
            }
            if let Some((Function::Digest(_), &[log])) = term.application() {
                names.give(apply(log), "log");
            }
        }
        Ok(Rule {
            step,
            message: apply(message),
            reads,
            actions,
            names,
            next: Vec::new(),
        })
    }
}
