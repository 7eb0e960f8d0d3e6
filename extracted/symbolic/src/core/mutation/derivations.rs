//! A secret left out of a derivation, or a message out of a transcript.

use std::collections::HashSet;

use super::walk::{Edit, Past, Rewriter, visit};
use super::{Change, Found, Kind, Subject};
use crate::core::{Branch, Check, Function, Node, Step, Term, Tree};

#[derive(Clone, Debug)]
pub enum Omission {
    /// The words for an input, and for the derivation that loses it.
    Input(&'static str, &'static str),
    /// The message with this word, from each hash of a log. Session identifiers keep it.
    Message(&'static str),
    /// The whole transcript, from each of these.
    Transcript(Taker),
}

/// What takes in a transcript.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Taker {
    Keys,
    Macs,
    Seals,
    Signatures,
}

impl Taker {
    /// What the term is, and which of its arguments is a transcript.
    fn of(term: Term) -> Option<(Self, usize)> {
        let (taker, place) = match term.function()? {
            Function::Expand(_) => (Self::Keys, 2),
            Function::Hmac(_) => (Self::Macs, 1),
            Function::Seal => (Self::Seals, 1),
            Function::Signature(_) => {
                let is_digest = |it: &Term| matches!(it.function(), Some(Function::Digest(_)));
                (
                    Self::Signatures,
                    term.arguments().iter().position(is_digest)?,
                )
            }
            _ => return None,
        };
        (!term.arguments()[place].is_constant()).then_some((taker, place))
    }

    fn words(self) -> &'static str {
        match self {
            Self::Keys => "No key is derived from the transcript.",
            Self::Macs => "No MAC covers the transcript.",
            Self::Seals => "No sealed field has the transcript as its associated data.",
            Self::Signatures => "No signature covers the transcript.",
        }
    }
}

/// Whether the value is one that does not travel.
fn is_secret(term: Term) -> bool {
    match term.node() {
        Node::Given(_) | Node::Random(_) => true,
        Node::Apply(Function::SharedSecret(_) | Function::Decapsulate(_), _) => true,
        Node::Apply(Function::Extract(_) | Function::Expand(_) | Function::Kdf(_), parts) => {
            parts.iter().any(|&part| is_secret(part))
        }
        _ => false,
    }
}

/// The word for the derivation that gives the term. A hash of one value only stands for that value.
fn derivation(term: Term, past: &Past<'_>) -> Option<&'static str> {
    match term.application()? {
        (Function::Extract(_) | Function::Expand(_), _) | (Function::Hash, [_, _, ..]) => {
            past.word(term)
        }
        (Function::Kdf(_), inputs) => past.word(Function::Kdf(1).of(inputs.to_vec())),
        _ => None,
    }
}

/// The word for an input of the derivation with this word.
fn input(value: Term, of: &str, past: &Past<'_>) -> Option<&'static str> {
    match (past.word(value), value.application()) {
        (Some(word), _) => Some((past.words.input)(of, word)),
        (None, Some((Function::Expand(_), parts))) => input(parts[0], of, past),
        _ => None,
    }
}

/// Whether the value is the transcript so far, whose own inputs are left out one by one.
fn is_transcript(value: Term, place: usize, derived: Term) -> bool {
    let chained = matches!(
        (value.function(), derived.function()),
        (Some(Function::Hash), Some(Function::Hash))
            | (Some(Function::Kdf(_)), Some(Function::Kdf(_)))
    );
    place == 0 && chained && !is_secret(value)
}

/// One way to leave something out of one term.
struct Site {
    name: String,
    step: Step,
    secret: bool,
    sentence: String,
    omission: Omission,
}

fn sites(term: Term, step: Step, past: &Past<'_>) -> Vec<Site> {
    let mut sites = Vec::new();
    let mut add = |name, step, secret, sentence, omission| {
        sites.push(Site {
            name,
            step,
            secret,
            sentence,
            omission,
        });
    };
    if let Some(derived) = derivation(term, past) {
        for (place, &value) in term.arguments().iter().enumerate() {
            let varies = !value.is_constant() && !is_transcript(value, place, term);
            if let Some(word) = input(value, derived, past).filter(|_| varies) {
                let sentence = format!("{word} is left out of {derived}.");
                let (name, omission) = (
                    format!("{word}-in-{derived}"),
                    Omission::Input(word, derived),
                );
                add(name, step, is_secret(value), sentence, omission);
            }
        }
    }
    if let Some((Function::Digest(_), &[log])) = term.application() {
        for message in log.messages().into_iter().filter_map(|it| past.message(it)) {
            if let (Some(word), Some(kind)) = (past.word(message.content), message.content.kind()) {
                let sentence =
                    format!("The message {word} ({kind}) is left out of the transcript.");
                let omission = Omission::Message(word);
                add(word.to_owned(), message.step, false, sentence, omission);
            }
        }
    }
    if let Some((taker, _)) = Taker::of(term) {
        let (name, sentence) = (format!("all-in-{taker:?}").to_lowercase(), taker.words());
        add(
            name,
            step,
            false,
            sentence.to_owned(),
            Omission::Transcript(taker),
        );
    }
    sites
}

/// An input counts as a secret if it is one in any configuration.
pub fn find(roles: &[Subject<'_>], found: &mut Found) {
    let mut all = Vec::new();
    for role in roles {
        let mut seen = HashSet::new();
        visit(role.tree, &role.words, &mut |past, place| {
            let mut new = place.terms();
            while let Some(term) = new.pop() {
                if seen.insert(term) {
                    all.extend(sites(term, place.step(), past));
                    new.extend(term.arguments());
                }
            }
        });
    }
    let secrets: HashSet<&str> = (all.iter().filter(|it| it.secret).map(|it| &*it.name)).collect();
    for site in &all {
        let kind = if secrets.contains(&*site.name) {
            Kind::Secret
        } else {
            Kind::Transcript
        };
        found.add((kind, &site.name), site.step, || {
            (
                site.sentence.clone(),
                Change::Omission(site.omission.clone()),
            )
        });
    }
}

impl Omission {
    /// The transcript of no messages, in the place of this one.
    fn emptied(transcript: Term, absent: Term) -> Term {
        match transcript.function() {
            Some(digest @ Function::Digest(_)) => digest.of([Term::log([])]),
            _ => absent,
        }
    }
}

impl Edit for Omission {
    fn term(&self, term: Term, rewriter: &mut Rewriter<'_>) -> Option<Term> {
        let (past, (function, arguments)) = (rewriter.past, term.application()?);
        let absent = past.words.absent;
        let parts = match (self, function) {
            (&Self::Input(word, derived), _) if derivation(term, past) == Some(derived) => {
                let mut parts = rewriter.parts(term);
                for (part, &value) in parts.iter_mut().zip(arguments) {
                    if input(value, derived, past) == Some(word) {
                        *part = absent;
                    }
                }
                parts
            }
            (&Self::Message(word), Function::Digest(_)) => {
                let content = |it| past.message(it).map_or(it, |found| found.content);
                let mut kept = arguments[0].messages();
                kept.retain(|&it| past.word(content(it)) != Some(word));
                vec![rewriter.term(Term::log(kept))]
            }
            (&Self::Transcript(taker), _) => {
                let (_, place) = Taker::of(term).filter(|(own, _)| *own == taker)?;
                let mut parts = rewriter.parts(term);
                parts[place] = Self::emptied(arguments[place], absent);
                parts
            }
            _ => return None,
        };
        Some(function.of(parts))
    }

    /// Whoever opens a field takes the same associated data as whoever seals it.
    fn branch(&self, _: &Branch, mut changed: Branch, rewriter: &mut Rewriter<'_>) -> Tree {
        if let (Self::Transcript(Taker::Seals), Check::Open { associated, .. }) =
            (self, &mut changed.check)
        {
            *associated = rewriter.past.words.absent;
        }
        changed.into()
    }
}
