//! PQ-WireGuard, with McEliece, Dagger, BLAKE2s and ChaCha20-Poly1305.

use kemtls_symbolic::core::message::content;
use kemtls_symbolic::core::{Check, Ending, Event, Function, Node, Outcome, Path, Term};
use kemtls_symbolic::protocols::pq_wireguard::{
    EPHEMERAL, KEYS, Setting, Stored, honest_run, of_role, trace_initiator, trace_responder,
};
use message_fields::Fields;
use pqwg::mceliece::{PublicKey, SecretKey, key_gen};
use pqwg::spec::bytes::Bytes;
use pqwg::spec::handshake::{
    Host, Keys, Message, Packet, Part, Peer, Primitives, initiator, responder, screen,
};
use pqwg::{Error, Native, Role, Secret};

use crate::evaluation::{Evaluation, Real, arbitrary};

type P = Bytes<Native>;
type Run<'a> = Evaluation<'a, Hosts>;

const P: P = Bytes(Native);

/// The long-term keys of the initiator and the responder, and the messages of an honest run.
struct Hosts {
    keys: [(PublicKey, SecretKey); 2],
    honest: Vec<Term>,
}

impl Hosts {
    fn new() -> Self {
        let run = honest_run(Setting::all().next().unwrap()).unwrap();
        Self {
            keys: [1, 2].map(|seed| key_gen(&[seed; 32])),
            honest: Vec::from_iter(run.initiator.messages()),
        }
    }

    /// The key pair of `ssk_i` or `ssk_r`, or of its public key.
    fn pair(&self, key: Term) -> &(PublicKey, SecretKey) {
        &self.keys[usize::from(key.contains(Term::given("ssk_r")))]
    }

    /// What a field with this name holds in an honest run.
    fn honest_field(&self, name: &str) -> Option<Term> {
        let mut messages = self
            .honest
            .iter()
            .flat_map(|&packet| [packet, content(packet)]);
        messages.find_map(|message| message.field(name))
    }
}

fn secret(run: &Run<'_>, term: Term) -> Secret {
    Secret::new(run.bytes(term).try_into().unwrap())
}

impl Real for Hosts {
    fn value(&self, leaf: Term, run: &Run<'_>) -> Vec<u8> {
        let is_stale = |event: &Event| matches!(*event, Event::Check(Check::Later(_, it), Outcome::Failed) if it == leaf);
        match *leaf.node() {
            Node::Label(text) => text.into(),
            Node::Given("timestamp") => vec![7; 12],
            Node::Random("sid_i" | "sid_r") => arbitrary(leaf, 4),
            Node::Variable(it) => match (it.stem, it.number, self.honest_field(it.stem)) {
                ("latest", ..) => vec![
                    if run.path.events().any(is_stale) {
                        9
                    } else {
                        5
                    };
                    12
                ],
                ("plaintext", 2, _) => vec![7; 12],
                (.., Some(field)) => arbitrary(leaf, run.bytes(field).len()),
                _ => arbitrary(leaf, 32),
            },
            _ => arbitrary(leaf, 32),
        }
    }

    fn apply(&self, function: Function, arguments: &[Term], run: &Run<'_>) -> Vec<u8> {
        let joined = |parts: &[Term]| Vec::from_iter(parts.iter().flat_map(|&it| run.bytes(it)));
        let share = |kem, key, coins| match kem {
            EPHEMERAL => P
                .encapsulate_ephemeral(&run.bytes(key), &secret(run, coins))
                .unwrap(),
            _ => P
                .encapsulate(&self.pair(key).0, &secret(run, coins))
                .unwrap(),
        };
        match (function, arguments) {
            (Function::PublicKey(EPHEMERAL), &[seed]) => P.generate_ephemeral(&secret(run, seed)).0,
            (Function::PublicKey(_), &[key]) => self.pair(key).0.as_ref().into(),
            (Function::SharedSecret(kem), &[key, coins]) => {
                share(kem, key, coins).1.expose().into()
            }
            (Function::Ciphertext(kem), &[key, shared]) => share(kem, key, shared.arguments()[1]).0,
            (Function::Decapsulate(kem), &[key, ciphertext]) => {
                let shared = if kem == EPHEMERAL {
                    let (_, esk) = P.generate_ephemeral(&secret(run, key));
                    P.decapsulate_ephemeral(esk, &run.bytes(ciphertext))
                } else {
                    P.decapsulate(&self.pair(key).1, &run.bytes(ciphertext))
                };
                shared.unwrap().expose().into()
            }
            (Function::Xor, &[a, b]) => {
                (run.bytes(a).iter().zip(run.bytes(b)).map(|(a, b)| a ^ b)).collect()
            }
            (Function::Hash, parts) => P.hash(&[Part::Value(&joined(parts))]),
            (Function::Kdf(output), &[key, ref parts @ ..]) => {
                let outputs: [_; 3] = P.kdf(&secret(run, key), &[Part::Value(&joined(parts))]);
                outputs[output - 1].expose().into()
            }
            (Function::Mac, &[key, message]) => P.mac(&secret(run, key), &run.bytes(message)),
            (Function::Seal, &[key, associated, plaintext]) => P.seal(
                &secret(run, key),
                &run.bytes(associated),
                Some(&run.bytes(plaintext)),
            ),
            (Function::List, parts) => joined(parts),
            (Function::Record(layout), parts) if layout.name == "Packet" => joined(parts),
            (Function::Record(_), _) => {
                let part = run.part(
                    &<Message<P> as Fields<u8>>::KIND,
                    function.of(arguments.to_vec()),
                );
                P.encode(&Message::from_part(part).unwrap())
            }
            _ => panic!("PQ-WireGuard has no {function:?}"),
        }
    }
}

/// The packets that a run sends, the timestamp that it stores, and its keys.
fn traced_outputs(run: &Run<'_>) -> Vec<Vec<u8>> {
    let outputs = run.path.events().flat_map(|event| match *event {
        Event::Send { message: term, .. } | Event::Store(term) => vec![term],
        Event::Report(KEYS, ref keys) => keys.clone(),
        _ => Vec::new(),
    });
    outputs.map(|term| run.bytes(term)).collect()
}

fn real_outputs(
    hosts: &Hosts,
    (role, setting): (Role, Setting),
    run: &Run<'_>,
    outputs: &mut Vec<Vec<u8>>,
) -> Result<(), Error> {
    let drawn = |name: &str| run.bytes(Term::random(name));
    let random = |name| secret(run, Term::random(name));
    let ((spk, ssk), (peer, _)) = (
        hosts.keys[role as usize].clone(),
        &hosts.keys[1 - role as usize],
    );
    let sigma = secret(run, Term::given(of_role("sigma", role)));
    let host = Host::new(&P, setting.profile, spk, ssk, sigma);
    let psk = setting.psk().map(|psk| secret(run, psk));
    let mut peers = [Peer::new(&P, &host, peer.clone(), psk)?];

    let mut packets = run.received();
    let mut stored = run.path.events().filter_map(|event| match *event {
        Event::Load(latest) => Some(run.bytes(latest)),
        _ => None,
    });
    let mut receive = |peers: &mut [Peer<P>; 1]| {
        peers[0].latest = stored.next();
        let packet = packets
            .next()
            .ok_or(Error::Primitive("the path has no more packets"))?;
        let packet = Packet::from_part(run.part(&<Packet<P> as Fields<u8>>::KIND, packet));
        screen(&P, &host, peers, packet.ok_or(Error::Malformed)?)
    };
    let wire = |packet: Packet<P>| [packet.body, packet.m1].concat();
    let keys: Keys<P> = if role == Role::Initiator {
        let (sid, seed, r) = (drawn("sid_i"), random("esk"), random("r_i"));
        let (fresh, now) = (
            initiator::Fresh { sid, seed, r },
            run.bytes(Term::given("timestamp")),
        );
        let (state, hello) = initiator::send_hello(&P, &host, &peers[0], fresh, &now)?;
        outputs.push(wire(hello));
        let response = receive(&mut peers)?;
        let (session, confirmation) =
            initiator::read_response(&P, &host, &peers[0], state, &response)?;
        outputs.push(wire(confirmation));
        session.keys
    } else {
        let hello = receive(&mut peers)?;
        let greeted = responder::read_hello(&P, &host, &peers, &hello)?;
        let (sid, e, r) = (drawn("sid_r"), random("e"), random("r_r"));
        let fresh = responder::Fresh { sid, e, r };
        let (state, response) = responder::send_response(&P, &host, greeted, fresh)?;
        outputs.push(wire(response));
        let confirmation = receive(&mut peers)?;
        let session = responder::read_confirmation(&P, &mut peers, &state, &confirmation)?;
        outputs.extend(peers[0].latest.clone());
        session.keys
    };
    outputs.extend([keys.tk_i, keys.tk_r, keys.exported].map(|key| key.expose().to_vec()));
    Ok(())
}

fn agrees(hosts: &Hosts, party: (Role, Setting), run: &Run<'_>) -> bool {
    let mut outputs = Vec::new();
    let ending = real_outputs(hosts, party, run, &mut outputs).map_or_else(
        |error| Ending::Abort(error.to_string()),
        |()| Ending::Complete,
    );
    ending == run.path.ending && outputs == traced_outputs(run)
}

#[test]
fn every_path_is_the_run_on_bytes_and_none_without_its_last_check() {
    let hosts = Hosts::new();
    for setting in Setting::all() {
        for (role, tree) in [
            (Role::Initiator, trace_initiator(setting)),
            (Role::Responder, trace_responder(setting, Stored::Unknown)),
        ] {
            let mut paths = tree.unwrap().paths();
            // The peer of the first path is the host itself, which no two keys can show.
            assert_eq!(
                paths.remove(0).ending,
                Ending::Abort(Error::OwnKey.to_string())
            );
            for path in &paths {
                let run = Evaluation::of(&hosts, path).unwrap();
                assert!(agrees(&hosts, (role, setting), &run), "{setting:?}\n{path}");
            }

            let mut unchecked = paths.into_iter().find(Path::is_complete).unwrap();
            let is_comparison = |event: &Event| matches!(event, Event::Check(Check::Same(..), _));
            let last = unchecked
                .entries
                .iter()
                .rposition(|it| is_comparison(&it.event));
            unchecked.entries.remove(last.unwrap());
            let run = Evaluation::of(&hosts, &unchecked).unwrap();
            assert!(!agrees(&hosts, (role, setting), &run), "{setting:?}");
        }
    }
}
