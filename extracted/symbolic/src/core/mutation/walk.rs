//! Follows a tree along its paths, to look at it or to rebuild it.

use std::collections::HashMap;

use super::Words;
use crate::core::{Branch, Check, Entry, Event, Key, Next, Outcome, Step, Term, Tree};

/// A message that a run has sent or read.
#[derive(Clone, Copy)]
pub struct Travelled {
    /// The term that stands for it in a log.
    pub term: Term,
    /// What it was found to be.
    pub content: Term,
    pub step: Step,
}

/// What a run has done so far, in the specification as it stands.
#[derive(Clone)]
pub struct Past<'a> {
    pub words: &'a Words,
    pub messages: Vec<Travelled>,
    /// The keys that it holds, oldest first.
    pub keys: Vec<Key>,
    /// The word and the key of each field that it has sealed or opened, oldest first.
    pub fields: Vec<(&'static str, Term)>,
    pub checks: Vec<(Step, Check)>,
}

impl<'a> Past<'a> {
    fn new(words: &'a Words) -> Self {
        Self {
            words,
            messages: Vec::new(),
            keys: Vec::new(),
            fields: Vec::new(),
            checks: Vec::new(),
        }
    }

    pub fn word(&self, term: Term) -> Option<&'static str> {
        self.words.names.of(term)
    }

    /// The message that this term of a log stands for.
    pub fn message(&self, term: Term) -> Option<Travelled> {
        self.messages.iter().copied().rfind(|it| it.term == term)
    }

    /// The words for the messages that the run goes on with, if it is about to parse one.
    pub fn arrivals(&self, next: &Next) -> Vec<&'static str> {
        let Next::Branch(branch) = next else {
            return Vec::new();
        };
        let found = branch.live().filter_map(|(outcome, _)| match outcome {
            Outcome::Found(message) => self.word(*message),
            _ => None,
        });
        found.collect()
    }

    fn take_in(&mut self, Entry { step, event }: &Entry) {
        let mut travelled = |term, content| {
            self.messages.push(Travelled {
                term,
                content,
                step,
            });
        };
        match *event {
            Event::Send { message, .. } => travelled(message, message),
            Event::Check(Check::Parse(term), Outcome::Found(content)) => travelled(term, content),
            Event::Accept(stage) => {
                // A run that begins again at stage 1 has dropped its keys.
                self.keys.truncate(usize::from(stage.number) - 1);
                self.keys.push(stage.key);
            }
            _ => {}
        }
        if let Event::Check(check, _) = *event {
            self.checks.push((step, check));
        }
    }

    /// An event may seal several fields, of which the later need the earlier.
    fn take_in_fields(&mut self, event: &Event) {
        for (field, key) in super::sealing::fields_of(event) {
            let new = |word: &&str| self.fields.iter().all(|(known, _)| known != word);
            if let Some(word) = self.word(field).filter(new) {
                self.fields.push((word, key));
            }
        }
    }

    fn before(&self, branch: &Branch) -> Self {
        let mut past = self.clone();
        past.take_in_fields(&Event::Check(branch.check, Outcome::Failed));
        past
    }

    fn after(&self, branch: &Branch, outcome: Outcome) -> Self {
        let mut past = self.clone();
        past.take_in(&branch.entry(outcome));
        past
    }
}

/// A place in a tree.
#[derive(Clone, Copy)]
pub enum Place<'a> {
    /// An entry, and what follows the entries that it stands among.
    Entry(&'a Entry, &'a Next),
    Branch(&'a Branch),
}

impl Place<'_> {
    pub fn step(self) -> Step {
        match self {
            Self::Entry(entry, _) => entry.step,
            Self::Branch(branch) => branch.step,
        }
    }

    pub fn terms(self) -> Vec<Term> {
        match self {
            Self::Entry(entry, _) => entry.event.terms(),
            Self::Branch(branch) => Event::Check(branch.check, Outcome::Failed).terms(),
        }
    }
}

/// Looks at each place of the tree, but for those from which a run can only abort.
pub fn visit(tree: &Tree, words: &Words, look: &mut dyn FnMut(&Past<'_>, Place<'_>)) {
    fn follow(tree: &Tree, mut past: Past<'_>, look: &mut dyn FnMut(&Past<'_>, Place<'_>)) {
        for entry in &tree.entries {
            past.take_in_fields(&entry.event);
            look(&past, Place::Entry(entry, &tree.next));
            past.take_in(entry);
        }
        if let Next::Branch(branch) = &tree.next {
            let past = past.before(branch);
            look(&past, Place::Branch(branch));
            for (outcome, rest) in branch.live() {
                follow(rest, past.after(branch, *outcome), look);
            }
        }
    }
    follow(tree, Past::new(words), look);
}

/// Makes the change to a term and to all of its parts.
pub struct Rewriter<'a> {
    edit: &'a dyn Edit,
    pub past: &'a Past<'a>,
    done: HashMap<Term, Term>,
}

impl<'a> Rewriter<'a> {
    fn new(edit: &'a dyn Edit, past: &'a Past<'a>) -> Self {
        let done = HashMap::new();
        Self { edit, past, done }
    }

    pub fn term(&mut self, term: Term) -> Term {
        if let Some(&done) = self.done.get(&term) {
            return done;
        }
        let changed = self.edit.term(term, self).unwrap_or_else(|| {
            (term.application()).map_or(term, |(function, _)| function.of(self.parts(term)))
        });
        self.done.insert(term, changed);
        changed
    }

    /// The arguments of the term, each changed.
    pub fn parts(&mut self, term: Term) -> Vec<Term> {
        term.arguments().iter().map(|&it| self.term(it)).collect()
    }
}

/// A change to a tree. Each method is given what the specification has, and gives none to keep that.
pub trait Edit {
    /// The term in the place of this one.
    fn term(&self, _: Term, _: &mut Rewriter<'_>) -> Option<Term> {
        None
    }

    /// The event in the place of this one, which is no check. Its terms are changed afterwards.
    fn event(&self, _: &Event, _: &Next, _: &Past<'_>) -> Option<Event> {
        None
    }

    /// What stands in the place of a check, given that check and its arms as already changed.
    fn branch(&self, _: &Branch, changed: Branch, _: &mut Rewriter<'_>) -> Tree {
        changed.into()
    }
}

impl From<Branch> for Tree {
    fn from(branch: Branch) -> Self {
        let (entries, next) = (Vec::new(), Next::Branch(branch));
        Self { entries, next }
    }
}

pub fn edited(tree: &Tree, words: &Words, edit: &dyn Edit) -> Tree {
    rebuilt(tree, Past::new(words), edit)
}

fn rebuilt(tree: &Tree, mut past: Past<'_>, edit: &dyn Edit) -> Tree {
    let mut entries = Vec::new();
    for entry in &tree.entries {
        past.take_in_fields(&entry.event);
        let event = edit.event(&entry.event, &tree.next, &past);
        past.take_in(entry);
        let mut rewriter = Rewriter::new(edit, &past);
        let event = (event.as_ref().unwrap_or(&entry.event)).mapped(&mut |it| rewriter.term(it));
        entries.push(Entry { event, ..*entry });
    }
    let Next::Branch(branch) = &tree.next else {
        let next = tree.next.clone();
        return Tree { entries, next };
    };
    let past = past.before(branch);
    let mut rewriter = Rewriter::new(edit, &past);
    let arms = branch.arms.iter().map(|(outcome, rest)| {
        let rest = rebuilt(rest, past.after(branch, *outcome), edit);
        (outcome.mapped(&mut |it| rewriter.term(it)), rest)
    });
    let changed = Branch {
        step: branch.step,
        arms: arms.collect(),
        check: branch.check.mapped(&mut |it| rewriter.term(it)),
    };
    let rest = edit.branch(branch, changed, &mut rewriter);
    entries.extend(rest.entries);
    Tree { entries, ..rest }
}
