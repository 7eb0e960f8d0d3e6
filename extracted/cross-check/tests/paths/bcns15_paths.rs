//! BCNS15, with its ring, P-256, RSA, ECDSA and X.509.

use std::cell::RefCell;
use std::time::{Duration, UNIX_EPOCH};

use kemtls::bcns15::spec::bytes::Bytes;
use kemtls::bcns15::spec::handshake::{
    Action, Expectation, Label, Message, Primitives, Shares, client, server,
};
use kemtls::bcns15::{ClientConfig, Error, Identity, Scheme, ServerConfig};
use kemtls::pki::{SignatureAlgorithm, SigningIdentity, TrustAnchors};
use kemtls::{Native, Role, Secret};
use kemtls_symbolic::core::message::from_term;
use kemtls_symbolic::core::{Check, Ending, Event, Function, Outcome, Path, Term};
use kemtls_symbolic::protocols::bcns15::{
    CLIENT_ACCEPTS, DECAPSULATED, ECDH, HINT, Party, RING, SERVER_ACCEPTS, SESSION, trace,
};
use message_fields::Fields;

use crate::evaluation::{Evaluation, Real, arbitrary};

type P = Bytes<Native>;
type Run<'a> = Evaluation<'a, Parties>;

/// A client's trust, and a server for each scheme.
struct Parties {
    client: ClientConfig,
    servers: [ServerConfig; 2],
    p: P,
    /// A well-formed b and point, for those that a path leaves free.
    shares: [Vec<u8>; 2],
    /// The signature that the run on bytes has sent. ECDSA never gives the same one again.
    sent: RefCell<Vec<u8>>,
}

fn file(name: &str) -> Vec<u8> {
    std::fs::read(format!("../native/kemtls/tests/bcns15/data/{name}.der")).unwrap()
}

impl Parties {
    fn new() -> Self {
        let roots = TrustAnchors::from_der(&[file("ca")]).unwrap();
        let client = ClientConfig {
            time: Some(UNIX_EPOCH + Duration::from_secs(1_800_000_000)),
            ..ClientConfig::new("localhost", roots)
        };
        let keys = [
            ("ecdsa", SignatureAlgorithm::EcdsaP256),
            ("rsa", SignatureAlgorithm::Rsa),
        ];
        let servers = keys.map(|(name, algorithm)| {
            let identity = Identity::new(&SigningIdentity {
                chain: vec![file(name)],
                algorithm,
                private_key: file(&format!("{name}.key")).into(),
            });
            ServerConfig::new(identity.unwrap())
        });
        let p = Bytes(client.for_specification().0);
        let element = p.generate(Secret::new(&[1; 32])).unwrap().0;
        let point = p.generate_point(Secret::new(&[2; 64])).unwrap().0;
        Self {
            client,
            servers,
            p,
            shares: [element, point],
            sent: RefCell::default(),
        }
    }

    fn server(&self, scheme: Scheme) -> server::Config<P> {
        self.servers[usize::from(scheme == Scheme::Rsa)]
            .for_specification()
            .1
    }

    fn signature(&self, scheme: Scheme, content: &Vec<u8>) -> Vec<u8> {
        let (server, sent) = (self.server(scheme), self.sent.borrow().clone());
        if self
            .p
            .verify(&self.p.verify_chain(&server.chain).unwrap(), content, &sent)
        {
            return sent;
        }
        self.p.sign(&server.key, content).unwrap()
    }
}

impl Real for Parties {
    fn value(&self, leaf: Term, _: &Run<'_>) -> Vec<u8> {
        match leaf.to_string().trim_end_matches(char::is_numeric) {
            "S" | "server_name" => "localhost".into(),
            "b" => self.shares[0].clone(),
            "point" => self.shares[1].clone(),
            "c" => arbitrary(leaf, 128),
            "x_C" | "x_S" => arbitrary(leaf, 64),
            "tag" => arbitrary(leaf, 12),
            _ => arbitrary(leaf, 32),
        }
    }

    fn apply(&self, function: Function, arguments: &[Term], run: &Run<'_>) -> Vec<u8> {
        let (p, secret) = (&self.p, |term| Secret::new(&run.bytes(term)));
        let scheme = |name| from_term(Term::constant(name)).unwrap();
        let nonces = |list: Term| [0, 1].map(|it| run.bytes(list.arguments()[it]));
        let reply = |b, coins| p.encapsulate(&run.bytes(b), secret(coins)).unwrap();
        let is = |label: Term, text| label == Term::label(text);
        let derived = match (function, arguments) {
            (Function::SharedSecret(_), &[b, coins]) => reply(b, coins).key,
            (Function::Decapsulate(RING), &[s, element]) => {
                let reported = run.path.events().find_map(|it| it.reported(DECAPSULATED));
                let (s, hint) = (p.generate(secret(s)).unwrap().1, reported.unwrap()[1]);
                p.decapsulate(s, &run.bytes(element), &run.bytes(hint))
                    .unwrap()
            }
            (Function::Decapsulate(ECDH), &[x, point]) => p
                .agree(p.generate_point(secret(x)).unwrap().1, &run.bytes(point))
                .unwrap(),
            (Function::Extract(_), &[ecdh, ring]) => p.concatenate(&secret(ecdh), &secret(ring)),
            (Function::Kdf(_), &[key, text, seed]) => {
                let sides = [Role::Client, Role::Server];
                if let Some(sender) = sides.into_iter().find(|&it| is(text, Label::finished(it))) {
                    return p.finished(&secret(key), sender, &run.bytes(seed));
                }
                let labels = [Label::MasterSecret, Label::KeyExpansion];
                let label = labels.into_iter().find(|it| is(text, it.text())).unwrap();
                p.prf(&secret(key), label, nonces(seed).each_ref())
            }
            (Function::Expand(_), &[block, part, _]) => {
                let writer = [Role::Server, Role::Client][usize::from(is(part, "client write"))];
                p.write_key(&secret(block), writer)
            }
            (Function::PublicKey(RING), &[s]) => return p.generate(secret(s)).unwrap().0,
            (Function::PublicKey(ECDH), &[x]) => return p.generate_point(secret(x)).unwrap().0,
            (Function::Ciphertext(RING), &[b, key]) => return reply(b, key.arguments()[1]).element,
            (Function::Ciphertext(HINT), &[b, key]) => return reply(b, key.arguments()[1]).hint,
            (Function::Certificate(name), _) => return self.server(scheme(name)).chain[0].clone(),
            (Function::Signature(name), &[_, content]) => {
                return self.signature(scheme(name), &run.bytes(content));
            }
            (Function::Hash, &[both, ref point @ .., b]) => {
                let (point, element) = (point.first().map(|&it| run.bytes(it)), run.bytes(b));
                return p
                    .parameters(&nonces(both), &Shares { point, element })
                    .unwrap();
            }
            (Function::Digest(_), [log]) => {
                return log
                    .messages()
                    .into_iter()
                    .flat_map(|it| run.bytes(it))
                    .collect();
            }
            (Function::Record(_), _) => {
                let kind = &<Message<P> as Fields<u8>>::KIND;
                let part = run.part(kind, function.of(arguments.to_vec()));
                return p.encode(&Message::from_part(part).unwrap()).unwrap();
            }
            _ => panic!("BCNS15 has no {function:?}"),
        };
        derived.expose().into()
    }
}

/// One thing that a run does: its step, what it is, and its bytes.
type Deed = (String, &'static str, Vec<Vec<u8>>);

fn traced_deeds(run: &Run<'_>) -> Vec<Deed> {
    let deeds = run.path.entries.iter().filter_map(|entry| {
        let (what, values) = match entry.event {
            Event::Receive { under, .. } => ("read", Vec::from_iter(under.map(|it| it.secret))),
            Event::Send { message, under } => (
                "send",
                Vec::from_iter([message].into_iter().chain(under.map(|it| it.secret))),
            ),
            Event::Report(CLIENT_ACCEPTS | SERVER_ACCEPTS, ref values) => {
                ("accept", values[values.len() - 2..].to_vec())
            }
            Event::Report(SESSION, ref values) => ("master", vec![values[1]]),
            _ => return None,
        };
        let values = values.into_iter().map(|it| run.bytes(it)).collect();
        Some((entry.step.to_owned(), what, values))
    });
    deeds.collect()
}

/// What the run on bytes has done, and its keys: the client's, the server's, and the master secret.
#[derive(Default)]
struct Log {
    deeds: Vec<Deed>,
    keys: Vec<Vec<u8>>,
}

impl Log {
    fn key(&self, writer: Option<Role>) -> Option<Vec<u8>> {
        writer.map(|it| self.keys[usize::from(it == Role::Server)].clone())
    }

    fn take(&mut self, parties: &Parties, actions: Vec<Action<P>>) {
        let mut step = String::new();
        for action in actions {
            match action {
                Action::Step(next) => step = format!("{next:?}"),
                Action::Send { message, under, .. } => {
                    if let Message::CertificateVerify { signature }
                    | Message::ServerKeyExchange {
                        signature: Some(signature),
                        ..
                    } = parties.p.parse(&message).unwrap()
                    {
                        parties.sent.replace(signature.value);
                    }
                    let values = [message].into_iter().chain(self.key(under)).collect();
                    self.deeds.push((step.clone(), "send", values));
                }
                Action::Derive(keys) => {
                    let all = [keys.client_write, keys.server_write, keys.master];
                    self.keys = all.map(|it| it.expose().to_vec()).into();
                }
                Action::Peer(_) => {}
                Action::Accept => self.deeds.extend([
                    (step.clone(), "accept", self.keys[..2].to_vec()),
                    (step.clone(), "master", self.keys[2..].to_vec()),
                ]),
            }
        }
    }

    /// Hands the path's messages to a state, for as long as it waits for one.
    fn follow<S>(
        &mut self,
        (parties, run): (&Parties, &Run<'_>),
        mut state: S,
        expects: fn(&S) -> Option<Expectation>,
        step: impl Fn(S, &Vec<u8>, &mut Vec<Action<P>>) -> Result<S, Error>,
    ) -> Result<(), Error> {
        let mut received = run.received();
        while let Some(expected) = expects(&state) {
            let message = received
                .next()
                .ok_or(Error::NotNow("the path has no more messages"))?;
            let key = self.key(expected.under).into_iter().collect();
            self.deeds
                .push((format!("{:?}", expected.step), "read", key));
            let mut actions = Vec::new();
            state = step(state, &run.bytes(message), &mut actions)?;
            self.take(parties, actions);
        }
        Ok(())
    }
}

fn run_on_bytes(
    parties: &Parties,
    party: Party,
    run: &Run<'_>,
    log: &mut Log,
) -> Result<(), Error> {
    let (p, settings) = (&parties.p, party.settings());
    let draw = |names: [&str; 3]| {
        let [nonce, ring, ecdh] = names.map(|it| run.bytes(Term::random(it)));
        (nonce, Secret::new(&ring), Secret::new(&ecdh))
    };
    if let Party::Server(_, scheme) = party {
        let config = server::Config {
            settings,
            ..parties.server(scheme)
        };
        let (nonce, ring, ecdh) = draw(["r_S", "s_S", "x_S"]);
        let state = server::start(server::Randomness { nonce, ring, ecdh });
        let step = |state, message: &_, out: &mut _| server::step(p, &config, state, message, out);
        return log.follow((parties, run), state, server::State::expects, step);
    }
    let config = client::Config {
        settings,
        ..parties.client.for_specification().1
    };
    let ((nonce, ring, ecdh), mut actions) = (draw(["r_C", "coins", "x_C"]), Vec::new());
    let state = client::start(
        p,
        &config,
        client::Randomness { nonce, ring, ecdh },
        &mut actions,
    )?;
    log.take(parties, actions);
    let step = |state, message: &_, out: &mut _| client::step(p, &config, state, message, out);
    log.follow((parties, run), state, client::State::expects, step)
}

/// The decoder and the PKI have words of their own for what they refuse.
fn agrees(parties: &Parties, party: Party, path: &Path) -> bool {
    let (run, mut log) = (Evaluation::of(parties, path).unwrap(), Log::default());
    let ends_alike = match (
        run_on_bytes(parties, party, &run, &mut log),
        path.events().last(),
    ) {
        (Ok(()), _) => path.is_complete(),
        (
            Err(error),
            Some(Event::Check(Check::Parse(_) | Check::Chain { .. }, Outcome::Failed)),
        ) => error.alert().is_some(),
        (Err(error), _) => path.ending == Ending::Abort(error.to_string()),
    };
    ends_alike && log.deeds == traced_deeds(&run)
}

#[test]
fn every_path_is_the_run_on_bytes_and_none_without_a_comparison() {
    let (parties, mut dropped) = (Parties::new(), 0);
    for party in Party::all() {
        for path in trace(party).unwrap().paths() {
            assert!(agrees(&parties, party, &path), "{party:?}\n{path}");
            for (place, event) in path.events().enumerate() {
                if path.is_complete() && matches!(event, Event::Check(Check::Same(..), _)) {
                    let mut path = path.clone();
                    path.entries.remove(place);
                    assert!(!agrees(&parties, party, &path), "{party:?}\n{path}");
                    dropped += 1;
                }
            }
        }
    }
    // A client completes in 32 ways, with a signature and a tag, and a server in 12, with a tag.
    assert_eq!(dropped, 2 * 32 + 12);
}
