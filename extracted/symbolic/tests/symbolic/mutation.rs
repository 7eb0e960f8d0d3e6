//! Mutants: those of small roles that are made up here, and those of the specifications.

use kemtls_symbolic::core::mutation::{self, Conditions, Kind, Mutant, Subject, Words, completes};
use kemtls_symbolic::core::{Ending, Event, Function, Names, Path, Term, Tracer, Tree, explore};
use kemtls_symbolic::protocols::{self, Protocol, Wanted, kemtls, pq_wireguard};

fn words() -> Words {
    Words {
        names: Names::default(),
        absent: Term::nothing(),
        input: |_, word| word,
    }
}

/// A role of one step, which completes if this says so.
fn role(step: impl Fn(&Tracer) -> bool) -> Tree {
    #[derive(Debug)]
    struct A1;
    let tree = explore(|tracer| {
        tracer.begin(A1);
        Ok(if step(tracer) {
            Ending::Complete
        } else {
            Ending::Abort("it is wrong".to_owned())
        })
    });
    tree.unwrap()
}

fn mutants_of(trees: &[&Tree], conditions: &Conditions) -> Vec<Mutant> {
    let subjects = trees.iter().map(|tree| Subject {
        side: "one",
        tree,
        words: words(),
    });
    mutation::mutants(&Vec::from_iter(subjects), conditions)
}

fn ids(mutants: &[Mutant]) -> Vec<&str> {
    mutants.iter().map(|it| it.id.as_str()).collect()
}

fn named(protocol: Protocol, id: &str) -> Mutant {
    let mut all = (protocol.mutants)().unwrap().into_iter();
    all.find(|it| it.id == id).unwrap()
}

#[test]
fn a_dropped_check_gives_the_tree_of_the_role_without_it() {
    let checking = |first: bool, second: bool| {
        role(|tracer| {
            let tag = tracer.variable("tag");
            (!first || tracer.same(tag, Term::given("a")))
                && (!second || tracer.same(tag, Term::given("b")))
        })
    };
    let tree = checking(true, true);
    let found = mutants_of(&[&tree], &Conditions::default());
    assert_eq!(ids(&found), ["check/A1/tag", "check/A1/tag-2"]);
    assert_eq!(found[0].apply(&tree, &words()), checking(false, true));
    assert_eq!(found[1].apply(&tree, &words()), checking(true, false));
    let both = Mutant::together(&[&found[0], &found[1]]).unwrap();
    assert_eq!(both.apply(&tree, &words()), checking(false, false));
}

#[test]
fn a_check_after_which_a_run_goes_on_either_way_joins_no_other() {
    let tree = role(|tracer| {
        let same = tracer.same(tracer.variable("hash"), Term::given("own"));
        tracer.note(Event::report(if same { "resume" } else { "fall_back" }, []));
        tracer.same(tracer.variable("tag"), Term::given("right"))
    });
    let found = mutants_of(&[&tree], &Conditions::default());
    assert_eq!(ids(&found), ["check/A1/hash", "check/A1/tag"]);
    assert!(Mutant::together(&[&found[0], &found[1]]).is_none());
}

#[test]
fn a_refusal_that_names_no_condition_is_a_mutant_that_cannot_be_printed() {
    let conditions = Conditions::default();
    assert!(!conditions.holds("A1", "the suite was offered", false));
    conditions.refused("A1", "another suite (alert)", &[]);
    conditions.begin_step();
    conditions.refused("A2", "no key", &["no key"]);
    conditions.refused("A2", "the version is old (alert)", &["no key"]);
    let found = mutants_of(&[], &conditions);
    assert_eq!(
        ids(&found),
        ["check/A1/suite-was-offered", "check/A2/version-is-old"]
    );

    let waived = found[0].waived().unwrap();
    assert!(waived.holds("A1", "the suite was offered", false));
    assert!(!waived.holds("A2", "the suite was offered", false));
    let error = kemtls::PROTOCOL.files(Some(&found[1]), Wanted::default());
    assert!(error.unwrap_err().to_string().contains("p.holds"));
}

#[test]
fn two_labels_stay_apart_only_if_no_input_to_any_role_can_equate_them() {
    let keeps_apart = |context: &dyn Fn(&Tracer) -> Term| {
        let deriving = |label, secret, context: &dyn Fn(&Tracer) -> Term| {
            role(|tracer| {
                let inputs = [Term::given(secret), Term::label(label), context(tracer)];
                tracer.note(Event::report("key", [Function::Expand("suite").of(inputs)]));
                true
            })
        };
        let one = deriving("a", "mine", &|_| Function::Hash.of([Term::constant("x")]));
        let other = deriving("b", "yours", context);
        let found = mutants_of(&[&one, &other], &Conditions::default());
        found
            .iter()
            .find(|it| it.id == "label/a-and-b")
            .unwrap()
            .keeps_apart
    };
    assert!(keeps_apart(&|_| Term::constant("empty")));
    assert!(keeps_apart(&|_| Function::Hash.of([Term::constant("y")])));
    assert!(!keeps_apart(&|_| Function::Hash.of([Term::constant("x")])));
    assert!(!keeps_apart(&|tracer| tracer.variable("received")));
    assert!(!keeps_apart(
        &|tracer| Function::Hash.of([tracer.variable("received")])
    ));
}

/// How many distinct values with parts the runs have.
fn values(runs: &[[Path; 2]]) -> usize {
    let events = runs.iter().flatten().flat_map(Path::events);
    let terms = Term::subterms(events.flat_map(Event::terms));
    terms.iter().filter(|it| it.function().is_some()).count()
}

#[test]
fn each_mutant_changes_both_sides_of_the_honest_runs_alike() {
    for protocol in protocols::ALL {
        let own = (protocol.honest_runs)(None).unwrap();
        let mutants = (protocol.mutants)().unwrap();
        for kind in [
            Kind::Check,
            Kind::Secret,
            Kind::Transcript,
            Kind::Label,
            Kind::Key,
        ] {
            assert!(mutants.iter().any(|it| it.kind == kind));
        }
        // These runs have no hybrid KEM and reuse no secret, whose mutants belong to no step.
        let of_steps = mutants.iter().filter(|it| !it.steps.is_empty());
        for mutant in of_steps.filter(|it| it.kind != Kind::Check) {
            let (id, runs) = (&mutant.id, (protocol.honest_runs)(Some(mutant)).unwrap());
            assert!(runs.iter().all(completes), "{id}");
            assert_ne!(runs, own, "{id}");
            if mutant.kind == Kind::Label {
                // Only an attacker asks for a certificate as its attributes, or has a master secret
                // as its premaster secret.
                let meet = values(&runs) != values(&own)
                    || id == "label/enrolment_proof-and-enrolment_receipt"
                    || id == "label/key_expansion-and-master_secret";
                assert_eq!(mutant.keeps_apart, !meet, "{id}");
            }
        }
        assert!(mutants.iter().all(|it| it.obstacle().is_none()));
    }
}

#[test]
fn a_mutant_of_a_hybrid_takes_its_secret_out_of_the_key_schedule() {
    let mutants = (kemtls::PROTOCOL.mutants)().unwrap();
    let has = |id: &str, broken: &str, [key, secret]: [&str; 2]| {
        let path = format!("models/tamarin/kemtls/generated/broken/{broken}/client.spthy");
        let mutant = mutants.iter().find(|it| it.id == id);
        let files = kemtls::PROTOCOL.files(mutant, Wanted(Some(&[path])));
        let text = files.unwrap().remove(0).text;
        let mut lines = text.lines().filter(|it| it.trim_start().starts_with(key));
        let line = lines.next().unwrap();
        // X-Wing also hashes X25519's ciphertext, which names its secret.
        line.split("encaps").next().unwrap().contains(secret)
    };
    let (ephemeral, certified) = (["HS =", "ss_e"], ["AHS =", "ss_S"]);
    for (half, broken) in [("ss_m", "x25519"), ("ss_x", "mlkem")] {
        let id = format!("secret/{half}-in-X25519MlKem768");
        assert!(!has(&id, broken, ephemeral) && has(&id, broken, certified));
        let id = format!("secret/{half}-in-XWing");
        assert!(has(&id, broken, ephemeral) && !has(&id, broken, certified));
    }
}

#[test]
fn a_run_in_which_one_side_alone_has_changed_does_not_complete() {
    for (protocol, id) in [
        (kemtls::PROTOCOL, "transcript/SH"),
        (kemtls::PROTOCOL, "key/CKC-under-CHTS/clear"),
        (pq_wireguard::PROTOCOL, "secret/shk2-in-C7"),
    ] {
        let [own, _] = (protocol.honest_runs)(None).unwrap().remove(0);
        let mutant = named(protocol, id);
        let [_, changed] = (protocol.honest_runs)(Some(&mutant)).unwrap().remove(0);
        assert!(!completes(&[own, changed]), "{id}");
    }
}

#[test]
fn a_message_leaves_the_transcript_and_stays_in_the_session_identifier() {
    let mutant = named(kemtls::PROTOCOL, "transcript/SH");
    let [client, _] = (kemtls::PROTOCOL.honest_runs)(Some(&mutant))
        .unwrap()
        .remove(0);
    let stage = crate::support::stages(&client)[0];
    let kinds = |log: Term| Vec::from_iter(log.messages().into_iter().filter_map(Term::kind));
    assert_eq!(kinds(stage.log), ["ClientHello", "ServerHello"]);
    assert_eq!(
        kinds(stage.key.secret.arguments()[2].arguments()[0]),
        ["ClientHello"]
    );
}

#[test]
fn a_waived_condition_is_traced_again() {
    let path = ["proofs/coq/Kemtls/Generated/Steps.v".to_owned()];
    let print = |mutant| kemtls::PROTOCOL.files(mutant, Wanted(Some(&path))).unwrap();
    let mutant = named(kemtls::PROTOCOL, "check/S4/client-may-decline");
    let (own, changed) = (print(None), print(Some(&mutant)));
    assert_eq!((own.len(), changed.len()), (1, 1));
    assert_ne!(own, changed);
}
