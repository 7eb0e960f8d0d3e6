//! The specification's values in the words of the hand-written EasyCrypt model.

use pqwg_spec::handshake::Role as Side;

use super::backend::other;
use super::{EPHEMERAL, GREETED, KEYS, LONG_TERM, Setting, of_role, spk};
use crate::core::mutation::Mutant;
use crate::core::{Check, Function, Node, Term, TraceError, Variable};
use crate::print::easycrypt::{self, Configuration, Message, Model, Printed, Tactics};
use crate::print::{GeneratedFile, NOTICE};

const IMPORTS: &str = "AllCore List WgPrimitives WgHandshake WgParties WgGame WgConformance";

/// The programs of the four settings, and the proof that the model conforms to them.
pub fn files(mutant: Option<&Mutant>) -> Result<Vec<GeneratedFile>, TraceError> {
    let mut programs = format!(
        "(* {NOTICE}

   What each role of the specification does with any packets, in each setting.
*)
require import {IMPORTS}.
"
    );
    let mut proofs = format!(
        "(* {NOTICE}

   The model does what each program of WgHandshakes.ec does, line by line. *)
require import {IMPORTS} WgHandshakes WgConformanceRules.
"
    );
    for setting in Setting::all() {
        let Printed { definition, proof } = handshake(setting, mutant)?;
        programs += &definition;
        proofs += &proof;
    }
    let file = |name, text| GeneratedFile {
        path: format!("proofs/easycrypt/PqWireGuard/Generated/{name}.ec"),
        text,
    };
    Ok(vec![
        file("WgHandshakes", programs),
        file("WgConforming", proofs),
    ])
}

/// Both roles in one setting. If one has no program, the setting has none, and its proof fails.
fn handshake(setting: Setting, mutant: Option<&Mutant>) -> Result<Printed, TraceError> {
    let [mut programs, mut lemmas, mut cited] = [const { String::new() }; 3];
    let (mut listed, mut mismatch) = (Vec::new(), None);
    for side in [Side::Initiator, Side::Responder] {
        let configuration = configuration(setting, side, mutant)?;
        let (role, program) = (&configuration.role.name, &configuration.name);
        match easycrypt::print(&model(), &configuration) {
            Ok(Printed { definition, proof }) => {
                programs += &format!("\n{definition}\n");
                lemmas += &format!(
                    "local lemma {program}_conforms : implements {side:?} {program}.
proof.
move=> it; rewrite behaviour_starts; cbv delta.
{proof}
qed.

"
                );
                cited += &format!(" {program}_conforms");
                listed.push(format!("({side:?}, {program})"));
            }
            Err(why) => mismatch = mismatch.or(Some(format!("{role} in {}: {why}", name(setting)))),
        }
    }
    let (name, listed) = (identifier(setting), listed.join("; "));
    let (programs, listed, lemmas, closing) = match mismatch {
        None => {
            let closing = format!("by rewrite /conforms /{name}_handshake /={cited}.");
            (programs, listed, lemmas, closing)
        }
        Some(why) => {
            let closing = easycrypt::explained("by cbv delta.", &why);
            let note = easycrypt::comment(&format!("No program: {why}."));
            (format!("\n{note}"), String::new(), String::new(), closing)
        }
    };
    let (profile, psk) = (setting.profile, setting.configured_psk);
    Ok(Printed {
        definition: format!(
            "{programs}\nop {name}_handshake : (role * program) list =\n  [{listed}].\n"
        ),
        proof: format!(
            "
section.
declare axiom chosen : variant = ({profile:?}, {psk}).
hint simplify chosen.

{lemmas}lemma {name}_conforms : conforms {name}_handshake.
proof.
{closing}
qed.
end section.
"
        ),
    })
}

/// The model of proofs/easycrypt/PqWireGuard/Model.
fn model() -> Model {
    Model {
        parameters: "it",
        seals_messages: false,
        messages: MESSAGES,
        fields_left_out: &[],
        values_left_out: &[],
        attacker_keeps_state: true,
        reports: &[(GREETED, None), (KEYS, Some("accepted_keys"))],
        spelling,
        certified: |_, _| unreachable!("PQ-WireGuard has no certificates"),
        other_check,
        tactics: Tactics {
            receive: |packet| format!("apply same_receive => {packet}."),
            checks: |packet| match packet {
                Some(packet) => format!(
                    "apply same_checks => [|passed_{packet}]; first by case: {packet} => -[] *; cbv delta => /#."
                ),
                None => "apply same_checks => [|has_peer]; first by cbv delta => /#.".into(),
            },
            stop: "done.",
        },
        branching: None,
    }
}

fn name(setting: Setting) -> String {
    format!("{}-{}", setting.profile.name(), setting.mode())
}

fn identifier(setting: Setting) -> String {
    name(setting).replace('-', "_")
}

fn configuration(
    setting: Setting,
    side: Side,
    mutant: Option<&Mutant>,
) -> Result<Configuration, TraceError> {
    let latest = |number| {
        let stem = "latest";
        Term::from(Node::Variable(Variable { stem, number }))
    };
    let values = vec![
        (Term::given(of_role("ssk", side)), "own_ssk it"),
        (Term::given(of_role("sigma", side)), "own_sigma it"),
        (spk(other(side)), "peers_spk it"),
        (Term::given("psk"), "configured_psk it"),
        (Term::given("timestamp"), "it.`now"),
        (Term::random(of_role("sid", side)), "it.`fresh_sid"),
        (Term::random(of_role("r", side)), "own_r it"),
        (Term::random("esk"), "own_esk it"),
        (Term::random("e"), "own_e it"),
        (latest(1), "it.`stored_first"),
        (latest(2), "it.`stored_then"),
    ];
    let role = format!("{side:?}").to_lowercase();
    Ok(Configuration {
        role: setting.role(side, mutant)?,
        name: format!("{}_{role}", identifier(setting)),
        title: format!("the {} {role}", name(setting)),
        values,
    })
}

/// A packet that is read has a body, which is parsed in turn. One that is sent has its body's fields.
const MESSAGES: &[Message] = &[
    Message {
        kind: "Packet",
        constructor: ",",
        fields: &[("body", Some("fst")), ("m1", Some("snd"))],
        marked_by: None,
    },
    Message {
        kind: "Packet",
        constructor: "hello_packet",
        fields: &[
            ("body.sid_i", None),
            ("body.epk", None),
            ("body.ct1", None),
            ("body.ltk", None),
            ("body.time", None),
            ("m1", None),
        ],
        marked_by: None,
    },
    Message {
        kind: "Packet",
        constructor: "response_packet",
        fields: &[
            ("body.sid_r", None),
            ("body.sid_i", None),
            ("body.ct2", None),
            ("body.ct3", None),
            ("body.zero", None),
            ("m1", None),
        ],
        marked_by: None,
    },
    Message {
        kind: "Packet",
        constructor: "confirmation_packet",
        fields: &[
            ("body.sid_i", None),
            ("body.sid_r", None),
            ("body.conf", None),
            ("m1", None),
        ],
        marked_by: None,
    },
    Message {
        kind: "InitHello",
        constructor: "InitHello",
        fields: &[
            ("sid_i", Some("sid_in_hello")),
            ("epk", Some("epk_in")),
            ("ct1", Some("ct1_in")),
            ("ltk", Some("ltk_in")),
            ("time", Some("time_in")),
        ],
        marked_by: None,
    },
    Message {
        kind: "RespHello",
        constructor: "RespHello",
        fields: &[
            ("sid_r", Some("sid_r_in_response")),
            ("sid_i", Some("sid_i_in_response")),
            ("ct2", Some("ct2_in")),
            ("ct3", Some("ct3_in")),
            ("zero", Some("zero_in")),
        ],
        marked_by: None,
    },
    Message {
        kind: "InitConf",
        constructor: "InitConf",
        fields: &[
            ("sid_i", Some("sid_i_in_confirmation")),
            ("sid_r", Some("sid_r_in_confirmation")),
            ("conf", Some("conf_in")),
        ],
        marked_by: None,
    },
];

/// The model's types, of the values that the specification hashes or mixes in.
#[derive(Clone, Copy, PartialEq)]
enum Sort {
    Key,
    Digest,
    Spk,
    Epk,
    Ct2,
    Sealed,
}

fn sort(term: Term) -> Option<Sort> {
    Some(match term.node() {
        Node::Given(_) | Node::Random(_) => Sort::Key,
        Node::Variable(variable) => match variable.stem {
            "epk" => Sort::Epk,
            "ct2" => Sort::Ct2,
            "ltk" | "time" | "zero" => Sort::Sealed,
            _ => return None,
        },
        Node::Apply(function, parts) => match *function {
            Function::Kdf(_) | Function::SharedSecret(_) | Function::Decapsulate(_) => Sort::Key,
            // A hash serves as a key if it begins with a label, or is of the two public keys' xor.
            Function::Hash => match parts.first()?.node() {
                Node::Label(_) | Node::Apply(Function::Xor, _) => Sort::Key,
                _ => Sort::Digest,
            },
            Function::PublicKey(LONG_TERM) => Sort::Spk,
            Function::PublicKey(EPHEMERAL) => Sort::Epk,
            Function::Ciphertext(EPHEMERAL) => Sort::Ct2,
            Function::Seal => Sort::Sealed,
            _ => return None,
        },
        _ => return None,
    })
}

fn word(text: &str) -> Term {
    Term::declared(text, [])
}

/// One part of a hash's input.
fn part(term: Term) -> Option<Term> {
    Some(match term.node() {
        Node::Label("Noise_IKpsk2_25519_ChaChaPoly_BLAKE2s") => word("Construction"),
        Node::Label("WireGuard v1 zx2c4 Jason@zx2c4.com") => word("Identifier"),
        Node::Label("mac1----") => word("Label M1"),
        Node::Apply(Function::Xor, keys) => Term::declared("Xor", keys.clone()),
        _ => match sort(term)? {
            Sort::Key => Term::declared("Key", [term]),
            Sort::Digest => Term::declared("Digest", [term]),
            Sort::Spk => Term::declared("Spk", [term]),
            Sort::Sealed => Term::declared("Sealed", [term]),
            Sort::Epk | Sort::Ct2 => Term::declared("Public", [input(&[term])?]),
        },
    })
}

/// The input of the KDF.
fn input(parts: &[Term]) -> Option<Term> {
    let sorts = parts.iter().map(|&it| sort(it));
    let constructor = match sorts.collect::<Option<Vec<_>>>()?[..] {
        [] => "Nothing",
        [Sort::Epk] => "Epk",
        [Sort::Ct2] => "Ct2",
        [Sort::Key] => "Secret",
        [Sort::Key, Sort::Digest] => "Paired",
        _ => return None,
    };
    Some(Term::declared(constructor, parts.to_vec()))
}

fn spelling(term: Term) -> Option<Term> {
    let of_kem = |stem: &str, kem, arguments: &[Term]| {
        let ending = if kem == EPHEMERAL { "_ephemeral" } else { "" };
        Term::declared(format!("{stem}{ending}"), arguments.to_vec())
    };
    Some(match term.application()? {
        (Function::PublicKey(LONG_TERM), &[ssk]) => Term::declared("public_key", [ssk]),
        (Function::PublicKey(EPHEMERAL), &[esk]) => Term::declared("ephemeral_key", [esk]),
        (Function::SharedSecret(kem), parts) => {
            Term::declared("snd", [of_kem("encapsulate", kem, parts)])
        }
        (Function::Ciphertext(kem), &[key, secret]) => match secret.application()? {
            (Function::SharedSecret(used), parts @ &[to, _]) if (used, to) == (kem, key) => {
                Term::declared("fst", [of_kem("encapsulate", kem, parts)])
            }
            _ => return None,
        },
        (Function::Decapsulate(kem), parts) => of_kem("decapsulate", kem, parts),
        (Function::Hash, &[key]) if sort(key) == Some(Sort::Spk) => {
            Term::declared("name_of", [key])
        }
        (Function::Hash, parts) => {
            let parts = parts.iter().map(|&it| part(it));
            let parts = Function::List.of(parts.collect::<Option<Vec<_>>>()?);
            let is_key = sort(term)? == Sort::Key;
            Term::declared(if is_key { "hash_to_key" } else { "hash" }, [parts])
        }
        (Function::Kdf(number), &[key, ref parts @ ..]) => {
            let output = ["First", "Second", "Third"].get(number - 1)?;
            Term::declared("kdf", [key, input(parts)?, word(output)])
        }
        (Function::Mac, parts) => Term::declared("mac", parts.to_vec()),
        (Function::Seal, &[key, associated, text]) => {
            let is_empty = text == Term::nothing();
            let text = if is_empty {
                word("None")
            } else {
                Term::declared("Some", [text])
            };
            Term::declared("seal", [key, associated, text])
        }
        _ => return None,
    })
}

fn other_check(check: Check) -> Option<(Term, Option<Term>)> {
    match check {
        Check::Later(timestamp, than) => Some((Term::declared("later", [timestamp, than]), None)),
        Check::Open {
            key,
            associated,
            sealed,
        } => {
            let opened = Term::declared("unseal", [key, associated, sealed]);
            let [passes, text] = ["is_some", "oget"].map(|it| Term::declared(it, [opened]));
            Some((passes, Some(text)))
        }
        _ => None,
    }
}
