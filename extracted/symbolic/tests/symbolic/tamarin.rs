//! The Tamarin printer, on small roles that show one thing each.

use kemtls_symbolic::core::{
    Ending, Event, Function, Holding, Names, Term, TraceError, Tracer, explore,
};
use kemtls_symbolic::print::tamarin::{Course, Model, Printer, Runs, action};

const MODEL: Model = Model {
    protocol: "toy",
    functions: &["h"],
    public: &[],
    fresh: &[],
    no_precomp: &[],
};

fn h(term: Term) -> Term {
    Term::declared("h", [term])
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

#[derive(Debug)]
enum Step {
    A1,
    A2,
}

/// The rules of a role that says whether it completes, on one line and without comments.
fn rules(role: impl Fn(&Tracer) -> bool) -> Result<String, TraceError> {
    let tree = explore(|tracer| {
        tracer.begin(Step::A1);
        Ok(match role(tracer) {
            true => Ending::Complete,
            false => Ending::Abort(String::new()),
        })
    })?;
    let paths = Vec::from_iter(tree.paths().into_iter().map(|it| (it, Course::default())));
    let runs = Runs::of(&paths, &Names::default());
    let text = Printer::new(MODEL, &[&runs]).rules(&runs, Holding::default())?;
    let code = text.lines().filter(|line| !line.starts_with("//"));
    Ok(Vec::from_iter(code.flat_map(str::split_whitespace)).join(" "))
}

/// It sends a nonce, and wants its hash back, unless it goes on with anything.
fn challenger(tracer: &Tracer, insists: bool) -> bool {
    let nonce = tracer.draw("n");
    send(tracer, nonce);
    tracer.begin(Step::A2);
    let right = tracer.same(read(tracer, "x"), h(nonce));
    if right || !insists {
        tracer.note(action("Done", []));
    }
    right || !insists
}

#[test]
fn a_check_is_a_pattern_and_a_state_holds_what_it_needs() {
    assert_eq!(
        rules(|tracer| challenger(tracer, true)).unwrap(),
        "rule A1: [ Fr(~n) ] --> [ BeforeA2(~n), Out(~n) ] \
         rule A2: [ BeforeA2(~n), In(h(~n)) ] --[ Done() ]-> [ ]"
    );
}

#[test]
fn a_check_that_may_fail_leaves_the_value_free() {
    let text = rules(|tracer| challenger(tracer, false)).unwrap();
    assert!(
        text.contains("[ BeforeA2(~n), In(x) ] --[ Done() ]->"),
        "{text}"
    );
}

#[test]
fn a_later_check_does_not_narrow_the_step_that_read_the_value() {
    let text = rules(|tracer| {
        let first = read(tracer, "x");
        send(tracer, h(first));
        tracer.begin(Step::A2);
        let right = tracer.same(first, h(read(tracer, "y")));
        right.then(|| tracer.note(action("Done", []))).is_some()
    });
    assert_eq!(
        text.unwrap(),
        "rule A1: [ In(x) ] --> [ BeforeA2(x), Out(h(x)) ] \
         rule A2: [ BeforeA2(h(y)), In(y) ] --[ Done() ]-> [ ]"
    );
}

#[test]
fn a_role_that_never_completes_keeps_the_steps_that_it_takes() {
    let text = rules(|tracer| {
        send(tracer, tracer.draw("n"));
        tracer.begin(Step::A2);
        read(tracer, "x");
        false
    });
    assert_eq!(text.unwrap(), "rule A1: [ Fr(~n) ] --> [ Out(~n) ]");
}

#[test]
fn a_check_may_find_two_given_values_equal() {
    let text = rules(|tracer| {
        let [a, b] = ["a", "b"].map(Term::given);
        let same = tracer.same(a, b);
        same.then(|| tracer.note(action("Done", [a, b]))).is_some()
    });
    assert_eq!(text.unwrap(), "rule A1: [ ] --[ Done(a, a) ]-> [ ]");
}

#[test]
fn what_the_model_cannot_say_is_an_error_that_names_the_step() {
    let unknown = Function::Mac.of([Term::constant("k")]);
    let send = Event::Send {
        message: unknown,
        under: None,
    };
    for event in [send, Event::Store(Term::constant("t"))] {
        let error = rules(|tracer| {
            tracer.begin(Step::A2);
            tracer.note(event.clone());
            true
        });
        let text = error.unwrap_err().to_string();
        assert!(
            text.starts_with("step A2 cannot be printed for Tamarin"),
            "{text}"
        );
    }
}
