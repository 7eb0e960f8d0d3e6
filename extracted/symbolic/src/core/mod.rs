//! Terms, the tracer and role trees, for any protocol.
//!
//! A protocol's backend builds [`Term`]s, and asks a [`Tracer`] for the outcome of each check.
//! [`explore`] runs a role once for each combination of outcomes, and merges the [`Path`]s into a
//! [`Tree`]. An [`Observer`] then adds what one prover's claims need to know of a run.

mod error;
mod event;
mod machine;
pub mod message;
pub mod mutation;
mod names;
mod notation;
mod observer;
mod script;
mod steps;
mod substitution;
mod term;
mod tracer;
mod tree;

pub use error::TraceError;
pub use event::{Check, Ending, Entry, Event, Key, Outcome, Share, Stage, Step};
pub use machine::{Holding, Machine, State, Transition};
pub use names::Names;
pub use observer::{Observer, Position};
pub use steps::{Reading, Run};
pub use substitution::{Decapsulation, Substitution};
pub use term::{Algorithm, Function, Node, Term, Variable, intern};
pub use tracer::{Tracer, explore};
pub use tree::{Branch, Next, Path, Tree};

/// One side of a protocol, in one configuration.
#[derive(Clone, Debug)]
pub struct Role {
    /// Its name, in upper camel case.
    pub name: String,
    /// A sentence that says how it is configured.
    pub summary: String,
    /// The values that a run is started with.
    pub parameters: Vec<Term>,
    /// All that it can do.
    pub tree: Tree,
    /// What the specification calls its values.
    pub names: Names,
}
