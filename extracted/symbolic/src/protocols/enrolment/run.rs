//! Drives the specification's steps, and reports what the claims need to know of each.
//!
//! What a holder asks for is taken from what it was given, and what a CA issues from the
//! certificate itself. Neither comes from a message or a state, which could hide a mix-up.

use std::error::Error;

use enrolment_spec::handshake::authority::{self, Authority, AwaitsConfirmation, AwaitsResponse};
use enrolment_spec::handshake::holder::{self, Requested};
use enrolment_spec::handshake::{Challenge, Primitives, Step};
use message_fields::Fields;

use super::backend::certified;
use super::{CA, Side, Terms};
use crate::core::message::to_term;
use crate::core::{Ending, Event, Function, Path, Term, TraceError, Tracer, Tree, explore};

/// The report that a run hands this certificate to its caller, who may show it to anyone.
pub const PUBLISHES: &str = "publishes";

/// The other reports. Each is an event or an action of the models, under its name.
pub(super) const EVENTS: &[&str] = &[
    "Proves", "Asks", "Responds", "Keeps", "Shares", "Signs", "Issues",
];

/// A way to prove possession.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Way {
    /// Verifiable generation: P1 and P2.
    Proved,
    /// The CA's challenge: R1, and C1 to C3.
    Challenged,
    /// The encrypted certificate: R1, and E1 to E3.
    Encrypted,
}

impl Way {
    /// All three.
    pub const ALL: [Self; 3] = [Self::Proved, Self::Challenged, Self::Encrypted];

    /// Its name in the models.
    pub fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }
}

type Stepped<T> = Result<T, Box<dyn Error>>;

/// All that one side can do, on any messages, and the values that it is started with. The attacker
/// chooses which CA a holder asks, and for what.
pub fn trace(side: Side, way: Way) -> Result<(Tree, Vec<Term>), TraceError> {
    let wishes = |tracer: &Tracer| ["ca", "attributes"].map(|stem| tracer.variable(stem));
    let tree = explore(|tracer| {
        let (run, any) = (Run::new(tracer, way), || tracer.variable("message"));
        Ok(ending(match side {
            Side::Holder => run.request(wishes(tracer)).and_then(|(state, _)| {
                state.map_or(Ok(()), |state| run.answer(&state, any()).map(drop))
            }),
            Side::Authority => (run.read_request(any()))
                .and_then(|next| next.map_or(Ok(()), |(state, _)| run.finish(&state, any()))),
        }))
    })?;
    let [ca, attributes] = wishes(&Tracer::default());
    let parameters = match (side, way) {
        (Side::Authority, _) => vec![signing_key()],
        (Side::Holder, Way::Proved) => vec![secret_key(), attributes],
        (Side::Holder, _) => vec![secret_key(), ca, attributes],
    };
    Ok((tree, parameters))
}

/// Runs a holder and a CA against each other. If either refuses, both paths end in its error.
pub fn honest_run(way: Way) -> Result<[Path; 2], TraceError> {
    let (left, right) = (Tracer::default(), Tracer::default());
    let (holder, ca) = (Run::new(&left, way), Run::new(&right, way));
    let enrol = || {
        let (asked, request) = holder.request([authority().name, left.variable("attributes")])?;
        match (asked, ca.read_request(request)?) {
            (Some(asked), Some((state, reply))) => ca.finish(&state, holder.answer(&asked, reply)?),
            _ => Ok(()),
        }
    };
    let ending = ending(enrol());
    Ok([left.path(ending.clone())?, right.path(ending)?])
}

fn ending(result: Stepped<()>) -> Ending {
    match result {
        Ok(()) => Ending::Complete,
        Err(error) => Ending::Abort(error.to_string()),
    }
}

fn secret_key() -> Term {
    Term::given("sk")
}

fn signing_key() -> Term {
    Term::given("sk_ca")
}

fn authority() -> Authority<Terms> {
    let signer = signing_key();
    let name = Function::PublicKey(CA).of([signer]);
    Authority { name, signer }
}

/// A holder's state, and the CA, the key and the attributes that it was started with.
struct Asked(Requested<Terms>, [Term; 3]);

/// A CA's state. With a challenge goes the ciphertext that was sent.
enum Waiting {
    Response(AwaitsResponse<Terms>, Term),
    Confirmation(AwaitsConfirmation<Terms>),
}

/// One run of either side.
struct Run {
    p: Terms,
    way: Way,
}

impl Run {
    fn new(tracer: &Tracer, way: Way) -> Self {
        let p = Terms(tracer.clone());
        Self { p, way }
    }

    fn report(&self, name: &str, values: impl IntoIterator<Item = Term>) {
        self.p.0.note(Event::report(name, values));
    }

    fn receive<T: Fields<Term>>(&self, step: Step, message: Term) -> Stepped<T> {
        self.p.0.begin(step);
        self.p.0.receive(message, None)?;
        Ok(self.p.parse(message).ok_or("the message does not parse")?)
    }

    fn send(&self, message: &impl Fields<Term>) -> Term {
        let (message, under) = (to_term(message), None);
        self.p.0.note(Event::Send { message, under });
        message
    }

    /// P1 or R1.
    fn request(&self, [ca, attributes]: [Term; 2]) -> Stepped<(Option<Asked>, Term)> {
        let (p, sk) = (&self.p, secret_key());
        if self.way == Way::Proved {
            p.0.begin(Step::P1);
            let (sk, request) = holder::generate(p, attributes, &sk)?;
            self.report("Proves", [p.public_key(&sk), attributes]);
            return Ok((None, self.send(&request)));
        }
        p.0.begin(Step::R1);
        let wanted = [ca, p.public_key(&sk), attributes];
        let (state, request) = holder::request(p, &sk, ca, attributes);
        self.report("Asks", wanted);
        Ok((Some(Asked(state, wanted)), self.send(&request)))
    }

    /// C2 or E2.
    fn answer(&self, Asked(state, wanted): &Asked, reply: Term) -> Stepped<Term> {
        let (p, sk) = (&self.p, secret_key());
        let with = |last| wanted.iter().copied().chain([last]);
        if self.way == Way::Challenged {
            let challenge: Challenge<_> = self.receive(Step::C2, reply)?;
            let response = holder::respond(p, &sk, state, &challenge)?;
            self.report("Responds", with(challenge.ciphertext));
            return Ok(self.send(&response));
        }
        let sealed = self.receive(Step::E2, reply)?;
        let (certificate, confirmation) = holder::confirm(p, &sk, state, &sealed)?;
        self.report("Keeps", with(certificate));
        self.report(PUBLISHES, [certificate]);
        Ok(self.send(&confirmation))
    }

    /// P2, C1 or E1.
    fn read_request(&self, request: Term) -> Stepped<Option<(Waiting, Term)>> {
        let (p, ca) = (&self.p, &authority());
        Ok(match self.way {
            Way::Proved => {
                let certificate = authority::check_proof(p, ca, &self.receive(Step::P2, request)?)?;
                self.issue(certificate, certificate)?;
                None
            }
            Way::Challenged => {
                let request = self.receive(Step::C1, request)?;
                let (state, challenge) = authority::challenge(p, ca, request, &p.0.draw("coins"))?;
                let state = Waiting::Response(state, challenge.ciphertext);
                Some((state, self.send(&challenge)))
            }
            Way::Encrypted => {
                let (request, coins) = (self.receive(Step::E1, request)?, p.0.draw("coins"));
                let (state, sealed) = authority::seal_certificate(p, ca, &request, &coins)?;
                Some((Waiting::Confirmation(state), self.send(&sealed)))
            }
        })
    }

    /// C3 or E3.
    fn finish(&self, state: &Waiting, answer: Term) -> Stepped<()> {
        match state {
            Waiting::Response(state, ciphertext) => {
                let response = self.receive(Step::C3, answer)?;
                let certificate =
                    authority::check_response(&self.p, &authority(), state, &response)?;
                self.issue(certificate, *ciphertext)
            }
            Waiting::Confirmation(state) => {
                let confirmation = self.receive(Step::E3, answer)?;
                let certificate = authority::check_confirmation(&self.p, state, &confirmation)?;
                self.issue(certificate, certificate)
            }
        }
    }

    /// The occasion is a value that belongs to this run alone, and that the holder sees too.
    fn issue(&self, certificate: Term, occasion: Term) -> Stepped<()> {
        let [ca, key, attributes] = certified(certificate).ok_or("no CA has signed this")?;
        let way = Term::constant(self.way.name());
        self.report("Issues", [way, ca, key, attributes, occasion]);
        self.report(PUBLISHES, [certificate]);
        Ok(())
    }
}
