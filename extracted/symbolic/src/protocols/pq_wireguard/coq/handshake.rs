//! The description that Coq's proof follows: the packets and keys of an honest run, with an unknown
//! for each value that the claims speak of. Coq proves that each step keeps to it.

use std::collections::HashMap;

use pqwg_spec::handshake::{Profile, Role as Side};

use super::super::{HonestRun, KEYS, Setting, View, names, spk};
use crate::core::message::content;
use crate::core::mutation::Mutant;
use crate::core::{Event, Function, Names, Node, Path, Term, TraceError, Tree};
use crate::print::coq::{Unprintable, Value};

/// The default `psk`, the hedged coins, and the description of each profile.
pub fn values(mutant: Option<&Mutant>) -> Result<Result<Vec<Value>, Unprintable>, TraceError> {
    let Some(default) = default_psk(mutant)? else {
        let reason = "treats the default pre-shared key unlike a configured one";
        return Ok(Err(Unprintable("I1 or R1", reason.to_owned())));
    };
    let mut values = vec![default];
    for profile in Profile::ALL {
        let both = HonestRun::of(setting(profile, true), mutant)?;
        let run = &both.initiator;
        if !run.is_complete() {
            let step = run.entries.last().map_or("I1", |entry| entry.step);
            let reason = format!("belongs to an honest run that ends in {}", run.ending);
            return Ok(Err(Unprintable(step, reason)));
        }
        values.extend(hedged_coins(run).filter(|_| profile == Profile::ALL[0]));
        values.push(description(profile, &both));
    }
    Ok(Ok(values))
}

fn setting(profile: Profile, configured_psk: bool) -> Setting {
    Setting {
        profile,
        configured_psk,
    }
}

fn function(name: &str, summary: &str, parameters: Vec<(Term, &'static str)>, term: Term) -> Value {
    Value {
        name: name.to_owned(),
        summary: summary.to_owned(),
        result: "term",
        parameters,
        term,
        names: Names::default(),
    }
}

/// The default `psk`, if each role does with it just what it does with a configured one.
fn default_psk(mutant: Option<&Mutant>) -> Result<Option<Value>, TraceError> {
    let first = setting(Profile::ALL[0], false).role(Side::Initiator, mutant)?;
    let Some(psk) = View::default_psk(&first.tree) else {
        return Ok(None);
    };
    let given = &mut |part| {
        if part == psk {
            Term::given("psk")
        } else {
            part
        }
    };
    for profile in Profile::ALL {
        for side in [Side::Initiator, Side::Responder] {
            let default = setting(profile, false).role(side, mutant)?.tree;
            let configured = setting(profile, true).role(side, mutant)?.tree;
            if default.mapped(&mut |term| term.rewritten(given)) != configured {
                return Ok(None);
            }
        }
    }
    let xor = Function::Xor.of([Side::Initiator, Side::Responder].map(spk));
    let summary = "The default psk, from the xor of the two public keys.";
    Ok(Some(function(
        "psk_from",
        summary,
        vec![(xor, "keys")],
        psk,
    )))
}

fn hedged_coins(run: &Path) -> Option<Value> {
    let coins = View::of(&run.entries).secrets[0].arguments().last()?;
    let parameters = vec![
        (Term::given("sigma_i"), "sigma"),
        (Term::random("r_i"), "r"),
    ];
    let summary = "The coins of ct1 or ct3.";
    Some(function("coins_from", summary, parameters, *coins))
}

/// The values that the description leaves open.
fn unknowns(run: &Path) -> HashMap<Term, Term> {
    let view = View::of(&run.entries);
    let mut open = vec![
        (spk(Side::Initiator), "spk_i".to_owned()),
        (spk(Side::Responder), "spk_r".to_owned()),
        (view.epk, "epk".to_owned()),
    ];
    for (secret, number) in view.secrets.into_iter().zip(1..) {
        open.push((secret, format!("shk{number}")));
        open.extend(run.events().find_map(|event| match event {
            Event::Encapsulate(it) | Event::Decapsulate(it) if it.secret == secret => {
                Some((it.ciphertext, format!("ct{number}")))
            }
            _ => None,
        }));
    }
    open.extend(["sid_i", "sid_r"].map(|name| (Term::random(name), name.to_owned())));
    HashMap::from_iter(
        open.into_iter()
            .map(|(term, name)| (term, Term::given(name))),
    )
}

fn opened(term: Term, unknowns: &mut HashMap<Term, Term>) -> Term {
    if let Some(&known) = unknowns.get(&term) {
        return known;
    }
    let Some((function, parts)) = term.application() else {
        return term;
    };
    let rebuilt = function.of(parts.iter().map(|&part| opened(part, unknowns)));
    unknowns.insert(term, rebuilt);
    rebuilt
}

fn description(profile: Profile, both: &HonestRun) -> Value {
    let run = &both.initiator;
    let packets = Vec::from_iter(run.events().filter_map(|event| match *event {
        Event::Send { message, .. } | Event::Receive { message, .. } => Some(message),
        _ => None,
    }));
    let m1_key = |place: usize| View::key_of(packets.get(place).and_then(|it| it.field("m1")));
    let identity_key = View::key_of(packets.first().and_then(|&it| content(it).field("ltk")));
    let keys = run.events().find_map(|event| event.reported(KEYS));
    let keys = Function::List.of(keys.unwrap_or_default().to_vec());
    let parts = [&packets[..], &[identity_key, m1_key(0), m1_key(1), keys]].concat();

    let mut unknowns = unknowns(run);
    let entries = [&run.entries[..], &both.responder.entries].concat();
    let ending = run.ending.clone();
    let names = names(&Tree::from(Path { entries, ending }));
    let mut names = names.mapped(|it| opened(it, &mut unknowns));
    let term = opened(Term::declared("Description", parts), &mut unknowns);
    for part in Term::subterms([term]) {
        if let Node::Given(name) = part.node() {
            names.give(part, name);
        }
    }
    Value {
        name: profile.name().to_owned(),
        summary: format!("A handshake in the {} profile.", profile.name()),
        result: "description",
        parameters: Vec::new(),
        term,
        names,
    }
}
