//! Any handshake over TLS 1.3's records, with ML-KEM and SHA-2.

use std::fmt::Debug;

use kemtls::spec::bytes::{Bytes, SharedChain, expand_label};
use kemtls::spec::tls::handshake::{Action, Expectation, Vocabulary};
use kemtls::spec::tls::{Error, Fallible, Operations, Roles};
use kemtls::{Native, Role, Secret, Suite};
use kemtls_symbolic::core::message::to_term;
use kemtls_symbolic::core::{Check, Ending, Event, Function, Node, Outcome, Path, Term, Variable};
use kemtls_symbolic::protocols::tls::backend::named;
use kemtls_symbolic::protocols::tls::configurations::{
    Algorithms, ClientSettings, ServerSettings, Setup,
};
use kemtls_symbolic::protocols::tls::{
    Credential, EXPORTER, FALL_BACK, Handshake, PEER, PEER_FINISHED, RESUMPTION, SecretKey,
    trace_client, trace_server,
};

use crate::evaluation::{Evaluation, Real, arbitrary};

pub type P = Bytes<Native>;
pub type Run<'a, H> = Evaluation<'a, Parties<H>>;
type Client<R> = (<R as Roles>::ClientConfig, <R as Roles>::ClientRandomness);
type Server<R> = (<R as Roles>::ServerConfig, <R as Roles>::ServerRandomness);

pub const SERVER_NAME: &str = "server.example";

/// A handshake on terms, and the same on bytes.
pub trait OnBytes: Handshake {
    type Real: Roles<Primitives = P>
        + Vocabulary<Step = Self::Step, Value = Vec<u8>, Secret = Secret, Chain = SharedChain>;
    /// Its certificates, and whatever holds primitives that trust them.
    type Pki;

    fn pki() -> Self::Pki;
    fn primitives(pki: &Self::Pki) -> &P;
    /// The functions of its own: those of messages, chains and signatures.
    fn apply(
        pki: &Self::Pki,
        function: Function,
        arguments: &[Term],
        run: &Run<'_, Self>,
    ) -> Vec<u8>;
    fn real_client(
        pki: &Self::Pki,
        settings: &ClientSettings,
        run: &Run<'_, Self>,
    ) -> Client<Self::Real>;
    fn real_server(
        pki: &Self::Pki,
        settings: &ServerSettings,
        run: &Run<'_, Self>,
    ) -> Server<Self::Real>;
}

pub struct Parties<H: OnBytes>(H::Pki);

/// Whose key a variable stands for.
pub fn owner(key: Term) -> Role {
    match key.node() {
        Node::Variable(Variable { stem: "pk_C", .. }) => Role::Client,
        _ => Role::Server,
    }
}

impl<H: OnBytes> Run<'_, H> {
    pub fn drawn(&self, name: &str) -> Vec<u8> {
        self.bytes(Term::random(name))
    }

    pub fn secret(&self, name: &str) -> Secret {
        Secret::new(&self.drawn(name))
    }

    /// The seed of each ephemeral key.
    pub fn seeds(&self, algorithms: Algorithms) -> Vec<Secret> {
        let places = 1..=algorithms.kems.len();
        Vec::from_iter(places.map(|place| self.secret(&format!("seed_e{place}"))))
    }

    pub fn chain(&self, chain: Term) -> SharedChain {
        vec![self.bytes(chain)].into()
    }
}

impl<H: OnBytes> Real for Parties<H> {
    fn value(&self, leaf: Term, _: &Run<'_, H>) -> Vec<u8> {
        match leaf.to_string() {
            name if name.starts_with("server_name") => SERVER_NAME.into(),
            name if name.starts_with("seed") => arbitrary(leaf, 64),
            _ => arbitrary(leaf, 32),
        }
    }

    fn apply(&self, function: Function, arguments: &[Term], run: &Run<'_, H>) -> Vec<u8> {
        let p = H::primitives(&self.0);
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
            _ => H::apply(&self.0, function, arguments, run),
        }
    }
}

/// One thing that a run does: its step, what it is, and its bytes.
type Deed = (String, String, Vec<u8>);

fn traced_deeds<H: OnBytes>(run: &Run<'_, H>) -> Vec<Deed> {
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
fn real_deeds<H: OnBytes, S>(
    run: &Run<'_, H>,
    start: impl FnOnce(&mut Vec<Action<H::Real>>) -> Fallible<S, H>,
    expects: impl Fn(&S) -> Option<Expectation<H::Step>>,
    step: impl Fn(S, &Vec<u8>, &mut Vec<Action<H::Real>>) -> Fallible<S, H>,
) -> (Vec<Deed>, Fallible<(), H>) {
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
                Action::Resumption {
                    stage,
                    suite,
                    secret,
                } => (
                    format!("accept {stage} {RESUMPTION} {suite:?}"),
                    secret.expose().into(),
                ),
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
fn ends_alike(path: &Path, result: Result<(), Error<impl Debug>>) -> bool {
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
fn own<H: Handshake>(algorithms: Algorithms) -> Credential {
    let (algorithm, key) = (H::certified(algorithms)[0], Term::given("seed"));
    Credential {
        chain: Term::given("chain"),
        key: SecretKey { algorithm, key },
    }
}

impl<H: OnBytes> Parties<H> {
    fn client_agrees(&self, settings: &ClientSettings, path: &Path) -> bool {
        let (run, p) = (&Evaluation::of(self, path).unwrap(), H::primitives(&self.0));
        let (config, randomness) = H::real_client(&self.0, settings, run);
        let first = H::clients_first_step(&H::client(settings));
        let start = |out: &mut _| {
            H::Real::start_client(p, &config, randomness, out).map_err(|it| it.during(Some(first)))
        };
        let step =
            |state, message: &_, out: &mut _| H::Real::step_client(p, &config, state, message, out);
        let (deeds, result) = real_deeds(run, start, H::Real::client_expects, step);
        deeds == traced_deeds(run) && ends_alike(path, result)
    }

    fn server_agrees(&self, settings: &ServerSettings, path: &Path) -> bool {
        let (run, p) = (&Evaluation::of(self, path).unwrap(), H::primitives(&self.0));
        let (config, randomness) = H::real_server(&self.0, settings, run);
        let start = |_: &mut _| Ok(H::Real::start_server(randomness));
        let step =
            |state, message: &_, out: &mut _| H::Real::step_server(p, &config, state, message, out);
        let (deeds, result) = real_deeds(run, start, H::Real::server_expects, step);
        deeds == traced_deeds(run) && ends_alike(path, result)
    }
}

/// Checks the wanted paths of each party, and counts them.
pub fn check<H: OnBytes>(setup: &Setup, wanted: fn(&Path) -> bool) -> usize {
    let (parties, mut count) = (Parties::<H>(H::pki()), 0);
    for client in &setup.clients {
        let (stem, number) = ("held_chain", 1);
        let held = Variable { stem, number }.into();
        let settings = client.with(
            Term::given("server_name"),
            held,
            own::<H>(client.algorithms),
        );
        let tree = trace_client::<H>(&H::client(&settings), &setup.inputs).unwrap();
        for path in tree.paths().into_iter().filter(wanted) {
            assert!(
                parties.client_agrees(&settings, &path),
                "{}\n{path}",
                client.name
            );
            count += 1;
        }
    }
    for server in &setup.servers {
        let settings = server.with(own::<H>(server.algorithms));
        let tree = trace_server::<H>(&H::server(&settings), &setup.inputs).unwrap();
        for path in tree.paths().into_iter().filter(wanted) {
            assert!(
                parties.server_agrees(&settings, &path),
                "{}\n{path}",
                server.name
            );
            count += 1;
        }
    }
    count
}

/// A server's path no longer agrees if one label takes the place of another, or it lacks its checks.
pub fn notices_changes<H: OnBytes>(setup: &Setup, labels: [&'static str; 2]) {
    let (parties, server) = (Parties::<H>(H::pki()), &setup.servers[0]);
    let settings = server.with(own::<H>(server.algorithms));
    let tree = trace_server::<H>(&H::server(&settings), &setup.inputs).unwrap();
    let path = tree.paths().into_iter().find(Path::is_complete).unwrap();
    assert!(parties.server_agrees(&settings, &path));

    let mut relabelled = path.clone();
    let [old, new] = labels.map(Term::label);
    for entry in &mut relabelled.entries {
        let relabel = &mut |part| if part == old { new } else { part };
        entry.event = entry.event.mapped(&mut |term| term.rewritten(relabel));
    }
    assert!(!parties.server_agrees(&settings, &relabelled));

    let mut unchecked = path;
    (unchecked.entries).retain(|entry| !matches!(entry.event, Event::Check(Check::Same(..), _)));
    assert!(!parties.server_agrees(&settings, &unchecked));
}
