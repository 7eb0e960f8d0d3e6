//! What the check of a trace found.

use std::fmt;

use super::format::side_name;
use crate::{Role, Step};

const MOST_BYTES_SHOWN: usize = 64;

/// A message or a secret that is wrong.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding<S = Step> {
    /// Who sent or derived it.
    pub side: Role,
    /// The step in which that side does so; none after the handshake.
    pub step: Option<S>,
    /// The message, or the secret's key log label.
    pub what: String,
    /// What is wrong with it.
    pub cause: String,
    /// The recorded value and the specification's, where there is one right value.
    pub values: Option<(Vec<u8>, Vec<u8>)>,
}

/// The result of [`super::check`].
#[derive(Clone, Debug)]
pub struct Report<S = Step> {
    /// What is wrong, in the order of the handshake. Later findings may follow from the first.
    pub findings: Vec<Finding<S>>,
    /// The variant, once the handshake has shown it.
    pub variant: Option<&'static str>,
    /// How many handshake messages were right.
    pub messages: usize,
    /// How many recorded secrets were right.
    pub secrets: usize,
    /// The labels of recorded secrets that the handshake does not derive, and what else cannot be checked.
    pub unchecked: Vec<String>,
}

impl<S> Default for Report<S> {
    fn default() -> Self {
        Self {
            findings: Vec::new(),
            variant: None,
            messages: 0,
            secrets: 0,
            unchecked: Vec::new(),
        }
    }
}

impl<S> Report<S> {
    /// Whether the trace is a whole handshake with nothing wrong.
    pub fn is_ok(&self) -> bool {
        self.findings.is_empty()
    }
}

impl<S: Copy + fmt::Debug> fmt::Display for Finding<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let when = self.step.map_or("after the handshake".to_owned(), |step| {
            format!("step {step:?}")
        });
        write!(
            f,
            "{when}: the {}'s {} {}",
            side_name(self.side),
            self.what,
            self.cause
        )
    }
}

impl<S: Copy + fmt::Debug> fmt::Display for Report<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let [first, later @ ..] = self.findings.as_slice() {
            writeln!(f, "WRONG: {first}")?;
            if let Some((recorded, right)) = &first.values {
                let at = recorded
                    .iter()
                    .zip(right)
                    .take_while(|(a, b)| a == b)
                    .count();
                let start = if recorded.len().max(right.len()) > MOST_BYTES_SHOWN {
                    at
                } else {
                    0
                };
                let shown = |value: &[u8]| {
                    hex::encode(&value[start..value.len().min(start + MOST_BYTES_SHOWN)])
                };
                writeln!(f, "  they first differ at byte {at}; from byte {start}:")?;
                writeln!(f, "  in the trace:      {}", shown(recorded))?;
                writeln!(f, "  the specification: {}", shown(right))?;
            }
            later
                .iter()
                .try_for_each(|finding| writeln!(f, "and later: {finding}"))?;
        }
        for label in &self.unchecked {
            writeln!(f, "not checked: {}", label.escape_debug())?;
        }
        let (verdict, others) = if self.is_ok() {
            ("OK: ", "")
        } else {
            ("", " other")
        };
        let variant = self
            .variant
            .map(|name| {
                let article = if name.starts_with('e') { "an" } else { "a" };
                format!(", in {article} {name} handshake")
            })
            .unwrap_or_default();
        writeln!(
            f,
            "{verdict}{} messages and {}{others} secrets are as specified{variant}",
            self.messages, self.secrets
        )
    }
}
