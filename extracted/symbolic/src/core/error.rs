//! The ways in which extraction fails.

use super::Step;

/// The specification did something that a model cannot represent faithfully. A handshake that
/// aborts is no such error: it is a path with [`Ending::Abort`](super::Ending::Abort).
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum TraceError {
    /// A message is sent or awaited under a key that the run does not hold.
    #[error("step {step} uses the key {name}, which the run has not accepted")]
    MissingKey {
        /// The step that names the key.
        step: Step,
        /// The key.
        name: &'static str,
    },
    /// A model treats each KEM secret as new, which holds only if its coins serve nothing else.
    #[error("step {0} encapsulates with coins that are not fresh")]
    StaleCoins(Step),
    /// A run reads more messages than any handshake has.
    #[error("step {0} still waits after {1} messages, so the handshake may never end")]
    Endless(Step, usize),
    /// A step does what a prover's model has no way to say.
    #[error("step {step} cannot be printed for {prover}: {cause}")]
    Unprintable {
        /// The step.
        step: Step,
        /// The prover.
        prover: &'static str,
        /// What it does.
        cause: String,
    },
    /// A mutant cannot be made, for this reason.
    #[error("{0}")]
    NoTrees(&'static str),
    /// The specification depends on something other than its checks.
    #[error("two runs differ although their checks had the same outcomes")]
    Nondeterministic,
}
