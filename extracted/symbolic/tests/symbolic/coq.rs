//! The Coq printer, on small roles that show one thing each. The runner's tests give Coq the real ones.

use kemtls_symbolic::core::{Ending, Event, Function, Names, Role, Term, Tracer, explore};
use kemtls_symbolic::print::coq::Model;

const MODEL: Model = Model {
    folder: "Toy",
    spelling: |_| None,
    conditions: &[],
};

#[derive(Debug)]
enum Step {
    A1,
    A2,
}

fn read(tracer: &Tracer, stem: &'static str) -> Term {
    let message = tracer.variable(stem);
    tracer.receive(message, None).unwrap();
    message
}

fn send(tracer: &Tracer, message: Term) {
    let under = None;
    tracer.note(Event::Send { message, under });
}

/// The steps of a role that says whether it completes, on one line.
fn steps(role: impl Fn(&Tracer) -> bool) -> String {
    let tree = explore(|tracer| {
        tracer.begin(Step::A1);
        Ok(match role(tracer) {
            true => Ending::Complete,
            false => Ending::Abort(String::new()),
        })
    });
    let role = Role {
        name: "Toy".to_owned(),
        summary: String::new(),
        parameters: ["a", "b"].map(Term::given).to_vec(),
        tree: tree.unwrap(),
        names: Names::default(),
    };
    Vec::from_iter(MODEL.steps(&[role]).text.split_whitespace()).join(" ")
}

/// It sends a nonce, and wants its hash back, unless it goes on with anything.
fn challenger(tracer: &Tracer, insists: bool) -> bool {
    read(tracer, "go");
    let nonce = tracer.draw("n");
    send(tracer, nonce);
    tracer.begin(Step::A2);
    tracer.same(read(tracer, "x"), Function::Hash.of([nonce])) || !insists
}

#[test]
fn a_check_becomes_the_form_of_the_input() {
    let text = steps(|tracer| challenger(tracer, true));
    assert!(
        text.contains(r#"let x := hash [n] in Step "A2" x"#),
        "{text}"
    );
    assert!(!text.contains("<|>"), "{text}");
}

#[test]
fn a_check_that_may_fail_adds_a_step_that_takes_anything_after_the_one_that_checks() {
    let text = steps(|tracer| challenger(tracer, false));
    assert!(text.contains("(A2_begin n <|> A2_begin_2)"), "{text}");
    assert!(
        text.contains(r#"A2_begin_2 : process := let x := Var "x""#),
        "{text}"
    );
}

#[test]
fn what_a_step_sends_before_a_check_it_sends_even_if_the_check_fails() {
    let text = steps(|tracer| {
        let x = read(tracer, "x");
        send(tracer, Term::given("a"));
        tracer.same(x, Term::label("right"))
    });
    assert_eq!(text.matches(r#"("A1", Send a)"#).count(), 2, "{text}");
}

#[test]
fn what_cannot_be_printed_fails_in_coq_and_names_its_step() {
    let refuses = |reason: &str, role: &dyn Fn(&Tracer, Term) -> bool| {
        let text = steps(|tracer| {
            let first = read(tracer, "x");
            tracer.begin(Step::A2);
            read(tracer, "y");
            role(tracer, first)
        });
        let failure = format!("Goal False. fail \"step A2 cannot be written in Coq: it {reason}");
        assert!(text.contains(&failure), "{text}");
    };
    refuses("checks x1, which an earlier step read", &|tracer, x| {
        tracer.same(x, Term::label("late"))
    });
    refuses(
        "compares values that the run is started with",
        &|tracer, _| tracer.same(Term::given("a"), Term::given("b")),
    );
    refuses("acts although a timestamp is not later", &|tracer, x| {
        !tracer.later(x, Term::given("a"))
    });
    refuses("goes on although a chain is not valid", &|tracer, _| {
        let chain = read(tracer, "chain");
        tracer.verify_chain((chain, None), &["kem"], "pk").is_none()
    });
    refuses("uses c, which no step has read", &|tracer, _| {
        send(tracer, Term::given("c"));
        true
    });
    refuses(
        "has a second use for the random value coins",
        &|tracer, x| {
            let coins = tracer.draw("coins");
            send(tracer, tracer.encapsulate("kem", x, coins).0);
            send(tracer, coins);
            true
        },
    );
    refuses("has a second ephemeral key", &|tracer, _| {
        for seed in ["one", "other"] {
            send(tracer, Function::SecretKey("kem").of([tracer.draw(seed)]));
        }
        true
    });
}
