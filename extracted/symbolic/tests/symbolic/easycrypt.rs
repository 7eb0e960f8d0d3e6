//! What the EasyCrypt printer makes of changed role trees. EasyCrypt itself judges the programs.

use kemtls_symbolic::core::{Ending, Event, Function, Next, Outcome, Term, Tree};
use kemtls_symbolic::print::easycrypt::{Configuration, Model, files};
use kemtls_symbolic::protocols::kemtls::easycrypt::{configurations, model};

/// The programs and the proofs, after a change to the model or to one configuration.
fn printed(name: &str, change: impl FnOnce(&mut Model, &mut Configuration)) -> [String; 2] {
    let (mut model, mut all) = (model(), configurations(None).unwrap());
    let changed = all.iter_mut().find(|it| it.role.name == name).unwrap();
    change(&mut model, changed);
    let files = files(&model, &all);
    [0, 1].map(|index| files[index].text.clone())
}

/// The variant has no program, and its proof fails for this reason.
#[track_caller]
fn assert_refused([programs, proofs]: [String; 2], variant: &str, reason: &str) {
    assert!(programs.contains(&format!(
        "op {variant}_handshake : (role * program) list =\n  []."
    )));
    let (_, proof) = (proofs.split_once(&format!("lemma {variant}_conforms"))).unwrap();
    let note = proof.lines().nth(2).unwrap();
    assert!(note.starts_with("(* On failure: "), "{note}");
    assert!(note.contains(reason), "{note}");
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
fn each_role_of_each_variant_has_one_program() {
    let [programs, _] = printed("AnonymousClient", |_, _| {});
    for name in ["sauth", "mutual", "pdk_sauth", "pdk_mutual"] {
        assert!(programs.contains(&format!(
            "[(Client, {name}_client); (Server, {name}_server)]"
        )));
    }
}

#[test]
fn a_check_that_one_configuration_ignores_gives_it_a_program_of_its_own() {
    let [programs, proofs] = printed("ServerThatInsists", |_, it| {
        go_on_after_failure(&mut it.role.tree, "PS6", &|_| {});
    });
    let (_, program) = programs.split_once("op pdk_mutual_server2 ").unwrap();
    assert!(program.contains("\\/ (cf = Finished tag /\\ ! (tag = verify_data2))"));
    assert!(proofs.contains("implements Server pdk_mutual_server2."));
}

#[test]
fn paths_that_part_and_act_differently_are_refused() {
    let files = printed("ServerThatNeverAsks", |_, it| {
        go_on_after_failure(&mut it.role.tree, "S5", &|rest| {
            (rest.entries).retain(|it| !matches!(it.event, Event::Send { .. }));
        });
    });
    assert_refused(files, "sauth", "in step S5 two of its paths do different");
}

#[test]
fn a_path_that_acts_and_then_aborts_is_of_no_listed_kind() {
    let files = printed("ServerThatNeverAsks", |_, it| {
        go_on_after_failure(&mut it.role.tree, "S5", &|rest| {
            rest.next = Next::End(Ending::Abort("too late".to_owned()));
        });
    });
    assert_refused(files, "sauth", "from step S5 on, it has a path that");
}

#[test]
fn a_kind_of_path_must_be_listed_for_its_configuration() {
    let files = printed("ServerThatAsks", |_, it| it.exclusions.truncate(1));
    assert_refused(files, "mutual", "from step S4 on, it has a path that");
}

#[test]
fn a_configuration_must_complete_each_of_its_variants() {
    let files = printed("AnonymousClient", |_, it| it.variants.push("mutual".into()));
    assert_refused(files, "mutual", "none of its paths completes the variant");
}

#[test]
fn a_field_or_a_message_that_the_model_lacks_is_named() {
    let files = printed("AnonymousClient", |model, _| {
        model.fields_left_out = &model.fields_left_out[1..];
    });
    let reason = "in step C1, the model's ClientHello lacks the field `session_id`";
    assert_refused(files, "sauth", reason);

    let files = printed("AnonymousClient", |model, _| {
        model.messages = model.messages.split_last().unwrap().1;
    });
    let reason = "in step C5, the model lacks the message Finished";
    assert_refused(files, "sauth", reason);
}

#[test]
fn a_secret_cannot_hide_in_a_field_that_the_model_lacks() {
    let files = printed("AnonymousClient", |_, it| {
        let secret = Function::Hash.of([Term::random("seed_e1")]);
        let name = Term::given("server_name");
        let leak = &mut |part| if part == name { secret } else { part };
        it.role.tree = it.role.tree.mapped(&mut |term| term.rewritten(leak));
    });
    assert_refused(files, "sauth", "ClientHello.server_name, which now holds");
}
