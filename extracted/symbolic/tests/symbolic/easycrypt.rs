//! What the EasyCrypt printer makes of changed role trees. EasyCrypt itself judges the programs.

use kemtls_symbolic::core::{Ending, Entry, Event, Function, Next, Outcome, Term, Tree};
use kemtls_symbolic::print::easycrypt::{Configuration, Model};
use kemtls_symbolic::protocols::kemtls::easycrypt::{configurations, files_of, model};

/// The programs and the proofs, after a change to the model or to one configuration.
fn printed(name: &str, change: impl FnOnce(&mut Model, &mut Configuration)) -> [String; 2] {
    let (mut model, mut all) = (model(), configurations(None).unwrap());
    let changed = all.iter_mut().find(|it| it.role.name == name).unwrap();
    change(&mut model, changed);
    let files = files_of(&model, &all);
    [0, 1].map(|index| files[index].text.clone())
}

/// The kind has no program, and its proof fails for this reason.
#[track_caller]
fn assert_refused([programs, proofs]: [String; 2], name: &str, reason: &str) {
    assert!(programs.contains(&format!("op {name} : program.")));
    let (_, proof) = (proofs.split_once(&format!("lemma {name}_conforms"))).unwrap();
    let note = proof.lines().nth(2).unwrap();
    assert!(note.starts_with("(* On failure: "), "{note}");
    assert!(note.contains(reason), "{note}");
}

/// The text of one program.
fn program<'a>(programs: &'a str, name: &str) -> &'a str {
    let (_, rest) = programs.split_once(&format!("op {name} ")).unwrap();
    rest.split_once("\n\n").unwrap().0
}

/// Replaces what follows each failed check of this step with what follows its success, changed.
fn go_on_after_failure(tree: &mut Tree, step: &str, change: &impl Fn(&mut Tree)) {
    if let Next::Branch(branch) = &mut tree.next {
        if let [(Outcome::Passed, passed), (Outcome::Failed, failed)] = &mut branch.arms[..]
            && branch.step == step
        {
            *failed = passed.clone();
            return change(failed);
        }
        (branch.arms.iter_mut()).for_each(|(_, it)| go_on_after_failure(it, step, change));
    }
}

#[test]
fn each_kind_has_one_program_with_all_paths_that_complete() {
    let [programs, proofs] = printed("AnonymousClient", |_, _| {});
    let mut all = 0;
    for Configuration { role, name, .. } in configurations(None).unwrap() {
        let paths = role.tree.paths();
        let complete = paths.iter().filter(|it| it.is_complete()).count();
        assert_eq!(
            program(&programs, &name).matches("complete").count(),
            complete,
            "{name}"
        );
        assert!(programs.contains(&format!("with k = {} => {name}", role.name)));
        all += complete;
    }
    assert_eq!(proofs.matches("has_stopped").count(), all);
}

#[test]
fn a_fallback_frees_the_place_of_the_early_certificate() {
    let [programs, _] = printed("AnonymousClient", |_, _| {});
    let client = program(&programs, "certified_pdk_client");
    let place_after = |mark| {
        let (_, rest) = client.split_once(mark).unwrap();
        rest.split_once("receive (Some shts) ")
            .unwrap()
            .1
            .chars()
            .next()
    };
    assert_eq!(place_after("FellBack true"), Some('2'));
    assert_eq!(place_after("PdkServerHello"), Some('3'));
}

#[test]
fn a_check_whose_outcome_is_ignored_lets_both_pass() {
    let [programs, _] = printed("ServerThatInsists", |_, it| {
        go_on_after_failure(&mut it.role.tree, "PS6", &|_| {});
    });
    let both = "(cf = Finished tag /\\ ((tag = verify_data2) \\/ (! (tag = verify_data2))))";
    assert!(program(&programs, "server_that_insists").contains(both));
    assert!(!program(&programs, "server_that_asks").contains(both));
}

fn sends_nothing_after_a_wrong_finished(configuration: &mut Configuration) {
    go_on_after_failure(&mut configuration.role.tree, "S5", &|rest| {
        (rest.entries).retain(|it| !matches!(it.event, Event::Send { .. }));
    });
}

#[test]
fn paths_that_part_and_act_differently_get_an_arm_each() {
    let [programs, _] = printed("ServerThatNeverAsks", |_, it| {
        sends_nothing_after_a_wrong_finished(it)
    });
    let server = program(&programs, "server_that_never_asks");
    assert!(server.contains("either (cf = Finished tag /\\ tag = verify_data) ("));
    assert!(server.contains("provided (cf = Finished tag /\\ ! (tag = verify_data)) ("));
}

#[test]
fn a_model_with_one_script_takes_no_second_arm() {
    let files = printed("ServerThatNeverAsks", |model, it| {
        model.branching = None;
        sends_nothing_after_a_wrong_finished(it);
    });
    let reason = "in step S5 two of its paths do different";
    assert_refused(files, "server_that_never_asks", reason);
}

#[test]
fn a_path_that_acts_and_then_aborts_is_no_refusal() {
    let files = printed("ServerThatNeverAsks", |_, it| {
        go_on_after_failure(&mut it.role.tree, "S5", &|rest| {
            rest.next = Next::End(Ending::Abort("too late".to_owned()));
        });
    });
    let reason = "in step S5, it acts and then stops with `abort: too late`";
    assert_refused(files, "server_that_never_asks", reason);
}

#[test]
fn a_path_that_reads_on_and_then_always_aborts_is_no_refusal() {
    let files = printed("ServerThatNeverAsks", |_, it| {
        go_on_after_failure(&mut it.role.tree, "S5", &|rest| {
            let (message, under) = (Term::given("more"), None);
            let event = Event::Receive { message, under };
            rest.entries = vec![Entry { step: "S7", event }];
            rest.next = Next::End(Ending::Abort("too late".to_owned()));
        });
    });
    let reason = "in step S7, it refuses whatever it is given";
    assert_refused(files, "server_that_never_asks", reason);
}

#[test]
fn a_field_or_a_message_that_the_model_lacks_is_named() {
    let files = printed("AnonymousClient", |model, _| {
        model.fields_left_out = &model.fields_left_out[1..];
    });
    let reason = "in step C1, the model's ClientHello lacks the field `session_id`";
    assert_refused(files, "anonymous_client", reason);

    let files = printed("AnonymousClient", |model, _| {
        model.messages = model.messages.split_last().unwrap().1;
    });
    let reason = "in step C5, the model lacks the message Finished";
    assert_refused(files, "anonymous_client", reason);
}

#[test]
fn a_secret_cannot_hide_in_a_field_that_the_model_lacks() {
    let files = printed("AnonymousClient", |_, it| {
        let secret = Function::Hash.of([Term::random("seed_e1")]);
        let name = Term::given("server_name");
        let leak = &mut |part| if part == name { secret } else { part };
        it.role.tree = it.role.tree.mapped(&mut |term| term.rewritten(leak));
    });
    assert_refused(
        files,
        "anonymous_client",
        "ClientHello.server_name, which now holds",
    );
}
