//! Drives one role of a specification, and notes its actions.
//!
//! The specification hands out a step's actions only if the whole step succeeds. So each receive is
//! followed first by all checks and KEM operations of that step, and then by its actions. Those
//! have the label that the specification gives them. The rest has the label of the step that reads
//! the message: for a hello `S1` or `C2` in all variants, as its checks are what settles the variant.

use tls_spec::handshake::{Action, Expectation, KeyName};
use tls_spec::{Error, Fallible, Suite};

use super::{Handshake, Inputs, Terms};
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
/// The name of the resumption secret, as a stage's key.
pub const RESUMPTION: &str = "Rms";
/// The report that the server did not take the chain that the client holds, and the full handshake
/// follows. Its value says whether the client has sent a certificate that the server skips.
pub const FALL_BACK: &str = "fall_back";

/// How the name of the coins of an encapsulation begins.
pub(super) const COINS: &str = "coins_";

/// The refusals that no mutant can drop, because the step has nothing to go on with.
const UNAVOIDABLE: &[&str] = &[
    "this handshake message is out of order",
    "the client offers no suite that the server takes",
    "the client sent no key share that the server can use",
    "the server chose a KEM that was not offered",
    "the server sent no certificate",
];

/// All that a client with this configuration can do, on any messages within `inputs`.
pub fn trace_client<H: Handshake>(
    config: &H::ClientConfig,
    inputs: &Inputs,
) -> Result<Tree, TraceError> {
    explore(|tracer| Run::<H>::client(terms(tracer, inputs), config)?.on_unknown_messages())
}

/// All that a server with this configuration can do, on any messages within `inputs`.
pub fn trace_server<H: Handshake>(
    config: &H::ServerConfig,
    inputs: &Inputs,
) -> Result<Tree, TraceError> {
    explore(|tracer| Run::<H>::server(terms(tracer, inputs), config).on_unknown_messages())
}

fn terms(tracer: &Tracer, inputs: &Inputs) -> Terms {
    let (tracer, inputs) = (tracer.clone(), inputs.clone());
    Terms { tracer, inputs }
}

/// One run of one role.
pub(super) struct Run<'a, H: Handshake> {
    pub terms: Terms,
    /// The state, or the error that stopped the run.
    machine: Fallible<Machine<'a, H>, H>,
    step: H::Step,
    keys: Vec<(KeyName, Key)>,
    /// Each message that was sent or received, and the key it travelled under.
    messages: Vec<(Term, Option<KeyName>)>,
}

enum Machine<'a, H: Handshake> {
    Client(&'a H::ClientConfig, H::ClientState),
    Server(&'a H::ServerConfig, H::ServerState),
}

type Stepped<'a, H> = Fallible<(Machine<'a, H>, Vec<Action<H>>), H>;

impl<'a, H: Handshake> Machine<'a, H> {
    fn expects(&self) -> Option<Expectation<H::Step>> {
        match self {
            Self::Client(_, state) => H::client_expects(state),
            Self::Server(_, state) => H::server_expects(state),
        }
    }

    fn step(self, terms: &Terms, message: &Term) -> Stepped<'a, H> {
        let mut actions = Vec::new();
        let out = &mut actions;
        let next = match self {
            Self::Client(config, state) => {
                Self::Client(config, H::step_client(terms, config, state, message, out)?)
            }
            Self::Server(config, state) => {
                Self::Server(config, H::step_server(terms, config, state, message, out)?)
            }
        };
        Ok((next, actions))
    }
}

impl<'a, H: Handshake> Run<'a, H> {
    fn new(terms: Terms, step: H::Step) -> Self {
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
    pub fn client(terms: Terms, config: &'a H::ClientConfig) -> Result<Self, TraceError> {
        // A start that fails gives no label, and its check needs one all the same.
        let run = Self::new(terms, H::clients_first_step(config));
        let randomness = H::draw_for_client(config, &run.terms.tracer);
        let mut actions = Vec::new();
        let started = H::start_client(&run.terms, config, randomness, &mut actions)
            .map(|state| (Machine::Client(config, state), actions));
        run.after_step(started)
    }

    /// A server that waits for ClientHello.
    pub fn server(terms: Terms, config: &'a H::ServerConfig) -> Self {
        let run = Self::new(terms, H::SERVERS_FIRST_STEP);
        let state = H::start_server(H::draw_for_server(&run.terms.tracer));
        let machine = Ok(Machine::Server(config, state));
        Self { machine, ..run }
    }

    /// What the run waits for, or none once it has completed or aborted.
    pub fn expects(&self) -> Option<Expectation<H::Step>> {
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
    pub fn abort(self, error: Error<H::Step>) -> Self {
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
            let unavoidable = [UNAVOIDABLE, H::UNAVOIDABLE].concat();
            (self.terms.inputs.conditions).refused(tracer.step(), error, &unavoidable);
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

    fn begin(&mut self, step: H::Step) {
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

    fn after_step(mut self, stepped: Stepped<'a, H>) -> Result<Self, TraceError> {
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

    fn stage(&self, number: u8, name: &'static str, suite: Suite, secret: Term) -> Stage {
        let suite = algorithm(&suite);
        Stage {
            number,
            key: Key {
                name,
                suite,
                secret,
            },
            log: Term::log(self.messages.iter().map(|(message, _)| *message)),
        }
    }

    fn note(&mut self, action: Action<H>) -> Result<(), TraceError> {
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
            Action::Accept(key) => {
                let stage = self.stage(key.stage, key_name(key.name), key.suite, key.secret);
                self.keys.push((key.name, stage.key));
                Event::Accept(stage)
            }
            Action::Resumption {
                stage,
                suite,
                secret,
            } => Event::Accept(self.stage(stage, RESUMPTION, suite, secret)),
            Action::Peer(chain) => Event::report(PEER, [chain]),
            Action::PeerFinished => Event::report(PEER_FINISHED, []),
            Action::Exporter(secret) => Event::report(EXPORTER, [secret]),
            Action::FallBack { early_certificate } => {
                self.keys.retain(|(name, _)| *name != KeyName::Ets);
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
    use kemtls_spec::handshake::Step;

    use super::*;
    use crate::protocols::kemtls::Kemtls;

    #[test]
    fn a_key_must_be_accepted_before_it_is_used() {
        let run = Run::<Kemtls>::new(Terms::default(), Step::S3);
        let (step, name) = ("S3", "Chts");
        let missing = Err(TraceError::MissingKey { step, name });
        assert_eq!(run.key(Some(KeyName::Chts)), missing);
    }

    #[test]
    fn a_seed_is_no_coins() {
        let run = Run::<Kemtls>::new(Terms::default(), Step::C3);
        let (key, seed) = (Term::given("key"), Term::random("seed_e1"));
        run.terms.tracer.encapsulate("kem", key, seed);
        assert_eq!(run.require_fresh_coins(), Err(TraceError::StaleCoins("C3")));
    }
}
