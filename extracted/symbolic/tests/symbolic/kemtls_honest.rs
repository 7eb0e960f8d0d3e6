//! An honest client against an honest server.

use std::mem::discriminant;

use kemtls_spec::algorithms::{Kem, Suite};
use kemtls_spec::error::Alert;
use kemtls_spec::handshake::server::ClientAuthentication::{self, Off, Optional, Required};
use kemtls_symbolic::core::{Ending, Event, Function, Path, Term};
use kemtls_symbolic::protocols::kemtls::{Kemtls, Variant, identity};
use kemtls_symbolic::protocols::tls::{
    EXPORTER, HonestRun, PEER, fallback, honest_run, trace_client, trace_server,
};

use crate::support::{KEM, aborts_with, client, inputs, reported, server, stages};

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
    honest_run::<Kemtls>(&client(holds, certificate), &server(asks)).unwrap()
}

#[test]
fn both_sides_agree_on_the_variant_and_on_every_key_and_sid() {
    for case @ (.., variant, fell_back) in CASES {
        let HonestRun { client, server } = run(case);
        for path in [&client, &server] {
            let found = (Variant::of(path), fallback(path));
            assert_eq!(found, (Some(variant), fell_back), "\n{path}");
        }
        let accepted = stages(&client);
        assert_eq!(accepted.len(), if variant.is_pdk() { 5 } else { 6 });
        assert!(accepted == stages(&server));
        assert!(reported(&client, EXPORTER) == reported(&server, EXPORTER));

        let mut secrets = vec![reported(&client, EXPORTER).unwrap()];
        for key in accepted.iter().map(|stage| stage.key) {
            assert!(!secrets.contains(&key.secret), "{} repeats a key", key.name);
            secrets.push(key.secret);
        }
        assert_eq!(reported(&client, PEER), Some(identity("server", KEM).chain));
        let client_chain = variant.is_mutual().then_some(identity("client", KEM).chain);
        assert_eq!(reported(&server, PEER), client_chain);
    }
    assert!(
        Variant::ALL
            .iter()
            .all(|variant| CASES.iter().any(|case| case.3 == *variant))
    );
}

/// The shared secrets that are extracted into a key, oldest first. The hash of the transcript is
/// not searched: a secret that is only in a ciphertext there protects nothing.
fn shared_secrets(key: Term) -> Vec<Term> {
    match key.application() {
        Some((Function::Expand(_), &[secret, ..])) => shared_secrets(secret),
        Some((Function::Extract(_), &[salt, secret])) => {
            [shared_secrets(salt), shared_secrets(secret)].concat()
        }
        _ if key == Term::constant("zero") => vec![],
        _ => vec![key],
    }
}

#[test]
fn each_key_holds_exactly_the_shared_secrets_of_its_stage() {
    let secret = |seed, coins| format!("SharedSecret(PublicKey(SecretKey({seed})), {coins})");
    for case @ (.., variant, _) in CASES {
        let path = run(case).client;
        let ephemeral = secret("seed_e1", "coins_e");
        let mut all = if variant.is_pdk() {
            vec![secret("seed_of_server", "coins_S_pdk"), ephemeral]
        } else {
            vec![ephemeral, secret("seed_of_server", "coins_S")]
        };
        all.extend(
            variant
                .is_mutual()
                .then(|| secret("seed_of_client", "coins_C")),
        );

        let keys = stages(&path).into_iter().map(|stage| match stage.key.name {
            "Ets" => (stage.key.secret, 1),
            "Chts" | "Shts" => (stage.key.secret, 1 + usize::from(variant.is_pdk())),
            "Cahts" | "Sahts" => (stage.key.secret, 2),
            _ => (stage.key.secret, all.len()),
        });
        for (key, count) in keys.chain([(reported(&path, EXPORTER).unwrap(), all.len())]) {
            let found = Vec::from_iter(shared_secrets(key).iter().map(Term::to_string));
            assert_eq!(found, all[..count], "\n{path}");
        }
    }
}

#[test]
fn an_early_certificate_is_sent_but_stays_out_of_the_sid_after_a_fallback() {
    let run = honest_run::<Kemtls>(&client(Some("former"), true), &server(Off)).unwrap();
    let early = run.client.events().find_map(|event| match event {
        Event::Send {
            message,
            under: Some(key),
        } if key.name == "Ets" => Some(*message),
        _ => None,
    });
    assert_eq!(early.and_then(Term::kind), Some("Certificate"));
    assert!(run.client.is_complete() && run.server.is_complete());
    for stage in [stages(&run.client), stages(&run.server)].concat() {
        assert!(!stage.log.messages().contains(&early.unwrap()));
    }
}

/// The message without its opaque values.
fn shape(message: Term) -> String {
    match message.application() {
        Some((Function::Record(_) | Function::List | Function::Optional, parts)) => {
            let parts = String::from_iter(parts.iter().copied().map(shape));
            format!("{}({parts})", message.kind().unwrap_or_default())
        }
        _ if message == Term::constant(message.to_string()) => message.to_string(),
        _ => "_".to_owned(),
    }
}

#[test]
fn each_honest_side_follows_a_path_of_its_tree() {
    let outline = |path: &Path| {
        let events = path
            .entries
            .iter()
            .map(|it| (it.step, discriminant(&it.event)));
        (
            Vec::from_iter(events),
            Vec::from_iter(path.messages().map(shape)),
            path.ending.clone(),
        )
    };
    for case @ (holds, certificate, asks, ..) in CASES {
        let run = run(case);
        for (honest, tree) in [
            (
                run.client,
                trace_client::<Kemtls>(&client(holds, certificate), &inputs()),
            ),
            (run.server, trace_server::<Kemtls>(&server(asks), &inputs())),
        ] {
            let paths = tree.unwrap().pruned().paths();
            let alike = paths
                .iter()
                .filter(|traced| outline(traced) == outline(&honest));
            assert_eq!(alike.count(), 1, "\n{honest}");
        }
    }
}

#[test]
fn the_server_picks_among_several_offers_by_its_own_preference() {
    let (mut client, mut server) = (client(None, false), server(Off));
    (client.suites, client.kems) = (Suite::ALL.into(), Kem::ML_KEM.into());
    server.suites = vec![Suite::ChaCha20Poly1305, Suite::Aes128Gcm];
    server.kems = vec![Kem::MlKem1024, Kem::MlKem512];
    let run = honest_run::<Kemtls>(&client, &server).unwrap();
    assert!(run.client.is_complete() && stages(&run.client) == stages(&run.server));
    let key = stages(&run.client)[0].key;
    assert_eq!(key.suite, "ChaCha20Poly1305");
    let kem = shared_secrets(key.secret)[0].function();
    assert_eq!(kem, Some(Function::SharedSecret("MlKem1024")));
}

#[test]
fn a_server_that_requires_a_certificate_refuses_a_client_without_one() {
    let run = honest_run::<Kemtls>(&client(None, false), &server(Required)).unwrap();
    assert!(aborts_with(&run.server, Alert::CERTIFICATE_REQUIRED));
    assert_eq!(run.client.ending, Ending::Waiting("C6"));
}

#[test]
fn a_server_without_the_secret_key_of_its_certificate_gets_nowhere() {
    let mut impostor = server(Off);
    impostor.identity.key = identity("other", KEM).key;
    let full = honest_run::<Kemtls>(&client(None, false), &impostor).unwrap();
    assert!(aborts_with(&full.server, Alert::BAD_RECORD_MAC));
    assert_eq!(full.client.ending, Ending::Waiting("C6"));

    let pdk = honest_run::<Kemtls>(&client(Some("server"), false), &impostor).unwrap();
    assert!(aborts_with(&pdk.client, Alert::BAD_RECORD_MAC));
    assert_eq!(pdk.server.ending, Ending::Waiting("PS6"));
}
