//! Messages as terms, and the shapes that an unknown message can have. All of it follows from the
//! fields that the specification declares.

use message_fields::{Fields, Kind, Part};

use super::{Algorithm, Event, Function, Next, Node, Outcome, Term, Tree, Variable};

impl Fields<Term> for Term {
    const KIND: Kind = Kind::Value;

    fn to_part(&self) -> Part<Term> {
        Part::Value(*self)
    }

    fn from_part(part: Part<Term>) -> Option<Self> {
        match part {
            Part::Value(term) => Some(term),
            _ => None,
        }
    }
}

/// A message, or a part of one, as a term.
pub fn to_term(message: &impl Fields<Term>) -> Term {
    fn term(part: Part<Term>) -> Term {
        match part {
            Part::Value(value) => value,
            Part::Choice(name) => Term::constant(name),
            Part::Optional(part) => Function::Optional.of(part.map(|present| term(*present))),
            Part::List(items) => Function::List.of(items.into_iter().map(term)),
            Part::Record(layout, parts) => Function::Record(layout).of(parts.into_iter().map(term)),
        }
    }
    term(message.to_part())
}

/// The inverse of [`to_term`].
pub fn from_term<T: Fields<Term>>(term: Term) -> Option<T> {
    T::from_part(part(&T::KIND, term)?)
}

fn part(kind: &Kind, term: Term) -> Option<Part<Term>> {
    Some(match (kind, term.node()) {
        (Kind::Value, _) => Part::Value(term),
        (Kind::Choice(_), Node::Constant(name)) => Part::Choice(name),
        (Kind::Optional(kind), Node::Apply(Function::Optional, present)) => match present[..] {
            [present] => Part::Optional(Some(Box::new(part(kind, present)?))),
            _ => Part::Optional(None),
        },
        (Kind::List(kind), Node::Apply(Function::List, items)) => {
            let items = items.iter().map(|&item| part(kind, item));
            Part::List(items.collect::<Option<_>>()?)
        }
        (Kind::Record(layout), Node::Apply(_, values)) if term.kind() == Some(layout.name) => {
            let fields = layout.fields.iter().zip(values);
            let parts = fields.map(|(field, &value)| part(&field.kind, value));
            Part::Record(layout, parts.collect::<Option<_>>()?)
        }
        (Kind::OneOf(kinds), _) => kinds.iter().find_map(|kind| part(kind, term))?,
        _ => return None,
    })
}

/// The name of a KEM or a suite of the specification.
pub fn algorithm(choice: &impl Fields<Term>) -> Algorithm {
    match choice.to_part() {
        Part::Choice(name) => name,
        other => panic!("{other:?} is not an algorithm"),
    }
}

/// The names that a type of algorithms has.
pub fn choices<T: Fields<Term>>() -> &'static [&'static str] {
    match T::KIND {
        Kind::Choice(names) => names,
        _ => &[],
    }
}

/// Every shape of a message: with and without each optional part, with each of these algorithms,
/// and with each list of them in this order. A choice that has none of them, such as a flag, takes
/// all of its values. Each opaque value is a variable that has no number yet.
pub fn shapes<T: Fields<Term>>(algorithms: &[Algorithm]) -> Vec<Term> {
    shapes_of(&T::KIND, "message", algorithms)
}

fn shapes_of(kind: &Kind, stem: &'static str, algorithms: &[Algorithm]) -> Vec<Term> {
    let within = |kind| shapes_of(kind, stem, algorithms);
    match kind {
        Kind::Value => vec![Variable { stem, number: 0 }.into()],
        Kind::Choice(names) => {
            let listed = Vec::from_iter(algorithms.iter().copied().filter(|it| names.contains(it)));
            let names = if listed.is_empty() { *names } else { &listed };
            names.iter().map(Term::constant).collect()
        }
        Kind::Optional(kind) => {
            let parts = [None].into_iter().chain(within(kind).into_iter().map(Some));
            parts.map(|part| Function::Optional.of(part)).collect()
        }
        Kind::List(kind) => {
            let mut lists = vec![Vec::new()];
            for item in within(kind) {
                lists.extend(Vec::from_iter(
                    lists.iter().map(|it| [it, &[item][..]].concat()),
                ));
            }
            lists.rotate_left(1);
            lists.into_iter().map(|it| Function::List.of(it)).collect()
        }
        Kind::Record(layout) => {
            let mut records = vec![Vec::new()];
            for field in layout.fields {
                let values = shapes_of(&field.kind, field.symbol, algorithms);
                let longer = records.iter().flat_map(|record: &Vec<Term>| {
                    values.iter().map(|&value| [record, &[value][..]].concat())
                });
                records = longer.collect();
            }
            let record = |fields| Function::Record(layout).of(fields);
            records.into_iter().map(record).collect()
        }
        Kind::OneOf(kinds) => kinds.iter().flat_map(within).collect(),
    }
}

/// The shape, with a value in the place of each of its variables.
pub fn filled(shape: Term, value: &mut impl FnMut(&'static str) -> Term) -> Term {
    match shape.node() {
        Node::Variable(variable) => value(variable.stem),
        Node::Apply(function, parts) => function.of(parts.iter().map(|&part| filled(part, value))),
        _ => shape,
    }
}

/// The message within an envelope, such as a packet with its MAC. Any other message is its own.
pub fn content(message: Term) -> Term {
    let fields = message.layout().map_or(&[][..], |layout| layout.fields);
    let mut values = fields.iter().zip(message.arguments());
    let inner = values.find(|(field, value)| field.kind == Kind::Value && value.kind().is_some());
    inner.map_or(message, |(_, &inner)| content(inner))
}

/// The message, with a value in place of this optional field: its content, or the empty list.
fn with_plain_field(message: Term, name: &str) -> Term {
    let Some(layout) = message.layout() else {
        return message;
    };
    let fields = layout.fields.iter().zip(message.arguments());
    Function::Record(layout).of(fields.map(|(field, &value)| match value.application() {
        Some((Function::Optional, content)) if field.name == name => {
            content.first().copied().unwrap_or_else(Term::nothing)
        }
        _ => value,
    }))
}

impl Tree {
    /// The tree in which this optional field is a plain value, and the empty list if it is absent.
    /// A role that does the same with it as without then needs one arm for both.
    pub fn with_plain_field(&self, name: &str) -> Self {
        let plain = |term: Term| term.rewritten(&mut |part| with_plain_field(part, name));
        self.mapped(&mut |term| plain(term))
            .without_covered_arms(name)
    }

    fn without_covered_arms(mut self, name: &str) -> Self {
        if let Next::Branch(branch) = &mut self.next {
            let all = std::mem::take(&mut branch.arms);
            let is_covered = |(outcome, tree): &(Outcome, Tree)| {
                (all.iter()).any(|other| {
                    covers(&other.0, outcome, name) && other.1.pruned() == tree.pruned()
                })
            };
            let kept = all.iter().filter(|arm| !is_covered(arm)).cloned();
            branch.arms =
                Vec::from_iter(kept.map(|(it, tree)| (it, tree.without_covered_arms(name))));
        }
        self
    }
}

/// Whether two messages differ just in this field, which is unknown in one and absent in the other.
fn covers(wide: &Outcome, narrow: &Outcome, name: &str) -> bool {
    let (&Outcome::Found(wide), &Outcome::Found(narrow)) = (wide, narrow) else {
        return false;
    };
    narrow.field(name) == Some(Term::nothing())
        && wide.field(name).is_some_and(|unknown| {
            let absent = &mut |part| {
                if part == unknown {
                    Term::nothing()
                } else {
                    part
                }
            };
            unknown.is_variable() && wide.rewritten(absent) == narrow
        })
}

impl Event {
    /// The message that this event sends, or finds a received one to be.
    pub fn message(&self) -> Option<Term> {
        match *self {
            Self::Send { message, .. }
            | Self::Check(super::Check::Parse(_), Outcome::Found(message)) => Some(message),
            _ => None,
        }
    }
}
