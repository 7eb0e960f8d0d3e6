//! Two labels merged.

use std::collections::{BTreeMap, HashMap};

use super::walk::{Edit, Past, Rewriter, visit};
use super::{Change, Found, Kind, Subject, slug};
use crate::core::{Function, Node, Step, Term};

/// The label `lost` takes the text of `kept`.
#[derive(Clone, Copy, Debug)]
pub struct Merge {
    kept: &'static str,
    lost: &'static str,
}

impl Edit for Merge {
    fn term(&self, term: Term, _: &mut Rewriter<'_>) -> Option<Term> {
        (*term.node() == Node::Label(self.lost)).then(|| Term::label(self.kept))
    }
}

/// In an outline, any value at all.
fn any() -> Term {
    Term::given("any")
}

/// What the roles derive with one label.
#[derive(Default)]
struct Uses {
    steps: Vec<Step>,
    outlines: Vec<Term>,
}

/// The outline of a term is the term with [`any`] for each value that is given, drawn, received or
/// shared through a KEM, with just its kind for a message, and with one algorithm for all. Two terms
/// whose outlines differ elsewhere than at an [`any`] are never equal.
#[derive(Default)]
struct Outlines {
    /// By the kinds of the messages so far, which settle what each received one is.
    known: HashMap<(Term, Term), Term>,
    uses: BTreeMap<&'static str, Uses>,
}

impl Outlines {
    fn of(&mut self, term: Term, (past, kinds, step): (&Past<'_>, Term, Step)) -> Term {
        if let Some(&known) = self.known.get(&(kinds, term)) {
            return known;
        }
        let content = past.message(term).map_or(term, |it| it.content);
        let parts = (content.arguments().iter()).map(|&it| self.of(it, (past, kinds, step)));
        let parts = Vec::from_iter(parts);
        let outline = match content.node() {
            Node::Constant(_) | Node::Label(_) => content,
            Node::Apply(Function::Record(layout), _) => Term::declared(layout.name, []),
            Node::Apply(Function::Xor, _) => Function::Xor.of([any(), any()]),
            Node::Apply(Function::SharedSecret(_) | Function::Decapsulate(_), _) => any(),
            Node::Apply(function, _) => Term::declared(function.symbol(), parts.clone()),
            _ => any(),
        };
        for part in parts {
            if let Node::Label(text) = *part.node() {
                let uses = self.uses.entry(text).or_default();
                if !uses.outlines.contains(&outline) {
                    uses.outlines.push(outline);
                    uses.steps.push(step);
                }
            }
        }
        self.known.insert((kinds, term), outline);
        outline
    }
}

impl Merge {
    fn may_equate(self, a: Term, b: Term) -> bool {
        let both = [Term::label(self.kept), Term::label(self.lost)];
        match (a.application(), b.application()) {
            (Some((f, xs)), Some((g, ys))) => {
                (f, xs.len()) == (g, ys.len())
                    && xs.iter().zip(ys).all(|(&x, &y)| self.may_equate(x, y))
            }
            _ => a == b || a == any() || b == any() || both.contains(&a) && both.contains(&b),
        }
    }
}

/// The first words of a label, which may be a long text.
fn short(label: &str) -> String {
    Vec::from_iter(slug(label, "_").split('_').take(3)).join("_")
}

pub fn find(roles: &[Subject<'_>], found: &mut Found) {
    let mut outlines = Outlines::default();
    for role in roles {
        visit(role.tree, &role.words, &mut |past, place| {
            let kinds = past.messages.iter().flat_map(|it| {
                let kind = Term::constant(it.content.kind().unwrap_or_default());
                [it.term, kind]
                    .into_iter()
                    .filter(|_| it.term.is_variable())
            });
            let kinds = Function::List.of(kinds);
            for term in place.terms() {
                outlines.of(term, (past, kinds, place.step()));
            }
        });
    }
    let labels = Vec::from_iter(&outlines.uses);
    let name = |label: &str| match labels
        .iter()
        .filter(|it| short(it.0) == short(label))
        .count()
    {
        1 => short(label),
        _ => String::from_iter(label.bytes().map(|byte| match byte {
            _ if byte.is_ascii_alphanumeric() => char::from(byte).to_string(),
            _ => format!(".{byte:02x}"),
        })),
    };
    for (place, &(&kept, own)) in labels.iter().enumerate() {
        for &(&lost, other) in &labels[place + 1..] {
            let merge = Merge { kept, lost };
            let meets = |&a: &Term| other.outlines.iter().any(|&b| merge.may_equate(a, b));
            let apart = !own.outlines.iter().any(meets);
            let name = format!("{}-and-{}", name(kept), name(lost));
            for step in &other.steps {
                let mutant = found.add((Kind::Label, &name), step, || {
                    let sentence = format!("The labels {kept:?} and {lost:?} are one.");
                    (sentence, Change::Labels(merge))
                });
                mutant.keeps_apart = apart;
            }
        }
    }
}
