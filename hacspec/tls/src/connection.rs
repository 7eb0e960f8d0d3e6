//! A whole connection, with no I/O: the handshake, alerts, data, key update and the exporter.

use alloc::vec::Vec;
use core::mem;

use crate::handshake::{Action, Expectation, KeyName, Role, StageKey};
use crate::hkdf::export;
use crate::messages::{Chain, has_session_id};
use crate::numbers::SERVER_HELLO;
use crate::{
    Alert, Bytes, Content, ContentType, Error, Fallible, Handshake, MAX_FRAGMENT, RecordLayer,
    Records, Secret, SharedChain, Suite, Symmetric,
};

/// A key is updated well before AES-GCM's limit of 2^24.5 records (RFC 8446, Section 5.5).
const RECORDS_PER_KEY: u64 = 1 << 23;
/// Room for the events of a handshake.
const USUAL_EVENTS: usize = 24;
/// Room for the actions of one step.
const USUAL_ACTIONS: usize = 16;

/// How sure this side is of its peer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Authentication {
    /// The peer has shown no certificate.
    Anonymous,
    /// Only the owner of the peer's certificate can read what is sent, but it may not be there.
    Implicit,
    /// The owner of the peer's certificate has finished this very handshake.
    Explicit,
}

/// Something that happened in the handshake.
pub enum Event<Step, Kind> {
    /// The events that follow belong to this step.
    Step(Step),
    /// A handshake message was sent or received.
    Message {
        /// Who sent it.
        sender: Role,
        /// Which message it is.
        kind: Kind,
        /// The message, in the clear.
        encoded: Vec<u8>,
        /// The key that it travelled under.
        under: Option<KeyName>,
    },
    /// A stage was accepted.
    Key(StageKey<Secret>),
    /// The exporter secret was derived. In TLS 1.2 that is the master secret (RFC 5705).
    Exporter(Secret),
    /// The server did not take the certificate that the client holds of it, and the full handshake follows.
    FallBack,
}

enum Phase<H: Handshake> {
    Client(H::ClientConfig, H::ClientState),
    Server(H::ServerConfig, H::ServerState),
    Connected,
    Failed(Error<H::Step>),
}

/// One side of a connection. Give it the peer's bytes, and take its own from it.
pub struct Connection<H: Handshake> {
    p: Bytes<H::Crypto>,
    role: Role,
    phase: Phase<H>,
    records: H::Records,
    /// The latest key of ours that the peer is sure to derive, and its stage.
    write_key: Option<(KeyName, u8)>,
    suite: Option<Suite>,
    exporter: Option<Secret>,
    peer: Option<SharedChain>,
    peer_finished: bool,
    /// What each step writes into. It is empty between two.
    actions: Vec<Action<H>>,
    events: Vec<Event<H::Step, H::Kind>>,
    data: Vec<u8>,
    update_owed: bool,
    closed: bool,
    peer_closed: bool,
}

impl<H: Handshake> Connection<H> {
    fn new(p: Bytes<H::Crypto>, role: Role, phase: Phase<H>, actions: Vec<Action<H>>) -> Self {
        Self {
            p,
            role,
            phase,
            records: H::Records::default(),
            write_key: None,
            suite: None,
            exporter: None,
            peer: None,
            peer_finished: false,
            actions,
            events: Vec::with_capacity(USUAL_EVENTS),
            data: Vec::new(),
            update_owed: false,
            closed: false,
            peer_closed: false,
        }
    }

    /// A client, with its first flight ready to be taken.
    pub fn client(
        crypto: H::Crypto,
        config: H::ClientConfig,
        randomness: H::ClientRandomness,
    ) -> Fallible<Self, H> {
        let (p, mut actions) = (Bytes(crypto), Vec::with_capacity(USUAL_ACTIONS));
        let state = H::start_client(&p, &config, randomness, &mut actions)?;
        let mut connection = Self::new(p, Role::Client, Phase::Client(config, state), actions);
        connection.perform_all(None)?;
        Ok(connection)
    }

    /// A server that waits for ClientHello.
    pub fn server(
        crypto: H::Crypto,
        config: H::ServerConfig,
        randomness: H::ServerRandomness,
    ) -> Self {
        Self::new(
            Bytes(crypto),
            Role::Server,
            Phase::Server(config, H::start_server(randomness)),
            Vec::with_capacity(USUAL_ACTIONS),
        )
    }

    /// Takes any number of bytes from the peer. After an error the connection is over, and its
    /// output holds the alert for the peer.
    pub fn receive(&mut self, bytes: &[u8]) -> Fallible<(), H> {
        self.check_alive()?;
        if self.peer_closed {
            return Ok(());
        }
        self.records.framing().feed(bytes);
        loop {
            let step = self.expects().map(|expected| expected.step);
            match self.read_one() {
                Ok(true) => {}
                Ok(false) => return Ok(()),
                Err(error) => return Err(self.fail(error.during(step))),
            }
        }
    }

    /// The bytes to write to the peer. A whole flight comes at once, and should go out in one write.
    pub fn take_output(&mut self) -> Vec<u8> {
        self.records.framing().take_output()
    }

    /// The application data received so far.
    pub fn take_data(&mut self) -> Vec<u8> {
        mem::take(&mut self.data)
    }

    /// What has happened in the handshake since the last call. This includes secrets.
    pub fn take_events(&mut self) -> Vec<Event<H::Step, H::Kind>> {
        mem::take(&mut self.events)
    }

    /// The stage of the key that data would be sent under, once there is one. For the side that sends
    /// the first Finished, that may be before the handshake ends.
    pub fn sending_stage(&self) -> Option<u8> {
        if self.waits_for_finished()
            || matches!(&self.phase, Phase::Server(config, _) if !H::server_sends_early(config))
        {
            return None;
        }
        self.write_key
            .filter(|(name, _)| *name == self.role.application_key())
            .map(|(_, stage)| stage)
    }

    /// Queues data, and says how sure this side is of who will read it.
    pub fn send(&mut self, data: &[u8]) -> Fallible<Authentication, H> {
        let key = self.sending_key()?;
        for fragment in data.chunks(MAX_FRAGMENT) {
            if self.update_owed || self.records.records_under(key) >= Some(RECORDS_PER_KEY) {
                self.records.update_keys(key, false)?;
                self.update_owed = false;
            }
            self.records
                .write(ContentType::ApplicationData, fragment, Some(key))?;
        }
        Ok(self.authentication())
    }

    /// Says that no more data will be sent. Data can still be received.
    pub fn close(&mut self) -> Fallible<(), H> {
        self.check_alive()?;
        self.send_alert(Alert::CLOSE_NOTIFY)
    }

    /// Ends the connection for a reason of the caller's, so that the peer cannot take what it has
    /// for the whole. The output then holds the alert, unless this side has closed or failed before.
    pub fn abort(&mut self, alert: Alert) {
        if self.check_alive().is_ok() {
            self.fail(Error::refused(alert, "this side gave up the connection"));
        }
    }

    /// Whether the handshake is complete, and nothing has failed since.
    pub fn is_connected(&self) -> bool {
        matches!(self.phase, Phase::Connected)
    }

    /// Whether the peer has said that it sends no more. A stream that ends without this was cut off.
    pub fn peer_closed(&self) -> bool {
        self.peer_closed
    }

    /// Whether the peer has sent part of a record or a message, and owes the rest.
    pub fn is_mid_message(&self) -> bool {
        self.records.is_mid_message()
    }

    /// How sure this side is of its peer by now.
    pub fn authentication(&self) -> Authentication {
        match (self.peer_chain(), self.peer_finished) {
            (None, _) => Authentication::Anonymous,
            (Some(_), false) => Authentication::Implicit,
            (Some(_), true) => Authentication::Explicit,
        }
    }

    /// The valid chain that the peer has shown. See [`Self::authentication`] for what that means.
    pub fn peer_chain(&self) -> Option<&Chain> {
        self.peer.as_deref().filter(|_| !self.waits_for_finished())
    }

    /// The suite of the latest key.
    pub fn suite(&self) -> Option<Suite> {
        self.suite
    }

    /// This side.
    pub fn role(&self) -> Role {
        self.role
    }

    /// Its primitives, which can parse the messages in its events.
    pub fn primitives(&self) -> &Bytes<H::Crypto> {
        &self.p
    }

    /// The algorithms that it was given.
    pub fn crypto(&self) -> &H::Crypto {
        &self.p.0
    }

    fn waits_for_finished(&self) -> bool {
        !(H::TRUSTS_KEYS_EARLY || self.peer_finished)
    }

    fn check_alive(&self) -> Fallible<(), H> {
        match &self.phase {
            Phase::Failed(error) => Err(error.clone()),
            _ => Ok(()),
        }
    }

    fn sending_key(&self) -> Fallible<KeyName, H> {
        self.check_alive()?;
        match self.sending_stage() {
            _ if self.closed => Err(Error::NotNow("this side has closed the connection")),
            None => Err(Error::NotNow("the handshake has no key for data yet")),
            Some(_) => Ok(self.role.application_key()),
        }
    }

    fn expects(&self) -> Option<Expectation<H::Step>> {
        match &self.phase {
            Phase::Client(_, state) => H::client_expects(state),
            Phase::Server(_, state) => H::server_expects(state),
            Phase::Connected | Phase::Failed(_) => None,
        }
    }

    /// Handles one message, and says whether there may be another.
    fn read_one(&mut self) -> Fallible<bool, H> {
        let expected = self.expects();
        let data_key = self.role.other().application_key();
        let under = expected.map_or(Some(data_key), |expected| expected.under);
        let Some(content) = self.records.read(under)? else {
            return Ok(false);
        };
        match (content, expected) {
            (Content::Alert(Alert::CLOSE_NOTIFY), None) => self.peer_closed = true,
            (Content::Alert(Alert::USER_CANCELED), None) => {}
            (Content::Alert(alert), _) => return Err(Error::FromPeer(alert)),
            (Content::Handshake(message), Some(_)) => self.handshake(message, under)?,
            (Content::Handshake(message), None) => {
                // A request is answered before the next data, so many requests cost one answer.
                self.update_owed |= self.records.after_handshake(data_key, &message)?;
            }
            (Content::Data(data), None) if self.data.is_empty() => self.data = data,
            (Content::Data(data), None) => self.data.extend_from_slice(&data),
            (Content::Data(_), Some(_)) => {
                return Err(Error::refused(
                    Alert::UNEXPECTED_MESSAGE,
                    "data comes before the peer's Finished",
                ));
            }
        }
        Ok(!self.peer_closed)
    }

    fn handshake(&mut self, encoded: Vec<u8>, under: Option<KeyName>) -> Fallible<(), H> {
        let between_states = Phase::Failed(Error::NotNow("a step did not end"));
        let (p, out) = (&self.p, &mut self.actions);
        self.phase = match mem::replace(&mut self.phase, between_states) {
            Phase::Client(config, state) => {
                let state = H::step_client(p, &config, state, &encoded, out)?;
                Phase::Client(config, state)
            }
            Phase::Server(config, state) => {
                let state = H::step_server(p, &config, state, &encoded, out)?;
                Phase::Server(config, state)
            }
            over => over,
        };
        let received = H::kind_of(&encoded).map(|kind| Event::Message {
            sender: self.role.other(),
            kind,
            encoded,
            under,
        });
        self.perform_all(received)?;
        if self.expects().is_none() {
            self.phase = Phase::Connected;
            self.records.forget_handshake_keys();
        }
        Ok(())
    }

    /// Performs the actions of a step. The first names the step that read the message.
    fn perform_all(&mut self, mut received: Option<Event<H::Step, H::Kind>>) -> Fallible<(), H> {
        let mut actions = mem::take(&mut self.actions);
        self.records
            .framing()
            .expect_to_write(actions.iter().filter_map(|action| match action {
                Action::Send { message, .. } => Some(message.len()),
                _ => None,
            }));
        for action in actions.drain(..) {
            self.perform(action)?;
            if let Some(event) = received.take() {
                self.events.push(event);
            }
        }
        self.actions = actions;
        Ok(())
    }

    fn perform(&mut self, action: Action<H>) -> Fallible<(), H> {
        match action {
            Action::Step(step) => self.events.push(Event::Step(step)),
            Action::Send {
                kind,
                message,
                under,
            } => {
                self.records
                    .write(ContentType::Handshake, &message, under)?;
                // A session id asks for middlebox compatibility (RFC 8446, Appendix D.4).
                if message.first() == Some(&SERVER_HELLO) && has_session_id(&message) {
                    self.records
                        .write(ContentType::ChangeCipherSpec, &[1], None)?;
                }
                self.events.push(Event::Message {
                    sender: self.role,
                    kind,
                    encoded: message,
                    under,
                });
            }
            Action::Accept(key) => {
                self.records.install(key.name, key.suite, &key.secret);
                if key.name.sender() == self.role && key.name != KeyName::Ets {
                    self.write_key = Some((key.name, key.stage));
                }
                self.suite = Some(key.suite);
                self.events.push(Event::Key(key));
            }
            Action::Peer(chain) => self.peer = Some(chain),
            Action::PeerFinished => self.peer_finished = true,
            Action::Exporter(secret) => {
                self.exporter = Some(secret.clone());
                self.events.push(Event::Exporter(secret));
            }
            // No connection resumes.
            Action::Resumption { .. } => {}
            Action::FallBack { early_certificate } => {
                self.peer = None;
                if early_certificate && self.role == Role::Server {
                    self.records.skip_early_records();
                }
                self.events.push(Event::FallBack);
            }
        }
        Ok(())
    }

    /// Nothing is sent after an alert.
    fn send_alert(&mut self, alert: Alert) -> Fallible<(), H> {
        if mem::replace(&mut self.closed, true) {
            return Ok(());
        }
        let level = if alert == Alert::CLOSE_NOTIFY { 1 } else { 2 };
        let under = self.write_key.map(|(name, _)| name);
        Ok((self.records).write(ContentType::Alert, &[level, alert.0], under)?)
    }

    fn fail(&mut self, error: Error<H::Step>) -> Error<H::Step> {
        if let Error::Refused { alert, .. } = error {
            // If the alert cannot be written either, the first error is still the one to report.
            let _ = self.send_alert(alert);
        }
        self.exporter = None;
        self.phase = Phase::Failed(error.clone());
        error
    }
}

/// What only TLS 1.3 has.
impl<C: Symmetric, H: Handshake<Crypto = C, Records = RecordLayer<C, KeyName>>> Connection<H> {
    /// Moves to the next sending key, and perhaps asks the peer to do the same.
    pub fn update_keys(&mut self, ask_peer: bool) -> Fallible<(), H> {
        let key = self.sending_key()?;
        self.update_owed = false;
        Ok(self.records.update_keys(key, ask_peer)?)
    }

    /// Keying material for the application (RFC 8446, Section 7.5), once the handshake is complete.
    pub fn export(&self, label: &[u8], context: &[u8], length: u16) -> Fallible<Secret, H> {
        match (&self.phase, self.suite, &self.exporter) {
            (Phase::Connected, Some(suite), Some(secret)) => {
                export::<H::Crypto>(suite, secret, label, context, length).map_err(Error::NotNow)
            }
            _ => Err(Error::NotNow("the handshake is not complete")),
        }
    }
}
