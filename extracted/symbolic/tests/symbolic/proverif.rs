//! The extracted roles, as text. The runner's tests give them to ProVerif.

use std::sync::LazyLock;

use kemtls_symbolic::print::GeneratedFile;
use kemtls_symbolic::protocols::{self, kemtls::Variant};

use crate::support::table;

static FILES: LazyLock<Vec<GeneratedFile>> = LazyLock::new(|| protocols::files().unwrap());

fn text(name: &str) -> &'static str {
    let path = format!("models/proverif/kemtls/generated/{name}.pvl");
    &FILES.iter().find(|file| file.path == path).unwrap().text
}

/// The process with this name, followed by each macro that it calls, on one line.
fn process(file: &str, name: &str) -> String {
    let definitions = Vec::from_iter(text(file).split("\nlet ").skip(1).map(|definition| {
        let body = definition.split("\n\n").next().unwrap();
        (body.split('(').next().unwrap(), body)
    }));
    let mut whole = String::new();
    for (defined, body) in definitions.into_iter().rev() {
        if defined == name || whole.contains(&format!(" {defined}(")) {
            whole += body;
        }
    }
    Vec::from_iter(whole.split_whitespace()).join(" ")
}

fn variants_of(process: &str) -> Vec<&'static str> {
    let all = ["sauth", "mutual", "pdk_sauth", "pdk_mutual"].into_iter();
    Vec::from_iter(all.filter(|variant| process.contains(&format!("count_for(run, {variant})"))))
}

#[test]
fn each_step_that_sends_has_its_label() {
    let roles = [text("clients"), text("servers")].concat();
    for (_, step, ..) in Variant::ALL
        .into_iter()
        .flat_map(|variant| table(variant, false))
    {
        assert!(roles.contains(&format!("(* {step:?}: ")), "{step:?}");
    }
}

#[test]
fn each_party_has_every_variant_that_it_can_end_in() {
    for (file, name, variants) in [
        ("clients", "AnonymousClient", &["sauth"][..]),
        ("clients", "CertifiedClient", &["sauth", "mutual"]),
        ("clients", "AnonymousPdkClient", &["sauth", "pdk_sauth"]),
        (
            "clients",
            "CertifiedPdkClient",
            &["sauth", "mutual", "pdk_mutual"],
        ),
        ("servers", "ServerThatNeverAsks", &["sauth", "pdk_sauth"]),
        (
            "servers",
            "ServerThatAsks",
            &["sauth", "mutual", "pdk_sauth", "pdk_mutual"],
        ),
        ("servers", "ServerThatInsists", &["mutual", "pdk_mutual"]),
    ] {
        assert_eq!(variants_of(&process(file, name)), variants, "{name}");
    }
}

#[test]
fn both_fallbacks_and_the_declined_request_appear() {
    assert!(process("clients", "AnonymousPdkClient").contains("fall_back(run, no)"));
    assert!(process("clients", "CertifiedPdkClient").contains("fall_back(run, yes)"));
    assert!(process("clients", "CertifiedClient").contains("let CCRT = Certificate(none) in"));
    let [optional, required] =
        ["ServerThatAsks", "ServerThatInsists"].map(|n| process("servers", n));
    for server in [&optional, &required] {
        assert!(server.contains("fall_back(run, no)") && server.contains("fall_back(run, yes)"));
    }
    assert!(optional.contains("if CCRT = Certificate(none) then"));
    assert!(!required.contains("Certificate(none)"));
}

#[test]
fn a_client_has_a_case_for_each_choice_that_it_offered_and_no_other() {
    let choices = |name| {
        let client = process("negotiation/clients", name);
        let choices = [
            "=Aes256Gcm, =MlKem768",
            "=Aes256Gcm, =MlKem512",
            "=Aes128Gcm, =MlKem768",
            "=Aes128Gcm, =MlKem512",
        ];
        choices.map(|choice| client.contains(choice))
    };
    assert_eq!(choices("StrictClient"), [true, false, false, false]);
    assert_eq!(choices("LenientClient"), [true; 4]);
}

#[test]
fn a_step_accepts_its_keys_before_its_messages_leave() {
    let server = process("servers", "ServerThatInsists");
    let last_step = server.split("(* S6: send Finished *)").nth(1).unwrap();
    assert!(last_step.find("accept_stage6").unwrap() < last_step.find("out(").unwrap());
}

#[test]
fn the_forger_decapsulates_nothing_and_no_process_lacks_a_value() {
    assert_eq!(text("forger").matches("\nletfun forge_").count(), 4);
    assert!(!text("forger").contains("decapsulate"));
    for file in FILES.iter().filter(|file| file.path.ends_with(".pvl")) {
        assert!(!file.text.contains("not_given"), "{}", file.path);
    }
}
