//! Drives the specification's steps, and notes what each does.

use pqwg_spec::error::Error;
use pqwg_spec::handshake::initiator::{self, AwaitsResponse};
use pqwg_spec::handshake::responder::{self, AwaitsConfirmation};
use pqwg_spec::handshake::{Host, Keys, Packet, Peer, Profile, Role, Screened, Step, screen};

use super::{Entry, Event, Name, Term, Terms};

/// What two peers have agreed on beforehand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Setting {
    /// The profile.
    pub profile: Profile,
    /// Whether they have configured a pre-shared key. If not, they take the default one.
    pub configured_psk: bool,
}

impl Setting {
    /// All four.
    pub fn all() -> impl Iterator<Item = Self> {
        Profile::ALL.into_iter().flat_map(|profile| {
            [true, false].map(|configured_psk| Self {
                profile,
                configured_psk,
            })
        })
    }
}

/// The events of one run so far.
struct Log<'a> {
    terms: &'a Terms,
    entries: Vec<Entry>,
    step: Step,
}

impl Log<'_> {
    /// Takes in what the primitives have noted.
    fn catch_up(&mut self) {
        let step = self.step;
        let events = self.terms.take_events().into_iter();
        (self.entries).extend(events.map(|event| Entry { step, event }));
    }

    fn begin(&mut self, step: Step) {
        self.catch_up();
        self.step = step;
    }

    fn note(&mut self, event: Event) {
        self.catch_up();
        let step = self.step;
        self.entries.push(Entry { step, event });
    }

    fn draw(&mut self, name: Name) -> Term {
        self.note(Event::Draw(name.into()));
        name.into()
    }

    fn send(&mut self, packet: Packet<Terms>) -> Packet<Terms> {
        let (body, m1) = (packet.body.clone(), packet.m1.clone());
        self.note(Event::Send { body, m1 });
        packet
    }

    fn accept(&mut self, keys: Keys<Terms>) {
        self.note(Event::Accept {
            tk_i: keys.tk_i,
            tk_r: keys.tk_r,
            exported: keys.exported,
        });
    }
}

/// One run of a host that has one peer.
pub(super) struct Run<'a> {
    log: Log<'a>,
    host: Host<Terms>,
    peers: [Peer<Terms>; 1],
}

impl<'a> Run<'a> {
    pub fn new(terms: &'a Terms, role: Role, setting: Setting) -> Result<Self, Error> {
        let (step, other) = match role {
            Role::Initiator => (Step::I1, Role::Responder),
            Role::Responder => (Step::R1, Role::Initiator),
        };
        let (ssk, sigma) = (Name::Ssk(role).into(), Name::Sigma(role).into());
        let host = Host::new(terms, setting.profile, Term::spk(role), ssk, sigma);
        let psk = setting.configured_psk.then(|| Name::Psk.into());
        let peers = [Peer::new(terms, &host, Term::spk(other), psk)?];
        let entries = Vec::new();
        let log = Log {
            terms,
            entries,
            step,
        };
        Ok(Self { log, host, peers })
    }

    fn receive(&mut self, step: Step, packet: Packet<Terms>) -> Result<Screened<Terms>, Error> {
        self.log.begin(step);
        let (body, m1) = (packet.body.clone(), packet.m1.clone());
        self.log.note(Event::Receive { body, m1 });
        screen(self.log.terms, &self.host, &self.peers, packet)
    }

    /// Sets what the host has stored of its peer, as other runs may between two steps of this one.
    pub fn recall(&mut self, latest: Option<Term>) {
        self.peers[0].latest = latest;
    }

    /// I1.
    pub fn send_hello(&mut self) -> Result<(AwaitsResponse<Terms>, Packet<Terms>), Error> {
        let fresh = initiator::Fresh {
            sid: self.log.draw(Name::Sid(Role::Initiator)),
            seed: self.log.draw(Name::Esk),
            r: self.log.draw(Name::R(Role::Initiator)),
        };
        let now = Name::Timestamp.into();
        let (state, hello) =
            initiator::send_hello(self.log.terms, &self.host, &self.peers[0], fresh, &now)?;
        Ok((state, self.log.send(hello)))
    }

    /// R1 and R2.
    pub fn answer(
        &mut self,
        hello: Packet<Terms>,
    ) -> Result<(AwaitsConfirmation<Terms>, Packet<Terms>), Error> {
        let hello = self.receive(Step::R1, hello)?;
        let greeted = responder::read_hello(self.log.terms, &self.host, &self.peers, &hello)?;
        (self.log).note(Event::Greeted(greeted.claimed().timestamp.clone()));
        self.log.begin(Step::R2);
        let fresh = responder::Fresh {
            sid: self.log.draw(Name::Sid(Role::Responder)),
            e: self.log.draw(Name::E),
            r: self.log.draw(Name::R(Role::Responder)),
        };
        let (state, response) =
            responder::send_response(self.log.terms, &self.host, greeted, fresh)?;
        Ok((state, self.log.send(response)))
    }

    /// I2.
    pub fn read_response(
        &mut self,
        state: AwaitsResponse<Terms>,
        response: Packet<Terms>,
    ) -> Result<Packet<Terms>, Error> {
        let response = self.receive(Step::I2, response)?;
        let (session, confirmation) =
            initiator::read_response(self.log.terms, &self.host, &self.peers[0], state, &response)?;
        let confirmation = self.log.send(confirmation);
        self.log.accept(session.keys);
        Ok(confirmation)
    }

    /// R3.
    pub fn read_confirmation(
        &mut self,
        state: &AwaitsConfirmation<Terms>,
        confirmation: Packet<Terms>,
    ) -> Result<(), Error> {
        let confirmation = self.receive(Step::R3, confirmation)?;
        let before = self.peers[0].latest.clone();
        let session =
            responder::read_confirmation(self.log.terms, &mut self.peers, state, &confirmation);
        let after = self.peers[0].latest.clone();
        if let Some(stored) = after.filter(|after| before.as_ref() != Some(after)) {
            self.log.note(Event::Store(stored));
        }
        self.log.accept(session?.keys);
        Ok(())
    }

    pub fn finish(mut self) -> Vec<Entry> {
        self.log.catch_up();
        self.log.entries
    }
}

/// A first handshake between two peers, with no attacker.
#[derive(Clone, Debug)]
pub struct HonestRun {
    /// What the initiator did.
    pub initiator: Vec<Entry>,
    /// What the responder did.
    pub responder: Vec<Entry>,
}

/// Runs the two roles against each other. Fails if either refuses.
pub fn honest_run(setting: Setting) -> Result<HonestRun, Error> {
    let (left, right) = (Terms::default(), Terms::default());
    let mut initiator = Run::new(&left, Role::Initiator, setting)?;
    let mut responder = Run::new(&right, Role::Responder, setting)?;
    let (waiting, hello) = initiator.send_hello()?;
    let (answered, response) = responder.answer(hello)?;
    let confirmation = initiator.read_response(waiting, response)?;
    responder.read_confirmation(&answered, confirmation)?;
    Ok(HonestRun {
        initiator: initiator.finish(),
        responder: responder.finish(),
    })
}
