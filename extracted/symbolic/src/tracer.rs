//! Runs one role against an unknown peer, once for each combination of outcomes.

use std::rc::Rc;

use kemtls_spec::handshake::{client, server};

use crate::backend::Unknowns;
use crate::run::Run;
use crate::{Inputs, Path, Terms, TraceError, Tree};

/// All that a client with this configuration can do, on any messages within `inputs`.
pub fn trace_client(config: &client::Config<Terms>, inputs: &Inputs) -> Result<Tree, TraceError> {
    trace_client_on(config, inputs.into())
}

/// All that a server with this configuration can do, on any messages within `inputs`.
pub fn trace_server(config: &server::Config<Terms>, inputs: &Inputs) -> Result<Tree, TraceError> {
    trace_server_on(config, inputs.into())
}

pub(crate) fn trace_client_on(
    config: &client::Config<Terms>,
    unknowns: Unknowns,
) -> Result<Tree, TraceError> {
    trace(unknowns, |terms| feed(terms, Run::client(terms, config)?))
}

pub(crate) fn trace_server_on(
    config: &server::Config<Terms>,
    unknowns: Unknowns,
) -> Result<Tree, TraceError> {
    trace(unknowns, |terms| feed(terms, Run::server(terms, config)))
}

fn trace(
    unknowns: Unknowns,
    role: impl Fn(&Terms) -> Result<Path, TraceError>,
) -> Result<Tree, TraceError> {
    let unknowns = Rc::new(unknowns);
    Tree::explore(|script| {
        let terms = Terms::scripted(Rc::clone(&unknowns), script);
        role(&terms).map(|path| (path, terms.into_script()))
    })
}

/// Gives the run unknown messages until it completes or aborts.
fn feed(terms: &Terms, mut run: Run<'_>) -> Result<Path, TraceError> {
    while run.expects().is_some() {
        run = run.receive(terms.variable("received"))?;
    }
    Ok(run.finish())
}
