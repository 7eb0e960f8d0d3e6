//! A check of algorithms or settings dropped.
//!
//! These are not terms, so a tree shows no check of them, and nothing of what would follow if one
//! were dropped. The specification names each, and is traced again with that one taken to hold.

use std::cell::RefCell;
use std::rc::Rc;

use super::{Change, Found, Kind, cause, slug};
use crate::core::Step;

/// The conditions that runs meet. A clone writes to the same record.
#[derive(Clone, Debug, Default)]
pub struct Conditions(Rc<RefCell<Record>>);

#[derive(Debug, Default)]
struct Record {
    waived: Option<(Step, &'static str)>,
    /// Those that some run did not meet.
    unmet: Vec<(Step, &'static str)>,
    /// Whether the latest of the current step is among them.
    just_unmet: bool,
    /// The refusals that followed neither one of these nor a failed check.
    refusals: Vec<(Step, String)>,
}

impl Conditions {
    pub(super) fn waiving(step: Step, words: &'static str) -> Self {
        let own = Self::default();
        own.0.borrow_mut().waived = Some((step, words));
        own
    }

    /// A run begins, or reads a message.
    pub fn begin_step(&self) {
        self.0.borrow_mut().just_unmet = false;
    }

    /// Whether the step takes the condition with these words to hold.
    pub fn holds(&self, step: Step, words: &'static str, condition: bool) -> bool {
        let mut record = self.0.borrow_mut();
        let holds = condition || record.waived == Some((step, words));
        record.just_unmet = !holds;
        if !holds && !record.unmet.contains(&(step, words)) {
            record.unmet.push((step, words));
        }
        holds
    }

    /// Notes that a run aborted though its last check passed. Unless a condition led to that, or
    /// the step has nothing to go on with, it is a check that would otherwise have no mutant.
    pub fn refused(&self, step: Step, error: &str, unavoidable: &[&str]) {
        let mut record = self.0.borrow_mut();
        let refusal = (step, cause(error).to_owned());
        let explained = record.just_unmet || unavoidable.contains(&cause(error));
        if !explained && !record.refusals.contains(&refusal) {
            record.refusals.push(refusal);
        }
    }

    pub(super) fn find(&self, found: &mut Found) {
        let record = self.0.borrow();
        let mut add = |step, words: &str, sentence, change| {
            let name = format!("{step}/{}", slug(words, "-"));
            found.add((Kind::Check, &name), step, || (sentence, change));
        };
        for &(step, words) in &record.unmet {
            let sentence = format!("{step} does not check that {words}.");
            add(step, words, sentence, Change::Condition(step, words));
        }
        for (step, cause) in &record.refusals {
            let sentence = format!("{step} goes on even if {cause}.");
            add(step, cause, sentence, Change::Refusal);
        }
    }
}
