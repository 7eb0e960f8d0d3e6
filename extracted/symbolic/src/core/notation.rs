//! Terms, paths and roles as text for a person to read.
//!
//! A term alone is written in full. A path or a role names a term when it first occurs, and uses
//! the name from then on. The suite or KEM of a function is left out, since the hellos show them.

use std::collections::HashMap;
use std::fmt::{self, Debug, Display, Formatter};

use super::{
    Check, Ending, Entry, Event, Function, Key, Names, Next, Node, Outcome, Path, Role, Term, Tree,
};

impl Display for Term {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(&Scope::default().term(*self))
    }
}

impl Debug for Term {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        Display::fmt(self, f)
    }
}

impl Display for Ending {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Complete => f.write_str("complete"),
            Self::Abort(error) => write!(f, "abort: {error}"),
            Self::Waiting(step) => write!(f, "wait in step {step}"),
        }
    }
}

/// With no names of the specification's at hand, each term that a secret goes into is numbered.
impl Display for Path {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let mut names = Names::default();
        for term in Term::subterms(self.events().flat_map(Event::terms)) {
            if let Some(Function::Expand(_) | Function::Kdf(_) | Function::Seal) = term.function() {
                names.give(term, "value");
            }
        }
        Scope::default().write(f, &names, &self.clone().into())
    }
}

/// The role without the arms that only abort.
impl Display for Role {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}: {}", self.name, self.summary)?;
        Scope::default().write(f, &self.names, &self.tree.pruned())
    }
}

/// The names that are in force at one point of a tree, and its indentation.
#[derive(Clone, Default)]
struct Scope {
    defined: HashMap<Term, String>,
    depth: usize,
}

impl Scope {
    fn term(&self, term: Term) -> String {
        if let Some(name) = self.defined.get(&term) {
            return name.clone();
        }
        match term.node() {
            Node::Constant(name) | Node::Given(name) | Node::Random(name) => (*name).to_owned(),
            Node::Label(text) => format!("{text:?}"),
            Node::Variable(variable) => format!("{}{}", variable.stem, variable.number),
            Node::Apply(Function::Append, _) => format!("[{}]", self.terms(&term.messages())),
            Node::Apply(Function::List | Function::Optional, items) => {
                format!("[{}]", self.terms(items))
            }
            Node::Apply(function, arguments) => {
                format!("{}({})", function.symbol(), self.terms(arguments))
            }
        }
    }

    fn terms(&self, terms: &[Term]) -> String {
        Vec::from_iter(terms.iter().map(|&term| self.term(term))).join(", ")
    }

    fn check(&self, check: Check, outcome: Outcome) -> String {
        let question = match check {
            Check::Parse(_) => "parse",
            Check::Same(..) => "same",
            Check::Later(..) => "later",
            Check::Open { .. } => "open",
            Check::Chain { .. } => "verify_chain",
        };
        let answer = match outcome {
            Outcome::Passed => "passed".to_owned(),
            Outcome::Found(found) => self.term(found),
            Outcome::Certified { kem, key } => format!("the {kem} key {}", self.term(key)),
            Outcome::Failed => "failed".to_owned(),
        };
        let asked = Event::Check(check, Outcome::Passed).terms();
        format!("{question} {}: {answer}", self.terms(&asked))
    }

    fn event(&self, event: &Event) -> String {
        let wire = |verb, message, under: Option<Key>| match under {
            Some(key) => format!("{verb} {} under {}", self.term(message), key.name),
            None => format!("{verb} {}", self.term(message)),
        };
        let verb = match *event {
            Event::Check(check, outcome) => return self.check(check, outcome),
            Event::Receive { message, under } => return wire("receive", message, under),
            Event::Send { message, under } => return wire("send", message, under),
            Event::Accept(stage) => &format!("accept stage {}:", stage.number),
            Event::Report(name, _) => &format!("report {name}"),
            Event::Draw(_) => "draw",
            Event::Generate(_) => "generate",
            Event::Encapsulate(_) => "encapsulate",
            Event::Decapsulate(_) => "decapsulate",
            Event::Load(_) => "load",
            Event::Store(_) => "store",
            Event::Let(_) => "name",
        };
        format!("{verb} {}", self.terms(&event.terms()))
    }

    fn line(&self, f: &mut Formatter<'_>, step: &str, text: impl Display) -> fmt::Result {
        writeln!(f, "{step:4}{:indent$}{text}", "", indent = 2 * self.depth)
    }

    /// Writes the entry, after a `let` for each named term in it that has none yet.
    fn entry(&mut self, f: &mut Formatter<'_>, names: &Names, entry: &Entry) -> fmt::Result {
        let pattern = entry.event.message().filter(|_| !entry.event.acts());
        for term in Term::subterms(entry.event.terms()) {
            let is_new = !self.defined.contains_key(&term) && Some(term) != pattern;
            if let Some(stem) = names
                .given(term)
                .filter(|_| is_new && term.function().is_some())
            {
                let mut name = stem.to_owned();
                while self.defined.values().any(|taken| *taken == name) {
                    name = format!("{stem}_{}", self.defined.len());
                }
                self.line(f, entry.step, format!("let {name} = {}", self.term(term)))?;
                self.defined.insert(term, name);
            }
        }
        self.line(f, entry.step, self.event(&entry.event))
    }

    /// The arms of a check are indented only if there are several.
    fn write(mut self, f: &mut Formatter<'_>, names: &Names, tree: &Tree) -> fmt::Result {
        for entry in &tree.entries {
            self.entry(f, names, entry)?;
        }
        let branch = match &tree.next {
            Next::End(ending) => return self.line(f, "", ending),
            Next::Branch(branch) => branch,
        };
        for (outcome, rest) in &branch.arms {
            let mut scope = self.clone();
            scope.entry(f, names, &branch.entry(*outcome))?;
            scope.depth += usize::from(branch.arms.len() > 1);
            scope.write(f, names, rest)?;
        }
        Ok(())
    }
}

impl Function {
    /// Its name, without its suite or KEM.
    pub(super) fn symbol(self) -> String {
        match self {
            Self::Record(layout) => layout.name.to_owned(),
            Self::Declared(name) => name.to_owned(),
            Self::Kdf(output) => format!("Kdf{output}"),
            _ => String::from_iter(format!("{self:?}").chars().take_while(|&c| c != '(')),
        }
    }
}
