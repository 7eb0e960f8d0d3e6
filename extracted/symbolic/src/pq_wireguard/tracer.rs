//! Runs one role on unknown packets, once for each combination of outcomes of its checks.

use pqwg_spec::handshake::{Packet, Role, Step};

use super::run::Run;
use super::{Ending, Entry, Node, Setting, Term, Terms, Tree};
use crate::tree::Path;
use crate::{TraceError, Variable};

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
    trace(Role::Initiator, setting, |run| {
        let (state, _) = run.send_hello()?;
        run.read_response(state, packet(Step::I2)).map(drop)
    })
}

/// All that a responder with one peer can do, on any two packets.
pub fn trace_responder(setting: Setting, stored: Stored) -> Result<Tree, TraceError> {
    let found_at = |step| (stored == Stored::Unknown).then(|| latest(step));
    trace(Role::Responder, setting, |run| {
        run.recall(found_at(Step::R1));
        let (state, _) = run.answer(packet(Step::R1))?;
        run.recall(found_at(Step::R3));
        run.read_confirmation(&state, packet(Step::R3))
    })
}

fn trace(
    role: Role,
    setting: Setting,
    steps: impl Fn(&mut Run<'_>) -> Ending,
) -> Result<Tree, TraceError> {
    Tree::explore(|script| {
        let terms = Terms::scripted(script);
        let (ending, entries) = match Run::new(&terms, role, setting) {
            Ok(mut run) => (steps(&mut run), run.finish()),
            Err(refusal) => {
                let step = match role {
                    Role::Initiator => Step::I1,
                    Role::Responder => Step::R1,
                };
                let events = terms.take_events().into_iter();
                (
                    Err(refusal),
                    events.map(|event| Entry { step, event }).collect(),
                )
            }
        };
        Ok((Path { entries, ending }, terms.into_script()))
    })
}

/// A value that a step is given. Only R3 is the second of its run to be given any.
fn unknown(stem: &'static str, step: Step) -> Term {
    let number = if step == Step::R3 { 2 } else { 1 };
    Node::Variable(Variable { stem, number }).into()
}

fn packet(step: Step) -> Packet<Terms> {
    Packet {
        body: unknown("body", step),
        m1: unknown("m1", step),
    }
}

/// The stored timestamp, as this step finds it.
pub(super) fn latest(step: Step) -> Term {
    unknown("latest", step)
}
