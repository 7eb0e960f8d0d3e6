//! The words by which a mutant finds its line, which are the paper's.

use pqwg_spec::handshake::Role as Side;

use super::{HonestRun, Setting, honest_run, names, of_role, spk};
use crate::core::message::content;
use crate::core::mutation::{self, Conditions, Mutant, Subject, Words};
use crate::core::{Check, Entry, Event, Function, Names, Path, Term, TraceError, Tree};

/// The paper's chaining keys, by the key and the input that each is derived from.
const KEYS: &[(&str, &str, &str)] = &[
    ("", "epk", "C2"),
    ("", "shk1", "C3"),
    ("C3", "psk", "C4"),
    ("", "ct2", "C6"),
    ("", "shk2", "C7"),
    ("", "shk3", "C8"),
    ("", "psk", "C9"),
    ("C10", "", "keys"),
    ("", "", "C10"),
];

/// Its hashes, by what each takes in.
const HASHES: &[(&str, &str)] = &[
    ("spk_r", "H2"),
    ("epk", "H3"),
    ("ltk", "H4"),
    ("time", "H5"),
    ("ct2", "H6"),
    ("tau", "H9"),
    ("zero", "H10"),
];

fn words(tree: &Tree) -> Words {
    let (given, entries) = (names(tree), tree.all_entries());
    let mut names = Names::default();
    for side in [Side::Initiator, Side::Responder] {
        names.give(Function::Hash.of([spk(side)]), of_role("name", side));
        names.give(Term::given(of_role("sigma", side)), "sigma");
        names.give(Term::random(of_role("r", side)), "r");
    }
    for Entry { event, .. } in &entries {
        match *event {
            // A tag that is compared goes by the field that it is compared with.
            Event::Check(Check::Same(field, tag), _) if tag.function() == Some(Function::Seal) => {
                given.of(field).inspect(|word| names.give(tag, word));
            }
            // In an honest run, a field that is read is a whole term.
            Event::Receive { message, .. } => {
                let message = content(message);
                let fields = message.layout().map_or(&[][..], |layout| layout.fields);
                (fields.iter().zip(message.arguments()))
                    .for_each(|(field, &value)| names.give(value, field.symbol));
            }
            _ => {}
        }
    }
    for term in Term::subterms(entries.iter().flat_map(|entry| entry.event.terms())) {
        name_derived(&mut names, &given, term);
        given.given(term).inspect(|word| names.give(term, word));
    }
    Words {
        names,
        absent: Term::nothing(),
        // One line makes the key of each m1, from its recipient's public key.
        input: |of, word| match (of, word) {
            ("m1_key", "spk_i" | "spk_r") => "spk",
            _ => word,
        },
    }
}

/// A key or a hash that the paper does not have goes by its input.
fn name_derived(names: &mut Names, given: &Names, term: Term) {
    let word = |place: usize| (term.arguments().get(place)).and_then(|&it| names.of(it));
    let (first, second) = (word(0).unwrap_or(""), word(1).unwrap_or(""));
    match term.application() {
        Some((Function::Kdf(output), inputs)) => {
            let known = KEYS
                .iter()
                .find(|it| ["", first].contains(&it.0) && it.1 == second);
            let word = match known {
                _ if first == "sigma" => "coins".to_owned(),
                Some(known) => known.2.to_owned(),
                None => format!("C_{second}"),
            };
            if (word.as_str(), output) == ("C9", 2) {
                names.give(term, "tau");
            }
            names.give(Function::Kdf(1).of(inputs.to_vec()), word);
        }
        Some((Function::Hash, [_, _, ..])) if given.given(term) != Some("m1_key") => {
            match HASHES.iter().find(|it| it.0 == second) {
                _ if first == "spk_i" => names.give(term, "pair"),
                Some(known) => names.give(term, known.1),
                None => names.give(term, format!("H_{second}")),
            }
        }
        _ => {}
    }
}

/// The tree in the mutant, if one is given.
pub fn mutated(tree: Tree, mutant: Option<&Mutant>) -> Tree {
    match mutant {
        Some(mutant) => mutant.apply(&tree, &words(&tree)),
        None => tree,
    }
}

/// Every mutant of both roles in all settings.
pub fn mutants() -> Result<Vec<Mutant>, TraceError> {
    let mut roles = Vec::new();
    for setting in Setting::all() {
        roles.push(("initiator", setting.trace(Side::Initiator)?.tree));
        roles.push(("responder", setting.trace(Side::Responder)?.tree));
    }
    let subjects = roles.iter().map(|(side, tree)| Subject {
        side,
        tree,
        words: words(tree),
    });
    Ok(mutation::mutants(
        &Vec::from_iter(subjects),
        &Conditions::default(),
    ))
}

impl HonestRun {
    /// The honest run in this setting, in the mutant if one is given.
    pub(super) fn of(setting: Setting, mutant: Option<&Mutant>) -> Result<Self, TraceError> {
        let run = honest_run(setting)?;
        let changed = |path: Path| match mutant {
            Some(mutant) => mutant.apply_to_honest(path.clone(), &words(&path.into())),
            None => path,
        };
        Ok(Self {
            initiator: changed(run.initiator),
            responder: changed(run.responder),
        })
    }
}

/// Both sides of an honest run in each setting.
pub fn honest_runs(mutant: Option<&Mutant>) -> Result<Vec<[Path; 2]>, TraceError> {
    let runs = Setting::all().map(|setting| HonestRun::of(setting, mutant));
    (runs.map(|run| run.map(|it| [it.initiator, it.responder]))).collect()
}
