//! The text of one rule.

use super::facts::{Place, fact};
use super::messages::message_in;
use super::naming::{Named, Naming};
use super::{Printer, travelling};
use crate::core::{Event, Function, Key, Node, Term, TraceError, Variable};

const WIDTH: usize = 100;

pub struct Rule<'a> {
    printer: &'a Printer,
    step: &'a Named<'a>,
    naming: &'a Naming<'a>,
    /// The terms that `let` names, and those names.
    bound: Vec<(Term, String)>,
}

type Text = Result<String, TraceError>;

/// Different texts give different constants.
fn quoted(text: &str) -> String {
    let letters = text.bytes().map(|byte| match byte {
        b'\'' | b'"' | b'%' | b'\\' | b'/' | b'*' | ..b' ' | 0x7f.. => format!("%{byte:02x}"),
        _ => char::from(byte).to_string(),
    });
    let text = String::from_iter(letters);
    format!("'{}'", if text.is_empty() { "%" } else { &text })
}

/// The items between these marks, on as few lines as they fit.
fn wrapped(open: &str, items: &[String], close: &str) -> String {
    let mut lines = vec![open.to_owned()];
    for (place, item) in items.iter().enumerate() {
        let comma = if place + 1 < items.len() { "," } else { "" };
        if place > 0 && lines[lines.len() - 1].len() + item.len() + 5 > WIDTH {
            lines.push(" ".repeat(open.len()));
        }
        let last = lines.len() - 1;
        lines[last] += &format!(" {item}{comma}");
    }
    format!("{} {close}\n", lines.join("\n"))
}

fn in_words(items: &[String]) -> String {
    match items {
        [most @ .., last] if !most.is_empty() => format!("{} and {last}", most.join(", ")),
        _ => items.concat(),
    }
}

impl<'a> Rule<'a> {
    /// A log that only begins a longer one needs no name.
    pub fn new(printer: &'a Printer, step: &'a Named<'a>, naming: &'a Naming<'a>) -> Self {
        let mut rule = Self {
            printer,
            step,
            naming,
            bound: Vec::new(),
        };
        let terms = step.transition.terms();
        let all = Term::subterms(terms.clone());
        let is_log = |term: &Term| term.function() == Some(Function::Append);
        let stands_alone = |log| {
            terms.contains(log)
                || (all.iter()).any(|it| !is_log(it) && it.arguments().contains(log))
        };
        let mut stems = Vec::from_iter(all.iter().filter_map(|term| match term.node() {
            Node::Variable(variable) => Some(variable.stem),
            _ => None,
        }));
        for (term, stem) in &step.transition.named {
            if !is_log(term) || stands_alone(term) {
                stems.push(stem);
                let number = stems.iter().filter(|&used| used == stem).count();
                rule.bound
                    .push((*term, rule.identifier(Variable { stem, number })));
            }
        }
        rule
    }

    pub fn text(&self) -> Text {
        let transition = self.step.transition;
        let [mut premises, mut actions, mut conclusions] = [const { Vec::new() }; 3];
        if let Some(state) = self.naming.states.get(&self.step.from) {
            premises.push(self.premise(state, &transition.takes)?);
        }
        if let Some((next, values)) = &transition.next {
            conclusions.push(self.call(&self.naming.states[next], values)?);
        }
        for drawn in transition
            .random
            .iter()
            .filter(|it| !transition.takes.contains(it))
        {
            let name = self.term(*drawn)?;
            premises.extend(name.starts_with('~').then(|| format!("Fr({name})")));
        }
        for event in transition.entries.iter().map(|entry| &entry.event) {
            let (facts, text) = match (event, fact(event)) {
                (&Event::Receive { message, under }, _) => {
                    (&mut premises, self.wire("In", message, under)?)
                }
                (&Event::Send { message, under }, _) => {
                    (&mut conclusions, self.wire("Out", message, under)?)
                }
                (Event::Accept(_) | Event::Let(_), _) => continue,
                (_, Some(fact)) => match fact.place {
                    Place::Premise => (&mut premises, self.premise(fact.name, fact.terms)?),
                    Place::Action => (&mut actions, self.call(fact.name, fact.terms)?),
                    Place::Conclusion => (&mut conclusions, self.call(fact.name, fact.terms)?),
                },
                (_, None) => return Err(self.unprintable(format!("no fact stands for {event:?}"))),
            };
            facts.push(text);
        }
        let arrow = match actions[..] {
            [] => "  -->\n".to_owned(),
            _ => wrapped("  --[", &actions, "]->"),
        };
        Ok(format!(
            "{}rule {}:\n{}{}{arrow}{}",
            self.comment(),
            self.step.name,
            self.definitions()?,
            wrapped("    [", &premises, "]"),
            wrapped("    [", &conclusions, "]"),
        ))
    }

    /// What the step reads, sends and accepts.
    fn comment(&self) -> String {
        let (mut read, mut sent, mut accepted) = (Vec::new(), Vec::new(), Vec::new());
        for event in self
            .step
            .transition
            .entries
            .iter()
            .map(|entry| &entry.event)
        {
            let kind = travelling(event).and_then(message_in).and_then(Term::kind);
            let kind = kind.unwrap_or("a message").to_owned();
            match event {
                Event::Receive { .. } => read.push(kind),
                Event::Send { .. } => sent.push(kind),
                Event::Accept(stage) => accepted.push(stage.number.to_string()),
                _ => {}
            }
        }
        let stages = if accepted.len() > 1 {
            "accept stages"
        } else {
            "accept stage"
        };
        let deeds = [("read", read), ("send", sent), (stages, accepted)].into_iter();
        let deeds = deeds.filter(|(_, what)| !what.is_empty());
        let deeds = Vec::from_iter(deeds.map(|(verb, what)| format!("{verb} {}", in_words(&what))));
        let line = format!(
            "// {}: {}.\n",
            self.step.labels.join(" and "),
            deeds.join("; ")
        );
        match deeds[..] {
            [] => String::new(),
            _ if line.len() > WIDTH => line.replace("; ", ";\n//     "),
            _ => line,
        }
    }

    fn definitions(&self) -> Text {
        let mut text = String::new();
        for (term, name) in &self.bound {
            let lead = if text.is_empty() { "  let" } else { "     " };
            text += &format!("{lead} {name} = {}\n", self.written_out(*term)?);
        }
        Ok(if text.is_empty() {
            text
        } else {
            text + "  in\n"
        })
    }

    fn premise(&self, name: &str, terms: &[Term]) -> Text {
        let is_state = self.naming.states.values().any(|state| state == name);
        let is_left =
            self.printer.model.no_precomp.contains(&name) || is_state && self.printer.defers_states;
        Ok(self.call(name, terms)? + if is_left { "[no_precomp]" } else { "" })
    }

    fn wire(&self, fact: &str, message: Term, under: Option<Key>) -> Text {
        let record = under.map_or(message, |key| Term::declared("seal", [key.secret, message]));
        self.call(fact, &[record])
    }

    fn call(&self, name: &str, terms: &[Term]) -> Text {
        Ok(format!("{name}({})", self.terms(terms)?))
    }

    fn terms(&self, terms: &[Term]) -> Text {
        let texts: Result<Vec<_>, _> = terms.iter().map(|&term| self.term(term)).collect();
        Ok(texts?.join(", "))
    }

    fn name(&self, term: Term) -> Option<&String> {
        self.bound
            .iter()
            .find_map(|(bound, name)| (*bound == term).then_some(name))
    }

    fn term(&self, term: Term) -> Text {
        self.name(term)
            .cloned()
            .map_or_else(|| self.written_out(term), Ok)
    }

    fn written_out(&self, term: Term) -> Text {
        match term.node() {
            _ if term == Term::log([]) || term == Term::nothing() => Ok(quoted("empty")),
            Node::Constant(text) | Node::Label(text) => Ok(quoted(text)),
            Node::Variable(variable) => {
                Ok(self.sigil(*variable).to_owned() + &self.identifier(*variable))
            }
            Node::Apply(Function::Declared(name), parts)
                if self.printer.model.functions.contains(name) =>
            {
                self.call(name, parts)
            }
            _ => match self.items(term).as_deref() {
                Some([]) => Ok(quoted("none")),
                Some(&[item]) => self.term(item),
                Some(items) => Ok(format!("<{}>", self.terms(items)?)),
                None => Err(self.unprintable(format!("the model has no function for {term}"))),
            },
        }
    }

    /// The items, if the term is a tuple. A log has its newest message first.
    fn items(&self, term: Term) -> Option<Vec<Term>> {
        let mut items = match term.application()? {
            (Function::Record(layout), fields) => self.printer.messages.items(layout.name, fields),
            (Function::List | Function::Optional, items) => items.to_vec(),
            (Function::Append, &[log, last]) => vec![last, log],
            _ => return None,
        };
        // Tamarin's tuples nest to the right.
        let last = items.last().filter(|&&last| self.name(last).is_none());
        if let Some(rest) = last
            .and_then(|&last| self.items(last))
            .filter(|it| it.len() > 1)
        {
            items.pop();
            items.extend(rest);
        }
        Some(items)
    }

    fn sigil(&self, variable: Variable) -> &'static str {
        let model = &self.printer.model;
        if model.public.contains(&variable.stem) {
            "$"
        } else if self.printer.defers_states
            && self.step.transition.takes.contains(&variable.into())
        {
            ""
        } else if model.fresh.contains(&variable.stem)
            || self.step.transition.random.contains(&variable.into())
        {
            "~"
        } else {
            ""
        }
    }

    fn identifier(&self, Variable { stem, number }: Variable) -> String {
        match number {
            1 if !self.printer.model.functions.contains(&stem) => stem.to_owned(),
            _ => format!("{stem}_{number}"),
        }
    }

    fn unprintable(&self, cause: String) -> TraceError {
        let step = self.step.labels.last().copied().unwrap_or_default();
        TraceError::Unprintable {
            step,
            prover: "Tamarin",
            cause,
        }
    }
}
