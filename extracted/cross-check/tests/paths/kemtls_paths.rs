//! KEMTLS, with ML-KEM, SHA-2 and X.509.

use std::time::SystemTime;

use kemtls::pki::{Pki, SignatureAlgorithm, TrustAnchors};
use kemtls::spec::bytes::{Bytes, expand_label};
use kemtls::spec::handshake::{
    Action, Expectation, Identity, Message, Operations, Primitives, client, server,
};
use kemtls::{ClientConfig, Connection, Error, Kem, KemAlgorithm, Native, Role, Secret, Suite};
use kemtls_symbolic::core::message::{from_term, to_term};
use kemtls_symbolic::core::{Check, Ending, Event, Function, Node, Outcome, Path, Term, Variable};
use kemtls_symbolic::protocols::kemtls::configurations::{self, Setup};
use kemtls_symbolic::protocols::kemtls::{
    EXPORTER, FALL_BACK, KemKey, PEER, PEER_FINISHED, Terms, trace_client, trace_server,
};
use message_fields::Fields;

use crate::evaluation::{CERTIFIED_KEY, Evaluation, Real, arbitrary};

type P = Bytes<Native>;
type Run<'a> = Evaluation<'a, Parties>;

const SERVER_NAME: &str = "server.example";

/// A PKI for each KEM, and primitives that trust them all.
struct Parties {
    pkis: [Pki; 3],
    connection: Connection,
}

impl Parties {
    fn new() -> Self {
        let pkis = Kem::ML_KEM.map(|kem| {
            let (issuer, seed) = (SignatureAlgorithm::MlDsa44, [position(kem) as u8; 32]);
            Pki::generate(
                SERVER_NAME,
                KemAlgorithm::of(kem).unwrap(),
                issuer,
                SystemTime::now(),
                &seed,
            )
            .unwrap()
        });
        let roots = TrustAnchors::from_der(&pkis.each_ref().map(|pki| pki.ca.clone())).unwrap();
        let connection = ClientConfig::new(SERVER_NAME, roots).connect().unwrap();
        Self { pkis, connection }
    }

    fn p(&self) -> &P {
        self.connection.primitives()
    }

    /// On bytes, what a list lacks is a number that the specification does not know.
    fn encode(&self, mut message: Message<P>) -> Vec<u8> {
        let stand_in: &[u8] = match &mut message {
            Message::ClientHello(hello)
                if hello.pdk.as_ref().is_some_and(|it| it.suite.is_none()) =>
            {
                hello.suites.insert(0, Suite::ChaCha20Poly1305);
                &[0x13, 0x03, 0x13]
            }
            Message::CertificateRequest { kems, .. } if kems.is_empty() => {
                kems.push(Kem::MlKem1024);
                &[0xfe, 0x35]
            }
            _ => return self.p().encode(&message).unwrap(),
        };
        let mut bytes = self.p().encode(&message).unwrap();
        let place = bytes.windows(stand_in.len()).position(|it| it == stand_in);
        bytes[place.unwrap() + 1] = 0x7f;
        bytes
    }
}

fn position(kem: Kem) -> usize {
    Kem::ML_KEM.iter().position(|&one| one == kem).unwrap()
}

fn named<T: Fields<Term>>(name: &str) -> T {
    from_term(Term::constant(name)).unwrap()
}

/// Whose key a variable stands for.
fn owner(key: Term) -> Role {
    match key.node() {
        Node::Variable(Variable { stem: "pk_C", .. }) => Role::Client,
        _ => Role::Server,
    }
}

impl Real for Parties {
    fn value(&self, leaf: Term, _: &Run<'_>) -> Vec<u8> {
        match leaf.to_string() {
            name if name.starts_with("server_name") => SERVER_NAME.into(),
            name if name.starts_with("seed") => arbitrary(leaf, 64),
            _ => arbitrary(leaf, 32),
        }
    }

    fn apply(&self, function: Function, arguments: &[Term], run: &Run<'_>) -> Vec<u8> {
        let p = self.p();
        let secret = |term| Secret::new(&run.bytes(term));
        let pair = |kem, seed| p.generate(named(kem), &secret(seed)).unwrap();
        let share = |kem, key, coins| {
            p.encapsulate(named(kem), &run.bytes(key), &secret(coins))
                .unwrap()
        };
        let unless = |absent, term| (term != Term::constant(absent)).then_some(term);
        match (function, arguments) {
            (Function::SecretKey(_), &[seed]) => run.bytes(seed),
            (Function::PublicKey(kem), &[key]) => pair(kem, key).0,
            (Function::SharedSecret(kem), &[key, coins]) => {
                share(kem, key, coins).1.expose().into()
            }
            (Function::Ciphertext(kem), &[key, shared]) => share(kem, key, shared.arguments()[1]).0,
            (Function::Decapsulate(kem), &[key, ciphertext]) => {
                let shared = p.decapsulate(&pair(kem, key).1, &run.bytes(ciphertext));
                shared.unwrap().expose().into()
            }
            (Function::Certificate(kem), &[_, key]) => {
                let pki = &self.pkis[position(named(kem))];
                [&pki.client, &pki.server][owner(key) as usize].chain[0].clone()
            }
            (CERTIFIED_KEY, &[chain]) => {
                let role = owner(run.solved(chain).arguments()[1]);
                p.verify_chain(role, &vec![run.bytes(chain)].into())
                    .unwrap()
                    .key
            }
            (Function::CertificateHash, &[chain]) => {
                p.certificate_hash(&vec![run.bytes(chain)].into())
            }
            (Function::Digest(suite), [log]) => {
                let mut transcript = p.transcript(named(suite));
                (log.messages().into_iter())
                    .for_each(|it| p.absorb(&mut transcript, &run.bytes(it)));
                p.digest(&transcript)
            }
            (Function::Extract(suite), &[salt, input]) => {
                let [salt, input] = [salt, input].map(|it| unless("zero", it).map(secret));
                p.extract(named(suite), salt.as_ref(), input.as_ref())
                    .expose()
                    .into()
            }
            (Function::Expand(suite), &[key, label, context]) => {
                let (suite, Node::Label(label)) = (named(suite), label.node()) else {
                    panic!("{label} is no label");
                };
                let context = unless("empty", context).map_or(Vec::new(), |it| run.bytes(it));
                let length = Suite::hash_len(suite);
                let key =
                    expand_label::<Native>(suite, &secret(key), label.as_bytes(), &context, length);
                key.expose().into()
            }
            (Function::Hmac(suite), &[key, digest]) => {
                p.mac(named(suite), &secret(key), &run.bytes(digest))
            }
            (Function::Record(_), _) => {
                let part = run.part(
                    &<Message<P> as Fields<u8>>::KIND,
                    function.of(arguments.to_vec()),
                );
                self.encode(Message::from_part(part).unwrap())
            }
            _ => panic!("KEMTLS has no {function:?}"),
        }
    }
}

/// One thing that a run does: its step, what it is, and its bytes.
type Deed = (String, String, Vec<u8>);

fn traced_deeds(run: &Run<'_>) -> Vec<Deed> {
    let deeds = run.path.entries.iter().filter_map(|entry| {
        let (what, value) = match entry.event {
            Event::Receive { under, .. } => {
                (format!("read under {:?}", under.map(|it| it.name)), None)
            }
            Event::Send { message, under } => (
                format!("send under {:?}", under.map(|it| it.name)),
                Some(message),
            ),
            Event::Accept(stage) => {
                let key = stage.key;
                (
                    format!("accept {} {} {}", stage.number, key.name, key.suite),
                    Some(key.secret),
                )
            }
            Event::Report(FALL_BACK, ref early) => (format!("{FALL_BACK} {}", early[0]), None),
            Event::Report(name, ref values) => (name.to_owned(), values.first().copied()),
            _ => return None,
        };
        Some((
            entry.step.to_owned(),
            what,
            value.map_or(Vec::new(), |it| run.bytes(it)),
        ))
    });
    deeds.collect()
}

/// Feeds the path's messages to a role on bytes.
fn real_deeds<S>(
    run: &Run<'_>,
    start: impl FnOnce(&mut Vec<Action<P>>) -> Result<S, Error>,
    expects: impl Fn(&S) -> Option<Expectation>,
    step: impl Fn(S, &Vec<u8>, &mut Vec<Action<P>>) -> Result<S, Error>,
) -> (Vec<Deed>, Result<(), Error>) {
    let name = |key| format!("{key:?}");
    let (mut deeds, mut label, mut received) = (Vec::new(), None, run.received());
    let mut actions = Vec::new();
    let mut stepped = start(&mut actions);
    loop {
        let state = match stepped {
            Ok(next) => next,
            Err(error) => {
                assert!(actions.is_empty(), "a step that failed has left actions");
                return (deeds, Err(error.during(label)));
            }
        };
        for action in actions.drain(..) {
            let (what, bytes) = match action {
                Action::Step(step) => {
                    label = Some(step);
                    continue;
                }
                Action::Send { message, under, .. } => {
                    (format!("send under {:?}", under.map(name)), message)
                }
                Action::Accept(key) => (
                    format!("accept {} {:?} {:?}", key.stage, key.name, key.suite),
                    key.secret.expose().into(),
                ),
                Action::Resumption { .. } => continue,
                Action::Peer(chain) => (PEER.to_owned(), chain.concat()),
                Action::PeerFinished => (PEER_FINISHED.to_owned(), Vec::new()),
                Action::Exporter(secret) => (EXPORTER.to_owned(), secret.expose().into()),
                Action::FallBack { early_certificate } => (
                    format!("{FALL_BACK} {}", to_term(&early_certificate)),
                    Vec::new(),
                ),
            };
            deeds.push((format!("{:?}", label.unwrap()), what, bytes));
        }
        let Some(expected) = expects(&state) else {
            return (deeds, Ok(()));
        };
        label = Some(expected.step);
        let what = format!("read under {:?}", expected.under.map(name));
        deeds.push((format!("{:?}", expected.step), what, Vec::new()));
        let Some(message) = received.next() else {
            return (deeds, Err(Error::NotNow("the path has no more messages")));
        };
        stepped = step(state, &run.bytes(message), &mut actions);
    }
}

/// Terms give one reason for all messages that do not parse, and one for all bad chains.
fn ends_alike(path: &Path, result: Result<(), Error>) -> bool {
    let is_refused_whole = matches!(
        path.events().last(),
        Some(Event::Check(
            Check::Parse(_) | Check::Chain { .. },
            Outcome::Failed
        ))
    );
    match result {
        Ok(()) => path.is_complete(),
        Err(error) => is_refused_whole || path.ending == Ending::Abort(error.to_string()),
    }
}

/// A party's own chain and key, which it does not check against each other.
fn own_identity(kem: Kem) -> Identity<Terms> {
    let key = KemKey {
        kem: kemtls_symbolic::core::message::algorithm(&kem),
        key: Term::given("seed"),
    };
    let chain = Term::given("chain");
    Identity { chain, kem, key }
}

fn real_identity(parties: &Parties, run: &Run<'_>, own: &Identity<Terms>) -> Identity<P> {
    let seed = Secret::new(&run.bytes(own.key.key));
    Identity {
        chain: vec![run.bytes(own.chain)].into(),
        kem: own.kem,
        key: parties.p().generate(own.kem, &seed).unwrap().1,
    }
}

fn client_agrees(parties: &Parties, config: &client::Config<Terms>, path: &Path) -> bool {
    let run = &Evaluation::of(parties, path).unwrap();
    let real = client::Config {
        suites: config.suites.clone(),
        kems: config.kems.clone(),
        authentication: config.authentication.clone(),
        server_name: config.server_name.map(|name| run.bytes(name)),
        server_chain: config
            .server_chain
            .map(|chain| vec![run.bytes(chain)].into()),
        identity: (config.identity.as_ref()).map(|own| real_identity(parties, run, own)),
    };
    let drawn = |name: &str| run.bytes(Term::random(name));
    let seeds = (1..=config.kems.len()).map(|place| Secret::new(&drawn(&format!("seed_e{place}"))));
    let randomness = client::Randomness {
        nonce: drawn("client_nonce"),
        session_id: drawn("session_id"),
        seeds: seeds.collect(),
        pdk_coins: Secret::new(&drawn("coins_S_pdk")),
        coins: Secret::new(&drawn("coins_S")),
    };
    let p = parties.p();
    let step = |state, message: &_, out: &mut _| client::step(p, &real, state, message, out);
    let start = |out: &mut _| {
        client::start(p, &real, randomness, out).map_err(|it| it.during(Some(kemtls::Step::PC1)))
    };
    let (deeds, result) = real_deeds(run, start, client::State::expects, step);
    deeds == traced_deeds(run) && ends_alike(path, result)
}

fn server_agrees(parties: &Parties, config: &server::Config<Terms>, path: &Path) -> bool {
    let run = &Evaluation::of(parties, path).unwrap();
    let real = server::Config {
        suites: config.suites.clone(),
        kems: config.kems.clone(),
        identity: real_identity(parties, run, &config.identity),
        client_authentication: config.client_authentication,
        authentication: config.authentication.clone(),
    };
    let drawn = |name: &str| run.bytes(Term::random(name));
    let state = server::start(server::Randomness {
        nonce: drawn("server_nonce"),
        ephemeral_coins: Secret::new(&drawn("coins_e")),
        client_coins: Secret::new(&drawn("coins_C")),
    });
    let step =
        |state, message: &_, out: &mut _| server::step(parties.p(), &real, state, message, out);
    let (deeds, result) = real_deeds(run, |_| Ok(state), server::State::expects, step);
    deeds == traced_deeds(run) && ends_alike(path, result)
}

/// Checks the wanted paths of each party, and counts them.
fn check(setup: &Setup, wanted: fn(&Path) -> bool) -> usize {
    let (parties, mut count) = (Parties::new(), 0);
    for client in &setup.clients {
        let held = Variable {
            stem: "held_chain",
            number: 1,
        };
        let own = own_identity(client.algorithms.kems[0]);
        let config = client.config(Term::given("server_name"), held.into(), own);
        for path in trace_client(&config, &setup.inputs)
            .unwrap()
            .paths()
            .iter()
            .filter(|it| wanted(it))
        {
            assert!(
                client_agrees(&parties, &config, path),
                "{}\n{path}",
                client.name
            );
            count += 1;
        }
    }
    for server in &setup.servers {
        let config = server.config(own_identity(server.algorithms.kems[0]));
        for path in trace_server(&config, &setup.inputs)
            .unwrap()
            .paths()
            .iter()
            .filter(|it| wanted(it))
        {
            assert!(
                server_agrees(&parties, &config, path),
                "{}\n{path}",
                server.name
            );
            count += 1;
        }
    }
    count
}

#[test]
fn every_path_of_the_four_variants_is_the_run_on_bytes() {
    assert!(check(&configurations::variants(), |_| true) > 1000);
}

#[test]
fn every_completed_negotiation_is_the_run_on_bytes() {
    assert!(check(&configurations::negotiation(), Path::is_complete) > 100);
}

#[test]
fn a_path_with_another_label_or_without_a_check_is_not() {
    let (parties, setup) = (Parties::new(), configurations::variants());
    let config = setup.servers[0].config(own_identity(Kem::MlKem768));
    let paths = trace_server(&config, &setup.inputs).unwrap().paths();
    let path = paths.into_iter().find(Path::is_complete).unwrap();
    assert!(server_agrees(&parties, &config, &path));

    let mut relabelled = path.clone();
    let [old, new] = ["s ap traffic", "c ap traffic"].map(Term::label);
    for entry in &mut relabelled.entries {
        let relabel = &mut |part| if part == old { new } else { part };
        entry.event = entry.event.mapped(&mut |term| term.rewritten(relabel));
    }
    assert!(!server_agrees(&parties, &config, &relabelled));

    let mut unchecked = path;
    (unchecked.entries).retain(|entry| !matches!(entry.event, Event::Check(Check::Same(..), _)));
    assert!(!server_agrees(&parties, &config, &unchecked));
}
