//! What each role can do against an unknown peer.

use kemtls_spec::algorithms::{Kem, Suite};
use kemtls_spec::error::Alert;
use kemtls_spec::handshake::server::ClientAuthentication::{Off, Optional, Required};
use kemtls_spec::handshake::{Message, Role, Step};
use kemtls_symbolic::core::message::{filled, shapes};
use kemtls_symbolic::core::{Check, Event, Function, Next, Outcome, Path, Term, Tree, Variable};
use kemtls_symbolic::protocols::kemtls::{Kemtls, Variant, inputs_over};
use kemtls_symbolic::protocols::tls::{Inputs, PEER, Terms, fallback, trace_client, trace_server};

use crate::support::{SUITE, aborts_with, client, inputs, reported, server, stages, table};

/// The trees of a role, in each of its configurations.
fn trees(role: Role) -> Vec<Tree> {
    match role {
        Role::Client => [
            (None, false),
            (None, true),
            (Some("server"), false),
            (Some("server"), true),
        ]
        .map(|(holds, certificate)| {
            trace_client::<Kemtls>(&client(holds, certificate), &inputs()).unwrap()
        })
        .into(),
        Role::Server => [Off, Optional, Required]
            .map(|asks| trace_server::<Kemtls>(&server(asks), &inputs()).unwrap())
            .into(),
    }
}

fn all_paths() -> impl Iterator<Item = (Role, Path)> {
    [Role::Client, Role::Server].into_iter().flat_map(|role| {
        let paths = trees(role).into_iter().flat_map(|tree| tree.paths());
        paths.map(move |path| (role, path))
    })
}

fn completed_paths() -> impl Iterator<Item = (Role, Path)> {
    all_paths().filter(|(_, path)| path.is_complete())
}

fn checks(path: &Path) -> impl Iterator<Item = (&Check, &Outcome)> {
    path.events().filter_map(|event| match event {
        Event::Check(check, outcome) => Some((check, outcome)),
        _ => None,
    })
}

fn declined(path: &Path) -> bool {
    path.messages().any(|it| {
        it.field("chain")
            .is_some_and(|chain| chain == Function::Optional.of([]))
    })
}

/// Asserts the exact set of ways to complete. Each is a variant, then `declined` if the client sent
/// an empty Certificate, then the kind of fallback.
fn assert_completions(tree: &Tree, expected: &[&str]) {
    let describe = |path: &Path| {
        let declined = if declined(path) { " declined" } else { "" };
        let fallback = match fallback(path) {
            None => "",
            Some(false) => " fallback",
            Some(true) => " early-fallback",
        };
        Some(format!("{}{declined}{fallback}", Variant::of(path)?))
    };
    let found = std::collections::BTreeSet::from_iter(tree.paths().iter().filter_map(describe));
    assert_eq!(
        found,
        expected.iter().map(|&text| text.to_owned()).collect()
    );
}

#[test]
fn the_client_completes_every_variant_and_both_fallbacks() {
    let [anonymous, certified, pdk_anonymous, pdk_certified] = &trees(Role::Client)[..] else {
        panic!("there are four clients");
    };
    assert_completions(anonymous, &["sauth", "sauth declined"]);
    assert_completions(certified, &["sauth", "sauth declined", "mutual"]);
    assert_completions(
        pdk_anonymous,
        &["pdk-sauth", "sauth fallback", "sauth declined fallback"],
    );
    assert_completions(
        pdk_certified,
        &[
            "pdk-mutual",
            "sauth early-fallback",
            "sauth declined early-fallback",
            "mutual early-fallback",
        ],
    );
}

#[test]
fn the_server_completes_every_variant_and_both_fallbacks() {
    let [off, optional, required] = &trees(Role::Server)[..] else {
        panic!("there are three servers");
    };
    let mutual = [
        "mutual",
        "pdk-mutual",
        "mutual fallback",
        "mutual early-fallback",
    ];
    let without = [
        "pdk-sauth",
        "sauth declined",
        "sauth declined fallback",
        "sauth declined early-fallback",
    ];
    assert_completions(
        off,
        &[
            "sauth",
            "pdk-sauth",
            "sauth fallback",
            "sauth early-fallback",
        ],
    );
    assert_completions(optional, &[mutual, without].concat());
    assert_completions(required, &mutual);
}

#[test]
fn every_step_label_occurs_on_a_completed_path_of_its_role() {
    use Step::*;
    let paths = Vec::from_iter(completed_paths());
    for (role, steps) in [
        (
            Role::Client,
            &[C1, C2, C3, C4, C5, C6, PC1, PC2, PC3, PC4, PC5][..],
        ),
        (
            Role::Server,
            &[S1, S2, S3, S4, S5, S6, PS1, PS2, PS3, PS4, PS5, PS6],
        ),
    ] {
        let own = paths.iter().filter(|(owner, _)| *owner == role);
        let seen = Vec::from_iter(
            own.flat_map(|(_, path)| &path.entries)
                .map(|entry| entry.step),
        );
        let steps = Vec::from_iter(steps.iter().map(label));
        assert!(seen.iter().all(|step| steps.iter().any(|it| it == step)));
        for step in steps {
            assert!(seen.contains(&step.as_str()), "{step}");
        }
    }
}

fn label(value: impl std::fmt::Debug) -> String {
    format!("{value:?}")
}

/// The lines of the protocol's table, as one role sees them.
fn lines(path: &Path) -> Vec<String> {
    let mut kinds = path.messages().filter_map(Term::kind);
    let lines = path.entries.iter().filter_map(|entry| {
        let (verb, under) = match entry.event {
            Event::Send { under, .. } => ("send", under),
            Event::Receive { under, .. } => ("read", under),
            Event::Accept(stage) => {
                return Some(format!(
                    "{} accept {} {}",
                    entry.step, stage.number, stage.key.name
                ));
            }
            _ => return None,
        };
        let under = under.map_or("", |key| key.name);
        Some(format!("{} {verb} {} {under}", entry.step, kinds.next()?))
    });
    lines.collect()
}

#[test]
fn messages_keys_stages_and_labels_are_those_of_the_table() {
    for (role, path) in completed_paths() {
        let mut rows = table(Variant::of(&path).unwrap(), declined(&path));
        if let (Role::Client, Some(early_certificate)) = (role, fallback(&path)) {
            let first_flight = table(Variant::PdkMutual, false).into_iter();
            rows.splice(..1, first_flight.take(1 + usize::from(early_certificate)));
        }
        let mut expected = Vec::new();
        for (sender, sent_in, read_in, kind, under, stages) in rows {
            let step = if sender == role { sent_in } else { read_in };
            let (shown, verb) = match step {
                _ if sender == role => (step, "send"),
                // A hello is read before the variant is known.
                Step::PS1 => (Step::S1, "read"),
                Step::PC2 => (Step::C2, "read"),
                _ => (step, "read"),
            };
            let under = under.map(label).unwrap_or_default();
            expected.push(format!("{shown:?} {verb} {kind:?} {under}"));
            let accepted = stages.iter();
            expected.extend(
                accepted.map(|(number, name)| format!("{step:?} accept {number} {name:?}")),
            );
        }
        assert_eq!(lines(&path), expected, "\n{path}");
    }
}

fn is_mac(check: &Check) -> bool {
    matches!(check, Check::Same(_, right) if matches!(right.function(), Some(Function::Hmac(_))))
}

#[test]
fn a_run_completes_only_with_a_right_finished_and_a_valid_chain_for_its_peer() {
    for (role, path) in completed_paths() {
        let macs = checks(&path).filter(|(check, _)| is_mac(check));
        assert!(
            macs.map(|(_, outcome)| outcome).eq([&Outcome::Passed]),
            "\n{path}"
        );

        let mut last_verified = None;
        for (check, outcome) in checks(&path) {
            if let Check::Chain { owner, chain } = *check {
                assert!(matches!(outcome, Outcome::Certified { .. }), "\n{path}");
                assert_eq!(owner.is_some(), role == Role::Client);
                last_verified = Some(chain);
            }
        }
        assert_eq!(reported(&path, PEER), last_verified);
        let has_peer = role == Role::Client || Variant::of(&path).unwrap().is_mutual();
        assert_eq!(last_verified.is_some(), has_peer);
    }
}

#[test]
fn a_bad_message_finished_or_chain_aborts_at_once() {
    let mut failures = 0;
    for (_, path) in all_paths() {
        for (index, event) in path.events().enumerate() {
            let alert = match event {
                Event::Check(Check::Parse(_), Outcome::Failed) => Alert::DECODE_ERROR,
                Event::Check(check, Outcome::Failed) if is_mac(check) => Alert::DECRYPT_ERROR,
                Event::Check(Check::Chain { .. }, Outcome::Failed) => Alert::BAD_CERTIFICATE,
                _ => continue,
            };
            failures += 1;
            assert_eq!(index + 1, path.entries.len(), "\n{path}");
            assert!(aborts_with(&path, alert), "\n{path}");
        }
    }
    assert!(failures > 0);
}

#[test]
fn every_check_has_all_of_its_outcomes() {
    let shapes = inputs().shapes;
    let mut pending = [trees(Role::Client), trees(Role::Server)].concat();
    while let Some(tree) = pending.pop() {
        let Next::Branch(branch) = tree.next else {
            continue;
        };
        let (outcomes, subtrees): (Vec<_>, Vec<_>) = branch.arms.into_iter().unzip();
        match (&branch.check, &outcomes[..]) {
            (Check::Parse(_), [successes @ .., Outcome::Failed]) => {
                let unnumbered = &mut |stem| Variable { stem, number: 0 }.into();
                let parsed = successes.iter().map(|outcome| match *outcome {
                    Outcome::Found(pattern) => Some(filled(pattern, unnumbered)),
                    _ => None,
                });
                assert!(parsed.eq(shapes.iter().copied().map(Some)));
            }
            (Check::Same(..), [Outcome::Passed, Outcome::Failed])
            | (
                Check::Chain { .. },
                [Outcome::Certified { .. }] | [Outcome::Certified { .. }, Outcome::Failed],
            ) => {}
            other => panic!("outcomes are missing: {other:?}"),
        }
        pending.extend(subtrees);
    }
}

#[test]
fn no_stage_of_the_client_has_an_algorithm_that_it_did_not_offer() {
    let offered_suites = ["Aes128Gcm", "ChaCha20Poly1305"];
    let every = inputs_over(&Suite::ALL[..1], &Kem::ML_KEM).certified;
    let hellos = shapes::<kemtls_spec::handshake::ServerHello<Terms>>(&[]);
    let others =
        inputs().retain(|message: &Message<Terms>| !matches!(message, Message::ServerHello(_)));
    let inputs = Inputs {
        shapes: [&hellos, &others.shapes[..]].concat().into(),
        certified: every,
        ..Inputs::default()
    };
    for holds in [None, Some("server")] {
        let mut config = client(holds, true);
        config.suites = vec![SUITE, Suite::ChaCha20Poly1305];
        let paths = trace_client::<Kemtls>(&config, &inputs).unwrap().paths();
        let mut refusals = [0; 3];
        for path in &paths {
            let mut foreign = [false; 3];
            for event in path.events() {
                match *event {
                    Event::Check(_, Outcome::Found(hello))
                        if hello.kind() == Some("ServerHello") =>
                    {
                        let [suite, group] = ["suite", "group"].map(|it| hello.field(it).unwrap());
                        foreign[0] |= !offered_suites.map(Term::constant).contains(&suite);
                        foreign[1] |= group != Term::constant("MlKem768");
                    }
                    Event::Check(_, Outcome::Certified { kem, .. }) => {
                        foreign[2] |= kem != "MlKem768"
                    }
                    Event::Accept(stage) => {
                        assert_eq!(foreign, [false; 3], "\n{path}");
                        assert!(offered_suites.contains(&stage.key.suite));
                    }
                    _ => {}
                }
            }
            for (count, seen) in refusals.iter_mut().zip(foreign) {
                *count += usize::from(seen);
            }
        }
        assert!(
            !refusals.contains(&0),
            "each kind of algorithm must have been tried"
        );
        for suite in offered_suites {
            let uses_suite = |path| stages(path).iter().all(|stage| stage.key.suite == suite);
            assert!(
                paths
                    .iter()
                    .any(|path| path.is_complete() && uses_suite(path))
            );
        }
    }
}

#[test]
fn a_sid_is_the_messages_so_far_and_its_key_hashes_exactly_those() {
    for (_, path) in all_paths() {
        let mut messages = Vec::new();
        let mut keys = Vec::new();
        for event in path.events() {
            match *event {
                Event::Send { message, under } | Event::Receive { message, under } => {
                    assert!(under.iter().all(|key| keys.contains(key)));
                    let early = under.is_some_and(|key| key.name == "Ets");
                    if !(early && fallback(&path).is_some()) {
                        messages.push(message);
                    }
                }
                Event::Accept(stage) => {
                    assert!(stage.log.messages() == messages, "\n{path}");
                    let digest = Function::Digest(stage.key.suite).of([stage.log]);
                    assert!(stage.key.secret.arguments()[2] == digest, "\n{path}");
                    keys.push(stage.key);
                }
                _ => {}
            }
        }
    }
}

#[test]
fn each_variable_and_kem_secret_is_bound_once_before_it_is_used() {
    let needs_binding = |term: &Term| {
        term.is_variable() || matches!(term.function(), Some(Function::SharedSecret(_)))
    };
    let unknowns = |terms| Vec::from_iter(Term::subterms(terms).into_iter().filter(needs_binding));
    for (_, path) in completed_paths() {
        let mut bound = Vec::new();
        for event in path.events() {
            let binds = match *event {
                Event::Receive { message: term, .. }
                | Event::Check(_, Outcome::Found(term) | Outcome::Certified { key: term, .. }) => {
                    unknowns(vec![term])
                }
                Event::Encapsulate(share) => vec![share.secret],
                _ => vec![],
            };
            for term in binds {
                assert!(!bound.contains(&term), "{term} is bound twice");
                bound.push(term);
            }
            for term in unknowns(event.terms()) {
                assert!(bound.contains(&term), "{term} is not bound");
            }
        }
    }
}

#[test]
fn a_client_encapsulates_to_the_key_that_it_verified() {
    for (_, path) in completed_paths().filter(|(role, _)| *role == Role::Client) {
        let verified = Vec::from_iter(checks(&path).filter_map(|(_, outcome)| match *outcome {
            Outcome::Certified { key, .. } => Some(key),
            _ => None,
        }));
        let used = Vec::from_iter(path.events().filter_map(|event| match event {
            Event::Encapsulate(share) => Some(share.key),
            _ => None,
        }));
        assert_eq!(used, verified);
        assert_eq!(used.len(), 1 + usize::from(fallback(&path).is_some()));
    }
}

#[test]
fn pruning_keeps_every_completed_path() {
    for tree in [trees(Role::Client), trees(Role::Server)].concat() {
        let mut completed = tree.paths();
        completed.retain(Path::is_complete);
        assert_eq!(tree.pruned().paths(), completed);
    }
}
