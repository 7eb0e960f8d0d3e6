//! Drives the specification's steps, and notes what each does.

use pqwg_spec::error::Error;
use pqwg_spec::handshake::initiator::{self, AwaitsResponse};
use pqwg_spec::handshake::responder::{self, AwaitsConfirmation};
use pqwg_spec::handshake::{Host, Keys, Packet, Peer, Role, Screened, Step, screen};

use super::backend::other;
use super::{Setting, Terms, of_role, spk};
use crate::core::message::{from_term, shapes, to_term};
use crate::core::{Ending, Event, Path, Term, TraceError, Tracer, Tree, explore};

/// The report that a responder took an InitHello with this timestamp as its peer's.
pub const GREETED: &str = "greeted";
/// The report that a run accepted these keys: `tk_i`, `tk_r` and the exported one.
pub const KEYS: &str = "keys";

/// What a traced responder finds as its peer's latest timestamp.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stored {
    /// None, as before the first handshake.
    Nothing,
    /// One unknown value at R1 and another at R3, since other runs may finish in between.
    Unknown,
}

/// All that an initiator can do, on any packet.
pub fn trace_initiator(setting: Setting) -> Result<Tree, TraceError> {
    explore(|tracer| {
        let run = Run::new(tracer, Role::Initiator, setting, Stored::Nothing);
        Ok(ending(run.and_then(|mut run| {
            let (state, _) = run.send_hello()?;
            run.read_response(state, tracer.variable("packet"))
                .map(drop)
        })))
    })
}

/// All that a responder with one peer can do, on any two packets.
pub fn trace_responder(setting: Setting, stored: Stored) -> Result<Tree, TraceError> {
    explore(|tracer| {
        let run = Run::new(tracer, Role::Responder, setting, stored);
        Ok(ending(run.and_then(|mut run| {
            let (state, _) = run.answer(tracer.variable("packet"))?;
            run.read_confirmation(&state, tracer.variable("packet"))
        })))
    })
}

/// A first handshake between two peers, with no attacker.
#[derive(Clone, Debug)]
pub struct HonestRun {
    /// What the initiator did.
    pub initiator: Path,
    /// What the responder did.
    pub responder: Path,
}

/// Runs the two roles against each other. If either refuses, both paths end in its error.
pub fn honest_run(setting: Setting) -> Result<HonestRun, TraceError> {
    let (left, right) = (Tracer::default(), Tracer::default());
    let handshake = || {
        let mut initiator = Run::new(&left, Role::Initiator, setting, Stored::Nothing)?;
        let mut responder = Run::new(&right, Role::Responder, setting, Stored::Nothing)?;
        let (waiting, hello) = initiator.send_hello()?;
        let (answered, response) = responder.answer(hello)?;
        let confirmation = initiator.read_response(waiting, response)?;
        responder.read_confirmation(&answered, confirmation)
    };
    let ending = ending(handshake());
    Ok(HonestRun {
        initiator: left.path(ending.clone())?,
        responder: right.path(ending)?,
    })
}

fn ending(result: Result<(), Error>) -> Ending {
    result.map_or_else(
        |error| Ending::Abort(error.to_string()),
        |()| Ending::Complete,
    )
}

/// One run of a host that has one peer.
struct Run {
    terms: Terms,
    host: Host<Terms>,
    peers: [Peer<Terms>; 1],
    stored: Stored,
}

impl Run {
    fn new(tracer: &Tracer, role: Role, setting: Setting, stored: Stored) -> Result<Self, Error> {
        tracer.begin(match role {
            Role::Initiator => Step::I1,
            Role::Responder => Step::R1,
        });
        let terms = Terms(tracer.clone());
        let [ssk, sigma] = ["ssk", "sigma"].map(|stem| Term::given(of_role(stem, role)));
        let host = Host::new(&terms, setting.profile, spk(role), ssk, sigma);
        let peers = [Peer::new(&terms, &host, spk(other(role)), setting.psk())?];
        Ok(Self {
            terms,
            host,
            peers,
            stored,
        })
    }

    fn receive(&mut self, step: Step, message: Term) -> Result<Screened<Terms>, Error> {
        let tracer = &self.terms.0;
        tracer.begin(step);
        let under = None;
        tracer.note(Event::Receive { message, under });
        if self.stored == Stored::Unknown {
            let latest = tracer.variable("latest");
            tracer.note(Event::Load(latest));
            self.peers[0].latest = Some(latest);
        }
        let packet = tracer.parse(message, &shapes::<Packet<Terms>>(&[]));
        let packet = packet.and_then(from_term).ok_or(Error::Malformed)?;
        screen(&self.terms, &self.host, &self.peers, packet)
    }

    fn send(&self, packet: &Packet<Terms>) -> Term {
        let (message, under) = (to_term(packet), None);
        self.terms.0.note(Event::Send { message, under });
        message
    }

    fn accept(&self, keys: &Keys<Terms>) {
        (self.terms.0).note(Event::report(KEYS, [keys.tk_i, keys.tk_r, keys.exported]));
    }

    /// I1.
    fn send_hello(&mut self) -> Result<(AwaitsResponse<Terms>, Term), Error> {
        let [sid, seed, r] = ["sid_i", "esk", "r_i"].map(|name| self.terms.0.draw(name));
        let (fresh, now) = (initiator::Fresh { sid, seed, r }, Term::given("timestamp"));
        let (state, hello) =
            initiator::send_hello(&self.terms, &self.host, &self.peers[0], fresh, &now)?;
        Ok((state, self.send(&hello)))
    }

    /// R1 and R2.
    fn answer(&mut self, hello: Term) -> Result<(AwaitsConfirmation<Terms>, Term), Error> {
        let hello = self.receive(Step::R1, hello)?;
        let greeted = responder::read_hello(&self.terms, &self.host, &self.peers, &hello)?;
        let tracer = &self.terms.0;
        tracer.note(Event::report(GREETED, [greeted.claimed().timestamp]));
        tracer.begin(Step::R2);
        let [sid, e, r] = ["sid_r", "e", "r_r"].map(|name| tracer.draw(name));
        let fresh = responder::Fresh { sid, e, r };
        let (state, response) = responder::send_response(&self.terms, &self.host, greeted, fresh)?;
        Ok((state, self.send(&response)))
    }

    /// I2.
    fn read_response(
        &mut self,
        state: AwaitsResponse<Terms>,
        response: Term,
    ) -> Result<Term, Error> {
        let response = self.receive(Step::I2, response)?;
        let (session, confirmation) =
            initiator::read_response(&self.terms, &self.host, &self.peers[0], state, &response)?;
        let confirmation = self.send(&confirmation);
        self.accept(&session.keys);
        Ok(confirmation)
    }

    /// R3.
    fn read_confirmation(
        &mut self,
        state: &AwaitsConfirmation<Terms>,
        confirmation: Term,
    ) -> Result<(), Error> {
        let confirmation = self.receive(Step::R3, confirmation)?;
        let before = self.peers[0].latest;
        let session =
            responder::read_confirmation(&self.terms, &mut self.peers, state, &confirmation);
        if let Some(stored) = self.peers[0].latest.filter(|&after| before != Some(after)) {
            self.terms.0.note(Event::Store(stored));
        }
        self.accept(&session?.keys);
        Ok(())
    }
}
