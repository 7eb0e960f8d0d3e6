//! Reads a trace beside the client of any specification, and words what differs.

use std::collections::VecDeque;
use std::fmt::Debug;

use kemtls_spec::bytes::{Content, SharedChain};
use kemtls_spec::tls::handshake::{Action, Vocabulary};
use kemtls_spec::tls::{Error, Records};

use super::{Finding, Line, Report, Trace, key_log_label};
use crate::{Alert, KeyName, Role, Secret};

/// The labels of a handshake's steps, and how a trace of it is read.
pub trait Steps: Copy + Debug {
    /// Its records.
    type Records: Records;

    /// The client's first step.
    const FIRST: Self;
    /// The label of the exporter secret.
    const EXPORTER_LABEL: &str = "EXPORTER_SECRET";
    /// Whether a key log has its keys too.
    const LOGS_KEYS: bool = true;

    /// The label of a key.
    fn key_label(name: KeyName) -> &'static str {
        key_log_label(name)
    }

    /// The server's step at the other end of a client's.
    fn counterpart(self) -> Self;

    /// The step that derives the keys which go with this step's messages.
    fn deriving(self) -> Self {
        self
    }
}

pub enum Stop<S> {
    Wrong(Finding<S>),
    ClientHas(SharedChain),
}

pub struct Check<'a, S: Steps> {
    pub trace: &'a Trace,
    pub from_client: S::Records,
    pub from_server: S::Records,
    /// Client messages that had to be read before the specification sends them.
    read_ahead: VecDeque<Vec<u8>>,
    /// The sides whose hello has been read.
    greeted: Vec<Role>,
    pub knows_client: bool,
    /// The step of the specification's client.
    pub step: Option<S>,
    /// Whether the server takes the certificate that the client holds of it.
    pub held: bool,
    pub mutual: bool,
    pub derived: Vec<&'static str>,
    pub report: Report<S>,
}

impl<'a, S: Steps> Check<'a, S> {
    pub fn new(trace: &'a Trace) -> Self {
        let reader = |side| {
            let mut layer = S::Records::default();
            layer.framing().feed(&trace.stream(side));
            layer
        };
        Self {
            trace,
            from_client: reader(Role::Client),
            from_server: reader(Role::Server),
            read_ahead: VecDeque::new(),
            greeted: Vec::new(),
            knows_client: false,
            step: Some(S::FIRST),
            held: false,
            mutual: false,
            derived: Vec::new(),
            report: Report::default(),
        }
    }

    /// The report, given how the run ended.
    pub fn conclude(mut self, ended: Result<(), Stop<S>>) -> Report<S> {
        match ended {
            Err(Stop::Wrong(finding)) => self.report.findings.push(finding),
            _ => self.note_unchecked(),
        }
        self.report
    }

    /// Of server-only and mutual, and then both with a held certificate, the one that was run.
    pub fn variant(&self, variants: [&'static str; 4]) -> &'static str {
        variants[2 * usize::from(self.held) + usize::from(self.mutual)]
    }

    /// Names the variant of a complete handshake, and reads what follows it.
    pub fn finish(&mut self, variant: &'static str) -> Result<(), Stop<S>> {
        self.report.variant = Some(variant);
        self.step = None;
        self.read_to_end(Role::Client)?;
        self.read_to_end(Role::Server)
    }

    /// Holds the recorded client, and each recorded secret, to what the specification's client did.
    pub fn compare<V: Vocabulary<Step = S, Value = Vec<u8>, Secret = Secret>>(
        &mut self,
        actions: &mut Vec<Action<V>>,
    ) -> Result<(), Stop<S>> {
        for action in actions.drain(..) {
            match action {
                Action::Step(step) => self.step = Some(step),
                Action::Send {
                    kind,
                    message,
                    under,
                } => {
                    let recorded = match self.read_ahead.pop_front() {
                        Some(recorded) => recorded,
                        None => self.next_message(Role::Client, under)?,
                    };
                    if recorded != message {
                        let name = format!("{kind:?}");
                        return Err(Stop::Wrong(self.differs(
                            Role::Client,
                            &name,
                            &recorded,
                            &message,
                        )));
                    }
                    self.report.messages += 1;
                }
                Action::Accept(key) => {
                    self.compare_secret(S::key_label(key.name), &key.secret);
                    (self.layer(key.name.sender())).install(key.name, key.suite, &key.secret);
                }
                Action::Exporter(secret) => self.compare_secret(S::EXPORTER_LABEL, &secret),
                Action::Peer(_)
                | Action::PeerFinished
                | Action::Resumption { .. }
                | Action::FallBack { .. } => {}
            }
        }
        Ok(())
    }

    /// The client's next message, which the specification's client has yet to send.
    pub fn peek(&mut self, under: Option<KeyName>) -> Result<Vec<u8>, Stop<S>> {
        let message = self.next_message(Role::Client, under)?;
        self.read_ahead.push_back(message.clone());
        Ok(message)
    }

    fn compare_secret(&mut self, label: &'static str, right: &Secret) {
        self.derived.push(label);
        for line in &self.trace.lines {
            match line {
                Line::Secret(_, name, recorded)
                    if name == label && recorded.expose() == right.expose() =>
                {
                    self.report.secrets += 1
                }
                Line::Secret(side, name, recorded) if name == label => {
                    let mut finding = self.differs(*side, label, recorded.expose(), right.expose());
                    finding.step = finding.step.map(S::deriving);
                    self.report.findings.push(finding);
                }
                _ => {}
            }
        }
    }

    pub fn note_unchecked(&mut self) {
        for line in &self.trace.lines {
            if let Line::Secret(_, label, _) = line
                && !self.derived.contains(&label.as_str())
            {
                self.report.unchecked.push(label.clone());
            }
        }
    }

    pub fn layer(&mut self, side: Role) -> &mut S::Records {
        match side {
            Role::Client => &mut self.from_client,
            Role::Server => &mut self.from_server,
        }
    }

    pub fn next_message(&mut self, side: Role, under: Option<KeyName>) -> Result<Vec<u8>, Stop<S>> {
        let what = match under {
            Some(name) => format!("next message, under {},", S::key_label(name)),
            None if self.greeted.contains(&side) => "next message".to_owned(),
            None => "hello".to_owned(),
        };
        self.greeted.push(side);
        let cause = match self.layer(side).read(under) {
            Ok(Some(Content::Handshake(message))) => return Ok(message),
            Ok(Some(Content::Alert(alert))) => format!("is missing: it sent {alert}"),
            Ok(Some(Content::Data(_))) => "is missing: it sent application data".to_owned(),
            Ok(None) if self.layer(side).is_mid_message() => "is cut off".to_owned(),
            Ok(None) => "is missing".to_owned(),
            Err(error) => return Err(self.refused(side, &what, &error.into())),
        };
        Err(self.wrong(side, &what, cause))
    }

    /// Whole records after the handshake must open too. A recording may stop anywhere among them.
    pub fn read_to_end(&mut self, side: Role) -> Result<(), Stop<S>> {
        let key = side.application_key();
        loop {
            let read = match self.layer(side).read(Some(key)) {
                Ok(None | Some(Content::Alert(Alert::CLOSE_NOTIFY))) => return Ok(()),
                Ok(Some(Content::Alert(alert))) => {
                    return Err(self.wrong(side, "last record", format!("is the alert {alert}")));
                }
                Ok(Some(Content::Data(_))) => Ok(()),
                Ok(Some(Content::Handshake(message))) => {
                    self.layer(side).after_handshake(key, &message).map(drop)
                }
                Err(error) => Err(error),
            };
            read.map_err(|error| self.refused(side, "next record", &error.into()))?;
        }
    }

    pub fn finding(&self, side: Role, what: &str, cause: String) -> Finding<S> {
        let step = self.step.map(|step| {
            if side == Role::Server {
                step.counterpart()
            } else {
                step
            }
        });
        Finding {
            side,
            step,
            what: what.to_owned(),
            cause,
            values: None,
        }
    }

    /// The specification's client has refused a message of the server's.
    pub fn refused_message(&self, kind: Option<impl Debug>, error: &Error<S>) -> Stop<S> {
        let name = kind.map_or("message".to_owned(), |kind| format!("{kind:?}"));
        self.refused(Role::Server, &name, error)
    }

    pub fn wrong(&self, side: Role, what: &str, cause: String) -> Stop<S> {
        Stop::Wrong(self.finding(side, what, cause))
    }

    pub fn refused(&self, side: Role, what: &str, error: &Error<S>) -> Stop<S> {
        self.wrong(side, what, format!("is refused: {error}"))
    }

    pub fn differs(&self, side: Role, what: &str, recorded: &[u8], right: &[u8]) -> Finding<S> {
        let values = Some((recorded.to_vec(), right.to_vec()));
        Finding {
            values,
            ..self.finding(side, what, "is not the specification's".to_owned())
        }
    }
}
