//! Enrolment's roles, and what its models assume of KEMTLS.

use kemtls_symbolic::core::mutation::{Kind, completes};
use kemtls_symbolic::core::{Check, Event, Function, Outcome, Path, Term};
use kemtls_symbolic::protocols::enrolment::{self, PUBLISHES, Side, Way, honest_run, trace};
use kemtls_symbolic::protocols::{self, Wanted, kemtls};

fn published(path: &Path) -> Vec<Term> {
    let reports = path.events().filter_map(|event| event.reported(PUBLISHES));
    reports.flatten().copied().collect()
}

#[test]
fn an_honest_run_in_each_way_ends_in_one_certificate() {
    for way in Way::ALL {
        let run = honest_run(way).unwrap();
        assert!(completes(&run), "{way:?}");
        let [kept, issued] = run.each_ref().map(published);
        assert_eq!(issued.len(), 1, "{way:?}");
        assert_eq!(kept == issued, way == Way::Encrypted);
    }
}

#[test]
fn a_run_whose_check_fails_does_no_more() {
    for (side, way) in Way::ALL
        .into_iter()
        .flat_map(|way| Side::ALL.map(|it| (it, way)))
    {
        for path in trace(side, way).unwrap().0.paths() {
            let fails = |event: &&Event| matches!(event, Event::Check(_, Outcome::Failed));
            let rest = path.events().skip_while(|event| !fails(event)).count();
            assert_eq!(rest, usize::from(!path.is_complete()), "{path}");
            assert!(path.is_complete() || published(&path).is_empty(), "{path}");
        }
    }
}

#[test]
fn only_enrolment_sends_a_value_that_could_be_left_raw() {
    let raw = protocols::ALL.into_iter().flat_map(|protocol| {
        let mutants = (protocol.mutants)().unwrap().into_iter();
        let raw = mutants.filter(|it| it.kind == Kind::Raw);
        raw.map(move |it| format!("{}/{}", protocol.name, it.id))
    });
    let ids = ["answer", "answer-unchecked", "witness"].map(|it| format!("enrolment/raw/{it}"));
    assert_eq!(Vec::from_iter(raw), ids);
}

#[test]
fn the_oracle_drops_the_holders_check_and_no_other() {
    let path = ["models/proverif/enrolment/generated/roles.pvl".to_owned()];
    let mutants = (enrolment::PROTOCOL.mutants)().unwrap();
    for (id, checks_witness) in [("raw/answer", true), ("raw/answer-unchecked", false)] {
        let mutant = mutants.iter().find(|it| it.id == id);
        let files = enrolment::PROTOCOL.files(mutant, Wanted(Some(&path)));
        let text = files.unwrap().remove(0).text;
        assert!(text.contains("Response(ss)") && text.contains("if answer = ss then"));
        assert_eq!(text.contains("if witness ="), checks_witness);
    }
}

/// Whether a function may take this argument at this place, by the models' account of KEMTLS.
fn fits_the_models(function: Function, place: usize, argument: Term) -> bool {
    match (function, place, argument.function()) {
        (Function::Extract(_), 0, salt) => {
            argument == Term::constant("zero") || matches!(salt, Some(Function::Expand(_)))
        }
        (_, _, Some(Function::SharedSecret(_) | Function::Decapsulate(_))) => {
            matches!(function, Function::Extract(_) | Function::Ciphertext(_))
        }
        (_, _, Some(Function::Extract(_))) => matches!((function, place), (Function::Expand(_), 0)),
        _ => true,
    }
}

/// The premise of `kemtls.spthy` and `kemtls.pvl` in enrolment's models.
#[test]
fn kemtls_only_extracts_from_a_kems_secret_and_only_expands_the_result() {
    let setup = kemtls::configurations::variants();
    let clients = setup
        .clients
        .iter()
        .map(|it| it.trace::<kemtls::Kemtls>(&setup.inputs));
    let servers = setup
        .servers
        .iter()
        .map(|it| it.trace::<kemtls::Kemtls>(&setup.inputs));
    let entries = (clients.chain(servers)).flat_map(|role| role.unwrap().tree.all_entries());
    let shown = entries.filter_map(|entry| match entry.event {
        Event::Check(Check::Parse(_), _) | Event::Encapsulate(_) | Event::Decapsulate(_) => None,
        event => Some(Function::List.of(event.terms())),
    });
    let terms = Term::subterms(shown);
    let count = |is: fn(Function) -> bool| {
        terms
            .iter()
            .filter(|it| it.function().is_some_and(is))
            .count()
    };
    assert!(count(|it| matches!(it, Function::Decapsulate(_))) > 0);
    assert!(count(|it| matches!(it, Function::SharedSecret(_))) > 0);
    for (function, arguments) in terms.iter().filter_map(|term| term.application()) {
        for (place, &argument) in arguments.iter().enumerate() {
            assert!(
                fits_the_models(function, place, argument),
                "{function:?} takes {argument}"
            );
        }
    }
}
