//! Drives one side of the specification, and reports what the claims need to know of it.
//!
//! A run's sid is the messages up to the client's Finished, as they were sent and received. It does
//! not come from the transcript, which would hide one that it leaves out.

use bcns15_spec::Error;
use bcns15_spec::handshake::{Action, CertifiedKey, Expectation, Keys, Role, Step, client, server};

use super::configurations::{kept_secret, server_name, signing_key};
use super::{Party, Terms};
use crate::core::message::algorithm;
use crate::core::mutation::Conditions;
use crate::core::{Ending, Event, Function, Key, Path, Term, TraceError, Tree, explore, intern};

/// The report of a new secret of ring-LWE or of ECDH: which of the two, and the secret.
pub(super) const EPHEMERAL: &str = "Ephemeral";
/// The report that a server has used its s: s, the hint that it was given, and the key.
pub const DECAPSULATED: &str = "Decapsulated";
/// The report of the sid and the master secret of a run that accepts.
pub const SESSION: &str = "Session";
/// The report that a client has sent its Finished: its place, its offer, and the sid.
pub(super) const ANSWERS: &str = "Answers";
/// The report that a client accepts: its place, its offer, the server, the sid and the write keys.
pub const CLIENT_ACCEPTS: &str = "ClientAccepts";
/// The report that a server accepts: its name, the sid and the write keys.
pub const SERVER_ACCEPTS: &str = "ServerAccepts";

/// The reports that the attacker's rules read. All others are for the claims.
pub(super) const FOR_THE_ATTACKER: &[&str] = &[EPHEMERAL, DECAPSULATED, SESSION];
pub(super) const FOR_THE_CLAIMS: &[&str] = &[
    ANSWERS,
    CLIENT_ACCEPTS,
    SERVER_ACCEPTS,
    "ClientKey",
    "ServerKey",
];

/// The refusals that no mutant can drop, because the step has nothing to go on with.
const UNAVOIDABLE: &[&str] = &["this handshake message is out of order"];

/// All that a party can do, on any messages.
pub fn trace(party: Party) -> Result<Tree, TraceError> {
    trace_under(party, &Conditions::default(), false)
}

/// The same, under these conditions. A server that `reuses` its s has one for all of its runs.
pub(super) fn trace_under(
    party: Party,
    conditions: &Conditions,
    reuses: bool,
) -> Result<Tree, TraceError> {
    explore(|tracer| {
        let (tracer, conditions) = (tracer.clone(), conditions.clone());
        let mut run = Run::start(Terms { tracer, conditions }, party, reuses)?;
        while run.expects().is_some() {
            run.receive(run.p.tracer.variable("received"))?;
        }
        let (ending, Terms { tracer, conditions }) = (run.ending(), run.p);
        match &ending {
            Ending::Abort(error) if !tracer.has_just_failed() => {
                conditions.refused(tracer.step(), error, UNAVOIDABLE);
            }
            _ => {}
        }
        Ok(ending)
    })
}

/// Runs a client and a server against each other, until neither has more to send.
pub fn honest_run(parties: [Party; 2]) -> Result<[Path; 2], TraceError> {
    let [client, server] = parties.map(|it| Run::start(Terms::default(), it, false));
    let mut runs = [client?, server?];
    while let Some(sender) = runs.iter().position(|it| !it.unsent.is_empty()) {
        for message in std::mem::take(&mut runs[sender].unsent) {
            runs[1 - sender].receive(message)?;
        }
    }
    let [client, server] = runs.map(|it| it.p.tracer.path(it.ending()));
    Ok([client?, server?])
}

enum Machine {
    Client(client::Config<Terms>, client::State<Terms>),
    Server(server::Config<Terms>, server::State<Terms>),
}

/// One run of either side.
struct Run {
    p: Terms,
    party: Party,
    /// The state, or the error that stopped the run.
    machine: Result<Machine, Error>,
    keys: Option<Keys<Term>>,
    sid: Term,
    /// Whether the client's Finished has passed, which ends the sid.
    has_sid: bool,
    /// What it has sent, until a peer takes that.
    unsent: Vec<Term>,
}

impl Run {
    fn start(p: Terms, party: Party, reuses: bool) -> Result<Self, TraceError> {
        let (settings, mut actions) = (party.settings(), Vec::new());
        let draw = |names: [&str; 3]| names.map(|name| p.tracer.draw(name));
        p.conditions.begin_step();
        let machine = if let Party::Server(_, scheme) = party {
            p.tracer.begin(Step::S1);
            let [nonce, mut ring, ecdh] = draw(["r_S", "s_S", "x_S"]);
            if reuses {
                ring = kept_secret();
            }
            let key = Function::PublicKey(algorithm(&scheme)).of([signing_key()]);
            let config = server::Config {
                settings,
                chain: Function::Certificate(algorithm(&scheme)).of([server_name(), key]),
                scheme,
                key: CertifiedKey { scheme, key },
            };
            let state = server::start(server::Randomness { nonce, ring, ecdh });
            Ok(Machine::Server(config, state))
        } else {
            p.tracer.begin(Step::C1);
            let [nonce, ring, ecdh] = draw(["r_C", "coins", "x_C"]);
            let config = client::Config {
                settings,
                server_name: Some(server_name()),
            };
            let randomness = client::Randomness { nonce, ring, ecdh };
            client::start(&p, &config, randomness, &mut actions)
                .map(|state| Machine::Client(config, state))
        };
        let mut run = Self {
            p,
            party,
            machine,
            keys: None,
            sid: Term::log([]),
            has_sid: false,
            unsent: Vec::new(),
        };
        actions.into_iter().try_for_each(|it| run.note(it))?;
        Ok(run)
    }

    fn expects(&self) -> Option<Expectation> {
        match self.machine.as_ref().ok()? {
            Machine::Client(_, state) => state.expects(),
            Machine::Server(_, state) => state.expects(),
        }
    }

    fn ending(&self) -> Ending {
        match (&self.machine, self.expects()) {
            (Err(error), _) => Ending::Abort(error.to_string()),
            (_, Some(expected)) => Ending::Waiting(intern(format!("{:?}", expected.step))),
            (_, None) => Ending::Complete,
        }
    }

    /// Hands the run a message that came under the expected key. A run that has ended ignores it.
    fn receive(&mut self, message: Term) -> Result<(), TraceError> {
        let Some(Expectation { step, under }) = self.expects() else {
            return Ok(());
        };
        self.p.tracer.begin(step);
        self.p.conditions.begin_step();
        self.p.tracer.receive(message, self.write_key(under)?)?;
        self.log(message, step == Step::S3);
        let (p, mut actions) = (&self.p, Vec::new());
        let machine = std::mem::replace(&mut self.machine, Err(Error::NotNow("a step failed")));
        self.machine = machine.and_then(|machine| match machine {
            Machine::Client(config, state) => {
                let state = client::step(p, &config, state, &message, &mut actions)?;
                Ok(Machine::Client(config, state))
            }
            Machine::Server(config, state) => {
                let state = server::step(p, &config, state, &message, &mut actions)?;
                Ok(Machine::Server(config, state))
            }
        });
        actions.into_iter().try_for_each(|it| self.note(it))
    }

    fn log(&mut self, message: Term, is_last: bool) {
        if !self.has_sid {
            (self.sid, self.has_sid) = (self.sid.append(message), is_last);
        }
    }

    fn keys(&self, name: &'static str) -> Result<&Keys<Term>, TraceError> {
        let step = self.p.tracer.step();
        (self.keys.as_ref()).ok_or(TraceError::MissingKey { step, name })
    }

    fn write_key(&self, writer: Option<Role>) -> Result<Option<Key>, TraceError> {
        let (name, secret) = match writer {
            None => return Ok(None),
            Some(Role::Client) => ("client_write", self.keys("client_write")?.client_write),
            Some(Role::Server) => ("server_write", self.keys("server_write")?.server_write),
        };
        let suite = "gcm";
        Ok(Some(Key {
            name,
            suite,
            secret,
        }))
    }

    fn report(&self, name: &str, parts: &[&[Term]]) {
        self.p.tracer.note(Event::report(name, parts.concat()));
    }

    fn note(&mut self, action: Action<Terms>) -> Result<(), TraceError> {
        let words = self.party.words();
        let setting = words.map(|it| Term::constant(it.to_lowercase()));
        match action {
            Action::Step(step) => self.p.tracer.begin(step),
            Action::Send { message, under, .. } => {
                let under = self.write_key(under)?;
                self.p.tracer.note(Event::Send { message, under });
                self.unsent.push(message);
                let is_last =
                    self.party.side() == Role::Client && message.kind() == Some("Finished");
                self.log(message, is_last);
                if is_last {
                    self.report(ANSWERS, &[&setting, &[self.sid]]);
                }
            }
            Action::Derive(keys) => self.keys = Some(keys),
            // The claims are about the server that the client meant, whichever chain it took.
            Action::Peer(_) => {}
            Action::Accept => {
                let (keys, run) = (self.keys("master")?, [server_name(), self.sid]);
                let both = [keys.client_write, keys.server_write];
                let (accepts, holds, setting) = match self.party.side() {
                    Role::Client => (CLIENT_ACCEPTS, "ClientKey", &setting[..]),
                    Role::Server => (SERVER_ACCEPTS, "ServerKey", &[][..]),
                };
                self.report(accepts, &[setting, &run, &both]);
                (both.iter()).for_each(|&key| self.report(holds, &[setting, &run, &[key]]));
                self.report(SESSION, &[&[self.sid, keys.master]]);
            }
        }
        Ok(())
    }
}
