//! Drives one role of the specification, and writes down its path.

use kemtls_spec::error::Error;
use kemtls_spec::handshake::{Action, Expectation, KeyName, Role, Step, client, server};

use crate::{
    Encapsulation, Ending, Entry, Event, Key, Name, Path, Sid, Stage, Term, Terms, TraceError,
};

/// The most messages that a run may read. The longest handshake has a client read six.
const MAX_RECEIVES: usize = 12;

/// One run of one role.
pub(crate) struct Run<'a> {
    terms: &'a Terms,
    /// The state, or the error that stopped the run.
    machine: Result<Machine<'a>, Error>,
    log: Log,
}

enum Machine<'a> {
    Client(&'a client::Config<Terms>, client::State<Terms>),
    Server(&'a server::Config<Terms>, server::State<Terms>),
}

type Stepped<'a> = Result<(Machine<'a>, Vec<Action<Terms>>), Error>;

impl Machine<'_> {
    fn expects(&self) -> Option<Expectation> {
        match self {
            Self::Client(_, state) => state.expects(),
            Self::Server(_, state) => state.expects(),
        }
    }

    fn step(self, terms: &Terms, message: &Term) -> Result<(Self, Vec<Action<Terms>>), Error> {
        match self {
            Self::Client(config, state) => client::step(terms, config, state, message)
                .map(|(state, actions)| (Self::Client(config, state), actions)),
            Self::Server(config, state) => server::step(terms, config, state, message)
                .map(|(state, actions)| (Self::Server(config, state), actions)),
        }
    }
}

impl<'a> Run<'a> {
    /// A client that has sent its first flight.
    pub fn client(terms: &'a Terms, config: &'a client::Config<Terms>) -> Result<Self, TraceError> {
        let randomness = client::Randomness {
            nonce: Term::from(Name::Nonce(Role::Client)),
            session_id: Term::from(Name::SessionId),
            seeds: Vec::from_iter(
                (1..=config.kems.len()).map(|place| Name::EphemeralSeed(place).into()),
            ),
            pdk_coins: Name::Coins(Encapsulation::PreDistributed).into(),
            coins: Name::Coins(Encapsulation::Server).into(),
        };
        // A start that fails gives no label, and its check needs one all the same.
        let mut log = Log::new(if config.server_chain.is_some() {
            Step::PC1
        } else {
            Step::C1
        });
        log.push(Event::NewNonce(Name::Nonce(Role::Client).into()));
        log.push(Event::NewNonce(Name::SessionId.into()));
        let started = client::start(terms, config, randomness)
            .map(|(state, actions)| (Machine::Client(config, state), actions));
        Self::after_step(terms, log, started)
    }

    /// A server that waits for ClientHello.
    pub fn server(terms: &'a Terms, config: &'a server::Config<Terms>) -> Self {
        let state = server::start(server::Randomness {
            nonce: Term::from(Name::Nonce(Role::Server)),
            ephemeral_coins: Name::Coins(Encapsulation::Ephemeral).into(),
            client_coins: Name::Coins(Encapsulation::Client).into(),
        });
        let mut log = Log::new(Step::S1);
        log.push(Event::NewNonce(Name::Nonce(Role::Server).into()));
        Self {
            terms,
            machine: Ok(Machine::Server(config, state)),
            log,
        }
    }

    /// What the run waits for, or none once it has completed or aborted.
    pub fn expects(&self) -> Option<Expectation> {
        self.machine.as_ref().ok()?.expects()
    }

    /// The key that the next message must come under.
    pub fn expected_key(&self) -> Result<Option<Key>, TraceError> {
        self.expects().map_or(Ok(None), |expected| {
            self.log.key(expected.step, expected.under)
        })
    }

    /// Hands the run a message that came under the expected key. A run that has ended ignores it.
    pub fn receive(mut self, message: Term) -> Result<Self, TraceError> {
        let (expected, machine) = match (self.expects(), self.machine) {
            (Some(expected), Ok(machine)) => (expected, machine),
            (_, machine) => return Ok(Self { machine, ..self }),
        };
        self.log.receive(expected, &message)?;
        Self::after_step(self.terms, self.log, machine.step(self.terms, &message))
    }

    /// Stops the run, unless it has aborted already.
    pub fn abort(self, error: Error) -> Self {
        let error = error.during(self.expects().map(|expected| expected.step));
        Self {
            machine: self.machine.and(Err(error)),
            ..self
        }
    }

    /// The events so far.
    pub fn events(&self) -> impl Iterator<Item = &Event> {
        self.log.entries.iter().map(|entry| &entry.event)
    }

    /// The path, ended where the run stands.
    pub fn finish(self) -> Path {
        let ending = match self.machine.map(|machine| machine.expects()) {
            Ok(None) => Ending::Complete,
            Ok(Some(expected)) => Ending::Waiting(expected.step),
            Err(error) => Ending::Abort(error),
        };
        Path {
            entries: self.log.entries,
            ending,
        }
    }

    fn after_step(
        terms: &'a Terms,
        mut log: Log,
        stepped: Stepped<'a>,
    ) -> Result<Self, TraceError> {
        for event in terms.take_events() {
            log.primitive(event)?;
        }
        let machine = match stepped {
            Ok((machine, actions)) => {
                for action in actions {
                    log.action(action)?;
                }
                Ok(machine)
            }
            Err(error) => Err(error.during(Some(log.step))),
        };
        Ok(Self {
            terms,
            machine,
            log,
        })
    }
}

/// The entries of a run, and what the next ones are built from.
struct Log {
    entries: Vec<Entry>,
    step: Step,
    keys: Vec<Key>,
    /// Each message that was sent or received, and the key it travelled under.
    messages: Vec<(Term, Option<KeyName>)>,
    encapsulations: Vec<Encapsulation>,
    receives: usize,
}

impl Log {
    fn new(step: Step) -> Self {
        Self {
            entries: Vec::new(),
            step,
            keys: Vec::new(),
            messages: Vec::new(),
            encapsulations: Vec::new(),
            receives: 0,
        }
    }

    fn push(&mut self, event: Event) {
        self.entries.push(Entry {
            step: self.step,
            event,
        });
    }

    fn key(&self, step: Step, name: Option<KeyName>) -> Result<Option<Key>, TraceError> {
        name.map(|name| {
            let key = self.keys.iter().rfind(|key| key.name == name);
            key.cloned().ok_or(TraceError::MissingKey { step, name })
        })
        .transpose()
    }

    fn receive(&mut self, expected: Expectation, message: &Term) -> Result<(), TraceError> {
        if self.receives == MAX_RECEIVES {
            return Err(TraceError::Endless(expected.step, MAX_RECEIVES));
        }
        self.receives += 1;
        self.step = expected.step;
        self.messages.push((message.clone(), expected.under));
        let under = self.key(self.step, expected.under)?;
        self.push(Event::Receive {
            message: message.clone(),
            under,
        });
        Ok(())
    }

    /// Adds an event that the primitives noted.
    fn primitive(&mut self, event: Event) -> Result<(), TraceError> {
        if let Event::NewSecret(shared) = &event {
            let unused = shared
                .encapsulation()
                .filter(|which| !self.encapsulations.contains(which));
            self.encapsulations
                .push(unused.ok_or(TraceError::StaleCoins(self.step))?);
        }
        self.push(event);
        Ok(())
    }

    fn action(&mut self, action: Action<Terms>) -> Result<(), TraceError> {
        let event = match action {
            Action::Step(step) => {
                self.step = step;
                return Ok(());
            }
            Action::Send { message, under, .. } => {
                self.messages.push((message.clone(), under));
                Event::Send {
                    message,
                    under: self.key(self.step, under)?,
                }
            }
            Action::Accept(accepted) => {
                let key = Key {
                    name: accepted.name,
                    suite: accepted.suite,
                    secret: accepted.secret,
                };
                self.keys.push(key.clone());
                let messages = self
                    .messages
                    .iter()
                    .map(|(message, _)| message.clone())
                    .collect();
                let sid = Sid {
                    name: key.name,
                    messages,
                };
                Event::Accept(Stage {
                    number: accepted.stage,
                    key,
                    sid,
                })
            }
            Action::Peer(chain) => Event::Peer(chain),
            Action::PeerFinished => Event::PeerFinished,
            Action::Exporter(secret) => Event::Exporter(secret),
            Action::FallBack { early_certificate } => {
                self.keys.clear();
                self.messages
                    .retain(|(_, under)| *under != Some(KeyName::Ets));
                Event::FallBack { early_certificate }
            }
        };
        self.push(event);
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use kemtls_spec::algorithms::Kem;
    use kemtls_spec::handshake::Primitives;

    use super::*;

    fn encapsulate(log: &mut Log, key: &str, coins: Name) -> Result<(), TraceError> {
        let terms = Terms::default();
        terms
            .encapsulate(Kem::MlKem768, &Term::public(key), &coins.into())
            .unwrap();
        terms
            .take_events()
            .into_iter()
            .try_for_each(|event| log.primitive(event))
    }

    #[test]
    fn coins_serve_one_encapsulation() {
        let mut log = Log::new(Step::C3);
        let coins = Name::Coins(Encapsulation::Server);
        let stale = Err(TraceError::StaleCoins(Step::C3));
        assert_eq!(encapsulate(&mut log, "first", coins.clone()), Ok(()));
        assert_eq!(encapsulate(&mut log, "second", coins), stale);
        assert_eq!(
            encapsulate(&mut log, "third", Name::EphemeralSeed(1)),
            stale
        );
    }

    #[test]
    fn a_key_must_be_accepted_before_it_is_used() {
        let (step, name) = (Step::S3, KeyName::Chts);
        let received = Log::new(step).receive(
            Expectation {
                step,
                under: Some(name),
            },
            &Term::public("m"),
        );
        assert_eq!(received, Err(TraceError::MissingKey { step, name }));
    }

    #[test]
    fn a_run_that_reads_without_end_is_stopped() {
        let mut log = Log::new(Step::C3);
        let expected = Expectation {
            step: Step::C3,
            under: None,
        };
        let error =
            (0..=MAX_RECEIVES).find_map(|_| log.receive(expected, &Term::public("m")).err());
        assert_eq!(error, Some(TraceError::Endless(Step::C3, MAX_RECEIVES)));
    }
}
