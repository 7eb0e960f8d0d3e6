//! How the hand-written EasyCrypt model abstracts the specification.

use super::configurations::{Client, STRONG, variants};
use super::{Kemtls, Variant};
use crate::core::message::{algorithm, from_term};
use crate::core::mutation::Mutant;
use crate::core::{Function, Node, Path, Role, Term, TraceError};
use crate::print::easycrypt::{self, Branching, Configuration, Message, Model, Printed, Tactics};
use crate::print::{GeneratedFile, NOTICE};
use crate::protocols::tls::backend::{empty, intended, zero};
use crate::protocols::tls::roles::Roles;
use crate::protocols::tls::{EXPORTER, FALL_BACK, PEER, PEER_FINISHED, fallback};

const IMPORTS: &str = "AllCore List Session Primitives Variants Kemtls Conformance";

/// A program for each kind of client and server, and the proof that the model conforms to them.
pub fn files(mutant: Option<&Mutant>) -> Result<Vec<GeneratedFile>, TraceError> {
    Ok(files_of(&model(), &configurations(mutant)?))
}

/// Those files, for this model and these kinds. The proof for a kind with no program fails.
pub fn files_of(model: &Model, kinds: &[Configuration]) -> Vec<GeneratedFile> {
    let [mut programs, mut lemmas, mut cases, mut cited] = [const { String::new() }; 4];
    for configuration in kinds {
        let (kind, name) = (&configuration.role.name, &configuration.name);
        let (definition, proof) = match easycrypt::print(model, configuration) {
            Ok(Printed { definition, proof }) => {
                let start = "move=> may_fall_back c own peer; rewrite behaviour_starts; cbv delta.";
                (definition, format!("{start}\n{proof}"))
            }
            Err(why) => {
                let note = easycrypt::comment(&format!("No program: {why}."));
                let proof = easycrypt::explained("done.", &format!("{kind}: {why}"));
                (format!("{note}\nop {name} : program."), proof)
            }
        };
        programs += &format!("\n{definition}\n");
        lemmas += &format!(
            "\nlocal lemma {name}_conforms : conforms_as {kind} {name}.\nproof.\n{proof}\nqed.\n"
        );
        cases += &format!("\n  with k = {kind} => {name}");
        cited += &format!("\n- exact {name}_conforms.");
    }
    let left_out = model.fields_left_out.iter().map(|field| {
        let marks = |it: &Message| {
            it.marked_by
                .is_some_and(|mark| format!("{}.{mark}", it.kind) == *field)
        };
        let is_mark = model.messages.iter().any(marks);
        format!(
            "   - {field}{}\n",
            if is_mark {
                ", but for whether it is there"
            } else {
                ""
            }
        )
    });
    let left_out = String::from_iter(left_out);
    let programs = format!(
        "(* {NOTICE}

   What each kind of client and server of the specification does with any messages, on all of its paths.

   The model lacks these fields, and so the checks of them.
{left_out}*)
require import {IMPORTS}.
{programs}
op specification (k : party_kind) : program ={cases}.
"
    );
    let proofs = format!(
        "(* {NOTICE}

   The model does what each program of Handshakes.ec does, line by line. *)
require import {IMPORTS} Handshakes ConformanceRules.

section.
local clone import Computation as Rules.
{lemmas}
lemma each_kind_conforms k : conforms_as k (specification k).
proof.
case: k => /=.{cited}
qed.
end section.
"
    );
    let file = |name, text| GeneratedFile {
        path: format!("proofs/easycrypt/Generated/{name}.ec"),
        text,
    };
    vec![file("Handshakes", programs), file("Conforming", proofs)]
}

/// Every kind of client and server.
pub fn configurations(mutant: Option<&Mutant>) -> Result<Vec<Configuration>, TraceError> {
    let (setup, roles) = (variants(), Roles::of_variants::<Kemtls>(mutant)?);
    let clients = setup.clients.iter().zip(&roles.clients).map(client);
    Ok(clients.chain(roles.servers.iter().map(server)).collect())
}

/// The model of proofs/easycrypt/Model.
pub fn model() -> Model {
    Model {
        parameters: "c own peer",
        seals_messages: true,
        messages: MESSAGES,
        fields_left_out: FIELDS_LEFT_OUT,
        values_left_out: &["session_id", "server_name"],
        attacker_keeps_state: false,
        reports: &[
            (PEER, Some("took_peer")),
            (FALL_BACK, Some("FellBack")),
            (PEER_FINISHED, Some("CheckedFinished")),
            (EXPORTER, Some("Exported")),
        ],
        spelling,
        certified,
        other_check: |_| None,
        tactics: Tactics {
            receive: |it| format!("apply same_receive; [by cbv delta | move=> {it}]."),
            checks: |message| checks("same_checks", message),
            stop: "by apply has_stopped; cbv delta.",
        },
        branching: Some(Branching {
            course,
            fork: |message| checks("same_fork", message),
            enter,
        }),
    }
}

// ---- The proof ----

fn checks(rule: &str, message: Option<&str>) -> String {
    let cases = message.map_or(String::new(), |it| format!("; case: {it} => *; cbv delta"));
    format!("apply {rule}; first by cbv delta{cases} => // /#.")
}

/// An arm's first check gives the form of the message. That settles all that the model does next,
/// but for whether a server takes an offer.
fn enter(has_message: bool, observations: &[Term]) -> String {
    let label = |it: &Term| it.arguments().get(1)?.arguments().first().copied();
    let takes_offer = observations.iter().any(|it| label(it) == Some(word("Ets")));
    if has_message {
        format!(
            "move=> [#] -> *; apply (same_way {takes_offer}); [by cbv delta => // /# | cbv delta]."
        )
    } else {
        "move=> _.".to_owned()
    }
}

// ---- The paths ----

fn course(path: &Path) -> String {
    let variant = Variant::of(path).expect("the path completes");
    let after = match (fallback(path), is_declined(path)) {
        (None, false) => "",
        (None, true) => ", after a declined request",
        (Some(_), false) => ", after a fallback",
        (Some(_), true) => ", after a fallback and a declined request",
    };
    format!("{variant}{after}")
}

/// The client's certificate is the second after the request.
fn is_declined(path: &Path) -> bool {
    let mut chains = (path.messages())
        .skip_while(|it| it.kind() != Some("CertificateRequest"))
        .filter_map(|it| it.field("chain"));
    chains.nth(1).is_some_and(|it| it.arguments().is_empty())
}

// ---- The parties ----

fn kind(role: &Role, values: Vec<(Term, &'static str)>) -> Configuration {
    let mut name = String::new();
    for letter in role.name.chars() {
        name.extend((letter.is_uppercase() && !name.is_empty()).then_some('_'));
        name.push(letter.to_ascii_lowercase());
    }
    Configuration {
        role: role.clone(),
        name,
        title: role.name.clone(),
        values,
    }
}

const FIRST_COINS: &str = "coins_for (LongTerm, false) c.`own_coins";
const SECOND_COINS: &str = "coins_for (LongTerm, true) c.`own_coins";

fn client((client, role): (&Client, &Role)) -> Configuration {
    let mut values = vec![
        (Term::random("client_nonce"), "nonce_of c.`own_coins"),
        (Term::random("seed_e1"), "ephemeral_pair c.`own_coins"),
        (intended(), "Some peer"),
        (Term::given("chain_S"), "chain_of c peer"),
        (Term::given("chain_C"), "chain_of c own"),
        (Term::given("sk_C"), "c.`own_key"),
    ];
    let drawn = ["coins_S_pdk", "coins_S"].map(Term::random).into_iter();
    let used = drawn.skip(usize::from(!client.holds_server_chain));
    values.extend(used.zip([FIRST_COINS, SECOND_COINS]));
    kind(role, values)
}

fn server(role: &Role) -> Configuration {
    let values = vec![
        (Term::random("server_nonce"), "nonce_of c.`own_coins"),
        (
            Term::random("coins_e"),
            "coins_for (Ephemeral, false) c.`own_coins",
        ),
        (Term::random("coins_C"), FIRST_COINS),
        (Term::given("chain_S"), "chain_of c own"),
        (Term::given("sk_S"), "c.`own_key"),
    ];
    kind(role, values)
}

// ---- The messages ----

/// The model has no session id and no server name, and one suite and one KEM of each kind. Its
/// ServerHello says whether it takes an offer, and does not echo the certificate's hash.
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
        marked_by: None,
    }
}

impl Message {
    const fn made_by(self, constructor: &'static str) -> Self {
        Self {
            constructor,
            ..self
        }
    }

    const fn with(self, mark: &'static str) -> Self {
        Self {
            marked_by: Some(mark),
            ..self
        }
    }
}

const OFFER: &[Field] = &[
    NONCE,
    SHARE,
    ("pdk.certificate_hash", Some("certificate_in")),
    ciphertext("pdk.ciphertext"),
    ("pdk.early_certificate", None),
];

const ANSWER: &[Field] = &[NONCE, ciphertext("ciphertext")];

const MESSAGES: &[Message] = &[
    message("ClientHello", &[NONCE, SHARE]),
    message("ClientHello", OFFER).made_by("pdk_client_hello false"),
    message("ClientHello", OFFER)
        .with("pdk.suite")
        .made_by("pdk_client_hello true"),
    message("ServerHello", ANSWER),
    message("ServerHello", ANSWER)
        .with("pdk")
        .made_by("PdkServerHello"),
    message("EncryptedExtensions", &[]),
    message("CertificateRequest", &[]).made_by("CertificateRequest false"),
    message("CertificateRequest", &[])
        .with("kems")
        .made_by("CertificateRequest true"),
    message("Certificate", &[]).made_by("EmptyCertificate"),
    message("Certificate", &[("chain", Some("certificate_in"))]).made_by("certificate"),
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
        Term::declared("is_valid_chain c", [owner, chain]),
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
