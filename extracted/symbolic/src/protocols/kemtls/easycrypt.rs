//! How the hand-written EasyCrypt model abstracts the specification, and which paths it covers.

use kemtls_spec::handshake::server::ClientAuthentication;

use super::configurations::{Client, STRONG, Server, variants};
use super::{Kemtls, Variant};
use crate::core::message::{algorithm, from_term};
use crate::core::mutation::Mutant;
use crate::core::{Function, Node, Path, Role, Term, TraceError};
use crate::print::GeneratedFile;
use crate::print::easycrypt::{self, Configuration, Exclusion, Message, Model, Tactics};
use crate::protocols::tls::backend::{empty, intended, zero};
use crate::protocols::tls::roles::Roles;
use crate::protocols::tls::{EXPORTER, PEER, PEER_FINISHED, fallback};

/// The programs of the four variants, and the proof that the model conforms to them.
pub fn files(mutant: Option<&Mutant>) -> Result<Vec<GeneratedFile>, TraceError> {
    Ok(easycrypt::files(&model(), &configurations(mutant)?))
}

/// Every kind of client and server, with the paths that each may have.
pub fn configurations(mutant: Option<&Mutant>) -> Result<Vec<Configuration>, TraceError> {
    let (setup, roles) = (variants(), Roles::of_variants::<Kemtls>(mutant)?);
    let clients = setup.clients.iter().zip(&roles.clients).map(client);
    let servers = setup.servers.iter().zip(&roles.servers).map(server);
    Ok(clients.chain(servers).collect())
}

/// The model of proofs/easycrypt/Model.
pub fn model() -> Model {
    let variants = Variant::ALL.map(|variant| easycrypt::Variant {
        name: variant.to_string(),
        constructor: format!("{variant:?}"),
    });
    Model {
        folder: "proofs/easycrypt/Generated",
        prefix: "",
        imports: "AllCore List Session Primitives Variants Kemtls Conformance",
        parameters: "c own peer",
        variants: variants.into(),
        sides: &["Client", "Server"],
        seals_messages: true,
        messages: MESSAGES,
        fields_left_out: FIELDS_LEFT_OUT,
        values_left_out: &["session_id", "server_name"],
        attacker_keeps_state: false,
        reports: &[
            (PEER, Some("took_peer")),
            (PEER_FINISHED, Some("CheckedFinished")),
            (EXPORTER, Some("Exported")),
        ],
        spelling,
        certified,
        other_check: |_| None,
        variant_of: |_, path| Variant::of(path).map(|it| it.to_string()),
        tactics: Tactics {
            receive: |it| format!("apply same_receive; [by cbv delta | move=> {it}; cbv delta]."),
            checks: |message| {
                let cases = message.map_or(String::new(), |it| format!("case: {it} => *; "));
                format!("apply same_checks; first by {cases}cbv delta => // /#.")
            },
            stop: "by apply has_stopped; cbv delta.",
            shows_completion: true,
        },
    }
}

// ---- The paths ----

const FALLBACK: Exclusion = Exclusion {
    description: "falls back from a pre-distributed key",
    applies: |path| fallback(path).is_some(),
};

const DECLINED: Exclusion = Exclusion {
    description: "goes on after a request for a certificate is declined",
    applies: is_declined,
};

/// The client's certificate is the second after the request.
fn is_declined(path: &Path) -> bool {
    let mut chains = (path.messages())
        .skip_while(|it| it.kind() != Some("CertificateRequest"))
        .filter_map(|it| it.field("chain"));
    chains.nth(1).is_some_and(|it| it.arguments().is_empty())
}

fn names(wanted: impl Fn(Variant) -> bool) -> Vec<String> {
    let variants = Variant::ALL.into_iter().filter(|&it| wanted(it));
    variants.map(|it| it.to_string()).collect()
}

fn client((client, role): (&Client, &Role)) -> Configuration {
    let (pdk, certified) = (client.holds_server_chain, client.has_certificate);
    let coins = if pdk { "coins_S_pdk" } else { "coins_S" };
    Configuration {
        role: role.clone(),
        side: "Client",
        variants: names(|it| match it {
            Variant::Sauth => !pdk,
            _ => (it.is_pdk(), it.is_mutual()) == (pdk, certified),
        }),
        exclusions: vec![if pdk { &FALLBACK } else { &DECLINED }],
        values: vec![
            (Term::random("client_nonce"), "nonce_of c.`own_coins"),
            (Term::random("seed_e1"), "ephemeral_pair c.`own_coins"),
            (Term::random(coins), "coins_for LongTerm c.`own_coins"),
            (intended(), "Some peer"),
            (Term::given("chain_S"), "chain_of c peer"),
            (Term::given("chain_C"), "chain_of c own"),
            (Term::given("sk_C"), "c.`own_key"),
        ],
    }
}

fn server((server, role): (&Server, &Role)) -> Configuration {
    let (variants, exclusions) = match server.client_authentication {
        ClientAuthentication::Off => (names(|it| !it.is_mutual()), vec![&FALLBACK]),
        ClientAuthentication::Optional => {
            (names(|it| it != Variant::Sauth), vec![&FALLBACK, &DECLINED])
        }
        ClientAuthentication::Required => (names(Variant::is_mutual), vec![&FALLBACK]),
    };
    Configuration {
        role: role.clone(),
        side: "Server",
        variants,
        exclusions,
        values: vec![
            (Term::random("server_nonce"), "nonce_of c.`own_coins"),
            (Term::random("coins_e"), "coins_for Ephemeral c.`own_coins"),
            (Term::random("coins_C"), "coins_for LongTerm c.`own_coins"),
            (Term::given("chain_S"), "chain_of c own"),
            (Term::given("sk_S"), "c.`own_key"),
        ],
    }
}

// ---- The messages ----

/// The model has no session id and no server name, and one suite and one KEM of each kind. Its
/// ServerHello does not echo the certificate's hash, as all sessions of a game run one variant.
const FIELDS_LEFT_OUT: &[&str] = &[
    "ClientHello.session_id",
    "ClientHello.server_name",
    "ClientHello.suites",
    "ClientHello.key_shares.group",
    "ClientHello.authentication",
    "ClientHello.pdk.suite",
    "ServerHello.session_id",
    "ServerHello.suite",
    "ServerHello.group",
    "ServerHello.pdk",
    "CertificateRequest.kems",
];

type Field = (&'static str, Option<&'static str>);

const NONCE: Field = ("nonce", Some("nonce_in"));
const SHARE: Field = ("key_shares.key", Some("share_in"));

const fn ciphertext(field: &'static str) -> Field {
    (field, Some("ciphertext_in"))
}

const fn message(kind: &'static str, fields: &'static [Field]) -> Message {
    Message {
        kind,
        constructor: kind,
        fields,
    }
}

const MESSAGES: &[Message] = &[
    message("ClientHello", &[NONCE, SHARE]),
    Message {
        kind: "ClientHello",
        constructor: "pdk_client_hello",
        fields: &[
            NONCE,
            SHARE,
            ("pdk.certificate_hash", Some("certificate_in")),
            ciphertext("pdk.ciphertext"),
            ("pdk.early_certificate", None),
        ],
    },
    message("ServerHello", &[NONCE, ciphertext("ciphertext")]),
    message("EncryptedExtensions", &[]),
    message("CertificateRequest", &[]),
    Message {
        kind: "Certificate",
        constructor: "certificate",
        fields: &[("chain", Some("certificate_in"))],
    },
    message("ClientKemCiphertext", &[ciphertext("ct_s")]),
    message("ServerKemCiphertext", &[ciphertext("ct_c")]),
    message("Finished", &[("tag", Some("tag_in"))]),
];

// ---- The values ----

const LABELS: &[(&str, &str)] = &[
    ("derived", "Derived"),
    ("c e traffic", "Ets"),
    ("c hs traffic", "Chts"),
    ("s hs traffic", "Shts"),
    ("c ahs traffic", "Cahts"),
    ("s ahs traffic", "Sahts"),
    ("c ap traffic", "Cats"),
    ("s ap traffic", "Sats"),
    ("exp master", "Exporter"),
    ("client", "ClientFinished"),
    ("server", "ServerFinished"),
];

fn word(text: &str) -> Term {
    Term::declared(text, [])
}

/// A chain is a party and its key.
fn certified(chain: Term, owner: Option<Term>) -> (Term, Term) {
    let owner = owner.unwrap_or(word("None"));
    (
        Term::declared("is_valid_chain c own", [owner, chain]),
        Term::declared("snd", [chain]),
    )
}

fn spelling(term: Term) -> Option<Term> {
    match *term.node() {
        Node::Label(text) => (LABELS.iter()).find_map(|it| (it.0 == text).then(|| word(it.1))),
        Node::Apply(function, ref arguments) => {
            let own = [algorithm(&STRONG.suites[0]), algorithm(&STRONG.kems[0])];
            let is_own = function.algorithm().is_none_or(|it| own.contains(&it));
            application(function, arguments).filter(|_| is_own)
        }
        _ if term == zero() => Some(word("zero")),
        _ => from_term::<bool>(term).map(|flag| word(&flag.to_string())),
    }
}

/// The model draws a key pair where the specification draws a seed, and has the certificate in
/// place of its hash.
fn application(function: Function, arguments: &[Term]) -> Option<Term> {
    let kem = |ephemeral| word(if ephemeral { "Ephemeral" } else { "LongTerm" });
    let encapsulation = |key, coins| {
        let kem = kem(coins == Term::random("coins_e"));
        Term::declared("encapsulate", [kem, key, coins])
    };
    Some(match (function, arguments) {
        (Function::SecretKey(_), &[seed]) => Term::declared("snd", [seed]),
        (Function::PublicKey(_), &[key]) => match key.application()? {
            (Function::SecretKey(_), &[seed]) => Term::declared("fst", [seed]),
            _ => return None,
        },
        (Function::SharedSecret(_), &[key, coins]) => {
            Term::declared("snd", [encapsulation(key, coins)])
        }
        (Function::Ciphertext(_), &[key, secret]) => {
            Term::declared("fst", [encapsulation(key, *secret.arguments().last()?)])
        }
        (Function::Decapsulate(_), &[key, ciphertext]) => {
            let kem = kem(matches!(key.function(), Some(Function::SecretKey(_))));
            Term::declared("decapsulate", [kem, key, ciphertext])
        }
        (Function::CertificateHash, &[chain]) => chain,
        (Function::Digest(_), &[log]) => {
            Term::declared("hash", [Function::List.of(log.messages())])
        }
        (Function::Extract(_), &[salt, secret]) if secret == zero() => {
            Term::declared("extract", [salt, word("no_secret")])
        }
        (Function::Extract(_), &[salt, secret]) => Term::declared("extract", [salt, secret]),
        (Function::Expand(_), &[secret, label, context]) if context == empty() => {
            Term::declared("expand", [secret, label, word("None")])
        }
        (Function::Expand(_), &[secret, label, context]) => {
            Term::declared("expand", [secret, label, Term::declared("Some", [context])])
        }
        (Function::Hmac(_), &[key, digest]) => Term::declared("mac", [key, digest]),
        _ => return None,
    })
}
