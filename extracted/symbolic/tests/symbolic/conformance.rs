//! The conformance lemmas say what the run did, and fail where the models can have no such run.

use kemtls_spec::algorithms::{Kem, Suite};
use kemtls_spec::handshake::server::ClientAuthentication;
use kemtls_spec::handshake::{KeyName, client, server};
use kemtls_symbolic::conformance::{files, files_for, run_of};
use kemtls_symbolic::{Event, HonestRun, Term, Terms, Variant, honest_run, identity};

use crate::support::{self, VARIANTS, table};

/// The Tamarin lemma and the Coq definition of one run.
fn printed(variant: Variant, run: HonestRun) -> [String; 2] {
    let files = files_for(&[(variant, run)]);
    [files[0].text.clone(), files[1].text.clone()]
}

/// What is printed for `sauth` once its parties have been changed.
fn printed_with(
    change: impl FnOnce(&mut client::Config<Terms>, &mut server::Config<Terms>),
) -> [String; 2] {
    let mut client = support::client(None, false);
    let mut server = support::server(ClientAuthentication::Off);
    client.server_name = Some(Term::public("server"));
    change(&mut client, &mut server);
    printed(Variant::Sauth, honest_run(&client, &server).unwrap())
}

fn assert_fails([tamarin, coq]: [String; 2], why: &str) {
    assert!(tamarin.contains("exists-trace \"F\""), "{tamarin}");
    assert!(coq.contains(":= fun _ => []."), "{coq}");
    assert!(tamarin.contains(why) && coq.contains(why), "{tamarin}");
}

#[test]
fn each_file_is_marked_and_covers_each_variant() {
    let files = files().unwrap();
    assert_eq!(files.len(), 4);
    for file in files {
        assert!(file.path.to_lowercase().contains("/generated/"));
        assert!(file.text.lines().next().unwrap().contains("`make extract`"));
        assert!(!file.text.contains("No model conforms"), "{}", file.text);
        for name in ["sauth", "mutual", "pdk_sauth", "pdk_mutual"] {
            assert!(file.text.contains(&format!(" {name}_")), "{name}");
        }
    }
}

#[test]
fn every_message_is_sent_and_read_at_its_step_and_under_its_key() {
    for variant in VARIANTS {
        let [tamarin, coq] = printed(variant, run_of(variant).unwrap());
        let rows = table(variant, false);
        for (_, sent_in, read_in, _, under, _) in &rows {
            for (verb, step) in [("Sent", sent_in), ("Read", read_in)] {
                let action = tamarin
                    .lines()
                    .find(|line| {
                        line.trim().starts_with(verb) && line.contains(&format!("#{step:?} "))
                    })
                    .unwrap();
                let deed = format!("(\"{step:?}\", {verb} ");
                if let Some(name) = under {
                    let key = format!("{name:?}").to_uppercase();
                    assert!(action.contains(&format!("seal({key}_key, ")), "{action}");
                    assert!(coq.contains(&format!("{deed}(Seal {key}_key ")), "{deed}");
                } else {
                    assert!(
                        coq.contains(&format!("{deed}CH)")) || coq.contains(&format!("{deed}SH)"))
                    );
                }
            }
        }
        // Each is there once for its sender, and once for its reader.
        let sealed = rows.iter().filter(|row| row.4.is_some()).count();
        assert_eq!(tamarin.matches("seal(").count(), 2 * sealed);
        assert_eq!(coq.matches("(Seal ").count(), 2 * sealed);
    }
}

#[test]
fn both_roles_accept_every_stage() {
    for variant in VARIANTS {
        let [tamarin, coq] = printed(variant, run_of(variant).unwrap());
        for (stage, name) in table(variant, false).iter().flat_map(|row| row.5) {
            let name = format!("{name:?}").to_uppercase();
            for role in ["client", "server"] {
                assert!(tamarin.contains(&format!("({role}, '{role}', '{stage}', <'{name}', ")));
            }
            assert_eq!(coq.matches(&format!("Accepted {stage} {name} ")).count(), 2);
        }
    }
}

#[test]
fn a_key_is_spelt_with_its_secret_label_and_transcript() {
    let [tamarin, coq] = printed(Variant::PdkMutual, run_of(Variant::PdkMutual).unwrap());
    for line in [
        "secret2 = extract(expand(secret1, 'derived', hash('empty')), ss_e)",
        "SHTS_key = expand(secret2, 's hs traffic', hash(<SH, CCRT, CH>))",
    ] {
        assert!(tamarin.contains(line), "{tamarin}");
    }
    for line in [
        r#"secret2 := Extract (Expand secret1 (Const "derived") (Hash (tuple []))) ss_e"#,
        r#"SHTS_key := Expand secret2 (Const "s hs traffic") (Hash (tuple [SH; CCRT; CH]))"#,
    ] {
        assert!(coq.contains(line), "{coq}");
    }
}

#[test]
fn easycrypt_gets_the_labels_and_the_transcripts_oldest_first() {
    let text = &files().unwrap()[3].text;
    for line in [
        "cahts_key = expand secret3 label_c_ahs_traffic (Some (hash [ch; sh; ee; crt; ckc]))",
        "cf = Finished (mac (expand secret4 label_client None) (hash [ch; sh; ee; crt; ckc]))",
        "Sent (Sealed (seal cahts_key 5 cf))",
    ] {
        assert!(text.contains(line), "{text}");
    }
}

#[test]
fn easycrypt_gets_the_certificate_for_its_hash_and_a_plain_server_hello() {
    for (variant, follows) in [(Variant::PdkSauth, false), (Variant::PdkMutual, true)] {
        let text = &files_for(&[(variant, run_of(variant).unwrap())])[3].text;
        let client_hello = format!(
            "PdkClientHello client_nonce sk_e.`1 (party_of Server) sk_s.`1 \
             ((encapsulation s Client LongTerm sk_s.`1).`1) {follows} in"
        );
        let server_hello =
            "= ServerHello server_nonce ((encapsulation s Server Ephemeral sk_e.`1).`1) in";
        assert!(text.contains(&client_hello), "{text}");
        assert!(text.contains(server_hello), "{text}");
        assert_eq!(text.contains("TookPeer (party_of Client)"), follows);
    }
}

/// EasyCrypt's printer refuses the run, though Coq's takes it.
fn assert_easycrypt_alone_fails(variant: Variant, run: HonestRun, why: &str) {
    let files = files_for(&[(variant, run)]);
    assert!(!files[1].text.contains("No model conforms"));
    let text = &files[3].text;
    assert!(
        text.contains("No model conforms") && text.contains(why),
        "{text}"
    );
    assert!(text.ends_with("deed list = [].\n"));
}

#[test]
fn easycrypt_conforms_to_no_run_that_it_has_no_words_for() {
    let mut run = run_of(Variant::Sauth).unwrap();
    for entry in &mut run.server.entries {
        if let Event::Accept(stage) = &mut entry.event {
            stage.key.secret = identity("server", support::KEM).chain;
        }
    }
    assert_easycrypt_alone_fails(Variant::Sauth, run, "the model has no Tuple");
}

#[test]
fn easycrypt_drops_only_an_echo_of_the_offered_hash() {
    let mut client = support::client(Some("client"), false);
    let mut server = support::server(ClientAuthentication::Off);
    client.server_name = Some(Term::public("server"));
    server.identity = identity("client", support::KEM);
    let other = honest_run(&client, &server).unwrap().server.entries;
    let mut sent = other
        .into_iter()
        .filter(|entry| matches!(entry.event, Event::Send { .. }));
    let mut run = run_of(Variant::PdkSauth).unwrap();
    run.server.entries.push(sent.next().unwrap());
    assert_easycrypt_alone_fails(Variant::PdkSauth, run, "the model has no PdkServerHello");
}

#[test]
fn roles_that_disagree_on_a_key_do_not_share_its_name() {
    let mut run = run_of(Variant::Sauth).unwrap();
    for entry in &mut run.server.entries {
        if let Event::Accept(stage) = &mut entry.event
            && stage.key.name == KeyName::Sats
        {
            stage.key.secret = Term::public("server");
        }
    }
    let [tamarin, coq] = printed(Variant::Sauth, run);
    assert!(tamarin.contains("SATS_key_2 = 'the server'"));
    assert!(tamarin.contains("SATS_key) @ #C6") && tamarin.contains("SATS_key_2) @ #S6"));
    assert!(coq.contains("let SATS_key_2 := Name the_server in"));
}

#[test]
fn the_parties_of_these_tests_give_the_real_lemma_until_they_are_changed() {
    let real = printed(Variant::Sauth, run_of(Variant::Sauth).unwrap());
    assert_eq!(printed_with(|_, _| ()), real);
}

#[test]
fn a_run_that_does_not_complete_gives_a_lemma_that_fails() {
    let printed = printed_with(|_, server| server.suites = vec![Suite::Aes256Gcm]);
    assert_fails(printed, "it does not complete");
}

#[test]
fn a_fallback_gives_a_lemma_that_fails() {
    let printed = printed_with(|client, server| {
        client.server_chain = Some(server.identity.chain.clone());
        client.identity = support::client(None, true).identity;
    });
    assert_fails(printed, "no fallback");
}

#[test]
fn an_opaque_name_hides_no_change_to_a_hello() {
    let changes: [fn(&mut client::Config<Terms>); 5] = [
        |client| client.suites.push(Suite::Aes256Gcm),
        |client| client.kems.push(Kem::MlKem512),
        |client| client.authentication.push(Kem::MlKem512),
        |client| client.server_name = None,
        |client| client.server_name = Some(Term::public("client")),
    ];
    for change in changes {
        assert_fails(
            printed_with(|client, _| change(client)),
            "the models have no",
        );
    }
}
