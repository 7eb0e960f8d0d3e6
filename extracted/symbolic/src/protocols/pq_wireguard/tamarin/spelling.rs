//! How the model spells each primitive, and three rewritings that keep its terms short.
//!
//! Each rewriting has a condition that is checked of both roles in both profiles. Where it fails,
//! the terms are printed as the specification builds them, and proofs are slower.

use std::collections::{HashMap, HashSet};

use super::reports::GROUPS;
use crate::core::{Event, Function, Node, Run, Term};
use crate::print::tamarin::Runs;

/// Where a key stands in a key schedule: the constant that it begins with, and the calls since.
type Depth = (Term, usize);

pub struct Spelling {
    /// A chaining key that only ever keys the KDF is the list of its inputs, latest first. It is
    /// never sent, so the only way to have it is to have all of those.
    listed: HashSet<Depth>,
    /// A running hash that is only ever associated data is the list of those of its inputs that the
    /// key beside it does not fix. All who use a key must leave out the same ones.
    short_hashes: bool,
    /// If each `m1` is a MAC of the packet's own message, a packet is `packet(key, message)`.
    packets: bool,
}

fn kdf_arguments(term: Term) -> Option<&'static [Term]> {
    matches!(term.function()?, Function::Kdf(_)).then(|| term.arguments())
}

/// The arguments of each call of the KDF that leads to the key, latest first.
fn calls(key: Term) -> Vec<&'static [Term]> {
    Vec::from_iter(std::iter::successors(kdf_arguments(key), |call| {
        kdf_arguments(call[0])
    }))
}

fn depth(key: Term) -> Option<Depth> {
    let calls = calls(key);
    Some((calls.last()?[0], calls.len())).filter(|(first, _)| first.is_constant())
}

/// What becomes of one input of a running hash.
#[derive(Clone, Debug, PartialEq, Eq)]
enum Input {
    Kept,
    /// It is this argument of this call.
    Argument(usize, usize),
    /// It is this output of this call.
    Output(usize, Function),
    /// It is sealed under such an output, with the hash so far. Its plaintext is kept.
    Sealed(Box<Self>),
}

/// The associated data of a key, taken apart.
#[derive(Default)]
struct Associated {
    kept: Vec<Term>,
    inputs: Vec<Input>,
    /// The running hashes that it no longer has.
    hashes: Vec<Term>,
}

impl Associated {
    fn of(key: Term, mut hash: Term) -> Self {
        let calls = calls(key);
        let fixed = |value: Term| {
            calls.iter().enumerate().find_map(|(call, &arguments)| {
                if kdf_arguments(value) == Some(arguments) {
                    return Some(Input::Output(call, value.function()?));
                }
                Some(Input::Argument(
                    call,
                    arguments.iter().position(|&it| it == value)?,
                ))
            })
        };
        let mut own = Self::default();
        while let Some((Function::Hash, &[before, value])) = hash.application()
            && !hash.is_constant()
        {
            let (input, kept) = match (fixed(value), value.application()) {
                (Some(input), _) => (input, Term::nothing()),
                (_, Some((Function::Seal, &[key, data, plaintext])))
                    if data == before && fixed(key).is_some() =>
                {
                    (
                        Input::Sealed(Box::new(fixed(key).unwrap_or(Input::Kept))),
                        plaintext,
                    )
                }
                _ => (Input::Kept, value),
            };
            own.inputs.push(input);
            own.kept
                .extend(Some(kept).filter(|&it| it != Term::nothing()));
            own.hashes.push(hash);
            hash = before;
        }
        own.kept.push(hash);
        own
    }
}

fn with_short_hashes(term: Term) -> Term {
    match term.application() {
        Some((Function::Seal, &[key, hash, plaintext])) => {
            let kept = Function::List.of(Associated::of(key, hash).kept);
            Function::Seal.of([key, kept, plaintext].map(with_short_hashes))
        }
        Some((function, parts)) => function.of(parts.iter().map(|&part| with_short_hashes(part))),
        None => term,
    }
}

fn hashes_can_be_short(terms: &[Term]) -> bool {
    let short = Term::subterms(terms.iter().map(|&term| with_short_hashes(term)));
    let mut inputs = HashMap::new();
    Term::subterms(terms.to_vec())
        .into_iter()
        .all(|term| match term.application() {
            Some((Function::Seal, &[key, hash, _])) => {
                let own = Associated::of(key, hash);
                let known = inputs
                    .entry((key.function(), depth(key)))
                    .or_insert(own.inputs.clone());
                *known == own.inputs
                    && !own
                        .hashes
                        .iter()
                        .any(|&it| short.contains(&with_short_hashes(it)))
            }
            _ => true,
        })
}

/// The key and the message of a packet whose `m1` is a MAC of that message.
fn stamped(packet: Term) -> Option<[Term; 2]> {
    match (packet.arguments(), packet.field("m1")?.application()?) {
        (&[body, _], (Function::Mac, &[key, message])) if body == message => Some([key, body]),
        _ => None,
    }
}

fn tuple(mut items: Vec<Term>) -> Term {
    if items.len() == 1 {
        items.remove(0)
    } else {
        Function::List.of(items)
    }
}

impl Spelling {
    pub fn of<'a>(roles: impl Iterator<Item = &'a Runs>) -> Self {
        let events = roles.flat_map(|role| &role.runs).flat_map(Run::events);
        let terms = Vec::from_iter(events.flat_map(Event::terms));
        let all = Term::subterms(terms.clone());
        let first_outputs = |terms: Vec<Term>| -> HashSet<Depth> {
            let first = terms
                .into_iter()
                .filter(|it| it.function() == Some(Function::Kdf(1)));
            first.filter_map(depth).collect()
        };
        let (mut keys, mut others) = (Vec::new(), terms.clone());
        for &term in &all {
            let (key, rest) = term
                .arguments()
                .split_at(usize::from(kdf_arguments(term).is_some()));
            keys.extend(key);
            others.extend(rest);
        }
        let count = |wanted: fn(Term) -> bool| all.iter().filter(|&&it| wanted(it)).count();
        let packets = count(|it| stamped(it).is_some());
        Self {
            listed: &first_outputs(keys) - &first_outputs(others),
            short_hashes: hashes_can_be_short(&terms),
            packets: packets == count(|it| it.kind() == Some("Packet"))
                && packets == count(|it| it.function() == Some(Function::Mac)),
        }
    }

    pub fn term(&self, term: Term) -> Term {
        self.spelled(if self.short_hashes {
            with_short_hashes(term)
        } else {
            term
        })
    }

    /// The model's KEM encrypts `secret(coins)`. A hash of labels alone is a label.
    fn spelled(&self, term: Term) -> Term {
        let Some((function, parts)) = term.application() else {
            return term;
        };
        if let Some(parts) = stamped(term).filter(|_| self.packets) {
            return Term::declared("packet", parts.map(|part| self.spelled(part)));
        }
        let mut parts = Vec::from_iter(parts.iter().map(|&part| self.spelled(part)));
        let label = |part: &Term| match part.node() {
            Node::Label(text) => Some(*text),
            _ => None,
        };
        let name = match function {
            Function::Hash => match parts.iter().map(label).collect::<Option<Vec<_>>>() {
                Some(labels) => {
                    return Term::label(crate::core::intern(format!("H({})", labels.join(", "))));
                }
                None if parts.len() == 1 => "hash",
                None => return Term::declared("hash2", [parts.remove(0), tuple(parts)]),
            },
            Function::Kdf(output) => {
                let (key, input) = (parts.remove(0), tuple(parts));
                return match depth(term) {
                    Some(depth) if output == 1 && self.listed.contains(&depth) => {
                        Function::List.of([input, key])
                    }
                    _ => Term::declared(format!("kdf{output}"), [key, input]),
                };
            }
            Function::SharedSecret(_) => return Term::declared("secret", [parts[1]]),
            Function::Declared(group) if GROUPS.contains(&group) => {
                return Function::List.of(parts);
            }
            Function::PublicKey(_) => "pk",
            Function::Ciphertext(_) => "encaps",
            Function::Seal => "seal",
            Function::Mac => "mac",
            Function::Xor => "both",
            _ => return function.of(parts),
        };
        Term::declared(name, parts)
    }
}
