//! Prints the specification's roles as ProVerif processes.
//!
//! The primitives, the attacker and the queries are written by hand, beside the folder that these
//! files go to. `docs/proverif.md` says what the extraction covers and what it leaves out.

pub(crate) mod bindings;
mod forger;
pub(crate) mod layout;
mod role;
mod scope;
mod setups;
pub(crate) mod syntax;
pub(crate) mod vocabulary;

use kemtls_spec::algorithms::Kem;
use kemtls_spec::handshake::{Identity, Role, client, server};

use self::layout::{Definition, lay_out};
use self::role::Given;
use self::scope::Scope;
use self::setups::{Algorithms, Client, STRONG, Server};
use self::vocabulary::Vocabulary;
use crate::backend::Unknowns;
use crate::honest::honest_parties;
use crate::tracer::{trace_client_on, trace_server_on};
use crate::{GeneratedFile, Term, Terms, TraceError, Variable, Variant, honest_run};

const FOLDER: &str = "models/proverif/kemtls/extracted";

pub(crate) const READING: &str = "
   Read from the end: ProVerif wants each step that several runs share before its first use.
   A check that has no case for an outcome aborts on it.";

/// The roles of each model, the forger, and the symbols that they use.
pub fn files() -> Result<Vec<GeneratedFile>, TraceError> {
    let vocabulary = Vocabulary::default();
    let mut files = Vec::new();
    for setup in [setups::variants(), setups::negotiation()] {
        let clients =
            (setup.clients.iter()).map(|c| extract_client(&vocabulary, c, &setup.unknowns));
        let servers =
            (setup.servers.iter()).map(|s| extract_server(&vocabulary, s, &setup.unknowns));
        for (name, definitions) in [
            ("clients", clients.collect::<Result<Vec<_>, _>>()?),
            ("servers", servers.collect::<Result<Vec<_>, _>>()?),
        ] {
            files.push(file(
                &format!("{}{name}", setup.folder),
                &format!("The {name} of the specification.{READING}"),
                &lay_out(&definitions),
            ));
        }
    }
    let forgers = Variant::ALL.map(|variant| extract_forger(&vocabulary, variant));
    files.push(file(
        "forger",
        "Handshakes that are made up from public keys alone.",
        &lay_out(&forgers.into_iter().collect::<Result<Vec<_>, _>>()?),
    ));
    files.push(file(
        "vocabulary",
        "The specification's algorithms, labels and messages.",
        &vocabulary.declarations(),
    ));
    Ok(files)
}

fn file(name: &str, summary: &str, body: &str) -> GeneratedFile {
    library(FOLDER, name, summary, body)
}

pub(crate) fn library(folder: &str, name: &str, summary: &str, body: &str) -> GeneratedFile {
    GeneratedFile {
        path: format!("{folder}/{name}.pvl"),
        text: format!(
            "(* Written by `make extract` from hacspec/. Do not edit.\n\n   {summary} *)\n{body}"
        ),
    }
}

/// A value that the process takes as a parameter.
fn parameter(given: &mut Given, stem: &'static str) -> Term {
    let term = Term::from(Variable { stem, number: 0 });
    given.terms.push((stem, term.clone()));
    term
}

fn own_identity(given: &mut Given, [chain, key]: [&'static str; 2], kem: Kem) -> Identity<Terms> {
    let (chain, key) = (parameter(given, chain), parameter(given, key));
    given.chain = Some(chain.clone());
    Identity { chain, kem, key }
}

fn extract_client(
    vocabulary: &Vocabulary,
    client: &Client,
    unknowns: &Unknowns,
) -> Result<Definition, TraceError> {
    let Algorithms { suites, kems } = client.algorithms;
    let mut given = Given::default();
    let config = client::Config {
        suites: suites.to_vec(),
        kems: kems.to_vec(),
        authentication: kems.to_vec(),
        server_name: Some(parameter(&mut given, "server_name")),
        server_chain: (client.holds_server_chain).then(|| parameter(&mut given, "chain_S")),
        identity: (client.has_certificate)
            .then(|| own_identity(&mut given, ["chain_C", "sk_C"], kems[0])),
    };
    let tree = trace_client_on(&config, unknowns.clone())?;
    let (parameters, body) = role::process(Scope::new(vocabulary), Role::Client, &given, &tree);
    let has = |it| if it { "with" } else { "without" };
    Ok(Definition {
        comment: format!(
            "A client {} the server's chain and {} a certificate, which offers {suites:?} and {kems:?}.",
            has(client.holds_server_chain),
            has(client.has_certificate),
        ),
        name: client.name.to_owned(),
        parameters,
        body,
    })
}

fn extract_server(
    vocabulary: &Vocabulary,
    server: &Server,
    unknowns: &Unknowns,
) -> Result<Definition, TraceError> {
    let Algorithms { suites, kems } = server.algorithms;
    let mut given = Given::default();
    let config = server::Config {
        suites: suites.to_vec(),
        kems: kems.to_vec(),
        identity: own_identity(&mut given, ["chain_S", "sk_S"], kems[0]),
        client_authentication: server.client_authentication,
        authentication: kems.to_vec(),
    };
    let tree = trace_server_on(&config, unknowns.clone())?;
    let (parameters, body) = role::process(Scope::new(vocabulary), Role::Server, &given, &tree);
    Ok(Definition {
        comment: format!(
            "A server with client authentication {:?}, which takes {suites:?} and {kems:?}.",
            server.client_authentication
        ),
        name: server.name.to_owned(),
        parameters,
        body,
    })
}

fn extract_forger(vocabulary: &Vocabulary, variant: Variant) -> Result<Definition, TraceError> {
    let (client, server) = honest_parties(variant, STRONG.suites[0], STRONG.kems[0]);
    let run = honest_run(&client, &server)?;
    Ok(forger::forger(
        Scope::new(vocabulary),
        variant,
        &client,
        &server,
        &run.client,
    ))
}
