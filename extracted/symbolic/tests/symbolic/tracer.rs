//! What each role can do against an unknown peer.

use kemtls_spec::algorithms::{Group, Kem, Suite};
use kemtls_spec::error::Alert;
use kemtls_spec::handshake::server::ClientAuthentication::{Off, Optional, Required};
use kemtls_spec::handshake::{KeyName, MessageKind, Role, Step};
use kemtls_symbolic::{
    Check, Ending, Event, Function, Inputs, Next, Node, Outcome, Path, Shape, Term, Tree, Variant,
    trace_client, trace_server,
};

use crate::support::{KEM, SUITE, client, inputs, is_mutual, server, table};

/// The trees of a role, in each of its configurations.
fn trees(role: Role) -> Vec<Tree> {
    match role {
        Role::Client => [
            (None, false),
            (None, true),
            (Some("server"), false),
            (Some("server"), true),
        ]
        .map(|(holds, certificate)| trace_client(&client(holds, certificate), &inputs()).unwrap())
        .into(),
        Role::Server => [Off, Optional, Required]
            .map(|asks| trace_server(&server(asks), &inputs()).unwrap())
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
    path.shapes().any(|shape| *shape == Shape::EmptyCertificate)
}

/// Asserts the exact set of ways to complete. Each is a variant, then `declined` if the client sent
/// an empty Certificate, then the kind of fallback.
fn assert_completions(tree: &Tree, expected: &[&str]) {
    let describe = |path: &Path| {
        let declined = if declined(path) { " declined" } else { "" };
        let fallback = match path.fallback() {
            None => "",
            Some(false) => " fallback",
            Some(true) => " early-fallback",
        };
        Some(format!("{}{declined}{fallback}", path.variant()?))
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
        assert!(seen.iter().all(|step| steps.contains(step)));
        for step in steps {
            assert!(seen.contains(step), "{step:?}");
        }
    }
}

/// A line of the protocol's table, as one role sees it.
#[derive(Debug, PartialEq)]
enum Line {
    Send(Step, MessageKind, Option<KeyName>),
    Read(Step, MessageKind, Option<KeyName>),
    Accept(Step, u8, KeyName),
}

fn lines(path: &Path) -> Vec<Line> {
    let mut kinds = path.shapes().map(Shape::kind);
    let lines = path.entries.iter().filter_map(|entry| match &entry.event {
        Event::Send { under, .. } => Some(Line::Send(
            entry.step,
            kinds.next()?,
            under.as_ref().map(|key| key.name),
        )),
        Event::Receive { under, .. } => Some(Line::Read(
            entry.step,
            kinds.next()?,
            under.as_ref().map(|key| key.name),
        )),
        Event::Accept(stage) => Some(Line::Accept(entry.step, stage.number, stage.key.name)),
        _ => None,
    });
    lines.collect()
}

#[test]
fn messages_keys_stages_and_labels_are_those_of_the_table() {
    for (role, path) in completed_paths() {
        let mut rows = table(path.variant().unwrap(), declined(&path));
        if let (Role::Client, Some(early_certificate)) = (role, path.fallback()) {
            let first_flight = table(Variant::PdkMutual, false)
                .into_iter()
                .take(1 + usize::from(early_certificate));
            rows.splice(..1, first_flight);
        }
        let mut expected = Vec::new();
        for (sender, sent_in, read_in, kind, under, stages) in rows {
            let step = if sender == role { sent_in } else { read_in };
            expected.push(match step {
                _ if sender == role => Line::Send(step, kind, under),
                // A hello is read before the variant is known.
                Step::PS1 => Line::Read(Step::S1, kind, under),
                Step::PC2 => Line::Read(Step::C2, kind, under),
                _ => Line::Read(step, kind, under),
            });
            expected.extend(
                stages
                    .iter()
                    .map(|&(number, name)| Line::Accept(step, number, name)),
            );
        }
        assert_eq!(lines(&path), expected, "\n{path}");
    }
}

#[test]
fn a_run_completes_only_with_a_right_finished_and_a_valid_chain_for_its_peer() {
    for (role, path) in completed_paths() {
        let macs = checks(&path).filter(|(check, _)| matches!(check, Check::Mac { .. }));
        assert!(
            macs.map(|(_, outcome)| outcome).eq([&Outcome::Passed]),
            "\n{path}"
        );

        let mut last_verified = None;
        for (check, outcome) in checks(&path) {
            if let Check::Chain { owner, chain } = check {
                assert!(matches!(outcome, Outcome::Certified { .. }), "\n{path}");
                assert_eq!(*owner, role.other());
                last_verified = Some(chain);
            }
        }
        assert_eq!(path.peer(), last_verified);
        assert_eq!(
            path.peer().is_some(),
            role == Role::Client || is_mutual(path.variant().unwrap())
        );
    }
}

#[test]
fn a_bad_message_finished_or_chain_aborts_at_once() {
    let mut failures = 0;
    for (_, path) in all_paths() {
        for (index, event) in path.events().enumerate() {
            let alert = match event {
                Event::Check(Check::Parse(_), Outcome::Failed) => Alert::DECODE_ERROR,
                Event::Check(Check::Mac { .. }, Outcome::Failed) => Alert::DECRYPT_ERROR,
                Event::Check(Check::Chain { .. }, Outcome::Failed) => Alert::BAD_CERTIFICATE,
                _ => continue,
            };
            failures += 1;
            assert_eq!(index + 1, path.entries.len(), "\n{path}");
            assert!(
                matches!(&path.ending, Ending::Abort(error) if error.alert() == Some(alert)),
                "\n{path}"
            );
        }
    }
    assert!(failures > 0);
}

#[test]
fn every_check_has_all_of_its_outcomes() {
    let shapes = inputs().shapes();
    let mut pending = [trees(Role::Client), trees(Role::Server)].concat();
    while let Some(tree) = pending.pop() {
        let Next::Branch(branch) = tree.next else {
            continue;
        };
        let (outcomes, subtrees): (Vec<_>, Vec<_>) = branch.arms.into_iter().unzip();
        match (&branch.check, &outcomes[..]) {
            (Check::Parse(_), [successes @ .., Outcome::Failed]) => {
                let parsed = successes.iter().map(|outcome| match outcome {
                    Outcome::Parsed(pattern) => pattern.shape(),
                    _ => None,
                });
                assert!(parsed.eq(shapes.iter().map(Some)));
            }
            (Check::Same(..) | Check::Mac { .. }, [Outcome::Passed, Outcome::Failed])
            | (Check::Chain { .. }, [Outcome::Certified { .. }, Outcome::Failed]) => {}
            other => panic!("outcomes are missing: {other:?}"),
        }
        pending.extend(subtrees);
    }
}

#[test]
fn no_stage_of_the_client_has_an_algorithm_that_it_did_not_offer() {
    let offered_suites = [SUITE, Suite::ChaCha20Poly1305];
    let offered_group = Group {
        kem: KEM,
        legacy: false,
    };
    let inputs = Inputs {
        suite_choices: Suite::ALL.into(),
        group_choices: Kem::ALL
            .iter()
            .flat_map(|&kem| [false, true].map(|legacy| Group { kem, legacy }))
            .collect(),
        certified: Kem::ALL.into(),
        ..inputs()
    };
    for holds in [None, Some("server")] {
        let mut config = client(holds, true);
        config.suites = offered_suites.into();
        let paths = trace_client(&config, &inputs).unwrap().paths();
        let mut refusals = [0; 3];
        for path in &paths {
            let mut foreign = [false; 3];
            for event in path.events() {
                match event {
                    Event::Check(_, Outcome::Parsed(message)) => {
                        if let Some(Shape::ServerHello(choice)) = message.shape() {
                            foreign[0] |= !offered_suites.contains(&choice.suite);
                            foreign[1] |= choice.group != offered_group;
                        }
                    }
                    Event::Check(_, Outcome::Certified { kem, .. }) => foreign[2] |= *kem != KEM,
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
            let uses_suite = |path: &Path| path.stages().all(|stage| stage.key.suite == suite);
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
            match event {
                Event::Send { message, under } | Event::Receive { message, under } => {
                    assert!(under.iter().all(|key| keys.contains(&key)));
                    let early = under.as_ref().is_some_and(|key| key.name == KeyName::Ets);
                    if !(early && path.fallback().is_some()) {
                        messages.push(message.clone());
                    }
                }
                Event::Accept(stage) => {
                    assert_eq!(
                        (stage.sid.name, &stage.sid.messages),
                        (stage.key.name, &messages)
                    );
                    let context = &stage.key.secret.arguments()[1];
                    assert_eq!(context.function(), Some(&Function::Hash(stage.key.suite)));
                    assert_eq!(context.arguments(), messages, "\n{path}");
                    keys.push(&stage.key);
                }
                _ => {}
            }
        }
    }
}

/// Asserts that the term's variables and KEM secrets are all among the bound ones.
fn assert_bound(term: &Term, bound: &[&Term]) {
    if matches!(term.node(), Node::Variable(_)) || term.encapsulation().is_some() {
        assert!(bound.contains(&term), "{term} is not bound");
    }
    term.arguments()
        .iter()
        .for_each(|argument| assert_bound(argument, bound));
}

#[test]
fn each_variable_and_kem_secret_is_bound_once_before_it_is_used() {
    for (_, path) in completed_paths() {
        let mut bound = Vec::new();
        for event in path.events() {
            let (binds, uses): (Vec<&Term>, Vec<&Term>) = match event {
                Event::Receive { message, .. } => (vec![message], vec![]),
                Event::Check(Check::Parse(encoded), Outcome::Parsed(pattern)) => {
                    (pattern.arguments().iter().collect(), vec![encoded])
                }
                Event::Check(Check::Chain { chain, .. }, Outcome::Certified { key, .. }) => {
                    (vec![key], vec![chain])
                }
                Event::Check(
                    Check::Same(a, b)
                    | Check::Mac {
                        expected: a,
                        tag: b,
                    },
                    _,
                ) => (vec![], vec![a, b]),
                Event::NewSecret(shared) => (vec![shared], vec![&shared.arguments()[0]]),
                Event::Send { message: term, .. } | Event::Peer(term) | Event::Exporter(term) => {
                    (vec![], vec![term])
                }
                Event::Accept(stage) => (vec![], vec![&stage.key.secret]),
                _ => continue,
            };
            uses.iter().for_each(|term| assert_bound(term, &bound));
            for term in binds {
                assert!(!bound.contains(&term), "{term} is bound twice");
                bound.push(term);
            }
        }
    }
}

#[test]
fn a_client_encapsulates_to_the_key_that_it_verified() {
    for (_, path) in completed_paths().filter(|(role, _)| *role == Role::Client) {
        let verified = Vec::from_iter(checks(&path).filter_map(|(_, outcome)| match outcome {
            Outcome::Certified { key, .. } => Some(key),
            _ => None,
        }));
        let used = Vec::from_iter(path.events().filter_map(|event| match event {
            Event::NewSecret(shared) => shared.arguments().first(),
            _ => None,
        }));
        assert_eq!(used, verified);
        let fell_back = path.fallback().is_some();
        assert_eq!(used.len(), 1 + usize::from(fell_back));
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
