//! A summary of what each role does in each step, in which `kemproof diff` sees what an edit changed.
//!
//! Each event has a hash for each of several aspects, so that a secret that is left out can be told
//! from a label or a transcript that has changed. No verdict rests on the summary.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use serde_json::{Value, json};

use super::GeneratedFile;
use crate::core::{Check, Event, Function, Key, Node, Outcome, Path, Role, Step, Term};

/// The ways in which an event can change, the gravest first.
const ASPECTS: [&str; 5] = ["presence", "key", "secrets", "labels", "transcript"];

/// The complete runs of one role in one variant.
pub struct Runs {
    /// The variant, as the claims call it.
    pub variant: String,
    /// The role, as the claims call it.
    pub role: String,
    /// The runs, each with the name of its configuration.
    pub paths: Vec<(String, Path)>,
    /// Whether a run with an honest peer completes.
    pub completes: bool,
}

/// The complete runs of these configurations of a role.
pub fn complete_runs(roles: &[Role]) -> Vec<(String, Path)> {
    let named = roles.iter().flat_map(|role| {
        let paths = role.tree.pruned().paths().into_iter();
        paths.map(|path| (role.name.clone(), path))
    });
    named.filter(|(_, path)| path.is_complete()).collect()
}

/// The summary. The smallest variants should come first, since they are searched first.
pub fn file(protocol: &str, runs: &[Runs]) -> GeneratedFile {
    let mut hashes = Hashes::default();
    let lines = runs.iter().flat_map(|runs| {
        let honest = Summary {
            step: "",
            event: "honest run".to_owned(),
            stage: None,
            seen: [runs.completes.into(), 0, 0, 0, 0].map(|it| BTreeSet::from([it])),
        };
        let events = [honest].into_iter().chain(summaries(runs, &mut hashes));
        Vec::from_iter(events.map(|it| it.json(runs).to_string()))
    });
    let events = Vec::from_iter(lines).join(",\n");
    let aspects = json!(ASPECTS);
    GeneratedFile {
        path: format!("claims/generated/{protocol}.steps.json"),
        text: format!("{{\"version\":1,\"aspects\":{aspects},\"events\":[\n{events}\n]}}\n"),
    }
}

/// The events of one name in one step, on all paths.
struct Summary {
    step: Step,
    event: String,
    /// The stage that is accepted next, or else the last.
    stage: Option<u8>,
    /// For each aspect, the hash that each path has.
    seen: [BTreeSet<u64>; ASPECTS.len()],
}

impl Summary {
    fn json(&self, runs: &Runs) -> Value {
        let short = |seen: &BTreeSet<u64>| format!("{:06x}", mixed(seen.iter().copied()) >> 40);
        json!({
            "variant": runs.variant,
            "role": runs.role,
            "step": self.step,
            "event": self.event,
            "stage": self.stage,
            "hashes": Vec::from_iter(self.seen.iter().map(short)),
        })
    }
}

fn summaries(runs: &Runs, hashes: &mut Hashes) -> Vec<Summary> {
    let mut found: Vec<Summary> = Vec::new();
    for (configuration, path) in &runs.paths {
        let mut on_path = BTreeMap::<usize, [u64; ASPECTS.len()]>::new();
        let mut read_under = None;
        for (index, entry) in path.entries.iter().enumerate() {
            if let Event::Receive { under, .. } = entry.event {
                read_under = under;
            }
            let Some((event, key)) = described(&entry.event, read_under) else {
                continue;
            };
            let known = (found.iter()).position(|it| it.step == entry.step && it.event == event);
            let place = known.unwrap_or_else(|| {
                found.push(Summary {
                    step: entry.step,
                    event,
                    stage: stage_at(path, index),
                    seen: Default::default(),
                });
                found.len() - 1
            });
            let fails = matches!(entry.event, Event::Check(_, Outcome::Failed));
            let terms = Vec::from_iter(entry.event.terms().into_iter().map(|it| hashes.of(it)));
            let own = [
                mixed([hash_of(configuration), fails.into()]),
                key.map_or(0, |key| hash_of(key.name)),
                mixed(terms.iter().map(|it| it.secrets)),
                mixed(terms.iter().map(|it| it.labels)),
                mixed(terms.iter().map(|it| it.transcript)),
            ];
            for (so_far, hash) in on_path.entry(place).or_default().iter_mut().zip(own) {
                *so_far = mixed([*so_far, hash]);
            }
        }
        for (place, hashes) in on_path {
            for (seen, hash) in found[place].seen.iter_mut().zip(hashes) {
                seen.insert(hash);
            }
        }
    }
    found
}

/// The event's name, and the key that its message is sealed under.
fn described(event: &Event, read_under: Option<Key>) -> Option<(String, Option<Key>)> {
    let name = match *event {
        Event::Send { message, under } => {
            return Some((format!("send {}", message.kind()?), under));
        }
        Event::Check(Check::Parse(_), _) => {
            return Some((format!("receive {}", event.message()?.kind()?), read_under));
        }
        Event::Check(Check::Same(..), _) => "check equality",
        Event::Check(Check::Later(..), _) => "check timestamp",
        Event::Check(Check::Open { .. }, _) => "check seal",
        Event::Check(Check::Chain { .. }, _) => "check chain",
        Event::Accept(stage) => &format!("accept {}", stage.number),
        Event::Report(name, _) => &format!("report {name}"),
        Event::Store(_) => "store",
        _ => return None,
    };
    Some((name.to_owned(), None))
}

fn stage_at(path: &Path, index: usize) -> Option<u8> {
    let (before, after) = path.entries.split_at(index);
    (after.iter().chain(before.iter().rev())).find_map(|entry| match entry.event {
        Event::Accept(stage) => Some(stage.number),
        _ => None,
    })
}

/// Three views of a term. Each is blind to what the later ones see.
#[derive(Clone, Copy)]
struct Views {
    /// How it is built, less its labels and all that is hashed.
    secrets: u64,
    /// The same, with its labels.
    labels: u64,
    /// All of it.
    transcript: u64,
}

#[derive(Default)]
struct Hashes(HashMap<Term, Views>);

impl Hashes {
    fn of(&mut self, term: Term) -> Views {
        if let Some(&views) = self.0.get(&term) {
            return views;
        }
        // A variable's number changes with every edit before it.
        let head = match term.node() {
            Node::Constant(name) | Node::Given(name) | Node::Random(name) | Node::Label(name) => {
                hash_of(name)
            }
            Node::Variable(variable) => hash_of(variable.stem),
            Node::Apply(Function::Record(layout), _) => hash_of(layout.name),
            Node::Apply(function, _) => hash_of(&format!("{function:?}")),
        };
        let parts = Vec::from_iter(term.arguments().iter().map(|&part| self.of(part)));
        let whole = |view: fn(&Views) -> u64| mixed(parts.iter().map(view).chain([head]));
        let transcript = whole(|it| it.transcript);
        let (secrets, labels) = match term.node() {
            Node::Label(_) => (0, head),
            Node::Apply(Function::Append | Function::Digest(_) | Function::Hash, _) => (0, 0),
            _ => (whole(|it| it.secrets), whole(|it| it.labels)),
        };
        let views = Views {
            secrets,
            labels,
            transcript,
        };
        self.0.insert(term, views);
        views
    }
}

/// FNV-1a. The standard library's hash may change with the compiler, and this file is committed.
fn fnv(bytes: impl IntoIterator<Item = u8>) -> u64 {
    (bytes.into_iter()).fold(0xcbf2_9ce4_8422_2325, |hash, byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3)
    })
}

fn hash_of(text: &str) -> u64 {
    fnv(text.bytes())
}

fn mixed(hashes: impl IntoIterator<Item = u64>) -> u64 {
    fnv(hashes.into_iter().flat_map(u64::to_le_bytes))
}
