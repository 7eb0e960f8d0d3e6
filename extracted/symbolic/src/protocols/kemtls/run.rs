//! Drives one role of the specification, and notes its actions.
//!
//! The specification hands out a step's actions only if the whole step succeeds. So each receive is
//! followed first by all checks and KEM operations of that step, and then by its actions. Those
//! have the label that the specification gives them. The rest has the label of the step that reads
//! the message: for a hello `S1` or `C2` in all variants, as its checks are what settles the variant.

use kemtls_spec::error::Error;
use kemtls_spec::handshake::{Action, Expectation, KeyName, Step, client, server};

use super::{Inputs, Terms};
use crate::core::message::{algorithm, to_term};
use crate::core::{
    Ending, Event, Key, Node, Stage, Term, TraceError, Tracer, Tree, explore, intern,
};

/// The report that a run took this chain as its peer's.
pub const PEER: &str = "take_peer";
/// The report that it found the peer's Finished right.
pub const PEER_FINISHED: &str = "peer_finished";
/// The report of the exporter secret.
pub const EXPORTER: &str = "export";
/// The report that it left the pre-distributed key for the full handshake, and dropped its stages
/// and its peer. Its value says whether the client has sent a certificate that the server skips.
pub const FALL_BACK: &str = "fall_back";

/// How the name of the coins of an encapsulation begins.
pub(super) const COINS: &str = "coins_";

/// The refusals that no mutant can drop, because the step has nothing to go on with.
const UNAVOIDABLE: &[&str] = &[
    "this handshake message is out of order",
    "the client offers no suite that the server takes",
    "the client sent no key share that the server can use",
    "the client sent no certificate",
    "the server chose a KEM that was not offered",
    "the server took a pre-distributed key that was not offered",
    "the server sent no certificate",
];

/// All that a client with this configuration can do, on any messages within `inputs`.
pub fn trace_client(config: &client::Config<Terms>, inputs: &Inputs) -> Result<Tree, TraceError> {
    explore(|tracer| Run::client(terms(tracer, inputs), config)?.on_unknown_messages())
}

/// All that a server with this configuration can do, on any messages within `inputs`.
pub fn trace_server(config: &server::Config<Terms>, inputs: &Inputs) -> Result<Tree, TraceError> {
    explore(|tracer| Run::server(terms(tracer, inputs), config).on_unknown_messages())
}

fn terms(tracer: &Tracer, inputs: &Inputs) -> Terms {
    let (tracer, inputs) = (tracer.clone(), inputs.clone());
    Terms { tracer, inputs }
}

/// One run of one role.
pub(super) struct Run<'a> {
    pub terms: Terms,
    /// The state, or the error that stopped the run.
    machine: Result<Machine<'a>, Error>,
    step: Step,
    keys: Vec<(KeyName, Key)>,
    /// Each message that was sent or received, and the key it travelled under.
    messages: Vec<(Term, Option<KeyName>)>,
}

enum Machine<'a> {
    Client(&'a client::Config<Terms>, client::State<Terms>),
    Server(&'a server::Config<Terms>, server::State<Terms>),
}

type Stepped<'a> = Result<(Machine<'a>, Vec<Action<Terms>>), Error>;

impl<'a> Machine<'a> {
    fn expects(&self) -> Option<Expectation> {
        match self {
            Self::Client(_, state) => state.expects(),
            Self::Server(_, state) => state.expects(),
        }
    }

    fn step(self, terms: &Terms, message: &Term) -> Stepped<'a> {
        let mut actions = Vec::new();
        let out = &mut actions;
        let next = match self {
            Self::Client(config, state) => {
                Self::Client(config, client::step(terms, config, state, message, out)?)
            }
            Self::Server(config, state) => {
                Self::Server(config, server::step(terms, config, state, message, out)?)
            }
        };
        Ok((next, actions))
    }
}

impl<'a> Run<'a> {
    fn new(terms: Terms, step: Step) -> Self {
        terms.tracer.begin(step);
        terms.inputs.conditions.begin_step();
        Self {
            terms,
            machine: Err(Error::NotNow("the run has not started")),
            step,
            keys: Vec::new(),
            messages: Vec::new(),
        }
    }

    /// A client that has sent its first flight.
    pub fn client(terms: Terms, config: &'a client::Config<Terms>) -> Result<Self, TraceError> {
        // A start that fails gives no label, and its check needs one all the same.
        let pdk = config.server_chain.is_some();
        let run = Self::new(terms, if pdk { Step::PC1 } else { Step::C1 });
        let tracer = &run.terms.tracer;
        let seeds = (1..=config.kems.len()).map(|place| tracer.draw(format!("seed_e{place}")));
        let randomness = client::Randomness {
            nonce: tracer.draw("client_nonce"),
            session_id: tracer.draw("session_id"),
            seeds: seeds.collect(),
            pdk_coins: tracer.draw("coins_S_pdk"),
            coins: tracer.draw("coins_S"),
        };
        let mut actions = Vec::new();
        let started = client::start(&run.terms, config, randomness, &mut actions)
            .map(|state| (Machine::Client(config, state), actions));
        run.after_step(started)
    }

    /// A server that waits for ClientHello.
    pub fn server(terms: Terms, config: &'a server::Config<Terms>) -> Self {
        let run = Self::new(terms, Step::S1);
        let tracer = &run.terms.tracer;
        let state = server::start(server::Randomness {
            nonce: tracer.draw("server_nonce"),
            ephemeral_coins: tracer.draw("coins_e"),
            client_coins: tracer.draw("coins_C"),
        });
        let machine = Ok(Machine::Server(config, state));
        Self { machine, ..run }
    }

    /// What the run waits for, or none once it has completed or aborted.
    pub fn expects(&self) -> Option<Expectation> {
        self.machine.as_ref().ok()?.expects()
    }

    /// The key that the next message must come under.
    pub fn expected_key(&self) -> Result<Option<Key>, TraceError> {
        self.key(self.expects().and_then(|expected| expected.under))
    }

    /// Hands the run a message that came under the expected key. A run that has ended ignores it.
    pub fn receive(mut self, message: Term) -> Result<Self, TraceError> {
        let Some(expected) = self.expects() else {
            return Ok(self);
        };
        self.begin(expected.step);
        self.terms.inputs.conditions.begin_step();
        self.messages.push((message, expected.under));
        self.terms.tracer.receive(message, self.expected_key()?)?;
        let machine = std::mem::replace(&mut self.machine, Err(Error::NotNow("a step failed")));
        let stepped = machine.and_then(|machine| machine.step(&self.terms, &message));
        self.after_step(stepped)
    }

    /// Stops the run, unless it has aborted already.
    pub fn abort(self, error: Error) -> Self {
        let error = error.during(self.expects().map(|expected| expected.step));
        let machine = self.machine.and(Err(error));
        Self { machine, ..self }
    }

    /// Where the run stands.
    pub fn ending(&self) -> Ending {
        match self.machine.as_ref().map(Machine::expects) {
            Ok(None) => Ending::Complete,
            Ok(Some(expected)) => Ending::Waiting(intern(format!("{:?}", expected.step))),
            Err(error) => Ending::Abort(error.to_string()),
        }
    }

    fn on_unknown_messages(mut self) -> Result<Ending, TraceError> {
        while self.expects().is_some() {
            let message = self.terms.tracer.variable("received");
            self = self.receive(message)?;
        }
        self.require_fresh_coins()?;
        let (ending, tracer) = (self.ending(), &self.terms.tracer);
        if let Ending::Abort(error) = &ending
            && !tracer.has_just_failed()
        {
            (self.terms.inputs.conditions).refused(tracer.step(), error, UNAVOIDABLE);
        }
        Ok(ending)
    }

    /// The models draw each shared secret anew, so its coins must be drawn for that alone.
    fn require_fresh_coins(&self) -> Result<(), TraceError> {
        for entry in self.terms.tracer.path(self.ending())?.entries {
            if let Event::Encapsulate(share) = entry.event
                && !matches!(share.secret.arguments()[1].node(), Node::Random(name) if name.starts_with(COINS))
            {
                return Err(TraceError::StaleCoins(entry.step));
            }
        }
        Ok(())
    }

    fn begin(&mut self, step: Step) {
        self.step = step;
        self.terms.tracer.begin(step);
    }

    fn key(&self, name: Option<KeyName>) -> Result<Option<Key>, TraceError> {
        let key = name.map(|name| {
            let held = self.keys.iter().rfind(|(own, _)| *own == name);
            held.map(|(_, key)| *key)
                .ok_or_else(|| TraceError::MissingKey {
                    step: self.terms.tracer.step(),
                    name: key_name(name),
                })
        });
        key.transpose()
    }

    fn after_step(mut self, stepped: Stepped<'a>) -> Result<Self, TraceError> {
        self.machine = match stepped {
            Ok((machine, actions)) => {
                actions
                    .into_iter()
                    .try_for_each(|action| self.note(action))?;
                Ok(machine)
            }
            Err(error) => Err(error.during(Some(self.step))),
        };
        Ok(self)
    }

    fn note(&mut self, action: Action<Terms>) -> Result<(), TraceError> {
        let event = match action {
            Action::Step(step) => {
                self.begin(step);
                return Ok(());
            }
            Action::Send { message, under, .. } => {
                self.messages.push((message, under));
                let under = self.key(under)?;
                Event::Send { message, under }
            }
            Action::Accept(accepted) => {
                let key = Key {
                    name: key_name(accepted.name),
                    suite: algorithm(&accepted.suite),
                    secret: accepted.secret,
                };
                self.keys.push((accepted.name, key));
                Event::Accept(Stage {
                    number: accepted.stage,
                    key,
                    log: Term::log(self.messages.iter().map(|(message, _)| *message)),
                })
            }
            Action::Resumption { .. } => return Ok(()),
            Action::Peer(chain) => Event::report(PEER, [chain]),
            Action::PeerFinished => Event::report(PEER_FINISHED, []),
            Action::Exporter(secret) => Event::report(EXPORTER, [secret]),
            Action::FallBack { early_certificate } => {
                self.keys.clear();
                (self.messages).retain(|(_, under)| *under != Some(KeyName::Ets));
                Event::report(FALL_BACK, [to_term(&early_certificate)])
            }
        };
        self.terms.tracer.note(event);
        Ok(())
    }
}

fn key_name(name: KeyName) -> &'static str {
    intern(format!("{name:?}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_must_be_accepted_before_it_is_used() {
        let run = Run::new(Terms::default(), Step::S3);
        let (step, name) = ("S3", "Chts");
        let missing = Err(TraceError::MissingKey { step, name });
        assert_eq!(run.key(Some(KeyName::Chts)), missing);
    }

    #[test]
    fn a_seed_is_no_coins() {
        let run = Run::new(Terms::default(), Step::C3);
        let (key, seed) = (Term::given("key"), Term::random("seed_e1"));
        run.terms.tracer.encapsulate("kem", key, seed);
        assert_eq!(run.require_fresh_coins(), Err(TraceError::StaleCoins("C3")));
    }
}
