//! An honest client against an honest server.

use std::mem::discriminant;

use kemtls_spec::algorithms::{Kem, Suite};
use kemtls_spec::error::Alert;
use kemtls_spec::handshake::server::ClientAuthentication::{self, Off, Optional, Required};
use kemtls_spec::handshake::{KeyName, Step};
use kemtls_symbolic::{
    Encapsulation, Ending, Event, Function, HonestRun, Name, Node, Path, Shape, Term, Variant,
    honest_run, identity, trace_client, trace_server,
};

use crate::support::{KEM, VARIANTS, client, inputs, is_mutual, is_pdk, server};

/// The certificate that the client holds, whether it has its own, and what the server asks for;
/// then the variant and the fallback that they must come to.
type Case = (
    Option<&'static str>,
    bool,
    ClientAuthentication,
    Variant,
    Option<bool>,
);

#[rustfmt::skip]
const CASES: [Case; 15] = [
    (None,           false, Off,      Variant::Sauth,     None),
    (None,           false, Optional, Variant::Sauth,     None),
    (None,           true,  Off,      Variant::Sauth,     None),
    (None,           true,  Optional, Variant::Mutual,    None),
    (None,           true,  Required, Variant::Mutual,    None),
    (Some("server"), false, Off,      Variant::PdkSauth,  None),
    (Some("server"), false, Optional, Variant::PdkSauth,  None),
    (Some("server"), true,  Off,      Variant::Sauth,     Some(true)),
    (Some("server"), true,  Optional, Variant::PdkMutual, None),
    (Some("server"), true,  Required, Variant::PdkMutual, None),
    (Some("former"), false, Off,      Variant::Sauth,     Some(false)),
    (Some("former"), false, Optional, Variant::Sauth,     Some(false)),
    (Some("former"), true,  Off,      Variant::Sauth,     Some(true)),
    (Some("former"), true,  Optional, Variant::Mutual,    Some(true)),
    (Some("former"), true,  Required, Variant::Mutual,    Some(true)),
];

fn run((holds, certificate, asks, ..): Case) -> HonestRun {
    honest_run(&client(holds, certificate), &server(asks)).unwrap()
}

#[test]
fn both_sides_agree_on_the_variant_and_on_every_key_and_sid() {
    for case @ (.., variant, fallback) in CASES {
        let HonestRun { client, server } = run(case);
        for path in [&client, &server] {
            assert_eq!(
                (path.variant(), path.fallback()),
                (Some(variant), fallback),
                "\n{path}"
            );
        }
        let stages = Vec::from_iter(client.stages());
        assert_eq!(stages.len(), if is_pdk(variant) { 5 } else { 6 });
        assert_eq!(stages, Vec::from_iter(server.stages()));
        assert_eq!(client.exporter(), server.exporter());

        let mut secrets = vec![client.exporter().unwrap()];
        for stage in stages {
            assert!(
                !secrets.contains(&&stage.key.secret),
                "{:?} repeats a key",
                stage.key.name
            );
            secrets.push(&stage.key.secret);
        }
        assert_eq!(client.peer(), Some(&identity("server", KEM).chain));
        assert_eq!(
            server.peer(),
            is_mutual(variant).then_some(&identity("client", KEM).chain)
        );
    }
    assert!(
        VARIANTS
            .iter()
            .all(|variant| CASES.iter().any(|case| case.3 == *variant))
    );
}

/// The shared secrets that are extracted into a key, oldest first. The hash of the transcript is
/// not searched: a secret that is only in a ciphertext there protects nothing.
fn shared_secrets(key: &Term) -> Vec<&Term> {
    match (key.function(), key.arguments()) {
        (Some(Function::Expand(..)), [secret, _]) => shared_secrets(secret),
        (Some(Function::Extract(_)), [salt, secret]) => {
            [shared_secrets(salt), shared_secrets(secret)].concat()
        }
        _ if *key == Name::Zero.into() => vec![],
        _ => vec![key],
    }
}

#[test]
fn each_key_holds_exactly_the_shared_secrets_of_its_stage() {
    use Encapsulation::{Client, Ephemeral, PreDistributed, Server};
    for case @ (.., variant, _) in CASES {
        let path = run(case).client;
        let mut all = if is_pdk(variant) {
            vec![PreDistributed, Ephemeral]
        } else {
            vec![Ephemeral, Server]
        };
        all.extend(is_mutual(variant).then_some(Client));

        let stages = path.stages().map(|stage| {
            let count = match stage.key.name {
                KeyName::Ets => 1,
                KeyName::Chts | KeyName::Shts => 1 + usize::from(is_pdk(variant)),
                KeyName::Cahts | KeyName::Sahts => 2,
                KeyName::Cats | KeyName::Sats => all.len(),
            };
            (&stage.key.secret, &all[..count])
        });
        for (key, expected) in stages.chain([(path.exporter().unwrap(), &all[..])]) {
            let found = shared_secrets(key);
            assert_eq!(found.len(), expected.len(), "\n{path}");
            for (shared, &which) in found.into_iter().zip(expected) {
                assert_eq!(shared.encapsulation(), Some(which), "\n{path}");
                let seed = match which {
                    Ephemeral => Name::EphemeralSeed(1),
                    Server | PreDistributed => Name::LongTermSeed("server".into()),
                    Client => Name::LongTermSeed("client".into()),
                };
                let secret_key = &shared.arguments()[0].arguments()[0];
                assert_eq!(secret_key.arguments()[0].node(), &Node::Name(seed));
            }
        }
    }
}

#[test]
fn an_early_certificate_is_sent_but_stays_out_of_the_sid_after_a_fallback() {
    let run = honest_run(&client(Some("former"), true), &server(Off)).unwrap();
    let early = run.client.events().find_map(|event| match event {
        Event::Send {
            message,
            under: Some(key),
        } if key.name == KeyName::Ets => Some(message),
        _ => None,
    });
    assert_eq!(early.and_then(Term::shape), Some(&Shape::Certificate));
    assert!(run.client.is_complete() && run.server.is_complete());
    for stage in run.client.stages().chain(run.server.stages()) {
        assert!(!stage.sid.messages.contains(early.unwrap()));
    }
}

#[test]
fn each_honest_side_follows_a_path_of_its_tree() {
    let alike = |honest: &Path, traced: &Path| {
        let outline = |path: &Path| {
            Vec::from_iter(
                path.entries
                    .iter()
                    .map(|entry| (entry.step, discriminant(&entry.event))),
            )
        };
        traced.is_complete()
            && outline(honest) == outline(traced)
            && honest.shapes().eq(traced.shapes())
    };
    for case @ (holds, certificate, asks, ..) in CASES {
        let run = run(case);
        for (honest, tree) in [
            (
                run.client,
                trace_client(&client(holds, certificate), &inputs()),
            ),
            (run.server, trace_server(&server(asks), &inputs())),
        ] {
            let paths = tree.unwrap().pruned().paths();
            assert_eq!(
                paths.iter().filter(|traced| alike(&honest, traced)).count(),
                1,
                "\n{honest}"
            );
        }
    }
}

#[test]
fn the_server_picks_among_several_offers_by_its_own_preference() {
    let (mut client, mut server) = (client(None, false), server(Off));
    (client.suites, client.kems) = (Suite::ALL.into(), Kem::ALL.into());
    server.suites = vec![Suite::ChaCha20Poly1305, Suite::Aes128Gcm];
    server.kems = vec![Kem::MlKem1024, Kem::MlKem512];
    let run = honest_run(&client, &server).unwrap();
    assert!(run.client.is_complete() && run.client.stages().eq(run.server.stages()));
    let key = &run.client.stages().next().unwrap().key;
    assert_eq!(key.suite, Suite::ChaCha20Poly1305);
    assert_eq!(
        shared_secrets(&key.secret)[0].function(),
        Some(&Function::SharedSecret(Kem::MlKem1024))
    );
}

fn alert(path: &Path) -> Option<Alert> {
    match &path.ending {
        Ending::Abort(error) => error.alert(),
        _ => None,
    }
}

#[test]
fn a_server_that_requires_a_certificate_refuses_a_client_without_one() {
    let run = honest_run(&client(None, false), &server(Required)).unwrap();
    assert_eq!(alert(&run.server), Some(Alert::CERTIFICATE_REQUIRED));
    assert_eq!(run.client.ending, Ending::Waiting(Step::C6));
}

#[test]
fn a_server_without_the_secret_key_of_its_certificate_gets_nowhere() {
    let mut impostor = server(Off);
    impostor.identity.key = identity("other", KEM).key;
    let full = honest_run(&client(None, false), &impostor).unwrap();
    assert_eq!(alert(&full.server), Some(Alert::BAD_RECORD_MAC));
    assert_eq!(full.client.ending, Ending::Waiting(Step::C6));

    let pdk = honest_run(&client(Some("server"), false), &impostor).unwrap();
    assert_eq!(alert(&pdk.client), Some(Alert::BAD_RECORD_MAC));
    assert_eq!(pdk.server.ending, Ending::Waiting(Step::PS6));
}
