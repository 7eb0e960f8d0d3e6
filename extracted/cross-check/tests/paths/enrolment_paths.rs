//! Enrolment, with ML-KEM and its proof of possession, X.509, SHA-384 and AES-GCM.

use std::error::Error;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use kemtls::pki::{
    Issuer, KemKey, Names, ParameterSet, Pki, SignatureAlgorithm, Statement, Terms, Usage,
};
use kemtls_enrolment::spec::bytes::Secret;
use kemtls_enrolment::spec::handshake::authority::{self, Authority};
use kemtls_enrolment::spec::handshake::{Primitives as _, holder};
use kemtls_enrolment::{Native, Primitives, ProofSize, Signer};
use kemtls_symbolic::core::{Check, Ending, Event, Function, Node, Path, Term};
use kemtls_symbolic::protocols::enrolment::{CA, KEM, PUBLISHES, Side, Way, trace};
use message_fields::Fields;

use crate::evaluation::{Evaluation, Real, arbitrary};

type Run<'a> = Evaluation<'a, Parties>;

const SET: ParameterSet = ParameterSet::MlKem512;
const SEED: [u8; 64] = [1; 64];

fn now() -> SystemTime {
    UNIX_EPOCH + Duration::from_secs(1_800_000_000)
}

/// One holder with one request, its CA, and another CA. A key that is made with a proof depends on
/// the attributes, so every key of a path is this one.
struct Parties {
    statement: Statement,
    key: KemKey,
    issuers: [Issuer; 2],
    terms: Terms,
}

impl Parties {
    fn new() -> Self {
        let names = Names::parse(None, &["example.com"]).unwrap();
        let made = kemtls_enrolment::holder::generate(names, SET, ProofSize::Fast, &SEED);
        let (key, request) = made.unwrap();
        let pki =
            |seed| Pki::generate("ca", SET, SignatureAlgorithm::EcdsaP256, now(), &[seed; 32]);
        let (usages, days) = (vec![Usage::Server], None);
        Self {
            statement: request.statement,
            key,
            issuers: [2, 3].map(|seed| pki(seed).unwrap().issuer().unwrap()),
            terms: Terms { usages, days },
        }
    }

    fn primitives(&self) -> Primitives<'_> {
        Native::with_proofs(now(), &self.statement).unwrap()
    }

    fn name(&self) -> Vec<u8> {
        self.issuers[0].ca().certificate().to_vec()
    }

    fn signer(&self, issuer: usize, serial: Vec<u8>) -> Signer<'_> {
        Signer {
            issuer: &self.issuers[issuer],
            terms: &self.terms,
            serial: serial.try_into().unwrap(),
        }
    }

    /// A signature that the path leaves free is another CA's.
    fn certificate(&self, serial: Term, signature: Term, run: &Run<'_>) -> Vec<u8> {
        let p = self.primitives();
        let (issuer, key, attributes) = match *run.solved(signature).arguments() {
            [_, signed] => {
                let [own, key, attributes] = [0, 1, 2].map(|it| run.bytes(signed.arguments()[it]));
                assert_eq!(own, run.bytes(serial));
                (0, key, attributes)
            }
            _ => (1, p.public_key(&self.key), self.statement.to_der().unwrap()),
        };
        (p.certify(&self.signer(issuer, run.bytes(serial)), &key, &attributes)).unwrap()
    }
}

fn label(term: Term) -> &'static str {
    match *term.node() {
        Node::Label(text) => text,
        _ => panic!("{term} is no label"),
    }
}

impl Real for Parties {
    fn value(&self, leaf: Term, _: &Run<'_>) -> Vec<u8> {
        match *leaf.node() {
            Node::Variable(it) if it.stem == "pk" => self.primitives().public_key(&self.key),
            Node::Variable(it) if it.stem == "ca" => self.name(),
            Node::Variable(it) if it.stem == "attributes" => self.statement.to_der().unwrap(),
            _ => arbitrary(leaf, 32),
        }
    }

    fn apply(&self, function: Function, arguments: &[Term], run: &Run<'_>) -> Vec<u8> {
        let (p, secret) = (self.primitives(), |term| Secret::new(&run.bytes(term)));
        let share = |key, coins| p.encapsulate(&run.bytes(key), &secret(coins)).unwrap();
        match (function, arguments) {
            (Function::PublicKey(KEM), _) => p.public_key(&self.key),
            (Function::PublicKey(CA), _) => self.name(),
            (Function::SharedSecret(_), &[key, coins]) => share(key, coins).1.expose().into(),
            (Function::Ciphertext(_), &[key, shared]) => share(key, shared.arguments()[1]).0,
            (Function::Decapsulate(_), &[_, ciphertext]) => {
                let shared = p.decapsulate(&self.key, &run.bytes(ciphertext));
                shared.unwrap().expose().into()
            }
            (Function::Signature(KEM), &[_, context]) => {
                let made = p.generate_with_proof(&Secret::new(&SEED), &run.bytes(context));
                made.unwrap().1
            }
            (Function::Record(_), &[serial, signature]) => self.certificate(serial, signature, run),
            (Function::Hash, &[text, ref parts @ ..]) => {
                let parts = Vec::from_iter(parts.iter().map(|&part| run.bytes(part)));
                p.hash(label(text), &Vec::from_iter(&parts))
            }
            (Function::Extract(_), &[salt, shared]) => {
                p.extract(&run.bytes(salt), &secret(shared)).expose().into()
            }
            (Function::Expand(_), &[key, text, _]) => p.expand(&secret(key), label(text)),
            (Function::Seal, &[key, _, plaintext]) => p.seal(&secret(key), &run.bytes(plaintext)),
            _ => panic!("enrolment has no {function:?}"),
        }
    }
}

/// The fields that a run sends, and the certificates that it hands over.
fn traced_outputs(run: &Run<'_>) -> Vec<Vec<u8>> {
    let outputs = run.path.events().flat_map(|event| match event {
        Event::Send { message, .. } => message.arguments(),
        _ => event.reported(PUBLISHES).unwrap_or_default(),
    });
    outputs.map(|&term| run.bytes(term)).collect()
}

/// The message that the run reads after so many others.
fn read<T: Fields<u8>>(run: &Run<'_>, earlier: usize) -> Result<T, &'static str> {
    let message = (run.received().nth(earlier)).ok_or("the path has no more messages")?;
    T::from_part(run.part(&T::KIND, message)).ok_or("the message does not parse")
}

fn real_outputs(
    parties: &Parties,
    (side, way): (Side, Way),
    run: &Run<'_>,
    outputs: &mut Vec<Vec<u8>>,
) -> Result<(), Box<dyn Error>> {
    let (p, key) = (&parties.primitives(), &parties.key);
    let attributes = parties.statement.to_der()?;
    let coins = &Secret::new(&run.bytes(Term::random("coins")));
    let ca = &Authority {
        name: parties.name(),
        signer: parties.signer(0, run.bytes(Term::random("serial"))),
    };
    match (side, way) {
        (Side::Holder, Way::Proved) => {
            let (_, request) = holder::generate(p, attributes, &Secret::new(&SEED))?;
            outputs.extend([request.key, request.attributes, request.proof]);
        }
        (Side::Holder, _) => {
            let (state, request) = holder::request(p, key, parties.name(), attributes);
            outputs.extend([request.key, request.attributes]);
            if way == Way::Challenged {
                outputs.push(holder::respond(p, key, &state, &read(run, 0)?)?.answer);
            } else {
                let (certificate, confirmation) = holder::confirm(p, key, &state, &read(run, 0)?)?;
                outputs.extend([certificate, confirmation.receipt]);
            }
        }
        (Side::Authority, Way::Proved) => {
            outputs.push(authority::check_proof(p, ca, &read(run, 0)?)?);
        }
        (Side::Authority, Way::Challenged) => {
            let (state, challenge) = authority::challenge(p, ca, read(run, 0)?, coins)?;
            outputs.extend([challenge.ciphertext, challenge.witness]);
            outputs.push(authority::check_response(p, ca, &state, &read(run, 1)?)?);
        }
        (Side::Authority, Way::Encrypted) => {
            let (state, sent) = authority::seal_certificate(p, ca, &read(run, 0)?, coins)?;
            outputs.extend([sent.ciphertext, sent.sealed]);
            outputs.push(authority::check_confirmation(p, &state, &read(run, 1)?)?);
        }
    }
    Ok(())
}

fn agrees(parties: &Parties, role: (Side, Way), path: &Path) -> bool {
    let (run, mut outputs) = (Evaluation::of(parties, path).unwrap(), Vec::new());
    let ending = match real_outputs(parties, role, &run, &mut outputs) {
        Ok(()) => Ending::Complete,
        Err(error) => Ending::Abort(error.to_string()),
    };
    ending == path.ending && outputs == traced_outputs(&run)
}

#[test]
fn every_path_is_the_run_on_bytes_and_none_without_its_comparison() {
    let (parties, mut compared) = (Parties::new(), 0);
    for role in Way::ALL
        .into_iter()
        .flat_map(|way| Side::ALL.map(|side| (side, way)))
    {
        for mut path in trace(role.0, role.1).unwrap().0.paths() {
            assert!(agrees(&parties, role, &path), "{role:?}\n{path}");

            let length = path.entries.len();
            (path.entries).retain(|it| !matches!(it.event, Event::Check(Check::Same(..), _)));
            if path.is_complete() && path.entries.len() < length {
                assert!(!agrees(&parties, role, &path), "{role:?}");
                compared += 1;
            }
        }
    }
    // P1 alone compares nothing.
    assert_eq!(compared, 5);
}
