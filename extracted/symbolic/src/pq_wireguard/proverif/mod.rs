//! Prints the two roles, in each setting, as ProVerif processes.
//!
//! `docs/pq-wireguard-proverif.md` says what the extraction covers and what it leaves out.

mod role;
mod scope;
mod view;

use pqwg_spec::handshake::Role;

use super::{Setting, Stored, trace_initiator, trace_responder};
use crate::proverif::layout::lay_out;
use crate::proverif::vocabulary::Vocabulary;
use crate::proverif::{READING, library};
use crate::{GeneratedFile, TraceError};

const FOLDER: &str = "models/proverif/pq-wireguard/extracted";

/// The roles, and the symbols that they use.
pub fn files() -> Result<Vec<GeneratedFile>, TraceError> {
    let vocabulary = Vocabulary::default();
    let mut files = Vec::new();
    for (role, name) in [
        (Role::Initiator, "initiators"),
        (Role::Responder, "responders"),
    ] {
        let mut definitions = Vec::new();
        for setting in Setting::all() {
            let tree = match role {
                Role::Initiator => trace_initiator(setting)?,
                Role::Responder => trace_responder(setting, Stored::Unknown)?,
            };
            definitions.push(role::definition(&vocabulary, role, setting, &tree));
        }
        let summary = format!("The {name} of the specification.{READING}");
        files.push(library(FOLDER, name, &summary, &lay_out(&definitions)));
    }
    let symbols = format!(
        "\n(* One label for each text. *)\n{}",
        vocabulary.labels_and_messages()
    );
    files.push(library(
        FOLDER,
        "vocabulary",
        "The specification's labels and messages.",
        &symbols,
    ));
    Ok(files)
}
